//! Atomic file writes: a crash or a full disk never leaves a partial file.

mod temporary;
#[cfg(test)]
mod tests;

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The delay before each retry of a rename, in milliseconds.
const RENAME_RETRY_DELAYS: [u64; 8] = [5, 10, 25, 50, 100, 250, 500, 1000];

/// The behaviour of [`write_atomic`] if the file exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// Fail with [`io::ErrorKind::AlreadyExists`].
    Keep,
    /// Replace the file, preserving its permissions and any symbolic link to it. A read-only file
    /// is an error.
    Replace,
}

/// Writes `bytes` to a temporary file beside `path`, then renames it to `path`. Creates the
/// directory if necessary, and deletes the temporary files that killed processes left in it.
pub fn write_atomic(path: &Path, bytes: &[u8], existing: Existing) -> io::Result<()> {
    let (path, old) = resolve_target(path)?;
    // A rename would replace a device or a pipe instead of writing to it.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(&path, bytes);
    }
    let directory = path.parent().unwrap_or(&path);
    fs::create_dir_all(directory)?;
    // Cleanup comes first, since an abandoned file may be what fills the disk.
    temporary::remove_abandoned_files(directory);
    let mut file = temporary::create_file(directory)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().write_all(bytes)?;
    file.as_file().sync_all()?;
    match existing {
        Existing::Keep => drop(file.persist_noclobber(&path)?),
        Existing::Replace => {
            // On Windows, `fs::rename` replaces a file that a reader has open, by falling back to
            // POSIX semantics. `NamedTempFile::persist` fails with "access denied".
            retry_while(is_sharing_conflict, || fs::rename(file.path(), &path))?;
            file.disable_cleanup(true);
        }
    }
    Ok(())
}

/// Returns the error that [`write_atomic`] would give for `path` now, without changing `path` or
/// creating its directory. Call it before a long computation whose result is written to `path`.
pub fn check_writable(path: &Path) -> io::Result<()> {
    let (path, old) = resolve_target(path)?;
    if old.is_some_and(|old| !old.is_file()) {
        return Ok(());
    }
    let mut ancestors = path.ancestors().skip(1);
    let directory = ancestors.find(|ancestor| ancestor.symlink_metadata().is_ok());
    let directory = directory.ok_or(ErrorKind::NotFound)?;
    temporary::remove_abandoned_files(directory);
    // One byte needs a block, which a full disk does not have.
    temporary::create_file(directory)?
        .as_file()
        .write_all(b"\n")
}

/// Returns the absolute `path` with symbolic links resolved, and its metadata if it exists.
fn resolve_target(path: &Path) -> io::Result<(PathBuf, Option<Metadata>)> {
    let ends_with_separator = path.to_string_lossy().ends_with(std::path::is_separator);
    if ends_with_separator || path.is_dir() {
        return Err(io::Error::new(ErrorKind::IsADirectory, "it is a directory"));
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    match path.metadata() {
        Ok(old) if old.is_file() && old.permissions().readonly() => Err(io::Error::new(
            ErrorKind::PermissionDenied,
            "the file is read-only",
        )),
        Ok(old) => Ok((path, Some(old))),
        Err(error) if error.kind() == ErrorKind::NotFound => match path.read_link() {
            Ok(link_target) => resolve_target(&path.with_file_name("").join(link_target)),
            Err(_) => Ok((path, None)),
        },
        Err(error) => Err(error),
    }
}

/// Returns whether `error` is from Windows because a program, such as a virus scanner, has the file
/// open without `FILE_SHARE_DELETE`.
fn is_sharing_conflict(error: &io::Error) -> bool {
    const ERROR_ACCESS_DENIED: i32 = 5;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let code = error.raw_os_error();
    cfg!(windows) && matches!(code, Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
}

/// Runs `operation`, and again after each of [`RENAME_RETRY_DELAYS`] while its error `is_transient`.
fn retry_while(
    is_transient: impl Fn(&io::Error) -> bool,
    mut operation: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    for delay in RENAME_RETRY_DELAYS {
        match operation() {
            Err(error) if is_transient(&error) => std::thread::sleep(Duration::from_millis(delay)),
            result => return result,
        }
    }
    operation()
}

/// Returns the directory in `FRAY_DATA_DIR`, or else `fray` in the user's data directory.
#[cfg(feature = "cli")]
pub fn find_user_directory() -> Option<PathBuf> {
    match std::env::var_os("FRAY_DATA_DIR") {
        Some(directory) if !directory.is_empty() => Some(directory.into()),
        _ => Some(dirs::data_dir()?.join("fray")),
    }
}
