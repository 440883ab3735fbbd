//! Converts [`Controls`] to the hero's [`Input`], once per tick.

use bevy::{math::DVec2, prelude::*};

use crate::{
    arena::input::{Action, Aim, Controls},
    encounter::{EncounterState, Input},
};

/// The distance from the hero to a stick's aim point, in blocks.
const STICK_AIM_DISTANCE: f64 = 6.0;
/// The height of the plane that the cursor ray hits: players point at bodies, not at feet.
const AIM_HEIGHT: f32 = 0.7;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, apply_player_input);
}

/// Maps screen up to the direction away from the camera.
fn to_world_direction(direction: Vec2) -> DVec2 {
    vec2(direction.x, -direction.y).as_dvec2()
}

fn apply_player_input(
    mut encounter: Single<&mut EncounterState>,
    camera: Single<(&Camera, &GlobalTransform), With<Camera3d>>,
    mut controls: ResMut<Controls>,
) {
    let Some(hero) = encounter.get_hero() else {
        return;
    };
    let (camera, transform) = *camera;
    let aim = match controls.aim {
        Aim::Nearest => None,
        Aim::Stick(direction) => {
            Some(hero.position + to_world_direction(direction) * STICK_AIM_DISTANCE)
        }
        Aim::Cursor(cursor) => {
            let ray = camera.viewport_to_world(transform, cursor).ok();
            let (origin, plane) = (Vec3::Y * AIM_HEIGHT, InfinitePlane3d::new(Vec3::Y));
            ray.and_then(|ray| Some(ray.plane_intersection_point(origin, plane)?.xz().as_dvec2()))
        }
    };

    let pressed = controls.take_presses();
    // A new press has priority over a held action, and a skill over the attack.
    let bar = || Action::BAR.into_iter();
    let ability = (bar().rposition(|action| pressed.contains(&action)))
        .or_else(|| bar().rposition(|action| controls.is_held(action)));
    let adventurer = encounter.get_blueprint(hero).actor.adventurer.as_ref();
    let weapon_count = adventurer.map_or(0, |adventurer| adventurer.weapons.len());
    let offset = isize::from(pressed.contains(&Action::NextWeapon))
        - isize::from(pressed.contains(&Action::PreviousWeapon));
    let input = Input {
        movement: to_world_direction(controls.movement),
        aim,
        ability,
        block: pressed.contains(&Action::Block) || controls.is_held(Action::Block),
        dodge: pressed.contains(&Action::Dodge),
        weapon: (offset != 0 && weapon_count > 1)
            .then(|| (hero.weapon + weapon_count).wrapping_add_signed(offset) % weapon_count),
    };
    encounter.set_input(input);
}
