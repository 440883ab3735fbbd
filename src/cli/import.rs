//! `fray import`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::output::{self, CommandResult, Force, format_count};
use crate::content::document::{Diagnostic, Diagnostics, Disk, Severity};
use crate::content::import::{EXTENSIONS, Imported, Importer};

/// EliteMobs' boss directory. A boss can reference any file under it.
const BOSS_DIRECTORY: &str = "custombosses";
/// The search depth for the files that a single boss references, outside [`BOSS_DIRECTORY`].
const SEARCH_DEPTH: usize = 2;

/// Convert EliteMobs custom bosses to playable levels
///
/// Follows phases and reinforcements, and lists every setting that cannot be converted. For a
/// directory, each boss that no other boss references becomes a level.
#[derive(clap::Args)]
pub struct Args {
    /// Boss files, or directories to search for boss files
    #[arg(required = true, value_name = "BOSS.yml")]
    paths: Vec<PathBuf>,
    /// The output level file, or a directory for levels named after the boss files
    #[arg(short, long, value_name = "LEVEL.ron", default_value = ".")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
}

pub fn run_import(args: Args) -> CommandResult {
    let mut diagnostics = Diagnostics::default();
    let mut levels = Vec::new();
    for path in &args.paths {
        levels.extend(import_path(path, &mut diagnostics));
    }
    let files = match choose_output_paths(&args.output, &levels) {
        Ok(files) => files,
        Err(error) => {
            diagnostics.push(error);
            return Err(diagnostics);
        }
    };
    diagnostics.extend(levels.iter().flat_map(|(_, level)| level.notes.clone()));
    let texts = levels.iter().map(|(_, level)| &*level.text);
    args.force
        .write_all(files.iter().cloned().zip(texts).collect())?;

    // Print errors last and separately, so that warnings cannot hide them.
    let is_error = |diagnostic: &Diagnostic| diagnostic.severity == Severity::Error;
    let (errors, notes): (Diagnostics, Diagnostics) =
        diagnostics.into_sorted().into_iter().partition(is_error);
    output::print_diagnostics(&notes);
    output::print_diagnostics(&errors);
    for (file, (source, level)) in files.iter().zip(&levels) {
        let notes = format_count(level.notes.len(), "note");
        let (file, source) = (file.display(), source.display());
        output::print_line(format!("Wrote {file} from {source}, with {notes}."))?;
    }
    Ok(output::to_exit_code(errors.is_empty()))
}

/// Imports a boss file, or every boss file in a directory. Returns each level with its source path.
fn import_path(path: &Path, diagnostics: &mut Diagnostics) -> Vec<(PathBuf, Imported)> {
    let (directory, depth) = match path.is_dir() {
        true => (path, usize::MAX),
        false => (path.parent().unwrap_or(path), SEARCH_DEPTH),
    };
    let mut known = Disk::find_files(directory, EXTENSIONS, depth);
    let sources = match path.is_dir() {
        true => known.clone(),
        false => vec![path.to_owned()],
    };
    if sources.is_empty() {
        let cause = format!("there are no .yml files in {}", path.display());
        diagnostics.push(Diagnostic::error(cause));
    }
    let absolute = directory.join(".").canonicalize().unwrap_or_default();
    if let Some(root) = (absolute.ancestors()).find(|path| path.ends_with(BOSS_DIRECTORY)) {
        let names: BTreeSet<_> = known.iter().map(|path| path.file_name()).collect();
        let mut others = Disk::find_files(root, EXTENSIONS, usize::MAX);
        others.retain(|path| !names.contains(&path.file_name()));
        known.extend(others);
    }

    let mut importer = Importer::new(&Disk, known);
    let mut levels = Vec::new();
    for source in sources {
        match importer.import(&source) {
            Ok(level) => levels.push((source, level)),
            Err(errors) => diagnostics.extend(errors),
        }
    }
    remove_nested_bosses(levels)
}

/// Removes each boss that is part of another retained level.
fn remove_nested_bosses(mut levels: Vec<(PathBuf, Imported)>) -> Vec<(PathBuf, Imported)> {
    let parts = levels.iter().flat_map(|(_, level)| &level.parts);
    let referenced: BTreeSet<PathBuf> = parts.cloned().collect();
    // In a reference cycle, the first boss is retained.
    levels.sort_by_key(|(source, _)| referenced.contains(source));
    let mut covered = BTreeSet::new();
    levels.retain(|(source, level)| {
        let is_kept = !covered.contains(source);
        if is_kept {
            covered.extend(level.parts.iter().cloned());
        }
        is_kept
    });
    levels
}

fn choose_output_paths(
    output: &Path,
    levels: &[(PathBuf, Imported)],
) -> Result<Vec<PathBuf>, Diagnostic> {
    if output.extension().is_some() && !output.is_dir() {
        if levels.len() > 1 {
            let (path, count) = (output.display(), levels.len());
            let cause = format!("`--output` is the file {path}, but there are {count} levels");
            return Err(Diagnostic::error(cause).with_help("pass a directory to `--output`"));
        }
        return Ok(levels.iter().map(|_| output.to_owned()).collect());
    }
    let mut used_names = BTreeSet::new();
    let unique = |(source, _): &(PathBuf, Imported)| {
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        let mut name = stem.to_string();
        let mut number = 1;
        while !used_names.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        output.join(format!("{name}.ron"))
    };
    Ok(levels.iter().map(unique).collect())
}
