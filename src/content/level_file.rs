//! Loads and validates a [`Level`] from a file, an embedded name or a string.

use std::path::Path as FilePath;

use super::document::{
    Diagnostic, Diagnostics, Document, EmbeddedLevels, Files, NoFiles, Path, Reader, edit,
    list_embedded_levels, to_title_case, walk_value,
};
use super::validate::IgnoredFields;
use super::{Level, overrides, rule_data, tables, validate};
use crate::combat::{Effect, ExtensionKind, Trigger, TriggerRegistry};
use crate::stats::Condition;

/// A validated level and its warnings.
#[derive(Clone, Debug)]
pub struct LoadedLevel {
    /// The level, with every named entry resolved.
    pub level: Level,
    /// Diagnostics for values that are valid but probably unintended.
    pub warnings: Diagnostics,
}

/// An unvalidated level file with the rule data that it can refer to. Opening never fails:
/// [`load`](Self::load) reports the errors.
#[derive(Clone, Debug)]
pub struct LevelFile {
    document: Document,
    custom_effects: Option<Vec<String>>,
}

impl LevelFile {
    /// Opens `path` in `files`. Pass [`Disk`](super::document::Disk) for the file system.
    pub fn open(path: impl AsRef<FilePath>, files: &dyn Files) -> Self {
        Self::new(rule_data().open(path.as_ref(), files))
    }

    /// Parses `text` as if it were the file at `path` in `files`.
    pub fn from_text(
        path: impl AsRef<FilePath>,
        text: impl Into<String>,
        files: &dyn Files,
    ) -> Self {
        Self::new(rule_data().open_text(path.as_ref(), text, files))
    }

    /// Opens the embedded level called `name`, such as `first_fight`.
    pub fn embedded(name: &str) -> Result<Self, Diagnostic> {
        let names = Level::embedded_names();
        let stem = name.strip_suffix(".ron").unwrap_or(name);
        if names.contains(&stem) {
            return Ok(Self::open(format!("{stem}.ron"), &EmbeddedLevels));
        }
        Err(
            Diagnostic::error(format!("there is no embedded level `{name}`"))
                .with_suggestion(stem, names),
        )
    }

    /// Opens the file at `path_or_name`, with or without `.ron`, or else the embedded level of that
    /// name. A name that ends in `.ron` is always a path.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn find(path_or_name: impl AsRef<FilePath>) -> Result<Self, Diagnostic> {
        use super::document::Disk;

        let path = path_or_name.as_ref();
        let is_file = |path: &FilePath| path.exists() && !path.is_dir();
        let with_extension = path.with_added_extension("ron");
        if !is_file(path) && is_file(&with_extension) {
            return Ok(Self::open(with_extension, &Disk));
        }
        if is_file(path) || path.extension().is_some() || path.components().count() > 1 {
            return Ok(Self::open(path, &Disk));
        }
        let name = path.to_string_lossy();
        let cause = format!("`{name}` is neither a level file nor an embedded level");
        Self::embedded(&name).map_err(|error| Diagnostic {
            help: error.help,
            ..Diagnostic::error(cause)
        })
    }

    fn new(mut document: Document) -> Self {
        let stem = document.files()[0].file_stem().unwrap_or_default();
        let name = edit::quote_string(&to_title_case(&stem.to_string_lossy()));
        let hero = document.get_root().and_then(|root| root.get("hero"));
        let has_field = |field: &str| hero.is_some_and(|hero| hero.get(field).is_some());
        // The default hero's MU stats would otherwise merge with those that the level sets.
        let hero = match (
            has_field("character") || has_field("mu"),
            has_field("adventurer"),
        ) {
            (false, _) => "\"adventurer\"",
            (true, true) => "\"elite_player\"",
            (true, false) => "()",
        };
        document.set_defaults(&format!(
            "(name: {name}, hero: {hero}, arena: (theme: \"courtyard\"))"
        ));
        Self {
            document,
            custom_effects: None,
        }
    }

    /// Returns the parsed document: the text, the table entries and the files that were read.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Overrides the value at `path` with the RON text `value`, like
    /// [`Document::set_override`].
    pub fn set(&mut self, path: &Path, value: &str) -> Result<(), Diagnostics> {
        self.document.set_override(path, value)
    }

    /// Declares the names of the `Custom` effects, events and conditions that the game handles, so
    /// that any other gets a warning. Without this call, such names are not checked.
    pub fn set_custom_effects(&mut self, names: impl IntoIterator<Item = String>) {
        self.custom_effects = Some(names.into_iter().collect());
    }

    /// Returns the level and its warnings, or all diagnostics if any is an error.
    pub fn load(&self) -> Result<LoadedLevel, Diagnostics> {
        let (mut reader, mut ignored) = self.create_reader();
        let level = reader.read_root::<Level>().map(|(mut level, origins)| {
            level.visit_actors_mut(&mut |path, actor| actor.drop_embedded_mu(path, &origins));
            overrides::fill_implied_values(&mut level, &origins);
            validate::validate_value(&level, &origins, &mut ignored, &mut reader);
            level
        });
        reader.finish(level).map(|(level, warnings)| LoadedLevel {
            level,
            warnings: ignored.merge_warnings(warnings),
        })
    }

    /// Returns, for each call of [`set`](Self::set) in order, whether the level uses the value. An
    /// override of an unreferenced entry, or of a field that a higher layer sets, is unused.
    pub fn list_override_usage(&self) -> Vec<bool> {
        let origins = Reader::new(&self.document).read_root::<Level>();
        let overrides = self.document.list_overrides().into_iter();
        let is_used = |node| (origins.as_ref()).is_some_and(|(_, map)| map.uses_node(node));
        overrides.map(is_used).collect()
    }

    /// Returns all errors and warnings of the file, which may be a level or only rule data.
    pub fn collect_diagnostics(&self) -> Diagnostics {
        let checked = if self.document.has_only_tables() {
            let (reader, ignored) = self.create_reader();
            reader
                .finish(Some(()))
                .map(|((), warnings)| ignored.merge_warnings(warnings))
        } else {
            self.load().map(|loaded| loaded.warnings)
        };
        checked.unwrap_or_else(|problems| problems)
    }

    /// Creates a reader and validates the table entries that are not embedded.
    fn create_reader(&self) -> (Reader<'_>, IgnoredFields) {
        let mut reader = Reader::new(&self.document);
        let mut ignored = IgnoredFields::new(&self.document, self.custom_effects.clone());
        tables::check_entries(&mut reader, &mut ignored, |table| {
            self.document.list_custom_names(table)
        });
        (reader, ignored)
    }
}

