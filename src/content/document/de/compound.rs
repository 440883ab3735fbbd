//! Merges the layers of lists, maps, structs and enums.

use std::collections::BTreeMap;

use serde::de::Visitor;

use super::access::{ItemAccess, Member, MemberAccess, NAME, VariantAccess};
use super::{Layer, Layers, ReadError, Result, Stack};
use crate::content::document::inherit::{LIKE, get_parent};
use crate::content::document::{Diagnostic, Entry, Span, Value, find_similar_name, to_title_case};

impl<'r, 'a> Stack<'r, 'a> {
    /// Visits a list, or a tuple of `length` items. The topmost list replaces those below it.
    pub(super) fn visit_list<'de, V: Visitor<'de>>(
        mut self,
        length: Option<usize>,
        visitor: V,
    ) -> Result<V::Value> {
        let mut items = self.merge_items(length);
        match length {
            None => items.retain(|layers| !layers.is_empty()),
            Some(length) => items.resize(length, Layers::new()),
        }
        visitor.visit_seq(ItemAccess {
            stack: self,
            items: items.into_iter().enumerate(),
        })
    }

    fn merge_items(&mut self, length: Option<usize>) -> Vec<Layers<'a>> {
        let layers = std::mem::take(&mut self.layers);
        let base = layers.iter().position(|layer| !layer.node.is_patch());
        let (patches, lower) = layers.split_at(base.unwrap_or(layers.len()));
        let mut items: Vec<Layers> = Vec::new();
        if let Some(&layer) = lower.first() {
            let written = layer.node.as_items().filter(|items| match length {
                Some(length) => items.len() == length,
                None => layer.name.is_none(),
            });
            match (written, length) {
                (Some(_), _) => {}
                (None, Some(length)) => {
                    self.report_mismatch(layer, &format!("{length} values in brackets"), None)
                }
                (None, None) => {
                    self.report_mismatch(layer, "a list", Some("put it between `[` and `]`".into()))
                }
            }
            for node in written.unwrap_or_default() {
                let is_accepted = self.accept_node(node);
                if !is_accepted && length.is_some() {
                    self.reader.reject_node(layer.node, None);
                }
                items.push(is_accepted.then(|| Layer::new(node)).into_iter().collect());
            }
        }
        for patch in patches.iter().rev() {
            for Entry { name, value, .. } in patch.node.get_entries() {
                let count = items.len();
                let index = name.parse().unwrap_or(usize::MAX);
                if index >= count {
                    let cause = format!("index `{name}` is out of range for {count} items");
                    let problem = Diagnostic::error(cause).with_help("the first index is 0");
                    self.reader.reject_node(patch.node, problem);
                } else if self.accept_node(value) {
                    items[index].insert(0, Layer::new(value));
                }
            }
        }
        items
    }

    /// Visits a map. Layers merge by key.
    pub(super) fn visit_map<'de, V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let mut members = BTreeMap::new();
        for layer in std::mem::take(&mut self.layers) {
            let is_map = matches!(layer.node.value, Value::Map(_) | Value::Patch(_));
            if !is_map && !layer.node.is_empty() {
                self.report_mismatch(layer, "a map", Some("write `{ key: value }`".into()));
                continue;
            }
            for entry in layer.node.get_entries() {
                self.add_member(&mut members, entry);
            }
        }
        visitor.visit_map(MemberAccess {
            stack: &mut self,
            members: members.into_values().peekable(),
            default_name: None,
            is_struct: false,
        })
    }

    fn add_member(&mut self, members: &mut BTreeMap<&'a str, Member<'a>>, entry: &'a Entry) {
        if self.accept_node(&entry.key) && self.accept_node(&entry.value) {
            let member = members.entry(&entry.name).or_insert((entry, Layers::new()));
            member.1.push(Layer::new(&entry.value));
        }
    }

    /// Visits the struct `name`. Layers merge by field, down to the first layer with a `like`,
    /// whose ancestors follow it.
    pub(super) fn visit_struct<'de, V: Visitor<'de>>(
        mut self,
        name: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        let schema = self.reader.document.schema;
        let table = schema.iter().find(|table| table.item == name);
        let outer = self.reader.expanding.len();
        let key = table.and_then(|table| self.push_ancestors(table.name));
        let mut members = self.merge_fields(name, fields, table.is_some());
        self.apply_fallbacks(name, &mut members);
        if !self.reader.consume_budget(fields.len()) {
            return Err(ReadError::Reported);
        }
        let unnamed = fields.contains(&NAME) && !members.contains_key(NAME);
        let result = visitor.visit_map(MemberAccess {
            stack: &mut self,
            members: members.into_values().peekable(),
            default_name: key.filter(|_| unnamed).map(to_title_case),
            is_struct: true,
        });
        self.reader.expanding.truncate(outer);
        result
    }

    /// Appends the ancestors in `table` as layers, and returns the parent's key.
    fn push_ancestors(&mut self, table: &str) -> Option<&'a str> {
        let document = self.reader.document;
        let entries = document.get_table(table)?;
        let mut layers = self.layers.iter().enumerate();
        let (position, link) =
            layers.find_map(|(index, layer)| Some((index, get_parent(layer.node)?)))?;
        self.layers.truncate(position + 1);
        if !self.accept_node(link) {
            return None;
        }
        let chain = match entries.resolve_chain(table, link) {
            Ok(chain) => chain,
            Err(broken) => {
                let problem = match broken.unknown {
                    Some(_) if document.incomplete => None,
                    Some(name) if self.reader.can_suggest() => {
                        let others = entries.iter_names().filter(|other| *other != name);
                        Some(broken.problem.with_suggestion(name, others))
                    }
                    _ => Some(broken.problem),
                };
                self.reader.reject_node(broken.link, problem);
                self.reader.reject_node(link, None);
                return None;
            }
        };
        let key = link.as_text()?;
        // Layers that are nested in themselves would expand infinitely.
        let identity = Vec::from_iter(self.layers.iter().map(|layer| layer.node.span.get_id()));
        if self.reader.expanding.contains(&identity) {
            let problem = Diagnostic::error(format!("`{key}` contains itself recursively"))
                .with_help("name another entry here, which does not contain the first");
            self.reader.reject_node(link, problem);
            self.layers.clear();
            return None;
        }
        self.reader.expanding.push(identity);
        self.reader.consume_budget(chain.len());
        self.layers.extend(chain.into_iter().map(Layer::new));
        Some(key)
    }

    fn merge_fields(
        &mut self,
        name: &str,
        fields: &[&str],
        inherits: bool,
    ) -> BTreeMap<&'a str, Member<'a>> {
        let mut extra = Vec::from_iter(inherits.then_some(LIKE));
        if self.is_file {
            extra.extend(self.reader.document.iter_shared_fields());
        }
        let mut members = BTreeMap::new();
        for layer in std::mem::take(&mut self.layers) {
            if !self.check_struct(layer, name, inherits) {
                self.reader.origins[self.origin].is_incomplete = true;
                continue;
            }
            for entry in layer.node.get_entries() {
                if fields.contains(&&*entry.name) {
                    self.add_member(&mut members, entry);
                } else if !extra.contains(&&*entry.name) && self.accept_node(&entry.key) {
                    let cause = format!("`{name}` has no field `{}`", entry.name);
                    let mut problem = Diagnostic::error(cause);
                    if self.reader.can_suggest() {
                        problem = match self.reader.document.suggest_nesting(entry, layer.node) {
                            Some(help) => problem.with_help(help),
                            None => problem.with_suggestion(&entry.name, [fields, &extra].concat()),
                        };
                    }
                    self.reader.reject_node(&entry.key, problem);
                }
            }
        }
        members
    }

    fn apply_fallbacks(&mut self, name: &str, members: &mut BTreeMap<&'a str, Member<'a>>) {
        let fallbacks = &self.reader.document.fallbacks;
        for fallback in fallbacks.iter().filter(|fallback| fallback.item == name) {
            if fallback.unless.iter().any(|key| members.contains_key(key)) {
                continue;
            }
            for entry in fallback.fields.get_entries() {
                let member = members.get(&*entry.name);
                if member.is_none_or(|member| member.1.iter().all(|layer| layer.node.is_patch())) {
                    self.add_member(members, entry);
                }
            }
        }
    }

    /// Returns whether `layer` is valid syntax for the struct `name`, and reports it if not.
    fn check_struct(&mut self, layer: Layer, name: &str, inherits: bool) -> bool {
        let is_struct_like = match layer.node.value {
            Value::Struct(_) | Value::Patch(_) | Value::Bare => true,
            Value::Text(_) => inherits,
            _ => layer.node.is_empty(),
        };
        if is_struct_like && layer.name.is_none_or(|written| written == name) {
            return true;
        }
        let help = match layer.name {
            Some(word) if inherits && layer.is_bare() => {
                format!("names go in quotes: `\"{word}\"`")
            }
            Some(word) if !layer.is_bare() => format!("remove `{word}`, or write `{name}`"),
            _ => "write `(field: value, ...)`".into(),
        };
        let or_name = if inherits { " or a name in quotes" } else { "" };
        let expected = format!("the fields of `{name}`{or_name}");
        self.report_mismatch(layer, &expected, Some(help));
        false
    }

    /// Selects one of the `variants` of the enum `name`. Layers merge while they have the same
    /// variant.
    pub(super) fn select_variant(
        mut self,
        name: &str,
        variants: &[&'static str],
    ) -> VariantAccess<'r, 'a> {
        let get_name = |layer: &Layer<'a>| layer.name.or(layer.node.as_text().map(|text| &**text));
        let base = self.layers.iter().find(|layer| !layer.node.is_patch());
        let base = base.or(self.layers.first()).copied();
        let word = base.as_ref().and_then(get_name);
        let known = variants.iter().copied();
        let mut variant = known.clone().find(|variant| Some(*variant) == word);
        if let (Some(layer), None) = (base, variant) {
            let mut problem = match word {
                Some(word) => Diagnostic::error(format!("`{word}` is not a kind of `{name}`")),
                None => layer.node.create_type_error(&format!("a kind of `{name}`")),
            };
            if self.reader.can_suggest() {
                problem = problem.with_suggestion(word.unwrap_or(""), known.clone());
            }
            if let Some(text) = layer.node.as_text().filter(|_| variants.contains(&"Named")) {
                problem =
                    problem.with_help(format!("for a name of your own, write `Named({text:?})`"));
            }
            // Continue with the most similar variant, to check its fields too.
            variant = word.and_then(|word| find_similar_name(word, known));
            let mut name_node = layer.node.clone();
            if let Some(word) = layer.name {
                let Span { file, range } = &mut name_node.span;
                range.end = file.get_text().ceil_char_boundary(range.start + word.len());
            }
            self.reader.reject_node(&name_node, problem);
            self.reader.reject_node(layer.node, None);
        }
        let is_same = |layer: &Layer<'a>| {
            variant.is_some() && (layer.node.is_patch() || get_name(layer) == word)
        };
        let layers = self.layers.drain(..).take_while(is_same);
        let layers = layers.filter(|layer| layer.node.as_text().is_none());
        self.layers = layers
            .map(|Layer { node, .. }| Layer { node, name: None })
            .collect();
        let node = base.map(|layer| layer.node);
        VariantAccess {
            name: variant.or(variants.first().copied()).unwrap_or(""),
            quoted: node.filter(|node| variant.is_some() && node.as_text().is_some()),
            stack: self,
        }
    }

    /// Reports any values after a unit variant or unit struct.
    pub(super) fn expect_unit(&mut self) {
        let top = self.get_top_layer();
        if let Some(top) = top.filter(|top| !top.is_bare() && !top.node.is_empty()) {
            let name = top.node.name.as_deref().unwrap_or("this");
            let problem = Diagnostic::error(format!("`{name}` takes no values"));
            self.reader.reject_node(top.node, problem);
        }
    }

    /// Takes the layers inside a newtype variant: `Hit(3)`, `Hit((power: 3))` or `Hit(power: 3)`.
    pub(super) fn take_payloads(&mut self) -> Layers<'a> {
        let mut payloads = Layers::new();
        for layer in std::mem::take(&mut self.layers) {
            match layer.node.as_payload() {
                Some(inner) if self.accept_node(inner) => payloads.push(Layer::new(inner)),
                Some(_) => self.reader.reject_node(layer.node, None),
                None => payloads.push(layer),
            }
        }
        payloads
    }
}
