//! Rendering a document as a self-contained HTML page.

use maud::{Markup, PreEscaped, Render, html};

use super::{Block, Cell, Panes, ReportDocument, Table, Tone};

/// The start of every generated page, without line breaks.
const HEADER: &str = "<!doctype html><html lang=\"en\"><head><meta charset=\"utf-8\">\
    <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">";
/// Follows [`HEADER`], and marks a page that a command may overwrite.
const GENERATOR_TAG: &str = "<meta name=\"generator\" content=\"fray\">";
/// Follows the title in pages of version 0.2, which have no [`GENERATOR_TAG`].
const UNTAGGED_STYLE_START: &str =
    "</title><style>:root { color-scheme: dark; --gold: #f0c568; --muted: #aba0ae;";

/// Returns whether [`ReportDocument::render_page`], of any version, generated `contents`.
pub fn is_generated_page(contents: &[u8]) -> bool {
    let page = String::from_utf8_lossy(contents).replace(['\r', '\n'], "");
    page.strip_prefix(HEADER)
        .is_some_and(|rest| rest.starts_with(GENERATOR_TAG) || rest.contains(UNTAGGED_STYLE_START))
}

impl ReportDocument {
    /// Renders the document as a complete HTML page.
    pub fn render_page(&self, title: &str) -> String {
        let page = html! {
            (PreEscaped("<!doctype html>"))
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="generator" content="fray";
                    title { (title) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    main { h1 { (title) } (self.render_blocks()) }
                    script { (PreEscaped(include_str!("panes.js"))) }
                }
            }
        };
        page.into_string()
    }

    fn render_blocks(&self) -> Markup {
        html! {
            @for block in &self.0 {
                @match block {
                    Block::Heading(text) => { h2 { (text) } }
                    Block::Subheading(text) => { h3 { (text) } }
                    Block::Line(text, tone) => { p class=(tone.to_class()) { (text) } }
                    Block::Table(table) => { (table) }
                    // plotters escapes the chart's labels.
                    Block::Chart(chart) => { figure { (PreEscaped(chart.render_svg())) } }
                    Block::Panes(panes) => { (panes) }
                }
                "\n"
            }
        }
    }
}

impl Tone {
    fn to_class(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Note => "note",
            Self::Good => "good",
            Self::Bad => "bad",
        }
    }
}

impl Render for Panes {
    fn render(&self) -> Markup {
        let list_options = |axis: usize| {
            let mut seen = std::collections::HashSet::new();
            let labels = self.panes.iter().map(move |(labels, _)| &labels[axis]);
            labels.filter(move |label| seen.insert(*label))
        };
        html! {
            div.panes {
                nav hidden {
                    @for (axis, name) in self.axes.iter().enumerate() {
                        label { (name) " " select {
                            @for label in list_options(axis) { option value=(label) { (label) } }
                        } }
                    }
                }
                @for (labels, document) in &self.panes {
                    section { h3 { (labels.join(", ")) } (document.render_blocks()) }
                }
            }
        }
    }
}

impl Render for Table {
    fn render(&self) -> Markup {
        html! {
            div.scroll { table {
                @if self.has_header() {
                    tr { @for column in &self.columns {
                        th.right[column.is_right_aligned] { (column.name) }
                    } }
                }
                @for row in &self.rows {
                    tr { @for (cell, column) in row.iter().zip(&self.columns) {
                        (cell.render_html(column.is_right_aligned))
                    } }
                }
            } }
        }
    }
}

impl Cell {
    fn render_html(&self, is_right_aligned: bool) -> Markup {
        let tone = self.tone.to_class();
        let tooltip = Some(&self.tooltip).filter(|text| !text.is_empty());
        html! {
            @if let Some(length) = self.bar {
                td.bar.(tone) title=[tooltip] {
                    div style=(format!("width:{:.1}%", length * 100.0)) {}
                }
            } @else if let Some(([red, green, blue], detail)) = &self.heat {
                @let style = format!("background:rgb({red} {green} {blue})");
                td.heat.(tone) style=(style) title=[tooltip] { (self.text) small { (detail) } }
            } @else {
                td.(tone).right[is_right_aligned] title=[tooltip] { (self.text) }
            }
        }
    }
}
