//! Player input, and commands that change a running fight.

use bevy::math::DVec2;
use bevy_fray::{combat::*, encounter::*};

use crate::fight::{TestFight, aim_ability, assert_close, parse_level, parse_scenario};

fn start_caster_fight(abilities: &str, dummy_at: f64) -> TestFight {
    TestFight::from_ron(&format!(
        r#"(start: (0, 0), hero: (mu: (player: true, health: 100, mana: 30, ag: 30, regeneration: (mana_share: 0)), abilities: [{abilities}]),
            waves: [(spawns: [(who: "dummy", at: (0, {dummy_at}))])])"#
    ))
}

const BOLT: &str =
    r#"(name: "Bolt", mana: 20, range: 4, pace: Seconds(1), strikes: [(damage: Raw(1))])"#;

#[test]
fn refused_cast_has_no_cost_and_records_reason() {
    let mut far = start_caster_fight(BOLT, -9.0);
    far.hold_input(aim_ability(0, 0.0, -9.0), 0.5);
    assert_eq!(
        (
            far.get::<Mana>(0).current,
            far.get_fighter(0).refused.unwrap().0
        ),
        (30.0, CastRefused::Range)
    );

    let mut near = start_caster_fight(BOLT, -3.0);
    near.hold_input(aim_ability(0, 0.0, -3.0), 2.5);
    assert_eq!(
        (
            near.get::<Mana>(0).current,
            near.get_fighter(0).refused.unwrap().0
        ),
        (10.0, CastRefused::Mana)
    );
    assert_eq!(near.hits.len(), 1);
}

#[test]
fn buffered_input_casts_once_after_attack() {
    let mut fight = start_caster_fight(
        &format!(r#"(range: 4, pace: Seconds(1), strikes: [(damage: Raw(5))]), {BOLT}"#),
        -3.0,
    );
    fight.hold_input(aim_ability(0, 0.0, -3.0), 0.25);
    fight.hold_input(aim_ability(1, 0.0, -3.0), 0.0);
    fight.hold_input(aim_ability(0, 0.0, -3.0), 2.0);
    assert_close(&fight.list_damage(1), &[5.0, 1.0, 5.0]);
}

#[test]
fn dodge_avoids_strike() {
    for (dodge, hits) in [(false, 1), (true, 0)] {
        let mut fight = TestFight::from_ron(
            r#"(start: (0, 0), hero: "elite_player", waves: [(spawns: [(at: (0, -3), who: (abilities: [
                (range: 20, cooldown: 99, strikes: [(shape: Circle(20), delay: 1)]),
            ]))])])"#,
        );
        fight.wait_seconds(0.85);
        fight.hold_input(
            Input {
                dodge,
                ..Input::default()
            },
            1.0,
        );
        assert_eq!(fight.list_hits(0).len(), hits);
    }
}

#[test]
fn hit_count_scales_with_attack_speed_at_any_tick_rate() {
    for tick_rate in [20, 64, 240] {
        let hits = [400, 420].map(|speed| {
            let level = parse_scenario(&format!(
                r#"(start: (0, 0), time_limit: 39.99, waves: [(spawns: [(who: "dummy", at: (0, -1))])],
                    hero: (mu: (health: 100, attack_speed: {speed}), abilities: [(pace: Attack(1), strikes: [(damage: Plain)])]))"#
            ));
            let setup = FightSetup { tick_rate, tallied: true, ..FightSetup::new(level, 0) };
            let statistics = Simulator::new().run([setup]).remove(0).statistics.unwrap();
            statistics.dealt.values().map(|totals| totals.attempts).sum::<u64>()
        });
        // 40 s at 80 / 400 and 80 / 420 seconds per hit.
        assert_eq!(hits, [200, 210], "at {tick_rate} ticks a second");
    }
}

#[test]
fn reload_updates_fighters_in_place() {
    let with = |multiplier: u32| {
        parse_scenario(&format!(
            r#"(start: (0, 0), hero: (like: "elite_player", level: 25),
                waves: [(spawns: [(who: (like: "dummy", level: 25, health_multiplier: {multiplier}), at: (0, -1.5))])])"#
        ))
    };
    let mut fight = TestFight::from_setup(FightSetup::new_shown(with(1), 0, Pilot::Player));
    fight.hold_input(aim_ability(0, 0.0, -1.5), 0.0);
    fight
        .get_encounter_mut()
        .queue_command(EncounterCommand::Reload(with(3)));
    fight.run_tick();
    let health = fight.get::<Health>(1);
    assert_close(
        &[health.current, health.max],
        &[3.0 * (70.0 - 23.33), 210.0],
    );
    assert!(Replay::from_encounter(fight.get_encounter()).is_none());
}

#[test]
fn commands_spawn_clear_and_restore_fighters() {
    let brute = parse_level(r#"(waves: [(spawns: [(who: (like: "brute", level: 60))])])"#)
        .waves
        .remove(0)
        .spawns
        .remove(0)
        .who;
    let practice = Scenario::with_extras(parse_level("(practice: true)"), &[brute]);
    let mut fight =
        TestFight::from_setup(FightSetup::new_shown(practice.clone(), 0, Pilot::Player));
    fight
        .get_encounter_mut()
        .queue_command(EncounterCommand::Spawn {
            blueprint: practice.extras()[0],
            count: 3,
            at: DVec2::ZERO,
            team: ENEMY_TEAM,
        });
    assert_eq!(
        (
            fight.run_to_end().verdict,
            fight.count_living_fighters("Brute")
        ),
        (Verdict::Defeat, 3)
    );

    fight
        .get_encounter_mut()
        .queue_command(EncounterCommand::Clear);
    fight
        .get_encounter_mut()
        .queue_command(EncounterCommand::RestoreHero);
    fight.wait_seconds(2.0);
    assert_eq!(
        (
            fight.get_encounter().ending(),
            fight.count_living_fighters("Brute"),
            fight.get::<Health>(0).fraction()
        ),
        (None, 0, 1.0)
    );
}
