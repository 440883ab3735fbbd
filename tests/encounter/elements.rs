//! Resistances, and elements that are independent of the delivery.

use bevy_fray::{combat::*, encounter::*};

use crate::fight::{
    IDLE, ONCE, TURRET, TestFight, aim_ability, assert_close, build_duel, run_verified_fight,
};

const BURN: &str = r#"(name: "Burn", seconds: 2, periodic: Damage(20))"#;

#[test]
fn resistance_scales_hit_and_burn() {
    for element in [r#"element: "fire""#, "kind: Fire"] {
        for (resistances, expected) in [
            (r#""ice": 1"#, &[100.0, 20.0, 20.0][..]),
            (r#""fire": 0.25"#, &[75.0, 15.0, 15.0]),
            (r#""fire": -0.5"#, &[150.0, 30.0, 30.0]),
            (r#""fire": 1"#, &[0.0]),
        ] {
            let fight = run_verified_fight(&build_duel(
                3.0,
                &format!(
                    "mu: (health: 1, offense: (physical: (100, 100))), speed: 0, abilities: [({ONCE},
                        strikes: [(shape: Projectile(()), damage: Plain, {element}, inflicts: [{BURN}])])]"
                ),
                &format!("{IDLE}, resistances: {{{resistances}}}"),
            ));
            assert_eq!(fight.list_damage(1), expected, "{element}, {resistances}");
            let hits = fight.list_hits(1);
            assert!(hits.iter().all(|hit| hit.element == Some("fire".into())));
        }
    }
}

#[test]
fn status_element_overrides_hit_element() {
    let fight = run_verified_fight(&build_duel(
        2.0,
        &format!(
            r#"{TURRET}, abilities: [({ONCE}, strikes: [(damage: Raw(100), element: "ice",
                inflicts: [(seconds: 1, element: "poison", periodic: Damage(20))])])]"#
        ),
        &format!(r#"{IDLE}, resistances: {{"ice": 0.5, "poison": -1}}"#),
    ));
    assert_close(&fight.list_damage(1), &[50.0, 40.0]);
}

#[test]
fn raised_shield_blocks_fire_arrow_and_its_burn() {
    let mut fight = TestFight::from_ron(&build_duel(
        9.0,
        r#"like: "elite_player""#,
        &format!(
            "speed: 0, abilities: [({ONCE}, first_after: 0.2, strikes: [(shape: Projectile(()), kind: Fire, inflicts: [{BURN}])])]"
        ),
    ));
    let block = Input {
        block: true,
        ability: None,
        ..aim_ability(0, 0.0, -2.0)
    };
    fight.hold_input(block, 3.0);
    let outcomes: Vec<_> = fight.list_hits(0).iter().map(|hit| hit.outcome).collect();
    assert_eq!(outcomes, [Outcome::Blocked]);
}

#[test]
fn thorns_retaliate_only_against_melee_fire() {
    for (shape, expected) in [("Target", &[Cause::Thorns][..]), ("Projectile(())", &[])] {
        let fight = run_verified_fight(&build_duel(
            1.0,
            r#"like: "elite_player", tactics: (passive: true), adventurer: (armor: (enchantments: (thorns: 5)))"#,
            &format!("speed: 0, abilities: [({ONCE}, strikes: [(shape: {shape}, kind: Fire)])]"),
        ));
        let causes: Vec<_> = fight.list_hits(1).iter().map(|hit| hit.cause).collect();
        assert_eq!(causes, expected, "{shape}");
    }
}

#[test]
fn projectile_of_despawned_shooter_keeps_bonus_and_burn() {
    // The shooter dies at 0.5 s, and the wave at 4 s reuses its index. The arrow flies for 7 s.
    let fight = run_verified_fight(&format!(
        r#"(time_limit: 11, start: (0, 0), hero: ({IDLE}), waves: [
            (spawns: [(at: (0, -8), who: (mu: (health: 1, offense: (physical: (100, 100))), speed: 0,
                stats: {{"heat": 20}}, modifiers: [(stat: DamageDealt, add: 0.5)],
                triggers: [(on: After(0.5), target: Owner, effects: [Deal(99)])],
                abilities: [({ONCE}, strikes: [(shape: Projectile(speed: 1), damage: Plain,
                    inflicts: [(name: "Burn", seconds: 2, periodic: Damage("source.heat"))])])]))]),
            (pause: 3.5, spawns: [(at: (5, 0), who: ({IDLE}))]),
        ])"#
    ));
    assert_close(&fight.list_damage(0), &[150.0, 20.0, 20.0]);
    let shooter = fight.list_hits(0)[0].attacker;
    assert!(fight.app.world().get_entity(shooter).is_err());
}
