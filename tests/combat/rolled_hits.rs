//! MU's hit, from the hit roll to the final damage.

use crate::prelude::*;

fn create_skill_attack(
    damage_type: DamageType,
    damage: f64,
    dice: ForcedDice,
) -> impl Fn(Entity, Entity) -> Attack {
    let skill = MuSkill {
        damage_type,
        damage,
        ..default()
    };
    move |attacker, target| Attack::skill(attacker, target, skill).forcing(dice)
}

fn compute_damage_against(
    offense: Offense,
    defense: f64,
    attack: impl Fn(Entity, Entity) -> Attack,
) -> f64 {
    compute_damage(
        (create_player(), offense),
        (create_monster(), Defense::new(defense)),
        attack,
    )
}

#[test]
fn hit_chance_is_three_percent_at_equal_rates() {
    assert_close(compute_hit_chance(1000.0, 250.0), 0.75);
    assert_close(compute_hit_chance(100.0, 99.0), 0.01);
    assert_eq!(compute_hit_chance(100.0, 100.0), 0.03);
    assert_eq!(compute_hit_chance(0.0, 0.0), 0.03);
}

#[test]
fn pvp_and_pvm_use_separate_rates() {
    let rates = Rates {
        attack_pvm: 1000.0,
        defense_pvm: 100.0,
        attack_pvp: 400.0,
        defense_pvp: 300.0,
    };
    let chance = |attacker: Combatant, target: Combatant| {
        let side = |side| (side, Health::new(9.0), rates);
        let hit = CombatTestApp::new().resolve_attack(side(attacker), side(target), |a, b| {
            Attack::rolled(a, b).traced()
        });
        hit.trace.unwrap().step("Hit").unwrap().operand
    };
    assert_close(chance(Combatant::PLAYER, Combatant::PLAYER), 0.25);
    assert_close(chance(Combatant::PLAYER, Combatant::MONSTER), 0.9);
    assert_close(chance(Combatant::MONSTER, Combatant::PLAYER), 0.9);
}

#[test]
fn quality_rolls_are_independent_and_match_probabilities() {
    let mut app = CombatTestApp::new();
    let chances = Chances {
        critical: 0.5,
        excellent: 0.3,
        ignore_defense: 0.2,
        double: 0.1,
    };
    let attacker = app.spawn((create_player(), Rates::new(1000.0, 0.0), chances));
    let target = app.spawn((create_monster(), Rates::new(0.0, 250.0)));
    let mut hits = app.resolve_hits(vec![Attack::rolled(attacker, target); 20_000]);
    hits.retain(|hit| hit.outcome == Outcome::Landed);
    assert_near(hits.len() as f64 / 20_000.0, 0.75, 0.015);
    let share = |fell: fn(Quality) -> bool| {
        hits.iter().filter(|hit| fell(hit.quality)).count() as f64 / hits.len() as f64
    };
    assert_near(share(|dice| dice.critical), 0.5, 0.015);
    assert_near(share(|dice| dice.excellent), 0.3, 0.015);
    assert_near(share(|dice| dice.ignore_defense), 0.2, 0.015);
    assert_near(share(|dice| dice.double), 0.1, 0.015);
    assert_near(
        share(|dice| dice.excellent && dice.ignore_defense),
        0.06,
        0.01,
    );
}

#[test]
fn damage_roll_excludes_maximum() {
    let mut app = CombatTestApp::new();
    let attack = Attack::rolled(
        app.spawn((create_player(), Offense::physical(10.0, 13.0))),
        app.spawn(create_monster()),
    );
    let rolls = app
        .resolve_hits(vec![attack; 200])
        .into_iter()
        .map(|hit| hit.damage.health as u32);
    assert_eq!(
        rolls.collect::<std::collections::BTreeSet<_>>(),
        [10, 11, 12].into()
    );
}

#[test]
fn physical_quality_precedes_defense_and_magic_quality_follows() {
    let offense = Offense {
        wizardry: [100.0, 200.0],
        critical_bonus: 10.0,
        excellent_bonus: 20.0,
        ..Offense::physical(100.0, 200.0)
    };
    let both = EXCELLENT.with(Die::Critical, true);
    assert_eq!(
        compute_damage_against(offense, 50.0, create_rolled_attack(PLAIN.with_roll(7))),
        57.0
    );
    assert_eq!(
        compute_damage_against(offense, 50.0, create_rolled_attack(CRITICAL)),
        160.0
    );
    assert_eq!(
        compute_damage_against(offense, 50.0, create_rolled_attack(both)),
        240.0 + 20.0 + 10.0 - 50.0
    );
    assert_eq!(
        compute_damage_against(
            offense,
            50.0,
            create_skill_attack(DamageType::Wizardry, 0.0, CRITICAL)
        ),
        160.0
    );
    assert_eq!(
        compute_damage_against(
            offense,
            50.0,
            create_skill_attack(DamageType::Wizardry, 0.0, both)
        ),
        180.0 + 20.0
    );
}

