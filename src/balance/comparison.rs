//! Comparison of a tuning round's new table with the old one.

use serde::{Deserialize, Serialize};

use super::measure::{RotationCache, Sampler};
use super::{Check, DpsTarget, Lab, Plan, Results};
use crate::encounter::Runner;

/// Differences below this are rounding errors.
const EPSILON: f64 = 1e-9;

/// Whether a tuning round's new table is applied, or the reason why it is not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Decision {
    /// The new table reduces the total error, and no goal regresses.
    Apply,
    /// No parameter's error exceeds the sampling noise.
    NothingToChange,
    /// The new table does not reduce the total error.
    NoBetter,
    /// The new table misses this goal, which the old one met.
    LosesGoal(Check),
    /// The new table is further than the old one from this goal, which both miss.
    WorsensGoal(Check),
}

impl std::fmt::Display for Decision {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Apply => f.write_str("the new table is better, and loses no goal"),
            Self::NothingToChange => {
                f.write_str("no number is off by more than the noise of the sample")
            }
            Self::NoBetter => f.write_str("the new table is no better"),
            Self::LosesGoal(check) => write!(f, "the new table loses a goal: {check}"),
            Self::WorsensGoal(check) => write!(f, "the new table worsens a missed goal: {check}"),
        }
    }
}

/// Returns how much further outside its goal `new` is than `old`; negative if `new` is closer.
fn measure_regression(old: &Check, new: &Check) -> f64 {
    new.compute_excess() - old.compute_excess()
}

/// Whether `new` misses its goal, and is worse than `old`, by more than the margin of error.
fn is_certain_regression(old: &Check, new: &Check) -> bool {
    new.is_certainly_missed()
        && measure_regression(old, new) > old.value.get_margin() + new.value.get_margin() + EPSILON
}

/// Whether a larger sample could change the decision, or the count of missed goals.
fn is_undecided(old: &Check, new: &Check) -> bool {
    let may_be_missed = new.compute_excess() + new.value.get_margin() > 0.0;
    (may_be_missed && measure_regression(old, new) > EPSILON)
        || old.is_narrowly_missed()
        || new.is_narrowly_missed()
}

impl Lab {
    /// Measures this lab and `changed` on the same seeds. A possible regression is resampled under
    /// both tables until it is certain or the sample has its maximum size.
    pub(super) async fn compare_tables(
        &self,
        changed: &Self,
        plan: &Plan,
        rotations: &mut RotationCache,
        runner: &Runner,
    ) -> [Results; 2] {
        let samplers = [self, changed].map(|lab| Sampler::new(lab, plan, runner));
        let mut before = samplers[0].sample_plan(rotations).await;
        // The best rotation on a pack depends on the table.
        rotations.retain(|(.., target), _| *target != DpsTarget::Pack);
        let mut after = samplers[1].sample_plan(rotations).await;
        loop {
            let [old, new] =
                [&before, &after].map(|results| self.goals.check_results(self, results));
            let pairs = || old.iter().zip(&new);
            let undecided: Vec<_> = pairs().map(|(old, new)| is_undecided(old, new)).collect();
            if pairs().any(|(old, new)| is_certain_regression(old, new))
                || !samplers[0].resample_cells(&mut before, &undecided).await
            {
                return [before, after];
            }
            samplers[1].resample_cells(&mut after, &undecided).await;
        }
    }

    /// Compares the results of the old table (`before`) and the new one (`after`) on the same plan.
    /// The new table is rejected if it misses a goal that was met, or worsens a miss by more than
    /// its margin of error.
    pub fn evaluate_change(&self, before: &Results, after: &Results) -> Decision {
        let [old, new] = [before, after].map(|results| self.goals.check_results(self, results));
        let regressions = old.iter().zip(new).filter(|(old, new)| {
            let exceeds_margin = measure_regression(old, new) > new.value.get_margin() + EPSILON;
            !new.is_met() && (old.is_met() || exceeds_margin)
        });
        // Prefer a certain regression to one that may be noise.
        match regressions.min_by_key(|(old, new)| !is_certain_regression(old, new)) {
            Some((old, new)) if old.is_met() => return Decision::LosesGoal(new),
            Some((_, new)) => return Decision::WorsensGoal(new),
            None => {}
        }
        // The win rate saturates at 100%, so the margin of victory is an error term too.
        let sum_squared_errors = |results: &Results| {
            let checks = self.aims.check_results(self, results);
            let margins =
                (results.duels.iter()).map(|cell| cell.score.lost[0] - cell.score.lost[1]);
            let errors = checks.iter().map(Check::normalize_error).chain(margins);
            errors.map(|error| error * error).sum::<f64>()
        };
        if sum_squared_errors(after) < sum_squared_errors(before) {
            Decision::Apply
        } else {
            Decision::NoBetter
        }
    }
}
