//! The results screen, retries and replays.

use std::assert_matches;

use bevy::prelude::*;
use bevy_fray::{
    arena::{Screen, fight::replays, storage::Storage},
    content::Level,
    encounter::{Replay, ReplayError, Verdict},
};
use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};

use crate::game::Game;

const SKIRMISH: &str = r#"(name: "Café / Rats", start: (0, 0), hero: (like: "adventurer", level: 20),
    waves: [(spawns: [(who: (like: "zombie", level: 18), count: 2, at: (0, -4))])])"#;
const KEY: &str = "replays/café-rats-victory-1.replay";

fn finish_fight(game: &mut Game) {
    game.set_frame_rate(10);
    game.wait_for_results();
}

/// Wins a fight with every kind of input, saves the replay, and restarts. Also returns the ending's
/// hash.
fn record_victory() -> (Game, u64) {
    let mut game = Game::new();
    game.play_level(SKIRMISH);
    game.move_cursor(vec2(700.0, 200.0));
    for key in [
        KeyCode::KeyA,
        KeyCode::Space,
        KeyCode::Digit1,
        KeyCode::KeyK,
    ] {
        game.tap_key(key);
    }
    game.set_key(KeyCode::KeyJ, true);
    finish_fight(&mut game);
    let ending = *game.get_encounter().ending().unwrap();
    assert_eq!(ending.verdict, Verdict::Victory);
    game.click_text("Save replay");
    (game.restart_app(), ending.hash)
}

#[test]
fn saved_replay_reproduces_ending_and_ignores_input() {
    let (mut game, hash) = record_victory();
    game.click_text("Replays");
    game.click_text("café rats victory 1");
    game.set_key(KeyCode::KeyS, true);
    finish_fight(&mut game);
    assert_eq!(game.get_encounter().ending().unwrap().hash, hash);
    assert!(!game.has_text("no longer matches"));

    game.click_text("Leave");
    game.click_text("Delete");
    assert!(
        game.get_resource::<Storage>().contains(KEY),
        "the first press only asks"
    );
    game.click_text("Really?");
    assert!(!game.get_resource::<Storage>().contains(KEY));
}

#[test]
fn modified_replay_reports_divergence() {
    let (mut game, _) = record_victory();
    let mut replay = replays::load_replay(game.get_resource(), KEY).unwrap();
    replay.level.waves[0].spawns[0].who.health_multiplier = 3.0;
    game.get_resource::<Storage>()
        .write(KEY, &serde_json::to_string(&replay).unwrap())
        .unwrap();
    game.click_text("Replays");
    game.click_text("café rats victory 1");
    assert_eq!(game.get_ui_state().0, Screen::Fight);
    game.set_frame_rate(10);
    game.wait_until(|game| game.has_text("no longer matches"));
}

#[test]
fn defeat_shows_killer_and_retry_keeps_or_changes_seed() {
    let mut game = Game::new();
    game.play_level(r#"(start: (0, 0), hero: "elite_player", waves: [(spawns: [(at: (0, -2),
        who: (name: "Ogre", abilities: [(name: "Squash", range: 5, strikes: [(damage: Raw(900))])]))])])"#);
    finish_fight(&mut game);
    game.locate_text("Killed by Ogre: Squash");
    game.locate_text("Taken: 900");

    game.click_text("Retry");
    assert_eq!(
        (game.get_ui_state().0, game.get_encounter().seed()),
        (Screen::Fight, 1)
    );
    finish_fight(&mut game);
    game.click_text("New seed");
    assert_eq!(game.get_ui_state().0, Screen::Fight);
    assert_ne!(game.get_encounter().seed(), 1);
}

fn serialize_replay(level: Level) -> Vec<u8> {
    let replay = Replay {
        version: Replay::VERSION,
        level,
        seed: u64::MAX,
        input: None,
        ending: None,
    };
    serde_json::to_vec(&replay).unwrap()
}

#[test]
fn embedded_levels_and_classes_round_trip_through_replay() {
    let embedded = Level::embedded_names().into_iter().map(Level::embedded);
    let classes = bevy_fray::content::rule_data().names("classes");
    let heroes = classes
        .iter()
        .map(|class| Level::from_ron(&format!("(hero: {class:?})")));
    for level in embedded.chain(heroes).map(Result::unwrap) {
        let replay = Replay::from_bytes(&serialize_replay(level.clone())).unwrap();
        assert!(
            replay.level == level && replay.seed == u64::MAX,
            "{}",
            level.name
        );
    }
}

#[test]
fn invalid_replays_are_rejected_with_cause() {
    let mut crowded = Level::from_ron(SKIRMISH).unwrap();
    crowded.waves[0].spawns[0].count = 4_000_000_000;
    let read = Replay::from_bytes;
    assert_matches!(
        read(&serialize_replay(crowded)),
        Err(ReplayError::InvalidLevel(_))
    );
    assert_matches!(
        read(br#"{"version": 2, "other": []}"#),
        Err(ReplayError::UnsupportedVersion(2))
    );
    assert!(matches!(
        read(&vec![b' '; Replay::MAX_BYTES + 1]),
        Err(ReplayError::TooLarge)
    ));
    let deep = format!(
        r#"{{"version":1,"level":{{"hero":{}"#,
        r#"{"reinforcements":[{"who":"#.repeat(9999)
    );
    assert_matches!(read(deep.as_bytes()), Err(ReplayError::InvalidJson(_)));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::with_cases(200)
    })]

    #[test]
    fn replay_with_replaced_digit_is_rejected_or_builds_setup(
        digit: Index,
        token in select(vec!["-1", "1e300", "99999999999", "null", "0", "\""]),
    ) {
        let mut bytes = serialize_replay(Level::from_ron(SKIRMISH).unwrap());
        let offsets = Vec::from_iter((0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()));
        let offset = *digit.get(&offsets);
        let is_unchanged = token.as_bytes() == [bytes[offset]];
        bytes.splice(offset..=offset, token.bytes());
        let result = Replay::from_bytes(&bytes).map(|replay| replay.to_setup());
        prop_assert!(result.is_ok() || !is_unchanged, "a valid replay was rejected");
        prop_assert!(result.is_err() || token != "\"", "invalid JSON was accepted");
    }
}
