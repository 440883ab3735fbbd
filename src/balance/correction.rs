//! Computes the change of each multiplier that centres the results in their goals.
//!
//! One multiplier applies to every gear set, so it minimizes the worst error among them. All errors
//! are logarithms, so each is roughly the size of the change that corrects it.

use std::{collections::BTreeMap, fmt};

use libm::{exp, log};
use serde::{Deserialize, Serialize};

use super::{Check, Condition, DpsCell, DpsTarget, DuelCell, Lab, Plan, Results, Score};
use crate::content::class::{AdjustmentRow, AdjustmentTable, Buffs};
use crate::{combat::Adjustments, content::document::to_title_case, encounter::Estimate};

/// The maximum relative change of any multiplier in one round.
pub const MAX_STEP: f64 = 0.05;
/// The change in the log-odds of winning per unit of log damage ratio, near a win rate of 50%.
const LOG_ODDS_SLOPE: f64 = 9.0;
/// Beyond this win rate, the margin of victory is more informative than the rate.
const DECISIVE_WIN_RATE: f64 = 0.95;
/// From this level on, the row of Master Level 600 has more weight than that of level 400.
const MIN_MASTER_ROW_LEVEL: u32 = 700;
const LIMITS: [f64; 2] = [0.001, 1000.0];
/// The minimum logarithmic shift in a round, even for results without noise.
const MIN_SHIFT: f64 = 0.005;

/// One of the multipliers of an [`AdjustmentRow`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Multiplier {
    /// On damage to monsters.
    ToMonsters,
    /// On damage to an area's extra targets.
    ToExtraTargets,
    /// On damage to monsters with 800 defense.
    ToHalfArmored,
    /// On damage to monsters with 1000 defense.
    ToArmored,
    /// On damage to the class with this id.
    Against(String),
}

/// Identifies one multiplier of an [`AdjustmentTable`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Parameter {
    /// The id of the class.
    pub class: String,
    /// The buff condition.
    pub buffs: Buffs,
    /// Whether the multiplier is in the row of Master Level 600 instead of that of level 400.
    pub master: bool,
    /// The multiplier within the row.
    pub multiplier: Multiplier,
}

impl Parameter {
    fn new(class: &str, condition: &Condition, multiplier: Multiplier) -> Self {
        Self {
            class: class.into(),
            buffs: condition.buffs,
            master: is_master_row(condition),
            multiplier,
        }
    }

    /// Multiplies this parameter in `table` by `factor`, and returns its old and new values.
    pub(super) fn apply_factor(&self, table: &mut AdjustmentTable, factor: f64) -> [f64; 2] {
        if let Multiplier::Against(other) = &self.multiplier {
            table.classes.entry(other.clone()).or_default();
        }
        let row = get_row_mut(table, &self.class, self.buffs, self.master);
        let number = match &self.multiplier {
            Multiplier::ToMonsters => &mut row.to_monsters,
            Multiplier::ToExtraTargets => &mut row.to_extra_targets,
            Multiplier::ToHalfArmored => &mut row.to_armored[0],
            Multiplier::ToArmored => &mut row.to_armored[1],
            Multiplier::Against(other) => row.against.entry(other.clone()).or_insert(1.0),
        };
        let before = *number;
        *number = round_multiplier(before * factor);
        [before, *number]
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let target = match &self.multiplier {
            Multiplier::ToMonsters => "monsters".into(),
            Multiplier::ToExtraTargets => "extra targets".into(),
            Multiplier::ToHalfArmored => "monsters with 800 defense".into(),
            Multiplier::ToArmored => "monsters with 1000 defense".into(),
            Multiplier::Against(other) => to_title_case(other),
        };
        let level = if self.master { 1000 } else { 400 };
        let (class, buffs) = (to_title_case(&self.class), self.buffs);
        write!(
            f,
            "{class}'s damage to {target} at level {level} with {buffs}"
        )
    }
}

/// Whether `condition` is tuned with the row of Master Level 600.
pub(super) fn is_master_row(condition: &Condition) -> bool {
    condition.level >= MIN_MASTER_ROW_LEVEL
}

