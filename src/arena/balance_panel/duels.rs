//! The heat map of win rates. A click on a cell plays one of its duels.

use bevy_egui::egui::{self, Align2, Color32, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use super::{
    controls::{self, HEADER_HEIGHT, ROW_HEIGHT},
    panel::Panel,
};
use crate::arena::{
    fight::{Origin, StartFight},
    ui::{
        paint,
        palette::{GOLD, INK, MUTED, TEXT},
        widgets,
    },
};
use crate::balance::{Lab, Matchup};

/// Shows the heat map. Returns the duel to start if a cell was clicked.
pub(super) fn show_heat_map(ui: &mut Ui, lab: &Lab, panel: &mut Panel) -> Option<StartFight> {
    controls::edit_condition(ui, lab, &mut panel.condition, true);
    controls::show_progress(ui, panel.measurements.get_progress());
    let measurement = panel.get_measurement();
    let results = measurement.map(|all| if panel.before { &all.before } else { &all.now });
    // The preview sample is too small to report a missed goal.
    let is_preview = !panel.before && !measurement.is_some_and(|all| all.is_full);
    let classes: Vec<String> = lab.roster.iter().map(|class| class.to_id()).collect();

    let (area, size) = controls::show_class_axis(ui, lab, ROW_HEIGHT / 2.0, 12.0);
    let (width, size) = (area.width() / classes.len() as f32, size - 1.0);
    let mut pressed = None;
    for (row, first) in classes.iter().enumerate() {
        let top = area.top() + HEADER_HEIGHT + ROW_HEIGHT * row as f32;
        let at = area.min + vec2(width * (row as f32 + 0.5), 0.0);
        let initials = lab.abbreviate_class(first);
        paint::draw_label(ui.painter(), at, Align2::CENTER_TOP, initials, size, MUTED);
        for (column, second) in classes.iter().enumerate().filter(|cell| cell.0 != row) {
            let corner = pos2(area.left() + width * column as f32, top);
            let rect = Rect::from_min_size(corner, vec2(width, ROW_HEIGHT)).shrink(1.0);
            let Some(mut matchup) =
                results.and_then(|all| lab.find_matchup(all, &panel.condition, first, second))
            else {
                ui.painter().rect_filled(rect, 2, INK);
                continue;
            };
            matchup.is_met |= is_preview;
            let hint =
                matchup.format_description(lab.get_class_name(first), lab.get_class_name(second));
            if show_cell(ui, rect, (row, column), &matchup, hint).clicked() {
                pressed = Some((matchup.cell.clone(), first, second));
            }
        }
    }

    let cells = results.iter().flat_map(|all| &all.duels);
    let sample = match cells.map(|cell| cell.score.duels).min() {
        Some(duels) => format!("over {duels} duels each"),
        None => "being measured".into(),
    };
    ui.horizontal_wrapped(|ui| {
        let views = [(false, "Now".into()), (true, "Before any adjustment".into())];
        controls::add_options(ui, &mut panel.before, views);
        widgets::show_hint(
            ui,
            format!("How often the row wins and how long it takes, {sample}. A gold frame misses a goal. Press a cell to watch."),
        );
    });

    // The row's class is the hero, whichever side the cell was measured from.
    let (cell, hero, opponent) = pressed?;
    let duel_lab = if panel.before {
        &lab.without_adjustments()
    } else {
        lab
    };
    let level = duel_lab.duel_level(&cell.condition, hero, opponent)?;
    let offset = panel.watch_count % u64::from(cell.score.duels.max(1));
    panel.watch_count += 1;
    Some(StartFight {
        seed: Some(cell.first_seed.wrapping_add(offset)),
        ..StartFight::new(level, Origin::Balance).with_autopilot()
    })
}

fn show_cell(
    ui: &mut Ui,
    rect: Rect,
    cell_index: (usize, usize),
    matchup: &Matchup,
    hint: String,
) -> egui::Response {
    let response = ui.interact(rect, ui.id().with(cell_index), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &hint));
    let ([red, green, blue], [rate, seconds]) = (matchup.compute_color(), matchup.format_labels());
    let edge = match response.hovered() || response.has_focus() {
        true => Stroke::new(2.0, TEXT),
        false if matchup.is_met => Stroke::NONE,
        false => Stroke::new(1.5, GOLD),
    };
    let (painter, fill) = (ui.painter(), Color32::from_rgb(red, green, blue));
    painter.rect(rect, 2, fill, edge, StrokeKind::Inside);
    let small = if rect.width() < 40.0 { 3.0 } else { 0.0 };
    let line = |down: f32, text, size: f32, color| {
        let (at, size) = (rect.center() + vec2(0.0, down), size - small);
        paint::draw_label(painter, at, Align2::CENTER_CENTER, text, size, color);
    };
    line(-7.0, rate, 15.0, Color32::WHITE);
    line(9.0, seconds, 12.5, TEXT.gamma_multiply(0.85));
    response
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .on_hover_text(hint)
}
