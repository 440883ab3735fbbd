//! The duel screen, and the controls of each class.

use bevy::prelude::*;
use bevy_fray::{
    arena::{Screen, input::Action},
    content::{Level, rule_data},
    encounter::{Pilot, Scenario},
};

use crate::game::Game;

#[test]
fn duel_screen_starts_selected_matchup_and_reopens_on_exit() {
    let mut game = Game::new();
    game.click_text("Duel");
    // Both sides list the classes. The player's list is the left one.
    game.move_cursor(
        game.locate_text("Elf")
            - Vec2::X * (game.locate_text("Your opponent").x - game.locate_text("You").x - 45.0),
    );
    game.set_mouse_button(MouseButton::Left, true);
    game.set_mouse_button(MouseButton::Left, false);
    game.run_frames(3);
    game.click_text("Slayer");
    game.click_text("Fight");
    assert_eq!(game.get_encounter().scenario().level.name, "Elf vs Slayer");
    assert_eq!(*game.get_encounter().pilot(), Pilot::Player);
    game.locate_text("400+600");

    game.tap_key(KeyCode::Escape);
    game.click_text("Leave the fight");
    assert_eq!(game.get_ui_state().0, Screen::Duel);
    game.click_text("Balgass");
    game.click_text("Watch");
    assert_eq!(game.get_encounter().scenario().level.name, "Elf vs Balgass");
    assert_eq!(*game.get_encounter().pilot(), Pilot::Autopilot);
}

#[test]
fn duel_and_retry_start_after_pausable_countdown() {
    let mut game = Game::new();
    game.set_frame_rate(10);
    game.click_text("Duel");
    game.click_text("Watch");
    for _ in 0..2 {
        let start_seconds = game.get_encounter().now();
        assert!(start_seconds < 0.05 && game.get_encounter().enemy_count() == 1);
        game.tap_key(KeyCode::Escape);
        game.run_frames(50);
        game.click_text("Resume");
        game.run_frames(10);
        assert_eq!(game.get_encounter().now(), start_seconds);
        game.run_frames(20);
        assert!(game.get_encounter().now() > 0.2);
        game.tap_key(KeyCode::Escape);
        game.click_text("Start again");
    }
}

#[test]
fn controls_card_lists_available_hero_actions() {
    let mut game = Game::new();
    game.play_level(
        r#"(practice: true, hero: (like: "dark_knight",
        abilities: [(name: "Test Jab", range: 3, strikes: [(damage: Raw(5))])]))"#,
    );
    game.locate_text("Test Jab");
    assert!(!game.has_text("Block (hold)") && !game.has_text("Next weapon"));

    game.play_level(
        r#"(practice: true, hero: (like: "adventurer", adventurer: (weapons: ["sword", "bow"])))"#,
    );
    game.locate_text("Block (hold)");
    game.locate_text("Next weapon");
}

#[test]
fn every_class_skill_has_action_binding() {
    for class in rule_data().names("classes") {
        let level =
            format!("(hero: (like: {class:?}, character: (master_level: 600, buffs: Party)))");
        let slot_count = Scenario::new(Level::from_ron(&level).unwrap())
            .get_hero()
            .iter_action_bar(0)
            .count();
        assert!(
            (4..=Action::BAR.len()).contains(&slot_count),
            "{class} has {slot_count}"
        );
    }
}
