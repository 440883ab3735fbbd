//! `fray completions`.

use std::process::ExitCode;

use clap_complete::Shell;

use super::output::{self, CommandResult};

/// Print a shell completion script
///
/// For bash, add `source <(fray completions bash)` to ~/.bashrc.
#[derive(clap::Args)]
pub struct Args {
    /// The target shell
    shell: Shell,
}

pub fn print_completions(args: Args, mut command: clap::Command) -> CommandResult {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "fray", &mut script);
    output::print_line(String::from_utf8_lossy(&script))?;
    Ok(ExitCode::SUCCESS)
}
