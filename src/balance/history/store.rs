//! Persistence of a [`History`] that is safe against crashes and concurrent writers.

use std::io;
use std::sync::{Arc, Mutex};

use jiff::Timestamp;
use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::shelf::{self, Shelf};
use super::{Entry, History, NoSuchVersion};
use crate::balance::trial::derive_seed;
use crate::content::class::AdjustmentTable;

/// A failure to read or write a history. The stored data is unmodified.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The backend returned an I/O error.
    #[error("cannot {operation} {location}: {source}")]
    Io {
        /// The operation that failed: `read`, `write` or `lock`.
        operation: &'static str,
        /// The storage location.
        location: String,
        /// The backend's error.
        source: io::Error,
    },
    /// The stored text is not a valid history.
    #[error(
        "{location} is not a usable balance history: {cause}. It was not modified; repair it, or move it to start a new history"
    )]
    Corrupt {
        /// The storage location.
        location: String,
        /// The parse or validation error.
        cause: String,
    },
    /// The history's format is newer than [`Store::VERSION`].
    #[error("{location} is in format {version}, but the newest supported is {max}", max = Store::VERSION)]
    UnsupportedVersion {
        /// The storage location.
        location: String,
        /// The history's format version.
        version: u32,
    },
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: u32,
    history: T,
}

/// Stores a [`History`] as versioned JSON on a [`Shelf`]. Clones share the storage.
#[derive(Clone)]
pub struct Store {
    shelf: Arc<dyn Shelf>,
    write_lock: Arc<Mutex<()>>,
    archive_threshold: usize,
}

impl Store {
    /// The newest format version that can be read.
    pub const VERSION: u32 = 2;
    /// The maximum size of a history, in bytes.
    pub const MAX_BYTES: usize = 256 << 20;
    /// The default name of the history file.
    pub const FILE_NAME: &str = "balance-history.json";

    /// Creates a store on the backend `shelf`.
    pub fn from_shelf(shelf: impl Shelf) -> Self {
        Self {
            shelf: Arc::new(shelf),
            write_lock: Arc::default(),
            archive_threshold: 8 << 20,
        }
    }

    /// Archives old entries and reports once the history is over `bytes`. The default is 8 MiB.
    pub fn with_archive_threshold(mut self, bytes: usize) -> Self {
        self.archive_threshold = bytes.min(Self::MAX_BYTES);
        self
    }

    /// Creates a store that is not persisted.
    pub fn in_memory() -> Self {
        Self::from_shelf(shelf::MemoryShelf::default())
    }

