//! The results screen: its rewards, its input guard and its replay.

use bevy::prelude::*;
use bevy_fray::{
    arena::{Origin, Screen, StartFight, campaign::Campaign, fight::replays, progress::Progress},
    encounter::Pilot,
};

use crate::{
    campaign::{install_test_campaign, start_higher_level_chapter},
    game::Game,
};

/// Starts the first chapter and kills its enemy, at 10 frames a second.
fn kill_first_enemy() -> Game {
    let mut game = install_test_campaign(Game::new());
    game.click_text("Fight");
    attack_until_victory(&mut game);
    game
}

fn attack_until_victory(game: &mut Game) {
    game.set_key(KeyCode::KeyJ, true);
    game.wait_until(|game| game.get_encounter().ending().is_some());
    game.set_key(KeyCode::KeyJ, false);
}

#[test]
fn results_show_no_rewards_for_autopilot_link_or_cli_fight() {
    let mut game = install_test_campaign(Game::new());
    let level = game.get_resource::<Campaign>().0[0].level.clone();
    for (origin, pilot) in [
        (Origin::Chapter("one"), Pilot::Autopilot),
        (Origin::Embedded("one".into()), Pilot::Player),
        (Origin::Shared, Pilot::Player),
    ] {
        game.app.world_mut().write_message(StartFight {
            pilot,
            ..StartFight::new(level.clone(), origin)
        });
        game.run_frames(3);
        attack_until_victory(&mut game);
        game.wait_for_results();
        assert!(!game.has_text(" XP") && !game.has_text("You won"));
        game.locate_text("Nothing is kept");
    }
    assert_eq!(game.get_resource::<Progress>().xp.len(), 0);
}

#[test]
fn results_ignore_repeated_fight_input_and_then_accept_it() {
    let inputs: [(&str, fn(&mut Game, Vec2)); 5] = [
        ("Space", |game, _| game.tap_key(KeyCode::Space)),
        ("A", |game, _| game.tap_pad_button(GamepadButton::South)),
        ("B", |game, _| game.tap_pad_button(GamepadButton::East)),
        ("touch", Game::tap_screen),
        ("click", Game::click_at),
    ];
    let mut game = kill_first_enemy();
    game.wait_for_results();
    let next_button = game.locate_text("Next");
    for (name, press) in inputs {
        let level = game.get_resource::<Campaign>().0[0].level.clone();
        let fight = StartFight::new(level, Origin::Chapter("one"));
        game.app.world_mut().write_message(fight);
        game.set_frame_rate(30);
        game.run_frames(3);
        attack_until_victory(&mut game);
        while game.get_ui_state().0 == Screen::Fight {
            press(&mut game, vec2(900.0, 400.0));
        }
        // Every press takes 5 to 8 frames, so these last from 1.2 to 1.9 s.
        for _ in 0..7 {
            let position = game.get_text_rect("Next").map(|rect| rect.center());
            press(&mut game, position.unwrap_or(next_button));
            assert_eq!(game.get_ui_state().0, Screen::Results, "{name}");
        }
        game.run_frames(30);
        let position = game.locate_text("Next");
        press(&mut game, position);
        assert_ne!(game.get_ui_state().0, Screen::Results, "{name}");
    }
}

#[test]
fn key_held_since_fight_activates_no_button() {
    let mut game = kill_first_enemy();
    for _ in 0..80 {
        game.set_key(KeyCode::Space, true);
        game.run_frames(1);
    }
    game.locate_text("You won: Prize Axe");
}

#[test]
fn replay_returns_to_originating_results() {
    let mut game = kill_first_enemy();
    game.wait_for_results();
    let progress = game.get_resource::<Progress>().clone();
    game.click_text("Save replay");
    for is_left_early in [false, true] {
        game.click_text("Replay");
        assert_eq!(game.get_ui_state().0, Screen::Fight);
        if is_left_early {
            game.tap_key(KeyCode::Escape);
            game.click_text("Back to the results");
        }
        game.wait_for_results();
        for text in ["Next", "You won: Prize Axe", "Swords +9000 XP"] {
            game.locate_text(text);
        }
        game.click_text("Saved");
    }
    assert_eq!(replays::list_replays(game.get_resource()).unwrap().len(), 1);
    assert_eq!(game.get_resource::<Progress>(), &progress);

    game.click_text("Retry");
    assert_eq!(*game.get_encounter().pilot(), Pilot::Player);
    game.tap_key(KeyCode::Escape);
    game.click_text("Leave the fight");
    assert_eq!(game.get_ui_state().0, Screen::Campaign);
}

#[test]
fn xp_is_shown_against_saved_level_not_temporary_level() {
    let mut game = start_higher_level_chapter();
    attack_until_victory(&mut game);
    game.wait_for_results();
    // From level 10, 9000 XP is the 8500 of level 11 and 500 more.
    game.locate_text("Swords +9000 XP, now level 11 (level 15 was lent)");
    game.click_text("Leave");
    game.locate_text("Your Swords: 11");
    game.locate_text("500 / ");
}
