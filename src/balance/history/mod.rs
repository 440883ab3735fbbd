//! The stored record of players' reports and tuning rounds, and the active version of the
//! adjustment table.

mod active;
mod archive;
mod changes;
mod entry;
mod shelf;
mod store;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::report::{self, Refusal, Report};
use super::{Lab, Language, Plan, localize};
use crate::content::{class::AdjustmentTable, document::find_out_of_range};
pub use active::{ActiveTable, TableSource};
pub use changes::{Difference, list_differences};
pub use entry::{Entry, Kind, Round};
pub use shelf::Shelf;
pub use store::{Store, StoreError};

/// Exclusive upper bound of entry and report numbers, so that the next number cannot overflow.
const MAX_NUMBER: usize = 1 << 31;

/// The entries and reports of a lab. A [`Store`] moves the oldest to archives.
///
/// Versions are based on the table in the rule data, which methods take as `rules`. If that table
/// changes, it becomes active again, and the next entry records the change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct History {
    /// Whether rounds are prevented from changing the table.
    pub paused: bool,
    reports: Vec<Report>,
    entries: Vec<Entry>,
    /// The version that holds the last seen table of the rule data.
    baseline: usize,
    /// The archive labels, oldest first.
    #[serde(default)]
    archives: Vec<String>,
    /// The newest version that is only in an archive, or 0.
    #[serde(default)]
    last_archived_version: usize,
}

/// The reason why a rollback failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoSuchVersion {
    /// No round has changed the table.
    #[error("there is no earlier version to roll back to")]
    NoneEarlier,
    /// No entry with this number was applied.
    #[error("there is no version {0}; only an entry that changed the table is a version")]
    Unknown(usize),
    /// The table of this version is already active.
    #[error("the table of version {0} is already active")]
    AlreadyActive(usize),
}

/// Formats `at` in UTC, to the minute.
pub fn format_timestamp(at: Timestamp) -> String {
    at.strftime("%Y-%m-%d %H:%M UTC").to_string()
}

impl History {
    /// The reports, oldest first.
    pub fn reports(&self) -> &[Report] {
        &self.reports
    }

    /// The entries, oldest first.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Returns the entry with `number`, or `None` if it is archived or does not exist.
    pub fn get_entry(&self, number: usize) -> Option<&Entry> {
        let index = self.entries.binary_search_by_key(&number, |e| e.number);
        self.entries.get(index.ok()?)
    }

    fn get_last_number(&self) -> usize {
        self.entries.last().map_or(0, |entry| entry.number)
    }

    fn get_version_table(&self, version: usize) -> Option<&AdjustmentTable> {
        let entry = self.get_entry(version)?;
        entry.table.as_ref().filter(|_| entry.applied)
    }

    fn find_version_before(&self, number: usize) -> Option<&Entry> {
        let mut entries = self.entries.iter().rev();
        let version = entries.find(|entry| entry.applied && entry.number < number);
        // An older version than the last archived one is not the immediate predecessor.
        version.filter(|entry| entry.number > self.last_archived_version)
    }

    /// Returns the entry of the active version, or `None` if the rule data's table `rules`
    /// overrides the history.
    pub fn find_active_entry(&self, rules: &AdjustmentTable) -> Option<&Entry> {
        let latest = self.find_version_before(usize::MAX)?;
        let tables = [self.get_version_table(self.baseline), latest.table.as_ref()];
        tables.contains(&Some(rules)).then_some(latest)
    }

    /// Describes the active version and whether rounds are paused, in one sentence.
    pub fn describe_status(&self, rules: &AdjustmentTable) -> String {
        let table = match self.find_active_entry(rules) {
            Some(entry) => format!("Version {}", entry.number),
            None => "The table of the rule data".into(),
        };
        let rounds = if self.paused { "paused" } else { "allowed" };
        format!("{table} is active, and rounds are {rounds}.")
    }

    /// Returns the active version's table, or the rule data's table `rules` if no version is
    /// active.
    pub fn get_active_table<'a>(&'a self, rules: &'a AdjustmentTable) -> &'a AdjustmentTable {
        let entry = self.find_active_entry(rules);
        entry.and_then(|e| e.table.as_ref()).unwrap_or(rules)
    }

