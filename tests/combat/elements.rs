//! Elements in direct hits, damage over time and the trace.

use crate::prelude::*;

fn create_burn(periodic: Periodic) -> Status {
    Status {
        name: "Burn".into(),
        seconds: 2.0.into(),
        periodic: Some(periodic),
        ..default()
    }
}

/// Spawns a caster that rolls 100 and inflicts `burn`, and a target with `resistance` to fire.
fn spawn_pair(app: &mut CombatTestApp, burn: Status, resistance: f64) -> [Entity; 2] {
    let ignite = create_traits([create_bonus(Trigger::Hit, Effect::Inflict(burn))]);
    let caster = app.spawn((create_player(), create_flat_offense(100.0), ignite));
    let target = app.spawn(create_monster());
    app.edit(target)
        .equip(create_ring(Modifier::resist(FIRE, resistance)));
    [caster, target]
}

fn list_damage(hits: &[HitResolved]) -> Vec<f64> {
    hits.iter().map(|hit| hit.damage.total()).collect()
}

#[test]
fn resistance_scales_hit_and_burn_once() {
    for periodic in [Periodic::OfHit(0.5.into()), Periodic::Damage(50.0.into())] {
        for (resistance, expected) in [(0.0, 100.0), (0.25, 75.0), (-0.5, 150.0)] {
            let mut app = CombatTestApp::new();
            let [caster, target] = spawn_pair(&mut app, create_burn(periodic.clone()), resistance);
            let hit = app.resolve_hit(Attack::rolled(caster, target).with_element(FIRE));
            assert_eq!((hit.damage.total(), hit.element), (expected, Some(FIRE)));
            assert_eq!(
                [hit.flags.resisted, hit.flags.exploited_weakness],
                [resistance > 0.0, resistance < 0.0]
            );
            let ticks = app.advance_time(3.0);
            assert_eq!(list_damage(&ticks), [expected / 2.0; 2]);
            assert!(ticks.iter().all(|tick| tick.element == Some(FIRE)));
        }
    }
}

#[test]
fn immunity_stops_hit_and_burn() {
    let mut app = CombatTestApp::new();
    let burn = create_burn(Periodic::Damage(50.0.into()));
    let [caster, target] = spawn_pair(&mut app, burn.clone(), 1.0);
    let hit = app.resolve_hit(Attack::rolled(caster, target).with_element(FIRE).traced());
    assert_eq!((hit.outcome, hit.flags.resisted), (Outcome::Negated, true));
    assert!(hit.trace.unwrap().step("Immune to fire").is_some());
    app.apply_status(
        caster,
        target,
        &Status {
            element: Some(FIRE),
            ..burn
        },
    );
    assert_eq!(
        (app.advance_time(3.0), app.get_health(target)),
        (vec![], 1e6)
    );
    assert_eq!(
        app.resolve_damage(Attack::rolled(caster, target).with_element("ice")),
        100.0
    );
}

#[test]
fn immunity_gained_during_burn_stops_its_ticks() {
    let mut app = CombatTestApp::new();
    let [caster, target] = spawn_pair(&mut app, create_burn(Periodic::OfHit(0.5.into())), 0.0);
    app.resolve_hit(Attack::rolled(caster, target).with_element(FIRE));
    app.edit(target)
        .equip(create_ring(Modifier::resist(FIRE, 1.0)));
    assert_eq!(list_damage(&app.advance_time(3.0)), [0.0; 2]);
}

#[test]
fn elemental_damage_ring_scales_only_its_element() {
    for periodic in [Periodic::OfHit(0.5.into()), Periodic::Damage(50.0.into())] {
        let mut app = CombatTestApp::new();
        let [caster, target] = spawn_pair(&mut app, create_burn(periodic), 0.5);
        app.edit(caster).equip(create_ring(
            Modifier::add(Stat::DamageDealt, 0.5).with_element(FIRE),
        ));
        let hit = app.resolve_hit(Attack::rolled(caster, target).with_element(FIRE).traced());
        assert_eq!(hit.damage.total(), 75.0);
        let trace = hit.trace.unwrap();
        assert_eq!(
            ["Ring", "Resistance to fire"].map(|name| trace.step(name).unwrap().operand),
            [0.5; 2]
        );
        assert_eq!(list_damage(&app.advance_time(3.0)), [37.5; 2]);
        assert_eq!(app.resolve_damage(Attack::rolled(caster, target)), 100.0);
        assert_eq!(
            app.get_stats().list_elemental_stats(caster),
            [(Stat::DamageDealt, FIRE)]
        );
    }
}

#[test]
fn negating_bonus_is_not_reported_as_resistance() {
    let mut app = CombatTestApp::new();
    let [caster, target] = spawn_pair(&mut app, default(), 0.5);
    app.insert(
        target,
        create_traits([create_bonus(Trigger::Hurt, Effect::Negate)]),
    );
    let hit = app.resolve_hit(Attack::rolled(caster, target).with_element(FIRE));
    assert_eq!((hit.outcome, hit.flags.resisted), (Outcome::Negated, false));
}

#[test]
fn fire_kind_keeps_delivery_of_formula() {
    let mut app = CombatTestApp::new();
    let ranged_ward = Bonus {
        when: vec![Condition::Ranged],
        ..create_bonus(Trigger::Hurt, Effect::Negate)
    };
    let thorns = GearBonuses {
        thorns_levels: 2,
        ..default()
    };
    let hero = app.spawn((create_player(), thorns, create_traits([ranged_ward])));
    let mob = app.spawn(create_mob(10));
    let hit = app.resolve_hit(Attack {
        kind: DamageKind::Fire,
        ..create_swing(mob, hero)
    });
    assert_eq!((hit.outcome, hit.element), (Outcome::Landed, Some(FIRE)));
    assert_eq!(app.run_tick(0.05)[0].cause, Cause::Thorns);

    let guard = app.spawn((
        create_player(),
        RaisedShield {
            raised: true,
            ..default()
        },
    ));
    let hit = app.resolve_hit(Attack {
        kind: DamageKind::Fire,
        ..create_arrow(mob, guard)
    });
    assert_eq!(hit.outcome, Outcome::Blocked);
}
