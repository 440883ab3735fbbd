//! The cameras that show numbers.

use bevy::{camera::RenderTarget, ecs::system::SystemParam, prelude::*};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{NumberObstacles, obstacles};

/// The culling bound, as a multiple of the viewport's half size.
const OVERSCAN: f32 = 1.25;

/// Marks a camera that shows numbers. Mark several for a split screen.
///
/// If no camera is marked, numbers use the first active camera that renders to a window, so that a
/// minimap or an overlay does not repeat them.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[reflect(Component, Default)]
pub struct NumbersCamera;

/// The projection and obstacles of one camera.
pub(super) struct View<'a> {
    pub camera: Entity,
    /// In logical pixels.
    pub size: Vec2,
    clip_from_world: Mat4,
    obstacles: &'a [Rect],
}

impl View<'_> {
    /// Converts `bounds` from the coordinates of [`Self::project_point`] to viewport coordinates.
    pub fn to_viewport(&self, bounds: Rect) -> Rect {
        Rect {
            min: bounds.min + self.size / 2.0,
            max: bounds.max + self.size / 2.0,
        }
    }

    /// Returns the distance by which `bounds`, in the coordinates of [`Self::project_point`], must
    /// move down to clear the camera's [`NumberObstacles`].
    pub fn get_clearance(&self, bounds: Rect) -> f32 {
        obstacles::get_clearance(self.obstacles, self.to_viewport(bounds))
    }

    /// Projects `position` to logical pixels from the centre, y downwards. Returns `None` if
    /// culled.
    pub fn project_point(&self, position: Vec3) -> Option<Vec2> {
        let clip = self.clip_from_world * position.extend(1.0);
        let limit = clip.w * OVERSCAN;
        (clip.x.abs() < limit && clip.y.abs() < limit)
            .then(|| Vec2::new(clip.x, -clip.y) * self.size * (0.5 / clip.w))
    }
}

#[derive(SystemParam)]
pub(super) struct Views<'w, 's> {
    cameras: Query<
        'w,
        's,
        (
            Entity,
            &'static Camera,
            &'static GlobalTransform,
            &'static RenderTarget,
            Option<&'static NumberObstacles>,
        ),
    >,
    marked: Query<'w, 's, Entity, With<NumbersCamera>>,
}

impl Views<'_, '_> {
    pub fn collect_views(&self) -> SmallVec<[View<'_>; 2]> {
        let fallback = self.marked.is_empty().then(|| {
            (self.cameras.iter())
                .filter(|(_, camera, ..)| camera.is_active)
                .min_by_key(|(_, camera, _, target, _)| {
                    (!matches!(target, RenderTarget::Window(_)), camera.order)
                })
                .map(|(entity, ..)| entity)
        });
        (self.cameras)
            .iter_many(self.marked.iter().chain(fallback.flatten()))
            .matched()
            .filter(|(_, camera, ..)| camera.is_active)
            .filter_map(|(entity, camera, transform, _, obstacles)| {
                Some(View {
                    camera: entity,
                    size: camera.logical_viewport_size()?,
                    clip_from_world: camera.clip_from_view() * transform.affine().inverse(),
                    obstacles: obstacles.map_or(&[], |obstacles| &obstacles.0),
                })
            })
            .collect()
    }
}
