//! Differences between two adjustment tables.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::content::class::{AdjustmentRow, AdjustmentTable, Buffs};
use crate::content::document::to_title_case;

/// One multiplier that differs between two versions of the table.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// A description of the multiplier, in English.
    pub what: String,
    /// The old value.
    pub from: f64,
    /// The new value.
    pub to: f64,
}

impl Difference {
    /// Returns the relative change: 0.05 is an increase of 5%.
    pub fn compute_change(&self) -> f64 {
        self.to / self.from - 1.0
    }
}

/// Returns the multipliers that differ between `before` and `after`, largest change first.
pub fn list_differences(before: &AdjustmentTable, after: &AdjustmentTable) -> Vec<Difference> {
    let classes: BTreeSet<&String> = before.classes.keys().chain(after.classes.keys()).collect();
    let list_multipliers = |row: &AdjustmentRow| {
        let general = [
            ("to monsters", row.to_monsters),
            ("to extra targets", row.to_extra_targets),
            ("to monsters with 800 defense", row.to_armored[0]),
            ("to monsters with 1000 defense", row.to_armored[1]),
            ("to players", row.to_players),
            ("from players", row.from_players),
        ];
        let mut all = general
            .map(|(target, value)| (target.to_owned(), value))
            .to_vec();
        for other in &classes {
            let target = format!("to {}", to_title_case(other));
            all.push((target, row.get_matchup(other)));
        }
        all
    };
    let mut differences = Vec::new();
    for class in &classes {
        let [old, new] =
            [before, after].map(|table| table.classes.get(*class).cloned().unwrap_or_default());
        for buffs in Buffs::ALL {
            let (old, new) = (old.get_rows(buffs), new.get_rows(buffs));
            for (level, old, new) in [
                (400, &old.base, &new.base),
                (1000, &old.master, &new.master),
            ] {
                let (class, new) = (to_title_case(class), list_multipliers(new));
                for ((target, from), (_, to)) in list_multipliers(old).into_iter().zip(new) {
                    if from != to {
                        let what =
                            format!("{class}'s damage {target} at level {level} with {buffs}");
                        differences.push(Difference { what, from, to });
                    }
                }
            }
        }
    }
    let magnitude = |difference: &Difference| libm::log(difference.to / difference.from).abs();
    differences.sort_by(|a, b| magnitude(b).total_cmp(&magnitude(a)));
    differences
}
