//! The schedule of automatic tuning rounds.

use jiff::civil::{Time, time};
use jiff::tz::{TimeZone, offset};
use jiff::{SignedDuration, Timestamp};

/// When automatic rounds may start. The default is every three days, from 3:00 to 6:00 in Brasília.
#[derive(Clone, Debug)]
pub struct RoundSchedule {
    /// The minimum interval between the starts of two rounds.
    pub every: SignedDuration,
    /// The start and exclusive end of the daily window in which a round may start. It may span
    /// midnight.
    pub window: [Time; 2],
    /// The time zone of `window`.
    pub zone: TimeZone,
}

impl Default for RoundSchedule {
    fn default() -> Self {
        Self {
            every: SignedDuration::from_hours(3 * 24),
            window: [time(3, 0, 0, 0), time(6, 0, 0, 0)],
            zone: TimeZone::fixed(offset(-3)),
        }
    }
}

impl RoundSchedule {
    /// Whether a round may start at `now`, given that the previous one started at `last`.
    pub fn is_due(&self, now: Timestamp, last: Option<Timestamp>) -> bool {
        let ([opens, closes], time) = (self.window, self.zone.to_datetime(now).time());
        let is_in_window = match opens < closes {
            true => opens <= time && time < closes,
            false => opens <= time || time < closes,
        };
        is_in_window && last.is_none_or(|last| now.duration_since(last) >= self.every)
    }
}
