//! Search for the rotation with the highest DPS.
//!
//! Skills are ranked by their DPS without costs or cooldowns. Candidates built from that ranking
//! are then compared in full fights, with mana, AG, cooldowns and potions.

use std::sync::Arc;

use super::levels::{DpsSetup, compute_dps};
use super::{Rotation, results::collect_distinct, trial::run_trials};
use crate::content::{Ability, Actor, Cue, Harm};
use crate::{combat::ComboRole, encounter::Runner};

/// Number of top-ranked skills from which variations are built.
const MAX_LEADING_SKILLS: usize = 5;
/// For each round: the number of remaining candidates, and the fights per candidate.
const ELIMINATION_ROUNDS: [(usize, u32); 3] = [(usize::MAX, 1), (4, 3), (2, 8)];
/// Limits the combinatorial growth for a class with many combo skills.
const MAX_COMBOS: usize = 64;

/// Iterates over the abilities that a rotation can select.
fn iter_manual_skills(attacker: &Actor) -> impl Iterator<Item = &Ability> {
    let abilities = attacker.abilities.iter();
    abilities.filter(|ability| ability.cue == Cue::Ready)
}

fn deals_damage(ability: &&Ability) -> bool {
    let mut strikes = ability.strikes.iter();
    strikes.any(|strike| strike.damage != Harm::None)
}

/// Iterates over the basic attack and the skills that deal damage.
pub(super) fn iter_attacks(attacker: &Actor) -> impl Iterator<Item = &Ability> {
    iter_manual_skills(attacker).filter(deals_damage)
}

/// Returns a rotation of the buffs of `attacker`, then `skills`.
pub(super) fn build_rotation<'a>(
    attacker: &'a Actor,
    skills: impl IntoIterator<Item = &'a Ability>,
) -> Rotation {
    let buffs = iter_manual_skills(attacker)
        .filter(|ability| ability.strikes.is_empty() && !ability.gains.is_empty());
    let priority = buffs.chain(skills).map(|ability| ability.name.clone());
    Rotation {
        priority: priority.collect(),
        cycle: Vec::new(),
    }
}

