//! The selection of cells to measure, and their sample size.

use serde::{Deserialize, Serialize};

use super::{Condition, Lab, results::collect_distinct};
use crate::content::Diagnostic;
use crate::content::class::{Buffs, Class, GearSet};

/// One kind of measurement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(
    all(feature = "cli", not(target_arch = "wasm32")),
    derive(clap::ValueEnum)
)]
pub enum Part {
    /// Every pair of classes.
    Duels,
    /// Damage per second on one monster.
    Dps,
    /// Damage per second on five monsters.
    Pack,
    /// Damage per second on each boss.
    Bosses,
    /// Each skill alone, on the reference gear.
    Skills,
    /// Duels between grades of Resonance, on the reference gear without buffs.
    Resonance,
}

/// A subset of a [`Lab`] and a sample size. An empty list selects everything in the lab.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plan {
    /// Duels per cell. The other measurements use a fixed fraction of this count.
    pub duels: u32,
    /// The base seed. A cell's seeds depend only on it and the cell, so a subset reproduces the
    /// full plan's results.
    pub seed: u64,
    /// The kinds of measurement.
    pub parts: Vec<Part>,
    /// The levels.
    pub levels: Vec<u32>,
    /// The buff conditions.
    pub buffs: Vec<Buffs>,
    /// The ids of the gear sets.
    pub gear: Vec<String>,
    /// The ids of the classes.
    pub classes: Vec<String>,
    /// If not empty, only duels with one of these classes are simulated, and only their multipliers
    /// are tuned.
    pub involving: Vec<String>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            duels: 1000,
            seed: 0,
            parts: Vec::new(),
            levels: Vec::new(),
            buffs: Vec::new(),
            gear: Vec::new(),
            classes: Vec::new(),
            involving: Vec::new(),
        }
    }
}

fn is_selected<T: PartialEq>(selection: &[T], item: &T) -> bool {
    selection.is_empty() || selection.contains(item)
}

fn select_or_default<'a, T>(selection: &'a [T], default: &'a [T]) -> &'a [T] {
    if selection.is_empty() {
        default
    } else {
        selection
    }
}

impl Plan {
    /// Returns a copy restricted to `condition`.
    pub fn with_condition(&self, condition: &Condition) -> Self {
        Self {
            levels: vec![condition.level],
            buffs: vec![condition.buffs],
            gear: vec![condition.gear.clone()],
            ..self.clone()
        }
    }

    /// Fails if the plan names a class or a gear set that `lab` lacks.
    pub fn validate_classes(&self, lab: &Lab) -> Result<(), Diagnostic> {
        let classes: Vec<_> = lab.roster.iter().map(Class::to_id).collect();
        let gear: Vec<_> = lab.gear.iter().map(GearSet::to_id).collect();
        for (kind, ids, known) in [
            ("class", &self.classes, &classes),
            ("class", &self.involving, &classes),
            ("gear set", &self.gear, &gear),
        ] {
            if let Some(unknown) = ids.iter().find(|name| !known.contains(name)) {
                let error = Diagnostic::error(format!("there is no {kind} `{unknown}`"));
                return Err(error.with_suggestion(unknown, known.iter().map(String::as_str)));
            }
        }
        Ok(())
    }

    /// Returns the plan's distinct conditions. Its levels and buffs need not be among those of
    /// `lab`.
    pub fn list_conditions(&self, lab: &Lab) -> Vec<Condition> {
        let mut conditions = Vec::new();
        for &level in select_or_default(&self.levels, &lab.levels) {
            for &buffs in select_or_default(&self.buffs, &lab.buffs) {
                let sets = lab.gear.iter().map(GearSet::to_id);
                conditions.extend(sets.map(|gear| Condition { level, buffs, gear }));
            }
        }
        conditions.retain(|condition| is_selected(&self.gear, &condition.gear));
        collect_distinct(conditions)
    }

    /// Returns the ids of the selected classes, in the order of `lab.roster`.
    pub fn list_classes(&self, lab: &Lab) -> Vec<String> {
        let ids = lab.roster.iter().map(Class::to_id);
        ids.filter(|id| is_selected(&self.classes, id) || self.involving.contains(id))
            .collect()
    }

    /// Estimates the number of fights, for progress reporting.
    pub(super) fn estimate_fight_count(&self, lab: &Lab) -> u64 {
        let (roster, duels) = (self.list_classes(lab), u64::from(self.duels));
        let pairs = self.list_pairs(&roster).len() as u64 * u64::from(self.has_part(Part::Duels));
        let attackers = roster.len() as u64 * u64::from(self.has_part(Part::Dps));
        self.list_conditions(lab).len() as u64 * (pairs * duels + attackers * duels * 3 / 10)
    }

    pub(super) fn has_part(&self, part: Part) -> bool {
        is_selected(&self.parts, &part)
    }

    pub(super) fn involves_class(&self, class: &String) -> bool {
        is_selected(&self.involving, class)
    }

    /// Returns each selected pair of classes once, as indices into `roster`.
    pub(super) fn list_pairs(&self, roster: &[String]) -> Vec<[usize; 2]> {
        let all = (0..roster.len()).flat_map(|a| (a + 1..roster.len()).map(move |b| [a, b]));
        all.filter(|pair| pair.iter().any(|&side| self.involves_class(&roster[side])))
            .collect()
    }

    /// Returns `share` of `duels`, but at least enough runs for a confidence interval.
    pub(super) fn scale_run_count(&self, share: f64) -> u32 {
        ((f64::from(self.duels) * share) as u32).max(4)
    }
}
