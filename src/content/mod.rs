//! Levels and rule data: their RON types, loading and validation.
//!
//! [`Level::load`] reads a level by path or by embedded name, and [`rule_data`] gives the embedded
//! entries. A [`LevelFile`] is the step between, for tools that show warnings, watch files or
//! change values.
//!
//! ```
//! use bevy_fray::content::Level;
//!
//! let level = Level::from_ron("(waves: [(spawns: [(who: (level: 12), count: 3)])])")?;
//! assert_eq!(level.waves[0].spawns[0].count, 3);
//! # Ok::<(), bevy_fray::content::Diagnostics>(())
//! ```

mod ability;
mod actor;
mod actor_parts;
pub mod class;
pub mod document;
pub mod import;
mod level;
mod level_file;
mod look;
mod mu_stats;
mod overrides;
#[cfg(not(target_arch = "wasm32"))]
pub mod save;
mod tables;
mod validate;
mod visit;

pub use ability::{Anchor, Cue, Harm, Missile, Pace, Shape, SkillDamage, Strike};
pub use actor::{Ability, Actor, Adventurer, Arm, Character, Phase, Summon};
pub use actor_parts::{ArmorSlot, MobTraits, Shield, SummonTrigger, Tactics};
pub use document::{Diagnostic, Diagnostics};
pub use level::{Arena, Chapter, Circle, Endless, Goals, Level, Spawn, Wave};
pub use level_file::{LevelFile, LoadedLevel, create_starter_level};
pub use look::*;
pub use mu_stats::MuStats;
pub use tables::{TABLES, check_rule_data, rule_data};
pub use validate::MAX_ACTORS;
#[cfg(feature = "balance")]
pub(crate) use validate::validate_root;
