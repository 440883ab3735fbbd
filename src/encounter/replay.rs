//! Replays: a fight stored as its level, seed and input.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{EncounterState, Ending, FightSetup, Pilot, Recording, Scenario};
use crate::content::{Diagnostics, Level};

/// The data that reproduces a fight, with its expected ending. The file format is JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Replay {
    /// The format version, at most [`Self::VERSION`].
    pub version: u32,
    /// The complete level, so that later content changes do not affect the replay.
    pub level: Level,
    /// The seed of the fight's random rolls.
    pub seed: u64,
    /// The player's input, or `None` for the autopilot.
    pub input: Option<Recording>,
    /// The recorded ending, if the fight had ended. A playback with another ending has diverged.
    pub ending: Option<Ending>,
}

impl Replay {
    /// The newest supported format `version`.
    pub const VERSION: u32 = 1;
    /// The file extension of a replay.
    pub const EXTENSION: &str = "replay";
    /// The maximum size of a replay file, in bytes.
    pub const MAX_BYTES: usize = 64 << 20;

    /// Parses the replay file contents `bytes` and validates the level.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReplayError> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        if bytes.len() > Self::MAX_BYTES {
            return Err(ReplayError::TooLarge);
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let Header { version } = serde_json::from_slice(bytes)?;
        if version > Self::VERSION {
            return Err(ReplayError::UnsupportedVersion(version));
        }
        let replay: Self = serde_json::from_slice(bytes)?;
        replay
            .level
            .validate_level()
            .map_err(ReplayError::InvalidLevel)?;
        Ok(replay)
    }

    /// Reads and validates the replay file at `path`.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, ReplayError> {
        use std::io::Read;

        let mut bytes = Vec::new();
        let file = std::fs::File::open(path)?;
        file.take(Self::MAX_BYTES as u64 + 1)
            .read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    /// Creates the replay of `encounter` so far, or returns `None` if an
    /// [`EncounterCommand`](super::EncounterCommand) has changed the fight.
    pub fn from_encounter(encounter: &EncounterState) -> Option<Self> {
        let recording = encounter.state.input.recording.as_ref()?;
        Some(Self {
            version: Self::VERSION,
            level: encounter.scenario().level.clone(),
            seed: encounter.seed(),
            input: (*encounter.pilot() != Pilot::Autopilot).then(|| recording.clone()),
            ending: encounter.ending().copied(),
        })
    }

    /// Returns the setup of a displayed fight that plays this replay.
    pub fn to_setup(&self) -> FightSetup {
        let recording = self.input.clone().map(Arc::new);
        let pilot = recording.map_or(Pilot::Autopilot, Pilot::Recorded);
        FightSetup::new_shown(Scenario::new(self.level.clone()), self.seed, pilot)
    }
}

/// An error from loading a [`Replay`].
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    /// The file is larger than [`Replay::MAX_BYTES`].
    #[error("the replay is larger than the limit of {} MiB", Replay::MAX_BYTES >> 20)]
    TooLarge,
    /// The format version is newer than [`Replay::VERSION`].
    #[error("replay `version` is {0}, but this game supports at most {max}", max = Replay::VERSION)]
    UnsupportedVersion(u32),
    /// The file is not valid replay JSON.
    #[error("invalid replay JSON: {0}")]
    InvalidJson(#[from] serde_json::Error),
    /// The replay's level failed validation.
    #[error("invalid level in the replay:\n{0}")]
    InvalidLevel(Diagnostics),
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
