//! Errors and warnings about a file, rendered like a compiler's.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::Span;
use super::escape::{escape_controls, is_terminal_control};

/// The maximum number of problems that a report renders. The rest are only counted.
const MAX_SHOWN: usize = 500;
/// The maximum length, in bytes, of a source line that a report quotes.
const MAX_QUOTED_LINE: usize = 4096;
/// The maximum length of a message in characters, since messages may quote user input.
const MAX_MESSAGE_LENGTH: usize = 600;

/// Whether a [`Diagnostic`] prevents a file from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The file does not load.
    Error,
    /// The file loads, but probably does not behave as intended.
    Warning,
}

/// An error or warning, with its source location and a suggested fix.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// Whether the problem prevents the file from loading.
    pub severity: Severity,
    /// The description of the problem.
    pub cause: String,
    /// The suggested fix.
    pub help: Option<String>,
    /// The source location, or `None` if there is none, as for an unreadable file.
    pub span: Option<Span>,
}

impl Diagnostic {
    /// Creates an error with the message `cause` and no span.
    pub fn error(cause: impl fmt::Display) -> Self {
        Self {
            severity: Severity::Error,
            cause: sanitize_message(cause),
            help: None,
            span: None,
        }
    }

    /// Creates a warning with the message `cause` and no span.
    pub fn warning(cause: impl fmt::Display) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(cause)
        }
    }

    /// Sets the source location to `span`.
    pub fn with_span(mut self, span: &Span) -> Self {
        self.span = Some(span.clone());
        self
    }

    /// Sets the suggested fix to `help`.
    pub fn with_help(mut self, with_help: impl fmt::Display) -> Self {
        self.help = Some(sanitize_message(with_help));
        self
    }

    /// Sets the help to the `known` name most similar to `written`, or else to a list of `known`.
    pub fn with_suggestion<'a>(
        self,
        written: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        const MAX_COMPARED: usize = 1000;
        const MAX_LISTED: usize = 24;
        let known: Vec<&str> = known.into_iter().take(MAX_COMPARED).collect();
        if let Some(similar) = find_similar_name(written, known.iter().copied()) {
            return self.with_help(format!("did you mean `{similar}`?"));
        }
        if known.is_empty() {
            return self;
        }
        let listed = known[..known.len().min(MAX_LISTED)].join("`, `");
        let more = known.get(MAX_LISTED).map_or("", |_| ", ...");
        self.with_help(format!("expected one of `{listed}`{more}"))
    }

    /// Renders the problem with its location and source line, with ANSI styles if `colour` is set.
    pub fn render_text(&self, colour: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(escape_controls(&self.cause, &[])));
        if let Some(span) = &self.span {
            let (number, line) = span.file.find_line(span.range.start);
            let path = escape_controls(span.file.name(), &[]);
            group = if line.is_empty() || line.len() > MAX_QUOTED_LINE {
                let origin = Origin::path(path).line(number);
                group.element(origin.char_column(span.get_line_and_column().1))
            } else {
                let inside = |offset: usize| offset.clamp(line.start, line.end) - line.start;
                let marked = inside(span.range.start)..inside(span.range.end);
                group.element(
                    Snippet::source(mask_controls(&span.file.get_text()[line.clone()]))
                        .path(path)
                        .line_start(number)
                        .annotation(AnnotationKind::Primary.span(marked)),
                )
            };
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(escape_controls(help, &[])));
        }
        let renderer = if colour {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        renderer.render(&[group])
    }

    fn get_sort_key(&self) -> (Option<(&str, usize)>, Severity, &str) {
        let location = self.span.as_ref();
        let location = location.map(|span| (span.file.name(), span.range.start));
        (location, self.severity, &self.cause)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render_text(false))
    }
}

impl std::error::Error for Diagnostic {}

fn sanitize_message(message: impl fmt::Display) -> String {
    let truncated: String = message
        .to_string()
        .chars()
        .take(MAX_MESSAGE_LENGTH)
        .collect();
    escape_controls(&truncated, &[])
}

/// Replaces each control character of a source line but the tab with one `?` for each of its bytes,
/// so that offsets into the line stay valid.
fn mask_controls(line: &str) -> String {
    let mut masked = String::with_capacity(line.len());
    for character in line.chars() {
        if character != '\t' && is_terminal_control(character) {
            masked.extend(std::iter::repeat_n('?', character.len_utf8()));
        } else {
            masked.push(character);
        }
    }
    masked
}

/// Returns the `known` name most similar to `written`, if `written` is a plausible typo of it.
pub fn find_similar_name<'a>(
    written: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const MAX_NAME_LENGTH: usize = 64;
    if written.is_empty() || written.len() > MAX_NAME_LENGTH {
        return None;
    }
    let fold = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let written = fold(written);
    let max_distance = written.chars().count().div_ceil(3);
    let score = |name: &'a str| {
        let folded = fold(name);
        let distance = strsim::osa_distance(&written, &folded);
        let is_affix = |short: &str, long: &str| {
            short.len() >= 3 && (long.starts_with(short) || long.ends_with(short))
        };
        let partial = is_affix(&written, &folded) || is_affix(&folded, &written);
        (distance <= max_distance || partial).then_some((distance, name))
    };
    let known = known
        .into_iter()
        .filter(|name| name.len() <= MAX_NAME_LENGTH);
    known.filter_map(score).min().map(|(_, name)| name)
}

/// The problems of a file and its dependencies. `Display` renders the full report.
#[derive(Clone, Default)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// Appends `diagnostic`.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    /// Appends a warning with the message `cause` at `span`.
    pub(crate) fn add_warning(&mut self, span: &Span, cause: impl fmt::Display) {
        self.push(Diagnostic::warning(cause).with_span(span));
    }

    /// Returns the number of problems with `severity`.
    pub fn count_by_severity(&self, severity: Severity) -> usize {
        self.iter().filter(|d| d.severity == severity).count()
    }

    /// Returns whether any problem prevents the file from loading.
    pub fn has_errors(&self) -> bool {
        self.iter().any(|d| d.severity == Severity::Error)
    }

    /// Sorts the problems by file and position, and removes duplicates.
    pub fn into_sorted(mut self) -> Self {
        self.0
            .sort_by(|a, b| a.get_sort_key().cmp(&b.get_sort_key()));
        self.0.dedup_by(|a, b| a.get_sort_key() == b.get_sort_key());
        self
    }

    /// Renders the full report, with ANSI styles if `colour` is set.
    pub fn render_text(&self, colour: bool) -> String {
        let shown = self.iter().take(MAX_SHOWN);
        let mut parts: Vec<String> = shown.map(|d| d.render_text(colour)).collect();
        if self.len() > MAX_SHOWN {
            parts.push(format!("... and {} more", self.len() - MAX_SHOWN));
        }
        parts.join("\n\n")
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, more: I) {
        self.0.extend(more);
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render_text(false))
    }
}

// Makes `unwrap`, and a `main` that returns the error, print the report.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}
