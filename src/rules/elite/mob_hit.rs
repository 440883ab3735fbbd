//! The formula for a mob's hit on a player.

use super::{
    CombatMode, EliteMob, EliteRules, Potions, compute_gear_adjustment, compute_skill_adjustment,
    get_quality_multiplier,
};
use crate::rules::{Damage, mu::Quality};

const HITS_TO_DIE: f64 = 5.0;

/// The inputs of [`compute_mob_hit`].
#[derive(Clone, Copy, Debug)]
pub struct MobHit<'a> {
    /// The attacker.
    pub mob: &'a EliteMob,
    /// The attacker's level.
    pub mob_level: u32,
    /// The attacker's Strength and Weakness.
    pub mob_potions: Potions,
    /// The target's Armor level.
    pub armor_skill: u32,
    /// The target's gear score against this kind of damage, or `None` if it matches the mob.
    pub gear_score: Option<f64>,
    /// The target's Resistance.
    pub potions: Potions,
    /// The target's actual maximum health.
    pub max_health: f64,
    /// The result of [`compute_blast_falloff`](super::compute_blast_falloff), or 1.
    pub falloff: f64,
    /// The multiplier of the power that dealt the hit.
    pub special: f64,
    /// The results of the quality rolls.
    pub quality: Quality,
}

/// Computes a mob's `hit` into `damage`, up to the one-shot cap. Returns whether it was capped.
#[inline]
pub fn compute_mob_hit(damage: &mut Damage, hit: &MobHit, rules: &EliteRules) -> bool {
    let mode = hit.mob.get_mode(rules);
    let level = match mode {
        CombatMode::Scaled => hit.armor_skill,
        _ => hit.mob_level,
    };
    let gear_score = match hit.gear_score {
        _ if hit.quality.ignore_defense => 0.0,
        Some(score) => score,
        None => level.into(),
    };

    let reference_health = rules.compute_reference_health(hit.armor_skill);
    damage.set("Base damage", reference_health / HITS_TO_DIE);
    let adjustment = compute_skill_adjustment(level, hit.armor_skill);
    damage.apply_factor("Level against Armor skill", adjustment);
    damage.record_input("Gear score", gear_score);
    damage.apply_factor("Gear", compute_gear_adjustment(gear_score, level));
    damage.multiply("Distance from the blast", hit.falloff);
    damage.clamp_min("Minimum damage", 1.0);
    let potions = rules.compute_potion_multiplier(&hit.mob_potions);
    damage.multiply("Strength and Weakness", potions);
    let resistance = rules.compute_resistance_multiplier(&hit.potions);
    damage.multiply("Resistance", resistance);
    damage.multiply("Mob's damage multiplier", hit.mob.damage_multiplier);
    damage.multiply("Power", hit.special);
    damage.multiply("Combat mode", rules.get_to_player_multiplier(mode));
    let (quality, multiplier) = get_quality_multiplier(hit.quality);
    damage.multiply(quality, multiplier);
    damage.clamp_max("One-shot cap", rules.compute_one_shot_cap(hit.max_health))
}
