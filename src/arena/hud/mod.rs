//! The heads-up display of a fight. It is drawn whether or not the fight is paused.

mod announcer;
mod boss;
mod effects;
mod fighters;
pub mod layout;
mod nameplates;
mod reminder;
mod skill_bar;
pub(super) mod slot;
mod status;
mod touch_pad;
mod vitals;

use bevy::prelude::*;
use bevy_egui::{EguiPostUpdateSet, EguiPrimaryContextPass};

use super::{fight::Origin, screen::Screen};
use crate::numbers::{FloatingNumbers, NumberSystems};

pub use announcer::Announcements;

pub(super) fn plugin(app: &mut App) {
    // From back to front. Each part is placed around the previous ones.
    let parts = (
        nameplates::draw_nameplates,
        vitals::draw_vitals,
        boss::draw_boss_bars,
        status::draw_status,
        layout::update_number_obstacles,
        skill_bar::draw_skill_bar,
        reminder::draw_reminder,
        announcer::draw_announcements,
    );
    let draw = parts.chain().run_if(in_state(Screen::Fight));
    // Nameplates avoid the numbers of the same frame.
    let numbers = NumberSystems::Update.before(EguiPostUpdateSet::EndPass);
    app.add_plugins(announcer::plugin)
        .init_resource::<layout::HudAreas>()
        .configure_sets(PostUpdate, numbers)
        .add_systems(EguiPrimaryContextPass, draw)
        .add_systems(OnExit(Screen::Fight), layout::remove_number_obstacles)
        .add_observer(|_: On<Add<Origin>>, mut numbers: ResMut<FloatingNumbers>| numbers.clear());
}
