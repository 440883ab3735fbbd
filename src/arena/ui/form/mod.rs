//! A form for any reflected value.
//!
//! Each value has inline controls on its own row, and may have collapsible child rows.

mod click;
mod commit;
mod defaults;
mod help;
mod leaf;

use bevy::reflect::{
    PartialReflect, ReflectMut, ReflectRef, TypeInfo,
    enums::{Enum, EnumInfo, VariantInfo},
    list::List,
    map::Map,
};
use bevy_egui::egui::{self, Align, Layout, RichText, Ui, vec2};

use crate::{
    content::document::{DEFAULT_RANGE, Path, Step, format_key, to_title_case},
    rules::Symbol,
};
pub(in crate::arena) use click::is_single_click;
pub(super) use commit::plugin;
use defaults::Range;

const ROW_HEIGHT: f32 = 22.0;
const TEXT_SIZE: f32 = 14.0;

/// Edits the fields of a value. Numbers stay within their `#[reflect(@low..=high)]`.
#[must_use = "call `show`"]
pub struct Form<'a> {
    path: Path,
    only: Option<&'a [&'a str]>,
    without: &'a [&'a str],
}

impl<'a> Form<'a> {
    /// Creates a form for the value at `path`, which is also the form's id.
    pub fn new(path: Path) -> Self {
        Self {
            path,
            only: None,
            without: &[],
        }
    }

    /// Shows only these top-level `fields`.
    pub fn with_fields(mut self, fields: &'a [&'a str]) -> Self {
        self.only = Some(fields);
        self
    }

    /// Hides these top-level `fields`.
    pub fn without_fields(mut self, fields: &'a [&'a str]) -> Self {
        self.without = fields;
        self
    }

    /// Shows the rows of `value`, and returns the path that the user changed. For an added or
    /// removed item, that is the path of its list or map.
    pub fn show(self, ui: &mut Ui, value: &mut dyn PartialReflect) -> Option<Path> {
        let filter = |name: &str| {
            self.only.is_none_or(|only| only.contains(&name)) && !self.without.contains(&name)
        };
        let mut editor = Editor {
            path: self.path.clone(),
            changed: None,
        };
        ui.scope(|ui| {
            super::theme::set_compact(ui);
            editor.edit_children(ui, value, &DEFAULT_RANGE, &filter);
        });
        editor.changed
    }
}

/// Creates the `Default` of the type `info`, if the form knows it.
pub(in crate::arena) fn create_default(info: &TypeInfo) -> Option<Box<dyn PartialReflect>> {
    defaults::create_value(info, &DEFAULT_RANGE).filter(|value| !value.is_dynamic())
}

/// Shows a row in the layout of a [`Form`]: `name` in the left half and `controls` in the right.
pub fn show_row<R>(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let label = egui::Label::new(RichText::new(name).size(TEXT_SIZE)).wrap();
    show_labelled_row(ui, label, controls).1
}

fn show_labelled_row<R>(
    ui: &mut Ui,
    label: egui::Label,
    controls: impl FnOnce(&mut Ui) -> R,
) -> (egui::Response, R) {
    let size = vec2((ui.available_width() * 0.48).min(220.0), ROW_HEIGHT);
    let row = ui.horizontal(|ui| {
        let name = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.add(label)
        });
        (name.inner, ui.horizontal_wrapped(controls).inner)
    });
    row.inner
}

/// Formats `max_health` and `MaxHealth` as "Max health".
pub(in crate::arena) fn format_label(name: &str) -> String {
    const INITIALS: [&str; 5] = ["mu", "sd", "ag", "xp", "dps"];
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !spaced.is_empty() {
            spaced.push('_');
        }
        spaced.extend(letter.to_lowercase());
    }
    let words = spaced.split('_').enumerate().map(|(at, word)| match word {
        "pvp" => "PvP".into(),
        "pvm" => "PvM".into(),
        _ if INITIALS.contains(&word) => word.to_uppercase(),
        _ if at == 0 => to_title_case(word),
        _ => word.into(),
    });
    words.collect::<Vec<_>>().join(" ")
}

