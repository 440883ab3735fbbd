//! Hot reloading of a level's files during play.

use std::{fs, path::PathBuf};

use bevy::prelude::*;
use bevy_fray::{
    arena::{Menu, Origin, Screen, StartFight, reload::LevelWatcher},
    combat::Health,
    content::Level,
    encounter::Pilot,
};

use crate::game::Game;

/// In frames per second.
const FRAME_RATE: u32 = 20;

fn format_level(health: u32) -> String {
    format!(
        r#"(
    match_scales: false,
    waves: [(spawns: [(count: 1, who: (speed: 0, tactics: (passive: true),
        mu: (health: {health})))])],
)"#
    )
}

fn create_game_with_files(files: &[(&str, &str)]) -> (Game, PathBuf) {
    let mut game = Game::new();
    game.set_frame_rate(FRAME_RATE);
    fs::create_dir(game.directory.path().join("rules")).unwrap();
    for (name, text) in files {
        fs::write(game.directory.path().join(name), text).unwrap();
    }
    let path = game.directory.path().join(files[0].0);
    (game, path)
}

fn play_files(files: &[(&str, &str)]) -> (Game, PathBuf) {
    let (mut game, path) = create_game_with_files(files);
    let fight = StartFight::new(Level::load(&path).unwrap(), Origin::File(path.clone()));
    game.app.world_mut().write_message(fight);
    game.run_frames(FRAME_RATE);
    (game, path)
}

fn get_enemy(game: &Game) -> (Entity, f64) {
    let entity = game.get_encounter().fighters()[1].entity;
    (entity, game.app.world().get::<Health>(entity).unwrap().max)
}

#[test]
fn every_write_pattern_updates_fighter_within_one_second() {
    let (mut game, path) = play_files(&[("pit.ron", &format_level(100))]);
    let (fighter, _) = get_enemy(&game);
    let assert_unchanged = |game: &mut Game, health| {
        game.run_frames(FRAME_RATE / 2);
        assert_eq!(get_enemy(game), (fighter, health));
        assert!(!game.has_text("last good version"));
    };

    fs::remove_file(&path).unwrap();
    assert_unchanged(&mut game, 100.0);
    fs::write(&path, format_level(200)).unwrap();
    game.run_frames(FRAME_RATE);
    assert_eq!(get_enemy(&game), (fighter, 200.0));

    let draft = path.with_extension("tmp");
    fs::write(&draft, format_level(300)).unwrap();
    fs::rename(draft, &path).unwrap();
    game.run_frames(FRAME_RATE);
    assert_eq!(get_enemy(&game), (fighter, 300.0));

    fs::write(&path, "").unwrap();
    assert_unchanged(&mut game, 300.0);
    fs::write(&path, &format_level(400)[..60]).unwrap();
    game.run_frames(2 * FRAME_RATE);
    assert_eq!(get_enemy(&game), (fighter, 300.0));
    fs::write(&path, format_level(400)).unwrap();
    game.run_frames(FRAME_RATE);
    assert_eq!(get_enemy(&game), (fighter, 400.0));
}

#[test]
fn invalid_file_reports_line_and_keeps_last_valid_level() {
    let (mut game, path) = play_files(&[("pit.ron", &format_level(100))]);
    for (broken, expected) in [
        (format_level(200).replace("health", "helth"), "pit.ron:4:14"),
        (String::new(), "pit.ron"),
    ] {
        let before = game.get_encounter().now();
        fs::write(&path, broken).unwrap();
        game.run_frames(2 * FRAME_RATE);
        game.locate_text(expected);
        game.locate_text("The last good version plays on");
        assert!(game.get_encounter().now() > before + 1.0);
        assert_eq!(get_enemy(&game).1, 100.0);
    }
    fs::write(&path, format_level(100)).unwrap();
    game.run_frames(FRAME_RATE);
    assert!(!game.has_text("last good version"));
}

#[test]
fn rule_data_and_includes_are_watched() {
    let ogre = |health: u32| {
        format!(
            r#"(actors: {{"ogre": (speed: 0, tactics: (passive: true), mu: (health: {health}))}})"#
        )
    };
    let pit = r#"(include: ["cast.ron"], match_scales: false, waves: [(spawns: [(who: "ogre")])])"#;
    let (mut game, path) = play_files(&[("pit.ron", pit), ("cast.ron", &ogre(100))]);
    fs::write(path.with_file_name("cast.ron"), ogre(200)).unwrap();
    game.run_frames(FRAME_RATE);
    assert_eq!(get_enemy(&game).1, 200.0);

    let rules = path.with_file_name("rules").join("heroes.ron");
    fs::write(
        &rules,
        r#"(actors: {"adventurer": (like: "adventurer", level: 44)})"#,
    )
    .unwrap();
    game.run_frames(FRAME_RATE);
    assert_eq!(game.get_hero().level, 44);
    fs::write(&rules, "").unwrap();
    game.run_frames(2 * FRAME_RATE);
    assert_eq!(
        game.get_hero().level,
        44,
        "a truncated file is not yet whole"
    );
    fs::remove_file(rules).unwrap();
    game.run_frames(FRAME_RATE);
    assert_eq!(game.get_hero().level, 20);
}

#[test]
fn unfocused_game_reloads_and_stays_paused() {
    let (mut game, path) = play_files(&[("pit.ron", &format_level(100))]);
    game.set_focus(false);
    game.run_frames(3);
    fs::write(&path, format_level(200)).unwrap();
    game.run_frames(FRAME_RATE);
    assert_eq!(get_enemy(&game).1, 200.0);

    let seed = game.get_encounter().seed();
    fs::write(&path, format_level(200).replace("count: 1", "count: 3")).unwrap();
    game.run_frames(FRAME_RATE);
    assert_eq!(
        (
            game.get_encounter().enemy_count(),
            game.get_encounter().seed()
        ),
        (3, seed)
    );
    assert_eq!(game.get_ui_state(), (Screen::Fight, Menu::Pause));
}

#[test]
fn initially_invalid_level_loads_after_fix() {
    let (mut game, path) =
        create_game_with_files(&[("pit.ron", &format_level(100).replace("count", "cuont"))]);
    game.app.insert_resource(LevelWatcher::with_pending_fight(
        path.clone(),
        Some(7),
        Pilot::Player,
    ));
    game.run_frames(FRAME_RATE);
    game.locate_text("pit.ron:3:24");
    game.locate_text("did you mean `count`");

    fs::write(&path, format_level(100)).unwrap();
    game.run_frames(FRAME_RATE);
    assert_eq!(game.get_ui_state(), (Screen::Fight, Menu::Closed));
    assert_eq!(
        (game.get_encounter().seed(), get_enemy(&game).1),
        (7, 100.0)
    );
    fs::write(&path, format_level(200)).unwrap();
    game.run_frames(FRAME_RATE);
    assert_eq!(get_enemy(&game).1, 200.0);
}
