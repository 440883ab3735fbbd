//! `fray new`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::output::{self, CommandResult, Force};
use crate::content::create_starter_level;

/// Create a commented starter level
#[derive(clap::Args)]
pub struct Args {
    /// The output file
    #[arg(value_name = "LEVEL.ron")]
    path: PathBuf,
    #[command(flatten)]
    force: Force,
}

pub fn run_new(Args { mut path, force }: Args) -> CommandResult {
    if path.extension().is_none() {
        path.set_extension("ron");
    }
    force.write_file(&path, &create_starter_level(&path))?;
    let name = path.display();
    output::print_line(format!(
        "Wrote {name}. Edit it, then try `fray check`, `fray sim` and `fray play` on it."
    ))?;
    Ok(ExitCode::SUCCESS)
}
