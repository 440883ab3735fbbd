//! The small controls that the sandbox's tabs share.

use std::ops::RangeInclusive;

use bevy::reflect::PartialReflect;
use bevy_egui::egui::{self, Response, RichText, Ui, emath::Numeric};

use super::catalogue::Named;
use crate::{
    arena::ui::{Form, palette::GOLD, theme, widgets},
    content::{Actor, document::Path},
};

const NAME_WIDTH: f32 = 92.0;
const VALUE_WIDTH: f32 = 52.0;
const PICKER_WIDTH: f32 = 520.0;

pub(super) fn show_setting<R>(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    widgets::show_aligned_content(ui, name, NAME_WIDTH, controls)
}

/// Shows a slider with an editable value. It is logarithmic if `range` spans a factor above 500.
pub(super) fn show_slider<N: Numeric>(
    ui: &mut Ui,
    name: &str,
    value: &mut N,
    range: RangeInclusive<N>,
) -> Response {
    let wide =
        range.start().to_f64() > 0.0 && range.end().to_f64() / range.start().to_f64() > 500.0;
    show_setting(ui, name, |ui| {
        ui.spacing_mut().slider_width = (ui.available_width() - VALUE_WIDTH).max(40.0);
        let slider = egui::Slider::new(value, range)
            .clamping(egui::SliderClamping::Edits)
            .update_while_editing(false)
            .logarithmic(wide);
        ui.add(slider)
    })
}

/// Shows a menu of `entries` and returns the clicked one. `none` labels an additional `None` entry.
pub(super) fn pick_entry<T: PartialEq + Clone>(
    ui: &mut Ui,
    name: &str,
    current: Option<&T>,
    none: Option<&str>,
    entries: &Named<T>,
) -> Option<Option<T>> {
    let named = (entries.iter()).map(|(name, entry)| (name.as_str(), Some(entry)));
    let options = none.map(|name| (name, None)).into_iter().chain(named);
    let shown = options.clone().find(|(_, entry)| *entry == current);
    let mut picked = None;
    show_setting(ui, name, |ui| {
        egui::ComboBox::from_id_salt(name)
            .selected_text(shown.map_or("Custom", |(name, _)| name))
            .width(ui.available_width())
            .height(400.0)
            .truncate()
            .show_ui(ui, |ui| {
                for (name, entry) in options {
                    if ui.selectable_label(entry == current, name).clicked() {
                        picked = Some(entry.cloned());
                    }
                }
            });
    });
    picked
}

/// Shows a menu of `entries`, and sets `value` to the clicked one.
pub(super) fn edit_entry<T: PartialEq + Clone>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    entries: &Named<T>,
) {
    if let Some(Some(entry)) = pick_entry(ui, name, Some(&*value), None, entries) {
        *value = entry;
    }
}

/// Creates a button that is highlighted while `on`.
pub(super) fn create_toggle(text: impl Into<egui::WidgetText>, on: bool) -> egui::Button<'static> {
    egui::Button::new(text.into())
        .selected(on)
        .wrap_mode(egui::TextWrapMode::Extend)
}

/// Shows a section that is initially collapsed.
pub(super) fn show_collapsible(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    ui.scope(|ui| {
        ui.spacing_mut().indent = 18.0;
        let header = egui::CollapsingHeader::new(RichText::new(title).color(GOLD));
        header.show_unindented(ui, contents);
    });
}

/// Shows a collapsed section with the [`Form`] of `value`, whose path is the field `name`.
pub(super) fn show_form(ui: &mut Ui, title: &str, name: &str, value: &mut dyn PartialReflect) {
    let form = Form::new(Path::root().with_field(name));
    show_collapsible(ui, title, |ui| _ = form.show(ui, value));
}

/// Shows a button that opens a popup of the actors in `groups`. Returns the clicked actor.
pub(super) fn pick_actor<'a>(
    ui: &mut Ui,
    current: &Actor,
    groups: impl Iterator<Item = &'a (&'static str, Vec<Actor>)>,
) -> Option<&'a Actor> {
    let button = egui::Button::new(RichText::new(&current.name).size(16.0))
        .right_text(RichText::new("Change").weak())
        .truncate()
        .min_size(egui::vec2(ui.available_width(), 28.0));
    let mut picked = None;
    egui::Popup::menu(&ui.add(button))
        .style(egui::style::StyleModifier::default())
        .show(|ui| {
            let window = ui.ctx().content_rect();
            theme::set_compact(ui);
            ui.set_width(PICKER_WIDTH.min(window.width() - 40.0));
            let area = egui::ScrollArea::vertical().max_height(window.height() - 80.0);
            area.min_scrolled_height(window.height() - 80.0)
                .show(ui, |ui| {
                    for (heading, actors) in groups.filter(|(_, actors)| !actors.is_empty()) {
                        widgets::show_heading(ui, heading);
                        ui.horizontal_wrapped(|ui| {
                            for actor in actors {
                                let toggle = create_toggle(&actor.name, actor.name == current.name);
                                if ui.add(toggle).clicked() {
                                    picked = Some(actor);
                                }
                            }
                        });
                    }
                });
        });
    picked
}
