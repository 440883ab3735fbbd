//! The hero's controller and player input.

use std::sync::Arc;

use bevy::math::DVec2;
use serde::{Deserialize, Serialize};

/// The player's input during one tick. A press of one tick is enough: it is buffered briefly while
/// the hero is busy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    /// The walk direction. Its length is clamped to 1, which is full speed.
    pub movement: DVec2,
    /// The aimed point on the arena floor. With `None`, the hero aims at the nearest enemy.
    pub aim: Option<DVec2>,
    /// The held index on the [action bar](super::Blueprint::iter_action_bar); 0 is the basic
    /// attack.
    pub ability: Option<usize>,
    /// Whether the block button is held.
    pub block: bool,
    /// Whether the dodge button is held.
    pub dodge: bool,
    /// The index of the weapon to equip.
    pub weapon: Option<usize>,
}

impl Input {
    /// Drops non-finite or huge vectors and rounds the rest to 1/32, which keeps recordings small.
    fn to_quantized(self) -> Self {
        let round = |point: DVec2| (point * 32.0).round() / 32.0;
        let is_valid = |point: &DVec2| point.is_finite() && point.abs().max_element() < 1e6;
        let quantize = |point| Some(point).filter(is_valid).map(round);
        Self {
            movement: quantize(self.movement).unwrap_or_default(),
            aim: self.aim.and_then(quantize),
            ..self
        }
    }
}

/// A player's input during a fight, stored as the ticks at which it changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Recording {
    /// Each change as (tick, input from that tick on), sorted by tick.
    pub changes: Vec<(u64, Input)>,
}

impl Recording {
    /// Returns the input during `tick`.
    pub fn get_input(&self, tick: u64) -> Input {
        let count = self.changes.partition_point(|change| change.0 <= tick);
        let last = self.changes[..count].last();
        last.map(|change| change.1).unwrap_or_default()
    }
}

/// The controller of the hero.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Pilot {
    /// Input from [`EncounterState::set_input`](super::EncounterState::set_input). Without input,
    /// the hero is idle.
    Player,
    /// The AI, configured by the hero's `tactics`.
    #[default]
    Autopilot,
    /// Playback of recorded player input.
    Recorded(Arc<Recording>),
}

/// A fight's input source, recording and input buffer.
#[derive(Default)]
pub(super) struct InputState {
    pub pilot: Pilot,
    pub next: Input,
    pub previous: Input,
    /// `None` after a command has changed the fight.
    pub recording: Option<Recording>,
    /// The action bar index of a buffered press, and the fight time at which it expires.
    pub buffered: Option<(usize, f64)>,
    pub dodge_buffered_until: f64,
}

impl InputState {
    pub fn new(pilot: Pilot) -> Self {
        Self {
            pilot,
            recording: Some(Recording::default()),
            dodge_buffered_until: -1.0,
            ..Self::default()
        }
    }

    #[inline]
    pub fn needs_every_tick(&self) -> bool {
        !matches!(self.pilot, Pilot::Autopilot)
    }

    /// Returns the input of `tick` and of the previous tick, or `None` on autopilot.
    #[inline]
    pub fn read_input(&mut self, tick: u64) -> Option<(Input, Input)> {
        let input = match &self.pilot {
            Pilot::Autopilot => return None,
            Pilot::Player => self.next,
            Pilot::Recorded(recording) => recording.get_input(tick),
        }
        .to_quantized();
        if let Some(recording) = self.recording.as_mut().filter(|_| input != self.previous) {
            recording.changes.push((tick, input));
        }
        Some((input, core::mem::replace(&mut self.previous, input)))
    }
}
