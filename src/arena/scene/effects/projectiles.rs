//! Projectiles, and the beams of persistent zones.

use bevy::prelude::*;

use super::{Area, Canvas, EffectStyle, area::HalfWidth, to_blend, to_glow};
use crate::arena::scene::geometry::{BoxPrimitive, Finish, decode_rgb};
use crate::content::VisualStyle;

impl Canvas {
    /// Draws a beam along a strip, or a column in a small disc. Other areas get no beam.
    pub fn draw_zone_beam(&mut self, area: &Area, look: EffectStyle, clock: f32) {
        let (from, to, radius, end) = match area.half_width {
            _ if area.near != 0.0 => return,
            HalfWidth::Blocks(width) => ((0.5, 0.8), (area.far, 0.8), width.min(0.8), 0.7),
            _ if area.is_round() && area.far < 2.6 => ((0.0, 0.2), (0.0, 4.0), area.far, 0.0),
            _ => return,
        };
        let [from, to] = [from, to].map(|(distance, y)| area.get_axis_point(distance, y));
        let radius = radius * (1.0 + 0.12 * (clock * 30.0).sin());
        for (scale, color, strength) in [(1.3, look.color, 0.7), (0.4, look.color + 0.4, 1.0)] {
            let rgba = to_glow(color, strength);
            self.draw_beam(from, to, radius * scale, [rgba, rgba * end]);
        }
    }

    /// Draws a projectile. `heading` is a unit vector; `clock`, in seconds, drives its spin.
    pub fn draw_projectile(
        &mut self,
        center: Vec3,
        heading: Vec3,
        radius: f32,
        look: EffectStyle,
        clock: f32,
    ) {
        let (color, behind) = (look.color, |length: f32| center - heading * length);
        let mut add_rod = |from: f32, to: f32, width: f32, taper: f32, surface: Vec4| {
            let (from, to, section) = (behind(from), behind(to), Vec2::splat(width));
            self.solids.add_rod(from, to, section, taper, surface);
        };
        match look.style {
            VisualStyle::Arrow | VisualStyle::Bolt | VisualStyle::Slash => {
                let (length, width) = match look.style {
                    VisualStyle::Arrow => (0.95, 0.07),
                    VisualStyle::Bolt => (0.6, 0.09),
                    _ => (1.5, 0.11),
                };
                let colors = [decode_rgb(0xa87848), decode_rgb(0xe0e8f4), color];
                let [shaft, head, fletching] = colors.map(|color| Finish::Clean.with_rgb(color));
                add_rod(length, 0.0, width, 1.0, shaft);
                add_rod(0.05, -0.3, width * 2.6, 0.0, head);
                add_rod(length, length - 0.3, width * 2.8, 0.3, fletching);
                self.draw_ray(behind(0.3), behind(2.6), 0.14, color, 0.55);
                return self.draw_spot(center.xz(), 0.4, to_blend(Vec3::ZERO, 0.4));
            }
            VisualStyle::Bullet => {
                self.draw_ray(center, behind(2.2), 0.16, color, 1.2);
                self.draw_ray(center, behind(0.9), 0.07, Vec3::ONE, 2.0);
            }
            VisualStyle::Ice => {
                let width = 0.14 + radius;
                add_rod(0.0, -0.7, width, 0.0, color.extend(0.5));
                add_rod(0.0, 0.45, width, 0.0, color.extend(0.5));
                self.draw_ray(center, behind(2.0), width, color, 0.6);
            }
            style => {
                let width = 0.16 + radius;
                let surface = match style {
                    VisualStyle::Earth => Finish::Clean.with_rgb(color * 0.6),
                    VisualStyle::Shadow => Finish::Glowing.with_rgb(color * 0.08),
                    _ => Finish::Glowing.with_rgb(color * 1.6 + 0.18),
                };
                let cube = BoxPrimitive::new(center, Vec3::splat(width), surface);
                let rotation = Quat::from_euler(EulerRot::XYZ, clock * 9.0, clock * 6.0, 0.0);
                self.solids.add_primitive(cube.with_rotation(rotation));
                self.draw_ray(center, behind(1.4 + width * 2.0), width * 1.1, color, 0.8);
                self.draw_halo(center, width * 2.6, to_glow(color, 0.8));
            }
        }
        self.draw_spot(center.xz(), 1.2 + radius * 2.0, to_glow(color, 0.22));
    }
}
