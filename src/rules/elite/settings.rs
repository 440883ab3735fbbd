//! The Elite rules that a server configures, and the small formulas that read them directly.

use bevy::reflect::{Reflect, std_traits::ReflectDefault};
use serde::{Deserialize, Serialize};

use crate::rules::{MAX_DAMAGE, clamp_damage};

const BASE_HEALTH: f64 = 20.0;
const HEALTH_PER_ARMOR_LEVEL: f64 = 2.0;
const ADVANCED_COMBAT_HEALTH: f64 = 30.0;

/// How a mob's level enters the formulas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect, Serialize, Deserialize)]
pub enum CombatMode {
    /// The mob's own level counts.
    Standard,
    /// The mob's own level counts, with the separate multipliers meant for dungeons.
    Normalized,
    /// The mob counts as being at each player's skill level.
    Scaled,
}

/// Potion effect levels, as displayed: 0 is none and 1 is level I.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
pub struct Potions {
    /// The Strength level. Each adds 20% to the Elite hits dealt.
    pub strength: u32,
    /// The Weakness level. Each removes 20% from the Elite hits dealt.
    pub weakness: u32,
    /// The Resistance level. Each removes 20% from the Elite hits taken from mobs.
    pub resistance: u32,
}

/// Settings for Elite hits, Elite mobs and XP. The EliteMobs key of a setting is in parentheses.
#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
pub struct EliteRules {
    /// The limit on a mob's health (`settings.attribute.maxHealth.max`). The default is the largest
    /// possible hit; a Minecraft server's is 2048, as in the rule set `minecraft`.
    #[reflect(@1.0..=1e15_f64)]
    pub max_health: f64,
    /// Multiplies damage to standard mobs (`damageToEliteMobMultiplierV2`).
    pub damage_to_elite: f64,
    /// Multiplies damage by standard mobs (`damageToPlayerMultiplierV2`).
    pub damage_to_player: f64,
    /// Multiplies damage to normalized mobs (`normalizedDamageToEliteMultiplier`).
    pub normalized_damage_to_elite: f64,
    /// Multiplies damage by normalized mobs (`normalizedDamageToPlayerMultiplier`).
    pub normalized_damage_to_player: f64,
    /// Multiplies damage to scaled mobs (`scaledDamageToEliteMultiplier`).
    pub scaled_damage_to_elite: f64,
    /// Multiplies damage by scaled mobs (`scaledDamageToPlayerMultiplier`).
    pub scaled_damage_to_player: f64,
    /// Whether regional bosses use normalized combat even without `normalized`.
    pub normalize_regional_bosses: bool,
    /// Whether natural elites use scaled combat (`useScaledCombatForNaturalElites`).
    pub scale_natural_elites: bool,
    /// Whether natural elites keep their own level anyway (`useDistanceBasedNaturalEliteLevels`).
    pub distance_based_levels: bool,
    /// If false, natural elites use the legacy linear health (`useRecommendedHealthScaling`).
    pub recommended_health_scaling: bool,
    /// The text shown as a scaled mob's level (`scaledStandardLevelSymbol`).
    pub scaled_symbol: String,
    /// Replaces `scaled_symbol` at a health multiplier above 1 (`scaledHighThreatLevelSymbol`).
    pub high_threat_symbol: String,
    /// The fraction of damage added per level of Strength (`strengthDamageMultiplierV2`).
    pub strength_per_level: f64,
    /// The fraction of damage removed per level of Weakness (`weaknessDamageMultiplierV2`).
    pub weakness_per_level: f64,
    /// The fraction of damage removed per level of Resistance (`resistanceDamageMultiplierV2`).
    pub resistance_per_level: f64,
    /// The limit on critical chance from gear (`maximumCriticalStrikeChance`).
    #[reflect(@0.0..=1.0_f64)]
    pub max_critical_chance: f64,
    /// The fraction of damage that a raised shield removes (`blockingDamageReduction`).
    #[reflect(@0.0..=1.0_f64)]
    pub blocking_reduction: f64,
    /// Enables Thorns above III; if false, Smite and Bane above V instead (`useEliteEnchantments`).
    pub elite_enchantments: bool,
    /// Whether each Armor level above 1 adds 2 health.
    pub armor_health_bonus: bool,
    /// Whether players have 30 more health, excluded from the one-shot cap (Advanced Combat
    /// System).
    pub advanced_combat: bool,
    /// If false, as in a world excluded from skills, every skill is level 1 and earns no XP.
    pub skills: bool,
    /// Whether melee hits are rate-limited (`autoclickerThrottleEnabled`).
    pub throttle: bool,
    /// The maximum melee hits per second (`autoclickerThrottleMaxHitsPerSecond`).
    #[reflect(@1.0..=1000.0_f64)]
    pub throttle_hits_per_second: u32,
    /// Seconds for which melee hits fail after exceeding it (`autoclickerThrottlePenaltySeconds`).
    pub throttle_seconds: f64,
    /// Multiplies all XP.
    #[reflect(@0.0..=1e6_f64)]
    pub xp_rate: f64,
    /// For XP, a mob's level counts up to this many levels above the combat level. A mob more than
    /// this many levels below a skill gives that skill no XP.
    pub xp_level_window: u32,
    /// Killing more natural elites than this within `farming_seconds` suspends XP.
    pub farming_kills: u32,
    /// The window for counting `farming_kills`, and the length of the suspension, in seconds.
    pub farming_seconds: f64,
}

