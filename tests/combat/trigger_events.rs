//! The events on which triggers fire, and the limits on chains of triggers.

use crate::prelude::*;

#[test]
fn hit_events_fire_on_their_side() {
    use Trigger::{Death, FatalHit, Healed, HealthBelow, Hit, Hurt, Kill};
    // The counts for the attacker and for the target.
    for (event, expected) in [
        (Hit, [4.0, 0.0]),
        (Hurt, [0.0, 4.0]),
        (Kill, [1.0, 0.0]),
        (FatalHit, [0.0, 1.0]),
        (Death, [0.0, 1.0]),
        (Healed, [0.0, 1.0]),
        (HealthBelow(0.5), [0.0, 1.0]),
    ] {
        let mut app = CombatTestApp::new();
        let names = ["attacker", "target"];
        let [attacker, target] = names.map(|name| {
            app.spawn((
                Health::new(100.0),
                create_traits([create_counter(event, name)]),
            ))
        });
        app.send_message(Heal::new(target, 1.0));
        for _ in 0..4 {
            app.resolve_hit(Attack::raw(attacker, target, 30.0));
        }
        assert_eq!(
            names.map(|name| app.get_counter(name)),
            expected,
            "{event:?}"
        );
    }
}

#[test]
fn timers_run_from_when_trigger_is_granted_until_removed() {
    let mut app = CombatTestApp::new();
    let [hero] = app.spawn_monsters();
    app.run_tick(10.0);
    let clock = Gear::new("Clock", "hand")
        .with_trigger(create_counter(Trigger::After(1.5), "once"))
        .with_trigger(create_counter(Trigger::Every(1.0), "often"));
    app.edit(hero).equip(clock);
    for (seconds, expected) in [
        (0.95, [0.0, 0.0]),
        (0.05, [0.0, 1.0]),
        (0.5, [1.0, 1.0]),
        (2.5, [1.0, 4.0]),
    ] {
        app.advance_time(seconds);
        assert_eq!(
            ["once", "often"].map(|name| app.get_counter(name)),
            expected
        );
    }
    app.edit(hero).unequip("hand");
    app.advance_time(3.0);
    assert_eq!(app.get_counter("often"), 4.0);
}

#[test]
fn status_events_match_name_or_tag() {
    for name in ["Chill", "cold"].map(Symbol::new) {
        let mut app = CombatTestApp::new();
        let hero = app.spawn((
            create_player(),
            create_traits([
                create_counter(Trigger::StatusGained(name), "gained"),
                create_counter(Trigger::StatusStacked(name), "stacked"),
                create_counter(Trigger::StatusEnded(name), "ended"),
            ]),
        ));
        let chill = Status {
            name: "Chill".into(),
            tags: vec!["cold".into()],
            max_stacks: 3,
            ..default()
        };
        (0..5).for_each(|_| app.apply_status(hero, hero, &chill));
        app.boost_stat(hero, Stat::Damage, 1.0);
        app.advance_time(6.0);
        assert_eq!(
            ["gained", "stacked", "ended"].map(|name| app.get_counter(name)),
            [1.0, 2.0, 1.0]
        );
    }
}

#[test]
fn status_triggers_last_with_status_and_receive_its_end() {
    let mut app = CombatTestApp::new();
    let [caster, bearer] = app.spawn_monsters();
    let explode = Bonus {
        target: Some(Selector::Source),
        ..create_bonus(
            Trigger::StatusEnded("Bomb".into()),
            Effect::Deal(40.0.into()),
        )
    };
    let bomb = Status {
        name: "Bomb".into(),
        triggers: vec![explode, create_counter(Trigger::Every(2.0), "beeps")],
        ..default()
    };
    app.apply_status(caster, bearer, &bomb);
    app.advance_time(10.0);
    assert_eq!(
        [app.get_health(caster), app.get_counter("beeps")],
        [1e6 - 40.0, 2.0]
    );
}

#[test]
fn signal_reaches_living_members_of_same_fight() {
    let mut app = CombatTestApp::new();
    let listener = create_traits([create_bonus(Trigger::Signal("alarm".into()), Effect::Win)]);
    let fight = app.spawn(Fight::new(CombatRules::default(), 1));
    app.spawn((
        create_monster(),
        Combatant::MONSTER.in_fight(fight),
        listener.clone(),
    ));
    app.spawn((
        Health(Pool {
            current: 0.0,
            max: 1.0,
        }),
        listener.clone(),
    ));
    let guard = app.spawn((create_monster(), listener));
    let [sender] = app.spawn_monsters();
    app.edit(sender).send_signal("other").send_signal("alarm");
    let fired = app.drain_messages::<EffectFired>();
    assert_eq!(
        fired
            .iter()
            .map(|fired| (fired.owner, fired.opponent))
            .collect::<Vec<_>>(),
        [(guard, sender)]
    );
}

