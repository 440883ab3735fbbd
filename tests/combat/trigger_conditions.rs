//! Each condition, in triggers and in modifiers.

use crate::prelude::*;

/// Pairs of a condition that holds in [`measure_damage`] and one that does not.
fn list_condition_pairs() -> Vec<[Condition; 2]> {
    use Condition::*;
    let [rush, chill, hero, undead] = ["Rush", "cold", "hero", "undead"].map(Symbol::new);
    let compare = |formula, value: f64| {
        [
            AtLeast(parse_amount(formula), value.into()),
            AtMost(parse_amount(formula), (value - 1.0).into()),
        ]
    };
    vec![
        [TargetBelow(0.3), TargetBelow(0.25)],
        [TargetAtMost(0.25), TargetAtMost(0.2)],
        [TargetAtLeast(0.25), TargetAtLeast(0.3)],
        [OwnerBelow(0.6), OwnerBelow(0.5)],
        [OwnerAtLeast(0.5), OwnerAtLeast(0.6)],
        [StillFor(2.0), StillFor(2.5)],
        [DrawnFor(1.0), DrawnFor(1.5)],
        [Within(4.0), Within(3.0)],
        [Alone(5.0), Alone(6.0)],
        [Critical, Ranged],
        [MainTarget, BlockedWithin(9.0)],
        [TargetInWater, Custom("unregistered".into())],
        [Element(FIRE), Element("ice".into())],
        [HasStatus(rush), HasStatus(chill)],
        [TargetHasStatus(chill), TargetHasStatus(rush)],
        [Stacks(rush, 2), Stacks(rush, 3)],
        [TargetStacks(chill, 1), TargetStacks(chill, 2)],
        [HasTag(hero), HasTag(undead)],
        [TargetHasTag(undead), TargetHasTag(hero)],
        [All(vec![Critical, MainTarget]), All(vec![Critical, Ranged])],
        [Any(vec![Ranged, Critical]), Any(vec![Ranged])],
        [Not(vec![Ranged]), Not(vec![Ranged, Critical])],
        compare("rage", 40.0),
        compare("MaxDamage", 100.0),
        compare("target.health", 250.0),
        compare("count.waves", 3.0),
        compare("living.undead", 1.0),
    ]
}

/// Returns the damage of a critical fire hit of 100, dealt by the wearer of `gear`.
fn measure_damage(gear: Gear) -> f64 {
    let mut app = CombatTestApp::new();
    let [hero, enemy] = [(500.0, "hero"), (250.0, "undead")].map(|(current, tag)| {
        app.spawn((
            Health(Pool {
                current,
                max: 1000.0,
            }),
            Traits {
                tags: vec![tag.into()],
                ..default()
            },
        ))
    });
    app.insert(
        hero,
        (
            create_flat_offense(100.0),
            Pools::default().with(
                "rage",
                ResourcePool {
                    current: 40.0,
                    ..default()
                },
            ),
        ),
    );
    app.world_mut()
        .resource_mut::<Timeline>()
        .counters
        .insert("waves".into(), 3.0);
    let rush = Status {
        name: "Rush".into(),
        max_stacks: 5,
        ..default()
    };
    app.edit(hero)
        .equip(gear)
        .apply_status(&rush, hero)
        .apply_status(&rush, hero);
    app.edit(enemy).apply_status(
        &Status {
            tags: vec!["cold".into()],
            ..default()
        },
        hero,
    );
    let situation = Situation {
        distance: 4.0,
        drawn_for: 1.0,
        attacker_still_for: 2.0,
        nearest_other_enemy: Some(6.0),
        target_in_water: true,
        ..default()
    };
    let attack = Attack::rolled(hero, enemy)
        .with_element(FIRE)
        .forcing(CRITICAL);
    app.resolve_damage(Attack {
        situation,
        ..attack
    })
}

#[test]
fn conditions_gate_triggers() {
    let chances = [[Condition::Chance(1.0), Condition::Chance(0.0)]];
    for pair in list_condition_pairs().into_iter().chain(chances) {
        let damage = pair.clone().map(|condition| {
            let trigger = Bonus {
                when: vec![condition],
                ..create_bonus(Trigger::Hit, Effect::Damage(0.5.into()))
            };
            measure_damage(Gear::default().with_trigger(trigger))
        });
        assert_eq!(damage, [150.0, 100.0], "{pair:?}");
    }
}

#[test]
fn conditions_gate_modifiers() {
    for pair in list_condition_pairs() {
        let damage = pair.clone().map(|condition| {
            measure_damage(create_ring(
                Modifier::add(Stat::DamageDealt, 0.5).with_condition(condition),
            ))
        });
        assert_eq!(damage, [150.0, 100.0], "{pair:?}");
    }
}

#[test]
fn target_condition_on_fatal_hit_reads_attacker() {
    for (current, expected) in [(10.0, Outcome::Saved), (90.0, Outcome::Landed)] {
        let save = Bonus {
            when: vec![Condition::TargetBelow(0.5)],
            ..create_bonus(Trigger::FatalHit, Effect::Survive(1.0.into()))
        };
        let hit = CombatTestApp::new().resolve_attack(
            Health(Pool {
                current,
                max: 100.0,
            }),
            (create_player(), activate_bonuses([save])),
            |attacker, target| Attack::raw(attacker, target, 1e9),
        );
        assert_eq!(hit.outcome, expected);
    }
}

#[test]
fn speed_bonus_follows_its_condition() {
    let mut app = CombatTestApp::new();
    let frenzy = Bonus {
        when: vec![Condition::OwnerBelow(0.5)],
        effects: vec![
            Effect::AttackSpeed(0.5.into()),
            Effect::MoveSpeed(0.25.into()),
        ],
        ..default()
    };
    let hero = app.spawn((Health::new(100.0), activate_bonuses([frenzy])));
    assert_eq!(app.get_speed_multipliers(hero), [1.0; 2]);
    app.resolve_hit(Attack::raw(hero, hero, 60.0));
    assert_eq!(app.get_speed_multipliers(hero), [1.5, 1.25]);
    app.send_message(Heal::new(hero, 60.0));
    assert_eq!(app.get_speed_multipliers(hero), [1.0; 2]);
}
