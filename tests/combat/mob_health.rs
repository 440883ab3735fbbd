//! A mob's health, health caps and combat mode.

use crate::prelude::*;

fn create_mob_stats(health_multiplier: f64) -> EliteMob {
    EliteMob {
        health_multiplier,
        ..default()
    }
}

fn create_minecraft_rules() -> EliteRules {
    EliteRules {
        max_health: 2048.0,
        ..default()
    }
}

#[test]
fn health_doubles_every_five_levels() {
    for (level, health) in [
        (1, 2.51),
        (5, 4.375),
        (10, 8.75),
        (25, 70.0),
        (50, 2240.0),
        (100, 2_293_760.0),
    ] {
        assert_near(
            create_mob_stats(1.0).max_health(level, &default()),
            health,
            0.005,
        );
        assert_near(
            create_mob_stats(1.0).max_health(level + 5, &default()),
            2.0 * health,
            0.01,
        );
    }
}

#[test]
fn health_cap_applies_before_and_after_multiplier() {
    for (multiplier, stops_at, fixed) in [
        (0.25, 50, 512.0),
        (0.7, 50, 1433.6),
        (1.0, 50, 2048.0),
        (3.0, 42, 2048.0),
        (7.0, 36, 2048.0),
        (40.0, 23, 2048.0),
    ] {
        let health =
            |level| create_mob_stats(multiplier).max_health(level, &create_minecraft_rules());
        assert!(health(stops_at - 1) < fixed);
        assert_close(health(stops_at), fixed);
        assert_close(health(90), fixed);
    }
    assert_eq!(
        create_mob_stats(1000.0).max_health(200, &create_minecraft_rules()),
        2048.0
    );
    assert_eq!(create_mob_stats(1000.0).max_health(300, &default()), 1e15);
    assert_close(
        create_mob_stats(40.0).compute_uncapped_health(25, &create_minecraft_rules()),
        2800.0,
    );
}

#[test]
fn health_is_at_least_one_and_invalid_multiplier_is_ignored() {
    assert_eq!(create_mob_stats(0.01).max_health(1, &default()), 1.0);
    for bad in [0.0, -2.0, f64::NAN, f64::INFINITY] {
        assert_eq!(create_mob_stats(bad).max_health(25, &default()), 70.0);
    }
}

#[test]
fn presets_take_three_sword_hits_per_health_multiplier() {
    let mut app = CombatTestApp::with_rules(|rules| rules.elite = EliteRules::default());
    for (health_multiplier, damage_multiplier, hits_to_die) in [
        (1.0, 1.0, 5.0),
        (0.7, 0.5, 10.0),
        (0.25, 0.6, 8.33),
        (3.0, 1.2, 4.17),
        (7.0, 1.4, 3.57),
        (40.0, 1.5, 3.33),
    ] {
        for level in [10, 25, 60, 100] {
            let preset = EliteMob {
                damage_multiplier,
                normalized: true,
                ..create_mob_stats(health_multiplier)
            };
            let health = preset.max_health(level, &default());
            let preset = (Health::new(health), EliteLevel(level), preset);
            let dealt = app.resolve_attack(
                create_armed_player(WeaponFamily::Sword, level),
                preset.clone(),
                create_swing,
            );
            assert_near(
                health / dealt.damage.health / (3.0 * health_multiplier),
                1.0,
                0.01,
            );
            let taken = app.resolve_attack(
                preset,
                create_armored_player(level, level.into()),
                create_swing,
            );
            assert_near(
                app.get::<Health>(taken.target).max / taken.damage.health,
                hits_to_die,
                0.005,
            );
        }
    }
}

