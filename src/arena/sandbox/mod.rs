//! A fight that the player builds and changes while it runs.
//!
//! The panel edits a [`Setup`]. Each version that passes level validation is sent to the encounter
//! as an [`EncounterCommand`]. For an invalid version, the errors are shown instead.

mod actor;
mod catalogue;
mod clock;
mod controls;
mod setup;
mod spawn;
mod state;

use bevy::{math::DVec2, prelude::*};
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Ui},
};

use self::{
    catalogue::CATALOGUE,
    clock::Clock,
    controls::{create_toggle, edit_entry, pick_actor, show_form},
    state::{Brush, Tab, apply_setup, is_sandbox, start_sandbox},
};
use super::{
    hud::layout,
    input::{Action, Bindings, Device},
    inspector::{CombatLog, Meter},
    screen::{Screen, is_screen_active},
    ui::{Gui, dock, dock::Dock, icons, problems, theme, widgets},
};
use crate::encounter::{EncounterCommand, EncounterState, Pilot};

pub use setup::Setup;
pub use state::Sandbox;

const DOCK: Dock = Dock::Left(300.0);
/// The dummy's position relative to the hero's start, in blocks.
const DUMMY_OFFSET: DVec2 = DVec2::new(0.0, -3.5);

pub(super) fn plugin(app: &mut App) {
    let is_placing = |sandbox: Res<Sandbox>| sandbox.open && sandbox.brush.placing;
    let place_fighters = spawn::place_fighters.run_if(is_placing);
    let update = (reset_sandbox, apply_setup).chain();
    app.init_resource::<Sandbox>()
        .add_plugins(clock::plugin)
        .add_systems(OnEnter(Screen::Sandbox), start_sandbox)
        .add_systems(Update, update.run_if(is_sandbox))
        .add_systems(
            EguiPrimaryContextPass,
            (show_panel, show_prompt, place_fighters)
                .run_if(is_screen_active(Screen::Fight).and_then(is_sandbox)),
        );
}

fn reset_sandbox(
    mut sandbox: ResMut<Sandbox>,
    mut clock: ResMut<Clock>,
    encounter: Single<&EncounterState, Added<EncounterState>>,
) {
    (*clock, sandbox.brush.placing) = default();
    let dummy = Brush {
        kind: 0,
        ..default()
    };
    let start = DVec2::from(encounter.scenario().level.start);
    sandbox.spawns = vec![(dummy, start + DUMMY_OFFSET)];
}

fn show_panel(
    mut gui: Gui,
    mut sandbox: ResMut<Sandbox>,
    mut encounter: Single<&mut EncounterState>,
    mut meter: ResMut<Meter>,
    mut clock: ResMut<Clock>,
    log: Res<CombatLog>,
) -> Result {
    let (ctx, sandbox) = (gui.get_context()?, &mut *sandbox);
    sandbox.dragging = ctx.dragged_id().is_some();
    if !sandbox.open {
        return Ok(());
    }
    sandbox.open = !DOCK.show_panel(&ctx, "Sandbox", |ui| {
        clock.show_controls(ui, &encounter, &log);
        show_commands(ui, &mut encounter);
        if let Some(source) = &sandbox.table_source {
            widgets::show_hint(ui, source.without_path().to_string());
        }
        ui.separator();
        ui.columns(3, |columns| {
            let tabs = [
                (Tab::Hero, "Hero"),
                (Tab::Spawn, "Spawn"),
                (Tab::Rules, "Rules"),
            ];
            for (ui, (tab, name)) in columns.iter_mut().zip(tabs) {
                let toggle = create_toggle(name, sandbox.tab == tab);
                if ui.add_sized([ui.available_width(), 24.0], toggle).clicked() {
                    (sandbox.tab, sandbox.brush.placing) = (tab, false);
                }
            }
        });
        dock::show_scroll_area(ui, sandbox.tab as u8, |ui| match sandbox.tab {
            Tab::Hero => {
                let hero = &sandbox.setup.level.hero;
                if let Some(hero) = pick_actor(ui, hero, CATALOGUE.heroes.iter()) {
                    sandbox.setup.set_hero(hero);
                    encounter.queue_command(EncounterCommand::RestoreHero);
                    *meter = default();
                }
                actor::edit_actor(ui, &mut sandbox.setup.level.hero, true);
            }
            Tab::Spawn => spawn::show_spawn_tab(ui, sandbox, &encounter),
            Tab::Rules => edit_rules(ui, &mut sandbox.setup),
        });
    });
    Ok(())
}

