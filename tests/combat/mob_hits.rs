//! Elite's formula for a mob's hit, with its worked examples and tables.

use crate::prelude::*;

/// Returns maximum health divided by the damage of one hit, as the published tables do.
fn compute_hits_to_die(armor_skill: u32, gear_score: f64, mob_level: u32) -> f64 {
    let hit = CombatTestApp::new().resolve_attack(
        create_mob(mob_level),
        create_armored_player(armor_skill, gear_score),
        create_swing,
    );
    (18.0 + 2.0 * f64::from(armor_skill)) / hit.damage.health
}

fn create_armor_set(
    material: ArmorMaterial,
    level: Option<u32>,
    enchantments: Enchantments,
) -> Equipment {
    Equipment {
        armor: [Some(ArmorPiece {
            material,
            level,
            enchantments,
        }); 4],
        ..default()
    }
}

#[test]
fn protection_four_damage_matches_published_example() {
    let gear = create_armor_set(
        ArmorMaterial::Diamond,
        Some(25),
        Enchantments {
            protection: 4,
            ..default()
        },
    );
    assert_near(
        gear.compute_gear_score().get(DamageKind::Melee),
        26.333,
        0.001,
    );
    assert_near(
        compute_damage(
            create_mob(25),
            (create_armored_player(25, 0.0), gear),
            create_swing,
        ),
        12.69,
        0.005,
    );
}

#[test]
fn diamond_armor_damage_matches_published_example() {
    let plain = create_armor_set(ArmorMaterial::Diamond, None, default());
    assert_near(
        compute_damage(
            create_mob(5),
            (create_armored_player(1, 0.0), plain),
            create_arrow,
        ),
        5.79,
        0.005,
    );
    let enchanted = create_armor_set(
        ArmorMaterial::Diamond,
        None,
        Enchantments {
            projectile_protection: 4,
            ..default()
        },
    );
    assert_near(
        compute_gear_reduction(
            enchanted.compute_gear_score().get(DamageKind::Projectile),
            5,
        ),
        0.533,
        0.001,
    );
    assert_near(
        compute_damage(
            create_mob(5),
            (create_armored_player(1, 0.0), enchanted),
            create_swing,
        ),
        5.79,
        0.005,
    );
}

#[test]
fn mob_damage_matches_scenario_table() {
    for (armor, gear, level, skill, reduction, adjustment, hits) in [
        (1, 0.0, 1, 1.0, 0.0, 2.0, 2.5),
        (1, 0.0, 5, 1.45, 0.0, 2.0, 1.7),
        (1, 5.0, 5, 1.45, 0.5, 1.0, 3.5),
        (25, 25.0, 25, 1.0, 0.5, 1.0, 5.0),
        (25, 26.333, 25, 1.0, 0.533, 0.93, 5.4),
        (25, 25.0, 30, 1.59, 0.417, 1.17, 2.7),
        (25, 35.0, 25, 1.0, 0.75, 0.5, 10.0),
        (50, 50.0, 50, 1.0, 0.5, 1.0, 5.0),
    ] {
        assert_near(compute_skill_adjustment(level, armor), skill, 0.005);
        assert_near(compute_gear_reduction(gear, level), reduction, 0.0005);
        assert_near(compute_gear_adjustment(gear, level), adjustment, 0.005);
        assert_near(compute_hits_to_die(armor, gear, level), hits, 0.05);
    }
}

#[test]
fn mob_damage_matches_gear_table() {
    for (gear, hits) in [
        (0.0, 2.5),
        (10.0, 3.33),
        (20.0, 5.0),
        (24.0, 6.25),
        (30.0, 10.0),
        (90.0, 10.0),
    ] {
        assert_near(compute_hits_to_die(20, gear, 20), hits, 0.005);
    }
}

