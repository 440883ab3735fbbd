//! The description of a stage, and the buffers in which it is built.

use bevy::{math::DVec2, prelude::*};

use super::light_map::LightMap;
use crate::arena::scene::geometry::{BoxMesh, Finish, to_linear};
use crate::arena::scene::rng::CosmeticRng;
use crate::content::{self, Arena, Circle, Theme};

/// The extent of the terrain beyond the walls, in blocks. The fog is opaque at that distance.
pub(super) const MARGIN: f32 = 16.0;

/// The displayed arena, centred on the origin.
#[derive(Resource, PartialEq)]
pub(in crate::arena::scene) struct Stage {
    pub half_size: Vec2,
    pub pillars: Vec<Disc>,
    pub pools: Vec<Disc>,
    pub theme: Theme,
}

/// A centre and a radius.
type Disc = (Vec2, f32);

impl From<&Arena> for Stage {
    fn from(arena: &Arena) -> Self {
        let to_disc = |circle: &Circle| (DVec2::from(circle.at).as_vec2(), circle.radius as f32);
        Self {
            half_size: DVec2::from(arena.half_size).as_vec2(),
            pillars: arena.pillars.iter().map(to_disc).collect(),
            pools: arena.water.iter().map(to_disc).collect(),
            theme: arena.theme.clone(),
        }
    }
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            half_size: vec2(12.0, 8.0),
            ..Self::from(&Arena::default())
        }
    }
}

/// Accumulates the meshes, light map and flames of a [`Stage`].
pub(super) struct StageBuilder<'a> {
    pub stage: &'a Stage,
    /// The side of a paving stone in blocks: 1, or more in a large arena to bound the mesh size.
    pub unit: f32,
    /// Flat geometry, which casts no shadow.
    pub ground: BoxMesh,
    pub solids: BoxMesh,
    pub light_map: LightMap,
    pub flames: Vec<Vec3>,
    pub rng: CosmeticRng,
}

impl<'a> StageBuilder<'a> {
    pub fn new(stage: &'a Stage) -> Self {
        Self {
            stage,
            unit: (stage.half_size.max_element() / 40.0).max(1.0),
            ground: BoxMesh::new(6.0),
            solids: BoxMesh::new(6.0),
            light_map: LightMap::new(stage.half_size + MARGIN),
            flames: Vec::new(),
            rng: CosmeticRng::new(7),
        }
    }

    /// Returns a weathered surface with a random variation of `color`.
    pub fn sample_stone(&mut self, color: content::Color) -> Vec4 {
        let color = to_linear(color) * self.rng.sample_range(0.8, 1.12);
        Finish::Weathered.with_rgb(color * (1.0 + self.rng.sample_offset(0.025)))
    }
}
