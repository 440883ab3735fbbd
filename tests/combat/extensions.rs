//! A game's own events, conditions and effects.

use crate::prelude::*;

#[derive(Message)]
struct Jumped(Entity);

#[derive(Component)]
struct Altitude(f64);

fn create_custom_effect(name: &str, amount: Amount) -> Effect {
    Effect::Custom(CustomEffect {
        name: name.into(),
        amount,
    })
}

fn create_app() -> CombatTestApp {
    let lift = |In(fired): In<EffectFired>, mut altitudes: Query<&mut Altitude>| {
        if let Effect::Custom(custom) = fired.effect() {
            altitudes.get_mut(fired.owner).unwrap().0 += fired.amount(&custom.amount);
        }
    };
    let mut app = CombatTestApp::new();
    app.register_trigger_event::<Jumped>("jumped", |jumped| (jumped.0, None))
        .register_trigger_condition::<Altitude>("altitude", |altitude| altitude.0)
        .register_trigger_effect("lift", lift);
    app
}

#[test]
fn registered_event_condition_and_effect_form_trigger() {
    let mut app = create_app();
    let double_jump = Bonus {
        when: vec![Condition::Custom("altitude".into())],
        ..create_bonus(
            Trigger::Custom("jumped".into()),
            create_custom_effect("lift", parse_amount("2 * altitude")),
        )
    };
    let hero = app.spawn((create_player(), create_traits([double_jump])));
    for (altitude, expected) in [(-1.0, -1.0), (2.0, 6.0)] {
        app.insert(hero, Altitude(altitude));
        app.send_message(Jumped(hero));
        app.advance_time(0.2);
        assert_eq!(app.get::<Altitude>(hero).0, expected);
    }
    app.world_mut().despawn(hero);
    app.send_message(Jumped(hero));
    app.run_tick(0.0);
    assert_eq!(app.drain_messages::<EffectFired>().len(), 1);
}

#[test]
fn modifier_follows_registered_component() {
    let mut app = create_app();
    let hero = app.spawn((create_player(), Altitude(3.0)));
    app.edit(hero).equip(create_ring(Modifier::add(
        Stat::Damage,
        parse_amount("10 * altitude"),
    )));
    assert_eq!(app.get_stat(hero, Stat::Damage), 30.0);
    app.get_mut::<Altitude>(hero).0 = 5.0;
    app.run_tick(0.0);
    assert_eq!(app.get_stat(hero, Stat::Damage), 50.0);
    app.edit(hero).remove::<Altitude>();
    app.run_tick(0.0);
    assert_eq!(app.get_stat(hero, Stat::Damage), 0.0);
}

#[test]
fn registry_lists_known_and_unknown_names() {
    let app = create_app();
    let registry = app.world().resource::<TriggerRegistry>();
    let kinds = [
        ExtensionKind::Event,
        ExtensionKind::Condition,
        ExtensionKind::Effect,
    ];
    let with_kinds = |names: [&str; 3]| {
        kinds
            .into_iter()
            .zip(names.map(Symbol::from))
            .collect::<Vec<_>>()
    };
    let list_unknown = |[event, condition, effect]: [&str; 3]| {
        registry.list_unknown_names(&Bonus {
            when: vec![Condition::Not(vec![Condition::Custom(condition.into())])],
            ..create_bonus(
                Trigger::Custom(event.into()),
                create_custom_effect(effect, default()),
            )
        })
    };
    let (known, unknown) = (
        ["jumped", "altitude", "lift"],
        ["lift", "jumped", "altitude"],
    );
    assert_eq!(registry.iter().collect::<Vec<_>>(), with_kinds(known));
    assert_eq!(list_unknown(known), []);
    assert_eq!(list_unknown(unknown), with_kinds(unknown));
}

#[test]
fn custom_effect_that_fires_itself_stops_at_depth_limit() {
    let mut app = CombatTestApp::new();
    app.register_trigger_effect(
        "repeat",
        |In(fired): In<EffectFired>, mut commands: Commands| {
            commands
                .entity(fired.owner)
                .send_custom_event("again", None)
                .send_custom_event("again", None);
        },
    );
    let trigger = create_bonus(
        Trigger::Custom("again".into()),
        create_custom_effect("repeat", default()),
    );
    let owner = app.spawn((create_player(), create_traits([trigger])));
    for _ in 0..2 {
        app.edit(owner).send_custom_event("again", None);
        assert_eq!(
            app.drain_messages::<TriggerLimitReached>(),
            [TriggerLimitReached { owner, fight: None }]
        );
        // The limit does not stop the second event that the first firing sends.
        assert_eq!(
            app.drain_messages::<EffectFired>().len(),
            TriggerLimitReached::MAX_DEPTH as usize + 1
        );
    }
}
