//! The rows of the character sheet.

use bevy_egui::egui::{self, Sense, Ui, vec2};

use super::lines::Line;
use crate::{
    arena::ui::{
        describe::substitute_attributes,
        dock,
        palette::{GOLD, MUTED, RAISED, TEXT},
        widgets,
    },
    rules::Attributes,
};

const ROW_HEIGHT: f32 = 19.0;

/// Shows a row that expands to `sources` on click. Returns the row's rectangle.
pub(super) fn show_line(
    ui: &mut Ui,
    name: &str,
    figure: &str,
    sources: impl FnOnce(&mut Ui),
) -> egui::Rect {
    let (rect, response) = widgets::allocate_row(ui, ROW_HEIGHT, Sense::CLICK);
    let id = ui.make_persistent_id(name);
    let clicked = response.clicked();
    let open = ui.data_mut(|data| {
        let open: &mut bool = data.get_temp_mut_or_default(id);
        *open ^= clicked;
        *open
    });
    if open || response.hovered() {
        ui.painter().rect_filled(rect, 2, RAISED);
    }
    response.on_hover_cursor(egui::CursorIcon::PointingHand);
    let rect = rect.shrink2(vec2(3.0, 0.0));
    let color = if open { GOLD } else { TEXT };
    dock::draw_value_row(ui, rect, (name, color), (figure, egui::Color32::WHITE));
    if open {
        ui.indent(id, sources);
        ui.add_space(3.0);
    }
    rect
}

pub(super) fn show_source(ui: &mut Ui, name: &str, figure: impl ToString) {
    let size = vec2(ui.available_width() - 3.0, ROW_HEIGHT - 2.0);
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    dock::draw_value_row(ui, rect, (name, MUTED), (&figure.to_string(), TEXT));
    response.on_hover_text(name);
}

/// Shows `lines` under `heading`, unless there are none.
pub(super) fn show_section(ui: &mut Ui, heading: &str, lines: &[Line], attributes: &Attributes) {
    if lines.is_empty() {
        return;
    }
    widgets::show_heading(ui, heading);
    ui.push_id(heading, |ui| {
        for line in lines {
            let value = line.unit.format_value(line.breakdown.value);
            show_line(ui, &line.label, &value, |ui| {
                show_breakdown(ui, line, attributes)
            });
        }
    });
}

/// Shows the parts of the base of `line`, the base, and the modifiers. A class formula is repeated
/// with the values of `attributes`.
pub(super) fn show_breakdown(ui: &mut Ui, line: &Line, attributes: &Attributes) {
    for part in &line.base_parts {
        show_source(ui, &part.source, part.format_amount(line.unit));
        let formula = part.source.rsplit_once(": ").map(|(_, formula)| formula);
        if let Some(text) = formula.and_then(|formula| substitute_attributes(formula, attributes)) {
            ui.label(egui::RichText::new(format!("= {text}")).size(13.0).weak());
        }
    }
    if line.base_parts.is_empty() || !line.breakdown.parts.is_empty() {
        show_source(
            ui,
            "Base value",
            line.unit.format_value(line.breakdown.base),
        );
    }
    for part in &line.breakdown.parts {
        show_source(ui, &part.source, part.format_amount(line.unit));
    }
}
