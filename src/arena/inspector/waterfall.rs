//! The waterfall chart of one hit's trace, stage by stage.

use bevy_egui::egui::{self, Color32, Rect, Response, RichText, Sense, Ui, vec2};

use super::{
    Entry,
    text::{self, STAGES, format_value, is_roll},
};
use crate::{
    arena::ui::{
        dock::draw_value_row,
        icons,
        palette::{BAD, BRONZE, GOLD, GOOD, INK, MUTED, PANEL, RAISED, SHIELD, TEXT},
        theme,
        widgets::allocate_row,
    },
    combat::Outcome,
    rules::{Operation, Stage, Step},
};

const LINE_HEIGHT: f32 = 16.0;
const BAR_HEIGHT: f32 = 4.0;
const VALUE_WIDTH: f32 = 58.0;
const INDENT: f32 = 12.0;

pub(super) fn show_waterfall(ui: &mut Ui, entry: &Entry) {
    let (attacker, target) = (&entry.attacker.name, &entry.target.name);
    let heading = format!("{attacker}'s {} on {target}", entry.format_attack());
    ui.add(egui::Label::new(RichText::new(heading).font(theme::get_title_font(14.0))).truncate());
    ui.label(RichText::new(text::explain_hit(entry)).size(13.5));
    ui.spacing_mut().item_spacing.y = 1.0;

    let steps = entry.get_steps();
    let mut bars = Bars {
        largest: steps.iter().map(|step| step.value).fold(1e-9, f64::max),
        before: 0.0,
    };
    let cancelled = !matches!(entry.hit.outcome, Outcome::Landed | Outcome::Saved);
    let stopped_in = steps.last().filter(|_| cancelled).map(|step| step.stage);
    let list_steps = |stage| Vec::from_iter(steps.iter().filter(|step| step.stage == stage));
    let mut reached = true;
    for (number, (stage, help, idle)) in (1..).zip(STAGES) {
        let own = list_steps(stage);
        let remark = match (reached, own.is_empty()) {
            (false, _) => "not reached",
            // The Elite formula has a cap of its own, in the third stage.
            (true, true) if stage == Stage::HealthCap && entry.hit.flags.capped => "capped above",
            (true, true) => idle,
            (true, false) => "",
        };
        show_stage_heading(ui, &format!("{number}  {stage}"), remark).on_hover_text(help);
        bars.show_steps(ui, &own);
        reached &= stopped_in != Some(stage);
    }
    let last = list_steps(Stage::Apply);
    if !last.is_empty() {
        show_stage_heading(ui, "Then", "");
        bars.show_steps(ui, &last);
    }
}

fn show_stage_heading(ui: &mut Ui, name: &str, remark: &str) -> Response {
    let (rect, response) = allocate_row(ui, LINE_HEIGHT + 1.0, Sense::hover());
    ui.painter().rect_filled(rect, 2, RAISED);
    let color = GOLD.lerp_to_gamma(PANEL, if remark.is_empty() { 0.0 } else { 0.3 });
    let rect = rect.shrink2(vec2(3.0, 0.0));
    draw_value_row(ui, rect, (name, color), (remark, MUTED));
    response
}

fn add_step_tooltip(response: Response, step: &Step) {
    response.on_hover_ui(|ui| {
        ui.strong(format!("{}  {}", step.name, step.format_operand()));
        if let Some(meaning) = text::get_step_help(&step.name) {
            ui.label(meaning);
        }
    });
}

/// Draws steps in order, as bars on one scale.
struct Bars {
    largest: f64,
    before: f64,
}

impl Bars {
    fn show_steps(&mut self, ui: &mut Ui, steps: &[&Step]) {
        for run in steps.chunk_by(|a, b| is_roll(a) && is_roll(b)) {
            match run {
                [step] if !is_roll(step) => self.show_step(ui, step),
                _ => run.chunks(2).for_each(|pair| show_rolls(ui, pair)),
            }
        }
    }

    fn show_step(&mut self, ui: &mut Ui, step: &Step) {
        if step.name == "Rounded" && format_value(step.value) == format_value(self.before) {
            return;
        }
        let is_note = step.operation == Operation::Note;
        let height = LINE_HEIGHT + if is_note { 0.0 } else { BAR_HEIGHT + 1.0 };
        let (rect, response) = allocate_row(ui, height, Sense::hover());
        add_step_tooltip(response, step);
        let text = Rect::from_min_size(rect.min, vec2(rect.width() - 3.0, LINE_HEIGHT));
        let (text, value) = text.split_left_right_at_x(text.right() - VALUE_WIDTH);
        let text = text.with_min_x(text.left() + INDENT);
        let operand = text::format_operand(step);
        if is_note {
            return draw_value_row(ui, text, (&step.name, MUTED), (&operand, MUTED));
        }

        let before = std::mem::replace(&mut self.before, step.value);
        let color = match step.value {
            _ if text::is_split(step) => SHIELD,
            after if after == before => MUTED,
            _ if before == 0.0 && step.operation == Operation::Set => GOLD,
            after if after > before => GOOD,
            _ => BAD,
        };
        draw_value_row(ui, text, (&step.name, TEXT), (&operand, color));
        let damage = format_value(step.value);
        draw_value_row(ui, value, ("", TEXT), (&damage, Color32::WHITE));

        let track = Rect::from_min_max(text.left_bottom(), value.max + vec2(0.0, BAR_HEIGHT));
        let x = |damage: f64| {
            track.left() + track.width() * (damage / self.largest).clamp(0.0, 1.0) as f32
        };
        let (kept, moved) = (x(before.min(step.value)), x(before.max(step.value)));
        let painter = ui.painter();
        painter.rect_filled(track, 0, INK);
        painter.rect_filled(track.with_max_x(kept), 0, BRONZE);
        painter.rect_filled(track.with_min_x(kept).with_max_x(moved), 0, color);
    }
}

/// Shows one or two random rolls side by side, each with its chance and result.
fn show_rolls(ui: &mut Ui, rolls: &[&Step]) {
    let rect = allocate_row(ui, LINE_HEIGHT, Sense::hover()).0;
    let rect = rect.with_min_x(rect.left() + INDENT);
    let width = rect.width() / rolls.len() as f32;
    for (index, roll) in rolls.iter().enumerate() {
        let min = rect.min + vec2(width * index as f32, 0.0);
        let cell = Rect::from_min_size(min, vec2(width - 3.0, LINE_HEIGHT));
        let (mark, color) = match roll.operation {
            Operation::Succeeded => (icons::get_glyph("check-mark"), GOOD),
            _ => ('×', MUTED),
        };
        let chance = (roll.operand * 1000.0).round() / 10.0;
        let text = format!("{mark} {} {chance}%", roll.name);
        draw_value_row(ui, cell, (&text, color), ("", color));
        let response = ui.interact(cell, ui.next_auto_id().with(index), Sense::hover());
        add_step_tooltip(response, roll);
    }
}
