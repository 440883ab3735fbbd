//! Every type that a level can contain, with the loader's defaults.

use std::sync::Arc;

use bevy::reflect::enums::{EnumInfo, VariantInfo};
use bevy::reflect::structs::StructInfo;
use bevy::reflect::{NamedField, TypeInfo, Typed};
use bevy_fray::content::document::{Document, NoFiles, Node, Path, SourceFile, edit};
use bevy_fray::content::{Diagnostics, Level, TABLES, rule_data};

/// The kind of RON syntax that a type uses.
pub enum TypeKind {
    Integer,
    Float,
    Bool,
    Text,
    /// A type with its own deserializer for a number or a string.
    Opaque,
    Optional(&'static TypeInfo),
    List(&'static TypeInfo),
    Map(&'static TypeInfo, &'static TypeInfo),
    Tuple(Vec<&'static TypeInfo>),
    Struct(&'static StructInfo),
    Enum(&'static EnumInfo),
}

pub fn get_short_name(info: &TypeInfo) -> &'static str {
    info.type_path_table().short_path()
}

pub fn classify_type(info: &'static TypeInfo) -> TypeKind {
    match info {
        TypeInfo::Struct(info) => TypeKind::Struct(info),
        TypeInfo::Enum(variants) if get_short_name(info).starts_with("Option<") => {
            TypeKind::Optional(get_payload_type(variants.variant("Some").unwrap()).unwrap())
        }
        TypeInfo::Enum(info) => TypeKind::Enum(info),
        TypeInfo::TupleStruct(info) => {
            classify_type(info.field_at(0).unwrap().type_info().unwrap())
        }
        TypeInfo::Tuple(info) => TypeKind::Tuple(
            info.iter()
                .map(|field| field.type_info().unwrap())
                .collect(),
        ),
        TypeInfo::Array(info) => TypeKind::Tuple(vec![info.item_info().unwrap(); info.capacity()]),
        TypeInfo::List(info) => TypeKind::List(info.item_info().unwrap()),
        TypeInfo::Map(info) => TypeKind::Map(info.key_info().unwrap(), info.value_info().unwrap()),
        TypeInfo::Set(_) | TypeInfo::Opaque(_) => match get_short_name(info) {
            "f32" | "f64" => TypeKind::Float,
            "u8" | "u16" | "u32" | "u64" | "usize" | "i32" | "i64" => TypeKind::Integer,
            "bool" => TypeKind::Bool,
            "String" | "Arc<str>" | "Symbol" => TypeKind::Text,
            _ => TypeKind::Opaque,
        },
    }
}

/// Returns the type inside a newtype `variant`.
pub fn get_payload_type(variant: &VariantInfo) -> Option<&'static TypeInfo> {
    let fields = variant.as_tuple_variant().ok()?;
    fields
        .field_at(0)?
        .type_info()
        .filter(|_| fields.field_len() == 1)
}

pub fn parse_node(text: &str) -> Node {
    Node::parse(
        &Arc::new(SourceFile::new("", text)),
        &mut Diagnostics::default(),
    )
    .unwrap()
}

/// The text of a level around a placeholder for one value.
#[derive(Clone, Default)]
pub struct LevelTemplate {
    before: String,
    after: String,
    pub path: Path,
}

impl LevelTemplate {
    fn with_nesting(&self, before: &str, after: &str, path: Path) -> Self {
        Self {
            before: format!("{}{before}", self.before),
            after: format!("{after}{}", self.after),
            path,
        }
    }

    pub fn with_field(&self, name: &str) -> Self {
        self.with_nesting(&format!("({name}: "), ")", self.path.with_field(name))
    }

    /// Formats the level with `value` in the placeholder.
    pub fn format_level(&self, value: &str) -> String {
        format!("{}{value}{}", self.before, self.after)
    }

    pub fn read_level(&self, value: &str, tables: &Document) -> Result<Level, Diagnostics> {
        tables
            .open_text("reference.ron".as_ref(), self.format_level(value), &NoFiles)
            .read()
    }

    pub fn accepts_value(&self, value: &str) -> bool {
        self.read_level(value, rule_data()).is_ok()
    }
}

pub struct SchemaType {
    pub info: &'static TypeInfo,
    pub template: LevelTemplate,
    /// A struct's default with every field explicit, or `None` if it has required fields.
    default: Option<Node>,
}

/// The structs and enums: `Level`, then the rest in alphabetical order.
pub struct Schema {
    pub types: Vec<SchemaType>,
}

impl Schema {
    pub fn from_level_type() -> Self {
        let mut schema = Self { types: Vec::new() };
        let mut queue =
            std::collections::VecDeque::from([(Level::type_info(), LevelTemplate::default())]);
        while let Some((info, template)) = queue.pop_front() {
            if schema.find_type(info).is_none() {
                queue.extend(schema.add_type(info, template));
            }
        }
        schema.types[1..].sort_by_key(|known| (get_short_name(known.info), known.info.type_path()));
        schema
    }

    pub fn find_type(&self, info: &TypeInfo) -> Option<&SchemaType> {
        self.types.iter().find(|known| known.info.ty() == info.ty())
    }

    /// Returns the type's name, with its module if the name is ambiguous.
    pub fn format_title(&self, info: &TypeInfo) -> String {
        let name = get_short_name(info);
        if self
            .types
            .iter()
            .filter(|known| get_short_name(known.info) == name)
            .count()
            == 1
        {
            return name.into();
        }
        format!("{name} ({})", info.type_path().rsplit("::").nth(1).unwrap())
    }

    /// Registers the type `info`, and returns the types that it directly contains.
    fn add_type(
        &mut self,
        info: &'static TypeInfo,
        template: LevelTemplate,
    ) -> Vec<(&'static TypeInfo, LevelTemplate)> {
        let mut default = None;
        let parts = match classify_type(info) {
            TypeKind::Struct(fields) => {
                default = template
                    .read_level("()", &Document::new(TABLES))
                    .ok()
                    .map(|level| {
                        parse_node(
                            &edit::get_value(&ron::to_string(&level).unwrap(), &template.path)
                                .unwrap(),
                        )
                    });
                fields
                    .iter()
                    .map(|field| {
                        (
                            field.type_info().unwrap(),
                            template.with_field(field.name()),
                        )
                    })
                    .collect()
            }
            TypeKind::Enum(variants) => variants
                .iter()
                .flat_map(|variant| list_variant_types(variant, &template))
                .collect(),
            TypeKind::Optional(item) => return vec![(item, template)],
            TypeKind::List(item) => {
                return vec![(
                    item,
                    template.with_nesting("[", "]", template.path.with_index(0)),
                )];
            }
            TypeKind::Tuple(items) => {
                return items
                    .into_iter()
                    .map(|item| (item, template.clone()))
                    .collect();
            }
            TypeKind::Map(key, value) => {
                let name = key.as_enum().map_or("1", |keys| keys.variant_names()[0]);
                let written = if matches!(classify_type(key), TypeKind::Text) {
                    edit::quote_string(name)
                } else {
                    name.into()
                };
                let inside = template.with_nesting(
                    &format!("{{{written}: "),
                    "}",
                    template.path.with_key(name),
                );
                return vec![(key, template), (value, inside)];
            }
            _ => return Vec::new(),
        };
        self.types.push(SchemaType {
            info,
            template,
            default,
        });
        parts
    }

    pub fn format_default(&self, owner: &TypeInfo, field: &NamedField) -> String {
        let default = self.find_default(owner, field.name());
        default.map_or("required".into(), |node| {
            self.format_compact(field.type_info().unwrap(), node)
        })
    }

    fn find_default(&self, owner: &TypeInfo, field: &str) -> Option<&Node> {
        let mut default = self.find_type(owner)?.default.as_ref()?;
        while let Some([inner]) = default.as_items() {
            default = inner;
        }
        default.get(field)
    }

    /// Formats `node` without the fields that equal their defaults.
    fn format_compact(&self, info: &'static TypeInfo, node: &Node) -> String {
        let joined = |parts: Vec<String>| parts.join(", ");
        let items = node.as_items().unwrap_or_default();
        match (classify_type(info), node.name.as_deref()) {
            (TypeKind::Optional(_), Some("None")) => "None".into(),
            (TypeKind::Optional(item), _) => self.format_compact(item, node),
            (TypeKind::List(item), _) => format!(
                "[{}]",
                joined(
                    items
                        .iter()
                        .map(|node| self.format_compact(item, node))
                        .collect()
                )
            ),
            (TypeKind::Tuple(types), _) => {
                format!(
                    "({})",
                    joined(
                        types
                            .iter()
                            .zip(items)
                            .map(|(item, node)| self.format_compact(item, node))
                            .collect()
                    )
                )
            }
            (TypeKind::Struct(fields), _) => {
                let changed = fields.iter().filter_map(|field| {
                    let value = node.get(field.name())?;
                    let usual = self
                        .find_default(info, field.name())
                        .map(|node| node.span.get_text());
                    let written = || {
                        format!(
                            "{}: {}",
                            field.name(),
                            self.format_compact(field.type_info().unwrap(), value)
                        )
                    };
                    (usual != Some(value.span.get_text())).then(written)
                });
                format!("({})", joined(changed.collect()))
            }
            (TypeKind::Enum(variants), Some(name)) if items.len() == 1 => {
                format!(
                    "{name}({})",
                    self.format_compact(
                        get_payload_type(variants.variant(name).unwrap()).unwrap(),
                        &items[0]
                    )
                )
            }
            _ => node
                .span
                .get_text()
                .trim_end_matches(".0")
                .replace(',', ", ")
                .replace(",  ", ", "),
        }
    }
}

fn list_variant_types(
    variant: &VariantInfo,
    template: &LevelTemplate,
) -> Vec<(&'static TypeInfo, LevelTemplate)> {
    let name = variant.name();
    match variant {
        VariantInfo::Unit(_) => Vec::new(),
        VariantInfo::Tuple(fields) => {
            let inside = template.with_nesting(&format!("{name}("), ")", template.path.clone());
            fields
                .iter()
                .map(|field| (field.type_info().unwrap(), inside.clone()))
                .collect()
        }
        VariantInfo::Struct(fields) => {
            let inside = template.with_nesting(name, "", template.path.clone());
            fields
                .iter()
                .map(|field| (field.type_info().unwrap(), inside.with_field(field.name())))
                .collect()
        }
    }
}
