//! A combatant's team, resource pools and markers.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Dice;
use crate::stats::Pool;

/// A combatant's type, team and fight. [`Health`] requires it; the default is a teamless monster.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[component(summary_tick)]
pub struct Combatant {
    /// Whether the combatant is a player. A hit between two players follows the PvP rules.
    pub player: bool,
    /// The team ID. Attacks within a team are dropped unless friendly fire is enabled.
    pub team: Option<u32>,
    /// The combatant's [`Fight`](super::Fight), if the world contains several.
    #[entities]
    pub fight: Option<Entity>,
}

impl Combatant {
    /// A player on no team.
    pub const PLAYER: Self = Self {
        player: true,
        team: None,
        fight: None,
    };
    /// A monster on no team.
    pub const MONSTER: Self = Self {
        player: false,
        team: None,
        fight: None,
    };

    /// Returns this combatant assigned to `team`.
    pub const fn on_team(self, team: u32) -> Self {
        Self {
            team: Some(team),
            ..self
        }
    }

    /// Returns this combatant assigned to the [`Fight`](super::Fight) entity `fight`.
    pub const fn in_fight(self, fight: Entity) -> Self {
        Self {
            fight: Some(fight),
            ..self
        }
    }
}

/// Hit points: the only component needed to deal and receive hits. At 0 the combatant is dead.
#[derive(
    Component, Clone, Copy, Debug, PartialEq, Deref, DerefMut, Reflect, Serialize, Deserialize,
)]
#[reflect(Component)]
#[require(Combatant, Dice)]
#[component(summary_tick)]
pub struct Health(pub Pool);

impl Health {
    /// Creates full health with the maximum `max`.
    pub fn new(max: f64) -> Self {
        Self(Pool::full(max))
    }

    /// Returns whether the current health is above 0.
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.current > 0.0
    }
}

/// The mana pool, which skills and Soul Barrier consume.
#[derive(
    Component,
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Deref,
    DerefMut,
    Reflect,
    Serialize,
    Deserialize,
)]
#[reflect(Component, Default)]
#[component(summary_tick)]
pub struct Mana(pub Pool);

/// MU's ability gauge (AG): a second pool that skills consume, in addition to mana.
#[derive(
    Component,
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Deref,
    DerefMut,
    Reflect,
    Serialize,
    Deserialize,
)]
#[reflect(Component, Default)]
#[component(summary_tick)]
pub struct Ag(pub Pool);

/// MU's SD: a shield pool that absorbs 90% of each hit until it is empty.
#[derive(
    Component,
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Deref,
    DerefMut,
    Reflect,
    Serialize,
    Deserialize,
)]
#[reflect(Component, Default)]
#[component(summary_tick)]
pub struct ShieldDamage {
    /// The current and maximum SD.
    #[deref]
    pub pool: Pool,
    /// The fraction added to the 90% of each hit that SD absorbs.
    pub share_increase: f64,
}

impl ShieldDamage {
    /// Creates full SD with the maximum `max`.
    pub fn new(max: f64) -> Self {
        Self {
            pool: Pool::full(max),
            share_increase: 0.0,
        }
    }
}

/// Extra hit points that absorb damage before SD and health, and do not regenerate.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[component(summary_tick)]
pub struct Absorption(pub f64);

/// A lower bound on health, in hit points. Damage beyond it is discarded. Use it to keep a boss's
/// phase from being skipped.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
pub struct HealthFloor(pub f64);

/// Marks a combatant that never dies, such as a training dummy. A hit that would kill it refills its
/// health and SD and sets [`HitFlags::refilled`](super::HitFlags::refilled). There is no
/// [`Died`](super::Died), no kill bonus and no XP, and its statuses stay.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
pub struct Immortal;

/// Marks a boss. A status with `spares_bosses` is not applied to it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
pub struct Boss;

/// Marks a combatant from its [`Died`](super::Died) until it is revived.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[component(storage = "SparseSet")]
pub struct Dead;
