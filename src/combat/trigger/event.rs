//! The events that triggers receive outside of hits, and a trigger that has fired.

use std::sync::Arc;

use bevy::{ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};

use super::Trigger;
use crate::{
    combat::{ActiveStatus, Bonus, Effect, StatusChange, bindings::Bindings},
    rules::{Amount, Symbol},
};

pub(in crate::combat) struct TriggerEvent {
    pub kind: EventKind,
    /// The combatant that the event happens to.
    pub subject: Entity,
    pub other: Option<Entity>,
    /// The value of `damage` in formulas.
    pub amount: f64,
    /// The number of triggers in the chain that caused the event.
    pub depth: u32,
}

pub(in crate::combat) enum EventKind {
    Exact(Trigger),
    /// The share of health fell from the first value to the second.
    HealthLost(f64, f64),
    Status(StatusChange, Box<ActiveStatus>),
    /// The timer of the subject's trigger with this definition has elapsed.
    Timer(Arc<Bonus>),
}

impl TriggerEvent {
    pub fn new(kind: EventKind, subject: Entity, other: Option<Entity>) -> Self {
        Self {
            kind,
            subject,
            other,
            amount: 0.0,
            depth: 0,
        }
    }

    /// Returns whether every trigger in the fight receives the event.
    pub fn is_broadcast(&self) -> bool {
        matches!(self.kind, EventKind::Exact(Trigger::Signal(_)))
    }

    pub(super) fn is_awaited_by(&self, bonus: &Arc<Bonus>) -> bool {
        use {
            EventKind::Status,
            StatusChange::{Ended, Gained, Stacked},
        };
        match (&self.kind, bonus.on) {
            (EventKind::Exact(event), on) => *event == on,
            (&EventKind::HealthLost(from, to), Trigger::HealthBelow(share)) => {
                from >= share && to < share
            }
            (Status(Gained, status), Trigger::StatusGained(name))
            | (Status(Stacked, status), Trigger::StatusStacked(name))
            | (Status(Ended, status), Trigger::StatusEnded(name)) => {
                status.has_name_or_tag(name.as_str())
            }
            (EventKind::Timer(elapsed), _) => Arc::ptr_eq(elapsed, bonus),
            _ => false,
        }
    }
}

/// A trigger whose remaining effects are to be applied.
#[derive(MapEntities, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::combat) struct Firing {
    pub bonus: Arc<Bonus>,
    #[entities]
    pub owner: Entity,
    #[entities]
    pub other: Option<Entity>,
    #[entities]
    pub source: Option<Entity>,
    #[entities]
    pub fight: Option<Entity>,
    /// The level of a bonus's skill. A trigger without one reads `L` from its owner.
    pub level: Option<u32>,
    /// The stack count, halved for a gem between players.
    pub scale: f64,
    pub damage: f64,
    /// The part of `damage` that `Leech` heals from, in the owner's points.
    pub leechable: f64,
    pub tag: u32,
    pub element: Option<Symbol>,
    pub is_pvp: bool,
    /// Whether the event is a hit that an attack caused directly.
    pub is_direct_hit: bool,
    /// Whether the event is being hit by a bonus. That fires no further hits, or it might never end.
    pub is_hurt_by_bonus: bool,
}

/// An effect that the game carries out has fired: [`Effect::Knockback`], [`Effect::Area`],
/// [`Effect::Shots`], [`Effect::Say`], [`Effect::Win`], [`Effect::Lose`] or [`Effect::Custom`].
#[derive(Message, Clone, Debug)]
pub struct EffectFired {
    /// The owner of the bonus or trigger.
    pub owner: Entity,
    /// The selected target, or else the opponent in the event, or else the owner.
    pub opponent: Entity,
    /// The [`Fight`](crate::combat::Fight) in which the effect fired.
    pub fight: Option<Entity>,
    /// The bonus or trigger.
    pub bonus: Arc<Bonus>,
    /// The level of the bonus's skill.
    pub level: u32,
    /// The damage of the triggering hit.
    pub damage: f64,
    /// The tag of the triggering hit.
    pub tag: u32,
    pub(super) index: usize,
    pub(super) scale: f64,
    pub(super) bindings: Bindings,
}

impl EffectFired {
    /// Returns the effect that fired.
    pub fn effect(&self) -> &Effect {
        &self.bonus.effects[self.index]
    }

    /// Evaluates one of the effect's amounts, scaled by the bonus's stacks.
    pub fn amount(&self, amount: &Amount) -> f64 {
        self.evaluate_unscaled(amount) * self.scale
    }

    /// Evaluates one of the effect's amounts that stacks do not scale, such as a radius.
    pub fn evaluate_unscaled(&self, amount: &Amount) -> f64 {
        self.bindings.evaluate(amount, self.level)
    }
}

/// Reports that triggers were stopped because they keep firing each other.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct TriggerLimitReached {
    /// The owner of the first trigger that was stopped.
    pub owner: Entity,
    /// The [`Fight`](crate::combat::Fight) that the owner is in.
    pub fight: Option<Entity>,
}

impl TriggerLimitReached {
    /// The maximum length of a chain of triggers in which each fires the next.
    pub const MAX_DEPTH: u32 = 32;
    /// The maximum number of chained firings in one update of a fight, and of its pending tasks.
    pub const MAX_FIRINGS: usize = 100_000;
}
