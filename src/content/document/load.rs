//! Loads a file's rules directory, then its includes, then the file itself.

use std::collections::BTreeSet;
use std::path::{Component, Path as FilePath, PathBuf};
use std::sync::Arc;

use super::files::create_read_error;
use super::inherit::get_parent;
use super::layers::INCLUDE;
use super::{
    Diagnostic, Document, Entry, Files, MAX_FILE_BYTES, Node, RULES_DIRECTORY, SourceFile, Span,
};

/// The maximum file count and total size of a level with its dependencies.
const MAX_FILES: usize = 256;
const MAX_TOTAL_BYTES: usize = 2 * MAX_FILE_BYTES;

impl Document {
    /// Reads the file at `path` from `files`, and opens it on top of this document's tables.
    pub fn open(&self, path: &FilePath, files: &dyn Files) -> Self {
        match files.read(path) {
            Ok(text) => self.open_text(path, text, files),
            Err(error) => {
                let mut document = self.clone_tables(path);
                document.report_fatal(create_read_error(path, &error));
                document
            }
        }
    }

    /// Opens `text` as the file at `path` on top of this document's tables. `files` supplies its
    /// includes and rules directory.
    pub fn open_text(&self, path: &FilePath, text: impl Into<String>, files: &dyn Files) -> Self {
        let path = &normalize_path(path);
        let source = Arc::new(SourceFile::new(path.display().to_string(), text));
        let mut loader = Loader {
            document: self.clone_tables(path),
            files,
            seen: BTreeSet::new(),
            including: Vec::new(),
            byte_count: source.get_text().len(),
        };
        loader.add_rules_directory(path);
        let root = loader.add_file(path, &source);
        let mut document = loader.document;
        document.roots.extend(root);
        document.source = Some(source);
        document
    }

    fn clone_tables(&self, path: &FilePath) -> Self {
        Self {
            roots: Vec::new(),
            defaults: None,
            source: None,
            files: vec![path.into()],
            ..self.clone()
        }
    }
}

/// Removes `.` and, where possible, `..` from `path`, so that each file has one name.
fn normalize_path(path: &FilePath) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if clean.file_name().is_some() => drop(clean.pop()),
            _ => clean.push(part),
        }
    }
    clean
}

/// Returns whether the file equals an embedded rule file, which is already in the tables.
fn is_embedded(path: &FilePath, text: &str) -> bool {
    let name = path.file_stem().and_then(|stem| stem.to_str());
    name.is_some_and(|name| super::list_embedded_rules().contains(&(name, text)))
}

fn get_directory(path: &FilePath) -> &FilePath {
    path.parent().unwrap_or(FilePath::new(""))
}

struct Loader<'a> {
    document: Document,
    files: &'a dyn Files,
    seen: BTreeSet<PathBuf>,
    /// The files whose includes are being read, outermost first.
    including: Vec<PathBuf>,
    /// The size of the opened file and of those read so far.
    byte_count: usize,
}