#[test]
fn mob_damage_matches_level_difference_tables() {
    // With gear at the boss's level, as the tables assume.
    for (level, multiplier) in [
        (15, 0.4),
        (20, 0.63),
        (25, 1.0),
        (30, 1.59),
        (35, 2.52),
        (40, 4.0),
    ] {
        assert_near(
            5.0 / compute_hits_to_die(25, level.into(), level),
            multiplier,
            0.005,
        );
    }
    for (level, hits) in [(30, 2.7), (35, 1.54), (40, 1.01)] {
        assert_near(compute_hits_to_die(25, 25.0, level), hits, 0.005);
    }
}

#[test]
fn armor_level_depends_on_material() {
    use ArmorMaterial::*;
    let materials = [
        Leather, Gold, Copper, Chainmail, Iron, Turtle, Diamond, Netherite,
    ];
    let levels = |level| {
        materials.map(|material| {
            ArmorPiece {
                material,
                level,
                ..default()
            }
            .get_effective_level()
        })
    };
    assert_eq!(levels(None), [1, 2, 2, 3, 4, 4, 5, 7]);
    assert_eq!(levels(Some(2)), [3, 3, 3, 5, 6, 3, 7, 8]);
}

#[test]
fn protection_sums_over_six_slots_per_damage_kind() {
    let enchantments = Enchantments {
        protection: 2,
        projectile_protection: 2,
        blast_protection: 4,
        fire_protection: 6,
        ..default()
    };
    let gear = Equipment {
        main_hand: Weapon {
            enchantments,
            ..default()
        },
        off_hand: enchantments,
        ..create_armor_set(ArmorMaterial::Iron, Some(10), enchantments)
    };
    use DamageKind::*;
    for (kind, score) in [
        (Melee, 11.0),
        (Projectile, 12.0),
        (Explosion, 13.0),
        (Fire, 14.0),
        (Other, 11.0),
    ] {
        assert_close(gear.compute_gear_score().get(kind), score);
    }
}

#[test]
fn minimum_damage_applies_before_multipliers() {
    assert_close(
        compute_damage(
            create_mob(30),
            create_armored_player(30, 70.0),
            create_swing,
        ),
        7.8,
    );
    assert_eq!(
        compute_damage(
            create_mob(30),
            create_armored_player(70, 70.0),
            create_swing
        ),
        1.0
    );
    let gentle = create_custom_mob(
        30,
        EliteMob {
            damage_multiplier: 0.5,
            ..default()
        },
    );
    assert_eq!(
        compute_damage(gentle, create_armored_player(70, 70.0), create_swing),
        0.5
    );
}

#[test]
fn attacker_and_target_potions_scale_damage() {
    for (resistance, expected) in [(1, 10.88), (4, 2.72), (5, 0.0), (6, 0.0)] {
        let target = (
            create_armored_player(25, 25.0),
            Potions {
                resistance,
                ..default()
            },
        );
        assert_close(
            compute_damage(create_mob(25), target, create_swing),
            expected,
        );
    }
    let strong = (
        create_mob(25),
        Potions {
            strength: 3,
            weakness: 1,
            ..default()
        },
    );
    assert_close(
        compute_damage(strong, create_armored_player(25, 25.0), create_swing),
        13.6 * 1.4,
    );
}

#[test]
fn blast_falloff_stops_at_one_and_multiplier_applies_once() {
    let mut app = CombatTestApp::new();
    let creeper = app.spawn(create_mob(25));
    let blasts = [
        (0.0, 1.0),
        (0.0, 1.0),
        (3.0, 1.0),
        (9.0, 1.0),
        (0.0, 2.0),
        (0.0, 1.0),
    ]
    .map(|(distance, multiplier)| {
        let blast = create_curve_attack(CurveAttack {
            falloff: compute_blast_falloff(distance, 6.0),
            multiplier,
            ..default()
        });
        blast(creeper, app.spawn(create_armored_player(25, 25.0)))
    });
    for (blast, expected) in app
        .resolve_hits(blasts)
        .iter()
        .zip([13.6, 13.6, 6.8, 1.0, 27.2, 13.6])
    {
        assert_close(blast.damage.health, expected);
    }
}

