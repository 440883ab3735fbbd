//! A level: the arena, the actors and the end conditions.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use super::{Actor, Arm, Theme};
use crate::{
    combat::{Bonus, CombatRules},
    rules::elite::ArmorPiece,
};

/// One encounter. Distances are in blocks, times in seconds, and `(0, 0)` is the arena's centre.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Level {
    /// The level's title.
    pub name: String,
    /// A sentence or two for the level list.
    pub description: String,
    /// The size, theme and obstacles of the arena.
    pub arena: Arena,
    /// The rule settings.
    pub rules: CombatRules,
    /// The actor that the player controls.
    pub hero: Actor,
    /// The hero's starting position `(x, y)`, in blocks. `y` increases toward the camera.
    #[reflect(@-1000.0..=1000.0_f64)]
    pub start: [f64; 2],
    /// The actors that fight on the hero's team from the start.
    pub allies: Vec<Spawn>,
    /// The waves of enemies. Defeating the last wave wins the level.
    pub waves: Vec<Wave>,
    /// The level's own triggers, which receive timers, signals and the events of every fighter.
    pub triggers: Vec<Bonus>,
    /// If set, the waves repeat and grow until the hero dies or the time limit is reached.
    pub endless: Option<Endless>,
    /// Seconds until the fight ends in a timeout.
    #[reflect(@1.0..=86400.0_f64)]
    pub time_limit: f64,
    /// Whether reaching the time limit is a victory instead of a timeout.
    pub survive: bool,
    /// Whether the fight has no time limit and no victory, as in the sandbox.
    pub practice: bool,
    /// Whether fighters that use the other rule set than the hero are rescaled to match the hero,
    /// regardless of their own levels. If false, every actor keeps its own stats.
    pub match_scales: bool,
    /// The autopilot's expected results, which `fray sim` checks.
    pub goals: Goals,
    /// The level's position and rewards in the campaign, if it is part of it.
    pub campaign: Option<Chapter>,
}

impl Default for Level {
    fn default() -> Self {
        Self {
            name: "Untitled".into(),
            description: String::new(),
            arena: Arena::default(),
            rules: CombatRules::default(),
            hero: Actor::default(),
            start: [0.0, 5.0],
            allies: Vec::new(),
            waves: Vec::new(),
            triggers: Vec::new(),
            endless: None,
            time_limit: 600.0,
            survive: false,
            practice: false,
            match_scales: false,
            goals: Goals::default(),
            campaign: None,
        }
    }
}

/// The walled rectangle in which a level is fought.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Arena {
    /// The distance from the centre to the walls along `x` and `y`, in blocks.
    #[reflect(@4.0..=500.0_f64)]
    pub half_size: [f64; 2],
    /// The look of the floor, walls, lighting and props.
    pub theme: Theme,
    /// Pillars, which block movement and projectiles.
    pub pillars: Vec<Circle>,
    /// Pools of water, which slow the actors in them.
    pub water: Vec<Circle>,
}

impl Default for Arena {
    fn default() -> Self {
        Self {
            half_size: [14.0, 11.0],
            theme: Theme::default(),
            pillars: Vec::new(),
            water: Vec::new(),
        }
    }
}

/// A circular area of the floor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Circle {
    /// The centre `(x, y)`, in blocks.
    #[reflect(@-1000.0..=1000.0_f64)]
    pub at: [f64; 2],
    /// The radius, in blocks.
    #[reflect(@0.1..=100.0_f64)]
    pub radius: f64,
}

impl Default for Circle {
    fn default() -> Self {
        Self {
            at: [0.0; 2],
            radius: 0.9,
        }
    }
}

/// A group of enemies that spawn together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Wave {
    /// The enemies in the wave.
    pub spawns: Vec<Spawn>,
    /// The message shown to the player when the wave spawns.
    pub says: String,
    /// Seconds from the previous wave's defeat until this one spawns. The first spawns at once.
    #[reflect(@0.0..=3600.0_f64)]
    pub pause: f64,
    /// Seconds from the previous wave's spawn until this one spawns, even if that one is alive.
    #[reflect(@0.1..=3600.0_f64)]
    pub after: Option<f64>,
    /// The fraction of maximum health that the hero's team regains when the wave spawns.
    #[reflect(@0.0..=1.0_f64)]
    pub heals: f64,
}

impl Default for Wave {
    fn default() -> Self {
        Self {
            spawns: Vec::new(),
            says: String::new(),
            pause: 2.0,
            after: None,
            heals: 0.0,
        }
    }
}

/// One or more copies of an actor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Spawn {
    /// The actor to spawn.
    pub who: Actor,
    /// The number of copies.
    #[reflect(@1.0..=20000.0_f64)]
    pub count: u32,
    /// The position `(x, y)`, in blocks. By default enemies spawn far from the hero, allies near.
    #[reflect(@-1000.0..=1000.0_f64)]
    pub at: Option<[f64; 2]>,
    /// The team, for a fight of several sides. The hero's is 0, and the enemies' is 1.
    #[reflect(@0.0..=255.0_f64)]
    pub team: Option<u32>,
}

impl Default for Spawn {
    fn default() -> Self {
        Self {
            who: Actor::default(),
            count: 1,
            at: None,
            team: None,
        }
    }
}

/// How an endless level's waves grow in each round.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Endless {
    /// Elite levels added each round.
    #[reflect(@0.0..=100.0_f64)]
    pub levels: f64,
    /// The fraction of each spawn's `count` added each round.
    #[reflect(@0.0..=10.0_f64)]
    pub count: f64,
    /// Spawning pauses while this many enemies are alive. Scenery and allies count separately.
    #[reflect(@1.0..=20000.0_f64)]
    pub max_alive: u32,
}

impl Default for Endless {
    fn default() -> Self {
        Self {
            levels: 1.0,
            count: 0.25,
            max_alive: 100,
        }
    }
}

/// The results that a level is designed for, each as `(minimum, maximum)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Goals {
    /// The fraction of runs that the autopilot wins.
    #[reflect(@0.0..=1.0_f64)]
    pub win_rate: Option<[f64; 2]>,
    /// The mean duration of a fight, in seconds.
    pub seconds: Option<[f64; 2]>,
}

/// A level's position and rewards in the campaign.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Chapter {
    /// The sort key: chapters are played in ascending order.
    pub order: u32,
    /// The weapons awarded for the first victory.
    pub weapons: Vec<Arm>,
    /// The armor set awarded for the first victory.
    pub armor: Option<ArmorPiece>,
}
