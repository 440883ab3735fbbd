//! XP from kills, and the resulting levels.

use EliteSkill::*;

use crate::prelude::*;

fn create_adventurer(family: WeaponFamily, level: u32) -> impl Bundle {
    (
        create_armed_player(family, level),
        ArmorSkill(level),
        Experience::default(),
    )
}

fn drain_xp_gains(app: &mut CombatTestApp) -> Vec<(EliteSkill, u64)> {
    app.drain_messages::<XpGained>()
        .iter()
        .map(|gain| (gain.skill, gain.xp))
        .collect()
}

/// Kills a new mob with one swing by `hero`, and returns the XP gains.
fn kill_mob(
    app: &mut CombatTestApp,
    hero: Entity,
    level: u32,
    mob: EliteMob,
) -> Vec<(EliteSkill, u64)> {
    let victim = app.spawn((Health::new(0.021), EliteLevel(level), mob));
    app.run_tick(1.0);
    assert!(app.resolve_hit(create_swing(hero, victim)).flags.killed);
    drain_xp_gains(app)
}

#[test]
fn xp_curve_is_cubic_with_soft_cap() {
    assert_eq!(
        [1, 100, 150].map(compute_level_xp),
        [8, 8_500_000, 28_687_500 * 26]
    );
    let totals = [17_210, 764_994, 12_755_300, 65_455_294, 208_271_225];
    assert_eq!([10, 25, 50, 75, 100].map(compute_total_xp), totals);
    assert_eq!([17_209, 17_210].map(compute_level_from_xp), [9, 10]);
}

#[test]
fn combat_level_and_boss_factor_match_published_values() {
    assert_eq!(compute_combat_level(&[30, 5, 41, 20], 12), 27);
    assert_eq!(compute_combat_level(&[9], 1), 3);
    for (health_multiplier, damage_multiplier, factor) in [
        (0.7, 0.5, 0.747),
        (3.0, 1.2, 1.991),
        (7.0, 1.4, 3.407),
        (40.0, 1.5, 9.832),
    ] {
        assert_near(
            compute_boss_factor(&EliteMob {
                health_multiplier,
                damage_multiplier,
                ..default()
            }),
            factor,
            0.0005,
        );
    }
}

#[test]
fn xp_is_proportional_to_damage_share() {
    let mut app = CombatTestApp::new();
    let mob = EliteMob {
        health_multiplier: 7.0,
        damage_multiplier: 1.4,
        ..default()
    };
    let boss = app.spawn((Health::new(5.0 * 11.67), EliteLevel(20), mob));
    let hero = app.spawn(create_adventurer(WeaponFamily::Bow, 20));
    let friend = app.spawn(create_armed_player(WeaponFamily::Bow, 20));
    app.resolve_hits([hero, hero, hero, friend, friend].map(|archer| create_arrow(archer, boss)));
    assert_eq!(drain_xp_gains(&mut app), [(Bows, 817), (Armor, 272)]);
}

#[test]
fn xp_is_credited_to_weapon_of_each_hit() {
    let mut app = CombatTestApp::new();
    let hero = app.spawn(create_adventurer(WeaponFamily::Bow, 20));
    let victim = app.spawn((Health::new(4.0 * 11.67), EliteLevel(20)));
    let shot = app.capture_attack(create_arrow(hero, victim));
    app.insert(hero, Weapon::elite(WeaponFamily::Sword, 20));
    app.resolve_hits([
        create_swing(hero, victim),
        Attack::raw(hero, victim, 11.67),
        shot.clone(),
        shot,
    ]);
    assert_eq!(
        drain_xp_gains(&mut app),
        [(Swords, 100), (Bows, 200), (Armor, 133)]
    );
}

