//! Headless fights: movement, projectiles, AI, waves and bosses.
//!
//! A [`Level`](crate::content::Level) is prepared once as a [`Scenario`]. Spawning a [`FightSetup`]
//! starts a fight: one entity with an [`EncounterState`], and one combatant entity per [`Fighter`].
//! [`EncounterPlugin`] updates every fight in the world, and all damage goes through
//! [`CombatPlugin`](crate::combat::CombatPlugin). The arena displays one fight and sends it
//! [`Input`]; the [`Simulator`] runs many concurrently and skips their idle ticks, with identical
//! results.
//!
//! Positions are stored in the [`EncounterState`] instead of on the combatants, so that the update
//! order does not depend on entity IDs.

mod action;
mod blow;
mod blueprint;
mod boss;
mod brain;
mod buff_row;
mod burst;
mod carry_over;
mod estimate;
mod evasion;
mod fighter;
pub mod forecast;
mod geometry;
mod ids;
mod input;
mod job;
mod limit;
mod messages;
mod motion;
mod moves;
mod naming;
mod orders;
mod outfit;
mod plugin;
mod projectile;
mod reactions;
mod replay;
mod runner;
mod scaling;
mod scenario;
mod separation;
mod simulator;
mod speed;
mod state;
mod steering;
mod summons;
mod tally;
mod turn;
mod waves;
mod zone;

pub use bevy::tasks::block_on;
pub use blueprint::{ActorKind, Blueprint};
pub use estimate::Estimate;
pub use fighter::{Action, Fighter, FighterIndex, Pose};
pub use geometry::Placement;
pub use ids::{BlueprintId, Source};
pub use input::{Input, Pilot, Recording};
pub use job::Job;
pub use limit::Limit;
pub use messages::{Announcement, AnnouncementKind, CastStarted, StrikeLanded};
pub use moves::Move;
pub use orders::{EncounterCommand, apply_encounter_commands};
pub use plugin::{EncounterPlugin, EncounterSystems};
pub use projectile::Projectile;
pub use replay::{Replay, ReplayError};
pub use runner::{Batch, Runner};
pub use scenario::Scenario;
pub use simulator::{Finished, Simulator};
pub use state::{EncounterState, Ending, FightSetup, Verdict, end_fight};
pub use tally::{DamageSample, DamageSource, DamageStatistics, HitTotals};
pub use zone::Zone;

/// The team of the hero, and the default team of allies.
pub const HERO_TEAM: u32 = 0;
/// The default team of enemies.
pub const ENEMY_TEAM: u32 = 1;
