//! Floor regions and their telegraphs.

use std::f32::consts::PI;

use bevy::prelude::*;

use super::{Canvas, to_blend, to_glow};
use crate::arena::scene::{rng::CosmeticRng, to_world};

/// The width of an outline, in blocks.
const LINE_WIDTH: f32 = 0.09;

/// A floor region, swept from `near` to `far` blocks from `origin`.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub origin: Vec2,
    /// A unit vector.
    pub direction: Vec2,
    pub near: f32,
    pub far: f32,
    pub half_width: HalfWidth,
}

/// The extent of an [`Area`] to each side of its direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HalfWidth {
    /// An angle: a cone, a disc or a ring.
    Radians(f32),
    /// A distance: a strip or a square.
    Blocks(f32),
}

impl Area {
    pub fn from_disc(origin: Vec2, radius: f32) -> Self {
        Self::from_cone(origin, Vec2::X, radius, PI)
    }

    pub fn from_cone(origin: Vec2, direction: Vec2, length: f32, half_angle: f32) -> Self {
        Self {
            origin,
            direction,
            near: 0.0,
            far: length,
            half_width: HalfWidth::Radians(half_angle),
        }
    }

    pub fn from_strip(origin: Vec2, direction: Vec2, length: f32, half_width: f32) -> Self {
        Self {
            half_width: HalfWidth::Blocks(half_width),
            ..Self::from_cone(origin, direction, length, 0.0)
        }
    }

    pub fn with_near(self, near: f32) -> Self {
        Self { near, ..self }
    }

    /// Returns whether the area spans a full circle.
    pub fn is_round(&self) -> bool {
        matches!(self.half_width, HalfWidth::Radians(angle) if angle > PI - 0.01)
    }

    /// Returns the point at `distance` from the origin; `across` runs from -1 to 1.
    pub fn get_point(&self, distance: f32, across: f32) -> Vec2 {
        self.origin
            + self.direction.rotate(match self.half_width {
                HalfWidth::Radians(angle) => Vec2::from_angle(angle * across) * distance,
                HalfWidth::Blocks(width) => vec2(distance, width * across),
            })
    }

    /// Returns the world position at `distance` along the centre line, `height` above the floor.
    pub fn get_axis_point(&self, distance: f32, height: f32) -> Vec3 {
        to_world(self.get_point(distance, 0.0)).with_y(height)
    }

    /// Returns the area in square blocks.
    pub fn compute_area(&self) -> f32 {
        match self.half_width {
            HalfWidth::Radians(angle) => angle * (self.far.powi(2) - self.near.powi(2)).abs(),
            HalfWidth::Blocks(width) => 2.0 * width * (self.far - self.near),
        }
    }

    pub(super) fn sample_point(&self, rng: &mut CosmeticRng) -> Vec2 {
        let Self { near, far, .. } = *self;
        let distance = match self.half_width {
            HalfWidth::Radians(_) => rng.sample_range(near * near, far * far).sqrt(),
            HalfWidth::Blocks(_) => rng.sample_range(near, far),
        };
        self.get_point(distance, rng.sample_signed(1.0))
    }

    /// Returns pairs of `across` values that subdivide an arc finely enough to look round.
    pub(super) fn iter_slices(&self) -> impl Iterator<Item = [f32; 2]> + use<> {
        let count = match self.half_width {
            HalfWidth::Radians(angle) => (angle * (5.0 + self.far * 2.0)).clamp(4.0, 72.0) as u32,
            HalfWidth::Blocks(_) => 1,
        };
        (0..count)
            .map(move |slice| [slice, slice + 1].map(|edge| edge as f32 * 2.0 / count as f32 - 1.0))
    }
}

impl Canvas {
    /// Fills `area` between two `distances`, with a gradient from `inner` to `outer`.
    pub fn draw_band(&mut self, area: &Area, distances: [f32; 2], [inner, outer]: [Vec4; 2]) {
        let [from, to] = distances.map(|distance| distance.max(area.near).min(area.far));
        if from >= to {
            return;
        }
        for [left, right] in area.iter_slices() {
            let corners = [(from, left), (from, right), (to, right), (to, left)];
            let corners = corners.map(|(distance, across)| area.get_point(distance, across));
            self.draw_floor_quad(corners, [inner, inner, outer, outer]);
        }
    }

    /// Fills `area` between the distances `from` and `to` with a uniform colour.
    pub fn fill_band(&mut self, area: &Area, from: f32, to: f32, rgba: Vec4) {
        self.draw_band(area, [from, to], [rgba; 2]);
    }

    /// Draws a band of `width` blocks that fades in toward the distance `front`.
    pub fn draw_front(&mut self, area: &Area, front: f32, width: f32, rgba: Vec4) {
        self.draw_band(area, [front - width, front], [Vec4::ZERO, rgba]);
    }

    pub fn draw_outline(&mut self, area: &Area, rgba: Vec4) {
        self.fill_band(area, area.far - LINE_WIDTH, area.far, rgba);
        if area.near > 0.0 || matches!(area.half_width, HalfWidth::Blocks(_)) {
            self.fill_band(area, area.near, area.near + LINE_WIDTH, rgba);
        }
        if area.is_round() {
            return;
        }
        for side in [-1.0, 1.0] {
            let [from, to] = [area.near, area.far].map(|distance| area.get_point(distance, side));
            let inward = (to - from).normalize_or_zero().perp() * -side * LINE_WIDTH;
            self.draw_floor_quad([from, to, to + inward, from + inward], [rgba; 4]);
        }
    }

    /// Draws a telegraph that fills as `progress` goes from 0 to 1.
    pub fn draw_telegraph(&mut self, area: &Area, progress: f32, color: Vec3, strength: f32) {
        let strength = strength * (0.4 + progress * 8.0).min(1.0);
        let front = area.near.lerp(area.far, progress);
        let fill = |opacity: f32| to_blend(color, opacity * strength);
        let background = to_blend(color * 0.2, 0.42 * strength);
        let edge = to_glow(color + 0.12, 0.7 * strength);
        let outline = to_blend(color + 0.3 * progress.powi(6), 0.95 * strength);
        self.fill_band(area, area.near, area.far, background);
        self.draw_front(area, area.far, 0.6, fill(0.22));
        self.draw_band(area, [area.near, front], [fill(0.1), fill(0.36)]);
        self.fill_band(area, front - LINE_WIDTH, front, edge);
        self.draw_outline(area, outline);
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(500)
        })]

        #[test]
        fn sampled_points_are_inside_area(seed: u64, near in 0.0..4.0_f32, far in 5.0..9.0_f32) {
            let mut rng = CosmeticRng::new(seed);
            let ring = Area::from_disc(vec2(3.0, 4.0), far).with_near(near);
            let distance = ring.sample_point(&mut rng).distance(ring.origin);
            prop_assert!((near - 1e-3..far + 1e-3).contains(&distance));
            let point = Area::from_strip(Vec2::ZERO, Vec2::Y, far, 0.5).sample_point(&mut rng);
            prop_assert!(Rect::new(-0.5, 0.0, 0.5, far).contains(point));
        }
    }
}
