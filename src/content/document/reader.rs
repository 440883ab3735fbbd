//! The state that deserialization passes share: problems, rejected nodes and the value budget.

use std::collections::HashSet;

use super::source::SpanId;
use super::source_map::Origin;
use super::{Diagnostic, Diagnostics, Document, Node};

/// The maximum number of values for one reader, since `like` can expand a small file exponentially.
const MAX_VALUES: usize = 4_000_000;
/// The number of errors that get a suggestion, each of which requires a search.
const MAX_SUGGESTIONS: usize = 200;

/// Deserializes values from a [`Document`] and collects their problems without duplicates.
///
/// An invalid node is reported and skipped, so that a value is usually still produced for further
/// validation. [`finish`](Self::finish) returns whether the value is usable.
pub struct Reader<'a> {
    pub(super) document: &'a Document,
    problems: Diagnostics,
    pub(super) rejected: HashSet<SpanId>,
    pub(super) values_left: usize,
    pub(super) origins: Vec<Origin>,
    /// The layers of each inheriting struct that is being read, outermost first.
    pub(super) expanding: Vec<Vec<SpanId>>,
}

impl<'a> Reader<'a> {
    /// Creates a reader that starts with the problems of `document`.
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            problems: document.problems().clone(),
            rejected: HashSet::new(),
            values_left: MAX_VALUES,
            origins: Vec::new(),
            expanding: Vec::new(),
        }
    }

    /// Adds a `problem` that the caller's validation found.
    pub fn report_problem(&mut self, problem: Diagnostic) {
        self.problems.push(problem);
    }

    /// Returns `value` with the warnings, or all problems if any is an error.
    pub fn finish<T>(self, value: Option<T>) -> Result<(T, Diagnostics), Diagnostics> {
        let problems = self.problems.into_sorted();
        match value {
            _ if problems.has_errors() => Err(problems),
            Some(value) => Ok((value, problems)),
            None => Err(Diagnostic::error("no file has been opened").into()),
        }
    }

    pub(super) fn is_rejected(&self, node: &Node) -> bool {
        !self.rejected.is_empty() && self.rejected.contains(&node.span.get_id())
    }

    /// Excludes `node` from later passes. `problem` is `None` if the cause is already reported.
    pub(super) fn reject_node(&mut self, node: &Node, problem: impl Into<Option<Diagnostic>>) {
        if self.rejected.insert(node.span.get_id())
            && let Some(problem) = problem.into()
        {
            self.problems.push(problem.with_span(&node.span));
        }
    }

    pub(super) fn can_suggest(&self) -> bool {
        self.problems.len() < MAX_SUGGESTIONS
    }

    /// Subtracts `values` from the budget, and returns whether any budget remains.
    pub(super) fn consume_budget(&mut self, values: usize) -> bool {
        if (1..=values).contains(&self.values_left) {
            let cause = format!("the expanded entries exceed the limit of {MAX_VALUES} values");
            let help = "use `count` for identical actors, and nest fewer entries in each other";
            let problem = Diagnostic::error(cause).with_help(help);
            self.problems.push(problem.with_span(&self.origins[0].span));
        }
        self.values_left = self.values_left.saturating_sub(values);
        self.values_left > 0
    }
}
