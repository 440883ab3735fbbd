//! Displays a file's errors and warnings, like `fray check`.

use bevy_egui::egui::{self, Color32, TextFormat, Ui, text::LayoutJob};

use super::{
    icons,
    palette::{BAD, EMBER, GOLD, GOOD, INK, TEXT},
    theme, widgets,
};
use crate::content::{
    Diagnostic, Diagnostics,
    document::{Severity, Span},
};

const MAX_PROBLEMS: usize = 5;
/// Characters of the source line shown on each side of a span.
const CONTEXT: usize = 40;

/// Shows the most severe `problems`, each with its location, source line and help text.
pub fn show_problems(ui: &mut Ui, problems: &Diagnostics) {
    let mut sorted: Vec<_> = problems.iter().collect();
    sorted.sort_by_key(|problem| problem.severity);
    for problem in sorted.into_iter().take(MAX_PROBLEMS) {
        ui.scope(|ui| show_problem(ui, problem));
    }
    if problems.len() > MAX_PROBLEMS {
        widgets::show_hint(ui, format!("And {} more.", problems.len() - MAX_PROBLEMS));
    }
}

/// Returns the icon name and the colour of `severity`.
pub fn get_severity_style(severity: Severity) -> (&'static str, Color32) {
    match severity {
        Severity::Error => ("hazard-sign", BAD),
        Severity::Warning => ("info", GOLD),
    }
}

fn show_problem(ui: &mut Ui, problem: &Diagnostic) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
    let (icon, color) = get_severity_style(problem.severity);
    ui.colored_label(color, icons::with_icon(icon, &problem.cause));
    if let Some(span) = &problem.span {
        widgets::show_hint(ui, span.to_string());
        let frame = egui::Frame::new().fill(INK).inner_margin(5);
        frame.show(ui, |ui| ui.label(highlight_span(span)));
    }
    if let Some(help) = &problem.help {
        ui.colored_label(GOOD, help);
    }
}

/// Lays out the first line of `span`, with the span itself highlighted.
fn highlight_span(span: &Span) -> LayoutJob {
    let text = span.file.get_text();
    let before = text[..span.range.start].rsplit('\n').next().unwrap_or("");
    let start = before.char_indices().rev().nth(CONTEXT);
    let before = &before[start.map_or(0, |(at, _)| at)..];
    let line = |text: &str| -> String {
        let line = text.chars().take_while(|c| !matches!(c, '\r' | '\n'));
        line.take(CONTEXT).collect()
    };
    let marked = line(span.get_text());
    let after = line(&text[span.range.start + marked.len()..]);

    let mut job = LayoutJob::default();
    for (part, background) in [
        (before.trim_start(), Color32::TRANSPARENT),
        (&marked, EMBER),
        (&after, Color32::TRANSPARENT),
    ] {
        let format = TextFormat {
            background,
            ..TextFormat::simple(theme::get_font(14.0), TEXT)
        };
        job.append(part, 0.0, format);
    }
    job
}
