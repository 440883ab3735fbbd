//! File sources: the file system, embedded data and memory.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::Diagnostic;

/// The maximum size of a level or rule file, in bytes.
pub const MAX_FILE_BYTES: usize = 4 << 20;

static RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/rules");
static LEVELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/levels");

/// Returns the embedded rule files as `(file stem, text)`, sorted by stem.
pub fn list_embedded_rules() -> Vec<(&'static str, &'static str)> {
    list_ron_files(&RULES)
}

/// Returns the embedded levels as `(file stem, text)`, sorted by stem.
pub fn list_embedded_levels() -> Vec<(&'static str, &'static str)> {
    list_ron_files(&LEVELS)
}

fn list_ron_files(directory: &'static Dir) -> Vec<(&'static str, &'static str)> {
    let mut files: Vec<_> = directory
        .files()
        .filter(|file| is_ron(file.path()))
        .filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
        .collect();
    files.sort();
    files
}

fn is_ron(path: &Path) -> bool {
    has_extension(path, &["ron"])
}

/// Matches hidden files, such as an editor's lock file `.#boss.ron`.
fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let actual = path.extension().unwrap_or_default();
    let matches = |extension| actual.eq_ignore_ascii_case(extension);
    !is_hidden(path) && extensions.iter().any(matches)
}

pub(crate) fn create_read_error(path: impl AsRef<Path>, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read {}: {error}", path.as_ref().display()))
}

pub(super) fn create_size_error() -> io::Error {
    let limit = MAX_FILE_BYTES >> 20;
    io::Error::other(format!("the file is larger than the limit of {limit} MiB"))
}

fn create_not_found_error() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "there is no such file")
}

/// Reads `file` to a string. Fails if it is not UTF-8 or exceeds [`MAX_FILE_BYTES`].
pub fn read_text(file: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(create_size_error());
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        io::Error::other(format!(
            "line {line} is not UTF-8 text; save the file as UTF-8"
        ))
    })
}

/// A source of the files that a level can include.
pub trait Files {
    /// Reads the text of the file at `path`.
    fn read(&self, path: &Path) -> io::Result<String>;

    /// Lists the RON files directly in a directory, sorted by name.
    fn list_files(&self, _directory: &Path) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// A [`Files`] source with no files, for a self-contained level.
pub struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &Path) -> io::Result<String> {
        Err(create_not_found_error())
    }
}

/// A [`Files`] source of the embedded levels, with paths such as `first_fight.ron`.
pub struct EmbeddedLevels;

impl Files for EmbeddedLevels {
    fn read(&self, path: &Path) -> io::Result<String> {
        let text = LEVELS.get_file(path).and_then(|file| file.contents_utf8());
        text.map(String::from).ok_or_else(create_not_found_error)
    }
}

impl Files for BTreeMap<PathBuf, String> {
    fn read(&self, path: &Path) -> io::Result<String> {
        self.get(path).cloned().ok_or_else(create_not_found_error)
    }

    fn list_files(&self, directory: &Path) -> Vec<PathBuf> {
        let inside = |path: &&PathBuf| path.parent() == Some(directory) && is_ron(path);
        self.keys().filter(inside).cloned().collect()
    }
}

/// A [`Files`] source that reads the file system.
#[cfg(not(target_arch = "wasm32"))]
pub struct Disk;

#[cfg(not(target_arch = "wasm32"))]
impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<String> {
        read_text(std::fs::File::open(path)?)
    }

    fn list_files(&self, directory: &Path) -> Vec<PathBuf> {
        Self::find_files(directory, &["ron"], 0)
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl Disk {
    /// Lists the files with one of `extensions` in `directory` and up to `depth` levels below it,
    /// breadth first. Skips hidden directories and symbolic links to directories.
    pub fn find_files(directory: &Path, extensions: &[&str], depth: usize) -> Vec<PathBuf> {
        let mut found = Vec::new();
        let mut directories = std::collections::VecDeque::from([(directory.to_owned(), depth)]);
        while let Some((directory, depth)) = directories.pop_front() {
            // The parent of a bare file name is "", which `read_dir` rejects.
            let entries = std::fs::read_dir(Path::new(".").join(&directory));
            let entries = entries.into_iter().flatten().flatten();
            let paths = entries.map(|entry| directory.join(entry.file_name()));
            for path in std::collections::BTreeSet::from_iter(paths) {
                if depth > 0 && path.is_dir() && !path.is_symlink() && !is_hidden(&path) {
                    directories.push_back((path, depth - 1));
                } else if has_extension(&path, extensions) && path.is_file() {
                    found.push(path);
                }
            }
        }
        found
    }
}
