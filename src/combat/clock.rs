//! The comparison of combat times.

/// Times closer than this many seconds are equal, whatever sums of tick lengths led to them.
pub(super) const INSTANT: f64 = 1e-9;

/// Returns whether `time` has been reached at `now`.
#[inline]
pub(super) fn is_due(time: f64, now: f64) -> bool {
    time <= now + INSTANT
}
