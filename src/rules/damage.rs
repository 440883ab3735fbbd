//! The running damage of one hit, and the trace of its steps.

use core::fmt;

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

/// The maximum damage of a hit. Every integer up to it is exact in an `f64`.
pub const MAX_DAMAGE: f64 = 1e15;

/// Clamps `value` to `0..=MAX_DAMAGE`. NaN becomes 0.
#[inline]
pub fn clamp_damage(value: f64) -> f64 {
    // Two plain comparisons compile to two instructions; `f64::max` and `min` do not.
    let positive = if value > 0.0 { value } else { 0.0 };
    if positive < MAX_DAMAGE {
        positive
    } else {
        MAX_DAMAGE
    }
}

/// Rounds `value` toward zero.
#[inline]
pub fn truncate(value: f64) -> f64 {
    if cfg!(any(not(target_arch = "x86_64"), target_feature = "sse4.1")) {
        return value.trunc();
    }
    // Baseline x86-64 has no instruction for this, and a hit needs it twenty times. An `f64` of
    // 2^52 has no fraction bits, so adding it rounds. Damage stays far below 2^52.
    const NO_FRACTIONS: f64 = (1_u64 << 52) as f64;
    let floor = |size: f64| {
        let nearest = size + NO_FRACTIONS - NO_FRACTIONS;
        nearest - if nearest > size { 1.0 } else { 0.0 }
    };
    if value < 0.0 {
        core::hint::cold_path();
        return -floor(-value);
    }
    floor(value)
}

/// The stage of the pipeline in which a [`Step`] was taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
pub enum Stage {
    /// The roll of attack rate against defense rate.
    #[default]
    HitRoll,
    /// The critical, excellent, ignore-defense and double-damage rolls.
    Quality,
    /// The attack's formula against the target's defense.
    Defense,
    /// Multipliers, flat bonuses, PvP rules and skill bonuses.
    SkillMultiplier,
    /// Blocks, absorption and the split with SD.
    BlockAndShield,
    /// The one-shot cap.
    HealthCap,
    /// Death saves and the loss of health.
    Apply,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::HitRoll => "Hit roll",
            Self::Quality => "Quality",
            Self::Defense => "Defense",
            Self::SkillMultiplier => "Skill multiplier",
            Self::BlockAndShield => "Block and SD",
            Self::HealthCap => "Health cap",
            Self::Apply => "Apply",
        })
    }
}

/// How a [`Step`] used its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect, Serialize, Deserialize)]
pub enum Operation {
    /// The damage became the operand.
    Set,
    /// The operand was added. It is negative for a subtraction.
    Add,
    /// The damage was multiplied by the operand.
    Multiply,
    /// The damage was lowered to the operand.
    AtMost,
    /// The damage was raised to the operand.
    AtLeast,
    /// A roll succeeded; the operand is its chance.
    Succeeded,
    /// A roll failed; the operand is its chance.
    Failed,
    /// The operand is an input to a later step.
    Note,
}

/// One line of a [`Trace`].
#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
pub struct Step {
    /// The stage that took the step. A game's own stage counts with the one before it.
    pub stage: Stage,
    /// The display name of the rule, roll or bonus.
    pub name: String,
    /// The operation applied to the damage.
    pub operation: Operation,
    /// The operation's argument.
    pub operand: f64,
    /// The damage after the step, including the rule's rounding.
    pub value: f64,
}

impl Step {
    /// Formats the operation and its operand, such as `× 1.5` or `− 120`.
    pub fn format_operand(&self) -> String {
        let short = |number: f64| libm::round(number * 1000.0) / 1000.0;
        let operand = short(self.operand);
        match self.operation {
            Operation::Set => format!("= {operand}"),
            Operation::Add if operand < 0.0 => format!("− {}", -operand),
            Operation::Add => format!("+ {operand}"),
            Operation::Multiply => format!("× {operand}"),
            Operation::AtMost => format!("at most {operand}"),
            Operation::AtLeast => format!("at least {operand}"),
            Operation::Succeeded => format!("{:.1}%: yes", self.operand * 100.0),
            Operation::Failed => format!("{:.1}%: no", self.operand * 100.0),
            Operation::Note => operand.to_string(),
        }
    }
}

/// Every step of one hit, as recorded by the stages that took them.
#[derive(Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
pub struct Trace {
    /// The steps in order. Rules that changed nothing are omitted.
    pub steps: Vec<Step>,
    stage: Stage,
}

impl Trace {
    /// Returns the first step called `name`.
    pub fn step(&self, name: &str) -> Option<&Step> {
        self.steps.iter().find(|step| step.name == name)
    }

    #[cold]
    fn record_step(&mut self, name: &str, operation: Operation, operand: f64, value: f64) {
        self.steps.push(Step {
            stage: self.stage,
            name: name.to_owned(),
            operation,
            operand,
            value,
        });
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut stage = None;
        for step in &self.steps {
            let heading = if stage.replace(step.stage) == Some(step.stage) {
                String::new()
            } else {
                step.stage.to_string()
            };
            let (name, operand, value) = (&step.name, step.format_operand(), step.value);
            writeln!(f, "{heading:<17}{name:<28}{operand:>18}{value:>12.2}")?;
        }
        Ok(())
    }
}

