//! Effects for events on a single fighter.

use bevy::prelude::*;

use super::particles::{
    Particle,
    ParticleKind::{Chunk, Mote, Spark},
};
use super::{Area, Effects, strokes::StrokeKind};
use crate::arena::scene::{camera::CameraRig, geometry::decode_rgb, to_world};

impl Effects {
    /// Emits a blade trail through `area`. `sign`, 1 or -1, selects the direction of the sweep.
    pub fn emit_swing(&mut self, area: Area, height: f32, sign: f32, color: Vec3) {
        let lifetime = if area.is_round() { 0.36 } else { 0.24 };
        self.add_stroke(StrokeKind::Arc(area, height, sign), color, lifetime);
    }

    /// Emits the trail of a thrust or a punch.
    pub fn emit_thrust(&mut self, from: Vec3, to: Vec3, color: Vec3) {
        self.add_stroke(StrokeKind::Ray(to, from, 0.22), color, 0.2);
    }

    /// Emits impact sparks in the direction `away`. `force` is 1 for a normal hit.
    pub fn emit_sparks(&mut self, center: Vec3, away: Vec2, color: Vec3, force: f32) {
        // Offset toward the camera, so that the target's body does not occlude it.
        let front = center + CameraRig::get_rotation() * Vec3::Z;
        let angle = self.rng.sample_signed(0.8);
        self.add_stroke(StrokeKind::Glint(front, 0.65 * force, angle), color, 0.16);
        if force > 1.0 {
            self.add_stroke(StrokeKind::Flash(front, 0.6 * force), color, 0.18);
        }
        self.emit_particles(7.0 * force, |rng| {
            let velocity = (to_world(away) + rng.sample_offset(0.9) + Vec3::Y * 0.4) * 7.0;
            let lifetime = rng.sample_range(0.2, 0.4);
            Particle::new(Spark, center, 0.07, color, lifetime).with_velocity(velocity)
        });
    }

    /// Emits the bubble of a shield that absorbed a hit.
    pub fn emit_shield(&mut self, center: Vec3, radius: f32, color: Vec3) {
        self.add_stroke(StrokeKind::Bubble(center, radius), color, 0.25);
    }

    /// Emits cubes in `colors` for a destroyed body of `height` blocks.
    pub fn emit_debris(&mut self, feet: Vec3, height: f32, colors: &[Vec3]) {
        let size = height.sqrt();
        self.emit_particles(11.0 * size, |rng| {
            let offset = rng.sample_offset(0.4 * size);
            let color = rng.sample_item(colors).copied().unwrap_or_default();
            let width = rng.sample_range(0.1, 0.22) * size;
            let lifetime = rng.sample_range(0.7, 1.3);
            Particle::new(Chunk, feet + offset.with_y(0.3), width, color, lifetime)
                .with_velocity(offset * 5.0 + Vec3::Y * 5.5)
        });
        self.emit_dust(feet, 6.0);
    }

    /// Emits about `amount` dust particles.
    pub fn emit_dust(&mut self, feet: Vec3, amount: f32) {
        self.emit_particles(amount, |rng| {
            let size = rng.sample_range(0.1, 0.22);
            Particle::new(Chunk, feet + Vec3::Y * 0.1, size, decode_rgb(0xaaa49c), 0.4)
                .with_velocity(rng.sample_offset(1.2).with_y(0.6))
                .with_lift(0.5)
        });
    }

    /// Emits rising light around a body of `radius` blocks, for a spawn, a buff or a level-up.
    pub fn emit_halo(&mut self, feet: Vec3, radius: f32, color: Vec3, scale: f32) {
        let ring = Area::from_disc(feet.xz(), radius + 0.7 * scale);
        self.add_stroke(StrokeKind::Wave(ring), color, 0.5 * scale.sqrt());
        let column = StrokeKind::Ray(feet, feet + Vec3::Y * 2.6 * scale, radius * 1.6);
        self.add_stroke(column, color * 0.7, 0.45 * scale);
        self.emit_particles(9.0 * scale, |rng| {
            let position = to_world(ring.get_point(radius + 0.3, rng.sample_signed(1.0)));
            Particle::new(Mote, position, 0.1, color, rng.sample_range(0.5, 1.0))
                .with_velocity(Vec3::Y * rng.sample_range(1.0, 2.5) * scale)
        });
    }
}
