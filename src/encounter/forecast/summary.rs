//! A level's results on autopilot, checked against its goals.

use std::collections::BTreeMap;

use serde::Serialize;

use super::damage::{DamageRow, DeathRow, Sums};
use crate::content::{Goals, Level};
use crate::encounter::{Batch, Ending, Estimate, Limit, Runner, Verdict};

/// The number of runs and the seeds of a forecast.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    /// The number of runs. 0 is treated as 1.
    pub runs: usize,
    /// The seed of the first run. It increases by 1 for each further run.
    pub seed: u64,
}

impl Plan {
    /// Returns the seed of the run with the 0-based index `run`.
    pub fn get_seed(&self, run: usize) -> u64 {
        self.seed.wrapping_add(run as u64)
    }

    /// Floating-point sums are merged per batch, so batch sizes must not depend on the thread
    /// count.
    fn split_batches(self) -> Vec<Batch> {
        let runs = self.runs.max(1);
        let size = (runs / 32).clamp(1, 64);
        let batch = |first| Batch {
            seed: self.get_seed(first),
            runs: size.min(runs - first),
            tallied: true,
        };
        (0..runs).step_by(size).map(batch).collect()
    }
}

/// The aggregated results of a level's runs on autopilot, from [`forecast`].
#[derive(Clone, Debug, PartialEq)]
pub struct Forecast {
    /// The ending of each run, in seed order.
    pub endings: Vec<Ending>,
    /// The fraction of runs that ended in victory.
    pub win_rate: Estimate,
    /// The mean duration of a run, in seconds.
    pub seconds: Estimate,
    /// The hero's mean remaining fraction of health plus SD after a victory; `None` without
    /// victories.
    pub hero_left: Option<f64>,
    /// The damage dealt by the hero's team, by source, highest first.
    pub dealt: Vec<DamageRow>,
    /// The damage taken by the hero, by source, highest first.
    pub taken: Vec<DamageRow>,
    /// The causes of the hero's deaths, most frequent first.
    pub deaths: Vec<DeathRow>,
    /// Each reached limit with the number of runs that reached it. Those runs dropped or clamped
    /// the excess.
    pub reached_limits: BTreeMap<Limit, usize>,
}

/// Simulates `level` on autopilot with the runs and seeds of `plan`.
pub async fn forecast(level: &Level, plan: Plan, runner: &Runner) -> Forecast {
    let mut one = forecast_levels(std::slice::from_ref(level), plan, runner).await;
    one.remove(0)
}

/// Simulates each of `levels` on autopilot with the same seeds, and returns the forecasts in order.
pub async fn forecast_levels(levels: &[Level], plan: Plan, runner: &Runner) -> Vec<Forecast> {
    let batches = plan.split_batches();
    let all = batches.repeat(levels.len());
    let level = |index: usize| levels[index / batches.len()].clone();
    let parts = runner.run(&all, level, |_, scenario, runs| {
        let endings: Vec<_> = runs.iter().map(|run| run.ending).collect();
        (endings, Sums::from_runs(scenario, &runs))
    });
    let mut parts = parts.await.into_iter();
    let gather = |_| {
        let (mut endings, mut sums) = (Vec::new(), Sums::default());
        for (more_endings, more_sums) in parts.by_ref().take(batches.len()) {
            endings.extend(more_endings);
            sums.merge_sums(more_sums);
        }
        Forecast::new(endings, &sums)
    };
    levels.iter().map(gather).collect()
}

impl Forecast {
    fn new(endings: Vec<Ending>, sums: &Sums) -> Self {
        let runs = endings.len() as f64;
        let wins = endings.iter().filter(|end| end.verdict == Verdict::Victory);
        let won = wins.clone().count() as f64;
        let seconds = Estimate::from_samples(endings.iter().map(|end| end.seconds));
        Self {
            win_rate: Estimate::from_proportion(won, runs),
            seconds: Estimate {
                low: seconds.low.max(0.0),
                ..seconds
            },
            hero_left: (won > 0.0).then(|| wins.map(|end| end.hero_left).sum::<f64>() / won),
            dealt: sums.dealt.list_rows(runs),
            taken: sums.taken.list_rows(runs),
            deaths: sums.list_deaths(),
            reached_limits: sums.limit_counts.clone(),
            endings,
        }
    }

    /// Returns the number of runs that ended with `verdict`.
    pub fn count_runs(&self, verdict: Verdict) -> usize {
        let endings = self.endings.iter();
        endings.filter(|end| end.verdict == verdict).count()
    }

    /// Returns the quantiles of the run duration, in seconds, for `shares` from 0 to 1.
    pub fn compute_quantiles<const N: usize>(&self, shares: [f64; N]) -> [f64; N] {
        let mut lengths: Vec<f64> = self.endings.iter().map(|end| end.seconds).collect();
        lengths.sort_by(f64::total_cmp);
        let rank = |share: f64| (share * lengths.len() as f64).ceil() as usize;
        shares.map(|share| lengths[rank(share).clamp(1, lengths.len()) - 1])
    }

    /// Returns the estimate of `measure`.
    pub fn get_estimate(&self, measure: Measure) -> Estimate {
        match measure {
            Measure::WinRate => self.win_rate,
            Measure::Seconds => self.seconds,
        }
    }

    /// Checks each goal that `goals` specifies against this forecast.
    pub fn check_goals(&self, goals: &Goals) -> Vec<Goal> {
        let stated = [
            (Measure::WinRate, goals.win_rate),
            (Measure::Seconds, goals.seconds),
        ];
        let check = |(measure, range): (Measure, Option<[f64; 2]>)| {
            let ([least, most], found) = (range?, self.get_estimate(measure));
            Some(Goal {
                measure,
                least,
                most,
                value: found.value,
                met: (least..=most).contains(&found.value),
                within_interval: found.high >= least && found.low <= most,
            })
        };
        stated.into_iter().filter_map(check).collect()
    }

    /// Returns whether this forecast meets all `goals`.
    pub fn meets_goals(&self, goals: &Goals) -> bool {
        self.check_goals(goals).iter().all(|goal| goal.met)
    }
}

/// A metric for which a level can specify a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// The fraction of runs that ended in victory.
    WinRate,
    /// The mean duration of a run, in seconds.
    Seconds,
}

/// The result of checking one goal against a [`Forecast`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Goal {
    /// The metric that the goal constrains.
    pub measure: Measure,
    /// The minimum allowed value.
    pub least: f64,
    /// The maximum allowed value.
    pub most: f64,
    /// The measured value.
    pub value: f64,
    /// Whether `value` is within the allowed range.
    pub met: bool,
    /// Whether the 95% confidence interval overlaps the allowed range, so a miss may be sampling
    /// error.
    pub within_interval: bool,
}
