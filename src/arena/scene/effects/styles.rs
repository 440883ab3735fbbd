//! The particles and strokes of each [`VisualStyle`].

use bevy::prelude::*;

use super::particles::{Particle, ParticleKind};
use super::{Area, Effects, area::HalfWidth, strokes::StrokeKind};
use crate::arena::scene::{geometry::to_linear, rng::CosmeticRng, to_world};
use crate::content::{Visual, VisualStyle};

/// A [`Visual`] with its colour in linear RGB.
#[derive(Clone, Copy)]
pub struct EffectStyle {
    pub style: VisualStyle,
    pub color: Vec3,
}

impl From<&Visual> for EffectStyle {
    fn from(visual: &Visual) -> Self {
        let (style, color) = (visual.style, to_linear(visual.resolve_color()));
        Self { style, color }
    }
}

impl From<VisualStyle> for EffectStyle {
    fn from(style: VisualStyle) -> Self {
        Self::from(&Visual::from(style))
    }
}

impl EffectStyle {
    /// Returns whether the style is a weapon's, as opposed to a spell's.
    pub fn is_physical(self) -> bool {
        use VisualStyle::*;
        matches!(self.style, Slash | Arrow | Bolt | Bullet)
    }

    /// Returns whether a strike of this style scorches the floor and shakes the camera fully.
    pub fn is_heavy(self) -> bool {
        use VisualStyle::*;
        matches!(self.style, Fire | Earth | Lightning)
    }

    /// Creates one particle of this style with a random velocity proportional to `speed`.
    fn create_particle(self, at: Vec3, speed: f32, scale: f32, rng: &mut CosmeticRng) -> Particle {
        use {ParticleKind::*, VisualStyle::*};
        let (color, size, life) = (
            self.color,
            rng.sample_range(0.6, 1.3),
            rng.sample_range(0.7, 1.3),
        );
        let velocity = (rng.sample_offset(1.0) + Vec3::Y * 0.7) * speed;
        let create = |kind, width: f32, color, seconds: f32, speed_factor: f32| {
            Particle::new(kind, at, width * scale * size, color, seconds * life)
                .with_velocity(velocity * speed_factor)
        };
        match self.style {
            Fire => {
                let tint = 1.1 * (color + 0.25).min(Vec3::ONE).powf(0.4);
                let start = color.powf(0.6 * life.powi(3)) * tint;
                create(Ember, 0.26, start, 0.55, 1.0).with_end_color(color.powf(1.7) * 0.6)
            }
            Poison => create(Ember, 0.17, color * 0.7 / life, 0.8, 1.0)
                .with_end_color(color * 0.15)
                .with_lift(2.0),
            Shadow => {
                create(Ember, 0.22, color * (life - 0.6), 0.7, 1.0).with_end_color(color * 0.02)
            }
            Ice => create(Chunk, 0.15, color + 0.2, 0.6, 1.0).with_lift(-9.0),
            Earth => create(Chunk, 0.22, color * 0.6 * size, 0.8, 1.3),
            Holy | Arcane => create(Mote, 0.1, color, 0.6, 0.5).with_lift(3.0),
            Slash | Lightning | Arrow | Bolt | Bullet => create(Spark, 0.07, color, 0.3, 2.0),
        }
    }
}

impl Effects {
    /// Emits the effects of a strike that lands on `area`.
    pub fn emit_strike(&mut self, area: Area, look: EffectStyle) {
        let (color, size) = (look.color, area.compute_area());
        let is_line = matches!(area.half_width, HalfWidth::Blocks(_)) && area.near >= 0.0;
        if !(is_line && look.is_physical()) {
            self.add_stroke(StrokeKind::Wave(area), color, 0.42);
        }
        match area.half_width {
            HalfWidth::Blocks(half_width) if is_line => {
                let [from, to] = [0.4, area.far * 1.2].map(|along| area.get_axis_point(along, 1.0));
                let bolt = StrokeKind::Lightning(from, from.lerp(to, 0.83));
                let ray = StrokeKind::Ray(from, to, half_width.clamp(0.25, 1.0));
                match look.style {
                    VisualStyle::Lightning => self.add_stroke(bolt, color, 0.3),
                    VisualStyle::Ice | VisualStyle::Earth => {}
                    _ => self.add_stroke(ray, color, 0.32),
                }
            }
            _ if look.style == VisualStyle::Slash && area.near >= 0.0 => {
                self.emit_swing(area, 0.9, 1.0, color);
            }
            _ if area.near == 0.0 => {
                let distance = if area.is_round() { 0.0 } else { area.far / 2.0 };
                let center = area.get_axis_point(distance, 1.0);
                let radius = (size.sqrt() * 0.5).min(3.0);
                self.add_stroke(StrokeKind::Flash(center, radius), color, 0.25);
                if look.is_heavy() {
                    let scorch = StrokeKind::Scorch(center.xz(), radius * 1.4);
                    self.add_stroke(scorch, color * 0.01, 3.0);
                }
            }
            _ => {}
        }
        self.emit_eruptions(area, look, (size * 0.8).clamp(1.0, 30.0));
        let is_sparse = look.is_physical() || look.style == VisualStyle::Fire;
        let amount = (6.0 + size * 3.0).min(110.0) * if is_sparse { 0.4 } else { 1.0 };
        self.emit_particles(amount, |rng| {
            look.create_particle(to_world(area.sample_point(rng)).with_y(0.2), 3.6, 1.3, rng)
        });
    }

