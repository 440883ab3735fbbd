//! Selects the gamepad that controls the game: the one used last.

use bevy::{ecs::system::SystemParam, input::InputSystems, prelude::*};
use leafwing_input_manager::{plugin::InputManagerSystem, prelude::*};

use super::Action;

/// The stick deflection, from 0 to 1, above which a gamepad counts as used. It is above stick drift.
const MIN_DEFLECTION: f32 = 0.35;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ActiveGamepadEntity>().add_systems(
        PreUpdate,
        select_gamepad
            .after(InputSystems)
            .before(InputManagerSystem::Filter)
            .before(InputManagerSystem::Update),
    );
}

#[derive(Resource, Default)]
struct ActiveGamepadEntity(Option<Entity>);

/// Read access to the gamepad used last.
#[derive(SystemParam)]
pub(super) struct ActiveGamepad<'w, 's> {
    entity: Res<'w, ActiveGamepadEntity>,
    gamepads: Query<'w, 's, &'static Gamepad>,
}

impl ActiveGamepad<'_, '_> {
    /// Returns `None` before any gamepad is used, and after the active one is disconnected.
    pub fn get(&self) -> Option<&Gamepad> {
        self.gamepads.get(self.entity.0?).ok()
    }
}

/// Returns whether either stick is deflected by more than `MIN_DEFLECTION`.
pub(super) fn is_deflected(gamepad: &Gamepad) -> bool {
    let deflection = (gamepad.left_stick().length()).max(gamepad.right_stick().length());
    deflection > MIN_DEFLECTION
}

/// Only a new press or deflection selects a gamepad, so a stuck stick does not reselect one.
fn select_gamepad(
    gamepads: Query<(Entity, &Gamepad)>,
    mut active: ResMut<ActiveGamepadEntity>,
    mut input_map: Single<&mut InputMap<Action>>,
    mut deflected: Local<Vec<Entity>>,
) {
    let previously_deflected = std::mem::take(&mut *deflected);
    for (entity, gamepad) in &gamepads {
        let mut is_used = gamepad.get_just_pressed().next().is_some();
        if is_deflected(gamepad) {
            deflected.push(entity);
            is_used |= !previously_deflected.contains(&entity);
        }
        if is_used {
            active.0 = Some(entity);
            input_map.set_gamepad(entity);
        }
    }
}
