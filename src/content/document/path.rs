//! Paths from a file's root to its values.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::Diagnostic;

/// The maximum number of steps in a parsed path.
const MAX_STEPS: usize = 64;

/// One step of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Step {
    /// A struct's field, such as `.at`. It also matches a map's key.
    Field(Arc<str>),
    /// A map's key, such as `["big rat"]`.
    Key(Arc<str>),
    /// The zero-based index of a list or tuple item, such as `[1]`.
    Index(usize),
}

impl Step {
    /// Returns the field name, the key, or the index in decimal.
    pub fn to_name(&self) -> Arc<str> {
        match self {
            Step::Field(name) | Step::Key(name) => name.clone(),
            Step::Index(index) => index.to_string().into(),
        }
    }
}

/// The location of a value in a file, such as `waves[0].spawns[1].at` or `actors["big rat"].level`.
/// `Some` and variant names add no step.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Path(pub Vec<Step>);

impl Path {
    /// Returns the empty path, which refers to the whole file.
    pub fn root() -> Self {
        Self::default()
    }

    /// Returns this path extended by the struct field `name`.
    pub fn with_field(&self, name: &str) -> Self {
        self.with_step(Step::Field(name.into()))
    }

    /// Returns this path extended by the map key `key`.
    pub fn with_key(&self, key: &str) -> Self {
        self.with_step(Step::Key(key.into()))
    }

    /// Returns this path extended by the list index `index`.
    pub fn with_index(&self, index: usize) -> Self {
        self.with_step(Step::Index(index))
    }

    fn with_step(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }
}

impl FromStr for Path {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let mut steps = Vec::new();
        let mut rest = text.trim();
        while !rest.is_empty() {
            let next = split_first_step(rest).filter(|_| steps.len() < MAX_STEPS);
            let Some((step, after)) = next else {
                let error = Diagnostic::error(format!("`{text}` is not a path"));
                return Err(error.with_help("write it like `waves[0].spawns[1].count`"));
            };
            steps.push(step);
            rest = after;
        }
        Ok(Self(steps))
    }
}

fn split_first_step(text: &str) -> Option<(Step, &str)> {
    if let Some(quoted) = text.strip_prefix("[\"") {
        let (key, rest) = quoted.split_once("\"]")?;
        return Some((Step::Key(key.into()), rest));
    }
    let (step, rest) = if let Some(inside) = text.strip_prefix('[') {
        let (name, rest) = inside.split_once(']')?;
        (Step::Key(name.into()), rest)
    } else {
        let text = text.trim_prefix('.');
        let (name, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
        (Step::Field(name.into()), rest)
    };
    let name = step.to_name();
    let is_word = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    is_word.then_some((name.parse().map_or(step, Step::Index), rest))
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Field(name) if position == 0 => f.write_str(name)?,
                Step::Field(name) => write!(f, ".{name}")?,
                Step::Key(key) => write!(f, "[\"{key}\"]")?,
                Step::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}
