//! The bounds on a fight's memory and on the work of one tick.
//!
//! A level's counts are each validated, but their products are not. Whatever exceeds a bound is
//! dropped, and the bound is recorded so that every output can name it.

use core::fmt;

use serde::{Deserialize, Serialize};

use super::{state::EncounterData, turn::Turn};
use crate::combat::{Stat, TriggerLimitReached};

/// A resource bound of a fight. If a fight reaches one, the excess is dropped or clamped, so the
/// result differs from what the level describes.
///
/// It displays as a noun phrase with its value, such as `50,000 fighters`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Limit {
    /// Living fighters. Further ones do not arrive.
    Fighters,
    /// Living fighters from summons that can repeat (an ability, or the triggers `Hit` and
    /// `Global`), with all that those summon. Further ones do not arrive.
    Summons,
    /// Strikes that are scheduled, telegraphed or lingering. Further ones are dropped.
    Zones,
    /// Projectiles in flight. Further ones are dropped.
    Projectiles,
    /// Pending circles of bonuses' `Area` effects. Further ones are dropped.
    Bursts,
    /// Hits and inflicted statuses in one tick. Further ones are dropped.
    HitsPerTick,
    /// Tests of one shape or projectile against one fighter, in one tick. Further strikes are
    /// dropped.
    ShapeTestsPerTick,
    /// Uses of an ability per second by one fighter. A faster pace is clamped.
    UsesPerSecond,
    /// The multiplier on a fighter's attack speed. A higher one is clamped.
    Haste,
    /// The Elite level of an endless level's enemies. A higher one is clamped.
    EnemyLevel,
    /// Triggers that fire each other in a chain, or 100,000 at once. Further ones do not fire.
    TriggerChain,
}

impl Limit {
    /// Returns the numeric value of this limit.
    pub const fn get_value(self) -> usize {
        match self {
            Self::Fighters => 50_000,
            Self::Summons => 5_000,
            Self::Zones | Self::Projectiles | Self::Bursts => 250_000,
            Self::HitsPerTick => 500_000,
            Self::ShapeTestsPerTick => 100_000_000,
            Self::UsesPerSecond => 200,
            Self::Haste => Stat::AttackSpeed.get_limits()[1] as usize,
            Self::TriggerChain => TriggerLimitReached::MAX_DEPTH as usize,
            Self::EnemyLevel => 1_000,
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut value = self.get_value().to_string();
        for index in (1..value.len()).rev().skip(2).step_by(3) {
            value.insert(index, ',');
        }
        let unit = match self {
            Self::Fighters => "fighters",
            Self::Summons => "living summons",
            Self::Zones => "pending or lingering strikes",
            Self::Projectiles => "projectiles in flight",
            Self::Bursts => "pending area effects of bonuses",
            Self::HitsPerTick => "hits in one tick",
            Self::ShapeTestsPerTick => "shape tests in one tick",
            Self::UsesPerSecond => "ability uses per second by one fighter",
            Self::TriggerChain => "triggers in a chain",
            Self::Haste => "times the base attack speed",
            Self::EnemyLevel => "levels for an endless level's enemies",
        };
        formatter.pad(&format!("{value} {unit}"))
    }
}

/// The work requested in the current tick.
#[derive(Default)]
pub(super) struct TickWork {
    pub hit_count: usize,
    shape_test_count: usize,
}

impl EncounterData {
    /// Returns whether `count` is within `limit`, and records `limit` if it is not.
    #[inline]
    pub fn check_limit(&mut self, limit: Limit, count: usize) -> bool {
        let is_within = count <= limit.get_value();
        if !is_within {
            self.record_limit(limit);
        }
        is_within
    }

    #[cold]
    pub fn record_limit(&mut self, limit: Limit) {
        if let Err(index) = self.reached_limits.binary_search(&limit) {
            self.reached_limits.insert(index, limit);
        }
    }

    /// Adds `count` hits or statuses to this tick's work, and returns whether they fit.
    #[inline]
    pub fn reserve_hits(&mut self, count: usize) -> bool {
        self.work.hit_count = self.work.hit_count.saturating_add(count);
        self.check_limit(Limit::HitsPerTick, self.work.hit_count)
    }
}

impl Turn<'_, '_, '_> {
    /// Adds the tests of `shape_count` shapes against all that `team` can hit to this tick's work,
    /// and returns whether they fit.
    #[inline]
    pub(super) fn reserve_shape_tests(&mut self, shape_count: usize, team: u32) -> bool {
        let friendly_fire = self.rules().friendly_fire;
        let teams = self.state.teams.iter();
        let hittable_teams = teams.filter(|other| friendly_fire || other.0 != team);
        let fighter_count: usize = hittable_teams.map(|other| other.1.len()).sum();
        let total = (self.state.work.shape_test_count).saturating_add(shape_count * fighter_count);
        self.state.work.shape_test_count = total;
        self.state.check_limit(Limit::ShapeTestsPerTick, total)
    }
}
