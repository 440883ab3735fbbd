//! Versioned saves: files in the user's data directory, or the browser's `localStorage`.
//!
//! A save is JSON, `{"version": 1, "data": ...}`. One that is corrupt, or that a newer version of
//! the game wrote, is quarantined: renamed and reported, never overwritten.

mod autosave;
#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "files.rs")]
mod backend;

use serde::{Deserialize, Serialize, de::DeserializeOwned, de::IgnoredAny};
use serde_json::Value;
use std::io;

pub(super) use autosave::SyncTimer;
pub use autosave::{FailedWrites, StorageEvent, persist_resource};
pub(super) use backend::get_timestamp_micros;
pub use backend::{Storage, StorageLock};

/// The default of [`Saved::MAX_BYTES`].
pub const MAX_BYTES: usize = 1 << 20;

/// A value that is persisted in [`Storage`].
pub trait Saved: Serialize + DeserializeOwned {
    /// The storage key, without an extension.
    const NAME: &'static str;
    /// The format version. Increment it when an older game would misread the new format.
    const VERSION: u32;
    /// The size of the largest save that is read or written.
    const MAX_BYTES: usize = MAX_BYTES;

    /// Checks the invariants that the types do not express. The error names the invalid field.
    fn validate_data(&self) -> Result<(), String> {
        Ok(())
    }

    /// Applies the changes from `base` to `local` to `stored`, which another game instance may have
    /// changed since `base`. By default each locally changed field replaces the stored one.
    fn merge_saves(base: &Self, local: &Self, stored: Self) -> Self {
        let merge_fields = || {
            let mut merged = serde_json::to_value(&stored)?;
            let (base, local) = (serde_json::to_value(base)?, serde_json::to_value(local)?);
            merge_json(&base, local, &mut merged);
            serde_json::from_value(merged)
        };
        merge_fields().unwrap_or(stored)
    }
}

fn merge_json(base: &Value, local: Value, stored: &mut Value) {
    match (base, local, stored) {
        (base, local, _) if *base == local => {}
        (Value::Object(base), Value::Object(local), Value::Object(stored)) => {
            stored.retain(|name, _| local.contains_key(name) || !base.contains_key(name));
            for (name, value) in local {
                match (base.get(&name), stored.get_mut(&name)) {
                    (Some(base), Some(stored)) => merge_json(base, value, stored),
                    (Some(base), None) if *base == value => {}
                    _ => _ = stored.insert(name, value),
                }
            }
        }
        (_, local, stored) => *stored = local,
    }
}

/// A failure to read or write a save.
#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    /// The save is unusable and has been renamed, so its key is free.
    #[error("{location} {cause}. It was kept as {backup_key}.")]
    Quarantined {
        /// The save's original location.
        location: String,
        /// Why the save is unusable.
        cause: DecodeError,
        /// The save's new key.
        backup_key: String,
    },
    /// The file system or the browser returned an error.
    #[error("Cannot {verb} {location}: {source}")]
    Io {
        /// The operation that failed.
        verb: &'static str,
        /// The location that was accessed.
        location: String,
        /// The underlying error.
        source: io::Error,
    },
}

/// A failure to decode a save.
#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    /// The content is not a valid save of this type.
    #[error("is damaged: {0}")]
    Corrupt(String),
    /// The save has this format version, which is above [`Saved::VERSION`].
    #[error("is from a newer version of the game (format {0})")]
    NewerVersion(u32),
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: u32,
    data: T,
}

pub(super) fn get_key<T: Saved>() -> String {
    format!("{}.json", T::NAME)
}

/// Serializes `data`, and fails if the result could not be loaded again.
pub(super) fn encode_save<T: Saved>(data: &T) -> io::Result<String> {
    let version = T::VERSION;
    let text = serde_json::to_string_pretty(&Envelope { version, data })?;
    match decode_save::<T>(text.as_bytes()) {
        Ok(_) => Ok(text),
        Err(DecodeError::Corrupt(cause)) => Err(io::Error::other(cause)),
        Err(cause) => Err(io::Error::other(cause)),
    }
}

