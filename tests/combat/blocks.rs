//! MU's passive blocks and Elite's raised shield.

use crate::prelude::*;

fn resolve_against_block(block: Block, damage_type: DamageType) -> (Outcome, f64) {
    let offense = Offense {
        wizardry: [1000.0; 2],
        ..create_flat_offense(1000.0)
    };
    let attack = |a, b| {
        Attack::skill(
            a,
            b,
            MuSkill {
                damage_type,
                ..default()
            },
        )
    };
    let hit = CombatTestApp::new().resolve_attack(
        (create_monster(), offense),
        (create_player(), block),
        attack,
    );
    (hit.outcome, hit.damage.total())
}

fn create_raised_shield() -> RaisedShield {
    RaisedShield {
        raised: true,
        ..default()
    }
}

#[test]
fn full_block_precedes_parry_and_parry_requires_physical_damage() {
    let parry = Block {
        parry: 1.0,
        ..default()
    };
    assert_eq!(
        resolve_against_block(Block { full: 1.0, ..parry }, DamageType::Physical),
        (Outcome::Blocked, 0.0)
    );
    assert_eq!(
        resolve_against_block(parry, DamageType::Physical),
        (Outcome::Parried, 0.0)
    );
    assert_eq!(
        resolve_against_block(parry, DamageType::Wizardry),
        (Outcome::Landed, 1000.0)
    );
}

#[test]
fn partial_block_subtracts_ten_times_shield_defense() {
    let partial = |shield_defense| Block {
        partial: 1.0,
        shield_defense,
        ..default()
    };
    assert_eq!(
        resolve_against_block(partial(30.0), DamageType::Wizardry),
        (Outcome::Landed, 700.0)
    );
    assert_eq!(
        resolve_against_block(partial(300.0), DamageType::Physical),
        (Outcome::Landed, 0.0)
    );
}

#[test]
fn blocked_hit_costs_barrier_mana_and_is_not_reflected() {
    let mut app = CombatTestApp::new();
    let barrier = (
        SoulBarrier::from_skill(0.5, 1000.0),
        Mana(Pool::full(1000.0)),
    );
    let target = (
        create_player(),
        barrier,
        DamageReflection(1.0),
        ShieldDamage::new(500.0),
    );
    let hit = app.resolve_attack(
        (create_monster(), create_flat_offense(100.0)),
        target,
        create_rolled_attack(PLAIN.with(Die::FullBlock, true)),
    );
    assert_eq!(
        (hit.outcome, hit.mana_spent, hit.damage.total()),
        (Outcome::Blocked, 20.0, 0.0)
    );
    assert_eq!(app.advance_time(1.0), []);
}

#[test]
fn raised_shield_applies_after_one_shot_cap() {
    assert_close(
        compute_damage(
            create_mob(100),
            (create_armored_player(1, 0.0), create_raised_shield()),
            create_swing,
        ),
        3.8,
    );
    assert_eq!(
        compute_damage(
            (create_monster(), create_flat_offense(1000.0)),
            (create_player(), create_raised_shield()),
            create_rolled_attack(PLAIN)
        ),
        200.0
    );
    let mut app = CombatTestApp::with_rules(|rules| rules.elite.blocking_reduction = 0.5);
    assert_close(
        app.resolve_attack(
            create_mob(25),
            (create_armored_player(25, 25.0), create_raised_shield()),
            create_swing,
        )
        .damage
        .health,
        6.8,
    );
}

#[test]
fn raised_shield_blocks_projectiles_but_not_raw_or_rear_hits() {
    let target = || (create_armored_player(25, 25.0), create_raised_shield());
    let behind = |a, b| Attack {
        situation: Situation {
            from_behind: true,
            ..default()
        },
        ..create_swing(a, b)
    };
    assert_eq!(
        CombatTestApp::new()
            .resolve_attack(create_mob(25), target(), create_arrow)
            .outcome,
        Outcome::Blocked
    );
    assert_eq!(
        compute_damage(create_mob(25), target(), |a, b| Attack::raw(a, b, 10.0)),
        10.0
    );
    assert_close(compute_damage(create_mob(25), target(), behind), 13.6);
}

#[test]
fn block_costs_five_durability_until_zero() {
    let mut app = CombatTestApp::new();
    let attacker = app.spawn((create_monster(), create_flat_offense(100.0)));
    let target = app.spawn((
        create_player(),
        RaisedShield {
            durability: 10,
            ..create_raised_shield()
        },
    ));
    let attack = Attack::rolled(attacker, target);
    assert_eq!(
        [(); 3].map(|()| app.resolve_damage(attack.clone())),
        [20.0, 20.0, 100.0]
    );

    app.insert(
        target,
        RaisedShield {
            durability: 20_000,
            unbreaking: 3,
            raised: true,
        },
    );
    app.resolve_hits(vec![attack; 4000]);
    assert_near(
        app.get::<RaisedShield>(target).durability.into(),
        15_000.0,
        500.0,
    );
}

fn create_reflect_bonus() -> Bonuses {
    activate_bonuses([Bonus {
        kind: BonusKind::Cooldown(default()),
        on: Trigger::Hurt,
        effects: vec![Effect::Negate, Effect::Return(2.0.into())],
        ..default()
    }])
}

#[test]
fn raised_shield_precedes_defensive_bonuses() {
    let mut app = CombatTestApp::new();
    let target = (
        create_armored_player(25, 25.0),
        create_raised_shield(),
        create_reflect_bonus(),
    );
    let shot = app.resolve_attack(create_mob(25), target, create_arrow);
    assert_eq!(shot.outcome, Outcome::Blocked);
    assert_eq!(app.advance_time(0.1), []);

    // The blocked arrow has not started the bonus's cooldown.
    let hit = app.resolve_hit(create_swing(shot.attacker, shot.target));
    assert_eq!(hit.outcome, Outcome::Negated);
    assert_close(app.advance_time(0.1)[0].damage.health, 13.6 * 0.2 * 2.0);
    assert_eq!(app.get::<RaisedShield>(hit.target).durability, 336 - 10);
}

#[test]
fn launch_rolls_independently_per_target() {
    let mut app = CombatTestApp::new();
    let shooter = app.spawn((create_monster(), create_flat_offense(10.0)));
    let shot = app.capture_attack(Attack::rolled(shooter, shooter));
    let block = Block {
        full: 0.5,
        ..default()
    };
    let targets: Vec<_> = (0..1000)
        .map(|_| app.spawn((create_monster(), block)))
        .collect();
    let hits = app.resolve_hits(targets.into_iter().map(|target| Attack {
        target,
        ..shot.clone()
    }));
    let blocked = hits.iter().filter(|hit| hit.outcome == Outcome::Blocked);
    // The standard deviation is 16.
    assert_near(blocked.count() as f64, 500.0, 64.0);
}
