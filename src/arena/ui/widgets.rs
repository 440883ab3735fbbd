//! The widgets that every screen shares. All of them work by pointer, keyboard and gamepad.

use bevy_egui::egui::{
    self, Align2, Color32, Response, RichText, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, vec2,
};

use super::{
    icons, paint,
    palette::{BRONZE, EMBER, GOLD, INK, RAISED, TEXT, XP},
    theme,
};
use crate::{
    numbers::format_amount,
    rules::elite::{compute_level_xp, compute_total_xp},
};

const MIN_FIELD_ROW_WINDOW_WIDTH: f32 = 460.0;

/// A menu button with an icon.
#[must_use = "add it to a `Ui`"]
pub struct Button {
    label: String,
    primary: bool,
    width: Option<f32>,
}

impl Button {
    /// Creates a button that fits `icon` and `text`.
    pub fn new(icon: &str, text: impl std::fmt::Display) -> Self {
        Self {
            label: icons::with_icon(icon, text),
            primary: false,
            width: None,
        }
    }

    /// Marks the primary button of a screen. It has the focus until the player moves it.
    pub fn with_primary(mut self, primary: bool) -> Self {
        self.primary = primary;
        self
    }

    /// Sets the minimum width, in points.
    pub fn with_width(mut self, width: f32) -> Self {
        self.width = Some(width);
        self
    }

    /// Adds the button to `ui`, and returns whether it was clicked.
    pub fn show(self, ui: &mut Ui) -> bool {
        ui.add(self).clicked()
    }

    /// Adds the button to `ui`, disabled unless `is_enabled`, and returns whether it was clicked.
    pub fn show_enabled(self, ui: &mut Ui, is_enabled: bool) -> bool {
        ui.add_enabled(is_enabled, self).clicked()
    }
}

impl egui::Widget for Button {
    fn ui(self, ui: &mut Ui) -> Response {
        let font = theme::get_title_font(17.0);
        let galley = (ui.painter()).layout_no_wrap(self.label, font, Color32::PLACEHOLDER);
        let width = match self.width {
            Some(width) => width.max(galley.size().x + 12.0),
            None => galley.size().x + 32.0,
        };
        let response = ui.allocate_response(vec2(width, 40.0), Sense::click());
        response.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), galley.text())
        });
        if self.primary {
            focus_by_default(&response);
        }
        let (fill, border) = get_colors(&response, self.primary);
        paint::draw_plate(ui.painter(), response.rect, fill, border);
        if response.has_focus() {
            for side in [response.rect.left_center(), response.rect.right_center()] {
                paint::draw_diamond(ui.painter(), side, 5.0, GOLD);
            }
        }
        let bounds = Align2::CENTER_CENTER.align_size_within_rect(galley.size(), response.rect);
        ui.painter().galley(bounds.min, galley, TEXT);
        response.on_hover_cursor(egui::CursorIcon::PointingHand)
    }
}

fn get_colors(response: &Response, strong: bool) -> (Color32, Color32) {
    let fill = if strong { EMBER } else { RAISED };
    if response.hovered() || response.has_focus() {
        (fill.lerp_to_gamma(GOLD, 0.14), GOLD)
    } else {
        (fill, BRONZE)
    }
}

/// Focuses the widget of `response` if nothing has the focus, for keyboard and gamepad navigation.
pub fn focus_by_default(response: &Response) {
    if response.enabled() && response.ctx.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
    }
}

/// Shows `contents` on a clickable card that is `width` points wide.
pub fn show_card(
    ui: &mut Ui,
    width: f32,
    selected: bool,
    contents: impl FnOnce(&mut Ui),
) -> Response {
    const MARGIN: f32 = 10.0;
    let background = ui.painter().add(egui::Shape::Noop);
    let builder = UiBuilder::new()
        .sense(Sense::click())
        .layout(egui::Layout::top_down(egui::Align::Min));
    let response = ui
        .scope_builder(builder, |ui| {
            egui::Frame::new().inner_margin(MARGIN).show(ui, |ui| {
                ui.set_width(width - 2.0 * MARGIN);
                ui.spacing_mut().item_spacing.y = 2.0;
                if selected {
                    ui.visuals_mut().weak_text_color = Some(TEXT);
                }
                contents(ui);
            });
        })
        .response;
    response.widget_info(|| WidgetInfo::new(WidgetType::Button));
    let (fill, border) = get_colors(&response, selected);
    ui.painter()
        .set(background, paint::create_plate(response.rect, fill, border));
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}

/// Shows `items` in as many equal columns of at least `min_width` as fit. `item` gets the column
/// width.
pub fn show_tiles<T>(
    ui: &mut Ui,
    min_width: f32,
    items: impl IntoIterator<Item = T>,
    mut item: impl FnMut(&mut Ui, f32, T),
) {
    let gap = ui.spacing().item_spacing.x;
    let available = ui.available_width() + gap;
    let columns = (available / (min_width + gap)).floor().max(1.0);
    let width = (available / columns - gap).floor();
    let mut items = items.into_iter().peekable();
    while items.peek().is_some() {
        ui.horizontal_top(|ui| {
            for value in items.by_ref().take(columns as usize) {
                item(ui, width, value);
            }
        });
    }
}

