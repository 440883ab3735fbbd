//! Turns the tick's attacks into rows of [`Hits`].

use bevy::{ecs::message::MessageCursor, prelude::*};

use super::{preload, specialize::specialize_stats};
use crate::{
    combat::{
        Attack, AttackDropped, Dice, DropReason, Formula, Hit, Hits, Outcome, Side, Stats,
        TraceHits,
    },
    rules::{Damage, elite::DamageKind},
    stats::FIRE,
};

pub(in crate::combat) fn collect_hits(
    attacks: Res<Messages<Attack>>,
    mut cursor: Local<MessageCursor<Attack>>,
    mut hits: ResMut<Hits>,
    mut stats: ResMut<Stats>,
    mut dice: Query<&mut Dice>,
    mut dropped: MessageWriter<AttackDropped>,
    trace_all: Res<TraceHits>,
) {
    let Hits {
        rows,
        due,
        fired,
        has_dynamic_stats,
        ..
    } = &mut *hits;
    rows.clear();
    fired.clear();
    *has_dynamic_stats = false;
    let is_preloaded = preload::is_worthwhile(&stats);
    if is_preloaded {
        preload::preload_entries(cursor.clone().read(&attacks), &stats);
        let attackers = cursor
            .clone()
            .read(&attacks)
            .map(|attack| attack.attacker)
            .filter_map(|attacker| dice.get(attacker).ok().map(Dice::get_sort_key))
            .fold(0, |bits, key| bits ^ key);
        core::hint::black_box(attackers);
    }
    for attack in due.iter().chain(cursor.read(&attacks)) {
        match push_hit(attack, rows, &stats, &mut dice, trace_all.0) {
            Ok(is_dynamic) => *has_dynamic_stats |= is_dynamic,
            Err(reason) => {
                let Attack {
                    attacker,
                    target,
                    cause,
                    tag,
                    ..
                } = *attack;
                dropped.write(AttackDropped {
                    attacker,
                    target,
                    cause,
                    tag,
                    reason,
                });
            }
        }
    }
    due.clear();
    specialize_stats(&mut hits, &mut stats);
    if is_preloaded {
        preload::preload_values(&hits, &stats);
    }
}

/// Adds a row for `attack`, and returns whether the stats of either side need specializing.
#[inline(always)]
fn push_hit(
    attack: &Attack,
    rows: &mut Vec<Hit>,
    stats: &Stats,
    dice: &mut Query<&mut Dice>,
    trace_all: bool,
) -> Result<bool, DropReason> {
    let (attacker_index, target_index) = (
        stats.find_index(attack.attacker),
        stats.find_index(attack.target),
    );
    let (attacker_entry, target_entry) =
        (&stats.entries[attacker_index], &stats.entries[target_index]);
    if !target_entry.flags.has_health || target_entry.flags.is_disabled {
        return Err(DropReason::TargetMissing);
    } else if !target_entry.is_alive() {
        return Err(DropReason::TargetDead);
    }
    let is_present = attacker_index != 0 && !attacker_entry.flags.is_disabled;
    let needs_attacker = attack.captured.is_none() && !matches!(attack.formula, Formula::Raw(_));
    if needs_attacker && !is_present {
        return Err(DropReason::AttackerMissing);
    } else if needs_attacker && attacker_entry.flags.has_health && !attacker_entry.is_alive() {
        return Err(DropReason::AttackerDead);
    } else if attacker_entry.flags.is_combatant
        && attacker_entry.combatant.fight != target_entry.combatant.fight
    {
        return Err(DropReason::DifferentFights);
    }

    let mut attacker = Side::new(attack.attacker, attacker_index, attacker_entry);
    let target = Side::new(attack.target, target_index, target_entry);
    let mut team = attacker_entry.combatant.team;
    if let Some(captured) = &attack.captured {
        attacker.needs_specializing = true;
        if attacker_index == 0 {
            (attacker.player, team) = (captured.player, captured.team);
            (attacker.has_triggers, attacker.has_hit_modifiers) =
                (!captured.slots.is_empty(), true);
        }
    }
    let is_friendly = team.is_some() && team == target_entry.combatant.team;
    if is_friendly
        && !(attack.ignores_teams || attack.attacker == attack.target)
        && !stats.get_fight(target_entry).rules.friendly_fire
    {
        return Err(DropReason::SameTeam);
    }

    let dice = match &attack.dice {
        // One launch may hit many targets, and each needs independent rolls.
        Some(launch) => dice
            .get(attack.target)
            .map_or(launch.clone(), |target| launch.mix_seeds(target)),
        None => match dice.get_mut(attack.attacker) {
            Ok(mut own) => own.split(),
            Err(_) => dice
                .get_mut(attack.target)
                .map_or(default(), |mut target| target.split()),
        },
    };
    let captured = attack.captured.clone();
    let damage = Damage::new(attack.traced || trace_all);
    // Once the compiler knows that there is capacity, it builds the row in place.
    rows.reserve(1);
    assert!(rows.len() != rows.capacity());
    rows.push(Hit {
        attacker,
        target,
        fight: target_entry.combatant.fight,
        outcome: Outcome::Landed,
        quality: default(),
        flags: default(),
        damage,
        split: default(),
        mana_spent: 0.0,
        formula: attack.formula,
        kind: attack.kind,
        delivery: attack.get_delivery(),
        element: attack
            .element
            .or((attack.kind == DamageKind::Fire).then_some(FIRE)),
        cause: attack.cause,
        tag: attack.tag,
        situation: attack.situation,
        dice,
        overkill: 0.0,
        forced: attack.forced,
        fight_index: target_entry.fight_index,
        is_prescaled: attack.is_prescaled,
        had_damage: false,
        keeps_costs: false,
        captured,
        wielded: None,
    });
    Ok(attacker.needs_specializing | target.needs_specializing)
}