/// Returns the text of a commented starter level, titled after the file name in `path`.
pub fn create_starter_level(path: &FilePath) -> String {
    let title = to_title_case(&path.file_stem().unwrap_or_default().to_string_lossy());
    include_str!("../../assets/starter.ron").replacen("\"Starter\"", &edit::quote_string(&title), 1)
}

impl Level {
    /// Loads the level at the path, or else the embedded level, that `path_or_name` names.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn load(path_or_name: impl AsRef<FilePath>) -> Result<Self, Diagnostics> {
        Ok(LevelFile::find(path_or_name)?.load()?.level)
    }

    /// Loads the embedded level called `name`.
    pub fn embedded(name: &str) -> Result<Self, Diagnostics> {
        Ok(LevelFile::embedded(name)?.load()?.level)
    }

    /// Returns the names of the embedded levels, in alphabetical order.
    pub fn embedded_names() -> Vec<&'static str> {
        let levels = list_embedded_levels().into_iter();
        levels.map(|(name, _)| name).collect()
    }

    /// Loads a level from `text`, which can refer to the embedded rule data but has no includes.
    pub fn from_ron(text: &str) -> Result<Self, Diagnostics> {
        let file = LevelFile::from_text("untitled.ron", text, &NoFiles);
        Ok(file.load()?.level)
    }

    /// Checks the level's `Custom` events, conditions and effects against those that the game has
    /// registered. Returns an error for each unregistered name, prefixed with its path.
    pub fn check_extensions(&self, registry: &TriggerRegistry) -> Result<(), Diagnostics> {
        let mut problems = Diagnostics::default();
        walk_value(self, &mut |path, part, _| {
            let (kind, subject, name) = if let Some(Trigger::Custom(name)) = part.try_downcast_ref()
            {
                (ExtensionKind::Event, "event", name.as_str())
            } else if let Some(Condition::Custom(name)) = part.try_downcast_ref() {
                (ExtensionKind::Condition, "condition", name.as_str())
            } else if let Some(Effect::Custom(custom)) = part.try_downcast_ref() {
                (ExtensionKind::Effect, "effect", &*custom.name)
            } else {
                return;
            };
            let known = registry.iter().filter(|known| known.0 == kind);
            let known = Vec::from_iter(known.map(|known| known.1.as_str()));
            if !known.contains(&name) {
                let cause = format!("{path}: the game has registered no {subject} `{name}`");
                problems.push(Diagnostic::error(cause).with_suggestion(name, known));
            }
        });
        problems.is_empty().then_some(()).ok_or(problems)
    }

    /// Validates a level that has no file, such as a replay's. Returns its warnings, or all
    /// diagnostics if any is an error.
    pub fn validate_level(&self) -> Result<Diagnostics, Diagnostics> {
        let problems = validate::validate_level(self);
        if problems.has_errors() {
            return Err(problems);
        }
        Ok(problems)
    }
}
