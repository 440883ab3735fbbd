//! MU's classes: from a class, a level and gear to a plain [`Actor`](super::Actor).
//!
//! Each class formula, item, option and tree node adds to or multiplies a [`Figure`]. One pass over
//! those sources produces both the combatant's base [`Stat`](crate::stats::Stat)s and its
//! [`CharacterSheet`].

mod adjustments;
mod breakdown;
mod buff_adjustments;
mod buffs;
mod expand;
mod figure;
mod gear;
mod loadout;
mod overrides;
mod points;
mod sheet;

pub use super::actor::{Character, Class, Item, Pet};
pub use adjustments::{AdjustmentRow, AdjustmentTable, ByLevel, ClassAdjustments};
pub use buffs::{BuffAdjustments, Buffs};
pub use figure::Figure;
pub use gear::{GearSet, Hands, Perk};
pub use points::{MAX_MASTER_LEVEL, StatPoints};
pub use sheet::{CharacterSheet, SheetLine};

/// Converts a display name to the entry key from which it is derived by default.
pub(super) fn convert_name_to_id(name: &str) -> String {
    name.trim().to_lowercase().replace(' ', "_")
}

pub use crate::stats::{Part, Unit};
