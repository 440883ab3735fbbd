//! The record of a hit's steps.

use crate::prelude::*;

#[test]
fn trace_records_stage_operand_and_value_per_step() {
    let offense = Offense {
        skill_multiplier: 2.0,
        ..Offense::physical(100.0, 200.0)
    };
    let attacker = (
        create_player(),
        offense,
        Rates::new(400.0, 0.0),
        Chances {
            critical: 0.2,
            ..default()
        },
    );
    let target = (
        create_armored_player(1, 0.0),
        Rates::new(0.0, 100.0),
        Defense::new(50.0),
        ShieldDamage::new(100.0),
    );
    let attack = |a, b| Attack::skill(a, b, default()).forcing(CRITICAL).traced();
    let trace = CombatTestApp::new()
        .resolve_attack(attacker, target, attack)
        .trace
        .unwrap();
    let steps = trace.steps.iter().map(|step| {
        format!(
            "{}: {} {} -> {}",
            step.stage,
            step.name,
            step.format_operand(),
            step.value
        )
    });
    assert_eq!(
        steps.collect::<Vec<_>>(),
        [
            "Hit roll: Hit 75.0%: yes -> 0",
            "Quality: Critical 20.0%: yes -> 0",
            "Defense: Minimum damage 100 -> 0",
            "Defense: Maximum damage = 200 -> 200",
            "Defense: Defense − 50 -> 150",
            "Skill multiplier: Skill multiplier × 2 -> 300",
            "Block and SD: SD − 100 -> 200",
            "Health cap: One-shot cap at most 19 -> 19",
        ]
    );
}

#[test]
fn tracing_is_opt_in_and_includes_scheduled_attacks() {
    let mut app = CombatTestApp::new();
    let hit = app.resolve_attack(
        (create_player(), create_flat_offense(100.0)),
        (create_player(), DamageReflection(0.5)),
        Attack::rolled,
    );
    assert_eq!(hit.trace, None);
    app.insert_resource(TraceHits(true));
    let trace = app.advance_time(0.5).remove(0).trace.unwrap();
    assert_eq!(trace.step("Raw damage").unwrap().value, 50.0);
}

fn halve_damage(mut hits: ResMut<Hits>) {
    hits.landing()
        .for_each(|hit| hit.damage.multiply("Resisted", 0.5));
}

#[test]
fn custom_stage_appears_in_trace() {
    let mut app = CombatTestApp::new();
    app.add_systems(
        Update,
        halve_damage
            .after(CombatSystems::Defense)
            .before(CombatSystems::SkillMultiplier),
    );
    let hit = app.resolve_attack(
        (create_player(), create_flat_offense(101.0)),
        create_monster(),
        |a, b| Attack::rolled(a, b).traced(),
    );
    assert_eq!(
        (
            hit.trace.unwrap().step("Resisted").unwrap().value,
            hit.damage.health
        ),
        (50.5, 50.0)
    );
}

#[cfg(feature = "levels")]
#[test]
fn custom_stage_runs_in_simulator() {
    use bevy_fray::{content::Level, encounter::*};

    let level =
        Level::from_ron("(waves: [(spawns: [(who: (level: 5, tactics: (passive: true)))])])")
            .unwrap();
    let fight = || [FightSetup::new(Scenario::new(level.clone()), 1)];
    let negate = |mut hits: ResMut<Hits>| {
        hits.landing()
            .for_each(|hit| hit.cancel("Warded", Outcome::Negated))
    };
    let mut warded = Simulator::with(|app| {
        app.add_systems(
            FixedPostUpdate,
            negate
                .after(CombatSystems::Defense)
                .before(CombatSystems::SkillMultiplier),
        );
    });
    assert_eq!(
        Simulator::new().run(fight())[0].ending.verdict,
        Verdict::Victory
    );
    assert_eq!(warded.run(fight())[0].ending.verdict, Verdict::Timeout);
}
