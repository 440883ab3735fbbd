//! The messages that apply statuses and report their changes.

use std::sync::Arc;

use bevy::{ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};

use super::ActiveStatus;

/// Applies a status. One sent before the tick's hits are collected already affects them.
#[derive(Message, MapEntities, Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
pub struct ApplyStatus {
    /// The combatant that receives the status.
    #[entities]
    pub target: Entity,
    /// The application, from [`Status::cast`](crate::combat::Status::cast).
    #[entities]
    pub status: ActiveStatus,
}

/// Reports a change of one status. Observers receive it on the bearer.
#[derive(
    Message, EntityEvent, MapEntities, Clone, Debug, PartialEq, Reflect, Serialize, Deserialize,
)]
pub struct StatusChanged {
    /// The bearer.
    #[entities]
    pub entity: Entity,
    /// The entity that applied the status. It may be despawned.
    #[entities]
    pub source: Entity,
    /// The name of the status.
    pub name: Arc<str>,
    /// What happened to the status.
    pub change: StatusChange,
    /// The stack count after the change.
    pub stacks: u32,
}

/// The kind of a [`StatusChanged`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect, Serialize, Deserialize)]
pub enum StatusChange {
    /// The bearer did not have the status before.
    Gained,
    /// A further application raised the stack count.
    Stacked,
    /// A further application left the stack count as it was.
    Reapplied,
    /// An application ended, and others remain.
    Weakened,
    /// The last application expired or was removed, or the bearer died.
    Ended,
}
