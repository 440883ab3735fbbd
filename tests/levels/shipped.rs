//! The embedded levels and rule data.

use std::collections::BTreeSet;

use bevy_fray::content::document::{Document, find_out_of_range, list_embedded_rules};
use bevy_fray::content::{Level, LevelFile, TABLES, check_rule_data};

use crate::schema::{Schema, parse_node};

#[test]
fn embedded_content_loads_without_warnings() {
    let warnings = check_rule_data().unwrap();
    assert!(warnings.is_empty(), "{warnings}");
    for name in Level::embedded_names() {
        let problems = LevelFile::embedded(name).unwrap().collect_diagnostics();
        assert!(problems.is_empty(), "{problems}");
    }
}

#[test]
fn rule_entry_names_are_unique() {
    let mut seen = BTreeSet::new();
    for (file, text) in list_embedded_rules() {
        let root = parse_node(text);
        for table in TABLES {
            for entry in root
                .get(table.name)
                .into_iter()
                .flat_map(|table| table.get_entries())
            {
                assert!(
                    seen.insert((table.name, entry.name.clone())),
                    "{} again in {file}",
                    entry.name
                );
            }
        }
    }
}

#[test]
fn level_round_trips_through_ron() {
    for name in Level::embedded_names() {
        let level = Level::embedded(name).unwrap();
        let text = ron::to_string(&level).unwrap();
        assert!(Level::from_ron(&text).unwrap() == level, "{name}");
    }
}

#[test]
fn every_default_is_in_range() {
    for known in Schema::from_level_type().types {
        if let Ok(level) = known.template.read_level("()", &Document::new(TABLES)) {
            let found = find_out_of_range(&level);
            assert!(found.is_empty(), "{found:#?}");
        }
    }
}
