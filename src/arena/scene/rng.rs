//! Random numbers for cosmetic effects. They are independent of the combat RNG, so they never
//! change an outcome.

use std::f32::consts::TAU;

use bevy::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub(in crate::arena) struct CosmeticRng(Xoshiro256PlusPlus);

impl Default for CosmeticRng {
    fn default() -> Self {
        Self::new(0)
    }
}

impl CosmeticRng {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn sample_range(&mut self, low: f32, high: f32) -> f32 {
        low.lerp(high, self.0.random())
    }

    /// Returns a value from `-extent` to `extent`.
    pub fn sample_signed(&mut self, extent: f32) -> f32 {
        self.sample_range(-extent, extent)
    }

    pub fn sample_bool(&mut self, probability: f32) -> bool {
        self.0.random::<f32>() < probability
    }

    /// Rounds `amount` stochastically, so that the mean result is `amount`.
    pub fn sample_count(&mut self, amount: f32) -> usize {
        (amount + self.0.random::<f32>()) as usize
    }

    pub fn sample_item<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.sample_range(0.0, items.len() as f32) as usize)
    }

    /// Returns a point in the cube of half size `extent`.
    pub fn sample_offset(&mut self, extent: f32) -> Vec3 {
        vec3(
            self.sample_signed(extent),
            self.sample_signed(extent),
            self.sample_signed(extent),
        )
    }

    /// Returns a point in the rectangle of `half_size`.
    pub fn sample_point(&mut self, half_size: Vec2) -> Vec2 {
        vec2(
            self.sample_signed(half_size.x),
            self.sample_signed(half_size.y),
        )
    }

    pub fn sample_yaw(&mut self) -> Quat {
        Quat::from_rotation_y(self.sample_range(0.0, TAU))
    }
}
