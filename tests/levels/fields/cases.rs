//! Lists the reflected fields of a site's subject, each with candidate values.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use bevy::reflect::enums::{EnumInfo, VariantInfo};
use bevy::reflect::{NamedField, PartialReflect, ReflectRef, TypeInfo};
use bevy_fray::content::Level;
use bevy_fray::content::document::{DEFAULT_RANGE, Path, walk_value};

use super::plan::{Group, Plan, Site};
use crate::schema::{Schema, TypeKind, classify_type, get_short_name};

type Range<'a> = Option<&'a RangeInclusive<f64>>;

/// One field, or one variant in one field.
pub struct Case {
    /// `Type.field` or `Enum.Variant`.
    pub member: String,
    /// The case's name in failure messages.
    pub label: String,
    pub path: Path,
    /// RON values for `path`. The case passes if any of them changes the fight.
    pub candidates: Vec<String>,
    /// Where a warning is expected: `path`, or the item in it.
    pub warning_path: Path,
}

struct Collector<'a> {
    plan: &'a Plan,
    schema: &'a Schema,
    group: &'a Group,
    site: &'a Site,
    cases: Vec<Case>,
    containers: &'a mut BTreeSet<String>,
}

/// Lists the cases of `site`, whose level is `level`. Fields that are tested through their own
/// fields or variants are added to `containers`.
pub fn list_cases(
    plan: &Plan,
    schema: &Schema,
    group: &Group,
    site: &Site,
    level: &Level,
    containers: &mut BTreeSet<String>,
) -> Vec<Case> {
    // An option and its content have the same path, and the content is visited last.
    let mut subject = None;
    walk_value(level, &mut |path, value, _| {
        if *path == site.subject {
            subject = Some(value);
        }
    });
    let mut collector = Collector {
        plan,
        schema,
        group,
        site,
        cases: Vec::new(),
        containers,
    };
    let subject = subject.unwrap_or_else(|| panic!("{}: no {}", site.name, site.subject));
    collector.add_parts(subject, &site.subject, 0);
    assert!(!collector.cases.is_empty(), "{} has no cases", site.name);
    collector.cases
}

/// Returns the value inside `Some` or a newtype variant.
fn get_payload(value: &dyn PartialReflect) -> Option<&dyn PartialReflect> {
    let variant = value.reflect_ref().as_enum().ok()?;
    variant.field_at(0).filter(|_| variant.field_len() == 1)
}

