//! The level's name, the wave and the clock, in the top right corner.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2};

use super::layout::{self, GAP, HudAreas, MARGIN};
use crate::{
    arena::ui::{
        Gui, dock, icons, paint,
        palette::{GOLD, SHIELD, TEXT},
        theme,
        widgets::format_time,
    },
    encounter::{EncounterState, Pilot},
};

const MAX_WIDTH: f32 = 360.0;
/// With less width than this beside the vitals and the boss bars, the text is placed below them.
const MIN_WIDTH: f32 = 140.0;
/// The clock shows the remaining time once it is at most this.
const COUNTDOWN_SECONDS: f64 = 30.0;

pub(super) fn draw_status(
    mut gui: Gui,
    encounter: Single<&EncounterState>,
    mut areas: ResMut<HudAreas>,
) -> Result {
    let ctx = gui.get_context()?;
    let pilot = match encounter.pilot() {
        Pilot::Player => None,
        Pilot::Autopilot => Some(icons::with_icon("cog", "Autopilot")),
        Pilot::Recorded(_) => Some(icons::with_icon("film-projector", "Replay")),
    };
    let mut lines = Vec::new();
    if !theme::is_narrow(&ctx) {
        let name = encounter.scenario().level.name.clone();
        lines.push((name, theme::get_title_font(16.0), GOLD));
    }
    lines.extend(format_progress(&encounter).map(|text| (text, theme::get_font(15.0), TEXT)));
    lines.extend(pilot.map(|text| (text, theme::get_font(15.0), SHIELD)));
    // Below the vitals and the boss bars, further lines would cover the fight.
    if layout::has_button_column(&ctx) {
        let texts = Vec::from_iter(lines.iter().map(|(text, ..)| text.replace("  ", " ")));
        lines = vec![(texts.join("  "), theme::get_font(13.0), TEXT)];
    }

    let (mut corner, width) = get_text_area(&ctx, &areas);
    let painter = ctx.layer_painter(egui::LayerId::background());
    areas.status = egui::Rect::NOTHING;
    for (text, font, color) in lines {
        let anchor = Align2::RIGHT_TOP;
        let rect = paint::draw_truncated_text(&painter, corner, anchor, text, font, color, width);
        areas.status |= rect;
        corner.y = rect.bottom() + 2.0;
    }
    Ok(())
}

/// Returns the top right corner of the text and its maximum width.
fn get_text_area(ctx: &egui::Context, areas: &HudAreas) -> (egui::Pos2, f32) {
    let inner = layout::get_inner_rect(ctx);
    let right = (dock::get_rect_beside_panel(ctx).right() - MARGIN).min(inner.right());
    let top = layout::get_button_rect(ctx, 0).bottom() + GAP;
    // The boss bars are shorter than the vitals, so the position below them is tried first.
    let (vitals, bosses) = (areas.vitals, areas.bosses);
    let candidates = [
        (vitals.right().max(bosses.right()) + GAP, top),
        (vitals.right() + GAP, top.max(bosses.bottom() + GAP)),
    ];
    let below_both = vitals.bottom().max(bosses.bottom()) + GAP;
    let (left, top) = (candidates.into_iter())
        .find(|(left, _)| right - left >= MIN_WIDTH)
        .unwrap_or((inner.left(), below_both));
    (egui::pos2(right, top), (right - left).min(MAX_WIDTH))
}

fn format_progress(encounter: &EncounterState) -> impl Iterator<Item = String> {
    let level = &encounter.scenario().level;
    let (wave, enemy_count) = (encounter.wave_count(), encounter.enemy_count());
    let waves = match level.waves.len() {
        _ if level.endless.is_some() => Some(format!("Wave {wave}")),
        0 | 1 => None,
        count => Some(format!("Wave {wave} of {count}")),
    };
    let now = encounter
        .ending()
        .map_or(encounter.now(), |ending| ending.seconds);
    let remaining = level.time_limit - now;
    let time = match !level.practice && (level.survive || remaining <= COUNTDOWN_SECONDS) {
        true => format!("{} left", format_time(remaining.ceil())),
        false => format_time(now),
    };
    let [skull, hourglass] = ["death-skull", "hourglass"].map(icons::get_glyph);
    let counts = format!("{skull} {enemy_count}    {hourglass} {time}");
    waves.into_iter().chain([counts])
}
