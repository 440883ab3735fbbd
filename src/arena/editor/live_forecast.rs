//! The level's forecast, recomputed in the background after each edit.

use bevy_egui::egui::Ui;

use super::Session;
use crate::{
    arena::ui::{
        palette::{BAD, GOOD, TEXT},
        widgets,
    },
    balance::{
        history::{ActiveTable, TableSource},
        live::LiveBalance,
    },
    content::Goals,
    encounter::{
        Job, Runner,
        forecast::{Forecast, Measure, Plan, forecast},
    },
};

/// The run count of each pass: a quick estimate, then a precise one.
const RUN_COUNTS: [usize; 2] = [24, 300];
/// The delay between the last edit and the start of a forecast.
const DEBOUNCE_SECONDS: f64 = 0.25;

#[derive(Default)]
pub(super) struct LiveForecast {
    revision: Option<u64>,
    changed_at: f64,
    /// The number of [`RUN_COUNTS`] passes completed for this revision.
    passes: usize,
    job: Option<Job<Forecast>>,
    latest: Option<Forecast>,
    /// The arena's balance table when the forecast started.
    active_table: ActiveTable,
    /// The source of the table applied to the level's class characters, if it has any.
    table_source: Option<TableSource>,
}

impl LiveForecast {
    pub fn poll_job(&mut self, session: &Session, balance: &LiveBalance, now: f64) {
        if self.active_table != *balance.active_table() {
            (self.active_table, self.revision) = (balance.active_table().clone(), None);
        }
        if self.revision.replace(session.revision()) != Some(session.revision()) {
            (self.changed_at, self.passes, self.job) = (now, 0, None);
        }
        if let Some(done) = self.job.as_mut().and_then(Job::poll) {
            (self.latest, self.job) = (Some(done), None);
            self.passes += 1;
        }
        if self.job.is_none()
            && now - self.changed_at >= DEBOUNCE_SECONDS
            && let Some(&runs) = RUN_COUNTS.get(self.passes)
            && let Some((level, table_source)) = session.prepare_level(balance)
        {
            self.table_source = table_source;
            let work =
                async move |runner: &Runner| forecast(&level, Plan { runs, seed: 1 }, runner).await;
            self.job = Some(Job::start(Runner::in_background(), work));
        }
    }

    pub fn cancel_job(&mut self) {
        self.job = None;
    }

    pub fn show_summary(&self, ui: &mut Ui, goals: &Goals) {
        ui.horizontal_wrapped(|ui| {
            let Some(forecast) = &self.latest else {
                return widgets::show_hint(ui, "The autopilot is playing it...");
            };
            if self.passes == 0 {
                ui.set_opacity(0.45);
            }
            let (wins, goals) = (forecast.win_rate, forecast.check_goals(goals));
            let color = |measure| match goals.iter().find(|goal| goal.measure == measure) {
                Some(goal) if goal.met => GOOD,
                Some(_) => BAD,
                None => TEXT,
            };
            let percent = |share: f64| format!("{:.0}%", share * 100.0);
            let [rate, low, high] = [wins.value, wins.low, wins.high].map(percent);
            let (runs, seconds) = (forecast.endings.len(), forecast.seconds.value);
            ui.colored_label(color(Measure::WinRate), format!("Autopilot wins {rate}"));
            widgets::show_hint(ui, format!("({low} to {high}, {runs} runs)"));
            ui.colored_label(color(Measure::Seconds), format!("in {seconds:.0} s"));
            if let Some(left) = forecast.hero_left {
                ui.label(format!("with {} left", percent(left)));
            }
            if goals.iter().any(|goal| !goal.met) {
                ui.colored_label(BAD, "Misses its goals");
            }
            for limit in forecast.reached_limits.keys() {
                ui.colored_label(BAD, format!("Reached the limit of {limit}"));
            }
            if let Some(source) = &self.table_source {
                widgets::show_hint(ui, source.without_path().to_string());
            }
        });
    }
}