fn show_commands(ui: &mut Ui, encounter: &mut EncounterState) {
    ui.columns_const(|[left, middle, right]| {
        let button = |ui: &mut Ui, icon, name, help, on| {
            let toggle = create_toggle(format!("{} {name}", icons::get_glyph(icon)), on);
            let response = ui.add_sized([ui.available_width(), 22.0], toggle);
            response.on_hover_text(help).clicked()
        };
        let help = "Everybody but the hero falls.";
        if button(left, "trash-can", "Clear", help, false) {
            encounter.queue_command(EncounterCommand::Clear);
        }
        let help = "The hero is whole again, with no cooldowns.";
        if button(middle, "heart-plus", "Restore", help, false) {
            encounter.queue_command(EncounterCommand::RestoreHero);
        }
        let on = *encounter.pilot() == Pilot::Autopilot;
        let help = "The hero fights by itself.";
        if button(right, "gamepad", "Autopilot", help, on) {
            let pilot = if on { Pilot::Player } else { Pilot::Autopilot };
            encounter.queue_command(EncounterCommand::Pilot(pilot));
        }
    });
}

fn edit_rules(ui: &mut Ui, setup: &mut Setup) {
    let level = &mut setup.level;
    edit_entry(ui, "Rule set", &mut level.rules, &CATALOGUE.rulesets);
    edit_entry(ui, "Scenery", &mut level.arena.theme, &CATALOGUE.themes);
    ui.checkbox(&mut level.match_scales, "Even out MU against Elite").on_hover_text(
        "Resizes anybody from the other game to your hero, whatever their levels and gear. While it is off, levels, gear and defense count as written.",
    );
    ui.checkbox(&mut level.rules.friendly_fire, "Friendly fire");
    show_form(ui, "MU rules", "mu", &mut level.rules.mu);
    show_form(ui, "Elite rules", "elite", &mut level.rules.elite);
    show_form(ui, "Arena", "arena", &mut level.arena);
}

/// Shows validation problems, stopped time and the hero's death. The prompt is outside the panel,
/// so that it shows while the panel is closed and never moves the controls.
fn show_prompt(
    mut gui: Gui,
    mut sandbox: ResMut<Sandbox>,
    mut encounter: Single<&mut EncounterState>,
    clock: Res<Clock>,
    (bindings, device): (Res<Bindings>, Res<Device>),
) -> Result {
    let is_hero_dead = encounter.get_hero().is_some_and(|hero| !hero.is_alive());
    let has_problems = sandbox.open && !sandbox.problems.is_empty();
    if !(is_hero_dead || has_problems || clock.stopped) {
        return Ok(());
    }
    let ctx = gui.get_context()?;
    let hud = layout::get_hud_rect(&ctx);
    let area = egui::Area::new("sandbox prompt".into())
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(hud.center_bottom() - egui::vec2(0.0, (hud.height() / 4.0).min(110.0)));
    area.show(&ctx, |ui| {
        theme::create_frame().inner_margin(8).show(ui, |ui| {
            theme::set_compact(ui);
            ui.set_max_width((hud.width() - 40.0).clamp(120.0, 480.0));
            if has_problems {
                problems::show_problems(ui, &sandbox.problems);
            }
            if has_problems && sandbox.rejected.is_some() {
                ui.horizontal_wrapped(|ui| {
                    ui.label("The fight keeps the last valid settings.");
                    if ui.button("Go back to them").clicked() {
                        sandbox.revert_setup();
                    }
                });
            }
            if clock.stopped {
                let [run, step] = [Action::StopTime, Action::StepTime]
                    .map(|action| bindings.get_label(action, *device));
                let mut text = format!("Time is stopped at {:.3} s.", encounter.now());
                if !run.is_empty() && !step.is_empty() {
                    text += &format!(" {run} lets it run, and {step} steps.");
                }
                ui.add(egui::Label::new(text).wrap());
            }
            if is_hero_dead && widgets::Button::new("heart-plus", "Get up").show(ui) {
                encounter.queue_command(EncounterCommand::RestoreHero);
            }
        });
    });
    Ok(())
}
