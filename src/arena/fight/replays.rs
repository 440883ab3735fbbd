//! Storage of replays, and detection of a playback that diverges from its recording.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Origin, get_verdict_label};
use crate::{
    arena::storage::{FailedWrites, Storage, StorageError},
    encounter::{EncounterState, Replay, ReplayError},
};

/// The player-facing message for a playback that diverges from its recording.
pub const MISMATCH_MESSAGE: &str =
    "This replay no longer matches: the game or the file has changed since it was recorded.";

const DIRECTORY: &str = "replays";
/// Longer than the autosave interval, so that other saves get freed space first.
const RETRY_INTERVAL_SECONDS: f64 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PendingReplays>()
        .add_systems(Update, detect_mismatch)
        .add_systems(Last, retry_pending_writes.after(bevy::window::ExitSystems));
}

/// Reads the replay stored under `key`.
pub fn load_replay(storage: &Storage, key: &str) -> Result<Replay, ReplayError> {
    let bytes = storage.read(key, Replay::MAX_BYTES + 1)?;
    Replay::from_bytes(&bytes.ok_or(std::io::Error::from(std::io::ErrorKind::NotFound))?)
}

/// Returns a file name for `replay` without an extension, such as `first-fight-victory`.
pub fn get_file_stem(replay: &Replay) -> String {
    let verdict = replay.ending.map(|end| get_verdict_label(end.verdict));
    let title: String = replay.level.name.chars().take(40).collect();
    let title = format!("{title} {}", verdict.unwrap_or_default()).to_lowercase();
    let words = title.split(|c: char| !c.is_alphanumeric());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("-")
}

/// Saves `replay` under a new key, such as `replays/first-fight-victory-1.replay`, and returns the
/// key. If an equal replay is already stored, returns its key instead.
pub fn save_replay(storage: &Storage, replay: &Replay) -> Result<String, StorageError> {
    let stem = format!("{DIRECTORY}/{}", get_file_stem(replay));
    let _lock = storage
        .lock()
        .map_err(storage.wrap_error("write", DIRECTORY))?;
    let is_duplicate = |key: &String| {
        key.starts_with(&stem) && load_replay(storage, key).is_ok_and(|stored| stored == *replay)
    };
    let keys = storage.list_keys(DIRECTORY).unwrap_or_default();
    if let Some(key) = keys.into_iter().find(is_duplicate) {
        return Ok(key);
    }
    let key = storage.find_unused_key(&stem, Replay::EXTENSION);
    let write = || {
        let text = serde_json::to_string(replay)?;
        if text.len() > Replay::MAX_BYTES {
            return Err(std::io::Error::other(ReplayError::TooLarge.to_string()));
        }
        storage.write(&key, &text)
    };
    write().map_err(storage.wrap_error("write", &key))?;
    Ok(key)
}

/// The replays whose write failed. They are retried until they are written or deleted.
#[derive(Resource, Default)]
pub struct PendingReplays(pub Vec<Replay>);

/// A system parameter that saves replays, and queues those whose write fails.
#[derive(SystemParam)]
pub struct ReplaySaver<'w, 's> {
    commands: Commands<'w, 's>,
    storage: Res<'w, Storage>,
    pending: ResMut<'w, PendingReplays>,
    failures: ResMut<'w, FailedWrites>,
}

impl ReplaySaver<'_, '_> {
    /// Saves `replay` and returns its location. On failure, adds it to [`PendingReplays`].
    pub fn save_replay(&mut self, replay: &Replay) -> Option<String> {
        match save_replay(&self.storage, replay) {
            Ok(key) => return Some(self.storage.describe_location(&key)),
            Err(error) => self.report_result(Some(error)),
        }
        if !self.pending.0.contains(replay) {
            self.pending.0.push(replay.clone());
        }
        None
    }

    fn report_result(&mut self, error: Option<StorageError>) {
        self.failures
            .report_result(DIRECTORY, error, &mut self.commands);
    }
}

fn retry_pending_writes(
    mut saver: ReplaySaver,
    time: Res<Time<Real>>,
    exits: MessageReader<AppExit>,
    mut last_retry_seconds: Local<f64>,
) {
    let now = time.elapsed_secs_f64();
    if now - *last_retry_seconds < RETRY_INTERVAL_SECONDS && exits.is_empty() {
        return;
    }
    *last_retry_seconds = now;
    if saver.pending.0.is_empty() {
        return saver.failures.clear(DIRECTORY);
    }
    let mut error = None;
    saver.pending.0.retain(|replay| {
        let result = save_replay(&saver.storage, replay);
        result.map_err(|cause| error = Some(cause)).is_err()
    });
    saver.report_result(error);
}

/// Returns the key and the display title of each saved replay.
pub fn list_replays(storage: &Storage) -> Result<Vec<(String, String)>, StorageError> {
    let keys = storage
        .list_keys(DIRECTORY)
        .map_err(storage.wrap_error("list", DIRECTORY))?;
    let with_title = |key: String| {
        let stem = key.strip_suffix(Replay::EXTENSION)?.strip_suffix('.')?;
        let title = stem.rsplit('/').next()?.replace('-', " ");
        Some((key, title))
    };
    Ok(keys.into_iter().filter_map(with_title).collect())
}

/// Marks a replay's fight whose playback has diverged from the recording.
#[derive(Component)]
pub struct Mismatched;

fn detect_mismatch(
    mut commands: Commands,
    fight: Single<(Entity, &EncounterState, &Origin), Without<Mismatched>>,
) {
    let (entity, encounter, Origin::Replay(Some(recorded))) = *fight else {
        return;
    };
    let differs = match encounter.ending() {
        Some(ending) => ending != recorded,
        None => encounter.now() > recorded.seconds,
    };
    if differs {
        commands.entity(entity).insert(Mismatched);
    }
}
