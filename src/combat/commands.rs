//! One-line operations on a combatant, which take effect at once.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    ActiveStatus, Combatant, Equipped, Gear, Status, Trigger,
    pools::change_pool,
    refresh::{rebuild_stale, scan_changes},
    runtime::{Runtime, run_or_queue},
    status::{apply_status, remove_statuses},
    tick::process_changes,
    trigger::{EventKind, TriggerEvent},
};
use crate::rules::Symbol;

/// Changes a combatant through `commands.entity(..)` or `world.entity_mut(..)`.
///
/// [`Stats`](super::Stats) and the maximums of pools change as soon as the command is applied, in a
/// pause too. A command on a despawned entity does nothing.
pub trait CombatCommands {
    /// Calls `operation` with the world and this entity, when the command is applied.
    #[doc(hidden)]
    fn queue_operation(
        &mut self,
        operation: impl FnOnce(&mut World, Entity) + Send + 'static,
    ) -> &mut Self;

    /// Equips `gear`, replacing the item in its slot.
    fn equip(&mut self, gear: impl Into<Arc<Gear>>) -> &mut Self {
        let gear = gear.into();
        self.queue_operation(|world, entity| {
            world
                .entity_mut(entity)
                .entry::<Equipped>()
                .or_default()
                .get_mut()
                .insert(gear);
            run_operation(world, entity, None, |_| {});
        })
    }

    /// Removes the item in `slot`.
    fn unequip(&mut self, slot: impl Into<Symbol>) -> &mut Self {
        let slot = slot.into();
        self.queue_operation(move |world, entity| {
            if world
                .get_mut::<Equipped>(entity)
                .is_some_and(|mut equipped| equipped.remove(slot).is_some())
            {
                run_operation(world, entity, None, |_| {});
            }
        })
    }

    /// Applies `status`, cast by `source`.
    fn apply_status(&mut self, status: &Status, source: Entity) -> &mut Self {
        let status = status.clone();
        self.queue_operation(move |world, entity| {
            run_operation(world, entity, Some(source), move |runtime| {
                let status = runtime.stats.cast_status(&status, source, entity, 0.0);
                apply_status(runtime, entity, status);
            });
        })
    }

    /// Removes every application of the status `name`.
    fn remove_status(&mut self, name: &str) -> &mut Self {
        let name = name.to_owned();
        self.remove_statuses_where(move |status| *status.name == *name)
    }

    /// Removes every status that has `tag`.
    fn dispel(&mut self, tag: impl Into<Symbol>) -> &mut Self {
        let tag = tag.into();
        self.remove_statuses_where(move |status| status.tags().contains(&tag))
    }

    /// Removes the applications that `is_removed` selects, such as those of one source.
    fn remove_statuses_where(
        &mut self,
        is_removed: impl Fn(&ActiveStatus) -> bool + Send + Sync + 'static,
    ) -> &mut Self {
        self.queue_operation(|world, entity| {
            run_operation(world, entity, None, move |runtime| {
                remove_statuses(runtime, entity, is_removed)
            });
        })
    }

    /// Adds `amount`, which may be negative, to the pool `name`, or to `mana`, `ag` or `sd`.
    fn change_pool(&mut self, name: impl Into<Symbol>, amount: f64) -> &mut Self {
        let name = name.into();
        self.queue_operation(move |world, entity| {
            run_operation(world, entity, None, move |runtime| {
                change_pool(runtime, entity, name, amount)
            });
        })
    }

    /// Sends the signal `name` to every trigger in this entity's fight.
    fn send_signal(&mut self, name: impl Into<Symbol>) -> &mut Self {
        let event = Trigger::Signal(name.into());
        self.queue_operation(move |world, entity| send_event(world, event, entity, Some(entity)))
    }

    /// Fires this entity's triggers for the custom event `name`, with `other` as the opponent.
    fn send_custom_event(&mut self, name: impl Into<Symbol>, other: Option<Entity>) -> &mut Self {
        let event = Trigger::Custom(name.into());
        self.queue_operation(move |world, entity| send_event(world, event, entity, other))
    }
}

impl CombatCommands for EntityWorldMut<'_> {
    fn queue_operation(
        &mut self,
        operation: impl FnOnce(&mut World, Entity) + Send + 'static,
    ) -> &mut Self {
        let entity = self.id();
        self.world_scope(|world| operation(world, entity));
        self
    }
}

impl CombatCommands for EntityCommands<'_> {
    fn queue_operation(
        &mut self,
        operation: impl FnOnce(&mut World, Entity) + Send + 'static,
    ) -> &mut Self {
        self.queue_silenced(|mut entity: EntityWorldMut| _ = entity.queue_operation(operation))
    }
}

fn send_event(world: &mut World, event: Trigger, entity: Entity, other: Option<Entity>) {
    let event = TriggerEvent::new(EventKind::Exact(event), entity, other);
    run_operation(world, entity, other, |runtime| {
        if event.is_broadcast() {
            // The recipients include combatants that were spawned since the last scan.
            scan_changes(runtime);
        }
        runtime.queue_event(event);
    });
}

/// Rebuilds the entries of `entity` and `other`, calls `operation`, and processes its consequences.
fn run_operation(
    world: &mut World,
    entity: Entity,
    other: Option<Entity>,
    operation: impl FnOnce(&mut Runtime) + Send + Sync + 'static,
) {
    run_or_queue(world, move |runtime| {
        let fight = runtime
            .world
            .get::<Combatant>(entity)
            .and_then(|combatant| combatant.fight);
        runtime.sync_fight(fight);
        for entity in [Some(entity), other].into_iter().flatten() {
            if runtime.world.get_entity(entity).is_ok() {
                runtime.stats.mark_stale(entity);
            }
        }
        rebuild_stale(runtime);
        operation(runtime);
        process_changes(runtime);
    });
}
