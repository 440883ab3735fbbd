//! Running batches of fights on several threads, or in time slices on one.

use std::collections::VecDeque;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use bevy::app::App;

use super::{FightSetup, Finished, Scenario, Simulator};
use crate::content::Level;

/// Runs of one level on consecutive seeds, for [`Runner::run`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Batch {
    /// The seed of the first run.
    pub seed: u64,
    /// The number of runs.
    pub runs: usize,
    /// Whether to record each run's [`DamageStatistics`](super::DamageStatistics).
    pub tallied: bool,
}

/// Runs batches of fights. The results do not depend on the number of threads.
///
/// Write a simulation once, as an `async fn` that takes a runner. A command-line tool waits for it
/// with [`block_on`](super::block_on); a game passes it to a [`Job`](super::Job) and keeps
/// rendering.
///
/// ```
/// # use bevy_fray::{content::Level, encounter::*};
/// let batch = Batch { seed: 1, runs: 50, tallied: false };
/// let runs = block_on(Runner::new(2).run(&[batch; 4], |_| Level::default(), |_, _, runs| runs.len()));
/// assert_eq!(runs, [50; 4]);
/// ```
#[derive(Clone)]
pub struct Runner {
    /// With 0, fights run on the caller's thread, which yields after every tick.
    pub(super) threads: usize,
    stages: Arc<dyn Fn(&mut App) + Send + Sync>,
    on_progress: Arc<dyn Fn(u64, u64) + Send + Sync>,
    pub(super) progress: Arc<SharedProgress>,
}

#[derive(Default)]
pub(super) struct SharedProgress {
    done: AtomicU64,
    queued: AtomicU64,
    expected: AtomicU64,
    pub cancelled: AtomicBool,
}

impl SharedProgress {
    pub fn get_counts(&self) -> (u64, u64) {
        let total = self.queued.load(Relaxed).max(self.expected.load(Relaxed));
        (self.done.load(Relaxed), total)
    }
}

impl Runner {
    /// Creates a runner with `threads` threads, at least one. In a browser it runs in time slices
    /// instead.
    pub fn new(threads: usize) -> Self {
        let has_threads = !cfg!(target_arch = "wasm32");
        Self {
            threads: if has_threads { threads.max(1) } else { 0 },
            stages: Arc::new(|_| {}),
            on_progress: Arc::new(|_, _| {}),
            progress: Arc::default(),
        }
    }

    /// Creates a runner that spawns no threads and yields after every tick, as in a browser.
    pub fn new_sliced() -> Self {
        Self {
            threads: 0,
            ..Self::new(1)
        }
    }

    /// Creates a runner that leaves one core free for the game.
    pub fn in_background() -> Self {
        Self::new(Self::count_cores() - 1)
    }

    /// Returns the number of threads that the machine can run in parallel.
    pub fn count_cores() -> usize {
        bevy::tasks::available_parallelism()
    }

    /// Sets the function `stages` that adds a game's custom combat stages, as in
    /// [`Simulator::with`].
    pub fn with_stages(mut self, stages: impl Fn(&mut App) + Send + Sync + 'static) -> Self {
        self.stages = Arc::new(stages);
        self
    }

    /// Sets the callback `on_progress`, which receives the finished and total fight counts after
    /// each batch.
    pub fn with_progress_callback(
        mut self,
        on_progress: impl Fn(u64, u64) + Send + Sync + 'static,
    ) -> Self {
        self.on_progress = Arc::new(on_progress);
        self
    }

    /// Adds an estimate of `fights` upcoming fights to the total, so that the progress does not
    /// restart with each call of [`run`](Self::run).
    pub fn expect_fights(&self, fights: u64) {
        let total = self.progress.queued.load(Relaxed).saturating_add(fights);
        self.progress.expected.fetch_max(total, Relaxed);
    }

