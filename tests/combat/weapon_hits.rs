//! Elite's formula for a player's hit, with its worked examples and tables.

use WeaponFamily::*;

use crate::prelude::*;

fn create_equipped_player(equipment: Equipment) -> impl Bundle {
    (create_player(), WeaponSkills::all(25), equipment)
}

fn enchant_main_hand(family: WeaponFamily, enchantments: Enchantments) -> Equipment {
    Equipment {
        main_hand: Weapon {
            enchantments,
            ..Weapon::elite(family, 25)
        },
        ..default()
    }
}

fn enchant_all_slots(family: WeaponFamily, enchantments: Enchantments) -> Equipment {
    let armor = [Some(ArmorPiece {
        enchantments,
        ..default()
    }); 4];
    Equipment {
        armor,
        off_hand: enchantments,
        ..enchant_main_hand(family, enchantments)
    }
}

#[test]
fn weapon_damage_matches_published_examples() {
    assert_eq!(
        compute_damage(create_armed_player(Sword, 25), create_mob(25), create_swing),
        23.33
    );
    // Printed as 29.52, from rounded factors.
    assert_eq!(
        compute_damage(create_armed_player(Axe, 25), create_mob(25), create_swing),
        29.51
    );
    assert_eq!(
        compute_damage(create_armed_player(Hoe, 25), create_mob(25), create_swing),
        9.33
    );
    let tough = create_custom_mob(
        25,
        EliteMob {
            health_multiplier: 2.0,
            ..default()
        },
    );
    assert_eq!(
        compute_damage(create_armed_player(Bow, 20), tough, create_arrow),
        13.23
    );
}

#[test]
fn matched_sword_kills_in_three_hits_regardless_of_mob_gear() {
    let mut app = CombatTestApp::new();
    for level in 1..=60 {
        let cosmetic = (GearScore::new(99.0), Defense::new(99.0));
        let attack = create_swing(
            app.spawn(create_armed_player(Sword, level)),
            app.spawn((create_mob(level), cosmetic)),
        );
        assert_eq!(app.count_hits_to_kill(attack), 3, "level {level}");
    }
}

#[test]
fn weapon_damage_matches_attack_speed_table() {
    for (family, factor) in [
        (Sword, 1.0),
        (Axe, 1.26),
        (Mace, 1.63),
        (Hoe, 0.4),
        (Trident, 1.21),
        (Spear, 1.68),
    ] {
        assert_near(
            compute_damage(
                create_armed_player(family, 25),
                create_mob(25),
                create_swing,
            ) * 3.0
                / 70.0,
            factor,
            0.005,
        );
    }
    for family in [Bow, Crossbow, Trident] {
        assert_eq!(
            compute_damage(
                create_armed_player(family, 25),
                create_mob(25),
                create_arrow
            ),
            23.33
        );
    }
}

#[test]
fn weapon_damage_matches_skill_and_weapon_level_tables() {
    let multiplier = |skill, weapon| {
        let attacker = (
            create_player(),
            WeaponSkills::all(skill),
            Weapon::elite(Sword, weapon),
        );
        compute_damage(attacker, create_mob(40), create_swing) * 3.0 / 560.0
    };
    for (skill, expected) in [(25, 0.25), (40, 1.0), (55, 4.0), (100, 256.0)] {
        assert_near(multiplier(skill, 40), expected, 1e-4);
    }
    for (weapon, expected) in [
        (0, 0.5),
        (20, 0.75),
        (40, 1.0),
        (44, 1.1),
        (50, 1.25),
        (99, 1.25),
    ] {
        assert_near(multiplier(40, weapon), expected, 1e-4);
    }
}

