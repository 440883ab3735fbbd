//! Items, slots, sets, formulas over stats, and edits of base components.

use crate::prelude::*;

const LUCK: Stat = Stat::named("luck");

fn create_health_ring() -> Gear {
    create_ring(Modifier::add(Stat::MaxHealth, 20.0))
}

#[test]
fn modifiers_combine_in_documented_order_and_appear_in_breakdown() {
    let mut app = CombatTestApp::new();
    let hero = app.spawn((create_player(), Defense::new(100.0)));
    let stat = Stat::DefensePvm;
    app.edit(hero)
        .equip(Gear::new("Cape", "back").with_modifier(Modifier::multiply(stat, 2.0)))
        .equip(Gear::new("Helm", "head").with_modifier(Modifier::add_share(stat, 0.25)))
        .equip(Gear::new("Belt", "waist").with_modifier(Modifier::add_share(stat, 0.25)))
        .apply_status(&create_status(Stat::Defense, 20.0), hero);
    let breakdown = app.get_stats().get_breakdown(hero, stat);
    assert_eq!((breakdown.base, breakdown.value), (100.0, 360.0));
    let parts: Vec<_> = (breakdown.parts.iter())
        .map(|part| (&*part.source, part.kind, part.amount))
        .collect();
    use ModifierKind::{Add, Multiply, Share};
    assert_eq!(
        parts,
        [
            ("Defense", Add, 20.0),
            ("Belt", Share, 0.25),
            ("Helm", Share, 0.25),
            ("Cape", Multiply, 2.0)
        ]
    );
    let enemy = app.spawn((create_monster(), create_flat_offense(1000.0)));
    assert_eq!(app.resolve_damage(Attack::rolled(enemy, hero)), 640.0);
}

#[test]
fn item_replaces_previous_item_in_slot() {
    let mut app = CombatTestApp::new();
    let hero = app.spawn(create_player());
    for amount in [3.0, 5.0] {
        app.edit(hero)
            .equip(create_ring(Modifier::add(LUCK, amount)));
        assert_eq!(app.get_stat(hero, LUCK), amount);
    }
    app.edit(hero).unequip("head");
    assert_eq!(app.get_stat(hero, LUCK), 5.0);
    app.edit(hero).unequip("finger");
    assert_eq!(app.get_stat(hero, LUCK), 0.0);
}

#[test]
fn set_bonus_applies_once_while_complete() {
    let set = SetBonus {
        name: "Dragon".into(),
        pieces: 2,
        modifiers: vec![Modifier::add(LUCK, 7.0)],
        triggers: vec![create_bonus(Trigger::Hurt, Effect::Reduce(0.5.into()))],
    };
    let mut app = CombatTestApp::new();
    let [hero, enemy] = app.spawn_monsters();
    let measure = |app: &mut CombatTestApp| {
        [
            app.get_stat(hero, LUCK),
            app.resolve_damage(Attack::raw(enemy, hero, 10.0)),
        ]
    };
    for (slot, expected) in [
        ("head", [0.0, 10.0]),
        ("body", [7.0, 5.0]),
        ("feet", [7.0, 5.0]),
    ] {
        app.edit(hero)
            .equip(Gear::new(slot, slot).with_set(set.clone()));
        assert_eq!(measure(&mut app), expected);
    }
    app.edit(hero).unequip("head").unequip("feet");
    assert_eq!(measure(&mut app), [0.0, 10.0]);
}

#[test]
fn item_trigger_keeps_cooldown_when_other_items_change() {
    let mut app = CombatTestApp::new();
    let [hero, enemy] = app.spawn_monsters();
    let trigger = Bonus {
        kind: BonusKind::Cooldown(default()),
        ..create_bonus(Trigger::Hurt, Effect::Negate)
    };
    app.edit(hero)
        .equip(Gear::new("Ward", "neck").with_trigger(trigger));
    assert_eq!(app.resolve_damage(Attack::raw(enemy, hero, 10.0)), 0.0);
    app.edit(hero).equip(create_health_ring());
    assert_eq!(app.resolve_damage(Attack::raw(enemy, hero, 10.0)), 10.0);
}

