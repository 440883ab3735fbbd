//! Lets Shift and the right mouse button be used together in Firefox.
//!
//! Firefox opens its context menu for that combination without an event for the page, unless the
//! pointer is locked. So the pointer is locked while a bound Shift key is down in a fight.

use bevy::{
    prelude::*,
    window::{CursorGrabMode, CursorOptions, PrimaryWindow},
};
use wasm_bindgen::prelude::*;

use super::{Binding, Bindings};
use crate::arena::screen::{Menu, Screen};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_namespace = navigator, js_name = userAgent)]
    static USER_AGENT: String;
}

pub(super) fn plugin(app: &mut App) {
    if USER_AGENT.with(|user_agent| user_agent.contains("Firefox/")) {
        app.add_systems(Update, lock_pointer_during_shift);
    }
}

fn lock_pointer_during_shift(
    keys: Res<ButtonInput<KeyCode>>,
    bindings: Res<Bindings>,
    (screen, menu): (Res<State<Screen>>, Res<State<Menu>>),
    mut cursor: Single<&mut CursorOptions, With<PrimaryWindow>>,
) {
    let is_bound = |binding| bindings.iter().any(|(_, bound)| bound == binding);
    let should_lock = *screen == Screen::Fight
        && *menu == Menu::Closed
        && is_bound(Binding::Mouse(MouseButton::Right))
        && [KeyCode::ShiftLeft, KeyCode::ShiftRight]
            .into_iter()
            .any(|key| keys.pressed(key) && is_bound(Binding::Key(key)));
    let grab_mode = match should_lock {
        true => CursorGrabMode::Locked,
        false => CursorGrabMode::None,
    };
    if cursor.grab_mode != grab_mode {
        cursor.grab_mode = grab_mode;
    }
}
