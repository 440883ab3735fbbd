//! The desktop window or the page's canvas: Bevy's plugins for it, and its title.

use bevy::{
    app::PluginGroupBuilder,
    asset::AssetMetaCheck,
    log::{Level, LogPlugin, tracing_subscriber},
    prelude::*,
    window::{PrimaryWindow, WindowResolution},
};
use std::{
    io::{self, IsTerminal},
    panic,
};

use super::{
    fight::{FightResults, get_verdict_label},
    screen::Screen,
};
use crate::encounter::EncounterState;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, update_window_title);
}

/// The default window size, in pixels.
pub const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);

/// The game runs without a sound card, gamepad driver or GPU, so those warnings are suppressed.
/// `RUST_LOG` overrides this filter.
const LOG_FILTER: &str = "wgpu=error,naga=error,winit=error,sctk=error,gilrs=off,bevy_gilrs=off,\
                     bevy_audio=error,bevy_render=error,bevy_pbr=error,bevy_egui=error";

/// A failure to start the window system or the renderer.
#[derive(Debug, thiserror::Error)]
pub enum StartupError {
    /// wgpu found no adapter.
    #[error(
        "no graphics driver was found. Install a Vulkan, Metal or DirectX 12 driver; on Linux, \
         Mesa's software one (`mesa-vulkan-drivers`) will do"
    )]
    NoGraphicsDriver,
    /// The X server did not accept the connection.
    #[error("cannot connect to the X display that `DISPLAY` names")]
    DisplayUnreachable,
    /// Another failure, such as a missing library, with the engine's message.
    #[error("cannot start the window system or the renderer: {0}")]
    Engine(String),
}

/// Creates an app with the `engine` plugins. Bevy reports their failures only by panicking, so
/// the panic is caught, without its usual output.
pub(super) fn create_app(engine: PluginGroupBuilder) -> Result<App, StartupError> {
    let build_app = || {
        let mut app = App::new();
        app.add_plugins(engine);
        app
    };
    // A panic aborts in a browser, where the page checks for WebGL2 first.
    if cfg!(target_arch = "wasm32") {
        return Ok(build_app());
    }
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let result = panic::catch_unwind(panic::AssertUnwindSafe(build_app));
    panic::set_hook(hook);
    result.map_err(|payload| {
        let message = (payload.downcast_ref::<String>().map(String::as_str))
            .or(payload.downcast_ref::<&str>().copied())
            .unwrap_or("unknown cause");
        if message.contains("Unable to find a GPU") {
            StartupError::NoGraphicsDriver
        } else if message.contains("XOpenDisplayFailed") {
            StartupError::DisplayUnreachable
        } else {
            StartupError::Engine(message.into())
        }
    })
}

pub(super) fn create_plugins(size: Option<UVec2>) -> PluginGroupBuilder {
    let resolution = match size {
        Some(size) => WindowResolution::from(size).with_scale_factor_override(1.0),
        None => DEFAULT_SIZE.into(),
    };
    DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(Window {
                title: "Fray".into(),
                name: Some("fray".into()),
                resolution,
                canvas: Some("#fray".into()),
                fit_canvas_to_parent: true,
                ..default()
            }),
            ..default()
        })
        .set(AssetPlugin {
            meta_check: AssetMetaCheck::Never,
            ..default()
        })
        .set(LogPlugin {
            level: Level::WARN,
            filter: LOG_FILTER.into(),
            fmt_layer: |_| {
                let layer = tracing_subscriber::fmt::layer()
                    .without_time()
                    .with_ansi(io::stderr().is_terminal());
                Some(Box::new(layer.with_writer(io::stderr)))
            },
            ..default()
        })
}

/// Returns the plugins for rendering to an image, without a window, audio or gamepads.
#[cfg(not(target_arch = "wasm32"))]
pub(super) fn create_offscreen_plugins(size: UVec2) -> PluginGroupBuilder {
    use bevy::render::{RenderPlugin, pipelined_rendering::PipelinedRenderingPlugin};

    create_plugins(Some(size))
        .set(RenderPlugin {
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::audio::AudioPlugin>()
        .disable::<bevy::gilrs::GilrsPlugin>()
        .disable::<PipelinedRenderingPlugin>()
        .add(bevy::app::ScheduleRunnerPlugin::default())
}

fn update_window_title(
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    fight: Single<(&EncounterState, Option<&FightResults>)>,
    screen: Res<State<Screen>>,
) {
    let (encounter, results) = *fight;
    let level = &encounter.scenario().level.name;
    let title = match (**screen, results.map(|results| results.ending)) {
        (Screen::Fight, _) => format!("{level} - Fray"),
        (Screen::Results, Some(ending)) => {
            format!("{}: {level} - Fray", get_verdict_label(ending.verdict))
        }
        _ => "Fray".into(),
    };
    // A window system may reject a title that contains a control character.
    let title = title.replace(char::is_control, " ");
    if window.title != title {
        window.title = title;
    }
}
