//! The terrain and props outside the walls.

use std::{collections::HashMap, sync::LazyLock};

use bevy::{math::Affine3A, prelude::*};
use serde::Deserialize;

use super::builder::{MARGIN, StageBuilder};
use crate::arena::scene::geometry::{BoxPrimitive, Finish, to_linear, to_rotation};
use crate::arena::scene::to_world;
use crate::content::{Color, Prop};

#[derive(Deserialize)]
struct PropPart {
    center: Vec3,
    size: Vec3,
    /// Pitch, yaw and roll in degrees.
    #[serde(default)]
    rotation: Vec3,
    #[serde(default = "get_default_taper")]
    taper: f32,
    material: PropMaterial,
}

fn get_default_taper() -> f32 {
    1.0
}

#[derive(Deserialize)]
enum PropMaterial {
    Wood,
    Stone,
    Inlay,
    Banner,
    Foliage,
    Gem,
    Flame,
}

static PROPS: LazyLock<HashMap<Prop, Vec<PropPart>>> =
    LazyLock::new(|| ron::from_str(include_str!("props.ron")).expect("props.ron should parse"));

impl StageBuilder<'_> {
    pub(super) fn build_scenery(&mut self) {
        let (theme, half) = (&self.stage.theme, self.stage.half_size);
        let size = half / (half / (2.6 * self.unit)).ceil();
        let cells = ((half + MARGIN) / size).ceil().as_ivec2();
        let cells = cells.min(IVec2::splat(48));
        for cell in (-cells.y..cells.y).flat_map(|y| (-cells.x..cells.x).map(move |x| ivec2(x, y)))
        {
            let centre = (cell.as_vec2() + 0.5) * size;
            let beyond = (centre.abs() - half).max_element();
            if beyond < 0.0 {
                continue;
            }
            // The terrain is above the floor, so it also hides telegraphs that extend past the
            // walls.
            let height = 0.15 + (self.rng.sample_range(0.0, beyond * 0.35).floor() * 0.3).min(0.9);
            let soil = Finish::Soil.with_rgb(self.sample_stone(theme.ground).xyz());
            let plot = vec3(size.x, height * 2.0, size.y);
            self.ground.add_box(to_world(centre), plot, soil);

            let in_front = centre.y > half.y && centre.x.abs() < half.x + 1.0;
            let clearance = if in_front { 3.5 } else { 1.0 };
            if beyond > clearance
                && self.rng.sample_bool(0.62)
                && let Some(prop) = self.rng.sample_item(&theme.props)
            {
                let outward = centre.signum() * if beyond < 2.0 { 0.9 } else { 0.0 };
                let point = centre + outward + self.rng.sample_point(Vec2::splat(0.5));
                self.add_prop(*prop, to_world(point).with_y(height - 0.05));
            }
        }
        self.solids.transform = Affine3A::IDENTITY;
    }

    fn add_prop(&mut self, prop: Prop, at: Vec3) {
        let theme = &self.stage.theme;
        let scale = Vec3::splat(self.rng.sample_range(0.75, 1.15));
        self.solids.transform =
            Affine3A::from_scale_rotation_translation(scale, self.rng.sample_yaw(), at);
        self.light_map
            .add_occluder(Rect::from_center_size(at.xz(), Vec2::ZERO), 0.5);
        for part in PROPS.get(&prop).into_iter().flatten() {
            let mut lamp = |color: Color, glow: f32| {
                self.light_map
                    .add_lamp(at.xz(), 3.5, to_linear(color) * 0.5);
                to_linear(color).extend(glow)
            };
            let surface = match part.material {
                PropMaterial::Gem => lamp(theme.foliage, 0.45),
                PropMaterial::Flame => lamp(theme.flame, 1.0),
                PropMaterial::Wood => self.sample_stone(Color::from_hex(0x6a4a30)),
                PropMaterial::Stone => self.sample_stone(theme.wall),
                PropMaterial::Inlay => self.sample_stone(theme.inlay),
                PropMaterial::Banner => self.sample_stone(theme.banner),
                PropMaterial::Foliage => self.sample_stone(theme.foliage),
            };
            let cuboid = BoxPrimitive::new(part.center, part.size, surface)
                .with_rotation(to_rotation(part.rotation));
            self.solids.add_primitive(cuboid.with_taper(part.taper));
        }
    }
}