pub(super) fn get_row_mut<'a>(
    table: &'a mut AdjustmentTable,
    class: &str,
    buffs: Buffs,
    master: bool,
) -> &'a mut AdjustmentRow {
    let rows = table.classes.entry(class.into()).or_default();
    let rows = rows.get_rows_mut(buffs);
    if master {
        &mut rows.master
    } else {
        &mut rows.base
    }
}

/// Clamps `number` to [`LIMITS`] and rounds it to four significant digits.
#[allow(clippy::manual_clamp, reason = "`clamp` would let a NaN through")]
pub(super) fn round_multiplier(number: f64) -> f64 {
    let number = number.max(LIMITS[0]).min(LIMITS[1]);
    format!("{number:.3e}").parse().unwrap_or(number)
}

/// Which errors the steps correct.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// Every error, in full. Later passes average out the noise.
    Calibration,
    /// Only errors beyond their noise, and a matchup by at most [`MAX_STEP`].
    Round,
}

/// The correction of one parameter.
pub(super) struct Step {
    pub parameter: Parameter,
    /// The logarithm of the factor.
    pub shift: f64,
    /// Whether noise alone could cause a miss after this step.
    pub is_marginal: bool,
    /// The check that this step corrects.
    pub reason: Check,
}

/// The logarithmic distance of one measurement from the centre of its goal.
struct Residual {
    offset: f64,
    tolerance: f64,
    noise: f64,
    /// Whether the confidence interval excludes the centre of the goal.
    is_significant: bool,
    check: Check,
}

/// Returns the shift that minimizes the largest of `errors` relative to its tolerance, and the
/// residual that it reduces most. In a round, the shift is 0 unless both exceed the noise.
fn find_minimax_shift(errors: &[Residual], mode: Mode) -> Option<(f64, &Residual)> {
    // At the optimum, the two most divergent residuals have equal relative error.
    let pairs = errors
        .iter()
        .flat_map(|high| errors.iter().map(move |low| (high, low)));
    let slope = |(high, low): &(&Residual, &Residual)| {
        (high.offset - low.offset) / (high.tolerance + low.tolerance)
    };
    let pair = pairs.max_by(|a, b| slope(a).total_cmp(&slope(b)))?;
    let shift = slope(&pair) * pair.0.tolerance - pair.0.offset;
    let cause = if shift < 0.0 { pair.0 } else { pair.1 };
    let is_noise = !cause.is_significant || shift.abs() <= cause.noise.max(MIN_SHIFT);
    let is_ignored = mode == Mode::Round && is_noise;
    Some((if is_ignored { 0.0 } else { shift }, cause))
}

fn is_marginal(errors: &[Residual], shift: f64) -> bool {
    let may_miss = |error: &Residual| (error.offset + shift).abs() + error.noise > error.tolerance;
    errors.iter().any(may_miss)
}

/// Returns the two parameters of `cell`: `a`'s damage to `b`, and `b`'s to `a`.
pub(super) fn get_duel_parameters(cell: &DuelCell) -> [Parameter; 2] {
    [(&cell.a, &cell.b), (&cell.b, &cell.a)].map(|(class, other)| {
        Parameter::new(class, &cell.condition, Multiplier::Against(other.clone()))
    })
}

/// Returns each parameter's step toward `lab.aims`. `plan` selects the classes whose DPS is tuned.
pub(super) fn compute_steps(lab: &Lab, plan: &Plan, results: &Results, mode: Mode) -> Vec<Step> {
    let mut steps = compute_dps_steps(lab, plan, results, mode);
    steps.extend(compute_duel_steps(lab, results, mode));
    steps.retain(|step| step.shift.is_finite() && (mode == Mode::Calibration || step.shift != 0.0));
    steps
}

