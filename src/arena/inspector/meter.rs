//! The DPS meter: damage dealt and taken by the hero.

use bevy::prelude::*;
use bevy_egui::egui::{Color32, RichText, Sense, Ui, vec2};

use super::{
    Entry, Side,
    damage_rate::{DamageRate, MAX_PAUSE_SECONDS, WINDOW_SECONDS},
    text::format_value,
};
use crate::{
    arena::ui::{
        dock, paint,
        palette::{BAD, GOLD, INK, TEXT},
        theme, widgets,
    },
    combat::Outcome,
};

const MAX_SOURCES: usize = 10;

/// The hero's damage since the fight began or the meter was reset.
#[derive(Resource, Default, Debug)]
pub struct Meter {
    /// The damage dealt by the hero, by attack.
    pub dealt: DamageRate,
    /// The damage taken by the hero, by attacker and attack.
    pub taken: DamageRate,
}

impl Meter {
    pub(super) fn record_hit(&mut self, entry: &Entry) {
        let (rate, source) = if entry.target.side == Side::Hero {
            let source = format!("{}: {}", entry.attacker.name, entry.attack);
            (&mut self.taken, source)
        } else if entry.attacker.side == Side::Hero {
            (&mut self.dealt, entry.attack.clone())
        } else {
            return;
        };
        let landed = entry.hit.outcome == Outcome::Landed;
        rate.add_hit(source, entry.seconds, entry.hit.damage.total(), landed);
    }
}

/// Shows the current DPS dealt and taken, on one line.
pub(super) fn show_summary(ui: &mut Ui, meter: &Meter, now: f64) {
    ui.columns_const(|[left, right]| {
        for (ui, rate, name, color) in [
            (left, &meter.dealt, "DPS dealt", GOLD),
            (right, &meter.taken, "DPS taken", BAD),
        ] {
            let row = ui.horizontal(|ui| {
                let text = RichText::new(match rate.get_duration() {
                    Some(_) => format_value(rate.compute_dps(now)),
                    None => "–".into(),
                });
                ui.label(text.font(theme::get_font(20.0)).color(color));
                ui.weak(name);
            });
            row.response.on_hover_text(format!(
                "Damage a second over the last {WINDOW_SECONDS} s, to SD and health together. It shows from the second hit."
            ));
        }
    });
}

/// Shows the mean DPS and the damage by source.
pub(super) fn show_details(ui: &mut Ui, meter: &mut Meter) {
    dock::show_scroll_area(ui, "meter", |ui| {
        show_breakdown(ui, "Dealt", &meter.dealt, GOLD);
        show_breakdown(ui, "Taken", &meter.taken, BAD);
        ui.add_space(6.0);
        if ui.button("Reset the meter").clicked() {
            *meter = Meter::default();
        }
    });
}

fn show_breakdown(ui: &mut Ui, title: &str, rate: &DamageRate, color: Color32) {
    widgets::show_heading(ui, title);
    let total = rate.sum_damage();
    if rate.sources.is_empty() {
        return widgets::show_hint(ui, "Nothing yet.");
    }
    let mean = rate.get_duration().map_or(" so far".into(), |seconds| {
        let [seconds, dps] = [seconds, rate.compute_mean_dps()].map(format_value);
        format!(" in {seconds} s: {dps} a second")
    });
    let [sum, largest] = [total, rate.largest_hit].map(format_value);
    ui.label(format!("{sum}{mean}. Largest hit {largest}."))
    .on_hover_text(format!(
        "From the first hit until one interval after the last. A pause counts for at most {MAX_PAUSE_SECONDS} s."
    ));
    let mut sources: Vec<_> = rate.sources.iter().collect();
    sources.sort_by(|a, b| b.1.damage.total_cmp(&a.1.damage));
    for (name, totals) in sources.into_iter().take(MAX_SOURCES) {
        let (rect, response) = widgets::allocate_row(ui, 20.0, Sense::hover());
        let share = totals.damage / total.max(f64::MIN_POSITIVE);
        let fill = color.lerp_to_gamma(INK, 0.62);
        paint::draw_bar(ui.painter(), rect, share as f32, fill);
        let value = format!("{}  ·  {:.0}%", format_value(totals.damage), share * 100.0);
        let rect = rect.shrink2(vec2(4.0, 0.0));
        dock::draw_value_row(ui, rect, (name, TEXT), (&value, TEXT));
        let (landed, attempts) = (totals.landed, totals.attempts);
        let mean = format_value(totals.damage / landed.max(1) as f64);
        let help = format!("{name}\n{landed} of {attempts} landed, for {mean} each on average.");
        response.on_hover_text(help);
    }
}
