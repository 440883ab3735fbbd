//! Buffs, debuffs, marks and damage over time.

use crate::prelude::*;

fn create_periodic_status(periodic: Periodic, every: f64, seconds: f64) -> Status {
    Status {
        periodic: Some(periodic),
        every,
        seconds: seconds.into(),
        ..default()
    }
}

fn spawn_pair(app: &mut CombatTestApp) -> (Entity, Entity) {
    let offense = Offense {
        wizardry: [500.0, 2000.0],
        ..create_flat_offense(1000.0)
    };
    let target = (
        create_player(),
        Defense::new(200.0),
        Mana(Pool::full(1000.0)),
    );
    (app.spawn((create_monster(), offense)), app.spawn(target))
}

#[test]
fn status_modifies_damage_until_expiry() {
    use Stat::*;
    for (on_attacker, stat, amount, expected) in [
        (true, Damage, 50.0, 850.0),
        (true, PhysicalWeakness, 0.25, 600.0),
        (true, DamageDealt, 0.5, 1200.0),
        (true, ExcellentChance, 1.0, 1000.0),
        (true, IgnoreDefenseChance, 1.0, 1000.0),
        (true, DoubleChance, 1.0, 1600.0),
        (false, Defense, 100.0, 700.0),
        (false, DefenseShare, -0.5, 900.0),
        (false, SoulBarrier, 0.25, 600.0),
        (false, BlockChance, 1.0, 0.0),
        (false, DamageTaken, 0.25, 1000.0),
        (false, DamageReduction, 0.25, 600.0),
        (false, Immune, 1.0, 0.0),
    ] {
        let mut app = CombatTestApp::new();
        let (attacker, target) = spawn_pair(&mut app);
        app.boost_stat(if on_attacker { attacker } else { target }, stat, amount);
        app.advance_time(4.95);
        assert_eq!(
            app.resolve_damage(Attack::rolled(attacker, target)),
            expected,
            "{stat:?}"
        );
        app.advance_time(0.05);
        assert_eq!(
            app.resolve_damage(Attack::rolled(attacker, target)),
            800.0,
            "{stat:?}"
        );
    }
}

#[test]
fn statuses_modify_magic_criticals_rates_reflection_and_speed() {
    let mut app = CombatTestApp::new();
    let (attacker, target) = spawn_pair(&mut app);
    for (stat, amount) in [
        (Stat::MinWizardry, 100.0),
        (Stat::Berserker, 0.5),
        (Stat::AttackRate, 1.0),
        (Stat::MoveSpeed, -2.0),
        (Stat::AttackSpeed, 0.25),
    ] {
        app.boost_stat(attacker, stat, amount);
    }
    app.boost_stat(target, Stat::DefenseRate, 100.0);
    app.boost_stat(target, Stat::Reflection, 0.5);
    for side in [attacker, target] {
        app.insert(side, Rates::new(400.0, 100.0));
    }
    let spell = Attack::skill(
        attacker,
        target,
        MuSkill {
            damage_type: DamageType::Wizardry,
            ..default()
        },
    );
    let hit = app.resolve_hit(spell.forcing(PLAIN).traced());
    assert_eq!(
        (
            hit.damage.health,
            hit.trace.unwrap().step("Hit").unwrap().operand
        ),
        (600.0, 0.75)
    );
    assert_eq!(app.advance_time(0.5)[0].damage.health, 300.0);
    assert_eq!(app.get_speed_multipliers(attacker), [1.25, 0.0]);

    app.boost_stat(attacker, Stat::CriticalChance, 1.0);
    app.boost_stat(attacker, Stat::CriticalBonus, 30.0);
    let lands = ForcedDice::default().with(Die::Hit, true);
    assert_eq!(
        app.resolve_damage(create_rolled_attack(lands)(attacker, target)),
        830.0
    );
}

#[test]
fn potion_level_is_maximum_of_status_and_component() {
    let mut app = CombatTestApp::new();
    let (boss, hero) = (
        app.spawn(create_mob(25)),
        app.spawn((
            create_player(),
            Potions {
                resistance: 2,
                ..default()
            },
        )),
    );
    app.boost_stat(hero, Stat::Resistance, 1.0);
    app.boost_stat(boss, Stat::Strength, 3.0);
    app.boost_stat(boss, Stat::Weakness, 1.0);
    assert_close(
        app.resolve_damage(create_swing(boss, hero)),
        13.6 * 1.4 * 0.6,
    );
}

#[test]
fn reapplied_status_stacks_up_to_limit() {
    let mut app = CombatTestApp::new();
    let (attacker, target) = spawn_pair(&mut app);
    let fury = Status {
        max_stacks: 2,
        ..create_status(Stat::Damage, 10.0)
    };
    for expected in [810.0, 820.0, 820.0] {
        app.apply_status(attacker, attacker, &fury);
        app.advance_time(2.0);
        assert_eq!(
            app.resolve_damage(Attack::rolled(attacker, target)),
            expected
        );
    }
}

#[test]
fn source_mark_affects_only_hits_from_source() {
    let mut app = CombatTestApp::new();
    let (first, target) = spawn_pair(&mut app);
    let [second, third] = [(); 2].map(|()| spawn_pair(&mut app).0);
    app.apply_status(
        first,
        target,
        &create_status(Stat::DamageTakenFromSource, 0.5),
    );
    app.apply_status(
        second,
        target,
        &create_status(Stat::DamageTakenFromSource, 0.25),
    );
    assert_eq!(
        [first, second, third].map(|a| app.resolve_damage(Attack::rolled(a, target))),
        [1200.0, 1000.0, 800.0]
    );
}

