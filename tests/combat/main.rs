//! The combat plugin in a real `App`. Expected values come from the two games' published rules.

mod allocation;
mod blocks;
#[cfg(feature = "levels")]
mod bonus_fixture;
mod bonuses;
#[cfg(feature = "levels")]
mod builtin_bonuses;
mod casting;
mod class_balance;
mod determinism;
mod elements;
mod experience;
mod extensions;
mod fatal_hits;
mod fighter;
mod fuzz;
mod gear;
mod healing;
mod lifecycle;
mod loadout;
mod mob_health;
mod mob_hits;
mod pools;
mod properties;
mod random_fight;
mod retaliation;
mod rollback;
mod rolled_hits;
mod saving;
mod scheduling;
mod shield;
mod snapshots;
mod sources;
mod status_stacks;
mod statuses;
mod strategies;
mod targeting;
mod test_app;
mod traces;
mod trigger_conditions;
mod trigger_effects;
mod trigger_events;
mod unnamed;
mod weapon_hits;

/// The imports that all test modules share.
mod prelude {
    // Not all of Bevy's prelude, whose names change with the features.
    pub use bevy::{
        app::prelude::*,
        ecs::prelude::*,
        prelude::{Deref, DerefMut, Time, default},
        reflect::prelude::*,
    };
    pub use bevy_fray::{
        combat::*,
        rules::{elite::*, mu::*, *},
        stats::{FIRE, Modifier, ModifierKind, Pools, ResourcePool, StatDefinition},
    };

    pub use crate::test_app::*;
}