impl Collector<'_> {
    /// Adds the fields of `value` if it has any, through options and variants.
    fn add_parts(&mut self, value: &dyn PartialReflect, path: &Path, depth: usize) {
        let info = value.get_represented_type_info().unwrap();
        let title = || self.schema.format_title(info);
        match (value.reflect_ref(), info) {
            (ReflectRef::Struct(parts), TypeInfo::Struct(fields)) => {
                let title = title();
                for field in fields.iter() {
                    self.add_field(
                        &title,
                        field,
                        parts.field(field.name()).unwrap(),
                        path,
                        depth,
                    );
                }
            }
            (ReflectRef::Enum(parts), TypeInfo::Enum(variants)) => {
                if let Some(VariantInfo::Struct(fields)) = variants.variant(parts.variant_name()) {
                    for field in fields.iter() {
                        let part = parts.field(field.name()).unwrap();
                        self.add_field(fields.name(), field, part, path, depth);
                    }
                } else if let Some(payload) = get_payload(value) {
                    self.add_parts(payload, path, depth);
                }
            }
            _ => {}
        }
    }

    fn add_field(
        &mut self,
        owner: &str,
        field: &NamedField,
        value: &dyn PartialReflect,
        owner_path: &Path,
        depth: usize,
    ) {
        if self.plan.is_excluded(owner, field.name())
            || !self.group.includes_field(field.name(), depth)
        {
            return;
        }
        let (member, path) = (
            format!("{owner}.{}", field.name()),
            owner_path.with_field(field.name()),
        );
        let (info, range) = (field.type_info().unwrap(), field.get_attribute());
        let samples = self.plan.samples.get(&member).cloned();
        match (classify_type(info), self.find_tested_variants(info)) {
            (TypeKind::Struct(_), _) if samples.is_none() => drop(self.containers.insert(member)),
            (_, Some(variants)) if samples.is_none() => {
                self.add_variants(variants, info, value, &path);
                self.containers.insert(member);
            }
            _ => {
                let candidates =
                    samples.unwrap_or_else(|| self.list_values(info, range, Some(value)));
                self.add_case(member, &path, path.clone(), candidates);
            }
        }
        // The number in a variant, as in `Circle(3)`.
        if let (TypeKind::Enum(variants), Some(payload)) = (classify_type(info), get_payload(value))
            && payload.reflect_ref().as_opaque().is_ok()
        {
            let name = value.reflect_ref().as_enum().unwrap().variant_name();
            let candidates =
                self.list_variant_values(variants.variant(name).unwrap(), Some(payload));
            self.add_case(format!("{name}.0"), &path, path.clone(), candidates);
        }
        self.add_parts(value, &path, depth + 1);
    }

    fn add_case(
        &mut self,
        member: String,
        path: &Path,
        warning_path: Path,
        candidates: Vec<String>,
    ) {
        if !self.plan.is_tested_in(self.group, &member) {
            return;
        }
        let relative = Path(path.0[self.site.subject.0.len()..].to_vec());
        let label = format!("`{relative}` ({member})");
        assert!(
            !candidates.is_empty(),
            "{}: {label} needs a sample",
            self.site.name
        );
        if !self.plan.is_exempt(self.site, &member) {
            self.cases.push(Case {
                member,
                label,
                path: path.clone(),
                candidates,
                warning_path,
            });
        }
    }

    /// Returns the enum that `info` is, contains or has as keys, if each of its variants is a case.
    fn find_tested_variants(&self, info: &'static TypeInfo) -> Option<&'static EnumInfo> {
        match classify_type(info) {
            TypeKind::Enum(variants) => self
                .plan
                .tests_each_variant(get_short_name(info))
                .then_some(variants),
            TypeKind::Optional(inner) | TypeKind::List(inner) | TypeKind::Map(inner, _) => {
                self.find_tested_variants(inner)
            }
            _ => None,
        }
    }

    fn add_variants(
        &mut self,
        variants: &EnumInfo,
        holder: &'static TypeInfo,
        current: &dyn PartialReflect,
        path: &Path,
    ) {
        let enum_name = variants.type_path_table().short_path();
        let current = match classify_type(holder) {
            TypeKind::Optional(_) => get_payload(current),
            _ => Some(current),
        };
        let current = current.and_then(|value| value.reflect_ref().as_enum().ok());
        for variant in variants.iter() {
            let name = variant.name();
            let member = format!("{enum_name}.{name}");
            if current.is_some_and(|current| current.variant_name() == name)
                || self.plan.is_excluded(enum_name, name)
            {
                continue;
            }
            let values = self.plan.samples.get(&member).cloned();
            let (candidates, warning_path) = match classify_type(holder) {
                // A key is a variant without a payload.
                TypeKind::Map(..) if !matches!(variant, VariantInfo::Unit(_)) => continue,
                TypeKind::Map(_, amount) => {
                    let values = values.unwrap_or_else(|| self.list_values(amount, None, None));
                    let maps = values.iter().map(|value| format!("{{{name}: {value}}}"));
                    (maps.collect(), path.with_key(name))
                }
                holder => {
                    // The samples of a unit variant are values for it as a key.
                    let values = values.filter(|_| !matches!(variant, VariantInfo::Unit(_)));
                    let values = values.unwrap_or_else(|| self.list_variant_values(variant, None));
                    if let TypeKind::List(_) = holder {
                        let lists = values.iter().map(|value| format!("[{value}]"));
                        (lists.collect(), path.with_index(0))
                    } else {
                        (values, path.clone())
                    }
                }
            };
            self.add_case(member, path, warning_path, candidates);
        }
    }

    fn list_variant_values(
        &self,
        variant: &VariantInfo,
        current: Option<&dyn PartialReflect>,
    ) -> Vec<String> {
        let name = variant.name();
        match variant {
            VariantInfo::Unit(_) => vec![name.into()],
            VariantInfo::Tuple(fields) => {
                let field = fields.field_at(0).unwrap();
                let values =
                    self.list_values(field.type_info().unwrap(), field.get_attribute(), current);
                values
                    .iter()
                    .map(|value| format!("{name}({value})"))
                    .collect()
            }
            VariantInfo::Struct(_) => Vec::new(),
        }
    }

    /// Lists values of the type `info` that differ from `current`, most likely to have an effect
    /// first.
    fn list_values(
        &self,
        info: &'static TypeInfo,
        range: Range,
        current: Option<&dyn PartialReflect>,
    ) -> Vec<String> {
        if let Some(samples) = self.plan.samples.get(get_short_name(info)) {
            return samples.clone();
        }
        let printed = current
            .map(|value| format!("{value:?}"))
            .unwrap_or_default();
        let wrap = |values: Vec<String>, open: &str, close: &str| {
            values
                .iter()
                .map(|value| format!("{open}{value}{close}"))
                .collect()
        };
        match classify_type(info) {
            number @ (TypeKind::Float | TypeKind::Integer) => {
                let (range, old) = (
                    range.unwrap_or(&DEFAULT_RANGE),
                    printed.parse().unwrap_or(0.0),
                );
                let round = if let TypeKind::Integer = number {
                    f64::ceil
                } else {
                    std::convert::identity
                };
                let mut values = [old * 2.0 + 0.7, old * 0.3, old + 40.0]
                    .map(|value: f64| round(value).clamp(*range.start(), *range.end()))
                    .to_vec();
                values.retain(|value| *value != old);
                values.dedup();
                values.iter().map(f64::to_string).collect()
            }
            TypeKind::Bool => vec![(printed != "true").to_string()],
            TypeKind::Text => vec!["\"Other\"".into()],
            TypeKind::Opaque => Vec::new(),
            TypeKind::Optional(inner) => match current.and_then(get_payload) {
                Some(_) if matches!(classify_type(inner), TypeKind::Struct(_)) => {
                    vec!["None".into()]
                }
                payload => self.list_values(inner, range, payload),
            },
            TypeKind::List(item) => wrap(self.list_values(item, range, None), "[", "]"),
            TypeKind::Map(key, value) => {
                let key = &self.list_values(key, None, None)[0];
                wrap(
                    self.list_values(value, range, None),
                    &format!("{{{key}: "),
                    "}",
                )
            }
            TypeKind::Tuple(items) => {
                let array = current.and_then(|value| value.reflect_ref().as_array().ok());
                let values =
                    self.list_values(items[0], range, array.and_then(|array| array.get(0)));
                let repeat = |value: &String| vec![value.as_str(); items.len()].join(", ");
                wrap(values.iter().map(repeat).collect(), "(", ")")
            }
            TypeKind::Struct(_) => vec!["()".into()],
            TypeKind::Enum(variants) => {
                let current = current.and_then(|value| value.reflect_ref().as_enum().ok());
                (variants.iter())
                    .filter(|variant| {
                        current.is_none_or(|old| old.variant_name() != variant.name())
                    })
                    .filter_map(|variant| {
                        self.list_variant_values(variant, None).into_iter().next()
                    })
                    .collect()
            }
        }
    }
}
