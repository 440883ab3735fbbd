//! Gives each of egui's key events the modifiers that were held when the key was pressed.
//!
//! bevy_egui applies the modifiers at the end of a frame to all of its keys, so in a slow frame
//! Ctrl+S would type an "s", and a digit typed just before Ctrl would be lost.

use bevy::{
    input::keyboard::{Key, KeyboardFocusLost, KeyboardInput},
    prelude::*,
};
use bevy_egui::{
    EguiInput, EguiPreUpdateSet, PrimaryEguiContext,
    egui::Event,
    helpers::{bevy_to_egui_key, bevy_to_egui_physical_key},
    input::ModifierKeysState,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        correct_modifiers
            .after(EguiPreUpdateSet::ProcessInput)
            .before(EguiPreUpdateSet::BeginPass),
    );
}

/// The flag of `state` that `message` changes, if its key is a modifier.
fn get_modifier_flag<'a>(
    state: &'a mut ModifierKeysState,
    message: &KeyboardInput,
) -> Option<&'a mut bool> {
    use KeyCode::{ControlLeft, ControlRight, ShiftLeft, ShiftRight};
    match (&message.logical_key, message.key_code) {
        (Key::Shift, _) | (Key::Unidentified(_), ShiftLeft | ShiftRight) => Some(&mut state.shift),
        (Key::Control, _) | (Key::Unidentified(_), ControlLeft | ControlRight) => {
            Some(&mut state.ctrl)
        }
        (Key::Alt, _) => Some(&mut state.alt),
        (Key::Super | Key::Meta, _) => Some(&mut state.win),
        _ => None,
    }
}

fn correct_modifiers(
    mut input: Single<&mut EguiInput, With<PrimaryEguiContext>>,
    mut messages: MessageReader<KeyboardInput>,
    mut focus_losses: MessageReader<KeyboardFocusLost>,
    final_state: Res<ModifierKeysState>,
    mut state: Local<ModifierKeysState>,
) {
    let events = &mut input.events;
    let mut next_index = 0;
    for message in messages.read() {
        let is_pressed = message.state.is_pressed();
        if let Some(flag) = get_modifier_flag(&mut state, message) {
            *flag = is_pressed;
            continue;
        }
        if !is_pressed {
            continue;
        }
        let expected_key = bevy_to_egui_key(&message.logical_key)
            .or_else(|| bevy_to_egui_physical_key(&message.key_code));
        let is_match = |event: &Event| matches!(event, Event::Key { key, pressed: true, .. } if Some(*key) == expected_key);
        let Some(index) = (next_index..events.len()).find(|&index| is_match(&events[index])) else {
            continue;
        };
        next_index = index + 1;
        if let Event::Key { modifiers, .. } = &mut events[index] {
            *modifiers = state.to_egui_modifiers();
        }
        let text = Event::Text(match &message.logical_key {
            Key::Character(text) if !text.contains(char::is_control) => text.to_string(),
            Key::Space => " ".into(),
            _ => continue,
        });
        // bevy_egui puts a key's text directly before its key event.
        match (
            final_state.text_input_is_allowed(),
            state.text_input_is_allowed(),
        ) {
            (true, false) if index > 0 && events[index - 1] == text => {
                events.remove(index - 1);
                next_index -= 1;
            }
            (false, true) => {
                events.insert(index, text);
                next_index += 1;
            }
            _ => {}
        }
    }
    if focus_losses.read().count() > 0 {
        *state = ModifierKeysState::default();
    }
}
