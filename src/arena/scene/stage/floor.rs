//! Floor geometry: paving, an emblem, pools and litter.

use std::f32::consts::TAU;

use bevy::{platform::collections::HashSet, prelude::*};

use super::builder::StageBuilder;
use crate::arena::scene::geometry::{BoxPrimitive, Finish, to_linear};
use crate::{arena::scene::to_world, content::Paving};

impl StageBuilder<'_> {
    pub(super) fn build_floor(&mut self) {
        let stage = self.stage;
        self.add_paving();
        if stage.theme.paving == Paving::Natural {
            self.add_ruins();
        } else {
            self.add_emblem();
        }
        self.add_ground_debris();
        for &(centre, radius) in &stage.pools {
            self.add_pool(centre, radius);
        }
    }

    fn add_paving(&mut self) {
        let (theme, half) = (&self.stage.theme, self.stage.half_size);
        let (side, seam) = match theme.paving {
            Paving::Flagstones => (0.8, 0.03),
            Paving::Checker => (1.6, 0.025),
            Paving::Cracked => (1.1, 0.04),
            Paving::Natural => (1.0, 0.0),
        };
        let cells = (half * 2.0 / (side * self.unit)).round();
        let cells = cells.as_ivec2().max(IVec2::ONE);
        let cell_size = half * 2.0 / cells.as_vec2();
        let mut laid = HashSet::new();
        for cell in (0..cells.y).flat_map(|y| (0..cells.x).map(move |x| ivec2(x, y))) {
            if laid.contains(&cell) {
                continue;
            }
            let mut span = IVec2::ONE;
            if theme.paving != Paving::Checker {
                let free = !laid.contains(&(cell + IVec2::X));
                span.x += i32::from(free && self.rng.sample_bool(0.6));
                span.y += i32::from(self.rng.sample_bool(0.5));
                span = span.min(cells - cell);
            }
            let steps = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
            laid.extend(steps.map(|step| cell + step * (span - 1)));
            let [min, max] = [cell, cell + span].map(|corner| corner.as_vec2() * cell_size - half);
            let slab = Rect { min, max };
            let border = cell.min_element() == 0 || (cell + span).cmpeq(cells).any();
            let stone = self.sample_stone(theme.floor);
            let surface = match theme.paving {
                Paving::Natural => {
                    Finish::Soil.with_rgb(stone.xyz().lerp(to_linear(theme.floor), 0.55))
                }
                Paving::Checker if (cell.x + cell.y) % 2 == 0 => {
                    stone * vec4(0.62, 0.62, 0.66, 1.0)
                }
                _ if border => stone.lerp(self.sample_stone(theme.inlay), 0.4),
                _ => stone,
            };
            self.ground.add_tile(slab.inflate(-seam), 0.0, surface);
            if seam > 0.0 {
                let mortar = self.get_mortar(slab.center());
                self.ground.add_tile(slab, -0.02, mortar);
            }
        }
    }

    /// Returns the surface between the slabs at `position`. A glowing one also adds a lamp.
    fn get_mortar(&mut self, position: Vec2) -> Vec4 {
        let theme = &self.stage.theme;
        let heat = (position.x * 0.45 + (position.y * 0.5).sin() * 1.5).sin()
            * (position.y * 0.38 + 1.0).cos();
        if theme.paving == Paving::Cracked && heat > 0.38 {
            let glow = to_linear(theme.flame) * heat * 0.34;
            self.light_map.add_lamp(position, 2.4, glow * 0.9);
            Finish::Glowing.with_rgb(glow)
        } else {
            Finish::Soil.with_rgb(to_linear(theme.floor) * 0.36)
        }
    }

    /// Adds scattered slabs, as landmarks on natural ground.
    fn add_ruins(&mut self) {
        let (theme, half) = (&self.stage.theme, self.stage.half_size);
        for row in 0..(half.y * 2.5 / self.unit) as u32 {
            for column in 0..(half.x * 2.0 / self.unit) as u32 {
                let corner = vec2(column as f32, row as f32 * 0.8) * self.unit - half;
                let circle = 0.85 - (corner.length() - half.min_element() * 0.42).abs() * 0.55;
                let remains = (corner.x * 0.4 + 1.0).sin() * (corner.y * 0.5).cos() - 0.5;
                if self.rng.sample_bool(circle.max(remains * 1.5)) {
                    let slab = Rect::from_corners(corner, corner + vec2(1.0, 0.8))
                        .inflate(-self.rng.sample_range(0.04, 0.13));
                    let wall = self.sample_stone(theme.wall);
                    let surface = wall.lerp(self.sample_stone(theme.floor), 0.35);
                    let size = to_world(slab.size()).with_y(0.04);
                    let cuboid = BoxPrimitive::new(to_world(slab.center()), size, surface);
                    let rotation = Quat::from_rotation_y(self.rng.sample_signed(0.12));
                    self.ground.add_primitive(cuboid.with_rotation(rotation));
                }
            }
        }
    }

    /// Adds rings and a compass rose at the centre of the floor.
    fn add_emblem(&mut self) {
        let theme = &self.stage.theme;
        let radius = (self.stage.half_size.min_element() * 0.45).min(5.0);
        let mortar = Finish::Soil.with_rgb(to_linear(theme.floor) * 0.36);
        for corners in iter_ring(Vec2::ZERO, [0.0, radius * 1.01], 32, 0.0, 0.004) {
            self.ground.add_face(corners, mortar);
        }
        for (radii, count, gap, color, shade) in [
            ([0.88, 1.0], 32, 0.03, theme.inlay, 1.0),
            ([0.6, 0.87], 16, 0.015, theme.floor, 0.85),
            ([0.3, 0.59], 16, 0.015, theme.floor, 0.85),
            ([0.0, 0.29], 8, 0.015, theme.floor, 0.85),
        ] {
            let radii = radii.map(|fraction| radius * fraction);
            for corners in iter_ring(Vec2::ZERO, radii, count, gap, 0.008) {
                let surface = self.sample_stone(color) * Vec3::splat(shade).extend(1.0);
                self.ground.add_face(corners, surface);
            }
        }
        for point in 0..8 {
            let out = to_world(Vec2::from_angle(point as f32 * TAU / 8.0)) * radius;
            let (length, height) = [(0.82, 0.016), (0.52, 0.012)][point % 2];
            let side = Vec3::Y.cross(out) * 0.1;
            let corners = [Vec3::ZERO, out * 0.2 - side, out * length, out * 0.2 + side];
            let inlay = self.sample_stone(theme.inlay);
            let surface = inlay.lerp(self.sample_stone(theme.floor), 0.45);
            let corners = corners.map(|corner| corner.with_y(height));
            self.ground.add_face(corners, surface);
        }
    }

    fn add_pool(&mut self, centre: Vec2, radius: f32) {
        let theme = &self.stage.theme;
        let water = to_linear(theme.water);
        let layers = [(0.0, 0.026, water * 0.75), (0.84, 0.03, water * 1.1 + 0.03)];
        for (inner, height, color) in layers {
            for corners in iter_ring(centre, [radius * inner, radius], 28, 0.0, height) {
                self.ground
                    .add_face(corners, Finish::Liquid.with_rgb(color));
            }
        }
        self.light_map.add_lamp(centre, radius + 2.5, water * 1.2);
        let stone_count = (radius * 11.0 / self.unit).clamp(8.0, 200.0) as u32;
        for index in 0..stone_count {
            let angle = index as f32 * TAU / stone_count as f32;
            let position = to_world(centre + Vec2::from_angle(angle) * radius);
            let size = vec3(0.36, 0.26, 0.56) + self.rng.sample_offset(0.09);
            let cuboid = BoxPrimitive::new(position, size, self.sample_stone(theme.wall));
            let rotation = Quat::from_rotation_y(self.rng.sample_signed(0.25) - angle);
            self.ground.add_primitive(cuboid.with_rotation(rotation));
        }
    }

    /// Adds pebbles and tufts, small enough not to be mistaken for obstacles.
    fn add_ground_debris(&mut self) {
        let (theme, half) = (&self.stage.theme, self.stage.half_size);
        let is_natural = theme.paving == Paving::Natural;
        let density = if is_natural { 0.7 } else { 0.3 };
        for _ in 0..(half.element_product() * density / self.unit.powi(2)) as u32 {
            let point = self.rng.sample_point(half);
            let mut pools = self.stage.pools.iter();
            if pools.any(|(centre, radius)| centre.distance(point) < radius + 0.3) {
                continue;
            }
            let is_tuft = theme.paving != Paving::Checker && self.rng.sample_bool(0.55);
            for _ in 0..if is_tuft { 5 } else { 2 } {
                let base = to_world(point + self.rng.sample_point(Vec2::splat(0.22)));
                if is_tuft {
                    let tip = base + Vec3::Y * 0.26 + self.rng.sample_offset(0.11);
                    let color = self.sample_stone(theme.patches).xyz() * 1.5;
                    let (section, surface) = (Vec2::splat(0.09), Finish::Soil.with_rgb(color));
                    self.ground.add_rod(base, tip, section, 0.3, surface);
                } else {
                    let size = vec3(0.2, 0.18, 0.17) + self.rng.sample_offset(0.07);
                    let pebble = BoxPrimitive::new(base, size, self.sample_stone(theme.wall));
                    let rotation = self.rng.sample_yaw();
                    self.ground.add_primitive(pebble.with_rotation(rotation));
                }
            }
        }
    }
}

/// Returns the corners of `count` quads that form a ring. `gap` is a fraction of a quad's angle.
fn iter_ring(
    centre: Vec2,
    [inner, outer]: [f32; 2],
    count: u8,
    gap: f32,
    height: f32,
) -> impl Iterator<Item = [Vec3; 4]> {
    (0..count).map(f32::from).map(move |index| {
        let [start, end] = [index + gap, index + 1.0 - gap]
            .map(|edge| Vec2::from_angle(edge * TAU / f32::from(count)));
        [start * inner, end * inner, end * outer, start * outer]
            .map(|offset| to_world(centre + offset).with_y(height))
    })
}
