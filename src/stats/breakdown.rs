//! The arithmetic of modifiers, and a value with its parts.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// How the value of a stat is formatted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unit {
    /// A plain quantity.
    Points,
    /// A fraction, shown as a percentage.
    Share,
    /// A multiplier, neutral at 1.
    Factor,
}

impl Unit {
    /// Formats `value` in this unit, such as `12.5`, `30%` or `× 1.3`.
    pub fn format_value(self, value: f64) -> String {
        let rounded = |value: f64, scale: f64| libm::round(value * scale) / scale;
        match self {
            Self::Points => rounded(value, 10.0).to_string(),
            Self::Share => format!("{}%", rounded(value * 100.0, 10.0)),
            Self::Factor => format!("× {}", rounded(value, 1000.0)),
        }
    }
}

/// How the amount of a modifier enters `(base + additions) × (1 + shares) × multipliers`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ModifierKind {
    /// The amount is one of the additions.
    Add,
    /// The amount is one of the shares; 0.2 is 20%.
    Share,
    /// The amount is one of the multipliers.
    Multiply,
}

impl ModifierKind {
    /// Returns the amount that has no effect.
    pub fn get_neutral_amount(self) -> f64 {
        f64::from(self == Self::Multiply)
    }
}

/// The combined modifiers of one stat.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Total {
    /// The sum of the additions.
    pub added: f64,
    /// `(1 + shares) × multipliers`. Shares below -100% count as -100%.
    pub factor: f64,
}

impl Total {
    /// No modifiers.
    pub const NEUTRAL: Self = Self {
        added: 0.0,
        factor: 1.0,
    };

    /// Combines `amounts`. They are sorted first, so their order cannot affect the rounding.
    pub fn from_amounts(amounts: &mut [(ModifierKind, f64)]) -> Self {
        amounts.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
        let (mut added, mut shares, mut product) = (0.0, 0.0_f64, 1.0);
        for &(kind, amount) in &*amounts {
            match kind {
                ModifierKind::Add => added += amount,
                ModifierKind::Share => shares += amount,
                ModifierKind::Multiply => product *= amount,
            }
        }
        let factor = (1.0 + shares).max(0.0) * product;
        Self { added, factor }
    }

    /// Returns `base` with the modifiers applied.
    #[inline]
    pub fn apply_to(self, base: f64) -> f64 {
        (base + self.added) * self.factor
    }
}

/// One modifier in a [`Breakdown`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// The name of the item, status, bonus or set that has the modifier.
    pub source: Arc<str>,
    /// How `amount` enters the value.
    pub kind: ModifierKind,
    /// The evaluated amount.
    pub amount: f64,
}

impl Part {
    /// Creates a part that adds `amount`.
    pub fn from_addend(source: impl Into<Arc<str>>, amount: f64) -> Self {
        Self {
            source: source.into(),
            kind: ModifierKind::Add,
            amount,
        }
    }

    /// Creates a part that multiplies by `factor`.
    pub fn from_factor(source: impl Into<Arc<str>>, factor: f64) -> Self {
        Self {
            kind: ModifierKind::Multiply,
            ..Self::from_addend(source, factor)
        }
    }

    /// Formats the amount for a stat in `unit`, such as `+ 28`, `− 20%` or `× 1.3`.
    pub fn format_amount(&self, unit: Unit) -> String {
        let sign = if self.amount < 0.0 { '−' } else { '+' };
        let unit = match (self.kind, unit) {
            (ModifierKind::Multiply, _) => return Unit::Factor.format_value(self.amount),
            (ModifierKind::Add, Unit::Points) => Unit::Points,
            _ => Unit::Share,
        };
        format!("{sign} {}", unit.format_value(self.amount.abs()))
    }
}

/// The value of one stat of one combatant, with the modifiers that currently apply.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Breakdown {
    /// The value without modifiers.
    pub base: f64,
    /// The additions, then the shares, then the multipliers, each sorted by source.
    pub parts: Vec<Part>,
    /// The final value, within the stat's limits.
    pub value: f64,
}
