//! Running simulations without blocking a game's frames.

use std::cell::RefCell;
use std::pin::Pin;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::tasks::{block_on, futures_lite::future};

use super::Runner;
use super::runner::SharedProgress;

/// The minimum and maximum time slice of one [`Job::poll`] without threads. The slice is half of
/// the time since the previous one, so that slow frames do not starve the job.
const SLICE: [Duration; 2] = [Duration::from_millis(8), Duration::from_millis(100)];

type Work = Pin<Box<dyn Future<Output = ()>>>;

thread_local! {
    /// The futures of sliced jobs. They are not `Send`, but a `Job` must be, to be stored in a
    /// resource.
    static SLICED: RefCell<Vec<(Arc<SharedProgress>, Work)>> = RefCell::default();
}

/// A background simulation. It runs on threads or, in a browser, for one time slice per
/// [`poll`](Self::poll). Dropping the job cancels it.
///
/// ```
/// # use bevy_fray::{content::Level, encounter::*};
/// let batch = Batch { seed: 1, runs: 50, tallied: false };
/// let mut job = Job::start(Runner::in_background(), async move |runner| {
///     runner.run(&[batch], |_| Level::default(), |_, _, runs| runs.len()).await
/// });
/// let runs = std::iter::repeat_with(|| job.poll()).flatten().next();
/// assert_eq!(runs, Some(vec![50]));
/// ```
pub struct Job<T> {
    progress: Arc<SharedProgress>,
    result: Arc<Mutex<Option<T>>>,
    paused_at: Instant,
}

impl<T: Send + 'static> Job<T> {
    /// Starts `work` with `runner`. The job of a [sliced](Runner::new_sliced) runner must be polled
    /// on the calling thread.
    pub fn start(
        mut runner: Runner,
        work: impl AsyncFnOnce(&Runner) -> T + Send + 'static,
    ) -> Self {
        runner.progress = Arc::default();
        let job = Self {
            progress: runner.progress.clone(),
            result: Arc::default(),
            paused_at: Instant::now(),
        };
        let (progress, slot) = (job.progress.clone(), job.result.clone());
        let is_sliced = runner.threads == 0;
        let begin = move || -> Work {
            Box::pin(async move {
                let result = work(&runner).await;
                if let Ok(mut slot) = slot.lock() {
                    *slot = Some(result);
                }
            })
        };
        if is_sliced {
            SLICED.with_borrow_mut(|all| all.push((progress, begin())));
        } else {
            // `or` polls this whenever the work is pending, so it needs no waker of its own.
            let cancellation = future::poll_fn(move |_| match progress.cancelled.load(Relaxed) {
                true => Poll::Ready(()),
                false => Poll::Pending,
            });
            std::thread::spawn(move || block_on(future::or(begin(), cancellation)));
        }
        job
    }

    /// Returns the result once, when it is ready. Call this every frame.
    pub fn poll(&mut self) -> Option<T> {
        let taken = SLICED.with_borrow_mut(|all| {
            all.retain(|(progress, _)| !progress.cancelled.load(Relaxed));
            let index = (all.iter()).position(|job| Arc::ptr_eq(&job.0, &self.progress))?;
            Some(all.swap_remove(index))
        });
        if let Some((progress, mut work)) = taken {
            let slice = (self.paused_at.elapsed() / 2).clamp(SLICE[0], SLICE[1]);
            let started = Instant::now();
            let mut context = Context::from_waker(Waker::noop());
            while work.as_mut().poll(&mut context).is_pending() {
                if started.elapsed() >= slice {
                    self.paused_at = Instant::now();
                    SLICED.with_borrow_mut(|all| all.push((progress, work)));
                    break;
                }
            }
        }
        self.result.lock().ok()?.take()
    }

    /// Returns the fraction of the job's fights that have finished, from 0 to 1.
    pub fn get_progress(&self) -> f32 {
        let (done, total) = self.progress.get_counts();
        done as f32 / total.max(1) as f32
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancelled.store(true, Relaxed);
    }
}
