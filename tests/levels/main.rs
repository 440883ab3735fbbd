//! Level loading, validation and simulation.
#![cfg(feature = "levels")]

mod any_level;
mod checks;
mod class_fights;
mod class_stats;
mod fields;
mod fuzz;
mod guide;
mod ignored;
mod import;
// Only `arena` enables Bevy's reflected doc comments.
#[cfg(feature = "arena")]
mod reference;
mod released;
#[cfg_attr(not(feature = "arena"), allow(dead_code))]
mod schema;
mod shipped;
mod triggers;
