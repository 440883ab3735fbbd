//! The list of the main controls, shown at the start of a fight.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, vec2};

use super::layout::{self, HudAreas};
use crate::{
    arena::{
        input::{Action, Bindings, Device},
        settings::Settings,
        ui::{
            Gui, paint,
            palette::{INK, TEXT},
            theme,
        },
    },
    combat::RaisedShield,
    encounter::{EncounterState, Pilot},
};

const SECONDS: f64 = 15.0;
const ROW_HEIGHT: f32 = 23.0;
const PADDING: f32 = 6.0;
const KEY_COLUMN_WIDTH: f32 = 80.0;
/// A longer skill name is clipped.
const MAX_TEXT_WIDTH: f32 = 190.0;
/// From the window's left and bottom edges to the card, which clears the skill bar.
const INSET: egui::Vec2 = vec2(14.0, 110.0);

/// A button's label and its action's description.
type Row<'a> = (String, &'a str);

pub(super) fn draw_reminder(
    mut gui: Gui,
    encounter: Single<&EncounterState>,
    shields: Query<(), With<RaisedShield>>,
    settings: Res<Settings>,
    (bindings, device): (Res<Bindings>, Res<Device>),
    areas: Res<HudAreas>,
) -> Result {
    let remaining = SECONDS - encounter.now();
    if remaining <= 0.0 || !settings.controls_reminder || *encounter.pilot() != Pilot::Player {
        return Ok(());
    }
    let Some(hero) = encounter.get_hero() else {
        return Ok(());
    };
    let hint = |action| bindings.get_label(action, *device);
    let (moving, aiming, pausing) = match *device {
        Device::Touch => return Ok(()),
        Device::Gamepad => ("L stick".into(), "R stick", "Start"),
        Device::Desktop => {
            let keys = [Action::Up, Action::Left, Action::Down, Action::Right].map(hint);
            (keys.join(" "), "Mouse", "Esc")
        }
    };
    let blueprint = encounter.get_blueprint(hero);
    let adventurer = blueprint.actor.adventurer.as_ref();
    let has_other_weapon = adventurer.is_some_and(|adventurer| adventurer.weapons.len() > 1);
    let get_hint_if = |applies: bool, action| if applies { hint(action) } else { String::new() };
    let block = get_hint_if(shields.contains(hero.entity), Action::Block);
    let next_weapon = get_hint_if(has_other_weapon, Action::NextWeapon);
    let list_rows = |skill_rows| {
        let mut rows = vec![
            (moving.clone(), "Move"),
            (aiming.into(), "Aim"),
            (hint(Action::Attack), "Attack (hold)"),
            (block.clone(), "Block (hold)"),
            (hint(Action::Dodge), "Dodge"),
            (next_weapon.clone(), "Next weapon"),
            (pausing.into(), "Pause"),
        ];
        rows.splice(3..3, skill_rows);
        rows.retain(|(key, _)| !key.trim().is_empty());
        rows
    };
    let skill_rows: Vec<Row> = std::iter::zip(Action::BAR, blueprint.iter_action_bar(hero.weapon))
        .skip(1)
        .map(|(action, index)| (hint(action), blueprint.moves[index].ability.name.as_str()))
        .collect();
    let summary_rows = match skill_rows.as_slice() {
        [first, .., last] => vec![(format!("{} … {}", first.0, last.0), "Skills")],
        rows => rows.to_vec(),
    };

    let ctx = gui.get_context()?;
    let bounds = layout::get_hud_rect(&ctx).shrink2(INSET);
    let bounds = bounds.with_min_y(areas.vitals.bottom().max(0.0));
    let fitting_rows = [list_rows(skill_rows), list_rows(summary_rows)]
        .into_iter()
        .find(|rows| get_card_height(rows) <= bounds.height());
    if let Some(rows) = fitting_rows {
        let mut painter = ctx.layer_painter(egui::LayerId::background());
        painter.set_opacity(remaining.min(1.0) as f32);
        paint_card(&painter, bounds.left_bottom(), &rows);
    }
    Ok(())
}

fn get_card_height(rows: &[Row]) -> f32 {
    rows.len() as f32 * ROW_HEIGHT + 2.0 * PADDING
}

fn paint_card(painter: &egui::Painter, left_bottom: egui::Pos2, rows: &[Row]) {
    let galleys: Vec<_> = (rows.iter())
        .map(|&(_, text)| painter.layout_no_wrap(text.into(), theme::get_font(15.0), TEXT))
        .collect();
    let text_width = (galleys.iter()).fold(0.0, |width, galley| galley.size().x.max(width));
    let width = KEY_COLUMN_WIDTH + text_width.min(MAX_TEXT_WIDTH) + 2.0 * PADDING;
    let rect = Align2::LEFT_BOTTOM.anchor_size(left_bottom, vec2(width, get_card_height(rows)));
    let painter = painter.with_clip_rect(rect);
    painter.rect_filled(rect, 4, INK.gamma_multiply(0.82));
    for (index, ((key, _), galley)) in rows.iter().zip(galleys).enumerate() {
        let row = rect.min + vec2(0.0, PADDING + (index as f32 + 0.5) * ROW_HEIGHT);
        paint::draw_key_cap(&painter, row + vec2(KEY_COLUMN_WIDTH / 2.0, 0.0), key);
        let position = row + vec2(KEY_COLUMN_WIDTH, -galley.size().y / 2.0);
        painter.galley(position, galley, TEXT);
    }
}
