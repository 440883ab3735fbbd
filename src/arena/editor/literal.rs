//! Serializes reflected values as the shortest equivalent RON.

use std::sync::Arc;

use bevy::reflect::{PartialReflect, ReflectRef};
use serde::de::DeserializeOwned;

use crate::{
    arena::ui::create_default,
    combat::{Bonus, Gear, SetBonus, Status},
    content::{
        Ability, Actor, Arm, Color, TABLES, Theme,
        document::{Document, edit::quote_string},
    },
    rules::{Amount, Symbol},
};

/// Formats values as RON, referring by name to the table entries of the document, if there is one.
pub(super) struct RonWriter<'a>(pub Option<&'a Document>);

impl RonWriter<'_> {
    pub fn format_value(&self, value: &dyn PartialReflect) -> String {
        self.format_delta(value, None)
    }

    /// Formats `value`, omitting the struct fields that equal those of the inherited `base`.
    fn format_delta(
        &self,
        value: &dyn PartialReflect,
        base: Option<&dyn PartialReflect>,
    ) -> String {
        if let Some(text) = format_leaf(value) {
            return text;
        }
        let joined = |items: &mut dyn Iterator<Item = &dyn PartialReflect>| {
            join_items(items.map(|item| self.format_value(item)))
        };
        match value.reflect_ref() {
            ReflectRef::Struct(_) => self.format_struct(value, base),
            ReflectRef::List(list) => format!("[{}]", joined(&mut list.iter())),
            ReflectRef::Array(array) => format!("({})", joined(&mut array.iter())),
            ReflectRef::Tuple(tuple) => format!("({})", joined(&mut tuple.iter_fields())),
            ReflectRef::TupleStruct(tuple) => format!("({})", joined(&mut tuple.iter_fields())),
            ReflectRef::Map(map) => {
                let entry = |(key, value)| {
                    format!("{}: {}", self.format_value(key), self.format_value(value))
                };
                format!("{{{}}}", join_items(map.iter().map(entry)))
            }
            ReflectRef::Enum(variant) => {
                let fields = variant.iter_fields().map(|field| match field.name() {
                    Some(name) => format!("{name}: {}", self.format_value(field.value())),
                    None => self.format_value(field.value()),
                });
                match (variant.variant_name(), join_items(fields)) {
                    ("Some", inner) => inner,
                    (name, fields) if fields.is_empty() => name.into(),
                    (name, fields) => format!("{name}({fields})"),
                }
            }
            _ => "()".into(),
        }
    }

    fn format_struct(
        &self,
        value: &dyn PartialReflect,
        base: Option<&dyn PartialReflect>,
    ) -> String {
        let info = self.0.and(value.get_represented_type_info());
        let default = info.and_then(create_default);
        let fields = self.format_changed_fields(value, base.or(default.as_deref()));
        let named = self.load_entries(value).into_iter().map(|(name, entry)| {
            match self.format_changed_fields(value, Some(&*entry)).as_str() {
                "" => quote_string(name),
                fields => format!("(like: {}, {fields})", quote_string(name)),
            }
        });
        let candidates = named.chain([format!("({fields})")]);
        candidates.min_by_key(String::len).unwrap_or_default()
    }

    fn format_changed_fields(
        &self,
        value: &dyn PartialReflect,
        base: Option<&dyn PartialReflect>,
    ) -> String {
        let ReflectRef::Struct(value) = value.reflect_ref() else {
            return String::new();
        };
        let base = base.and_then(|base| base.reflect_ref().as_struct().ok());
        let fields = (0..value.field_len()).filter_map(|index| {
            let (name, field) = (value.name_at(index)?, value.field_at(index)?);
            let inherited = base.and_then(|base| base.field(name));
            (!inherited.is_some_and(|inherited| is_equal(field, inherited)))
                .then(|| format!("{name}: {}", self.format_delta(field, inherited)))
        });
        join_items(fields)
    }

    /// Loads the table entries that have the type of `value`.
    fn load_entries(&self, value: &dyn PartialReflect) -> Vec<(&str, Box<dyn PartialReflect>)> {
        fn load_table<'a, T: DeserializeOwned + PartialReflect>(
            document: &'a Document,
            table: &str,
        ) -> Vec<(&'a str, Box<dyn PartialReflect>)> {
            let read = |name| Some((name, Box::new(document.entry::<T>(table, name).ok()?) as _));
            document.names(table).into_iter().filter_map(read).collect()
        }
        match (self.0, find_table(value)) {
            (Some(document), Some(table @ "actors")) => load_table::<Actor>(document, table),
            (Some(document), Some(table @ "abilities")) => load_table::<Ability>(document, table),
            (Some(document), Some(table @ "weapons")) => load_table::<Arm>(document, table),
            (Some(document), Some(table @ "bonuses")) => load_table::<Bonus>(document, table),
            (Some(document), Some(table @ "statuses")) => load_table::<Status>(document, table),
            (Some(document), Some(table @ "themes")) => load_table::<Theme>(document, table),
            (Some(document), Some(table @ "equipment")) => load_table::<Gear>(document, table),
            (Some(document), Some(table @ "set_bonuses")) => {
                load_table::<SetBonus>(document, table)
            }
            _ => Vec::new(),
        }
    }
}

fn join_items(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// Returns the name of the table whose entries have the type of `value`.
pub(super) fn find_table(value: &dyn PartialReflect) -> Option<&'static str> {
    let info = value.get_represented_type_info()?;
    let item = info.type_path_table().short_path();
    Some(TABLES.iter().find(|table| table.item == item)?.name)
}

pub(super) fn is_equal(a: &dyn PartialReflect, b: &dyn PartialReflect) -> bool {
    // Reflection cannot compare `Arc<str>`, and reports a variant that contains one as unequal.
    a.reflect_partial_eq(b) == Some(true)
        || RonWriter(None).format_value(a) == RonWriter(None).format_value(b)
}

fn format_leaf(value: &dyn PartialReflect) -> Option<String> {
    macro_rules! serialize {
        ($($kind:ty),+) => {$(
            if let Some(value) = value.try_downcast_ref::<$kind>() {
                return ron::to_string(value).ok();
            }
        )+};
    }
    serialize!(f32, u8, u16, u32, u64, usize, i32);
    serialize!(bool, String, Arc<str>, Symbol, Amount, Color);
    value.try_downcast_ref::<f64>().map(f64::to_string)
}
