//! The arithmetic of both rule sets, as pure functions over plain data.
//!
//! [`mu`] has MU Online's rolls, damage range, subtracted defense and SD shield. [`elite`] has
//! EliteMobs' level curves, gear score, caps and XP. Formulas with several steps work on a
//! [`Damage`], which can record each step.

mod amount;
mod conversion;
mod damage;
pub mod elite;
pub mod mu;
mod symbol;
mod variable;

pub use amount::{Amount, AmountError, Attributes};
pub use conversion::Conversion;
pub use damage::{Damage, MAX_DAMAGE, Operation, Stage, Step, Trace, clamp_damage};
pub use symbol::Symbol;
pub use variable::{Scope, Variable};