#[test]
fn declared_stat_has_default_and_limits() {
    let mut app = CombatTestApp::new();
    app.declare_stat(
        "luck",
        StatDefinition {
            default: 2.0,
            min: 1.0,
            max: 10.0,
        },
    );
    let hero = app.spawn(create_player());
    for (amount, expected) in [(0.0, 2.0), (3.0, 5.0), (50.0, 10.0), (-50.0, 1.0)] {
        app.edit(hero)
            .equip(create_ring(Modifier::add(LUCK, amount)));
        assert_eq!(app.get_stat(hero, LUCK), expected);
    }
}

#[test]
fn formula_reads_final_values_of_other_stats() {
    let mut app = CombatTestApp::new();
    let traits = Traits {
        stats: [("luck".into(), 4.0)].into(),
        modifiers: vec![
            Modifier::add(Stat::MaxHealth, parse_amount("10V")),
            Modifier::add(Stat::Vitality, parse_amount("luck / 2")),
        ],
        ..default()
    };
    let hero = app.spawn((Health::new(100.0), traits));
    app.run_tick(0.0);
    assert_eq!(app.get::<Health>(hero).0, Pool::full(120.0));
    app.edit(hero).equip(create_ring(Modifier::add(LUCK, 6.0)));
    assert_eq!(app.get::<Health>(hero).0, Pool::full(150.0));
}

#[test]
fn status_formula_reads_source_at_application() {
    let mut app = CombatTestApp::new();
    let [caster, bearer] = app.spawn_monsters();
    app.edit(caster)
        .equip(create_ring(Modifier::add(LUCK, 6.0)));
    let status = Status {
        modifiers: vec![Modifier::add(LUCK, parse_amount("2 * source.luck"))],
        ..default()
    };
    app.edit(bearer).apply_status(&status, caster);
    app.world_mut().despawn(caster);
    app.run_tick(1.0);
    assert_eq!(app.get_stat(bearer, LUCK), 12.0);
}

#[test]
fn formula_cycle_is_reported_once_per_combatant_and_ignored() {
    let mut app = CombatTestApp::new();
    let ring = create_ring(Modifier::add(LUCK, parse_amount("1 + Agility")))
        .with_modifier(Modifier::add(Stat::Agility, parse_amount("luck")))
        .with_modifier(Modifier::add(LUCK, 3.0));
    // The second combatant reuses the cache entry of the first.
    for _ in 0..2 {
        let hero = app.spawn(create_player());
        app.edit(hero).equip(ring.clone());
        app.boost_stat(hero, Stat::Damage, 1.0);
        let reports = app.drain_messages::<StatCycleFound>();
        let messages: Vec<_> = reports
            .iter()
            .map(|report| (report.entity, report.cycle.to_string()))
            .collect();
        assert_eq!(
            messages,
            [(
                hero,
                "stat formulas form a cycle: `Agility` reads `luck` reads `Agility`".into()
            )]
        );
        assert_eq!(app.get_stat(hero, LUCK), 3.0);
        app.world_mut().despawn(hero);
        app.run_tick(0.0);
    }
}

#[test]
fn swapping_health_ring_neither_gives_nor_takes_health() {
    let mut app = CombatTestApp::new();
    let pool = Pool {
        current: 10.0,
        max: 100.0,
    };
    let hero = app.spawn(Health(pool));
    for _ in 0..5 {
        app.edit(hero).equip(create_health_ring());
        assert_eq!(
            app.get::<Health>(hero).0,
            Pool {
                current: 12.0,
                max: 120.0
            }
        );
        app.run_tick(0.05);
        app.edit(hero).unequip("finger");
        assert_eq!(app.get::<Health>(hero).0, pool);
    }
}

#[test]
fn removing_components_restores_maximum() {
    let mut app = CombatTestApp::new();
    let hero = app.spawn(Health::new(100.0));
    app.edit(hero).equip(create_health_ring());
    app.boost_stat(hero, Stat::MaxHealth, 30.0);
    app.edit(hero).remove::<Statuses>();
    app.run_tick(0.0);
    assert_eq!(app.get::<Health>(hero).0, Pool::full(120.0));
    app.edit(hero).remove::<Equipped>();
    app.run_tick(0.0);
    assert_eq!(app.get::<Health>(hero).0, Pool::full(100.0));
}

