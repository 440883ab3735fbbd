//! Stat points and the Master Level limit.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use crate::rules::Attributes;

/// The Master Level at which the master tree and the enhance tree are complete.
pub const MAX_MASTER_LEVEL: u32 = 600;

/// A number of points for each of the five stats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct StatPoints {
    /// Strength points; `S` in formulas.
    #[reflect(@0.0..=100000.0_f64)]
    pub strength: u32,
    /// Agility points; `A` in formulas.
    #[reflect(@0.0..=100000.0_f64)]
    pub agility: u32,
    /// Vitality points; `V` in formulas.
    #[reflect(@0.0..=100000.0_f64)]
    pub vitality: u32,
    /// Energy points; `E` in formulas.
    #[reflect(@0.0..=100000.0_f64)]
    pub energy: u32,
    /// Command points; `C` in formulas.
    #[reflect(@0.0..=100000.0_f64)]
    pub command: u32,
}

impl StatPoints {
    /// The display names of the stats, in the order of [`Self::to_array`].
    pub const NAMES: [&str; 5] = ["Strength", "Agility", "Vitality", "Energy", "Command"];

    /// Returns the points in the order of [`Self::NAMES`].
    pub fn to_array(self) -> [u32; 5] {
        [
            self.strength,
            self.agility,
            self.vitality,
            self.energy,
            self.command,
        ]
    }

    /// Returns the saturating sum of the five stats.
    pub fn get_total(self) -> u32 {
        self.to_array().into_iter().fold(0, u32::saturating_add)
    }

    pub(crate) fn from_fn(value: impl FnMut(usize) -> u32) -> Self {
        let [strength, agility, vitality, energy, command] = std::array::from_fn(value);
        Self {
            strength,
            agility,
            vitality,
            energy,
            command,
        }
    }

    pub(super) fn zip_with(self, other: Self, join: impl Fn(u32, u32) -> u32) -> Self {
        Self::from_fn(|stat| join(self.to_array()[stat], other.to_array()[stat]))
    }

    /// Distributes `points` with these values as weights. The largest weight gets the remainder.
    pub(super) fn distribute_points(self, points: u32) -> Self {
        let (weights, total) = (self.to_array(), u64::from(self.get_total()));
        if total == 0 {
            return Self::default();
        }
        let shares = weights.map(|weight| (u64::from(points) * u64::from(weight) / total) as u32);
        let rest = points.saturating_sub(shares.into_iter().fold(0, u32::saturating_add));
        let largest = (0..5).rev().max_by_key(|&stat| weights[stat]);
        Self::from_fn(|stat| shares[stat] + if Some(stat) == largest { rest } else { 0 })
    }

    pub(super) fn to_attributes(self, level: u32) -> Attributes {
        let [strength, agility, vitality, energy, command] = self.to_array().map(f64::from);
        Attributes {
            level: level.into(),
            strength,
            agility,
            vitality,
            energy,
            command,
        }
    }
}
