//! The fight in 3D: the arena, its characters, their effects and the camera.
//!
//! Ground positions `(x, y)` are at `(x, 0, y)` in the world, and the camera looks toward `-z`.

mod camera;
mod effects;
mod figure;
mod geometry;
mod material;
pub(super) mod rng;
mod scene_sync;
mod stage;

use bevy::prelude::*;

pub use camera::{ArenaCamera, NAMEPLATE_HEIGHT};

use super::settings::{Settings, SoftwareRenderer};

/// Adds the scene and its camera.
pub fn plugin(app: &mut App) {
    use SceneSystems::{Animate, Camera, Draw, Sync};
    app.init_resource::<Presentation>()
        .configure_sets(Update, (Sync, Camera, Animate, Draw).chain())
        .add_systems(Update, read_settings.before(Sync))
        .add_plugins((
            material::plugin,
            camera::plugin,
            stage::plugin,
            figure::plugin,
            effects::plugin,
            scene_sync::plugin,
        ));
}

/// The scene's system sets in `Update`, in execution order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SceneSystems {
    /// Reads the encounter, and gives each combatant a `Transform` at its feet and a `NumberAnchor`
    /// above its head and nameplate.
    Sync,
    /// Builds the arena and moves the camera.
    Camera,
    /// Poses the characters.
    Animate,
    /// Draws the effects.
    Draw,
}

/// The graphics settings, resolved for the current renderer.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
struct Presentation {
    shake: bool,
    flashes: bool,
    low_graphics: bool,
}

fn read_settings(
    settings: Res<Settings>,
    software: Res<SoftwareRenderer>,
    mut presentation: ResMut<Presentation>,
) {
    presentation.set_if_neq(Presentation {
        shake: !settings.reduced_shake,
        flashes: !settings.reduced_flashes,
        low_graphics: settings.graphics.is_low(*software),
    });
}

fn to_world(position: Vec2) -> Vec3 {
    vec3(position.x, 0.0, position.y)
}
