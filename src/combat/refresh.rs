//! Bringing the stat cache up to date, and writing back what follows from it.

use bevy::prelude::*;

use super::{
    Ag, Combatant, Fight, Health, Mana, ShieldDamage, Statuses, TriggerRegistry,
    runtime::{Runtime, RuntimeSlot},
};
use crate::stats::{Pool, StatCycle};

/// Reports that the formulas of a combatant's modifiers read each other in a cycle. The modifiers
/// that close the cycle do not apply.
#[derive(Message, Clone, Debug, PartialEq)]
pub struct StatCycleFound {
    /// The combatant.
    pub entity: Entity,
    /// The stats in the cycle. It displays as an error message.
    pub cycle: StatCycle,
}

/// Finds every change to combatants and fights since the last scan, and rebuilds their entries.
pub(super) fn scan_changes(runtime: &mut Runtime) {
    runtime.sync_fight(None);
    let Runtime {
        world,
        stats,
        state,
    } = runtime;
    let mut removed = core::mem::take(&mut world.resource_mut::<RuntimeSlot>().removed);
    for &entity in &removed {
        match world.get_entity(entity) {
            Ok(_) if stats.contains(entity) => stats.mark_stale(entity),
            _ => stats.remove_entry(entity),
        }
    }
    // After the entries, so that a fight's despawned members are not moved to the world's clock.
    for entity in removed
        .drain(..)
        .filter(|&entity| world.get::<Fight>(entity).is_none())
    {
        stats.remove_fight(entity);
    }
    world.resource_mut::<RuntimeSlot>().removed = removed;
    for (entity, fight) in state.fights.iter(world) {
        stats.sync_fight(entity, fight);
    }
    world.last_change_tick_scope(state.scanned_at, |world| {
        state
            .watchers
            .iter_mut()
            .for_each(|watch| watch(world, stats));
    });
    state.scanned_at = world.increment_change_tick();
    rebuild_stale(runtime);
}

#[inline]
pub(super) fn rebuild_stale(runtime: &mut Runtime) {
    while let Some(entity) = runtime.stats.stale.pop() {
        rebuild_entry(runtime, entity);
    }
}

fn rebuild_entry(runtime: &mut Runtime, entity: Entity) {
    let Runtime {
        world,
        stats,
        state,
    } = runtime;
    let index = stats.find_index(entity);
    let (1.., Ok(sources)) = (index, state.sources.get(world, entity)) else {
        return stats.remove_entry(entity);
    };
    let mut combatant: Combatant = sources.combatant.copied().unwrap_or_default();
    if sources.is_fight {
        combatant.fight = Some(entity);
    }
    if stats.find_fight_index(combatant.fight) == 0
        && let Some(fight) = combatant.fight
        && let Some(component) = world.get::<Fight>(fight)
    {
        stats.sync_fight(fight, component);
    }
    let conditions = world.resource::<TriggerRegistry>().conditions.iter();
    let variables: Vec<_> = conditions
        .map(|(&name, read)| (name, read(world.entity(entity))))
        .collect();
    let rebuilt = stats.rebuild_entry(index, &sources, combatant, &variables);
    let details = &mut stats.entries[index].details;
    (details.is_stale, details.refreshed_at) = (false, world.change_tick());
    if rebuilt.needs_updates {
        state.unscheduled.push(entity);
    } else {
        details.is_clock_reset = false;
    }
    if rebuilt.has_new_cycle {
        let cycles = details.terms.cycles.iter().cloned();
        world.write_message_batch(cycles.map(|cycle| StatCycleFound { entity, cycle }));
    }
    if !(rebuilt.has_new_maxima || rebuilt.has_new_triggers || rebuilt.resized != [None; 4]) {
        return;
    }
    let mut entity = world.entity_mut(entity);
    let [health, mana, ag, shield] = rebuilt.resized;
    set_pool::<Health>(&mut entity, health);
    set_pool::<Mana>(&mut entity, mana);
    set_pool::<Ag>(&mut entity, ag);
    set_pool::<ShieldDamage>(&mut entity, shield);
    if rebuilt.has_new_maxima {
        entity
            .entry::<Statuses>()
            .or_default()
            .get_mut()
            .maxima
            .clone_from(&details.maxima);
    }
    if rebuilt.has_new_triggers {
        entity.insert(details.bonuses.clone());
    }
}

fn set_pool<P>(entity: &mut EntityWorldMut, pool: Option<Pool>)
where
    P: Component<Mutability = bevy::ecs::component::Mutable> + core::ops::DerefMut<Target = Pool>,
{
    if let Some(pool) = pool
        && let Some(mut component) = entity.get_mut::<P>()
    {
        **component = pool;
    }
}
