//! With default settings, levels, gear, defense and multipliers apply without scaling.

use bevy_fray::{combat::*, content::Level, encounter::*};

use crate::fight::{TestFight, aim_ability, assert_close, parse_level, parse_scenario};

/// Returns a class with 10,000 life, a fixed attack damage of 1000 and no adjustments.
fn build_class(character_fields: &str, defense: u32) -> String {
    format!(
        r#"(character: (buffs: Unbuffed, adjustments: (), gear: (), {character_fields}
            class: (name: "Plain", formulas: {{Life: 10000, MinDamage: 1000, MaxDamage: 1000, AttackSpeed: 100}})),
            mu: (defense: (pvm: {defense}), reflection: 0.1))"#
    )
}

fn start_fight(hero: &str, enemy: &str) -> TestFight {
    let mut fight = TestFight::from_ron(&format!(
        "(start: (0, 0), hero: {hero}, waves: [(spawns: [(who: {enemy}, at: (0, -1.5))])])"
    ));
    fight.wait_seconds(0.05);
    fight
}

fn simulate_ending(level: &str) -> Ending {
    Simulator::new().run([FightSetup::new(parse_scenario(level), 1)])[0].ending
}

#[test]
fn class_damage_to_elite_mob_is_divided_by_200() {
    for (mob_level, health) in [(20, 35.0), (60, 8960.0)] {
        let mob = format!("(level: {mob_level}, tactics: (passive: true))");
        for (resonance, expected) in [(0, 5.0), (5, 7.5)] {
            let hero = build_class(&format!("resonance: {resonance},"), 0);
            let mut fight = start_fight(&hero, &mob);
            fight.hold_input(aim_ability(0, 0.0, -1.5), 0.1);
            fight.wait_seconds(1.0);
            assert_close(&[fight.get::<Health>(1).max], &[health]);
            assert_close(&fight.list_damage(1), &[expected]);
        }
    }
}

#[test]
fn elite_hit_on_class_applies_defense_and_reflects_elite_points() {
    // A level-21 mob deals 60 / 5 = 12, or 2400 MU points. Resonance 5 raises 400 defense to 600.
    for (multiplier, resonance, expected) in [(1, 0, 2000.0), (1, 5, 1800.0), (3, 0, 6800.0)] {
        let mob =
            format!("(level: 21, damage_multiplier: {multiplier}, abilities: [(cooldown: 999)])");
        let hero = build_class(&format!("resonance: {resonance},"), 400);
        let mut fight = start_fight(&hero, &mob);
        fight.wait_seconds(3.0);
        assert_close(&fight.list_damage(0), &[expected]);
        assert_close(&fight.list_damage(1), &[expected * 0.1 / 200.0]);
    }
}

#[test]
fn leech_heals_class_in_mu_points() {
    let hero = build_class("", 0).replacen(
        "(character",
        r#"(bonuses: [(name: "Thirst", effects: [Leech(0.1)])], character"#,
        1,
    );
    let mob = "(level: 60, abilities: [(cooldown: 999, strikes: [(damage: Raw(5000))])])";
    let mut fight = start_fight(&hero, mob);
    fight.wait_seconds(2.0);
    let before = fight.get::<Health>(0).current;
    fight.hold_input(aim_ability(0, 0.0, -1.5), 0.1);
    fight.wait_seconds(1.0);
    assert_close(&[fight.get::<Health>(0).current], &[before + 100.0]);
}

