//! Several gamepads, and analogue triggers.

use bevy::{input::gamepad::GamepadConnection, prelude::*};
use bevy_fray::arena::input::{Action, Controls};

use crate::game::Game;

const DUMMY: &str = r#"(start: (0, 0), hero: "elite_player",
    waves: [(spawns: [(who: (immortal: true, speed: 0, tactics: (passive: true)), at: (0, -1.5))])])"#;

fn count_attacks(game: &Game) -> u64 {
    let dealt = game.get_encounter().statistics().unwrap().dealt.values();
    dealt.map(|totals| totals.attempts).sum()
}

fn move_stick(game: &mut Game, gamepad: Entity, x: f32) -> Vec2 {
    game.set_pad_axis(gamepad, GamepadAxis::LeftStickX, x);
    game.run_frames(2);
    game.get_resource::<Controls>().movement.round()
}

#[test]
fn last_used_gamepad_controls_hero() {
    let mut game = Game::new();
    let (first, second) = (game.connect_gamepad(), game.connect_gamepad());
    game.play_level(DUMMY);
    assert_eq!(move_stick(&mut game, second, 1.0), Vec2::X);
    assert_eq!(move_stick(&mut game, first, 0.25), Vec2::X, "drift");
    assert_eq!(move_stick(&mut game, first, -1.0), Vec2::NEG_X);
    assert_eq!(move_stick(&mut game, first, 0.0), Vec2::ZERO, "stuck stick");

    game.set_pad_button(second, GamepadButton::LeftTrigger2, 1.0);
    game.run_frames(2);
    assert!(game.get_resource::<Controls>().is_held(Action::Block));
    assert_eq!(game.get_resource::<Controls>().movement.round(), Vec2::X);

    game.set_pad_connection(second, GamepadConnection::Disconnected);
    game.run_frames(2);
    assert!(!game.get_resource::<Controls>().is_held(Action::Block));
    assert_eq!(game.get_resource::<Controls>().movement, Vec2::ZERO);
    assert_eq!(move_stick(&mut game, first, -1.0), Vec2::NEG_X);
}

/// Bevy presses a button at 0.75 and releases it at 0.65.
#[test]
fn trigger_is_held_only_above_press_threshold() {
    let mut game = Game::new();
    let gamepad = game.connect_gamepad();
    game.play_level(DUMMY);
    let mut pull_trigger = |value, frame_count| {
        game.set_pad_button(gamepad, GamepadButton::RightTrigger2, value);
        game.run_frames(frame_count);
        let is_held = game.get_resource::<Controls>().is_held(Action::Attack);
        (is_held, count_attacks(&game))
    };
    assert_eq!(pull_trigger(0.05, 40), (false, 0));
    assert_eq!(pull_trigger(0.5, 40), (false, 0));
    // A held sword swings every 0.625 s, so twice in the first second and a fourth time by 2.2 s.
    assert_eq!(pull_trigger(0.8, 66), (true, 2));
    assert_eq!(pull_trigger(0.7, 66), (true, 4));
    assert_eq!(pull_trigger(0.05, 60), (false, 4));
}
