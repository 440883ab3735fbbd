//! The request to start a fight, and the origin that the fight keeps.

use bevy::prelude::*;
use std::{path::PathBuf, sync::Arc};

use crate::{
    arena::screen::Screen,
    content::Level,
    encounter::{Ending, Pilot, Replay, Scenario},
};

/// A component of a fight's entity: the source of its level.
#[derive(Component, Clone, Debug, PartialEq)]
pub enum Origin {
    /// A campaign chapter, by embedded name, with the player's progress applied.
    Chapter(&'static str),
    /// An unmodified embedded level, by name.
    Embedded(String),
    /// A level file.
    File(PathBuf),
    /// A link, or a file dropped on the page.
    Shared,
    /// The duel screen. The fight begins with a countdown.
    Duel,
    /// A cell of the Balance screen. The fight begins with a countdown.
    Balance,
    /// The sandbox.
    Sandbox,
    /// A replay, with its recorded ending.
    Replay(Option<Ending>),
    /// The level editor.
    Editor,
    /// The fight that runs behind the menus.
    Backdrop,
}

impl Origin {
    /// Returns the screen to show when the player leaves the fight.
    pub fn get_return_screen(&self) -> Screen {
        match self {
            Self::Chapter(_) => Screen::Campaign,
            Self::Duel => Screen::Duel,
            Self::Editor => Screen::Editor,
            Self::Balance => Screen::Balance,
            Self::Replay(_) => Screen::Replays,
            _ => Screen::Title,
        }
    }
}

/// A message that replaces the current fight and switches to [`Screen::Fight`].
#[derive(Message, Clone, Debug)]
pub struct StartFight {
    /// The level to play.
    pub scenario: Arc<Scenario>,
    /// The RNG seed, or `None` to generate one.
    pub seed: Option<u64>,
    /// The controller of the hero.
    pub pilot: Pilot,
    /// The source of the level.
    pub origin: Origin,
}

impl StartFight {
    /// Creates a player-controlled fight of `level` with a generated seed.
    pub fn new(level: Level, origin: Origin) -> Self {
        Self {
            scenario: Scenario::new(level),
            seed: None,
            pilot: Pilot::Player,
            origin,
        }
    }

    /// Creates the fight that plays back `replay`.
    pub fn from_replay(replay: &Replay) -> Self {
        let setup = replay.to_setup();
        Self {
            scenario: setup.scenario,
            seed: Some(setup.seed),
            pilot: setup.pilot,
            origin: Origin::Replay(replay.ending),
        }
    }

    /// Gives control of the hero to the autopilot.
    pub fn with_autopilot(mut self) -> Self {
        self.pilot = Pilot::Autopilot;
        self
    }
}
