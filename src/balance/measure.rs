//! Simulation of the cells of a plan.

use std::{collections::BTreeMap, iter::zip, sync::Arc};

use super::levels::{DpsSetup, build_fighter, compute_dps};
use super::search::{build_rotation, find_best_rotations, iter_attacks};
use super::trial::{derive_seed, run_trials};
use super::{
    Check, Condition, DpsCell, DpsResult, DpsTarget, DuelCell, Lab, Part, Plan, ResonanceRow,
    Results, Rotation, Score, SkillCell,
};
use crate::content::{Actor, Character, Cue, class::Buffs};
use crate::encounter::Runner;

/// The growth factor and maximum size of a resampled cell's sample: for duels, then for DPS.
const RESAMPLING: [(u32, u32); 2] = [(10, 10_000), (4, 2_000)];
const RESONANCE_GRADES: [[u32; 2]; 7] =
    [[0, 0], [5, 5], [7, 7], [10, 10], [7, 5], [10, 5], [10, 0]];

/// The best rotation for each condition, class id and target.
pub(super) type RotationCache = BTreeMap<(Condition, String, DpsTarget), Rotation>;

impl Lab {
    /// Simulates `duels` duels for each of `pairs`, on consecutive seeds from `first_seed`.
    pub async fn measure_duels(
        &self,
        pairs: Vec<[Character; 2]>,
        duels: u32,
        first_seed: u64,
        runner: &Runner,
    ) -> Vec<Score> {
        let trials = pairs.into_iter().map(|pair| {
            self.create_duel_trial(pair.map(build_fighter).each_ref(), first_seed, duels)
        });
        run_trials(runner, trials, Score::from_endings).await
    }

    /// Measures the DPS of each of `setups` with its best rotation, in `runs` fights on consecutive
    /// seeds from `first_seed`.
    pub async fn measure_dps(
        &self,
        setups: Vec<(Character, DpsTarget)>,
        runs: u32,
        first_seed: u64,
        runner: &Runner,
    ) -> Vec<DpsResult> {
        let setup = |(character, target)| self.create_dps_setup(build_fighter(character), &target);
        let setups: Vec<_> = setups.into_iter().map(setup).collect();
        let rotations = find_best_rotations(runner, &setups).await;
        let trials = zip(&setups, &rotations)
            .map(|(setup, rotation)| setup.create_trial(rotation, first_seed, runs));
        let estimates = run_trials(runner, trials, compute_dps).await;
        let to_result = |(rotation, dps)| DpsResult {
            dps,
            runs,
            rotation,
        };
        zip(rotations, estimates).map(to_result).collect()
    }

    /// Measures the cells of `plan`. A cell that narrowly misses its goal is resampled with more
    /// fights.
    pub async fn measure(&self, plan: &Plan, runner: &Runner) -> Results {
        runner.expect_fights(plan.estimate_fight_count(self));
        let sampler = Sampler::new(self, plan, runner);
        sampler.measure_plan(&mut RotationCache::new()).await
    }

    /// Measures `plan` once, without resampling narrow misses.
    pub async fn measure_single_pass(&self, plan: &Plan, runner: &Runner) -> Results {
        runner.expect_fights(plan.estimate_fight_count(self));
        let sampler = Sampler::new(self, plan, runner);
        sampler.sample_plan(&mut RotationCache::new()).await
    }
}

/// Measures the cells of a plan, with each reference character built once.
pub(super) struct Sampler<'a> {
    lab: &'a Lab,
    plan: &'a Plan,
    runner: &'a Runner,
    conditions: Vec<Condition>,
    roster: Vec<String>,
    actors: BTreeMap<Condition, BTreeMap<String, Arc<Actor>>>,
}

impl<'a> Sampler<'a> {
    pub fn new(lab: &'a Lab, plan: &'a Plan, runner: &'a Runner) -> Self {
        let (conditions, roster) = (plan.list_conditions(lab), plan.list_classes(lab));
        let actors = conditions.iter().map(|condition| {
            let actor = |class: &String| {
                let character = lab.build_character(class, condition)?;
                Some((class.clone(), build_fighter(character)))
            };
            (condition.clone(), roster.iter().filter_map(actor).collect())
        });
        Self {
            lab,
            plan,
            runner,
            actors: actors.collect(),
            conditions,
            roster,
        }
    }

    fn create_dps_setup(&self, condition: &Condition, class: &str, target: &DpsTarget) -> DpsSetup {
        let attacker = self.actors[condition][class].clone();
        self.lab.create_dps_setup(attacker, target)
    }

    fn iter_reference_conditions(&self) -> impl Iterator<Item = &Condition> {
        let conditions = self.conditions.iter();
        conditions.filter(|condition| self.lab.is_reference(&condition.gear))
    }

