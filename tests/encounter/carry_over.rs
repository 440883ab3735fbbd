//! What a fighter keeps across a phase change and a reload.

use bevy_fray::{combat::*, encounter::*};

use crate::fight::{TestFight, aim_ability, assert_close, parse_scenario};

/// The hero's first ability deals 100 and its second, which costs 30 mana, poisons for 8 s.
fn build_level(hero_fields: &str, enemy_fields: &str) -> String {
    format!(
        r#"(start: (0, 0), practice: true,
        hero: (mu: (health: 100, mana: 50, regeneration: (mana_share: 0)), {hero_fields} abilities: [
            (name: "Jab", range: 9, pace: Seconds(1), strikes: [(damage: Raw(100))]),
            (name: "Venom", range: 9, pace: Seconds(1), mana: 30, cooldown: 60, strikes: [(damage: None,
                inflicts: [(name: "Venom", seconds: 8, boosts: {{MoveSpeed: -0.1}})])]),
        ]),
        waves: [(spawns: [(at: (0, -2), who: (speed: 0, tactics: (passive: true), {enemy_fields}))])])"#
    )
}

fn use_ability(fight: &mut TestFight, index: usize) {
    fight.hold_input(aim_ability(index, 0.0, -2.0), 0.1);
    fight.wait_seconds(1.0);
}

fn reload_level(fight: &mut TestFight, level: &str) {
    fight
        .get_encounter_mut()
        .queue_command(EncounterCommand::Reload(parse_scenario(level)));
    fight.wait_seconds(0.05);
}

#[test]
fn phase_change_preserves_pools_and_statuses() {
    let enemy = "mu: (health: 100, shield: 180), absorption: 100, phases: [(at: 0.85)]";
    let mut fight = TestFight::from_ron(&build_level("", enemy));
    fight.wait_seconds(0.1);
    use_ability(&mut fight, 1);
    // Absorption takes the first hit. SD takes 90 of each other, and the third reaches 85 health.
    for _ in 0..3 {
        use_ability(&mut fight, 0);
    }
    assert_eq!(
        fight
            .get_encounter()
            .get_blueprint(fight.get_fighter(1))
            .phase,
        1
    );
    let pools = [
        fight.get::<Health>(1).current,
        fight.get::<ShieldDamage>(1).current,
        fight.get::<Absorption>(1).0,
    ];
    assert_close(&pools, &[85.0, 0.0, 0.0]);
    assert!(fight.get::<Statuses>(1).get("Venom").is_some());
    fight.wait_seconds(5.0);
    assert!(fight.get::<Statuses>(1).get("Venom").is_none());
}

#[test]
fn phase_change_preserves_cooldowns() {
    let level = r#"(start: (0, 0), time_limit: 10, survive: true,
        hero: (mu: (health: 1000), abilities: [(range: 9, pace: Seconds(1), strikes: [(damage: Raw(10))])]),
        waves: [(spawns: [(at: (0, -2), who: (mu: (health: 200), speed: 0, phases: [(at: 0.8)],
            abilities: [(range: 9, cooldown: 999, strikes: [(damage: Raw(7))])]))])])"#;
    let mut fight = TestFight::from_setup(FightSetup::new_shown(
        parse_scenario(level),
        1,
        Pilot::Autopilot,
    ));
    fight.run_to_end();
    assert_eq!(
        fight
            .get_encounter()
            .get_blueprint(fight.get_fighter(1))
            .phase,
        1
    );
    assert_close(&fight.list_damage(0), &[7.0]);
}

#[test]
fn reload_changes_only_edited_value() {
    let enemy = "mu: (health: 1000, shield: 900)";
    let mut fight = TestFight::from_ron(&build_level("", enemy));
    fight.wait_seconds(0.1);
    use_ability(&mut fight, 1);
    use_ability(&mut fight, 0);
    let cooldown_end = fight.get_fighter(0).caster.get_cooldown_end(1);
    let status = fight.get::<Statuses>(1).get("Venom").cloned();
    assert!(cooldown_end > 60.0 && status.is_some());

    let doubled = format!("{enemy}, health_multiplier: 2");
    reload_level(&mut fight, &build_level("speed: 7,", &doubled));
    assert_eq!(fight.get::<Mana>(0).current, 20.0);
    assert_eq!(
        fight.get_fighter(0).caster.get_cooldown_end(1),
        cooldown_end
    );
    assert_eq!(fight.get::<Statuses>(1).get("Venom").cloned(), status);
    // 990 of 1000 health and 810 of 900 SD, at twice the maximum.
    assert_eq!(fight.get::<Health>(1).current, 1980.0);
    assert_eq!(fight.get::<ShieldDamage>(1).current, 1620.0);
}