impl Loader<'_> {
    fn add_rules_directory(&mut self, opened: &FilePath) {
        let parent = get_directory(opened);
        // A file in the rules directory can refer to the entries of its siblings.
        let directory = if parent.ends_with(RULES_DIRECTORY) {
            parent.into()
        } else {
            parent.join(RULES_DIRECTORY)
        };
        self.document.files.push(directory.clone());
        self.seen.insert(opened.into());
        let listed = self.files.list_files(&directory);
        for path in &listed {
            self.include_file(path.clone(), None);
        }
        self.warn_about_duplicates(&listed);
    }

    /// Warns about entries that two of `paths` define, since only file name order decides between
    /// them.
    fn warn_about_duplicates(&mut self, paths: &[PathBuf]) {
        let listed = |entry: &Entry| paths.iter().any(|path| path == entry.key.span.file.name());
        let tables = self.document.tables.values();
        let definitions = tables.flat_map(|entries| entries.0.values());
        for [lower, upper] in definitions.flat_map(|layers| layers.array_windows()) {
            let extends = get_parent(&upper.value).and_then(Node::as_text) == Some(&upper.name);
            if listed(lower) && listed(upper) && !extends {
                let (name, span) = (&lower.name, &upper.key.span);
                let cause = format!("`{name}` is unused: the definition at {span} replaces it");
                let warning = Diagnostic::warning(cause).with_help("keep one of them");
                self.document
                    .problems
                    .push(warning.with_span(&lower.key.span));
            }
        }
    }

    /// Adds the tables of the includes of `source`, then its own, and returns its root.
    fn add_file(&mut self, path: &FilePath, source: &Arc<SourceFile>) -> Option<Node> {
        let root = self.document.parse_file(source)?;
        self.including.push(path.into());
        if let Some(include) = root.get(INCLUDE) {
            for item in include.as_items().unwrap_or(std::slice::from_ref(include)) {
                if let Some(name) = item.as_text() {
                    let included = get_directory(path).join(name.replace('\\', "/"));
                    self.include_file(normalize_path(&included), Some(&item.span));
                } else {
                    self.document
                        .report_fatal(item.create_type_error("a file name in quotes"));
                }
            }
        }
        self.including.pop();
        self.document.add_tables(&root);
        Some(root)
    }

    fn include_file(&mut self, path: PathBuf, named_at: Option<&Span>) {
        match self.read_source(&path) {
            Ok(None) => {}
            Ok(Some(source)) => {
                if let Some(root) = self.add_file(&path, &source) {
                    self.document.expect_only_tables(&root);
                }
            }
            Err(problem) => self.document.report_fatal(Diagnostic {
                span: named_at.cloned(),
                ..problem
            }),
        }
    }

    /// Reads the file at `path`, or returns `None` if its tables are already loaded.
    fn read_source(&mut self, path: &FilePath) -> Result<Option<Arc<SourceFile>>, Diagnostic> {
        if let Some(start) = self.including.iter().position(|outer| outer == path) {
            let cycle = self.including[start..].iter().map(PathBuf::as_path);
            let names = Vec::from_iter(cycle.chain([path]).map(FilePath::to_string_lossy));
            let cause = format!("`include` has a cycle: {}", names.join(" -> "));
            return Err(Diagnostic::error(cause));
        }
        // The file that exceeded a limit has reported it, so the rest are skipped.
        if self.check_limits().is_err() || !self.seen.insert(path.into()) {
            return Ok(None);
        }
        self.check_limits()?;
        self.document.files.push(path.into());
        let text = self.files.read(path).map_err(|error| {
            let siblings = self.files.list_files(get_directory(path));
            let names = siblings
                .iter()
                .filter_map(|path| path.file_name()?.to_str());
            let requested = path.file_name().unwrap_or_default().to_string_lossy();
            let problem = create_read_error(path, &error);
            match super::find_similar_name(&requested, names).filter(|name| *name != requested) {
                Some(name) => problem.with_help(format!("did you mean `{name}`?")),
                None => problem,
            }
        })?;
        if get_directory(path).ends_with(RULES_DIRECTORY) && is_embedded(path, &text) {
            return Ok(None);
        }
        self.byte_count += text.len();
        self.check_limits()?;
        let source = SourceFile::new(path.to_string_lossy(), text);
        Ok(Some(Arc::new(source)))
    }

    fn check_limits(&self) -> Result<(), Diagnostic> {
        let limit = if self.seen.len() > MAX_FILES {
            format!("{MAX_FILES} files")
        } else if self.byte_count > MAX_TOTAL_BYTES {
            format!("{} MiB", MAX_TOTAL_BYTES >> 20)
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(format!(
            "with its includes and `{RULES_DIRECTORY}` directory, this level exceeds the limit of {limit}"
        )))
    }
}
