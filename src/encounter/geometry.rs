//! 2D geometry on the arena floor. Trigonometry uses `libm` for cross-platform determinism.

use bevy::math::DVec2;

use crate::content::{Arena, Shape};

/// The position and orientation of a shape on the arena floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// The centre of a circle, ring or square; the tip of a cone; the start of a line.
    pub origin: DVec2,
    /// The shape's forward direction, as a unit vector.
    pub direction: DVec2,
}

#[inline]
pub(super) fn rotate_vector(direction: DVec2, degrees: f64) -> DVec2 {
    if degrees == 0.0 {
        return direction;
    }
    let (sin, cos) = libm::sincos(degrees.to_radians());
    DVec2::new(cos, sin).rotate(direction)
}

impl Placement {
    /// Iterates over `count` copies spread over `arc` degrees, each moved forward by `offset`.
    #[inline]
    pub(super) fn iter_fan(self, count: u32, arc: f64, offset: f64) -> impl Iterator<Item = Self> {
        let (first, step) = match count {
            0 | 1 => (0.0, 0.0),
            _ if arc >= 360.0 => (0.0, 360.0 / f64::from(count)),
            _ => (-arc / 2.0, arc / f64::from(count - 1)),
        };
        (0..count.max(1)).map(move |copy| {
            let direction = rotate_vector(self.direction, first + step * f64::from(copy));
            Self {
                origin: self.origin + direction * offset,
                direction,
            }
        })
    }

    /// Returns whether `shape` at this placement overlaps the circle with centre `body` and
    /// `radius`. Shapes without an area never do.
    #[inline]
    pub(super) fn overlaps_body(self, shape: Shape, body: DVec2, radius: f64) -> bool {
        let offset = body - self.origin;
        let ahead = offset.dot(self.direction);
        let aside = offset.perp_dot(self.direction).abs();
        let within = |reach: f64| offset.length_squared() <= reach * reach;
        match shape {
            Shape::Circle(size) => within(size + radius),
            Shape::Square(half) => offset.abs().max_element() <= half + radius,
            Shape::Ring { inner, outer } => {
                within(outer + radius) && offset.length() + radius >= inner
            }
            Shape::Line { length, width } => {
                (-radius..=length + radius).contains(&ahead) && aside <= width / 2.0 + radius
            }
            Shape::Cone { length, degrees } => {
                within(length + radius) && {
                    let edge = rotate_vector(DVec2::X, degrees / 2.0);
                    let local = DVec2::new(ahead, aside);
                    edge.perp_dot(local) <= 0.0
                        || get_segment_distance(local, DVec2::ZERO, edge * length) <= radius
                }
            }
            Shape::Target | Shape::Chain { .. } | Shape::Projectile(_) => false,
        }
    }
}

#[inline]
pub(super) fn get_segment_distance(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    let along = to - from;
    let share = (point - from).dot(along) / along.length_squared().max(1e-12);
    point.distance(from + along * share.clamp(0.0, 1.0))
}

/// Returns the position nearest to `point` where a circle of `radius` is inside the walls and
/// outside the pillars.
#[inline]
pub(super) fn clamp_to_arena(arena: &Arena, mut point: DVec2, radius: f64) -> DVec2 {
    for pillar in &arena.pillars {
        let (centre, reach) = (DVec2::from(pillar.at), pillar.radius + radius);
        if point.distance_squared(centre) < reach * reach - 1e-9 {
            point = centre + (point - centre).normalize_or(DVec2::Y) * reach;
        }
    }
    let bounds = (DVec2::from(arena.half_size) - radius).max(DVec2::ZERO);
    point.max(-bounds).min(bounds)
}

#[inline]
pub(super) fn has_pillar_between(arena: &Arena, from: DVec2, to: DVec2) -> bool {
    let mut pillars = arena.pillars.iter();
    pillars.any(|pillar| get_segment_distance(pillar.at.into(), from, to) < pillar.radius)
}

#[inline]
pub(super) fn is_in_water(arena: &Arena, point: DVec2) -> bool {
    let mut pools = arena.water.iter();
    pools.any(|pool| point.distance_squared(pool.at.into()) <= pool.radius * pool.radius)
}
