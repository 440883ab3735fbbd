//! The Damage tab (DPS with and without adjustments) and the Adjustments tab.

use bevy_egui::egui::{self, Align2, Color32, Painter, Rect, RichText, Ui, vec2};

use super::{
    controls::{self, HEADER_HEIGHT, ROW_HEIGHT},
    panel::Panel,
};
use crate::arena::ui::{
    paint,
    palette::{BAD, GOLD, INK, MUTED, TEXT},
    widgets,
};
use crate::balance::{Condition, DpsBar, DpsTarget, Lab};

const BEFORE: Color32 = Color32::from_rgb(0x6d, 0x64, 0x76);

pub(super) fn show_dps_chart(ui: &mut Ui, lab: &Lab, panel: &mut Panel) {
    controls::edit_condition(ui, lab, &mut panel.condition, true);
    controls::show_progress(ui, panel.measurements.get_progress());
    let measurement = panel.get_measurement();
    let (area, _) = controls::show_class_axis(ui, lab, 14.0, 15.0);
    let (painter, area) = (ui.painter(), area.with_max_x(area.right() - 150.0));
    let header = area.center_top();
    paint::draw_label(painter, header, Align2::CENTER_TOP, "Mean", 14.0, MUTED);
    for (row, class) in lab.roster.iter().map(|class| class.to_id()).enumerate() {
        let top = area.top() + HEADER_HEIGHT + ROW_HEIGHT * row as f32;
        let bar = |results| lab.find_dps_bar(results, &panel.condition, &panel.dps_target, &class);
        let now = measurement.and_then(|measurement| bar(&measurement.now));
        let before = measurement.and_then(|measurement| bar(&measurement.before));
        let is_met = now.as_ref().is_none_or(|bar| bar.check.is_met());
        let color = if is_met { GOLD } else { BAD };
        let rect = |from: f32, to: f32| area.with_min_y(top + from).with_max_y(top + to);
        draw_dps_bar(painter, rect(1.0, 19.0), now, color, 14.0);
        draw_dps_bar(painter, rect(21.0, 32.0), before, BEFORE, 12.0);
    }
    painter.vline(header.x, header.y + 18.0..=area.bottom(), (1.0, TEXT));

    ui.horizontal_wrapped(|ui| {
        let bosses = (lab.bosses.iter()).map(|boss| DpsTarget::Boss(boss.name.clone()));
        let targets = [DpsTarget::One, DpsTarget::Pack].into_iter().chain(bosses);
        let named = targets.map(|target| (target.clone(), lab.get_target_name(&target).into()));
        controls::add_options(ui, &mut panel.dps_target, named);
        let legend = "Damage per second now, and in grey before any adjustment.";
        widgets::show_hint(ui, legend);
    });
}

fn draw_dps_bar(painter: &Painter, rect: Rect, bar: Option<DpsBar>, color: Color32, size: f32) {
    painter.rect_filled(rect, 2, INK);
    let Some(bar) = bar else { return };
    let filled = paint::slice_left(rect, bar.compute_length() as f32);
    painter.rect_filled(filled, 2, color);
    let color = if color == BEFORE { MUTED } else { color };
    for (text, right) in bar.format_labels().into_iter().zip([92.0, 150.0]) {
        let at = rect.right_center() + vec2(right, 0.0);
        paint::draw_label(painter, at, Align2::RIGHT_CENTER, text, size, color);
    }
}

pub(super) fn show_adjustments(ui: &mut Ui, lab: &Lab, condition: &mut Condition) {
    controls::edit_condition(ui, lab, condition, false);
    widgets::show_hint(
        ui,
        "Multipliers on damage, the same for every gear set. Between the two levels they follow the Master Level.",
    );
    egui::ScrollArea::horizontal().show(ui, |ui| {
        let grid = egui::Grid::new("adjustments")
            .striped(true)
            .min_col_width(150.0)
            .min_row_height(28.0);
        grid.show(ui, |ui| {
            for head in ["Class"].into_iter().chain(Lab::ADJUSTMENTS) {
                ui.label(RichText::new(head).color(GOLD));
            }
            ui.end_row();
            for class in &lab.roster {
                ui.label(&class.name);
                for number in lab.format_adjustments(&class.to_id(), condition) {
                    ui.label(number);
                }
                ui.end_row();
            }
        });
    });
}