/// Estimates the logarithm of the ratio of the first side's damage to the second's.
fn estimate_advantage(score: &Score) -> f64 {
    let rate = score.win_rate.value;
    let by_rate = invert_win_rate(rate);
    let by_margin = log(score.lost[1].max(0.01) / score.lost[0].max(0.01));
    match rate {
        _ if score.timeouts > score.duels / 10 => by_margin,
        DECISIVE_WIN_RATE.. => by_margin.max(by_rate),
        _ if rate <= 1.0 - DECISIVE_WIN_RATE => by_margin.min(by_rate),
        _ => by_rate,
    }
}

fn invert_win_rate(rate: f64) -> f64 {
    let rate = rate.clamp(1.0 - DECISIVE_WIN_RATE, DECISIVE_WIN_RATE);
    log(rate / (1.0 - rate)) / LOG_ODDS_SLOPE
}

fn compute_duel_steps(lab: &Lab, results: &Results, mode: Mode) -> Vec<Step> {
    let mut pairs: BTreeMap<[Parameter; 2], [Vec<Residual>; 2]> = BTreeMap::new();
    for cell in &results.duels {
        let [advantages, lengths] = pairs.entry(get_duel_parameters(cell)).or_default();
        let (score, [rate, length]) = (&cell.score, lab.aims.check_duel(lab, cell));
        let offset = estimate_advantage(score);
        advantages.push(Residual {
            offset,
            tolerance: invert_win_rate(rate.allowed[1]),
            noise: invert_win_rate(0.5 + score.win_rate.get_margin()),
            is_significant: (score.win_rate.value - 0.5).abs() > score.win_rate.get_margin()
                || score.timeouts > score.duels / 10,
            check: rate,
        });
        // Balancing a duel reduces its winner's damage, and a timeout covers only part of a duel.
        let progress = match score.timeouts {
            0 => 1.0,
            _ => score.lost[0].max(score.lost[1]).max(0.01),
        };
        let imbalance = (offset.abs() - invert_win_rate(0.75)).max(0.0) / 2.0;
        let [least, most] = length.allowed.map(log);
        let middle = exp((least + most) / 2.0);
        lengths.push(Residual {
            offset: log(score.seconds.value / progress) + imbalance - (least + most) / 2.0,
            tolerance: (most - least) / 2.0,
            noise: score.seconds.get_margin() / score.seconds.value,
            is_significant: (score.seconds.value - middle).abs() > score.seconds.get_margin(),
            check: length,
        });
    }
    let mut steps = Vec::new();
    for (parameters, [advantages, lengths]) in pairs {
        let Some(((even, rate), (longer, length))) =
            find_minimax_shift(&advantages, mode).zip(find_minimax_shift(&lengths, mode))
        else {
            continue;
        };
        let is_rate_worse = rate.check.normalize_error() >= length.check.normalize_error();
        let is_for_rate = longer == 0.0 || (even != 0.0 && is_rate_worse);
        let reason = if is_for_rate { rate } else { length };
        // Reducing the winner's damage lengthens a duel. If that could regress the duration goal,
        // the round would be rejected, so only the loser's damage is raised.
        let is_near_max_length = lengths
            .iter()
            .any(|error| error.check.value.high * (1.0 + MAX_STEP) > lab.goals.seconds[1]);
        let longer = match mode == Mode::Round && is_near_max_length && even != 0.0 {
            true => longer.min(-even.abs() / 2.0),
            false => longer,
        };
        // Clamping both steps separately could make them equal, which would not change the win
        // rate.
        let scale = match mode {
            Mode::Calibration => 1.0,
            Mode::Round => (MAX_STEP / (even.abs() / 2.0 + longer.abs())).min(1.0),
        };
        for (parameter, side) in parameters.into_iter().zip([0.5, -0.5]) {
            steps.push(Step {
                parameter,
                shift: (side * even - longer) * scale,
                is_marginal: is_marginal(&advantages, even) || is_marginal(&lengths, longer),
                reason: reason.check.clone(),
            });
        }
    }
    steps
}

