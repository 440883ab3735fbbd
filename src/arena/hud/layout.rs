//! The screen areas of the HUD, in egui points.

use bevy::prelude::*;
use bevy_egui::egui::{self, Rect, vec2};

use crate::{
    arena::{
        scene::ArenaCamera,
        ui::{Gui, dock},
    },
    numbers::NumberObstacles,
};

/// The side length of a button in the top right corner, in points.
pub const BUTTON_SIZE: f32 = 40.0;
/// The space between the HUD and the edge of the window.
pub(super) const MARGIN: f32 = 12.0;
/// The space between two parts of the HUD.
pub(super) const GAP: f32 = 8.0;
const BUTTON_PITCH: f32 = BUTTON_SIZE + 6.0;
/// Pause, the legend, the inspector, the character sheet and the sandbox.
const BUTTON_COUNT: usize = 5;
/// In a narrower window the buttons form a column.
const MIN_ROW_WINDOW_WIDTH: f32 = 560.0;
/// In a shorter window the HUD omits its optional parts.
const MIN_FULL_WINDOW_HEIGHT: f32 = 480.0;

/// The rectangles of the top HUD parts in the latest pass. Each part avoids the previous ones.
#[derive(Resource, Debug)]
pub struct HudAreas {
    /// The hero's gauges and effects.
    pub vitals: Rect,
    /// The boss bars, or [`Rect::NOTHING`].
    pub bosses: Rect,
    /// The level's name, the wave and the clock.
    pub status: Rect,
}

impl Default for HudAreas {
    fn default() -> Self {
        Self {
            vitals: Rect::NOTHING,
            bosses: Rect::NOTHING,
            status: Rect::NOTHING,
        }
    }
}

/// Returns whether the window is so narrow that the buttons form a column (a phone in portrait).
pub(super) fn has_button_column(ctx: &egui::Context) -> bool {
    ctx.content_rect().width() < MIN_ROW_WINDOW_WIDTH
}

/// Returns whether the window is too small for the full HUD, as on a phone.
pub(super) fn is_small(ctx: &egui::Context) -> bool {
    has_button_column(ctx) || ctx.content_rect().height() < MIN_FULL_WINDOW_HEIGHT
}

/// Returns the part of the window that the HUD may use.
pub fn get_hud_rect(ctx: &egui::Context) -> Rect {
    dock::get_uncovered_rect(ctx)
}

/// Returns the rectangle of the button at `index`. Index 0, Pause, is in the top right corner. The
/// others follow leftwards, or downwards in a narrow window.
pub fn get_button_rect(ctx: &egui::Context, index: usize) -> Rect {
    let direction = match has_button_column(ctx) {
        true => egui::Vec2::DOWN,
        false => egui::Vec2::LEFT,
    };
    let corner = ctx.content_rect().right_top() + vec2(-MARGIN - BUTTON_SIZE, MARGIN);
    let min = corner + direction * BUTTON_PITCH * index as f32;
    Rect::from_min_size(min, egui::Vec2::splat(BUTTON_SIZE))
}

/// Returns the union of every [`get_button_rect`].
pub fn get_buttons_rect(ctx: &egui::Context) -> Rect {
    get_button_rect(ctx, 0).union(get_button_rect(ctx, BUTTON_COUNT - 1))
}

/// Returns the HUD's rectangle without its margin, and without the buttons if they form a column.
pub(super) fn get_inner_rect(ctx: &egui::Context) -> Rect {
    let mut rect = get_hud_rect(ctx).shrink(MARGIN);
    if has_button_column(ctx) {
        rect.max.x = rect.max.x.min(get_buttons_rect(ctx).left() - GAP);
    }
    rect
}

/// Keeps floating numbers below the top of the window and the HUD's parts along it.
pub(super) fn update_number_obstacles(
    mut commands: Commands,
    mut gui: Gui,
    areas: Res<HudAreas>,
    camera: Single<Entity, With<ArenaCamera>>,
) -> Result {
    let ctx = gui.get_context()?;
    let top_edge = ctx.content_rect().with_max_y(0.0);
    let buttons = get_buttons_rect(&ctx);
    let obstacles = [top_edge, buttons, areas.vitals, areas.bosses, areas.status]
        .into_iter()
        .filter(Rect::is_finite)
        .map(|rect| rect * ctx.zoom_factor())
        .map(|rect| bevy::math::Rect::new(rect.min.x, rect.min.y, rect.max.x, rect.max.y));
    (commands.entity(*camera)).insert(NumberObstacles(obstacles.collect()));
    Ok(())
}

pub(super) fn remove_number_obstacles(
    mut commands: Commands,
    camera: Single<Entity, With<ArenaCamera>>,
) {
    commands.entity(*camera).remove::<NumberObstacles>();
}
