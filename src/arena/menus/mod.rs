//! The screens and menus around a fight.

mod campaign;
mod charts;
mod controls;
mod duel;
mod legend;
mod loadout;
mod pause;
mod rebind;
mod replays;
mod results;
mod settings;
mod title;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::screen::{Menu, Screen, is_screen_active};

pub(super) fn plugin(app: &mut App) {
    let pages = (
        title::draw_title.run_if(is_screen_active(Screen::Title)),
        results::draw_results.run_if(is_screen_active(Screen::Results)),
        pause::draw_pause_menu.run_if(in_state(Menu::Pause)),
        settings::draw_settings.run_if(in_state(Menu::Settings)),
        legend::draw_legend.run_if(in_state(Menu::Legend)),
    );
    app.add_systems(EguiPrimaryContextPass, pages)
        .add_plugins((controls::plugin, rebind::plugin, replays::plugin))
        .add_plugins((campaign::plugin, loadout::plugin, duel::plugin));
}
