//! Melee charge and the autoclick throttle.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::clock::INSTANT;
use crate::rules::elite::{EliteRules, compute_melee_charge};

/// A player's melee charge. A swing scales with the time since the last hit; the first is full.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
pub struct Charge {
    /// The [`Timeline`](super::Timeline) time of the last main melee hit. Sweeps and empty swings do not update it.
    pub last_hit: Option<f64>,
    /// The [`Timeline`](super::Timeline) time until which the autoclick throttle rejects melee hits.
    pub throttled_until: f64,
    recent: SmallVec<[f64; 5]>,
}

impl Charge {
    /// Returns the charge, from 0 to 1, that a hit would have at the time `now`.
    #[inline]
    pub fn compute_level(&self, now: f64, attacks_per_second: f64) -> f64 {
        self.last_hit.map_or(1.0, |last| {
            compute_melee_charge(now - last, attacks_per_second)
        })
    }

    /// Records a hit and returns its charge, or `None` if the throttle rejects it.
    #[inline]
    pub(super) fn record_hit(
        &mut self,
        now: f64,
        attacks_per_second: f64,
        rules: &EliteRules,
    ) -> Option<f64> {
        if rules.throttle {
            if now + INSTANT < self.throttled_until {
                return None;
            }
            self.recent.retain(|hit| now - *hit < 1.0 - INSTANT);
            if self.recent.len() >= rules.throttle_hits_per_second as usize {
                self.throttled_until = now + rules.throttle_seconds;
                self.recent.clear();
                return None;
            }
            self.recent.push(now);
        }
        let level = self.compute_level(now, attacks_per_second);
        self.last_hit = Some(now);
        Some(level)
    }
}
