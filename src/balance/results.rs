//! Measurement results. Every estimate has a 95% confidence interval.

use serde::{Deserialize, Serialize};

use super::Condition;
use crate::encounter::{Ending, Estimate, Verdict};

/// The measured cells of a [`Plan`](super::Plan).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// Each pair of classes under each condition.
    pub duels: Vec<DuelCell>,
    /// Each class against each [`DpsTarget`] under each condition.
    pub dps: Vec<DpsCell>,
    /// Each skill alone.
    pub skills: Vec<SkillCell>,
    /// Duels between grades of Resonance.
    pub resonance: Vec<ResonanceRow>,
}

/// The statistics of a set of duels, from the first side's perspective.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// The number of duels.
    pub duels: u32,
    /// The fraction of duels won. A draw and a timeout each count as half a win.
    pub win_rate: Estimate,
    /// The mean duration in seconds.
    pub seconds: Estimate,
    /// The number of duels that reached the time limit.
    pub timeouts: u32,
    /// The mean fraction of life plus SD that each side lost. A death counts as 1.
    pub lost: [f64; 2],
}

impl Score {
    pub(super) fn from_endings(endings: &[Ending]) -> Self {
        let count = |verdict| endings.iter().filter(|e| e.verdict == verdict).count() as u32;
        let mean = |field: fn(&Ending) -> f64| Estimate::from_samples(endings.iter().map(field));
        let (duels, timeouts) = (endings.len() as u32, count(Verdict::Timeout));
        let wins =
            f64::from(count(Verdict::Victory)) + f64::from(count(Verdict::Draw) + timeouts) / 2.0;
        Self {
            duels,
            win_rate: Estimate::from_proportion(wins, duels.into()),
            seconds: mean(|ending| ending.seconds),
            timeouts,
            lost: [
                mean(|ending| 1.0 - ending.hero_left).value,
                mean(|ending| 1.0 - ending.enemies_left).value,
            ],
        }
    }

    /// Returns the score from the other side's perspective.
    pub fn swap_sides(&self) -> Self {
        let Estimate { value, low, high } = self.win_rate;
        Self {
            win_rate: Estimate {
                value: 1.0 - value,
                low: 1.0 - high,
                high: 1.0 - low,
            },
            lost: [self.lost[1], self.lost[0]],
            ..self.clone()
        }
    }
}

/// The duels of two classes under one condition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DuelCell {
    /// The level, buffs and gear of both classes.
    pub condition: Condition,
    /// The id of the class that is the level's hero.
    pub a: String,
    /// The id of the opposing class.
    pub b: String,
    /// Duel `n` is [`Lab::duel_level`](super::Lab::duel_level) with the seed `first_seed + n`.
    pub first_seed: u64,
    /// The score from the perspective of `a`.
    pub score: Score,
}

/// The target of a DPS measurement. It is passive for 60 s, and immune to poison as bosses are.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum DpsTarget {
    /// One instance of the lab's `target`.
    One,
    /// Five instances of the lab's `target`, close together.
    Pack,
    /// The boss of this name.
    Boss(String),
}

/// The skills that an autopilot uses: see [`Tactics`](crate::content::Tactics).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rotation {
    /// Skill names, highest priority first.
    pub priority: Vec<String>,
    /// Skill names that are used in sequence, as a combo.
    pub cycle: Vec<String>,
}

/// A character's DPS with the best rotation found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DpsResult {
    /// Damage per second, on all targets together.
    pub dps: Estimate,
    /// The number of fights in the sample.
    pub runs: u32,
    /// The rotation that was used.
    pub rotation: Rotation,
}

/// The DPS of one class on one target under one condition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DpsCell {
    /// The character's level, buffs and gear.
    pub condition: Condition,
    /// The id of the class.
    pub class: String,
    /// The target of the measurement.
    pub quarry: DpsTarget,
    /// The measured DPS and its rotation.
    pub damage: DpsResult,
}

/// One skill used alone on one monster, with its costs and cooldown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SkillCell {
    /// The character's level, buffs and gear.
    pub condition: Condition,
    /// The id of the class.
    pub class: String,
    /// The name of the skill.
    pub skill: String,
    /// Damage per second.
    pub dps: Estimate,
}

/// Every class at one grade of Resonance against every other class at another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResonanceRow {
    /// Level plus Master Level.
    pub level: u32,
    /// The two grades. Grade 0 has no gems.
    pub grades: [u32; 2],
    /// The score from the perspective of the first grade.
    pub score: Score,
}

impl Results {
    /// Returns the DPS cell of `class` on `target` under `condition`.
    pub fn find_dps(
        &self,
        condition: &Condition,
        target: &DpsTarget,
        class: &str,
    ) -> Option<&DpsCell> {
        let mut cells = self.dps.iter();
        cells.find(|cell| {
            cell.condition == *condition && cell.quarry == *target && cell.class == class
        })
    }

    /// Iterates over every class's DPS cell for `condition` and `target`.
    pub fn iter_dps(
        &self,
        condition: &Condition,
        target: &DpsTarget,
    ) -> impl Iterator<Item = &DpsCell> + Clone {
        self.dps
            .iter()
            .filter(move |cell| cell.condition == *condition && cell.quarry == *target)
    }

    /// Returns the relative deviation of `cell` from the mean DPS of all classes: 0.05 is 5% above.
    pub fn compute_deviation(&self, cell: &DpsCell) -> Estimate {
        let peers = self.iter_dps(&cell.condition, &cell.quarry);
        let mean = Estimate::from_samples(peers.map(|peer| peer.damage.dps.value)).value;
        let deviation = |dps: f64| if mean > 0.0 { dps / mean - 1.0 } else { 0.0 };
        let Estimate { value, low, high } = cell.damage.dps;
        let [value, low, high] = [value, low, high].map(deviation);
        Estimate { value, low, high }
    }

    /// Returns the conditions that have a duel or DPS cell, in the order measured.
    pub fn list_conditions(&self) -> Vec<&Condition> {
        let duels = self.duels.iter().map(|cell| &cell.condition);
        collect_distinct(duels.chain(self.dps.iter().map(|cell| &cell.condition)))
    }
}

/// Collects the first occurrence of each of `items`, in order.
pub(super) fn collect_distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        if !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    distinct
}
