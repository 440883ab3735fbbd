//! The list of drafts, synchronized with the open [`Session`] and with storage.
//!
//! On the desktop a draft lasts until its level is saved to a file. In a browser drafts are the
//! level library, and last until the user deletes them.

use std::path::{Path as FilePath, PathBuf};

use bevy::prelude::*;

use super::{
    Draft, Session,
    draft_store::{DraftKey, DraftRecord, DraftStore},
    session::{History, IS_BROWSER},
};
use crate::{
    arena::storage::{Storage, StorageError, get_timestamp_micros},
    content::{
        create_starter_level,
        document::{edit::quote_string, to_title_case},
    },
};

/// A level to open in the editor.
pub(super) enum LevelSource {
    /// The most recently changed draft, or else the starter level.
    Latest,
    /// The draft at this index of [`Drafts`].
    Draft(usize),
    /// The commented starter level, under an unused name.
    Starter,
    /// An empty arena, under an unused name.
    Blank,
    /// This session, or the draft of its file if there is one.
    File(Box<Session>),
    /// A file's contents, which become a draft at once.
    Imported(Draft),
}

struct Entry {
    /// The key of `record`. It equals `stored_key` once that is written.
    key: DraftKey,
    /// `None` once the draft is deleted. The entry stays, so that indices are stable.
    record: Option<DraftRecord>,
    /// The version in storage.
    stored_key: Option<DraftKey>,
    /// The undo history, while another level is open.
    history: Option<History>,
}

impl Entry {
    fn is_dirty(&self) -> bool {
        self.stored_key != self.record.as_ref().map(|_| self.key)
    }
}

/// Every draft that this window knows, including changes that storage has not accepted yet.
#[derive(Resource, Default)]
pub(super) struct Drafts {
    entries: Vec<Entry>,
    /// The index of the open session's draft.
    open_index: Option<usize>,
    /// The session's revision and file name when it was last recorded.
    recorded_version: (u64, String),
    /// `drafts.json` was read into `entries`, and is deleted once they are all written.
    is_migrating: bool,
}

impl Drafts {
    /// Returns the drafts with their indices, the most recently changed first.
    pub fn list_records(&self) -> Vec<(usize, &DraftRecord)> {
        let mut records: Vec<_> = (self.entries.iter().enumerate())
            .filter_map(|(index, entry)| Some((index, entry.record.as_ref()?)))
            .collect();
        records.sort_by_key(|&(index, _)| std::cmp::Reverse(self.get_timestamp(index)));
        records
    }

    pub fn get_timestamp(&self, index: usize) -> u64 {
        self.entries[index].key.timestamp
    }

    /// Returns the index of the open session's draft, if it has one.
    pub fn get_open_index(&self) -> Option<usize> {
        self.open_index
            .filter(|&index| self.entries[index].record.is_some())
    }

    /// Whether storage has yet to accept a change of the open session.
    pub fn is_open_draft_dirty(&self) -> bool {
        self.open_index
            .is_some_and(|index| self.entries[index].is_dirty())
    }

    pub fn has_pending_writes(&self) -> bool {
        self.is_migrating || self.entries.iter().any(Entry::is_dirty)
    }

    /// Replaces the draft at `index`, or deletes it if `record` is `None`. Returns the previous one.
    pub fn set_record(&mut self, index: usize, record: Option<DraftRecord>) -> Option<DraftRecord> {
        let entry = &mut self.entries[index];
        if entry.record != record {
            entry.key.timestamp = get_timestamp_micros().max(entry.key.timestamp.saturating_add(1));
        }
        std::mem::replace(&mut entry.record, record)
    }

    fn add_entry(&mut self, key: DraftKey, record: DraftRecord, is_stored: bool) -> usize {
        self.entries.push(Entry {
            key,
            record: Some(record),
            stored_key: is_stored.then_some(key),
            history: None,
        });
        self.entries.len() - 1
    }

    fn add_record(&mut self, record: DraftRecord) -> usize {
        let timestamp = get_timestamp_micros();
        let id = timestamp;
        self.add_entry(DraftKey { id, timestamp }, record, false)
    }

    /// Updates the open session's draft, if the session has changed since the last call.
    pub fn record_session(&mut self, session: &Session) {
        let version = get_version(session);
        if self.recorded_version == version {
            return;
        }
        self.recorded_version = version;
        let is_needed = IS_BROWSER || session.has_unsaved_changes();
        let record = is_needed.then(|| DraftRecord {
            file_name: session.file_name.clone(),
            draft: session.draft().clone(),
        });
        match (self.open_index, record) {
            (Some(index), record) => _ = self.set_record(index, record),
            (None, record) => self.open_index = record.map(|record| self.add_record(record)),
        }
    }

    /// Records `session` for the last time, and keeps its history for when it is opened again.
    pub fn close_session(&mut self, session: Session) {
        self.record_session(&session);
        if let Some(index) = self.open_index.take() {
            self.entries[index].history = Some(session.history);
        }
    }

