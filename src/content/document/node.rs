//! The RON syntax tree.

use std::sync::Arc;

use super::{Diagnostic, Span};

/// An untyped RON value with its source location.
#[derive(Clone, Debug)]
pub struct Node {
    /// The source of the value, including its name.
    pub span: Span,
    /// The name of a struct or variant: `Circle` in `Circle(radius: 3)`.
    pub name: Option<Arc<str>>,
    /// The value after the name.
    pub value: Value,
}

/// The contents of a [`Node`]. Clones share their children.
#[derive(Clone, Debug)]
pub enum Value {
    /// A name without a value, such as `None`.
    Bare,
    /// `true` or `false`.
    Bool(bool),
    /// An integer literal.
    Integer(i128),
    /// A floating-point literal.
    Float(f64),
    /// A string.
    Text(Arc<str>),
    /// `[a, b]`.
    List(Arc<[Node]>),
    /// `(a, b)` or `()`.
    Tuple(Arc<[Node]>),
    /// `(field: a)`.
    Struct(Arc<[Entry]>),
    /// `{"key": a}`.
    Map(Arc<[Entry]>),
    /// One step of a [`Document::set_override`](super::Document::set_override) path, which changes
    /// one field, key or item of the layer below. The parser never produces it.
    Patch(Arc<[Entry]>),
}

impl Value {
    pub(super) fn to_f64(&self) -> Option<f64> {
        match *self {
            Value::Integer(number) => Some(number as f64),
            Value::Float(number) => Some(number),
            _ => None,
        }
    }
}

/// A field of a struct or an entry of a map.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The key without quotes.
    pub name: Arc<str>,
    /// The key's node.
    pub key: Node,
    /// The value's node.
    pub value: Node,
}

impl Node {
    pub(crate) fn new(span: Span, value: Value) -> Self {
        Self {
            span,
            name: None,
            value,
        }
    }

    /// Returns the fields of a struct or the entries of a map, or else an empty slice.
    pub fn get_entries(&self) -> &[Entry] {
        match &self.value {
            Value::Struct(entries) | Value::Map(entries) | Value::Patch(entries) => entries,
            _ => &[],
        }
    }

    /// Returns the items, if this node is a list or tuple.
    pub fn as_items(&self) -> Option<&[Node]> {
        match &self.value {
            Value::List(items) | Value::Tuple(items) => Some(items),
            _ => None,
        }
    }

    /// Returns the value of the field or key `name`, without any enclosing `Some`.
    pub fn get(&self, name: &str) -> Option<&Node> {
        let entry = self.get_entries().iter().find(|entry| &*entry.name == name);
        entry.map(|entry| entry.value.strip_some())
    }

    /// Returns the contents, if this node is a string.
    pub fn as_text(&self) -> Option<&Arc<str>> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Returns the `x` of `Name(x)`.
    pub(super) fn as_payload(&self) -> Option<&Node> {
        match (&self.name, &self.value) {
            (Some(_), Value::Tuple(items)) if items.len() == 1 => items.first(),
            _ => None,
        }
    }

    /// Returns the `x` of `Some(x)`, or else the node itself.
    pub(super) fn strip_some(&self) -> &Node {
        match self.as_payload() {
            Some(inner) if self.name.as_deref() == Some("Some") => inner.strip_some(),
            _ => self,
        }
    }

    /// Returns whether this node is `()`, `[]` or `{}`.
    pub(super) fn is_empty(&self) -> bool {
        match &self.value {
            Value::Map(entries) => entries.is_empty(),
            _ => self.as_items().is_some_and(<[Node]>::is_empty),
        }
    }

    pub(super) fn is_patch(&self) -> bool {
        matches!(self.value, Value::Patch(_))
    }

    /// Creates an error at this node, which is not the `expected` kind of value.
    pub(super) fn create_type_error(&self, expected: &str) -> Diagnostic {
        let found = self.describe_value();
        Diagnostic::error(format!("expected {expected}, found {found}")).with_span(&self.span)
    }

    /// Describes this node for an error message.
    pub(super) fn describe_value(&self) -> String {
        match (&self.name, &self.value) {
            (Some(name), Value::Bare) => format!("`{name}`"),
            (Some(name), _) => format!("`{name}(...)`"),
            (_, Value::Text(_)) => format!("the text {}", self.span.get_text()),
            (_, Value::List(_)) => "a list".into(),
            (_, Value::Tuple(items)) if !items.is_empty() => "values in `(...)`".into(),
            (_, Value::Struct(_)) => "fields in `(...)`".into(),
            (_, Value::Map(_)) => "a map in `{...}`".into(),
            (_, Value::Patch(_)) => "a path that goes inside it".into(),
            _ => format!("`{}`", self.span.get_text()),
        }
    }
}
