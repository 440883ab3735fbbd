//! Comparing two versions of a level on paired seeds.

use serde::Serialize;

use super::Forecast;
use crate::encounter::{Ending, Estimate, Verdict};

/// The paired differences of two forecasts, B minus A. Pairing by seed cancels the shared variance,
/// so a small change needs fewer runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// The difference in win rate, from -1 to 1.
    pub win_rate: Estimate,
    /// The difference in mean duration, in seconds.
    pub seconds: Estimate,
    /// The number of seeds that ended in victory only in A.
    pub only_a_won: usize,
    /// The number of seeds that ended in victory only in B.
    pub only_b_won: usize,
}

impl Comparison {
    /// Compares the forecasts `a` and `b`, which must use the same [`Plan`](super::Plan).
    pub fn from_forecasts(a: &Forecast, b: &Forecast) -> Self {
        let pairs = || a.endings.iter().zip(&b.endings);
        let won = |ending: &Ending| ending.verdict == Verdict::Victory;
        let only_a_won = pairs().filter(|(a, b)| won(a) && !won(b)).count();
        let only_b_won = pairs().filter(|(a, b)| won(b) && !won(a)).count();
        // The Agresti-Min correction, 0.5 per cell, widens the interval of small samples.
        let (runs, gained, lost) = (pairs().count() as f64, only_b_won as f64, only_a_won as f64);
        let padded = runs + 2.0;
        let spread = (gained + lost + 1.0 - (gained - lost).powi(2) / padded).sqrt() / padded;
        let (value, centre) = ((gained - lost) / runs, (gained - lost) / padded);
        let interval = Estimate::from_standard_error(centre, spread);
        Self {
            win_rate: Estimate {
                value,
                low: interval.low.clamp(-1.0, value),
                high: interval.high.clamp(value, 1.0),
            },
            seconds: Estimate::from_samples(pairs().map(|(a, b)| b.seconds - a.seconds)),
            only_a_won,
            only_b_won,
        }
    }
}
