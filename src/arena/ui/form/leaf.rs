//! The controls of primitive values.

use std::sync::Arc;

use bevy::reflect::PartialReflect;
use bevy_egui::egui::{self, DragValue, TextEdit, Ui, emath::Numeric};

use super::{commit::register_number_field, defaults::Range};
use crate::{
    arena::ui::palette::BAD,
    content::Color,
    rules::{Amount, Symbol},
};

/// A character has at most 4 bytes.
const MAX_NAME_CHARS: usize = Symbol::MAX_LENGTH / 4;

/// Shows the control of `value` and returns whether it changed, or `None` if it is not primitive.
pub(super) fn edit_leaf(
    ui: &mut Ui,
    value: &mut dyn PartialReflect,
    range: &Range,
) -> Option<bool> {
    macro_rules! numbers {
        ($($kind:ty),+) => {$(
            if let Some(value) = value.try_downcast_mut::<$kind>() {
                return Some(edit_number(ui, value, range));
            }
        )+};
    }
    numbers!(f64, f32, u8, u16, u32, u64, usize, i32);

    if let Some(flag) = value.try_downcast_mut::<bool>() {
        Some(ui.add(egui::Checkbox::without_text(flag)).changed())
    } else if let Some(text) = value.try_downcast_mut::<String>() {
        Some(ui.add(create_text_edit(ui, text)).changed())
    } else if let Some(shared) = value.try_downcast_mut::<Arc<str>>() {
        let mut text = shared.to_string();
        let changed = ui.add(create_text_edit(ui, &mut text)).changed();
        *shared = text.into();
        Some(changed)
    } else if let Some(symbol) = value.try_downcast_mut::<Symbol>() {
        let mut text = symbol.to_string();
        let response = ui.add(create_text_edit(ui, &mut text).char_limit(MAX_NAME_CHARS));
        if response.changed() && text.len() <= Symbol::MAX_LENGTH {
            *symbol = text.as_str().into();
        }
        Some(response.changed())
    } else if let Some(color) = value.try_downcast_mut::<Color>() {
        Some(ui.color_edit_button_srgb(&mut color.0).changed())
    } else {
        value
            .try_downcast_mut()
            .map(|amount| edit_formula(ui, amount))
    }
}

pub(super) fn as_text(value: &dyn PartialReflect) -> Option<&str> {
    let owned = value.try_downcast_ref::<String>().map(String::as_str);
    owned.or_else(|| value.try_downcast_ref::<Arc<str>>().map(|text| &**text))
}

fn create_text_edit<'t>(ui: &Ui, text: &'t mut String) -> TextEdit<'t> {
    TextEdit::singleline(text).desired_width(ui.available_size_before_wrap().x.max(60.0) - 2.0)
}

fn edit_number<N: Numeric>(ui: &mut Ui, value: &mut N, range: &Range) -> bool {
    let before = value.to_f64();
    let (low, high) = (*range.start(), range.end().min(N::MAX.to_f64()));
    let finest = match N::INTEGRAL {
        true => 0.1,
        false if low < -1.0 => 0.1,
        false if high <= 1.0 => 0.005,
        false => 0.01,
    };
    let mut number = before;
    let mut control = DragValue::new(&mut number)
        .range(low..=high)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .custom_parser(|text| {
            // A decimal comma is rejected, because it could also be a thousands separator.
            let typed: f64 = text.trim().replace('−', "-").parse().ok()?;
            typed.is_finite().then_some(typed)
        })
        .speed((before.abs() * 0.01).max(finest));
    if N::INTEGRAL {
        control = control.max_decimals(0);
    } else {
        control = control.custom_formatter(|number, _| number.to_string());
    }
    let response = ui.add(control).on_hover_ui(|ui| {
        ui.label(format!("From {low} to {high}. Drag, or click to type."));
    });
    register_number_field(&response);
    if number != before {
        *value = N::from_f64(if N::INTEGRAL { number.round() } else { number });
    }
    value.to_f64() != before
}

/// Edits `amount`. Text that does not parse is buffered in egui's memory while it has the focus.
fn edit_formula(ui: &mut Ui, amount: &mut Amount) -> bool {
    let id = ui.id().with("formula");
    let typed = ui.data_mut(|data| data.remove_temp::<String>(id));
    let mut text = typed.unwrap_or_else(|| amount.to_string());
    let response = ui.add(create_text_edit(ui, &mut text).id(id));
    let parsed = text.parse::<Amount>();
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
    }
    match parsed {
        Ok(parsed) if response.changed() => *amount = parsed,
        Ok(_) => return false,
        Err(error) => {
            response.show_tooltip_text(egui::RichText::new(error.to_string()).color(BAD));
            return false;
        }
    }
    true
}

/// Shows a text box for a new map key, and returns the key when Enter is pressed.
pub(super) fn prompt_for_key(ui: &mut Ui) -> Option<String> {
    let id = ui.id().with("key");
    let mut name: String = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
    let text_edit = create_text_edit(ui, &mut name).id(id);
    let response = ui.add(text_edit.hint_text("Add a name").char_limit(MAX_NAME_CHARS));
    if response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
        return Some(name.trim().to_owned()).filter(|name| !name.is_empty());
    }
    ui.data_mut(|data| data.insert_temp(id, name));
    None
}
