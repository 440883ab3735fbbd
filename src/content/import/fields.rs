//! Reads a YAML map leniently, with a warning for each invalid or unsupported value.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::content::document::{
    Diagnostic, Diagnostics, Entry, Node, Span, Value, find_similar_name,
};

/// The maximum number of items read from a list.
pub const MAX_ITEMS: usize = 200;

/// A value with its source location.
#[derive(Clone, Debug)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

impl<T> Spanned<T> {
    pub fn new(value: T, node: &Node) -> Self {
        let span = node.span.clone();
        Self { value, span }
    }
}

/// The unread fields of a map. The last duplicate key takes precedence, as in the plugin.
pub struct FieldReader<'a> {
    unread: BTreeMap<&'a str, &'a Entry>,
    known: Vec<&'static str>,
    pub notes: Diagnostics,
}

impl<'a> FieldReader<'a> {
    pub fn from_node(node: &'a Node) -> Self {
        let merged = node.get("<<").map_or_default(as_items);
        let all = merged.iter().chain([node]).flat_map(Node::get_entries);
        let all = all.filter(|entry| &*entry.name != "<<");
        Self {
            unread: all.map(|entry| (&*entry.name, entry)).collect(),
            known: Vec::new(),
            notes: Diagnostics::default(),
        }
    }

    pub fn take_entry(&mut self, key: &'static str) -> Option<&'a Entry> {
        self.known.push(key);
        self.unread.remove(key)
    }

    /// Takes the value of `key`, unless it is blank.
    pub fn take_value(&mut self, key: &'static str) -> Option<&'a Node> {
        Some(&self.take_entry(key)?.value).filter(|node| !is_blank(node))
    }

    /// Reads `key` through `convert`. If that fails, warns that the value is not `expected`.
    pub fn read_scalar<T>(
        &mut self,
        key: &'static str,
        expected: &str,
        convert: impl Fn(&str) -> Option<T>,
    ) -> Option<Spanned<T>> {
        let node = self.take_value(key)?;
        let value = node.as_text().and_then(|text| convert(text.trim()));
        if value.is_none() {
            let cause = format!("`{key}` is not {expected}, so its default is used");
            self.notes.add_warning(&node.span, cause);
        }
        Some(Spanned::new(value?, node))
    }

    pub fn read_identifier(&mut self, key: &'static str) -> Option<Spanned<String>> {
        self.read_scalar(key, "a name", |text| Some(normalize_identifier(text)))
    }

    /// Reads a non-negative number, and clamps it to `range`.
    pub fn read_number(&mut self, key: &'static str, range: RangeInclusive<f64>) -> Option<f64> {
        let number = self.read_scalar(key, "a number of 0 or more", parse_number)?;
        Some(self.clamp_number(key, number, range))
    }

    /// Reads a positive number.
    pub fn read_multiplier(&mut self, key: &'static str) -> Option<Spanned<f64>> {
        let parse = |text: &str| parse_number(text).filter(|number| *number > 0.0);
        self.read_scalar(key, "a number above 0", parse)
    }

    /// Clamps `number`, the value of `key`, to `range`, with a warning if that changes it.
    pub fn clamp_number(
        &mut self,
        key: &str,
        number: Spanned<f64>,
        range: RangeInclusive<f64>,
    ) -> f64 {
        let clamped = number.value.clamp(*range.start(), *range.end());
        if clamped != number.value {
            let cause = format!("`{key}` is out of range, so it is clamped to {clamped}");
            self.notes.add_warning(&number.span, cause);
        }
        clamped
    }

    pub fn read_bool(&mut self, key: &'static str, default: bool) -> bool {
        let flag = self.read_scalar(key, "true or false", parse_bool);
        flag.map_or(default, |flag| flag.value)
    }

    pub fn read_items(&mut self, key: &'static str) -> &'a [Node] {
        let list = self.take_value(key).map_or_default(as_items);
        if let Some(first_excess) = list.get(MAX_ITEMS) {
            let cause = format!("only the first {MAX_ITEMS} items of `{key}` are read");
            self.notes.add_warning(&first_excess.span, cause);
        }
        &list[..list.len().min(MAX_ITEMS)]
    }

    /// Reads the items of `key` through `convert`. The warning for an invalid item shows `example`.
    pub fn read_list<T>(
        &mut self,
        key: &'static str,
        example: &str,
        convert: fn(&Node) -> Option<T>,
    ) -> Vec<Spanned<T>> {
        let mut items = Vec::new();
        for node in self.read_items(key) {
            if let Some(value) = convert(node) {
                items.push(Spanned::new(value, node));
            } else {
                let cause = format!("item of `{key}` omitted: expected the form `{example}`");
                self.notes.add_warning(&node.span, cause);
            }
        }
        items
    }

    /// Returns all warnings, including one that lists the unread fields.
    pub fn finish(mut self) -> Diagnostics {
        let mut unread = Vec::from_iter(self.unread.into_values());
        unread.retain(|entry| !is_blank(&entry.value));
        unread.sort_by_key(|entry| entry.key.span.range.start);
        let Some(first) = unread.first() else {
            return self.notes;
        };
        let names: Vec<&str> = unread.iter().map(|entry| &*entry.name).collect();
        let mut note = Diagnostic::warning(format!("not imported: `{}`", names.join("`, `")));
        let typo = names.iter().take(MAX_ITEMS).find_map(|name| {
            let similar = find_similar_name(name, self.known.iter().copied())?;
            (strsim::osa_distance(&name.to_lowercase(), &similar.to_lowercase()) <= 1)
                .then_some((name, similar))
        });
        if let Some((written, similar)) = typo {
            note = note.with_help(format!("did you mean `{similar}` for `{written}`?"));
        }
        self.notes.push(note.with_span(&first.key.span));
        self.notes
    }
}

/// Normalizes `minecraft:BOW` or `BOW:1234`, which has a model number, to `bow`.
pub fn normalize_identifier(text: &str) -> String {
    let text = text.to_lowercase().replace(' ', "_");
    let name = text.trim_start_matches("minecraft:");
    name.split(':').next().unwrap_or_default().into()
}

/// Returns the items of a list, treating a single value as a list of one.
fn as_items(node: &Node) -> &[Node] {
    match node.as_items() {
        Some(items) => items,
        None if is_blank(node) => &[],
        None => std::slice::from_ref(node),
    }
}

pub fn is_blank(node: &Node) -> bool {
    match &node.value {
        Value::Text(text) => text.trim().is_empty(),
        Value::List(items) => items.is_empty(),
        _ => node.get_entries().is_empty(),
    }
}

pub fn parse_number(text: &str) -> Option<f64> {
    let number: f64 = text.trim().parse().ok()?;
    (number.is_finite() && number >= 0.0).then_some(number)
}

pub fn parse_bool(text: &str) -> Option<bool> {
    match &*text.to_lowercase() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}
