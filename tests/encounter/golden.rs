//! The final state of every shipped level and of twelve duels, at fixed seeds.
//!
//! Upgrades and refactoring must not change `golden.tsv`. After a rule change, rewrite it with
//! `FRAY_UPDATE_GOLDEN=1 cargo test --test encounter golden`.

use bevy_fray::{content::Level, encounter::*};

const GOLDEN_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/encounter/golden.tsv");
const SEEDS: [u64; 3] = [1, 7, 2027];

/// The hero's class, the opponent's class, the rule set and the `character` of both.
const DUELS: [[&str; 4]; 12] = [
    ["dark_knight", "dark_wizard", "balanced", "()"],
    ["dark_wizard", "elf", "balanced", "(buffs: Own)"],
    ["elf", "magic_gladiator", "balanced", "(buffs: Party)"],
    [
        "magic_gladiator",
        "dark_lord",
        "balanced",
        "(master_level: 600)",
    ],
    [
        "dark_lord",
        "summoner",
        "balanced",
        "(buffs: Own, master_level: 600)",
    ],
    [
        "summoner",
        "rage_fighter",
        "balanced",
        "(buffs: Own, resonance: 10)",
    ],
    [
        "rage_fighter",
        "grow_lancer",
        "balanced",
        "(buffs: Party, master_level: 600)",
    ],
    ["grow_lancer", "rune_wizard", "balanced", "(resonance: 5)"],
    ["rune_wizard", "slayer", "balanced", "(level: 250)"],
    ["slayer", "gun_crusher", "classic", "()"],
    [
        "gun_crusher",
        "dark_knight",
        "classic",
        "(buffs: Own, master_level: 300)",
    ],
    ["elf", "elf", "balanced", "(buffs: Own)"],
];

fn build_duel([hero, opponent, rules, character]: [&str; 4]) -> (String, Level) {
    let text = format!(
        r#"(rules: {rules:?}, start: (0, 2), hero: (like: {hero:?}, character: {character}),
            waves: [(spawns: [(who: (like: {opponent:?}, character: {character}), at: (0, -2))])])"#
    );
    (
        format!("{hero}-{opponent}"),
        Level::from_ron(&text).unwrap(),
    )
}

fn simulate_table() -> String {
    let shipped = Level::embedded_names()
        .into_iter()
        .map(|name| (name.to_owned(), Level::embedded(name).unwrap()));
    let mut table = String::from("fight\tseed\tverdict\tseconds\thash\n");
    for (name, level) in shipped.chain(DUELS.map(build_duel)) {
        let scenario = Scenario::new(level);
        for seed in SEEDS {
            let Ending {
                verdict,
                seconds,
                hash,
                ..
            } = Simulator::new().run([FightSetup::new(scenario.clone(), seed)])[0].ending;
            table += &format!("{name}\t{seed}\t{verdict:?}\t{seconds}\t{hash:016x}\n");
        }
    }
    table
}

#[test]
fn final_states_match_golden_results() {
    let actual = simulate_table();
    if std::env::var_os("FRAY_UPDATE_GOLDEN").is_some() {
        std::fs::write(GOLDEN_PATH, &actual).unwrap();
    }
    let expected = std::fs::read_to_string(GOLDEN_PATH).unwrap();
    let differences: Vec<_> = (expected.lines().zip(actual.lines()))
        .filter(|(expected, actual)| expected != actual)
        .map(|(expected, actual)| format!("-{expected}\n+{actual}"))
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert_eq!(expected.lines().count(), actual.lines().count());
}