    /// Samples the plan with the rotations in `cache`, then resamples its narrow misses.
    pub async fn measure_plan(&self, cache: &mut RotationCache) -> Results {
        let mut results = self.sample_plan(cache).await;
        loop {
            let checks = self.lab.goals.check_results(self.lab, &results);
            let narrow_misses: Vec<_> = checks.iter().map(Check::is_narrowly_missed).collect();
            if !self.resample_cells(&mut results, &narrow_misses).await {
                return results;
            }
        }
    }

    /// Resamples, on new seeds and with more fights, each cell that has a `selected` check.
    /// `selected` is in the order of [`super::Goals::check`]. Returns `false` if no sample can grow.
    pub async fn resample_cells(&self, results: &mut Results, selected: &[bool]) -> bool {
        let enlarge = |runs: u32, (factor, max): (u32, u32)| {
            (runs < max).then(|| runs.saturating_mul(factor).min(max))
        };
        let (duel_flags, dps_flags) = selected.split_at(2 * results.duels.len());
        let duels: Vec<_> = zip(&mut results.duels, duel_flags.chunks(2))
            .filter(|(_, flags)| flags.contains(&true))
            .filter_map(|(cell, _)| Some((enlarge(cell.score.duels, RESAMPLING[0])?, cell)))
            .collect();
        let dps: Vec<_> = zip(&mut results.dps, dps_flags)
            .filter(|(_, is_selected)| **is_selected)
            .filter_map(|(cell, _)| Some((enlarge(cell.damage.runs, RESAMPLING[1])?, cell)))
            .collect();
        let has_work = !duels.is_empty() || !dps.is_empty();
        self.run_duel_cells(duels).await;
        self.run_dps_cells(dps).await;
        has_work
    }

    pub async fn sample_plan(&self, cache: &mut RotationCache) -> Results {
        let mut results = Results {
            dps: self.sample_dps(cache).await,
            duels: self.sample_duels(|_| true).await,
            ..Results::default()
        };
        if self.plan.has_part(Part::Skills) {
            results.skills = self.sample_skills().await;
        }
        if self.plan.has_part(Part::Resonance) {
            results.resonance = self.sample_resonance().await;
        }
        results
    }

    pub async fn sample_duels(&self, filter: impl Fn(&DuelCell) -> bool) -> Vec<DuelCell> {
        let (pairs, mut cells) = (self.plan.list_pairs(&self.roster), Vec::new());
        for condition in &self.conditions {
            cells.extend(pairs.iter().map(|&[a, b]| DuelCell {
                condition: condition.clone(),
                a: self.roster[a].clone(),
                b: self.roster[b].clone(),
                first_seed: 0,
                score: Score::default(),
            }));
        }
        cells.retain(|cell| self.plan.has_part(Part::Duels) && filter(cell));
        let with_runs = cells.iter_mut().map(|cell| (self.plan.duels.max(1), cell));
        self.run_duel_cells(with_runs.collect()).await;
        cells
    }

    /// Fills each cell from the paired number of duels, on new seeds.
    async fn run_duel_cells(&self, mut cells: Vec<(u32, &mut DuelCell)>) {
        let trials = cells.iter_mut().map(|(runs, cell)| {
            let (condition, a, b) = (&cell.condition, &cell.a, &cell.b);
            let subject = format!("{condition} {a} {b} {}", cell.score.duels);
            let sides = [a, b].map(|class| &self.actors[condition][class]);
            cell.first_seed = derive_seed(self.plan.seed, subject);
            self.lab.create_duel_trial(sides, cell.first_seed, *runs)
        });
        let scores = run_trials(self.runner, trials, Score::from_endings).await;
        for ((_, cell), score) in zip(cells, scores) {
            cell.score = score;
        }
    }

    /// Fills each cell from the paired number of fights with its rotation, on new seeds.
    async fn run_dps_cells(&self, cells: Vec<(u32, &mut DpsCell)>) {
        let trials = cells.iter().map(|(runs, cell)| {
            let (condition, class, target) = (&cell.condition, &cell.class, &cell.quarry);
            let subject = format!("{condition} {class} {target:?} {}", cell.damage.runs);
            let first_seed = derive_seed(self.plan.seed, subject);
            let setup = self.create_dps_setup(condition, class, target);
            setup.create_trial(&cell.damage.rotation, first_seed, *runs)
        });
        let estimates = run_trials(self.runner, trials, compute_dps).await;
        for ((runs, cell), dps) in zip(cells, estimates) {
            (cell.damage.dps, cell.damage.runs) = (dps, runs);
        }
    }

