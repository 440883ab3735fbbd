//! Icons, looked up by name. Each is a font glyph, so it can be part of any text.
//!
//! The names are the lines of `assets/fonts/icons.txt`, from which `scripts/build_fonts.py` builds
//! the font.

use bevy::platform::collections::HashMap;
use std::sync::LazyLock;

use crate::{
    content::{Visual, VisualStyle},
    rules::elite::EliteSkill,
};

const FIRST_CODE_POINT: char = '\u{e000}';
const FALLBACK_ICON: char = '✦';

static ICONS: LazyLock<HashMap<&str, char>> = LazyLock::new(|| {
    let names = include_str!("../../../assets/fonts/icons.txt").lines();
    names.zip(FIRST_CODE_POINT..).collect()
});

/// Returns the glyph of the icon `name`, if it exists.
pub fn find_glyph(name: &str) -> Option<char> {
    ICONS.get(name).copied()
}

/// Returns the glyph of the icon `name`, or a star if it does not exist.
pub fn get_glyph(name: &str) -> char {
    find_glyph(name).unwrap_or(FALLBACK_ICON)
}

/// Returns `text` prefixed with the icon `name`, for a button or a label.
pub fn with_icon(name: &str, text: impl std::fmt::Display) -> String {
    format!("{}  {text}", get_glyph(name))
}

/// Returns the icon name of `visual`, or that of its style if it has no valid icon.
pub fn get_visual_icon(visual: &Visual) -> &str {
    match visual.style {
        _ if find_glyph(&visual.icon).is_some() => &visual.icon,
        VisualStyle::Slash => "sword-slice",
        VisualStyle::Fire => "fireball",
        VisualStyle::Ice => "ice-bolt",
        VisualStyle::Lightning => "focused-lightning",
        VisualStyle::Poison => "poison-cloud",
        VisualStyle::Holy => "sun",
        VisualStyle::Shadow => "spectre",
        VisualStyle::Earth => "earth-crack",
        VisualStyle::Arcane => "magic-swirl",
        VisualStyle::Arrow => "high-shot",
        VisualStyle::Bolt => "crossbow",
        VisualStyle::Bullet => "pistol-gun",
    }
}

/// Returns the icon name of an Elite `skill`, or of unarmed attacks for `None`.
pub fn get_skill_icon(skill: Option<EliteSkill>) -> &'static str {
    match skill {
        None => "fist",
        Some(EliteSkill::Swords) => "broadsword",
        Some(EliteSkill::Axes) => "battle-axe",
        Some(EliteSkill::Bows) => "pocket-bow",
        Some(EliteSkill::Crossbows) => "crossbow",
        Some(EliteSkill::Tridents) => "trident",
        Some(EliteSkill::Hoes) => "scythe",
        Some(EliteSkill::Maces) => "flanged-mace",
        Some(EliteSkill::Spears) => "barbed-spear",
        Some(EliteSkill::Staves) => "wizard-staff",
        Some(EliteSkill::Wands) => "crystal-wand",
        Some(EliteSkill::Armor) => "breastplate",
    }
}