#[test]
fn plain_weapon_speed_and_level_depend_on_material() {
    use WeaponMaterial::*;
    let row = |family| {
        [Wood, Gold, Stone, Copper, Iron, Diamond, Netherite]
            .map(|material| Weapon::from_material(family, material))
    };
    assert_eq!(
        row(Sword).map(|item| item.get_effective_level()),
        [4, 4, 5, 5, 6, 7, 8]
    );
    assert_eq!(
        row(Axe).map(|item| item.get_effective_level()),
        [0, 4, 4, 4, 5, 6, 6]
    );
    assert_eq!(
        row(Axe).map(|item| item.get_melee_speed()),
        [0.8, 1.0, 0.8, 0.8, 0.9, 1.0, 1.0]
    );
    assert_eq!(
        row(Hoe).map(|item| item.get_melee_speed()),
        [1.0, 1.0, 2.0, 2.0, 3.0, 4.0, 4.0]
    );
    assert_eq!(
        row(Spear).map(|item| item.get_melee_speed()),
        [1.54, 1.05, 1.33, 1.18, 1.05, 0.95, 0.87]
    );
    let level = |family| Weapon::from_material(family, Iron).get_effective_level();
    assert_eq!(
        [Mace, Trident, Fist, Bow, Crossbow, Hoe, Spear].map(level),
        [0, 6, 0, 4, 0, 0, 0]
    );
}

#[test]
fn bow_melee_deals_unarmed_damage() {
    for family in [Bow, Crossbow, Fist] {
        assert_eq!(
            compute_damage(
                create_armed_player(family, 25),
                create_mob(25),
                create_swing
            ),
            0.51
        );
    }
}

#[test]
fn swing_scales_with_charge_and_sweep_preserves_charge() {
    let mut app = CombatTestApp::new();
    let (hero, target) = (
        app.spawn(create_armed_player(Sword, 25)),
        app.spawn((create_monster(), EliteLevel(25))),
    );
    assert_eq!(app.resolve_damage(create_swing(hero, target)), 23.33);
    app.advance_time(0.25);
    assert_eq!(
        app.resolve_damage(Attack::curve(hero, target, Delivery::Sweep)),
        5.83
    );
    assert_eq!(app.resolve_damage(create_swing(hero, target)), 9.33);
    app.advance_time(0.65);
    assert_eq!(app.resolve_damage(create_swing(hero, target)), 23.33);
}

#[test]
fn arrow_scales_with_launch_speed_and_multiplier() {
    for (speed, multiplier, expected) in [(1.5, 1.0, 11.67), (3.15, 1.0, 23.33), (2.0, 0.5, 7.78)] {
        let shot = create_curve_attack(CurveAttack {
            delivery: Delivery::Projectile(speed),
            multiplier,
            ..default()
        });
        assert_eq!(
            compute_damage(create_armed_player(Bow, 25), create_mob(25), shot),
            expected
        );
    }
}

#[test]
fn arrow_captures_weapon_and_reads_potions_at_impact() {
    let mut app = CombatTestApp::new();
    let (hero, target) = (
        app.spawn(create_armed_player(Bow, 20)),
        app.spawn(create_mob(25)),
    );
    let shot = app.capture_attack(create_arrow(hero, target));
    app.insert(hero, create_armed_player(Sword, 50));
    assert_eq!(app.resolve_damage(shot.clone()), 13.23);
    app.insert(
        hero,
        Potions {
            strength: 5,
            ..default()
        },
    );
    assert_eq!(app.resolve_damage(shot), 26.46);
}

#[test]
fn equal_strength_and_weakness_have_no_net_effect() {
    for (strength, weakness, expected) in [(1, 0, 28.0), (0, 1, 18.67), (2, 2, 23.33), (0, 6, 0.0)]
    {
        let hero = (
            create_armed_player(Sword, 25),
            Potions {
                strength,
                weakness,
                ..default()
            },
        );
        assert_eq!(compute_damage(hero, create_mob(25), create_swing), expected);
    }
}

#[test]
fn sharpness_and_power_sum_over_six_slots() {
    let gear = enchant_all_slots(
        Sword,
        Enchantments {
            sharpness: 1,
            power: 1,
            ..default()
        },
    );
    assert_eq!(
        compute_damage(create_equipped_player(gear), create_mob(25), create_swing),
        30.33
    );
}

