//! Runs the Balance screen's measurements in the background and caches the results.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::balance::{Condition, Lab, Part, Plan, Results, live::LiveBalance};
use crate::encounter::Job;

/// Duels per cell in the preview, which is displayed until the full sample completes.
const PREVIEW_DUELS: u32 = 30;

/// The possibly incomplete results for one part and condition.
#[derive(Default)]
pub(super) struct Measurement {
    pub now: Results,
    /// The results without adjustments.
    pub before: Results,
    /// Whether `now` holds the full sample.
    pub is_full: bool,
    stages_done: usize,
}

#[derive(Clone, Copy)]
enum Stage {
    Preview,
    Before,
    Full,
}

type Key = (Condition, usize);

#[derive(Default)]
pub(super) struct Measurements {
    /// The lab that `entries` were measured with.
    lab: Option<Arc<Lab>>,
    entries: BTreeMap<Key, Measurement>,
    running: Option<(Key, Job<Results>)>,
}

impl Measurements {
    pub fn get(&self, condition: &Condition, part: Part) -> Option<&Measurement> {
        self.entries.get(&(condition.clone(), part as usize))
    }

    pub fn get_progress(&self) -> Option<f32> {
        self.running.as_ref().map(|(_, job)| job.get_progress())
    }

    pub fn cancel_job(&mut self) {
        self.running = None;
    }

    /// Advances the measurement of `part` under `condition`, and cancels any other job.
    pub fn poll_job(&mut self, balance: &LiveBalance, condition: Condition, part: Part) {
        let lab = balance.lab().clone();
        if !self.lab.as_ref().is_some_and(|old| Arc::ptr_eq(old, &lab)) {
            *self = Self {
                lab: Some(lab.clone()),
                ..Self::default()
            };
        }
        let stages: &[Stage] = match part {
            Part::Duels => &[Stage::Preview, Stage::Before, Stage::Full],
            _ => &[Stage::Full, Stage::Before],
        };
        let key = (condition, part as usize);
        self.running.take_if(|(running, _)| *running != key);
        let measurement = self.entries.entry(key.clone()).or_default();
        if let Some(results) = self.running.as_mut().and_then(|(_, job)| job.poll()) {
            match stages[measurement.stages_done] {
                Stage::Before => measurement.before = results,
                Stage::Preview => measurement.now = results,
                Stage::Full => (measurement.now, measurement.is_full) = (results, true),
            }
            measurement.stages_done += 1;
            self.running = None;
        }
        let (Some(&stage), None) = (stages.get(measurement.stages_done), &self.running) else {
            return;
        };
        // A cell's seeds depend only on the cell, so the results equal those of `fray balance`.
        let plan = Plan {
            parts: vec![part],
            ..balance.plan.with_condition(&key.0)
        };
        let job = Job::start(balance.runner.clone(), async move |runner| match stage {
            Stage::Preview => {
                let duels = PREVIEW_DUELS.min(plan.duels);
                lab.measure_single_pass(&Plan { duels, ..plan }, runner)
                    .await
            }
            Stage::Full => lab.measure(&plan, runner).await,
            Stage::Before => lab.measure_untuned(&plan, runner).await,
        });
        self.running = Some((key, job));
    }
}