impl Default for EliteRules {
    fn default() -> Self {
        Self {
            max_health: MAX_DAMAGE,
            damage_to_elite: 1.0,
            damage_to_player: 1.0,
            normalized_damage_to_elite: 1.0,
            normalized_damage_to_player: 1.0,
            scaled_damage_to_elite: 1.0,
            scaled_damage_to_player: 1.0,
            normalize_regional_bosses: true,
            scale_natural_elites: true,
            distance_based_levels: false,
            recommended_health_scaling: true,
            scaled_symbol: "「⚔」".into(),
            high_threat_symbol: "☠".into(),
            strength_per_level: 0.2,
            weakness_per_level: 0.2,
            resistance_per_level: 0.2,
            max_critical_chance: 0.4,
            blocking_reduction: 0.8,
            elite_enchantments: true,
            armor_health_bonus: true,
            advanced_combat: false,
            skills: true,
            throttle: true,
            throttle_hits_per_second: 5,
            throttle_seconds: 5.0,
            xp_rate: 1.0,
            xp_level_window: 15,
            farming_kills: 20,
            farming_seconds: 1800.0,
        }
    }
}

impl EliteRules {
    /// Returns the level that counts for a skill at level `trained`: 1 if `skills` is off.
    #[inline]
    pub fn get_effective_level(&self, trained: u32) -> u32 {
        if self.skills { trained.max(1) } else { 1 }
    }

    /// Returns the basis of mobs' damage: 20 health, plus 2 per level of `armor_skill` above 1.
    #[inline]
    pub fn compute_reference_health(&self, armor_skill: u32) -> f64 {
        let levels = u32::from(self.armor_health_bonus) * armor_skill.saturating_sub(1);
        BASE_HEALTH + HEALTH_PER_ARMOR_LEVEL * f64::from(levels)
    }

    /// Returns a player's maximum health at the Armor level `armor_skill`.
    pub fn player_health(&self, armor_skill: u32) -> f64 {
        let level = self.get_effective_level(armor_skill);
        self.compute_reference_health(level) + self.get_extra_health()
    }

    /// Returns the maximum damage of one hit on a player with `max_health`.
    #[inline]
    pub fn compute_one_shot_cap(&self, max_health: f64) -> f64 {
        (max_health - self.get_extra_health() - 1.0).max(1.0)
    }

    #[inline]
    fn get_extra_health(&self) -> f64 {
        f64::from(self.advanced_combat) * ADVANCED_COMBAT_HEALTH
    }

    /// Returns the damage multiplier from the Strength and Weakness in the attacker's `potions`.
    #[inline]
    pub fn compute_potion_multiplier(&self, potions: &Potions) -> f64 {
        let strength = f64::from(potions.strength) * self.strength_per_level;
        clamp_damage(1.0 + strength - f64::from(potions.weakness) * self.weakness_per_level)
    }

    /// Returns the damage multiplier from the Resistance in the target's `potions`.
    #[inline]
    pub fn compute_resistance_multiplier(&self, potions: &Potions) -> f64 {
        clamp_damage(1.0 - f64::from(potions.resistance) * self.resistance_per_level)
    }

    /// Clamps `sum`, the critical chance of all six slots, to `max_critical_chance`.
    #[inline]
    pub fn clamp_critical_chance(&self, sum: f64) -> f64 {
        clamp_damage(sum).min(clamp_damage(self.max_critical_chance).min(1.0))
    }

    /// Returns the multiplier on damage to a mob in `mode`.
    #[inline]
    pub fn get_to_elite_multiplier(&self, mode: CombatMode) -> f64 {
        match mode {
            CombatMode::Standard => self.damage_to_elite,
            CombatMode::Normalized => self.normalized_damage_to_elite,
            CombatMode::Scaled => self.scaled_damage_to_elite,
        }
    }

    /// Returns the multiplier on damage by a mob in `mode`.
    #[inline]
    pub fn get_to_player_multiplier(&self, mode: CombatMode) -> f64 {
        match mode {
            CombatMode::Standard => self.damage_to_player,
            CombatMode::Normalized => self.normalized_damage_to_player,
            CombatMode::Scaled => self.scaled_damage_to_player,
        }
    }
}
