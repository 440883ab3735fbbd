//! Builds one mesh for each moving part of a [`Model`].

use std::{collections::HashMap, sync::LazyLock};

use bevy::{math::Affine3A, prelude::*};
use serde::Deserialize;

use super::wings::add_wing;
use crate::{
    arena::scene::geometry::{BoxMesh, BoxPrimitive, Finish, decode_rgb, to_linear, to_rotation},
    content::{Block, BodyPlan, Bone, Held, Model, Outfit, Paint, Palette, Proportions},
};

/// The length of a voxel, in blocks.
const VOXEL: f32 = 1.0 / 16.0;

#[derive(Deserialize)]
struct Kit {
    outfits: HashMap<Outfit, Vec<Block>>,
    held: HashMap<Held, Vec<Block>>,
}

static KIT: LazyLock<Kit> =
    LazyLock::new(|| ron::from_str(include_str!("kit.ron")).expect("kit.ron should parse"));

/// The role of a part in the animation.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Joint {
    Torso,
    Head,
    Arm,
    /// Holds the phase, 1 or -1. Legs of opposite phase step alternately.
    Leg(f32),
    Tail,
    Wing,
    Hand,
}

pub(super) struct Part {
    pub joint: Joint,
    /// 1 for the left side and the centre, -1 for the right side.
    pub side: f32,
    /// In voxels: from the ground for a leg or the torso, otherwise from the torso's pivot.
    pub pivot: Vec3,
    pub mesh: Handle<Mesh>,
}

/// A model's meshes, shared by all figures with an equal model.
pub(in crate::arena::scene) struct Rig {
    pub(super) parts: Vec<Part>,
    pub(super) layout: Layout,
    pub model: Model,
}

/// The joint positions of a body plan, in voxels.
pub(super) struct Layout {
    /// The torso's pivot, from the ground.
    pub hips: Vec3,
    /// This field and the next five are relative to `hips`.
    torso_centre: Vec3,
    head_centre: Vec3,
    neck: Vec3,
    shoulder: Vec3,
    tail: Vec3,
    wing: Vec3,
    /// The left legs' pivots, from the ground.
    legs: Vec<Vec3>,
    /// The distance from a shoulder to its hand.
    pub arm_length: f32,
}

impl Layout {
    fn new(model: &Model) -> Self {
        let sizes = &model.proportions;
        let [head, torso, arm, leg] =
            [sizes.head, sizes.torso, sizes.arm, sizes.leg].map(Vec3::from);
        let corners = |x: f32, z: f32| vec![vec3(x, leg.y, z), vec3(x, leg.y, -z)];
        let (height, legs) = match model.body {
            BodyPlan::Biped => (leg.y, vec![vec3(torso.x * 0.25, leg.y, 0.0)]),
            BodyPlan::Ghost | BodyPlan::Post | BodyPlan::Bird => (leg.y, vec![]),
            BodyPlan::Stalk => (leg.y, corners(torso.x * 0.3, torso.z * 0.5 + leg.z * 0.3)),
            BodyPlan::Beast => (
                leg.y + torso.y * 0.35,
                corners((torso.x - leg.x * 0.8) * 0.5, torso.z * 0.5 - leg.z * 0.7),
            ),
            BodyPlan::Spider => {
                let hip = |z: f32| vec3(torso.x * 0.4, leg.y * 0.4, z * torso.z);
                (leg.y * 0.45, [0.36, 0.12, -0.12, -0.36].map(hip).into())
            }
            BodyPlan::Blob => (0.0, vec![]),
        };
        let mut layout = Self {
            hips: Vec3::Y * height,
            torso_centre: Vec3::Y * torso.y * 0.5,
            head_centre: Vec3::Y * (torso.y + head.y * 0.5),
            neck: Vec3::Y * torso.y,
            shoulder: vec3((torso.x + arm.x) * 0.5, torso.y - arm.x * 0.5, 0.0),
            tail: vec3(0.0, torso.y, -torso.z * 0.55),
            wing: vec3(1.5, torso.y * 0.7, -torso.z * 0.7),
            legs,
            arm_length: arm.y - arm.x * 0.9,
        };
        if model.body == BodyPlan::Blob {
            (layout.neck, layout.head_centre) = (Vec3::ZERO, Vec3::Y * head.y * 0.5);
        } else if !model.body.is_upright() {
            layout.torso_centre = Vec3::ZERO;
            layout.neck = vec3(0.0, torso.y * 0.15, torso.z * 0.42);
            layout.head_centre =
                layout.neck + vec3(0.0, sizes.neck, head.z * 0.5 + sizes.neck * 0.45);
            layout.tail = vec3(0.0, torso.y * 0.2, -torso.z * 0.5);
            layout.wing = vec3(torso.x * 0.35, torso.y * 0.45, torso.z * 0.2);
        }
        layout
    }
}

