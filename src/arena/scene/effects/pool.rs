//! The live particles and strokes.

use bevy::prelude::*;

use super::{
    Canvas,
    particles::Particle,
    strokes::{Stroke, StrokeKind},
};
use crate::arena::scene::{Presentation, rng::CosmeticRng};

/// Bounded pools of the effects that animate without further input.
#[derive(Resource, Default)]
pub(in crate::arena::scene) struct Effects {
    particles: Vec<Particle>,
    strokes: Vec<Stroke>,
    pub(super) rng: CosmeticRng,
    low_graphics: bool,
}

impl Effects {
    const MAX_PARTICLES: usize = 1500;
    const MAX_STROKES: usize = 400;

    pub fn clear(&mut self) {
        self.particles.clear();
        self.strokes.clear();
    }

    /// Adds about `amount` particles, and fewer as the pool fills, so that overload thins all
    /// effects instead of dropping the newest.
    pub(super) fn emit_particles(
        &mut self,
        amount: f32,
        mut create: impl FnMut(&mut CosmeticRng) -> Particle,
    ) {
        let limit = Self::MAX_PARTICLES / if self.low_graphics { 3 } else { 1 };
        let free_count = limit.saturating_sub(self.particles.len());
        let fraction = (2.0 * free_count as f32 / limit as f32).min(1.0);
        for _ in 0..self.rng.sample_count(amount * fraction).min(free_count) {
            self.particles.push(create(&mut self.rng));
        }
    }

    pub(super) fn add_stroke(&mut self, kind: StrokeKind, color: Vec3, lifetime: f32) {
        if self.strokes.len() < Self::MAX_STROKES {
            self.strokes.push(Stroke {
                kind,
                color,
                age: lifetime * 0.08,
                lifetime,
            });
        }
    }
}

pub(super) fn update_effects(
    time: Res<Time>,
    presentation: Res<Presentation>,
    mut effects: ResMut<Effects>,
    mut canvas: ResMut<Canvas>,
) {
    let seconds = time.delta_secs();
    effects.low_graphics = presentation.low_graphics;
    // Draw before advancing, so that every effect is visible for at least one frame.
    effects.strokes.retain_mut(|stroke| {
        stroke.draw_stroke(&mut canvas, presentation.flashes);
        stroke.age += seconds;
        stroke.age < stroke.lifetime
    });
    effects.particles.retain_mut(|particle| {
        particle.draw_particle(&mut canvas);
        particle.advance_time(seconds)
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{arena::scene::effects::Area, content::VisualStyle};

    #[test]
    fn effect_pools_are_bounded() {
        let mut effects = Effects::default();

        for _ in 0..2000 {
            effects.emit_strike(
                Area::from_disc(Vec2::ZERO, 1000.0),
                VisualStyle::Fire.into(),
            );
        }
        assert!((1000..=Effects::MAX_PARTICLES).contains(&effects.particles.len()));
        assert_eq!(effects.strokes.len(), Effects::MAX_STROKES);
    }
}
