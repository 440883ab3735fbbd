//! `fray tune`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::document::{ReportDocument, row};
use super::output::{self, CommandResult, OutputFile};
use super::table_file::{TABLE_FILE, parse_table_file};
use super::{balance::LabArgs, context::LabContext, history};
use crate::balance::history::{Difference, Kind, Round, list_differences};
use crate::balance::{Decision, Lab, Proposal, Timestamp, live::LiveError};
use crate::content::Diagnostic;

/// The maximum number of changes listed.
const MAX_CHANGES: usize = 40;

/// Tune the class adjustments: one bounded round, or a full calibration with --untuned
///
/// A round changes each adjustment by at most 5%, and is applied only if it improves the results
/// and no goal gets worse. The new table is recorded in the history and activated; `fray history
/// rollback` reverts it.
#[derive(clap::Args)]
pub struct Args {
    /// Calibrate from the current table without a step limit, for example for a new class
    #[arg(long)]
    calibrate: bool,
    /// Write the new table to this rule file, such as rules/adjustments.ron, instead of activating
    /// it
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    lab: LabArgs,
}

pub fn run_tune(args: Args) -> CommandResult {
    let lab_args = &args.lab;
    let (context, plan) = lab_args.load_lab()?;
    let output_file = OutputFile::prepare_optional_file(args.output.as_deref(), TABLE_FILE)?;
    if context.history.paused && output_file.is_none() {
        let help = "`fray history resume` allows them; `--no-history` or `--output` only tries one";
        let error = Diagnostic::error("tuning rounds are paused");
        return Err(error.with_help(help).into());
    }
    context.store.check_writable().map_err(|error| {
        let help = "name another file with `--history`, or pass `--no-history` and `--output`";
        Diagnostic::error(error).with_help(help)
    })?;

    let lab = choose_starting_lab(&context, output_file.as_ref());
    let is_saved = output_file.is_some() || !lab_args.no_history;
    let now = Timestamp::now();
    let reports = context.history.list_pending_reports(&lab, &plan);
    let (mut round, summary) = if lab_args.untuned || args.calibrate {
        let table = lab_args.run_simulation(async |runner| match lab_args.untuned {
            true => lab.calibrate_from_untuned(&plan, runner).await,
            false => lab.calibrate(&plan, runner).await,
        });
        // An unsaved table is recorded only in the output, so print all of it.
        let summary = match (is_saved, lab_args.untuned) {
            (false, true) => table.to_rule_file().trim_end().into(),
            (false, false) => describe_changes(&list_differences(&lab.table, &table), usize::MAX),
            (true, _) => describe_changes(&list_differences(&lab.table, &table), MAX_CHANGES),
        };
        let round = Round::from_calibration(lab.table, table, reports, now);
        (round, summary)
    } else {
        let plan = context.history.derive_next_plan(&plan);
        let proposal = lab_args.run_simulation(async |runner| lab.run_round(&plan, runner).await);
        let summary = describe_round(&lab, &proposal).to_string();
        let round = Round::new(Kind::Round, &lab, proposal, reports, now);
        (round, summary)
    };
    // Save the table even if writing to standard output fails.
    let printed = output::print_line(summary);

    if let (Some(table), Some(file)) = (round.table(), &output_file) {
        file.write(table.to_rule_file())?;
        output::print_line(format!("Wrote {}.", file.path().display()))?;
        let name = file.path().file_name().unwrap_or_default().display();
        round.reject_table(format!("the new table was written to {name} instead"));
    }
    if !lab_args.no_history {
        let recorded = context.store.update_history(|history| {
            Ok::<_, LiveError>(history.record_round(&context.rules, round).clone())
        });
        let entry = recorded.map_err(Diagnostic::error)?;
        let (location, summary) = (context.store.get_location(), entry.format_summary());
        output::print_note(format!("Entry {} of {location}. {summary}", entry.number));
    }
    printed?;
    Ok(ExitCode::SUCCESS)
}

/// Returns the lab with the active table. If `output_file` has a table that differs from the lab's
/// rule data, uses that table instead, to preserve its rows.
fn choose_starting_lab(context: &LabContext, output_file: Option<&OutputFile>) -> Lab {
    let path = output_file
        .map(OutputFile::path)
        .filter(|path| path.is_file());
    let table = path.and_then(|path| parse_table_file(&std::fs::read(path).ok()?));
    match path.zip(table) {
        Some((path, table)) if table != context.rules => {
            output::print_note(format!("Balance table: from {}.", path.display()));
            context.lab.with_table(table)
        }
        _ => {
            output::print_note(context.get_table_source());
            context.lab.clone()
        }
    }
}

/// Formats the first `max_rows` of `changes` and their total count.
fn describe_changes(changes: &[Difference], max_rows: usize) -> String {
    let mut doc = ReportDocument::default();
    history::add_changes(&mut doc, &changes[..max_rows.min(changes.len())]);
    let count = output::format_count(changes.len(), "change");
    doc.add_line(match changes.len() > max_rows {
        true => format!("{count}, of which these are the largest."),
        false => format!("{count}."),
    });
    doc.to_string()
}

fn describe_round(lab: &Lab, proposal: &Proposal) -> ReportDocument {
    let mut doc = ReportDocument::default();
    let mut changes: Vec<_> = proposal.changes.iter().collect();
    changes.sort_by(|a, b| b.why.normalize_error().total_cmp(&a.why.normalize_error()));
    let rows = changes.iter().take(MAX_CHANGES);
    doc.add_table(
        ["Number", ">From", ">To", "Why"],
        rows.map(|change| row![&change.knob, change.from, change.to, &change.why]),
    );
    let [before, after] =
        [&proposal.before, &proposal.after].map(|results| lab.goals.misses(lab, results).len());
    doc.add_line(format!(
        "{}. Figures outside their goal: {before} before, {after} after.",
        output::format_count(changes.len(), "change"),
    ));
    doc.add_line(match proposal.decision == Decision::Apply {
        true => format!("Accepted: {}.", proposal.decision),
        false => format!("The table stays: {}.", proposal.decision),
    });
    doc
}