impl Palette {
    pub(super) fn get_surface(&self, paint: Paint) -> Vec4 {
        Finish::Clean.with_rgb(match paint {
            Paint::Glow => return Finish::Glowing.with_rgb(to_linear(self.glow)),
            Paint::Skin => to_linear(self.skin),
            Paint::Hair => to_linear(self.hair),
            Paint::Cloth => to_linear(self.cloth),
            Paint::Legs => to_linear(self.legs),
            Paint::Metal => to_linear(self.metal),
            Paint::Trim => to_linear(self.trim),
            Paint::Cape => to_linear(self.cape),
            Paint::Black => decode_rgb(0x15121c),
            Paint::Ivory => decode_rgb(0xf2ecdc),
            Paint::Leather => decode_rgb(0x6a4128),
            Paint::Steel => decode_rgb(0xd2dcea),
        })
    }
}

impl Rig {
    /// Builds the meshes of `model`, including its held items.
    pub fn new(model: Model, meshes: &mut Assets<Mesh>) -> Self {
        let layout = Layout::new(&model);
        let mut parts = Vec::new();
        let mut add_part = |joint, side: f32, pivot: Vec3| {
            let pivot = pivot * vec3(side, 1.0, 1.0);
            let mesh = build_part(&model, &layout, joint, side, pivot);
            if !mesh.is_empty() {
                let mesh = meshes.add(mesh.into_mesh());
                parts.push(Part {
                    joint,
                    side,
                    pivot,
                    mesh,
                });
            }
        };
        add_part(Joint::Torso, 1.0, layout.hips);
        add_part(Joint::Head, 1.0, layout.neck);
        add_part(Joint::Tail, 1.0, layout.tail);
        for side in [1.0, -1.0] {
            add_part(Joint::Wing, side, layout.wing);
            if model.body.has_arms() {
                add_part(Joint::Arm, side, layout.shoulder);
                add_part(Joint::Hand, side, layout.shoulder);
            }
            for (pivot, phase) in layout.legs.iter().zip([side, -side].into_iter().cycle()) {
                add_part(Joint::Leg(phase), side, *pivot);
            }
        }
        Self {
            parts,
            layout,
            model,
        }
    }

    /// Returns the side of one voxel at the model's scale, in blocks.
    pub fn get_voxel_size(&self) -> f32 {
        self.model.scale * VOXEL
    }

    /// Returns the distance from the ground to the top of the head, in blocks.
    pub fn get_height(&self) -> f32 {
        let head = self.layout.head_centre.y + self.model.proportions.head[1] * 0.5;
        (self.layout.hips.y + head) * self.get_voxel_size()
    }

    /// Returns the distance from the ground to a rider's seat, in blocks.
    pub fn get_seat_height(&self) -> f32 {
        (self.layout.hips.y + self.model.proportions.torso[1] * 0.5) * self.get_voxel_size()
    }
}

/// Builds the mesh of one part, relative to `pivot`.
fn build_part(model: &Model, layout: &Layout, joint: Joint, side: f32, pivot: Vec3) -> BoxMesh {
    let (sizes, palette) = (&model.proportions, &model.palette);
    let mut mesh = BoxMesh::new(0.8);
    let (bone, centre) = match joint {
        Joint::Torso => (Bone::Torso, layout.torso_centre),
        Joint::Head => (Bone::Head, layout.head_centre - layout.neck),
        Joint::Tail => (Bone::Tail, Vec3::ZERO),
        Joint::Arm => (Bone::Arms, Vec3::Y * (sizes.arm[0] - sizes.arm[1]) * 0.5),
        Joint::Leg(_) => (Bone::Legs, Vec3::Y * sizes.leg[1] * -0.5),
        Joint::Wing => {
            add_wing(&mut mesh, model, side);
            return mesh;
        }
        Joint::Hand => {
            let held = [model.off_hand, model.main_hand][usize::from(side < 0.0)];
            let blocks = held.and_then(|held| KIT.held.get(&held));
            add_blocks(&mut mesh, blocks.into_iter().flatten(), palette);
            return mesh;
        }
    };
    let [size, base_size] = [sizes, &Proportions::default()].map(|sizes| match bone {
        Bone::Torso | Bone::Tail => Vec3::from(sizes.torso),
        Bone::Head => sizes.head.into(),
        Bone::Arms => sizes.arm.into(),
        Bone::Legs => sizes.leg.into(),
    });
    let is_on_bone = |block: &&Block| block.on == bone;
    mesh.transform =
        Affine3A::from_scale(vec3(side, 1.0, 1.0)) * Affine3A::from_translation(centre);
    add_body(&mut mesh, model, bone, size, centre, pivot);
    let extras = model.blocks.values().flatten();
    add_blocks(&mut mesh, extras.filter(is_on_bone), palette);

    mesh.transform *= Affine3A::from_scale(size / base_size);
    let outfits = model.outfit.iter().filter_map(|key| KIT.outfits.get(key));
    add_blocks(&mut mesh, outfits.flatten().filter(is_on_bone), palette);
    mesh
}

