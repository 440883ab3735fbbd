//! Prevents leftover fight input from activating the buttons of the results screen.

use bevy::prelude::*;
use bevy_egui::{EguiInput, EguiPreUpdateSet, PrimaryEguiContext, egui};
use leafwing_input_manager::plugin::InputManagerSystem;

use super::{Binding, Bindings, gamepad::ActiveGamepad};
use crate::arena::screen::{Screen, is_screen_active};

/// The guard's duration when nothing is pressed.
const MIN_SECONDS: f32 = 1.0;
/// Each ignored press keeps the guard active for this long, to outlast repeated tapping.
const EXTENSION_SECONDS: f32 = 0.6;
const MAX_SECONDS: f32 = 3.0;
/// The maximum time that one frame counts for, so that the guard spans several rendered frames.
const MAX_FRAME_SECONDS: f32 = 0.25;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ResultsGuard>()
        .add_systems(OnEnter(Screen::Results), activate_guard)
        .add_systems(OnExit(Screen::Results), reset_guard)
        .add_systems(OnEnter(Screen::Fight), reset_guard)
        .add_systems(
            PreUpdate,
            (
                detect_mouse_use.run_if(is_screen_active(Screen::Fight)),
                drop_fight_input.run_if(is_screen_active(Screen::Results)),
            )
                .after(InputManagerSystem::Filter)
                .after(EguiPreUpdateSet::ProcessInput),
        );
}

/// While active, the results ignore fight keys, gamepad input and touches.
#[derive(Resource, Default)]
pub(super) struct ResultsGuard {
    elapsed_seconds: f32,
    end_seconds: f32,
    /// Whether a mouse button was pressed in the arena, in which case clicks are ignored too.
    includes_mouse: bool,
}

impl ResultsGuard {
    pub fn is_active(&self) -> bool {
        self.elapsed_seconds < self.end_seconds
    }
}

fn activate_guard(mut guard: ResMut<ResultsGuard>) {
    guard.end_seconds = MIN_SECONDS;
}

fn reset_guard(mut guard: ResMut<ResultsGuard>) {
    *guard = ResultsGuard::default();
}

fn detect_mouse_use(mouse: Res<ButtonInput<MouseButton>>, mut guard: ResMut<ResultsGuard>) {
    guard.includes_mouse |= mouse.get_just_pressed().next().is_some();
}

pub(super) fn drop_fight_input(
    mut guard: ResMut<ResultsGuard>,
    mut egui_input: Single<&mut EguiInput, With<PrimaryEguiContext>>,
    bindings: Res<Bindings>,
    keys: Res<ButtonInput<KeyCode>>,
    touches: Res<Touches>,
    gamepad: ActiveGamepad,
    time: Res<Time<Real>>,
) {
    guard.elapsed_seconds += time.delta_secs().min(MAX_FRAME_SECONDS);
    let is_active = guard.is_active();
    // UI clicks have already been removed from `ButtonInput<MouseButton>`.
    let is_click = |event| matches!(event, &egui::Event::PointerButton { pressed: true, .. });
    let has_fight_press = touches.any_just_pressed()
        || (guard.includes_mouse && egui_input.events.iter().any(is_click))
        || bindings.iter().any(|(_, binding)| match binding {
            Binding::Key(key) => keys.just_pressed(key),
            Binding::Mouse(_) => false,
            Binding::Pad(button) => gamepad.get().is_some_and(|pad| pad.just_pressed(button)),
        });
    if is_active && has_fight_press {
        let extended_end = (guard.elapsed_seconds + EXTENSION_SECONDS).min(MAX_SECONDS);
        guard.end_seconds = guard.end_seconds.max(extended_end);
    }

    // A key event without `just_pressed` is the auto-repeat of a held key, which never clicks.
    egui_input.events.retain(|event| match event {
        egui::Event::Key {
            key, pressed: true, ..
        } => match key {
            egui::Key::Enter => {
                keys.any_just_pressed([KeyCode::Enter, KeyCode::NumpadEnter])
                    && !(is_active && has_fight_press)
            }
            egui::Key::Space => keys.just_pressed(KeyCode::Space) && !is_active,
            _ => !is_active,
        },
        egui::Event::PointerButton { pressed: true, .. } => !(is_active && guard.includes_mouse),
        _ => true,
    });
}
