//! Item enchantments, and the kinds of damage that they protect against.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

/// Selects the protection enchantment that applies to a hit in addition to plain Protection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize)]
pub enum DamageKind {
    /// A melee hit: only plain Protection applies.
    #[default]
    Melee,
    /// Projectile Protection applies. A raised shield stops these hits entirely.
    Projectile,
    /// Blast Protection applies.
    Explosion,
    /// Fire Protection applies.
    Fire,
    /// Any other hit: only plain Protection applies.
    Other,
}

/// The enchantment levels of one item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[serde(default)]
pub struct Enchantments {
    /// Protection against all hits. Three levels equal one armor level on one piece.
    pub protection: u8,
    /// Protection against projectiles. Three levels equal one armor level on one piece.
    pub projectile_protection: u8,
    /// Protection against explosions. Three levels equal one armor level on one piece.
    pub blast_protection: u8,
    /// Protection against fire. Three levels equal one armor level on one piece.
    pub fire_protection: u8,
    /// 2.5% more damage per level, in any slot.
    pub sharpness: u8,
    /// 2.5% more damage per level, in any slot.
    pub power: u8,
    /// On a weapon, 2.5% more damage to undead per level above V.
    pub smite: u8,
    /// On a weapon, 2.5% more damage to arthropods per level above V.
    pub bane_of_arthropods: u8,
    /// On armor, returns 2% of the base damage per level above III.
    pub thorns: u8,
    /// On a shield, divides the chance that a block costs durability by the level plus 1.
    pub unbreaking: u8,
    /// The critical hit chance, summed over the six slots.
    #[reflect(@0.0..=1.0_f64)]
    pub critical_chance: f64,
}

impl Enchantments {
    /// No enchantments.
    pub const NONE: Self = Self {
        protection: 0,
        projectile_protection: 0,
        blast_protection: 0,
        fire_protection: 0,
        sharpness: 0,
        power: 0,
        smite: 0,
        bane_of_arthropods: 0,
        thorns: 0,
        unbreaking: 0,
        critical_chance: 0.0,
    };

    /// Returns the levels of Sharpness plus Power.
    #[inline]
    pub fn sum_damage_levels(&self) -> u32 {
        u32::from(self.sharpness) + u32::from(self.power)
    }

    pub(super) fn compute_protection(&self, kind: DamageKind) -> f64 {
        let specific = match kind {
            DamageKind::Projectile => self.projectile_protection,
            DamageKind::Explosion => self.blast_protection,
            DamageKind::Fire => self.fire_protection,
            DamageKind::Melee | DamageKind::Other => 0,
        };
        (f64::from(self.protection) + f64::from(specific)) / 3.0
    }
}
