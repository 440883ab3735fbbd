//! The History tab: past tuning rounds and reports, and the controls for rounds.

use bevy_egui::egui::{self, RichText, Ui};

use super::{controls, report::show_answer_body};
use crate::arena::ui::{
    palette::{BAD, GOLD, GOOD, MUTED},
    widgets::{self, Button},
};
use crate::balance::history::{Entry, History, format_timestamp};
use crate::balance::live::{LiveBalance, LiveError};
use crate::balance::{Lab, report::Report};

const MAX_ENTRIES: usize = 50;
const MAX_LINES: usize = 20;
const EXCERPT_CHARACTERS: usize = 48;
/// The progress below which the remaining time is not estimated.
const MIN_ESTIMATED_SHARE: f32 = 0.02;

pub(super) fn show_history(ui: &mut Ui, balance: &mut LiveBalance) -> Result<(), LiveError> {
    let (history, rules) = (balance.history(), balance.rule_table());
    let (paused, running) = (history.paused, balance.get_round_progress());
    let (mut round, mut pause, mut back) = (false, false, false);
    ui.horizontal_wrapped(|ui| {
        let start = match running {
            Some(_) => Button::new("cancel", "Stop the round"),
            None => Button::new("scales", "Run a round"),
        };
        round = start.show_enabled(ui, !paused || running.is_some());
        let (icon, verb) = if paused {
            ("play-button", "Resume rounds")
        } else {
            ("pause-button", "Pause rounds")
        };
        pause = Button::new(icon, verb).show(ui);
        let can_roll_back = history.find_previous_version(rules).is_some();
        back = Button::new("anticlockwise-rotation", "Roll back").show_enabled(ui, can_roll_back);
    });
    controls::show_progress(ui, running);
    if let Some((share, duration)) = running.zip(balance.get_round_duration()) {
        ui.colored_label(GOLD, describe_progress(share, duration.as_secs_f64()));
    }
    ui.label(history.describe_status(rules));
    widgets::show_hint(
        ui,
        "A round fights millions of duels while you play on. It changes each number by at most 5%, and only if that helps and no goal gets worse. Rolling back pauses rounds.",
    );
    controls::show_columns(ui, |ui, is_rounds| match is_rounds {
        true => show_list(ui, "Rounds", history.entries(), |ui, entry| {
            show_entry(ui, history, entry)
        }),
        false => show_list(ui, "Reports", history.reports(), |ui, report| {
            show_report(ui, balance.lab(), history, report)
        }),
    });

    match running {
        Some(_) if round => balance.cancel_round(),
        None if round => balance.start_round(),
        _ => {}
    }
    if pause {
        balance.set_paused(!paused)?;
    }
    if back {
        balance.roll_back(None)?;
    }
    Ok(())
}

/// Formats the progress, the elapsed time and the estimated remaining time.
fn describe_progress(share: f32, elapsed_seconds: f64) -> String {
    // Inconclusive measurements get extra fights at the end, so a round may exceed its estimate.
    let percent = (share * 100.0).floor().min(99.0);
    let elapsed = widgets::format_time(elapsed_seconds);
    let done = format!("{percent}% done after {elapsed}");
    if !(MIN_ESTIMATED_SHARE..0.99).contains(&share) {
        return format!("{done}.");
    }
    let seconds_left = elapsed_seconds * f64::from((1.0 - share) / share);
    format!("{done}, about {} left.", widgets::format_time(seconds_left))
}

/// Shows the newest [`MAX_ENTRIES`] of `items` under `title`.
fn show_list<T>(ui: &mut Ui, title: &str, items: &[T], show_item: impl Fn(&mut Ui, &T)) {
    widgets::show_heading(ui, title);
    for item in items.iter().rev().take(MAX_ENTRIES) {
        show_item(ui, item);
        ui.separator();
    }
    match items.len() {
        0 => widgets::show_hint(ui, "None yet."),
        1..=MAX_ENTRIES => {}
        _ => widgets::show_hint(ui, format!("These are the newest {MAX_ENTRIES}.")),
    }
}

fn show_report(ui: &mut Ui, lab: &Lab, history: &History, report: &Report) {
    let (number, account, time) = (report.number, &report.account, format_timestamp(report.at));
    let color = if report.is_confirmed() { BAD } else { GOOD };
    let status = history.format_report_status(report);
    ui.colored_label(color, format!("#{number} by {account}, {time}: {status}"));
    ui.label(format!("\"{}\"", report.get_excerpt(EXCERPT_CHARACTERS)));
    egui::CollapsingHeader::new("The whole report, and its answer")
        .id_salt(("report", number))
        .show(ui, |ui| show_answer_body(ui, lab, report));
}

fn show_entry(ui: &mut Ui, history: &History, entry: &Entry) {
    let time = format_timestamp(entry.at);
    let title = format!("{}. {}, {time}", entry.number, entry.kind);
    ui.label(RichText::new(title).color(if entry.applied { GOLD } else { MUTED }));
    ui.label(entry.format_summary());
    if entry.number == 1 || (entry.table.is_none() && entry.reasons.is_empty()) {
        return;
    }
    egui::CollapsingHeader::new("What changed, and why")
        .id_salt(entry.number)
        .show(ui, |ui| {
            for reason in entry.reasons.iter().take(MAX_LINES) {
                widgets::show_hint(ui, reason);
            }
            let changes = history.list_changes(entry);
            for change in changes.iter().take(MAX_LINES) {
                let (from, to, percent) = (change.from, change.to, change.compute_change() * 100.0);
                ui.label(format!("{}: {from} to {to} ({percent:+.1}%)", change.what));
            }
            if let omitted @ 1.. = changes.len().saturating_sub(MAX_LINES) {
                widgets::show_hint(ui, format!("Smaller changes: {omitted}."));
            }
        });
}
