//! Application of the active table to levels.

use bevy_fray::balance::history::{ActiveTable, Round, Store, StoreError, TableSource};
use bevy_fray::balance::{Lab, Timestamp};
use bevy_fray::content::{Actor, Level, class::AdjustmentTable};

const LEVEL: &str = r#"(
    hero: "elf",
    waves: [(spawns: [
        (who: (like: "zombie", reinforcements: [(who: "slayer")])),
        (who: (like: "summoner", character: (adjustments: "own"))),
    ])],
    adjustments: {"own": (classes: {"summoner": (none: (base: (to_players: 3)))})},
)"#;

/// Records version 2, in which the Elf deals seven times the damage to players.
fn record_version(store: &Store) -> AdjustmentTable {
    let rules = Lab::standard().table;
    let mut table = rules.clone();
    table.classes.get_mut("elf").unwrap().own.base.to_players = 7.0;
    let round =
        Round::from_calibration(rules.clone(), table.clone(), vec![], Timestamp::UNIX_EPOCH);
    let recorded = store
        .update_history(|history| Ok::<_, StoreError>(history.record_round(&rules, round).number));
    assert_eq!(recorded.unwrap(), 2);
    table
}

fn get_table(actor: &Actor) -> &AdjustmentTable {
    &actor.character.as_ref().unwrap().adjustments
}

#[test]
fn active_table_applies_to_characters_without_custom_table() {
    let store = Store::in_memory();
    let expected = record_version(&store);
    let active = ActiveTable::new(&store.load().unwrap(), &store);
    let original = Level::from_ron(LEVEL).unwrap();
    let mut level = original.clone();
    for _ in 0..2 {
        let source = active.apply_to_level(&mut level).unwrap();
        assert_eq!(
            source.without_path().to_string(),
            "Balance table: version 2."
        );
        let spawns = &level.waves[0].spawns;
        assert_eq!(*get_table(&level.hero), expected);
        assert_eq!(*get_table(&spawns[0].who.reinforcements[0].who), expected);
        assert_eq!(spawns[1], original.waves[0].spawns[1]);
    }

    let mut own = original.waves[0].spawns[1].who.clone();
    assert_eq!(
        active.apply_to_actor(&mut own),
        Some(TableSource::default())
    );
    assert_eq!(active.apply_to_level(&mut Level::default()), None);
}

#[test]
fn level_file_uses_history_in_its_directory() {
    let directory = tempfile::tempdir().unwrap();
    let level_path = directory.path().join("level.ron");
    std::fs::write(&level_path, LEVEL).unwrap();
    assert_eq!(ActiveTable::load_beside(&level_path).unwrap(), None);

    let expected = record_version(&Store::at(directory.path().join(Store::FILE_NAME)));
    let mut level = Level::load(&level_path).unwrap();
    let active = ActiveTable::load_beside(&level_path).unwrap().unwrap();
    let source = active.apply_to_level(&mut level).unwrap();
    assert!(source.history.unwrap().ends_with(Store::FILE_NAME));
    assert_eq!(*get_table(&level.hero), expected);
}
