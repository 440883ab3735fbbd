//! Menus accept mouse, keyboard and gamepad input, and their settings persist.

use bevy::prelude::*;
use bevy_fray::arena::{
    Menu, Screen,
    input::{Action, Binding, BindingSlot, Bindings, Rebinding},
    settings::Settings,
};

use crate::game::Game;

#[test]
fn gamepad_starts_and_pauses_fight() {
    let mut game = Game::new();
    game.tap_pad_button(GamepadButton::South);
    assert_eq!(game.get_ui_state(), (Screen::Fight, Menu::Closed));
    game.tap_pad_button(GamepadButton::East);
    assert_eq!(
        game.get_ui_state(),
        (Screen::Fight, Menu::Closed),
        "B is a skill in a fight"
    );
    game.tap_pad_button(GamepadButton::Start);
    assert_eq!(game.get_ui_state(), (Screen::Fight, Menu::Pause));
    game.tap_pad_button(GamepadButton::East);
    assert_eq!(game.get_ui_state(), (Screen::Fight, Menu::Closed));
}

#[test]
fn settings_changed_by_gamepad_persist() {
    let mut game = Game::new();
    game.click_text("Settings");
    game.tap_pad_button(GamepadButton::DPadLeft);
    game.move_pad_axis(GamepadAxis::LeftStickX, -1.0);
    game.run_frames(3);
    game.move_pad_axis(GamepadAxis::LeftStickX, 0.0);
    game.click_text("Reduce flashes");
    game.tap_key(KeyCode::Escape);
    assert_eq!(game.get_ui_state(), (Screen::Title, Menu::Closed));

    let game = game.restart_app();
    let settings = game.get_resource::<Settings>();
    assert_eq!((settings.volume, settings.reduced_flashes), (0.6, true));
}

#[test]
fn rebinding_swaps_bound_key_and_escape_cancels() {
    let mut game = Game::new();
    game.click_text("Settings");
    game.click_text("Controls");
    game.click_text("Space");
    game.tap_key(KeyCode::Escape);
    assert_eq!(game.get_ui_state().1, Menu::Controls);
    assert_eq!(game.get_resource::<Bindings>(), &Bindings::default());

    game.click_text("Space");
    game.tap_key(KeyCode::KeyQ);
    game.locate_text("Swapped: Dodge is now Q, and Next weapon is Space.");
    game.click_text("RT");
    game.tap_pad_button(GamepadButton::East);
    assert_eq!(
        game.get_ui_state().1,
        Menu::Controls,
        "B was the answer, not a step back"
    );

    let game = game.restart_app();
    let bound = |action, slot| game.get_resource::<Bindings>().get(action, slot).unwrap();
    assert_eq!(
        bound(Action::Dodge, BindingSlot::Main),
        Binding::Key(KeyCode::KeyQ)
    );
    assert_eq!(
        bound(Action::NextWeapon, BindingSlot::Main),
        Binding::Key(KeyCode::Space)
    );
    assert_eq!(
        bound(Action::Attack, BindingSlot::Gamepad),
        Binding::Pad(GamepadButton::East)
    );
}

#[test]
fn outside_click_cancels_rebinding_and_slot_click_binds_left_button() {
    let mut game = Game::new();
    let get_rebinding = |game: &Game| game.app.world().get_resource::<Rebinding>().copied();
    game.click_text("Settings");
    game.click_text("Controls");
    game.click_text("Space");
    game.click_text("Press…");
    let expected = Rebinding(Action::Dodge, BindingSlot::Main);
    assert_eq!(get_rebinding(&game), Some(expected), "a double click");
    game.click_text("J");
    let expected = Rebinding(Action::Attack, BindingSlot::Spare);
    assert_eq!(get_rebinding(&game), Some(expected));
    game.click_at(vec2(20.0, 20.0));
    assert_eq!(get_rebinding(&game), None);
    game.click_text("Space");
    game.click_text("×");
    assert_eq!(
        (game.get_ui_state().1, get_rebinding(&game)),
        (Menu::Settings, None)
    );
    assert_eq!(game.get_resource::<Bindings>(), &Bindings::default());

    game.click_text("Controls");
    game.click_text("Space");
    game.run_frames(60);
    game.click_text("Press…");
    game.locate_text("Swapped: Dodge is now LMB, and Attack is Space.");
    assert_eq!(get_rebinding(&game), None);
}

#[test]
fn corrupt_save_is_reported_on_title_screen() {
    let game = Game::new();
    std::fs::write(game.directory.path().join("controls.json"), "{").unwrap();
    game.restart_app()
        .locate_text("It was kept as controls.damaged-1.json");
}
