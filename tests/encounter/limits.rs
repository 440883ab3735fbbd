//! Large fights give correct results or report the limit that they reached.

use bevy_fray::encounter::*;

use crate::fight::{IDLE, ONCE, TURRET, TestFight, parse_scenario, simulate_level, sum_totals};

#[test]
fn chain_of_100_jumps_hits_101_of_2000_enemies() {
    let finished = simulate_level(&format!(
        "(time_limit: 1, arena: (half_size: (60, 60)),
          hero: ({TURRET}, abilities: [({ONCE}, strikes: [(shape: Chain(jumps: 100, reach: 50), damage: Raw(1))])]),
          waves: [(spawns: [(count: 2000, at: (0, -10), who: ({IDLE}))])])"
    ));
    assert_eq!(sum_totals(&finished)[0].landed, 101);
    assert_eq!(finished.reached_limits, []);
}

#[test]
fn all_of_30000_zones_or_projectiles_land() {
    for strike in [
        "shape: Circle(2), at: Target, repeat: 100, every: 0.01, delay: 1",
        "shape: Projectile(speed: 20), count: 100, arc: 0",
    ] {
        let finished = simulate_level(&format!(
            "(time_limit: 4, start: (0, 15), arena: (half_size: (40, 40)), hero: ({IDLE}),
              waves: [(spawns: [(count: 300, at: (0, -10), who: ({TURRET},
                  abilities: [({ONCE}, strikes: [({strike}, damage: Raw(1))])]))])])"
        ));
        assert_eq!(sum_totals(&finished)[1].damage, 30_000.0, "{strike}");
        assert_eq!(finished.reached_limits, []);
    }
}

#[test]
fn meteor_showers_of_1200_casters_all_hit() {
    let mut fight = TestFight::from_ron(&format!(
        r#"(time_limit: 11, start: (0, 0), arena: (half_size: (60, 60)), hero: ({IDLE}, radius: 10, immortal: true),
            waves: [(spawns: [(count: 1200, at: (0, -30), who: (speed: 0,
                abilities: [(like: "meteor_shower", cue: Ready, first_after: 0, {ONCE})]))])])"#
    ));
    fight.run_to_end();
    assert_eq!(fight.hits.len(), 1200 * 32);
    assert_eq!(fight.get_encounter().reached_limits(), []);
}

#[test]
fn all_of_20000_bursts_land() {
    let area = "Area(share: 1, radius: 1, hits_target: true, waves: 50, count: 20, every: 0.01)";
    let finished = simulate_level(&format!(
        "(time_limit: 2, hero: ({TURRET}, bonuses: [(effects: [{area}])],
              abilities: [({ONCE}, strikes: [(damage: Plain, hits: 20)])]),
          waves: [(spawns: [(who: ({IDLE}))])])"
    ));
    assert_eq!(sum_totals(&finished)[0].landed, 20 + 20 * 1000);
}

fn build_extra_shots_level(count: f64) -> String {
    format!(
        "(time_limit: 1, start: (0, 0), hero: ({TURRET}, bonuses: [(effects: [Shots(count: {count})])],
              abilities: [({ONCE}, strikes: [(shape: Projectile(speed: 200), damage: Plain)])]),
          waves: [(spawns: [(at: (0, -2), who: ({IDLE}))])])"
    )
}

#[test]
fn bonus_fires_extra_projectiles_up_to_limit() {
    let finished = simulate_level(&build_extra_shots_level(50.0));
    assert_eq!(sum_totals(&finished)[0].landed, 51);
    let finished = simulate_level(&build_extra_shots_level(1e9));
    assert_eq!(finished.reached_limits, [Limit::Projectiles]);
}

#[test]
fn all_of_400_slimes_split() {
    let finished = simulate_level(&format!(
        r#"(time_limit: 5, arena: (half_size: (40, 40)), hero: ({TURRET}, immortal: true,
                abilities: [(range: 100, pace: Seconds(1), strikes: [(shape: Circle(200), damage: Raw(1e9))])]),
            waves: [(spawns: [(who: "slime", count: 400)])])"#
    ));
    assert_eq!(finished.statistics.unwrap().kills, 1200);
    assert_eq!(finished.reached_limits, []);
}