#[test]
fn reload_replaces_only_edited_starting_statuses() {
    let build_enemy = |health: u32, statuses: &str| {
        let vigor = r#"(name: "Vigor", seconds: 99, boosts: {MaxHealthShare: 0.5})"#;
        build_level(
            "",
            &format!("mu: (health: {health}), statuses: [{vigor}, {statuses}]"),
        )
    };
    let mut fight = TestFight::from_ron(&build_enemy(1000, r#"(name: "Old", seconds: 99)"#));
    fight.wait_seconds(0.1);
    use_ability(&mut fight, 0);
    let vigor_end = fight.get::<Statuses>(1).get("Vigor").unwrap().until;

    reload_level(
        &mut fight,
        &build_enemy(2000, r#"(name: "New", seconds: 99)"#),
    );
    let statuses = fight.get::<Statuses>(1);
    let names: Vec<_> = statuses.iter().map(|status| &*status.name).collect();
    assert_eq!(names, ["New", "Vigor"]);
    assert_eq!(statuses.get("Vigor").unwrap().until, vigor_end);
    let health = fight.get::<Health>(1);
    assert_eq!((health.current, health.max), (2800.0, 3000.0));
}

#[test]
fn telegraph_persists_across_reload_with_edited_damage() {
    let build = |damage: u32| {
        format!(
            r#"(start: (0, 0), hero: (mu: (health: 1000)), waves: [(spawns: [(at: (0, -2), who: (mu: (health: 9), speed: 0,
            abilities: [(range: 9, cooldown: 999, strikes: [(shape: Circle(9), delay: 2, damage: Raw({damage}))])]))])])"#
        )
    };
    let mut fight = TestFight::from_ron(&build(10));
    fight.wait_seconds(1.0);
    reload_level(&mut fight, &build(25));
    fight.wait_seconds(5.0);
    assert_close(&fight.list_damage(0), &[25.0]);
}

/// The fields of an actor with an item that doubles its health, and 10 rage from a 3 s timer.
const EQUIPPED: &str = r#"equipped: [(name: "Belt", modifiers: [(stat: MaxHealth, share: 1)])],
    pools: {"rage": (current: 5)}, triggers: [(on: After(3), effects: [ChangePool("rage", 10)])]"#;

fn get_health(fight: &TestFight, slot: usize) -> [f64; 2] {
    let health = fight.get::<Health>(slot);
    [health.current, health.max]
}

#[test]
fn phase_threshold_is_share_of_modified_max_health() {
    let enemy = format!(
        "mu: (health: 250), {EQUIPPED}, phases: [(at: 0.9, health_multiplier: 2),
            (at: 0.75, modifiers: [(stat: MaxHealth, share: 1)])]"
    );
    let mut fight = TestFight::from_ron(&build_level("", &enemy));
    fight.wait_seconds(0.1);
    // 90% of 500 begins the first phase, and 75% of 1000 the second.
    for expected in [
        [900.0, 1000.0],
        [800.0, 1000.0],
        [1125.0, 1500.0],
        [1025.0, 1500.0],
    ] {
        use_ability(&mut fight, 0);
        assert_close(&get_health(&fight, 1), &expected);
    }
    assert_eq!(fight.get_pool_value(1, "rage"), 15.0);
}

#[test]
fn reload_preserves_pools_timers_and_health_fraction() {
    let build = |fields: &str| build_level("", fields);
    let mut fight = TestFight::from_ron(&build(&format!("mu: (health: 250), {EQUIPPED}")));
    fight.wait_seconds(0.1);
    use_ability(&mut fight, 0);
    reload_level(
        &mut fight,
        &build(&format!("mu: (health: 500), {EQUIPPED}")),
    );
    assert_close(&get_health(&fight, 1), &[800.0, 1000.0]);
    fight.wait_seconds(2.0);
    assert_eq!(fight.get_pool_value(1, "rage"), 15.0);

    // The timer has finished, and does not start again.
    reload_level(
        &mut fight,
        &build(&format!("mu: (health: 100), {EQUIPPED}")),
    );
    fight.wait_seconds(4.0);
    assert_eq!(fight.get_pool_value(1, "rage"), 15.0);

    reload_level(&mut fight, &build("mu: (health: 100)"));
    assert_close(&get_health(&fight, 1), &[80.0, 100.0]);
}

#[test]
fn reload_replaces_level_triggers() {
    let build = |damage: Option<u32>| {
        let trigger = damage.map_or_else(String::new, |damage| {
            format!("(on: Every(1), target: Allies(()), effects: [Deal({damage})])")
        });
        format!("(practice: true, hero: (mu: (health: 100)), triggers: [{trigger}])")
    };
    let mut fight = TestFight::from_ron(&build(None));
    for damage in [Some(3), Some(4), None] {
        reload_level(&mut fight, &build(damage));
        fight.wait_seconds(1.5);
    }
    assert_close(&fight.list_damage(0), &[3.0, 4.0]);
}

#[test]
fn restored_hero_restarts_pools_and_timers_and_level_timers_resume() {
    let mut fight = TestFight::from_ron(&format!(
        "(practice: true, hero: (mu: (health: 100), {EQUIPPED}),
          triggers: [(on: Every(4), target: Allies(()), effects: [Deal(999)])])"
    ));
    for expected_seconds in [4.0, 8.0] {
        fight.wait_seconds(4.1);
        let ending = *fight.get_encounter().ending().unwrap();
        assert_eq!(
            (ending.verdict, ending.seconds.round()),
            (Verdict::Defeat, expected_seconds)
        );
        assert_eq!(fight.get_pool_value(0, "rage"), 15.0);
        fight
            .get_encounter_mut()
            .queue_command(EncounterCommand::RestoreHero);
        fight.wait_seconds(0.05);
        assert_close(&get_health(&fight, 0), &[200.0, 200.0]);
        assert_eq!(fight.get_pool_value(0, "rage"), 5.0);
    }
}
