//! The active adjustment table, and its application to the class characters of a level.

use std::fmt;

use serde::Serialize;

use super::{History, Store};
use crate::content::{Actor, Level, class::AdjustmentTable, document::Path};

/// The active balance table, for application to levels. The default changes nothing.
///
/// ```
/// use bevy_fray::{balance::history::{ActiveTable, Store}, content::Level};
///
/// let store = Store::in_memory();
/// let table = ActiveTable::new(&store.load()?, &store);
/// let mut level = Level::from_ron(r#"(hero: "elf", survive: true)"#).unwrap();
/// let source = table.apply_to_level(&mut level).unwrap();
/// assert_eq!(source.to_string(), "Balance table: as in the rule data.");
/// # Ok::<_, bevy_fray::balance::history::StoreError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ActiveTable {
    pub(in crate::balance) table: AdjustmentTable,
    pub(in crate::balance) source: TableSource,
    /// The tables that `table` replaces. A character with any other table keeps it.
    pub(in crate::balance) replaces: Vec<AdjustmentTable>,
}

/// Identifies the table that a result was computed with. It displays as one line of output.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct TableSource {
    /// The version in the history, or `None` for the table in the rule data.
    pub version: Option<usize>,
    /// The location of the history that has `version`.
    pub history: Option<String>,
}

impl TableSource {
    /// Identifies the table that is active in `history`, read from `store`, given the rule data's
    /// table `rules`.
    pub fn new(history: &History, store: &Store, rules: &AdjustmentTable) -> Self {
        let version = history.find_active_entry(rules).map(|entry| entry.number);
        Self {
            version,
            history: version.map(|_| store.get_location()),
        }
    }

    /// Returns this source without the history's location, for players and published pages.
    pub fn without_path(&self) -> Self {
        Self {
            version: self.version,
            history: None,
        }
    }
}

impl fmt::Display for TableSource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.version, &self.history) {
            (None, _) => f.write_str("Balance table: as in the rule data."),
            (Some(version), None) => write!(f, "Balance table: version {version}."),
            (Some(version), Some(history)) => {
                write!(f, "Balance table: version {version}, from {history}.")
            }
        }
    }
}

impl ActiveTable {
    /// Takes the latest version of `history`, read from `store`, as the replacement of the
    /// history's baseline table.
    pub fn new(history: &History, store: &Store) -> Self {
        let Some(baseline) = history.get_version_table(history.baseline) else {
            return Self::default();
        };
        Self {
            table: history.get_active_table(baseline).clone(),
            source: TableSource::new(history, store, baseline),
            replaces: vec![baseline.clone()],
        }
    }

    /// Loads the table of the history in the directory of `level_path`, where `fray tune` stores
    /// it. Returns `None` if there is no history or it has no version.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn load_beside(level_path: &std::path::Path) -> Result<Option<Self>, super::StoreError> {
        if !level_path.is_file() {
            return Ok(None);
        }
        let store = Store::at(level_path.with_file_name(Store::FILE_NAME));
        let table = Self::new(&store.load()?, &store);
        Ok(table.source.version.is_some().then_some(table))
    }

    /// Applies the table to every class character of `level`, summons included, that has no custom
    /// table. Returns the table's source, or `None` if `level` has no class character.
    pub fn apply_to_level(&self, level: &mut Level) -> Option<TableSource> {
        let mut source = None;
        level.visit_actors_mut(&mut |_, actor| self.apply_to_character(actor, &mut source));
        source
    }

    /// Applies the table to `actor` and its summons, except those with a custom table, and returns
    /// its source. Call it before [`Actor::expanded`].
    pub fn apply_to_actor(&self, actor: &mut Actor) -> Option<TableSource> {
        let mut source = None;
        actor.visit_actors_mut(&Path::root(), &mut |_, actor| {
            self.apply_to_character(actor, &mut source)
        });
        source
    }

    /// Sets `source` to this table's source if the character ends up with this table.
    fn apply_to_character(&self, actor: &mut Actor, source: &mut Option<TableSource>) {
        let Some(character) = &mut actor.character else {
            return;
        };
        if self.replaces.contains(&character.adjustments) {
            character.adjustments = self.table.clone();
        }
        if character.adjustments == self.table {
            *source = Some(self.source.clone());
        }
        source.get_or_insert_default();
    }
}
