//! Terminal and file output shared by all commands.

mod files;

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use crate::content::document::{Diagnostic, Diagnostics, escape_controls};
pub use files::{FileKind, Force, OutputFile};

/// A command's exit status, or the diagnostics to print before exiting with status 1.
pub type CommandResult = Result<ExitCode, Diagnostics>;

pub fn to_exit_code(is_success: bool) -> ExitCode {
    ExitCode::from(u8::from(!is_success))
}

/// Prints `text` and a newline to standard output. A broken pipe, as with `head`, is not an error.
pub fn print_line(text: impl Display) -> Result<(), Diagnostic> {
    match writeln!(io::stdout().lock(), "{}", escape_for_terminal(text)) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Diagnostic::error(format!(
            "cannot write to standard output: {error}"
        ))),
        _ => Ok(()),
    }
}

/// Prints `value` to standard output as indented JSON.
pub fn print_json(value: &impl serde::Serialize) -> Result<(), Diagnostic> {
    print_line(serde_json::to_string_pretty(value).map_err(Diagnostic::error)?)
}

/// Prints a status message to standard error.
pub fn print_note(text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{}", escape_for_terminal(text));
}

/// Prints errors and warnings to standard error.
pub fn print_diagnostics(diagnostics: &Diagnostics) {
    if diagnostics.is_empty() {
        return;
    }
    let no_colour = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let text = diagnostics.render_text(io::stderr().is_terminal() && !no_colour);
    // A failure to write to standard error cannot be reported.
    let _ = writeln!(io::stderr().lock(), "{text}\n");
}

/// Escapes all control characters except line feeds and tabs. JSON keeps its value.
fn escape_for_terminal(text: impl Display) -> String {
    escape_controls(&text.to_string(), &['\n', '\t'])
}

/// Formats `count` with `noun` in the singular or plural: `1 level`, `2 levels`.
pub fn format_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
