//! The charts of the results screen.

use bevy_egui::egui::{self, Color32, Ui, vec2};
use egui_plot::{AxisHints, GridMark, Line, LineStyle, Plot};
use std::collections::BTreeMap;

use crate::{
    arena::ui::{
        paint,
        palette::{BAD, GOLD, INK, MUTED, TEXT},
        theme, widgets,
    },
    encounter::{DamageSample, DamageSource, DamageStatistics, HitTotals, Scenario},
    numbers::format_amount,
};

const MAX_SOURCES: usize = 5;
/// Longer fights are averaged over several seconds, so that the line stays readable.
const MAX_POINTS: usize = 60;
/// The vertical axis has at most this many steps.
const MAX_Y_STEP_COUNT: f64 = 4.0;
/// The horizontal axis has at most one step for this many points of width.
const X_STEP_WIDTH: f32 = 90.0;

/// Draws a fight's damage over time and by source.
pub(super) fn draw_damage_charts(
    ui: &mut Ui,
    scenario: &Scenario,
    statistics: &DamageStatistics,
    seconds: f64,
) {
    draw_dps_plot(ui, statistics, seconds);
    let sides = [
        ("Dealt", &statistics.dealt, GOLD),
        ("Taken", &statistics.taken, BAD),
    ];
    widgets::show_tiles(ui, 300.0, sides, |ui, width, (title, sources, color)| {
        ui.vertical(|ui| {
            ui.set_width(width);
            draw_source_bars(ui, title, &sum_by_source(scenario, sources), color);
        });
    });
}

/// Returns one sample for each second of a fight of `seconds`. The second of the last hit counts in
/// full, since the attack's interval does not end with the fight.
fn get_samples(statistics: &DamageStatistics, seconds: f64) -> Vec<DamageSample> {
    let mut samples = statistics.seconds.clone();
    samples.truncate(seconds as usize + 1);
    let length = samples.len().max(seconds.ceil() as usize).max(1);
    samples.resize(length, DamageSample::default());
    samples
}

/// Returns the DPS in at most [`MAX_POINTS`] intervals of `samples`, as `[midpoint, rate]`.
fn get_rates(samples: &[DamageSample], get_damage: fn(&DamageSample) -> f64) -> Vec<[f64; 2]> {
    let step = samples.len().div_ceil(MAX_POINTS);
    let to_point = |(index, chunk): (usize, &[DamageSample])| {
        let length = chunk.len() as f64;
        let total: f64 = chunk.iter().map(get_damage).sum();
        [(index * step) as f64 + length / 2.0, total / length]
    };
    samples.chunks(step).enumerate().map(to_point).collect()
}

