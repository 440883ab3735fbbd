//! Finds boss files by name, and caches their parsed contents.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::boss::{Boss, to_file_stem};
use crate::content::document::{Diagnostic, Files, SourceFile, create_read_error};

/// Imports bosses from a set of files that may refer to each other. Parses each file once.
pub struct Importer<'a> {
    files: &'a dyn Files,
    by_stem: BTreeMap<String, Vec<PathBuf>>,
    parsed: BTreeMap<PathBuf, Result<Rc<Boss>, Diagnostic>>,
}

impl<'a> Importer<'a> {
    /// Creates an importer that reads from `files`. `known` lists the paths that a boss may name as
    /// a phase, reinforcement or mount.
    pub fn new(files: &'a dyn Files, known: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut by_stem: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
        for path in known {
            let stem = to_file_stem(&path.to_string_lossy());
            by_stem.entry(stem).or_default().push(path);
        }
        Self {
            files,
            by_stem,
            parsed: BTreeMap::new(),
        }
    }

    pub(super) fn read_boss(&mut self, path: &Path) -> Result<Rc<Boss>, Diagnostic> {
        let parse = || {
            let text = self.files.read(path);
            let text = text.map_err(|error| create_read_error(path, &error))?;
            Boss::parse(&Arc::new(SourceFile::new(path.to_string_lossy(), text))).map(Rc::new)
        };
        self.parsed.entry(path.into()).or_insert_with(parse).clone()
    }

    /// Returns the file `name` that shares the longest path prefix with `from`.
    pub(super) fn find_file(&self, name: &str, from: &Path) -> Option<PathBuf> {
        let count_shared =
            |path: &&PathBuf| path.iter().zip(from).take_while(|(a, b)| a == b).count();
        let paths = self.by_stem.get(&to_file_stem(name))?;
        paths.iter().rev().max_by_key(count_shared).cloned()
    }
}
