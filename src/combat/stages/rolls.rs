//! The hit roll and the quality rolls.

use bevy::prelude::*;

use crate::{
    combat::{Die, Hits, Outcome, Stats},
    rules::{
        Stage,
        mu::{Quality, compute_hit_chance},
    },
};

pub(in crate::combat) fn roll_hits(mut hits: ResMut<Hits>, stats: Res<Stats>) {
    for hit in hits.enter_stage(Stage::HitRoll).filter(|hit| !hit.is_raw()) {
        let (attacker, target) = (
            hit.attacker.get_values(&stats),
            hit.target.get_values(&stats),
        );
        if !(attacker.has_rates && target.has_rates) {
            if hit.forced.get(Die::Hit) == Some(false) {
                hit.cancel("Missed", Outcome::Missed);
            }
            continue;
        }
        let (attack_rate, defense_rate) = match hit.is_pvp() {
            true => (attacker.rates.attack_pvp, target.rates.defense_pvp),
            false => (attacker.rates.attack_pvm, target.rates.defense_pvm),
        };
        hit.flags.overrate = hit.is_rolled() && !hit.target.player && defense_rate > attack_rate;
        if !hit.roll_die(
            "Hit",
            Die::Hit,
            compute_hit_chance(attack_rate, defense_rate),
        ) {
            hit.cancel("Missed", Outcome::Missed);
        }
    }
}

pub(in crate::combat) fn roll_quality(mut hits: ResMut<Hits>, stats: Res<Stats>) {
    for hit in hits.enter_stage(Stage::Quality).filter(|hit| !hit.is_raw()) {
        let attacker = hit.attacker.get_values(&stats);
        let mut chances = attacker.chances;
        if !hit.is_rolled() {
            let rules = &stats.fights[hit.fight_index as usize].rules.elite;
            chances.critical += rules.clamp_critical_chance(attacker.gear_critical_chance);
        }
        hit.quality = Quality {
            critical: hit.roll_die("Critical", Die::Critical, chances.critical),
            excellent: hit.roll_die("Excellent", Die::Excellent, chances.excellent),
            ignore_defense: hit.roll_die(
                "Ignore defense",
                Die::IgnoreDefense,
                chances.ignore_defense,
            ),
            double: hit.roll_die("Double", Die::Double, chances.double),
        };
    }
}
