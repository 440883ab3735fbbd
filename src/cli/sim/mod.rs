//! `fray sim`.

mod args;
mod experiments;
mod levels;
mod limits;
mod single;
mod table_source;

use super::document::{ReportDocument, Tone};
use super::explain;
use super::output::{self, CommandResult, FileKind, OutputFile};
use crate::balance::history::TableSource;
use crate::content::Diagnostic;
use crate::encounter::Replay;
use crate::encounter::forecast::{self, Plan, forecast_levels, suggest};
pub use args::Args;

/// The maximum total number of runs, because every ending is kept in memory.
const MAX_RUNS: usize = 5_000_000;

pub fn run_sim(args: Args) -> CommandResult {
    let plan = Plan {
        runs: args.runs as usize,
        seed: args.seed,
    };
    let page_file = OutputFile::prepare_optional_file(args.html.as_deref(), FileKind::PAGE)?;
    let replay_file = OutputFile::prepare_optional_file(args.replay.as_deref(), FileKind::REPLAY)?;
    args.run
        .check_number(plan.runs)
        .map_err(Diagnostic::error)?;
    let (levels, table_sources, warnings) = levels::load_levels(&args)?;
    output::print_diagnostics(&warnings);
    let run_count = plan.runs * levels.len();
    if run_count > MAX_RUNS {
        let cause = format!("`--sweep` needs {run_count} runs, but the maximum is {MAX_RUNS}");
        return Err(Diagnostic::error(cause).with_help("lower `--runs`").into());
    }
    let threads = &args.threads;
    let forecasts = threads.run_simulation("runs", async |runner| {
        forecast_levels(&levels, plan, runner).await
    });

    let (level, first) = (&levels[0], &forecasts[0]);
    let (doc, mut json) = if let Some(sweep) = &args.sweep {
        experiments::report_sweep(sweep, &levels, &forecasts, plan)
    } else if levels.len() > 1 {
        experiments::report_comparison(&args, &levels, &forecasts, plan)
    } else {
        let search = !first.meets_goals(&level.goals) && !args.no_suggest;
        let suggestion = search.then(|| {
            threads.run_simulation("runs of the search", async |runner| {
                suggest(level, plan, runner).await
            })
        });
        single::report_level(level, first, plan, suggestion)
    };
    let causes: Vec<&str> = warnings.iter().map(|warning| &*warning.cause).collect();
    json["warnings"] = causes.into();
    table_source::add_to_json(&mut json, &table_sources);
    if args.json {
        output::print_json(&json)?;
    } else {
        for line in table_source::describe_sources(&args, &table_sources) {
            output::print_line(line)?;
        }
        output::print_line(&doc)?;
    }

    if let Some(file) = &page_file {
        let mut page = ReportDocument::default();
        // Pages are shared, so omit the history's path.
        let public_sources: Vec<_> = (table_sources.iter())
            .map(|source| source.as_ref().map(TableSource::without_path))
            .collect();
        for line in table_source::describe_sources(&args, &public_sources) {
            page.add_note(line);
        }
        page.append(doc);
        if !warnings.is_empty() {
            page.add_heading("Warnings");
        }
        for Diagnostic { cause, help, .. } in warnings.iter() {
            page.add_styled_line(cause, Tone::Bad);
            help.iter().for_each(|help| page.add_note(help));
        }
        if levels.len() == 1 {
            explain::add_pairings(&mut page, &forecast::explain(level));
        }
        file.write(page.render_page(&format!("Forecast of {}", level.name)))?;
        output::print_note(format!("Wrote {}.", file.path().display()));
    }
    if let Some(file) = &replay_file {
        let index = args.run.find_index(&first.endings);
        let index = index.map_err(Diagnostic::error)?;
        let seed = plan.get_seed(index);
        let replay = Replay {
            version: Replay::VERSION,
            level: level.clone(),
            seed,
            input: None,
            ending: Some(first.endings[index]),
        };
        file.write(serde_json::to_string(&replay).map_err(Diagnostic::error)?)?;
        let (run, path) = (index + 1, file.path().display());
        output::print_note(format!("Saved run {run} (seed {seed}) as {path}."));
    }
    // A sweep is expected to cross the goals, and only level A of a comparison must meet them.
    let passed = args.sweep.is_some() || first.meets_goals(&level.goals);
    Ok(output::to_exit_code(passed))
}
