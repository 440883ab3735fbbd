//! Selecting each fighter's balance table row from its active buffs.

use bevy::prelude::*;

use super::{EncounterState, FighterIndex};
use crate::combat::{Adjustments, Combatant, Statuses};

/// Sets [`Adjustments`] from the blueprint's `buff_adjustments` after a change of statuses or a
/// reload.
pub(super) fn select_adjustment_rows(
    mut fighters: Query<
        (&Combatant, &FighterIndex, &Statuses, &mut Adjustments),
        Or<(Changed<Statuses>, Changed<Adjustments>)>,
    >,
    encounters: Query<&EncounterState>,
) {
    for (combatant, slot, statuses, mut adjustments) in &mut fighters {
        if let Some(encounter) = combatant.fight.and_then(|fight| encounters.get(fight).ok())
            && let Some(fighter) = encounter.fighters().get(slot.0)
            && let Some(stats) = &encounter.get_blueprint(fighter).actor.mu
            && let Some(rows) = &stats.buff_adjustments
        {
            adjustments.set_if_neq(rows.select_row(statuses));
        }
    }
}
