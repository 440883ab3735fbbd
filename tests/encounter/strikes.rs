//! Target selection and secondary effects of strikes.

use bevy::math::DVec2;
use bevy_fray::{combat::*, encounter::*};

use crate::fight::{IDLE, ONCE, TURRET, TestFight, parse_scenario, simulate_level, sum_totals};

fn run_shown_fight(text: &str) -> TestFight {
    let mut fight = TestFight::from_setup(FightSetup::new_shown(
        parse_scenario(text),
        1,
        Pilot::Autopilot,
    ));
    fight.run_to_end();
    fight
}

/// Runs a fight in which the hero uses `strike` once on a line of ten enemies.
fn attack_enemy_line(strike: &str, enemy: &str) -> TestFight {
    let spawns: String = (2..12)
        .map(|distance| format!("(at: (0, -{distance}), who: ({enemy})),"))
        .collect();
    run_shown_fight(&format!(
        "(time_limit: 2, start: (0, 0), arena: (half_size: (20, 20)),
          hero: ({TURRET}, abilities: [({ONCE}, strikes: [({strike})])]), waves: [(spawns: [{spawns}])])"
    ))
}

fn list_hit_indices(fight: &TestFight) -> Vec<usize> {
    (1..=10)
        .filter(|&slot| !fight.list_hits(slot).is_empty())
        .collect()
}

#[test]
fn max_targets_applies_to_every_shape() {
    for shape in [
        "Circle(20)",
        "Square(20)",
        "Ring(inner: 1, outer: 20)",
        "Cone(length: 20, degrees: 30)",
        "Line(length: 20, width: 1)",
        "Chain(jumps: 9, reach: 5)",
        "Projectile(blast: 20)",
        "Projectile(pierce: 9)",
        "Projectile(pierce: 9, speed: 500)",
        "Projectile(blast: 20), count: 4, arc: 10",
    ] {
        let fight = attack_enemy_line(
            &format!("shape: {shape}, max_targets: 3, damage: Raw(10)"),
            IDLE,
        );
        assert_eq!(list_hit_indices(&fight), [1, 2, 3], "{shape}");
    }
}

#[test]
fn volley_projectiles_share_max_targets() {
    let finished = simulate_level(&format!(
        "(time_limit: 2, start: (0, 0),
          hero: ({TURRET}, abilities: [({ONCE}, strikes: [(shape: Projectile(()), count: 4, max_targets: 2, damage: Raw(1))])]),
          waves: [(spawns: [{}])])",
        ["(0, 3)", "(0, -3)", "(3, 0)", "(-3, 0)"]
            .map(|at| format!("(at: {at}, who: ({IDLE})),"))
            .concat()
    ));
    assert_eq!(sum_totals(&finished)[0].landed, 2);
}

#[test]
fn fast_projectile_pierces_targets_on_path() {
    for (pierce, expected_count) in [(0, 1), (4, 5), (99, 10)] {
        let strike = format!("shape: Projectile(speed: 500, pierce: {pierce}), damage: Raw(1)");
        let expected: Vec<_> = (1..=expected_count).collect();
        assert_eq!(
            list_hit_indices(&attack_enemy_line(&strike, IDLE)),
            expected
        );
    }
}

#[test]
fn projectile_rolls_independently_per_target() {
    let blocker = "mu: (health: 1e6, block: (full: 0.5)), speed: 0, tactics: (passive: true)";
    for missile in ["blast: 20", "pierce: 9"] {
        let strike = format!("shape: Projectile({missile}), repeat: 5, every: 0.1, damage: Plain");
        let fight = attack_enemy_line(&strike, blocker);
        let is_blocked =
            |slot: usize, shot: usize| fight.list_hits(slot)[shot].outcome == Outcome::Blocked;
        let is_mixed =
            |&shot: &usize| (2..=10).any(|slot| is_blocked(slot, shot) != is_blocked(1, shot));
        assert!((0..5).filter(is_mixed).count() >= 4, "{missile}");
    }
}

#[test]
fn projectile_uses_skill_offense() {
    let strike = "shape: Projectile(()), damage: Skill(offense: (physical: (70, 70)))";
    assert_eq!(attack_enemy_line(strike, IDLE).list_damage(1), [70.0]);
}

#[test]
fn immunity_stops_statuses_and_knockback_from_every_source() {
    let poison = r#"(name: "Poison", periodic: Damage(10))"#;
    let curse = format!(
        "abilities: [({ONCE}, first_after: 0.2, strikes: [(damage: None, knockback: 3, inflicts: [{poison}])])]"
    );
    let area = format!(
        "bonuses: [(effects: [Area(share: 0, radius: 9, knockback: 3, inflicts: {poison})])],
         abilities: [({ONCE}, first_after: 0.2, strikes: [(damage: Plain)])]"
    );
    for (attacker, decoy) in [
        (curse, String::new()),
        (area, format!("(at: (0, -3), who: ({IDLE}))")),
    ] {
        for (immunity, expected_damage) in [(0, 50.0), (1, 0.0)] {
            let fight = run_shown_fight(&format!(
                "(time_limit: 6, start: (0, 0), allies: [{decoy}],
                  hero: (mu: (health: 1000), tactics: (passive: true), statuses: [(seconds: 1, boosts: {{Immune: {immunity}}})]),
                  waves: [(spawns: [(at: (0, -5), who: ({TURRET}, {attacker}))])])"
            ));
            assert_eq!(fight.list_damage(0).iter().sum::<f64>(), expected_damage);
            assert_eq!(fight.get_fighter(0).position == DVec2::ZERO, immunity == 1);
        }
    }
}

