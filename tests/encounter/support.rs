//! Absorption, and abilities with the cue `Alongside`.

use bevy_fray::combat::Absorption;

use crate::fight::{IDLE, ONCE, TestFight, aim_ability, simulate_level, sum_totals};

#[test]
fn ability_only_increases_absorption() {
    for (initial, expected) in [(0.0, 30.0), (10.0, 30.0), (1000.0, 1000.0)] {
        let mut fight = TestFight::from_ron(&format!(
            "(practice: true, hero: (mu: (health: 1), absorption: {initial}, abilities: [({ONCE}, strikes: [], absorption: 30)]))"
        ));
        fight.hold_input(aim_ability(0, 0.0, 0.0), 0.2);
        assert_eq!(fight.get::<Absorption>(0).0, expected);
    }
}

#[test]
fn passive_actor_ignores_every_cue() {
    for cue in ["Ready", "WhenHit(1)", "Alongside"] {
        let actor = format!(
            "({IDLE}, abilities: [(cue: {cue}, range: 99, cooldown: 1, strikes: [(damage: Raw(1))])])"
        );
        let attacker = "(mu: (health: 1e6), abilities: [(range: 99, strikes: [(damage: Raw(5))])])";
        for (hero, enemy, silent_side) in [(&*actor, attacker, 0), (attacker, &*actor, 1)] {
            let finished = simulate_level(&format!(
                "(time_limit: 5, hero: {hero}, waves: [(spawns: [(who: {enemy})])])"
            ));
            assert_eq!(sum_totals(&finished)[silent_side].attempts, 0, "{cue}");
        }
    }
}

#[test]
fn player_pet_ignores_passive_tactics() {
    let mut fight = TestFight::from_ron(&format!(
        "(hero: ({IDLE}, abilities: [(cue: Alongside, {ONCE}, strikes: [(damage: Raw(1))])]), waves: [(spawns: [(who: ({IDLE}))])])"
    ));
    fight.wait_seconds(1.0);
    assert_eq!(fight.list_damage(1), [1.0]);
}

#[test]
fn alongside_ability_consumes_resources() {
    // Mana and AG first regenerate after 3 s.
    for (fields, expected_hits) in [
        ("cooldown: 0.2", 10),
        ("cooldown: 0.2, mana: 30", 3),
        ("cooldown: 0.2, mana: 1, ag: 25", 2),
        ("cooldown: 0.2, mana: 101", 0),
        ("cooldown: 0.01, mana: 0.625", 160),
    ] {
        let finished = simulate_level(&format!(
            "(time_limit: 1.9, hero: (mu: (health: 1, mana: 100, ag: 50),
                  abilities: [(cue: Alongside, range: 99, {fields}, strikes: [(damage: Raw(1))])]),
              waves: [(spawns: [(who: ({IDLE}))])])"
        ));
        assert_eq!(sum_totals(&finished)[0].landed, expected_hits, "{fields}");
    }
}
