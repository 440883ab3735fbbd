//! Resource pools as costs and as the events of triggers.

use bevy_fray::combat::*;

use crate::fight::{
    IDLE, TURRET, TestFight, aim_ability, assert_close, build_duel, build_repeated_ability,
    run_verified_fight,
};

const SLAM: &str = r#"(name: "Slam", costs: {"rage": 50}, range: 100, pace: Seconds(1), strikes: [(damage: Raw(100))])"#;

#[test]
fn autopilot_spends_rage_gained_from_hits() {
    let jab = build_repeated_ability("damage: Raw(1)");
    let fight = run_verified_fight(&build_duel(
        6.5,
        &format!(
            r#"{TURRET}, pools: {{"rage": ()}}, abilities: [{jab}, {SLAM}],
               triggers: [(on: Hit, effects: [ChangePool("rage", 20)])]"#
        ),
        IDLE,
    ));
    // Rage before each attack: 0, 20, 40, 60, 30, 50, 20.
    assert_close(
        &fight.list_damage(1),
        &[1.0, 1.0, 1.0, 100.0, 1.0, 100.0, 1.0],
    );
    assert_eq!(fight.get_pool_value(0, "rage"), 40.0);
}

#[test]
fn player_cast_without_rage_is_refused() {
    let mut fight = TestFight::from_ron(&build_duel(
        9.0,
        &format!(r#"{TURRET}, pools: {{"rage": (current: 70)}}, abilities: [{SLAM}]"#),
        IDLE,
    ));
    fight.hold_input(aim_ability(0, 0.0, -2.0), 2.5);
    assert_close(&fight.list_damage(1), &[100.0]);
    assert_eq!(fight.get_pool_value(0, "rage"), 20.0);
    let (reason, _) = fight.get_fighter(0).refused.unwrap();
    assert_eq!(reason, CastRefused::Pool("rage".into()));
}

#[test]
fn alongside_ability_pays_all_costs_or_none() {
    for (rage, mana, expected_hit_count) in [(25, 100, 2), (100, 35, 3)] {
        let fight = run_verified_fight(&build_duel(
            2.0,
            &format!(
                r#"mu: (health: 1, mana: {mana}), pools: {{"rage": (current: {rage})}}, speed: 0,
                   abilities: [(cue: Alongside, range: 100, cooldown: 0.2, mana: 10, costs: {{"rage": 10}}, strikes: [(damage: Raw(1))])]"#
            ),
            IDLE,
        ));
        assert_eq!(fight.list_hits(1).len(), expected_hit_count as usize);
        assert_eq!(
            [
                fight.get_pool_value(0, "rage"),
                fight.get::<Mana>(0).current
            ],
            [rage, mana].map(|initial| f64::from(initial - 10 * expected_hit_count))
        );
    }
}

#[test]
fn pool_decays_after_its_delay_and_fires_when_empty() {
    let fight = run_verified_fight(&build_duel(
        8.0,
        IDLE,
        &format!(
            r#"{IDLE}, pools: {{"heat": (per_second: -10, delay: 2)}}, triggers: [
                (on: After(1), effects: [ChangePool("heat", 30)]),
                (on: PoolEmpty("heat"), target: Enemies(()), effects: [Deal(5)]),
            ]"#
        ),
    ));
    assert_close(&fight.list_hit_times(0), &[6.0]);
}

#[test]
fn full_stagger_pool_stuns_owner() {
    let [jab, smash] =
        ["damage: Raw(40), delay: 0.5", "damage: Raw(1)"].map(build_repeated_ability);
    let fight = run_verified_fight(&build_duel(
        5.4,
        &format!("{TURRET}, abilities: [{jab}]"),
        &format!(
            r#"{TURRET}, abilities: [{smash}], pools: {{"stagger": ()}}, triggers: [
                (on: Hurt, effects: [ChangePool("stagger", "damage")]),
                (on: PoolFull("stagger"), effects: [
                    Gain(name: "Staggered", seconds: 1.6, boosts: {{Stunned: 1}}),
                    ChangePool("stagger", "0 - max_stagger"),
                ]),
            ]"#
        ),
    ));
    // The third jab stuns from 2.5 s to 4.1 s. A stunned fighter decides again every 0.2 s.
    let times = fight.list_hit_times(0);
    assert_close(&times[..3], &[0.0, 1.0, 2.0]);
    assert!((4.1..=4.4).contains(&times[3]), "{times:?}");
    assert_eq!(fight.get_pool_value(1, "stagger"), 80.0);
}