/// Returns the multiplier that tunes `cell`, and the fraction of the cell's damage that it scales.
fn find_multiplier(lab: &Lab, results: &Results, cell: &DpsCell) -> Option<(Multiplier, f64)> {
    match cell.quarry {
        DpsTarget::One => Some((Multiplier::ToMonsters, 1.0)),
        DpsTarget::Pack => {
            let single = results.find_dps(&cell.condition, &DpsTarget::One, &cell.class);
            let single_dps = single.map_or(0.0, |single| single.damage.dps.value);
            let share = (1.0 - single_dps / cell.damage.dps.value).max(0.5);
            Some((Multiplier::ToExtraTargets, share))
        }
        // The armor adjustment decreases with the Master Level, so its master row stays at 1.
        DpsTarget::Boss(_) if is_master_row(&cell.condition) => None,
        DpsTarget::Boss(_) => {
            let defense = lab.find_monster(&cell.quarry).mu.as_ref()?.defense.pvm;
            let doubling = |half, to_armored| {
                Adjustments {
                    to_half_armored: Some(half),
                    to_armored,
                    ..Adjustments::default()
                }
                .compute_pvm_multiplier(defense, false)
                    - 1.0
            };
            let shares = [
                (Multiplier::ToHalfArmored, doubling(2.0, 1.0)),
                (Multiplier::ToArmored, doubling(1.0, 2.0)),
            ];
            shares.into_iter().find(|(_, share)| *share >= 0.5)
        }
    }
}

/// Returns the target DPS of `cell`: the mean of the classes that `plan` does not tune, or of all
/// classes if it tunes them all.
fn compute_target_dps(plan: &Plan, results: &Results, cell: &DpsCell) -> f64 {
    let peers = results.iter_dps(&cell.condition, &cell.quarry);
    let tunes_all = peers.clone().all(|peer| plan.involves_class(&peer.class));
    let peers = peers.filter(|peer| tunes_all || !plan.involves_class(&peer.class));
    Estimate::from_samples(peers.map(|peer| peer.damage.dps.value)).value
}

fn compute_dps_steps(lab: &Lab, plan: &Plan, results: &Results, mode: Mode) -> Vec<Step> {
    let mut parameters: BTreeMap<Parameter, (f64, Vec<Residual>)> = BTreeMap::new();
    for cell in &results.dps {
        let (dps, target_dps) = (cell.damage.dps, compute_target_dps(plan, results, cell));
        if !plan.involves_class(&cell.class) || dps.value <= 0.0 || target_dps <= 0.0 {
            continue;
        }
        let Some((multiplier, share)) = find_multiplier(lab, results, cell) else {
            continue;
        };
        let check = lab.aims.check_dps(lab, results, cell);
        let entry = parameters.entry(Parameter::new(&cell.class, &cell.condition, multiplier));
        entry.or_insert((share, Vec::new())).1.push(Residual {
            offset: log(dps.value / target_dps),
            // Reserve about the same margin in every goal for the noise of later measurements.
            tolerance: (check.allowed[1] - 0.015).max(check.allowed[1] / 4.0),
            noise: dps.get_margin() / dps.value,
            is_significant: check.value.excludes_zero(),
            check,
        });
    }
    let mut steps: Vec<Step> = Vec::new();
    for (parameter, (share, errors)) in parameters {
        let Some((shift, cause)) = find_minimax_shift(&errors, mode) else {
            continue;
        };
        // A row's `ToMonsters` sorts first, and scales all of its damage.
        let general = Parameter {
            multiplier: Multiplier::ToMonsters,
            ..parameter.clone()
        };
        let general = steps.iter().rfind(|step| step.parameter == general);
        let remainder = shift - general.map_or(0.0, |step| step.shift);
        // With a shift of 0, the step only offsets that of `ToMonsters`.
        let offset_step = general.filter(|_| shift == 0.0);
        let reason = offset_step.map_or(&cause.check, |step| &step.reason);
        if mode == Mode::Round && remainder.abs() <= cause.noise.max(MIN_SHIFT) {
            continue;
        }
        steps.push(Step {
            parameter,
            shift: match share == 1.0 {
                true => remainder,
                false => log((1.0 + (exp(remainder) - 1.0) / share).max(0.1)),
            },
            is_marginal: is_marginal(&errors, shift),
            reason: reason.clone(),
        });
    }
    steps
}
