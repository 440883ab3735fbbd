//! The ten weapon families, their skills, and the stats of plain items.

use core::fmt;

use bevy::reflect::{Reflect, std_traits::ReflectDefault};
use serde::{Deserialize, Serialize};

use super::Enchantments;

const SWORD_SPEED: f64 = 1.6;
const FIST_SPEED: f64 = 4.0;

/// A kind of weapon.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Reflect,
    Serialize,
    Deserialize,
)]
pub enum WeaponFamily {
    /// The reference weapon, with a sweep attack.
    #[default]
    Sword,
    /// Slow, with a reduced damage bonus for its slowness.
    Axe,
    /// Arrow damage scales with the draw.
    Bow,
    /// Always shoots at full strength.
    Crossbow,
    /// Used in melee, and thrown.
    Trident,
    /// Fast and light.
    Hoe,
    /// The slowest, with a reduced damage bonus for its slowness.
    Mace,
    /// Slow, with the full damage bonus for its slowness.
    Spear,
    /// Casts exploding fireballs.
    Staff,
    /// Casts quick missiles.
    Wand,
    /// No weapon.
    Fist,
}

/// One of the eleven Elite skills, which level up with XP.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect, Serialize, Deserialize,
)]
#[allow(missing_docs, reason = "each is named for its weapon")]
pub enum EliteSkill {
    Swords,
    Axes,
    Bows,
    Crossbows,
    Tridents,
    Hoes,
    Maces,
    Spears,
    Staves,
    Wands,
    Armor,
}

impl EliteSkill {
    /// The ten weapon skills, then Armor.
    pub const ALL: [Self; 11] = {
        use EliteSkill::*;
        [
            Swords, Axes, Bows, Crossbows, Tridents, Hoes, Maces, Spears, Staves, Wands, Armor,
        ]
    };
}

impl fmt::Display for EliteSkill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}"))
    }
}

impl WeaponFamily {
    /// Returns the skill that the family trains, or `None` for a fist.
    #[inline]
    pub fn to_skill(self) -> Option<EliteSkill> {
        // The families are declared in the order of their skills.
        (self != Self::Fist).then(|| EliteSkill::ALL[self as usize])
    }

    /// Returns whether the family counts as a fist in melee.
    #[inline]
    pub fn is_unarmed_in_melee(self) -> bool {
        matches!(self, Self::Bow | Self::Crossbow | Self::Fist)
    }

    /// Returns the melee damage multiplier that compensates for `attacks_per_second`; 1 for a
    /// sword's.
    #[inline]
    pub fn compute_speed_factor(self, attacks_per_second: f64) -> f64 {
        let legacy = SWORD_SPEED / attacks_per_second;
        match self {
            Self::Axe | Self::Mace | Self::Trident => legacy.sqrt(),
            _ => legacy,
        }
    }
}

/// The material of a weapon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum WeaponMaterial {
    Wood,
    Gold,
    Stone,
    Copper,
    Iron,
    #[default]
    Diamond,
    Netherite,
}

/// The item in the main hand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
pub struct Weapon {
    /// The kind of weapon.
    pub family: WeaponFamily,
    /// The material, which sets a plain item's speed and level.
    pub material: WeaponMaterial,
    /// The Elite item level, or `None` for a plain item.
    #[reflect(@0.0..=10000.0_f64)]
    pub level: Option<u32>,
    /// Attacks per second, or `None` for the plain item's speed.
    #[reflect(@0.05..=50.0_f64)]
    pub speed: Option<f64>,
    /// The weapon's enchantments.
    pub enchantments: Enchantments,
}

impl Weapon {
    /// An empty hand.
    pub const FIST: Self = Self::from_material(WeaponFamily::Fist, WeaponMaterial::Wood);

    /// Creates a diamond weapon of `family` with the Elite item level `level`.
    pub const fn elite(family: WeaponFamily, level: u32) -> Self {
        Self {
            level: Some(level),
            ..Self::from_material(family, WeaponMaterial::Diamond)
        }
    }

    /// Creates a plain item of `family` and `material`, without an Elite level.
    pub const fn from_material(family: WeaponFamily, material: WeaponMaterial) -> Self {
        Self {
            family,
            material,
            level: None,
            speed: None,
            enchantments: Enchantments::NONE,
        }
    }

    /// Returns the Elite item level, or else the level that the plain item counts as.
    #[inline]
    pub fn get_effective_level(&self) -> u32 {
        let by_material = |levels: [u32; 7]| levels[self.material as usize];
        match (self.family, self.level) {
            (WeaponFamily::Fist, _) => 0,
            (_, Some(level)) => level,
            (WeaponFamily::Sword, _) => by_material([4, 4, 5, 5, 6, 7, 8]),
            (WeaponFamily::Axe, _) => by_material([0, 4, 4, 4, 5, 6, 6]),
            (WeaponFamily::Trident, _) => 6,
            (WeaponFamily::Bow, _) => 4,
            _ => 0,
        }
    }

    /// Returns the number of fully charged melee attacks per second.
    #[inline]
    pub fn get_melee_speed(&self) -> f64 {
        let by_material = |speeds: [f64; 7]| speeds[self.material as usize];
        match (self.family, self.speed) {
            (family, _) if family.is_unarmed_in_melee() => FIST_SPEED,
            (_, Some(speed)) if speed > 0.0 && speed.is_finite() => speed,
            (WeaponFamily::Axe, _) => by_material([0.8, 1.0, 0.8, 0.8, 0.9, 1.0, 1.0]),
            (WeaponFamily::Hoe, _) => by_material([1.0, 1.0, 2.0, 2.0, 3.0, 4.0, 4.0]),
            (WeaponFamily::Spear, _) => by_material([1.54, 1.05, 1.33, 1.18, 1.05, 0.95, 0.87]),
            (WeaponFamily::Mace, _) => 0.6,
            (WeaponFamily::Trident, _) => 1.1,
            _ => SWORD_SPEED,
        }
    }
}
