//! Slowing, stopping and stepping time.

use bevy::{prelude::*, time::TimeSystems};
use bevy_egui::egui::{self, Ui};

use super::{
    controls::create_toggle,
    state::{Sandbox, is_sandbox},
};
use crate::{
    arena::{
        Origin,
        input::{Action, Controls},
        inspector::CombatLog,
        ui::icons,
    },
    encounter::EncounterState,
};

const SPEEDS: [(f64, &str); 5] = [
    (0.1, "0.1"),
    (0.25, "¼"),
    (0.5, "½"),
    (1.0, "1×"),
    (3.0, "3×"),
];
/// Seconds of fight time after which "Run to the next hit" stops.
const HIT_TIMEOUT: f64 = 10.0;

pub(super) fn plugin(app: &mut App) {
    let keys = handle_keys.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop);
    let step_time = step_time.after(TimeSystems).run_if(is_sandbox);
    app.init_resource::<Clock>()
        .add_systems(RunFixedMainLoop, keys.run_if(is_sandbox))
        .add_systems(First, (set_speed.before(TimeSystems), step_time));
}

#[derive(Resource)]
pub(super) struct Clock {
    speed: f64,
    pub stopped: bool,
    run: Option<StepLimit>,
}

/// Time advances one tick per frame, up to the fight time `until` or until the hit count exceeds
/// `hits`.
struct StepLimit {
    until: f64,
    hits: u64,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            speed: 1.0,
            stopped: false,
            run: None,
        }
    }
}

impl Clock {
    fn toggle_stopped(&mut self) {
        (self.stopped, self.run) = (!self.stopped, None);
    }

    fn run_for(&mut self, seconds: f64, encounter: &EncounterState, log: &CombatLog) {
        self.stopped = true;
        self.run = Some(StepLimit {
            until: encounter.now() + seconds - encounter.tick_seconds() / 2.0,
            hits: log.count_hits(),
        });
    }

    pub fn show_controls(&mut self, ui: &mut Ui, encounter: &EncounterState, log: &CombatLog) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let (icon, help) = match self.stopped {
                true => ("play-button", "Let time run"),
                false => ("pause-button", "Stop time"),
            };
            let button = |ui: &mut Ui, icon, help, on| {
                let toggle = create_toggle(icons::get_glyph(icon).to_string(), on)
                    .min_size(egui::vec2(30.0, 0.0));
                ui.add(toggle).on_hover_text(help).clicked()
            };
            if button(ui, icon, help, self.stopped) {
                self.toggle_stopped();
            }
            if button(ui, "next-button", "Step one tick", false) {
                self.run_for(encounter.tick_seconds(), encounter, log);
            }
            if button(ui, "sword-clash", "Run to the next hit", false) {
                self.run_for(HIT_TIMEOUT, encounter, log);
            }
            ui.add_space(6.0);
            for (speed, name) in SPEEDS {
                let toggle = ui.add(create_toggle(name, self.speed == speed));
                if toggle.on_hover_text("The speed of time").clicked() {
                    *self = Self { speed, ..default() };
                }
            }
        });
    }
}

fn handle_keys(
    mut sandbox: ResMut<Sandbox>,
    mut clock: ResMut<Clock>,
    mut controls: ResMut<Controls>,
    encounter: Single<&EncounterState>,
    log: Res<CombatLog>,
) {
    sandbox.open ^= controls.take_press(Action::Sandbox);
    if controls.take_press(Action::StopTime) {
        clock.toggle_stopped();
    }
    if controls.take_press(Action::StepTime) {
        clock.run_for(encounter.tick_seconds(), &encounter, &log);
    }
}

/// Stops time with a speed of 0, because pausing `Time<Virtual>` is reserved for the menus.
fn set_speed(
    clock: Res<Clock>,
    origin: Option<Single<&Origin>>,
    mut time: ResMut<Time<Virtual>>,
    mut was_inside: Local<bool>,
) {
    let inside = is_sandbox(origin);
    if inside {
        time.set_relative_speed_f64(if clock.stopped { 0.0 } else { clock.speed });
    } else if *was_inside {
        time.set_relative_speed(1.0);
    }
    *was_inside = inside;
}

fn step_time(
    mut clock: ResMut<Clock>,
    encounter: Single<&EncounterState>,
    log: Res<CombatLog>,
    fixed: Res<Time<Fixed>>,
    mut virtual_time: ResMut<Time<Virtual>>,
    mut time: ResMut<Time>,
) {
    let run = &mut clock.run;
    run.take_if(|run| encounter.now() >= run.until || log.count_hits() > run.hits);
    if run.is_some() && !virtual_time.is_paused() {
        virtual_time.advance_by(fixed.timestep());
        *time = virtual_time.as_generic();
    }
}
