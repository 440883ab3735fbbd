//! Healing and revival.

use bevy::{ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    Contributions, Dead, Health, ShieldDamage, Trigger,
    runtime::Runtime,
    trigger::{EventKind, TriggerEvent},
};
use crate::rules::clamp_damage;

/// Requests healing, which is applied after the tick's hits. Ignored if the target is dead.
#[derive(Message, MapEntities, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
pub struct Heal {
    /// The combatant to heal.
    #[entities]
    pub target: Entity,
    /// The hit points to restore.
    pub amount: f64,
    /// Whether the amount in excess of maximum health restores SD.
    pub overflows_to_shield: bool,
}

impl Heal {
    /// Creates a request that restores `amount` health and no SD to `target`.
    pub fn new(target: Entity, amount: f64) -> Self {
        Self {
            target,
            amount,
            overflows_to_shield: false,
        }
    }
}

/// Sent when a [`Heal`] restores any health or SD.
#[derive(
    Message,
    EntityEvent,
    MapEntities,
    Clone,
    Copy,
    Debug,
    PartialEq,
    Reflect,
    Serialize,
    Deserialize,
)]
pub struct Healed {
    /// The combatant that was healed.
    #[entities]
    #[event_target]
    pub target: Entity,
    /// The health gained.
    pub health: f64,
    /// The SD gained.
    pub shield: f64,
}

/// Requests the revival of a dead combatant. Ignored if the target is alive.
#[derive(Message, MapEntities, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
pub struct Revive {
    /// The combatant to revive.
    #[entities]
    pub target: Entity,
    /// The fraction of maximum health to restore: above 0 and at most 1.
    pub health_share: f64,
}

/// Sent when a [`Revive`] succeeds.
#[derive(
    Message,
    EntityEvent,
    MapEntities,
    Clone,
    Copy,
    Debug,
    PartialEq,
    Reflect,
    Serialize,
    Deserialize,
)]
pub struct Revived {
    /// The combatant that was revived.
    #[entities]
    pub entity: Entity,
}

pub(super) fn apply_revive(
    runtime: &mut Runtime,
    Revive {
        target,
        health_share,
    }: Revive,
) {
    let Ok(mut entity) = runtime.world.get_entity_mut(target) else {
        return;
    };
    if let Some(mut health) = entity
        .get_mut::<Health>()
        .filter(|health| !health.is_alive())
        && let restored = clamp_damage(health.max * health_share.min(1.0))
        && restored > 0.0
    {
        health.current = restored;
        if let Some(mut contributions) = entity.get_mut::<Contributions>() {
            *contributions = default();
        }
        entity.remove::<Dead>();
        runtime.stats.mark_stale(target);
        runtime.world.write_message(Revived { entity: target });
    }
}

pub(super) fn apply_heal(
    runtime: &mut Runtime,
    Heal {
        target,
        amount,
        overflows_to_shield,
    }: Heal,
) {
    let Some(mut pool) = runtime
        .world
        .get_mut::<Health>(target)
        .filter(|health| health.is_alive())
    else {
        return;
    };
    let (health, index) = (
        pool.restore(amount),
        runtime.stats.find_or_add_index(target),
    );
    let entry = &mut runtime.stats.entries[index];
    entry.health.current = pool.current;
    let mut shield = 0.0;
    if overflows_to_shield && let Some(mut pool) = runtime.world.get_mut::<ShieldDamage>(target) {
        shield = pool.restore(amount - health);
        entry.shield.current = pool.current;
    }
    if health + shield > 0.0 {
        runtime.world.write_message(Healed {
            target,
            health,
            shield,
        });
    }
    if health > 0.0 && runtime.stats.has_listener(target) {
        let event = TriggerEvent::new(EventKind::Exact(Trigger::Healed), target, None);
        runtime.queue_event(TriggerEvent {
            amount: health,
            ..event
        });
    }
}
