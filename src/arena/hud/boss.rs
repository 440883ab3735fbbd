//! The bars of bosses, and of the opponent in a duel.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui, vec2};

use super::{
    effects,
    fighters::FighterQuery,
    layout::{self, GAP, HudAreas},
    vitals::draw_gauge,
};
use crate::{
    arena::ui::{
        Gui, paint,
        palette::{BRONZE, GOLD, HEALTH, RESOURCE, SHIELD},
        theme,
    },
    encounter::{EncounterState, Fighter, HERO_TEAM},
};

const MAX_BARS: usize = 2;
const MAX_WIDTH: f32 = 540.0;
/// With less width than this beside the vitals, the bars are placed below them.
const MIN_WIDTH: f32 = 130.0;

/// Iterates over the enemies that have a boss bar instead of a nameplate.
pub(super) fn iter_bosses(encounter: &EncounterState) -> impl Iterator<Item = &Fighter> {
    let has_bar = |fighter: &&Fighter| {
        let blueprint = encounter.get_blueprint(fighter);
        let is_duel = blueprint.is_player() && encounter.enemy_count() == 1;
        fighter.is_alive() && fighter.team != HERO_TEAM && (blueprint.actor.boss || is_duel)
    };
    encounter.fighters().iter().filter(has_bar).take(MAX_BARS)
}

pub(super) fn draw_boss_bars(
    mut gui: Gui,
    fighters: FighterQuery,
    mut areas: ResMut<HudAreas>,
) -> Result {
    areas.bosses = egui::Rect::NOTHING;
    let bosses: Vec<_> = iter_bosses(&fighters.encounter).collect();
    if bosses.is_empty() {
        return Ok(());
    }
    let ctx = gui.get_context()?;
    let inner = layout::get_inner_rect(&ctx);
    let left = inner.left().max(areas.vitals.right() + GAP);
    let right = (layout::get_buttons_rect(&ctx).left() - GAP).min(inner.right());
    let (position, width) = if right - left >= MIN_WIDTH {
        let width = (right - left).min(MAX_WIDTH);
        let x = (inner.center().x - width / 2.0).min(right - width);
        (egui::pos2(x.max(left), inner.top()), width)
    } else {
        let position = egui::pos2(inner.left(), inner.top().max(areas.vitals.bottom()));
        (position, inner.width().clamp(0.0, MAX_WIDTH))
    };
    // Not interactable, since the boss is often directly under it.
    let area = egui::Area::new("bosses".into())
        .order(egui::Order::Background)
        .interactable(false)
        .constrain(false);
    let shown = area.fixed_pos(position).show(&ctx, |ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 4.0;
        for boss in bosses {
            ui.push_id(boss.entity, |ui| draw_boss_bar(ui, &fighters, boss));
        }
    });
    areas.bosses = shown.response.rect;
    Ok(())
}

fn draw_boss_bar(ui: &mut Ui, fighters: &FighterQuery, boss: &Fighter) {
    let Ok((health, shield)) = fighters.vitals.get(boss.entity) else {
        return;
    };
    let blueprint = fighters.encounter.get_blueprint(boss);
    let phases = &blueprint.actor.phases;
    let title = ui.allocate_space(vec2(ui.available_width(), 24.0)).1;
    let (name, level) = (fighters.get_name(boss), fighters.format_level(boss));
    let font = theme::get_title_font(if title.width() < 320.0 { 15.0 } else { 20.0 });
    paint::draw_text_pair(ui.painter(), title, name, &level, font, GOLD);

    let phase = match phases.len() {
        0 => String::new(),
        count if title.width() < 240.0 => format!("{}/{}", blueprint.phase + 1, count + 1),
        count => format!("Phase {} of {}", blueprint.phase + 1, count + 1),
    };
    let gauge = ui.scope(|ui| draw_gauge(ui, 20.0, &phase, health, HEALTH));
    let (rect, painter) = (gauge.response.rect, ui.painter());
    painter.rect_stroke(rect, 2, (1.5, BRONZE), egui::StrokeKind::Outside);
    for (index, phase) in phases.iter().enumerate() {
        let x = paint::slice_left(rect, phase.at as f32).right();
        let is_past = index < blueprint.phase;
        let color = if is_past { BRONZE } else { GOLD };
        painter.vline(x, rect.y_range(), (2.0, color));
        paint::draw_diamond(painter, egui::pos2(x, rect.bottom()), 5.0, color);
    }
    if let Some(shield) = shield.filter(|shield| shield.max > 0.0) {
        draw_gauge(ui, 14.0, "SD", shield, SHIELD);
    }
    for (name, pool) in fighters.list_pools(boss) {
        draw_gauge(ui, 14.0, &name, &pool, RESOURCE);
    }
    if fighters.iter_statuses(boss).next().is_some() {
        effects::draw_effects(ui, fighters, boss, None);
    }
}
