//! Levels, rule data and replays stored by version 0.1 still load without loss.

use std::path::{Path, PathBuf};

use bevy_fray::{
    content::{Level, LevelFile, Shape, document::Disk},
    encounter::{Replay, Scenario, Verdict},
};

fn get_fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/v1")
        .join(name)
}

#[test]
fn level_loads_with_include_and_rules_directory() {
    let level = Level::load(get_fixture("project/smithy.ron")).unwrap();
    assert_eq!(level.name, "Smithy of Añil");
    assert_eq!((level.start, level.time_limit), ([1.0, 4.0], 300.0));
    assert_eq!(level.rules.elite.max_health, 1e6);
    assert_eq!(level.goals.seconds, Some([10.0, 200.0]));
    assert_eq!(level.arena.pillars[1].radius, 1.5);
    assert_eq!(level.arena.water[0].at, [0.0, 7.0]);
    assert_eq!((level.hero.level, level.hero.bonuses.len()), (40, 2));
    assert_eq!(level.allies[0].who.level, 40);

    let imps = &level.waves[0].spawns[0];
    assert_eq!(
        (&*imps.who.name, imps.who.speed, imps.count),
        ("Imp", 5.5, 4)
    );

    let smith = &level.waves[1].spawns[0].who;
    assert_eq!((smith.boss, smith.health_multiplier), (true, 20.0));
    let ring = &smith.abilities[1].strikes[0];
    let expected_shape = Shape::Ring {
        inner: 2.5,
        outer: 7.0,
    };
    assert_eq!(ring.shape, expected_shape);
    assert_eq!(&*ring.inflicts[0].name, "Scorched");
    let phase = &smith.phases[0];
    assert_eq!(phase.abilities.as_ref().unwrap()[1].cooldown, 5.0);
    assert_eq!(phase.reinforcements.as_ref().unwrap()[0].amount, 2);
}

#[test]
fn exported_levels_and_rule_data_load() {
    let mut level_count = 0;
    for entry in get_fixture("export").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_file() {
            let level = Level::load(&path).unwrap_or_else(|problems| panic!("{problems}"));
            assert!(Scenario::new(level).blueprints().len() > 1, "{path:?}");
            level_count += 1;
        }
    }
    assert_eq!(level_count, 13);

    let path = get_fixture("export/duel.ron");
    let file = LevelFile::from_text(path, r#"(rules: "campaign", hero: "dark_knight")"#, &Disk);
    let level = file.load().unwrap().level;
    assert_eq!(
        (level.rules.elite.max_health, level.rules.elite.xp_rate),
        (1e8, 25.0)
    );
    let table = level.hero.character.unwrap().adjustments;
    let row = &table.classes["dark_knight"].none.base;
    assert_eq!((row.to_monsters, row.get_matchup("elf")), (1.439, 0.985));
}

#[test]
fn replay_reproduces_recorded_ending() {
    let replay = Replay::load(get_fixture("saves/replays/two-zombies-victory-1.replay")).unwrap();
    assert_eq!((&*replay.level.name, replay.seed), ("Two zombies", 1));
    let zombies = &replay.level.waves[0].spawns[0];
    assert_eq!((zombies.who.level, zombies.count), (18, 2));
    assert!(replay.level.match_scales);
    assert_eq!(replay.level.rules.elite.max_health, 2048.0);
    let inputs = &replay.input.as_ref().unwrap().changes;
    assert!(inputs.iter().any(|(_, input)| input.dodge));

    let recorded = replay.ending.unwrap();
    assert_eq!(recorded.verdict, Verdict::Victory);
    let played = bevy_fray::encounter::Simulator::new().run([replay.to_setup()]);
    assert_eq!(played[0].ending, recorded);
}
