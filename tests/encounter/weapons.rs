//! The ten weapons in a real fight: a level-25 player on level-25 dummies, whose base hit is 70 / 3.

use bevy_fray::{
    combat::{Experience, Outcome, RaisedShield},
    encounter::Input,
    rules::elite::EliteSkill,
};

use crate::fight::{TestFight, aim_ability, assert_close};

/// Starts a fight with the hero at the origin and a dummy at each position in `dummies`.
fn start_dummy_fight(weapons: &str, more: &str, dummies: &[(f64, f64)]) -> TestFight {
    let spawns: String = dummies
        .iter()
        .map(|at| format!(r#"(who: (like: "dummy", level: 25), at: {at:?}),"#))
        .collect();
    TestFight::from_ron(&format!(
        r#"(start: (0, 0), hero: (like: "elite_player", level: 25, adventurer: (weapons: [{weapons}]), {more}), waves: [(spawns: [{spawns}])])"#
    ))
}

#[test]
fn melee_families_have_expected_speed_and_damage() {
    // Damage is 23.33 times 1.6 / speed, or its square root for the three burst families.
    for (weapon, speed, damage) in [
        ("sword", 1.6, 23.33),
        ("axe", 1.0, 29.51),
        ("hoe", 4.0, 9.33),
        ("mace", 0.6, 38.10),
        ("spear", 0.95, 39.30),
        ("trident", 1.1, 28.14),
    ] {
        let mut fight = start_dummy_fight(&format!("{weapon:?}"), "", &[(0.0, -1.5)]);
        fight.hold_input(aim_ability(0, 0.0, -1.5), 19.99);
        fight.wait_seconds(0.5);
        let swings: f64 = 20.0 * speed;
        assert_close(
            &fight.list_damage(1),
            &vec![damage; swings.round() as usize],
        );
    }
}

#[test]
fn early_attack_damage_scales_with_charge() {
    let mut fight = start_dummy_fight(r#""sword""#, "", &[(0.0, -1.5)]);
    fight.hold_input(aim_ability(0, 0.0, -1.5), 0.0);
    fight.wait_seconds(19.0 / 64.0);
    fight.hold_input(aim_ability(0, 0.0, -1.5), 0.0);
    // 20 ticks of the 40 that a sword needs.
    assert_close(&fight.list_damage(1), &[23.33, 11.67]);
}

#[test]
fn attacks_above_five_per_second_are_throttled() {
    let mut fight = start_dummy_fight(r#""sword""#, "", &[(0.0, -1.5)]);
    for _ in 0..8 {
        fight.hold_input(aim_ability(0, 0.0, -1.5), 0.0);
        fight.wait_seconds(7.0 / 64.0);
    }
    let throttled: Vec<_> = fight
        .list_hits(1)
        .iter()
        .map(|hit| hit.outcome == Outcome::Throttled)
        .collect();
    assert_eq!(
        throttled,
        [false, false, false, false, false, true, true, true]
    );
}

#[test]
fn sword_sweeps_and_axe_does_not() {
    for (weapon, beside) in [(r#""sword""#, &[5.83][..]), (r#""axe""#, &[])] {
        let mut fight = start_dummy_fight(weapon, "", &[(0.0, -1.5), (1.0, -1.6), (0.0, 2.0)]);
        fight.hold_input(aim_ability(0, 0.0, -1.5), 0.4);
        assert_close(&fight.list_damage(2), beside);
        assert_close(&fight.list_damage(3), &[]);
    }
}

#[test]
fn arrow_damage_scales_with_draw_time() {
    for (seconds, damage) in [(1.0, 23.33), (0.5, 11.67)] {
        let mut fight = start_dummy_fight(r#""bow""#, "", &[(0.0, -9.0)]);
        fight.hold_input(aim_ability(0, 0.0, -9.0), seconds);
        fight.wait_seconds(1.0);
        assert_close(&fight.list_damage(1), &[damage]);
    }
}

#[test]
fn bow_melee_deals_unarmed_damage() {
    let mut fight = start_dummy_fight(r#""bow""#, "", &[(0.0, -1.2)]);
    fight.hold_input(aim_ability(1, 0.0, -1.2), 0.0);
    assert_close(&fight.list_damage(1), &[0.51]);
}

#[test]
fn bolts_pierce_and_thrown_tridents_deal_five_sixths_damage() {
    let line = [(0.0, -4.0), (0.0, -6.0), (0.0, -8.0)];
    let mut crossbow = start_dummy_fight(r#""crossbow""#, "", &line);
    crossbow.hold_input(aim_ability(0, 0.0, -4.0), 1.0);
    assert_close(
        &[1, 2, 3].map(|slot| crossbow.list_damage(slot).iter().sum()),
        &[23.33, 23.33, 0.0],
    );

    let mut trident = start_dummy_fight(r#""trident""#, "", &line);
    trident.hold_input(aim_ability(1, 0.0, -4.0), 1.0);
    assert_close(&trident.list_damage(1), &[19.44]);
}

#[test]
fn staff_blast_has_falloff_and_wand_has_no_blast() {
    let dummies = [(0.0, -6.0), (2.0, -6.0), (6.0, -6.0)];
    let mut staff = start_dummy_fight(r#""staff""#, "", &dummies);
    staff.hold_input(aim_ability(0, 0.0, -6.0), 1.5);
    let direct = 70.0 / 3.0 * 1.25;
    assert_close(&staff.list_damage(1), &[direct]);
    assert!((0.35 * direct..0.7 * direct).contains(&staff.list_damage(2)[0]));
    assert_close(&staff.list_damage(3), &[]);

    let mut wand = start_dummy_fight(r#""wand""#, "", &dummies);
    wand.hold_input(aim_ability(0, 0.0, -6.0), 0.5);
    assert_close(&wand.list_damage(1), &[70.0 / 3.0 * 0.672]);
    assert_close(&wand.list_damage(2), &[]);
}

#[test]
fn arrow_uses_launch_stats_after_weapon_swap() {
    let mut fight = TestFight::from_ron(
        r#"(start: (0, 10),
            hero: (like: "elite_player", level: 20, adventurer: (skills: {Swords: 50}, weapons: ["bow", (like: "sword", item: (level: 50))])),
            waves: [(spawns: [(who: (like: "dummy", level: 25, immortal: false, health_multiplier: 0.1), at: (0, -10))])])"#,
    );
    fight.hold_input(aim_ability(0, 0.0, -10.0), 1.0);
    fight.hold_input(
        Input {
            ability: None,
            ..aim_ability(0, 0.0, -10.0)
        },
        0.0,
    );
    fight.hold_input(
        Input {
            weapon: Some(1),
            ..Input::default()
        },
        1.0,
    );
    assert_eq!(fight.get_fighter(0).weapon, 1);
    assert_close(&fight.list_damage(1), &[13.23]);
    let gained = |skill, level| {
        fight.get::<Experience>(0).get_total(skill, level)
            - Experience::default().get_total(skill, level)
    };
    // floor(25² × 0.1^0.6)
    assert_eq!(
        (gained(EliteSkill::Bows, 20), gained(EliteSkill::Swords, 50)),
        (156, 0)
    );
}

#[test]
fn multishot_adds_arrows_at_half_damage_and_two_thirds_speed() {
    let bonus = r#"bonuses: [(like: "multishot", kind: Passive)]"#;
    let mut fight = start_dummy_fight(r#""bow""#, bonus, &[(0.0, -4.0)]);
    fight.hold_input(aim_ability(0, 0.0, -4.0), 1.0);
    fight.wait_seconds(1.0);
    assert_close(&fight.list_damage(1), &[23.33, 7.78, 7.78]);
}

#[test]
fn explosive_tip_deals_fractional_splash_damage() {
    let bonus = r#"bonuses: [(like: "explosive_tip", kind: Passive)]"#;
    let mut fight = start_dummy_fight(
        r#""crossbow""#,
        bonus,
        &[(0.0, -4.0), (3.0, -4.0), (8.0, -4.0)],
    );
    fight.hold_input(aim_ability(0, 0.0, -4.0), 1.0);
    // 55% + 0.5% × 25
    assert_close(&fight.list_damage(2), &[23.33 * 0.675]);
    assert_close(&fight.list_damage(3), &[]);
}

#[test]
fn raised_shield_blocks_frontal_hits_and_loses_durability() {
    for (aim, damage, durability) in [(-5.0, 13.6 * 0.2, 331), (5.0, 13.6, 336)] {
        let mut fight = TestFight::from_ron(
            r#"(start: (0, 0), hero: (like: "elite_player", level: 25), waves: [(spawns: [(who: (like: "dungeon_mob", level: 25), at: (0, -1.5))])])"#,
        );
        fight.hold_input(
            Input {
                block: true,
                ability: None,
                ..aim_ability(0, 0.0, aim)
            },
            1.0,
        );
        assert_close(&fight.list_damage(0), &[damage]);
        assert_eq!(fight.get::<RaisedShield>(0).durability, durability);
    }
}