/// Adds the geometry of `bone` without outfits, relative to `centre`.
fn add_body(mesh: &mut BoxMesh, model: &Model, bone: Bone, size: Vec3, centre: Vec3, pivot: Vec3) {
    let paints = [Paint::Skin, Paint::Cloth, Paint::Legs, Paint::Trim];
    let [skin, cloth, legs, trim] = paints.map(|paint| model.palette.get_surface(paint));
    match (bone, model.body) {
        (Bone::Tail, _) | (Bone::Torso, BodyPlan::Blob) => {}
        (Bone::Head, body) => {
            mesh.add_box(Vec3::ZERO, size, skin);
            if !body.is_upright() && model.proportions.neck > 2.0 {
                let end = Vec3::Z * -size.z * 0.2;
                mesh.add_rod(-centre, end, size.xy() * 0.85, 1.0, skin);
            }
        }
        (Bone::Torso, BodyPlan::Biped) => mesh.add_box(Vec3::ZERO, size, cloth),
        (Bone::Torso, BodyPlan::Post) => {
            mesh.add_box(Vec3::ZERO, size, cloth);
            let foot = -centre - pivot;
            mesh.add_rod(foot, -centre, Vec2::splat(2.6), 1.0, legs);
            mesh.add_box(foot + Vec3::Y, vec3(10.0, 2.0, 10.0), legs);
        }
        (Bone::Torso, BodyPlan::Ghost) => {
            mesh.add_box(Vec3::ZERO, size, cloth);
            for (x, z, length) in [(0.27, 0.2, 0.7), (0.3, -0.2, 0.9), (0.04, 0.0, 1.0)] {
                for x in [x, -x] {
                    let from = vec3(x, -0.45, z) * size;
                    let to = from + vec3(x * 2.0, -pivot.y * length * 0.85, -4.0 * length);
                    mesh.add_rod(from, to, size.xz() * 0.6, 0.15, cloth);
                }
            }
        }
        (Bone::Torso, _) => mesh.add_box(Vec3::ZERO, size, skin),
        (Bone::Arms, _) => {
            mesh.add_box(Vec3::Y * size.y * 0.2, size * vec3(1.0, 0.6, 1.0), cloth);
            mesh.add_box(Vec3::Y * size.y * -0.3, size * vec3(0.9, 0.4, 0.9), skin);
        }
        (Bone::Legs, BodyPlan::Spider) => {
            let angle = pivot.z / model.proportions.torso[2] * 2.6;
            let out = vec3(angle.cos(), 0.0, angle.sin()) * size.y;
            let knee = out * 0.5 + Vec3::Y * size.y * 0.28 - centre;
            let foot = out * 0.95 - Vec3::Y * pivot.y - centre;
            mesh.add_rod(-centre, knee, size.xz(), 1.0, legs);
            mesh.add_rod(knee, foot, size.xz() * 1.1, 0.4, legs);
            mesh.add_box(knee, Vec3::splat(size.x * 1.3), trim);
        }
        (Bone::Legs, _) => mesh.add_box(Vec3::ZERO, size, legs),
    }
}

fn add_blocks<'a>(mesh: &mut BoxMesh, blocks: impl Iterator<Item = &'a Block>, palette: &Palette) {
    for block in blocks {
        let surface = palette.get_surface(block.paint);
        let cuboid = BoxPrimitive::new(block.at.into(), block.size.into(), surface)
            .with_rotation(to_rotation(block.turn.into()))
            .with_taper(block.taper);
        if block.mirror {
            mesh.add_mirrored_primitive(cuboid);
        } else {
            mesh.add_primitive(cuboid);
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::reflect::Typed;

    use super::*;

    fn count_variants<T: Typed>() -> usize {
        T::type_info().as_enum().unwrap().variant_len()
    }

    #[test]
    fn kit_covers_every_outfit_and_held_item() {
        assert_eq!(KIT.outfits.len(), count_variants::<Outfit>());
        assert_eq!(KIT.held.len(), count_variants::<Held>());
    }

    #[test]
    fn default_model_is_29_voxels_tall() {
        let rig = Rig::new(Model::default(), &mut Assets::default());
        assert_eq!(rig.get_height(), 29.0 / 16.0);
    }
}
