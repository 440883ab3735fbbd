//! MU Online's damage rules, with the PvP rules of its class balance.
//!
//! MU's damage is a signed integer, so these functions truncate at exactly the steps where its
//! server does.

mod final_terms;
mod roll;
mod settings;
mod shield;
mod stats;
mod strike;

pub use super::damage::truncate;
pub use final_terms::{Adjustments, FinalTerms, Resonance, SoulBarrier, apply_final_terms};
pub use roll::{Quality, compute_hit_chance};
pub use settings::{MuRules, PvpDefense};
pub use shield::{apply_partial_block, compute_reflection, compute_shield_damage};
pub use stats::{DamageType, Defense, MuSkill, Offense};
pub use strike::{Strike, apply_target_defense, compute_strike};

/// Returns the bonus damage of a completed combo, from the attacker's stats.
pub fn compute_combo_bonus(strength: f64, agility: f64, energy: f64) -> f64 {
    (strength + agility + energy) / 2.0
}
