//! When a trigger fires, and on whom.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::rules::Symbol;

/// The activation rule of a bonus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
pub enum BonusKind {
    /// Fires on every trigger event.
    #[default]
    Passive,
    /// Fires whenever its conditions hold.
    Conditional,
    /// Fires with a probability.
    Proc(Proc),
    /// Fires with its effects scaled by the stack count before the hit.
    Stacking(Stacking),
    /// Fires whenever its cooldown has elapsed.
    Cooldown(Cooldown),
}

/// The parameters of a [`BonusKind::Proc`].
#[derive(Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[serde(default)]
pub struct Proc {
    /// The probability at level 0. Each skill level adds 0.002.
    #[reflect(@0.0..=1.0_f64)]
    pub chance: f64,
    /// The upper bound of the probability.
    #[reflect(@0.0..=1.0_f64)]
    pub at_most: f64,
    /// The minimum time between two procs, in seconds.
    pub gap: f64,
}

impl Default for Proc {
    fn default() -> Self {
        Self {
            chance: 0.1,
            at_most: 1.0,
            gap: 0.0,
        }
    }
}

/// The parameters of a [`BonusKind::Stacking`].
#[derive(Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[serde(default)]
pub struct Stacking {
    /// The maximum stack count.
    #[reflect(@1.0..=1000.0_f64)]
    pub max: u32,
    /// The time without a new stack after which the stacks expire, in seconds.
    #[reflect(@0.01..=1e9_f64)]
    pub seconds: f64,
    /// Whether stacks expire one at a time, `seconds` apart, instead of all at once.
    pub lose_one: bool,
    /// Whether changing the target resets the stacks.
    pub same_target: bool,
    /// Whether kills add stacks, instead of hits.
    pub per_kill: bool,
}

impl Default for Stacking {
    fn default() -> Self {
        Self {
            max: 5,
            seconds: 3.0,
            lose_one: false,
            same_target: false,
            per_kill: false,
        }
    }
}

/// The parameters of a [`BonusKind::Cooldown`].
#[derive(Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[serde(default)]
pub struct Cooldown {
    /// The cooldown at level 0, in seconds. Each skill level removes 0.5%, up to 50%.
    pub seconds: f64,
    /// Whether the cooldown is independent of the skill level.
    pub fixed: bool,
}

impl Default for Cooldown {
    fn default() -> Self {
        Self {
            seconds: 30.0,
            fixed: false,
        }
    }
}

/// The event on which a bonus or trigger fires. A level's triggers receive the events of all its
/// combatants other than hits, with that combatant as the opponent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
pub enum Trigger {
    /// The owner deals a hit.
    #[default]
    Hit,
    /// The owner receives a hit.
    Hurt,
    /// The owner kills its target.
    Kill,
    /// A hit would kill the owner.
    FatalHit,
    /// The owner dies. The opponent is its killer.
    Death,
    /// The owner regains health; `damage` in formulas is the amount.
    Healed,
    /// A hit takes the owner's health below this share of its maximum.
    HealthBelow(#[reflect(@0.0..=1.0_f64)] f64),
    /// Once, this many seconds after the owner got the trigger, as when it spawns or a phase begins.
    After(#[reflect(@0.0..=86400.0_f64)] f64),
    /// Repeatedly, at this interval in seconds.
    Every(#[reflect(@0.05..=86400.0_f64)] f64),
    /// The owner gains a status with this name or tag. The opponent is its source.
    StatusGained(Symbol),
    /// A status with this name or tag on the owner gains a further stack.
    StatusStacked(Symbol),
    /// A status with this name or tag on the owner expires or is removed.
    StatusEnded(Symbol),
    /// The owner's game-defined pool with this name reaches its maximum.
    PoolFull(Symbol),
    /// The owner's game-defined pool with this name reaches 0.
    PoolEmpty(Symbol),
    /// Anyone in the fight sends this signal. The opponent is the sender.
    Signal(Symbol),
    /// The game-defined event with this name happens to the owner.
    Custom(Symbol),
}

impl Trigger {
    /// Returns whether the event is part of a hit, so that conditions on the hit can hold.
    #[inline]
    pub fn has_hit(self) -> bool {
        matches!(self, Self::Hit | Self::Hurt | Self::Kill | Self::FatalHit)
    }
}

/// The combatants that a trigger's effects apply to.
#[derive(Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
pub enum Selector {
    /// The trigger's owner.
    Owner,
    /// The opponent in the event.
    Other,
    /// The combatant that applied the status which has the trigger.
    Source,
    /// The living members of the owner's team, including the owner. A level is on the hero's team.
    Allies(Filter),
    /// The living combatants of other teams.
    Enemies(Filter),
    /// The living combatants of every team.
    Everyone(Filter),
}

/// Narrows the combatants of a [`Selector`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
pub struct Filter {
    /// Selects only combatants with this tag. In a level, an actor's name is one of its tags.
    pub tag: Option<Symbol>,
    /// The maximum number of combatants; by default all.
    #[reflect(@1.0..=1e6_f64)]
    pub count: Option<u32>,
    /// Which combatants `count` keeps.
    pub prefer: Preference,
}

/// The order in which a [`Filter`] takes combatants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize)]
pub enum Preference {
    /// A random order.
    #[default]
    Random,
    /// The lowest share of health first.
    Weakest,
    /// The highest share of health first.
    Healthiest,
}
