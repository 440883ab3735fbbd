//! `fray export`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::output::{self, CommandResult, Force, format_count};
use crate::content::document::{RULES_DIRECTORY, list_embedded_levels, list_embedded_rules};

/// Export the embedded levels and rule data for editing
///
/// Writes the levels to DIR and the rule data to DIR/rules, which overrides the embedded data for
/// every level in DIR.
#[derive(clap::Args)]
pub struct Args {
    /// The output directory
    dir: PathBuf,
    #[command(flatten)]
    force: Force,
}

pub fn run_export(args: Args) -> CommandResult {
    let (levels, rules) = (list_embedded_levels(), list_embedded_rules());
    let rules_directory = args.dir.join(RULES_DIRECTORY);
    let mut files = Vec::new();
    for (directory, entries) in [(&args.dir, &levels), (&rules_directory, &rules)] {
        for (name, text) in entries {
            files.push((directory.join(format!("{name}.ron")), *text));
        }
    }
    args.force.write_all(files)?;
    output::print_line(format!(
        "Wrote {} to {} and {} to {}.",
        format_count(levels.len(), "level"),
        args.dir.display(),
        format_count(rules.len(), "rule file"),
        rules_directory.display(),
    ))?;
    Ok(ExitCode::SUCCESS)
}
