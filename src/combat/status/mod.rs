//! Buffs, debuffs, marks and damage over time.

mod active;
mod maxima;
mod messages;
mod stacks;
mod systems;

pub use active::ActiveStatus;
pub(crate) use maxima::Maxima;
pub use messages::{ApplyStatus, StatusChange, StatusChanged};
pub use stacks::Statuses;
pub(super) use systems::{apply_status, remove_statuses, update_statuses};
