//! Numbers that scale with level and stats, in the notation of the games' tables.

use core::{fmt, str::FromStr};
use std::sync::Arc;

use bevy::reflect::{Reflect, ReflectDeserialize, ReflectSerialize, std_traits::ReflectDefault};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Variable;

const MAX_LENGTH: usize = 200;
const LIMIT: f64 = 1e9;

/// The values of the variables in an [`Amount`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[serde(default)]
pub struct Attributes {
    /// The level, `L`: the skill level in a bonus, and the character's level elsewhere.
    pub level: f64,
    /// Strength points; `S` in formulas.
    pub strength: f64,
    /// Agility points; `A` in formulas.
    pub agility: f64,
    /// Vitality points; `V` in formulas.
    pub vitality: f64,
    /// Energy points; `E` in formulas.
    pub energy: f64,
    /// Command points; `C` in formulas.
    pub command: f64,
}

impl Attributes {
    /// Creates attributes with `level` and every stat at 0.
    #[inline]
    pub fn from_level(level: u32) -> Self {
        Self {
            level: level.into(),
            ..Self::default()
        }
    }

    /// Returns the value of `variable` if it is an attribute.
    #[inline]
    pub fn get(&self, variable: Variable) -> Option<f64> {
        Some(match variable {
            Variable::Attribute(0) => self.level,
            Variable::Attribute(1) => self.strength,
            Variable::Attribute(2) => self.agility,
            Variable::Attribute(3) => self.vitality,
            Variable::Attribute(4) => self.energy,
            Variable::Attribute(_) => self.command,
            Variable::Named(..) => return None,
        })
    }
}

/// A constant, or a linear formula of [`Variable`]s with optional limits.
///
/// ```
/// # use bevy_fray::rules::{Amount, Attributes};
/// let chance: Amount = "(15 + 0.2L)%, at most 45%".parse().unwrap();
/// assert_eq!(chance.at_level(50), 0.25);
/// assert_eq!(chance.at_level(200), 0.45);
///
/// let bonus: Amount = "3 + E/7".parse().unwrap();
/// assert_eq!(bonus.of(&Attributes { energy: 700.0, ..Default::default() }), 103.0);
/// ```
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(opaque, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Amount {
    sum: Sum,
    least: f64,
    most: f64,
    text: Option<Arc<str>>,
}

impl Amount {
    /// Creates the constant amount `value`.
    pub const fn fixed(value: f64) -> Self {
        Self {
            sum: Sum::from_constant(value),
            least: -LIMIT,
            most: LIMIT,
            text: None,
        }
    }

    /// Evaluates the amount for `attributes`.
    #[inline]
    pub fn of(&self, attributes: &Attributes) -> f64 {
        self.evaluate(|variable| attributes.get(variable).unwrap_or(0.0))
    }

    /// Evaluates the amount at `level`, with every stat at 0.
    #[inline]
    pub fn at_level(&self, level: u32) -> f64 {
        self.of(&Attributes::from_level(level))
    }

    /// Returns the value of an amount that reads no variable.
    #[inline]
    pub fn as_constant(&self) -> Option<f64> {
        (self.sum.terms.is_empty()).then(|| self.evaluate(|_| 0.0))
    }

    /// Iterates over the variables that the formula reads.
    pub fn iter_variables(&self) -> impl Iterator<Item = Variable> {
        self.sum.terms.iter().map(|term| term.variable)
    }

    /// Evaluates the amount with the values that `get_value` returns.
    #[inline]
    pub fn evaluate(&self, get_value: impl Fn(Variable) -> f64) -> f64 {
        let terms = self.sum.terms.iter();
        let total = terms.fold(self.sum.constant, |total, term| {
            total + get_value(term.variable) * term.times / term.over
        });
        let total = if total.is_nan() { 0.0 } else { total };
        total.max(self.least).min(self.most)
    }
}

impl Default for Amount {
    fn default() -> Self {
        Self::fixed(0.0)
    }
}

impl From<f64> for Amount {
    fn from(value: f64) -> Self {
        Self::fixed(value)
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.text {
            Some(text) => f.pad(text),
            None => self.sum.constant.fmt(f),
        }
    }
}

/// An error from parsing an [`Amount`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AmountError {
    /// The formula has a token that is invalid at its position.
    #[error(
        "unexpected `{0}`; expected numbers, stat names, L, S, A, V, E, C, + - * / % or parentheses"
    )]
    Unexpected(String),
    /// The formula ends in the middle of an expression.
    #[error("unexpected end of input")]
    Unfinished,
    /// The formula multiplies two variables, or divides by a variable.
    #[error("a variable may be multiplied or divided only by a number")]
    NotLinear,
    /// The text after a comma is not a constant limit.
    #[error("expected `at most N` or `at least N` after a comma; decimals use a point")]
    BadLimit,
    /// A coefficient is not finite, or its magnitude exceeds 1e9.
    #[error("division by zero, or a coefficient beyond ±1e9")]
    OutOfRange,
    /// The formula exceeds the length limit.
    #[error("the length exceeds {MAX_LENGTH} characters")]
    TooLong,
}

