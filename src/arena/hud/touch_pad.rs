//! The on-screen buttons and stick of a touch screen.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2};

use super::{layout::MARGIN, slot::IconSlot};
use crate::arena::{
    input::{Action, TouchPad},
    ui::{
        dock, paint,
        palette::{GOLD, INK, TEXT},
        theme,
    },
};

/// The largest side of a button with the gap around it, in points.
const MAX_CELL: f32 = 70.0;
/// The side of a button beside an open panel, in logical pixels: a fingertip.
const SMALL_CELL_PIXELS: f32 = 46.0;
const GAP: f32 = 8.0;
/// The fraction of the window's width and height that the buttons may occupy.
const MAX_FRACTION: egui::Vec2 = egui::vec2(0.58, 0.5);

/// The button layout, in cells from the bottom right corner.
struct ButtonGrid {
    /// The side of a cell, in points.
    cell_size: f32,
    /// The attack button's side length in cells. It occupies the corner.
    attack_span: u8,
    /// The column and row of each other button, nearest to the thumb first.
    cells: Vec<(u8, u8)>,
}

impl ButtonGrid {
    /// Returns the largest grid that fits the attack and `other_count` buttons in its part of `size`.
    fn fit_button_grid(size: egui::Vec2, other_count: usize) -> Self {
        let create_grid = |cell_size: f32| {
            let counts = size * MAX_FRACTION / cell_size;
            let mut cells: Vec<_> = (0..counts.x as u8)
                .flat_map(|column| (0..counts.y as u8).map(move |row| (column, row)))
                .filter(|&(column, row)| column.max(row) >= 2)
                .collect();
            cells.sort_by_key(|&(column, row)| {
                (u32::from(column).pow(2) + u32::from(row).pow(2), row)
            });
            Self {
                cell_size,
                attack_span: 2,
                cells,
            }
        };
        let mut grid = create_grid(MAX_CELL.min((size * MAX_FRACTION).min_elem() / 2.0).floor());
        while grid.cells.len() < other_count && grid.cell_size > 3.0 * GAP {
            grid = create_grid(grid.cell_size - 2.0);
        }
        grid
    }

    /// Returns rows of equal buttons along the bottom, which keep the fight visible beside a panel.
    fn fill_rows(width: f32, cell_size: f32, other_count: usize) -> Self {
        let column_count = ((width / cell_size) as u8).max(1);
        let cells =
            (1..=other_count as u8).map(|index| (index % column_count, index / column_count));
        Self {
            cell_size,
            attack_span: 1,
            cells: cells.collect(),
        }
    }
}

/// Draws the buttons in the bottom right corner, and stores their rectangles in `pad`.
pub(super) fn draw_buttons(
    ctx: &egui::Context,
    mut slots: Vec<(Action, IconSlot)>,
    pad: &mut TouchPad,
) {
    // Time-critical actions are nearest to the thumb.
    slots.sort_by_key(|(action, _)| !matches!(action, Action::Dodge | Action::Block));
    let window = dock::get_rect_beside_panel(ctx).shrink(MARGIN);
    let other_count = slots.iter().filter(|slot| slot.0 != Action::Attack).count();
    let grid = if is_partly_covered(ctx) {
        let cell_size = SMALL_CELL_PIXELS / ctx.zoom_factor();
        ButtonGrid::fill_rows(window.width(), cell_size, other_count)
    } else {
        ButtonGrid::fit_button_grid(window.size(), other_count)
    };
    let mut cells = grid.cells.into_iter();
    for (action, slot) in slots {
        let ((column, row), span) = match action {
            Action::Attack => ((0, 0), grid.attack_span),
            _ => (cells.next().unwrap_or_default(), 1),
        };
        let max = window.max - egui::vec2(column.into(), row.into()) * grid.cell_size;
        let size = f32::from(span) * grid.cell_size;
        let min = max - egui::Vec2::splat(size);
        egui::Area::new(egui::Id::new(("touch button", action)))
            .order(egui::Order::Background)
            .fixed_pos(min + egui::Vec2::splat(GAP / 2.0))
            .show(ctx, |ui| {
                ui.set_opacity(0.8);
                slot.show(ui, size - GAP);
            });
        let [min, max] = [min, max].map(|corner| vec2(corner.x, corner.y) * ctx.zoom_factor());
        pad.buttons.push((action, Rect { min, max }));
    }
}

fn is_partly_covered(ctx: &egui::Context) -> bool {
    dock::get_uncovered_rect(ctx) != ctx.content_rect()
}

/// Draws the stick at its touch, or faintly at a default position.
pub(super) fn draw_stick(ctx: &egui::Context, pad: &TouchPad, movement: Vec2) {
    if pad.get_stick_center().is_none() && is_partly_covered(ctx) {
        return;
    }
    let radius = TouchPad::STICK_RADIUS / ctx.zoom_factor();
    let resting = ctx.content_rect().left_bottom() + egui::vec2(1.6, -1.6) * radius;
    let (center, opacity) = pad.get_stick_center().map_or((resting, 0.45), |center| {
        (egui::pos2(center.x, center.y) / ctx.zoom_factor(), 0.8)
    });
    let painter = ctx.layer_painter(egui::LayerId::background());
    let faded = |color: egui::Color32| color.gamma_multiply(opacity);
    painter.circle(center, radius, faded(faded(INK)), (2.0, faded(TEXT)));
    let knob = center + egui::vec2(movement.x, -movement.y) * radius;
    painter.circle_filled(knob, 0.45 * radius, faded(GOLD));
    if pad.get_stick_center().is_none() {
        let below = center + egui::Vec2::DOWN * (radius + 4.0);
        let (anchor, font) = (Align2::CENTER_TOP, theme::get_font(15.0));
        paint::draw_text(&painter, below, anchor, "Drag to move", font, TEXT);
    }
}

/// Returns the part of `bounds` above the buttons in portrait orientation, else beside them.
pub(super) fn exclude_buttons(
    ctx: &egui::Context,
    pad: &TouchPad,
    bounds: egui::Rect,
) -> egui::Rect {
    let corners = pad.buttons.iter().map(|button| button.1.min);
    let top_left = corners.reduce(Vec2::min);
    match top_left.map(|corner| corner / ctx.zoom_factor()) {
        Some(corner) if bounds.aspect_ratio() < 1.0 => bounds.with_max_y(corner.y - MARGIN),
        Some(corner) => bounds.with_max_x(corner.x),
        None => bounds,
    }
}
