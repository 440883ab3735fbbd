//! Activation, scaling and combination of bonuses.

use crate::prelude::*;

fn create_damage_bonus(share: f64) -> Bonus {
    create_bonus(Trigger::Hit, Effect::Damage(share.into()))
}

fn create_numbered_copies(bonus: &Bonus, count: usize) -> Vec<Bonus> {
    (0..count)
        .map(|number| Bonus {
            name: number.to_string(),
            ..bonus.clone()
        })
        .collect()
}

fn create_reduction_bonus(share: f64) -> Bonus {
    create_bonus(Trigger::Hurt, Effect::Reduce(share.into()))
}

fn create_raw_attack(amount: f64) -> impl Fn(Entity, Entity) -> Attack {
    move |attacker, target| Attack::raw(attacker, target, amount)
}

#[test]
fn activation_rejects_locked_duplicate_and_fourth_bonus() {
    let bows = Bonus {
        skill: Some(EliteSkill::Bows),
        unlock: 25,
        ..default()
    };
    let mut chosen = activate_bonuses(create_numbered_copies(&bows, 2));
    assert_eq!(
        chosen.activate(bows.clone(), 24),
        Err(BonusRefused::Locked(EliteSkill::Bows, 25))
    );
    assert_eq!(chosen.activate(bows.clone(), 25), Ok(()));
    assert_eq!(
        chosen.activate(bows.clone(), 25),
        Err(BonusRefused::Duplicate)
    );
    let fourth = Bonus {
        name: "Fourth".into(),
        ..bows
    };
    assert_eq!(
        chosen.activate(fourth.clone(), 25),
        Err(BonusRefused::Full(EliteSkill::Bows))
    );
    chosen.deactivate("0");
    assert_eq!(chosen.activate(fourth, 25), Ok(()));
}

#[test]
fn level_increases_proc_chance_and_reduces_cooldown() {
    assert_close(compute_proc_chance(0.2, 50), 0.3);
    assert_eq!(compute_proc_chance(0.9, 100), 1.0);
    assert_eq!(
        [0, 75, 100, 200].map(|level| compute_cooldown(120.0, level)),
        [120.0, 75.0, 60.0, 60.0]
    );
    assert_eq!(compute_cooldown(0.5, 1), 1.0);
}

#[test]
fn offensive_bonuses_and_marks_sum_after_critical_and_multiplier() {
    let mut app = CombatTestApp::new();
    let hero = app.spawn((
        create_armed_player(WeaponFamily::Bow, 25),
        activate_bonuses(create_numbered_copies(&create_damage_bonus(0.2), 3)),
    ));
    let target = app.spawn(create_monster());
    assert_close(app.resolve_damage(create_arrow(hero, target)), 23.33 * 1.6);
    app.boost_stat(target, Stat::DamageTaken, 0.4);
    app.get_mut::<Bonuses>(hero)
        .activate(create_bonus(Trigger::Hit, Effect::Multiply(3.0.into())), 1)
        .unwrap();
    assert_close(
        app.resolve_damage(create_arrow(hero, target).forcing(CRITICAL)),
        23.33 * 1.5 * 3.0 * 2.0,
    );
    assert_eq!(app.resolve_damage(Attack::raw(hero, target, 10.0)), 10.0);
}

#[test]
fn defensive_bonuses_multiply_within_single_and_total_caps() {
    for (share, count, expected) in [(0.5, 2, 25.0), (0.95, 1, 20.0), (0.8, 3, 15.0)] {
        let target = (
            create_player(),
            activate_bonuses(create_numbered_copies(
                &create_reduction_bonus(share),
                count,
            )),
        );
        assert_close(
            compute_damage(create_monster(), target, create_raw_attack(100.0)),
            expected,
        );
    }
}

#[test]
fn negation_ignores_reduction_caps_and_preserves_sd() {
    let target = (
        create_player(),
        ShieldDamage::new(50.0),
        activate_bonuses([
            create_reduction_bonus(0.8),
            create_bonus(Trigger::Hurt, Effect::Negate),
        ]),
    );
    let hit =
        CombatTestApp::new().resolve_attack(create_monster(), target, create_raw_attack(100.0));
    assert_eq!((hit.outcome, hit.damage.total()), (Outcome::Negated, 0.0));
}

#[test]
fn death_save_uses_reduced_damage_and_current_health() {
    let save = Bonus {
        kind: BonusKind::Cooldown(default()),
        ..create_bonus(Trigger::FatalHit, Effect::Survive(2.0.into()))
    };
    let mut app = CombatTestApp::new();
    let bonuses = activate_bonuses(
        create_numbered_copies(&create_reduction_bonus(0.8), 3)
            .into_iter()
            .chain([save]),
    );
    let (boss, hero) = (
        app.spawn(create_monster()),
        app.spawn((Health::new(20.0), bonuses)),
    );
    let hits = app.resolve_hits(vec![Attack::raw(boss, hero, 100.0); 3]);
    let seen: Vec<_> = hits
        .iter()
        .map(|hit| (hit.outcome, hit.flags.killed))
        .collect();
    assert_eq!(
        seen,
        [
            (Outcome::Landed, false),
            (Outcome::Saved, false),
            (Outcome::Landed, true)
        ]
    );
}

