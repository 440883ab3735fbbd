//! Source files and spans.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The name and text of a source file.
#[derive(Debug)]
pub struct SourceFile {
    name: String,
    text: String,
    /// Whether this is embedded rule data, which users cannot edit.
    pub(super) built_in: bool,
    line_starts: OnceLock<Vec<usize>>,
}

impl SourceFile {
    /// Creates a file with `text`. Diagnostics show `name` as its path.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            built_in: false,
            line_starts: OnceLock::new(),
        }
    }

    /// Returns the name that diagnostics show as the file's path.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the whole text, including any byte-order mark.
    pub fn get_text(&self) -> &str {
        &self.text
    }

    /// Returns the byte offset after any byte-order mark.
    pub(crate) fn get_content_start(&self) -> usize {
        self.text.len() - self.text.trim_start_matches(BYTE_ORDER_MARK).len()
    }

    /// Returns the one-based number of the line that contains `offset`, and its byte range without
    /// the line ending.
    pub(super) fn find_line(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self.line_starts.get_or_init(|| {
            let later = self.text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(self.get_content_start())
                .chain(later)
                .collect()
        });
        let number = starts.partition_point(|&start| start <= offset).max(1);
        let start = starts[number - 1];
        let end = starts.get(number).copied().unwrap_or(self.text.len());
        let line = self.text[start..end].trim_end_matches(['\n', '\r']);
        (number, start..start + line.len())
    }
}

/// A byte range in a [`SourceFile`].
#[derive(Clone)]
pub struct Span {
    /// The file that contains the range.
    pub file: Arc<SourceFile>,
    /// Byte offsets into the file's text.
    pub range: Range<usize>,
}

/// Identifies a span for as long as its file is allocated.
pub(super) type SpanId = (usize, usize, usize);

impl Span {
    /// Creates a span of the byte `range` of `file`.
    pub fn new(file: &Arc<SourceFile>, range: Range<usize>) -> Self {
        Self {
            file: file.clone(),
            range,
        }
    }

    /// Returns the text that the span covers.
    pub fn get_text(&self) -> &str {
        &self.file.text[self.range.clone()]
    }

    /// Returns the one-based line and column of the span's start. Columns count characters.
    pub fn get_line_and_column(&self) -> (usize, usize) {
        let (number, line) = self.file.find_line(self.range.start);
        let before = self.file.text.get(line.start..self.range.start);
        (number, before.map_or(0, |text| text.chars().count()) + 1)
    }

    pub(super) fn get_id(&self) -> SpanId {
        let file = Arc::as_ptr(&self.file) as usize;
        (file, self.range.start, self.range.end)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (line, column) = self.get_line_and_column();
        write!(f, "{}:{line}:{column}", self.file.name)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
