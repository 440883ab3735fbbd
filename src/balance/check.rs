//! The comparison of measured results with their goals.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Condition, DpsCell, DpsTarget, DuelCell, Goals, Lab, Language, Results, localize};
use crate::{content::document::to_title_case, encounter::Estimate};

impl Goals {
    /// Returns the checks of `results`: two for each duel cell, then one for each DPS cell.
    pub fn check_results(&self, lab: &Lab, results: &Results) -> Vec<Check> {
        let (duels, dps) = (results.duels.iter(), results.dps.iter());
        let duels = duels.flat_map(|cell| self.check_duel(lab, cell));
        let dps = dps.map(|cell| self.check_dps(lab, results, cell));
        duels.chain(dps).collect()
    }

    /// Returns the checks of `results` that miss their goal, worst first.
    pub fn misses(&self, lab: &Lab, results: &Results) -> Vec<Check> {
        let mut misses = self.check_results(lab, results);
        misses.retain(|check| !check.is_met());
        misses.sort_by(Check::cmp_worst_first);
        misses
    }

    /// Returns the checks of the win rate and the duration of `cell`.
    pub fn check_duel(&self, lab: &Lab, cell: &DuelCell) -> [Check; 2] {
        let most = self.win_rate[usize::from(!lab.is_reference(&cell.condition.gear))];
        let check = |subject: fn(String) -> Subject, value, allowed| Check {
            condition: cell.condition.clone(),
            class: cell.a.clone(),
            subject: subject(cell.b.clone()),
            value,
            allowed,
        };
        [
            check(Subject::WinRate, cell.score.win_rate, [1.0 - most, most]),
            check(Subject::Seconds, cell.score.seconds, self.seconds),
        ]
    }

    /// Returns the check of the deviation of `cell` from the mean DPS in `results`.
    pub fn check_dps(&self, lab: &Lab, results: &Results, cell: &DpsCell) -> Check {
        let limits = match cell.quarry {
            DpsTarget::One => self.dps,
            DpsTarget::Pack => self.pack_dps,
            DpsTarget::Boss(_) => self.boss_dps,
        };
        let most = limits[usize::from(!lab.is_reference(&cell.condition.gear))];
        Check {
            condition: cell.condition.clone(),
            class: cell.class.clone(),
            subject: Subject::Dps(cell.quarry.clone()),
            value: results.compute_deviation(cell),
            allowed: [-most, most],
        }
    }
}

/// The quantity that a [`Check`] measures.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Subject {
    /// The win rate against the class with this id.
    WinRate(String),
    /// The mean duration in seconds of duels against the class with this id.
    Seconds(String),
    /// The relative deviation of DPS on this target from the mean of all classes.
    Dps(DpsTarget),
}

/// One measured value and the range that its goal allows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    /// The level, buffs and gear of the measurement.
    pub condition: Condition,
    /// The id of the measured class.
    pub class: String,
    /// The measured quantity.
    pub subject: Subject,
    /// The measured value, with its 95% confidence interval.
    pub value: Estimate,
    /// The minimum and maximum that the goal allows.
    pub allowed: [f64; 2],
}

impl Check {
    /// Whether the value is within the goal.
    pub fn is_met(&self) -> bool {
        (self.allowed[0]..=self.allowed[1]).contains(&self.value.value)
    }

    /// Whether the whole confidence interval is outside the goal.
    pub fn is_certainly_missed(&self) -> bool {
        self.value.high < self.allowed[0] || self.value.low > self.allowed[1]
    }

    /// Returns how far the value is outside the goal, in the value's unit; negative if it is
    /// inside.
    pub fn compute_excess(&self) -> f64 {
        (self.allowed[0] - self.value.value).max(self.value.value - self.allowed[1])
    }

    /// Whether the miss is smaller than the confidence interval, and so may be sampling noise.
    pub(super) fn is_narrowly_missed(&self) -> bool {
        !self.is_met() && self.compute_excess() < 2.0 * self.value.get_margin()
    }

    /// Returns the distance from the centre of the goal: 0 at the centre, 1 at either limit.
    pub fn normalize_error(&self) -> f64 {
        let [least, most] = self.allowed;
        (2.0 * self.value.value - least - most).abs() / (most - least)
    }

    /// Orders checks by descending [`normalize_error`](Self::normalize_error).
    pub(super) fn cmp_worst_first(&self, other: &Self) -> std::cmp::Ordering {
        other.normalize_error().total_cmp(&self.normalize_error())
    }

    /// Formats the value, its goal and its condition in `language`.
    pub fn format_description(&self, language: Language) -> String {
        let (class, [least, most]) = (to_title_case(&self.class), self.allowed);
        let (value, margin) = (self.value.value, self.value.get_margin());
        let (percent, spread) = (value * 100.0, margin * 100.0);
        let limit = (most * 1000.0).round() / 10.0;
        let condition = self.condition.format_description(language);
        match &self.subject {
            Subject::WinRate(other) => {
                let (winner, loser) = match value < 0.5 {
                    true => (to_title_case(other), class),
                    false => (class, to_title_case(other)),
                };
                let rate = format!("{:.1}% ± {spread:.1}", percent.max(100.0 - percent));
                localize!(
                    language,
                    "{winner} wins {rate} against {loser} (goal: at most {limit}%) at {condition}",
                    "{winner} gana el {rate} contra {loser} (meta: como máximo {limit}%) en {condition}",
                    "{winner} vence {rate} contra {loser} (meta: no máximo {limit}%) no {condition}",
                )
            }
            Subject::Seconds(other) => {
                let (other, length) = (to_title_case(other), format!("{value:.1} s ± {margin:.1}"));
                let [least, most] = [least, most].map(|limit| (limit * 1000.0).round() / 1000.0);
                localize!(
                    language,
                    "{class} against {other} lasts {length} (goal: {least} to {most} s) at {condition}",
                    "{class} contra {other} dura {length} (meta: de {least} a {most} s) en {condition}",
                    "{class} contra {other} dura {length} (meta: de {least} a {most} s) no {condition}",
                )
            }
            Subject::Dps(target) => {
                let target = match target {
                    DpsTarget::One => {
                        localize!(language, "one monster", "un monstruo", "um monstro")
                    }
                    DpsTarget::Pack => language.describe_pack(),
                    DpsTarget::Boss(name) => name.clone(),
                };
                let deviation = format!("{percent:+.1}% ± {spread:.1}");
                localize!(
                    language,
                    "{class} on {target} is {deviation} from the mean (goal: within {limit}%) at {condition}",
                    "{class} contra {target} está a {deviation} de la media (meta: hasta {limit}%) en {condition}",
                    "{class} contra {target} está a {deviation} da média (meta: até {limit}%) no {condition}",
                )
            }
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.format_description(Language::English))
    }
}
