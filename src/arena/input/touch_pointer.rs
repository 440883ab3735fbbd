//! Forwards to egui the touches that begin on the UI.
//!
//! bevy_egui's own system makes the first touch the pointer, so a touch on the stick would disable
//! every UI button.

use bevy::{input::touch::TouchPhase, prelude::*};
use bevy_egui::{
    EguiContext, EguiGlobalSettings, EguiInput, EguiPreUpdateSet, PrimaryEguiContext, egui,
};

use super::{
    TouchPad, filter,
    results_guard::{ResultsGuard, drop_fight_input},
};
use crate::arena::screen::{Menu, Screen};

pub(super) fn plugin(app: &mut App) {
    let mut settings = app.world_mut().resource_mut::<EguiGlobalSettings>();
    (settings.input_system_settings).run_write_window_touch_messages_system = false;
    app.add_systems(
        PreUpdate,
        forward_touches
            .after(EguiPreUpdateSet::ProcessInput)
            .after(drop_fight_input),
    );
    #[cfg(target_arch = "wasm32")]
    app.add_systems(Last, update_virtual_keyboard);
}

/// The ids of the touches that egui receives.
#[derive(Default)]
struct InterfaceTouches {
    ids: Vec<u64>,
    /// The touch that acts as the mouse pointer.
    pointer_id: Option<u64>,
}

fn forward_touches(
    mut touches: MessageReader<TouchInput>,
    context: Single<(&mut EguiContext, &mut EguiInput), With<PrimaryEguiContext>>,
    (screen, menu): (Res<State<Screen>>, Res<State<Menu>>),
    pad: Res<TouchPad>,
    guard: Res<ResultsGuard>,
    mut forwarded: Local<InterfaceTouches>,
) {
    let (mut context, mut input) = context.into_inner();
    let ctx = &*context.get_mut();
    let is_playing = *screen == Screen::Fight && *menu == Menu::Closed;
    // A touch on the arena must still close a popup, or take the focus from a text field.
    let is_for_hero = |position| {
        is_playing
            && !(ctx.any_popup_open() || ctx.text_edit_focused())
            && (pad.get_action_at(position).is_some() || !filter::is_over_panel(ctx, position))
    };
    for touch in touches.read() {
        if touch.phase == TouchPhase::Started && !guard.is_active() && !is_for_hero(touch.position)
        {
            forwarded.ids.push(touch.id);
            forwarded.pointer_id.get_or_insert(touch.id);
        }
        if !forwarded.ids.contains(&touch.id) {
            continue;
        }
        let pos = egui::pos2(touch.position.x, touch.position.y) / ctx.zoom_factor();
        let is_pointer = forwarded.pointer_id == Some(touch.id);
        push_events(&mut input.events, touch, pos, is_pointer);
        if matches!(touch.phase, TouchPhase::Ended | TouchPhase::Canceled) {
            forwarded.ids.retain(|&id| id != touch.id);
            forwarded.pointer_id.take_if(|_| is_pointer);
        }
    }
}

/// Appends the event for `touch` at `pos`, in points, and its mouse events if `is_pointer`.
fn push_events(
    events: &mut Vec<egui::Event>,
    touch: &TouchInput,
    pos: egui::Pos2,
    is_pointer: bool,
) {
    use egui::Event::{PointerButton, PointerGone, PointerMoved, Touch};

    let create_button_event = |pressed| PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: egui::Modifiers::NONE,
    };
    let [press, release] = [true, false].map(create_button_event);
    let (phase, pointer_events) = match touch.phase {
        TouchPhase::Started => (egui::TouchPhase::Start, vec![PointerMoved(pos), press]),
        TouchPhase::Moved => (egui::TouchPhase::Move, vec![PointerMoved(pos)]),
        TouchPhase::Ended => (egui::TouchPhase::End, vec![release, PointerGone]),
        TouchPhase::Canceled => (egui::TouchPhase::Cancel, vec![PointerGone]),
    };
    events.push(Touch {
        device_id: egui::TouchDeviceId(0),
        id: touch.id.into(),
        phase,
        pos,
        force: None,
    });
    if is_pointer {
        events.extend(pointer_events);
    }
}

/// Shows the on-screen keyboard while a tapped text field has the focus.
#[cfg(target_arch = "wasm32")]
fn update_virtual_keyboard(
    output: Single<&bevy_egui::EguiOutput, With<PrimaryEguiContext>>,
    device: Res<super::Device>,
    touches: Res<Touches>,
    mut is_shown: Local<bool>,
) {
    let should_show =
        output.platform_output.ime.is_some() && (*is_shown || *device == super::Device::Touch);
    // Every touch moves the page's focus to the canvas, which hides the keyboard.
    if should_show != *is_shown || (should_show && touches.any_just_released()) {
        bevy_egui::text_agent::update_text_agent(should_show);
        *is_shown = should_show;
    }
}
