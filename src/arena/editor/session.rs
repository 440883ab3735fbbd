//! The level being edited. Edits are applied to its source text, which preserves comments and
//! layout.

use std::path::{Path as FilePath, PathBuf};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::patch::patch_text;
#[cfg(not(target_arch = "wasm32"))]
use crate::content::document::Disk as FileSystem;
#[cfg(target_arch = "wasm32")]
use crate::content::document::NoFiles as FileSystem;
use crate::{
    arena::balance_panel::apply_active_table,
    balance::{history::TableSource, live::LiveBalance},
    content::{
        Diagnostic, Diagnostics, Level, LevelFile,
        document::{Document, Files, Path},
    },
};

pub(super) const IS_BROWSER: bool = cfg!(target_arch = "wasm32");
const MAX_UNDO_STEPS: usize = 200;

/// A level's source text and file path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// The path of the file that the level is saved to.
    pub path: PathBuf,
    /// The current source text.
    pub text: String,
    /// The file's contents when last read or written, or `None` if the file does not exist yet.
    pub saved: Option<String>,
}

impl Draft {
    /// Returns the path that saving as `file_name` writes to: with `.ron` if it has no extension,
    /// and the draft's own path if it is blank or unchanged.
    pub(super) fn resolve_file_name(&self, file_name: &str) -> PathBuf {
        let mut path = PathBuf::from(file_name.trim());
        if path.as_os_str().is_empty() || file_name == self.path.to_string_lossy() {
            return self.path.clone();
        }
        if path.extension().is_none() {
            path.set_extension("ron");
        }
        path
    }
}

/// The undo and redo stacks of source texts.
#[derive(Default)]
pub(super) struct History {
    undo: Vec<String>,
    redo: Vec<String>,
}

/// The editor's open level: a [`Draft`], its undo history and its parsed [`Level`].
#[derive(Resource)]
pub struct Session {
    draft: Draft,
    /// The contents of the file name box, which the next save uses.
    pub(super) file_name: String,
    /// The last opened or saved text, if any.
    clean_text: Option<String>,
    pub(super) history: History,
    /// Edits at this path merge into one undo step until [`Self::end_step`].
    open_step: Option<Path>,
    file: LevelFile,
    level: Option<Level>,
    problems: Diagnostics,
    revision: u64,
}

impl Session {
    /// Creates a session for `text`, which is not saved to `path` yet.
    pub fn from_text(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self::new(Draft {
            path: path.into(),
            text: text.into(),
            saved: None,
        })
    }

    /// Opens the level file at `path`, even if its contents are invalid.
    pub fn open(path: &FilePath) -> Result<Self, Diagnostic> {
        let text = read_file(path)?;
        // A draft may be resumed from another working directory.
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        Ok(Self::new(Draft {
            path,
            saved: Some(text.clone()),
            text,
        }))
    }

    /// Resumes an unsaved `draft`. Undo restores the saved text.
    pub fn from_draft(draft: Draft) -> Self {
        let mut session = Self::new(draft);
        session.history.undo.extend(session.draft.saved.clone());
        if !IS_BROWSER {
            session.clean_text = session.draft.saved.clone();
        }
        session
    }

    /// Replaces the draft with the version that another window stored. Undo restores the text.
    pub(super) fn replace_draft(&mut self, draft: Draft) {
        self.draft.path = draft.path;
        self.draft.saved = draft.saved.clone();
        self.clean_text = draft.saved;
        self.replace_text(draft.text);
    }

    fn new(draft: Draft) -> Self {
        let (file, level, problems) = parse_draft(&draft);
        Self {
            file_name: draft.path.display().to_string(),
            clean_text: Some(draft.text.clone()),
            history: History::default(),
            open_step: None,
            file,
            level,
            problems,
            revision: 0,
            draft,
        }
    }

    /// Returns the level's source text and file path.
    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    /// Whether the text has changed since it was opened or saved.
    pub fn is_modified(&self) -> bool {
        self.clean_text.as_ref() != Some(&self.draft.text)
    }

    /// Returns the path that the next save writes to.
    pub(super) fn get_target_path(&self) -> PathBuf {
        self.draft.resolve_file_name(&self.file_name)
    }

    /// Whether the text or the file name differs from what was opened or saved.
    pub(super) fn has_unsaved_changes(&self) -> bool {
        self.is_modified() || self.get_target_path() != self.draft.path
    }

    /// Returns the parsed level, even if it fails validation.
    pub fn level(&self) -> Option<&Level> {
        self.level.as_ref()
    }

    /// Returns the parsed level, unless it has errors.
    pub fn get_valid_level(&self) -> Option<&Level> {
        self.level().filter(|_| !self.problems.has_errors())
    }

    /// Returns the valid level with the active balance table applied, and that table's source.
    pub(super) fn prepare_level(
        &self,
        balance: &LiveBalance,
    ) -> Option<(Level, Option<TableSource>)> {
        let mut level = self.get_valid_level()?.clone();
        let path = self.draft.saved.is_some().then_some(&*self.draft.path);
        let source = apply_active_table(balance, &mut level, path);
        Some((level, source))
    }

