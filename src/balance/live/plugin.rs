//! The systems of [`LiveBalance`].

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{LiveBalance, Notice};
use crate::combat::Adjustments;
use crate::content::{Character, class::Buffs};

/// Updates the [`LiveBalance`] resource in [`PreUpdate`], and applies its table to every
/// [`Balanced`] combatant.
pub struct LiveBalancePlugin;

/// The systems of [`LiveBalancePlugin`]. They run in [`PreUpdate`], so a change affects the same
/// frame's fixed ticks.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LiveBalanceSystems;

impl Plugin for LiveBalancePlugin {
    fn build(&self, app: &mut App) {
        let systems = (update_balance, sync_adjustments)
            .chain()
            .in_set(LiveBalanceSystems);
        app.register_type::<Balanced>()
            .add_message::<Notice>()
            .add_systems(PreUpdate, systems.run_if(resource_exists::<LiveBalance>));
    }
}

/// Marks a combatant whose [`Adjustments`] follow the active table.
#[derive(Component, Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component)]
#[require(Adjustments)]
pub struct Balanced {
    /// The [id](crate::content::class::Class::to_id) of the combatant's class.
    pub class: String,
    /// The combatant's buff condition. Update it when buffs start or expire.
    pub buffs: Buffs,
    /// The combatant's Master Level.
    pub master_level: u32,
}

impl From<&Character> for Balanced {
    fn from(character: &Character) -> Self {
        Self {
            class: character.class.to_id(),
            buffs: character.buffs,
            master_level: character.master_level,
        }
    }
}

fn update_balance(mut balance: ResMut<LiveBalance>, mut notices: MessageWriter<Notice>) {
    balance.poll_jobs();
    notices.write_batch(balance.notices.drain(..));
}

fn sync_adjustments(
    mut balance: ResMut<LiveBalance>,
    mut combatants: Query<(Ref<Balanced>, &mut Adjustments)>,
) {
    let table_changed = std::mem::take(&mut balance.table_changed);
    for (balanced, mut adjustments) in &mut combatants {
        if table_changed || balanced.is_changed() {
            let table = &balance.lab().table;
            *adjustments =
                table.resolve_row(&balanced.class, balanced.buffs, balanced.master_level);
        }
    }
}
