//! The target's handling of a computed hit: partial block, the SD split and reflection.

use super::truncate;
use crate::rules::{Damage, Operation, clamp_damage};

const SHIELD_SHARE: f64 = 0.9;

/// Subtracts ten times `shield_defense` from `damage`.
#[inline]
pub fn apply_partial_block(damage: &mut Damage, shield_defense: f64) {
    let blocked = 10.0 * truncate(clamp_damage(shield_defense));
    let remaining = clamp_damage(damage.value() - blocked);
    damage.apply_step("Partial block", Operation::Add, -blocked, remaining);
}

/// Returns the part of `total` that SD absorbs, at most `shield_left`. Health takes the rest.
///
/// The attacker's `decrease` and the defender's `increase` shift the 90% share. With `whole`, the
/// result is truncated, as on a rolled hit.
#[inline]
pub fn compute_shield_damage(
    total: f64,
    shield_left: f64,
    decrease: f64,
    increase: f64,
    whole: bool,
) -> f64 {
    let share = clamp_damage(SHIELD_SHARE - decrease + increase).min(1.0);
    let part = (total * share).min(clamp_damage(shield_left));
    if whole { truncate(part) } else { part }
}

/// Returns the fraction `share` of the damage `total`, truncated if `whole` is set.
#[inline]
pub fn compute_reflection(total: f64, share: f64, whole: bool) -> f64 {
    let amount = clamp_damage(total * share);
    if whole { truncate(amount) } else { amount }
}
