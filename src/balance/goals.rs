//! Balance goals.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

/// The limits of a balanced cell. Each pair but `seconds` is `[reference gear set, other gear
/// sets]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Goals {
    /// Maximum relative deviation of a class's DPS on one monster from the mean of all classes.
    #[reflect(@0.001..=1.0_f64)]
    pub dps: [f64; 2],
    /// Maximum relative deviation of a class's DPS on five monsters from the mean of all classes.
    #[reflect(@0.001..=1.0_f64)]
    pub pack_dps: [f64; 2],
    /// Maximum relative deviation of a class's DPS on each boss from the mean of all classes.
    #[reflect(@0.001..=1.0_f64)]
    pub boss_dps: [f64; 2],
    /// Maximum win rate of either side of a matchup, from 0.5 to 1.
    #[reflect(@0.501..=1.0_f64)]
    pub win_rate: [f64; 2],
    /// Minimum and maximum mean duration of a matchup's duels in seconds, on any gear set.
    #[reflect(@0.1..=100.0_f64)]
    pub seconds: [f64; 2],
}

impl Default for Goals {
    fn default() -> Self {
        Self::DOCUMENTED
    }
}

impl Goals {
    /// The goals of MU's class balance.
    pub const DOCUMENTED: Self = Self {
        dps: [0.1, 0.15],
        pack_dps: [0.1, 0.15],
        boss_dps: [0.1, 0.15],
        win_rate: [0.65, 0.65],
        seconds: [8.0, 12.0],
    };

    /// The goals that the shipped table is tuned for.
    pub const TIGHT: Self = Self {
        dps: [0.025, 0.065],
        win_rate: [0.58, 0.65],
        ..Self::DOCUMENTED
    };

    /// The limits beyond which a player's report is confirmed under the documented goals.
    pub const VERDICTS: Self = Self::DOCUMENTED.derive_verdicts();

    /// Returns the limits beyond which a player's report is confirmed: these goals, with `seconds`
    /// widened by 25% at each end (6 to 15 s for a goal of 8 to 12 s).
    pub const fn derive_verdicts(&self) -> Self {
        Self {
            seconds: [
                (self.seconds[0] * 0.75).max(0.1),
                (self.seconds[1] * 1.25).min(100.0),
            ],
            ..*self
        }
    }
}