#[test]
fn edit_of_modified_maximum_changes_base() {
    let mut app = CombatTestApp::new();
    let hero = app.spawn(Health::new(100.0));
    app.edit(hero).equip(create_health_ring());
    app.get_mut::<Health>(hero).max += 50.0;
    app.run_tick(0.0);
    assert_eq!(app.get_stat(hero, Stat::MaxHealth), 170.0);
    app.edit(hero).unequip("finger");
    assert_eq!(app.get::<Health>(hero).max, 150.0);
}

#[test]
fn edits_and_commands_count_during_pause() {
    let mut app = CombatTestApp::new();
    let hero = app.spawn((Health::new(100.0), Defense::new(10.0)));
    app.world_mut()
        .commands()
        .entity(hero)
        .equip(create_health_ring());
    app.world_mut().flush();
    assert_eq!(app.get::<Health>(hero).max, 120.0);
    let read_defense = |app: &mut CombatTestApp| {
        app.world_mut().run_schedule(Last);
        app.get_stat(hero, Stat::Defense)
    };
    app.get_mut::<Defense>(hero).pvm = 30.0;
    assert_eq!(read_defense(&mut app), 30.0);
    app.get_mut::<Equipped>(hero)
        .insert(create_ring(Modifier::add(Stat::Defense, 5.0)));
    assert_eq!(read_defense(&mut app), 35.0);
    assert_eq!(app.get::<Health>(hero).max, 100.0);
    app.edit(hero).remove::<Defense>();
    assert_eq!(read_defense(&mut app), 5.0);
}

#[test]
fn edits_from_any_set_reach_next_hit() {
    use CombatSystems::{Aftermath, Apply, Collect, Prepare, SendAttacks};
    for [earlier, later] in [
        [Prepare, SendAttacks],
        [Collect, CombatSystems::HitRoll],
        [CombatSystems::HealthCap, Apply],
        [Apply, Aftermath],
    ] {
        let mut app = CombatTestApp::new();
        let hero = app.spawn((create_player(), create_flat_offense(100.0)));
        let enemy = app.spawn(create_monster());
        app.run_tick(0.0);
        let edit = move |mut offenses: Query<&mut Offense>, mut healths: Query<&mut Health>| {
            *offenses.single_mut().unwrap() = create_flat_offense(200.0);
            *healths.get_mut(enemy).unwrap() = Health::new(5000.0);
        };
        app.add_systems(Update, edit.run_if(run_once).after(earlier).before(later));
        app.resolve_hit(Attack::rolled(hero, enemy));
        assert_eq!(
            app.resolve_damage(Attack::rolled(hero, enemy)),
            200.0,
            "{earlier:?}"
        );
        assert_eq!(app.get_stat(enemy, Stat::MaxHealth), 5000.0, "{earlier:?}");
    }
}

#[test]
fn command_on_despawned_entity_does_nothing() {
    let mut app = CombatTestApp::new();
    let [hero] = app.spawn_monsters();
    let mut commands = app.world_mut().commands();
    commands.entity(hero).despawn();
    commands
        .entity(hero)
        .equip(create_health_ring())
        .dispel("curse")
        .send_signal("alarm");
    app.world_mut().flush();
    app.run_tick(0.0);
    assert!(!app.get_stats().contains(hero));
}

#[test]
fn inserted_health_states_new_base_under_ring() {
    let mut app = CombatTestApp::new();
    let hero = app.spawn(Health::new(100.0));
    app.edit(hero).equip(create_health_ring());
    for base in [100.0, 200.0] {
        app.edit(hero).insert(Health::new(base));
        app.run_tick(0.05);
        assert_eq!(app.get::<Health>(hero).0, Pool::full(base + 20.0));
    }
    app.edit(hero).unequip("finger");
    assert_eq!(app.get::<Health>(hero).0, Pool::full(200.0));
}
