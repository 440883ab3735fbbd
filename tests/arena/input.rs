//! The routing of input to the hero and to the UI.

use bevy::{math::DVec2, prelude::*};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};
use bevy_fray::{
    arena::{
        Menu, Screen,
        input::{Action, Binding, BindingSlot, Bindings},
    },
    combat::Health,
    encounter::CastStarted,
    numbers::FloatingNumbers,
};

use crate::game::Game;

/// The skill has no cooldown, so only input handling prevents a second cast.
const DUMMY: &str = r#"(
    practice: true, start: (0, 0),
    hero: (like: "elite_player", adventurer: (weapons: ["sword", "bow"]),
        abilities: [(name: "Jab", range: 3, pace: Seconds(0.1), strikes: [(damage: Raw(5))])]),
    waves: [(spawns: [(who: (health_multiplier: 50, speed: 0, tactics: (passive: true)), at: (0, -1.5))])],
)"#;
const OPEN_GROUND: Vec2 = vec2(640.0, 250.0);

/// The names of the abilities whose cast has started.
#[derive(Resource, Default)]
struct Casts(Vec<String>);

#[derive(Resource)]
struct Typed(String);

fn start_dummy_fight() -> Game {
    let mut game = Game::new();
    game.play_level(DUMMY);
    let count = |mut started: MessageReader<CastStarted>,
                 encounter: Single<&bevy_fray::encounter::EncounterState>,
                 mut casts: ResMut<Casts>| {
        let name = |started: &CastStarted| {
            Some(
                encounter
                    .scenario()
                    .get_ability(started.source)?
                    .name
                    .clone(),
            )
        };
        casts.0.extend(started.read().filter_map(name));
    };
    game.app.init_resource::<Casts>().add_systems(Last, count);
    game.run_frames(5);
    game.app.insert_resource(Casts::default());
    game
}

fn get_casts(game: &Game) -> &[String] {
    &game.get_resource::<Casts>().0
}

#[test]
fn tap_casts_once_at_any_frame_rate() {
    let mut game = start_dummy_fight();
    // With `frames_held` 0, the press and the release arrive in one frame.
    for (frame_rate, frames_held) in [(20, 1), (60, 1), (240, 1), (5, 0), (20, 0), (240, 0)] {
        game.set_frame_rate(frame_rate);
        // At 240 frames a second, only one frame in nearly four has a tick.
        for _ in 0..4 {
            game.app.insert_resource(Casts::default());
            game.app
                .world_mut()
                .resource_mut::<FloatingNumbers>()
                .clear();
            game.set_key(KeyCode::Digit1, true);
            game.run_frames(frames_held);
            game.set_key(KeyCode::Digit1, false);
            game.run_frames(frame_rate / 2 + 1);
            assert_eq!(get_casts(&game), ["Jab"], "at {frame_rate} frames a second");
            let numbers: Vec<_> = game
                .get_resource::<FloatingNumbers>()
                .iter()
                .map(|number| number.amount)
                .collect();
            assert_eq!(numbers, [5.0], "at {frame_rate} frames a second");
        }
    }
}

#[test]
fn panel_input_does_not_reach_hero() {
    let mut game = start_dummy_fight();
    let panel = |mut contexts: EguiContexts, mut typed: ResMut<Typed>| {
        let window = egui::Window::new("Notes").fixed_pos([400.0, 300.0]);
        window.show(contexts.ctx_mut().unwrap(), |ui| {
            ui.label("Plain words");
            ui.add(egui::TextEdit::singleline(&mut typed.0).hint_text("Type here"));
        });
    };
    game.app
        .insert_resource(Typed(String::new()))
        .add_systems(EguiPrimaryContextPass, panel);
    game.move_cursor(OPEN_GROUND);
    game.run_frames(5);

    game.click_text("Plain words");
    game.click_text("Type here");
    for key in [
        KeyCode::KeyW,
        KeyCode::KeyA,
        KeyCode::KeyS,
        KeyCode::KeyD,
        KeyCode::Digit1,
    ] {
        game.tap_key(key);
        assert_eq!(game.get_hero().position, DVec2::ZERO);
    }
    assert_eq!(game.get_resource::<Typed>().0, "wasd1");
    assert!(get_casts(&game).is_empty(), "{:?}", get_casts(&game));

    game.move_cursor(OPEN_GROUND);
    game.set_mouse_button(MouseButton::Left, true);
    game.run_frames(2);
    game.set_mouse_button(MouseButton::Left, false);
    game.run_frames(5);
    game.tap_key(KeyCode::KeyD);
    assert!(
        get_casts(&game).len() == 1 && game.get_hero().position.x > 0.0,
        "the arena has the input back"
    );
}

#[test]
fn held_attack_continues_over_hud() {
    let mut game = start_dummy_fight();
    game.move_cursor(OPEN_GROUND);
    game.set_mouse_button(MouseButton::Left, true);
    game.run_frames(5);
    game.move_cursor(game.locate_text("Health"));
    game.run_frames(120);
    // A sword swings 1.6 times a second: at 0, 0.625, 1.25 and 1.875 s.
    assert_eq!(get_casts(&game).len(), 4);

    game.set_mouse_button(MouseButton::Left, false);
    game.run_frames(60);
    game.click_text("Health");
    game.run_frames(60);
    assert_eq!(
        get_casts(&game).len(),
        4,
        "a click that begins on the HUD is no attack"
    );
}

