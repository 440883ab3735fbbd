//! The errors and warnings that validation collects.

use crate::content::document::{Diagnostic, Diagnostics, Path, Reader, Severity, SourceMap};

/// Decides from the source of the value at a path whether a diagnostic is reported.
type SourceFilter = fn(&SourceMap, &Path) -> bool;

/// Errors and warnings, each with the path of the value that it is about.
#[derive(Default)]
pub(super) struct ValidationErrors(Vec<Entry>);

struct Entry {
    /// The problem is reported at the first of these paths that passes `filter`.
    paths: Vec<Path>,
    problem: Diagnostic,
    filter: Option<SourceFilter>,
}

impl ValidationErrors {
    pub fn add(&mut self, path: Path, problem: Diagnostic) {
        self.push(vec![path], problem, None);
    }

    /// Adds `problem`, if there is one, at the path that `get_path` returns.
    pub fn add_optional(&mut self, get_path: impl FnOnce() -> Path, problem: Option<Diagnostic>) {
        if let Some(problem) = problem {
            self.add(get_path(), problem);
        }
    }

    /// Adds `problem` at the first of `paths` that the designer wrote, if any.
    pub fn add_if_written(&mut self, paths: impl Into<Vec<Path>>, problem: Diagnostic) {
        self.push(paths.into(), problem, Some(SourceMap::is_written));
    }

    pub fn push(&mut self, paths: Vec<Path>, problem: Diagnostic, filter: Option<SourceFilter>) {
        self.0.push(Entry {
            paths,
            problem,
            filter,
        });
    }

    /// Whether there are few enough problems for suggestions, each of which searches all names.
    pub fn can_suggest(&self) -> bool {
        const MAX_SUGGESTIONS: usize = 20;
        self.0.len() < MAX_SUGGESTIONS
    }

    /// Adds the `known` name closest to `written` to `problem`, unless there are many problems.
    pub fn add_suggestion<'a>(
        &self,
        problem: Diagnostic,
        written: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Diagnostic {
        if self.can_suggest() {
            problem.with_suggestion(written, known)
        } else {
            problem
        }
    }

    /// Adds an error if `count`, the length of the list in `field` of `owner`, exceeds `max`.
    pub fn check_length(&mut self, owner: &Path, field: &str, count: usize, max: usize) {
        if count > max {
            let cause = format!("`{field}` may have at most {max} items, not {count}");
            self.add(owner.with_field(field), Diagnostic::error(cause));
        }
    }

    /// Adds an error if the `(minimum, maximum)` in `field` of `owner` is reversed.
    pub fn check_order(&mut self, owner: &Path, field: &str, pair: Option<[f64; 2]>) {
        if let Some([min, max]) = pair.filter(|[min, max]| min > max) {
            let cause = format!("`{field}` has the minimum {min} above the maximum {max}");
            let problem = Diagnostic::error(cause).with_help(format!("write `({max}, {min})`"));
            self.add(owner.with_field(field), problem);
        }
    }

    /// Whether there is an error that applies regardless of the value's source.
    pub fn has_errors(&self) -> bool {
        let mut unfiltered = self.0.iter().filter(|entry| entry.filter.is_none());
        unfiltered.any(|entry| entry.problem.severity == Severity::Error)
    }

    /// Reports each problem to `reader`, at the source location of its value.
    pub fn report_errors(self, origins: &SourceMap, reader: &mut Reader) {
        for entry in self.0 {
            let is_match = |path: &&Path| entry.filter.is_none_or(|filter| filter(origins, path));
            if let Some(path) = entry.paths.iter().find(is_match)
                && let Some(problem) = origins.locate_problem(path, entry.problem)
            {
                reader.report_problem(problem);
            }
        }
    }

    /// Returns the problems of a value that has no file, each prefixed with its path.
    pub fn into_diagnostics(self) -> Diagnostics {
        let mut problems = Diagnostics::default();
        for mut entry in self.0.into_iter().filter(|entry| entry.filter.is_none()) {
            entry.problem.cause = format!("{}: {}", entry.paths[0], entry.problem.cause);
            problems.push(entry.problem);
        }
        problems
    }
}
