//! Every colour of the interface.

use bevy_egui::egui::Color32;

const fn from_hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

/// Converts a content colour, such as an ability's, to an egui colour.
pub fn to_color32(color: crate::content::Color) -> Color32 {
    let [red, green, blue] = color.0;
    Color32::from_rgb(red, green, blue)
}

/// The colour of outlines, inset backgrounds and the empty part of a bar.
pub const INK: Color32 = from_hex(0x0b090f);
/// The background of a panel.
pub const PANEL: Color32 = from_hex(0x191520);
/// The fill of an idle button or card.
pub const RAISED: Color32 = from_hex(0x2b2435);
/// The fill of a hovered button or card.
pub const LIT: Color32 = from_hex(0x463850);
/// The colour of idle borders.
pub const BRONZE: Color32 = from_hex(0x6f5835);
/// The colour of headings, focus and rewards.
pub const GOLD: Color32 = from_hex(0xf0c568);
/// The fill of a screen's primary button and of selected items.
pub const EMBER: Color32 = from_hex(0x94301f);
/// The colour of body text.
pub const TEXT: Color32 = from_hex(0xefe6d5);
/// The colour of secondary text.
pub const MUTED: Color32 = from_hex(0xaba0ae);
/// The colour of success, allies and buffs.
pub const GOOD: Color32 = from_hex(0x84d078);
/// The colour of errors, defeat and debuffs.
pub const BAD: Color32 = from_hex(0xff7666);
/// The colour of health.
pub const HEALTH: Color32 = from_hex(0xcf3a35);
/// The colour of the SD shield.
pub const SHIELD: Color32 = from_hex(0x3cb8c4);
/// The colour of mana.
pub const MANA: Color32 = from_hex(0x4672e0);
/// The colour of AG.
pub const STAMINA: Color32 = from_hex(0xa95cd0);
/// The colour of a level's own pools, such as rage.
pub const RESOURCE: Color32 = from_hex(0xc8742a);
/// The colour of experience.
pub const XP: Color32 = from_hex(0x8fbf45);
