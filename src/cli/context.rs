//! Loading a command's lab and balance history.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::output;
use crate::balance::Lab;
use crate::balance::history::{ActiveTable, History, Store, TableSource};

use crate::content::class::AdjustmentTable;
use crate::content::document::{Diagnostic, Diagnostics, Disk, RULES_DIRECTORY};
use crate::content::{Level, save};

/// The `--history` flag.
#[derive(clap::Args, Clone, Default)]
pub struct HistoryFile {
    /// The history of reports and tuning rounds [default: balance-history.json next to the lab or
    /// level, otherwise the arena's history]
    #[arg(long, value_name = "FILE", global = true)]
    history: Option<PathBuf>,
}

/// The flags that select a level's balance table.
#[derive(clap::Args, Clone, Default)]
pub struct HistoryOptions {
    #[command(flatten)]
    file: HistoryFile,
    /// Use the balance table of the rule data instead of the history's active version
    #[arg(long, conflicts_with = "history")]
    no_history: bool,
    #[arg(skip)]
    table: OnceLock<Result<ActiveTable, String>>,
}

impl HistoryOptions {
    /// Applies the active table to `level`, which was read from `level_path`, and returns the
    /// table's source. The history is read once, and only if `level` has a class character.
    pub fn apply_to_level(
        &self,
        level: &mut Level,
        level_path: &Path,
    ) -> Result<Option<TableSource>, Diagnostic> {
        let rule_data_source = ActiveTable::default().apply_to_level(level);
        if self.no_history || rule_data_source.is_none() {
            return Ok(rule_data_source);
        }
        match self.table.get_or_init(|| self.load_table(level_path)) {
            Ok(table) => Ok(table.apply_to_level(level)),
            Err(cause) => Err(Diagnostic::error(cause)
                .with_help("`--no-history` uses the balance table of the rule data")),
        }
    }

    fn load_table(&self, level_path: &Path) -> Result<ActiveTable, String> {
        let table_beside = match &self.file.history {
            Some(path) if !path.exists() => {
                return Err(format!(
                    "`--history` file {} does not exist",
                    path.display()
                ));
            }
            Some(_) => None,
            None => ActiveTable::load_beside(level_path).map_err(|error| error.to_string())?,
        };
        match (table_beside, self.file.open_store(None)) {
            (None, Ok(store)) => {
                let history = store.load().map_err(|error| error.to_string())?;
                Ok(ActiveTable::new(&history, &store))
            }
            (table, _) => Ok(table.unwrap_or_default()),
        }
    }
}

/// A lab that uses the active table of its history.
pub struct LabContext {
    pub lab: Lab,
    /// The table in the rule data.
    pub rules: AdjustmentTable,
    pub history: History,
    pub store: Store,
}

impl HistoryFile {
    /// Opens `--history`, or else the history next to `lab`, or else the arena's.
    pub fn open_store(&self, lab: Option<&Path>) -> Result<Store, Diagnostic> {
        let directory = match lab {
            Some(path) if path.is_dir() && !path.ends_with(RULES_DIRECTORY) => Some(path.into()),
            Some(path) => path.parent().map(PathBuf::from),
            None => save::find_user_directory(),
        };
        let default_path = directory.map(|directory| directory.join(Store::FILE_NAME));
        let path = self.history.clone().or(default_path);
        let error = Diagnostic::error("cannot find the user's data directory");
        path.map(Store::at)
            .ok_or_else(|| error.with_help("pass `--history FILE`"))
    }
}

impl LabContext {
    /// Loads `lab`, or the standard lab, and the history in `store`. Prints the lab's warnings.
    pub fn open(lab: Option<&Path>, store: Store) -> Result<Self, Diagnostics> {
        let (mut lab, warnings) = match lab {
            None => (Lab::standard(), Diagnostics::default()),
            Some(directory) if directory.is_dir() => Lab::in_directory(directory, &Disk)?,
            Some(file) => Lab::open(file, &Disk)?,
        };
        output::print_diagnostics(&warnings);
        let history = store.load().map_err(Diagnostic::error)?;
        let rules = lab.table.clone();
        lab.table = history.get_active_table(&rules).clone();
        Ok(Self {
            lab,
            rules,
            history,
            store,
        })
    }

    /// Returns the source of the active table.
    pub fn get_table_source(&self) -> TableSource {
        TableSource::new(&self.history, &self.store, &self.rules)
    }

    /// Adds the archived entries and reports to `history`.
    pub fn load_archives(&mut self) -> Result<(), Diagnostic> {
        if !self.history.archives().is_empty() {
            self.history = self.store.load_with_archives().map_err(Diagnostic::error)?;
        }
        Ok(())
    }
}
