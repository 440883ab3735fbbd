//! The variables of formulas.

use core::fmt;

use serde::{Deserialize, Serialize};

use super::Symbol;

const ATTRIBUTE_NAMES: [&str; 6] = ["L", "S", "A", "V", "E", "C"];
const PREFIXES: [(&str, Scope); 5] = [
    ("", Scope::Owner),
    ("target.", Scope::Target),
    ("source.", Scope::Source),
    ("count.", Scope::Counter),
    ("living.", Scope::Living),
];

/// A value that an [`Amount`](super::Amount) reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Variable {
    /// `L`, `S`, `A`, `V`, `E` or `C`, by its index in that order.
    Attribute(u8),
    /// A name with the scope that its prefix selects, such as `rage` or `target.MaxHealth`.
    Named(Scope, Symbol),
}

/// Where the name of a [`Variable`] is looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Scope {
    /// No prefix: a stat or pool of the formula's owner, or `damage`.
    Owner,
    /// `target.`: a stat or pool of the other combatant.
    Target,
    /// `source.`: a stat or pool of the combatant that applied the status.
    Source,
    /// `count.`: a counter of the fight.
    Counter,
    /// `living.`: the number of living combatants in the fight that have this tag.
    Living,
}

impl Variable {
    /// `damage`: the amount of the hit or event that a formula is evaluated for.
    pub const DAMAGE: Self = Self::Named(Scope::Owner, Symbol::new("damage"));

    /// Parses `word`. Other than the six attributes, a name has at least two characters.
    pub fn parse(word: &str) -> Option<Self> {
        if let Some(index) = ATTRIBUTE_NAMES.iter().position(|&name| name == word) {
            return Some(Self::Attribute(index as u8));
        }
        PREFIXES.iter().find_map(|&(prefix, scope)| {
            let name = word.strip_prefix(prefix)?;
            let is_valid = name.starts_with(char::is_alphabetic)
                && name.chars().count() > 1
                && name.chars().all(|c| c.is_alphanumeric() || c == '_');
            is_valid.then(|| Self::Named(scope, name.into()))
        })
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Attribute(index) => formatter.pad(ATTRIBUTE_NAMES[usize::from(index) % 6]),
            Self::Named(scope, name) => write!(formatter, "{}{name}", PREFIXES[scope as usize].0),
        }
    }
}