#[test]
fn damage_type_selects_range_and_adds_skill_damage() {
    let offense = Offense {
        wizardry: [0.0, 200.0],
        wizardry_multiplier: 1.5,
        curse: [0.0, 300.0],
        curse_multiplier: 2.0,
        fenrir: 400.0,
        ..create_flat_offense(100.0)
    };
    // The maximum of a 41-damage skill is 41 + 20.
    for (damage_type, expected) in [
        (DamageType::Physical, 161.0),
        (DamageType::Wizardry, 391.0),
        (DamageType::Curse, 722.0),
        (DamageType::Fenrir, 461.0),
    ] {
        assert_eq!(
            compute_damage_against(
                offense,
                0.0,
                create_skill_attack(damage_type, 41.0, CRITICAL)
            ),
            expected
        );
    }
}

#[test]
fn dual_wield_applies_before_defense_and_two_handed_after() {
    let two_weapons = Offense {
        two_weapons: true,
        ..create_flat_offense(100.0)
    };
    let two_hands = Offense {
        two_handed_increase: 0.5,
        wizardry: [100.0; 2],
        ..create_flat_offense(100.0)
    };
    assert_eq!(
        compute_damage_against(
            two_weapons,
            50.0,
            create_skill_attack(DamageType::Physical, 41.0, PLAIN)
        ),
        190.0
    );
    assert_eq!(
        compute_damage_against(two_hands, 50.0, create_rolled_attack(PLAIN)),
        75.0
    );
    assert_eq!(
        compute_damage_against(
            two_hands,
            50.0,
            create_skill_attack(DamageType::Wizardry, 0.0, PLAIN)
        ),
        50.0
    );
}

#[test]
fn ignore_defense_retains_only_impenetrable_defense() {
    let hit = |impenetrable, ignored| {
        let defense = Defense {
            multiplier: 0.5,
            impenetrable,
            ..Defense::new(400.0)
        };
        let dice = PLAIN.with(Die::IgnoreDefense, ignored);
        compute_damage(
            (create_player(), create_flat_offense(1000.0)),
            (create_monster(), defense),
            create_rolled_attack(dice),
        )
    };
    assert_eq!(
        [hit(70.0, false), hit(70.0, true), hit(900.0, true)],
        [800.0, 930.0, 800.0]
    );
}

#[test]
fn general_modifiers_apply_in_order() {
    let offense = Offense {
        wizardry: [1000.0; 2],
        greater_damage: 100.0,
        berserker: 0.5,
        weakness: 0.25,
        weapon_mastery: 75.0,
        damage_multiplier: 1.5,
        ..create_flat_offense(1000.0)
    };
    let attacker = || (create_player(), offense, Rates::new(100.0, 0.0));
    let defense = Defense {
        armor_decrease: 0.25,
        damage_taken: 0.5,
        ..default()
    };
    let target = || (create_monster(), defense, Rates::new(0.0, 101.0));
    // 1100, 825, 900, 270, 203, 304, 152.
    assert_eq!(
        compute_damage(attacker(), target(), create_rolled_attack(PLAIN)),
        152.0
    );
    // 1100, 1650, 495, 372, 558, 279.
    assert_eq!(
        compute_damage(
            attacker(),
            target(),
            create_skill_attack(DamageType::Wizardry, 0.0, PLAIN)
        ),
        279.0
    );
}

#[test]
fn overrate_requires_monster_with_strictly_higher_rate() {
    let hit = |target: Combatant, rate| {
        let attacker = (
            create_monster(),
            create_flat_offense(1000.0),
            Rates::new(100.0, 0.0),
        );
        compute_damage(
            attacker,
            (target, Health::new(1e4), Rates::new(0.0, rate)),
            create_rolled_attack(PLAIN),
        )
    };
    assert_eq!(hit(Combatant::MONSTER, 101.0), 300.0);
    assert_eq!(hit(Combatant::MONSTER, 100.0), 1000.0);
    assert_eq!(hit(Combatant::PLAYER, 101.0), 1000.0);
}

