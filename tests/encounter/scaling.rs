//! `match_scales` balances fighters of one rule set against a hero of the other.

use bevy_fray::{
    content::rule_data,
    encounter::{Ending, FightSetup, Finished, Simulator, Verdict},
};

use crate::fight::parse_scenario;

/// Iterates over every class, at a low level and at the maximum level.
fn iter_classes() -> impl Iterator<Item = String> {
    rule_data().names("classes").into_iter().flat_map(|class| {
        ["level: 150", "master_level: 600, resonance: 7"]
            .map(|growth| format!(r#"(like: "{class}", character: ({growth}))"#))
    })
}

fn simulate_pairs(pairs: &[(String, String)], settings: &str) -> Vec<Finished> {
    let setups = pairs.iter().map(|(hero, enemy)| {
        let level = format!(
            "(time_limit: 90, match_scales: true, {settings} hero: {hero}, waves: [(spawns: [(who: {enemy})])])"
        );
        FightSetup {
            tallied: true,
            ..FightSetup::new(parse_scenario(&level), 1)
        }
    });
    Simulator::new().run(setups)
}

/// Asserts that each fight lasts 2.5 to 60 s and that the hero both deals and takes damage.
fn assert_balanced_fights(pairs: &[(String, String)], settings: &str) -> Vec<Ending> {
    let check = |(pair, fight): (&(String, String), Finished)| {
        let (ending, seconds) = (fight.ending, fight.statistics.unwrap().seconds);
        assert!(
            (2.5..60.0).contains(&ending.seconds),
            "{pair:?}: {ending:?}"
        );
        assert!(seconds.iter().any(|second| second.dealt > 0.0), "{pair:?}");
        assert!(seconds.iter().any(|second| second.taken > 0.0), "{pair:?}");
        ending
    };
    pairs
        .iter()
        .zip(simulate_pairs(pairs, settings))
        .map(check)
        .collect()
}

#[test]
fn scaled_elite_boss_is_balanced_against_every_class() {
    let pairs: Vec<_> = iter_classes()
        .map(|class| (class, r#""boss""#.into()))
        .collect();
    let endings = assert_balanced_fights(&pairs, r#"rules: "balanced","#);
    let won = endings
        .iter()
        .filter(|ending| ending.verdict == Verdict::Victory);
    assert!(won.count() * 2 > pairs.len());
}

#[test]
fn scaled_classes_and_monsters_are_balanced_against_adventurer() {
    let monsters =
        ["iron_knight", "balgass", "nightmare", "erohim"].map(|name| format!("{name:?}"));
    // With `alertness: 0` the hero never blocks, so it takes damage.
    let hero = r#"(like: "elite_player", level: 25, tactics: (alertness: 0))"#;
    let pairs: Vec<_> = iter_classes()
        .chain(monsters)
        .map(|enemy| (hero.into(), enemy))
        .collect();
    assert_balanced_fights(&pairs, "");
}
