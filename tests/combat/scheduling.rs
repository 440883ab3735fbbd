//! The plugin's schedule, and the delivery of outcomes.

use std::time::Duration;

use bevy::{
    ecs::schedule::{LogLevel, ScheduleBuildSettings},
    time::{TimePlugin, TimeUpdateStrategy},
};

use crate::prelude::*;

#[derive(Resource, Default, Deref, DerefMut)]
struct Log(Vec<String>);

#[test]
fn system_order_is_unambiguous() {
    let mut app = CombatTestApp::new();
    app.configure_schedules(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..default()
    });
    app.world_mut()
        .schedule_scope(Update, |world, schedule| {
            schedule.initialize(world).map(drop)
        })
        .unwrap();
}

#[test]
fn attack_resolves_once_at_any_fixed_ticks_per_frame() {
    for ticks_per_frame in [0.1, 0.5, 1.0, 2.0] {
        let frame = Duration::from_secs_f64(ticks_per_frame / 64.0);
        let mut app = App::new();
        app.add_plugins((
            TaskPoolPlugin::default(),
            TimePlugin,
            CombatPlugin::default(),
        ))
        .insert_resource(TimeUpdateStrategy::ManualDuration(frame))
        .init_resource::<Log>();
        let [attacker, target] = [(); 2].map(|()| app.world_mut().spawn(Health::new(100.0)).id());
        app.add_systems(
            Update,
            move |mut attacks: MessageWriter<Attack>,
                  mut outcomes: MessageReader<HitResolved>,
                  mut log: ResMut<Log>,
                  mut sent: Local<u32>| {
                log.extend(outcomes.read().map(|hit| hit.tag.to_string()));
                if *sent < 30 {
                    attacks.write(Attack {
                        tag: *sent,
                        ..Attack::raw(attacker, target, 1.0)
                    });
                    *sent += 1;
                }
            },
        );
        (0..60).for_each(|_| app.update());
        assert_eq!(
            app.world().resource::<Log>().0,
            (0..30).map(|tag| tag.to_string()).collect::<Vec<_>>()
        );
        assert_eq!(app.world().get::<Health>(target).unwrap().current, 70.0);
    }
}

#[test]
fn observers_trigger_once_on_target_after_state_update() {
    let mut app = CombatTestApp::new();
    let [attacker, target] = [(); 2].map(|()| app.spawn(Health::new(10.0)));
    app.resolve_hit(Attack::raw(attacker, target, 1.0));
    app.init_resource::<Log>();
    app.world_mut()
        .entity_mut(target)
        .observe(|hit: On<HitResolved>, mut log: ResMut<Log>| {
            log.push(format!("hit {}", hit.damage.health))
        })
        .observe(|_: On<Died>, dead: Query<&Dead>, mut log: ResMut<Log>| {
            log.push(format!("died {}", dead.count()))
        })
        .observe(|_: On<Revived>, dead: Query<&Dead>, mut log: ResMut<Log>| {
            log.push(format!("revived {}", dead.count()))
        })
        .observe(|heal: On<Healed>, mut log: ResMut<Log>| {
            log.push(format!("healed {}", heal.health))
        });
    app.resolve_hits([
        Attack::raw(target, attacker, 2.0),
        Attack::raw(attacker, target, 9.0),
    ]);
    app.send_message(Revive {
        target,
        health_share: 0.5,
    });
    app.send_message(Heal::new(target, 3.0));
    app.advance_time(0.2);
    assert_eq!(
        app.world().resource::<Log>().0,
        ["hit 9", "died 1", "revived 0", "healed 3"]
    );
}

#[test]
fn scheduled_attack_resolves_before_new_attacks_when_due() {
    let mut app = CombatTestApp::new();
    let (attacker, target) = (app.spawn(create_monster()), app.spawn(create_monster()));
    let tagged = |tag| Attack {
        tag,
        ..Attack::rolled(attacker, target)
    };
    for (delay, tag) in [(0.2, 3), (0.1, 1), (0.1, 2)] {
        app.world_mut()
            .resource_mut::<Timeline>()
            .schedule_attack(delay, tagged(tag));
    }
    assert_eq!(app.run_tick(0.05), []);
    app.send_message(tagged(4));
    assert_eq!(
        app.run_tick(1.0)
            .iter()
            .map(|hit| hit.tag)
            .collect::<Vec<_>>(),
        [1, 2, 3, 4]
    );
}
