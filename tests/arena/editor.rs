//! The editor preserves a file's comments, entry names and external changes.

use std::fs;

use bevy::prelude::*;
use bevy_fray::{
    arena::{Menu, Screen, editor::Session},
    content::{Level, Shape, document::Path, rule_data},
    stats::{Condition, Modifier},
};

use crate::game::Game;

const TEXT: &str = r#"// A note at the top.
(
    actors: {
        "chief": (like: "brute", level: 12), // mine
    },
    waves: [
        // The first wave.
        (spawns: [(who: "rat", count: 2), (who: "chief"), (who: "golem")]),
    ],
)
"#;

/// Applies `change` at `path`, asserts that the text parses to the changed level, and returns the
/// text.
fn apply_edit(path: &str, change: impl FnOnce(&mut Level)) -> String {
    let mut session = Session::from_text("test.ron", TEXT);
    let mut level = session.level().unwrap().clone();
    change(&mut level);
    session.apply_edit(&path.parse().unwrap(), &level).unwrap();
    assert!(
        session.level() == Some(&level),
        "{}\n{}",
        session.draft().text,
        session.problems()
    );
    session.draft().text.clone()
}

#[test]
fn edit_changes_only_target_field() {
    let moved = apply_edit("waves[0].spawns[0].at", |level| {
        level.waves[0].spawns[0].at = Some([3.0, -1.5])
    });
    assert_eq!(moved, TEXT.replace("count: 2)", "count: 2, at: (3, -1.5))"));

    let tougher = apply_edit("waves[0].spawns[0].who.level", |level| {
        level.waves[0].spawns[0].who.level = 30
    });
    assert_eq!(
        tougher,
        TEXT.replace(r#"who: "rat""#, r#"who: (like: "rat", level: 30)"#)
    );

    let fewer = apply_edit("waves[0].spawns", |level| {
        drop(level.waves[0].spawns.remove(1))
    });
    assert_eq!(fewer, TEXT.replace(r#"(who: "chief"), "#, ""));
}

#[test]
fn edit_of_local_actor_updates_its_definition() {
    let text = apply_edit("waves[0].spawns[1].who.level", |level| {
        level.waves[0].spawns[1].who.level = 15
    });
    assert_eq!(text, TEXT.replace("level: 12", "level: 15"));
}

#[test]
fn inherited_list_is_written_as_entry_names() {
    let text = apply_edit("waves[0].spawns[2].who.abilities", |level| {
        level.waves[0].spawns[2]
            .who
            .abilities
            .push(rule_data().entry("abilities", "frost_cone").unwrap());
    });
    assert!(
        text.contains(r#"(like: "golem", abilities: ["cleave", "shockwave", "frost_cone"])"#),
        "{text}"
    );

    let text = apply_edit(
        "waves[0].spawns[2].who.abilities[0].strikes[0].shape.length",
        |level| {
            level.waves[0].spawns[2].who.abilities[0].strikes[0].shape = Shape::Cone {
                length: 9.0,
                degrees: 130.0,
            };
        },
    );
    assert!(text.len() < TEXT.len() + 200, "{text}");
}

#[test]
fn edit_inserts_phases_rules_and_spawns() {
    let text = apply_edit("waves[0].spawns[2].who.phases", |level| {
        level.waves[0].spawns[2].who.phases.push(default())
    });
    assert!(text.contains("phases: [()]"), "{text}");
    let text = apply_edit("rules.elite.max_health", |level| {
        level.rules.elite.max_health = 5000.0
    });
    assert!(
        text.contains("rules: (elite: (max_health: 5000))"),
        "{text}"
    );
    let text = apply_edit("allies", |level| {
        level.allies.push(bevy_fray::content::Spawn {
            who: rule_data().entry("actors", "elf").unwrap(),
            ..default()
        });
    });
    assert!(text.contains(r#"allies: [(who: "elf")]"#), "{text}");
}

#[test]
fn selected_theme_is_written_by_name() {
    let text = apply_edit("arena.theme", |level| {
        level.arena.theme = rule_data().entry("themes", "forge").unwrap();
    });
    assert!(text.contains(r#"arena: (theme: "forge")"#), "{text}");
}

#[test]
fn drag_is_single_undo_step() {
    let mut session = Session::from_text("test.ron", TEXT);
    for x in [1.0, 2.0, 3.0] {
        let level = Level {
            start: [x, 0.0],
            ..session.level().unwrap().clone()
        };
        session
            .apply_edit(&"start".parse().unwrap(), &level)
            .unwrap();
    }
    session.undo_edit();
    assert_eq!(
        (&*session.draft().text, session.is_modified()),
        (TEXT, false)
    );
    session.redo_edit();
    assert_eq!(session.level().unwrap().start, [3.0, 0.0]);
}

#[test]
fn save_never_overwrites_unread_file() {
    let directory = tempfile::tempdir().unwrap();
    let [ours, other, free] =
        ["ours.ron", "other.ron", "free.ron"].map(|name| directory.path().join(name));
    for path in [&ours, &other] {
        fs::write(path, TEXT).unwrap();
    }
    let mut session = Session::open(&ours).unwrap();
    session.set_text(&default(), "(name: \"One\")".into());
    session.save_as(&ours).unwrap();
    assert_eq!(fs::read_to_string(&ours).unwrap(), "(name: \"One\")");

    fs::write(&ours, "(name: \"Theirs\")").unwrap();
    assert!(
        session
            .save_as(&ours)
            .unwrap_err()
            .cause
            .contains("changed on disk")
    );
    assert!(
        session
            .save_as(&other)
            .unwrap_err()
            .cause
            .contains("exists already")
    );
    session.save_as(&free).unwrap();
    let texts = [ours, other, free].map(|path| fs::read_to_string(path).unwrap());
    assert_eq!(texts, ["(name: \"Theirs\")", TEXT, "(name: \"One\")"]);
}

#[test]
fn added_pillar_persists_and_playtest_key_starts_level() {
    let mut game = Game::new();
    game.click_text("Editor");
    game.click_text("Pillar");
    game.move_cursor(Vec2::new(300.0, 480.0));
    for down in [true, false] {
        game.run_frames(1);
        game.set_mouse_button(MouseButton::Left, down);
    }
    game.run_frames(3);

    let mut game = game.restart_app();
    game.click_text("Editor");
    game.tap_key(KeyCode::KeyP);
    assert_eq!(game.get_ui_state(), (Screen::Fight, Menu::Closed));
    // The starter level has two pillars.
    assert_eq!(game.get_encounter().scenario().level.arena.pillars.len(), 3);
}

#[test]
fn symbols_and_nested_conditions_are_written_as_ron() {
    let text = apply_edit("hero.resistances", |level| {
        level.hero.resistances.insert("fire".into(), 0.5);
    });
    assert!(text.contains(r#"{"fire": 0.5}"#), "{text}");

    let text = apply_edit("hero.modifiers", |level| {
        let condition = Condition::Not(vec![Condition::AtLeast(1.0.into(), 2.0.into())]);
        let modifier = Modifier::resist("fire", 0.5).with_condition(condition);
        level.hero.modifiers.push(modifier);
    });
    assert!(
        text.contains(r#"element: "fire", when: [Not([AtLeast("#),
        "{text}"
    );
}

#[test]
fn edit_updates_entry_with_symbol_key() {
    let text = r#"(practice: true, hero: (like: "adventurer", resistances: {"fire": 0.5}))"#;
    let mut session = Session::from_text("test.ron", text);
    let mut level = session.level().unwrap().clone();
    level.hero.resistances.insert("fire".into(), 0.25);
    let path = Path::root().with_field("hero").with_field("resistances");
    session.apply_edit(&path.with_key("fire"), &level).unwrap();
    assert_eq!(session.draft().text, text.replace("0.5", "0.25"));
}
