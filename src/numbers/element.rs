//! The appearance of elemental damage.

use std::{borrow::Cow, collections::BTreeMap, hash::Hasher};

use bevy::prelude::*;

use crate::{
    combat::{Fnv, HitResolved, Outcome},
    rules::Symbol,
};

/// The effect of a target's resistance on a hit of one element.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Affinity {
    /// The damage is unchanged.
    #[default]
    Neutral,
    /// A weakness increased the damage.
    Weak,
    /// A resistance reduced the damage.
    Resistant,
    /// An immunity negated the hit.
    Immune,
}

impl Affinity {
    /// Returns the affinity of the target of `hit` for the hit's element.
    pub fn from_hit(hit: &HitResolved) -> Self {
        match hit.outcome {
            Outcome::Negated if hit.flags.resisted => Self::Immune,
            Outcome::Landed if hit.flags.resisted => Self::Resistant,
            Outcome::Landed if hit.flags.exploited_weakness => Self::Weak,
            _ => Self::Neutral,
        }
    }
}

/// The colour of each element and the word of each [`Affinity`].
///
/// An element replaces only the colour of a [`NumberStyle`](super::NumberStyle), so a critical hit
/// keeps its size, suffix and motion.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_fray::numbers::ElementStyles;
/// let mut styles = ElementStyles::default();
/// styles.colors.insert("arcane".into(), Color::srgb(1.0, 0.4, 0.9));
/// styles.immune = "INMUNE".into();
/// ```
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Default)]
pub struct ElementStyles {
    /// The fill colours by element. The defaults cover `fire`, `ice`, `lightning`, `poison`, `holy`
    /// and `shadow`.
    pub colors: BTreeMap<Symbol, Color>,
    /// The word after the amount for [`Affinity::Weak`].
    pub weak: Cow<'static, str>,
    /// The word after the amount for [`Affinity::Resistant`].
    pub resistant: Cow<'static, str>,
    /// The word that replaces the amount for [`Affinity::Immune`].
    pub immune: Cow<'static, str>,
}

impl ElementStyles {
    /// Returns the colour of `element`. A name that is not in [`Self::colors`] gets a colour from
    /// its hash, which is the same on every launch and platform.
    pub fn get_color(&self, element: Symbol) -> Color {
        self.colors.get(&element).copied().unwrap_or_else(|| {
            let mut hasher = Fnv::default();
            hasher.write(element.as_str().as_bytes());
            Color::hsl((hasher.finish() % 360) as f32, 0.9, 0.72)
        })
    }

    pub(super) fn get_word(&self, affinity: Affinity) -> &str {
        match affinity {
            Affinity::Neutral => "",
            Affinity::Weak => &self.weak,
            Affinity::Resistant => &self.resistant,
            Affinity::Immune => &self.immune,
        }
    }
}

impl Default for ElementStyles {
    fn default() -> Self {
        let colors = [
            ("fire", Color::srgb_u8(0xff, 0x7a, 0x2e)),
            ("ice", Color::srgb_u8(0x9a, 0xdf, 0xff)),
            ("lightning", Color::srgb_u8(0xff, 0xf7, 0x4a)),
            ("poison", Color::srgb_u8(0xa9, 0xd6, 0x2b)),
            ("holy", Color::srgb_u8(0xff, 0xe6, 0xb0)),
            ("shadow", Color::srgb_u8(0x9d, 0x72, 0xff)),
        ];
        Self {
            colors: colors.map(|(name, color)| (name.into(), color)).into(),
            weak: "WEAK".into(),
            resistant: "RESIST".into(),
            immune: "IMMUNE".into(),
        }
    }
}