fn has_children(value: &dyn PartialReflect) -> bool {
    match value.reflect_ref() {
        ReflectRef::Struct(_) => true,
        ReflectRef::List(list) => !list.is_empty(),
        ReflectRef::Map(map) => !map.is_empty(),
        ReflectRef::Array(array) => array.len() > 2 || array.iter().any(has_children),
        ReflectRef::Tuple(_) => true,
        ReflectRef::TupleStruct(fields) => {
            fields.field_len() > 1 || fields.iter_fields().any(has_children)
        }
        ReflectRef::Enum(variant) if is_newtype(variant) => {
            variant.field_at(0).is_some_and(has_children)
        }
        ReflectRef::Enum(variant) => variant.field_len() > 0,
        _ => false,
    }
}

/// Whether `variant` has one unnamed field, which adds no step to a path.
fn is_newtype(variant: &dyn Enum) -> bool {
    variant.field_len() == 1 && variant.name_at(0).is_none()
}

fn get_variant_range<'r>(variant: &dyn Enum, field: usize, outer: &'r Range) -> &'r Range {
    let info = variant.get_represented_enum_info();
    match info.and_then(|info| info.variant_at(variant.variant_index())) {
        Some(VariantInfo::Struct(info)) => (info.field_at(field))
            .and_then(|field| field.get_attribute())
            .unwrap_or(&DEFAULT_RANGE),
        Some(VariantInfo::Tuple(info)) => (info.field_at(field))
            .and_then(|field| field.get_attribute())
            .or(info.get_attribute())
            .unwrap_or(outer),
        _ => outer,
    }
}

/// Returns the `name` field of a list item, or else its number.
fn get_item_name(item: &dyn PartialReflect, index: usize) -> String {
    let fields = item.reflect_ref().as_struct().ok();
    let name = fields.and_then(|fields| leaf::as_text(fields.field("name")?));
    name.filter(|name| !name.is_empty())
        .map_or_else(|| format!("{}.", index + 1), Into::into)
}

struct Editor {
    path: Path,
    changed: Option<Path>,
}

impl Editor {
    fn record_change(&mut self, changed: bool) {
        if changed {
            self.changed = Some(self.path.clone());
        }
    }

    /// Shows the row of one child value, and its own children if it is expanded. Returns whether
    /// its remove button was clicked. `docs` is the doc comment of a field, for the tooltip.
    fn edit_child(
        &mut self,
        ui: &mut Ui,
        (step, name, docs): (Step, String, Option<&str>),
        value: &mut dyn PartialReflect,
        range: &Range,
        removable: bool,
    ) -> bool {
        self.path.0.push(step);
        let id = egui::Id::new(("form", &self.path));
        let is_parent = has_children(value);
        let open = is_parent && ui.data(|data| data.get_temp(id)).unwrap_or(false);
        let (mark, sense) = match (is_parent, open) {
            (false, _) => ("", egui::Sense::hover()),
            (true, false) => ("+ ", egui::Sense::click()),
            (true, true) => ("− ", egui::Sense::click()),
        };
        let mut text = RichText::new(format!("{mark}{name}")).size(TEXT_SIZE);
        if is_parent {
            text = text.color(super::palette::GOLD);
        }
        let label = egui::Label::new(text).wrap().sense(sense);
        let scope = egui::UiBuilder::new().id_salt(id);
        let removed = ui.scope_builder(scope, |ui| {
            let (name, removed) = show_labelled_row(ui, label, |ui| {
                let removed = removable && is_single_click(&ui.button("×").on_hover_text("Remove"));
                self.edit_inline(ui, value, range);
                removed
            });
            if let Some(docs) = docs.filter(|_| name.hovered()) {
                name.clone().on_hover_text(help::format_help(docs));
            }
            // Expand a value that was just added or enabled.
            let grew = !removed && self.changed.as_ref() == Some(&self.path);
            if name.clicked() || grew {
                ui.data_mut(|data| data.insert_temp(id, grew || !open));
            }
            if open {
                ui.indent(id, |ui| self.edit_children(ui, value, range, &|_| true));
            }
            removed
        });
        self.path.0.pop();
        removed.inner
    }

