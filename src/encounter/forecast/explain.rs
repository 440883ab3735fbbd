//! Hits to kill and to die for each pairing of a level.

use std::collections::HashSet;

use bevy::app::App;
use serde::Serialize;

use super::probe::{Bench, Findings, Trial};
use crate::combat::ForcedDice;
use crate::content::{Actor, Harm, Level, Spawn, Wave};
use crate::encounter::{ActorKind, Blueprint, ENEMY_TEAM, HERO_TEAM, Scenario};
use crate::rules::Trace;

/// The maximum number of pairings in an [`Explanation`].
pub const MAX_PAIRINGS: usize = 500;

/// The damage and hit counts between the two sides of a level, from [`explain`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Explanation {
    /// The hero and then each ally, against each phase of each distinct enemy.
    pub pairings: Vec<Pairing>,
    /// The number of pairings omitted because of [`MAX_PAIRINGS`].
    pub omitted: usize,
}

/// The attacks between one member of the hero's team and one enemy.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pairing {
    /// The hero or an ally.
    pub ours: Participant,
    /// The enemy.
    pub enemy: Participant,
    /// The attacks of `ours` on `enemy`.
    pub to_kill: Vec<AttackSummary>,
    /// The attacks of `enemy` on `ours`.
    pub to_die: Vec<AttackSummary>,
    /// The reasons for missing attacks or hit counts: a participant is scenery, immortal or
    /// passive.
    pub notes: Vec<String>,
}

/// One side of a [`Pairing`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Participant {
    /// The display name.
    pub name: String,
    /// The actor's path in the level.
    pub path: String,
    /// The MU level plus Master Level of an MU actor, otherwise the Elite level.
    pub level: u32,
    /// The 1-based phase number, if the actor has phases.
    pub phase: Option<usize>,
    /// The starting health.
    pub health: f64,
    /// The starting SD.
    pub shield: f64,
}

/// The measurements of one attack on one target. A plain hit is one that lands while no other roll
/// or proc succeeds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AttackSummary {
    /// The attack's name.
    pub attack: String,
    /// The number of hits per use on one target.
    pub hits_per_use: u8,
    /// The damage of the first plain hit, with the lowest and with the highest roll.
    pub damage: [f64; 2],
    /// The minimum and maximum number of plain hits that kill the target or end its phase; `None`
    /// if no number does.
    pub hits: [Option<f64>; 2],
    /// The mean damage per attempt with random rolls.
    pub mean_damage: f64,
    /// The fraction of attempts with random rolls that landed.
    pub landed: f64,
    /// The calculation steps of the first plain hit with the lowest roll.
    pub trace: Trace,
}

/// Measures each pairing of `level` by running hits between stationary fighters through the combat
/// stages.
pub fn explain(level: &Level) -> Explanation {
    explain_with_stages(level, |_| {})
}

/// Runs [`explain`] on `level` with the custom stages that `stages` adds, as in
/// [`Simulator::with`](crate::encounter::Simulator::with).
pub fn explain_with_stages(level: &Level, stages: impl FnOnce(&mut App)) -> Explanation {
    let scenario = Scenario::new(level.clone());
    let mut seen = HashSet::new();
    let (ours, enemies): (Vec<_>, Vec<_>) = (scenario.blueprints().iter())
        .map(|blueprint| (blueprint, find_team(blueprint, level) == HERO_TEAM))
        .filter(|(one, is_ours)| seen.insert((*is_ours, one.phase, format!("{:?}", one.actor))))
        .partition(|(_, is_ours)| *is_ours);
    let pairs = ours
        .iter()
        .flat_map(|one| enemies.iter().map(|enemy| (one.0, enemy.0)));
    let mut bench = Bench::new(stages);
    Explanation {
        pairings: (pairs.take(MAX_PAIRINGS))
            .map(|(one, enemy)| build_pairing(&scenario, one, enemy, &mut bench))
            .collect(),
        omitted: (ours.len() * enemies.len()).saturating_sub(MAX_PAIRINGS),
    }
}

pub(super) fn get_display_name(blueprint: &Blueprint) -> String {
    match (blueprint.actor.name.as_str(), blueprint.path.as_str()) {
        ("", "hero") => "Hero".into(),
        ("", path) => path.trim_end_matches(".who").into(),
        (name, _) => name.into(),
    }
}

/// Returns the team of the spawn that `blueprint` belongs to, directly or as a summon.
fn find_team(blueprint: &Blueprint, level: &Level) -> u32 {
    let mut indexes = (blueprint.path.split(['[', ']'])).filter_map(|part| part.parse().ok());
    let mut next = || -> usize { indexes.next().unwrap_or_default() };
    match blueprint.path.split(['[', '.']).next() {
        Some("waves") => level.waves[next()].spawns[next()]
            .team
            .unwrap_or(ENEMY_TEAM),
        Some("allies") => level.allies[next()].team.unwrap_or(HERO_TEAM),
        _ => HERO_TEAM,
    }
}

/// Returns the actor of this phase, with only the next phase's threshold and no reinforcements.
fn isolate_phase(blueprint: &Blueprint) -> Actor {
    let mut actor = blueprint.actor.clone();
    actor.phases = Vec::from_iter(actor.phases.get(blueprint.phase).cloned());
    actor.reinforcements.clear();
    actor
}

fn get_starting_health(blueprint: &Blueprint) -> f64 {
    let begun = blueprint.phase.checked_sub(1);
    begun.map_or(1.0, |phase| blueprint.actor.phases[phase].at)
}

