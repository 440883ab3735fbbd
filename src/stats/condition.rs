//! The conditions of triggers and modifiers.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use crate::rules::{Amount, Symbol, Variable};

/// A precondition of a trigger or modifier. Health values are those at the start of the tick.
#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(no_field_bounds)]
pub enum Condition {
    /// The opponent has less than this share of its health.
    TargetBelow(f64),
    /// The opponent has at most this share of its health.
    TargetAtMost(f64),
    /// The opponent has at least this share of its health.
    TargetAtLeast(f64),
    /// The owner has less than this share of its health.
    OwnerBelow(f64),
    /// The owner has at least this share of its health.
    OwnerAtLeast(f64),
    /// The owner has stood still for this many seconds.
    StillFor(f64),
    /// The bow was drawn for this many seconds.
    DrawnFor(f64),
    /// The owner blocked within this many seconds.
    BlockedWithin(f64),
    /// The opponent is at most this far away.
    Within(f64),
    /// No other enemy is within this distance of the attacker.
    Alone(f64),
    /// The hit is critical or excellent.
    Critical,
    /// The hit is not a melee hit.
    Ranged,
    /// The hit is on the main target of its attack.
    MainTarget,
    /// The target stands in water.
    TargetInWater,
    /// The hit has this element.
    Element(Symbol),
    /// The first formula is at least the second, as in `AtLeast("rage", 50)`.
    AtLeast(Amount, Amount),
    /// The first formula is at most the second, as in `AtMost("living.minion", 0)`.
    AtMost(Amount, Amount),
    /// The owner has a status with this name or tag.
    HasStatus(Symbol),
    /// The opponent has a status with this name or tag.
    TargetHasStatus(Symbol),
    /// The owner has at least this many stacks of a status with this name or tag.
    Stacks(Symbol, u32),
    /// The opponent has at least this many stacks of a status with this name or tag.
    TargetStacks(Symbol, u32),
    /// The owner has this tag.
    HasTag(Symbol),
    /// The opponent has this tag.
    TargetHasTag(Symbol),
    /// A roll with this probability succeeds. Only for triggers.
    Chance(#[reflect(@0.0..=1.0_f64)] f64),
    /// All of these conditions hold.
    All(Vec<Condition>),
    /// At least one of these conditions holds.
    Any(Vec<Condition>),
    /// None of these conditions holds.
    Not(Vec<Condition>),
    /// The game-defined condition with this name holds for the owner.
    Custom(Symbol),
}

impl Condition {
    /// Calls `visit` for this condition and for those nested in it.
    pub fn visit_all(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        if let Self::All(nested) | Self::Any(nested) | Self::Not(nested) = self {
            nested.iter().for_each(|inner| inner.visit_all(visit));
        }
    }

    /// Calls `visit` for each variable in the formulas of this condition, at any depth.
    pub fn visit_variables(&self, visit: &mut impl FnMut(Variable)) {
        self.visit_all(&mut |condition| {
            if let Self::AtLeast(left, right) | Self::AtMost(left, right) = condition {
                (left.iter_variables().chain(right.iter_variables())).for_each(&mut *visit);
            }
        });
    }
}
