//! The class matrix, its goals, the tuner and players' reports.
//!
//! A [`Lab`] defines what is balanced, and a [`Plan`] selects the cells to measure. Every function
//! that simulates is an `async fn` that takes a [`Runner`](crate::encounter::Runner): a command
//! awaits it with [`block_on`](crate::encounter::block_on), and a game runs it in a
//! [`Job`](crate::encounter::Job).
//!
//! ```
//! use bevy_fray::{balance::*, encounter::{Runner, block_on}};
//!
//! let lab = Lab::standard();
//! let plan = Plan {
//!     duels: 50,
//!     parts: vec![Part::Duels],
//!     levels: vec![400],
//!     classes: vec!["elf".into(), "slayer".into()],
//!     ..Plan::default()
//! };
//! let results = block_on(lab.measure(&plan, &Runner::new(2)));
//! assert_eq!(results.duels.len(), 9);
//! for miss in lab.goals.misses(&lab, &results) {
//!     println!("{miss}");
//! }
//! ```

mod check;
mod comparison;
mod condition;
mod correction;
mod goals;
pub mod history;
mod lab;
mod language;
mod levels;
pub mod live;
mod measure;
mod overview;
mod plan;
pub mod report;
mod results;
mod scope;
mod search;
mod trial;
mod tuner;

pub use check::{Check, Subject};
pub use comparison::Decision;
pub use condition::Condition;
pub use correction::{MAX_STEP, Multiplier, Parameter};
pub use goals::Goals;
pub use jiff::Timestamp;
pub use lab::Lab;
pub use language::Language;
pub(crate) use language::localize;
pub use overview::{DpsBar, Matchup};
pub use plan::{Part, Plan};
pub use results::{
    DpsCell, DpsResult, DpsTarget, DuelCell, ResonanceRow, Results, Rotation, Score, SkillCell,
};
pub use tuner::{Change, Proposal};