    /// Runs all `batches`, and returns the result of `summarise` for each, in order.
    ///
    /// `level` and `summarise` receive the batch's index, and are called on the thread that runs
    /// the batch. A batch is never split between threads.
    pub async fn run<T: Send>(
        &self,
        batches: &[Batch],
        level: impl Fn(usize) -> Level + Sync,
        summarise: impl Fn(usize, &Scenario, Vec<Finished>) -> T + Sync,
    ) -> Vec<T> {
        let fights: usize = batches.iter().map(|batch| batch.runs).sum();
        self.progress.queued.fetch_add(fights as u64, Relaxed);
        let threads = self.threads.min(batches.len()).max(1);
        let next = AtomicUsize::new(0);
        let worker = || Worker {
            runner: self,
            simulator: Simulator::with(|app| (self.stages)(app)),
            queue: Queue {
                batches,
                level: &level,
                next: &next,
                active: VecDeque::new(),
                started: 0,
                capacity: fights.div_ceil(threads).max(1),
            },
            finished: Vec::new(),
            summarise: &summarise,
            results: Vec::new(),
        };
        let mut results = if self.threads == 0 {
            let mut worker = worker();
            while worker.run_tick() {
                bevy::tasks::futures_lite::future::yield_now().await;
            }
            worker.results
        } else {
            run_on_threads(threads, || {
                let mut worker = worker();
                while worker.run_tick() {}
                worker.results
            })
        };
        // Only a dropped `Job` cancels, and it drops this future instead of polling it again.
        if self.progress.cancelled.load(Relaxed) {
            std::future::pending::<()>().await;
        }
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

/// Runs `work` on `threads` threads including the caller's, so it completes even if spawning fails.
fn run_on_threads<T: Send>(threads: usize, work: impl Fn() -> Vec<T> + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, &work).ok();
        let others: Vec<_> = (1..threads).filter_map(spawn).collect();
        let mut results = work();
        for other in others {
            results.extend((other.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    })
}

/// A batch that a thread has claimed.
struct ActiveBatch {
    index: usize,
    /// One per thread, to avoid contention on the reference count.
    scenario: Arc<Scenario>,
    /// The simulator's index of the batch's first run.
    first: usize,
    started: usize,
    finished: Vec<Finished>,
}

/// Yields the fights of consecutive batches, to keep one simulator at capacity.
struct Queue<'a> {
    batches: &'a [Batch],
    level: &'a dyn Fn(usize) -> Level,
    next: &'a AtomicUsize,
    active: VecDeque<ActiveBatch>,
    started: usize,
    /// The number of fights that may still start. It stops one thread from claiming all of a few
    /// long fights.
    capacity: usize,
}

impl Iterator for Queue<'_> {
    type Item = FightSetup;

    fn next(&mut self) -> Option<FightSetup> {
        while self.capacity > 0 {
            if let Some(active) = self.active.back_mut()
                && let batch = self.batches[active.index]
                && active.started < batch.runs
            {
                let seed = batch.seed.wrapping_add(active.started as u64);
                active.started += 1;
                self.started += 1;
                self.capacity -= 1;
                return Some(FightSetup {
                    tallied: batch.tallied,
                    ..FightSetup::new(active.scenario.clone(), seed)
                });
            }
            let take = |index| (index < self.batches.len()).then_some(index + 1);
            let index = self.next.try_update(Relaxed, Relaxed, take).ok()?;
            self.active.push_back(ActiveBatch {
                index,
                scenario: Scenario::new((self.level)(index)),
                first: self.started,
                started: 0,
                finished: Vec::with_capacity(self.batches[index].runs),
            });
        }
        None
    }
}

struct Worker<'a, T> {
    runner: &'a Runner,
    simulator: Simulator,
    queue: Queue<'a>,
    finished: Vec<Finished>,
    summarise: &'a dyn Fn(usize, &Scenario, Vec<Finished>) -> T,
    results: Vec<(usize, T)>,
}

impl<T> Worker<'_, T> {
    fn run_tick(&mut self) -> bool {
        let (queue, progress) = (&mut self.queue, &self.runner.progress);
        let running = self.simulator.step(queue, |run| self.finished.push(run));
        if running && self.finished.is_empty() {
            return !progress.cancelled.load(Relaxed);
        }
        progress.done.fetch_add(self.finished.len() as u64, Relaxed);
        queue.capacity += self.finished.len();
        for mut run in self.finished.drain(..) {
            let count = (queue.active).partition_point(|batch| batch.first <= run.index);
            let batch = &mut queue.active[count - 1];
            run.index -= batch.first;
            batch.finished.push(run);
        }
        queue.active.retain_mut(|active| {
            if active.finished.len() < queue.batches[active.index].runs {
                return true;
            }
            let mut runs = std::mem::take(&mut active.finished);
            runs.sort_unstable_by_key(|run| run.index);
            let summary = (self.summarise)(active.index, &active.scenario, runs);
            self.results.push((active.index, summary));
            let (done, total) = progress.get_counts();
            (self.runner.on_progress)(done, total);
            false
        });
        running && !progress.cancelled.load(Relaxed)
    }
}
