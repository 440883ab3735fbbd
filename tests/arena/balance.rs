//! The Balance screen, and its table in the game's fights.

use bevy::prelude::*;
use bevy_fray::arena::{Origin, Screen, StartFight};
use bevy_fray::balance::history::{Round, Store, StoreError};
use bevy_fray::balance::live::LiveBalance;
use bevy_fray::balance::{Lab, Part, Plan, Timestamp};
use bevy_fray::combat::{Adjustments, Mana, ShieldDamage};
use bevy_fray::content::Level;
use bevy_fray::encounter::{FightSetup, Runner, Simulator, block_on};

use crate::game::Game;

fn wait_until(game: &mut Game, condition: impl Fn(&Game) -> bool) {
    for _ in 0..20_000 {
        if condition(game) {
            return;
        }
        game.run_frames(1);
    }
    panic!("condition still false after 20000 frames");
}

/// Opens the Balance screen with a single-threaded runner, as in a browser.
fn open_balance_screen(plan: &Plan) -> Game {
    let mut game = Game::new();
    let mut balance = game.app.world_mut().resource_mut::<LiveBalance>();
    (balance.plan, balance.runner) = (plan.clone(), Runner::new_sliced());
    game.click_text("Balance");
    game
}

#[test]
fn matrix_cell_shows_lab_result_and_starts_lab_duel() {
    let lab = Lab::standard();
    let plan = Plan {
        duels: 40,
        parts: vec![Part::Duels],
        classes: vec!["elf".into(), "slayer".into()],
        ..default()
    };
    let condition = &plan.list_conditions(&lab)[0];
    let results = block_on(lab.measure(&plan.with_condition(condition), &Runner::new(1)));
    let matchup = lab
        .find_matchup(&results, condition, "elf", "slayer")
        .unwrap();
    let [rate, seconds] = matchup.format_labels();

    let mut game = open_balance_screen(&plan);
    let sample = format!("over {} duels", matchup.score.duels);
    wait_until(&mut game, |game| game.has_text(&sample));
    assert!(game.has_text(&rate));
    game.click_text(&seconds);
    game.run_frames(2);
    assert_eq!(game.get_ui_state().0, Screen::Fight);
    let shown = game.get_encounter();
    assert_eq!(shown.seed(), matchup.cell.first_seed);
    let simulated = Simulator::new().run([FightSetup::new(shown.scenario().clone(), shown.seed())]);
    wait_until(&mut game, |game| game.get_encounter().ending().is_some());
    assert_eq!(game.get_encounter().ending(), Some(&simulated[0].ending));
}

#[test]
fn report_is_evaluated_stored_and_starts_cooldown() {
    let mut game = open_balance_screen(&Plan {
        duels: 10,
        ..default()
    });
    game.click_text("Report");
    game.click_text("Against monsters or players");
    for key in [KeyCode::KeyE, KeyCode::KeyL, KeyCode::KeyF] {
        game.tap_key(key);
    }
    game.click_text("Send");
    wait_until(&mut game, |game| {
        game.has_text("Test: Dark Knight against Elf")
    });
    let mut game = game.restart_app();
    game.click_text("Balance");
    game.click_text("Report");
    assert!(game.has_text("\"elf\"") && game.has_text("try again in"));
    game.click_text("History");
    assert!(game.has_text("#1 by player") && game.has_text("\"elf\""));
}

#[test]
fn report_is_rejected_until_text_and_class_match() {
    let mut game = open_balance_screen(&Plan {
        duels: 10,
        ..default()
    });
    game.click_text("Report");
    game.click_text("Against monsters or players");
    use KeyCode::*;
    // The harness types no spaces, and a digit separates words too.
    for key in [KeyM, KeyY, Digit1, KeyE, KeyL, KeyF] {
        game.tap_key(key);
    }
    game.click_text("Send");
    game.run_frames(2);
    assert!(game.has_text("your class is Elf, but the attached character's is Dark Knight"));
    assert_eq!(game.get_resource::<LiveBalance>().report_progress(), None);
    game.click_text("Switch to Elf");
    game.click_text("Send");
    assert!(
        game.get_resource::<LiveBalance>()
            .check_rate_limit("player")
            .is_err()
    );
}

#[test]
fn running_round_shows_percentage_and_time() {
    let mut game = open_balance_screen(&Plan::default());
    game.click_text("History");
    game.click_text("Run a round");
    game.run_frames(2);
    assert!(game.has_text("% done after 0:"));
}

