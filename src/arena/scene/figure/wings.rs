//! Wing geometry: a fan that extends outwards and up from the origin.

use bevy::{math::Affine3A, prelude::*};

use crate::arena::scene::geometry::BoxMesh;
use crate::content::{Model, Paint, Wings};

/// Adds the wing on `side` (1 or -1), if `model` has wings.
pub(super) fn add_wing(mesh: &mut BoxMesh, model: &Model, side: f32) {
    let Some(wings) = model.wings else { return };
    let [width, _, length] = model.proportions.torso;
    let size = if model.body.is_upright() {
        width / 10.0
    } else {
        length / 13.0
    };
    mesh.transform = Affine3A::from_scale(vec3(side, 1.0, 1.0) * size);
    let [cape, trim, glow] =
        [Paint::Cape, Paint::Trim, Paint::Glow].map(|paint| model.palette.get_surface(paint));
    let ray =
        |degrees: f32, length: f32| (Vec2::from_angle(degrees.to_radians()) * length).extend(0.0);
    let wrist = vec3(8.0, 7.0, 0.0);
    match wings {
        Wings::Feathered => {
            mesh.add_rod(Vec3::ZERO, wrist, vec2(3.4, 2.2), 1.0, cape);
            for step in (0..6_u8).map(f32::from) {
                let root = wrist * (1.0 - step * 0.13) + Vec3::Z * step * 0.12;
                let along = ray(32.0 - step * 22.0, 14.0 - step * 1.1);
                let middle = root + along * 0.7;
                mesh.add_rod(root, middle, vec2(3.0, 1.0), 1.2, cape);
                mesh.add_rod(middle, root + along * 1.1, vec2(3.6, 1.2), 0.2, trim);
            }
        }
        Wings::Webbed => {
            mesh.add_rod(Vec3::ZERO, wrist, Vec2::splat(1.8), 1.0, trim);
            mesh.add_rod(wrist, wrist + ray(80.0, 4.0), Vec2::splat(1.6), 0.0, trim);
            let tips = [(14.0, 15.0), (-26.0, 14.5), (-66.0, 13.5), (-122.0, 13.0)]
                .map(|(degrees, length)| wrist + ray(degrees, length));
            for &[tip, next_tip] in tips.array_windows() {
                mesh.add_rod(wrist, tip, Vec2::splat(1.3), 0.4, trim);
                let scallop = tip.midpoint(next_tip).lerp(wrist, 0.22);
                mesh.add_face([wrist, tip, scallop, next_tip], cape);
                mesh.add_face([wrist, next_tip, scallop, tip], cape);
            }
        }
        Wings::Shards => {
            for (degrees, length) in [(52.0, 20.0), (24.0, 21.0), (-4.0, 17.0), (-34.0, 13.0)] {
                let tip = ray(degrees, length);
                mesh.add_rod(tip * 0.55, tip * 0.2, vec2(3.2, 1.0), 0.2, cape);
                mesh.add_rod(tip * 0.55, tip, vec2(3.2, 1.0), 0.0, glow);
            }
        }
    }
}
