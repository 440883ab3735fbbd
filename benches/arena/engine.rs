//! Bevy's default plugins without a window, renderer, audio or gamepads. Shared with `tests/arena`.

use bevy::{
    app::PluginGroupBuilder,
    audio::AudioPlugin,
    gilrs::GilrsPlugin,
    log::LogPlugin,
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings},
    winit::WinitPlugin,
};

pub fn create_headless_plugins() -> PluginGroupBuilder {
    let no_renderer = RenderPlugin {
        render_creation: WgpuSettings {
            backends: None,
            ..default()
        }
        .into(),
        ..default()
    };
    DefaultPlugins
        .set(no_renderer)
        .disable::<WinitPlugin>()
        .disable::<LogPlugin>()
        .disable::<GilrsPlugin>()
        .disable::<AudioPlugin>()
}