type Decoded<T> = Result<T, DecodeError>;

fn decode_save<T: Saved>(bytes: &[u8]) -> Decoded<T> {
    if bytes.len() > T::MAX_BYTES {
        let cause = format!("its size is over {} bytes", T::MAX_BYTES);
        return Err(DecodeError::Corrupt(cause));
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let to_error = |error: serde_json::Error| DecodeError::Corrupt(error.to_string());
    let Envelope::<IgnoredAny> { version, .. } = serde_json::from_slice(bytes).map_err(to_error)?;
    if version > T::VERSION {
        return Err(DecodeError::NewerVersion(version));
    }
    let Envelope::<T> { data, .. } = serde_json::from_slice(bytes).map_err(to_error)?;
    data.validate_data().map_err(DecodeError::Corrupt)?;
    Ok(data)
}

impl Storage {
    /// Reads the save of `T`, or returns `None` if there is none. An unusable one is quarantined.
    pub fn load<T: Saved>(&self) -> Result<Option<T>, StorageError> {
        let key = get_key::<T>();
        if let Ok(value) = self.read_save(&key)?.transpose() {
            return Ok(value);
        }
        let lock = self.lock().map_err(self.wrap_error("lock", &key))?;
        self.load_locked(&key, &lock)
    }

    /// Reads the save under `key` as [`load`](Self::load) does, for a caller that holds the lock.
    pub(super) fn load_locked<T: Saved>(
        &self,
        key: &str,
        _lock: &StorageLock,
    ) -> Result<Option<T>, StorageError> {
        let cause = match self.read_save(key)?.transpose() {
            Ok(value) => return Ok(value),
            Err(cause) => cause,
        };
        let reason = match cause {
            DecodeError::Corrupt(_) => "damaged",
            DecodeError::NewerVersion(_) => "newer",
        };
        let stem = key.trim_end_matches(".json");
        let backup_key = self.find_unused_key(&format!("{stem}.{reason}"), "json");
        self.rename(key, &backup_key)
            .map_err(self.wrap_error("rename the unusable", key))?;
        Err(StorageError::Quarantined {
            location: self.describe_location(key),
            cause,
            backup_key,
        })
    }

    /// Atomically replaces the save of `T` with `data`. [`persist_resource`] merges instead.
    ///
    /// An unusable existing save is quarantined first. The write still happens, and
    /// [`StorageError::Quarantined`] is returned.
    pub fn save_data<T: Saved>(&self, data: &T) -> Result<(), StorageError> {
        let key = get_key::<T>();
        let lock = self.lock().map_err(self.wrap_error("write", &key))?;
        let previous = self.load_locked::<T>(&key, &lock).map(drop);
        if !matches!(previous, Err(StorageError::Io { .. })) {
            self.write_save(&key, data)?;
        }
        previous
    }

    /// Reads and decodes the save under `key`, without quarantining an unusable one.
    fn read_save<T: Saved>(&self, key: &str) -> Result<Option<Decoded<T>>, StorageError> {
        let bytes = self.read(key, T::MAX_BYTES + 1);
        let bytes = bytes.map_err(self.wrap_error("read", key))?;
        Ok(bytes.as_deref().map(decode_save))
    }

    fn write_save<T: Saved>(&self, key: &str, data: &T) -> Result<(), StorageError> {
        encode_save(data)
            .and_then(|text| self.write(key, &text))
            .map_err(self.wrap_error("write", key))
    }

    /// Returns the first unused key of `stem-1.extension`, `stem-2.extension` and so on.
    pub fn find_unused_key(&self, stem: &str, extension: &str) -> String {
        (1_u64..)
            .map(|number| format!("{stem}-{number}.{extension}"))
            .find(|key| !self.contains(key))
            .unwrap_or_default()
    }

    /// Returns a function that adds `verb` and the location of `key` to an I/O error.
    pub fn wrap_error(
        &self,
        verb: &'static str,
        key: &str,
    ) -> impl FnOnce(io::Error) -> StorageError {
        let location = self.describe_location(key);
        move |source| StorageError::Io {
            verb,
            location,
            source,
        }
    }
}
