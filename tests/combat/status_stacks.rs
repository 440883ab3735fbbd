//! The applications of one status, their removal, and their events.

use crate::prelude::*;

fn create_slow(amount: f64, seconds: f64) -> Status {
    Status {
        seconds: seconds.into(),
        tags: vec!["curse".into()],
        ..create_status(Stat::MoveSpeed, -amount)
    }
}

fn create_poison(damage: f64, seconds: f64, max_stacks: u32) -> Status {
    Status {
        name: "Poison".into(),
        seconds: seconds.into(),
        periodic: Some(Periodic::Damage(damage.into())),
        max_stacks,
        ..default()
    }
}

fn list_credits(hits: &[HitResolved]) -> Vec<(Entity, f64)> {
    hits.iter()
        .map(|hit| (hit.attacker, hit.damage.total()))
        .collect()
}

#[test]
fn strongest_application_counts_until_its_own_end() {
    let (strong, weak) = (create_slow(0.75, 2.0), create_slow(0.25, 4.0));
    for order in [[&strong, &weak], [&weak, &strong]] {
        let mut app = CombatTestApp::new();
        let [caster, bearer] = app.spawn_monsters();
        order
            .into_iter()
            .for_each(|status| app.apply_status(caster, bearer, status));
        for (seconds, expected) in [(1.95, 0.25), (0.05, 0.75), (1.95, 0.75), (0.05, 1.0)] {
            app.advance_time(seconds);
            assert_eq!(app.get_stat(bearer, Stat::MoveSpeed), expected);
        }
    }
}

#[test]
fn shorter_application_keeps_longer_end() {
    let mut app = CombatTestApp::new();
    let [caster, bearer] = app.spawn_monsters();
    app.apply_status(caster, bearer, &create_slow(0.5, 10.0));
    app.apply_status(caster, bearer, &create_slow(0.5, 1.0));
    app.advance_time(9.95);
    assert_eq!(app.get_stat(bearer, Stat::MoveSpeed), 0.5);
}

#[test]
fn each_stack_is_credited_to_its_source() {
    let mut app = CombatTestApp::new();
    let [first, second, third, bearer] = app.spawn_monsters();
    for (source, damage, seconds) in [(first, 10.0, 2.0), (second, 30.0, 1.0), (third, 5.0, 3.0)] {
        app.apply_status(source, bearer, &create_poison(damage, seconds, 2));
    }
    assert_eq!(
        list_credits(&app.advance_time(4.0)),
        [
            (first, 10.0),
            (second, 30.0),
            (third, 5.0),
            (first, 10.0),
            (third, 5.0)
        ]
    );
}

#[test]
fn hidden_application_does_not_tick_when_weaker_one_expires() {
    let mut app = CombatTestApp::new();
    let [first, second, third, bearer] = app.spawn_monsters();
    for (source, damage, seconds) in [(first, 1.0, 0.5), (second, 2.0, 5.0), (third, 3.0, 5.0)] {
        app.apply_status(source, bearer, &create_poison(damage, seconds, 1));
    }
    assert_eq!(list_credits(&app.run_tick(1.0)), [(third, 3.0)]);
}

#[test]
fn statuses_are_removed_by_name_tag_or_source() {
    let mut app = CombatTestApp::new();
    let [first, second, bearer] = app.spawn_monsters();
    app.edit(bearer)
        .apply_status(&create_slow(0.5, 5.0), first)
        .apply_status(&create_slow(0.25, 5.0), second)
        .apply_status(&create_poison(1.0, 5.0, 1), first)
        .apply_status(&create_status(Stat::Stunned, 1.0), second);
    let query = |app: &CombatTestApp| {
        ["Poison", "curse", "Stunned"].map(|name| app.get::<Statuses>(bearer).contains(name))
    };
    assert_eq!(query(&app), [true; 3]);
    app.edit(bearer)
        .remove_statuses_where(move |status| status.source == first);
    assert_eq!(
        (query(&app), app.get_stat(bearer, Stat::MoveSpeed)),
        ([false, true, true], 0.75)
    );
    app.edit(bearer).dispel("curse");
    assert_eq!(
        (query(&app), app.get_stat(bearer, Stat::MoveSpeed)),
        ([false, false, true], 1.0)
    );
    app.edit(bearer).remove_status("Stunned");
    assert!(app.get::<Statuses>(bearer).is_empty());
    assert_eq!(app.advance_time(5.0), []);
}

#[test]
fn status_changes_reach_messages_and_observers() {
    #[derive(Resource, Default)]
    struct Observed(Vec<StatusChanged>);
    use StatusChange::{Ended, Gained, Reapplied, Stacked, Weakened};
    let mut app = CombatTestApp::new();
    let [caster, bearer] = app.spawn_monsters();
    app.init_resource::<Observed>();
    app.edit(bearer).observe(
        |change: On<StatusChanged>, mut observed: ResMut<Observed>| {
            observed.0.push(change.event().clone())
        },
    );
    for seconds in [1.0, 2.0, 3.0] {
        app.apply_status(caster, bearer, &create_poison(1.0, seconds, 2));
    }
    app.advance_time(4.0);
    let changes = app.drain_messages::<StatusChanged>();
    assert_eq!(
        changes
            .iter()
            .map(|change| (change.change, change.stacks))
            .collect::<Vec<_>>(),
        [
            (Gained, 1),
            (Stacked, 2),
            (Reapplied, 2),
            (Weakened, 1),
            (Ended, 0)
        ]
    );
    assert!(
        changes
            .iter()
            .all(|change| change.source == caster && &*change.name == "Poison")
    );
    assert_eq!(app.world().resource::<Observed>().0, changes);
}

#[test]
fn status_affects_attacks_of_same_tick() {
    let mut app = CombatTestApp::new();
    let [enemy, target] = app.spawn_monsters();
    let status = create_status(Stat::Immune, 1.0).cast(target, &default(), 0.0, false);
    app.send_message(ApplyStatus { target, status });
    assert_eq!(
        app.resolve_hit(Attack::raw(enemy, target, 10.0)).outcome,
        Outcome::Negated
    );
}