#[test]
fn xp_multipliers_apply_last_and_summons_grant_no_xp() {
    let mut app = CombatTestApp::new();
    let hero = app.spawn(create_adventurer(WeaponFamily::Sword, 20));
    app.get_mut::<Experience>(hero).perk = 1.25;
    // The base XP is 400 × (1 + 0.15 × 10) = 1000.
    let mob = EliteMob {
        damage_multiplier: 11.0,
        ..default()
    };
    assert_eq!(
        kill_mob(&mut app, hero, 20, mob.clone()),
        [(Swords, 1250), (Armor, 416)]
    );
    assert_eq!(
        kill_mob(
            &mut app,
            hero,
            20,
            EliteMob {
                gives_xp: false,
                ..mob
            }
        ),
        []
    );
    app.get_mut::<Experience>(hero).perk = 1.15;
    assert_eq!(
        kill_mob(&mut app, hero, 10, default()),
        [(Swords, 115), (Armor, 37)]
    );
    app.world_mut().resource_mut::<CombatRules>().elite.xp_rate = 10.0;
    assert_eq!(
        kill_mob(&mut app, hero, 10, default()),
        [(Swords, 1150), (Armor, 379)]
    );
}

#[test]
fn level_window_limits_xp_except_in_scaled_combat() {
    let mut app = CombatTestApp::new();
    let hero = app.spawn(create_adventurer(WeaponFamily::Sword, 30));
    assert_eq!(
        kill_mob(&mut app, hero, 70, default())[0],
        (Swords, 45 * 45)
    );
    assert_eq!(
        kill_mob(&mut app, hero, 15, default())[0],
        (Swords, 15 * 15)
    );
    assert_eq!(kill_mob(&mut app, hero, 14, default()), []);
    let scaled = app.spawn(create_custom_mob(
        1,
        EliteMob {
            scaled: true,
            ..default()
        },
    ));
    app.count_hits_to_kill(create_swing(hero, scaled));
    assert_eq!(drain_xp_gains(&mut app)[0], (Swords, 30 * 30));
}

#[test]
fn kill_grants_multiple_levels_and_armor_level_raises_health() {
    let mut app = CombatTestApp::new();
    let hero = app.spawn(create_adventurer(WeaponFamily::Sword, 1));
    app.insert(hero, Health::new(20.0));
    // Levels 2, 3 and 4 are reached at 8, 76 and 305 XP.
    assert_eq!(
        kill_mob(&mut app, hero, 10, default()),
        [(Swords, 100), (Armor, 33)]
    );
    let levels: Vec<_> = app
        .drain_messages::<LevelUp>()
        .iter()
        .map(|up| (up.skill, up.level))
        .collect();
    assert_eq!(levels, [(Swords, 3), (Armor, 2)]);
    assert_eq!(app.get::<WeaponSkills>(hero).get_level(Swords), 3);
    assert_eq!(app.get::<Health>(hero), &Health::new(22.0));
    assert_close(
        app.get::<Experience>(hero).compute_progress(Swords, 3),
        24.0 / 229.0,
    );
}

#[test]
fn two_lethal_hits_grant_xp_once() {
    let mut app = CombatTestApp::new();
    let (hero, victim) = (
        app.spawn(create_adventurer(WeaponFamily::Bow, 20)),
        app.spawn(create_mob(10)),
    );
    app.resolve_hits(vec![create_arrow(hero, victim); 2]);
    assert_eq!(drain_xp_gains(&mut app), [(Bows, 100), (Armor, 33)]);
}

#[test]
fn farming_limit_suspends_xp_for_thirty_minutes() {
    let mut app = CombatTestApp::new();
    let hero = app.spawn(create_adventurer(WeaponFamily::Sword, 30));
    let grants_xp = |app: &mut CombatTestApp| {
        let victim = app.spawn(create_custom_mob(
            1,
            EliteMob {
                natural: true,
                ..default()
            },
        ));
        app.count_hits_to_kill(create_swing(hero, victim));
        !drain_xp_gains(app).is_empty()
    };
    assert_eq!((0..22).position(|_| !grants_xp(&mut app)), Some(20));
    app.run_tick(1790.0);
    assert!(!grants_xp(&mut app));
    app.run_tick(10.0);
    assert!(grants_xp(&mut app));
}
