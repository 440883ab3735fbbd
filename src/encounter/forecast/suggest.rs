//! Searching by simulation for enemy health and damage multipliers that meet a level's goals.

use serde::Serialize;

use super::{Forecast, Measure, Plan, forecast};
use crate::content::{Ability, Actor, Level, Summon};
use crate::encounter::{HERO_TEAM, Runner};

/// The bound on the magnitude of a multiplier's base-2 exponent.
const MAX_EXPONENT: f64 = 6.0;
const MAX_BISECTIONS: usize = 6;
/// The number of runs per trial in the coarse passes.
const COARSE_RUNS: usize = 100;
/// The margin inside a goal that the search targets, as a fraction of the goal's width, so that
/// other seeds also meet the goal.
const INSET: f64 = 0.25;

/// Multipliers for all enemies of a level that meet its goals, from [`suggest`].
#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    /// The multiplier on enemy health.
    pub health: f64,
    /// The multiplier on enemy damage.
    pub damage: f64,
    /// The level values to change.
    pub changes: Vec<MultiplierChange>,
    /// The level with `changes` applied.
    pub level: Level,
    /// The results of the changed level on the plan's seeds.
    pub forecast: Forecast,
}

/// A suggested change to one `health_multiplier` or `damage_multiplier`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MultiplierChange {
    /// The path of the field in the level.
    pub path: String,
    /// The actor's name.
    pub who: String,
    /// The current value.
    pub from: f64,
    /// The suggested value.
    pub to: f64,
}

/// The base-2 exponents of the health and damage multipliers.
#[derive(Clone, Copy, Default, PartialEq)]
struct Point([f64; 2]);

impl Point {
    fn to_multipliers(self) -> [f64; 2] {
        self.0.map(|power| round_multiplier(libm::exp2(power)))
    }

    fn add_offset(self, along: [f64; 2], by: f64) -> Self {
        Self(
            [0, 1].map(|axis| (self.0[axis] + along[axis] * by).clamp(-MAX_EXPONENT, MAX_EXPONENT)),
        )
    }
}

/// Rounds `number` to three significant digits, so that the printed value is the simulated one.
fn round_multiplier(number: f64) -> f64 {
    format!("{number:.2e}").parse().unwrap_or(number)
}

/// Searches for multipliers with which `level` meets its goals on the seeds of `plan`. Returns
/// `None` if none between 1/64 and 64 are found.
pub async fn suggest(level: &Level, plan: Plan, runner: &Runner) -> Option<Suggestion> {
    const HEALTH: [f64; 2] = [1.0, 0.0];
    const DAMAGE: [f64; 2] = [0.0, 1.0];
    let coarse = Plan {
        runs: plan.runs.min(COARSE_RUNS),
        ..plan
    };
    let mut point = Point::default();
    // Coordinate descent: each search disturbs the other goal, by less on every pass.
    for (trials, step) in [(coarse, 1.0), (coarse, 0.25), (plan, 0.125), (plan, 0.06)] {
        let search = Search {
            level,
            plan: trials,
            runner,
            step,
        };
        // More health and less damage lengthen a fight at a similar win rate.
        let keeps_odds = level.goals.win_rate.is_some();
        let longer = if keeps_odds { [1.0, -1.0] } else { HEALTH };
        for (measure, axes) in [
            (Measure::Seconds, [longer, [0.0, -1.0]]),
            (Measure::WinRate, [DAMAGE, HEALTH]),
        ] {
            for along in axes {
                if let Some(found) = search.search_line(point, along, measure).await {
                    point = found;
                    break;
                }
            }
        }
        let (scaled, changes) = scale_level(level, point);
        if changes.is_empty() && trials == plan {
            return None;
        }
        let forecast = forecast(&scaled, plan, runner).await;
        if forecast.meets_goals(&level.goals) {
            let [health, damage] = point.to_multipliers();
            return Some(Suggestion {
                health,
                damage,
                changes,
                level: scaled,
                forecast,
            });
        }
    }
    None
}

struct Search<'a> {
    level: &'a Level,
    plan: Plan,
    runner: &'a Runner,
    /// The initial step of the exponent.
    step: f64,
}

