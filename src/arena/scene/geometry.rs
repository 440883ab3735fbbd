//! Merges coloured boxes into one mesh.

use bevy::{
    math::Affine3A,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

use crate::content;

/// Converts `color` to linear RGB.
pub(super) fn to_linear(content::Color([red, green, blue]): content::Color) -> Vec3 {
    LinearRgba::from(Srgba::rgb_u8(red, green, blue)).to_vec3()
}

/// Converts the sRGB colour `0xrrggbb` to linear RGB.
pub(super) fn decode_rgb(rgb: u32) -> Vec3 {
    to_linear(content::Color::from_hex(rgb))
}

/// Converts pitch, yaw and roll in `degrees` to a quaternion.
pub(super) fn to_rotation(degrees: Vec3) -> Quat {
    let radians = degrees * 1_f32.to_radians();
    Quat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z)
}

/// The shading mode of a surface, stored in the alpha of the vertex colour.
#[derive(Clone, Copy)]
pub(super) enum Finish {
    /// Scenery without edge highlights.
    Soil = -2,
    /// Scenery with patches of moss or snow.
    Weathered = -1,
    /// Fighters and debris.
    Clean = 0,
    Glowing = 1,
    Liquid = 2,
}

impl Finish {
    pub fn with_rgb(self, color: Vec3) -> Vec4 {
        color.extend(self as i32 as f32)
    }
}

/// An oriented box, optionally tapered.
#[derive(Clone, Copy)]
pub(super) struct BoxPrimitive {
    pub center: Vec3,
    pub size: Vec3,
    pub rotation: Quat,
    /// The size of the top face as a fraction of the base.
    pub taper: f32,
    /// From [`Finish::with_rgb`].
    pub surface: Vec4,
}

impl BoxPrimitive {
    pub fn new(center: Vec3, size: Vec3, surface: Vec4) -> Self {
        Self {
            center,
            size,
            rotation: Quat::IDENTITY,
            taper: 1.0,
            surface,
        }
    }

    pub fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    pub fn with_taper(self, taper: f32) -> Self {
        Self { taper, ..self }
    }
}

/// The corner indices of each face, anticlockwise from outside. Bits 0 to 2 are x, y and z.
const FACES: [[usize; 4]; 6] = [
    [6, 7, 3, 2],
    [4, 5, 7, 6],
    [1, 0, 2, 3],
    [5, 1, 3, 7],
    [0, 4, 6, 2],
    [0, 1, 5, 4],
];

/// A mesh builder for boxes and quads.
#[derive(Default)]
pub(super) struct BoxMesh {
    /// Applied to all added geometry. May scale and mirror.
    pub transform: Affine3A,
    /// Noise texels per unit of length.
    grain: f32,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    face_sizes: Vec<Vec2>,
    surfaces: Vec<Vec4>,
}

impl BoxMesh {
    pub fn new(grain: f32) -> Self {
        Self { grain, ..default() }
    }

    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    pub fn add_primitive(&mut self, cuboid: BoxPrimitive) {
        // A width of zero would leave the top face without a normal.
        let top_width = cuboid.taper.max(0.02);
        let corners: [Vec3; 8] = std::array::from_fn(|corner| {
            let side = |bit: usize| (corner >> bit & 1) as f32 - 0.5;
            let width = if side(1) > 0.0 { top_width } else { 1.0 };
            let local = vec3(side(0) * width, side(1), side(2) * width) * cuboid.size;
            cuboid.center + cuboid.rotation * local
        });
        for face in FACES {
            self.add_face(face.map(|corner| corners[corner]), cuboid.surface);
        }
    }

    /// Adds an axis-aligned box.
    pub fn add_box(&mut self, center: Vec3, size: Vec3, surface: Vec4) {
        self.add_primitive(BoxPrimitive::new(center, size, surface));
    }

    /// Adds a box with a base of size `section` centred on `from`, and its top centred on `to`.
    pub fn add_rod(&mut self, from: Vec3, to: Vec3, section: Vec2, taper: f32, surface: Vec4) {
        let size = vec3(section.x, from.distance(to), section.y);
        let rotation = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
        let cuboid = BoxPrimitive::new(from.midpoint(to), size, surface);
        self.add_primitive(cuboid.with_rotation(rotation).with_taper(taper));
    }

    /// Adds `cuboid` and its reflection across `x = 0`.
    pub fn add_mirrored_primitive(&mut self, cuboid: BoxPrimitive) {
        for _ in 0..2 {
            self.add_primitive(cuboid);
            self.transform *= Affine3A::from_scale(vec3(-1.0, 1.0, 1.0));
        }
    }

    /// Adds a horizontal rectangle that faces up.
    pub fn add_tile(&mut self, Rect { min, max }: Rect, height: f32, surface: Vec4) {
        let corners = [min.with_y(max.y), max, max.with_y(min.y), min];
        self.add_face(corners.map(|xz| vec3(xz.x, height, xz.y)), surface);
    }

    /// Adds a planar quad whose `corners` are in anticlockwise order.
    pub fn add_face(&mut self, corners: [Vec3; 4], surface: Vec4) {
        let mut corners = corners.map(|corner| self.transform.transform_point3(corner));
        if self.transform.matrix3.determinant() < 0.0 {
            corners = [corners[1], corners[0], corners[3], corners[2]];
        }
        let [a, b, c, d] = corners;
        let size = vec2(a.distance(b), a.distance(d)) * self.grain;
        let normal = (c - a).cross(d - b).normalize_or(Vec3::Y);
        let uvs = [Vec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)];
        self.positions.extend(corners);
        self.normals.extend([normal; 4]);
        self.uvs.extend(uvs);
        self.face_sizes.extend([size; 4]);
        self.surfaces.extend([surface; 4]);
    }

    pub fn into_mesh(self) -> Mesh {
        create_quad_mesh(self.positions, self.uvs, self.surfaces)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, self.normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, self.face_sizes)
    }
}

/// Creates a mesh in which each group of four vertices is a quad.
pub(super) fn create_quad_mesh(positions: Vec<Vec3>, uvs: Vec<Vec2>, colors: Vec<Vec4>) -> Mesh {
    let indices = (0..positions.len() as u32 / 4)
        .flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| quad * 4 + corner))
        .collect();
    Mesh::new(PrimitiveTopology::TriangleList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
        .with_inserted_indices(Indices::U32(indices))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn box_and_mirrored_box_have_outward_normals() {
        let mut mesh = BoxMesh::new(1.0);
        mesh.add_mirrored_primitive(BoxPrimitive::new(
            Vec3::X * 5.0,
            Vec3::splat(2.0),
            Vec4::ONE,
        ));
        assert_eq!(mesh.positions.len(), 48);
        for (position, normal) in mesh.positions.iter().zip(&mesh.normals) {
            let centre = Vec3::X * 5.0 * position.x.signum();
            assert_eq!((*position - centre).dot(*normal), 1.0);
        }
    }
}
