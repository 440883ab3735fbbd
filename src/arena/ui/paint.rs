//! Drawing functions that take no part in layout or input.

use bevy_egui::egui::{
    Align2, Color32, Direction, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, pos2,
    text::{LayoutJob, TextWrapping},
    vec2,
};

use super::{
    palette::{BRONZE, GOLD, INK, TEXT},
    theme,
};

/// Draws `text` in the body font at `size` points, without an outline.
pub fn draw_label(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: impl ToString,
    size: f32,
    color: Color32,
) {
    painter.text(at, anchor, text, theme::get_font(size), color);
}

/// Draws `text` with a dark outline, readable over the arena. Returns its bounds.
pub fn draw_text(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: impl ToString,
    font: FontId,
    color: Color32,
) -> Rect {
    draw_truncated_text(painter, at, anchor, text, font, color, f32::INFINITY)
}

/// Draws outlined `text` on one line, with an ellipsis where it would exceed `max_width`.
pub fn draw_truncated_text(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: impl ToString,
    font: FontId,
    color: Color32,
    max_width: f32,
) -> Rect {
    let edge = (font.size / 24.0).clamp(1.0, 2.5);
    let mut job = LayoutJob::simple(text.to_string(), font, Color32::PLACEHOLDER, max_width);
    if max_width.is_finite() {
        job.wrap = TextWrapping::truncate_at_width(max_width.max(0.0));
    }
    let galley = painter.layout_job(job);
    let rect = anchor.anchor_size(at, galley.size());
    let ink = INK.gamma_multiply_u8(color.a());
    for (x, y) in [(-0.7, -0.5), (0.7, -0.5), (-0.7, 1.0), (0.7, 1.0)] {
        painter.galley(rect.min + vec2(x, y) * edge, galley.clone(), ink);
    }
    painter.galley(rect.min, galley, color);
    rect
}

/// Returns the left `fraction` of `rect`. `fraction` is clamped to 0..=1, and NaN counts as 0.
pub fn slice_left(rect: Rect, fraction: f32) -> Rect {
    let fraction = if fraction > 0.0 { fraction } else { 0.0 };
    rect.with_max_x(rect.left() + rect.width() * fraction.min(1.0))
}

/// Draws a bar whose left `fraction` is filled.
pub fn draw_bar(painter: &Painter, rect: Rect, fraction: f32, color: Color32) {
    draw_trailing_bar(painter, rect, fraction, 0.0, color);
}

/// Draws a bar with a pale segment from `fraction` to `earlier`, which shows a recent loss.
pub fn draw_trailing_bar(
    painter: &Painter,
    rect: Rect,
    fraction: f32,
    earlier: f32,
    color: Color32,
) {
    painter.rect_filled(rect.expand(1.0), 2, INK.gamma_multiply(0.9));
    if earlier > fraction {
        painter.rect_filled(slice_left(rect, earlier), 0, TEXT.gamma_multiply(0.75));
    }
    let shades = [
        color.lerp_to_gamma(Color32::WHITE, 0.12),
        color.lerp_to_gamma(INK, 0.35),
    ];
    let filled = slice_left(rect, fraction);
    painter.add(Shape::gradient_rect(filled, Direction::TopDown, shades));
}

/// Draws a bordered gradient rectangle: the background of buttons, cards and slots.
pub fn draw_plate(painter: &Painter, rect: Rect, fill: Color32, border: Color32) {
    painter.add(create_plate(rect, fill, border));
}

/// Creates the shape that [`draw_plate`] draws, for deferred painting.
pub fn create_plate(rect: Rect, fill: Color32, border: Color32) -> Shape {
    let shades = [fill, fill.lerp_to_gamma(INK, 0.4)];
    Shape::Vec(vec![
        Shape::gradient_rect(rect.shrink(1.0), Direction::TopDown, shades),
        Shape::rect_stroke(rect, 3, Stroke::new(1.5, border), StrokeKind::Inside),
    ])
}

/// Draws a diamond ornament.
pub fn draw_diamond(painter: &Painter, centre: Pos2, radius: f32, color: Color32) {
    let (x, y) = (vec2(radius, 0.0), vec2(0.0, radius));
    let points = vec![centre - y, centre + x, centre + y, centre - x];
    painter.add(Shape::convex_polygon(points, color, Stroke::new(1.0, INK)));
}

/// Draws a band that is opaque in the middle and transparent at both ends.
pub fn draw_ribbon(painter: &Painter, rect: Rect, color: Color32) {
    let (left, right) = rect.split_left_right_at_fraction(0.5);
    let shades = [Color32::TRANSPARENT, color];
    painter.add(Shape::gradient_rect(left, Direction::LeftToRight, shades));
    painter.add(Shape::gradient_rect(right, Direction::RightToLeft, shades));
}

/// Draws a gold line with a diamond at its centre.
pub fn draw_divider(painter: &Painter, centre: Pos2, width: f32) {
    let line = Rect::from_center_size(centre, vec2(width, 1.5));
    draw_ribbon(painter, line, GOLD);
    draw_diamond(painter, centre, 5.0, GOLD);
}

/// Draws gold brackets on the corners of `rect`.
pub fn draw_corners(painter: &Painter, rect: Rect) {
    for (x, inward_x) in [(rect.left(), 16.0), (rect.right(), -16.0)] {
        for (y, inward_y) in [(rect.top(), 16.0), (rect.bottom(), -16.0)] {
            let points = vec![pos2(x + inward_x, y), pos2(x, y), pos2(x, y + inward_y)];
            painter.line(points, Stroke::new(2.5, GOLD));
        }
    }
}

/// Draws the key or button `name` as a small key cap.
pub fn draw_key_cap(painter: &Painter, centre: Pos2, name: &str) {
    let galley = painter.layout_no_wrap(name.into(), theme::get_font(12.0), TEXT);
    let cap = Rect::from_center_size(centre, vec2((galley.size().x + 8.0).max(17.0), 16.0));
    painter.rect(cap, 3, INK, Stroke::new(1.0, BRONZE), StrokeKind::Inside);
    painter.galley(centre - galley.size() / 2.0, galley, TEXT);
}

/// Draws `left` and `right` at the two ends of `row`. `left` is truncated to fit.
pub fn draw_text_pair(
    painter: &Painter,
    row: Rect,
    left: &str,
    right: &str,
    font: FontId,
    color: Color32,
) {
    let (at, anchor) = (row.right_center(), Align2::RIGHT_CENTER);
    let used = draw_text(painter, at, anchor, right, font.clone(), color);
    let max_width = used.left() - 6.0 - row.left();
    let (at, anchor) = (row.left_center(), Align2::LEFT_CENTER);
    draw_truncated_text(painter, at, anchor, left, font, color, max_width);
}
