//! Integration tests of headless fights.
#![cfg(feature = "levels")]

mod bosses;
mod buff_rows;
mod campaign;
mod carry_over;
mod determinism;
mod elements;
mod fight;
mod golden;
mod limits;
mod modifiers;
mod movement;
mod player;
mod pools;
mod scaling;
mod strikes;
mod summons;
mod support;
mod triggers;
mod unscaled;
mod weapons;
