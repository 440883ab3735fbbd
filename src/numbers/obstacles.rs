//! Interface elements that numbers stay below.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// A camera component with the UI rectangles along the top of the viewport, such as a boss bar, in
/// logical pixels from the top left corner. A number that would pass behind or above one of them is
/// moved down until it clears it.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default)]
pub struct NumberObstacles(pub Vec<Rect>);

/// Returns the distance by which `bounds` must move down to be below each obstacle in its x range.
pub(super) fn get_clearance(obstacles: &[Rect], bounds: Rect) -> f32 {
    (obstacles.iter())
        .filter(|obstacle| obstacle.min.x < bounds.max.x && bounds.min.x < obstacle.max.x)
        .fold(0.0, |clearance: f32, obstacle| {
            clearance.max(obstacle.max.y - bounds.min.y)
        })
}
