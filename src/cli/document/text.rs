//! Rendering a document as terminal text.

use std::fmt;

use comfy_table::{CellAlignment, presets};

use super::{Block, Cell, ReportDocument, Table};
use crate::content::document::escape_controls;

const BAR_WIDTH: f64 = 24.0;

impl fmt::Display for ReportDocument {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut lines = Vec::new();
        self.add_lines(&mut lines);
        f.write_str(lines.join("\n").trim_matches('\n'))
    }
}

impl ReportDocument {
    fn add_lines(&self, lines: &mut Vec<String>) {
        for block in &self.0 {
            match block {
                Block::Heading(text) | Block::Subheading(text) => {
                    lines.extend([String::new(), escape_line(text)])
                }
                Block::Line(text, _) => lines.push(escape_line(text)),
                Block::Table(table) => lines.push(table.render_text()),
                Block::Chart(_) => {}
                Block::Panes(panes) => {
                    for (labels, doc) in &panes.panes {
                        lines.extend([String::new(), escape_line(&labels.join(", "))]);
                        doc.add_lines(lines);
                    }
                }
            }
        }
    }
}

/// Converts `text`, which may come from a user's file, to one line without control characters.
fn escape_line(text: &str) -> String {
    escape_controls(&text.replace(['\n', '\r', '\t'], " "), &[])
}

impl Table {
    fn render_text(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING);
        if self.has_header() {
            table.set_header(self.columns.iter().map(|column| escape_line(&column.name)));
        }
        table.add_rows(
            self.rows
                .iter()
                .map(|row| row.iter().map(Cell::render_text)),
        );
        for (layout, column) in table.column_iter_mut().zip(&self.columns) {
            layout.set_padding((2, 0));
            if column.is_right_aligned {
                layout.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.trim_fmt()
    }
}

impl Cell {
    fn render_text(&self) -> String {
        let Some(length) = self.bar else {
            let mark = if self.missed { "!" } else { "" };
            let text = format!("{mark}{}", escape_line(&self.text));
            return match &self.heat {
                Some((_, detail)) => format!("{text} {:>4}", detail.trim_end_matches(" s")),
                None => text,
            };
        };
        let eighths = (length * BAR_WIDTH * 8.0).round() as usize;
        let tip = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        "█".repeat(eighths / 8) + tip
    }
}
