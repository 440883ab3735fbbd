//! Each keystroke, shortcut and click in the editor reaches the correct widget exactly once.

use std::fs;

use bevy::{
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput, NativeKeyCode},
    },
    prelude::*,
    window::PrimaryWindow,
};
use bevy_fray::{
    arena::{
        Screen,
        editor::{Session, open_editor},
        ui::icons,
    },
    content::Level,
};

use crate::game::Game;
use KeyCode::{ControlLeft, KeyS, KeyY, KeyZ, ShiftLeft};

const LEVEL: &str = r#"(waves: [(spawns: [
    (who: (like: "zombie", name: "First", level: 77), at: (-6, 0)),
    (who: (like: "zombie", name: "Second", level: 12), at: (6, 0)),
])])"#;

pub fn open_session(game: &mut Game, session: Session) {
    open_editor(game.app.world_mut(), Some(session));
    game.run_frames(5);
}

pub fn get_text(game: &Game) -> &str {
    &game.get_resource::<Session>().draft().text
}

/// Types all of `text` within one frame.
pub fn type_text(game: &mut Game, text: &str) {
    queue_text(game, text);
    game.run_frames(3);
}

fn queue_text(game: &mut Game, text: &str) {
    let world = game.app.world_mut();
    let window = world
        .query_filtered::<Entity, With<PrimaryWindow>>()
        .single(world)
        .unwrap();
    for character in text.chars() {
        world.write_message_batch([ButtonState::Pressed, ButtonState::Released].map(|state| {
            KeyboardInput {
                key_code: KeyCode::Unidentified(NativeKeyCode::Unidentified),
                logical_key: Key::Character(character.to_string().into()),
                state,
                text: None,
                repeat: false,
                window,
            }
        }));
    }
}

/// Presses and releases a shortcut within one frame, as happens at a low frame rate.
pub fn press_shortcut(game: &mut Game, modifiers: &[KeyCode], key: KeyCode) {
    for is_down in [true, false] {
        for &code in modifiers.iter().chain([&key]) {
            game.set_key(code, is_down);
        }
    }
    game.run_frames(4);
}

fn start_editor(text: &str) -> Game {
    let mut game = Game::new();
    let session = Session::from_text(game.directory.path().join("test.ron"), text);
    open_session(&mut game, session);
    game
}

fn get_level(game: &Game) -> &Level {
    game.get_resource::<Session>().level().unwrap()
}

/// Returns the position of the map marker above `label`.
fn find_marker(game: &Game, label: &str) -> Vec2 {
    game.locate_text(label) - vec2(0.0, 20.0)
}

/// Clicks the text box, and moves the cursor to the end.
fn focus_text(game: &mut Game) {
    let position = game.locate_text("Selected") + vec2(100.0, 50.0);
    game.click_at(position);
    press_shortcut(game, &[ControlLeft], KeyCode::End);
}

#[test]
fn typed_number_is_committed_on_click_or_save() {
    let mut game = start_editor(LEVEL);
    let [first, second] = ["First", "Second"].map(|label| find_marker(&game, label));
    let get_levels =
        |game: &Game| [0, 1].map(|index| get_level(game).waves[0].spawns[index].who.level);
    game.click_at(first);
    game.click_text("77");
    type_text(&mut game, "31");
    game.click_at(second);
    assert_eq!(get_levels(&game), [31, 12]);

    // The digits, the press and the release all arrive in one frame.
    game.click_text("12");
    queue_text(&mut game, "45");
    game.move_cursor(first + vec2(0.0, 120.0));
    game.set_mouse_button(MouseButton::Left, true);
    game.set_mouse_button(MouseButton::Left, false);
    game.run_frames(4);
    assert_eq!(get_levels(&game), [31, 45]);
    game.locate_text("Click something on the map");

    // The map is resized when the list of warnings changes.
    game.click_at(find_marker(&game, "First"));
    game.click_text("31");
    queue_text(&mut game, "58");
    press_shortcut(&mut game, &[ControlLeft], KeyS);
    let saved_text = fs::read_to_string(game.directory.path().join("test.ron")).unwrap();
    assert_eq!(saved_text, LEVEL.replace("77", "58").replace("12", "45"));
}

#[test]
fn text_undo_history_is_per_level() {
    let mut game = start_editor("() // one");
    game.click_text("Text");
    focus_text(&mut game);
    type_text(&mut game, "!");
    game.run_frames(70);
    type_text(&mut game, "?");

    open_session(&mut game, Session::from_text("two.ron", "() // two"));
    game.click_text("Text");
    focus_text(&mut game);
    press_shortcut(&mut game, &[ControlLeft], KeyZ);
    assert_eq!(get_text(&game), "() // two");

    game.click_text("Open");
    game.click_text("test.ron");
    game.click_text("Text");
    focus_text(&mut game);
    for (modifiers, key, expected) in [
        (&[ControlLeft][..], KeyZ, "() // one!"),
        (&[ControlLeft], KeyZ, "() // one"),
        (&[ControlLeft, ShiftLeft], KeyZ, "() // one!"),
        (&[ControlLeft], KeyY, "() // one!?"),
    ] {
        press_shortcut(&mut game, modifiers, key);
        assert_eq!(get_text(&game), expected);
    }
}

#[test]
fn text_box_keeps_focus_after_syntax_error_is_fixed() {
    let mut game = start_editor("(\n  name: \"A\",\n  wavs: [],\n");
    game.click_text("Selected");
    focus_text(&mut game);
    type_text(&mut game, ")");
    game.locate_text(&format!("{} 3", icons::get_glyph("hazard-sign")));
    game.locate_text("4");

    open_session(&mut game, Session::from_text("two.ron", "("));
    game.click_text("Selected");
    focus_text(&mut game);
    for text in [")", "//", "p"] {
        type_text(&mut game, text);
    }
    assert_eq!(
        (get_text(&game), game.get_ui_state().0),
        ("()//p", Screen::Editor)
    );
}

#[test]
fn double_click_removes_one_item() {
    let mut game = start_editor(&LEVEL.replace("])])", "]), (), ()])"));
    game.click_at(find_marker(&game, "First"));
    let double_click = |game: &mut Game, label| {
        let position = game.locate_text(label);
        game.click_at(position);
        game.click_at(position);
    };
    double_click(&mut game, "Remove");
    assert_eq!(get_level(&game).waves[0].spawns.len(), 1);
    game.click_text("Wave");
    double_click(&mut game, "Remove this wave");
    assert_eq!(get_level(&game).waves.len(), 2);
}

#[test]
fn blank_level_is_empty_and_playable() {
    let mut game = start_editor(LEVEL);
    game.click_text("Open");
    game.click_text("New blank level");
    let level = game.get_resource::<Session>().get_valid_level().unwrap();
    assert!(level.waves.is_empty() && level.arena.pillars.is_empty());
    game.click_text("Enemy");
    game.click_at(vec2(300.0, 300.0));
    assert_eq!(get_level(&game).waves[0].spawns.len(), 1);
    assert!(game.get_resource::<Session>().problems().is_empty());
}
