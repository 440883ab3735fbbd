//! The character sheet.

use bevy::prelude::*;

use bevy_fray::{arena::inspector::CombatLog, combat::Health, content::class::Unit};

use crate::game::Game;

fn open_sheet(hero: &str) -> Game {
    let mut game = Game::new();
    game.play_level(&format!("(practice: true, hero: {hero})"));
    game.tap_key(KeyCode::KeyC);
    game
}

#[test]
fn class_sheet_shows_stat_breakdown() {
    let mut game = open_sheet(r#"(like: "dark_knight", character: (level: 300))"#);
    assert!(game.has_text("Dark Knight, level 300"));
    assert!(!game.has_text("+ 28"));
    game.click_text("Strength");
    // A Dark Knight has 28 base strength.
    assert!(game.has_text("+ 28") && game.has_text("Points by the build"));
}

#[test]
fn adventurer_sheet_shows_health_gear_and_bonuses() {
    let mut game = open_sheet(
        r#"(like: "elite_player", level: 30, bonuses: ["dead_eye"],
            adventurer: (armor: (level: 40, enchantments: (protection: 3))))"#,
    );
    // 20 + 2 × 29 health, and (4 × 40 + 4 × 3 ÷ 3) ÷ 4 gear.
    game.locate_text("78");
    game.locate_text("41");
    game.click_text("Gear score");
    game.locate_text("Against projectiles");
    game.click_text("Gear score");
    game.locate_text("Dead Eye");
    game.locate_text("needs ");
}

/// Asserts that `value` is shown on the row of `label`.
#[track_caller]
fn assert_row(game: &Game, label: &str, value: &str) {
    let row_y = game.locate_text(label).y;
    let positions = game.get_text_positions(value);
    let is_on_row = positions
        .iter()
        .any(|position| (position.y - row_y).abs() < 5.0);
    assert!(is_on_row, "{label} is not {value}");
}

#[test]
fn formula_is_shown_with_variable_values() {
    let mut game = open_sheet(
        r#"(like: "dark_knight", character: (level: 300, master_level: 0, points: (vitality: 75)))"#,
    );
    game.click_text("Maximum health");
    // A Dark Knight has 25 base vitality.
    game.locate_text("2 × 300 (level) + 3 × 100 (vitality)");
}

#[test]
fn stats_include_statuses_until_expiry() {
    let mut game = Game::new();
    game.play_level(
        r#"(practice: true, start: (0, 0),
        hero: (speed: 4, mu: (health: 1000, defense: (pvm: 100), chances: (critical: 0.05)), statuses: [
            (name: "Ward", seconds: 3, boosts: {Defense: 40, DefenseShare: "50%", MaxHealth: 100}),
            (name: "Fury", seconds: 3, boosts: {CriticalChance: "10%", MaxHealthShare: "20%", DamageReduction: "90%"}),
        ]),
        waves: [(pause: 0, spawns: [(at: (0, -2), who: (speed: 0, mu: (health: 1e6, offense: (physical: (300, 300))),
            abilities: [(range: 5, pace: Seconds(1), strikes: [(damage: Plain, delay: 0)])]))])])"#,
    );
    game.tap_key(KeyCode::KeyC);
    // (100 + 40) × 1.5 and (1000 + 100) × 1.2. One reduction removes at most 80%.
    assert_row(&game, "Defense", "140");
    assert_row(&game, "Defense multiplier", "× 1.5");
    assert_row(&game, "Maximum health", "1320");
    assert_row(&game, "Critical chance", "15%");
    assert_row(&game, "Damage reduction", "80%");
    game.wait_until(|game| game.get_resource::<CombatLog>().count_hits() > 0);
    let entry = game
        .get_resource::<CombatLog>()
        .iter_entries()
        .next()
        .unwrap();
    let step = entry.hit.trace.as_ref().unwrap().step("Defense").unwrap();
    assert_eq!(
        step.operand, -210.0,
        "the stages use the figure that is shown"
    );

    game.set_frame_rate(10);
    game.wait_until(|game| game.get_encounter().now() > 3.5);
    assert_row(&game, "Defense", "100");
    assert_row(&game, "Maximum health", "1000");
    assert_row(&game, "Critical chance", "5%");
}

#[test]
fn stat_breakdown_lists_class_buff() {
    let mut game = open_sheet(r#"(like: "dark_knight", character: (buffs: Own))"#);
    let health = game
        .app
        .world()
        .get::<Health>(game.get_hero().entity)
        .unwrap();
    assert_row(
        &game,
        "Maximum health",
        &Unit::Points.format_value(health.max),
    );
    game.click_text("Maximum health");
    game.locate_text("Swell Life");
    assert!(!game.has_text("Set by the level"));
}

#[test]
fn sheet_shows_gear_sets_elements_named_stats_and_pools() {
    let mut game = Game::new();
    game.play_level(
        r#"(practice: true, rules: (stats: {"luck": ()}),
        hero: (mu: (health: 1000), stats: {"luck": 7}, resistances: {"fire": 0.25},
            pools: {"rage": (current: 30, max: 100)},
            equipped: [(name: "Ruby Ring", slot: "finger",
                modifiers: [(stat: MaxHealth, add: "10 * luck"), (stat: Named("max_rage"), add: 20)],
                sets: [(name: "Regalia", pieces: 1, modifiers: [(stat: MaxHealth, share: "50%")])])]))"#,
    );
    game.tap_key(KeyCode::KeyC);
    // (1000 + 10 × 7) × 1.5
    assert_row(&game, "Maximum health", "1605");
    assert_row(&game, "Luck", "7");
    assert_row(&game, "Resistance to fire", "25%");
    assert_row(&game, "Ruby Ring", "Finger");
    assert_row(&game, "Regalia", "Set of 1");
    game.locate_text("30 of 120");
    game.click_text("Maximum health");
    assert_row(&game, "Base value", "1000");
    assert!(game.has_text("+ 70") && game.has_text("+ 50%"));
}

#[test]
fn sheet_shows_selected_enemy() {
    let mut game = Game::new();
    game.play_level(
        r#"(practice: true, start: (0, 0), hero: (name: "Knight", mu: (health: 1000)),
        waves: [(pause: 0, spawns: [(at: (0, -4),
            who: (name: "Ogre", mu: (health: 4321), tactics: (passive: true)))])])"#,
    );
    game.tap_key(KeyCode::KeyC);
    // The HUD shows both names too, further left.
    let click_in_panel = |game: &mut Game, name: &str| {
        let positions = game.get_text_positions(name).into_iter();
        game.click_at(positions.max_by(|a, b| a.x.total_cmp(&b.x)).unwrap());
    };
    click_in_panel(&mut game, "Knight");
    click_in_panel(&mut game, "Ogre");
    assert_row(&game, "Maximum health", "4321");
}
