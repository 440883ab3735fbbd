//! The controls and layouts that the Balance screen's tabs share.

use bevy_egui::egui::{Align2, Rect, Ui, vec2};

use crate::arena::ui::{
    paint,
    palette::{GOLD, TEXT},
    theme, widgets,
};
use crate::balance::{Condition, Lab};
use crate::content::{class::Buffs, document::to_title_case};

pub(super) const ROW_HEIGHT: f32 = 37.0;
pub(super) const HEADER_HEIGHT: f32 = 20.0;

/// Shows a row of mutually exclusive buttons.
pub(super) fn show_options<T: PartialEq + Clone>(
    ui: &mut Ui,
    value: &mut T,
    options: impl IntoIterator<Item = (T, String)>,
) {
    ui.horizontal_wrapped(|ui| add_options(ui, value, options));
}

pub(super) fn add_options<T: PartialEq + Clone>(
    ui: &mut Ui,
    value: &mut T,
    options: impl IntoIterator<Item = (T, String)>,
) {
    widgets::show_choice(ui, value, &Vec::from_iter(options));
    ui.add_space(12.0);
}

pub(super) fn list_buffs(lab: &Lab) -> impl Iterator<Item = (Buffs, String)> {
    (lab.buffs.iter()).map(|&buffs| (buffs, to_title_case(&buffs.to_string())))
}

pub(super) fn list_gear_sets(lab: &Lab) -> impl Iterator<Item = (String, String)> {
    lab.gear.iter().map(|set| match set.description.as_str() {
        "" => (set.to_id(), set.name.clone()),
        description => (set.to_id(), description.into()),
    })
}

pub(super) fn edit_condition(ui: &mut Ui, lab: &Lab, condition: &mut Condition, with_gear: bool) {
    ui.horizontal_wrapped(|ui| {
        theme::set_compact(ui);
        ui.spacing_mut().interact_size.y = 28.0;
        let levels = (lab.levels.iter()).map(|&level| (level, format!("Level {level}")));
        add_options(ui, &mut condition.level, levels);
        add_options(ui, &mut condition.buffs, list_buffs(lab));
        if with_gear {
            add_options(ui, &mut condition.gear, list_gear_sets(lab));
        }
    });
}

/// Shows a progress bar. Its space is reserved when `done` is `None`, to keep the layout stable.
pub(super) fn show_progress(ui: &mut Ui, done: Option<f32>) {
    let rect = ui.allocate_space(vec2(ui.available_width(), 6.0)).1;
    if let Some(done) = done {
        paint::draw_bar(ui.painter(), rect, done, GOLD);
    }
}

/// Shows two columns, which wrap in a narrow window. `contents` gets `true` for the first.
pub(super) fn show_columns(ui: &mut Ui, mut contents: impl FnMut(&mut Ui, bool)) {
    ui.spacing_mut().item_spacing.x = 30.0;
    widgets::show_tiles(ui, 440.0, [true, false], |ui, width, is_first| {
        ui.vertical(|ui| {
            ui.set_width(width - 8.0);
            ui.spacing_mut().item_spacing.x = 6.0;
            contents(ui, is_first);
        });
    });
}

/// Allocates a chart with a header and one row per class, and draws each class's name `label_y`
/// below the top of its row, at `narrow_size` in a narrow chart. Returns the area right of the
/// names, and their font size.
pub(super) fn show_class_axis(
    ui: &mut Ui,
    lab: &Lab,
    label_y: f32,
    narrow_size: f32,
) -> (Rect, f32) {
    let height = HEADER_HEIGHT + ROW_HEIGHT * lab.roster.len() as f32;
    let area = ui.allocate_space(vec2(ui.available_width(), height)).1;
    let is_wide = area.width() > 640.0;
    let size = if is_wide { 15.0 } else { narrow_size };
    for (row, class) in lab.roster.iter().enumerate() {
        let name = match is_wide {
            true => class.name.clone(),
            false => lab.abbreviate_class(&class.to_id()),
        };
        let at = area.min + vec2(0.0, HEADER_HEIGHT + ROW_HEIGHT * row as f32 + label_y);
        paint::draw_label(ui.painter(), at, Align2::LEFT_CENTER, name, size, TEXT);
    }
    let left = area.left() + if is_wide { 128.0 } else { 34.0 };
    (area.with_min_x(left), size)
}
