//! `fray balance`.

mod json;
mod page;
mod tables;

use std::path::PathBuf;

use super::context::{HistoryFile, LabContext};
use super::output::{self, CommandResult, FileKind, OutputFile};
use super::progress::Threads;
use crate::balance::history::{Store, TableSource};
use crate::balance::{Part, Plan};
use crate::content::class::Buffs;
use crate::content::document::{Diagnostic, Diagnostics};
use crate::encounter::Runner;

/// Measure every class against monsters and other classes, and check the balance goals
///
/// The exit status is 1 if a goal is missed.
#[derive(clap::Args)]
pub struct Args {
    /// Check against the tuner's stricter `aims` instead of the goals
    #[arg(long)]
    strict: bool,
    /// Print all results as JSON
    #[arg(long)]
    json: bool,
    /// Also write a self-contained HTML report
    #[arg(long, value_name = "F.html")]
    html: Option<PathBuf>,
    #[command(flatten)]
    lab: LabArgs,
}

/// The arguments that select a lab and the cells to measure.
#[derive(clap::Args)]
pub struct LabArgs {
    /// A lab file with custom classes and goals, or a directory that contains `rules`
    #[arg(value_name = "LAB")]
    lab: Option<PathBuf>,
    /// Start without adjustments; `tune` keeps the adjustments outside the subset
    #[arg(long)]
    pub untuned: bool,
    /// Duels per cell; the other measurements use a fraction of this number
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    duels: u32,
    /// The random seed; equal seeds give equal output
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    file: HistoryFile,
    /// Use the balance table of the rule data; do not read or write a history
    #[arg(long, conflicts_with = "history")]
    pub no_history: bool,
    #[command(flatten)]
    subset: Subset,
}

/// The filters on a lab's cells. The help heading also covers every later flag, so flatten it last.
#[derive(clap::Args)]
#[command(next_help_heading = "Subset")]
struct Subset {
    /// Only these measurements
    #[arg(long, value_name = "PART,...", value_delimiter = ',')]
    only: Vec<Part>,
    /// Only these levels, Master Levels included
    #[arg(long, alias = "level", value_name = "N,...", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..=1000))]
    levels: Vec<u32>,
    /// Only these buff conditions: none, own or party
    #[arg(long, value_name = "BUFFS,...", value_delimiter = ',')]
    buffs: Vec<Buffs>,
    /// Only these gear sets, such as full, plus13 or three_options
    #[arg(long, value_name = "SET,...", value_delimiter = ',')]
    gear: Vec<String>,
    /// Only these classes, such as elf,dark_knight
    #[arg(long, alias = "class", value_name = "CLASS,...", value_delimiter = ',')]
    classes: Vec<String>,
    /// Only the duels of these classes, against every other class
    #[arg(long, value_name = "CLASS,...", value_delimiter = ',')]
    involving: Vec<String>,
}

impl LabArgs {
    /// Loads the lab, prints its warnings and validates the plan.
    pub fn load_lab(&self) -> Result<(LabContext, Plan), Diagnostics> {
        let store = match self.no_history {
            true => Store::in_memory(),
            false => self.file.open_store(self.lab.as_deref())?,
        };
        let context = LabContext::open(self.lab.as_deref(), store)?;
        let plan = Plan {
            duels: self.duels,
            seed: self.seed,
            parts: self.subset.only.clone(),
            levels: self.subset.levels.clone(),
            buffs: self.subset.buffs.clone(),
            gear: self.subset.gear.clone(),
            classes: self.subset.classes.clone(),
            involving: self.subset.involving.clone(),
        };
        plan.validate_classes(&context.lab)?;
        Ok((context, plan))
    }

    /// Blocks on `work` and shows a progress bar.
    pub fn run_simulation<T>(&self, work: impl AsyncFnOnce(&Runner) -> T) -> T {
        self.threads.run_simulation("fights", work)
    }
}

/// Describes the balance table. `source` is `None` with `--untuned`.
fn describe_table(source: Option<TableSource>) -> String {
    source.map_or("Balance table: none.".into(), |source| source.to_string())
}

pub fn run_balance(args: Args) -> CommandResult {
    let lab_args = &args.lab;
    let (context, plan) = lab_args.load_lab()?;
    let page_file = OutputFile::prepare_optional_file(args.html.as_deref(), FileKind::PAGE)?;
    let mut lab = match lab_args.untuned {
        true => context.lab.without_adjustments(),
        false => context.lab.clone(),
    };
    if args.strict {
        lab.goals = lab.aims.clone();
    }
    let results = lab_args.run_simulation(async |runner| lab.measure(&plan, runner).await);
    if results == Default::default() {
        let error = Diagnostic::error("the selected subset has no cells to measure");
        let help = "duels need two classes, skills the first gear set, and Resonance that set without buffs";
        return Err(error.with_help(help).into());
    }
    let misses = lab.goals.misses(&lab, &results);
    let source = (!lab_args.untuned).then(|| context.get_table_source());
    if args.json {
        let mut json = json::serialize_results(&lab, &plan, &results, &misses);
        json["balance_table"] = serde_json::json!(source);
        output::print_line(json)?;
    } else {
        output::print_line(describe_table(source.clone()))?;
        output::print_line(tables::build_document(&lab, &results, &misses))?;
    }
    if let Some(file) = page_file {
        let before = match lab.table.classes.is_empty() {
            true => Default::default(),
            false => {
                lab_args.run_simulation(async |runner| lab.measure_untuned(&plan, runner).await)
            }
        };
        let table = describe_table(source.map(|source| source.without_path()));
        let results = [&before, &results];
        let page = page::render_page(&lab, &plan, results, &misses, &context.history, &table);
        file.write(page)?;
        output::print_note(format!("Wrote {}.", file.path().display()));
    }
    Ok(output::to_exit_code(misses.is_empty()))
}
