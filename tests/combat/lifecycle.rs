//! Combatants that a game disables, clones, despawns or moves to another clock.

use bevy::ecs::entity_disabling::Disabled;

use crate::prelude::*;

#[test]
fn statuses_expire_after_any_interruption() {
    let interruptions: [fn(&mut CombatTestApp, Entity) -> Entity; 5] = [
        |app, hero| {
            app.insert(hero, Disabled);
            app.advance_time(6.0);
            app.edit(hero).remove::<Disabled>().id()
        },
        |app, hero| app.edit(hero).clone_and_spawn(),
        |app, hero| {
            app.insert_resource(Timeline::seeded(1));
            hero
        },
        |app, hero| {
            let fight = app.spawn(Fight::new(CombatRules::default(), 1));
            app.edit(hero)
                .insert(Combatant::MONSTER.in_fight(fight))
                .id()
        },
        |app, hero| {
            let mut timeline = app.world_mut().resource_mut::<Timeline>();
            timeline.cancel_tasks();
            timeline.resume();
            hero
        },
    ];
    for (index, interrupt) in interruptions.into_iter().enumerate() {
        let mut app = CombatTestApp::new();
        let [hero] = app.spawn_monsters();
        app.run_tick(100.0);
        app.boost_stat(hero, Stat::Stunned, 1.0);
        let hero = interrupt(&mut app, hero);
        for _ in 0..2 {
            app.advance_time(5.1);
            assert_eq!(app.get_stat(hero, Stat::Stunned), 0.0, "case {index}");
            app.boost_stat(hero, Stat::Stunned, 1.0);
            assert_eq!(app.get_stat(hero, Stat::Stunned), 1.0, "case {index}");
        }
    }
}

#[test]
fn statuses_expire_after_fight_is_despawned() {
    let mut app = CombatTestApp::new();
    let fight = app.spawn(Fight::new(CombatRules::default(), 1));
    app.get_mut::<Fight>(fight).timeline.now = 100.0;
    let hero = app.spawn((create_monster(), Combatant::MONSTER.in_fight(fight)));
    app.boost_stat(hero, Stat::Stunned, 1.0);
    app.world_mut().despawn(fight);
    for _ in 0..2 {
        app.advance_time(5.1);
        assert!(app.get::<Statuses>(hero).is_empty());
        app.boost_stat(hero, Stat::Stunned, 1.0);
    }
}

#[test]
fn clones_have_distinct_dice_and_equal_maximums() {
    let mut app = CombatTestApp::new();
    let template = app.spawn(Health::new(100.0));
    app.edit(template)
        .equip(create_ring(Modifier::add(Stat::MaxHealth, 20.0)));
    let [first, second] = [(); 2].map(|()| app.edit(template).clone_and_spawn());
    app.run_tick(0.0);
    let dice = [template, first, second].map(|entity| app.get::<Dice>(entity));
    assert!(dice[0] != dice[1] && dice[0] != dice[2] && dice[1] != dice[2]);
    app.edit(second).unequip("finger");
    assert_eq!(
        [first, second].map(|clone| app.get::<Health>(clone).max),
        [120.0, 100.0]
    );
}

#[test]
fn default_seed_differs_per_app_and_reproduces_dice() {
    let [first, second] = [(); 2].map(|()| {
        let mut app = App::new();
        app.add_plugins(CombatPlugin::default());
        app.world().resource::<Timeline>().clone()
    });
    assert_ne!(first.seed(), second.seed());
    assert_eq!(Timeline::seeded(first.seed()).dice, first.dice);
}

#[test]
fn projectile_keeps_bonuses_of_despawned_shooter() {
    let burn = Status {
        periodic: Some(Periodic::Damage(7.0.into())),
        ..default()
    };
    let ignite = create_bonus(Trigger::Hit, Effect::Inflict(burn));
    for uses_gear in [false, true] {
        let mut app = CombatTestApp::new();
        let shooter = app.spawn((create_player(), create_flat_offense(100.0)));
        let [target] = app.spawn_monsters();
        if uses_gear {
            app.edit(shooter).equip(
                create_ring(Modifier::add(Stat::DamageDealt, 0.5)).with_trigger(ignite.clone()),
            );
        } else {
            app.insert(
                shooter,
                activate_bonuses([
                    create_bonus(Trigger::Hit, Effect::Damage(0.5.into())),
                    ignite.clone(),
                ]),
            );
        }
        let arrow = app.capture_attack(Attack::rolled(shooter, target));
        app.world_mut().despawn(shooter);
        assert_eq!(app.resolve_damage(arrow), 150.0);
        app.advance_time(6.0);
        assert_eq!(app.get_health(target), 1e6 - 150.0 - 35.0);
    }
}

