//! Formats RON for people to read and edit.

use std::fmt::Display;

/// The maximum length, in bytes, of the members of a single-line list or struct.
const MAX_LINE_LENGTH: usize = 80;

/// The members of a struct, a map or a list.
#[derive(Default)]
pub struct Members(Vec<String>);

impl Members {
    pub fn add_field(&mut self, name: &str, value: impl Display) {
        self.push(format!("{name}: {value}"));
    }

    /// Adds the field `name` only if `value` differs from `inherited`.
    pub fn add_override<T: Display + PartialEq>(&mut self, name: &str, value: T, inherited: T) {
        if value != inherited {
            self.add_field(name, value);
        }
    }

    pub fn push(&mut self, value: impl Display) {
        self.0.push(format!("{value},"));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Formats one member per line between `open` and `close`.
    pub fn to_block(&self, open: char, close: char) -> String {
        let lines = self.0.join("\n").replace('\n', "\n    ");
        format!("{open}\n    {lines}\n{close}")
    }

    pub fn to_struct(&self) -> String {
        self.to_compact('(', ')')
    }

    pub fn to_list(&self) -> String {
        self.to_compact('[', ']')
    }

    fn to_compact(&self, open: char, close: char) -> String {
        let line = self.0.join(" ");
        if line.len() > MAX_LINE_LENGTH || line.contains('\n') {
            return self.to_block(open, close);
        }
        format!("{open}{}{close}", line.trim_end_matches(','))
    }
}

impl FromIterator<String> for Members {
    fn from_iter<I: IntoIterator<Item = String>>(items: I) -> Self {
        Self(items.into_iter().map(|item| item + ",").collect())
    }
}

/// Rounds `number` to four decimals, to hide floating-point error.
pub fn round_decimals(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}
