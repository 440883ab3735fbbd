//! `fray history`.

use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::{Value, json};

use super::context::{HistoryFile, LabContext};
use super::document::{Cell, ReportDocument, row};
use super::output::{self, CommandResult, OutputFile};
use super::report;
use super::table_file::TABLE_FILE;
use crate::balance::Timestamp;
use crate::balance::history::{Difference, Entry, History, format_timestamp};
use crate::balance::live::LiveError;
use crate::content::Diagnostic;

/// The maximum number of changes per entry in the HTML report and after a rollback.
const MAX_CHANGES: usize = 10;

/// List tuning rounds and reports, pause tuning, or restore an earlier balance table
///
/// A running arena applies a change within one second.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// A lab file, or a directory that contains `rules`
    #[arg(long, value_name = "LAB", global = true)]
    lab: Option<PathBuf>,
    #[command(flatten)]
    file: HistoryFile,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show the changes, reasons and reports of one entry
    Show {
        /// The entry number
        number: usize,
    },
    /// Show one report and its verdict
    Report {
        /// The report number
        number: usize,
    },
    /// Prevent tuning rounds from changing the table
    Pause,
    /// Allow tuning rounds again
    Resume,
    /// Activate an earlier version of the table, and pause tuning rounds
    Rollback {
        /// The version to activate [default: the previous version]
        version: Option<usize>,
    },
    /// Print the active table as a rule file
    Table {
        /// Write the table to this file instead, such as rules/adjustments.ron
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

pub fn run_history(args: Args) -> CommandResult {
    let lab = args.lab.as_deref();
    let mut context = LabContext::open(lab, args.file.open_store(lab)?)?;
    if let None | Some(Action::Show { .. } | Action::Report { .. }) = args.action {
        context.load_archives()?;
    }
    let mut doc = ReportDocument::default();
    let not_found = |kind: &str, number: usize| {
        Diagnostic::error(format!("{kind} {number} does not exist"))
            .with_help("`fray history` lists them")
    };
    let json = match args.action {
        None => {
            doc.add_line(describe_status(&context));
            add_lists(&mut doc, &context.history);
            serialize_history(&context)
        }
        Some(Action::Show { number }) => {
            let entry = context.history.get_entry(number);
            let entry = entry.ok_or_else(|| not_found("entry", number))?;
            add_entry(&mut doc, &context.history, entry, usize::MAX);
            serialize_entry(&context.history, entry)
        }
        Some(Action::Report { number }) => {
            let mut reports = context.history.reports().iter();
            let found = reports
                .find(|report| report.number == number)
                .ok_or_else(|| not_found("report", number))?;
            doc = report::build_document(&context.lab, found);
            report::serialize_report(found)
        }
        Some(action @ (Action::Pause | Action::Resume)) => {
            let updated = context.store.update_history(|history| {
                history.paused = matches!(action, Action::Pause);
                Ok::<_, LiveError>(history.clone())
            });
            context.history = updated.map_err(Diagnostic::error)?;
            doc.add_line(describe_status(&context));
            serialize_history(&context)
        }
        Some(Action::Rollback { version }) => {
            let (store, now) = (&context.store, Timestamp::now());
            let entry = store.roll_back::<LiveError>(&context.rules, version, now);
            let entry = entry.map_err(Diagnostic::error)?;
            context.history = context.store.load().map_err(Diagnostic::error)?;
            add_entry(&mut doc, &context.history, &entry, MAX_CHANGES);
            output::print_note(
                "Rounds are paused, so that this table lasts until `fray history resume`.",
            );
            serialize_entry(&context.history, &entry)
        }
        Some(Action::Table { output: Some(path) }) => {
            OutputFile::from_checked_path(&path, TABLE_FILE)?
                .write(context.lab.table.to_rule_file())?;
            output::print_note(format!("Wrote {}.", path.display()));
            return Ok(ExitCode::SUCCESS);
        }
        Some(Action::Table { .. }) if args.json => json!(context.lab.table),
        Some(Action::Table { .. }) => {
            output::print_line(context.lab.table.to_rule_file().trim_end())?;
            return Ok(ExitCode::SUCCESS);
        }
    };
    if args.json {
        output::print_json(&json)?;
    } else {
        output::print_line(doc)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn describe_status(context: &LabContext) -> String {
    let status = context.history.describe_status(&context.rules);
    format!("{status} History: {}", context.store.get_location())
}

fn serialize_history(context: &LabContext) -> Value {
    let history = &context.history;
    json!({
        "paused": history.paused,
        "version": history.find_active_entry(&context.rules).map(|entry| entry.number),
        "entries": history.entries().iter().map(|entry| serialize_entry(history, entry)).collect::<Value>(),
        "reports": history.reports().iter().map(report::serialize_report).collect::<Value>(),
    })
}

fn serialize_entry(history: &History, entry: &Entry) -> Value {
    json!({
        "number": entry.number,
        "at": entry.at,
        "kind": entry.kind,
        "applied": entry.applied,
        "outcome": entry.outcome,
        "reasons": entry.reasons,
        "reports": entry.reports,
        "misses": entry.misses,
        "changes": history.list_changes(entry),
    })
}

fn add_lists(doc: &mut ReportDocument, history: &History) {
    doc.add_heading("Rounds");
    if history.entries().is_empty() {
        doc.add_note("  None yet; `fray tune` runs one.");
    }
    let rows = history.entries().iter().map(|entry| {
        row![
            entry.number,
            format_timestamp(entry.at),
            entry.kind,
            history.list_changes(entry).len(),
            entry.format_summary()
        ]
    });
    doc.add_table([">#", "When", "What", ">Changes", "Outcome"], rows);
    if !history.reports().is_empty() {
        doc.add_heading("Reports");
    }
    let rows = history.reports().iter().map(|report| {
        row![
            report.number,
            format_timestamp(report.at),
            &report.account,
            report.get_excerpt(48),
            history.format_report_status(report)
        ]
    });
    doc.add_table([">#", "When", "Account", "Text", "Verdict"], rows);
}

/// Adds the entries, newest first. Reports appear by number only, without account or text.
pub fn add_public_history(doc: &mut ReportDocument, history: &History) {
    doc.add_heading("History");
    if history.paused {
        doc.add_line("Rounds are paused.");
    }
    if history.entries().is_empty() {
        doc.add_note("No round has run on this table.");
    }
    for entry in history.entries().iter().rev() {
        add_entry(doc, history, entry, MAX_CHANGES);
    }
    if !history.archives().is_empty() {
        doc.add_note("Older entries are archived; `fray history` lists them.");
    }
}

/// Adds `entry`, with at most `max_rows` reasons and `max_rows` changes.
fn add_entry(doc: &mut ReportDocument, history: &History, entry: &Entry, max_rows: usize) {
    let (number, time) = (entry.number, format_timestamp(entry.at));
    doc.add_subheading(format!("{number}. {}, {time}", entry.kind));
    doc.add_line(entry.format_summary());
    let reasons = entry.reasons.iter().take(max_rows);
    doc.add_table(["Why"], reasons.map(|reason| vec![Cell::from(reason)]));
    let changes = history.list_changes(entry);
    add_changes(doc, &changes[..max_rows.min(changes.len())]);
    if changes.len() > max_rows {
        let more = changes.len() - max_rows;
        doc.add_note(format!(
            "  `fray history show {number}` lists {more} smaller changes too."
        ));
    }
}

pub fn add_changes(doc: &mut ReportDocument, changes: &[Difference]) {
    let rows = changes.iter().map(|change| {
        let share = format!("{:+.1}%", change.compute_change() * 100.0);
        row![&change.what, change.from, change.to, share]
    });
    doc.add_table(["What changed", ">From", ">To", ">"], rows);
}
