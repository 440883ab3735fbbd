//! The game. It displays a fight and supplies its input; it contains no combat rules.
//!
//! Dependencies run one way: [`storage`] and [`screen`], then [`input`] and [`campaign`], then
//! [`fight`], then everything that draws. Lower layers report to higher ones through events.
//!
//! To add a screen, give [`Screen`] a variant, draw it in `EguiPrimaryContextPass` with
//! [`ui::Gui::show_page`], and list it in `menus/title.rs`. A [`StartFight`] message starts a fight.

mod balance_panel;
pub mod campaign;
#[cfg(not(target_arch = "wasm32"))]
mod capture;
pub mod editor;
pub mod fight;
pub mod hud;
pub mod input;
pub mod inspector;
mod menus;
mod notifications;
mod panels;
pub mod progress;
#[cfg(not(target_arch = "wasm32"))]
pub mod reload;
pub mod sandbox;
pub mod scene;
pub mod screen;
pub mod settings;
mod sheet;
pub mod sound;
pub mod storage;
mod toolbar;
pub mod ui;
#[cfg(any(target_arch = "wasm32", test))]
pub mod web;
mod window;

use bevy::prelude::*;

use crate::numbers::FloatingNumbersPlugin;
#[cfg(not(target_arch = "wasm32"))]
pub use capture::{capture_frames, is_capture};
pub use fight::{Origin, StartFight};
pub use panels::SidePanel;
pub use screen::{Menu, Screen};
use storage::Storage;
pub use window::{DEFAULT_SIZE, StartupError};

/// The startup options of [`run`].
#[derive(Default)]
pub struct Options {
    /// The window's size in pixels.
    pub size: Option<UVec2>,
    /// The first screen to show.
    pub initial_screen: InitialScreen,
    /// The panel that is open beside a fight.
    pub panel: SidePanel,
}

/// The first screen that the game shows.
#[derive(Default)]
#[allow(clippy::large_enum_variant, reason = "constructed once per process")]
pub enum InitialScreen {
    /// The title screen.
    #[default]
    Title,
    /// A fight.
    Fight(StartFight),
    /// The errors of a level file, which is played once it loads.
    #[cfg(not(target_arch = "wasm32"))]
    InvalidLevel(reload::LevelWatcher),
    /// The editor, with this level or else the latest draft.
    Editor(Option<editor::Session>),
}

/// Opens the game's window and runs until the player quits. A [`StartupError`] is printed to
/// standard error.
pub fn run(options: Options) -> AppExit {
    try_run_arena(options).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        AppExit::error()
    })
}

/// Opens the game's window and runs until the player quits, or returns why it cannot start.
pub fn try_run_arena(options: Options) -> Result<AppExit, StartupError> {
    let mut app = window::create_app(window::create_plugins(options.size))?;
    app.insert_resource(Storage::from_user_directory())
        .add_plugins(plugin)
        .insert_resource(options.panel);
    #[cfg(target_arch = "wasm32")]
    app.add_plugins(web::plugin);
    let world = app.world_mut();
    match options.initial_screen {
        InitialScreen::Title => {}
        InitialScreen::Fight(fight) => _ = world.write_message(fight),
        #[cfg(not(target_arch = "wasm32"))]
        InitialScreen::InvalidLevel(watch) => world.insert_resource(watch),
        InitialScreen::Editor(session) => editor::open_editor(world, session),
    }
    Ok(app.run())
}

/// Adds the whole game to an app that already has Bevy's `DefaultPlugins` and a [`Storage`].
pub fn plugin(app: &mut App) {
    app.add_plugins((
        screen::plugin,
        ui::plugin,
        // Before the plugins that load saves, whose failures it reports.
        notifications::plugin,
        settings::plugin,
        input::plugin,
        FloatingNumbersPlugin,
        fight::plugin,
        campaign::plugin,
        editor::plugin,
        hud::plugin,
        menus::plugin,
        scene::plugin,
        sound::plugin,
        balance_panel::plugin,
    ));
    app.add_plugins((
        window::plugin,
        panels::plugin,
        toolbar::plugin,
        inspector::plugin,
        sheet::plugin,
        sandbox::plugin,
    ));
    #[cfg(not(target_arch = "wasm32"))]
    app.add_plugins(reload::plugin);
}
