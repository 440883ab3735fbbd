//! Storage as files in one directory.

use bevy::prelude::Resource;
use std::{
    fs,
    io::{self, Read},
    path::PathBuf,
    time::{Duration, Instant, UNIX_EPOCH},
};

use crate::content::save::{self, Existing};

/// How long to wait for another game instance to release the lock.
const LOCK_TIMEOUT: Duration = Duration::from_secs(3);
const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(2);

/// An exclusive lock on the data directory, held until it is dropped or the process ends.
#[must_use = "dropping it releases the lock"]
pub struct StorageLock(fs::File);

impl Drop for StorageLock {
    fn drop(&mut self) {
        // Closing the file is not enough while a child process has a copy of its descriptor.
        _ = self.0.unlock();
    }
}

/// Returns microseconds since the Unix epoch.
pub fn get_timestamp_micros() -> u64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64
}

/// A persistent key-value store of text. A key is a relative path, such as `settings.json`.
#[derive(Resource, Clone, Debug)]
pub struct Storage {
    directory: Option<PathBuf>,
}

impl Storage {
    /// Returns the store in `FRAY_DATA_DIR`, or else in `fray` in the user's data directory.
    pub fn from_user_directory() -> Self {
        let directory = save::find_user_directory();
        Self { directory }
    }

    /// Returns the store in `directory`, which the first write creates.
    pub fn in_directory(directory: impl Into<PathBuf>) -> Self {
        let directory = Some(directory.into());
        Self { directory }
    }

    /// Returns the path of the file of `key`.
    pub fn get_path(&self, key: &str) -> io::Result<PathBuf> {
        let directory = self.directory.as_ref();
        let missing = || io::Error::other("no user data directory was found; set FRAY_DATA_DIR");
        Ok(directory.ok_or_else(missing)?.join(key))
    }

    /// Describes the location of `key` for the player.
    pub fn describe_location(&self, key: &str) -> String {
        self.get_path(key)
            .map_or_else(|_| key.to_owned(), |path| path.display().to_string())
    }

    /// Returns whether `key` exists.
    pub fn contains(&self, key: &str) -> bool {
        self.get_path(key).and_then(fs::symlink_metadata).is_ok()
    }

    /// Reads the first `limit` bytes of `key`, or returns `None` if it does not exist.
    pub fn read(&self, key: &str, limit: usize) -> io::Result<Option<Vec<u8>>> {
        let file = match fs::File::open(self.get_path(key)?) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        let mut bytes = Vec::new();
        file.take(limit as u64).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    /// Atomically replaces the value of `key` with `text`.
    pub fn write(&self, key: &str, text: &str) -> io::Result<()> {
        save::write_atomic(&self.get_path(key)?, text.as_bytes(), Existing::Replace)
    }

    /// Writes `text` under `new_key` and then deletes `old_key`.
    pub(crate) fn replace(&self, old_key: &str, new_key: &str, text: &str) -> io::Result<()> {
        self.write(new_key, text)?;
        // The text is stored, and a retry would only add another copy.
        _ = self.remove(old_key);
        Ok(())
    }

    /// Deletes `key`, if it exists.
    pub fn remove(&self, key: &str) -> io::Result<()> {
        match fs::remove_file(self.get_path(key)?) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            result => result,
        }
    }

    /// Acquires the lock that makes a read followed by a write atomic. It is not reentrant.
    pub fn lock(&self) -> io::Result<StorageLock> {
        let directory = self.get_path("")?;
        fs::create_dir_all(&directory)?;
        // Windows cannot lock a directory.
        let file = if cfg!(windows) {
            let mut options = fs::File::options();
            options.create(true).truncate(false).write(true);
            options.open(directory.join("saves.lock"))?
        } else {
            fs::File::open(directory)?
        };
        let deadline = Instant::now() + LOCK_TIMEOUT;
        // Any other error means that the file system has no locks, which must not prevent saving.
        while let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
            if Instant::now() > deadline {
                let message =
                    format!("another game instance has held the lock for {LOCK_TIMEOUT:?}");
                return Err(io::Error::other(message));
            }
            std::thread::sleep(LOCK_POLL_INTERVAL);
        }
        Ok(StorageLock(file))
    }

    /// Returns the sorted keys directly under `directory`.
    pub fn list_keys(&self, directory: &str) -> io::Result<Vec<String>> {
        let entries = match fs::read_dir(self.get_path(directory)?) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut keys = entries
            .map(|entry| Ok(format!("{directory}/{}", entry?.file_name().display())))
            .collect::<io::Result<Vec<_>>>()?;
        keys.sort();
        Ok(keys)
    }

    pub(super) fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(self.get_path(from)?, self.get_path(to)?)
    }
}
