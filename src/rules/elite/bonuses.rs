//! How skill bonuses scale and combine.

use crate::rules::{Damage, clamp_damage};

const MAX_SINGLE_REDUCTION: f64 = 0.8;
const MAX_TOTAL_REDUCTION: f64 = 0.85;

/// Returns the chance of a proc at `skill_level`: `base` plus 0.002 per level, at most 1.
#[inline]
pub fn compute_proc_chance(base: f64, skill_level: u32) -> f64 {
    (base + 0.002 * f64::from(skill_level)).min(1.0)
}

/// Returns a cooldown at `skill_level` in whole seconds: at least half of `base`, and at least 1.
pub fn compute_cooldown(base: f64, skill_level: u32) -> f64 {
    libm::round(base * (1.0 - 0.005 * f64::from(skill_level)).max(0.5)).max(1.0)
}

/// The additive sum of offensive bonuses and marks: three of +20% give ×1.6.
#[derive(Clone, Copy, Debug, Default)]
pub struct OffensiveBonuses {
    sum: f64,
}

impl OffensiveBonuses {
    /// Adds a bonus of `share`, such as 0.2, and records it in `damage` as `name`.
    #[inline]
    pub fn add_bonus(&mut self, damage: &mut Damage, name: &str, share: f64) {
        if share != 0.0 {
            self.sum += share;
            damage.record_input(name, share);
        }
    }

    /// Adds `share` without recording it, for a sum whose parts are recorded already.
    #[inline]
    pub fn add_recorded(&mut self, share: f64) {
        self.sum += share;
    }

    /// Returns the combined multiplier of the added bonuses.
    #[inline]
    pub fn to_multiplier(&self) -> f64 {
        clamp_damage(1.0 + self.sum)
    }
}

/// Defensive bonuses, which multiply: each removes at most 80%, and all together at most 85%.
#[derive(Clone, Copy, Debug)]
pub struct DefensiveBonuses {
    incoming: f64,
}

impl DefensiveBonuses {
    /// Starts with the current value of `damage` as the basis of the 85% limit.
    #[inline]
    pub fn from_damage(damage: &Damage) -> Self {
        Self {
            incoming: damage.value(),
        }
    }

    /// Removes the fraction `share`, at most 80%, of the remaining `damage`.
    #[inline]
    pub fn reduce_damage(&self, damage: &mut Damage, name: &str, share: f64) {
        damage.multiply(name, Self::get_factor(share));
    }

    /// Returns the fraction of a hit that remains after one reduction by `share`.
    #[inline]
    pub fn get_factor(share: f64) -> f64 {
        1.0 - clamp_damage(share).min(MAX_SINGLE_REDUCTION)
    }

    /// Raises `damage` so that the reductions total at most 85%.
    #[inline]
    pub fn apply_limit(self, damage: &mut Damage) {
        let minimum = self.incoming * (1.0 - MAX_TOTAL_REDUCTION);
        damage.clamp_min("Reduction limit of 85%", minimum);
    }
}
