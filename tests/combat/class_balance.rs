//! The PvP rules, Resonance and class adjustments.

use crate::prelude::*;

#[test]
fn proportional_defense_halves_equal_damage_only_in_pvp() {
    let mut app =
        CombatTestApp::with_rules(|rules| rules.mu.pvp_defense = PvpDefense::Proportional);
    let mut hit = |size, target: Combatant, dice| {
        let defense = Defense {
            impenetrable: 250.0,
            ..Defense::new(1000.0)
        };
        app.resolve_attack(
            (create_player(), create_flat_offense(size)),
            (target, Health::new(1e6), defense),
            create_rolled_attack(dice),
        )
        .damage
        .health
    };
    assert_eq!(hit(1000.0, Combatant::PLAYER, PLAIN), 500.0);
    assert_eq!(hit(100.0, Combatant::PLAYER, PLAIN), 9.0);
    assert_eq!(
        hit(
            1000.0,
            Combatant::PLAYER,
            PLAIN.with(Die::IgnoreDefense, true)
        ),
        800.0
    );
    assert_eq!(hit(3000.0, Combatant::MONSTER, PLAIN), 2000.0);
}

#[test]
fn resonance_applies_fully_in_pvm_and_partially_in_pvp() {
    let gems = || {
        (
            create_player(),
            create_flat_offense(1000.0),
            Defense::new(100.0),
            Resonance::from_grade(10),
        )
    };
    let plain = || {
        (
            create_player(),
            create_flat_offense(1000.0),
            Defense::new(100.0),
        )
    };
    assert_eq!(
        compute_damage(gems(), create_monster(), Attack::rolled),
        6000.0
    );
    assert_eq!(
        compute_damage(
            (create_monster(), create_flat_offense(1000.0)),
            gems(),
            Attack::rolled
        ),
        400.0
    );
    // 900 times 6^0.48 = 2.3633, over 6^0.73 = 3.6987.
    assert_eq!(compute_damage(gems(), plain(), Attack::rolled), 2126.0);
    assert_eq!(compute_damage(plain(), gems(), Attack::rolled), 243.0);
    assert_eq!(compute_damage(gems(), gems(), Attack::rolled), 575.0);
    assert_eq!(
        [0, 5, 7].map(|grade| Resonance::from_grade(grade).factor()),
        [1.0, 1.5, 2.1]
    );
}

#[test]
fn pvp_adjustments_multiply_damage_before_sd_split() {
    let attacker = Adjustments {
        to_players: 0.5,
        matchups: [1.0, 1.2].into_iter().collect(),
        ..default()
    };
    let target = Adjustments {
        class: 1,
        from_players: 0.5,
        ..default()
    };
    let target = (create_player(), target, ShieldDamage::new(1e4));
    let hit = CombatTestApp::new().resolve_attack(
        (create_player(), create_flat_offense(1000.0), attacker),
        target,
        Attack::rolled,
    );
    assert_eq!([hit.damage.shield, hit.damage.health], [270.0, 30.0]);
}

#[test]
fn pvm_adjustments_depend_on_defense_and_extra_target() {
    let hit = |defense: f64, extra_target| {
        let class = Adjustments {
            to_monsters: 2.0,
            to_extra_targets: 0.25,
            to_armored: 3.0,
            ..default()
        };
        let situation = Situation {
            extra_target,
            ..default()
        };
        let attack = |a, b| Attack {
            situation,
            ..Attack::rolled(a, b)
        };
        compute_damage(
            (create_player(), create_flat_offense(defense + 100.0), class),
            (create_monster(), Defense::new(defense)),
            attack,
        )
    };
    assert_eq!(
        [660.0, 830.0, 2000.0].map(|defense| hit(defense, false)),
        [200.0, 400.0, 600.0]
    );
    assert_eq!(hit(0.0, true), 50.0);
}

#[test]
fn skill_flat_bonus_precedes_defense_and_buffs_divide_by_hit_count() {
    let skill = Some(MuSkill {
        flat_bonus: 300.0,
        ..default()
    });
    let formula = Formula::Rolled(RolledAttack {
        skill,
        hits: 4,
        ..default()
    });
    let mut app =
        CombatTestApp::with_rules(|rules| rules.mu.pvp_defense = PvpDefense::Proportional);
    let attacker = app.spawn((create_player(), create_flat_offense(700.0)));
    let target = app.spawn((create_player(), Defense::new(1000.0)));
    app.boost_stat(attacker, Stat::Damage, 200.0);
    assert_eq!(
        app.resolve_damage(Attack::new(attacker, target, formula)),
        500.0 + 50.0
    );
}

#[test]
fn normal_hit_divisor_excludes_critical_hits() {
    let raven = || {
        (
            create_player(),
            Offense {
                normal_hit_divisor: 1.5,
                ..create_flat_offense(300.0)
            },
        )
    };
    assert_eq!(
        [PLAIN, CRITICAL].map(|dice| compute_damage(
            raven(),
            create_monster(),
            create_rolled_attack(dice)
        )),
        [200.0, 300.0]
    );
}
