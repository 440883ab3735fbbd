//! Reports made of headings, lines, tables and charts, rendered as text or HTML.

mod chart;
mod html;
mod text;

use std::fmt::Display;

pub use chart::Chart;
pub use html::is_generated_page;

/// A sequence of report blocks. `Display` renders it for a terminal.
#[derive(Default)]
pub struct ReportDocument(Vec<Block>);

enum Block {
    Heading(String),
    Subheading(String),
    Line(String, Tone),
    Table(Table),
    /// HTML only.
    Chart(Chart),
    Panes(Panes),
}

impl ReportDocument {
    pub fn add_heading(&mut self, text: impl Display) {
        self.0.push(Block::Heading(text.to_string()));
    }

    pub fn add_subheading(&mut self, text: impl Display) {
        self.0.push(Block::Subheading(text.to_string()));
    }

    pub fn add_line(&mut self, text: impl Display) {
        self.add_styled_line(text, Tone::Plain);
    }

    pub fn add_note(&mut self, text: impl Display) {
        self.add_styled_line(text, Tone::Note);
    }

    pub fn add_styled_line(&mut self, text: impl Display, tone: Tone) {
        self.0.push(Block::Line(text.to_string(), tone));
    }

    /// Adds a table, unless `rows` is empty. A column name that starts with `>` is right-aligned.
    pub fn add_table(
        &mut self,
        columns: impl IntoIterator<Item = impl AsRef<str>>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) {
        let column = |name: &str| Column {
            name: name.strip_prefix('>').unwrap_or(name).into(),
            is_right_aligned: name.starts_with('>'),
        };
        let table = Table {
            columns: columns.into_iter().map(|c| column(c.as_ref())).collect(),
            rows: rows.into_iter().collect(),
        };
        if !table.rows.is_empty() {
            self.0.push(Block::Table(table));
        }
    }

    /// Appends the blocks of `other`.
    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn add_chart(&mut self, chart: Chart) {
        self.0.push(Block::Chart(chart));
    }

    /// Adds documents of which the HTML page shows one at a time.
    pub fn add_panes(&mut self, axes: &'static [&'static str], panes: Vec<Pane>) {
        self.0.push(Block::Panes(Panes { axes, panes }));
    }
}

/// One label per axis, and the document that those labels select.
type Pane = (Vec<String>, ReportDocument);

struct Panes {
    axes: &'static [&'static str],
    panes: Vec<Pane>,
}

/// The colour of text in HTML.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tone {
    #[default]
    Plain,
    Note,
    Good,
    Bad,
}

impl Tone {
    pub fn from_success(is_success: bool) -> Self {
        if is_success { Self::Good } else { Self::Bad }
    }
}

struct Table {
    columns: Vec<Column>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    fn has_header(&self) -> bool {
        self.columns.iter().any(|column| !column.name.is_empty())
    }
}

struct Column {
    name: String,
    is_right_aligned: bool,
}

/// A table cell.
#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    pub tone: Tone,
    /// The value misses its goal. Text output has no colours, so it is prefixed with `!`.
    pub missed: bool,
    /// The length of a bar, from 0 to 1, that replaces the text.
    pub bar: Option<f64>,
    /// A heat map cell's HTML background colour and secondary value.
    pub heat: Option<([u8; 3], String)>,
    /// HTML only.
    pub tooltip: String,
}

impl Cell {
    pub fn new_bar(length: f64) -> Self {
        Self {
            bar: Some(length.clamp(0.0, 1.0)),
            ..Self::default()
        }
    }

    pub fn new_styled(text: impl Display, tone: Tone) -> Self {
        Self {
            text: text.to_string(),
            tone,
            ..Self::default()
        }
    }
}

impl<T: Display> From<T> for Cell {
    fn from(text: T) -> Self {
        Self::new_styled(text, Tone::Plain)
    }
}

/// Builds a table row from `Display` values and cells.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($crate::cli::document::Cell::from($cell)),*] };
}
pub(super) use row;