    /// Creates the session for `source`. The previous session must have been closed.
    pub fn open_session(&mut self, source: LevelSource) -> Session {
        let session = match source {
            LevelSource::Latest => match self.find_index(|_| true) {
                Some(index) => self.resume_draft(index),
                None => self.create_level(create_starter_level),
            },
            LevelSource::Draft(index) => self.resume_draft(index),
            LevelSource::Starter => self.create_level(create_starter_level),
            LevelSource::Blank => self.create_level(format_blank_level),
            LevelSource::File(session) => {
                let Draft { path, saved, .. } = session.draft();
                let index = self.find_index(|record| match saved {
                    Some(_) => record.draft.path == *path,
                    None => record.get_target_path() == *path,
                });
                index.map_or(*session, |index| self.resume_draft(index))
            }
            LevelSource::Imported(draft) => {
                let file_name = draft.path.display().to_string();
                let imported = DraftRecord { file_name, draft };
                let index = self.find_index(|record| *record == imported);
                let index = index.unwrap_or_else(|| self.add_record(imported));
                self.resume_draft(index)
            }
        };
        self.recorded_version = get_version(&session);
        session
    }

    fn find_index(&self, predicate: impl Fn(&DraftRecord) -> bool) -> Option<usize> {
        let mut records = self.list_records().into_iter();
        records.find_map(|(index, record)| predicate(record).then_some(index))
    }

    fn resume_draft(&mut self, index: usize) -> Session {
        let entry = &mut self.entries[index];
        let Some(DraftRecord { file_name, draft }) = entry.record.clone() else {
            return self.create_level(create_starter_level);
        };
        let mut session = Session::from_draft(draft);
        session.file_name = file_name;
        if let Some(history) = entry.history.take() {
            session.history = history;
        }
        self.open_index = Some(index);
        session
    }

    fn create_level(&self, format_text: fn(&FilePath) -> String) -> Session {
        let is_unused = |path: &PathBuf| {
            let draft = self.find_index(|record| record.get_target_path() == *path);
            !path.exists() && draft.is_none()
        };
        let path = (1..)
            .map(|number| PathBuf::from(format!("level_{number}.ron")))
            .find(is_unused)
            .unwrap_or_default();
        let text = format_text(&path);
        Session::from_text(path, text)
    }

    /// Writes every changed draft, and returns the last error. A failed write stays pending.
    pub fn write_changes(&mut self, storage: &Storage) -> Result<(), StorageError> {
        if !self.has_pending_writes() {
            return Ok(());
        }
        let store = DraftStore::open(storage)?;
        let mut result = Ok(());
        for entry in self.entries.iter_mut().filter(|entry| entry.is_dirty()) {
            let written = match (&entry.record, entry.stored_key) {
                (Some(record), previous_key) => store.write_record(entry.key, previous_key, record),
                (None, key) => key.map_or(Ok(()), |key| store.delete_record(key)),
            };
            match written {
                Ok(()) => entry.stored_key = entry.record.as_ref().map(|_| entry.key),
                Err(error) => result = Err(error),
            }
        }
        if result.is_ok() && self.is_migrating {
            store.delete_legacy_records()?;
            self.is_migrating = false;
        }
        result
    }

    /// Loads the drafts that other windows have written, drops those that they have deleted, and
    /// returns the errors.
    pub fn read_changes(&mut self, storage: &Storage) -> Vec<StorageError> {
        let listed = DraftStore::open(storage).and_then(|store| Ok((store.list_keys()?, store)));
        let (keys, store) = match listed {
            Ok(listed) => listed,
            Err(error) => return vec![error],
        };
        for entry in self.entries.iter_mut().filter(|entry| !entry.is_dirty()) {
            if entry.stored_key.is_some_and(|key| !keys.contains(&key)) {
                (entry.record, entry.stored_key, entry.history) = (None, None, None);
            }
        }
        let mut errors = Vec::new();
        for key in keys {
            let is_known = |entry: &Entry| {
                entry.stored_key == Some(key) || (entry.record.is_some() && entry.key == key)
            };
            if !self.entries.iter().any(is_known) {
                match store.load_record(key) {
                    Ok(record) => _ = record.map(|record| self.add_entry(key, record, true)),
                    Err(error) => errors.push(error),
                }
            }
        }
        if !self.is_migrating {
            errors.extend(self.start_migration(&store).err());
        }
        errors
    }

    fn start_migration(&mut self, store: &DraftStore) -> Result<(), StorageError> {
        let Some(records) = store.load_legacy_records()? else {
            return Ok(());
        };
        for (key, record) in records {
            if self.entries.iter().all(|entry| entry.key.id != key.id) {
                self.add_entry(key, record, false);
            }
        }
        self.is_migrating = true;
        Ok(())
    }

    /// If another window has replaced the open draft with a later version, puts that in `session`.
    pub fn update_session(&mut self, session: &mut Session) {
        let open_entry = self.open_index.map(|index| &self.entries[index]);
        let Some(replaced) = open_entry.filter(|entry| entry.record.is_none()) else {
            return;
        };
        let successor = self.list_records().into_iter().find(|&(index, _)| {
            let key = self.entries[index].key;
            key.id == replaced.key.id && key.timestamp > replaced.key.timestamp
        });
        if let Some((index, record)) = successor {
            session.replace_draft(record.draft.clone());
            session.file_name = record.file_name.clone();
            self.open_index = Some(index);
            self.recorded_version = get_version(session);
        }
    }
}

fn get_version(session: &Session) -> (u64, String) {
    (session.revision(), session.file_name.clone())
}

fn format_blank_level(path: &FilePath) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = quote_string(&to_title_case(&stem));
    format!("(\n    version: 1,\n    name: {name},\n)\n")
}
