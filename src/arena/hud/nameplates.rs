//! The name, level and health bar over each of the nearest fighters.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Painter, Pos2, vec2};

use super::{boss, fighters::FighterQuery, layout::HudAreas};
use crate::{
    arena::{
        scene::{ArenaCamera, NAMEPLATE_HEIGHT},
        ui::{
            Gui, icons, paint,
            palette::{GOLD, GOOD, HEALTH, SHIELD, TEXT},
            theme,
        },
    },
    encounter::{Fighter, HERO_TEAM},
    numbers::{FloatingNumbers, NumberAnchor},
};

/// Keeps a large crowd visible under its nameplates.
const MAX_BARS: usize = 40;
const MAX_NAMES: usize = 8;
const MAX_EFFECTS: usize = 4;
const ICON_SIZE: f32 = 13.0;
/// The duration of a name's fade-in once no number overlaps it.
const FADE_SECONDS: f32 = 0.3;
const BAR_SIZE: egui::Vec2 = vec2(46.0, 5.0);

pub(super) fn draw_nameplates(
    mut gui: Gui,
    fighters: FighterQuery,
    bodies: Query<(&Transform, &NumberAnchor)>,
    camera: Single<(Entity, &Camera, &Transform), With<ArenaCamera>>,
    numbers: Res<FloatingNumbers>,
    areas: Res<HudAreas>,
) -> Result {
    let encounter = &*fighters.encounter;
    let Some((hero, others)) = encounter.fighters().split_first() else {
        return Ok(());
    };
    let bosses = Vec::from_iter(boss::iter_bosses(encounter).map(|boss| boss.entity));
    let mut nearest: Vec<_> = (others.iter())
        .filter(|other| other.is_alive() && !bosses.contains(&other.entity))
        .filter(|other| !encounter.get_blueprint(other).actor.scenery)
        .map(|other| (other.position.distance_squared(hero.position), other))
        .collect();
    let by_distance = |a: &(f64, _), b: &(f64, _)| a.0.total_cmp(&b.0);
    if nearest.len() > MAX_BARS {
        nearest.select_nth_unstable_by(MAX_BARS, by_distance);
        nearest.truncate(MAX_BARS);
    }
    nearest.sort_by(by_distance);

    let ctx = gui.get_context()?;
    let painter = ctx.layer_painter(egui::LayerId::background());
    // egui draws over the numbers, so a nameplate omits the parts that would cover one.
    let occluders: Vec<_> = (numbers.get_viewport_rects(camera.0))
        .map(|Rect { min, max }| egui::Rect::from_x_y_ranges(min.x..=max.x, min.y..=max.y))
        .map(|rect| (rect / ctx.zoom_factor()).expand(2.0))
        .chain([areas.bosses, areas.status])
        .collect();
    let (camera, transform) = (camera.1, GlobalTransform::from(*camera.2));
    let font = theme::get_font(13.0);
    let mut names: Vec<(egui::Rect, String, egui::Color32)> = Vec::new();
    for (_, fighter) in nearest {
        let Ok((body, anchor)) = bodies.get(fighter.entity) else {
            continue;
        };
        let head = body.translation + anchor.offset - Vec3::Y * NAMEPLATE_HEIGHT;
        let Ok(head) = camera.world_to_viewport(&transform, head) else {
            continue;
        };
        let head = egui::pos2(head.x, head.y) / ctx.zoom_factor() - vec2(0.0, 8.0);
        draw_bars(&painter, &fighters, fighter, head, &occluders);

        let level = fighters.format_level(fighter);
        let label = format!("{level}  {}", fighters.get_name(fighter));
        let galley = painter.layout_no_wrap(label.clone(), font.clone(), TEXT);
        let bounds = Align2::CENTER_BOTTOM.anchor_size(head - vec2(0.0, 4.0), galley.size());
        // Of fighters with equal labels, only the nearest shows its label.
        let conflicts =
            |(rect, name, _): &(egui::Rect, String, _)| rect.intersects(bounds) || *name == label;
        if names.len() < MAX_NAMES && !names.iter().any(conflicts) {
            let is_ally = fighter.team == HERO_TEAM;
            names.push((bounds, label, if is_ally { GOOD } else { TEXT }));
        }
    }
    // Names are drawn last, so that no bar covers one.
    for (rect, label, color) in names {
        let is_visible = !occluders.iter().any(|other| other.intersects(rect));
        let id = egui::Id::new(("nameplate", &label));
        let seconds = if is_visible { FADE_SECONDS } else { 0.0 };
        let color = color.gamma_multiply(ctx.animate_bool_with_time(id, is_visible, seconds));
        if is_visible {
            let anchor = Align2::LEFT_TOP;
            paint::draw_text(&painter, rect.min, anchor, label, font.clone(), color);
        }
    }
    Ok(())
}

/// Returns the x ranges of `rect` that no occluder overlaps, from left to right.
fn get_visible_ranges(rect: egui::Rect, occluders: &[egui::Rect]) -> Vec<egui::Rangef> {
    let mut overlapping = Vec::from_iter(occluders.iter().filter(|other| other.intersects(rect)));
    overlapping.sort_by(|a, b| a.left().total_cmp(&b.left()));
    let (mut ranges, mut left) = (Vec::new(), rect.left());
    for occluder in overlapping {
        ranges.push(egui::Rangef::new(left, occluder.left()));
        left = left.max(occluder.right());
    }
    ranges.push(egui::Rangef::new(left, rect.right()));
    ranges.retain(|range| range.span() > 0.0);
    ranges
}

fn draw_bars(
    painter: &Painter,
    fighters: &FighterQuery,
    fighter: &Fighter,
    head: Pos2,
    occluders: &[egui::Rect],
) {
    let Ok((health, shield)) = fighters.vitals.get(fighter.entity) else {
        return;
    };
    let rect = egui::Rect::from_center_size(head, BAR_SIZE);
    let is_ally = fighter.team == HERO_TEAM;
    let color = if is_ally { GOOD } else { HEALTH };
    let shield_rect =
        egui::Rect::from_min_size(rect.left_bottom() + vec2(0.0, 1.0), vec2(BAR_SIZE.x, 3.0));
    let outline = rect.union(shield_rect).expand(1.0);
    for range in get_visible_ranges(outline, occluders) {
        let painter = painter.with_clip_rect(egui::Rect::from_x_y_ranges(range, outline.y_range()));
        paint::draw_bar(&painter, rect, health.fraction() as f32, color);
        if let Some(shield) = shield.filter(|shield| shield.max > 0.0) {
            paint::draw_bar(&painter, shield_rect, shield.fraction() as f32, SHIELD);
        }
    }
    let effects: String = fighters
        .iter_statuses(fighter)
        .take(MAX_EFFECTS)
        .map(|(status, _)| icons::get_glyph(&status.icon))
        .collect();
    let position = rect.right_center() + vec2(3.0, 2.0);
    let size = vec2(effects.chars().count() as f32, 1.0) * ICON_SIZE;
    let (anchor, font) = (Align2::LEFT_CENTER, theme::get_font(ICON_SIZE));
    let bounds = anchor.anchor_size(position, size);
    if !effects.is_empty() && !occluders.iter().any(|other| other.intersects(bounds)) {
        paint::draw_text(painter, position, anchor, effects, font, GOLD);
    }
}
