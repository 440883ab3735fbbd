//! Short-lived shapes: arcs, shock waves, bolts, beams and spikes.

use bevy::prelude::*;

use super::{Area, Canvas, to_blend, to_glow};
use crate::arena::scene::{camera::CameraRig, geometry::Finish, rng::CosmeticRng, to_world};

#[derive(Clone, Copy)]
pub(super) enum StrokeKind {
    /// `(area, height, sign)`: a blade trail. `sign` is 1 or -1.
    Arc(Area, f32, f32),
    /// A wave front that crosses an area.
    Wave(Area),
    /// `(center, radius)`: a floor decal that fades.
    Scorch(Vec2, f32),
    /// `(center, radius)`: a burst of light, which also lights the floor.
    Flash(Vec3, f32),
    /// `(center, radius, angle)`: a four-pointed star.
    Glint(Vec3, f32, f32),
    /// `(center, radius)`: a sphere with a bright rim.
    Bubble(Vec3, f32),
    /// `(from, to)`: a jagged bolt.
    Lightning(Vec3, Vec3),
    /// `(from, to, radius)`: a straight ray that fades toward `to`.
    Ray(Vec3, Vec3, f32),
    /// `(base, height)`: a flame that grows and shrinks.
    Flame(Vec3, f32),
    /// `(base, tip, glow)`: a shard that rises from the floor and retracts.
    Spike(Vec3, Vec3, f32),
}

pub(super) struct Stroke {
    pub kind: StrokeKind,
    pub color: Vec3,
    pub age: f32,
    pub lifetime: f32,
}

impl Stroke {
    /// Draws the stroke. If `flashes` is false, full-area flashes are dimmed.
    pub fn draw_stroke(&self, canvas: &mut Canvas, flashes: bool) {
        let (color, progress) = (self.color, self.age / self.lifetime);
        let (fade, eased) = (1.0 - progress, 1.0 - (1.0 - progress).powi(3));
        let core = color.lerp(Vec3::ONE, 0.65);
        let flash = fade * if flashes { 1.0 } else { 0.25 };
        match self.kind {
            StrokeKind::Arc(area, height, sign) => {
                let head = (progress * 3.2).min(1.0);
                let tail = head * progress * progress;
                // `along` runs from the tail to the head, and `out` from the inner edge to the tip.
                let get_vertex = |(along, out): (f32, f32)| {
                    let width = area.far * 0.5 * (along * (1.12 - along.powi(6))).max(0.0);
                    let across = tail.lerp(head, along) * 2.0 - 1.0;
                    let point = area.get_point(area.far - width * (1.0 - out), across * sign);
                    let strength = out * out * along.sqrt() * (fade * 1.8).min(1.1);
                    let rgba = to_glow(color.lerp(core, out), strength);
                    (to_world(point).with_y(height - across * 0.15), rgba)
                };
                for slice in area.iter_slices() {
                    let [from, to] = slice.map(|edge| edge * 0.5 + 0.5);
                    for (inner, outer) in [(0.0, 0.65), (0.65, 1.0)] {
                        let corners = [(from, inner), (to, inner), (to, outer), (from, outer)];
                        let quad = corners.map(get_vertex);
                        canvas.draw_quad(quad.map(|vertex| vertex.0), quad.map(|vertex| vertex.1));
                    }
                }
            }
            StrokeKind::Wave(area) => {
                let front = area.near.lerp(area.far, eased);
                let fill = to_glow(color, 0.3 * fade * flash);
                let edge = to_glow(color.lerp(core, fade * fade), fade);
                canvas.fill_band(&area, area.near, area.far, fill);
                canvas.draw_front(&area, front, area.far * 0.3, to_glow(color, 0.7 * fade));
                canvas.fill_band(&area, front - 0.1, front, edge);
            }
            StrokeKind::Scorch(center, radius) => {
                canvas.draw_spot(center, radius, to_blend(color, fade.min(0.5)));
            }
            StrokeKind::Flash(center, radius) => {
                canvas.draw_spot(center.xz(), radius * 2.0, to_glow(color, 0.5 * flash));
                let rgba = to_glow(color.lerp(core, fade), flash);
                canvas.draw_halo(center, radius * (0.6 + 0.4 * eased), rgba);
            }
            StrokeKind::Glint(center, radius, angle) => {
                let radius = radius * (0.5 + 0.5 * eased);
                canvas.draw_star(center, radius, angle, to_glow(core, 1.5 * fade));
            }
            StrokeKind::Bubble(center, radius) => {
                canvas.draw_bubble(center, radius, to_glow(color, 0.6 * fade));
            }
            StrokeKind::Lightning(from, to) => {
                let strength = (fade * 2.0).min(1.0);
                let seed = u64::from(to.x.to_bits()) + (self.age * 18.0) as u64;
                let (mut rng, mut last) = (CosmeticRng::new(seed), from);
                let count = (from.distance(to) * 1.4).clamp(3.0, 24.0) as u32;
                for index in 1..=count {
                    let jitter = rng.sample_offset(if index == count { 0.0 } else { 0.32 });
                    let next = from.lerp(to, index as f32 / count as f32) + jitter;
                    canvas.draw_beam(last, next, 0.42, [to_glow(color, 0.55 * strength); 2]);
                    canvas.draw_beam(last, next, 0.1, [to_glow(core, 1.8 * strength); 2]);
                    if rng.sample_bool(0.3) {
                        canvas.draw_ray(next, next + rng.sample_offset(0.8), 0.07, core, strength);
                    }
                    last = next;
                }
            }
            StrokeKind::Ray(from, to, radius) => {
                // The halo rounds off the bright end and hides its intersection with the floor.
                let center = from + CameraRig::get_rotation() * Vec3::Z * radius;
                canvas.draw_halo(center, radius * 1.3, to_glow(color, 0.7 * fade));
                canvas.draw_ray(from, to, radius * (0.5 + fade), color, 0.9 * fade);
                canvas.draw_ray(from, to, radius * 0.4 * fade, core, 1.4 * fade);
            }
            StrokeKind::Flame(base, height) => {
                let height = height * (progress * 6.0).min(fade * 1.4);
                let axis = vec3(0.14 * (self.age * 22.0 + base.x * 9.0).sin(), 1.0, 0.0);
                let center = base + Vec3::Y * height * 0.5;
                canvas.draw_halo(center, height * 0.9, to_glow(color, 0.4 * fade));
                // The bright core is offset toward the camera, or the outer flame would hide it.
                let core = color.powf(0.45) * (color + 0.5).min(Vec3::ONE);
                for (scale, forward, color) in [(1.0, 0.0, color.powf(1.3)), (0.6, 0.13, core)] {
                    let from = base + Vec3::Z * forward * height;
                    let to = from + axis * height * scale;
                    let section = Vec2::splat(height * scale * 0.38);
                    let surface = Finish::Glowing.with_rgb(color);
                    canvas.solids.add_rod(from, to, section, 0.05, surface);
                }
            }
            StrokeKind::Spike(base, tip, glow) => {
                let tip = base.lerp(tip, (progress * 7.0).min(fade * 3.0).min(1.0));
                let (section, surface) =
                    (Vec2::splat(base.distance(tip) * 0.36), color.extend(glow));
                canvas.solids.add_rod(base, tip, section, 0.1, surface);
            }
        }
    }
}
