//! Synchronizes a resource with its save, which other game instances may also write.

use bevy::{ecs::component::Mutable, prelude::*};
use std::collections::BTreeSet;

use super::{Saved, Storage, StorageError, get_key};

/// An event about a save that the player should be told of. It displays as a player-facing message.
#[derive(Event, Debug, thiserror::Error)]
pub enum StorageEvent {
    /// An unusable save was renamed.
    #[error("{0}")]
    Quarantined(StorageError),
    /// A save could not be read at startup.
    #[error("{0}. Changes will not be saved until it can be read.")]
    ReadFailed(StorageError),
    /// A write failed for the first time, and will be retried.
    #[error("{0}. The game retries while it is open.")]
    WriteFailed(StorageError),
    /// The save of this name was written after a failure.
    #[error("Your {0} could now be saved.")]
    WriteRecovered(&'static str),
}

/// Limits how often storage is read, and how often a failed write is retried.
#[derive(Default)]
pub(in crate::arena) struct SyncTimer {
    next_sync_seconds: f64,
}

impl SyncTimer {
    const INTERVAL_SECONDS: f64 = 0.5;

    /// Returns whether the interval has elapsed, and restarts it if so.
    pub fn poll(&mut self, time: &Time<Real>) -> bool {
        let now = time.elapsed_secs_f64();
        let is_due = now >= self.next_sync_seconds;
        if is_due {
            self.next_sync_seconds = now + Self::INTERVAL_SECONDS;
        }
        is_due
    }
}

/// The names of the saves whose last write failed and is being retried.
#[derive(Resource, Debug, Default)]
pub struct FailedWrites(BTreeSet<&'static str>);

impl FailedWrites {
    /// Returns whether no write is being retried.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns whether the last write of the save `name` failed.
    pub fn contains(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// Records a write of `name`. The first failure and the recovery trigger a [`StorageEvent`].
    pub fn report_result(
        &mut self,
        name: &'static str,
        error: Option<StorageError>,
        commands: &mut Commands,
    ) {
        match error {
            Some(error) if self.0.insert(name) => {
                commands.trigger(StorageEvent::WriteFailed(error))
            }
            None if self.0.remove(name) => commands.trigger(StorageEvent::WriteRecovered(name)),
            _ => {}
        }
    }

    /// Clears the failure of `name`, whose unwritten data the user has deleted.
    pub fn clear(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// Returns whether a change to `name` must be written in the same frame. A page can be closed
    /// or suspended without another frame, whereas a desktop game sends `AppExit`.
    pub(in crate::arena) fn should_write_immediately(&self, name: &str) -> bool {
        cfg!(target_arch = "wasm32") && !self.contains(name)
    }
}

/// A plugin that loads the resource `T`, merges each change into its save with [`Saved::merge_saves`],
/// and applies the changes that other game instances make to the save.
pub fn persist_resource<T>(app: &mut App)
where
    T: Saved + Resource<Mutability = Mutable> + Default + Clone + PartialEq,
{
    let loaded = app.world().resource::<Storage>().load::<T>();
    let mut base = loaded
        .map(Option::unwrap_or_default)
        .unwrap_or_else(|error| {
            app.world_mut().trigger(match error {
                StorageError::Io { .. } => StorageEvent::ReadFailed(error),
                StorageError::Quarantined { .. } => StorageEvent::Quarantined(error),
            });
            T::default()
        });
    app.insert_resource(base.clone())
        .init_resource::<FailedWrites>();

    let autosave = move |mut value: ResMut<T>,
                         storage: Res<Storage>,
                         time: Res<Time<Real>>,
                         exits: MessageReader<AppExit>,
                         mut timer: Local<SyncTimer>,
                         mut failures: ResMut<FailedWrites>,
                         mut commands: Commands| {
        let is_urgent = !exits.is_empty()
            || (failures.should_write_immediately(T::NAME) && value.is_changed() && *value != base);
        if !timer.poll(&time) && !is_urgent {
            return;
        }
        let result = sync_save(&storage, &base, &*value, &mut commands).map(|merged| {
            value.set_if_neq(merged.clone());
            base = merged;
        });
        failures.report_result(T::NAME, result.err(), &mut commands);
    };
    app.add_systems(Last, autosave.after(bevy::window::ExitSystems));
}

/// Merges the changes from `base` to `local` into the save, and returns the save's new value.
fn sync_save<T: Saved + Clone + PartialEq>(
    storage: &Storage,
    base: &T,
    local: &T,
    commands: &mut Commands,
) -> Result<T, StorageError> {
    let key = get_key::<T>();
    if local == base {
        // An unusable save may belong to a newer running version, so only a write quarantines it.
        let Ok(Some(Ok(stored))) = storage.read_save::<T>(&key) else {
            return Ok(local.clone());
        };
        if T::merge_saves(base, local, stored.clone()) == stored {
            return Ok(stored);
        }
    }
    let lock = storage.lock().map_err(storage.wrap_error("write", &key))?;
    let stored = match storage.load_locked::<T>(&key, &lock) {
        Err(error @ StorageError::Quarantined { .. }) => {
            commands.trigger(StorageEvent::Quarantined(error));
            None
        }
        stored => stored?,
    };
    let merged = T::merge_saves(base, local, stored.as_ref().unwrap_or(base).clone());
    if stored.as_ref() != Some(&merged) {
        storage.write_save(&key, &merged)?;
    }
    Ok(merged)
}
