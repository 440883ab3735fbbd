//! One system for each stage of the pipeline.

mod apply;
mod block;
mod bonuses;
mod collect;
mod conversion;
mod defense;
mod multiplier;
mod preload;
mod retaliation;
mod rolls;
mod specialize;

pub(super) use apply::apply_hits;
pub(super) use block::{apply_block_and_shield, apply_health_cap};
pub(super) use bonuses::{apply_bonuses, fire_kill_bonuses};
pub(super) use collect::collect_hits;
pub use conversion::MuScale;
pub(super) use conversion::mark_conversions;
pub(super) use defense::apply_defense;
pub(super) use multiplier::apply_skill_multiplier;
pub(super) use retaliation::schedule_retaliations;
pub(super) use rolls::{roll_hits, roll_quality};