    fn edit_inline(&mut self, ui: &mut Ui, value: &mut dyn PartialReflect, range: &Range) {
        if let Some(changed) = leaf::edit_leaf(ui, value, range) {
            return self.record_change(changed);
        }
        let (is_parent, info) = (has_children(value), value.get_represented_type_info());
        match (value.reflect_mut(), info) {
            (ReflectMut::Enum(variant), Some(TypeInfo::Enum(info))) => {
                let changed = choose_variant(ui, variant, info, range);
                self.record_change(changed);
                let range = get_variant_range(variant, 0, range);
                if is_newtype(variant)
                    && let Some(inner) = variant.field_at_mut(0)
                {
                    ui.push_id("inner", |ui| self.edit_inline(ui, inner, range));
                }
            }
            (ReflectMut::TupleStruct(fields), _) if !is_parent => {
                if let Some(inner) = fields.field_mut(0) {
                    self.edit_inline(ui, inner, range);
                }
            }
            (ReflectMut::Array(array), _) if !is_parent => {
                for index in 0..array.len() {
                    self.path.0.push(Step::Index(index));
                    if let Some(item) = array.get_mut(index) {
                        ui.push_id(index, |ui| self.edit_inline(ui, item, range));
                    }
                    self.path.0.pop();
                }
            }
            (ReflectMut::List(list), _) => self.record_change(add_item(ui, list, range)),
            (ReflectMut::Map(map), _) => self.record_change(add_entry(ui, map, range)),
            _ => {}
        }
    }

    fn edit_children(
        &mut self,
        ui: &mut Ui,
        value: &mut dyn PartialReflect,
        range: &Range,
        filter: &dyn Fn(&str) -> bool,
    ) {
        let named = |name: &str, docs| (Step::Field(name.into()), format_label(name), docs);
        let info = value.get_represented_type_info();
        match (value.reflect_mut(), info) {
            (ReflectMut::Struct(fields), Some(TypeInfo::Struct(info))) => {
                for field in info.iter().filter(|field| filter(field.name())) {
                    let range = field.get_attribute().unwrap_or(&DEFAULT_RANGE);
                    if let Some(part) = fields.field_mut(field.name()) {
                        self.edit_child(ui, named(field.name(), field.docs()), part, range, false);
                    }
                }
            }
            (ReflectMut::Enum(variant), _) => {
                for index in 0..variant.field_len() {
                    let newtype = is_newtype(variant);
                    let name = variant.name_at(index).map(|name| named(name, None));
                    let range = get_variant_range(variant, index, range);
                    match (variant.field_at_mut(index), name) {
                        (Some(inner), _) if newtype => self.edit_children(ui, inner, range, filter),
                        (Some(part), Some(name)) => {
                            _ = self.edit_child(ui, name, part, range, false)
                        }
                        (part, _) => _ = self.edit_item(ui, index, part, range, false),
                    }
                }
            }
            (ReflectMut::TupleStruct(fields), _) if fields.field_len() == 1 => {
                if let Some(inner) = fields.field_mut(0) {
                    self.edit_children(ui, inner, range, filter);
                }
            }
            (ReflectMut::TupleStruct(fields), _) => {
                for index in 0..fields.field_len() {
                    self.edit_item(ui, index, fields.field_mut(index), range, false);
                }
            }
            (ReflectMut::Tuple(fields), _) => {
                for index in 0..fields.field_len() {
                    self.edit_item(ui, index, fields.field_mut(index), range, false);
                }
            }
            (ReflectMut::Array(array), _) => {
                for index in 0..array.len() {
                    self.edit_item(ui, index, array.get_mut(index), range, false);
                }
            }
            (ReflectMut::List(list), _) => {
                let mut removed = None;
                for index in 0..list.len() {
                    if self.edit_item(ui, index, list.get_mut(index), range, true) {
                        removed = Some(index);
                    }
                }
                self.record_change(removed.map(|index| list.remove(index)).is_some());
            }
            (ReflectMut::Map(map), _) => map.retain(&mut |key, part| {
                let name = format_key(key);
                let step = (Step::Key(name.as_str().into()), name, None);
                let removed = self.edit_child(ui, step, part, range, true);
                self.record_change(removed);
                !removed
            }),
            _ => {}
        }
    }