    /// Creates a store in the file at `path`, which processes can share through a `.lock` file
    /// beside it.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn at(path: impl Into<std::path::PathBuf>) -> Self {
        Self::from_shelf(shelf::file::FileShelf(path.into()))
    }

    /// Returns the storage location, for messages.
    pub fn get_location(&self) -> String {
        self.shelf.get_location()
    }

    pub(in crate::balance) fn read_revision(&self) -> Option<(u128, u64)> {
        self.shelf.read_revision()
    }

    /// Loads the history without its archives. It is empty before the first write.
    pub fn load(&self) -> Result<History, StoreError> {
        read_history(&*self.shelf, Self::MAX_BYTES)
    }

    /// Loads the history with the entries and reports of its archives. A missing archive leaves a
    /// gap.
    pub fn load_with_archives(&self) -> Result<History, StoreError> {
        self.merge_archives(self.load()?)
    }

    fn merge_archives(&self, mut history: History) -> Result<History, StoreError> {
        for label in history.archives().to_vec() {
            if let Some(archive) = self.shelf.open_archive(&label) {
                // An archive exceeds `MAX_BYTES` by at most the update that triggered it.
                history.merge_history(read_history(&*archive, 2 * Self::MAX_BYTES)?);
            }
        }
        Ok(history)
    }

    /// Fails if [`Self::update_history`] would be unable to write. Call it before long work.
    pub fn check_writable(&self) -> Result<(), StoreError> {
        let result = self.shelf.check_writable();
        result.map_err(wrap_error(&*self.shelf, "write"))
    }

    /// Performs [`History::roll_back`], to an archived version too, stores it and returns the new
    /// entry.
    pub fn roll_back<E: From<StoreError> + From<NoSuchVersion>>(
        &self,
        rules: &AdjustmentTable,
        to: Option<usize>,
        now: Timestamp,
    ) -> Result<Entry, E> {
        self.update_history(|history| {
            if let Ok(entry) = history.roll_back(rules, to, now) {
                return Ok(entry.clone());
            }
            let mut complete = self.merge_archives(history.clone())?;
            let entry = complete.roll_back(rules, to, now)?.clone();
            history.adopt_changes(complete);
            Ok(entry)
        })
    }

    /// Loads the history, applies `change` and saves it, all under the write lock. If `change`
    /// fails, nothing is written.
    pub fn update_history<T, E: From<StoreError>>(
        &self,
        change: impl FnOnce(&mut History) -> Result<T, E>,
    ) -> Result<T, E> {
        // A poisoned lock still excludes other threads, and guards no data.
        let _guard = self.write_lock.lock();
        let mut action = Some(|| {
            let mut history = self.load()?;
            let result = change(&mut history)?;
            self.save_history(&history)?;
            Ok(result)
        });
        let mut result = None;
        let mut run_once = || result = action.take().map(|action| action());
        let locked = self.shelf.run_locked(&mut run_once);
        let failure = locked.err().unwrap_or(io::ErrorKind::WouldBlock.into());
        result.unwrap_or_else(|| Err(wrap_error(&*self.shelf, "lock")(failure).into()))
    }

    fn save_history(&self, history: &History) -> Result<(), StoreError> {
        let write_error = || wrap_error(&*self.shelf, "write");
        let mut text = serialize_history(history).map_err(write_error())?;
        if text.len() > self.archive_threshold {
            // The hash prevents a new history from overwriting an archive of a deleted one.
            let hash = derive_seed(0, &text) as u32;
            let label = format!("{}-{hash:08x}", history.archives().len() + 1);
            if let Some(archive) = self.shelf.open_archive(&label) {
                let pruned =
                    serialize_history(&history.prune_entries(label)).map_err(write_error())?;
                // If most of the history is retained, archiving would repeat at every write.
                if pruned.len() <= text.len() / 2 {
                    archive
                        .write(&text)
                        .map_err(wrap_error(&*archive, "write"))?;
                    text = pruned;
                }
            }
        }
        check_size(text.len(), Self::MAX_BYTES).map_err(write_error())?;
        self.shelf.write(&text).map_err(write_error())
    }
}

fn serialize_history(history: &History) -> io::Result<String> {
    let version = Store::VERSION;
    Ok(serde_json::to_string(&Envelope { version, history })?)
}

fn read_history(shelf: &dyn Shelf, max_bytes: usize) -> Result<History, StoreError> {
    let bytes = shelf.read(max_bytes + 1);
    let bytes = bytes
        .map_err(wrap_error(shelf, "read"))?
        .unwrap_or_default();
    let corrupt = |cause: String| StoreError::Corrupt {
        location: shelf.get_location(),
        cause,
    };
    check_size(bytes.len(), max_bytes).map_err(|error| corrupt(error.to_string()))?;
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    if bytes.is_empty() {
        return Ok(History::default());
    }
    let malformed = |error: serde_json::Error| corrupt(error.to_string());
    let Envelope::<Option<IgnoredAny>> { version, .. } =
        serde_json::from_slice(bytes).map_err(malformed)?;
    if version > Store::VERSION {
        let location = shelf.get_location();
        return Err(StoreError::UnsupportedVersion { location, version });
    }
    // Format 2 only adds fields, whose defaults are correct for format 1.
    let Envelope::<History> { history, .. } = serde_json::from_slice(bytes).map_err(malformed)?;
    history.validate_labels().map_err(corrupt)?;
    Ok(history)
}

fn wrap_error(shelf: &dyn Shelf, operation: &'static str) -> impl FnOnce(io::Error) -> StoreError {
    move |source| StoreError::Io {
        operation,
        location: shelf.get_location(),
        source,
    }
}

fn check_size(size: usize, max_bytes: usize) -> io::Result<()> {
    let error = || io::Error::other(format!("size exceeds the limit of {} MiB", max_bytes >> 20));
    (size <= max_bytes).then_some(()).ok_or_else(error)
}