/// Returns the best rotation of each of `setups`. All candidates share the same fixed seeds.
pub(super) async fn find_best_rotations(runner: &Runner, setups: &[DpsSetup]) -> Vec<Rotation> {
    let setups: Vec<_> = setups.iter().map(remove_scaling).collect();
    let mut trials = Vec::new();
    for setup in &setups {
        for skill in iter_attacks(&setup.attacker) {
            let free = Ability {
                mana: 0.0,
                ag: 0.0,
                cooldown: 0.0,
                ..skill.clone()
            };
            let mut alone = setup.clone();
            alone.attacker = Arc::new(Actor {
                abilities: vec![free],
                mu: setup.attacker.mu.clone(),
                statuses: setup.attacker.statuses.clone(),
                ..Actor::default()
            });
            trials.push(alone.create_trial(&Rotation::default(), 0, 1));
        }
    }
    let mut samples = run_trials(runner, trials, compute_dps).await.into_iter();
    let mut rankings: Vec<Vec<(Rotation, f64)>> = Vec::new();
    for DpsSetup { attacker, .. } in &setups {
        let mut ranked: Vec<_> = iter_attacks(attacker).zip(samples.by_ref()).collect();
        ranked.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
        let ranked: Vec<_> = ranked.into_iter().map(|(skill, _)| skill).collect();
        let candidates = list_candidates(attacker, &ranked).into_iter();
        rankings.push(candidates.map(|rotation| (rotation, 0.0)).collect());
    }

    let mut first_seed = 1;
    for (kept, runs) in ELIMINATION_ROUNDS {
        let mut trials = Vec::new();
        for (setup, ranking) in setups.iter().zip(&mut rankings) {
            ranking.truncate(kept);
            let contested = ranking.iter().filter(|_| ranking.len() > 1);
            trials.extend(contested.map(|entry| setup.create_trial(&entry.0, first_seed, runs)));
        }
        let mut samples = run_trials(runner, trials, compute_dps).await.into_iter();
        for ranking in rankings.iter_mut().filter(|ranking| ranking.len() > 1) {
            for ((_, damage), sample) in ranking.iter_mut().zip(samples.by_ref()) {
                *damage += sample.value * f64::from(runs);
            }
            ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        first_seed += u64::from(runs);
    }
    let winner = |ranking: Vec<(Rotation, f64)>| ranking.into_iter().next().unwrap_or_default().0;
    rankings.into_iter().map(winner).collect()
}

/// Removes the multipliers that scale all candidates equally, so that tuning them cannot break a
/// tie differently.
fn remove_scaling(setup: &DpsSetup) -> DpsSetup {
    let mut setup = setup.clone();
    if let Some(stats) = &mut Arc::make_mut(&mut setup.attacker).mu {
        let by_buffs = stats.buff_adjustments.iter_mut();
        let rows = by_buffs.flat_map(|rows| [&mut rows.none, &mut rows.own, &mut rows.party]);
        for row in rows.chain(&mut stats.adjustments) {
            (row.to_monsters, row.to_armored, row.to_half_armored) = (1.0, 1.0, None);
        }
    }
    setup
}

fn list_candidates(attacker: &Actor, ranked: &[&Ability]) -> Vec<Rotation> {
    let has_potions = attacker.mu.as_ref().is_some_and(|mu| mu.mana_potions);
    let is_always_ready = |skill: &Ability| {
        skill.cooldown == 0.0 && skill.ag == 0.0 && (has_potions || skill.mana == 0.0)
    };
    // Skills after one that is always ready are never used, except the basic attack when mana runs
    // out.
    let by_priority = |skills: &[&Ability]| {
        let last = skills.iter().position(|skill| is_always_ready(skill));
        let used = last.map_or(skills, |last| &skills[..=last]);
        let fallback = iter_attacks(attacker)
            .next()
            .filter(|attack| !used.contains(attack));
        build_rotation(attacker, used.iter().copied().chain(fallback))
    };
    let mut all = vec![by_priority(ranked)];
    for index in 1..ranked.len().min(MAX_LEADING_SKILLS) {
        let (stronger, skill, weaker) = (&ranked[..index], ranked[index], &ranked[index + 1..]);
        // Try omitting a stronger skill that consumes AG.
        if stronger[index - 1].ag > 0.0 {
            let skills = [&stronger[..index - 1], &[skill], weaker].concat();
            all.push(by_priority(&skills));
        }
        // Try prioritizing a weaker skill that inflicts a status.
        let mut strikes = skill.strikes.iter();
        if skill.cooldown > 0.0 && strikes.any(|strike| !strike.inflicts.is_empty()) {
            all.push(by_priority(&[&[skill], stronger, weaker].concat()));
        }
    }
    all.push(Rotation {
        priority: attacker.tactics.rotation.clone(),
        cycle: attacker.tactics.cycle.clone(),
    });
    let is_debuff = |ability: &&Ability| !ability.strikes.is_empty() && !deals_damage(ability);
    for debuff in iter_manual_skills(attacker).filter(is_debuff) {
        let mut rotation = all[0].clone();
        rotation.priority.insert(0, debuff.name.clone());
        all.push(rotation);
    }
    let strongest = all[0].clone();
    all.extend(iter_combos(ranked).take(MAX_COMBOS).map(|cycle| Rotation {
        cycle,
        ..strongest.clone()
    }));
    collect_distinct(all)
}

/// Iterates over every valid sequence of opener, link and finisher.
fn iter_combos<'a>(skills: &'a [&Ability]) -> impl Iterator<Item = Vec<String>> + 'a {
    let with = move |roles: &'static [ComboRole]| {
        let matching = skills.iter().filter(|skill| roles.contains(&skill.combo));
        matching.map(|skill| &skill.name)
    };
    with(&[ComboRole::Opener]).flat_map(move |opener| {
        with(&[ComboRole::Link, ComboRole::Finisher]).flat_map(move |link| {
            let finishers = with(&[ComboRole::Finisher]).filter(move |finisher| *finisher != link);
            finishers.map(move |finisher| vec![opener.clone(), link.clone(), finisher.clone()])
        })
    })
}
