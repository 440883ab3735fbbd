//! Display data shared by the HTML report and the arena's balance panel.

use super::{Check, Condition, DpsTarget, DuelCell, Lab, Part, Plan, Results, Score};
use crate::content::Character;
use crate::encounter::{Estimate, Runner};

/// The duels of two classes, from the perspective of the first.
#[derive(Clone, Debug)]
pub struct Matchup<'a> {
    /// The measured cell, in which either class may be `a`.
    pub cell: &'a DuelCell,
    /// The score of the first class.
    pub score: Score,
    /// Whether the win rate and the duration are within the goals.
    pub is_met: bool,
}

impl Matchup<'_> {
    /// Returns the RGB heat map colour: grey at a win rate of 50%, blue above and red below.
    pub fn compute_color(&self) -> [u8; 3] {
        const EVEN: [f64; 3] = [58.0, 54.0, 68.0];
        let advantage = (self.score.win_rate.value - 0.5) / 0.25;
        let full = if advantage > 0.0 {
            [30.0, 110.0, 200.0]
        } else {
            [190.0, 62.0, 40.0]
        };
        [0, 1, 2].map(|at| (EVEN[at] + (full[at] - EVEN[at]) * advantage.abs().min(1.0)) as u8)
    }

    /// Formats the win rate and the mean duration. The rounded rates of both sides sum to 100%.
    pub fn format_labels(&self) -> [String; 2] {
        let advantage = ((self.score.win_rate.value - 0.5) * 100.0 * (1.0 + 1e-9)).round();
        [
            format!("{}%", 50.0 + advantage),
            format!("{:.1} s", self.score.seconds.value),
        ]
    }

    /// Formats the score with its margins of error, given the class names `first` and `second`.
    pub fn format_description(&self, first: &str, second: &str) -> String {
        let (duels, win_rate, seconds) =
            (self.score.duels, self.score.win_rate, self.score.seconds);
        format!(
            "{first} wins {:.1}% ± {:.1} of {duels} duels against {second}, in {:.1} s ± {:.1}",
            win_rate.value * 100.0,
            win_rate.get_margin() * 100.0,
            seconds.value,
            seconds.get_margin(),
        )
    }
}

/// One class's damage per second.
#[derive(Clone, Debug)]
pub struct DpsBar {
    /// The measured damage per second.
    pub dps: Estimate,
    /// The deviation from the mean of all classes, and its goal.
    pub check: Check,
}

impl DpsBar {
    /// Returns the bar's length from 0 to 1, where 0.5 is the mean of all classes.
    pub fn compute_length(&self) -> f64 {
        ((1.0 + self.check.value.value) / 2.0).clamp(0.0, 1.0)
    }

    /// Formats the DPS and its deviation from the mean.
    pub fn format_labels(&self) -> [String; 2] {
        [
            format!("{:.0} ± {:.0}", self.dps.value, self.dps.get_margin()),
            format!("{:+.1}%", self.check.value.value * 100.0),
        ]
    }
}

impl Lab {
    /// The column names of [`format_adjustments`](Self::format_adjustments).
    pub const ADJUSTMENTS: [&str; 5] = [
        "To monsters",
        "To extra targets",
        "To 1000 defense",
        "To players",
        "From players",
    ];

    /// Measures the duels and DPS of `plan` without adjustments, on a tenth of its sample, which
    /// suffices for such large differences.
    pub async fn measure_untuned(&self, plan: &Plan, runner: &Runner) -> Results {
        let mut parts = vec![Part::Duels, Part::Dps, Part::Pack, Part::Bosses];
        parts.retain(|part| plan.has_part(*part));
        if parts.is_empty() {
            return Results::default();
        }
        let plan = Plan {
            duels: plan.scale_run_count(0.1),
            parts,
            ..plan.clone()
        };
        self.without_adjustments()
            .measure_single_pass(&plan, runner)
            .await
    }

    /// Returns the duels of `first` against `second` under `condition`, if `results` has them.
    pub fn find_matchup<'a>(
        &self,
        results: &'a Results,
        condition: &Condition,
        first: &str,
        second: &str,
    ) -> Option<Matchup<'a>> {
        let is_pair = |cell: &&DuelCell| {
            let sides = [cell.a.as_str(), &cell.b];
            cell.condition == *condition && (sides == [first, second] || sides == [second, first])
        };
        let cell = results.duels.iter().find(is_pair)?;
        Some(Matchup {
            cell,
            score: if cell.a == first {
                cell.score.clone()
            } else {
                cell.score.swap_sides()
            },
            is_met: self.goals.check_duel(self, cell).iter().all(Check::is_met),
        })
    }

    /// Returns the DPS of `class` on `target` under `condition`, if `results` has it.
    pub fn find_dps_bar(
        &self,
        results: &Results,
        condition: &Condition,
        target: &DpsTarget,
        class: &str,
    ) -> Option<DpsBar> {
        let cell = results.find_dps(condition, target, class)?;
        Some(DpsBar {
            dps: cell.damage.dps,
            check: self.goals.check_dps(self, results, cell),
        })
    }

    /// Returns the display name of `target`.
    pub fn get_target_name<'a>(&'a self, target: &'a DpsTarget) -> &'a str {
        match target {
            DpsTarget::One => &self.target.name,
            DpsTarget::Pack => "Five of them",
            DpsTarget::Boss(name) => name,
        }
    }

    /// Formats the damage multipliers of `class` under `condition`, except those of single
    /// matchups.
    pub fn format_adjustments(&self, class: &str, condition: &Condition) -> [String; 5] {
        let mut character = Character::default();
        character.set_total_level(condition.level);
        let row = self
            .table
            .resolve_row(class, condition.buffs, character.master_level);
        [
            row.to_monsters,
            row.to_extra_targets,
            row.to_armored,
            row.to_players,
            row.from_players,
        ]
        .map(|multiplier| format!("× {multiplier:.3}"))
    }

    /// Returns a column header for `class`: its initials, or its first three letters.
    pub fn abbreviate_class(&self, class: &str) -> String {
        let name = self.get_class_name(class);
        let initials = name
            .split_whitespace()
            .flat_map(|word| word.chars().take(1));
        match name.contains(' ') {
            true => initials.collect(),
            false => name.chars().take(3).collect(),
        }
    }
}
