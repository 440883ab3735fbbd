//! The MU rules that differ between servers.

use bevy::reflect::{Reflect, std_traits::ReflectDefault};
use serde::{Deserialize, Serialize};

/// How defense reduces a hit between players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize)]
pub enum PvpDefense {
    /// `hit - defense`, as against monsters.
    #[default]
    Subtracted,
    /// `hit² / (hit + defense)`: a hit equal to the defense is halved, and none falls to zero.
    Proportional,
}

/// Settings for MU hits and MU characters. The defaults are the classic rules.
#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
pub struct MuRules {
    /// Whether SD is enabled. If false, no actor has SD, as in classic PvP.
    pub shields: bool,
    /// Whether players fight a duel, in which hits on a player with no maximum SD deal 60%.
    pub duel: bool,
    /// Whether hits between players are halved, and halved again on one with no maximum SD.
    pub chaos_castle: bool,
    /// How defense reduces a hit between players.
    pub pvp_defense: PvpDefense,
    /// Whether monsters' hits bypass SD, so that it only counts against players.
    pub monsters_bypass_shield: bool,
    /// The fraction of an item's reflection that applies against players.
    #[reflect(@0.0..=1.0_f64)]
    pub pvp_item_reflection: f64,
    /// Whether the attacker's SD absorbs reflected damage like any hit.
    pub reflection_hits_shield: bool,
    /// Seconds until reflected damage lands.
    #[reflect(@0.0..=60.0_f64)]
    pub reflection_delay: f64,
    /// Seconds after the last hit dealt or taken until SD recovers.
    pub shield_recovery_delay: f64,
    /// The attack interval at speed 1, in seconds. The interval is this divided by the speed.
    #[reflect(@1.0..=10000.0_f64)]
    pub attack_tempo: f64,
    /// Above 0, attack intervals are rounded up to a multiple of this many seconds.
    #[reflect(@0.0..=10.0_f64)]
    pub attack_interval_block: f64,
    /// The fraction of a gem's effect that applies against players.
    #[reflect(@0.0..=1.0_f64)]
    pub pvp_gem_share: f64,
    /// The fraction of maximum mana below which an actor with `mana_potions` drinks one.
    #[reflect(@0.0..=1.0_f64)]
    pub mana_potion_below: f64,
}

impl Default for MuRules {
    fn default() -> Self {
        Self {
            shields: true,
            duel: false,
            chaos_castle: false,
            pvp_defense: PvpDefense::Subtracted,
            monsters_bypass_shield: false,
            pvp_item_reflection: 1.0,
            reflection_hits_shield: true,
            reflection_delay: 0.5,
            shield_recovery_delay: 5.0,
            attack_tempo: 80.0,
            attack_interval_block: 0.0,
            pvp_gem_share: 0.5,
            mana_potion_below: 0.35,
        }
    }
}

impl MuRules {
    /// Returns the seconds between attacks at the attack or magic `speed`.
    #[inline]
    pub fn compute_attack_interval(&self, speed: f64) -> f64 {
        let exact = self.attack_tempo / speed.max(1.0);
        let block = self.attack_interval_block;
        if block > 0.0 {
            libm::ceil(exact / block) * block
        } else {
            exact
        }
    }
}
