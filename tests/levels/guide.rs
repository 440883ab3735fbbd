//! The examples in the designer's guides.

use std::collections::BTreeMap;
use std::path::PathBuf;

use bevy_fray::content::LevelFile;

#[test]
fn guide_examples_load_without_warnings() {
    let pages = [
        include_str!("../../docs/designing.md"),
        include_str!("../../docs/stats-and-triggers.md"),
        include_str!("../../docs/look.md"),
        include_str!("../../docs/classes.md"),
    ];
    let blocks = pages.iter().flat_map(|page| page.split("```ron").skip(1));
    let examples: Vec<&str> = blocks
        .map(|block| block.split("```").next().unwrap())
        .collect();
    let pack = examples
        .iter()
        .find(|text| !text.contains("waves"))
        .unwrap();
    let files = BTreeMap::from([(PathBuf::from("pack.ron"), pack.to_string())]);
    for text in examples {
        let problems = LevelFile::from_text("example.ron", text, &files).collect_diagnostics();
        assert!(problems.is_empty(), "{problems}");
    }
}
