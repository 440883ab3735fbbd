//! The state of the Balance screen.

use bevy::prelude::*;

use super::{
    measurements::{Measurement, Measurements},
    report::ReportForm,
};
use crate::balance::{Condition, DpsTarget, Part, live::LiveBalance};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tab {
    Duels,
    Damage,
    Adjustments,
    History,
    Report,
}

/// The screen's selections and measurements. They persist until the app exits.
#[derive(Resource)]
pub(super) struct Panel {
    pub tab: Tab,
    pub condition: Condition,
    /// Whether the heat map shows the results without adjustments.
    pub before: bool,
    pub dps_target: DpsTarget,
    /// The number of duels started. It offsets the seed, so each click starts a different duel.
    pub watch_count: u64,
    pub measurements: Measurements,
    pub form: ReportForm,
}

pub(super) fn create_panel(mut commands: Commands, balance: Res<LiveBalance>) {
    let lab = balance.lab();
    let condition = Condition {
        level: lab.levels[0],
        buffs: lab.buffs[0],
        gear: lab.gear[0].to_id(),
    };
    commands.insert_resource(Panel {
        tab: Tab::Duels,
        form: ReportForm::new(lab, condition.clone()),
        condition,
        before: false,
        dps_target: DpsTarget::One,
        watch_count: 0,
        measurements: Measurements::default(),
    });
}

impl Panel {
    /// Returns the part of the matrix that the current tab displays, if any.
    fn get_part(&self) -> Option<Part> {
        Some(match (self.tab, &self.dps_target) {
            (Tab::Duels, _) => Part::Duels,
            (Tab::Damage, DpsTarget::One) => Part::Dps,
            (Tab::Damage, DpsTarget::Pack) => Part::Pack,
            (Tab::Damage, DpsTarget::Boss(_)) => Part::Bosses,
            _ => return None,
        })
    }

    pub fn get_measurement(&self) -> Option<&Measurement> {
        self.measurements.get(&self.condition, self.get_part()?)
    }
}

pub(super) fn update_measurements(mut panel: ResMut<Panel>, balance: Res<LiveBalance>) {
    let Some(part) = panel.get_part() else { return };
    let condition = panel.condition.clone();
    panel.measurements.poll_job(&balance, condition, part);
}