    fn edit_item(
        &mut self,
        ui: &mut Ui,
        index: usize,
        item: Option<&mut dyn PartialReflect>,
        range: &Range,
        removable: bool,
    ) -> bool {
        item.is_some_and(|item| {
            let step = (Step::Index(index), get_item_name(item, index), None);
            self.edit_child(ui, step, item, range, removable)
        })
    }
}

/// Shows a checkbox for an `Option`, or a menu for any other enum. Returns whether `value` changed.
fn choose_variant(ui: &mut Ui, value: &mut dyn Enum, info: &EnumInfo, range: &Range) -> bool {
    let mut chosen = value.variant_index();
    if info.variant_names() == ["None", "Some"] {
        let mut present = chosen == 1;
        ui.add(egui::Checkbox::without_text(&mut present));
        chosen = present.into();
    } else {
        let names = info.variant_names();
        egui::ComboBox::from_id_salt("variant")
            .width(60.0)
            .height(320.0)
            .truncate()
            .show_index(ui, &mut chosen, names.len(), |index| {
                format_label(names[index])
            });
    }
    let switched = (info.variant_at(chosen)).filter(|_| chosen != value.variant_index());
    let initial = switched.and_then(|variant| defaults::create_variant(variant, range));
    initial.is_some_and(|initial| value.try_apply(&initial).is_ok())
}

fn add_item(ui: &mut Ui, list: &mut dyn List, range: &Range) -> bool {
    let added = ui.button("Add").clicked();
    if !list.is_empty() {
        ui.weak(list.len().to_string());
    }
    let info = list.get_represented_list_info().filter(|_| added);
    let initial = info.and_then(|info| {
        defaults::create_successor(list.iter().last())
            .or_else(|| defaults::create_value(info.item_info()?, range))
    });
    initial.map(|item| list.push(item)).is_some()
}

fn add_entry(ui: &mut Ui, map: &mut dyn Map, range: &Range) -> bool {
    let Some(info) = map.get_represented_map_info() else {
        return false;
    };
    let mut key: Option<Box<dyn PartialReflect>> = None;
    if let Some(TypeInfo::Enum(keys)) = info.key_info() {
        ui.menu_button("Add", |ui| {
            egui::ScrollArea::vertical().show(ui, |ui| {
                let create_key = |key| defaults::create_variant(key, range);
                let units = keys
                    .iter()
                    .filter(|key| matches!(key, VariantInfo::Unit(_)));
                let all = units.filter_map(create_key);
                for unused in all.filter(|key| map.get(key).is_none()) {
                    if ui.button(format_label(unused.variant_name())).clicked() {
                        key = Some(Box::new(unused));
                    }
                }
            });
        });
    } else if info.key_ty().is::<String>() {
        key = leaf::prompt_for_key(ui).map(|name| Box::new(name) as _);
    } else if info.key_ty().is::<Symbol>() {
        key = leaf::prompt_for_key(ui).map(|name| Box::new(Symbol::from(&*name)) as _);
    }
    let key = key.filter(|key| map.get(&**key).is_none());
    let entry = key.and_then(|key| Some((key, defaults::create_value(info.value_info()?, range)?)));
    entry
        .map(|(key, value)| map.insert_boxed(key, value))
        .is_some()
}
