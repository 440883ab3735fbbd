//! Stats, modifiers, conditions, resource pools and elements, as data.
//!
//! A stat's value is `(base + additions) × (1 + shares) × multipliers`, within its limits. The base
//! comes from a component such as [`Offense`](crate::combat::Offense). Each [`Modifier`] belongs to
//! a source, such as an item or a status, and removing the source restores the exact value. Read
//! values and their parts from the resource [`Stats`](crate::combat::Stats).

mod breakdown;
mod condition;
mod dependencies;
mod modifier;
mod pool;
mod stat;

pub use breakdown::{Breakdown, ModifierKind, Part, Total, Unit};
pub use condition::Condition;
pub use dependencies::{StatCycle, sort_by_dependencies};
pub use modifier::{FIRE, Modifier};
pub use pool::{Pool, Pools, ResourcePool};
pub use stat::{Stat, StatDefinition};
