//! The game, and the floating numbers that it shows.
#![cfg(feature = "arena")]

mod balance;
mod campaign;
mod duels;
mod editor;
mod editor_drafts;
mod editor_input;
#[path = "../../benches/arena/engine.rs"]
mod engine;
mod fonts;
mod form;
mod game;
mod gamepads;
mod hud;
mod input;
mod inspector;
mod menus;
mod number_passes;
mod numbers;
mod play_command;
mod real_window;
mod released;
mod reload;
mod replays;
mod results;
mod sandbox;
mod saves;
mod scene;
mod shared_storage;
mod sheet;
mod small_windows;
mod texts;
mod touch;