#[test]
fn self_attack_and_trap_land() {
    let mut app = CombatTestApp::new();
    let hero = app.spawn((Health::new(100.0), Combatant::PLAYER.on_team(1)));
    let trap = app.spawn(create_flat_offense(25.0));
    app.resolve_hits([Attack::raw(hero, hero, 10.0), Attack::rolled(trap, hero)]);
    assert_eq!(app.get_health(hero), 65.0);
}

#[test]
fn dropped_attack_is_answered_with_reason() {
    use DropReason::*;
    let mut app = CombatTestApp::new();
    let [hero, ally] =
        [(); 2].map(|()| app.spawn((create_monster(), Combatant::PLAYER.on_team(1))));
    let [dead, despawned] = app.spawn_monsters();
    let disabled = app.spawn((create_monster(), Disabled));
    let fight = app.spawn(Fight::new(CombatRules::default(), 1));
    let outsider = app.spawn((create_monster(), Combatant::MONSTER.in_fight(fight)));
    app.resolve_hit(Attack::raw(hero, dead, 1e9));
    app.world_mut().despawn(despawned);
    for (attacker, target, reason) in [
        (hero, despawned, TargetMissing),
        (hero, disabled, TargetMissing),
        (hero, dead, TargetDead),
        (despawned, hero, AttackerMissing),
        (disabled, hero, AttackerMissing),
        (dead, hero, AttackerDead),
        (hero, outsider, DifferentFights),
        (hero, ally, SameTeam),
    ] {
        assert_eq!(
            app.resolve_hits([Attack {
                tag: 7,
                ..Attack::rolled(attacker, target)
            }]),
            []
        );
        assert_eq!(
            app.drain_messages::<AttackDropped>(),
            [AttackDropped {
                attacker,
                target,
                cause: Cause::Attack,
                tag: 7,
                reason
            }]
        );
    }
}

#[test]
fn leech_excludes_overkill() {
    let mut app = CombatTestApp::new();
    let leech = activate_bonuses([create_bonus(Trigger::Hit, Effect::Leech(0.2.into()))]);
    let hero = app.spawn((
        Health(Pool {
            current: 10.0,
            max: 100.0,
        }),
        create_flat_offense(100.0),
        leech,
    ));
    let victim = app.spawn(Health::new(1.0));
    let hits = app.resolve_hits(vec![Attack::rolled(hero, victim); 3]);
    assert_eq!(
        hits.iter().map(|hit| hit.overkill).collect::<Vec<_>>(),
        [99.0, 100.0, 100.0]
    );
    assert_close(app.get_health(hero), 10.2);
}

#[test]
fn cancelled_hit_costs_nothing() {
    for is_immune in [false, true] {
        let mut app = CombatTestApp::new();
        let enemy = app.spawn((create_player(), create_flat_offense(100.0)));
        let barrier = SoulBarrier {
            reduction: 0.25,
            mana_cost: 5.0,
        };
        let hero = app.spawn((
            create_player(),
            Mana(Pool::full(50.0)),
            ShieldDamage::new(500.0),
            Absorption(10.0),
            barrier,
        ));
        app.boost_stat(hero, Stat::Immune, f64::from(is_immune));
        let cancel = |mut hits: ResMut<Hits>| {
            hits.landing()
                .filter(|hit| hit.tag == 1)
                .for_each(|hit| hit.cancel("Dodge", Outcome::Missed))
        };
        app.add_systems(
            Update,
            cancel
                .after(CombatSystems::HealthCap)
                .before(CombatSystems::Apply),
        );
        let hit = app.resolve_hit(Attack {
            tag: 1,
            ..Attack::rolled(enemy, hero)
        });
        assert_eq!((hit.damage.total(), hit.mana_spent), (0.0, 0.0));
        assert_eq!(
            [
                app.get::<Mana>(hero).current,
                app.get::<ShieldDamage>(hero).current,
                app.get::<Absorption>(hero).0
            ],
            [50.0, 500.0, 10.0]
        );
        app.run_tick(5.0);
        let hit = app.resolve_hit(Attack::rolled(enemy, hero));
        assert_eq!(
            (hit.damage.absorbed, app.get::<Mana>(hero).current),
            (10.0, 45.0)
        );
    }
}

#[test]
fn passive_bonuses_and_waiting_timers_leave_component_unchanged() {
    let mut app = CombatTestApp::new();
    let bonuses = activate_bonuses([
        create_bonus(Trigger::Hit, Effect::Damage(0.5.into())),
        create_counter(Trigger::Every(60.0), "minutes"),
    ]);
    let hero = app.spawn((create_player(), create_flat_offense(100.0), bonuses));
    let [enemy] = app.spawn_monsters();
    app.advance_time(0.2);
    let get_tick = |app: &CombatTestApp| {
        app.world()
            .entity(hero)
            .get_ref::<Bonuses>()
            .unwrap()
            .last_changed()
    };
    let before = get_tick(&app);
    assert_eq!(app.resolve_damage(Attack::rolled(hero, enemy)), 150.0);
    app.advance_time(0.2);
    assert_eq!(get_tick(&app), before);
}
