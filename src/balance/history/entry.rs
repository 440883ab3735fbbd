//! History entries, and the results of tuning that become entries.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::balance::{Check, Decision, Lab, Proposal, results::collect_distinct};
use crate::content::class::AdjustmentTable;

/// Maximum length of [`Entry::reasons`].
const MAX_REASONS: usize = 20;

/// The operation that created an [`Entry`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The rule data's table was recorded as the baseline.
    RuleData,
    /// A calibration, which has no step limit.
    Calibration,
    /// A manually started round.
    Round,
    /// A round that the schedule started.
    Scheduled,
    /// A rollback to this version.
    Rollback(usize),
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::RuleData => "Rule data",
            Self::Calibration => "Calibration",
            Self::Round => "Round",
            Self::Scheduled => "Scheduled round",
            Self::Rollback(_) => "Rollback",
        })
    }
}

/// One record of a [`History`](super::History): a round, calibration, rollback or baseline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// The entry's number, from 1. For an applied entry it is also the table's version.
    pub number: usize,
    /// The start time of the operation.
    pub at: Timestamp,
    /// The operation that created the entry.
    pub kind: Kind,
    /// Whether the entry's table became active.
    pub applied: bool,
    /// The reason why the table was or was not applied.
    pub outcome: String,
    /// Descriptions of the checks that motivated the change, worst first.
    pub reasons: Vec<String>,
    /// The numbers of the confirmed reports that the entry handles.
    pub reports: Vec<usize>,
    /// The number of missed goals with the old table and with the new one.
    pub misses: Option<[usize; 2]>,
    /// The new table, if one was accepted.
    pub table: Option<AdjustmentTable>,
}

impl Entry {
    /// Creates an unnumbered entry, which is applied if it has a `table`.
    pub(super) fn new(
        kind: Kind,
        table: Option<AdjustmentTable>,
        at: Timestamp,
        outcome: &str,
    ) -> Self {
        Self {
            number: 0,
            at,
            kind,
            applied: table.is_some(),
            outcome: outcome.into(),
            reasons: Vec::new(),
            reports: Vec::new(),
            misses: None,
            table,
        }
    }

    /// Formats the outcome, the miss counts and the report numbers as sentences.
    pub fn format_summary(&self) -> String {
        let verb = if self.applied {
            "Applied"
        } else {
            "Not applied"
        };
        let mut summary = format!("{verb}: {}.", self.outcome);
        if let Some([before, after]) = self.misses {
            summary += &format!(" Figures outside their goal: {before} before, {after} after.");
        }
        if !self.reports.is_empty() {
            let numbers = Vec::from_iter(self.reports.iter().map(|number| format!("#{number}")));
            summary += &format!(" Reports: {}.", numbers.join(", "));
        }
        summary
    }
}

/// The result of a round or calibration, to pass to
/// [`History::record_round`](super::History::record_round).
#[derive(Clone, Debug, PartialEq)]
pub struct Round {
    pub(super) entry: Entry,
    /// The table that was active when the round started.
    pub(super) base: AdjustmentTable,
}

impl Round {
    /// Creates the result of a round on `lab` that started `at` and handles the report numbers in
    /// `reports`.
    pub fn new(
        kind: Kind,
        lab: &Lab,
        proposal: Proposal,
        reports: Vec<usize>,
        at: Timestamp,
    ) -> Self {
        let [before, after] =
            [&proposal.before, &proposal.after].map(|results| lab.goals.misses(lab, results));
        let misses = Some([before.len(), after.len()]);
        let mut checks = before;
        // If every goal is met, the reasons are the checks against the tighter aims.
        if checks.is_empty() {
            checks.extend(proposal.changes.into_iter().map(|change| change.why));
            checks.sort_by(Check::cmp_worst_first);
        }
        let mut reasons = collect_distinct(checks.iter().map(Check::to_string));
        reasons.truncate(MAX_REASONS);
        let table = (proposal.decision == Decision::Apply).then_some(proposal.table);
        let mut entry = Entry::new(kind, table, at, &proposal.decision.to_string());
        (entry.reasons, entry.reports, entry.misses) = (reasons, reports, misses);
        Self {
            entry,
            base: lab.table.clone(),
        }
    }

    /// Creates the result of a calibration that replaces the table `base` with `table`.
    pub fn from_calibration(
        base: AdjustmentTable,
        table: AdjustmentTable,
        reports: Vec<usize>,
        at: Timestamp,
    ) -> Self {
        let outcome = "every number was found anew, with no limit on a step";
        let mut entry = Entry::new(Kind::Calibration, Some(table), at, outcome);
        entry.reports = reports;
        Self { entry, base }
    }

    /// Creates the result of a scheduled round that had no miss and no confirmed report.
    pub(in crate::balance) fn new_skipped(lab: &Lab, at: Timestamp) -> Self {
        let outcome = "every goal is met, and no report is confirmed";
        Self {
            entry: Entry::new(Kind::Scheduled, None, at, outcome),
            base: lab.table.clone(),
        }
    }

    /// The new table, if one was accepted.
    pub fn table(&self) -> Option<&AdjustmentTable> {
        self.entry.table.as_ref()
    }

    /// Prevents the table from being applied, and records `reason` as the outcome.
    pub fn reject_table(&mut self, reason: String) {
        if std::mem::take(&mut self.entry.applied) {
            self.entry.outcome = reason;
        }
    }
}
