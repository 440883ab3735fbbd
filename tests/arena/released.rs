//! Saves written by version 0.1 load without data loss.

use std::{fs, path::Path};

use bevy::prelude::*;
use bevy_fray::{
    arena::{
        Screen,
        editor::Session,
        input::{Action, Binding, BindingSlot, Bindings},
        progress::{ChapterRecord, Progress},
        settings::{Graphics, Settings},
        ui::Toasts,
    },
    rules::elite::EliteSkill,
};

use crate::game::Game;

fn start_with_released_saves() -> Game {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1/saves");
    let game = Game::new();
    fs::create_dir_all(game.directory.path().join("replays")).unwrap();
    for key in [
        "settings.json",
        "controls.json",
        "progress.json",
        "drafts.json",
        "replays/two-zombies-victory-1.replay",
    ] {
        fs::copy(fixtures.join(key), game.directory.path().join(key)).unwrap();
    }
    let game = game.restart_app();
    assert_eq!(
        game.get_resource::<Toasts>()
            .iter_texts()
            .collect::<String>(),
        ""
    );
    game
}

#[test]
fn settings_controls_and_progress_are_loaded() {
    let game = start_with_released_saves();
    let settings = game.get_resource::<Settings>();
    assert_eq!((settings.volume, settings.ui_scale), (0.25, 1.25));
    assert!(settings.reduced_shake && settings.reduced_flashes && settings.fullscreen);
    assert!(!settings.controls_reminder);
    assert_eq!(settings.graphics, Graphics::Low);

    use Binding::{Key, Mouse, Pad};
    for (action, slot, expected) in [
        (Action::Dodge, BindingSlot::Main, Some(Key(KeyCode::KeyG))),
        (
            Action::Block,
            BindingSlot::Main,
            Some(Mouse(MouseButton::Middle)),
        ),
        (
            Action::Attack,
            BindingSlot::Gamepad,
            Some(Pad(GamepadButton::South)),
        ),
        (
            Action::Dodge,
            BindingSlot::Gamepad,
            Some(Pad(GamepadButton::RightTrigger2)),
        ),
        (Action::Up, BindingSlot::Spare, None),
    ] {
        assert_eq!(
            game.get_resource::<Bindings>().get(action, slot),
            expected,
            "{action:?}"
        );
    }

    let progress = game.get_resource::<Progress>();
    let get_best = |chapter: &str| {
        let ChapterRecord { victory, wave, .. } = progress.chapters[chapter];
        (victory, wave)
    };
    assert_eq!(get_best("tutorial"), (Some(41.5), 4));
    assert_eq!(get_best("horde"), (None, 9));
    assert_eq!(progress.xp[&EliteSkill::Swords], 26_212);
    assert_eq!(progress.xp[&EliteSkill::Armor], 9000);
    assert_eq!(progress.bonuses, ["evasion", "flurry"]);
}

#[test]
fn draft_is_restored_in_editor() {
    let mut game = start_with_released_saves();
    game.click_text("Editor");
    let session = game.get_resource::<Session>();
    assert_eq!(session.draft().path, Path::new("level_1.ron"));
    assert!(
        session
            .draft()
            .text
            .starts_with("// A level for bevy_fray.")
    );
    // The starter level has two pillars, and the draft adds one.
    assert_eq!(session.level().unwrap().arena.pillars.len(), 3);
}

#[test]
fn saved_replay_is_listed_and_played() {
    let mut game = start_with_released_saves();
    game.click_text("Replays");
    game.click_text("two zombies victory 1");
    assert_eq!(game.get_ui_state().0, Screen::Fight);
    assert_eq!(game.get_encounter().scenario().level.name, "Two zombies");
}
