//! Which attacks are dropped: teams, fights, the dead and the despawned.

use crate::prelude::*;

#[test]
fn same_team_attack_requires_friendly_fire() {
    for (friendly_fire, teams, lands) in [
        (false, [Some(1), Some(1)], false),
        (true, [Some(1), Some(1)], true),
        (false, [Some(1), Some(2)], true),
        (false, [None, None], true),
    ] {
        let mut app = CombatTestApp::with_rules(|rules| rules.friendly_fire = friendly_fire);
        let [a, b] =
            teams.map(|team| app.spawn((create_monster(), Combatant { team, ..default() })));
        assert_eq!(
            app.resolve_hits([Attack::rolled(a, b)]).len(),
            usize::from(lands)
        );
    }
}

#[test]
fn attack_with_dead_or_despawned_entity_is_dropped() {
    let mut app = CombatTestApp::new();
    let [alive, gone, dead] = [9.0, 9.0, 0.0].map(|health| app.spawn(Health::new(health)));
    let scenery = app.spawn(());
    for other in [gone, dead, scenery] {
        app.send_message(Attack::rolled(alive, other));
        app.send_message(Attack::rolled(other, alive));
    }
    app.world_mut().despawn(gone);
    assert_eq!(app.run_tick(0.0), []);
    assert_eq!(app.resolve_damage(Attack::raw(scenery, alive, 2.0)), 2.0);
}

#[test]
fn captured_attack_keeps_stats_dice_and_team_after_despawn() {
    let mut app = CombatTestApp::new();
    let stats = (
        Offense::physical(100.0, 900.0),
        Resonance::new(2.0),
        Chances {
            critical: 0.5,
            ..default()
        },
    );
    let shooter = app.spawn((create_monster(), Combatant::PLAYER.on_team(1), stats));
    let [enemy, friend] =
        [2, 1].map(|team| app.spawn((create_monster(), Combatant::MONSTER.on_team(team))));
    let shots = [enemy, enemy, enemy, friend]
        .map(|target| app.capture_attack(Attack::rolled(shooter, target)));
    let while_there = app.resolve_hits(shots.clone());
    app.world_mut().despawn(shooter);
    assert_eq!(app.resolve_hits(shots), while_there);
    assert_eq!(while_there.len(), 3);
    assert!(while_there.iter().all(|hit| hit.damage.health >= 200.0));
}

#[test]
fn despawn_between_stages_does_not_panic() {
    use CombatSystems::*;
    for stage in [
        Collect,
        HitRoll,
        Quality,
        Defense,
        SkillMultiplier,
        BlockAndShield,
        HealthCap,
        Apply,
    ] {
        let mut app = CombatTestApp::new();
        let side = || {
            (
                create_armored_player(9, 9.0),
                create_flat_offense(1e3),
                DamageReflection(1.0),
                activate_bonuses([create_bonus(Trigger::Hurt, Effect::Heal(1.0.into()))]),
            )
        };
        let [a, b] = [(); 2].map(|()| app.spawn(side()));
        let despawn = move |world: &mut World| _ = world.try_despawn(b);
        app.add_systems(Update, despawn.after(stage).before(Aftermath));
        assert_eq!(
            app.resolve_hits([Attack::rolled(a, b), create_swing(b, a)])
                .len(),
            2
        );
        app.advance_time(1.0);
    }
}

#[test]
fn fights_isolate_rules_clocks_and_attacks() {
    let mut app = CombatTestApp::new();
    let mut castle = CombatRules::default();
    castle.mu.chaos_castle = true;
    let fights = [
        app.spawn((Fight::new(castle, 1), ManualClock)),
        app.spawn(Fight::default()),
    ];
    let [[a, b], [c, d]] = fights.map(|fight| {
        let side = (
            Health::new(1e4),
            Combatant::PLAYER.in_fight(fight),
            create_flat_offense(1000.0),
            DamageReflection(0.1),
        );
        [app.spawn(side), app.spawn(side)]
    });
    let seen = |hits: Vec<HitResolved>| {
        hits.iter()
            .map(|hit| (hit.fight.unwrap(), hit.damage.health))
            .collect::<Vec<_>>()
    };
    let attacks =
        [(a, b), (a, d), (c, d)].map(|(attacker, target)| Attack::rolled(attacker, target));
    assert_eq!(
        seen(app.resolve_hits(attacks)),
        [(fights[0], 250.0), (fights[1], 1000.0)]
    );
    assert_eq!(seen(app.advance_time(1.0)), [(fights[1], 100.0)]);
    assert_eq!(app.get::<Fight>(fights[0]).timeline.next_due(), Some(0.5));
    app.get_mut::<Fight>(fights[0]).timeline.now = 0.5;
    assert_eq!(seen(app.run_tick(0.0)), [(fights[0], 25.0)]);
}
