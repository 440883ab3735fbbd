//! Immediate-mode geometry, rebuilt each frame.

use std::f32::consts::TAU;

use bevy::prelude::*;

use crate::arena::scene::{
    camera::CameraRig,
    geometry::{BoxMesh, create_quad_mesh},
    to_world,
};

/// The height of floor decals: above the paving and the water, below the terrain outside.
const FLOOR_HEIGHT: f32 = 0.05;

/// Returns a mostly additive premultiplied colour. Its alpha keeps the hue on a bright floor.
pub fn to_glow(color: Vec3, strength: f32) -> Vec4 {
    color.extend(0.45) * strength
}

/// Returns an alpha-blended premultiplied colour.
pub fn to_blend(color: Vec3, opacity: f32) -> Vec4 {
    color.extend(1.0) * opacity
}

#[derive(Default)]
struct Quads {
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colors: Vec<Vec4>,
}

impl Quads {
    fn push(&mut self, corners: [Vec3; 4], uvs: [Vec2; 4], colors: [Vec4; 4]) {
        self.positions.extend(corners);
        self.uvs.extend(uvs);
        self.colors.extend(colors);
    }
}

/// Texture coordinates that fade toward all edges, toward two sides, and not at all.
const ROUND: [Vec2; 4] = [
    vec2(-1.0, -1.0),
    vec2(1.0, -1.0),
    vec2(1.0, 1.0),
    vec2(-1.0, 1.0),
];
const BEAM: [Vec2; 4] = [Vec2::NEG_X, Vec2::X, Vec2::X, Vec2::NEG_X];
const FLAT: [Vec2; 4] = [Vec2::ZERO; 4];

/// The geometry of this frame. Quads blend in submission order, with `air` after `floor`.
#[derive(Resource)]
pub(in crate::arena::scene) struct Canvas {
    floor: Quads,
    air: Quads,
    pub solids: BoxMesh,
    /// The camera's axes.
    view: Mat3,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            floor: Quads::default(),
            air: Quads::default(),
            solids: BoxMesh::new(8.0),
            view: Mat3::from_quat(CameraRig::get_rotation()),
        }
    }
}

impl Canvas {
    pub fn draw_floor_quad(&mut self, corners: [Vec2; 4], colors: [Vec4; 4]) {
        let corners = corners.map(|corner| to_world(corner).with_y(FLOOR_HEIGHT));
        self.floor.push(corners, FLAT, colors);
    }

    /// Draws an arrowhead on the floor, with its base at `center` and its tip at `center + ahead`.
    pub fn draw_arrowhead(&mut self, center: Vec2, ahead: Vec2, rgba: Vec4) {
        let side = ahead.perp() * 0.65;
        let corners = [ahead, side, ahead * 0.25, -side];
        self.draw_floor_quad(corners.map(|corner| center + corner), [rgba; 4]);
    }

    /// Draws a disc with radial falloff on the floor.
    pub fn draw_spot(&mut self, center: Vec2, radius: f32, rgba: Vec4) {
        let corners = ROUND.map(|corner| to_world(center + corner * radius).with_y(FLOOR_HEIGHT));
        self.floor.push(corners, ROUND, [rgba; 4]);
    }

    pub fn draw_quad(&mut self, corners: [Vec3; 4], colors: [Vec4; 4]) {
        self.air.push(corners, FLAT, colors);
    }

    /// Draws a billboard with radial falloff.
    pub fn draw_halo(&mut self, center: Vec3, radius: f32, rgba: Vec4) {
        self.air
            .push(self.get_billboard(center, radius), ROUND, [rgba; 4]);
    }

    /// Draws a square billboard without falloff.
    pub fn draw_square(&mut self, center: Vec3, radius: f32, rgba: Vec4) {
        self.draw_quad(self.get_billboard(center, radius), [rgba; 4]);
    }

    /// Draws a camera-facing line with soft sides and a gradient from `first` to `last`.
    pub fn draw_beam(&mut self, from: Vec3, to: Vec3, radius: f32, [first, last]: [Vec4; 2]) {
        let side = (to - from).cross(self.view.z_axis).normalize_or(Vec3::X) * radius;
        let corners = [from - side, from + side, to + side, to - side];
        self.air.push(corners, BEAM, [first, first, last, last]);
    }

    /// Draws a glowing beam that fades from `strength` at `from` to nothing at `to`.
    pub fn draw_ray(&mut self, from: Vec3, to: Vec3, radius: f32, color: Vec3, strength: f32) {
        self.draw_beam(from, to, radius, [to_glow(color, strength), Vec4::ZERO]);
    }

    /// Draws a billboard disc that is transparent in the centre and bright at the rim.
    pub fn draw_bubble(&mut self, center: Vec3, radius: f32, rgba: Vec4) {
        const SLICES: u8 = 24;
        for slice in 0..SLICES {
            let [left, right] = [slice, slice + 1].map(|edge| {
                let angle = f32::from(edge) * TAU / f32::from(SLICES);
                self.view * (Vec2::from_angle(angle) * radius).extend(0.0)
            });
            for (inner, outer, first, last) in [(0.55, 0.92, 0.0, 0.3), (0.92, 1.0, 0.3, 1.0)] {
                let corners = [left * inner, right * inner, right * outer, left * outer];
                let colors = [first, first, last, last].map(|opacity| rgba * opacity);
                self.draw_quad(corners.map(|corner| center + corner), colors);
            }
        }
    }

    /// Draws a four-pointed star billboard.
    pub fn draw_star(&mut self, center: Vec3, radius: f32, angle: f32, rgba: Vec4) {
        let along = Vec2::from_angle(angle) * radius;
        for long in [along, along.perp() * 0.7] {
            let short = long.perp() * 0.16;
            let corners =
                [long, short, -long, -short].map(|corner| center + self.view * corner.extend(0.0));
            self.draw_quad(corners, [rgba; 4]);
        }
    }

    fn get_billboard(&self, center: Vec3, radius: f32) -> [Vec3; 4] {
        ROUND.map(|corner| center + self.view * (corner * radius).extend(0.0))
    }

    /// Returns the translucent mesh and the opaque mesh.
    pub(super) fn into_meshes(mut self) -> [Mesh; 2] {
        // The renderer rejects an empty mesh, so each gets a degenerate quad.
        self.draw_square(Vec3::NEG_Y, 0.0, Vec4::ZERO);
        self.solids.add_tile(Rect::default(), -1.0, Vec4::ZERO);
        let Self { mut floor, air, .. } = self;
        floor.positions.extend(air.positions);
        floor.uvs.extend(air.uvs);
        floor.colors.extend(air.colors);
        let translucent = create_quad_mesh(floor.positions, floor.uvs, floor.colors);
        [translucent, self.solids.into_mesh()]
    }
}