#[test]
fn stronger_side_wins_across_rule_sets() {
    let get_verdict = |hero: &str, enemy: &str| {
        simulate_ending(&format!(
            "(hero: {hero}, waves: [(spawns: [(who: {enemy})])])"
        ))
        .verdict
    };
    let build_elf = |level: u32| format!(r#"(like: "elf", character: (level: {level}))"#);
    let build_boss = |level: u32| format!(r#"(like: "boss", level: {level})"#);
    assert_eq!(
        get_verdict(&build_elf(400), &build_boss(15)),
        Verdict::Victory
    );
    assert_eq!(
        get_verdict(&build_elf(10), &build_boss(15)),
        Verdict::Defeat
    );
    assert_eq!(
        get_verdict(&build_elf(400), &build_boss(45)),
        Verdict::Defeat
    );
    assert_eq!(get_verdict("(level: 1)", r#""erohim""#), Verdict::Defeat);
    assert_eq!(
        get_verdict("(level: 1)", r#""dark_knight""#),
        Verdict::Defeat
    );
    assert_eq!(
        get_verdict("(level: 50)", r#""dark_knight""#),
        Verdict::Victory
    );
}

#[test]
fn only_minecraft_rules_cap_health() {
    // 2.1875 x 2^(60 / 5) x 40.
    for (rules, expected) in [("classic", 358_400.0), ("minecraft", 2048.0)] {
        let mut fight = TestFight::from_ron(&format!(
            r#"(rules: {rules:?}, waves: [(spawns: [(who: (level: 60, health_multiplier: 40))])])"#
        ));
        fight.run_tick();
        assert_close(&[fight.get::<Health>(1).max], &[expected]);
    }
}

#[test]
fn pvp_without_sd_applies_duel_and_chaos_castle_rules() {
    let fighter = r#"(mu: (player: true, health: 9000, shield: 9000, offense: (physical: (1000, 1000))), tactics: (passive: true))"#;
    for (rules, shield, health) in [
        ("(mu: (duel: true))", 900.0, 100.0),
        (r#""classic_duel""#, 0.0, 600.0),
        ("(mu: (shields: false, chaos_castle: true))", 0.0, 250.0),
    ] {
        let mut fight = TestFight::from_ron(&format!(
            "(rules: {rules}, start: (0, 0), hero: {fighter}, waves: [(spawns: [(who: {fighter}, at: (0, -1.5))])])"
        ));
        fight.wait_seconds(0.05);
        fight.hold_input(aim_ability(0, 0.0, -1.5), 0.1);
        fight.wait_seconds(1.0);
        let damage = fight.list_hits(1)[0].damage;
        assert_eq!((damage.shield, damage.health), (shield, health), "{rules}");
    }
}

#[test]
fn level_field_on_class_is_rejected_with_hint() {
    for (text, expected) in [
        (
            r#"(hero: (like: "elf", level: 10))"#,
            "character: (level: 10)",
        ),
        (
            r#"(allies: [(who: (reinforcements: [(who: (like: "elf", level: 650))]))])"#,
            "character: (master_level: 250)",
        ),
    ] {
        let message = Level::from_ron(text).unwrap_err().to_string();
        assert!(
            message.contains("character.level") && message.contains(expected),
            "{message}"
        );
    }
    parse_level(r#"(hero: (like: "elf", level: 400))"#);
}

#[test]
fn mu_field_on_class_overrides_only_specified_stats() {
    let get_stats = |fields: &str| {
        let level = parse_level(&format!(r#"(hero: (like: "dark_knight", {fields}))"#));
        level.hero.expanded().mu.unwrap()
    };
    let mut expected = get_stats("");
    expected.health = Some(77.0);
    expected.block.get_or_insert_default().full = 1.0;
    expected.offense.critical_bonus = 9.0;
    expected.rates.as_mut().unwrap().attack_pvm = 5.0;
    let fields =
        "mu: (health: 77, block: (full: 1), offense: (critical_bonus: 9), rates: (attack_pvm: 5))";
    assert_eq!(get_stats(fields), expected);
}

#[test]
fn damage_multiplier_applies_to_both_formulas() {
    for (fields, damage) in [("mu: (health: 9),", "Hit(1)"), ("", "Skill(damage: 100)")] {
        let [single, triple] = [1, 3].map(|multiplier| {
            let enemy = format!(
                "({fields} damage_multiplier: {multiplier}, abilities: [(cooldown: 999, strikes: [(damage: {damage})])])"
            );
            let mut fight = start_fight("(mu: (health: 9000))", &enemy);
            fight.wait_seconds(3.0);
            fight.list_damage(0)[0]
        });
        // Curve hits are rounded to hundredths.
        assert!(
            single > 0.1 && (triple - 3.0 * single).abs() < 0.02,
            "{single} and {triple}"
        );
    }
}

#[test]
fn autopilot_uses_ability_added_to_class() {
    for class in ["elf", "dark_knight"] {
        let mut fight = TestFight::from_setup(FightSetup::new_shown(
            parse_scenario(&format!(
                r#"(time_limit: 5, hero: (like: {class:?}, abilities: [(name: "Bolt", range: 30, cooldown: 99, strikes: [(damage: Raw(77777))])]),
                waves: [(spawns: [(who: (mu: (health: 1e9), tactics: (passive: true)))])])"#
            )),
            1,
            Pilot::Autopilot,
        ));
        fight.run_to_end();
        assert!(fight.list_damage(1).contains(&77_777.0), "{class}");
    }
}