#[test]
fn smite_and_bane_apply_above_level_five_without_elite_enchantments() {
    let gear = enchant_main_hand(
        Sword,
        Enchantments {
            smite: 8,
            bane_of_arthropods: 9,
            ..default()
        },
    );
    for (elite_enchantments, family, expected) in [
        (false, MobFamily::Undead, 25.08),
        (false, MobFamily::Arthropod, 25.67),
        (false, MobFamily::Other, 23.33),
        (true, MobFamily::Undead, 23.33),
    ] {
        let mut app =
            CombatTestApp::with_rules(|rules| rules.elite.elite_enchantments = elite_enchantments);
        let hit = app.resolve_attack(
            create_equipped_player(gear.clone()),
            create_custom_mob(
                25,
                EliteMob {
                    family,
                    ..default()
                },
            ),
            create_swing,
        );
        assert_eq!(hit.damage.health, expected);
    }
}

#[test]
fn material_modifier_overrides_family_modifier() {
    let modifier = |material, multiplier| DamageModifier {
        family: Sword,
        material,
        multiplier,
    };
    let damage_modifiers = vec![
        modifier(Some(WeaponMaterial::Gold), 3.0),
        modifier(None, 0.3),
    ];
    let hit = |family, material| {
        let weapon = Weapon {
            material,
            speed: Some(1.6),
            ..Weapon::elite(family, 25)
        };
        let picky = create_custom_mob(
            25,
            EliteMob {
                damage_modifiers: damage_modifiers.clone(),
                ..default()
            },
        );
        compute_damage(
            (create_player(), weapon, WeaponSkills::all(25)),
            picky,
            create_swing,
        )
    };
    assert_eq!(hit(Sword, WeaponMaterial::Gold), 70.0);
    assert_eq!(hit(Sword, WeaponMaterial::Iron), 7.0);
    assert_eq!(hit(Spear, WeaponMaterial::Gold), 23.33);
}

#[test]
fn critical_applies_after_rounding_and_gear_chance_is_capped() {
    let gear = enchant_all_slots(
        Sword,
        Enchantments {
            critical_chance: 0.1,
            ..default()
        },
    );
    let hit = CombatTestApp::new().resolve_attack(
        create_equipped_player(gear),
        create_mob(25),
        |a, b| create_swing(a, b).forcing(CRITICAL).traced(),
    );
    assert_close(hit.damage.health, 34.995);
    assert_eq!(hit.trace.unwrap().step("Critical").unwrap().operand, 0.4);
}

#[test]
fn magic_ignores_charge_potions_rounding_and_armor_enchantments() {
    let gear = enchant_all_slots(
        Staff,
        Enchantments {
            power: 4,
            ..default()
        },
    );
    for (distance, falloff) in [(0.0, 1.0), (1.375, 0.675), (2.75, 0.35)] {
        let mage = (
            create_equipped_player(gear.clone()),
            Potions {
                strength: 5,
                ..default()
            },
        );
        let fireball = CurveAttack {
            delivery: Delivery::Magic(1.25),
            falloff: compute_staff_falloff(distance, 2.75),
            ..default()
        };
        assert_close(
            compute_damage(mage, create_mob(25), create_curve_attack(fireball)),
            70.0 / 3.0 * 1.25 * falloff * 1.1,
        );
    }
}

#[test]
fn sixth_swing_per_second_triggers_five_second_throttle() {
    for throttle in [true, false] {
        let mut app = CombatTestApp::with_rules(|rules| rules.elite.throttle = throttle);
        let (hero, target) = (
            app.spawn(create_armed_player(Trident, 25)),
            app.spawn(create_monster()),
        );
        let refused_after = |app: &mut CombatTestApp, seconds| {
            app.advance_time(seconds);
            app.resolve_hit(create_swing(hero, target)).outcome == Outcome::Throttled
        };
        assert_eq!(
            [0.2; 12].map(|gap| refused_after(&mut app, gap)),
            [false; 12]
        );
        assert_eq!(refused_after(&mut app, 0.1), throttle);
        assert_eq!(
            app.resolve_hit(create_arrow(hero, target)).outcome,
            Outcome::Landed
        );
        assert_eq!(refused_after(&mut app, 4.95), throttle);
        assert!(!refused_after(&mut app, 0.05));
    }
}