/// Shows a large `icon` beside `name` and `detail`: the usual contents of a [card](show_card).
pub fn show_entry(ui: &mut Ui, icon: &str, tint: Color32, name: &str, detail: &str) {
    ui.horizontal(|ui| {
        let centre = ui.allocate_space(vec2(36.0, 38.0)).1.center();
        let (glyph, font) = (icons::get_glyph(icon), theme::get_font(34.0));
        let painter = ui.painter();
        paint::draw_text(painter, centre, Align2::CENTER_CENTER, glyph, font, tint);
        ui.vertical(|ui| {
            let name = RichText::new(name).font(theme::get_title_font(15.0));
            ui.add(egui::Label::new(name).truncate());
            ui.add(egui::Label::new(RichText::new(detail).small().weak()).truncate());
        });
    });
}

/// Shows a section heading.
pub fn show_heading(ui: &mut Ui, title: &str) {
    ui.add_space(4.0);
    let font = theme::get_title_font(16.0);
    ui.label(RichText::new(title).font(font).color(GOLD));
}

/// Shows `text` as small secondary text.
pub fn show_hint(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).size(14.0).weak());
}

/// Shows `name` in a fixed-width column, followed by `controls`. In a narrow window, `name` is
/// above them.
pub fn show_field<R>(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    if ui.ctx().content_rect().width() < MIN_FIELD_ROW_WINDOW_WIDTH {
        if !name.is_empty() {
            ui.label(name);
        }
        return ui.horizontal_wrapped(controls).inner;
    }
    show_aligned_content(ui, name, 120.0, controls)
}

/// Shows `name` in a column of at least `width` points, followed by `controls`.
pub fn show_aligned_content<R>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    controls: impl FnOnce(&mut Ui) -> R,
) -> R {
    let row = ui.horizontal(|ui| {
        let used = ui.label(name).rect.width();
        ui.add_space((width - used).max(0.0));
        controls(ui)
    });
    row.inner
}

/// Allocates a row of the available width that is `height` points high.
pub fn allocate_row(ui: &mut Ui, height: f32, sense: Sense) -> (egui::Rect, Response) {
    ui.allocate_exact_size(vec2(ui.available_width(), height), sense)
}

/// Shows one button per option, and sets `value` to the clicked one.
pub fn show_choice<T: PartialEq + Clone>(
    ui: &mut Ui,
    value: &mut T,
    options: &[(T, impl AsRef<str>)],
) {
    for (option, name) in options {
        let button = egui::Button::new(name.as_ref()).selected(value == option);
        if ui.add(button).clicked() {
            *value = option.clone();
        }
    }
}

/// Formats a duration in `seconds` as `m:ss`.
pub fn format_time(seconds: f64) -> String {
    let whole = seconds as u64;
    format!("{}:{:02}", whole / 60, whole % 60)
}

/// Scrolls with the arrow keys or a gamepad, for a page without focusable widgets.
pub fn scroll_by_keys(ui: &mut Ui) {
    let presses = |key| ui.input(|input| input.num_presses(key)) as f32;
    let lines = presses(egui::Key::ArrowUp) - presses(egui::Key::ArrowDown);
    if lines != 0.0 {
        ui.scroll_with_delta(vec2(0.0, lines * 60.0));
    }
}

/// Shows a thin bar filled to `fraction`, with `name` at the left and `value` at the right.
pub fn show_meter(ui: &mut Ui, name: &str, value: &str, fraction: f64, color: Color32) {
    let rect = ui.allocate_space(vec2(ui.available_width(), 13.0)).1;
    let fill = color.lerp_to_gamma(INK, 0.35);
    paint::draw_bar(ui.painter(), rect, fraction as f32, fill);
    let (row, font) = (rect.shrink2(vec2(5.0, 0.0)), theme::get_font(12.0));
    paint::draw_text_pair(ui.painter(), row, name, value, font, TEXT);
}

/// Shows a bar of the progress from a skill's `level` to the next. `total_xp` counts from level 1.
pub fn show_xp_meter(ui: &mut Ui, name: &str, level: u32, total_xp: u64) {
    let earned = total_xp.saturating_sub(compute_total_xp(level)) as f64;
    let needed = compute_level_xp(level) as f64;
    let amounts = format!("{} / {}", format_amount(earned), format_amount(needed));
    show_meter(ui, name, &amounts, earned / needed, XP);
}

/// Shows a [field](show_field) with a gamepad-operable slider, and `value` followed by `unit`.
pub fn show_slider(
    ui: &mut Ui,
    name: &str,
    value: &mut u32,
    range: std::ops::RangeInclusive<u32>,
    step: u32,
    unit: &str,
) -> Response {
    show_field(ui, name, |ui| {
        let slider = egui::Slider::new(value, range).step_by(step.into());
        let slider = ui.add(slider.show_value(false));
        let label = RichText::new(format!("{value}{unit}"));
        ui.label(if slider.has_focus() {
            label.strong()
        } else {
            label
        });
        slider
    })
}
