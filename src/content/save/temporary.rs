//! Creates temporary files, and deletes those whose process was killed.
//!
//! A writer holds its file until the rename: by an advisory lock on Unix, and by its open handle on
//! Windows, where a lock would block readers of the renamed file. The operating system releases
//! either when the process ends, so a file that no process holds is abandoned.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::NamedTempFile;

const PREFIX: &str = ".fray-";
const RANDOM_LENGTH: usize = 10;
const SUFFIX: &str = ".tmp";

/// Creates a file in `directory` that [`remove_abandoned`] skips while it is open.
pub(super) fn create_file(directory: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder
        .prefix(PREFIX)
        .rand_bytes(RANDOM_LENGTH)
        .suffix(SUFFIX);
    loop {
        // `make_in` leaves the permissions to the umask; `tempfile_in` would make the file private.
        let file = builder.make_in(directory, |path| File::create_new(path))?;
        // If the file system has no locks, `remove_if_unlocked` fails to lock too.
        let is_locked = !cfg!(windows) && file.as_file().lock().is_ok();
        // Another writer's cleanup can delete the empty file between its creation and the lock.
        if !is_locked || file.path().try_exists()? {
            return Ok(file);
        }
    }
}

/// Deletes the temporary files in `directory` that no process holds. Errors are ignored, since they
/// must not prevent a write.
pub(super) fn remove_abandoned_files(directory: &Path) {
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_temporary_name)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
        {
            let _ = remove_if_unlocked(&entry.path());
        }
    }
}

fn is_temporary_name(name: &str) -> bool {
    name.strip_circumfix(PREFIX, SUFFIX).is_some_and(|random| {
        random.len() == RANDOM_LENGTH && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

#[cfg(not(windows))]
fn remove_if_unlocked(path: &Path) -> io::Result<()> {
    let file = File::options().write(true).open(path)?;
    file.try_lock()?;
    fs::remove_file(path)
}

#[cfg(windows)]
fn remove_if_unlocked(path: &Path) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;

    // Opening without sharing fails while any other handle is open.
    drop(File::options().write(true).share_mode(0).open(path)?);
    fs::remove_file(path)
}
