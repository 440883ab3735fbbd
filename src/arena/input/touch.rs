//! Touch input during a fight: on-screen buttons, and a virtual stick at any other touch.

use bevy::prelude::*;
use bevy_egui::{EguiContext, PrimaryEguiContext};

use super::{Action, Aim, Controls, controls, filter};
use crate::arena::screen::{Screen, is_screen_active};

/// A drag shorter than this, in logical pixels, is ignored.
const DEAD_ZONE: f32 = 6.0;
/// A drag from a button aims once it exceeds this length, in logical pixels.
const AIM_THRESHOLD: f32 = 28.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TouchPad>().add_systems(
        PreUpdate,
        (read_touches.after(controls::update_controls)).run_if(is_screen_active(Screen::Fight)),
    );
}

/// The state of the touch controls. Positions are in logical pixels.
#[derive(Resource, Debug, Default)]
pub struct TouchPad {
    /// The rectangles in which the HUD last drew the buttons.
    pub buttons: Vec<(Action, Rect)>,
    /// The id of the touch on the stick, and the stick's center.
    stick: Option<(u64, Vec2)>,
}

impl TouchPad {
    /// The drag distance for full speed, in logical pixels.
    pub const STICK_RADIUS: f32 = 44.0;

    /// Returns the stick's center while it is touched.
    pub fn get_stick_center(&self) -> Option<Vec2> {
        self.stick.map(|stick| stick.1)
    }

    /// Returns the action of the button at `position`, where a touch began.
    pub(super) fn get_action_at(&self, position: Vec2) -> Option<Action> {
        let is_under = |button: &&(Action, Rect)| button.1.contains(position);
        self.buttons.iter().find(is_under).map(|button| button.0)
    }
}

fn flip_y(drag: Vec2) -> Vec2 {
    vec2(drag.x, -drag.y)
}

fn read_touches(
    touches: Res<Touches>,
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    mut pad: ResMut<TouchPad>,
    mut controls: ResMut<Controls>,
) {
    pad.stick
        .take_if(|(id, _)| touches.get_pressed(*id).is_none());
    for touch in touches.iter_just_pressed() {
        let start = touch.start_position();
        if let Some(action) = pad.get_action_at(start) {
            controls.press_action(action);
        } else if pad.stick.is_none() && !filter::is_over_panel(context.get_mut(), start) {
            pad.stick = Some((touch.id(), start));
        }
    }
    for touch in touches.iter() {
        if let Some((_, center)) = pad.stick.as_mut().filter(|stick| stick.0 == touch.id()) {
            // The center follows a touch beyond the radius, so that reversing is always as quick.
            let drag = (touch.position() - *center).clamp_length_max(TouchPad::STICK_RADIUS);
            *center = touch.position() - drag;
            if drag.length() > DEAD_ZONE {
                controls.movement = flip_y(drag) / TouchPad::STICK_RADIUS;
            }
        } else if let Some(action) = pad.get_action_at(touch.start_position()) {
            controls.hold_action(action);
            if touch.distance().length() > AIM_THRESHOLD {
                controls.aim = Aim::Stick(flip_y(touch.distance()).normalize());
            }
        }
    }
}
