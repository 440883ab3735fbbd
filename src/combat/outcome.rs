//! The results of a hit, delivered as messages and to observers.

use bevy::{ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};

use super::Cause;
use crate::rules::{Conversion, Symbol, Trace, mu::Quality};

/// The result of resolving a hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize)]
pub enum Outcome {
    /// The hit dealt its damage.
    #[default]
    Landed,
    /// The hit roll failed.
    Missed,
    /// A full block cancelled the hit, or a raised shield stopped a projectile.
    Blocked,
    /// A parry cancelled the hit.
    Parried,
    /// A bonus or an immunity cancelled the hit.
    Negated,
    /// The autoclick throttle rejected the hit.
    Throttled,
    /// The hit was fatal, and a death save cancelled it.
    Saved,
}

/// The rules that affected a hit, in addition to its [`Quality`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize)]
pub struct HitFlags {
    /// Whether the monster's defense rate exceeded the attack rate, reducing a rolled hit to 30%.
    pub overrate: bool,
    /// Whether a partial block or a raised shield reduced the hit.
    pub partly_blocked: bool,
    /// Whether the one-shot cap reduced the hit.
    pub capped: bool,
    /// Whether the hit reached the target's [`HealthFloor`](super::HealthFloor).
    pub reached_floor: bool,
    /// The scale conversion, if one side has [`MuScale`](super::MuScale) and the other is Elite.
    #[serde(default)]
    pub conversion: Conversion,
    /// Whether the hit killed the target.
    pub killed: bool,
    /// Whether the hit was fatal to an [`Immortal`](super::Immortal), whose health was refilled.
    #[serde(default)]
    pub refilled: bool,
    /// Whether the target's resistance to the element reduced the hit, or its immunity negated it.
    #[serde(default)]
    pub resisted: bool,
    /// Whether the target's weakness to the element increased the hit.
    #[serde(default)]
    pub exploited_weakness: bool,
}

/// The damage of a hit, divided among the target's pools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
pub struct Split {
    /// The damage to [`Absorption`](super::Absorption).
    pub absorbed: f64,
    /// The damage to SD.
    pub shield: f64,
    /// The damage to health, including overkill.
    pub health: f64,
}

impl Split {
    /// Returns the sum of the damage to absorption, SD and health.
    #[inline]
    pub fn total(&self) -> f64 {
        self.absorbed + self.shield + self.health
    }
}

/// The result of an [`Attack`](super::Attack). As an event, it is triggered on the target.
#[derive(
    Message, EntityEvent, MapEntities, Clone, Debug, PartialEq, Reflect, Serialize, Deserialize,
)]
pub struct HitResolved {
    /// The entity that dealt the hit. It can be despawned.
    #[entities]
    pub attacker: Entity,
    /// The entity that received the hit.
    #[entities]
    #[event_target]
    pub target: Entity,
    /// The [`Fight`](super::Fight) of the hit.
    #[entities]
    pub fight: Option<Entity>,
    /// Whether the hit landed, or why it did not.
    pub outcome: Outcome,
    /// The damage dealt.
    pub damage: Split,
    /// The part of `damage.health` that exceeds the target's remaining health.
    #[serde(default)]
    pub overkill: f64,
    /// The results of the critical, excellent, ignore-defense and double rolls.
    pub quality: Quality,
    /// The other rules that affected the hit.
    pub flags: HitFlags,
    /// The mana that the target's Soul Barrier consumed.
    pub mana_spent: f64,
    /// The origin of the hit, such as an attack or a status tick.
    pub cause: Cause,
    /// The value of [`Attack::tag`](super::Attack::tag).
    pub tag: u32,
    /// The element of the damage.
    #[serde(default)]
    pub element: Option<Symbol>,
    /// The steps of the damage computation, if the hit was traced.
    #[reflect(ignore, clone)]
    pub trace: Option<Box<Trace>>,
}

/// Sent once per death of a combatant, even if several hits were lethal.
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
pub struct Died {
    /// The combatant that died.
    #[entities]
    pub entity: Entity,
    /// The entity that dealt the fatal hit. It can be despawned.
    #[entities]
    pub killer: Entity,
    /// The [`Fight`](super::Fight) of the fatal hit.
    #[entities]
    pub fight: Option<Entity>,
}

/// The answer to an [`Attack`](super::Attack) that could not be resolved.
#[derive(Message, MapEntities, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
pub struct AttackDropped {
    /// The attack's attacker. It may be despawned.
    #[entities]
    pub attacker: Entity,
    /// The attack's target. It may be despawned.
    #[entities]
    pub target: Entity,
    /// The attack's cause.
    pub cause: Cause,
    /// The attack's tag.
    pub tag: u32,
    /// Why the attack was dropped.
    pub reason: DropReason,
}

/// The reason for an [`AttackDropped`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, Reflect, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum DropReason {
    #[error("the target is despawned, disabled or has no `Health`")]
    TargetMissing,
    #[error("the target is dead")]
    TargetDead,
    #[error(
        "the attacker is despawned, disabled or has no stats, and the attack is neither raw nor launched"
    )]
    AttackerMissing,
    #[error("the attacker is dead, and the attack is neither raw nor launched")]
    AttackerDead,
    #[error("the attacker and the target are in different fights")]
    DifferentFights,
    #[error("the target is on the attacker's team, and `friendly_fire` is off")]
    SameTeam,
}
