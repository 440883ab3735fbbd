//! The Balance screen: the class matrix, the adjustments, their history and players' reports.

mod controls;
mod damage;
mod duels;
mod history;
mod live;
mod measurements;
mod panel;
mod report;

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui};

use super::{
    fight::StartFight,
    screen::{Screen, is_screen_active},
    ui::{Gui, Toasts, icons},
};
use crate::balance::live::LiveBalance;
pub(super) use live::apply_active_table;
use panel::{Panel, Tab, create_panel, update_measurements};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(live::plugin)
        .add_systems(
            OnEnter(Screen::Balance),
            create_panel.run_if(not(resource_exists::<Panel>)),
        )
        .add_systems(OnExit(Screen::Balance), |mut panel: ResMut<Panel>| {
            panel.measurements.cancel_job()
        })
        .add_systems(
            Update,
            update_measurements.run_if(in_state(Screen::Balance)),
        )
        .add_systems(
            EguiPrimaryContextPass,
            show_panel.run_if(is_screen_active(Screen::Balance)),
        );
}

const TABS: [(Tab, &str, &str); 5] = [
    (Tab::Duels, "sword-clash", "Duels"),
    (Tab::Damage, "histogram", "Damage"),
    (Tab::Adjustments, "scales", "Adjustments"),
    (Tab::History, "scroll-unfurled", "History"),
    (Tab::Report, "quill-ink", "Report"),
];

fn show_panel(
    mut gui: Gui,
    mut panel: ResMut<Panel>,
    mut balance: ResMut<LiveBalance>,
    mut starts: MessageWriter<StartFight>,
    mut toasts: ResMut<Toasts>,
) -> Result {
    let (panel, lab) = (&mut *panel, balance.lab().clone());
    gui.show_page("Balance", 1060.0, |ui| {
        // A constant height keeps the tab buttons under the pointer.
        ui.set_min_height(570.0);
        ui.spacing_mut().item_spacing = egui::vec2(6.0, 6.0);
        let names = TABS.map(|(tab, icon, name)| (tab, icons::with_icon(icon, name)));
        controls::show_options(ui, &mut panel.tab, names);
        ui.separator();
        match panel.tab {
            Tab::Duels => {
                starts.write_batch(duels::show_heat_map(ui, &lab, panel));
            }
            Tab::Damage => damage::show_dps_chart(ui, &lab, panel),
            Tab::Adjustments => damage::show_adjustments(ui, &lab, &mut panel.condition),
            Tab::History => {
                if let Err(error) = history::show_history(ui, &mut balance) {
                    toasts.show_error(error.to_string());
                }
            }
            Tab::Report => report::show_report_tab(ui, &mut balance, &mut panel.form),
        }
    })
}
