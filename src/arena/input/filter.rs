//! Discards input that belongs to the UI or to another window.

use bevy::{
    input::InputSystems,
    prelude::*,
    window::{PrimaryWindow, WindowFocused},
};
use bevy_egui::{EguiContext, PrimaryEguiContext, egui};
use leafwing_input_manager::plugin::InputManagerSystem;

pub(super) fn plugin(app: &mut App) {
    app.configure_sets(PreUpdate, InputManagerSystem::Filter.after(InputSystems))
        .add_systems(
            PreUpdate,
            (release_on_lost_focus, discard_egui_input).in_set(InputManagerSystem::Filter),
        );
}

/// A button's release event goes to the focused window, so it may never arrive.
fn release_on_lost_focus(
    mut focus: MessageReader<WindowFocused>,
    mut keys: ResMut<ButtonInput<KeyCode>>,
    mut mouse: ResMut<ButtonInput<MouseButton>>,
) {
    if focus.read().filter(|change| !change.focused).count() > 0 {
        keys.reset_all();
        mouse.reset_all();
    }
}

/// Discards only presses that begin on the UI, so an attack that is dragged across a panel
/// continues. egui reads window events instead of `ButtonInput`, so it is unaffected.
fn discard_egui_input(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut keys: ResMut<ButtonInput<KeyCode>>,
    mut mouse: ResMut<ButtonInput<MouseButton>>,
) {
    let ctx = context.get_mut();
    if ctx.text_edit_focused() {
        keys.reset_all();
    }
    // egui's pointer position is one frame old, which is wrong after a quick move and click.
    let over_panel = (window.cursor_position()).is_some_and(|cursor| is_over_panel(ctx, cursor));
    if over_panel || ctx.any_popup_open() {
        let consumed: Vec<_> = mouse.get_just_pressed().copied().collect();
        for button in consumed {
            mouse.reset(button);
        }
    }
}

/// Returns whether `point`, in logical pixels, is over the UI.
pub(super) fn is_over_panel(ctx: &egui::Context, point: Vec2) -> bool {
    let layer = ctx.layer_id_at(egui::pos2(point.x, point.y) / ctx.zoom_factor());
    layer.is_some_and(|layer| layer != egui::LayerId::background())
}