#[test]
fn conditions_read_health_at_tick_start() {
    let mut app = CombatTestApp::new();
    let opener = Bonus {
        when: vec![Condition::TargetAtLeast(1.0)],
        ..create_damage_bonus(1.0)
    };
    let attack = Attack::rolled(
        app.spawn((
            create_player(),
            create_flat_offense(10.0),
            activate_bonuses([opener]),
        )),
        app.spawn(create_monster()),
    );
    assert_eq!(
        app.resolve_hits(vec![attack.clone(); 2])[1].damage.health,
        20.0
    );
    assert_eq!(app.resolve_damage(attack), 10.0);
}

#[test]
fn weapon_bonus_requires_matching_weapon_and_level() {
    let swords = Bonus {
        skill: Some(EliteSkill::Swords),
        unlock: 25,
        ..create_reduction_bonus(0.5)
    };
    let taken = |family, level| {
        compute_damage(
            create_monster(),
            (
                create_armed_player(family, level),
                activate_bonuses([swords.clone()]),
            ),
            create_raw_attack(10.0),
        )
    };
    assert_eq!(taken(WeaponFamily::Sword, 25), 5.0);
    assert_eq!(taken(WeaponFamily::Sword, 24), 10.0);
    assert_eq!(taken(WeaponFamily::Axe, 25), 10.0);
}

#[test]
fn pvp_gem_has_half_effect_and_counts_sd_as_health() {
    let effects = vec![Effect::Damage(1.0.into()), Effect::Leech(0.5.into())];
    let gem = Bonus {
        gem: true,
        when: vec![Condition::OwnerBelow(0.5)],
        effects,
        ..default()
    };
    // `expected` holds the damage, the owner's health and the owner's SD.
    for (target, health, expected) in [
        (Combatant::PLAYER, 90.0, [120.0, 100.0, 20.0]),
        (Combatant::MONSTER, 90.0, [80.0, 90.0, 0.0]),
        (Combatant::MONSTER, 40.0, [160.0, 100.0, 0.0]),
    ] {
        let mut app = CombatTestApp::new();
        let shield = ShieldDamage {
            pool: Pool {
                current: 0.0,
                max: 100.0,
            },
            ..default()
        };
        let owner = (
            Combatant::PLAYER,
            Health(Pool {
                current: health,
                max: 100.0,
            }),
            shield,
            create_flat_offense(80.0),
            activate_bonuses([gem.clone()]),
        );
        let hit = app.resolve_attack(owner, (target, create_monster()), Attack::rolled);
        let shield = app.get::<ShieldDamage>(hit.attacker).current;
        assert_eq!(
            [hit.damage.health, app.get_health(hit.attacker), shield],
            expected
        );
    }
}

#[test]
fn returned_damage_is_not_returned_again() {
    let mut app = CombatTestApp::new();
    let side = || {
        (
            create_player(),
            create_flat_offense(10.0),
            activate_bonuses([create_bonus(Trigger::Hurt, Effect::Return(2.0.into()))]),
        )
    };
    app.resolve_attack(side(), side(), Attack::rolled);
    assert_eq!(
        app.advance_time(1.0)
            .iter()
            .map(|hit| hit.damage.health)
            .collect::<Vec<_>>(),
        [20.0]
    );
}

#[test]
fn custom_effect_is_available_during_and_after_hit() {
    let mut app = CombatTestApp::new();
    let pierce = |mut hits: ResMut<Hits>| {
        hits.for_each_custom("pierce", |hit, amount| hit.damage.add("Pierce", amount))
    };
    app.add_systems(
        Update,
        pierce
            .after(CombatSystems::SkillMultiplier)
            .before(CombatSystems::BlockAndShield),
    );
    let amount = Amount::fixed(5.0);
    let effect = Effect::Custom(CustomEffect {
        name: "pierce".into(),
        amount: amount.clone(),
    });
    let hero = (
        create_player(),
        create_flat_offense(10.0),
        activate_bonuses([create_bonus(Trigger::Hit, effect.clone())]),
    );
    assert_eq!(
        app.resolve_attack(hero, create_monster(), Attack::rolled)
            .damage
            .health,
        15.0
    );
    let [fired] = &app.drain_messages::<EffectFired>()[..] else {
        panic!("expected exactly one `EffectFired`")
    };
    assert_eq!(
        (fired.effect(), fired.amount(&amount), fired.damage),
        (&effect, 5.0, 15.0)
    );
}

#[test]
fn amount_parser_accepts_table_notation_and_rejects_invalid_input() {
    let at_50 = |text: &str| text.parse::<Amount>().map(|amount| amount.at_level(50));
    for (text, expected) in [
        ("(40 + 0.8L)%", 0.8),
        ("2 + L/40", 3.25),
        ("-L, at least -3", -3.0),
        ("2(L − 1)", 98.0),
    ] {
        assert_close(at_50(text).unwrap(), expected);
    }
    for (text, error) in [
        ("", AmountError::Unfinished),
        ("L * L", AmountError::NotLinear),
        ("1,5", AmountError::BadLimit),
        ("1/0", AmountError::OutOfRange),
        ("2x", AmountError::Unexpected("x".into())),
        (&"(".repeat(999), AmountError::TooLong),
    ] {
        assert_eq!(at_50(text), Err(error));
    }
}