impl FromStr for Amount {
    type Err = AmountError;

    fn from_str(text: &str) -> Result<Self, AmountError> {
        if text.len() > MAX_LENGTH {
            return Err(AmountError::TooLong);
        }
        let mut parts = text.split(',');
        let sum = Parser::parse_all(parts.next().unwrap_or_default())?;
        let mut amount = Self {
            sum,
            text: Some(text.trim().into()),
            ..Self::default()
        };
        for part in parts.map(str::trim) {
            let (limit, value) = match (part.strip_prefix("at most"), part.strip_prefix("at least"))
            {
                (Some(value), _) => (&mut amount.most, value),
                (_, Some(value)) => (&mut amount.least, value),
                _ => return Err(AmountError::BadLimit),
            };
            let constant = Parser::parse_all(value)?.as_constant();
            *limit = constant.ok_or(AmountError::BadLimit)?;
        }
        Ok(amount)
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return (self.text.as_deref(), self.sum.constant).serialize(serializer);
        }
        match &self.text {
            Some(text) => serializer.serialize_str(text),
            None => serializer.serialize_f64(self.sum.constant),
        }
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NumberOrFormula;

        impl de::Visitor<'_> for NumberOrFormula {
            type Value = Amount;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a number, or a formula such as \"(10 + 0.2L)%\"")
            }

            fn visit_f64<E: de::Error>(self, value: f64) -> Result<Amount, E> {
                if value.abs() <= LIMIT {
                    Ok(value.into())
                } else {
                    Err(E::custom(format!("{value:e} is not between -1e9 and 1e9")))
                }
            }

            fn visit_i64<E: de::Error>(self, value: i64) -> Result<Amount, E> {
                self.visit_f64(value as f64)
            }

            fn visit_u64<E: de::Error>(self, value: u64) -> Result<Amount, E> {
                self.visit_f64(value as f64)
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Amount, E> {
                let describe = |error| E::custom(format!("{error} (in the formula `{text}`)"));
                text.parse().map_err(describe)
            }
        }

        if deserializer.is_human_readable() {
            return deserializer.deserialize_any(NumberOrFormula);
        }
        match <(Option<String>, f64)>::deserialize(deserializer)? {
            (Some(text), _) => de::Visitor::visit_str(NumberOrFormula, &text),
            (None, value) => Ok(value.into()),
        }
    }
}

/// The divisor is stored separately, so that `E/7` of 700 is exactly 100 and survives truncation.
#[derive(Clone, Debug, PartialEq)]
struct Term {
    variable: Variable,
    times: f64,
    over: f64,
}

#[derive(Clone, Debug, PartialEq)]
struct Sum {
    constant: f64,
    terms: Vec<Term>,
}