/// The running damage of a hit. Each change has a `name`, which is recorded only on a traced hit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Damage {
    value: f64,
    trace: Option<Box<Trace>>,
}

impl Damage {
    /// Creates a damage of 0, which records a [`Trace`] if `traced` is set.
    #[inline]
    pub fn new(traced: bool) -> Self {
        Self {
            value: 0.0,
            trace: traced.then(Box::default),
        }
    }

    #[inline]
    pub(crate) fn is_traced(&self) -> bool {
        self.trace.is_some()
    }

    /// Returns the current damage.
    #[inline]
    pub fn value(&self) -> f64 {
        self.value
    }

    /// Calls `steps`, which should be `#[inline(always)]`. The inlined copy for untraced hits then
    /// has no trace checks, and keeps the damage in a register.
    #[inline(always)]
    pub(super) fn apply_steps(&mut self, steps: impl FnOnce(&mut Self)) {
        if self.is_traced() {
            core::hint::cold_path();
            steps(self);
        } else {
            let mut untraced = Self {
                value: self.value,
                trace: None,
            };
            steps(&mut untraced);
            self.value = untraced.value;
        }
    }

    /// Sets the damage to `value`, recorded as the result of `operation` with `operand`.
    #[inline]
    pub fn apply_step(&mut self, name: &str, operation: Operation, operand: f64, value: f64) {
        self.value = value;
        if let Some(trace) = &mut self.trace {
            trace.record_step(name, operation, operand, value);
        }
    }

    /// Sets the damage to `value`.
    #[inline]
    pub fn set(&mut self, name: &str, value: f64) {
        self.apply_step(name, Operation::Set, value, value);
    }

    /// Adds `amount` to the damage. An amount of 0 is not recorded.
    #[inline]
    pub fn add(&mut self, name: &str, amount: f64) {
        self.value += amount;
        if self.is_traced() && amount != 0.0 {
            self.apply_step(name, Operation::Add, amount, self.value);
        }
    }

    /// Multiplies the damage by `factor`. A factor of 1 is not recorded.
    #[inline]
    pub fn multiply(&mut self, name: &str, factor: f64) {
        if !self.is_traced() || factor != 1.0 {
            self.apply_factor(name, factor);
        }
    }

    /// Multiplies the damage by `factor`, and records the step even if `factor` is 1.
    #[inline]
    pub fn apply_factor(&mut self, name: &str, factor: f64) {
        self.apply_step(name, Operation::Multiply, factor, self.value * factor);
    }

    /// Lowers the damage to `limit`, and returns whether it was above `limit`.
    #[inline]
    pub fn clamp_max(&mut self, name: &str, limit: f64) -> bool {
        let over = self.value > limit;
        if over {
            self.apply_step(name, Operation::AtMost, limit, limit);
        }
        over
    }

    /// Raises the damage to `floor` if it is lower.
    #[inline]
    pub fn clamp_min(&mut self, name: &str, floor: f64) {
        if self.value < floor {
            self.apply_step(name, Operation::AtLeast, floor, floor);
        }
    }

    /// Records `operand` as an input of a later step.
    #[inline]
    pub fn record_input(&mut self, name: &str, operand: f64) {
        self.apply_step(name, Operation::Note, operand, self.value);
    }

    /// Records a roll, unless its `chance` was 0 and it failed.
    #[inline]
    pub fn record_roll(&mut self, name: &str, chance: f64, succeeded: bool) {
        if let Some(trace) = &mut self.trace
            && (succeeded || chance > 0.0)
        {
            let operation = if succeeded {
                Operation::Succeeded
            } else {
                Operation::Failed
            };
            trace.record_step(name, operation, clamp_damage(chance).min(1.0), self.value);
        }
    }

    /// Applies [`clamp_damage`], so that no NaN or negative value reaches the next stage.
    #[inline]
    pub(crate) fn clamp_value(&mut self) {
        self.value = clamp_damage(self.value);
    }

    /// Truncates the damage to an integer, as in MU, after multipliers that do not round.
    #[inline]
    pub(crate) fn drop_fraction(&mut self) {
        // The epsilon keeps 1000 × (1 - 0.8), which is just under 200, from becoming 199.
        let whole = truncate(self.value + 1e-9);
        if self.is_traced() && whole != self.value {
            self.set("Rounded down", whole);
        }
        self.value = whole;
    }

    /// Records the following steps under `stage`.
    #[inline]
    pub(crate) fn enter_stage(&mut self, stage: Stage) {
        if let Some(trace) = &mut self.trace {
            trace.stage = stage;
        }
    }

    /// Removes and returns the trace, if any.
    #[inline]
    pub(crate) fn take_trace(&mut self) -> Option<Box<Trace>> {
        self.trace.take()
    }
}
