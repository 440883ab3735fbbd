//! Game-defined resource pools.

use crate::prelude::*;

fn spawn_owner(app: &mut CombatTestApp, pool: ResourcePool) -> Entity {
    app.spawn((create_player(), Pools::default().with("rage", pool)))
}

fn get_rage(app: &CombatTestApp, owner: Entity) -> f64 {
    app.get::<Pools>(owner).get("rage").unwrap().current
}

#[test]
fn pool_changes_stay_within_limits() {
    let mut app = CombatTestApp::new();
    let hero = spawn_owner(&mut app, default());
    for (amount, expected) in [
        (30.0, 30.0),
        (f64::NAN, 30.0),
        (500.0, 100.0),
        (-500.0, 0.0),
    ] {
        app.edit(hero).change_pool("rage", amount);
        assert_eq!(get_rage(&app, hero), expected);
        assert_eq!(
            app.get_stats().get_pool(hero, "rage").unwrap().current,
            expected
        );
    }
}

#[test]
fn command_changes_built_in_pools() {
    let mut app = CombatTestApp::new();
    let hero = app.spawn((
        create_player(),
        Mana(Pool::full(50.0)),
        Ag(Pool::full(50.0)),
        ShieldDamage::new(50.0),
    ));
    app.edit(hero)
        .change_pool("mana", -1.0)
        .change_pool("ag", -2.0)
        .change_pool("sd", -3.0);
    assert_eq!(
        [
            app.get::<Mana>(hero).current,
            app.get::<Ag>(hero).current,
            app.get::<ShieldDamage>(hero).current
        ],
        [49.0, 48.0, 47.0]
    );
}

#[test]
fn pool_maximum_is_a_stat() {
    let mut app = CombatTestApp::new();
    let hero = spawn_owner(&mut app, default());
    app.edit(hero)
        .equip(create_ring(Modifier::add_share(
            Stat::named("max_rage"),
            0.5,
        )))
        .change_pool("rage", 500.0);
    assert_eq!(get_rage(&app, hero), 150.0);
    app.edit(hero).unequip("finger");
    assert_eq!(get_rage(&app, hero), 100.0);
}

#[test]
fn pool_decays_after_delay_and_then_stops_scheduling() {
    let mut app = CombatTestApp::new();
    let hero = spawn_owner(
        &mut app,
        ResourcePool {
            per_second: -10.0,
            delay: 2.0,
            ..default()
        },
    );
    app.run_tick(0.0);
    app.edit(hero).change_pool("rage", 30.0);
    for (seconds, expected) in [(2.0, 30.0), (1.0, 20.0), (5.0, 0.0)] {
        app.advance_time(seconds);
        assert_eq!(get_rage(&app, hero), expected);
    }
    assert_eq!(app.world().resource::<Timeline>().next_due(), None);
}

#[test]
fn regeneration_is_independent_of_tick_length() {
    for tick_count in [1, 8, 64] {
        let mut app = CombatTestApp::new();
        let hero = spawn_owner(
            &mut app,
            ResourcePool {
                per_second: 8.0,
                ..default()
            },
        );
        app.run_tick(0.0);
        (0..tick_count).for_each(|_| drop(app.run_tick(4.0 / f64::from(tick_count))));
        assert_eq!(get_rage(&app, hero), 32.0);
        assert_eq!(
            app.get_stats().get_pool(hero, "rage").unwrap().current,
            32.0
        );
    }
}

#[test]
fn costs_are_paid_completely_or_not_at_all() {
    let pool = ResourcePool {
        current: 30.0,
        ..default()
    };
    let mut pools = Pools::default().with("rage", pool).with("focus", pool);
    let [rage, focus, missing] = ["rage", "focus", "missing"].map(Symbol::new);
    assert_eq!(pools.spend([(rage, 10.0), (focus, 31.0)]), Err(focus));
    assert_eq!(pools.spend([(rage, 10.0), (missing, 1.0)]), Err(missing));
    assert_eq!(pools.spend([(rage, 10.0), (focus, 30.0)]), Ok(()));
    assert_eq!(
        [rage, focus].map(|name| pools.get(name).unwrap().current),
        [20.0, 0.0]
    );
}

#[test]
fn rage_from_hits_scales_damage() {
    let mut app = CombatTestApp::new();
    let hero = spawn_owner(&mut app, default());
    let gain = create_bonus(Trigger::Hit, Effect::ChangePool("rage".into(), 25.0.into()));
    app.insert(hero, create_flat_offense(100.0));
    app.edit(hero).equip(
        create_ring(Modifier::add(Stat::DamageDealt, parse_amount("rage / 100")))
            .with_trigger(gain),
    );
    let [enemy] = app.spawn_monsters();
    assert_eq!(
        [(); 3].map(|()| app.resolve_damage(Attack::rolled(hero, enemy))),
        [100.0, 125.0, 150.0]
    );
}

#[test]
fn pool_events_fire_once_per_crossing() {
    let mut app = CombatTestApp::new();
    let hero = spawn_owner(&mut app, default());
    app.insert(
        hero,
        create_traits([
            create_counter(Trigger::PoolFull("rage".into()), "full"),
            create_counter(Trigger::PoolEmpty("rage".into()), "empty"),
        ]),
    );
    app.edit(hero)
        .change_pool("rage", 100.0)
        .change_pool("rage", 1.0);
    assert_eq!(
        ["full", "empty"].map(|name| app.get_counter(name)),
        [1.0, 0.0]
    );
    app.get_mut::<Pools>(hero)
        .spend([(Symbol::new("rage"), 100.0)])
        .unwrap();
    app.advance_time(1.0);
    assert_eq!(
        ["full", "empty"].map(|name| app.get_counter(name)),
        [1.0, 1.0]
    );
}

#[test]
fn maximum_that_reads_its_pool_terminates() {
    let mut app = CombatTestApp::new();
    let hero = spawn_owner(
        &mut app,
        ResourcePool {
            current: 1e8,
            max: 0.0,
            ..default()
        },
    );
    app.edit(hero).equip(create_ring(Modifier::add(
        Stat::named("max_rage"),
        parse_amount("rage - 1"),
    )));
    assert!((1e8 - 5.0..1e8).contains(&get_rage(&app, hero)));
}
