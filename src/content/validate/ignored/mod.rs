//! Warnings for values that are valid, but have no effect where they are written.
//!
//! [`rules`] is the table of what each field requires. A written value may be used many times,
//! through `like` and by name, and gets a warning only if no use meets the requirement.
//! `tests/levels/fields` checks the table against real fights.

mod context;
mod predicates;
mod rules;
mod visit;

use std::collections::{BTreeMap, BTreeSet};

use crate::content::document::{Diagnostic, Diagnostics, Document, Span};

/// Whether `warning` is about a value that can be removed without changing anything.
pub(in crate::content) fn is_unused_value_warning(warning: &Diagnostic) -> bool {
    [" has no effect", " is never used"]
        .iter()
        .any(|text| warning.cause.contains(text))
}

/// The results of the rules, over every entry and level that one reader reads.
#[derive(Default)]
pub(in crate::content) struct IgnoredFields {
    /// The includes and rule files. Their values may apply in other levels, so only warnings that
    /// hold for the entry in isolation are reported.
    shared_files: BTreeSet<String>,
    /// The `Custom` effects that the game handles, if they are known.
    custom_effects: Option<Vec<String>>,
    /// By file, byte offset and rule index: the warning, or `None` once a use has met the rule.
    results: BTreeMap<(String, usize, usize), Option<Diagnostic>>,
}

impl IgnoredFields {
    pub fn new(document: &Document, custom_effects: Option<Vec<String>>) -> Self {
        let level_file_count = usize::from(!document.has_only_tables());
        let paths = document.files().iter().skip(level_file_count);
        Self {
            shared_files: paths.map(|path| path.display().to_string()).collect(),
            custom_effects,
            results: BTreeMap::new(),
        }
    }

    fn record_result(&mut self, span: &Span, rule_index: usize, warning: Option<Diagnostic>) {
        let key = (span.file.name().to_owned(), span.range.start, rule_index);
        match warning {
            Some(warning) => drop(
                self.results
                    .entry(key)
                    .or_insert(Some(warning.with_span(span))),
            ),
            None => drop(self.results.insert(key, None)),
        }
    }

    /// Returns `warnings` plus those of the rules, sorted.
    pub fn merge_warnings(self, mut warnings: Diagnostics) -> Diagnostics {
        warnings.extend(self.results.into_values().flatten());
        warnings.into_sorted()
    }
}