    /// Returns the multipliers that `entry` changed or proposed to change, largest change first.
    pub fn list_changes(&self, entry: &Entry) -> Vec<Difference> {
        let before = self.find_version_before(entry.number);
        let tables = before.and_then(|before| before.table.as_ref().zip(entry.table.as_ref()));
        tables.map_or_else(Vec::new, |(before, after)| list_differences(before, after))
    }

    /// Records `rules` as the baseline version, unless the active version is already based on it.
    fn sync_baseline(&mut self, rules: &AdjustmentTable, now: Timestamp) {
        let Some(latest) = self.find_active_entry(rules) else {
            let outcome = match self.entries.is_empty() {
                true => "the table that the rule data came with",
                false => "the table in the rule data has changed",
            };
            let entry = Entry::new(Kind::RuleData, Some(rules.clone()), now, outcome);
            self.baseline = self.push_entry(entry).number;
            return;
        };
        // An active entry has `rules` as its own table, if the baseline does not.
        if self.get_version_table(self.baseline) != Some(rules) {
            self.baseline = latest.number;
        }
    }

    fn push_entry(&mut self, entry: Entry) -> &Entry {
        let number = self.get_last_number() + 1;
        self.entries.push_mut(Entry { number, ..entry })
    }

    /// Appends `round` and applies its table, unless the history was paused or the table changed
    /// while the round ran.
    pub fn record_round(&mut self, rules: &AdjustmentTable, round: Round) -> &Entry {
        let Round { mut entry, base } = round;
        self.sync_baseline(rules, entry.at);
        let conflict = if self.paused {
            Some("the balance was paused while the round ran")
        } else {
            (*self.get_active_table(rules) != base)
                .then_some("the table changed while the round ran")
        };
        if let Some(conflict) = conflict.filter(|_| entry.applied) {
            // The round's reports remain pending.
            (entry.applied, entry.table, entry.reports) = (false, None, Vec::new());
            entry.outcome = conflict.into();
        }
        self.push_entry(entry)
    }

    /// Reactivates version `to`, or by default the one before the current; repeated calls go
    /// further back. Pauses rounds, since the next would undo the rollback. [`Store::roll_back`]
    /// also reaches archived versions.
    pub fn roll_back(
        &mut self,
        rules: &AdjustmentTable,
        to: Option<usize>,
        now: Timestamp,
    ) -> Result<&Entry, NoSuchVersion> {
        self.sync_baseline(rules, now);
        let version = to.or_else(|| self.find_previous_version(rules));
        let version = version.ok_or(NoSuchVersion::NoneEarlier)?;
        let table = self.get_version_table(version);
        let table = table.ok_or(NoSuchVersion::Unknown(version))?;
        if to.is_some() && table == self.get_active_table(rules) {
            return Err(NoSuchVersion::AlreadyActive(version));
        }
        let outcome = format!("back to version {version}");
        let entry = Entry::new(Kind::Rollback(version), Some(table.clone()), now, &outcome);
        self.paused = true;
        Ok(self.push_entry(entry))
    }

    /// Returns the version that a default rollback would activate.
    pub fn find_previous_version(&self, rules: &AdjustmentTable) -> Option<usize> {
        let Some(mut current) = self.find_active_entry(rules) else {
            return Some(self.find_version_before(usize::MAX)?.number);
        };
        while let Kind::Rollback(version) = current.kind {
            current = self.get_entry(version)?;
        }
        Some(self.find_version_before(current.number)?.number)
    }

    /// Returns the start time of the latest round or calibration.
    pub fn find_last_round_time(&self) -> Option<Timestamp> {
        self.find_last_round().map(|entry| entry.at)
    }

    fn find_last_round(&self) -> Option<&Entry> {
        let is_round = |entry: &&Entry| !matches!(entry.kind, Kind::RuleData | Kind::Rollback(_));
        self.entries.iter().filter(is_round).max_by_key(|e| e.at)
    }

    /// Returns `plan` with a seed that no earlier round used.
    pub fn derive_next_plan(&self, plan: &Plan) -> Plan {
        Plan {
            seed: plan.seed.wrapping_add(self.get_last_number() as u64),
            ..plan.clone()
        }
    }

