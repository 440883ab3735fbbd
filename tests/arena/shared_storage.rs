//! Instances that share a data directory, and failed writes, lose no data.

use std::{fs, path::Path, thread};

use bevy::prelude::*;
use bevy_fray::{
    arena::{
        Screen,
        fight::replays,
        input::{Action, Binding, BindingSlot, Bindings},
        progress::{ChapterRecord, Progress},
        settings::Settings,
        storage::{self, MAX_BYTES, Saved, Storage},
    },
    content::{Actor, Level},
    encounter::Replay,
    rules::elite::{EliteSkill::Swords, compute_total_xp},
};

use crate::game::Game;

/// An app with only the game's save plugins.
struct SaveTestApp(App);

impl SaveTestApp {
    fn new(directory: &Path) -> Self {
        let mut app = App::new();
        app.add_plugins(MinimalPlugins)
            .insert_resource(Storage::in_directory(directory))
            .add_plugins((
                storage::persist_resource::<Progress>,
                storage::persist_resource::<Settings>,
                storage::persist_resource::<Bindings>,
            ));
        app.update();
        Self(app)
    }

    fn get_mut<R: Resource<Mutability = bevy::ecs::component::Mutable>>(&mut self) -> Mut<'_, R> {
        self.0.world_mut().resource_mut()
    }

    /// Synchronizes every save, as before an exit.
    fn flush_saves(&mut self) {
        self.0.world_mut().write_message(AppExit::Success);
        self.0.update();
    }
}

fn load_save<T: Saved>(directory: &Path) -> T {
    Storage::in_directory(directory).load().unwrap().unwrap()
}

fn create_victory(seconds: f64) -> ChapterRecord {
    ChapterRecord {
        victory: Some(seconds),
        wave: 1,
    }
}

#[test]
fn two_instances_merge_victories_xp_and_bonuses() {
    let directory = tempfile::tempdir().unwrap();
    let initial = Progress {
        bonuses: vec!["kept".into(), "removed".into()],
        ..default()
    };
    Storage::in_directory(directory.path())
        .save_data(&initial)
        .unwrap();
    let [mut first, mut second] = [(); 2].map(|()| SaveTestApp::new(directory.path()));
    let lent_hero = Actor {
        level: 10,
        adventurer: Some(default()),
        ..default()
    };

    let mut progress = first.get_mut::<Progress>();
    progress.record_result("one", create_victory(30.0));
    progress.add_xp(Swords, 100, &lent_hero);
    progress.bonuses = vec!["kept".into(), "first".into()];
    let mut progress = second.get_mut::<Progress>();
    progress.record_result("one", create_victory(40.0));
    progress.record_result("two", create_victory(50.0));
    progress.add_xp(Swords, 7, &lent_hero);
    progress.bonuses.push("second".into());
    for _ in 0..3 {
        first.flush_saves();
        second.flush_saves();
    }

    let stored = load_save::<Progress>(directory.path());
    assert_eq!(
        stored.xp[&Swords],
        compute_total_xp(10) + 107,
        "lent XP counts once"
    );
    assert_eq!(stored.chapters["one"], create_victory(30.0));
    assert_eq!(stored.chapters["two"], create_victory(50.0));
    assert_eq!(stored.bonuses, ["kept", "first", "second"]);
    assert_eq!(*first.get_mut::<Progress>(), stored);
    assert_eq!(*second.get_mut::<Progress>(), stored);
}

