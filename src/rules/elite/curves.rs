//! The curves that both damage formulas share.

use crate::rules::{clamp_damage, mu::Quality};

const LEVELS_PER_DOUBLING: f64 = 7.5;

/// Returns a multiplier that doubles per 7.5 levels of `attacker_level` above `defender_level`.
#[inline]
pub fn compute_skill_adjustment(attacker_level: u32, defender_level: u32) -> f64 {
    let doublings = (f64::from(attacker_level) - f64::from(defender_level)) / LEVELS_PER_DOUBLING;
    // The limit far exceeds any hit, but keeps the result finite, so that multiplying by 0 gives 0.
    libm::exp2(doublings.min(256.0))
}

/// Returns the fraction of a hit that gear removes: 50% at `gear_score == mob_level`, at most 75%.
#[inline]
pub fn compute_gear_reduction(gear_score: f64, mob_level: u32) -> f64 {
    let (gear, mob) = (clamp_damage(gear_score), f64::from(mob_level.max(1)));
    if gear <= mob {
        0.5 * (gear / mob)
    } else {
        (0.5 + (gear - mob) * 0.025).min(0.75)
    }
}

/// Returns the multiplier on a mob's hit: 2 without gear, 1 at `mob_level`, and at least 0.5.
#[inline]
pub fn compute_gear_adjustment(gear_score: f64, mob_level: u32) -> f64 {
    2.0 * (1.0 - compute_gear_reduction(gear_score, mob_level))
}

/// Returns the multiplier for `weapon_level`: 0.5 at level 0, 1 at `mob_level`, and at most 1.25.
#[inline]
pub fn compute_weapon_adjustment(weapon_level: u32, mob_level: u32) -> f64 {
    0.5 + compute_gear_reduction(weapon_level.into(), mob_level)
}

/// Returns the fraction of an explosion's damage at `distance`. A `radius` of 0 has no falloff.
#[inline]
pub fn compute_blast_falloff(distance: f64, radius: f64) -> f64 {
    if radius > 0.0 {
        clamp_damage(1.0 - distance / radius)
    } else {
        1.0
    }
}

/// Returns the fraction of a staff blast's damage at `distance`: 1 at 0, and 0.35 at `radius`.
#[inline]
pub fn compute_staff_falloff(distance: f64, radius: f64) -> f64 {
    0.35 + 0.65 * compute_blast_falloff(distance, radius)
}

/// Returns the name and multiplier of a curve hit's `quality`. Excellent includes critical.
#[inline]
pub fn get_quality_multiplier(quality: Quality) -> (&'static str, f64) {
    match (quality.excellent, quality.critical) {
        (true, _) => ("Excellent hit", 1.8),
        (false, true) => ("Critical hit", 1.5),
        (false, false) => ("Normal hit", 1.0),
    }
}