    /// Fails if `account` is invalid, or is still rate-limited at `now`.
    pub fn check_rate_limit(&self, account: &str, now: Timestamp) -> Result<(), Refusal> {
        let account = report::validate_account(account)?;
        let own = self.reports.iter().filter(|r| r.account == account);
        report::check_interval(own.map(|report| report.at).max(), now)
    }

    /// Numbers and appends the answered `report`, unless its account is rate-limited.
    pub fn add_report(&mut self, report: Report) -> Result<&Report, Refusal> {
        self.check_rate_limit(&report.account, report.at)?;
        let number = self.reports.last().map_or(0, |last| last.number) + 1;
        Ok(self.reports.push_mut(Report { number, ..report }))
    }

    /// Returns the entry of the round that handled `report`.
    pub fn find_report_round(&self, report: &Report) -> Option<&Entry> {
        let mut entries = self.entries.iter();
        entries.find(|entry| entry.reports.contains(&report.number))
    }

    /// Describes in English whether `report` is confirmed, and which round handled it.
    pub fn format_report_status(&self, report: &Report) -> String {
        self.describe_report_status(report, Language::English)
    }

    /// Describes in `language` whether `report` is confirmed, and which round handled it.
    pub fn describe_report_status(&self, report: &Report, language: Language) -> String {
        let round = self.find_report_round(report).map(|round| round.number);
        match (report.is_confirmed(), round) {
            (false, _) if report.is_contradicted() => localize!(
                language,
                "not confirmed; the simulation finds the opposite",
                "no confirmado; la simulación muestra lo contrario",
                "não confirmado; a simulação mostra o contrário",
            ),
            (false, _) => localize!(
                language,
                "within the limits",
                "dentro de los límites",
                "dentro dos limites",
            ),
            (true, None) => localize!(
                language,
                "confirmed; it waits for the next round",
                "confirmado; espera la próxima ronda",
                "confirmado; aguarda a próxima rodada",
            ),
            (true, Some(round)) => localize!(
                language,
                "confirmed; taken up by round {round}",
                "confirmado; atendido en la ronda {round}",
                "confirmado; tratado na rodada {round}",
            ),
        }
    }

    /// Returns the numbers of the confirmed reports that no round has handled and that `plan`
    /// covers.
    pub fn list_pending_reports(&self, lab: &Lab, plan: &Plan) -> Vec<usize> {
        let is_pending = |report: &&Report| {
            report.is_confirmed()
                && self.find_report_round(report).is_none()
                && report.reading.test.is_covered_by(lab, plan)
        };
        let pending = self.reports.iter().filter(is_pending);
        pending.map(|report| report.number).collect()
    }

    /// Checks the invariants that deserialization does not enforce.
    fn validate_labels(&self) -> Result<(), String> {
        // A label becomes part of a file name.
        let is_label =
            |label: &&String| label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        if let Some(label) = self.archives.iter().find(|label| !is_label(label)) {
            return Err(format!(
                "archive label `{label}` must have only ASCII letters, digits and `-`"
            ));
        }
        let mut previous = 0;
        for entry in &self.entries {
            let number = entry.number;
            let is_in_order = match self.archives.is_empty() {
                true => number == previous + 1,
                false => (previous + 1..MAX_NUMBER).contains(&number),
            };
            if !is_in_order {
                return Err(format!("entry {number} cannot follow entry {previous}"));
            } else if let Kind::Rollback(to) = entry.kind
                && to >= number
            {
                return Err(format!("entry {number} cannot roll back to version {to}"));
            } else if entry.applied && entry.table.is_none() {
                return Err(format!("entry {number} is applied but has no `table`"));
            }
            previous = number;
            let mut errors = entry.table.iter().flat_map(|t| find_out_of_range(t));
            if let Some((path, error)) = errors.next() {
                return Err(format!("in entry {number}, {path}: {}", error.cause));
            }
        }
        match self.reports.iter().map(|report| report.number).max() {
            Some(n @ MAX_NUMBER..) => Err(format!("report number {n} must be below {MAX_NUMBER}")),
            _ => Ok(()),
        }
    }
}