#[test]
fn poison_drains_current_health_share_and_excludes_bosses() {
    let poison = Status {
        spares_bosses: true,
        ..create_periodic_status(Periodic::OfHealth(0.03.into()), 2.0, 5.0)
    };
    let mut app = CombatTestApp::new();
    let wizard = app.spawn(create_player());
    let victim = app.spawn((Health::new(1000.0), ShieldDamage::new(1000.0)));
    let boss = app.spawn((Health::new(1000.0), Boss));
    app.apply_status(wizard, victim, &poison);
    app.apply_status(wizard, boss, &poison);
    app.world_mut().despawn(wizard);
    let ticks = app.advance_time(10.0);
    assert_eq!(
        ticks.iter().map(|hit| hit.cause).collect::<Vec<_>>(),
        [Cause::Status; 2]
    );
    assert_close(app.get_health(victim), 940.9);
    assert_eq!(app.get_health(boss), 1000.0);
}

#[test]
fn periodic_ticks_keep_phase_across_refresh_and_long_step() {
    let mut app = CombatTestApp::new();
    let (attacker, target) = spawn_pair(&mut app);
    let bleed = create_periodic_status(Periodic::Damage(7.0.into()), 1.0, 4.0);
    let mut ticks = 0;
    for _ in 0..5 {
        app.apply_status(attacker, target, &bleed);
        ticks += app.advance_time(0.5).len();
    }
    assert_eq!((ticks, app.run_tick(100.0).len()), (2, 4));
    app.apply_status(
        target,
        target,
        &create_periodic_status(Periodic::Heal(1e-5.into()), 1.0, 3.0),
    );
    app.advance_time(5.0);
    assert_close(app.get_health(target), 1e6 - 6.0 * 7.0 + 3.0 * 10.0);
}

#[test]
fn status_raises_pool_maximums_until_expiry() {
    let mut app = CombatTestApp::new();
    let hero = app.spawn((
        Health(Pool {
            current: 50.0,
            max: 100.0,
        }),
        Mana(Pool::full(10.0)),
    ));
    for (stat, amount) in [
        (Stat::MaxHealth, 20.0),
        (Stat::MaxHealthShare, 0.5),
        (Stat::MaxManaShare, 1.0),
    ] {
        app.boost_stat(hero, stat, amount);
    }
    assert_eq!(
        (app.get::<Health>(hero).0, app.get::<Mana>(hero).max),
        (
            Pool {
                current: 90.0,
                max: 180.0
            },
            20.0
        )
    );
    app.advance_time(5.0);
    assert_eq!(
        (app.get::<Health>(hero).0, app.get::<Mana>(hero).max),
        (
            Pool {
                current: 50.0,
                max: 100.0
            },
            10.0
        )
    );
}

#[test]
fn status_uses_player_overrides_and_caster_attributes() {
    let spell = Status {
        seconds_on_players: Some(2.0.into()),
        boosts: [(Stat::Defense, "2 + E/8".parse().unwrap())].into(),
        boosts_on_players: [(Stat::Defense, 1.0.into())].into(),
        ..default()
    };
    let cast = |on_player| {
        let status = spell.cast(
            Entity::PLACEHOLDER,
            &Attributes {
                energy: 800.0,
                ..default()
            },
            0.0,
            on_player,
        );
        [status.seconds, status.get_boost(Stat::Defense)]
    };
    assert_eq!([cast(false), cast(true)], [[5.0, 102.0], [2.0, 1.0]]);
}

#[test]
fn death_removes_all_statuses() {
    let mut app = CombatTestApp::new();
    let (attacker, target) = spawn_pair(&mut app);
    app.apply_status(
        attacker,
        target,
        &create_periodic_status(Periodic::Damage(7.0.into()), 1.0, 4.0),
    );
    app.boost_stat(target, Stat::MaxHealthShare, 1.0);
    app.resolve_hit(Attack::raw(attacker, target, 1e9));
    app.send_message(Revive {
        target,
        health_share: 1.0,
    });
    assert_eq!(
        (app.advance_time(3.0), app.get_health(target)),
        (vec![], 1e6)
    );
}

#[test]
fn immune_attacker_ignores_inflict_and_knockback() {
    for immunity in [0.0, 1.0] {
        let mut app = CombatTestApp::new();
        let attacker = app.spawn((create_monster(), create_flat_offense(10.0)));
        app.boost_stat(attacker, Stat::Immune, immunity);
        let effects = [
            Effect::Inflict(create_status(Stat::Stunned, 1.0)),
            Effect::Knockback(3.0.into()),
        ];
        let bonuses = activate_bonuses(effects.map(|effect| create_bonus(Trigger::Hurt, effect)));
        let target = app.spawn((create_player(), bonuses));
        app.resolve_hit(Attack::rolled(attacker, target));
        let stunned = app.get::<Statuses>(attacker).get_total(Stat::Stunned);
        let push_count = app.drain_messages::<EffectFired>().len() as f64;
        assert_eq!([stunned, push_count], [1.0 - immunity; 2]);
    }
}
