//! The animation of a number over its lifetime.

use std::f32::consts::TAU;

use bevy::prelude::*;

/// The distance that a number rises, in logical pixels. It is equal for all kinds, so numbers that
/// start apart never overlap.
const RISE_DISTANCE: f32 = 56.0;
/// The fraction of its lifetime for which a number is opaque.
const OPAQUE_FRACTION: f32 = 0.72;

/// The animation that a number plays as it rises.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// Shrinks from 1.25 times its size.
    Steady,
    /// Shrinks from 1.8 times its size.
    Punch,
    /// Grows and shrinks twice.
    Pulse,
    /// Oscillates horizontally, fast and briefly.
    Shake,
    /// Oscillates horizontally, slowly and continuously.
    Sway,
    /// Expands horizontally, like a card that turns to the front.
    Flip,
}

impl Motion {
    /// Returns the horizontal offset in logical pixels and the scale, `seconds` after the start.
    pub(super) fn sample_transform(self, seconds: f32) -> (f32, Vec2) {
        let remaining = |duration: f32| (1.0 - seconds / duration).max(0.0);
        let wave = |per_second: f32| (seconds * per_second * TAU).sin();
        let scaled = |by: f32| (0.0, Vec2::splat(1.0 + by));
        match self {
            Self::Steady => scaled(0.25 * remaining(0.12)),
            Self::Punch => scaled(0.8 * remaining(0.2).powi(2)),
            Self::Pulse if seconds < 0.4 => scaled(0.3 * wave(2.5).abs()),
            Self::Pulse => scaled(0.0),
            Self::Shake => (6.0 * remaining(0.35) * wave(11.0), Vec2::ONE),
            Self::Sway => (6.0 * wave(1.5), Vec2::ONE),
            Self::Flip => (0.0, Vec2::new(1.0 - 0.8 * remaining(0.18), 1.0)),
        }
    }
}

/// Returns the rise in logical pixels at the fraction `progress` of the lifetime.
pub(super) fn get_rise_offset(progress: f32) -> f32 {
    RISE_DISTANCE * progress
}

/// Returns the opacity at the fraction `progress` of the lifetime.
pub(super) fn get_opacity(progress: f32) -> f32 {
    ((1.0 - progress) / (1.0 - OPAQUE_FRACTION)).clamp(0.0, 1.0)
}
