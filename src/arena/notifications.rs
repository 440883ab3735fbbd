//! Toasts for storage events, replay mismatches and the internal limits that a fight reaches.

use bevy::prelude::*;

use super::{
    fight::replays::{MISMATCH_MESSAGE, Mismatched},
    screen::Screen,
    storage::StorageEvent,
    ui::Toasts,
};
use crate::encounter::{EncounterState, Limit};

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<EncounterState, ReportedLimits>()
        .add_systems(Update, report_limits.run_if(in_state(Screen::Fight)))
        .add_observer(report_storage_event)
        .add_observer(report_mismatch);
}

fn report_storage_event(event: On<StorageEvent>, mut toasts: ResMut<Toasts>) {
    match *event {
        StorageEvent::WriteRecovered(_) => toasts.show_info(event.to_string()),
        _ => toasts.show_error(event.to_string()),
    }
}

fn report_mismatch(_: On<Add<Mismatched>>, mut toasts: ResMut<Toasts>) {
    toasts.show_error(MISMATCH_MESSAGE);
}

/// The limits of this entity's fight that have been reported to the player.
#[derive(Component, Default)]
struct ReportedLimits(Vec<Limit>);

fn report_limits(
    fight: Single<(&EncounterState, &mut ReportedLimits)>,
    mut toasts: ResMut<Toasts>,
) {
    let (encounter, mut reported) = fight.into_inner();
    for limit in encounter.reached_limits() {
        if !reported.0.contains(limit) {
            reported.0.push(*limit);
            toasts.show_error(format!(
                "This fight reached the limit of {limit}. The excess is left out, so the result may differ from the level as written."
            ));
        }
    }
}
