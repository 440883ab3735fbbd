//! The hit chance and the quality rolls.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use crate::rules::clamp_damage;

const OUTCLASSED_HIT_CHANCE: f64 = 0.03;

/// Returns the chance that a hit lands. The 3% for an `attack_rate` of at most `defense_rate` is
/// not a lower bound: a defense rate of 99 against an attack rate of 100 gives 1%.
#[inline]
pub fn compute_hit_chance(attack_rate: f64, defense_rate: f64) -> f64 {
    let defense_rate = clamp_damage(defense_rate);
    if attack_rate > defense_rate {
        1.0 - defense_rate / attack_rate
    } else {
        OUTCLASSED_HIT_CHANCE
    }
}

/// The results of a hit's four quality rolls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize)]
pub struct Quality {
    /// Maximum damage plus the critical bonus; ×1.5 on a curve hit.
    pub critical: bool,
    /// 1.2 times the maximum; ×1.8 on a curve hit. It takes precedence over `critical`.
    pub excellent: bool,
    /// Only impenetrable defense counts; on a curve hit the gear score is 0.
    pub ignore_defense: bool,
    /// The final damage is doubled.
    pub double: bool,
}