#[test]
fn exponential_summoning_stops_at_limit() {
    let mut actor = format!("({IDLE})");
    for _ in 0..3 {
        actor = format!(
            "({TURRET}, abilities: [(pace: Seconds(0.1), strikes: [], summons: [(amount: 20, who: {actor})])])"
        );
    }
    let mut fight = TestFight::from_ron(&format!(
        "(time_limit: 3, arena: (half_size: (100, 100)), hero: ({IDLE}), waves: [(spawns: [(who: {actor})])])"
    ));
    fight.run_to_end();
    assert_eq!(fight.get_encounter().enemy_count(), 1 + 5000);
    assert_eq!(fight.get_encounter().reached_limits(), [Limit::Summons]);
}

#[test]
fn each_reached_limit_is_recorded() {
    let build_level = |hero: &str, enemy_count: u32| {
        format!(
            "(time_limit: 1, hero: ({TURRET}, {hero}), waves: [(spawns: [(count: {enemy_count}, who: ({IDLE}))])])"
        )
    };
    let cases = [
        (
            Limit::HitsPerTick,
            format!(
                "abilities: [({ONCE}, strikes: [(shape: Circle(99), repeat: 200, every: 0, hits: 32, damage: None, knockback: 1)])]"
            ),
            100,
        ),
        (
            Limit::UsesPerSecond,
            "statuses: [(boosts: {AttackSpeed: 9})], abilities: [(range: 99, pace: Seconds(0.02))]"
                .into(),
            1,
        ),
        (
            Limit::Haste,
            "statuses: [(boosts: {AttackSpeed: 500})], abilities: [(range: 99)]".into(),
            1,
        ),
    ];
    for (limit, hero, enemy_count) in cases {
        let finished = simulate_level(&build_level(&hero, enemy_count));
        assert_eq!(finished.reached_limits, [limit]);
    }
    let endless = simulate_level(&format!(
        "(time_limit: 3, endless: (levels: 100), hero: ({IDLE}),
          waves: [(after: 0.5, spawns: [(who: (level: 900, tactics: (passive: true)))])])"
    ));
    assert_eq!(endless.reached_limits, [Limit::EnemyLevel]);
}

#[test]
fn evicted_fights_give_identical_results() {
    // 1,300 × 200 zones exceed `Limit::Zones`, and two such fights exceed the simulator's load
    // bound.
    let heavy = parse_scenario(&format!(
        "(time_limit: 1, arena: (half_size: (60, 60)), hero: ({IDLE}), waves: [(spawns: [(count: 1300, who: ({TURRET},
            abilities: [({ONCE}, first_after: 0.75, strikes: [(repeat: 200, after: 5)])]))])])"
    ));
    let setups = [0, 1, 2].map(|seed| FightSetup::new(heavy.clone(), seed));
    let together = Simulator::new().run(setups.clone());
    assert_eq!(together.len(), 3);
    for (index, (finished, setup)) in together.iter().zip(setups).enumerate() {
        assert_eq!(finished.index, index);
        assert_eq!(finished.ending, Simulator::new().run([setup])[0].ending);
        assert_eq!(finished.reached_limits, [Limit::Zones]);
    }
}

#[test]
fn limit_displays_value_and_serializes_in_snake_case() {
    assert_eq!(Limit::Summons.to_string(), "5,000 living summons");
    assert!(
        Limit::ShapeTestsPerTick
            .to_string()
            .starts_with("100,000,000 ")
    );
    assert!(Limit::UsesPerSecond.to_string().starts_with("200 "));
    let json = serde_json::to_string(&Limit::HitsPerTick).unwrap();
    assert_eq!(json, r#""hits_per_tick""#);
}
