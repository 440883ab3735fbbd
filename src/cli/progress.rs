//! A progress bar for long runs.

use std::sync::Once;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::encounter::{Runner, block_on};

/// The delay before the bar appears, so that short runs show none.
const DISPLAY_DELAY: Duration = Duration::from_millis(300);
const TEMPLATE: &str = "{wide_bar} {human_pos}/{human_len} {msg}, {eta} left";

/// The `--threads` flag of the commands that simulate.
#[derive(clap::Args)]
pub struct Threads {
    /// The number of threads; it does not affect the results [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    /// Blocks on `work` and shows a progress bar that counts its fights as `unit`.
    pub fn run_simulation<T>(&self, unit: &'static str, work: impl AsyncFnOnce(&Runner) -> T) -> T {
        let style = ProgressStyle::with_template(TEMPLATE).expect("`TEMPLATE` must be valid");
        // The bar draws only to a terminal, and clears itself when the runner drops it.
        let bar = ProgressBar::hidden().with_style(style).with_message(unit);
        let (started, shown) = (Instant::now(), Once::new());
        let update_bar = move |done, total| {
            bar.set_length(total);
            bar.set_position(done);
            if started.elapsed() > DISPLAY_DELAY {
                shown.call_once(|| bar.set_draw_target(ProgressDrawTarget::stderr()));
            }
        };
        let runner = Runner::new(self.threads.map_or_else(Runner::count_cores, usize::from));
        block_on(work(&runner.with_progress_callback(update_bar)))
    }
}
