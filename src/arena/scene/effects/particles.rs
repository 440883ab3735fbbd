//! Particle simulation and drawing.

use bevy::prelude::*;

use super::{Canvas, to_glow};
use crate::arena::scene::geometry::{BoxPrimitive, Finish};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ParticleKind {
    /// A streak of light along the velocity.
    Spark,
    /// A point of light with a halo.
    Mote,
    /// A lit cube that tumbles and bounces.
    Chunk,
    /// An emissive cube that shrinks.
    Ember,
}

#[derive(Clone, Copy)]
pub(super) struct Particle {
    kind: ParticleKind,
    position: Vec3,
    velocity: Vec3,
    /// Upward acceleration.
    lift: f32,
    /// The velocity damping, per second.
    drag: f32,
    size: f32,
    /// The start and end colours.
    colors: [Vec3; 2],
    age: f32,
    lifetime: f32,
}

impl Particle {
    pub fn new(kind: ParticleKind, position: Vec3, size: f32, color: Vec3, lifetime: f32) -> Self {
        let (lift, drag) = match kind {
            ParticleKind::Spark => (-10.0, 4.0),
            ParticleKind::Mote => (0.0, 0.0),
            ParticleKind::Chunk => (-22.0, 0.6),
            ParticleKind::Ember => (4.0, 3.0),
        };
        Self {
            kind,
            position,
            velocity: Vec3::ZERO,
            lift,
            drag,
            size,
            colors: [color; 2],
            age: 0.0,
            lifetime,
        }
    }

    pub fn with_velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    pub fn with_lift(self, lift: f32) -> Self {
        Self { lift, ..self }
    }

    pub fn with_end_color(mut self, color: Vec3) -> Self {
        self.colors[1] = color;
        self
    }

    /// Advances the particle by `seconds`, and returns whether it is still alive.
    pub fn advance_time(&mut self, seconds: f32) -> bool {
        self.velocity =
            (self.velocity + Vec3::Y * self.lift * seconds) / (1.0 + self.drag * seconds);
        self.position += self.velocity * seconds;
        if self.position.y < self.size * 0.5 && self.velocity.y < 0.0 {
            self.position.y = self.size * 0.5;
            self.velocity *= vec3(0.55, -0.35, 0.55);
        }
        self.age += seconds;
        self.age < self.lifetime
    }

    pub fn draw_particle(&self, canvas: &mut Canvas) {
        let (position, size, progress) = (self.position, self.size, self.age / self.lifetime);
        let color = self.colors[0].lerp(self.colors[1], progress);
        let fade = 1.0 - progress * progress;
        let (finish, scale) = match self.kind {
            ParticleKind::Spark => {
                let colors = [to_glow(color, 0.2), to_glow(color, 2.0 * fade)];
                return canvas.draw_beam(position - self.velocity * 0.05, position, size, colors);
            }
            ParticleKind::Mote => {
                let strength = fade * (progress * 8.0).min(1.0);
                canvas.draw_halo(position, size * 4.0, to_glow(color, 0.35 * strength));
                return canvas.draw_square(position, size * 0.5, to_glow(color + 0.25, strength));
            }
            ParticleKind::Chunk => (Finish::Clean, (fade * 2.0).min(1.0)),
            ParticleKind::Ember => {
                canvas.draw_halo(position, size * 2.8, to_glow(color, 0.3 * fade));
                (Finish::Glowing, fade)
            }
        };
        let cube = BoxPrimitive::new(position, Vec3::splat(size * scale), finish.with_rgb(color));
        let rotation = Quat::from_scaled_axis(position.zxy() * 2.0 + self.lifetime * 40.0);
        canvas.solids.add_primitive(cube.with_rotation(rotation));
    }
}
