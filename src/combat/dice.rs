//! A portable random number generator, and forced roll results for tests.

use bevy::prelude::*;
use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;
use serde::{Deserialize, Serialize};

/// A random number stream that is identical on every platform.
///
/// Each combatant has one, and each hit splits its own off the attacker's. On spawn, a default
/// value is replaced by a stream split off the combatant's [`Timeline`](super::Timeline), so the streams are
/// distinct and depend only on the seed and the spawn order.
#[derive(Component, Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(
    opaque,
    Component,
    Clone,
    Debug,
    Default,
    PartialEq,
    Serialize,
    Deserialize
)]
#[component(clone_behavior = Ignore)]
pub struct Dice(SplitMix64);

impl Dice {
    /// Returns a key that orders combatants the same way in every run, whatever their entity IDs.
    pub(super) fn get_sort_key(&self) -> u64 {
        self.0.clone().next_u64()
    }

    /// Creates the stream for `seed`.
    pub fn seeded(seed: u64) -> Self {
        // Splitting decorrelates adjacent seeds, and makes seed 0 differ from the default.
        Self(SplitMix64::seed_from_u64(seed)).split()
    }

    /// Advances this stream and returns a new, independent stream.
    #[inline]
    pub fn split(&mut self) -> Self {
        Self(SplitMix64::seed_from_u64(self.0.next_u64()))
    }

    /// Returns a stream that depends on both `self` and `other`, and advances neither.
    #[inline]
    pub(super) fn mix_seeds(&self, other: &Self) -> Self {
        let [own_bits, other_bits] = [self, other].map(|dice| dice.0.clone().next_u64());
        Self(SplitMix64::seed_from_u64(
            own_bits ^ other_bits.rotate_left(32),
        ))
    }

    /// Returns a uniformly distributed number in `0.0..1.0`.
    #[inline]
    pub fn roll_uniform(&mut self) -> f64 {
        self.0.random()
    }

    /// Returns `true` with the probability `chance`. A `chance` of 0 does not advance the stream.
    #[inline]
    pub fn roll_chance(&mut self, chance: f64) -> bool {
        chance > 0.0 && self.roll_uniform() <= chance
    }
}

impl Default for Dice {
    fn default() -> Self {
        Self(SplitMix64::seed_from_u64(0))
    }
}

/// Identifies one of the random rolls of a hit, for [`ForcedDice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect, Serialize, Deserialize)]
pub enum Die {
    /// The hit roll.
    Hit,
    /// The roll for a critical hit.
    Critical,
    /// The roll for an excellent hit.
    Excellent,
    /// The roll to ignore defense.
    IgnoreDefense,
    /// The roll for double damage.
    Double,
    /// The roll for a full block.
    FullBlock,
    /// The roll for a parry.
    Parry,
    /// The roll for a partial block.
    PartialBlock,
    /// The roll to bypass SD.
    ShieldBypass,
    /// The roll for durability loss of a raised shield.
    ShieldWear,
    /// Every proc roll of the attacker and the target.
    Proc,
}

/// The roll results that an [`Attack`](super::Attack) fixes in advance. Other rolls stay random.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
pub struct ForcedDice {
    forced: u16,
    succeeds: u16,
    /// The fixed damage roll of a normal rolled hit, as an offset from the minimum of its range.
    pub roll: Option<u32>,
}

impl ForcedDice {
    /// The hit roll succeeds, the damage roll is the minimum, and every other roll fails.
    pub const PLAIN: Self = Self {
        forced: u16::MAX,
        succeeds: 1 << Die::Hit as u16,
        roll: Some(0),
    };

    /// Returns a copy with the result of `die` fixed to `succeeds`.
    pub const fn with(mut self, die: Die, succeeds: bool) -> Self {
        self.forced |= 1 << die as u16;
        self.succeeds = self.succeeds & !(1 << die as u16) | (succeeds as u16) << die as u16;
        self
    }

    /// Returns a copy with the damage roll fixed to the minimum plus `above_minimum`.
    pub const fn with_roll(self, above_minimum: u32) -> Self {
        Self {
            roll: Some(above_minimum),
            ..self
        }
    }

    #[inline]
    pub(super) fn has_any(&self) -> bool {
        self.forced != 0
    }

    /// Returns the fixed result of `die`, or `None` if it is random.
    #[inline]
    pub fn get(&self, die: Die) -> Option<bool> {
        (self.forced >> die as u16 & 1 == 1).then_some(self.succeeds >> die as u16 & 1 == 1)
    }
}