#[test]
fn minimum_damage_is_tenth_of_level_and_at_least_one() {
    let level = MuLevel {
        level: 400,
        master: 59,
    };
    let wall = || (create_monster(), Defense::new(1e4));
    assert_eq!(
        compute_damage(
            (create_player(), create_flat_offense(10.0), level),
            wall(),
            create_rolled_attack(PLAIN)
        ),
        45.0
    );
    let feeble = Offense {
        damage_multiplier: 0.1,
        final_bonus: -5.0,
        ..create_flat_offense(10.0)
    };
    assert_eq!(
        compute_damage(
            (create_player(), feeble),
            wall(),
            create_rolled_attack(PLAIN)
        ),
        1.0
    );
    // The flat bonus is added to the negative result of the roll minus defense.
    let buffed = Offense {
        greater_damage: 100.0,
        ..create_flat_offense(10.0)
    };
    assert_eq!(
        compute_damage_against(buffed, 80.0, create_rolled_attack(PLAIN)),
        30.0
    );
}

#[test]
fn skill_uses_multiplier_and_basic_attack_uses_dinorant() {
    let offense = Offense {
        skill_multiplier: 2.0,
        dinorant: true,
        ..create_flat_offense(100.0)
    };
    let own = MuSkill {
        multiplier: 3.0,
        ..default()
    };
    assert_eq!(
        compute_damage_against(offense, 0.0, create_rolled_attack(PLAIN)),
        130.0
    );
    assert_eq!(
        compute_damage_against(
            offense,
            0.0,
            create_skill_attack(DamageType::Physical, 0.0, PLAIN)
        ),
        200.0
    );
    assert_eq!(
        compute_damage_against(offense, 0.0, |a, b| Attack::skill(a, b, own)),
        300.0
    );
}

#[test]
fn soul_barrier_caps_at_ninety_percent_and_requires_mana() {
    let mut app = CombatTestApp::new();
    let barrier = SoulBarrier {
        reduction: 0.95,
        mana_cost: 20.0,
    };
    let attacker = app.spawn((create_monster(), create_flat_offense(1000.0)));
    let wizard = app.spawn((create_player(), barrier, Mana(Pool::full(60.0))));
    let dice = [PLAIN.with(Die::Hit, false), PLAIN, PLAIN, PLAIN];
    let hits = app.resolve_hits(dice.map(|dice| create_rolled_attack(dice)(attacker, wizard)));
    let paid: Vec<_> = hits
        .iter()
        .map(|hit| (hit.damage.health, hit.mana_spent))
        .collect();
    assert_eq!(
        paid,
        [(0.0, 0.0), (100.0, 20.0), (100.0, 20.0), (1000.0, 0.0)]
    );
    assert_eq!(app.get::<Mana>(wizard).current, 20.0);
}

#[test]
fn duel_and_chaos_castle_scaling_precedes_combo_and_double() {
    let hit = |duel, chaos_castle, max_shield, finishing: bool| {
        let mut app = CombatTestApp::with_rules(|rules| {
            rules.mu = MuRules {
                duel,
                chaos_castle,
                ..default()
            }
        });
        let offense = Offense {
            final_bonus: 150.0,
            pvp_bonus: 250.0,
            combo_bonus: 400.0,
            ..create_flat_offense(1000.0)
        };
        let emptied = ShieldDamage {
            pool: Pool {
                current: 0.0,
                max: max_shield,
            },
            ..default()
        };
        let formula = Formula::Rolled(RolledAttack {
            combo: finishing,
            ..default()
        });
        let attack = |a, b| Attack::new(a, b, formula).forcing(PLAIN.with(Die::Double, finishing));
        app.resolve_attack(
            (create_player(), offense),
            (create_player(), Defense::new(400.0), emptied),
            attack,
        )
        .damage
        .health
    };
    assert_eq!(hit(false, false, 0.0, false), 1000.0);
    assert_eq!(hit(true, false, 0.0, false), 600.0);
    assert_eq!(hit(true, false, 50.0, false), 1000.0);
    assert_eq!(hit(false, true, 50.0, false), 500.0);
    assert_eq!(hit(false, true, 0.0, false), 250.0);
    assert_eq!(hit(false, true, 0.0, true), 2.0 * 650.0);
}
