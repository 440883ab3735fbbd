//! The skill multiplier and the terms that follow it, up to skill bonuses.

use bevy::prelude::*;

use crate::{
    combat::{Formula, Hit, Hits, Stats, cache::StatValues},
    rules::{
        Conversion, Stage,
        mu::{self, Adjustments, FinalTerms, SoulBarrier},
    },
};

pub(in crate::combat) fn apply_skill_multiplier(mut hits: ResMut<Hits>, mut stats: ResMut<Stats>) {
    let stats = &mut *stats;
    for hit in hits.enter_stage(Stage::SkillMultiplier) {
        if !hit.negate_if_emptied() || hit.is_raw() {
            continue;
        }
        let barrier = pay_barrier(hit, stats);
        let (attacker, target) = (hit.attacker.get_values(stats), hit.target.get_values(stats));
        let rolled = match &hit.formula {
            Formula::Rolled(attack) => Some(attack),
            _ => None,
        };
        let pvp = hit
            .is_pvp()
            .then(|| &stats.fights[hit.fight_index as usize].rules.mu);
        let has_shield = || hit.target.get_entry(stats).shield.max > 0.0;
        let terms = FinalTerms {
            offense: &attacker.offense,
            skill: rolled.and_then(|attack| attack.skill.as_ref()),
            barrier,
            pvp,
            classic: pvp.is_some_and(|rules| {
                (rules.duel || rules.chaos_castle) && !(rules.shields && has_shield())
            }),
            combo: rolled.is_some_and(|attack| attack.combo),
            double: hit.quality.double,
            whole: rolled.is_some(),
        };
        mu::apply_final_terms(&mut hit.damage, &terms);
        if attacker.has_class_balance | target.has_class_balance {
            apply_class_balance(hit, attacker, target, stats);
        }
        if hit.flags.conversion == Conversion::MuToElite {
            hit.flags.conversion.convert_damage(&mut hit.damage);
        }
        hit.had_damage = hit.damage.value() > 0.0;
    }
}

/// Reserves the mana of the target's stronger barrier, its own or a cast one, and returns its share.
#[inline(always)]
fn pay_barrier(hit: &mut Hit, stats: &mut Stats) -> f64 {
    let (target, index) = (hit.target.get_values(stats), hit.target.get_index(stats));
    let mana = stats.entries[index].mana;
    let barrier = match target.cast_barrier {
        cast if cast > 0.0 && cast > target.barrier.reduction => {
            SoulBarrier::from_skill(cast, mana.max)
        }
        _ => target.barrier,
    };
    let Some((share, cost)) = barrier.compute_absorption(mana.current) else {
        return 0.0;
    };
    stats.entries[index].mana.current -= cost;
    hit.mana_spent = cost;
    share
}

#[inline]
fn apply_class_balance(hit: &mut Hit, attacker: &StatValues, target: &StatValues, stats: &Stats) {
    let is_pvp = hit.is_pvp();
    let dealt = attacker
        .resonance
        .map_or(1.0, |resonance| resonance.get_dealt_multiplier(is_pvp));
    let taken = target
        .resonance
        .map_or(1.0, |resonance| resonance.get_taken_multiplier(is_pvp));
    hit.damage.multiply("Resonance", dealt * taken);
    let adjustment = match &attacker.adjustments {
        own if is_pvp => {
            Adjustments::compute_pvp_multiplier(own.as_ref(), target.adjustments.as_ref())
        }
        Some(own) if !hit.target.player => {
            // The table is indexed by the monster's listed defense, without modifiers.
            let defense = hit.target.get_entry(stats).details.base.defense.pvm;
            own.compute_pvm_multiplier(defense, hit.situation.extra_target)
        }
        _ => 1.0,
    };
    hit.damage.multiply("Class adjustment", adjustment);
}
