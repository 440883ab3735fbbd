//! The menu over a paused fight.

use bevy::prelude::*;

use crate::{
    arena::{
        fight::Launcher,
        hud::Announcements,
        screen::{Menu, Screen},
        ui::{
            Gui,
            widgets::{self, Button},
        },
    },
    encounter::EncounterState,
};

pub(super) fn draw_pause_menu(
    mut gui: Gui,
    fight: Single<(&EncounterState, &Announcements)>,
    mut launcher: Launcher,
) -> Result {
    let (encounter, announcements) = *fight;
    gui.show_page("Paused", 360.0, |ui| {
        if !announcements.hint().is_empty() {
            ui.vertical_centered(|ui| ui.label(announcements.hint()));
        }
        let width = ui.available_width();
        let button = |icon, text| Button::new(icon, text).with_width(width);
        if button("play-button", "Resume").with_primary(true).show(ui) {
            launcher.open_menu(Menu::Closed);
        }
        if button("anticlockwise-rotation", "Start again").show(ui) {
            launcher.retry_fight(true);
        }
        if button("open-book", "The numbers").show(ui) {
            launcher.open_menu(Menu::Legend);
        }
        #[cfg(target_arch = "wasm32")]
        if button("share", "Copy link").show(ui) {
            crate::arena::web::request_link();
        }
        if button("cog", "Settings").show(ui) {
            launcher.open_menu(Menu::Settings);
        }
        let leave_label = match launcher.get_return_screen() {
            Screen::Results => "Back to the results",
            _ => "Leave the fight",
        };
        if button("exit-door", leave_label).show(ui) {
            launcher.leave_fight();
        }
        let (name, seed) = (&encounter.scenario().level.name, encounter.seed());
        ui.vertical_centered(|ui| widgets::show_hint(ui, format!("{name}  ·  seed {seed}")));
    })
}
