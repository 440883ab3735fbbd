//! The player's input for the hero, buffered until a fight tick consumes it.

use bevy::{input::mouse::AccumulatedMouseMotion, prelude::*, window::PrimaryWindow};
use leafwing_input_manager::{plugin::InputManagerSystem, prelude::*};

use super::{
    Action, Binding, Bindings, Device,
    gamepad::{ActiveGamepad, is_deflected},
};
use crate::arena::screen::{Screen, is_screen_active};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Controls>()
        .init_resource::<Device>()
        .add_systems(
            PreUpdate,
            (
                detect_device.after(InputManagerSystem::Filter),
                detect_subframe_presses.in_set(InputManagerSystem::ManualControl),
                (
                    update_controls.run_if(is_screen_active(Screen::Fight)),
                    reset_controls.run_if(not(is_screen_active(Screen::Fight))),
                )
                    .after(InputManagerSystem::ManualControl)
                    .after(detect_device),
            ),
        );
}

/// The player's aim.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Aim {
    /// At the nearest enemy.
    #[default]
    Nearest,
    /// At a point of the window, in logical pixels.
    Cursor(Vec2),
    /// In a direction, with y up the screen.
    Stick(Vec2),
}

/// The player's input, buffered because frames and ticks run at different rates.
#[derive(Resource, Clone, Debug, Default)]
pub struct Controls {
    /// The movement direction, of length at most 1, with y up the screen.
    pub movement: Vec2,
    /// The aim of attacks.
    pub aim: Aim,
    held: Vec<Action>,
    pressed: Vec<Action>,
}

impl Controls {
    /// Records a press of `action`, such as a click on the skill bar.
    pub fn press_action(&mut self, action: Action) {
        if !self.pressed.contains(&action) {
            self.pressed.push(action);
        }
    }

    pub(super) fn hold_action(&mut self, action: Action) {
        self.held.push(action);
    }

    /// Returns whether a button of `action` is down.
    pub fn is_held(&self, action: Action) -> bool {
        self.held.contains(&action)
    }

    /// Consumes a press of `action`, and returns whether there was one.
    pub fn take_press(&mut self, action: Action) -> bool {
        let presses = self.pressed.extract_if(.., |press| *press == action);
        presses.count() > 0
    }

    /// Consumes and returns every buffered press.
    pub fn take_presses(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.pressed)
    }
}

fn detect_device(
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    motion: Res<AccumulatedMouseMotion>,
    touches: Res<Touches>,
    gamepad: ActiveGamepad,
    mut device: ResMut<Device>,
) {
    let in_use = |pad: &Gamepad| pad.get_just_pressed().next().is_some() || is_deflected(pad);
    if touches.any_just_pressed() || touches.iter().next().is_some() {
        device.set_if_neq(Device::Touch);
    } else if gamepad.get().is_some_and(in_use) {
        device.set_if_neq(Device::Gamepad);
    } else if keys.get_just_pressed().len() + mouse.get_just_pressed().len() > 0
        || (*device == Device::Gamepad && motion.delta.length() > 4.0)
    {
        device.set_if_neq(Device::Desktop);
    }
}

/// leafwing reads only the state at the end of a frame, so it misses a press and release within one.
fn detect_subframe_presses(
    bindings: Res<Bindings>,
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    mut state: Single<&mut ActionState<Action>>,
    mut controls: ResMut<Controls>,
) {
    for (action, binding) in bindings.iter() {
        let is_down = match binding {
            Binding::Key(key) if keys.just_pressed(key) => keys.pressed(key),
            Binding::Mouse(button) if mouse.just_pressed(button) => mouse.pressed(button),
            _ => continue,
        };
        match is_down {
            true => state.press(&action),
            false => controls.press_action(action),
        }
    }
}

pub(super) fn update_controls(
    state: Single<&ActionState<Action>>,
    window: Single<&Window, With<PrimaryWindow>>,
    mouse: Res<ButtonInput<MouseButton>>,
    device: Res<Device>,
    bindings: Res<Bindings>,
    gamepad: ActiveGamepad,
    mut last_cursor: Local<Option<Vec2>>,
    mut controls: ResMut<Controls>,
) {
    let (mut down, mut just_pressed) = (state.get_pressed(), state.get_just_pressed());
    for (action, binding) in bindings.iter() {
        if let (Binding::Pad(button), Some(pad)) = (binding, gamepad.get()) {
            down.extend(pad.pressed(button).then_some(action));
            just_pressed.extend(pad.just_pressed(button).then_some(action));
        }
    }
    let pad = gamepad.get();
    let read_stick = |action| pad.map_or(Vec2::ZERO, |_| state.axis_pair(&action));
    let get_value = |action| f32::from(down.contains(&action));
    let keys = vec2(
        get_value(Action::Right) - get_value(Action::Left),
        get_value(Action::Up) - get_value(Action::Down),
    );
    controls.movement = (keys + read_stick(Action::Move)).clamp_length_max(1.0);

    // An attack by key without mouse movement does not aim at the cursor.
    let cursor = window.cursor_position();
    let moved = std::mem::replace(&mut *last_cursor, cursor) != cursor;
    let clicking = mouse.get_pressed().len() + mouse.get_just_pressed().len() > 0;
    let stick = read_stick(Action::Aim).try_normalize();
    controls.aim = match (stick, cursor) {
        (Some(direction), _) => Aim::Stick(direction),
        _ if *device != Device::Desktop => Aim::Nearest,
        (_, Some(cursor)) if moved || clicking => Aim::Cursor(cursor),
        _ if state.just_pressed(&Action::Attack) || controls.pressed.contains(&Action::Attack) => {
            Aim::Nearest
        }
        _ => controls.aim,
    };

    // A button that was pressed in a menu is ignored until it is pressed again.
    controls.held.retain(|action| down.contains(action));
    for action in just_pressed {
        controls.held.push(action);
        controls.press_action(action);
    }
}

fn reset_controls(mut controls: ResMut<Controls>) {
    *controls = Controls::default();
}
