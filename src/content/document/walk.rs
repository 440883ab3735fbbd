//! Traverses reflected values, and checks numbers against their ranges.

use std::ops::RangeInclusive;

use bevy::reflect::enums::VariantInfo;
use bevy::reflect::{NamedField, PartialReflect, ReflectRef, TypeInfo, UnnamedField};

use super::{Diagnostic, Path, Step};
use crate::rules::Symbol;

type Bounds = RangeInclusive<f64>;

/// The valid range of a numeric field that has no `#[reflect(@low..=high)]` attribute.
pub static DEFAULT_RANGE: RangeInclusive<f64> = 0.0..=1e9;

/// Calls `visit` for `value` and each descendant, with its path and its field's range. Does not
/// descend into an `Arc`, which is opaque to reflection.
pub fn walk_value<'v>(
    value: &'v dyn PartialReflect,
    visit: &mut dyn FnMut(&Path, &'v dyn PartialReflect, &RangeInclusive<f64>),
) {
    let path = Path::root();
    Walker { path, visit }.visit_value(value, &DEFAULT_RANGE);
}

/// Returns an error for each number in `value` that is outside its field's range:
/// [`DEFAULT_RANGE`], or an attribute such as `#[reflect(@-1.0..=1.0_f64)]`. A field's range also
/// applies inside its options, lists, maps and tuples.
pub fn find_out_of_range(value: &dyn PartialReflect) -> Vec<(Path, Diagnostic)> {
    let mut found = Vec::new();
    walk_value(value, &mut |path, part, range| {
        let Some(number) = to_number(part).filter(|number| !range.contains(number)) else {
            return;
        };
        let field = path.0.iter().rfind(|step| matches!(step, Step::Field(_)));
        let field = field.map_or("this".into(), Step::to_name);
        let (low, high) = (range.start(), range.end());
        let shown = if number.abs() < 1e15 {
            number.to_string()
        } else {
            format!("{number:e}")
        };
        let cause = format!("`{field}` must be from {low} to {high}, not {shown}");
        let mut problem = Diagnostic::error(cause);
        if *high <= 1.0 && (2.0..=100.0).contains(&number) {
            problem = problem.with_help(format!("for {number}%, write {}", number / 100.0));
        }
        found.push((path.clone(), problem));
    });
    found
}

fn to_number(value: &dyn PartialReflect) -> Option<f64> {
    let value = value.reflect_ref().as_opaque().ok()?;
    let any = value.try_as_reflect()?.as_any();
    macro_rules! first_of {
        ($($kind:ty),*) => { None$(.or_else(|| any.downcast_ref::<$kind>().map(|n| *n as f64)))* };
    }
    // Convert through decimal, since `0.7_f32 as f64` is less than 0.7.
    let written = |single: &f32| single.to_string().parse().ok();
    any.downcast_ref::<f64>()
        .copied()
        .or_else(|| any.downcast_ref().and_then(written))
        .or_else(|| first_of!(u32, u64, usize, u8, u16, i8, i16, i32, i64))
}

struct Walker<'w, 'v> {
    path: Path,
    visit: &'w mut dyn FnMut(&Path, &'v dyn PartialReflect, &Bounds),
}

impl<'v> Walker<'_, 'v> {
    fn visit_value(&mut self, value: &'v dyn PartialReflect, range: &Bounds) {
        (self.visit)(&self.path, value, range);
        match (value.reflect_ref(), value.get_represented_type_info()) {
            (ReflectRef::Struct(fields), Some(TypeInfo::Struct(info))) => {
                let values = (0..).map_while(|index| fields.field_at(index));
                self.visit_named_fields(info.iter().zip(values));
            }
            (ReflectRef::TupleStruct(fields), Some(TypeInfo::TupleStruct(info))) => {
                self.visit_unnamed_fields(info.iter(), fields.iter_fields(), range);
            }
            (ReflectRef::Enum(variant), Some(TypeInfo::Enum(info))) => {
                let values = variant.iter_fields().map(|field| field.value());
                match info.variant_at(variant.variant_index()) {
                    Some(VariantInfo::Struct(info)) => {
                        self.visit_named_fields(info.iter().zip(values))
                    }
                    Some(VariantInfo::Tuple(info)) => {
                        let range = info.get_attribute().unwrap_or(range);
                        self.visit_unnamed_fields(info.iter(), values, range);
                    }
                    _ => {}
                }
            }
            (ReflectRef::Map(map), _) => {
                for (key, value) in map.iter() {
                    self.visit_child(Step::Key(format_key(key).into()), value, range);
                }
            }
            (ReflectRef::List(list), _) => self.visit_items(list.iter(), range),
            (ReflectRef::Array(array), _) => self.visit_items(array.iter(), range),
            (ReflectRef::Tuple(tuple), _) => self.visit_items(tuple.iter_fields(), range),
            _ => {}
        }
    }

    fn visit_child(&mut self, step: Step, value: &'v dyn PartialReflect, range: &Bounds) {
        self.path.0.push(step);
        self.visit_value(value, range);
        self.path.0.pop();
    }

    fn visit_items(&mut self, items: impl Iterator<Item = &'v dyn PartialReflect>, range: &Bounds) {
        for (index, item) in items.enumerate() {
            self.visit_child(Step::Index(index), item, range);
        }
    }

    fn visit_named_fields(
        &mut self,
        fields: impl Iterator<Item = (&'static NamedField, &'v dyn PartialReflect)>,
    ) {
        for (field, value) in fields {
            let range = field.get_attribute().unwrap_or(&DEFAULT_RANGE);
            self.visit_child(Step::Field(field.name().into()), value, range);
        }
    }

    /// A single unnamed field adds no step, as in a file.
    fn visit_unnamed_fields(
        &mut self,
        fields: std::slice::Iter<UnnamedField>,
        values: impl Iterator<Item = &'v dyn PartialReflect>,
        range: &Bounds,
    ) {
        for (field, value) in fields.clone().zip(values) {
            let range = field.get_attribute().unwrap_or(range);
            match fields.len() {
                1 => self.visit_value(value, range),
                _ => self.visit_child(Step::Index(field.index()), value, range),
            }
        }
    }
}

/// Formats the map key `key` as it appears in a [`Path`].
pub fn format_key(key: &dyn PartialReflect) -> String {
    let text = key.try_downcast_ref::<String>().map(String::as_str);
    let text = text.or_else(|| key.try_downcast_ref::<Symbol>().map(|name| name.as_str()));
    match (key.reflect_ref(), text) {
        (_, Some(text)) => text.into(),
        (ReflectRef::Enum(variant), _) if variant.field_len() == 0 => variant.variant_name().into(),
        _ => format!("{key:?}"),
    }
}
