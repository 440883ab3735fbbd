//! Predicting a level's difficulty by simulation: results on autopilot, a comparison of two
//! versions, multipliers that meet its goals, and the hits to kill for each pairing.
//!
//! ```
//! # use bevy_fray::{content::Level, encounter::{forecast::*, *}};
//! let level = Level::embedded("first_fight")?;
//! let result = block_on(forecast(&level, Plan { runs: 10, seed: 1 }, &Runner::new(2)));
//! assert!(result.win_rate.low <= result.win_rate.high);
//! # Ok::<(), bevy_fray::content::Diagnostics>(())
//! ```

mod compare;
mod damage;
mod explain;
mod probe;
mod suggest;
mod summary;

pub use compare::Comparison;
pub use damage::{DamageRow, DeathRow};
pub use explain::{
    AttackSummary, Explanation, MAX_PAIRINGS, Pairing, Participant, explain, explain_with_stages,
};
pub use suggest::{MultiplierChange, Suggestion, suggest};
pub use summary::{Forecast, Goal, Measure, Plan, forecast, forecast_levels};
