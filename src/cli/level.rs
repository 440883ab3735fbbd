//! Loading a command's level with the overrides from its flags.

use std::str::FromStr;

use super::context::HistoryOptions;
use crate::balance::history::TableSource;
use crate::content::document::{Diagnostic, Diagnostics, Path};
use crate::content::{Level, LevelFile, TABLES};

/// An override of one level value, written as `PATH=VALUE`.
#[derive(Clone)]
pub struct Setting {
    pub path: Path,
    pub value: String,
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=');
        let (path, value) = parts
            .filter(|(path, value)| !path.trim().is_empty() && !value.trim().is_empty())
            .ok_or("expected PATH=VALUE, such as `hero.level=30`")?;
        let path = path
            .parse::<Path>()
            .map_err(|error| format!("{}; {}", error.cause, error.help.unwrap_or_default()))?;
        Ok(Self {
            path,
            value: value.trim().into(),
        })
    }
}

impl std::fmt::Display for Setting {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}={}", self.path, self.value)
    }
}

impl Setting {
    /// Returns a warning that this setting, passed with `flag` such as `--set`, has no effect.
    pub fn describe_unused_override(&self, flag: &str) -> Diagnostic {
        let first_step = self.path.0.first().map(|step| step.to_name());
        let help = match &*first_step.unwrap_or_default() {
            field @ ("include" | "version") => {
                format!("`{field}` is read when the file is opened, so change it in the file")
            }
            table if TABLES.iter().any(|known| known.name == table) => format!(
                "the level does not use this entry of `{table}`, or sets the same field wherever it does"
            ),
            _ => "a later `--set`, `--vs-set` or `--sweep` replaces this value".into(),
        };
        let cause = format!(
            "`{flag} {}` has no effect: the level does not use this value",
            self.path
        );
        Diagnostic::warning(cause).with_help(help)
    }

    fn apply_to_file(&self, file: &mut LevelFile) -> Result<(), Diagnostics> {
        // Shells strip quotes, so quote a bare word if it is valid only as a string.
        let is_word = self.value.starts_with(char::is_alphabetic)
            && (self.value.chars()).all(|c| c.is_alphanumeric() || c == '_' || c == ' ');
        let is_valid = |value: &str| {
            let mut candidate = file.clone();
            candidate.set(&self.path, value).is_ok() && candidate.load().is_ok()
        };
        let quoted = format!("\"{}\"", self.value);
        let is_name = is_word && !is_valid(&self.value) && is_valid(&quoted);
        file.set(&self.path, if is_name { &quoted } else { &self.value })
    }
}

/// The arguments that select a level.
#[derive(clap::Args)]
pub struct LevelArgs {
    /// A level file, or the name of an embedded level
    pub level: String,
    /// Override a value, such as `hero.level=30` or `waves[0].spawns[0].count=5`
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<Setting>,
    #[command(flatten)]
    history: HistoryOptions,
}

/// A validated level with its settings applied.
pub struct ConfiguredLevel {
    pub level: Level,
    pub warnings: Diagnostics,
    /// For each setting, in order, whether it affects the level.
    pub is_used: Vec<bool>,
    /// The source of the balance table, if the level has class characters.
    pub table_source: Option<TableSource>,
}

fn apply_settings(file: &LevelFile, settings: &[&Setting]) -> Result<LevelFile, Diagnostics> {
    let mut file = file.clone();
    file.set_custom_effects([]);
    for setting in settings {
        setting.apply_to_file(&mut file)?;
    }
    Ok(file)
}

impl LevelArgs {
    /// Applies `--set` and then `extra_settings` to `file`, validates the level and applies the
    /// active balance table.
    pub fn load_level(
        &self,
        file: &LevelFile,
        extra_settings: &[Setting],
    ) -> Result<ConfiguredLevel, Diagnostics> {
        let settings: Vec<&Setting> = self.set.iter().chain(extra_settings).collect();
        let overridden = apply_settings(file, &settings)?;
        let mut loaded = overridden.load()?;
        // `like` is not a field of the level, so only a comparison detects its effect.
        let changes_level = |index: usize| {
            let mut others = settings.clone();
            others.remove(index);
            let without = apply_settings(file, &others).and_then(|file| file.load());
            !without.is_ok_and(|without| without.level == loaded.level)
        };
        let usage = overridden.list_override_usage().into_iter().enumerate();
        let is_used = usage
            .map(|(index, is_read)| is_read || changes_level(index))
            .collect();
        let path = &file.document().files()[0];
        let table_source = self.history.apply_to_level(&mut loaded.level, path)?;
        Ok(ConfiguredLevel {
            level: loaded.level,
            warnings: loaded.warnings,
            is_used,
            table_source,
        })
    }

    /// Returns a warning for each `--set` that affects none of `levels`, which [`Self::load_level`]
    /// loaded.
    pub fn list_unused_warnings(&self, levels: &[ConfiguredLevel]) -> Vec<Diagnostic> {
        let settings = self.set.iter().enumerate();
        settings
            .filter(|(index, _)| !levels.iter().any(|level| level.is_used[*index]))
            .map(|(_, setting)| setting.describe_unused_override("--set"))
            .collect()
    }
}
