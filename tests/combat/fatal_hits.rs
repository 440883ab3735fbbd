//! Hits that exceed their target's health: overkill, immortality and death saves.

use crate::prelude::*;

fn build_health(current: f64, max: f64) -> Health {
    Health(Pool { current, max })
}

#[test]
fn lifesteal_excludes_overkill() {
    for (trigger, share, expected_heal) in [(Trigger::Hit, 0.2, 0.2), (Trigger::Kill, 0.5, 0.5)] {
        let mut app = CombatTestApp::new();
        let lifesteal = activate_bonuses([create_bonus(trigger, Effect::Leech(share.into()))]);
        let attacker = app.spawn((
            build_health(10.0, 1000.0),
            create_flat_offense(100.0),
            lifesteal,
        ));
        let target = app.spawn(Health::new(1.0));
        let hits = app.resolve_hits(vec![Attack::rolled(attacker, target); 3]);
        let overkills: Vec<_> = hits.iter().map(|hit| hit.overkill).collect();
        assert_eq!(overkills, [99.0, 100.0, 100.0]);
        assert_close(app.get_health(attacker), 10.0 + expected_heal);
    }
}

#[test]
fn lifesteal_includes_damage_to_sd_and_absorption() {
    let mut app = CombatTestApp::new();
    let lifesteal = activate_bonuses([create_bonus(Trigger::Hit, Effect::Leech(1.0.into()))]);
    let attacker = (
        build_health(10.0, 1000.0),
        create_flat_offense(500.0),
        lifesteal,
    );
    let target = (Health::new(5.0), ShieldDamage::new(30.0), Absorption(7.0));
    let hit = app.resolve_attack(attacker, target, Attack::rolled);
    assert_eq!(app.get_health(hit.attacker), 10.0 + 5.0 + 30.0 + 7.0);
}

#[test]
fn immortal_refills_without_death_effects() {
    let mut app = CombatTestApp::new();
    let heal_on_kill = activate_bonuses([create_bonus(Trigger::Kill, Effect::Heal(0.5.into()))]);
    let attacker = app.spawn((
        Combatant::PLAYER,
        build_health(10.0, 100.0),
        Experience::default(),
        heal_on_kill,
    ));
    let target = app.spawn((create_mob(5), ShieldDamage::new(20.0), Immortal));
    app.boost_stat(target, Stat::Defense, 1.0);

    let hit = app.resolve_hit(Attack::raw(attacker, target, 1000.0));
    assert!(hit.flags.refilled && !hit.flags.killed);
    assert_eq!(app.get::<Health>(target).fraction(), 1.0);
    assert_eq!(app.get::<ShieldDamage>(target).current, 20.0);
    assert_eq!(app.get::<Statuses>(target).get_total(Stat::Defense), 1.0);
    assert_eq!(app.get_health(attacker), 10.0);
    assert_eq!(app.drain_messages::<Died>(), []);
    assert_eq!(app.drain_messages::<XpGained>(), []);
    assert!(app.world().get::<Dead>(target).is_none());
}

fn build_death_save(gained: Status) -> Bonuses {
    activate_bonuses([Bonus {
        kind: BonusKind::Cooldown(default()),
        on: Trigger::FatalHit,
        effects: vec![Effect::Survive(4.0.into()), Effect::Gain(gained)],
        ..default()
    }])
}

#[test]
fn death_save_immunity_negates_later_hits_in_same_tick() {
    let mut app = CombatTestApp::new();
    let attacker = app.spawn(create_monster());
    let bystander = app.spawn(create_monster());
    let target = app.spawn((
        Health::new(10.0),
        ShieldDamage::new(2000.0),
        build_death_save(create_status(Stat::Immune, 1.0)),
    ));
    let hits =
        app.resolve_hits([target, target, bystander].map(|it| Attack::raw(attacker, it, 500.0)));
    let outcomes: Vec<_> = hits.iter().map(|hit| hit.outcome).collect();
    assert_eq!(
        outcomes,
        [Outcome::Saved, Outcome::Negated, Outcome::Landed]
    );
    assert_eq!((app.get_health(target), hits[1].damage.total()), (4.0, 0.0));
    // Only the first hit's 90% is taken from SD.
    assert_eq!(app.get::<ShieldDamage>(target).current, 2000.0 - 450.0);

    app.advance_time(5.1);
    assert!(
        app.resolve_hit(Attack::raw(attacker, target, 500.0))
            .flags
            .killed
    );
}

#[test]
fn death_save_without_immunity_cancels_one_hit() {
    let immunity = create_status(Stat::Immune, 1.0);
    let spares_bosses = Status {
        spares_bosses: true,
        ..immunity.clone()
    };
    let instant = Status {
        seconds: 0.0.into(),
        ..immunity
    };
    for gained in [create_status(Stat::Defense, 1.0), spares_bosses, instant] {
        let mut app = CombatTestApp::new();
        let attacker = app.spawn(create_monster());
        let target = app.spawn((Health::new(10.0), Boss, build_death_save(gained)));
        let hits = app.resolve_hits(vec![Attack::raw(attacker, target, 500.0); 2]);
        assert!(hits[0].outcome == Outcome::Saved && hits[1].flags.killed);
    }
}
