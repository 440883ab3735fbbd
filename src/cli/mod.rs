//! The `fray` commands.
//!
//! Results go to standard output, progress and diagnostics to standard error. The exit status is 0
//! on success, 1 for invalid input or a missed goal, and 2 for a usage error.

mod arena_args;
mod balance;
mod check;
mod completions;
#[cfg(all(windows, feature = "arena"))]
mod console;
mod context;

mod explain;
mod export;
mod format;
mod history;
mod import;
#[cfg(feature = "arena")]
mod launch;
mod level;
mod new;
mod output;

mod document;
mod progress;
mod report;
mod sim;
mod table_file;
mod tune;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::content::document::escape_controls;

/// An arena game, with tools to design and balance its fights. Without a command, opens the arena.
#[derive(Parser)]
#[command(name = "fray", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

// Each command's help is the doc comment of its `Args`.
#[derive(Subcommand)]
#[cfg_attr(not(feature = "arena"), allow(dead_code))]
enum Command {
    Play(arena_args::PlayArgs),
    New(new::Args),
    Edit(arena_args::EditArgs),
    Check(check::Args),
    Sim(Box<sim::Args>),
    Explain(explain::Args),
    Balance(balance::Args),
    Tune(tune::Args),
    Report(report::Args),
    History(history::Args),
    Export(export::Args),
    Import(import::Args),
    Completions(completions::Args),
}

/// Parses the process arguments, runs the selected command and returns its exit status.
pub fn run_command() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return report_usage(&error),
    };
    let result = match cli.command {
        #[cfg(feature = "arena")]
        None => launch::run_arena(Default::default()),
        #[cfg(feature = "arena")]
        Some(Command::Play(args)) => launch::run_play(args),
        #[cfg(feature = "arena")]
        Some(Command::Edit(args)) => launch::run_edit(args),
        #[cfg(not(feature = "arena"))]
        None | Some(Command::Play(_) | Command::Edit(_)) => {
            let cause = "this `fray` was built without the arena";
            let help = "enable the default `arena` feature; `fray --help` lists the other commands";
            Err(crate::content::Diagnostic::error(cause)
                .with_help(help)
                .into())
        }
        Some(Command::Check(args)) => check::run_check(args),

        Some(Command::New(args)) => new::run_new(args),
        Some(Command::Import(args)) => import::run_import(args),
        Some(Command::Balance(args)) => balance::run_balance(args),
        Some(Command::Tune(args)) => tune::run_tune(args),
        Some(Command::Report(args)) => report::run_report(args),
        Some(Command::History(args)) => history::run_history(args),
        Some(Command::Sim(args)) => sim::run_sim(*args),
        Some(Command::Explain(args)) => explain::run_explain(args),
        Some(Command::Export(args)) => export::run_export(args),
        Some(Command::Completions(args)) => completions::print_completions(args, Cli::command()),
    };
    result.unwrap_or_else(|diagnostics| {
        output::print_diagnostics(&diagnostics);
        ExitCode::FAILURE
    })
}

/// Prints a usage error, the help or the version.
fn report_usage(error: &clap::Error) -> ExitCode {
    let has_controls = std::env::args_os().any(|argument| {
        let argument = argument.to_string_lossy();
        escape_controls(&argument, &[]) != argument
    });
    // clap echoes arguments unescaped, and a shell glob can pass any file name.
    if !(has_controls && error.use_stderr()) {
        error.exit();
    }
    output::print_note(error.render().to_string().trim_end());
    ExitCode::from(2)
}
