//! Messages that a displayed fight sends for presentation. The simulation does not read them.

use bevy::{math::DVec2, prelude::*};

use super::{Placement, Source};
use crate::content::{Shape, Visual};

/// Sent by a displayed fight when a fighter starts to use an ability.
#[derive(Message, Clone, Copy, Debug)]
pub struct CastStarted {
    /// The fighter that uses the ability.
    pub user: Entity,
    /// The ability; `strike` is 0.
    pub source: Source,
}

/// Sent by a displayed fight when a strike, a strike's pulse, a projectile or a bonus's area lands,
/// even if it hits no fighter.
#[derive(Message, Clone, Debug)]
pub struct StrikeLanded {
    /// The attacker.
    pub user: Entity,
    /// The visual effect to show.
    pub look: Visual,
    /// The strike's shape. A chain sends one message per jump. A projectile sends one where it
    /// ends, with its own shape, or with a circle if it has a blast.
    pub shape: Shape,
    /// The position and orientation of `shape`.
    pub at: Placement,
    /// The origin of the strike: the attacker's position, or the previous target of a chain.
    pub from: DVec2,
}

/// Sent by a displayed fight for an event to announce to the player.
#[derive(Message, Clone, Debug)]
pub struct Announcement {
    /// The announced event.
    pub kind: AnnouncementKind,
    /// The level's `says` text for the event, which may be empty.
    pub text: String,
}

/// The event of an [`Announcement`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnnouncementKind {
    /// The wave with this 1-based number spawned.
    Wave(usize),
    /// This boss entered a new phase.
    Phase(Entity),
    /// A trigger of this fighter, or of the level if it is the fight's entity, says the text.
    Speech(Entity),
}
