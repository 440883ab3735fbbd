//! The Text tab: the level's source, with line numbers and the lines of its problems marked.

use std::collections::BTreeMap;

use bevy_egui::egui::{
    self, Align2, Id, Rect, TextEdit, Ui,
    text::{CCursor, CCursorRange},
};

use super::Session;
use crate::{
    arena::ui::{icons, paint, palette::MUTED, problems::get_severity_style, theme},
    content::{Diagnostic, document::Path},
};

const FONT_SIZE: f32 = 14.0;
const DIGIT_WIDTH: f32 = 8.0;
const ICON_WIDTH: f32 = 24.0;

/// Returns the text box's id. It is constant, so the box keeps the focus when the layout changes.
pub(super) fn get_text_box_id() -> Id {
    Id::new("editor text")
}

pub(super) fn show_source(ui: &mut Ui, session: &mut Session) {
    let mut text = session.draft().text.clone();
    let digit_count = (text.lines().count() + 1).ilog10() + 1;
    let gutter_width = ICON_WIDTH + DIGIT_WIDTH * digit_count as f32;
    let row = ui.horizontal_top(|ui| {
        ui.add_space(gutter_width);
        TextEdit::multiline(&mut text)
            .id(get_text_box_id())
            .font(theme::get_font(FONT_SIZE))
            .lock_focus(true)
            .desired_width(f32::INFINITY)
            .show(ui)
    });
    session.set_text(&Path::root(), text);

    let (output, bounds, painter) = (row.inner, row.response.rect, ui.painter());
    let problems = index_problems_by_line(session);
    let lines = (output.galley.rows).split_inclusive(|row| row.ends_with_newline);
    for (rows, line_number) in lines.zip(1_usize..) {
        let [top, bottom] = [rows[0].rect().top(), rows[rows.len() - 1].rect().bottom()]
            .map(|y| y + output.galley_pos.y);
        let line_rect = Rect::from_x_y_ranges(bounds.x_range(), top..=bottom);
        if !ui.is_rect_visible(line_rect) {
            continue;
        }
        let gutter_rect = line_rect.with_max_x(bounds.left() + gutter_width - 4.0);
        let (mut label, mut color) = (line_number.to_string(), MUTED);
        if let Some(problem) = problems.get(&line_number) {
            let icon;
            (icon, color) = get_severity_style(problem.severity);
            label = format!("{} {label}", icons::get_glyph(icon));
            painter.rect_filled(line_rect, 0, color.gamma_multiply(0.18));
            ui.interact(gutter_rect, ui.id().with(line_number), egui::Sense::hover())
                .on_hover_text(&problem.cause);
        }
        let at = gutter_rect.right_top();
        paint::draw_label(painter, at, Align2::RIGHT_TOP, label, FONT_SIZE, color);
    }
}

/// Returns the most severe problem of each line of the session's own text, by line number.
fn index_problems_by_line(session: &Session) -> BTreeMap<usize, &Diagnostic> {
    let mut problems = BTreeMap::new();
    for problem in session.problems().iter() {
        if let Some(span) = &problem.span
            && span.file.get_text() == session.draft().text
        {
            let worst = problems
                .entry(span.get_line_and_column().0)
                .or_insert(problem);
            if problem.severity < worst.severity {
                *worst = problem;
            }
        }
    }
    problems
}

/// Moves the text cursor to the end of the part of `text` that differs from `previous_text`.
pub(super) fn move_cursor_to_change(ctx: &egui::Context, previous_text: &str, text: &str) {
    let Some(mut state) = TextEdit::load_state(ctx, get_text_box_id()) else {
        return;
    };
    let pairs = previous_text.chars().zip(text.chars());
    let prefix_length = pairs.take_while(|(a, b)| a == b).count();
    let reversed_pairs = previous_text.chars().rev().zip(text.chars().rev());
    let suffix_length = reversed_pairs.take_while(|(a, b)| a == b).count();
    let index = prefix_length.max(text.chars().count() - suffix_length);
    let cursor = CCursorRange::one(CCursor::new(index));
    state.cursor.set_char_range(Some(cursor));
    state.store(ctx, get_text_box_id());
}
