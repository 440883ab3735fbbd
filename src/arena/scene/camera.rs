//! The overhead camera: target following, zoom and shake.

use bevy::{
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    light::{ShadowFilteringMethod, cluster::ClusterConfig},
    prelude::*,
};

use super::{Presentation, SceneSystems, stage::Stage};

/// The height reserved for a nameplate between a head and its floating numbers, in blocks.
pub const NAMEPLATE_HEIGHT: f32 = 1.2;
const PITCH: f32 = 48_f32.to_radians();
const FIELD_OF_VIEW: f32 = 32_f32.to_radians();
/// The distance from the camera to its focus at zoom 1, in blocks.
const DISTANCE: f32 = 25.0;
/// The camera offset at full shake strength, in blocks.
const MAX_SHAKE: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<CameraRig>()
        .add_systems(PreStartup, spawn_camera)
        .add_systems(
            Update,
            (follow_target, set_quality).in_set(SceneSystems::Camera),
        );
}

/// Marks the camera that renders the arena. The entity exists from `Startup` on.
#[derive(Component)]
pub struct ArenaCamera;

/// The camera's target and its smoothed state.
#[derive(Resource)]
pub(super) struct CameraRig {
    pub target: Vec3,
    /// Multiplies the camera's distance.
    pub zoom: f32,
    /// Whether the next frame jumps to `target` without smoothing.
    pub snap: bool,
    /// The point that the camera currently looks at.
    pub focus: Vec3,
    distance: f32,
    aspect: f32,
    trauma: f32,
}

impl Default for CameraRig {
    fn default() -> Self {
        Self {
            target: Vec3::ZERO,
            zoom: 1.0,
            snap: true,
            focus: Vec3::ZERO,
            distance: DISTANCE,
            aspect: 16.0 / 9.0,
            trauma: 0.0,
        }
    }
}

impl CameraRig {
    /// Raises the shake to `strength`, from 0 to 1. Shakes do not accumulate.
    pub fn add_shake(&mut self, strength: f32) {
        self.trauma = self.trauma.max(strength.min(1.0));
    }

    /// Returns whether an object of `size` blocks at `position`, or its shadow, may be visible.
    pub fn is_near_view(&self, position: Vec3, size: f32) -> bool {
        let offset = (position - self.focus).xz();
        let extent = vec2(0.4 * self.aspect, 0.46) * self.distance + size * 1.5;
        let distance = (offset + Vec2::Y * 0.11 * self.distance).abs();
        distance.cmplt(extent).all()
    }

    /// Returns the unit vector from `point` to the camera.
    pub fn get_view_direction(&self, point: Vec3) -> Vec3 {
        (self.focus + Self::get_rotation() * Vec3::Z * self.distance - point).normalize_or_zero()
    }

    /// Returns whether `point` is inside the view frustum.
    pub fn contains(&self, point: Vec3) -> bool {
        let local = Self::get_rotation().inverse() * (point - self.focus);
        let half_height = (self.distance - local.z) * (FIELD_OF_VIEW / 2.0).tan();
        let half_size = vec2(self.aspect, 1.0) * half_height;
        local.xy().abs().cmplt(half_size).all()
    }

    /// Returns the camera's constant rotation.
    pub fn get_rotation() -> Quat {
        Quat::from_rotation_x(-PITCH)
    }
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((
        ArenaCamera,
        Camera3d::default(),
        Projection::Perspective(PerspectiveProjection {
            fov: FIELD_OF_VIEW,
            near: 2.0,
            ..default()
        }),
        // The shader applies its own tone curve, and point lights are baked.
        Tonemapping::None,
        DebandDither::Disabled,
        ClusterConfig::Single,
        ShadowFilteringMethod::Hardware2x2,
    ));
}

fn set_quality(
    presentation: Res<Presentation>,
    camera: Single<(&mut Msaa, &mut ShadowFilteringMethod), With<ArenaCamera>>,
) {
    let (mut msaa, mut filter) = camera.into_inner();
    let (samples, method) = if presentation.low_graphics {
        (Msaa::Off, ShadowFilteringMethod::Hardware2x2)
    } else {
        (Msaa::Sample4, ShadowFilteringMethod::Gaussian)
    };
    msaa.set_if_neq(samples);
    filter.set_if_neq(method);
}

fn follow_target(
    time: Res<Time>,
    presentation: Res<Presentation>,
    stage: Res<Stage>,
    mut rig: ResMut<CameraRig>,
    camera: Single<(&Camera, &mut Transform), With<ArenaCamera>>,
) {
    let (camera, mut transform) = camera.into_inner();
    let size = camera.logical_viewport_size().unwrap_or_default();
    if size.min_element() > 0.0 {
        rig.aspect = size.x / size.y;
    }
    let mut seconds = time.delta_secs();
    rig.trauma = (rig.trauma - seconds * 2.4).max(0.0);
    if std::mem::take(&mut rig.snap) {
        seconds = f32::INFINITY;
    }
    let ease = |rate: f32| 1.0 - (-rate * seconds).exp();

    // Keep the focus away from the walls, so that the arena fills the screen.
    let limit = (stage.half_size - vec2(7.0, 2.5)).max(Vec2::ZERO);
    let target = rig.target.xz().clamp(-limit, limit);
    rig.focus = rig.focus.lerp(vec3(target.x, 0.6, target.y), ease(6.0));
    // A narrow window gets the horizontal field of view of a 4:3 window.
    let narrowness = (4.0 / 3.0 / rig.aspect).clamp(1.0, 2.0);
    let distance = DISTANCE * rig.zoom * narrowness;
    rig.distance = rig.distance.lerp(distance, ease(0.9));

    let clock = time.elapsed_secs_wrapped();
    let jitter = vec2((clock * 61.0).sin(), (clock * 47.0).cos()) * rig.trauma.powi(2);
    let amplitude = if presentation.shake { MAX_SHAKE } else { 0.0 };
    let offset = (jitter * amplitude).extend(rig.distance);
    transform.rotation = CameraRig::get_rotation();
    transform.translation = rig.focus + transform.rotation * offset;
}
