//! `docs/level-reference.md` is generated from the level types and their doc comments. After changing
//! one, regenerate it:
//!
//! ```sh
//! UPDATE_REFERENCE=1 cargo test --test levels reference
//! ```
//!
//! The text above the first type and the examples are kept, so they can be edited by hand.

mod examples;

use std::fmt::Write;
use std::ops::RangeInclusive;

use bevy::reflect::enums::{EnumInfo, VariantInfo};
use bevy::reflect::structs::StructInfo;
use bevy::reflect::{NamedField, TypeInfo};
use bevy_fray::content::TABLES;

use crate::schema::{Schema, TypeKind, classify_type, get_short_name};

use examples::Examples;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/level-reference.md");
const FIRST_TYPE: &str = "## Level\n";

#[test]
fn reference_matches_types() {
    let old = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let new = render_page(&old);
    if std::env::var_os("UPDATE_REFERENCE").is_some() {
        return std::fs::write(PAGE, new).unwrap();
    }
    let difference = old.lines().zip(new.lines()).find(|(old, new)| old != new);
    assert!(
        old == new,
        "run this test with UPDATE_REFERENCE=1; first difference: {difference:#?}"
    );
}

#[test]
fn reference_lists_every_table() {
    let page = std::fs::read_to_string(PAGE).unwrap();
    for table in TABLES {
        let row = format!("| `{}` | [{}]", table.name, table.item);
        assert!(page.contains(&row), "the list of tables lacks {row}");
    }
}

fn render_page(old: &str) -> String {
    let schema = Schema::from_level_type();
    let examples = Examples::new(&schema, old);
    let mut page = old.split(FIRST_TYPE).next().unwrap().to_owned();
    for known in &schema.types {
        let description = split_paragraphs(known.info.docs()).join("\n\n");
        let title = schema.format_title(known.info);
        write!(page, "## {title}\n\n{description}\n\n").unwrap();
        if let Some(table) = TABLES.iter().find(|table| table.item == title) {
            write!(page, "Named entries are in the table `{}`.\n\n", table.name).unwrap();
        }
        page += &match known.info {
            TypeInfo::Struct(info) => render_fields(&schema, &examples, known.info, info),
            TypeInfo::Enum(info) => render_variants(&schema, info),
            _ => unreachable!("only structs and enums have sections"),
        };
        page.push('\n');
    }
    page.trim_end().to_owned() + "\n"
}

fn render_fields(
    schema: &Schema,
    examples: &Examples,

    owner: &'static TypeInfo,
    info: &StructInfo,
) -> String {
    let mut table =
        "| Field | Type | Default | Example | Meaning |\n|---|---|---|---|---|\n".to_owned();
    for field in info.iter() {
        writeln!(
            table,
            "| `{}` | {} | `{}` | `{}` | {} |",
            field.name(),
            describe_field_type(schema, field),
            schema.format_default(owner, field),
            examples.select_example(owner, field),
            format_cell(field.docs()),
        )
        .unwrap();
    }
    table
}

fn render_variants(schema: &Schema, info: &EnumInfo) -> String {
    let names = info.variant_names();
    let is_plain = |variant: &VariantInfo| {
        matches!(variant, VariantInfo::Unit(_)) && format_cell(variant.docs()).is_empty()
    };
    if info.iter().all(is_plain) {
        return format!("One of `{}`.\n", names.join("`, `"));
    }
    let mut table = "| Kind | Holds | Meaning |\n|---|---|---|\n".to_owned();
    for variant in info.iter() {
        let holds: Vec<String> = match variant {
            VariantInfo::Unit(_) => Vec::new(),
            VariantInfo::Tuple(fields) => fields
                .iter()
                .map(|field| {
                    describe_type(schema, field.type_info().unwrap(), field.get_attribute())
                })
                .collect(),
            VariantInfo::Struct(fields) => {
                let row = |field: &NamedField| {
                    format!(
                        "`{}`: {}. {}",
                        field.name(),
                        describe_field_type(schema, field),
                        format_cell(field.docs())
                    )
                };
                fields.iter().map(row).collect()
            }
        };
        let (name, meaning) = (variant.name(), format_cell(variant.docs()));
        writeln!(table, "| `{name}` | {} | {meaning} |", holds.join("<br>")).unwrap();
    }
    table
}

fn describe_field_type(schema: &Schema, field: &NamedField) -> String {
    describe_type(schema, field.type_info().unwrap(), field.get_attribute())
}

fn describe_type(
    schema: &Schema,
    info: &'static TypeInfo,
    range: Option<&RangeInclusive<f64>>,
) -> String {
    let format_bound = |number: f64| {
        if number.abs() >= 1e6 {
            format!("{number:e}")
        } else {
            number.to_string()
        }
    };
    let limits = range.map_or(String::new(), |range| {
        format!(
            " {} to {}",
            format_bound(*range.start()),
            format_bound(*range.end())
        )
    });
    let inner = |info| describe_type(schema, info, range);
    match classify_type(info) {
        TypeKind::Integer => format!("whole number{limits}"),
        TypeKind::Float => format!("number{limits}"),
        TypeKind::Bool => "true or false".into(),
        TypeKind::Text => "text".into(),
        TypeKind::Opaque => format!(
            "[{0}](#{1})",
            get_short_name(info),
            get_short_name(info).to_lowercase()
        ),
        TypeKind::Optional(item) => format!("{}, or `None`", inner(item)),
        TypeKind::List(item) => format!("list of {}", inner(item)),
        TypeKind::Map(key, value) => format!("map from {} to {}", inner(key), inner(value)),
        TypeKind::Tuple(items) if items.iter().all(|item| item.ty() == items[0].ty()) => {
            format!("{} × {}", items.len(), inner(items[0]))
        }
        TypeKind::Tuple(items) => format!(
            "({})",
            items.into_iter().map(inner).collect::<Vec<_>>().join("; ")
        ),
        TypeKind::Struct(_) | TypeKind::Enum(_) => {
            let title = schema.format_title(info);
            let anchor = title
                .to_lowercase()
                .replace(' ', "-")
                .replace(['(', ')'], "");
            format!("[{}](#{anchor})", get_short_name(info))
        }
    }
}

/// Formats the doc comment `docs` for a table cell.
fn format_cell(docs: Option<&str>) -> String {
    split_paragraphs(docs).join(" ").replace('|', "\\|")
}

/// Splits the doc comment `docs`, up to its first code block, into single-line paragraphs.
fn split_paragraphs(docs: Option<&str>) -> Vec<String> {
    let lines = docs.unwrap_or_default().lines().map(str::trim);
    let lines: Vec<&str> = lines.take_while(|line| !line.starts_with("```")).collect();
    lines
        .split(|line| line.is_empty())
        .filter(|paragraph| !paragraph.is_empty())
        .map(|paragraph| strip_links(&paragraph.join(" ")))
        .collect()
}

/// Replaces rustdoc links with plain code spans.
fn strip_links(text: &str) -> String {
    let Some((before, rest)) = text.split_once("[`") else {
        return text.into();
    };
    let Some((name, after)) = rest.split_once("`]") else {
        return text.into();
    };
    let after = after
        .strip_prefix('(')
        .and_then(|target| target.split_once(')'))
        .map_or(after, |(_, after)| after);
    format!("{before}`{name}`{}", strip_links(after))
}