#[test]
fn fight_triggers_receive_events_of_members() {
    let mut app = CombatTestApp::new();
    let win = Bonus {
        when: vec![Condition::AtMost(parse_amount("living.minion"), 0.0.into())],
        ..create_bonus(Trigger::Death, Effect::Win)
    };
    let fight = app.spawn((
        Fight::new(CombatRules::default(), 1),
        create_traits([win, create_counter(Trigger::Every(1.0), "seconds")]),
    ));
    let minion = (
        Health::new(1.0),
        Combatant::MONSTER.in_fight(fight),
        Traits {
            tags: vec!["minion".into()],
            ..default()
        },
    );
    for (minion, win_count) in [0, 1].map(|win_count| (app.spawn(minion.clone()), win_count)) {
        app.resolve_hit(Attack::raw(minion, minion, 1.0));
        assert_eq!(app.drain_messages::<EffectFired>().len(), win_count);
    }
    app.advance_time(3.0);
    assert_eq!(
        app.get::<Fight>(fight).timeline.counters[&Symbol::new("seconds")],
        3.0
    );
}

#[test]
fn endless_chains_stop_with_one_report() {
    let [echo, rage, blink] = ["echo", "rage", "Blink"].map(Symbol::new);
    let instant = Status {
        name: "Blink".into(),
        seconds: 0.0.into(),
        ..default()
    };
    let cycles = [
        vec![(Trigger::Signal(echo), Effect::Signal(echo))],
        vec![(Trigger::Signal(echo), Effect::Signal(echo)); 3],
        vec![
            (Trigger::Signal(echo), Effect::Gain(instant.clone())),
            (Trigger::StatusEnded(blink), Effect::Gain(instant)),
        ],
        vec![
            (
                Trigger::Signal(echo),
                Effect::ChangePool(rage, 100.0.into()),
            ),
            (
                Trigger::PoolFull(rage),
                Effect::ChangePool(rage, (-100.0).into()),
            ),
            (
                Trigger::PoolEmpty(rage),
                Effect::ChangePool(rage, 100.0.into()),
            ),
        ],
        vec![
            (Trigger::Signal(echo), Effect::Heal(1e-9.into())),
            (Trigger::Healed, Effect::Heal(1e-9.into())),
        ],
    ];
    for (index, cycle) in cycles.into_iter().enumerate() {
        let mut app = CombatTestApp::new();
        let traits = create_traits(
            cycle
                .into_iter()
                .map(|(event, effect)| create_bonus(event, effect)),
        );
        let owner = app.spawn((
            Health(Pool {
                current: 1.0,
                max: 100.0,
            }),
            Pools::default().with(rage, default()),
            traits,
        ));
        app.edit(owner).send_signal(echo);
        assert_eq!(
            app.drain_messages::<TriggerLimitReached>(),
            [TriggerLimitReached { owner, fight: None }],
            "case {index}"
        );
    }
}

#[test]
fn chain_runs_to_depth_limit_each_time() {
    let mut app = CombatTestApp::new();
    let event = Trigger::Signal("echo".into());
    let owner = app.spawn((
        create_monster(),
        create_traits([
            create_bonus(event, Effect::Signal("echo".into())),
            create_counter(event, "echoes"),
        ]),
    ));
    app.edit(owner).send_signal("echo").send_signal("echo");
    assert_eq!(
        app.get_counter("echoes"),
        2.0 * f64::from(TriggerLimitReached::MAX_DEPTH)
    );
}

#[test]
fn mutual_retaliation_triggers_terminate() {
    let mut app = CombatTestApp::new();
    let spikes = create_traits([create_bonus(Trigger::Hurt, Effect::Deal(1.0.into()))]);
    let [first, second] = [(); 2].map(|()| app.spawn((create_monster(), spikes.clone())));
    app.resolve_hit(Attack::raw(first, second, 1.0));
    assert_eq!(app.advance_time(1.0).len(), 1);
}