#[test]
fn skill_tap_casts_once_and_held_attack_resumes() {
    let mut game = start_dummy_fight();
    game.set_key(KeyCode::KeyJ, true);
    game.run_frames(2);
    game.tap_key(KeyCode::Digit1);
    game.run_frames(60);
    let is_jab: Vec<_> = get_casts(&game).iter().map(|name| name == "Jab").collect();
    assert!(
        is_jab.starts_with(&[false, true, false]),
        "{:?}",
        get_casts(&game)
    );
    assert!(!is_jab[2..].contains(&true));
}

#[test]
fn focus_loss_pauses_and_releases_all_buttons() {
    let mut game = Game::new();
    game.play_level(r#"(start: (0, 0), hero: "elite_player", waves: [(spawns: [(who: (like: "zombie", level: 40), count: 4)])])"#);
    game.move_cursor(OPEN_GROUND);
    game.set_key(KeyCode::KeyD, true);
    game.set_mouse_button(MouseButton::Right, true);
    game.run_frames(10);
    assert!(game.get_hero().position.x > 0.0);

    // The release events go to the other window, and the first frame after refocusing may be very
    // long.
    let left_at = game.get_encounter().now();
    game.set_focus(false);
    game.set_frame_rate(1);
    game.run_frames(120);
    game.set_frame_rate(60);
    game.set_focus(true);
    game.run_frames(5);
    assert_eq!(game.get_ui_state(), (Screen::Fight, Menu::Pause));
    assert_eq!(game.get_encounter().now(), left_at);

    let health = game
        .app
        .world()
        .get::<Health>(game.get_hero().entity)
        .unwrap();
    assert_eq!(health.current, health.max);

    game.click_text("Resume");
    let position = game.get_hero().position;
    game.run_frames(20);
    assert!(game.get_encounter().now() > left_at);
    assert_eq!(game.get_hero().position, position);
    assert_eq!(
        game.get_hero().get_pose(game.get_encounter().now()),
        bevy_fray::encounter::Pose::Free
    );
}

#[test]
fn mouse_and_sticks_use_screen_directions() {
    let mut game = start_dummy_fight();
    game.move_cursor(vec2(1000.0, 360.0));
    game.run_frames(3);
    assert!(game.get_hero().facing.x > 0.9);

    game.move_pad_axis(GamepadAxis::RightStickX, -1.0);
    game.move_pad_axis(GamepadAxis::LeftStickY, -1.0);
    game.run_frames(30);
    assert!(game.get_hero().facing.x < -0.99);
    assert!(
        game.get_hero().position.y > 1.0,
        "down the screen is toward the camera"
    );
    assert!(
        game.has_text("RT"),
        "the skill bar names the gamepad's buttons"
    );
    game.tap_pad_button(GamepadButton::DPadRight);
    assert_eq!(game.get_hero().weapon, 1);
}

#[test]
fn closing_pause_menu_consumes_button_press() {
    let mut game = start_dummy_fight();
    let jab = Some(Binding::Pad(GamepadButton::East));
    game.app
        .world_mut()
        .resource_mut::<Bindings>()
        .set(Action::Skill1, BindingSlot::Gamepad, jab);
    for button in [GamepadButton::South, GamepadButton::East] {
        game.tap_key(KeyCode::Escape);
        game.tap_pad_button(button);
        game.run_frames(20);
        assert_eq!(game.get_ui_state(), (Screen::Fight, Menu::Closed));
        assert_eq!(game.get_hero().position, DVec2::ZERO);
        assert!(get_casts(&game).is_empty());
    }
}

#[test]
fn weapons_cycle_in_both_directions() {
    let mut game = Game::new();
    game.play_level(&DUMMY.replace(r#""bow""#, r#""bow", "axe""#));
    let held = [KeyCode::KeyZ, KeyCode::KeyZ, KeyCode::KeyQ, KeyCode::KeyQ].map(|key| {
        game.tap_key(key);
        game.run_frames(30);
        game.get_hero().weapon
    });
    assert_eq!(held, [2, 1, 2, 0]);
}

#[test]
fn action_missing_from_save_gets_unused_default_bindings() {
    let saved = r#"{"Dodge": [{"Key": "KeyQ"}, null, null]}"#;
    let bindings: Bindings = serde_json::from_str(saved).unwrap();
    let buttons = |action| BindingSlot::ALL.map(|slot| bindings.get(action, slot));
    assert_eq!(
        buttons(Action::Dodge),
        [Some(Binding::Key(KeyCode::KeyQ)), None, None]
    );
    let right = Binding::Pad(GamepadButton::DPadRight);
    assert_eq!(buttons(Action::NextWeapon), [None, None, Some(right)]);
}
