//! The settings page.

use bevy::prelude::*;
use bevy_egui::egui;
use std::ops::RangeInclusive;

use crate::arena::{
    screen::Menu,
    settings::{Graphics, Settings, SoftwareRenderer},
    ui::{
        Gui,
        widgets::{self, Button},
    },
};

pub(super) fn draw_settings(
    mut gui: Gui,
    mut settings: ResMut<Settings>,
    software: Res<SoftwareRenderer>,
    mut next_menu: ResMut<NextState<Menu>>,
) -> Result {
    let mut edited = settings.clone();
    let mut reset = false;
    let body = |ui: &mut egui::Ui| draw_form(ui, &mut edited, *software);
    gui.show_dialog("Settings", 460.0, body, |ui| {
        if Button::new("gamepad", "Controls").show(ui) {
            next_menu.set(Menu::Controls);
        }
        reset = Button::new("anticlockwise-rotation", "Defaults").show(ui);
    })?;
    settings.set_if_neq(if reset { Settings::default() } else { edited });
    Ok(())
}

fn draw_form(ui: &mut egui::Ui, settings: &mut Settings, software: SoftwareRenderer) {
    widgets::show_heading(ui, "Sound");
    let volume = draw_percent_slider(ui, "Volume", &mut settings.volume, 0.0..=1.0);
    widgets::focus_by_default(&volume);

    widgets::show_heading(ui, "Display");
    let scale = &mut settings.ui_scale;
    draw_percent_slider(ui, "Interface size", scale, Settings::UI_SCALES);
    widgets::show_field(ui, "Graphics", |ui| {
        let presets = [
            (Graphics::Automatic, "Automatic"),
            (Graphics::Low, "Low"),
            (Graphics::High, "High"),
        ];
        widgets::show_choice(ui, &mut settings.graphics, &presets);
    });
    if software.0 {
        widgets::show_hint(ui, "No graphics card is in use, so Automatic means Low.");
    }
    // A browser allows full screen only from its own controls.
    if !cfg!(target_arch = "wasm32") {
        ui.checkbox(&mut settings.fullscreen, "Full screen");
    }

    widgets::show_heading(ui, "Comfort");
    ui.checkbox(&mut settings.reduced_shake, "Reduce camera shake");
    ui.checkbox(&mut settings.reduced_flashes, "Reduce flashes");
    let reminder = &mut settings.controls_reminder;
    ui.checkbox(reminder, "Show the controls when a fight starts");
}

fn draw_percent_slider(
    ui: &mut egui::Ui,
    name: &str,
    value: &mut f32,
    range: RangeInclusive<f32>,
) -> egui::Response {
    let to_percent = |fraction: f32| (fraction * 100.0).round() as u32;
    let mut percent = to_percent(*value);
    let range = to_percent(*range.start())..=to_percent(*range.end());
    let slider = widgets::show_slider(ui, name, &mut percent, range, 5, "%");
    if slider.changed() {
        *value = percent as f32 / 100.0;
    }
    slider
}
