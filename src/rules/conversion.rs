//! The fixed conversion between MU's and Elite's points of health and damage.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use super::Damage;

/// How a hit is converted from its attacker's points to its target's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize)]
pub enum Conversion {
    /// Both sides use the same scale.
    #[default]
    None,
    /// An Elite combatant hits one on MU's scale.
    EliteToMu,
    /// A combatant on MU's scale hits an Elite one.
    MuToElite,
}

impl Conversion {
    /// The MU points per Elite point of health or damage.
    pub const MU_POINTS_PER_ELITE_POINT: f64 = 200.0;

    /// Returns the target's points per point of the attacker.
    #[inline]
    pub fn get_rate(self) -> f64 {
        match self {
            Self::None => 1.0,
            Self::EliteToMu => Self::MU_POINTS_PER_ELITE_POINT,
            Self::MuToElite => 1.0 / Self::MU_POINTS_PER_ELITE_POINT,
        }
    }

    /// Converts `damage` to the target's points.
    #[inline]
    pub fn convert_damage(self, damage: &mut Damage) {
        match self {
            Self::None => {}
            Self::EliteToMu => damage.multiply("Elite points to MU points", self.get_rate()),
            Self::MuToElite => damage.multiply("MU points to Elite points", self.get_rate()),
        }
    }
}
