//! Healing, death and revival.

use crate::prelude::*;

#[test]
fn health_is_clamped_to_maximum() {
    let mut mob = Health::new(35.0);
    mob.set_max(24.5);
    assert_eq!(mob.current, 24.5);

    let mut app = CombatTestApp::new();
    let target = app.spawn((
        Health(Pool {
            current: 18.0,
            max: 20.0,
        }),
        ShieldDamage::new(50.0),
    ));
    app.get_mut::<ShieldDamage>(target).current = 0.0;
    app.send_message(Heal::new(target, 15.0));
    app.send_message(Heal {
        overflows_to_shield: true,
        ..Heal::new(target, 7.0)
    });
    app.send_message(Heal::new(target, -5.0));
    app.run_tick(0.0);
    let healed: Vec<_> = app
        .drain_messages::<Healed>()
        .iter()
        .map(|gain| [gain.health, gain.shield])
        .collect();
    assert_eq!(
        (healed, app.get_health(target)),
        (vec![[2.0, 0.0], [0.0, 7.0]], 20.0)
    );
}

#[test]
fn two_lethal_hits_cause_one_death_despite_heal() {
    let mut app = CombatTestApp::new();
    let [first, second, victim] = [(); 3].map(|()| app.spawn(Health::new(10.0)));
    app.send_message(Heal::new(victim, 10.0));
    let hits =
        app.resolve_hits([first, second].map(|attacker| Attack::raw(attacker, victim, 10.0)));
    assert_eq!([hits[0].flags.killed, hits[1].flags.killed], [true, false]);
    assert_eq!(
        app.drain_messages::<Died>(),
        [Died {
            entity: victim,
            killer: first,
            fight: None
        }]
    );
    assert_eq!(
        (app.get_health(victim), app.get::<Dead>(victim)),
        (0.0, &Dead)
    );
}

#[test]
fn simultaneous_lethal_hits_kill_both_combatants() {
    let mut app = CombatTestApp::new();
    let [a, b] = [(); 2].map(|()| app.spawn((Health::new(10.0), create_flat_offense(10.0))));
    app.resolve_hits([Attack::rolled(a, b), Attack::rolled(b, a)]);
    assert_eq!(app.drain_messages::<Died>().len(), 2);
}

#[test]
fn revive_requires_dead_target_and_is_repeatable() {
    let mut app = CombatTestApp::new();
    let (killer, target) = (app.spawn(create_monster()), app.spawn(Health::new(100.0)));
    let revive = Revive {
        target,
        health_share: 0.25,
    };
    app.send_message(revive);
    app.resolve_hit(Attack::raw(killer, target, 1.0));
    assert_eq!(
        (app.get_health(target), app.drain_messages::<Revived>()),
        (99.0, vec![])
    );
    for _ in 0..2 {
        app.resolve_hit(Attack::raw(killer, target, 500.0));
        assert_eq!(app.drain_messages::<Died>().len(), 1);
        app.send_message(revive);
        app.run_tick(0.0);
        assert_eq!(
            (app.get_health(target), app.drain_messages()),
            (25.0, vec![Revived { entity: target }])
        );
        assert!(app.world().get::<Dead>(target).is_none());
    }
}
