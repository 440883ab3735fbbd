//! Building a fight in the sandbox, by clicks.

use bevy::prelude::*;
use bevy_fray::{
    arena::{Screen, inspector::CombatLog, sandbox::Sandbox},
    balance::{
        Lab, Timestamp,
        history::{Round, Store, StoreError},
    },
    combat::{Adjustments, Health, Mana, ShieldDamage, Statuses},
    content::Phase,
    encounter::Fighter,
};

use crate::game::Game;

fn open_sandbox() -> Game {
    let mut game = Game::new();
    game.click_text("Sandbox");
    game.run_frames(10);
    game
}

fn find_living_fighter<'g>(game: &'g Game, name: &str) -> Vec<&'g Fighter> {
    let named = |fighter: &&Fighter| {
        fighter.is_alive() && game.get_encounter().get_blueprint(fighter).actor.name == name
    };
    game.get_encounter()
        .fighters()
        .iter()
        .filter(named)
        .collect()
}

fn get_health(game: &Game, fighter: &Fighter) -> Health {
    *game.app.world().get(fighter.entity).unwrap()
}

fn edit_sandbox(game: &mut Game, change: impl FnOnce(&mut Sandbox)) {
    change(&mut game.app.world_mut().resource_mut());
    game.run_frames(5);
}

#[test]
fn enemies_are_spawned_changed_and_cleared() {
    let mut game = open_sandbox();
    assert_eq!(find_living_fighter(&game, "Training Dummy").len(), 1);
    game.click_text("Change");
    game.click_text("Wolf");
    game.click_text("Spawn now");
    game.click_text("Spawn now");
    let wolves = find_living_fighter(&game, "Wolf");
    assert_eq!(wolves.len(), 2);
    assert_eq!(wolves[0].level, 25, "they come at the hero's level");

    let before = get_health(&game, wolves[0]).max;
    edit_sandbox(&mut game, |sandbox| {
        sandbox.setup.actors[1].health_multiplier *= 2.0
    });
    assert!(
        find_living_fighter(&game, "Wolf")
            .iter()
            .all(|wolf| get_health(&game, wolf).max == 2.0 * before)
    );

    game.click_text("Change");
    game.click_text("Rat");
    game.click_text("Ally");
    game.click_text("Spawn now");
    assert_eq!(
        find_living_fighter(&game, "Wolf").len(),
        2,
        "a new kind leaves the others be"
    );
    assert_eq!(find_living_fighter(&game, "Rat")[0].team, 0);

    game.click_text("Clear");
    game.run_frames(200);
    assert_eq!(
        game.get_encounter()
            .fighters()
            .iter()
            .filter(|fighter| fighter.is_alive())
            .count(),
        1
    );
    assert_eq!(game.get_ui_state().0, Screen::Fight);
}

#[test]
fn floor_click_spawns_without_attacking() {
    let mut game = open_sandbox();
    game.click_text("On the floor");
    game.click_at(vec2(1000.0, 360.0));
    assert!(find_living_fighter(&game, "Skeleton")[0].position.x > 3.0);
    assert_eq!(game.get_hero().action, None);
}

#[test]
fn hero_changes_class_during_fight_and_revives() {
    let mut game = open_sandbox();
    game.click_text("Hero");
    game.click_text("Change");
    game.click_text("Dark Wizard");
    assert_eq!(
        game.get_encounter()
            .get_blueprint(game.get_hero())
            .actor
            .name,
        "Dark Wizard"
    );
    assert!(get_health(&game, game.get_hero()).current > 500.0);

    edit_sandbox(&mut game, |sandbox| {
        sandbox.setup.actors[1].damage_multiplier = 1000.0
    });
    game.click_text("Spawn");
    game.click_text("Spawn now");
    game.set_frame_rate(10);
    game.wait_until(|game| !game.get_hero().is_alive());
    game.run_frames(40);
    game.click_text("Clear");
    game.click_text("Get up");
    assert!(game.get_hero().is_alive() && game.get_encounter().ending().is_none());
    assert_eq!(get_health(&game, game.get_hero()).fraction(), 1.0);
}

