//! The position, action and AI state of a combatant.

use bevy::{math::DVec2, prelude::*};
use serde::{Deserialize, Serialize};

use super::{BlueprintId, summons::Lineage};
use crate::combat::{CastRefused, Caster, ManaPotions};

/// The component with a combatant's index in
/// [`EncounterState::fighters`](super::EncounterState::fighters).
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect, Serialize, Deserialize)]
#[reflect(Component)]
pub struct FighterIndex(pub usize);

/// A fighter reference that detects the reuse of its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FighterRef {
    pub slot: usize,
    pub entity: Entity,
}

/// A combatant in an [`EncounterState`](super::EncounterState). Timestamps are seconds of fight
/// time.
#[derive(Clone, Debug)]
pub struct Fighter {
    /// The entity that has the fighter's combat components.
    pub entity: Entity,
    /// The blueprint of the fighter's current phase.
    pub blueprint: BlueprintId,
    /// The fighter's team, such as [`HERO_TEAM`](super::HERO_TEAM).
    pub team: u32,
    /// The fighter's Elite level.
    pub level: u32,
    /// The position on the arena floor.
    pub position: DVec2,
    /// The position on the previous tick, for interpolation.
    pub previous: DVec2,
    /// The facing direction, as a unit vector.
    pub facing: DVec2,
    /// The collision radius.
    pub radius: f64,
    /// The fight time at which the fighter spawned, in seconds.
    pub arrived_at: f64,
    /// The fight time at which the fighter died, in seconds.
    pub died_at: Option<f64>,
    /// The index of the equipped weapon.
    pub weapon: usize,
    /// The attack timer, and the cooldowns by index in
    /// [`Blueprint::moves`](super::Blueprint::moves).
    pub caster: Caster,
    /// The most recent use of an ability.
    pub action: Option<Action>,
    /// The fight time at which the dodge cooldown ends, in seconds.
    pub dodge_ready_at: f64,
    /// The reason and fight time of the player's most recent refused cast.
    pub refused: Option<(CastRefused, f64)>,
    pub(super) blocking: bool,
    pub(super) drawing: Option<Action>,
    /// The requested walk direction, with a length of at most 1.
    pub(super) walk: DVec2,
    pub(super) dash: Option<Dash>,
    pub(super) still_since: f64,
    /// The displacement attempted on the last tick.
    pub(super) intended: DVec2,
    /// The decaying sum of recent pushes by other fighters.
    pub(super) resistance: DVec2,
    /// Whether a fighter or pillar blocked the movement on the last tick.
    pub(super) crowded: bool,
    /// The multiplier on an adventurer's curve hits, which no component provides.
    pub(super) power: f64,
    /// The attack speed factor with which the current attack interval was computed.
    pub(super) attack_speed: f64,
    pub(super) potions: Option<ManaPotions>,
    pub(super) lineage: Lineage,
    pub(super) ai: AiState,
}

/// A fighter's AI state. Decisions run only at `decide_at` and periodic actions only at
/// `timers_at`, so skipping the ticks in between changes nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct AiState {
    pub decide_at: f64,
    pub timers_at: f64,
    pub target: Option<FighterRef>,
    pub retarget_at: f64,
    /// The last time that an enemy was in sight, or `None` out of combat.
    pub engaged: Option<f64>,
    pub cycle: usize,
    pub provoked: Option<usize>,
    pub shared_ready_at: f64,
    pub was_hit: bool,
    pub reinforce_at: f64,
    pub relevel_at: f64,
}

/// Forced movement: a dodge, a leap or a knockback.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dash {
    pub velocity: DVec2,
    pub started: f64,
    pub until: f64,
    pub is_dodge: bool,
}

/// One use of an ability. Timestamps are seconds of fight time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Action {
    /// The ability's index in [`Blueprint::moves`](super::Blueprint::moves).
    pub ability: usize,
    /// The fight time at which the use started.
    pub started: f64,
    /// The fight time at which the first strike lands.
    pub lands: f64,
    /// The fight time at which the user can act again.
    pub ends: f64,
}

/// A fighter's animation state. Each `progress` is a fraction from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Pose {
    /// Standing or walking.
    Free,
    /// Blocking with a raised shield.
    Blocking,
    /// Dodging in `direction`, immune to every strike.
    Dodging { progress: f64, direction: DVec2 },
    /// Winding up or drawing the move at index `ability`.
    WindingUp { ability: usize, progress: f64 },
    /// Recovering, `seconds` after the move at index `ability` landed.
    Recovering {
        ability: usize,
        progress: f64,
        seconds: f64,
    },
    /// Dead for `seconds`.
    Dead { seconds: f64 },
}

impl Fighter {
    /// Returns whether the fighter is alive.
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.died_at.is_none()
    }

    /// Returns the entity that the fighter's AI is targeting.
    pub fn target(&self) -> Option<Entity> {
        self.ai.target.map(|target| target.entity)
    }

    /// Returns the pose at the fight time `now`, which may be between two ticks.
    pub fn get_pose(&self, now: f64) -> Pose {
        let progress = |from: f64, to: f64| ((now - from) / (to - from).max(1e-6)).clamp(0.0, 1.0);
        if let Some(died_at) = self.died_at {
            return Pose::Dead {
                seconds: (now - died_at).max(0.0),
            };
        }
        if let Some(dash) = self.dash.filter(|dash| dash.is_dodge) {
            return Pose::Dodging {
                progress: progress(dash.started, dash.until),
                direction: dash.velocity.normalize_or_zero(),
            };
        }
        match self.drawing.or(self.action) {
            _ if self.blocking => Pose::Blocking,
            Some(action) if self.drawing.is_some() || now < action.lands => Pose::WindingUp {
                ability: action.ability,
                progress: progress(action.started, action.lands),
            },
            Some(action) if now < action.ends => Pose::Recovering {
                ability: action.ability,
                progress: progress(action.lands, action.ends),
                seconds: now - action.lands,
            },
            _ => Pose::Free,
        }
    }

    /// Returns the distance from `point` to the fighter's edge, or 0 if `point` is inside.
    #[inline]
    pub fn get_distance(&self, point: DVec2) -> f64 {
        (self.position.distance(point) - self.radius).max(0.0)
    }

    /// Returns the edge-to-edge distance to `other`, which ability ranges measure.
    #[inline]
    pub(super) fn get_gap(&self, other: &Self) -> f64 {
        (other.get_distance(self.position) - self.radius).max(0.0)
    }

    /// Returns the unit vector to `point`, or `facing` if the fighter is at `point`.
    #[inline]
    pub(super) fn get_direction(&self, point: DVec2) -> DVec2 {
        (point - self.position).normalize_or(self.facing)
    }

    #[inline]
    pub(super) fn is_dodging(&self) -> bool {
        self.dash.is_some_and(|dash| dash.is_dodge)
    }

    #[inline]
    pub(super) fn to_ref(&self, slot: usize) -> FighterRef {
        FighterRef {
            slot,
            entity: self.entity,
        }
    }
}
