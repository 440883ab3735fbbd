//! Batches of fights that each produce one estimate.

use crate::content::Level;
use crate::encounter::{Batch, Ending, Finished, Runner, Scenario};

/// Fights of one level, on consecutive seeds.
pub(super) struct Trial {
    /// Built lazily, so that thousands of trials take little memory.
    level: Box<dyn Fn() -> Level + Send + Sync>,
    batch: Batch,
}

impl Trial {
    pub fn new(seed: u64, runs: u32, level: impl Fn() -> Level + Send + Sync + 'static) -> Self {
        let batch = Batch {
            seed,
            runs: runs as usize,
            tallied: false,
        };
        let level = Box::new(level);
        Self { level, batch }
    }
}

/// Runs `trials`, and returns the result of `summarize` for the endings of each.
pub(super) async fn run_trials<T: Send>(
    runner: &Runner,
    trials: impl IntoIterator<Item = Trial>,
    summarize: impl Fn(&[Ending]) -> T + Sync,
) -> Vec<T> {
    let trials = trials.into_iter().map(|trial| (trial.batch, trial.level));
    let (batches, levels): (Vec<_>, Vec<_>) = trials.unzip();
    if batches.is_empty() {
        return Vec::new();
    }
    let summarize = |_, _: &Scenario, runs: Vec<Finished>| {
        summarize(&Vec::from_iter(runs.iter().map(|run| run.ending)))
    };
    runner
        .run(&batches, |index| levels[index](), summarize)
        .await
}

/// Derives the first seed for `subject`. It has 52 bits, so it is exact in JSON readers that use
/// doubles.
pub(super) fn derive_seed(seed: u64, subject: impl std::fmt::Display) -> u64 {
    let mix = |hash: u64, byte: u8| {
        (hash ^ u64::from(byte))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(29)
    };
    let bytes = [
        &seed.to_le_bytes()[..],
        subject.to_string().as_bytes(),
        &[0; 2],
    ]
    .concat();
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, mix) >> 12
}
