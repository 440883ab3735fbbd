//! The stored form of drafts.
//!
//! Each version of a draft is written once, under a key of its own, and then the previous version
//! is deleted. Two windows that edit one draft at the same time therefore leave two drafts, even in
//! a browser, which has no lock. A listing of the keys shows every change.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    path::PathBuf,
};

use serde::{Deserialize, Serialize};

use super::Draft;
use crate::arena::storage::{self, Saved, Storage, StorageError, StorageLock};

/// The directory of the drafts, and their name in messages.
pub(super) const DIRECTORY: &str = "drafts";
/// Far above the size of a level that can be loaded.
const MAX_BYTES: usize = 64 << 20;

/// A draft, and the contents of its file name box.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct DraftRecord {
    pub file_name: String,
    pub draft: Draft,
}

impl DraftRecord {
    pub fn get_target_path(&self) -> PathBuf {
        self.draft.resolve_file_name(&self.file_name)
    }
}

impl Saved for DraftRecord {
    const NAME: &'static str = DIRECTORY;
    const VERSION: u32 = 1;
    const MAX_BYTES: usize = MAX_BYTES;
}

/// Identifies one version of a draft.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct DraftKey {
    /// The same for all versions of a draft.
    pub id: u64,
    /// When this version was made, in microseconds since the Unix epoch.
    pub timestamp: u64,
}

impl DraftKey {
    fn to_storage_key(self) -> String {
        format!("{DIRECTORY}/{:016x}-{:016x}.json", self.id, self.timestamp)
    }

    fn from_storage_key(storage_key: &str) -> Option<Self> {
        let name = storage_key.strip_prefix(DIRECTORY)?.strip_prefix('/')?;
        let (id, timestamp) = name.strip_suffix(".json")?.split_once('-')?;
        Some(Self {
            id: u64::from_str_radix(id, 16).ok()?,
            timestamp: u64::from_str_radix(timestamp, 16).ok()?,
        })
    }
}

/// Reads and writes drafts while it holds the storage lock.
pub(super) struct DraftStore<'a> {
    storage: &'a Storage,
    lock: StorageLock,
}

impl<'a> DraftStore<'a> {
    pub fn open(storage: &'a Storage) -> Result<Self, StorageError> {
        let lock = (storage.lock()).map_err(storage.wrap_error("open", DIRECTORY))?;
        Ok(Self { storage, lock })
    }

    pub fn list_keys(&self) -> Result<Vec<DraftKey>, StorageError> {
        let keys = self.storage.list_keys(DIRECTORY);
        let keys = keys.map_err(self.storage.wrap_error("list", DIRECTORY))?;
        let keys = keys.iter().map(String::as_str);
        Ok(keys.filter_map(DraftKey::from_storage_key).collect())
    }

    pub fn load_record(&self, key: DraftKey) -> Result<Option<DraftRecord>, StorageError> {
        self.storage.load_locked(&key.to_storage_key(), &self.lock)
    }

    /// Writes `record` under `key`, and deletes the version under `previous_key`.
    pub fn write_record(
        &self,
        key: DraftKey,
        previous_key: Option<DraftKey>,
        record: &DraftRecord,
    ) -> Result<(), StorageError> {
        let key = key.to_storage_key();
        storage::encode_save(record)
            .and_then(|text| match previous_key {
                Some(previous) => self
                    .storage
                    .replace(&previous.to_storage_key(), &key, &text),
                None => self.storage.write(&key, &text),
            })
            .map_err(self.storage.wrap_error("write", DIRECTORY))
    }

    pub fn delete_record(&self, key: DraftKey) -> Result<(), StorageError> {
        self.delete_key(&key.to_storage_key())
    }

    /// Loads the drafts in `drafts.json`, oldest first. Their keys depend only on the file, so a
    /// migration that is interrupted, or run by two windows, creates no duplicates.
    pub fn load_legacy_records(
        &self,
    ) -> Result<Option<Vec<(DraftKey, DraftRecord)>>, StorageError> {
        let key = storage::get_key::<LegacyDrafts>();
        let legacy = self.storage.load_locked::<LegacyDrafts>(&key, &self.lock)?;
        let to_record = |(draft, timestamp): (Draft, u64)| {
            let file_name = draft.path.display().to_string();
            let mut hasher = DefaultHasher::new();
            (&file_name, &draft.text).hash(&mut hasher);
            let id = hasher.finish();
            (DraftKey { id, timestamp }, DraftRecord { file_name, draft })
        };
        Ok(legacy.map(|drafts| drafts.0.into_iter().zip(0..).map(to_record).collect()))
    }

    pub fn delete_legacy_records(&self) -> Result<(), StorageError> {
        self.delete_key(&storage::get_key::<LegacyDrafts>())
    }

    fn delete_key(&self, key: &str) -> Result<(), StorageError> {
        self.storage
            .remove(key)
            .map_err(self.storage.wrap_error("delete", key))
    }
}

/// `drafts.json`, in which version 0.1 stored all drafts together.
#[derive(Serialize, Deserialize)]
struct LegacyDrafts(Vec<Draft>);

impl Saved for LegacyDrafts {
    const NAME: &'static str = "drafts";
    const VERSION: u32 = 1;
    const MAX_BYTES: usize = MAX_BYTES;
}
