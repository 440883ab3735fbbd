//! A square icon widget for a skill, an effect or a button.

use bevy_egui::egui::{Align2, Color32, Response, RichText, Sense, Ui, vec2};

use crate::arena::ui::{
    icons, paint,
    palette::{BRONZE, GOLD, INK, LIT, MUTED, PANEL, TEXT},
    theme,
};

#[derive(Default)]
pub(in crate::arena) struct IconSlot<'a> {
    pub icon: &'a str,
    pub tint: Color32,
    /// The label of the bound button.
    pub key: String,
    /// The fraction that is shaded, from the top.
    pub shade: f32,
    /// The remaining cooldown, drawn in the center.
    pub seconds: Option<f64>,
    pub stacks: u32,
    /// Whether it is unusable for a reason other than a cooldown.
    pub dimmed: bool,
    /// Whether it is highlighted as in use.
    pub active: bool,
}

impl<'a> IconSlot<'a> {
    pub fn new(icon: &'a str, tint: Color32) -> Self {
        Self {
            icon,
            tint,
            ..Self::default()
        }
    }

    /// Draws the slot. It is not focusable, so key presses still reach the hero.
    pub fn show(&self, ui: &mut Ui, size: f32) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(size, size), Sense::CLICK);
        let painter = ui.painter();
        let tint = match self.dimmed || self.seconds.is_some() {
            true => LIT.lerp_to_gamma(MUTED, 0.3),
            false => self.tint,
        };
        let is_highlighted = self.active || response.hovered();
        let border = if is_highlighted { GOLD } else { BRONZE };
        let glow = if self.active { 0.4 } else { 0.14 };
        paint::draw_plate(painter, rect, PANEL.lerp_to_gamma(tint, glow), border);
        let draw_centered = |text: String, scale: f32, color| {
            let (anchor, font) = (Align2::CENTER_CENTER, theme::get_font(size * scale));
            paint::draw_text(painter, rect.center(), anchor, text, font, color);
        };
        draw_centered(icons::get_glyph(self.icon).to_string(), 0.7, tint);

        let inner = rect.shrink(1.5);
        if self.shade > 0.0 {
            let shaded = inner.with_max_y(inner.top() + inner.height() * self.shade.min(1.0));
            painter.rect_filled(shaded, 0, INK.gamma_multiply(0.72));
        }
        if let Some(seconds) = self.seconds {
            let text = format!("{seconds:.*}", usize::from(seconds < 3.0));
            draw_centered(text, 0.4, TEXT);
        }
        if self.stacks > 0 {
            let corner = rect.right_bottom() + vec2(1.0, 3.0);
            let (anchor, font) = (Align2::RIGHT_BOTTOM, theme::get_font(16.0));
            paint::draw_text(painter, corner, anchor, self.stacks, font, GOLD);
        }
        if !self.key.is_empty() {
            paint::draw_key_cap(painter, rect.center_bottom() + vec2(0.0, 2.0), &self.key);
        }
        response
    }
}

/// Adds a tooltip with `name`, `description` and `details` to `response`.
pub(super) fn add_tooltip(
    response: Response,
    name: &str,
    description: &str,
    details: impl FnOnce() -> Vec<String>,
) -> Response {
    response.on_hover_ui(|ui| {
        let font = theme::get_title_font(17.0);
        ui.label(RichText::new(name).font(font).color(GOLD));
        if !description.is_empty() {
            ui.label(description);
        }
        let details = details();
        if !details.is_empty() {
            ui.weak(details.join("  ·  "));
        }
    })
}