/// Returns the smallest of 1, 2 or 5 times a power of ten that is at least `min_step`.
fn round_step_up(min_step: f64) -> f64 {
    let power = 10f64.powf(min_step.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
    steps.find(|&step| step >= min_step).unwrap_or(10.0 * power)
}

fn get_grid_marks(step_size: f64, max: f64) -> Vec<GridMark> {
    let to_mark = |index| GridMark {
        value: f64::from(index) * step_size,
        step_size,
    };
    (0..=(max / step_size + 1e-9) as u32).map(to_mark).collect()
}

fn draw_dps_plot(ui: &mut Ui, statistics: &DamageStatistics, seconds: f64) {
    let samples = get_samples(statistics, seconds);
    let seconds = samples.len() as f64;
    let dealt = get_rates(&samples, |second| second.dealt);
    let taken = get_rates(&samples, |second| second.taken);
    let peak = (dealt.iter().chain(&taken)).fold(1.0, |peak: f64, point| peak.max(point[1]));
    let y_step = round_step_up(peak / MAX_Y_STEP_COUNT);
    let y_max = (peak / y_step).ceil() * y_step;
    let x_step_count = (ui.available_width() / X_STEP_WIDTH).max(2.0);
    let x_step = round_step_up((seconds / f64::from(x_step_count)).max(1.0));
    let create_axis = |hints: AxisHints<'static>, unit: &'static str| {
        let hints = hints.formatter(move |mark, _| format!("{}{unit}", format_amount(mark.value)));
        let hints = hints.label_spacing(0.0..=1.0).tick_label_color(MUTED);
        vec![hints.tick_label_font(theme::get_font(14.0))]
    };
    let line = |name, rates: Vec<[f64; 2]>, color| {
        let (first, last) = (rates[0][1], rates[rates.len() - 1][1]);
        let points = [&[[0.0, first]], &rates[..], &[[seconds, last]]].concat();
        let line = Line::new(name, points).color(color).width(2.0);
        line.fill(0.0).fill_alpha(0.12)
    };
    ui.horizontal_wrapped(|ui| {
        let title = egui::RichText::new("Your damage a second");
        ui.label(title.font(theme::get_title_font(16.0)).color(GOLD));
        ui.colored_label(GOLD, "— dealt");
        ui.colored_label(BAD, "- - taken");
    });
    Plot::new("damage over time")
        .height(140.0)
        .sense(egui::Sense::hover())
        .allow_scroll(false)
        .allow_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_drag(false)
        .allow_boxed_zoom(false)
        .grid_color(MUTED)
        .x_grid_spacer(move |_| get_grid_marks(x_step, seconds))
        .y_grid_spacer(move |_| get_grid_marks(y_step, y_max))
        .custom_x_axes(create_axis(AxisHints::new_x(), " s"))
        .custom_y_axes(create_axis(AxisHints::new_y().min_thickness(40.0), ""))
        .show(ui, |plot| {
            // The margins keep the outermost labels inside the plot.
            plot.set_plot_bounds_x(-0.02 * seconds..=1.04 * seconds);
            plot.set_plot_bounds_y(-0.07 * y_max..=1.08 * y_max);
            plot.line(line("Dealt", dealt, GOLD));
            plot.line(line("Taken", taken, BAD).style(LineStyle::dashed_dense()));
        });
}

/// Sums the damage by source name, in descending order, with the smallest sources merged.
fn sum_by_source(
    scenario: &Scenario,
    sources: &BTreeMap<DamageSource, HitTotals>,
) -> Vec<(String, f64)> {
    let mut by_name = BTreeMap::<_, f64>::new();
    for (source, totals) in sources.iter().filter(|(_, totals)| totals.damage > 0.0) {
        let (attacker, attack) = source.get_names(scenario);
        let is_hero = source.blueprint == scenario.get_hero().id;
        let name = match is_hero || attacker.is_empty() {
            true => attack,
            false => format!("{attacker}: {attack}"),
        };
        *by_name.entry(name).or_default() += totals.damage;
    }
    let mut sources = Vec::from_iter(by_name);
    sources.sort_by(|a, b| b.1.total_cmp(&a.1));
    if sources.len() > MAX_SOURCES {
        let rest = sources.drain(MAX_SOURCES - 1..).map(|(_, sum)| sum).sum();
        sources.push(("Everything else".into(), rest));
    }
    sources
}

fn draw_source_bars(ui: &mut Ui, title: &str, sources: &[(String, f64)], color: Color32) {
    let total = sources.iter().map(|source| source.1).sum();
    ui.spacing_mut().item_spacing.y = 4.0;
    widgets::show_heading(ui, &format!("{title}: {}", format_amount(total)));
    for (name, amount) in sources {
        let rect = ui.allocate_space(vec2(ui.available_width(), 20.0)).1;
        let fraction = amount / total;
        let fill = color.lerp_to_gamma(INK, 0.45);
        paint::draw_bar(ui.painter(), rect, fraction as f32, fill);
        let label = format!("{}  ({:.0}%)", format_amount(*amount), fraction * 100.0);
        let (inner, font) = (rect.shrink2(vec2(6.0, 0.0)), theme::get_font(14.0));
        paint::draw_text_pair(ui.painter(), inner, name, &label, font, TEXT);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constant_damage_gives_constant_rate() {
        // One hit at the start of each second, until a kill or the time limit.
        for (hit_count, seconds) in [(1, 0.0), (12, 11.0), (12, 11.02), (60, 60.0), (601, 600.5)] {
            let sample = DamageSample {
                dealt: 48.9,
                ..DamageSample::default()
            };
            let statistics = DamageStatistics {
                seconds: vec![sample; hit_count],
                ..DamageStatistics::default()
            };
            for [_, rate] in get_rates(&get_samples(&statistics, seconds), |second| second.dealt) {
                assert!((rate - 48.9).abs() < 1e-9, "{seconds} s: {rate}");
            }
        }
    }

    #[test]
    fn axis_step_rounds_up_to_1_2_or_5() {
        let steps = [0.3, 1.0, 20.4, 70.0, 1500.0].map(round_step_up);
        assert_eq!(steps, [0.5, 1.0, 50.0, 100.0, 2000.0]);
    }
}
