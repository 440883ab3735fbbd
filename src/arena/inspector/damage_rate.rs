//! Damage in one direction, and its rate.
//!
//! `n` hits span `n - 1` intervals, so every rate counts one more interval for the last hit.

use std::collections::{BTreeMap, VecDeque};

use crate::encounter::HitTotals;

/// The length of the sliding window for the current DPS.
pub(super) const WINDOW_SECONDS: f64 = 5.0;
/// An interval counts for at most this many seconds, unless the previous one was as long.
pub(super) const MAX_PAUSE_SECONDS: f64 = 10.0;
/// A rate is over at least this many seconds, so that the hits of one skill do not inflate it.
const MIN_SECONDS: f64 = 1.0;
/// The factor by which an interval may exceed the usual one without counting as a pause.
const INTERVAL_TOLERANCE: f64 = 1.25;

/// The hits of one tick.
#[derive(Clone, Copy, Debug)]
struct Sample {
    seconds: f64,
    damage: f64,
    /// Seconds since the previous sample, limited by [`MAX_PAUSE_SECONDS`].
    interval: f64,
}

/// The damage dealt or taken by the hero, to SD and health together, and its rate.
#[derive(Default, Debug)]
pub struct DamageRate {
    pub(super) sources: BTreeMap<String, HitTotals>,
    pub(super) largest_hit: f64,
    /// The samples within [`WINDOW_SECONDS`] of the latest, and at least the last two.
    recent: VecDeque<Sample>,
    /// The sum of all samples' intervals.
    span: f64,
}

impl DamageRate {
    pub(super) fn add_hit(&mut self, source: String, seconds: f64, damage: f64, landed: bool) {
        let totals = self.sources.entry(source).or_default();
        totals.damage += damage;
        totals.attempts += 1;
        totals.landed += u64::from(landed);
        self.largest_hit = self.largest_hit.max(damage);
        if let Some(last) = self.recent.back_mut()
            && last.seconds == seconds
        {
            last.damage += damage;
            return;
        }
        let mut times = self.recent.iter().rev().map(|sample| sample.seconds);
        let interval = times.next().map_or(0.0, |last| {
            let previous_interval = times.next().map_or(0.0, |earlier| last - earlier);
            (seconds - last).min(MAX_PAUSE_SECONDS.max(previous_interval * INTERVAL_TOLERANCE))
        });
        self.span += interval;
        self.recent.push_back(Sample {
            seconds,
            damage,
            interval,
        });
        while self.recent.len() > 2 && seconds - self.recent[0].seconds > WINDOW_SECONDS {
            self.recent.pop_front();
        }
    }

    /// Estimates the interval after the last hit: the median of the recent intervals, weighted by
    /// length, so that the short ones inside a multi-hit skill do not dominate.
    fn estimate_interval(&self) -> Option<f64> {
        let samples = self.recent.iter().skip(1);
        let mut intervals: Vec<_> = samples.map(|sample| sample.interval).collect();
        intervals.sort_by(f64::total_cmp);
        let mut remaining = intervals.iter().sum::<f64>() / 2.0;
        intervals.into_iter().find(|interval| {
            remaining -= interval;
            remaining < 0.0
        })
    }

    /// Returns the seconds over which the mean DPS is computed, or `None` until two ticks have had
    /// a hit.
    pub fn get_duration(&self) -> Option<f64> {
        Some((self.span + self.estimate_interval()?).max(MIN_SECONDS))
    }

    /// Returns the total damage from all sources.
    pub fn sum_damage(&self) -> f64 {
        (self.sources.values()).fold(0.0, |sum, totals| sum + totals.damage)
    }

    /// Returns the DPS over the whole intervals within 5 s of `now`, or over the last interval if
    /// that is longer. It is 0 until two ticks have had a hit.
    pub fn compute_dps(&self, now: f64) -> f64 {
        let (Some(interval), Some(last)) = (self.estimate_interval(), self.recent.back()) else {
            return 0.0;
        };
        let end = now.max(last.seconds + interval);
        let window = WINDOW_SECONDS.max(interval * INTERVAL_TOLERANCE);
        let samples = (self.recent.iter()).filter(|sample| end - sample.seconds <= window);
        samples.clone().next().map_or(0.0, |first| {
            samples.map(|sample| sample.damage).sum::<f64>()
                / (end - first.seconds).max(MIN_SECONDS)
        })
    }

    /// Returns the total damage divided by [`Self::get_duration`], or 0 without a duration.
    pub fn compute_mean_dps(&self) -> f64 {
        self.get_duration()
            .map_or(0.0, |seconds| self.sum_damage() / seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::DamageRate;

    fn create_rate(times: impl IntoIterator<Item = f64>, damage: f64) -> DamageRate {
        let mut rate = DamageRate::default();
        for seconds in times {
            rate.add_hit("Attack".into(), seconds, damage, true);
        }
        rate
    }

    #[track_caller]
    fn assert_near(actual: f64, expected: f64) {
        assert!((actual - expected).abs() < 1e-6, "{actual} != {expected}");
    }

    #[test]
    fn constant_interval_yields_constant_dps() {
        for interval in [0.5, 0.625, 1.0 / 0.6, 4.0, 8.0] {
            for hit_count in 2..20 {
                let rate = create_rate((0..hit_count).map(|n| 3.0 + n as f64 * interval), 81.5);
                let last = 3.0 + (hit_count - 1) as f64 * interval;
                assert_near(rate.compute_mean_dps(), 81.5 / interval);
                assert_near(rate.get_duration().unwrap(), hit_count as f64 * interval);
                for delay in [0.0, 0.5, 0.99] {
                    assert_near(rate.compute_dps(last + delay * interval), 81.5 / interval);
                }
            }
        }
    }

    #[test]
    fn multi_hit_skill_yields_mean_dps() {
        let times = (0..20).map(|n| f64::from(n / 4) * 2.0 + f64::from(n % 4) * 0.1);
        assert_near(create_rate(times, 10.0).compute_mean_dps(), 20.0);
    }

    #[test]
    fn repeated_long_interval_is_not_clamped() {
        let rate = create_rate([0.0, 30.0, 60.0, 90.0], 600.0);
        assert_near(rate.compute_dps(100.0), 20.0);
    }

    #[test]
    fn pause_is_clamped_and_excluded_from_current_dps() {
        let rate = create_rate([0.0, 1.0, 2.0, 100.0, 101.0], 10.0);
        assert_near(rate.get_duration().unwrap(), 2.0 + 10.0 + 2.0);
        assert_near(rate.compute_dps(101.5), 10.0);
        assert_eq!(rate.compute_dps(107.0), 0.0);
    }

    #[test]
    fn single_tick_has_no_rate() {
        let rate = create_rate([1.0, 1.0], 10.0);
        assert_eq!((rate.get_duration(), rate.compute_dps(1.5)), (None, 0.0));
        assert_eq!(rate.sum_damage(), 20.0);
    }
}
