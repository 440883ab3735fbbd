//! Commits a typed number before the click or shortcut that follows it takes effect.
//!
//! A number field applies its text when it loses the focus, which it never does if the click
//! replaces the form, or if Ctrl+S leaves the focus where it is. So the field gets an Enter, and
//! the click or shortcut is delayed by one frame.

use bevy::prelude::*;
use bevy_egui::{
    EguiContext, EguiInput, PrimaryEguiContext,
    egui::{self, Event, Id, Key, Response},
};

const FOCUSED_FIELD: &str = "focused number field";

pub fn plugin(app: &mut App) {
    // After all of `PreUpdate`, which gathers the input, and before egui's pass in `PostUpdate`.
    app.add_systems(Update, commit_typed_number);
}

/// Records the id and rectangle of a number field while it has the focus.
pub(super) fn register_number_field(response: &Response) {
    let ctx = &response.ctx;
    if ctx.memory(|memory| memory.has_focus(response.id)) {
        ctx.data_mut(|data| data.insert_temp(Id::new(FOCUSED_FIELD), (response.id, response.rect)));
    }
}

fn commit_typed_number(
    context: Single<(&mut EguiContext, &mut EguiInput), With<PrimaryEguiContext>>,
    mut delayed_events: Local<Vec<Event>>,
) {
    let (mut context, mut input) = context.into_inner();
    if !delayed_events.is_empty() {
        input.events.splice(0..0, delayed_events.drain(..));
        return;
    }
    let ctx = context.get_mut();
    let field = ctx.data(|data| data.get_temp::<(Id, egui::Rect)>(Id::new(FOCUSED_FIELD)));
    let Some((_, rect)) = field.filter(|&(id, _)| ctx.memory(|memory| memory.has_focus(id))) else {
        return;
    };
    let is_outside_press = |event: &Event| matches!(*event, Event::PointerButton { pos, pressed: true, .. } if !rect.contains(pos));
    let is_shortcut = |event: &Event| matches!(event, Event::Key { key: Key::S | Key::Y | Key::Z, pressed: true, modifiers, .. } if modifiers.command);
    let events = &mut input.events;
    let shortcut_index = events.iter().position(is_shortcut);
    if shortcut_index.is_none() && !events.iter().any(is_outside_press) {
        return;
    }
    let from_shortcut = events.split_off(shortcut_index.unwrap_or(events.len()));
    // bevy_egui lists a frame's pointer events before its keys, whatever their real order.
    let is_pointer_event = |event: &mut Event| {
        use Event::{PointerButton, PointerGone, PointerMoved, Touch};
        matches!(
            event,
            PointerButton { .. } | PointerMoved(_) | PointerGone | Touch { .. }
        )
    };
    delayed_events.extend(events.extract_if(.., is_pointer_event).chain(from_shortcut));
    events.extend([true, false].map(|pressed| Event::Key {
        key: Key::Enter,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: egui::Modifiers::NONE,
    }));
}
