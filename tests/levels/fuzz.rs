//! Property tests on mutated files: loading, editing and importing never panic.
//!
//! `FUZZ_ROUNDS=100` multiplies the number of cases by 100, here and in `any_level`.

use std::cell::Cell;
use std::ops::Range;

use bevy_fray::content::LevelFile;
use bevy_fray::content::document::{NoFiles, Path, edit};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::Union;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::import::{KEEPER, import_boss};

const LEVEL: &str = include_str!("../../assets/starter.ron");
const FRAGMENTS: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ":",
    ": ",
    "\"",
    "'",
    "\\",
    "//",
    "/*",
    "#",
    "#![",
    "\n",
    "\r",
    "\t",
    "- ",
    "&a ",
    "*a",
    "<<: ",
    "!!",
    "|",
    ">",
    "? ",
    "---\n",
    "=",
    "é",
    "\u{feff}",
    "💀",
    "\0",
    "\\u{",
    "r#\"",
    "b'",
    "0x",
    "-",
    "0",
    ".5",
    "1e999",
    "NaN",
    "99999999999999999999999999999999999999999",
    "Some(",
    "None",
    "Named(\"rage\")",
    "Not([",
    "target.",
    "like: \"captain\",",
    "keeper.yml",
];

/// Runs `test` on `case_count` seeded values of `strategy`, and shrinks a value on which it panics.
/// Returns the fraction of cases for which `test` returns `true`.
#[track_caller]
pub fn check_property<S: Strategy>(
    case_count: u32,
    strategy: S,
    test: impl Fn(S::Value) -> bool,
) -> f64 {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(1, |rounds| rounds.parse::<u32>().unwrap());
    let cases = case_count * rounds;
    let mut runner = TestRunner::new(ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 4096,
        ..ProptestConfig::default()
    });
    let true_count = Cell::new(0);
    let result = runner.run(&strategy, |value| {
        true_count.set(true_count.get() + u32::from(test(value)));
        Ok(())
    });
    if let Err(error) = result {
        panic!("{error}");
    }
    f64::from(true_count.get()) / f64::from(cases)
}

/// A relative start position, and a length in bytes.
type Selection = (Index, usize);

#[derive(Clone, Debug)]
enum Replacement {
    Fragment(&'static str),
    Copy(Selection),
}

fn resolve_selection(text: &str, (start, length): Selection) -> Range<usize> {
    let start = text.floor_char_boundary(start.index(text.len() + 1));
    start..text.floor_char_boundary(start + length)
}

/// Generates `original` with one to three ranges deleted or replaced.
fn generate_mutations(original: &'static str) -> impl Strategy<Value = String> {
    let selection = |max_length: usize| (any::<Index>(), 0..=max_length);
    let mutation = prop_oneof![
        1 => (selection(3), Just(Replacement::Fragment(""))),
        1 => (selection(400), Just(Replacement::Fragment(""))),
        2 => (selection(3), selection(40).prop_map(Replacement::Copy)),
        4 => (selection(3), select(FRAGMENTS).prop_map(Replacement::Fragment)),
    ];
    vec(mutation, 1..4).prop_map(move |mutations| {
        let mut text = original.to_owned();
        for (target, replacement) in mutations {
            let replacement = match replacement {
                Replacement::Fragment(fragment) => fragment.to_owned(),
                Replacement::Copy(source) => text[resolve_selection(&text, source)].to_owned(),
            };
            text.replace_range(resolve_selection(&text, target), &replacement);
        }
        text
    })
}

#[test]
fn mutated_level_loads_or_reports_problems() {
    const PATHS: &[&str] = &[
        "name",
        "hero.level",
        "waves[0].spawns[1].who.speed",
        "actors[\"captain\"].phases[0]",
        "waves",
        "hero.pools[\"rage\"].max",
        "hero.triggers[1].when[0][1]",
    ];
    let levels = [LEVEL, crate::triggers::LEVEL];
    let texts =
        Union::new(levels.map(|text| generate_mutations(&text[text.find("\n(").unwrap()..])));
    let error_rate = check_property(900, (texts, select(PATHS)), |(text, path)| {
        let problems = LevelFile::from_text("fuzz.ron", &*text, &NoFiles).collect_diagnostics();
        assert!(
            problems.iter().all(|problem| problem.span.is_some()),
            "{problems}"
        );
        assert_eq!(
            problems.to_string().contains("fuzz.ron:"),
            !problems.is_empty()
        );
        let path: &Path = &path.parse().unwrap();
        if let Ok(changed) = edit::set_value(&text, path, "7") {
            assert_eq!(edit::get_value(&changed, path).as_deref(), Some("7"));
        }
        let _ = edit::remove_value(&text, path);
        let _ = edit::insert_item(&text, path, 1, "()");
        problems.has_errors()
    });
    assert!(error_rate > 0.5, "error_rate is {error_rate}");
}

#[test]
fn mutated_boss_imports_or_reports_yaml_error() {
    let import_rate = check_property(300, generate_mutations(KEEPER), |text| {
        let result = import_boss(&text);
        let report = match &result {
            Ok(level) => level.notes.to_string(),
            Err(problems) => {
                let file = &problems[0].span.as_ref().unwrap().file;
                assert_eq!(file.name(), "keeper.yml", "{problems}");
                problems.to_string()
            }
        };
        assert!(report.is_empty() || report.contains(".yml:"), "{report}");
        result.is_ok()
    });
    assert!(import_rate > 1.0 / 6.0, "import_rate is {import_rate}");
}
