//! Touch controls in a fight.

use bevy::{input::touch::TouchPhase::*, prelude::*};
use bevy_fray::{
    arena::{
        Origin, StartFight,
        input::{Action, Aim, Controls, TouchPad},
    },
    content::Level,
    encounter::EncounterState,
};

use crate::game::Game;

const GROUND: Vec2 = Vec2::new(200.0, 500.0);

/// Starts a fight next to a dummy, with the touch controls visible.
fn start_touch_fight() -> Game {
    let level = "(start: (0, 0), waves: [(pause: 0, spawns: [
        (who: (immortal: true, tactics: (passive: true)), at: (0, -1.5))])])";
    let mut game = Game::new();
    let fight = StartFight::new(Level::from_ron(level).unwrap(), Origin::Shared);
    game.app.world_mut().write_message(fight);
    game.run_frames(90);
    game.send_touch(0, Started, GROUND);
    game.send_touch(0, Ended, GROUND);
    game.run_frames(3);
    game
}

fn locate_button(game: &Game, action: Action) -> Vec2 {
    let mut buttons = game.get_resource::<TouchPad>().buttons.iter();
    buttons
        .find(|button| button.0 == action)
        .unwrap()
        .1
        .center()
}

fn count_attacks(game: &mut Game) -> u64 {
    let world = game.app.world_mut();
    let encounter = world.query::<&EncounterState>().single(world).unwrap();
    let dealt = encounter.statistics().unwrap().dealt.values();
    dealt.map(|totals| totals.attempts).sum()
}

#[test]
fn single_frame_tap_attacks_once() {
    let mut game = start_touch_fight();
    let attack = locate_button(&game, Action::Attack);
    game.send_touch(1, Started, attack);
    game.send_touch(1, Ended, attack);
    game.run_frames(150);
    assert_eq!(count_attacks(&mut game), 1);
}

#[test]
fn two_touches_move_and_aim_independently() {
    let mut game = start_touch_fight();
    let attack = locate_button(&game, Action::Attack);
    game.send_touch(1, Started, GROUND);
    game.send_touch(2, Started, attack);
    game.run_frames(1);
    game.send_touch(1, Moved, GROUND - Vec2::Y * 200.0);
    game.send_touch(2, Moved, attack - Vec2::X * 300.0);
    game.run_frames(1);
    let controls = game.get_resource::<Controls>();
    assert!(controls.movement.abs_diff_eq(Vec2::Y, 1e-5));
    assert_eq!(controls.aim, Aim::Stick(Vec2::NEG_X));
    assert!(controls.is_held(Action::Attack));

    game.send_touch(1, Canceled, GROUND);
    game.send_touch(2, Ended, attack);
    game.run_frames(1);
    let controls = game.get_resource::<Controls>();
    assert_eq!(controls.movement, Vec2::ZERO);
    assert!(!controls.is_held(Action::Attack));
}

#[test]
fn drag_from_panel_does_not_move_hero() {
    let mut game = start_touch_fight();
    game.send_touch(1, Started, game.locate_text("Health"));
    game.run_frames(1);
    game.send_touch(1, Moved, GROUND);
    game.run_frames(1);
    assert_eq!(game.get_resource::<Controls>().movement, Vec2::ZERO);
}
