//! The [`Shelf`] trait and its built-in implementations: memory and a file.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The storage backend of a [`Store`](super::Store), which holds one text. Implement it to use a
/// game's own database.
pub trait Shelf: Send + Sync + 'static {
    /// Returns the storage location, for messages.
    fn get_location(&self) -> String;

    /// Returns at most `limit` bytes of the text, or `None` if none was ever written.
    fn read(&self, limit: usize) -> io::Result<Option<Vec<u8>>>;

    /// Replaces the stored text with `text`, atomically.
    fn write(&self, text: &str) -> io::Result<()>;

    /// Fails if [`write`](Self::write) is certain to fail. Has no side effects.
    fn check_writable(&self) -> io::Result<()> {
        Ok(())
    }

    /// Opens the backend of the archive with `label`, which has only ASCII letters, digits and `-`.
    /// With `None`, nothing is archived, and the history can grow to
    /// [`MAX_BYTES`](super::Store::MAX_BYTES).
    fn open_archive(&self, _label: &str) -> Option<Box<dyn Shelf>> {
        None
    }

    /// Runs `action` under a lock that excludes writers in other processes.
    fn run_locked(&self, action: &mut dyn FnMut()) -> io::Result<()> {
        action();
        Ok(())
    }

    /// Returns a cheap token that changes whenever the text does, if the backend has one.
    fn read_revision(&self) -> Option<(u128, u64)> {
        None
    }
}

/// The stored text and its write count.
#[derive(Default)]
pub(super) struct MemoryShelf(Mutex<(String, u64)>);

impl MemoryShelf {
    fn lock_contents(&self) -> MutexGuard<'_, (String, u64)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shelf for MemoryShelf {
    fn get_location(&self) -> String {
        "the history in memory".into()
    }

    fn read(&self, _: usize) -> io::Result<Option<Vec<u8>>> {
        Ok(Some(self.lock_contents().0.clone().into()))
    }

    fn write(&self, text: &str) -> io::Result<()> {
        let mut contents = self.lock_contents();
        *contents = (text.into(), contents.1 + 1);
        Ok(())
    }

    fn read_revision(&self) -> Option<(u128, u64)> {
        Some((0, self.lock_contents().1))
    }
}

#[cfg(not(target_arch = "wasm32"))]
pub(super) mod file {
    use std::fs::{self, File};
    use std::io::{self, Read};
    use std::path::PathBuf;
    use std::time::UNIX_EPOCH;

    use super::Shelf;
    use crate::content::save::{self, Existing};

    pub struct FileShelf(pub PathBuf);

    impl FileShelf {
        fn get_lock_path(&self) -> io::Result<PathBuf> {
            let path = self.0.canonicalize();
            let path = path.or_else(|_| std::path::absolute(&self.0))?;
            Ok(path.with_added_extension("lock"))
        }
    }

    impl Shelf for FileShelf {
        fn get_location(&self) -> String {
            self.0.display().to_string()
        }

        fn read(&self, limit: usize) -> io::Result<Option<Vec<u8>>> {
            use io::ErrorKind::{NotADirectory, NotFound};
            let file = match File::open(&self.0) {
                Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Ok(None),
                file => file?,
            };
            let mut bytes = Vec::new();
            file.take(limit as u64).read_to_end(&mut bytes)?;
            Ok(Some(bytes))
        }

        fn write(&self, text: &str) -> io::Result<()> {
            save::write_atomic(&self.0, text.as_bytes(), Existing::Replace)
        }

        fn check_writable(&self) -> io::Result<()> {
            save::check_writable(&self.0)?;
            match File::options().write(true).open(self.get_lock_path()?) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
                _ => Ok(()),
            }
        }

        fn open_archive(&self, label: &str) -> Option<Box<dyn Shelf>> {
            let path = self.0.with_extension(format!("archive-{label}.json"));
            Some(Box::new(Self(path)))
        }

        // Each write replaces the data file, so a separate file is locked. The OS releases the lock
        // on exit.
        fn run_locked(&self, action: &mut dyn FnMut()) -> io::Result<()> {
            let path = self.get_lock_path()?;
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            let mut options = File::options();
            let lock = options.create(true).write(true).open(path)?;
            lock.lock()?;
            action();
            Ok(())
        }

        fn read_revision(&self) -> Option<(u128, u64)> {
            let Ok(file) = self.0.metadata() else {
                return Some((0, 0));
            };
            let modified = file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
            Some((modified.as_nanos(), file.len()))
        }
    }
}
