//! The combat log, the DPS meter and the waterfall.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_fray::arena::{
    Origin, StartFight,
    inspector::{CombatLog, Meter},
};
use bevy_fray::content::Level;

use crate::game::Game;

/// Each second the hero deals 100 − 30 = 70, doubled by its skill, and takes 7.
const EXCHANGE: &str = r#"(
    practice: true, start: (0, 0),
    hero: (name: "Knight", speed: 0, mu: (health: 1e6, offense: (physical: (100, 100), skill_multiplier: 2)),
        abilities: [(name: "Lunge", range: 5, pace: Seconds(1), strikes: [(damage: Skill(), delay: 0)])]),
    waves: [(spawns: [(at: (0, -2), who: (name: "Ogre", speed: 0, mu: (health: 1e6, defense: (pvm: 30)),
        abilities: [(name: "Kick", range: 5, pace: Seconds(1), strikes: [(damage: Raw(7), delay: 0)])]))])],
)"#;

fn open_inspector(level: &str, frames: u32) -> Game {
    let mut game = Game::new();
    let fight = StartFight::new(Level::from_ron(level).unwrap(), Origin::Shared);
    game.app.world_mut().write_message(fight.with_autopilot());
    game.run_frames(frames);
    game.tap_key(KeyCode::KeyI);
    game
}

#[test]
fn hit_recorded_while_closed_shows_stages_on_click() {
    let mut game = open_inspector(EXCHANGE, 40);
    game.click_text("You → Ogre");
    for text in [
        "Knight's Lunge on Ogre",
        "It began at 100. Skill multiplier raised it most. Defense lowered it most. It dealt 140 to health.",
        "1  Hit roll",
        "− 30",
        "× 2",
        "6  Health cap",
    ] {
        game.locate_text(text);
    }

    game.move_cursor(vec2(300.0, 300.0));
    game.run_frames(400);
    assert!(
        game.has_text("Knight's Lunge on Ogre"),
        "a chosen hit stays"
    );
    game.tap_key(KeyCode::KeyI);
    assert!(!game.has_text("Hit roll"));
}

#[test]
fn log_filters_by_side_kind_and_text() {
    let mut game = open_inspector(EXCHANGE, 100);
    game.click_text("Log");
    let listed = |game: &Game| (game.has_text("You → Ogre"), game.has_text("Ogre → You"));
    assert_eq!(listed(&game), (true, true));

    game.click_text("Anybody");
    game.click_text("On you");
    assert_eq!(listed(&game), (false, true));
    game.click_text("On you");
    game.click_text("Anybody");

    game.click_text("Search");
    for key in [KeyCode::KeyL, KeyCode::KeyU, KeyCode::KeyN] {
        game.tap_key(key);
    }
    assert_eq!(listed(&game), (true, false));
    game.click_text("Any kind");
    game.click_text("Critical");
    assert!(game.has_text("No recent hit passes"));
}

#[test]
fn meter_reports_dealt_and_taken_dps() {
    let mut game = open_inspector(EXCHANGE, 10);
    game.set_frame_rate(8);
    game.wait_until(|game| game.get_encounter().now() > 20.5);
    let (meter, now) = (game.get_resource::<Meter>(), game.get_encounter().now());
    assert_eq!(
        (meter.dealt.compute_dps(now), meter.taken.compute_dps(now)),
        (140.0, 7.0)
    );
    assert_eq!(meter.dealt.sum_damage(), 21.0 * 140.0);
    assert_eq!(meter.dealt.compute_mean_dps(), 140.0);

    game.set_frame_rate(240);
    game.click_text("Meter");
    assert!(game.has_text("Ogre: Kick"));
    game.locate_text("2940 in 21 s: 140 a second");
    game.click_text("Reset the meter");
    assert_eq!(game.get_resource::<Meter>().dealt.sum_damage(), 0.0);
}

#[test]
fn meter_dps_is_stable_for_slow_weapon() {
    // 81.5 at a mace's 0.6 attacks a second.
    let level = EXCHANGE.replace(
        "pace: Seconds(1), strikes: [(damage: Skill()",
        "pace: Seconds(1.6666667), strikes: [(damage: Raw(81.5)",
    );
    let mut game = open_inspector(&level, 10);
    game.set_frame_rate(8);
    for seconds in [4.0, 7.3, 10.0, 12.9] {
        game.wait_until(|game| game.get_encounter().now() > seconds);
        let dealt = &game.get_resource::<Meter>().dealt;
        // A hit lands on a tick, which moves it by up to 1/64 s.
        for rate in [
            dealt.compute_mean_dps(),
            dealt.compute_dps(game.get_encounter().now()),
        ] {
            assert!((rate - 48.9).abs() < 0.35, "{rate} at {seconds} s");
        }
    }
}

#[test]
fn log_stays_within_capacity_at_500_hits_per_second() {
    let swarm = EXCHANGE
        .replace("(at: (0, -2),", "(count: 50, at: (0, -2),")
        .replace(
            r#""Kick", range: 5, pace: Seconds(1)"#,
            r#""Kick", range: 50, pace: Seconds(0.1)"#,
        );
    let mut game = open_inspector(&swarm, 30);
    let early = Arc::downgrade(
        game.get_resource::<CombatLog>()
            .iter_entries()
            .next()
            .unwrap(),
    );
    game.set_frame_rate(4);
    game.wait_until(|game| game.get_encounter().now() > 12.0);
    let log = game.get_resource::<CombatLog>();
    assert!(log.count_hits() > 5500, "{}", log.count_hits());
    assert_eq!(log.iter_entries().len(), CombatLog::CAPACITY);
    assert!(early.upgrade().is_none(), "nothing holds on to old hits");
}

#[test]
fn waterfall_shows_element_and_resistance() {
    let level = EXCHANGE
        .replace("damage: Skill(),", r#"damage: Skill(), element: "fire","#)
        .replace(r#""Ogre","#, r#""Ogre", resistances: {"fire": 0.25},"#);
    let mut game = open_inspector(&level, 40);
    game.click_text("You → Ogre");
    // 140 × 0.75
    for text in [
        "Knight's Lunge (fire) on Ogre",
        "× 0.75",
        "It dealt 105 to health.",
    ] {
        game.locate_text(text);
    }
    assert!(!game.get_text_positions("Resistance to fire").is_empty());
}

#[test]
fn level_trigger_hit_is_credited_to_level() {
    let mut game = open_inspector(
        r#"(name: "Furnace", practice: true, hero: (name: "Knight", mu: (health: 1e6)),
        triggers: [(on: After(0.1), target: Allies(()), effects: [Deal(9)])])"#,
        10,
    );
    game.wait_until(|game| game.has_text("Furnace's Trigger on Knight"));
    assert_eq!(game.get_resource::<Meter>().taken.sum_damage(), 9.0);
}
