//! `--set`, `--vs-set` and `--sweep`: preserved values and unused overrides.

use bevy_fray::content::{Character, Level, LevelFile, document::NoFiles};
use serde_json::json;

use crate::{create_directory, run_fray, run_json};

const RAT_LEVEL: &str = r#"(time_limit: 5, waves: [(spawns: [(who: (like: "rat", level: 3))])])"#;
const ELF_LEVEL: &str = r#"(
    time_limit: 5,
    actors: {"archer": (character: (class: "elf"))},
    hero: "archer",
    waves: [(spawns: [(who: (like: "archer", character: (level: 200)))])],
)"#;

fn load_with_settings(text: &str, settings: &[(&str, &str)]) -> Level {
    let mut file = LevelFile::from_text("a.ron", text, &NoFiles);
    for (path, value) in settings {
        file.set(&path.parse().unwrap(), value).unwrap();
    }
    file.load().unwrap().level
}

fn get_characters(level: &Level) -> [&Character; 2] {
    [&level.hero, &level.waves[0].spawns[0].who].map(|actor| actor.character.as_ref().unwrap())
}

#[test]
fn stat_override_preserves_other_build_points() {
    let plain = load_with_settings(ELF_LEVEL, &[]);
    let changed = load_with_settings(
        ELF_LEVEL,
        &[("actors.archer.character.points.agility", "1600")],
    );
    for (before, after) in get_characters(&plain)
        .into_iter()
        .zip(get_characters(&changed))
    {
        let mut expected = before.allocate_points();
        assert!(expected.strength > 0);
        expected.agility = 1600;
        assert_eq!(after.allocate_points(), expected);
    }

    // The default build uses the final level, regardless of the order of the settings.
    let settings = [
        ("hero.character.points.energy", "0"),
        ("hero.character.level", "200"),
    ];
    let mut expected = get_characters(&plain)[1].allocate_points();
    expected.energy = 0;
    assert_eq!(
        get_characters(&load_with_settings(ELF_LEVEL, &settings))[0].allocate_points(),
        expected
    );
}

#[test]
fn explicit_points_replace_default_allocation() {
    let text = ELF_LEVEL.replace(r#""elf""#, r#""elf", points: (vitality: 900)"#);
    let level = load_with_settings(&text, &[("hero.character.points.agility", "50")]);
    assert_eq!(
        get_characters(&level)[0].allocate_points().to_array(),
        [0, 50, 900, 0, 0]
    );
}

#[test]
fn stat_override_with_default_value_gives_identical_runs() {
    let agility = get_characters(&load_with_settings(ELF_LEVEL, &[]))[0]
        .allocate_points()
        .agility;
    let directory = create_directory(&[("a.ron", ELF_LEVEL)]);
    let setting = format!("hero.character.points.agility={agility}");
    let result = run_json(
        &directory,
        &format!("sim a.ron --runs 2 --vs-set {setting}"),
    );
    assert_eq!(result["identical_runs"], true);
    let result = run_json(
        &directory,
        &format!("sim a.ron --runs 2 --sweep {setting},1"),
    );
    let plain = run_json(&directory, "sim a.ron --runs 2");
    assert_eq!(result["sweep"][0]["damage_dealt"], plain["damage_dealt"]);
    assert_eq!(result["identical_runs"], false);
}

#[test]
fn field_override_preserves_implicit_sibling_fields() {
    let text = r#"(
        hero: (character: (class: "dark_lord")),
        waves: [(spawns: [(who: (mob: (normalized: true), phases: [(at: 0.5)]))])],
    )"#;
    let plain = load_with_settings(text, &[]).hero.character.unwrap();
    let level = load_with_settings(
        text,
        &[
            ("hero.character.mount.level", "7"),
            ("hero.character.gear.name", "\"Renamed\""),
            (
                "hero.character.adjustments.classes.elf.own.base.to_monsters",
                "2",
            ),
            ("waves[0].spawns[0].who.phases[0].mob.scaled", "true"),
        ],
    );
    let changed = level.hero.character.as_ref().unwrap();
    let mut mount = plain.class.mount.clone().unwrap();
    mount.level = Some(7);
    assert_eq!(changed.mount, Some(mount));
    let mut gear = plain.gear.clone();
    gear.name = "Renamed".into();
    assert_eq!(changed.gear, gear);
    assert_eq!(
        changed.adjustments.classes["dark_lord"],
        plain.adjustments.classes["dark_lord"]
    );
    let mob = level.waves[0].spawns[0].who.phases[0].mob.as_ref().unwrap();
    assert!(mob.normalized && mob.scaled);

    let [by_name, by_like] = ["hero.character.mount", "hero.character.mount.like"]
        .map(|path| load_with_settings(text, &[(path, "\"fenrir\"")]));
    assert!(by_name == by_like);
}

#[test]
fn unused_override_is_reported() {
    let directory = create_directory(&[("a.ron", RAT_LEVEL)]);
    for (path, value) in [
        ("actors.skeleton.speed", "2"),
        ("actors.rat.level", "9"),
        ("abilities.unused", "(range:3)"),
        ("include", r#"["more.ron"]"#),
        ("version", "1"),
    ] {
        for (command, flag, status) in [
            ("sim a.ron --runs 1", "--set", 0),
            ("explain a.ron", "--set", 0),
            ("sim a.ron --runs 1", "--vs-set", 1),
            ("sim a.ron --runs 1", "--sweep", 1),
        ] {
            let output = run_fray(
                directory.path(),
                &format!("{command} --json {flag} {path}={value}"),
            );
            let expected = format!("`{flag} {path}` has no effect");
            assert!(
                output.status == status && output.stderr.contains(&expected),
                "{output:?}"
            );
            assert_eq!(output.stdout.contains(&expected), status == 0, "{output:?}");
        }
    }
}

#[test]
fn effective_override_has_no_warning() {
    let directory = create_directory(&[("a.ron", RAT_LEVEL)]);
    for flags in [
        "--set time_limit=5",
        "--set actors.rat.speed=2",
        "--set waves[0].spawns[0].who.like=zombie",
        "--set actors.imp=(speed:1) --vs-set waves[0].spawns[0].who=imp",
        "--set hero.level=22 --vs-set hero.level=24",
    ] {
        let output = run_fray(directory.path(), &format!("sim a.ron --runs 1 {flags}"));
        assert!(
            output.status == 0 && !output.stderr.contains("no effect"),
            "{output:?}"
        );
    }
    let same = run_fray(directory.path(), "sim a.ron --runs 2 --vs-set time_limit=5");
    assert!(same.stdout.contains("B is the same level as A"), "{same:?}");
    assert!(!same.stdout.contains("no clear difference"), "{same:?}");
}

#[test]
fn overrides_accept_rust_number_literals() {
    let level = r#"(hero: (speed: 5., health_multiplier: 1_0.0f64),
        waves: [(pause: .5, spawns: [(who: "rat", count: 2u32)])])"#;
    let directory = create_directory(&[("a.ron", level)]);
    let result = run_json(&directory, "sim a.ron --runs 1 --set hero.level=0x14");
    assert_eq!(result["victories"], 1);
    for (values, expected) in [(".5,2u8", [0.5, 2.0]), ("0x2..3u32", [2.0, 3.0])] {
        let result = run_json(
            &directory,
            &format!("sim a.ron --runs 1 --sweep hero.speed={values}"),
        );
        let swept = [0, 1].map(|index| result["sweep"][index]["value"].as_f64());
        assert_eq!(json!(swept), json!(expected));
    }
}