#[test]
fn leech_excludes_overkill() {
    let mut fight = TestFight::from_ron(&format!(
        "(practice: true, hero: (mu: (health: 1000), abilities: [({ONCE}, strikes: [(damage: Raw(900), hits: 2, leech: 0.5)])]),
          waves: [(spawns: [(who: (mu: (health: 10), tactics: (passive: true)))])])"
    ));
    let hero = fight.get_fighter(0).entity;
    fight
        .app
        .world_mut()
        .get_mut::<Health>(hero)
        .unwrap()
        .current = 100.0;
    fight.hold_input(crate::fight::aim_ability(0, 0.0, 0.0), 0.5);
    assert_eq!(fight.get::<Health>(0).current, 105.0);
}

#[test]
fn unnamed_statuses_refresh_independently() {
    // Three hits in one tick apply each status three times.
    for (inflicts, expected_per_tick) in [([10, 1], 11.0), ([10, 10], 20.0)] {
        let statuses = inflicts
            .map(|damage| format!("(periodic: Damage({damage})),"))
            .concat();
        let spawn = format!(
            "(who: ({TURRET}, abilities: [({ONCE}, strikes: [(damage: Raw(0), hits: 3, inflicts: [{statuses}])])]))"
        );
        let finished = simulate_level(&format!(
            "(time_limit: 9, hero: ({IDLE}), waves: [(spawns: [{spawn}, {spawn}])])"
        ));
        assert_eq!(sum_totals(&finished)[1].damage, 5.0 * expected_per_tick);
    }
}

#[test]
fn identical_unnamed_bonuses_and_buffs_stack() {
    let (bonus, buff) = ("(effects: [Damage(0.25)])", "(boosts: {DamageDealt: 0.5})");
    let finished = simulate_level(&format!(
        "(time_limit: 1, hero: (mu: (health: 1, offense: (physical: (100, 100))), bonuses: [{bonus}, {bonus}],
              statuses: [{buff}, {buff}], abilities: [({ONCE}, strikes: [(damage: Plain)])]),
          waves: [(spawns: [(who: ({IDLE}))])])"
    ));
    assert_eq!(sum_totals(&finished)[0].damage, 250.0);
}

#[test]
fn dodged_hits_count_as_attempts() {
    for shape in [
        "Target",
        "Circle(99)",
        "Chain(jumps: 2, reach: 9)",
        "Projectile(speed: 100, radius: 5)",
        "Projectile(speed: 100, blast: 20)",
    ] {
        let mut fight = TestFight::from_ron(&format!(
            "(start: (0, 0), hero: (mu: (health: 1000)), waves: [(spawns: [(at: (0, -4), who: ({TURRET},
                abilities: [({ONCE}, strikes: [(shape: {shape}, delay: 0.05, hits: 2, damage: Raw(1))])]))])])"
        ));
        let dodge = Input {
            dodge: true,
            movement: DVec2::X,
            ..Input::default()
        };
        fight.hold_input(dodge, 1.0);
        let totals = fight
            .get_encounter()
            .statistics()
            .unwrap()
            .taken
            .values()
            .next()
            .unwrap();
        assert_eq!(
            [totals.attempts, totals.dodged, totals.landed],
            [2, 2, 0],
            "{shape}"
        );
    }
}

#[test]
fn immortal_fighter_keeps_statuses_and_records_no_kill() {
    let fighter = "(mu: (health: 100), speed: 0, immortal: true, statuses: [(seconds: 99, boosts: {DamageReduction: 0.5})],
                    abilities: [(range: 99, pace: Seconds(1), strikes: [(damage: Raw(100))])])";
    let finished = simulate_level(&format!(
        "(time_limit: 9.5, hero: {fighter}, waves: [(spawns: [(who: {fighter})])])"
    ));
    assert_eq!(
        sum_totals(&finished).map(|totals| totals.damage),
        [500.0; 2]
    );
    let statistics = finished.statistics.unwrap();
    assert_eq!((statistics.kills, statistics.cause_of_death), (0, None));
}

#[test]
fn training_dummy_has_lowest_target_priority() {
    let fight = run_shown_fight(&format!(
        "(time_limit: 3, start: (0, 0), hero: ({TURRET}, abilities: [(range: 99, pace: Seconds(1), strikes: [(damage: Raw(5e5))])]),
          waves: [(spawns: [(at: (0, -2), who: ({IDLE}, immortal: true)), (at: (0, -8), who: ({IDLE}))])])"
    ));
    let targets: Vec<_> = fight.hits.iter().map(|hit| hit.1.target).collect();
    assert_eq!(
        targets[..3],
        [2, 2, 1].map(|slot| fight.get_fighter(slot).entity)
    );
}