#[test]
fn two_instances_merge_settings_and_bindings() {
    let directory = tempfile::tempdir().unwrap();
    let [mut first, mut second] = [(); 2].map(|()| SaveTestApp::new(directory.path()));
    let [key_u, key_x, key_y] =
        [KeyCode::KeyU, KeyCode::KeyX, KeyCode::KeyY].map(|key| Some(Binding::Key(key)));
    first.get_mut::<Settings>().volume = 0.1;
    first
        .get_mut::<Bindings>()
        .set(Action::Dodge, BindingSlot::Main, key_x);
    first
        .get_mut::<Bindings>()
        .set(Action::Skill4, BindingSlot::Spare, key_u);
    second.get_mut::<Settings>().reduced_shake = true;
    second
        .get_mut::<Bindings>()
        .set(Action::Block, BindingSlot::Main, key_y);
    second
        .get_mut::<Bindings>()
        .set(Action::Skill5, BindingSlot::Spare, key_u);
    first.flush_saves();
    second.flush_saves();
    first.flush_saves();

    let expected = Settings {
        volume: 0.1,
        reduced_shake: true,
        ..default()
    };
    assert_eq!(load_save::<Settings>(directory.path()), expected);
    assert_eq!(*first.get_mut::<Settings>(), expected);
    let bindings = load_save::<Bindings>(directory.path());
    assert_eq!(bindings.get(Action::Dodge, BindingSlot::Main), key_x);
    assert_eq!(bindings.get(Action::Block, BindingSlot::Main), key_y);
    let actions_of_u = bindings
        .iter()
        .filter(|&(_, binding)| Some(binding) == key_u);
    assert_eq!(
        Vec::from_iter(actions_of_u.map(|(action, _)| action)),
        [Action::Skill5]
    );
}

#[test]
fn concurrent_instances_lose_no_xp_or_replays() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path();
    let level = Level::from_ron("(name: \"Same\")").unwrap();
    thread::scope(|scope| {
        for game_index in 0..3 {
            let level = level.clone();
            scope.spawn(move || {
                let mut app = SaveTestApp::new(path);
                for round in 0..8 {
                    app.get_mut::<Progress>()
                        .add_xp(Swords, 5, &Actor::default());
                    app.flush_saves();
                    let replay = Replay {
                        version: Replay::VERSION,
                        level: level.clone(),
                        seed: game_index * 100 + round,
                        input: None,
                        ending: None,
                    };
                    let key = replays::save_replay(&Storage::in_directory(path), &replay).unwrap();
                    assert_eq!(
                        replays::save_replay(&Storage::in_directory(path), &replay).unwrap(),
                        key
                    );
                }
            });
        }
    });
    assert_eq!(load_save::<Progress>(path).xp[&Swords], 3 * 8 * 5);
    assert_eq!(
        replays::list_replays(&Storage::in_directory(path))
            .unwrap()
            .len(),
        3 * 8
    );
}

#[test]
fn invalid_save_is_never_written() {
    let directory = tempfile::tempdir().unwrap();
    let storage = Storage::in_directory(directory.path());
    let oversized = Progress {
        bonuses: vec!["x".repeat(MAX_BYTES)],
        ..default()
    };
    assert!(storage.save_data(&oversized).is_err());
    assert!(
        storage
            .save_data(&Settings {
                volume: f32::NAN,
                ..default()
            })
            .is_err()
    );
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 0);
}

#[test]
fn failed_save_and_replay_writes_are_retried() {
    let mut game = Game::new();
    let directory = game.directory.path().to_owned();
    // These make every write fail, also for the superuser.
    fs::create_dir(directory.join("settings.json")).unwrap();
    fs::write(directory.join("replays"), "").unwrap();
    game.app.world_mut().resource_mut::<Settings>().volume = 0.25;
    game.play_level(r#"(name: "Short", time_limit: 1, waves: [(spawns: [(who: "rat")])])"#);
    game.set_frame_rate(10);
    game.wait_until(|game| game.get_ui_state().0 == Screen::Results);
    game.run_frames(15);
    game.click_text("Save replay");
    game.locate_text("The game retries");
    game.click_text("Leave");
    game.app
        .world_mut()
        .resource_mut::<NextState<Screen>>()
        .set(Screen::Replays);
    game.wait_until(|game| game.has_text("Not stored yet"));

    fs::remove_dir(directory.join("settings.json")).unwrap();
    fs::remove_file(directory.join("replays")).unwrap();
    game.wait_until(|game| {
        game.has_text("short out of time 1") && !game.has_text("Not stored yet")
    });
    assert_eq!(load_save::<Settings>(&directory).volume, 0.25);
}