    /// Emits the effects of a persistent zone for a time step of `seconds`.
    pub fn emit_zone(&mut self, area: Area, look: EffectStyle, seconds: f32) {
        let amount = (4.0 + area.compute_area() * 3.0).min(100.0) * seconds;
        self.emit_eruptions(area, look, amount * 0.25);
        self.emit_particles(amount, |rng| {
            look.create_particle(to_world(area.sample_point(rng)), 2.0, 1.1, rng)
        });
    }

    /// Emits about `amount` vertical strokes in `area`, if the style has any.
    fn emit_eruptions(&mut self, area: Area, look: EffectStyle, amount: f32) {
        use {
            StrokeKind::{Flame, Ray, Spike},
            VisualStyle::*,
        };
        let amount = match look.style {
            Lightning => amount.min(amount * 0.15 + 1.0),
            Holy | Arcane | Shadow => amount * 0.4,
            Fire => amount * 1.5,
            _ => amount,
        };
        let color = look.color * if look.style == Earth { 0.5 } else { 1.0 };
        for _ in 0..self.rng.sample_count(amount) {
            let base = to_world(area.sample_point(&mut self.rng));
            let up = (Vec3::Y + self.rng.sample_offset(0.35)) * self.rng.sample_range(0.7, 1.4);
            let lifetime = self.rng.sample_range(0.5, 0.8);
            let (kind, lifetime) = match look.style {
                Ice => (Spike(base, base + up * 1.2, 0.25), lifetime),
                Fire => (Flame(base, up.y * 1.5), lifetime * 0.8),
                Earth => (Spike(base, base + up, 0.0), lifetime),
                Lightning => (StrokeKind::Lightning(base + up + Vec3::Y * 6.0, base), 0.26),
                Holy | Arcane | Shadow => (Ray(base, base.with_y(up.y * 3.5), 0.3), lifetime),
                Arrow | Bolt if area.is_round() => {
                    (Ray(base, base + vec3(-0.6, 3.0, 0.0), 0.1), lifetime * 0.5)
                }
                _ => return,
            };
            self.add_stroke(kind, color, lifetime);
        }
    }

    /// Emits a ray or a lightning bolt between `from` and `to`.
    pub fn emit_link(&mut self, from: Vec3, to: Vec3, look: EffectStyle) {
        let kind = match look.style {
            VisualStyle::Lightning => StrokeKind::Lightning(from, to),
            _ => StrokeKind::Ray(to, from, if look.is_physical() { 0.12 } else { 0.32 }),
        };
        self.add_stroke(kind, look.color, 0.28);
        self.emit_burst(to, look);
    }

    /// Emits the impact of a projectile or a spell.
    pub fn emit_burst(&mut self, center: Vec3, look: EffectStyle) {
        if !look.is_physical() {
            self.add_stroke(StrokeKind::Flash(center, 1.0), look.color, 0.2);
        }
        self.emit_particles(9.0, |rng| look.create_particle(center, 3.0, 1.0, rng));
    }

    /// Emits about `amount` slow particles within `radius` of `center`, as for a trail or an aura.
    pub fn emit_trail(&mut self, center: Vec3, radius: f32, look: EffectStyle, amount: f32) {
        self.emit_particles(amount, |rng| {
            look.create_particle(center + rng.sample_offset(radius), 0.6, 0.75, rng)
        });
    }
}
