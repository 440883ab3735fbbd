//! Editor drafts persist across restarts, concurrent instances, renames and failed writes.

use std::fs;

use bevy::prelude::*;
use bevy_fray::arena::editor::{Draft, Session, import_level};

use crate::{
    editor_input::{get_text, open_session, press_shortcut, type_text},
    game::Game,
};

/// The frame count of one synchronization with storage.
const SYNC_FRAMES: u32 = 35;

fn set_text(game: &mut Game, text: &str) {
    let mut session = game.app.world_mut().resource_mut::<Session>();
    session.set_text(&default(), text.into());
    game.run_frames(1);
}

fn create_draft(game: &mut Game, name: &str, text: &str) {
    open_session(game, Session::from_text(name, "()"));
    set_text(game, text);
}

/// Returns the text of every stored draft, sorted.
fn read_stored_texts(game: &Game) -> Vec<String> {
    let files = fs::read_dir(game.directory.path().join("drafts")).unwrap();
    let mut texts = Vec::from_iter(files.map(|file| {
        let json = fs::read(file.unwrap().path()).unwrap();
        let json: serde_json::Value = serde_json::from_slice(&json).unwrap();
        json["data"]["draft"]["text"].as_str().unwrap().to_owned()
    }));
    texts.sort();
    texts
}

fn rename_level(game: &mut Game, old_name: &str, new_name: &str) {
    game.click_text(old_name);
    press_shortcut(game, &[KeyCode::ControlLeft], KeyCode::KeyA);
    type_text(game, new_name);
}

#[test]
fn two_instances_sync_drafts_and_keep_conflicting_versions() {
    let mut first = Game::new();
    let mut second = Game::from_directory(first.directory.clone());
    create_draft(&mut first, "shared.ron", "() // 1");
    first.run_frames(SYNC_FRAMES);
    second.click_text("Editor");
    assert_eq!(get_text(&second), "() // 1");

    set_text(&mut second, "() // 2");
    second.run_frames(SYNC_FRAMES);
    first.run_frames(SYNC_FRAMES);
    assert_eq!(get_text(&first), "() // 2");
    assert_eq!(read_stored_texts(&first), ["() // 2"]);

    set_text(&mut first, "() // first");
    set_text(&mut second, "() // second");
    for _ in 0..2 {
        first.run_frames(SYNC_FRAMES);
        second.run_frames(SYNC_FRAMES);
    }
    assert_eq!(
        [get_text(&first), get_text(&second)],
        ["() // first", "() // second"]
    );
    assert_eq!(read_stored_texts(&first), ["() // first", "() // second"]);
    first.click_text("Open");
    first.locate_text("shared.ron (2)");
}

#[test]
fn rename_persists_without_overwriting_other_draft() {
    let mut game = Game::new();
    let path = game
        .directory
        .path()
        .join("taken.ron")
        .display()
        .to_string();
    create_draft(&mut game, &path, "() // taken");
    create_draft(&mut game, "other.ron", "() // other");
    rename_level(&mut game, "other.ron", &path);

    let mut game = game.restart_app();
    game.click_text("Editor");
    game.locate_text(&path);
    game.click_text("Save");
    game.run_frames(SYNC_FRAMES);
    assert_eq!(fs::read_to_string(&path).unwrap(), "() // other");
    assert_eq!(read_stored_texts(&game), ["() // taken"]);
}

#[test]
fn large_legacy_drafts_are_all_migrated() {
    let mut game = Game::new();
    let texts =
        ['a', 'b', 'c'].map(|letter| format!("() // {}", letter.to_string().repeat(600_000)));
    let legacy_drafts = [("a.ron", &texts[0]), ("b.ron", &texts[1])].map(|(name, text)| Draft {
        path: name.into(),
        text: text.clone(),
        saved: None,
    });
    let legacy_path = game.directory.path().join("drafts.json");
    let legacy = serde_json::json!({ "version": 1, "data": legacy_drafts });
    fs::write(&legacy_path, legacy.to_string()).unwrap();
    game.click_text("Editor");
    assert!(get_text(&game) == texts[1], "the latest draft opens");
    for _ in 0..2 {
        import_level(game.app.world_mut(), "a.ron".into(), texts[2].clone());
    }

    let mut game = game.restart_app();
    assert!(read_stored_texts(&game) == texts);
    assert!(!legacy_path.exists());
    game.click_text("Editor");
    assert!(get_text(&game) == texts[2]);
    assert!(!game.has_text("damaged"));
}

#[test]
fn failed_draft_write_is_reported_and_retried() {
    let mut game = Game::new();
    let blocking_file = game.directory.path().join("drafts");
    create_draft(&mut game, "a.ron", "()");
    fs::write(&blocking_file, "").unwrap();
    set_text(&mut game, "() // a");
    game.wait_until(|game| game.has_text("Not stored"));
    assert!(!game.has_text("kept as a draft"));

    create_draft(&mut game, "b.ron", "() // b");
    fs::remove_file(&blocking_file).unwrap();
    game.wait_until(|game| game.has_text("could now be saved"));
    game.locate_text("kept as a draft");
    assert_eq!(read_stored_texts(&game), ["() // a", "() // b"]);
}

#[test]
fn discard_removes_one_draft_and_restore_recovers_it() {
    let mut game = Game::new();
    create_draft(&mut game, "open.ron", "() // open");
    game.run_frames(SYNC_FRAMES);
    game.click_text("Open");
    game.click_text("Discard");
    game.run_frames(SYNC_FRAMES);
    assert!(read_stored_texts(&game).is_empty());
    assert_ne!(get_text(&game), "() // open");
    game.click_text("Restore");
    game.click_text("open.ron");
    assert_eq!(get_text(&game), "() // open");

    create_draft(&mut game, "later.ron", "() // later");
    game.click_text("Open");
    let position = game.locate_text("Discard");
    game.click_at(position);
    game.click_at(position);
    assert_eq!(read_stored_texts(&game.restart_app()), ["() // later"]);
}