impl Search<'_> {
    /// Searches from `from` for a point that meets the goal for `measure`, in a direction that
    /// makes fights longer or harder.
    async fn search_line(&self, from: Point, along: [f64; 2], measure: Measure) -> Option<Point> {
        let goals = self.level.goals;
        let (goal, sign) = match measure {
            Measure::WinRate => (goals.win_rate, -1.0),
            Measure::Seconds => (goals.seconds, 1.0),
        };
        let Some([min, max]) = goal else {
            return Some(from);
        };
        let inset = ((max - min) * INSET).min(if min > 0.0 { min } else { max } * INSET);
        // Returns the sign of the next step, and whether the goal is met without the inset.
        let evaluate = async |by: f64| {
            let scaled = scale_level(self.level, from.add_offset(along, by)).0;
            let found = forecast(&scaled, self.plan, self.runner).await;
            let value = found.get_estimate(measure).value;
            let step_sign = f64::from(value < min + inset) - f64::from(value > max - inset);
            (step_sign * sign, (min..=max).contains(&value))
        };
        let (step_sign, met) = evaluate(0.0).await;
        let mut best = met.then_some(0.0);
        let (mut short, mut past, mut bisections) = (0.0, None, 0);
        while step_sign != 0.0 && bisections < MAX_BISECTIONS {
            let further = 2.0 * short + step_sign * self.step;
            let by = past.map_or(further, |past: f64| (short + past) / 2.0);
            if from.add_offset(along, by) == from.add_offset(along, short) {
                break;
            }
            let (next_sign, met) = evaluate(by).await;
            if next_sign == 0.0 {
                return Some(from.add_offset(along, by));
            }
            best = best.or(met.then_some(by));
            bisections += usize::from(past.is_some());
            if next_sign == step_sign {
                short = by;
            } else {
                past = Some(by);
            }
        }
        best.map(|by| from.add_offset(along, by))
    }
}

fn scale_level(level: &Level, point: Point) -> (Level, Vec<MultiplierChange>) {
    let mut level = level.clone();
    let mut scaler = Scaler {
        by: point.to_multipliers(),
        changes: Vec::new(),
    };
    for (wave, spawns) in level.waves.iter_mut().map(|w| &mut w.spawns).enumerate() {
        for (index, spawn) in spawns.iter_mut().enumerate() {
            if spawn.team != Some(HERO_TEAM) {
                let path = format!("waves[{wave}].spawns[{index}].who");
                scaler.scale_actor(&mut spawn.who, &path);
            }
        }
    }
    (level, scaler.changes)
}

struct Scaler {
    by: [f64; 2],
    changes: Vec<MultiplierChange>,
}

impl Scaler {
    fn scale_actor(&mut self, actor: &mut Actor, path: &str) {
        let class = actor.character.as_ref().map(|one| &one.class.name);
        let who = class
            .filter(|_| actor.name.is_empty())
            .unwrap_or(&actor.name)
            .clone();
        let own = [&mut actor.health_multiplier, &mut actor.damage_multiplier];
        self.scale_multipliers(own.map(Some), &who, path);
        self.scale_summons(&mut actor.reinforcements, &mut actor.abilities, path);
        for (index, phase) in actor.phases.iter_mut().enumerate() {
            let path = format!("{path}.phases[{index}]");
            let own = [&mut phase.health_multiplier, &mut phase.damage_multiplier];
            let who = phase.name.as_ref().unwrap_or(&who);
            self.scale_multipliers(own.map(Option::as_mut), who, &path);
            self.scale_summons(
                phase.reinforcements.as_deref_mut().unwrap_or_default(),
                phase.abilities.as_deref_mut().unwrap_or_default(),
                &path,
            );
        }
    }

    fn scale_summons(&mut self, summons: &mut [Summon], abilities: &mut [Ability], path: &str) {
        let mut scale = |all: &mut [Summon], list: String| {
            for (index, summon) in all.iter_mut().enumerate() {
                self.scale_actor(&mut summon.who, &format!("{path}.{list}[{index}].who"));
            }
        };
        scale(summons, "reinforcements".into());
        for (index, ability) in abilities.iter_mut().enumerate() {
            scale(&mut ability.summons, format!("abilities[{index}].summons"));
        }
    }

    fn scale_multipliers(&mut self, values: [Option<&mut f64>; 2], who: &str, path: &str) {
        let fields = [
            ("health_multiplier", 0.001, 1e9),
            ("damage_multiplier", 0.0, 1e6),
        ];
        for ((value, by), (field, min, max)) in values.into_iter().zip(self.by).zip(fields) {
            if let Some(value) = value.filter(|value| by != 1.0 && **value != 0.0) {
                let to = round_multiplier(*value * by).clamp(min, max);
                self.changes.push(MultiplierChange {
                    path: format!("{path}.{field}"),
                    who: who.into(),
                    from: std::mem::replace(value, to),
                    to,
                });
            }
        }
    }
}
