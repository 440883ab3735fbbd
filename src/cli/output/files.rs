//! Output files, and the rules for overwriting existing ones.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

use crate::cli::document;
use crate::content::document::{Diagnostic, Diagnostics};
use crate::content::save::{self, Existing};
use crate::encounter::Replay;

/// A type of file that a command generates and may therefore overwrite.
#[derive(Clone, Copy)]
pub struct FileKind {
    /// Completes "PATH exists and is not ...".
    pub description: &'static str,
    /// Whether an existing, non-empty file may be overwritten, given its first
    /// [`Replay::MAX_BYTES`] bytes.
    pub is_replaceable: fn(&[u8]) -> bool,
}

impl FileKind {
    /// An HTML page from [`document::ReportDocument::render_page`].
    pub const PAGE: Self = Self {
        description: "a report written by fray",
        is_replaceable: document::is_generated_page,
    };

    /// An autopilot replay. A replay with player input cannot be regenerated.
    pub const REPLAY: Self = Self {
        description: "a replay of the autopilot",
        is_replaceable: is_autopilot_replay,
    };
}

fn is_autopilot_replay(contents: &[u8]) -> bool {
    #[derive(serde::Deserialize)]
    #[expect(dead_code, reason = "only the presence and types of the fields matter")]
    struct RequiredFields {
        version: u32,
        level: IgnoredAny,
        seed: u64,
        input: (),
    }
    serde_json::from_slice::<RequiredFields>(contents).is_ok()
}

/// The path of a generated file, validated before the contents are computed.
pub struct OutputFile {
    path: PathBuf,
    kind: FileKind,
}

impl OutputFile {
    /// Fails if `path` is not writable, or is an existing file that is not of `kind`. Creates
    /// nothing.
    pub fn from_checked_path(path: &Path, kind: FileKind) -> Result<Self, Diagnostic> {
        let file = Self {
            path: path.into(),
            kind,
        };
        file.check_replaceable()?;
        check_writable(path)?;
        Ok(file)
    }

    /// Calls [`Self::prepare`] if there is a `path`.
    pub fn prepare_optional_file(
        path: Option<&Path>,
        kind: FileKind,
    ) -> Result<Option<Self>, Diagnostic> {
        path.map(|path| Self::from_checked_path(path, kind))
            .transpose()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes `contents` atomically, unless a file of another kind appeared after
    /// [`Self::prepare`].
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
        self.check_replaceable()?;
        save::write_atomic(&self.path, contents.as_ref(), Existing::Replace)
            .map_err(|error| describe_write_error(&self.path, &error))
    }

    fn check_replaceable(&self) -> Result<(), Diagnostic> {
        if !self.path.is_file() {
            return Ok(());
        }
        let (path, mut contents) = (self.path.display(), Vec::new());
        let limit = Replay::MAX_BYTES as u64;
        let read =
            File::open(&self.path).and_then(|file| file.take(limit).read_to_end(&mut contents));
        let cause = match read {
            Ok(0) => return Ok(()),
            Ok(_) if (self.kind.is_replaceable)(&contents) => return Ok(()),
            Ok(_) => format!("{path} exists and is not {}", self.kind.description),
            Err(error) => format!("{path} exists and cannot be read: {error}"),
        };
        Err(Diagnostic::error(cause).with_help("choose another name, or delete the file first"))
    }
}

/// The `--force` flag of the commands that write user-editable files.
#[derive(clap::Args)]
pub struct Force {
    /// Overwrite existing files
    #[arg(long)]
    force: bool,
}

impl Force {
    /// Writes `text` to `path` atomically, creating the parent directory if necessary.
    pub fn write_file(&self, path: &Path, text: &str) -> Result<(), Diagnostic> {
        let existing = match self.force {
            true => Existing::Replace,
            false => Existing::Keep,
        };
        save::write_atomic(path, text.as_bytes(), existing).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists if path.is_file() => describe_conflict(path),
            _ => describe_write_error(path, &error),
        })
    }

    /// Writes all `files`, or none if a path is not writable or has other contents without
    /// `--force`.
    pub fn write_all(&self, mut files: Vec<(PathBuf, &str)>) -> Result<(), Diagnostics> {
        files.retain(|(path, text)| {
            !(path.is_file() && fs::read(path).is_ok_and(|old| old == text.as_bytes()))
        });
        let mut conflicts = Diagnostics::default();
        for (path, _) in &files {
            if !self.force && path.is_file() {
                conflicts.push(describe_conflict(path));
            } else {
                check_writable(path)?;
            }
        }
        if conflicts.has_errors() {
            return Err(conflicts);
        }
        for (path, text) in files {
            self.write_file(&path, text)?;
        }
        Ok(())
    }
}

fn check_writable(path: &Path) -> Result<(), Diagnostic> {
    save::check_writable(path).map_err(|error| describe_write_error(path, &error))
}

fn describe_write_error(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write {}: {error}", path.display()))
}

fn describe_conflict(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("{} already exists", path.display()))
        .with_help("choose another name, or pass `--force` to replace it")
}
