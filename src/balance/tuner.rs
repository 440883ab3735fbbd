//! The tuner: calibration without a step limit, and rounds with one.

use libm::exp;
use serde::{Deserialize, Serialize};

use super::correction::{MAX_STEP, Mode, compute_steps, get_duel_parameters};
use super::measure::{RotationCache, Sampler};
use super::trial::derive_seed;
use super::{Check, Decision, DpsTarget, DuelCell, Lab, Parameter, Plan, Results};
use crate::{content::class::AdjustmentTable, encounter::Runner};

/// One pass of a calibration. Sample sizes are fractions of the plan's.
struct Pass {
    duels: f64,
    monsters: f64,
    /// The fraction of each step that is applied. Lower values average the last passes' samples.
    gain: f64,
    /// Whether to measure only the matchups that the previous pass left near a limit.
    marginal_only: bool,
    /// Whether to search pack rotations again, since they depend on the table.
    resets_rotations: bool,
}

const fn create_pass(duels: f64, monsters: f64, gain: f64) -> Pass {
    Pass {
        duels,
        monsters,
        gain,
        marginal_only: false,
        resets_rotations: false,
    }
}

#[rustfmt::skip]
const PASSES: [Pass; 12] = [
    create_pass(0.008, 0.01, 1.0),
    create_pass(0.008, 0.01, 1.0),
    Pass { resets_rotations: true, ..create_pass(0.008, 0.01, 1.0) },
    create_pass(0.016, 0.01, 0.9),
    create_pass(0.016, 0.01, 0.9),
    Pass { resets_rotations: true, ..create_pass(0.03, 0.1, 0.9) },
    create_pass(0.06, 0.1, 0.9),
    create_pass(0.12, 0.3, 0.9),
    Pass { resets_rotations: true, ..create_pass(0.3, 1.0, 0.9) },
    create_pass(0.8, 8.0, 0.9),
    Pass { marginal_only: true, ..create_pass(2.0, 0.0, 0.75) },
    Pass { marginal_only: true, ..create_pass(6.0, 0.0, 0.75) },
];

/// One multiplier that a round changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The multiplier that changes.
    pub knob: Parameter,
    /// The old value.
    pub from: f64,
    /// The new value.
    pub to: f64,
    /// The check against the lab's aims that motivated the change.
    pub why: Check,
}

/// The outcome of a tuning round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    /// Whether `table` should be applied.
    pub decision: Decision,
    /// The table with the changes made.
    pub table: AdjustmentTable,
    /// The differences from the lab's table, with their reasons.
    pub changes: Vec<Change>,
    /// The results of the lab's table on new seeds.
    pub before: Results,
    /// The results of the new table on the same seeds as `before`.
    pub after: Results,
}

impl Lab {
    /// Finds a table that centres the cells of `plan` in the lab's aims, with no step limit. It
    /// starts from the lab's table, and changes no multiplier outside `plan`.
    pub async fn calibrate(&self, plan: &Plan, runner: &Runner) -> AdjustmentTable {
        self.run_passes(plan, plan, runner).await
    }

    /// Calibrates the cells of `plan` from [no adjustments](Self::reset_adjustments), and keeps
    /// every other multiplier.
    pub async fn calibrate_from_untuned(&self, plan: &Plan, runner: &Runner) -> AdjustmentTable {
        // The untuned mean of a few classes is arbitrary, so they are matched to the whole roster.
        let mut damage_plan = plan.clone();
        if plan.involving.is_empty() {
            damage_plan.involving = std::mem::take(&mut damage_plan.classes);
        }
        let lab = self.reset_adjustments(plan);
        lab.run_passes(plan, &damage_plan, runner).await
    }

    async fn run_passes(
        &self,
        plan: &Plan,
        damage_plan: &Plan,
        runner: &Runner,
    ) -> AdjustmentTable {
        let mut lab = self.clone();
        let [plan, damage_plan] = [plan, damage_plan].map(Plan::widen_for_tuning);
        // About a fifth of the matchups are marginal.
        let share = |pass: &Pass| pass.duels * if pass.marginal_only { 0.2 } else { 1.0 };
        let total_share: f64 = PASSES.iter().map(share).sum();
        runner.expect_fights((plan.estimate_fight_count(self) as f64 * total_share) as u64);
        let (mut rotations, mut marginal) = (RotationCache::new(), Vec::new());
        for (index, pass) in PASSES.iter().enumerate() {
            if pass.resets_rotations {
                rotations.retain(|(.., target), _| *target != DpsTarget::Pack);
            }
            let sample = |plan: &Plan, share| Plan {
                duels: plan.scale_run_count(share).max(8),
                seed: derive_seed(plan.seed, format_args!("calibration {index}")),
                ..plan.clone()
            };
            let mut results = Results::default();
            if pass.monsters > 0.0 {
                let plan = sample(&damage_plan, pass.monsters);
                let sampler = Sampler::new(&lab, &plan, runner);
                results.dps = sampler.sample_dps(&mut rotations).await;
            }
            let filter = |cell: &DuelCell| {
                !pass.marginal_only || marginal.contains(&get_duel_parameters(cell)[0])
            };
            let plan = sample(&plan, pass.duels);
            results.duels = Sampler::new(&lab, &plan, runner).sample_duels(filter).await;
            marginal.clear();
            for step in compute_steps(&lab, &damage_plan, &results, Mode::Calibration) {
                step.parameter
                    .apply_factor(&mut lab.table, exp(step.shift * pass.gain));
                marginal.extend(step.is_marginal.then_some(step.parameter));
            }
        }
        lab.factor_matchups(&plan);
        lab.table
    }

    /// Measures `plan`, changes each multiplier with a significant error by at most [`MAX_STEP`],
    /// and compares both tables on the same new seeds, on every gear set.
    pub async fn run_round(&self, plan: &Plan, runner: &Runner) -> Proposal {
        let plan = plan.widen_for_tuning();
        runner.expect_fights(3 * plan.estimate_fight_count(self));
        let seeded = |purpose| Plan {
            seed: derive_seed(plan.seed, purpose),
            ..plan.clone()
        };
        let (round_plan, mut rotations) = (seeded("round"), RotationCache::new());
        let sampler = Sampler::new(self, &round_plan, runner);
        let found = sampler.measure_plan(&mut rotations).await;
        let (mut table, mut changes) = (self.table.clone(), Vec::new());
        for step in compute_steps(self, &plan, &found, Mode::Round) {
            // Rounding to four digits must not exceed `MAX_STEP`.
            let max_step = MAX_STEP - 0.001;
            let factor = exp(step.shift).clamp(1.0 - max_step, 1.0 + max_step);
            let [from, to] = step.parameter.apply_factor(&mut table, factor);
            changes.extend((from != to).then_some(Change {
                knob: step.parameter,
                from,
                to,
                why: step.reason,
            }));
        }
        let (changed, plan) = (self.with_table(table), seeded("comparison"));
        let (decision, [before, after]) = if changes.is_empty() {
            (Decision::NothingToChange, [found.clone(), found])
        } else {
            let results = self
                .compare_tables(&changed, &plan, &mut rotations, runner)
                .await;
            (self.evaluate_change(&results[0], &results[1]), results)
        };
        Proposal {
            decision,
            table: changed.table,
            changes,
            before,
            after,
        }
    }
}
