//! `fray check`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::output::{self, CommandResult, format_count};
use crate::balance::Lab;
use crate::content::LevelFile;
use crate::content::document::{Diagnostic, Diagnostics, Disk, Severity};

/// Validate levels, labs and rule data
///
/// Reports each error and warning with its file, line and column. The exit status is 1 if there is
/// an error.
#[derive(clap::Args)]
pub struct Args {
    /// Files, directories to search for .ron files, or names of embedded levels
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Treat warnings as errors
    #[arg(long)]
    strict: bool,
    /// Accept this `Custom` bonus effect, which your game implements
    #[arg(long, value_name = "NAME")]
    custom_effect: Vec<String>,
}

pub fn run_check(args: Args) -> CommandResult {
    let mut diagnostics = Diagnostics::default();
    let mut files = Vec::new();
    for path in &args.paths {
        if !path.is_dir() {
            match LevelFile::find(path) {
                Ok(file) => files.push(file),
                Err(error) => diagnostics.push(error),
            }
            continue;
        }
        let paths = Disk::find_files(path, &["ron"], usize::MAX);
        if paths.is_empty() {
            let cause = format!("there are no .ron files in {}", path.display());
            diagnostics.push(Diagnostic::error(cause));
        }
        files.extend(paths.iter().map(|path| LevelFile::open(path, &Disk)));
    }
    // Check rule data through the files that load it, if any, because it may reference their names.
    files.sort_by_key(|file| file.document().has_only_tables());
    let mut covered = BTreeSet::new();
    for file in &mut files {
        file.set_custom_effects(args.custom_effect.iter().cloned());
        let document = file.document();
        if !(document.has_only_tables() && covered.contains(&document.files()[0])) {
            let lab_diagnostics = Lab::check_document(document);
            diagnostics.extend(lab_diagnostics.unwrap_or_else(|| file.collect_diagnostics()));
            covered.extend(document.files());
        }
    }
    let diagnostics = diagnostics.into_sorted();
    output::print_diagnostics(&diagnostics);
    let errors = diagnostics.count_by_severity(Severity::Error);
    let warnings = diagnostics.count_by_severity(Severity::Warning);
    output::print_line(format!(
        "Checked {}: {}, {}.",
        format_count(files.len(), "file"),
        format_count(errors, "error"),
        format_count(warnings, "warning"),
    ))?;
    let failed = errors > 0 || (args.strict && warnings > 0);
    Ok(output::to_exit_code(!failed))
}
