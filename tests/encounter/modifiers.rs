//! Named stats, items, and statuses that change speed or maximum health.

use bevy_fray::combat::*;

use crate::fight::{
    IDLE, ONCE, TURRET, assert_close, build_duel, build_repeated_ability, run_verified_fight,
};

/// The fields of an actor whose plain attack deals 100.
const SWORDSMAN: &str = "mu: (health: 1000, offense: (physical: (100, 100))), speed: 0";

#[test]
fn repeated_max_health_buff_does_not_heal() {
    let fight = run_verified_fight(&build_duel(
        14.5,
        r#"mu: (health: 400), speed: 0, abilities: [(cooldown: 3, first_after: 1, strikes: [],
            gains: [(name: "Vigor", seconds: 1, boosts: {MaxHealthShare: 1})])]"#,
        &format!("{TURRET}, abilities: [({ONCE}, strikes: [(damage: Raw(300))])]"),
    ));
    let health = fight.get::<Health>(0);
    assert_eq!((health.current, health.max), (100.0, 400.0));
}

#[test]
fn attack_slow_ends_with_its_status() {
    let jab = build_repeated_ability("damage: Raw(1)");
    let fight = run_verified_fight(&build_duel(
        5.5,
        &format!("{TURRET}, abilities: [{jab}]"),
        &format!(
            r#"{IDLE}, triggers: [(on: After(0.5), target: Enemies(()),
                effects: [Inflict(name: "Frozen", seconds: 2.5, boosts: {{AttackSpeed: -1}})])]"#
        ),
    ));
    // From 1 s to 3 s, the minimum speed of 0.05 completes 0.1 of the interval.
    assert_close(&fight.list_hit_times(1), &[0.0, 1.0, 3.9, 4.9]);
}

#[test]
fn speed_bonus_applies_only_while_its_condition_holds() {
    let jab = build_repeated_ability("damage: Raw(1)");
    let fight = run_verified_fight(&build_duel(
        4.2,
        &format!(
            "mu: (health: 100), speed: 0, abilities: [{jab}],
             bonuses: [(when: [OwnerBelow(0.5)], effects: [AttackSpeed(1)])]"
        ),
        &format!("{TURRET}, abilities: [({ONCE}, first_after: 2.5, strikes: [(damage: Raw(60))])]"),
    ));
    assert_close(&fight.list_hit_times(1), &[0.0, 1.0, 2.0, 3.0, 3.5, 4.0]);
}

#[test]
fn weaker_application_does_not_replace_stronger_one() {
    let build_bite = |first_after: f64, damage: u32| {
        format!(
            r#"({ONCE}, first_after: {first_after}, strikes: [(damage: Raw(0),
                inflicts: [(name: "Venom", seconds: 4, periodic: Damage({damage}))])])"#
        )
    };
    let (strong, weak) = (build_bite(0.0, 20), build_bite(2.0, 3));
    let fight = run_verified_fight(&build_duel(
        9.0,
        IDLE,
        &format!("{TURRET}, abilities: [{strong}, {weak}]"),
    ));
    let mut damage = fight.list_damage(0);
    damage.retain(|&amount| amount > 0.0);
    assert_close(&damage, &[20.0, 20.0, 20.0, 20.0, 3.0, 3.0]);
}

#[test]
fn ability_formulas_read_named_stats() {
    let fight = run_verified_fight(&format!(
        r#"(time_limit: 1.5, rules: (stats: {{"luck": (default: 3), "power": (max: 50)}}),
            hero: (mu: (health: 1000), speed: 0, stats: {{"might": 20, "power": 1}},
                modifiers: [(stat: Named("power"), add: "4 * might")],
                abilities: [({ONCE}, absorption: "might + luck", strikes: [
                    (damage: Raw("2 * power - target.ward"), inflicts: [(seconds: 1, periodic: Damage("source.might + ward + damage"))]),
                ])]),
            waves: [(spawns: [(who: ({IDLE}, stats: {{"ward": 7}}))])])"#
    ));
    // `power` is 81, limited to 50.
    assert_close(&fight.list_damage(1), &[93.0, 120.0]);
    assert_eq!(fight.get::<Absorption>(0).0, 23.0);
}

#[test]
fn starting_status_reads_named_stats() {
    let fight = run_verified_fight(&build_duel(
        3.0,
        IDLE,
        &format!(
            r#"{IDLE}, stats: {{"rot": 6}}, statuses: [(seconds: 2, periodic: Damage("2 * rot"))]"#
        ),
    ));
    assert_close(&fight.list_damage(1), &[12.0, 12.0]);
}

#[test]
fn set_bonus_applies_once_with_enough_items() {
    for (equipped, expected_damage) in [
        (r#""helm""#, 125.0),
        (r#""helm", "boots""#, 175.0),
        (r#""helm", "boots", "ring""#, 175.0),
    ] {
        let fight = run_verified_fight(&format!(
            r#"(time_limit: 1,
                set_bonuses: {{"ember": (pieces: 2, modifiers: [(stat: DamageDealt, add: 0.5)])}},
                equipment: {{
                    "helm": (slot: "head", sets: ["ember"], modifiers: [(stat: DamageDealt, add: 0.25)]),
                    "boots": (slot: "feet", sets: ["ember"]),
                    "ring": (slot: "finger", sets: ["ember"]),
                }},
                hero: ({SWORDSMAN}, equipped: [{equipped}], abilities: [({ONCE}, strikes: [(damage: Plain)])]),
                waves: [(spawns: [(who: ({IDLE}))])])"#
        ));
        assert_eq!(fight.list_damage(1), [expected_damage], "{equipped}");
    }
}

#[test]
fn elemental_item_modifies_only_its_element() {
    let fight = run_verified_fight(&build_duel(
        1.0,
        &format!(
            r#"{SWORDSMAN}, equipped: [(name: "Ring", modifiers: [(stat: DamageDealt, add: 0.25, element: "fire")])],
               abilities: [({ONCE}, strikes: [(damage: Plain, element: "fire"), (damage: Plain, element: "ice", after: 0.2), (damage: Plain, after: 0.4)])]"#
        ),
        IDLE,
    ));
    assert_close(&fight.list_damage(1), &[125.0, 100.0, 100.0]);
}