fn build_pairing(
    whole: &Scenario,
    one: &Blueprint,
    enemy: &Blueprint,
    bench: &mut Bench,
) -> Pairing {
    let spawn = |blueprint| Spawn {
        who: isolate_phase(blueprint),
        ..Spawn::default()
    };
    // The hero is always present, because the other fighters are scaled to it.
    let is_hero = one.first_phase == whole.get_hero().id;
    // Kills during a probe must not raise the hero's level.
    let mut rules = whole.level.rules.clone();
    rules.elite.xp_rate = 0.0;
    let scenario = Scenario::new(Level {
        hero: isolate_phase(if is_hero { one } else { whole.get_hero() }),
        allies: (!is_hero).then(|| spawn(one)).into_iter().collect(),
        waves: vec![Wave {
            spawns: vec![spawn(enemy)],
            ..Wave::default()
        }],
        rules,
        match_scales: whole.level.match_scales,
        ..Level::default()
    });
    let (our_slot, enemy_slot) = if is_hero { (0, 1) } else { (1, 2) };
    let mut attack = |by: (&Blueprint, usize), on: (&Blueprint, usize)| {
        let strikes = if is_passive(by.0) || on.0.actor.scenery {
            Vec::new()
        } else {
            list_strikes(by.0)
        };
        let trial = |ability, strike, forced| {
            let trial = Trial {
                attacker: by.1,
                target: on.1,
                ability,
                strike,
                health: get_starting_health(on.0),
                forced,
            };
            (scenario.clone(), trial)
        };
        let dice = [
            Some(ForcedDice::PLAIN),
            Some(ForcedDice::PLAIN.with_roll(u32::MAX)),
            None,
        ];
        let trials = (strikes.iter())
            .flat_map(|&(ability, strike, _)| dice.map(|forced| trial(ability, strike, forced)));
        // Run an empty trial if there are no strikes, to measure the target's pools.
        let pools = strikes.is_empty().then(|| trial(0, usize::MAX, None));
        let findings = bench.run(trials.chain(pools).collect());
        let blows = (strikes.into_iter().zip(findings.as_chunks().0)).map(|(strike, found)| {
            let hits = by.0.moves[strike.0].ability.strikes[strike.1].hits;
            let mut blows = summarize_attack(strike.2, hits, found);
            if is_unkillable(on.0) {
                blows.hits = [None; 2];
            }
            blows
        });
        (
            blows.collect(),
            build_participant(on.0, findings[0].pools, findings[0].level),
        )
    };
    let (to_kill, enemy_party) = attack((one, our_slot), (enemy, enemy_slot));
    let (to_die, ours) = attack((enemy, enemy_slot), (one, our_slot));
    Pairing {
        ours,
        enemy: enemy_party,
        to_kill,
        to_die,
        notes: [enemy, one].into_iter().flat_map(list_notes).collect(),
    }
}

/// The hero's `passive` affects only the autopilot, so a player can still use its attacks.
fn is_passive(blueprint: &Blueprint) -> bool {
    blueprint.actor.tactics.passive && blueprint.path != "hero"
}

/// Only the last phase of an immortal fighter cannot end.
fn is_unkillable(blueprint: &Blueprint) -> bool {
    blueprint.actor.immortal && blueprint.phase == blueprint.actor.phases.len()
}

fn list_notes(blueprint: &Blueprint) -> Vec<String> {
    let as_target = if blueprint.actor.scenery {
        Some("is scenery: it cannot be hit, so there are no hits to kill it")
    } else {
        is_unkillable(blueprint).then_some("is immortal: no number of hits kills it")
    };
    let as_attacker = is_passive(blueprint).then_some("is passive: it never attacks");
    let facts = as_target.into_iter().chain(as_attacker);
    facts
        .map(|fact| format!("{} {fact}.", get_display_name(blueprint)))
        .collect()
}

/// Lists the strikes with distinct damage in each move, as (move index, strike index, name).
fn list_strikes(blueprint: &Blueprint) -> Vec<(usize, usize, String)> {
    let mut found = Vec::new();
    for (index, entry) in blueprint.moves.iter().enumerate() {
        let (name, strikes) = (&entry.ability.name, &entry.ability.strikes);
        for (at, strike) in strikes.iter().enumerate() {
            let is_new = strikes[..at].iter().all(|old| old.damage != strike.damage);
            if is_new && strike.damage != Harm::None {
                let is_first = found.last().is_none_or(|&(last, _, _)| last != index);
                let name = if is_first {
                    name.clone()
                } else {
                    format!("{name}, strike {}", at + 1)
                };
                found.push((index, at, name));
            }
        }
    }
    found
}

fn summarize_attack(
    attack: String,
    hits_per_use: u8,
    [low, high, dice]: &[Findings; 3],
) -> AttackSummary {
    let attempts = f64::from(dice.attempts.max(1));
    AttackSummary {
        attack,
        hits_per_use,
        damage: [low, high].map(|found| found.first.total()),
        hits: [high.to_kill, low.to_kill],
        mean_damage: dice.damage / attempts,
        landed: f64::from(dice.landed) / attempts,
        trace: low.trace.clone(),
    }
}

fn build_participant(
    blueprint: &Blueprint,
    [health, shield]: [f64; 2],
    elite_level: u32,
) -> Participant {
    let actor = &blueprint.actor;
    let mu = actor
        .mu
        .as_ref()
        .filter(|_| blueprint.kind == ActorKind::Mu);
    Participant {
        name: get_display_name(blueprint),
        path: blueprint.path.clone(),
        level: mu.map_or(elite_level, |mu| {
            mu.level.level.saturating_add(mu.level.master)
        }),
        phase: (!actor.phases.is_empty()).then_some(blueprint.phase + 1),
        health,
        shield,
    }
}
