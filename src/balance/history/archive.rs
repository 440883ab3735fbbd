//! Archiving of old entries and reports. An archive is a complete snapshot of the history: it is
//! written before anything is removed, and loads like any other history.

use std::collections::BTreeSet;

use super::{Entry, History};
use crate::balance::report::{REPORT_INTERVAL, Report};

/// Number of newest entries that are retained.
const RETAINED_ENTRIES: usize = 50;
/// Number of newest versions that are retained, however many entries follow them.
const RETAINED_VERSIONS: usize = 10;
/// Number of newest reports that are retained.
const RETAINED_REPORTS: usize = 200;

impl History {
    /// The labels of the archives that hold older entries and reports, oldest first.
    pub fn archives(&self) -> &[String] {
        &self.archives
    }

    /// Returns the history that remains after archiving under `label`: the newest entries and
    /// reports, and those that the active table, the schedule, the next round or a rate limit need.
    pub(super) fn prune_entries(&self, label: String) -> Self {
        let handled = BTreeSet::from_iter(self.entries.iter().flat_map(|entry| &entry.reports));
        let newest_time = self.reports.iter().map(|report| report.at).max();
        let first_recent = self.reports.len().saturating_sub(RETAINED_REPORTS);
        let is_retained = |(index, report): &(usize, &Report)| {
            *index >= first_recent
                || newest_time.is_some_and(|time| time.duration_since(report.at) < REPORT_INTERVAL)
                || (report.is_confirmed() && !handled.contains(&report.number))
        };
        let reports = self.reports.iter().enumerate().filter(is_retained);
        let reports: Vec<_> = reports.map(|(_, report)| report.clone()).collect();
        let report_numbers: BTreeSet<_> = reports.iter().map(|report| report.number).collect();

        let newest = || self.entries.iter().rev();
        let answers_retained_report =
            |entry: &&Entry| (entry.reports.iter()).any(|number| report_numbers.contains(number));
        let versions = newest().filter(|entry| entry.applied);
        let entry_numbers: BTreeSet<_> = (newest().take(RETAINED_ENTRIES))
            .chain(versions.take(RETAINED_VERSIONS))
            .chain(newest().filter(answers_retained_report))
            .chain(self.find_last_round())
            .chain(self.get_entry(self.baseline))
            .map(|entry| entry.number)
            .collect();
        let (entries, archived): (Vec<_>, Vec<_>) =
            (self.entries.iter()).partition(|entry| entry_numbers.contains(&entry.number));
        let archived_versions = archived.iter().filter(|entry| entry.applied);
        Self {
            paused: self.paused,
            reports,
            entries: entries.into_iter().cloned().collect(),
            baseline: self.baseline,
            archives: self.archives.iter().cloned().chain([label]).collect(),
            last_archived_version: archived_versions
                .map(|entry| entry.number)
                .fold(self.last_archived_version, usize::max),
        }
    }

    /// Adds the entries and reports of `other` that are missing from this history.
    pub(super) fn merge_history(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.entries.sort_by_key(|entry| entry.number);
        self.entries.dedup_by_key(|entry| entry.number);
        self.reports.extend(other.reports);
        self.reports.sort_by_key(|report| report.number);
        self.reports.dedup_by_key(|report| report.number);
        if self.get_last_number() == self.entries.len() {
            self.last_archived_version = 0;
        }
    }

    /// Copies the new entries and state from `complete`, which is this history merged with its
    /// archives.
    pub(super) fn adopt_changes(&mut self, complete: Self) {
        let last_number = self.get_last_number();
        let added = complete.entries.into_iter();
        self.entries
            .extend(added.filter(|entry| entry.number > last_number));
        (self.paused, self.baseline) = (complete.paused, complete.baseline);
    }
}
