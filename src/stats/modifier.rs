//! The definition of a modifier.

use bevy::reflect::{Reflect, std_traits::ReflectDefault};
use serde::{Deserialize, Serialize};

use super::{Condition, ModifierKind, Stat};
use crate::rules::{Amount, Symbol, Variable};

/// The element of [`DamageKind::Fire`](crate::rules::elite::DamageKind::Fire). Any name is an element.
pub const FIRE: Symbol = Symbol::new("fire");

/// A change to one stat: `(base + add) × (1 + share) × times`, combined with all other modifiers.
#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
pub struct Modifier {
    /// The stat to change.
    pub stat: Stat,
    /// Added to the base value.
    pub add: Amount,
    /// A share added to the value, summed with the other shares.
    pub share: Amount,
    /// Multiplies the value.
    pub times: Amount,
    /// Restricts the modifier to damage of this element.
    pub element: Option<Symbol>,
    /// The conditions that must all hold for the modifier to apply.
    pub when: Vec<Condition>,
}

impl Default for Modifier {
    fn default() -> Self {
        Self {
            stat: Stat::DamageDealt,
            add: 0.0.into(),
            share: 0.0.into(),
            times: 1.0.into(),
            element: None,
            when: Vec::new(),
        }
    }
}

impl Modifier {
    /// Creates a modifier that adds `amount` to `stat`.
    pub fn add(stat: Stat, amount: impl Into<Amount>) -> Self {
        Self {
            stat,
            add: amount.into(),
            ..Self::default()
        }
    }

    /// Creates a modifier that adds `share` of its value to `stat`; 0.2 is 20%.
    pub fn add_share(stat: Stat, share: impl Into<Amount>) -> Self {
        Self {
            stat,
            share: share.into(),
            ..Self::default()
        }
    }

    /// Creates a modifier that multiplies `stat` by `factor`.
    pub fn multiply(stat: Stat, factor: impl Into<Amount>) -> Self {
        Self {
            stat,
            times: factor.into(),
            ..Self::default()
        }
    }

    /// Creates a resistance that removes `share` of the damage of `element`. A negative `share` is
    /// a weakness, and 1 is immunity.
    pub fn resist(element: impl Into<Symbol>, share: impl Into<Amount>) -> Self {
        Self::add(Stat::ElementResistance, share).with_element(element)
    }

    /// Restricts the modifier to damage of `element`.
    pub fn with_element(mut self, element: impl Into<Symbol>) -> Self {
        self.element = Some(element.into());
        self
    }

    /// Applies the modifier only while `condition` holds.
    pub fn with_condition(mut self, condition: Condition) -> Self {
        self.when.push(condition);
        self
    }

    /// Iterates over those of `add`, `share` and `times` that have an effect.
    pub fn iter_amounts(&self) -> impl Iterator<Item = (ModifierKind, &Amount)> {
        use ModifierKind::{Add, Multiply, Share};
        let amounts = [
            (Add, &self.add),
            (Share, &self.share),
            (Multiply, &self.times),
        ];
        amounts
            .into_iter()
            .filter(|(kind, amount)| amount.as_constant() != Some(kind.get_neutral_amount()))
    }

    /// Calls `visit` for each variable in the modifier's amounts and conditions.
    pub fn visit_variables(&self, visit: &mut impl FnMut(Variable)) {
        let amounts = self.iter_amounts();
        amounts
            .flat_map(|(_, amount)| amount.iter_variables())
            .for_each(&mut *visit);
        self.when
            .iter()
            .for_each(|condition| condition.visit_variables(visit));
    }
}
