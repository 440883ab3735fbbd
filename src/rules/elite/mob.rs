//! An Elite mob's modifiers, combat mode and health.

use bevy::reflect::{Reflect, std_traits::ReflectDefault};
use serde::{Deserialize, Serialize};

use super::{CombatMode, EliteRules, Weapon, WeaponFamily, WeaponMaterial};

const HITS_TO_KILL: f64 = 3.0;

/// Selects the enchantment that deals extra damage to a mob.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize)]
pub enum MobFamily {
    /// No enchantment deals extra damage.
    #[default]
    Other,
    /// Smite deals extra damage.
    Undead,
    /// Bane of Arthropods deals extra damage.
    Arthropod,
}

/// A mob's weakness or resistance to a weapon.
#[derive(Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[serde(default)]
pub struct DamageModifier {
    /// The weapon's family.
    pub family: WeaponFamily,
    /// The weapon's material, or `None` for any.
    pub material: Option<WeaponMaterial>,
    /// Multiplies the damage of that weapon's hits.
    pub multiplier: f64,
}

impl Default for DamageModifier {
    fn default() -> Self {
        Self {
            family: WeaponFamily::Sword,
            material: None,
            multiplier: 1.0,
        }
    }
}

/// The component that makes an entity an Elite mob, with its multipliers and combat mode.
#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
pub struct EliteMob {
    /// Multiplies health. At 1, three matched sword hits kill. A non-positive value counts as 1.
    pub health_multiplier: f64,
    /// Multiplies damage. At 1, the mob kills a player of the same level in five hits.
    pub damage_multiplier: f64,
    /// Whether the mob uses [`CombatMode::Normalized`].
    pub normalized: bool,
    /// Whether the mob uses [`CombatMode::Scaled`]. Overrides `normalized`.
    pub scaled: bool,
    /// Whether the mob is a regional or instanced boss.
    pub regional: bool,
    /// Whether the mob is a natural elite instead of a custom boss.
    pub natural: bool,
    /// Selects the enchantment that deals extra damage to the mob.
    pub family: MobFamily,
    /// Weaknesses and resistances. An entry with a material overrides one without.
    pub damage_modifiers: Vec<DamageModifier>,
    /// Whether killing the mob gives XP. Summoned mobs and mounts give none.
    pub gives_xp: bool,
}

impl Default for EliteMob {
    fn default() -> Self {
        Self::ORDINARY
    }
}

impl EliteMob {
    /// A standard mob with no modifiers.
    pub const ORDINARY: Self = Self {
        health_multiplier: 1.0,
        damage_multiplier: 1.0,
        normalized: false,
        scaled: false,
        regional: false,
        natural: false,
        family: MobFamily::Other,
        damage_modifiers: Vec::new(),
        gives_xp: true,
    };

    /// Returns the mob's combat mode under `rules`.
    #[inline]
    pub fn get_mode(&self, rules: &EliteRules) -> CombatMode {
        if self.scaled {
            CombatMode::Scaled
        } else if self.normalized || (self.regional && rules.normalize_regional_bosses) {
            CombatMode::Normalized
        } else if self.natural && rules.scale_natural_elites && !rules.distance_based_levels {
            CombatMode::Scaled
        } else {
            CombatMode::Standard
        }
    }

    /// Returns the maximum health at `level`, limited before and after the health multiplier.
    pub fn max_health(&self, level: u32, rules: &EliteRules) -> f64 {
        let health = self.compute_simulated_health(level, rules);
        health.min(rules.max_health).max(1.0)
    }

    /// Returns the health at `level` without the limit `rules.max_health`.
    pub fn compute_uncapped_health(&self, level: u32, rules: &EliteRules) -> f64 {
        self.compute_base_health(level, rules, f64::MAX) * self.get_health_multiplier()
    }

    /// Returns the damage that the mob takes from a fully charged sword hit of its own `level`.
    #[inline]
    pub fn compute_base_damage(&self, level: u32, rules: &EliteRules) -> f64 {
        self.compute_base_health(level, rules, rules.max_health) / HITS_TO_KILL
    }

    /// Returns the nameplate text for `level`, which is a symbol in scaled combat.
    pub fn format_level(&self, level: u32, rules: &EliteRules) -> String {
        match self.get_mode(rules) {
            CombatMode::Scaled if self.health_multiplier > 1.0 => rules.high_threat_symbol.clone(),
            CombatMode::Scaled => rules.scaled_symbol.clone(),
            _ => level.to_string(),
        }
    }

    /// Returns the multiplier on hits made with `weapon`.
    #[inline]
    pub fn get_damage_modifier(&self, weapon: &Weapon) -> f64 {
        let is_match = |modifier: &&DamageModifier| {
            modifier.family == weapon.family
                && modifier.material.is_none_or(|own| own == weapon.material)
        };
        (self.damage_modifiers.iter().filter(is_match))
            .max_by_key(|modifier| modifier.material.is_some())
            .map_or(1.0, |modifier| modifier.multiplier)
    }

    /// Returns the divisor of scaled combat: the health, limited only before the multiplier.
    #[inline]
    pub(super) fn compute_simulated_health(&self, level: u32, rules: &EliteRules) -> f64 {
        self.compute_base_health(level, rules, rules.max_health) * self.get_health_multiplier()
    }

    #[inline]
    pub(super) fn get_health_multiplier(&self) -> f64 {
        let multiplier = self.health_multiplier;
        if multiplier > 0.0 && multiplier.is_finite() {
            multiplier
        } else {
            1.0
        }
    }

    #[inline]
    fn compute_base_health(&self, level: u32, rules: &EliteRules, ceiling: f64) -> f64 {
        if self.natural && !rules.recommended_health_scaling {
            2.0 * f64::from(level.max(1)) * HITS_TO_KILL
        } else {
            (2.1875 * libm::exp2(f64::from(level) / 5.0)).min(ceiling)
        }
    }
}