#[test]
fn combat_mode_precedence_is_scaled_normalized_natural() {
    use CombatMode::*;
    let natural = EliteMob {
        natural: true,
        ..default()
    };
    let usual = EliteRules::default;
    for (mob, rules, mode) in [
        (default(), usual(), Standard),
        (natural.clone(), usual(), Scaled),
        (
            natural.clone(),
            EliteRules {
                scale_natural_elites: false,
                ..default()
            },
            Standard,
        ),
        (
            natural.clone(),
            EliteRules {
                distance_based_levels: true,
                ..default()
            },
            Standard,
        ),
        (
            EliteMob {
                normalized: true,
                ..natural
            },
            usual(),
            Normalized,
        ),
        (
            EliteMob {
                regional: true,
                ..default()
            },
            usual(),
            Normalized,
        ),
        (
            EliteMob {
                regional: true,
                ..default()
            },
            EliteRules {
                normalize_regional_bosses: false,
                ..default()
            },
            Standard,
        ),
        (
            EliteMob {
                normalized: true,
                scaled: true,
                ..default()
            },
            usual(),
            Scaled,
        ),
    ] {
        assert_eq!(mob.get_mode(&rules), mode);
    }
}

#[test]
fn combat_mode_selects_damage_multipliers() {
    let mut app = CombatTestApp::with_rules(|rules| {
        let rules = &mut rules.elite;
        (rules.damage_to_elite, rules.damage_to_player) = (0.3, 0.5);
        (
            rules.normalized_damage_to_elite,
            rules.normalized_damage_to_player,
        ) = (0.6, 1.5);
        (rules.scaled_damage_to_elite, rules.scaled_damage_to_player) = (0.9, 2.5);
    });
    for (normalized, scaled, dealt, taken) in [
        (false, false, 7.0, 6.8),
        (true, false, 14.0, 20.4),
        (false, true, 21.0, 34.0),
    ] {
        let mob = || {
            create_custom_mob(
                25,
                EliteMob {
                    normalized,
                    scaled,
                    ..default()
                },
            )
        };
        assert_close(
            app.resolve_attack(
                create_armed_player(WeaponFamily::Sword, 25),
                mob(),
                create_swing,
            )
            .damage
            .health,
            dealt,
        );
        assert_close(
            app.resolve_attack(mob(), create_armored_player(25, 25.0), create_swing)
                .damage
                .health,
            taken,
        );
    }
}

#[test]
fn scaled_combat_ignores_stored_level() {
    for level in [10, 45, 90] {
        let mut app = CombatTestApp::new();
        let scaled = || {
            create_custom_mob(
                level,
                EliteMob {
                    scaled: true,
                    ..create_mob_stats(7.0)
                },
            )
        };
        let hit = app.resolve_attack(
            create_armed_player(WeaponFamily::Sword, 20),
            scaled(),
            create_swing,
        );
        assert_near(
            app.get::<Health>(hit.target).max / hit.damage.health,
            21.0,
            0.05,
        );
        assert_close(
            compute_damage(scaled(), create_armored_player(25, 25.0), create_swing),
            13.6,
        );
    }
}

#[test]
fn scaled_mob_level_label_is_symbol() {
    let label = |scaled, multiplier| {
        EliteMob {
            scaled,
            ..create_mob_stats(multiplier)
        }
        .format_level(12, &default())
    };
    assert_eq!(
        [label(false, 3.0), label(true, 1.0), label(true, 1.1)],
        ["12", "「⚔」", "☠"]
    );
}

#[test]
fn legacy_health_is_linear_for_natural_elites_only() {
    let rules = EliteRules {
        recommended_health_scaling: false,
        ..default()
    };
    let natural = EliteMob {
        natural: true,
        ..create_mob_stats(2.0)
    };
    assert_eq!(
        [0, 25, 500].map(|level| natural.max_health(level, &rules)),
        [12.0, 300.0, 6000.0]
    );
    assert_eq!(natural.compute_base_damage(25, &rules), 50.0);
    assert_eq!(create_mob_stats(2.0).max_health(25, &rules), 140.0);
}

#[test]
fn health_floor_discards_excess_damage() {
    let mut app = CombatTestApp::new();
    let (attacker, boss) = (
        app.spawn(create_player()),
        app.spawn((create_mob(25), HealthFloor(35.0))),
    );
    let hits = app.resolve_hits(vec![Attack::raw(attacker, boss, 1000.0); 2]);
    assert!(hits[0].flags.reached_floor);
    assert_eq!(
        [
            hits[0].damage.health,
            hits[1].damage.health,
            app.get_health(boss)
        ],
        [35.0, 0.0, 35.0]
    );
}
