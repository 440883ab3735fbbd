//! The combatants that a [`Selector`] picks.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{Firing, Preference, Selector};
use crate::combat::{cache::Entry, runtime::Runtime};

pub(super) type Targets = SmallVec<[Entity; 2]>;

pub(super) fn select_targets(
    runtime: &mut Runtime,
    firing: &Firing,
    selector: Selector,
) -> Targets {
    let (filter, is_ally) = match selector {
        Selector::Owner => return Targets::from_iter([firing.owner]),
        Selector::Other => return firing.other.into_iter().collect(),
        Selector::Source => return firing.source.into_iter().collect(),
        Selector::Allies(filter) => (filter, Some(true)),
        Selector::Enemies(filter) => (filter, Some(false)),
        Selector::Everyone(filter) => (filter, None),
    };
    let mut targets = runtime.list_members(firing.fight, |stats, entry: &Entry| {
        entry.is_alive()
            && is_ally.is_none_or(|is_ally| is_ally == stats.are_allies(firing.owner, entry))
            && filter
                .tag
                .is_none_or(|tag| entry.details.tags.contains(&tag))
    });
    let Some(count) = filter
        .count
        .map(|count| count as usize)
        .filter(|&count| count < targets.len())
    else {
        return targets.into();
    };
    let get_health = |entity: &Entity| {
        runtime
            .stats
            .find_entry(*entity)
            .map_or(0.0, |entry| entry.health.fraction())
    };
    match filter.prefer {
        Preference::Weakest => targets.sort_by(|a, b| get_health(a).total_cmp(&get_health(b))),
        Preference::Healthiest => targets.sort_by(|a, b| get_health(b).total_cmp(&get_health(a))),
        Preference::Random => runtime.edit_dice(firing.owner, firing.fight, |_, dice| {
            for index in 0..count {
                let offset = dice.roll_uniform() * (targets.len() - index) as f64;
                targets.swap(index, index + offset as usize);
            }
        }),
    }
    targets[..count].into()
}
