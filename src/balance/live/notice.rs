//! The messages that a live balance sends to a game.

use std::fmt;

use bevy::prelude::Message;

use crate::balance::{history::Entry, report::Report};

/// A balance event for players or administrators. `Display` formats it as one chat line.
#[derive(Message, Clone, Debug, PartialEq)]
pub enum Notice {
    /// The active table changed.
    Changed {
        /// The new version's entry, or `None` for the rule data's table.
        version: Option<Entry>,
        /// The number of multipliers that differ from the previous version.
        changes: usize,
    },
    /// A round ended without changing the table.
    Unchanged(Entry),
    /// A report was answered and stored.
    Answered(Box<Report>),
    /// A report was not stored, so its account may send it again.
    Rejected {
        /// The account that sent the report.
        account: String,
        /// The reason for the rejection.
        cause: String,
    },
    /// The history could not be read or written.
    Failed(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Changed {
                version: Some(entry),
                changes,
            } => write!(
                f,
                "Class balance version {} is active: {}. Numbers changed: {changes}.",
                entry.number, entry.outcome
            ),
            Self::Changed { .. } => f.write_str("The class balance of the rule data is active."),
            Self::Unchanged(entry) => write!(f, "The class balance stays: {}.", entry.outcome),
            Self::Answered(report) => {
                let number = report.describe_number();
                write!(f, "{number}. {}", report.describe_verdict())
            }
            Self::Rejected { cause, .. } => write!(f, "The report was not taken: {cause}."),
            Self::Failed(cause) => write!(f, "Class balance: {cause}."),
        }
    }
}