#[test]
fn matrix_cell_uses_row_class_as_hero() {
    let lab = Lab::standard();
    let plan = Plan {
        duels: 41,
        classes: vec!["elf".into(), "slayer".into()],
        parts: vec![Part::Duels],
        ..default()
    };
    let condition = &plan.list_conditions(&lab)[0];
    let results = block_on(lab.measure(&plan.with_condition(condition), &Runner::new(1)));
    for [row, column] in [["elf", "slayer"], ["slayer", "elf"]] {
        let matchup = lab.find_matchup(&results, condition, row, column).unwrap();
        let mut game = open_balance_screen(&plan);
        let sample = format!("over {} duels", matchup.score.duels);
        wait_until(&mut game, |game| game.has_text(&sample));
        // An odd number of duels gives the two sides different rates.
        game.click_text(&matchup.format_labels()[0]);
        game.run_frames(2);
        let hero = game
            .get_encounter()
            .scenario()
            .level
            .hero
            .character
            .as_ref();
        assert_eq!(hero.unwrap().class.to_id(), row);
    }
}

/// Stores, as another process would, an active table in which the Elf deals `factor` times the
/// damage to players.
fn record_table(game: &Game, factor: f64) {
    let rules = Lab::standard().table;
    let mut table = rules.clone();
    let rows = table.classes.get_mut("elf").unwrap();
    (rows.none.base.to_players, rows.own.base.to_players) = (factor, factor);
    let store = Store::at(game.directory.path().join(Store::FILE_NAME));
    let is_applied = store.update_history(|history| {
        let active = history.get_active_table(&rules).clone();
        let round = Round::from_calibration(active, table, Vec::new(), Timestamp::now());
        Ok::<_, StoreError>(history.record_round(&rules, round).applied)
    });
    assert!(is_applied.unwrap());
}

fn get_hero_component<C: Component>(game: &Game) -> &C {
    game.app.world().get(game.get_hero().entity).unwrap()
}

fn get_pvp_multiplier(game: &Game) -> f64 {
    get_hero_component::<Adjustments>(game).to_players
}

const IDLE_ELF: &str = r#"(hero: "elf", survive: true, time_limit: 86400)"#;

#[test]
fn external_table_update_applies_to_running_fight_with_toast() {
    let mut game = Game::new();
    game.play_level(IDLE_ELF);
    for (version, factor) in [(2, 7.0), (3, 9.0)] {
        record_table(&game, factor);
        wait_until(&mut game, |game| get_pvp_multiplier(game) == factor);
        game.run_frames(3);
        assert!(game.has_text(&format!("Class balance version {version} is active")));
    }
}

#[test]
fn new_fight_uses_active_table_and_replay_uses_recorded_table() {
    let game = Game::new();
    record_table(&game, 7.0);
    let mut game = game.restart_app();
    game.play_level(IDLE_ELF);
    assert!(get_pvp_multiplier(&game) == 7.0 && game.has_text("Balance table: version 2."));

    let level = Level::from_ron(IDLE_ELF).unwrap();
    let recorded = level
        .hero
        .character
        .as_ref()
        .unwrap()
        .resolve_adjustments()
        .to_players;
    (game.app.world_mut()).write_message(StartFight::new(level, Origin::Replay(None)));
    game.run_frames(10);
    assert_eq!(get_pvp_multiplier(&game), recorded);
}

#[test]
fn table_update_does_not_refill_sd_or_mana() {
    let mut game = Game::new();
    game.play_level(IDLE_ELF);
    record_table(&game, 7.0);
    for _ in 0..20_000 {
        // Both regenerate, so they are halved before each frame.
        let hero = game.get_hero().entity;
        let world = game.app.world_mut();
        let shield = &mut world
            .get_mut::<ShieldDamage>(hero)
            .unwrap()
            .into_inner()
            .pool;
        shield.current = shield.max / 2.0;
        let mana = &mut world.get_mut::<Mana>(hero).unwrap().into_inner().0;
        mana.current = mana.max / 2.0;
        game.run_frames(1);
        if get_pvp_multiplier(&game) == 7.0 {
            let shield = &get_hero_component::<ShieldDamage>(&game).pool;
            for pool in [shield, &get_hero_component::<Mana>(&game).0] {
                assert!((0.45..0.6).contains(&(pool.current / pool.max)), "{pool:?}");
            }
            return;
        }
    }
    panic!("the new table did not reach the fight");
}
