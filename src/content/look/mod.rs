//! The appearance of characters, arenas and abilities, as data that needs no renderer.

mod color;
mod model;
mod theme;
mod visual;

pub use color::Color;
pub use model::{Block, BodyPlan, Bone, Held, Model, Outfit, Paint, Palette, Proportions, Wings};
pub use theme::{Paving, Prop, Theme, Weather};
pub use visual::{Visual, VisualStyle};
