//! The stat cache: each combatant's final values, rebuilt when its components change.

mod context;
mod read;
mod rebuild;
mod store;
mod terms;
mod values;

pub use context::Circumstances;
pub(super) use context::Context;
pub(super) use rebuild::{Sources, get_bonus_level};
pub(super) use store::Entry;
pub use store::Stats;
pub(super) use terms::Terms;
pub(super) use values::{AttackerBase, StatValues};
