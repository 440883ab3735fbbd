//! Damage and deaths by source, aggregated over runs.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::encounter::{DamageSource, Finished, HitTotals, Limit, Scenario};

/// The damage statistics of one attack of one attacker, over the runs of a forecast.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DamageRow {
    /// The attacker's name.
    pub who: String,
    /// The attack's name.
    pub attack: String,
    /// The mean damage per run, including overkill.
    pub damage: f64,
    /// The attack's fraction of the total damage dealt or taken.
    pub share: f64,
    /// The mean number of landed hits per run.
    pub hits: f64,
    /// The fraction of attempts that landed. A dodged hit counts as an attempt.
    pub landed: f64,
    /// The fraction of attempts that the target dodged.
    pub dodged: f64,
}

/// One cause of the hero's death, over the runs of a forecast.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DeathRow {
    /// The name of the attacker that dealt the killing hit.
    pub who: String,
    /// The attack's name.
    pub attack: String,
    /// The number of runs with this cause of death.
    pub runs: usize,
    /// The fraction of the hero's deaths with this cause.
    pub share: f64,
}

/// The attacker and attack names. Fighters with equal names are aggregated.
type Names = (String, String);

#[derive(Default)]
pub(super) struct Sums {
    pub dealt: Side,
    pub taken: Side,
    deaths: BTreeMap<Names, usize>,
    /// The number of runs that reached each limit.
    pub limit_counts: BTreeMap<Limit, usize>,
}

#[derive(Default)]
pub(super) struct Side(BTreeMap<Names, HitTotals>);

impl Sums {
    pub fn from_runs(scenario: &Scenario, runs: &[Finished]) -> Self {
        let names = |source: &DamageSource| {
            let (level_name, attack) = source.get_names(scenario);
            let blueprint = scenario.blueprints().get(source.blueprint.0 as usize);
            (
                blueprint.map_or(level_name, super::explain::get_display_name),
                attack,
            )
        };
        let to_named = |(source, totals): (&DamageSource, &HitTotals)| (names(source), *totals);
        let mut sums = Self::default();
        for &limit in runs.iter().flat_map(|run| &run.reached_limits) {
            *sums.limit_counts.entry(limit).or_default() += 1;
        }
        for statistics in runs.iter().filter_map(|run| run.statistics.as_deref()) {
            sums.dealt.add_totals(statistics.dealt.iter().map(to_named));
            sums.taken.add_totals(statistics.taken.iter().map(to_named));
            if let Some(cause) = &statistics.cause_of_death {
                *sums.deaths.entry(names(cause)).or_default() += 1;
            }
        }
        sums
    }

    pub fn merge_sums(&mut self, other: Self) {
        self.dealt.add_totals(other.dealt.0);
        self.taken.add_totals(other.taken.0);
        for (limit, run_count) in other.limit_counts {
            *self.limit_counts.entry(limit).or_default() += run_count;
        }
        for (names, runs) in other.deaths {
            *self.deaths.entry(names).or_default() += runs;
        }
    }

    /// Lists the causes of death, most frequent first.
    pub fn list_deaths(&self) -> Vec<DeathRow> {
        let all: usize = self.deaths.values().sum();
        let row = |((who, attack), &runs): (&Names, &usize)| DeathRow {
            who: who.clone(),
            attack: attack.clone(),
            runs,
            share: runs as f64 / all as f64,
        };
        let mut rows: Vec<_> = self.deaths.iter().map(row).collect();
        rows.sort_by_key(|row| std::cmp::Reverse(row.runs));
        rows
    }
}

impl Side {
    fn add_totals(&mut self, more: impl IntoIterator<Item = (Names, HitTotals)>) {
        for (names, totals) in more {
            let sum = self.0.entry(names).or_default();
            sum.damage += totals.damage;
            sum.attempts += totals.attempts;
            sum.landed += totals.landed;
            sum.dodged += totals.dodged;
        }
    }

    /// Lists the mean damage over `runs` by source, highest first.
    pub fn list_rows(&self, runs: f64) -> Vec<DamageRow> {
        let all: f64 = self.0.values().map(|totals| totals.damage).sum();
        let row = |((who, attack), totals): (&Names, &HitTotals)| DamageRow {
            who: who.clone(),
            attack: attack.clone(),
            damage: totals.damage / runs,
            share: if all > 0.0 { totals.damage / all } else { 0.0 },
            hits: totals.landed as f64 / runs,
            landed: totals.landed as f64 / totals.attempts.max(1) as f64,
            dodged: totals.dodged as f64 / totals.attempts.max(1) as f64,
        };
        let mut rows: Vec<_> = self.0.iter().map(row).collect();
        rows.sort_by(|a, b| b.damage.total_cmp(&a.damage));
        rows
    }
}
