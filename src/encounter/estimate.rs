//! Sample statistics with 95% confidence intervals.

use serde::{Deserialize, Serialize};

/// The 97.5th percentile of the standard normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// A point estimate with its 95% confidence interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The point estimate.
    pub value: f64,
    /// The lower bound of the 95% confidence interval.
    pub low: f64,
    /// The upper bound of the 95% confidence interval.
    pub high: f64,
}

impl Estimate {
    /// Estimates the proportion `successes / trials` with the Wilson interval, which remains valid
    /// at 0% and 100%.
    pub fn from_proportion(successes: f64, trials: f64) -> Self {
        if trials <= 0.0 {
            return Self {
                high: 1.0,
                ..Self::default()
            };
        }
        let value = successes / trials;
        let correction = Z * Z / trials;
        let centre = (value + correction / 2.0) / (1.0 + correction);
        let half_width =
            Z * ((value * (1.0 - value) + correction / 4.0) / trials).sqrt() / (1.0 + correction);
        Self {
            value,
            low: (centre - half_width).clamp(0.0, value),
            high: (centre + half_width).clamp(value, 1.0),
        }
    }

    /// Estimates the mean of `samples` with the normal interval. With fewer than two samples, the
    /// interval's width is 0.
    pub fn from_samples(samples: impl IntoIterator<Item = f64>) -> Self {
        let (mut count, mut value, mut squares) = (0.0, 0.0, 0.0);
        for sample in samples {
            count += 1.0;
            let step = sample - value;
            value += step / count;
            squares += step * (sample - value);
        }
        let variance = squares / f64::max(count - 1.0, 1.0);
        Self::from_standard_error(value, (variance / f64::max(count, 1.0)).sqrt())
    }

    /// Creates an estimate with the normal interval for `value` and `standard_error`.
    pub fn from_standard_error(value: f64, standard_error: f64) -> Self {
        let half_width = Z * standard_error;
        Self {
            value,
            low: value - half_width,
            high: value + half_width,
        }
    }

    /// Returns the margin of error: half of the interval's width.
    pub fn get_margin(&self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// Returns whether the interval excludes zero, which makes a difference statistically
    /// significant.
    pub fn excludes_zero(&self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round_estimate(estimate: Estimate) -> [f64; 3] {
        [estimate.low, estimate.value, estimate.high].map(|x| (x * 1e4).round() / 1e4)
    }

    #[test]
    fn proportion_uses_wilson_interval() {
        assert_eq!(
            round_estimate(Estimate::from_proportion(50.0, 100.0)),
            [0.4038, 0.5, 0.5962]
        );
        assert_eq!(
            round_estimate(Estimate::from_proportion(0.0, 10.0)),
            [0.0, 0.0, 0.2775]
        );
        assert_eq!(
            round_estimate(Estimate::from_proportion(0.0, 0.0)),
            [0.0, 0.0, 1.0]
        );
    }

    #[test]
    fn mean_uses_normal_interval() {
        // The standard error of 1 and 3 is 1.
        assert_eq!(
            round_estimate(Estimate::from_samples([1.0, 3.0])),
            [0.04, 2.0, 3.96]
        );
        assert_eq!(round_estimate(Estimate::from_samples([])), [0.0; 3]);
    }
}
