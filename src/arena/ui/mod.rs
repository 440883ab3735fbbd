//! The UI toolkit: the palette, the egui theme, icons, shared widgets and toasts.

pub mod describe;
pub mod dock;
mod fonts;
mod form;
pub mod icons;
mod modifiers;
mod page;
pub mod paint;
pub mod palette;
pub mod problems;
pub mod theme;
mod toast;
pub mod widgets;

use bevy::{asset::AssetEventSystems, prelude::*};
use bevy_egui::{EguiOutput, EguiPlugin, EguiPostUpdateSet, egui::output::OutputEvent};

use super::sound::{PlaySound, Sound};

pub use fonts::FallbackFonts;
pub use form::{Form, show_row};
pub(super) use form::{create_default, format_label, is_single_click};
pub use page::Gui;
pub use toast::Toasts;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        EguiPlugin::default(),
        theme::plugin,
        fonts::plugin,
        toast::plugin,
        modifiers::plugin,
        form::plugin,
    ))
    // Otherwise the font atlas may reach the GPU a frame after the text that uses a new glyph.
    .configure_sets(
        PostUpdate,
        EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems),
    )
    .add_systems(Update, play_click_sounds);
}

fn play_click_sounds(output: Single<&EguiOutput>, mut sounds: MessageWriter<PlaySound>) {
    let events = &output.platform_output.events;
    if events
        .iter()
        .any(|event| matches!(event, OutputEvent::Clicked(_)))
    {
        sounds.write(PlaySound(Sound::Click, 1.0));
    }
}
