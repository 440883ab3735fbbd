use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use super::Color;

/// An arena's materials, light and scenery. None of it affects the fight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Theme {
    /// The floor pattern.
    pub paving: Paving,
    /// The floor's main colour.
    pub floor: Color,
    /// The colour of the floor's patches, such as moss, soot or snow.
    pub patches: Color,
    /// The colour of the floor's border and emblem.
    pub inlay: Color,
    /// The colour of the terrain outside the walls.
    pub ground: Color,
    /// The colour of walls and pillars.
    pub wall: Color,
    /// The colour of banners.
    pub banner: Color,
    /// The colour of leaves, crystals and mushroom caps.
    pub foliage: Color,
    /// The colour of pools.
    pub water: Color,
    /// The colour of torches and their light.
    pub flame: Color,
    /// The colour of the background and the distance fog.
    pub sky: Color,
    /// The colour of the directional light, which casts shadows. Darker is dimmer.
    pub sun: Color,
    /// The colour of the ambient light.
    pub ambient: Color,
    /// The scenery outside the walls. A prop that is listed twice is twice as common.
    pub props: Vec<Prop>,
    /// The ambient particles.
    pub weather: Weather,
}

impl Default for Theme {
    fn default() -> Self {
        Self {
            paving: Paving::Flagstones,
            floor: Color::from_hex(0x9a9284),
            patches: Color::from_hex(0x66863f),
            inlay: Color::from_hex(0xc2a878),
            ground: Color::from_hex(0x4f7d38),
            wall: Color::from_hex(0x8d8a86),
            banner: Color::from_hex(0xb8322e),
            foliage: Color::from_hex(0x4c9a3c),
            water: Color::from_hex(0x3c9ad0),
            flame: Color::from_hex(0xffa040),
            sky: Color::from_hex(0x2c3c4c),
            sun: Color::from_hex(0xffe6c0),
            ambient: Color::from_hex(0x8c9cc8),
            props: vec![Prop::Tree, Prop::Rock],
            weather: Weather::Clear,
        }
    }
}

/// A floor pattern.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub enum Paving {
    /// Slabs of mixed sizes.
    #[default]
    Flagstones,
    /// Large squares, alternately light and dark.
    Checker,
    /// Slabs whose seams glow in the colour of the flames.
    Cracked,
    /// Soil, snow or ice, with no seams.
    Natural,
}

/// A piece of scenery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Reflect)]
pub enum Prop {
    /// A leafy tree.
    Tree,
    /// A conifer.
    Pine,
    /// A bare trunk.
    DeadTree,
    /// Boulders.
    Rock,
    /// A headstone and its mound.
    Grave,
    /// A cluster of glowing crystals.
    Crystal,
    /// A giant toadstool.
    Mushroom,
    /// A stack of supplies.
    Crates,
    /// A broken column.
    Ruin,
    /// A chimney with a fire in it.
    Furnace,
}

/// An arena's ambient particles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub enum Weather {
    /// No particles.
    #[default]
    Clear,
    /// Falling leaves.
    Leaves,
    /// Falling snow.
    Snow,
    /// Rising sparks.
    Embers,
    /// Slow, wandering lights.
    Wisps,
}
