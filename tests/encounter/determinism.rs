//! A fight depends only on its setup and input.

use bevy::math::DVec2;
use bevy_fray::{content::Level, encounter::*};
use proptest::{collection, option, prelude::*, test_runner::RngSeed};

use crate::fight::{TestFight, parse_scenario};

#[test]
fn batched_simulation_matches_tick_by_tick_result() {
    let scenarios: Vec<_> = (Level::embedded_names().into_iter().map(|name| Level::embedded(name).unwrap()))
        .map(|level| Scenario::new(Level { time_limit: 60.0, ..level }))
        .chain(["dark_lord", "summoner", "rage_fighter", "dark_wizard"].map(|class| {
            parse_scenario(&format!(
                r#"(rules: "balanced", start: (0, 0), hero: (like: "{class}", character: (buffs: Party)),
                    waves: [(spawns: [(who: (like: "dark_knight", character: (buffs: Own)), at: (0, -6))])])"#
            ))
        }))
        .collect();
    let simulated = Simulator::new().run(
        scenarios
            .iter()
            .map(|scenario| FightSetup::new(scenario.clone(), 7)),
    );
    for (scenario, simulated) in scenarios.iter().zip(simulated) {
        let watched =
            TestFight::from_setup(FightSetup::new_shown(scenario.clone(), 7, Pilot::Autopilot))
                .run_to_end();
        assert_eq!(simulated.ending, watched, "{}", scenario.level.name);
    }
}

#[test]
fn ending_depends_on_seed() {
    let scenario = Scenario::new(Level::embedded("first_fight").unwrap());
    let results =
        Simulator::new().run([1, 2, 1].map(|seed| FightSetup::new(scenario.clone(), seed)));
    assert_ne!(results[0].ending.hash, results[1].ending.hash);
    assert_eq!(results[0].ending, results[2].ending);
}

/// Generates any input, including a non-finite aim and out-of-range indices.
fn generate_input() -> impl Strategy<Value = Input> {
    let movement = [-1.0..1.0, -1.0..1.0].prop_map(DVec2::from_array);
    let aim = (0.0..8.0, prop_oneof![Just(f64::NAN), -8.0..8.0]).prop_map(DVec2::from);
    let ability = prop_oneof![3 => Just(0_usize), 2 => 0..6_usize];
    let buttons = [prop::bool::weighted(0.1); 2];
    let fields = (
        movement,
        option::weighted(0.3, aim),
        option::weighted(0.8, ability),
        buttons,
        option::weighted(0.1, 0..4_usize),
    );
    fields.prop_map(|(movement, aim, ability, [block, dodge], weapon)| Input {
        movement,
        aim,
        ability,
        block,
        dodge,
        weapon,
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        cases: 3,
        max_shrink_iters: 32,
        ..ProptestConfig::default()
    })]

    #[test]
    fn replay_of_random_input_reproduces_ending(
        seed: u64,
        inputs in collection::vec((generate_input(), 0.0..1.0), 40..80),
    ) {
        let scenario = Scenario::new(Level::embedded("first_fight").unwrap());
        let mut fight = TestFight::from_setup(FightSetup::new_shown(scenario, seed, Pilot::Player));
        let mut inputs = inputs.into_iter().cycle();
        while fight.get_encounter().ending().is_none() {
            let (input, seconds) = inputs.next().unwrap();
            fight.hold_input(input, seconds);
        }
        let replay = Replay::from_encounter(fight.get_encounter()).unwrap();
        prop_assert!(fight.hits.len() > 10);
        prop_assert_eq!(Some(TestFight::from_setup(replay.to_setup()).run_to_end()), replay.ending);
    }
}

#[test]
fn stalemate_times_out() {
    let stalemate = parse_scenario(
        r#"(time_limit: 500, hero: (like: "elf", tactics: (passive: true)), waves: [(spawns: [(who: "dummy")])])"#,
    );
    let ending = Simulator::new().run([FightSetup::new(stalemate, 0)])[0].ending;
    assert_eq!(
        (ending.verdict, ending.seconds, ending.hero_left),
        (Verdict::Timeout, 500.0, 1.0)
    );
}

#[test]
fn simultaneous_deaths_end_in_draw() {
    let duel = parse_scenario(
        r#"(actors: {"glass": (mu: (player: true, health: 10), abilities: [(strikes: [(damage: Raw(50))])])},
            start: (0, 0), hero: "glass", waves: [(spawns: [(who: "glass", at: (0, 1))])])"#,
    );
    assert_eq!(
        Simulator::new().run([FightSetup::new(duel, 0)])[0]
            .ending
            .verdict,
        Verdict::Draw
    );
}

#[test]
fn entity_count_stays_bounded_in_long_horde_fight() {
    let mut level = Level::embedded("horde").unwrap();
    (level.time_limit, level.hero.immortal) = (3600.0, true);
    level.endless = level.endless.map(|endless| bevy_fray::content::Endless {
        levels: 0.0,
        max_alive: 12,
        ..endless
    });
    let mut setups = [FightSetup {
        tick_rate: 20,
        ..FightSetup::new(Scenario::new(level), 0)
    }]
    .into_iter();
    let (mut simulator, mut counts, mut ending) = (Simulator::new(), Vec::new(), None);
    while simulator.step(&mut setups, |fight| ending = Some(fight.ending)) {
        counts.push(simulator.world().entities().count_spawned());
    }
    assert_eq!(ending.unwrap().seconds, 3600.0);
    let (early, late) = counts.split_at(counts.len() / 4);
    assert!(late.iter().max().unwrap() <= &(early.iter().max().unwrap() + 12));
}
