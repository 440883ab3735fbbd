//! Walls, pillars and their braziers.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::{math::Affine3A, prelude::*};

use super::builder::StageBuilder;
use crate::arena::scene::geometry::{BoxPrimitive, Finish, decode_rgb, to_linear};
use crate::arena::scene::to_world;

/// The height of a row of masonry, and the thickness of a wall, in blocks.
const COURSE_HEIGHT: f32 = 0.5;
const THICKNESS: f32 = 0.9;

impl StageBuilder<'_> {
    pub(super) fn build_walls(&mut self) {
        let (stage, half) = (self.stage, self.stage.half_size);
        // Walls nearer the camera are lower, so that they occlude no fighter.
        for (yaw, half, courses) in [
            (0.0, half, 5),
            (FRAC_PI_2, half.yx(), 3),
            (-FRAC_PI_2, half.yx(), 3),
            (PI, half, 1),
        ] {
            let frame = Affine3A::from_rotation_y(yaw)
                * Affine3A::from_translation(Vec3::NEG_Z * (half.y + THICKNESS / 2.0));
            self.solids.transform = frame;
            self.add_wall(half.x + THICKNESS / 2.0, courses);
            let [from, to] = [-half.x, half.x].map(|x| frame.transform_point3(Vec3::X * x).xz());
            self.light_map
                .add_occluder(Rect::from_corners(from, to), THICKNESS / 2.0);
        }
        for &(centre, radius) in &stage.pillars {
            self.solids.transform = Affine3A::from_translation(to_world(centre));
            self.add_pillar(radius);
            self.light_map
                .add_occluder(Rect::from_corners(centre, centre), radius);
        }
        self.solids.transform = Affine3A::IDENTITY;
    }

    fn add_masonry(&mut self, center: Vec3, size: Vec3) {
        let surface = self.sample_stone(self.stage.theme.wall);
        self.solids.add_box(center, size, surface);
    }

    /// Adds a wall along the x axis that faces +z.
    fn add_wall(&mut self, half_length: f32, courses: u32) {
        let top = courses as f32 * COURSE_HEIGHT;
        let bricks = (half_length * 2.0 / self.unit).ceil();
        let length = half_length * 2.0 / bricks;
        for course in 0..=courses {
            let stagger = (course % 2) as f32 * 0.5;
            for brick in 0..bricks as u32 - course % 2 {
                if course == courses && (brick % 2 == 1 || courses == 1) {
                    continue;
                }
                let x = (brick as f32 + 0.5 + stagger) * length - half_length;
                let depth = THICKNESS - self.rng.sample_range(0.0, 0.14);
                let size = vec3(length - 0.03, COURSE_HEIGHT - 0.02, depth);
                self.add_masonry(vec3(x, (course as f32 + 0.5) * COURSE_HEIGHT, 0.0), size);
            }
        }
        let bays = (half_length / (3.0 * self.unit)).round().max(1.0);
        let width = half_length * 2.0 / bays;
        for bay in 0..=bays as u32 {
            let x = bay as f32 * width - half_length;
            // The corner posts belong to the front and back walls.
            if courses < 5 && (bay == 0 || bay == bays as u32) && (courses > 1) {
                continue;
            }
            self.add_masonry(vec3(x, top / 2.0 + 0.2, -0.1), vec3(1.2, top + 0.4, 1.3));
            self.add_masonry(vec3(x, top + 0.5, -0.1), vec3(1.45, 0.26, 1.5));
            self.add_brazier(vec3(x, top + 0.63, -0.1));
            if courses >= 5 && bay > 0 {
                self.add_banner(vec3(x - width / 2.0, top - 0.15, THICKNESS / 2.0 + 0.05));
            }
        }
    }

    fn add_banner(&mut self, top: Vec3) {
        let theme = &self.stage.theme;
        let [cloth, gilt] =
            [theme.banner, theme.inlay].map(|color| Finish::Clean.with_rgb(to_linear(color)));
        let below = |drop: f32| top - Vec3::Y * drop;
        let crest = BoxPrimitive::new(below(0.8), vec3(0.42, 0.42, 0.12), gilt);
        let mesh = &mut self.solids;
        mesh.add_box(top, vec3(1.6, 0.12, 0.16), gilt);
        mesh.add_box(below(0.75), vec3(1.2, 1.5, 0.06), cloth);
        mesh.add_rod(below(1.5), below(2.0), vec2(1.2, 0.06), 0.0, cloth);
        mesh.add_primitive(crest.with_rotation(Quat::from_rotation_z(PI / 4.0)));
    }

    fn add_brazier(&mut self, base: Vec3) {
        let (mesh, flame) = (&mut self.solids, to_linear(self.stage.theme.flame));
        let iron = Finish::Clean.with_rgb(decode_rgb(0x35303a));
        mesh.add_rod(base, base + Vec3::Y * 0.32, Vec2::splat(0.42), 1.8, iron);
        let (coals, glow) = (base + Vec3::Y * 0.33, Finish::Glowing.with_rgb(flame));
        mesh.add_box(coals, vec3(0.54, 0.08, 0.54), glow);
        let position = mesh.transform.transform_point3(coals);
        self.flames.push(position);
        self.light_map.add_lamp(position.xz(), 5.8, flame * 2.0);
    }

    /// Adds an octagonal column, low enough not to occlude fighters.
    fn add_pillar(&mut self, radius: f32) {
        let theme = &self.stage.theme;
        let mut base = 0.0;
        for (height, girth, color) in [
            (0.3, 1.06, theme.wall),
            (0.55, 0.88, theme.wall),
            (0.55, 0.85, theme.wall),
            (0.14, 0.91, theme.inlay),
            (0.45, 0.85, theme.wall),
            (0.24, 1.0, theme.wall),
        ] {
            let corner = |index: u32, y: f32| {
                let angle = (index as f32 + 0.5) * TAU / 8.0;
                to_world(Vec2::from_angle(angle) * radius * girth).with_y(y)
            };
            let top = base + height;
            for side in 0..8 {
                let surface = self.sample_stone(color);
                let [left, right] = [corner(side + 1, top), corner(side, top)];
                let wall = [left.with_y(base), right.with_y(base), right, left];
                let cap = [left, right, Vec3::Y * top, Vec3::Y * top];
                self.solids.add_face(wall, surface);
                self.solids.add_face(cap, surface);
            }
            base = top;
        }
        self.add_brazier(Vec3::Y * base);
    }
}