impl Sum {
    const fn from_constant(constant: f64) -> Self {
        Self {
            constant,
            terms: Vec::new(),
        }
    }

    fn as_constant(&self) -> Option<f64> {
        self.terms.is_empty().then_some(self.constant)
    }

    fn scale_by(mut self, times: f64, over: f64) -> Self {
        self.constant = self.constant * times / over;
        for term in &mut self.terms {
            term.times *= times;
            term.over *= over;
        }
        self
    }
}

struct Parser<'a>(&'a str);

impl Parser<'_> {
    fn parse_all(text: &str) -> Result<Sum, AmountError> {
        let mut parser = Parser(text);
        let sum = parser.parse_sum()?;
        if parser.peek().is_some() {
            return Err(parser.create_syntax_error());
        }
        let parts = sum.terms.iter().map(|term| term.times / term.over);
        let in_range = parts.chain([sum.constant]).all(|part| part.abs() <= LIMIT);
        in_range.then_some(sum).ok_or(AmountError::OutOfRange)
    }

    fn peek(&mut self) -> Option<char> {
        self.0 = self.0.trim_start();
        self.0.chars().next()
    }

    fn consume_any(&mut self, any_of: &str) -> bool {
        let next = self.peek().filter(|&next| any_of.contains(next));
        self.0 = &self.0[next.map_or(0, char::len_utf8)..];
        next.is_some()
    }

    fn create_syntax_error(&self) -> AmountError {
        match self.0.split_whitespace().next() {
            Some(word) => AmountError::Unexpected(word.to_owned()),
            None => AmountError::Unfinished,
        }
    }

    fn parse_sum(&mut self) -> Result<Sum, AmountError> {
        let mut total = Sum::from_constant(0.0);
        let mut first = true;
        loop {
            let sign = if self.consume_any("-−") {
                -1.0
            } else if self.consume_any("+") || first {
                1.0
            } else {
                return Ok(total);
            };
            let part = self.parse_product()?.scale_by(sign, 1.0);
            total.constant += part.constant;
            total.terms.extend(part.terms);
            first = false;
        }
    }

    fn parse_product(&mut self) -> Result<Sum, AmountError> {
        let mut left = self.parse_atom()?;
        loop {
            left = if self.consume_any("%") {
                left.scale_by(1.0, 100.0)
            } else if self.consume_any("/") {
                let divisor = self.parse_atom()?.as_constant();
                left.scale_by(1.0, divisor.ok_or(AmountError::NotLinear)?)
            } else if self.consume_any("*×")
                || self.peek().is_some_and(|c| c == '(' || c.is_alphabetic())
            {
                let right = self.parse_atom()?;
                match (left.as_constant(), right.as_constant()) {
                    (Some(times), _) => right.scale_by(times, 1.0),
                    (_, Some(times)) => left.scale_by(times, 1.0),
                    _ => return Err(AmountError::NotLinear),
                }
            } else {
                return Ok(left);
            };
        }
    }

    fn parse_atom(&mut self) -> Result<Sum, AmountError> {
        if self.consume_any("(") {
            let inner = self.parse_sum()?;
            if !self.consume_any(")") {
                return Err(self.create_syntax_error());
            }
            return Ok(inner);
        }
        let rest = (self.0).trim_start_matches(|c: char| c.is_alphanumeric() || "_.".contains(c));
        let word = &self.0[..self.0.len() - rest.len()];
        if let Some(variable) = Variable::parse(word) {
            self.0 = rest;
            let terms = vec![Term {
                variable,
                times: 1.0,
                over: 1.0,
            }];
            return Ok(Sum {
                constant: 0.0,
                terms,
            });
        }
        let rest = (self.0).trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let digits = &self.0[..self.0.len() - rest.len()];
        let number = digits.parse().map_err(|_| self.create_syntax_error())?;
        self.0 = rest;
        Ok(Sum::from_constant(number))
    }
}
