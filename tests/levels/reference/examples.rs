//! Selects a valid example for each field: from the existing page, or else from the embedded files,
//! or else generated.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use bevy::reflect::enums::VariantInfo;
use bevy::reflect::{NamedField, TypeInfo, Typed};
use bevy_fray::content::document::{Node, list_embedded_levels, list_embedded_rules};
use bevy_fray::content::{Level, TABLES};

use crate::schema::{
    Schema, TypeKind, classify_type, get_payload_type, get_short_name, parse_node,
};

const MAX_LENGTH: usize = 56;

pub struct Examples<'a> {
    schema: &'a Schema,
    /// Examples by type title and field name, in order of preference.
    candidates: BTreeMap<(String, String), Vec<String>>,
}

impl<'a> Examples<'a> {
    pub fn new(schema: &'a Schema, page: &str) -> Self {
        let mut examples = Self {
            schema,
            candidates: BTreeMap::new(),
        };
        let mut title = "";
        for line in page.lines() {
            title = line.strip_prefix("## ").unwrap_or(title);
            if let [field, _, _, example, _] =
                line.trim_matches('|').split(" | ").collect::<Vec<_>>()[..]
            {
                examples.add_candidate(
                    title.into(),
                    field.trim_matches([' ', '`']),
                    example.trim_matches('`').into(),
                );
            }
        }
        for (_, text) in list_embedded_levels()
            .into_iter()
            .chain([("triggers", crate::triggers::LEVEL)])
            .chain(list_embedded_rules())
        {
            let root = parse_node(text);
            examples.collect_candidates(Level::type_info(), &root);
            for table in TABLES {
                let item = schema
                    .types
                    .iter()
                    .find(|known| get_short_name(known.info) == table.item);
                for entry in root.get(table.name).map_or(&[][..], Node::get_entries) {
                    examples.collect_candidates(item.expect(table.item).info, &entry.value);
                }
            }
        }
        examples
    }

    pub fn select_example(&self, owner: &TypeInfo, field: &NamedField) -> String {
        let slot = self
            .schema
            .find_type(owner)
            .unwrap()
            .template
            .with_field(field.name());
        let default = self.schema.format_default(owner, field);
        let found = self
            .candidates
            .get(&(self.schema.format_title(owner), field.name().into()));
        let generated =
            self.generate_value(field.type_info().unwrap(), field.get_attribute(), &default);
        let mut candidates = found.into_iter().flatten().chain([&generated]);
        let is_default = |text: &str| {
            text == default
                || text
                    .parse::<f64>()
                    .is_ok_and(|number| default.parse() == Ok(number))
        };
        candidates
            .find(|text| !is_default(text) && slot.accepts_value(text))
            .unwrap_or(&generated)
            .clone()
    }

    fn add_candidate(&mut self, title: String, field: &str, example: String) {
        self.candidates
            .entry((title, field.into()))
            .or_default()
            .push(example);
    }

    fn collect_candidates(&mut self, info: &'static TypeInfo, node: &Node) {
        let items = node.as_items().unwrap_or_default();
        match classify_type(info) {
            TypeKind::Optional(item) => self.collect_candidates(item, node),
            TypeKind::List(item) => items
                .iter()
                .for_each(|node| self.collect_candidates(item, node)),
            TypeKind::Map(_, value) => node
                .get_entries()
                .iter()
                .for_each(|entry| self.collect_candidates(value, &entry.value)),
            TypeKind::Enum(variants) => {
                if let Some(inner) = node
                    .name
                    .as_ref()
                    .and_then(|name| get_payload_type(variants.variant(name)?))
                {
                    self.collect_candidates(inner, items.first().unwrap_or(node));
                }
            }
            TypeKind::Struct(fields) => {
                for entry in node.get_entries() {
                    let Some(field) = fields.field(&entry.name) else {
                        continue;
                    };
                    let text = entry.value.span.get_text();
                    if text.len() <= MAX_LENGTH && !text.contains(['\n', '|', '`']) {
                        self.add_candidate(
                            self.schema.format_title(info),
                            field.name(),
                            text.into(),
                        );
                    }
                    self.collect_candidates(field.type_info().unwrap(), &entry.value);
                }
            }
            _ => {}
        }
    }

    /// Generates a value in `range` that differs from `default`.
    fn generate_value(
        &self,
        info: &'static TypeInfo,
        range: Option<&RangeInclusive<f64>>,
        default: &str,
    ) -> String {
        let inner = |info| self.generate_value(info, range, "");
        let named = |field: &NamedField, default: &str| {
            format!(
                "{}: {}",
                field.name(),
                self.generate_value(field.type_info().unwrap(), field.get_attribute(), default)
            )
        };
        match classify_type(info) {
            TypeKind::Integer | TypeKind::Float => {
                let usual = default.parse().unwrap_or(0.0);
                let fits = |number: &f64| {
                    *number != usual && range.is_none_or(|range| range.contains(number))
                };
                let least = range.map_or(0.0, |range| *range.start());
                [usual * 2.0, 2.0, 0.25]
                    .into_iter()
                    .find(fits)
                    .unwrap_or(least)
                    .to_string()
            }
            TypeKind::Bool => (default != "true").to_string(),
            TypeKind::Opaque if get_short_name(info) == "Color" => "\"#c04030\"".into(),
            TypeKind::Opaque => "\"2 + 0.1L\"".into(),
            TypeKind::Text if get_short_name(info) == "Symbol" => "\"rage\"".into(),
            TypeKind::Text => "\"Ash\"".into(),
            TypeKind::Optional(item) => self.generate_value(item, range, default),
            TypeKind::List(item) => format!("[{}]", inner(item)),
            TypeKind::Map(key, value) => format!("{{{}: {}}}", inner(key), inner(value)),
            TypeKind::Tuple(items) => format!(
                "({})",
                items.into_iter().map(inner).collect::<Vec<_>>().join(", ")
            ),
            TypeKind::Struct(fields) => {
                let is_plain = |field: &&NamedField| {
                    matches!(
                        classify_type(field.type_info().unwrap()),
                        TypeKind::Integer | TypeKind::Float | TypeKind::Bool | TypeKind::Opaque
                    )
                };
                let plain = fields.iter().find(is_plain);
                format!(
                    "({})",
                    plain.map_or(String::new(), |field| named(
                        field,
                        &self.schema.format_default(info, field)
                    ))
                )
            }
            TypeKind::Enum(variants) => {
                let other = variants
                    .iter()
                    .find(|variant| !default.starts_with(variant.name()));
                let variant = other.or(variants.variant_at(0)).unwrap();
                let holds: Vec<String> = match variant {
                    VariantInfo::Unit(_) => return variant.name().into(),
                    VariantInfo::Tuple(fields) => fields
                        .iter()
                        .map(|field| {
                            self.generate_value(
                                field.type_info().unwrap(),
                                field.get_attribute(),
                                "",
                            )
                        })
                        .collect(),
                    VariantInfo::Struct(fields) => {
                        fields.iter().map(|field| named(field, "")).collect()
                    }
                };
                format!("{}({})", variant.name(), holds.join(", "))
            }
        }
    }
}