#[test]
fn invalid_setting_is_not_applied() {
    let mut game = open_sandbox();
    let phases = [0.3, 0.6].map(|at| Phase { at, ..default() });
    edit_sandbox(&mut game, |sandbox| {
        sandbox.setup.actors[1].phases = phases.to_vec()
    });
    game.locate_text("Skeleton.phases[1].at: phases are out of order");
    game.click_text("Spawn now");
    assert!(find_living_fighter(&game, "Skeleton").is_empty());

    game.click_text("Go back to them");
    game.click_text("Spawn now");
    let skeleton = find_living_fighter(&game, "Skeleton")[0];
    assert!(
        game.get_encounter()
            .get_blueprint(skeleton)
            .actor
            .phases
            .is_empty()
    );
    assert!(!game.has_text("out of order"));
}

#[test]
fn pause_step_and_slow_motion_apply_only_in_sandbox() {
    let mut game = open_sandbox();
    let count_ticks = |game: &mut Game, action: &dyn Fn(&mut Game)| {
        let before = game.get_encounter().now();
        action(game);
        ((game.get_encounter().now() - before) * 64.0).round()
    };
    game.tap_key(KeyCode::KeyP);
    assert_eq!(
        count_ticks(&mut game, &|game| game.click_text("Spawn now")),
        0.0
    );
    assert_eq!(
        find_living_fighter(&game, "Skeleton").len(),
        1,
        "orders need no tick"
    );
    assert_eq!(
        count_ticks(&mut game, &|game| game.tap_key(KeyCode::KeyN)),
        1.0
    );

    game.click_text("Autopilot");
    game.click_text(&bevy_fray::arena::ui::icons::get_glyph("sword-clash").to_string());
    game.wait_until(|game| game.get_resource::<CombatLog>().count_hits() > 0);
    assert_eq!(count_ticks(&mut game, &|game| game.run_frames(20)), 0.0);

    game.click_text("¼");
    assert!((15.0..=17.0).contains(&count_ticks(&mut game, &|game| game.run_frames(60))));
    game.play_level("(practice: true)");
    assert!((63.0..=65.0).contains(&count_ticks(&mut game, &|game| game.run_frames(60))));
}

fn select_hero(game: &mut Game, name: &str) {
    game.click_text("Hero");
    game.click_text("Change");
    game.click_text(name);
}

fn get_hero_component<C: Component + Clone>(game: &Game) -> C {
    game.app
        .world()
        .get::<C>(game.get_hero().entity)
        .unwrap()
        .clone()
}

#[test]
fn dummy_level_tracks_hero_until_overridden() {
    let mut game = open_sandbox();
    game.click_text("Spawn now");
    edit_sandbox(&mut game, |sandbox| sandbox.setup.level.hero.level = 60);
    assert_eq!(find_living_fighter(&game, "Training Dummy")[0].level, 60);
    assert_eq!(find_living_fighter(&game, "Skeleton")[0].level, 25);

    select_hero(&mut game, "Elf");
    assert_eq!(
        find_living_fighter(&game, "Training Dummy")[0].level,
        400 / 20
    );

    edit_sandbox(&mut game, |sandbox| sandbox.setup.actors[0].level = 10);
    edit_sandbox(&mut game, |sandbox| {
        sandbox.setup.level.hero.character.as_mut().unwrap().level = 100
    });
    assert_eq!(find_living_fighter(&game, "Training Dummy")[0].level, 10);
}

#[test]
fn autopilot_prefers_boss_over_dummy() {
    let mut game = open_sandbox();
    edit_sandbox(&mut game, |sandbox| {
        let boss = &mut sandbox.setup.actors[1];
        (boss.boss, boss.speed, boss.health_multiplier) = (true, 0.0, 100.0);
    });
    game.click_text("Spawn now");
    game.click_text("Autopilot");
    game.set_frame_rate(10);
    game.wait_until(|game| game.get_encounter().now() > 8.0);
    let count_hits = |name: &str| {
        let entries = game.get_resource::<CombatLog>().iter_entries();
        entries.filter(|entry| entry.target.name == name).count()
    };
    assert!(count_hits("Skeleton") > count_hits("Training Dummy"));
}

#[test]
fn added_weapon_stays_equipped_when_another_is_removed() {
    let mut game = open_sandbox();
    let get_held_name = |game: &Game| {
        let adventurer = game
            .get_encounter()
            .get_blueprint(game.get_hero())
            .actor
            .adventurer
            .as_ref();
        adventurer.unwrap().weapons[game.get_hero().weapon]
            .name
            .clone()
    };
    let click_icon = |game: &mut Game, name| {
        game.click_text(&bevy_fray::arena::ui::icons::get_glyph(name).to_string())
    };
    game.tap_key(KeyCode::KeyQ);
    assert_eq!(get_held_name(&game), "Bow");
    game.click_text("Hero");
    click_icon(&mut game, "flanged-mace");
    assert_eq!(get_held_name(&game), "Mace");
    edit_sandbox(&mut game, |sandbox| {
        let adventurer = sandbox.setup.level.hero.adventurer.as_mut().unwrap();
        adventurer.weapons.remove(0);
    });
    assert_eq!(get_held_name(&game), "Mace");
}

