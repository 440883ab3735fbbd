//! Values of variables that are fixed when a status is cast or an effect fires.

use serde::{Deserialize, Serialize};

use crate::rules::{Amount, Variable};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Bindings(Vec<(Variable, f64)>);

impl Bindings {
    pub fn get(&self, variable: Variable) -> Option<f64> {
        Some(self.0.iter().find(|bound| bound.0 == variable)?.1)
    }

    pub fn insert(&mut self, variable: Variable, value: f64) {
        if self.get(variable).is_none() {
            self.0.push((variable, value));
        }
    }

    /// Evaluates `amount`. `L` is `level` unless it is bound, and other unbound variables are 0.
    pub fn evaluate(&self, amount: &Amount, level: u32) -> f64 {
        let get_default =
            |variable| f64::from(level) * f64::from(variable == Variable::Attribute(0));
        amount.evaluate(|variable| self.get(variable).unwrap_or_else(|| get_default(variable)))
    }
}
