//! The player's preferences.

use bevy::{
    prelude::*,
    render::renderer::RenderAdapterInfo,
    window::{PrimaryWindow, WindowMode},
};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

use super::storage::{self, Saved};
use crate::numbers::NumberSettings;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(storage::persist_resource::<Settings>)
        .init_resource::<SoftwareRenderer>()
        .add_systems(PreStartup, detect_software_renderer)
        .add_systems(Update, apply_to_numbers)
        .add_systems(
            Update,
            apply_fullscreen.run_if(resource_changed::<Settings>),
        );
}

/// Sound, display and accessibility settings. Changes apply immediately and are saved.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The master volume, from 0 to 1.
    pub volume: f32,
    /// A factor on the UI scale that the window size determines.
    pub ui_scale: f32,
    /// Disables camera shake.
    pub reduced_shake: bool,
    /// Reduces hit flashes and the low-health pulse.
    pub reduced_flashes: bool,
    /// Shows the main controls at the start of a fight.
    pub controls_reminder: bool,
    /// Uses borderless fullscreen.
    pub fullscreen: bool,
    /// The graphics preset.
    pub graphics: Graphics,
}

impl Settings {
    /// The valid range of [`ui_scale`](Self::ui_scale).
    pub const UI_SCALES: RangeInclusive<f32> = 0.7..=1.5;
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            volume: 0.7,
            ui_scale: 1.0,
            reduced_shake: false,
            reduced_flashes: false,
            controls_reminder: true,
            fullscreen: false,
            graphics: Graphics::Automatic,
        }
    }
}

impl Saved for Settings {
    const NAME: &'static str = "settings";
    const VERSION: u32 = 1;

    fn validate_data(&self) -> Result<(), String> {
        if !(0.0..=1.0).contains(&self.volume) {
            return Err(format!("volume is {}, not 0 to 1", self.volume));
        }
        if !Self::UI_SCALES.contains(&self.ui_scale) {
            let (min, max) = Self::UI_SCALES.into_inner();
            return Err(format!("ui_scale is {}, not {min} to {max}", self.ui_scale));
        }
        Ok(())
    }
}

/// A graphics preset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Graphics {
    /// Low on a software renderer, high otherwise.
    Automatic,
    /// No shadows or anti-aliasing, and fewer particles.
    Low,
    /// Shadows, anti-aliasing and all particles.
    High,
}

impl Graphics {
    /// Returns whether this preset resolves to low graphics, given `software`.
    pub fn is_low(self, software: SoftwareRenderer) -> bool {
        self == Self::Low || (self == Self::Automatic && software.0)
    }
}

/// Whether the graphics adapter is a software renderer.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct SoftwareRenderer(pub bool);

fn detect_software_renderer(
    adapter: Option<Res<RenderAdapterInfo>>,
    mut software: ResMut<SoftwareRenderer>,
) {
    // Browsers do not always report the device type, but they do report a name.
    const KEYWORDS: [&str; 5] = ["cpu", "llvmpipe", "swiftshader", "software", "basic render"];
    if let Some(adapter) = adapter {
        let description = format!("{:?} {}", adapter.device_type, adapter.name).to_lowercase();
        software.0 = KEYWORDS.iter().any(|keyword| description.contains(keyword));
    }
}

fn apply_fullscreen(settings: Res<Settings>, mut window: Single<&mut Window, With<PrimaryWindow>>) {
    let mode = match settings.fullscreen {
        true => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
        false => WindowMode::Windowed,
    };
    if window.mode != mode {
        window.mode = mode;
    }
}

fn apply_to_numbers(
    settings: Res<Settings>,
    zoom: Single<&bevy_egui::EguiZoomFactor>,
    mut numbers: ResMut<NumberSettings>,
) {
    let updated = NumberSettings {
        scale: zoom.zoom_factor,
        reduced_motion: settings.reduced_shake,
        ..numbers.clone()
    };
    numbers.set_if_neq(updated);
}
