//! A real window, driven by X11 key and mouse events from the title screen to a victory.
//!
//! Run it with `xvfb-run -a cargo test --test arena -- --ignored`.
#![cfg(target_os = "linux")]

use bevy::{audio::AudioPlugin, log::LogPlugin, prelude::*, winit::WinitPlugin};
use bevy_fray::{
    arena::{self, Menu, Screen, storage::Storage},
    encounter::{EncounterState, Verdict},
};
use std::{
    process::Command,
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use crate::texts::{self, Texts};

/// These limits make a broken game fail the test instead of hanging it.
const MAX_FRAMES: usize = 3000;
const FRAME_TIMEOUT: Duration = Duration::from_secs(120);

/// The game's state at the end of a frame.
#[derive(Debug)]
struct Frame {
    ui_state: (Screen, Menu),
    texts: Texts,
    hero_x: Option<f64>,
    verdict: Option<Verdict>,
}

struct InputDriver {
    frames: Receiver<Frame>,
    window: String,
}

fn run_xdotool(arguments: &str) -> String {
    let output = Command::new("xdotool").args(arguments.split(' ')).output();
    let output = output.expect("xdotool should be installed");
    assert!(output.status.success(), "xdotool {arguments}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

impl InputDriver {
    #[track_caller]
    fn wait_for_frame<T>(&self, find: impl Fn(&Frame) -> Option<T>) -> T {
        self.frames.try_iter().for_each(drop);
        let mut frames =
            (0..MAX_FRAMES).map_while(|_| self.frames.recv_timeout(FRAME_TIMEOUT).ok());
        frames
            .find_map(|frame| find(&frame))
            .expect("no frame matched within MAX_FRAMES and FRAME_TIMEOUT")
    }

    #[track_caller]
    fn wait_for_state(&self, screen: Screen, menu: Menu) {
        self.wait_for_frame(|frame| (frame.ui_state == (screen, menu)).then_some(()));
    }

    #[track_caller]
    fn click_text(&self, text: &str) {
        // The layout of a newly opened page may still change.
        let position = loop {
            let [before, after] = [(); 2].map(|()| {
                self.wait_for_frame(|frame| frame.texts.find_center(text))
                    .round()
            });
            if before == after {
                break after;
            }
        };
        run_xdotool(&format!(
            "mousemove --window {} {} {} click 1",
            self.window, position.x, position.y
        ));
    }

    fn win_duel(mut self) {
        self.wait_for_frame(|frame| frame.texts.find_center("Campaign"));
        let windows = run_xdotool(&format!(
            "search --sync --onlyvisible --pid {}",
            std::process::id()
        ));
        self.window = windows.lines().next().unwrap().into();
        run_xdotool(&format!("windowfocus --sync {}", self.window));

        run_xdotool("key Return");
        self.wait_for_state(Screen::Fight, Menu::Closed);
        let start = self.wait_for_frame(|frame| frame.hero_x);
        run_xdotool("keydown d");
        self.wait_for_frame(|frame| frame.hero_x.filter(|&x| x > start + 1.0));
        run_xdotool("keyup d key Escape");
        self.wait_for_state(Screen::Fight, Menu::Pause);
        self.click_text("Leave the fight");
        self.wait_for_frame(|frame| (frame.ui_state.0 != Screen::Fight).then_some(()));
        run_xdotool("key Escape");
        self.wait_for_state(Screen::Title, Menu::Closed);

        self.click_text("Duel");
        self.click_text("Iron Knight");
        self.wait_for_frame(|frame| frame.texts.find_center("A monster with"));
        self.click_text("Fight");
        self.wait_for_state(Screen::Fight, Menu::Closed);
        self.wait_for_frame(|frame| {
            (frame.hero_x.is_some() && frame.texts.find_center("Conditions").is_none())
                .then_some(())
        });
        // The monster comes from the right.
        run_xdotool(&format!(
            "mousemove --window {} 600 270 mousedown 1",
            self.window
        ));
        let verdict = self.wait_for_frame(|frame| frame.verdict);
        run_xdotool("mouseup 1");
        assert_eq!(verdict, Verdict::Victory);
        self.wait_for_state(Screen::Results, Menu::Closed);
        self.wait_for_frame(|frame| frame.texts.find_center("Save replay"));
    }
}

#[test]
#[ignore = "needs an X display and xdotool"]
fn real_input_navigates_from_title_to_victory() {
    let (sender, frames) = mpsc::channel();

    let driver = thread::spawn(move || {
        InputDriver {
            frames,
            window: String::new(),
        }
        .win_duel();
    });

    let report = move |screen: Res<State<Screen>>,
                       menu: Res<State<Menu>>,
                       texts: Res<Texts>,
                       encounter: Single<&EncounterState>,
                       mut exit: MessageWriter<AppExit>| {
        let sent = sender.send(Frame {
            ui_state: (**screen, **menu),
            texts: texts.clone(),
            hero_x: encounter.get_hero().map(|hero| hero.position.x),
            verdict: encounter.ending().map(|ending| ending.verdict),
        });
        // The driver thread has finished or panicked.
        if sent.is_err() {
            exit.write(AppExit::Success);
        }
    };

    let directory = tempfile::tempdir().unwrap();
    let window = Window {
        resolution: (800, 540).into(),
        position: WindowPosition::At(IVec2::ZERO),
        ..default()
    };
    let engine = DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            ..default()
        })
        .set(WinitPlugin {
            run_on_any_thread: true,
        })
        .disable::<LogPlugin>()
        .disable::<AudioPlugin>();
    App::new()
        .add_plugins(engine)
        .insert_resource(Storage::in_directory(directory.path()))
        .add_plugins((arena::plugin, texts::plugin))
        .add_systems(Last, report)
        .run();
    driver.join().unwrap();
}