    pub async fn sample_dps(&self, cache: &mut RotationCache) -> Vec<DpsCell> {
        let mut targets = vec![(Part::Dps, DpsTarget::One), (Part::Pack, DpsTarget::Pack)];
        let bosses = self.lab.bosses.iter();
        targets.extend(bosses.map(|boss| (Part::Bosses, DpsTarget::Boss(boss.name.clone()))));
        targets.retain(|(part, _)| self.plan.has_part(*part));
        let (mut keys, mut uncached, mut setups) = (Vec::new(), Vec::new(), Vec::new());
        for (_, target) in &targets {
            for condition in &self.conditions {
                for class in &self.roster {
                    let key = (condition.clone(), class.clone(), target.clone());
                    if !cache.contains_key(&key) {
                        setups.push(self.create_dps_setup(condition, class, target));
                        uncached.push(key.clone());
                    }
                    keys.push(key);
                }
            }
        }
        let rotations = find_best_rotations(self.runner, &setups).await;
        cache.extend(zip(uncached, rotations));

        let to_cell = |key: (Condition, String, DpsTarget)| DpsCell {
            damage: DpsResult {
                rotation: cache[&key].clone(),
                ..DpsResult::default()
            },
            condition: key.0,
            class: key.1,
            quarry: key.2,
        };
        let mut cells: Vec<_> = keys.into_iter().map(to_cell).collect();
        // A tighter goal needs a larger sample.
        let with_runs = cells.iter_mut().map(|cell| {
            let share = match cell.quarry {
                DpsTarget::One if self.lab.is_reference(&cell.condition.gear) => 0.2,
                DpsTarget::One => 0.06,
                DpsTarget::Pack => 0.01,
                DpsTarget::Boss(_) => 0.02,
            };
            (self.plan.scale_run_count(share), cell)
        });
        self.run_dps_cells(with_runs.collect()).await;
        cells
    }

    async fn sample_skills(&self) -> Vec<SkillCell> {
        let (plan, mut cells, mut trials) = (self.plan, Vec::new(), Vec::new());
        for condition in self.iter_reference_conditions() {
            for class in self.roster.iter().filter(|id| plan.involves_class(id)) {
                let mut setup = self.create_dps_setup(condition, class, &DpsTarget::One);
                let abilities = &mut Arc::make_mut(&mut setup.attacker).abilities;
                abilities.retain(|ability| ability.cue != Cue::Alongside);
                let seed = derive_seed(plan.seed, format_args!("{condition} {class}"));
                for skill in iter_attacks(&setup.attacker) {
                    let rotation = build_rotation(&setup.attacker, [skill]);
                    trials.push(setup.create_trial(&rotation, seed, plan.scale_run_count(0.01)));
                    cells.push(SkillCell {
                        condition: condition.clone(),
                        class: class.clone(),
                        skill: skill.name.clone(),
                        dps: Default::default(),
                    });
                }
            }
        }
        let estimates = run_trials(self.runner, trials, compute_dps).await;
        zip(&mut cells, estimates).for_each(|(cell, dps)| cell.dps = dps);
        cells
    }

    async fn sample_resonance(&self) -> Vec<ResonanceRow> {
        let (lab, plan, roster) = (self.lab, self.plan, &self.roster);
        let pairs = plan.list_pairs(roster).into_iter();
        let pairs: Vec<_> = pairs.flat_map(|[a, b]| [[a, b], [b, a]]).collect();
        let (mut rows, mut trials) = (Vec::new(), Vec::new());
        for condition in self.iter_reference_conditions() {
            if condition.buffs != Buffs::Unbuffed || pairs.is_empty() {
                continue;
            }
            let build_at_grade = |class: &String, resonance: u32| {
                let mut character = lab.build_character(class, condition)?;
                let gems = if resonance > 0 { &lab.gems[..] } else { &[] };
                (character.resonance, character.gems) = (resonance, gems.into());
                Some(build_fighter(character))
            };
            for grades in RESONANCE_GRADES {
                let sides = grades.map(|grade| {
                    Vec::from_iter(roster.iter().filter_map(|id| build_at_grade(id, grade)))
                });
                trials.extend(pairs.iter().map(|&[a, b]| {
                    let subject = format!("{condition} {grades:?} {} {}", roster[a], roster[b]);
                    let (seed, runs) =
                        (derive_seed(plan.seed, subject), plan.scale_run_count(0.01));
                    lab.create_duel_trial([&sides[0][a], &sides[1][b]], seed, runs)
                }));
                rows.push(ResonanceRow {
                    level: condition.level,
                    grades,
                    score: Score::default(),
                });
            }
        }
        let samples = run_trials(self.runner, trials, <[_]>::to_vec).await;
        for (row, samples) in rows.iter_mut().zip(samples.chunks(pairs.len().max(1))) {
            row.score = Score::from_endings(&samples.concat());
        }
        rows
    }
}