#[test]
fn one_shot_cap_limits_all_but_raw_damage() {
    let mut app = CombatTestApp::new();
    let hit = app.resolve_attack(
        create_mob(100),
        create_armored_player(50, 0.0),
        create_swing,
    );
    assert_eq!(
        (
            hit.damage.health,
            hit.flags.capped,
            app.get_health(hit.target)
        ),
        (117.0, true, 1.0)
    );
    assert!(
        app.resolve_hit(create_swing(hit.attacker, hit.target))
            .flags
            .killed
    );

    let doubled = |a, b| create_swing(a, b).forcing(PLAIN.with(Die::Double, true));
    assert_eq!(
        compute_damage(create_mob(100), create_armored_player(50, 0.0), doubled),
        117.0
    );
    assert_eq!(
        compute_damage(
            (create_monster(), create_flat_offense(1e4)),
            create_armored_player(50, 0.0),
            Attack::rolled
        ),
        117.0
    );
    assert!(
        app.resolve_attack(create_mob(1), create_armored_player(50, 0.0), |a, b| {
            Attack::raw(a, b, 118.0)
        })
        .flags
        .killed
    );
}

#[test]
fn advanced_combat_health_is_excluded_from_base_damage_and_cap() {
    let rules = EliteRules {
        advanced_combat: true,
        ..default()
    };
    assert_eq!(rules.player_health(50), 148.0);
    assert_eq!(rules.compute_one_shot_cap(31.0), 1.0);
    let mut app = CombatTestApp::with_rules(|all| all.elite = rules);
    let target = || (Health::new(148.0), ArmorSkill(50), GearScore::new(50.0));
    assert_close(
        app.resolve_attack(create_mob(50), target(), create_swing)
            .damage
            .health,
        23.6,
    );
    assert_eq!(
        app.resolve_attack(create_mob(100), target(), create_swing)
            .damage
            .health,
        117.0
    );
}

#[test]
fn armor_health_bonus_can_be_disabled() {
    assert_eq!(EliteRules::default().player_health(50), 118.0);
    assert_eq!(
        EliteRules {
            armor_health_bonus: false,
            ..default()
        }
        .player_health(50),
        20.0
    );
    assert_eq!(
        EliteRules {
            skills: false,
            ..default()
        }
        .player_health(50),
        20.0
    );
}

#[test]
fn matched_player_dies_on_fifth_hit_at_every_level() {
    let mut app = CombatTestApp::new();
    for level in 1..=100 {
        let attack = create_swing(
            app.spawn(create_mob(level)),
            app.spawn(create_armored_player(level, level.into())),
        );
        assert_eq!(app.count_hits_to_kill(attack), 5, "level {level}");
    }
}

#[test]
fn quality_rolls_apply_to_curve_hits() {
    let ignoring = PLAIN.with(Die::IgnoreDefense, true);
    for (dice, multiplier) in [
        (CRITICAL, 1.5),
        (EXCELLENT.with(Die::Critical, true), 1.8),
        (ignoring, 2.0),
    ] {
        assert_close(
            compute_damage(create_mob(25), create_armored_player(25, 25.0), |a, b| {
                create_swing(a, b).forcing(dice)
            }),
            13.6 * multiplier,
        );
    }
}

#[test]
fn target_without_elite_components_defaults_to_attacker_level() {
    assert_close(
        compute_damage(create_mob(25), create_player(), create_swing),
        13.6,
    );
    assert_eq!(
        compute_damage(
            create_armed_player(WeaponFamily::Sword, 25),
            create_monster(),
            create_swing
        ),
        23.33
    );
}

#[test]
fn one_shot_cap_requires_armor_skill() {
    for damage_multiplier in [1.4, 5.0, 100.0] {
        let attacker = create_custom_mob(
            25,
            EliteMob {
                damage_multiplier,
                ..default()
            },
        );
        let target = (Combatant::PLAYER, Health::new(15.0), ShieldDamage::new(1e4));
        let hit = CombatTestApp::new().resolve_attack(attacker, target, create_swing);
        assert_close(hit.damage.total(), 13.6 * damage_multiplier);
        assert!(!hit.flags.capped);
    }
}