#[test]
fn edit_during_fight_preserves_other_state() {
    let mut game = open_sandbox();
    select_hero(&mut game, "Dark Knight");
    // The fifth skill, Strike of Destruction, has a cooldown of 4 s.
    game.move_cursor(game.locate_text("Training Dummy") + Vec2::Y * 40.0);
    game.tap_key(KeyCode::Digit5);
    game.run_frames(60);
    game.tap_key(KeyCode::KeyP);
    let hero = game.get_hero().entity;
    let world = game.app.world_mut();
    world.get_mut::<ShieldDamage>(hero).unwrap().current = 100.0;
    world.get_mut::<Mana>(hero).unwrap().current = 7.0;
    let capture_state = |game: &Game| {
        let move_count = game
            .get_encounter()
            .get_blueprint(game.get_hero())
            .moves
            .len();
        let cooldowns = (0..move_count).map(|index| game.get_hero().caster.get_cooldown_end(index));
        let statuses = get_hero_component::<Statuses>(game);
        (
            get_health(game, game.get_hero()).current,
            get_hero_component::<ShieldDamage>(game).current,
            get_hero_component::<Mana>(game).current,
            Vec::from_iter(cooldowns),
            Vec::from_iter(
                statuses
                    .iter()
                    .map(|status| (status.name.clone(), status.until)),
            ),
        )
    };
    let before = capture_state(&game);
    assert!(before.3.iter().any(|&end| end > game.get_encounter().now()) && !before.4.is_empty());

    let edits: [fn(&mut Sandbox); 4] = [
        |sandbox| sandbox.setup.actors[0].health_multiplier = 20.0,
        |sandbox| sandbox.setup.level.rules.friendly_fire = true,
        |sandbox| sandbox.setup.level.hero.damage_multiplier = 2.0,
        |sandbox| sandbox.setup.level.match_scales = true,
    ];
    for change in edits {
        let scenario = game.get_encounter().scenario().clone();
        edit_sandbox(&mut game, change);
        assert!(!std::sync::Arc::ptr_eq(
            &scenario,
            game.get_encounter().scenario()
        ));
        assert_eq!(capture_state(&game), before);
    }
}

#[test]
fn match_scales_is_off_by_default_and_health_is_uncapped() {
    let mut game = open_sandbox();
    assert!(!game.get_encounter().scenario().level.match_scales);
    edit_sandbox(&mut game, |sandbox| {
        sandbox.setup.actors[0].health_multiplier = 1000.0
    });
    assert!(get_health(&game, find_living_fighter(&game, "Training Dummy")[0]).max > 2048.0);
    game.click_text("Rules");
    game.click_text("Even out MU against Elite");
    assert!(game.get_encounter().scenario().level.match_scales);
}

#[test]
fn active_balance_table_is_applied_and_displayed() {
    let mut game = open_sandbox();
    assert!(
        !game.has_text("Balance table"),
        "no class character is present"
    );
    select_hero(&mut game, "Elf");
    edit_sandbox(&mut game, |sandbox| {
        let character = sandbox.setup.level.hero.character.as_mut().unwrap();
        character.master_level = 0;
    });
    game.locate_text("Balance table: as in the rule data.");

    let rules = Lab::standard().table;
    let mut table = rules.clone();
    let rows = &mut table.classes.entry("elf".into()).or_default().own;
    rows.base.to_players = 7.0;
    let round = Round::from_calibration(rules.clone(), table, Vec::new(), Timestamp::now());
    let store = Store::at(game.directory.path().join(Store::FILE_NAME));
    store
        .update_history(|history| Ok::<_, StoreError>(history.record_round(&rules, round).applied))
        .unwrap();
    game.wait_until(|game| game.has_text("Balance table: version 2."));
    game.run_frames(3);
    assert_eq!(get_hero_component::<Adjustments>(&game).to_players, 7.0);
    assert_eq!(find_living_fighter(&game, "Training Dummy").len(), 1);
}
