//! The condition under which a cell is measured.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Language;
use crate::content::class::Buffs;

/// A level, a buff condition and a gear set.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Condition {
    /// Level plus Master Level.
    pub level: u32,
    /// The buffs of every character.
    pub buffs: Buffs,
    /// The [id](crate::content::class::GearSet::to_id) of the gear set.
    pub gear: String,
}

impl Condition {
    /// Formats the level, the buffs and the gear set's id in `language`.
    pub fn format_description(&self, language: Language) -> String {
        let level = language.describe_level(self.level);
        let buffs = language.describe_buffs(self.buffs);
        format!("{level}, {buffs}, {}", self.gear)
    }
}

// This text is part of each cell's seed.
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.format_description(Language::English))
    }
}