    /// Returns the level's errors and warnings.
    pub fn problems(&self) -> &Diagnostics {
        &self.problems
    }

    /// Returns the parsed document, with the table entries that the level can refer to.
    pub fn document(&self) -> &Document {
        self.file.document()
    }

    /// Returns a counter that increases with each change of the text.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Writes the value that `changed` has at `path` into the text.
    pub fn apply_edit(&mut self, path: &Path, changed: &Level) -> Result<(), Diagnostic> {
        let error = || Diagnostic::error(format!("cannot edit `{path}`: the text does not parse"));
        let level = self.level().ok_or_else(error)?;
        let text = patch_text(&self.draft.text, self.document(), path, level, changed)?;
        self.set_text(path, text);
        Ok(())
    }

    /// Replaces the text. Consecutive edits at the same `path` merge into one undo step.
    pub fn set_text(&mut self, path: &Path, text: String) {
        if text == self.draft.text {
            return;
        }
        let before = self.swap_text(text);
        if self.open_step.replace(path.clone()).as_ref() != Some(path) {
            let undo = &mut self.history.undo;
            undo.drain(..undo.len().saturating_sub(MAX_UNDO_STEPS));
            undo.push(before);
        }
        self.history.redo.clear();
    }

    /// Ends the current undo step, as at the end of a drag.
    pub fn end_step(&mut self) {
        self.open_step = None;
    }

    /// Returns whether undo and redo are available, in that order.
    pub fn can_undo_redo(&self) -> [bool; 2] {
        [!self.history.undo.is_empty(), !self.history.redo.is_empty()]
    }

    /// Reverts the last undo step.
    pub fn undo_edit(&mut self) {
        self.end_step();
        if let Some(text) = self.history.undo.pop() {
            let undone = self.swap_text(text);
            self.history.redo.push(undone);
        }
    }

    /// Reapplies the last reverted step.
    pub fn redo_edit(&mut self) {
        self.end_step();
        if let Some(text) = self.history.redo.pop() {
            let before = self.swap_text(text);
            self.history.undo.push(before);
        }
    }

    /// Replaces the text with the file's current contents. Undo restores the previous text.
    pub fn reload_file(&mut self) -> Result<(), Diagnostic> {
        let text = read_file(&self.draft.path)?;
        self.replace_text(text.clone());
        (self.draft.saved, self.clean_text) = (Some(text.clone()), Some(text));
        Ok(())
    }

    /// Replaces the text as one undo step. Increments the revision even if `text` is equal.
    fn replace_text(&mut self, text: String) {
        self.end_step();
        self.set_text(&Path::root(), text);
        self.end_step();
        self.revision += 1;
    }

    /// Saves atomically to `path`. Fails rather than overwrite contents that the session has not
    /// read.
    pub fn save_as(&mut self, path: &FilePath) -> Result<(), Diagnostic> {
        self.draft.path = self.write_file(path)?;
        self.file_name = self.draft.path.display().to_string();
        // A page cannot tell whether a download reached the disk.
        self.draft.saved = (!IS_BROWSER).then(|| self.draft.text.clone());
        self.clean_text = Some(self.swap_text(self.draft.text.clone()));
        Ok(())
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn write_file(&self, path: &FilePath) -> Result<PathBuf, Diagnostic> {
        use crate::content::save::{self, Existing};

        let shown = path.display();
        let failed = |error| Diagnostic::error(format!("cannot save {shown}: {error}"));
        let path = std::path::absolute(path).map_err(failed)?;
        let saved = self.draft.saved.as_ref();
        let existing = match saved.filter(|_| path == self.draft.path) {
            _ if !path.exists() => Existing::Keep,
            Some(known) if *known == read_file(&path)? => Existing::Replace,
            Some(_) => {
                let problem = Diagnostic::error(format!("{shown} has changed on disk; not saved"));
                return Err(problem.with_help("save under another name, or reload it"));
            }
            None => {
                return Err(Diagnostic::error(format!("{shown} exists already"))
                    .with_help("save under another name"));
            }
        };
        save::write_atomic(&path, self.draft.text.as_bytes(), existing).map_err(failed)?;
        Ok(path)
    }

    #[cfg(target_arch = "wasm32")]
    fn write_file(&self, path: &FilePath) -> Result<PathBuf, Diagnostic> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        crate::arena::web::download_text(&name, &self.draft.text);
        Ok(path.into())
    }

    fn swap_text(&mut self, text: String) -> String {
        let before = core::mem::replace(&mut self.draft.text, text);
        (self.file, self.level, self.problems) = parse_draft(&self.draft);
        self.revision += 1;
        before
    }
}

fn read_file(path: &FilePath) -> Result<String, Diagnostic> {
    FileSystem
        .read(path)
        .map_err(|error| Diagnostic::error(format!("cannot read {}: {error}", path.display())))
}

fn parse_draft(draft: &Draft) -> (LevelFile, Option<Level>, Diagnostics) {
    let file = LevelFile::from_text(&draft.path, &draft.text, &FileSystem);
    let (level, problems) = match file.load() {
        Ok(loaded) => (Some(loaded.level), loaded.warnings),
        Err(problems) => (file.document().read().ok(), problems),
    };
    (file, level, problems)
}
