//! The flags of `fray sim`.

use std::path::PathBuf;
use std::str::FromStr;

use crate::cli::level::{LevelArgs, Setting};
use crate::cli::progress::Threads;
use crate::content::document::{Path, parse_number};
use crate::encounter::{Ending, Replay, Verdict};

/// The maximum number of values in a sweep.
const MAX_VALUES: usize = 200;
/// The approximate number of steps in a range without an explicit step.
const DEFAULT_STEP_COUNT: f64 = 10.0;

/// Simulate many runs of a level on autopilot
///
/// Reports the win rate, fight duration, damage by source and causes of death. If the level misses
/// a goal, suggests multipliers that meet it and exits with status 1.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub level: LevelArgs,
    /// The number of runs
    #[arg(long, value_name = "N", default_value_t = 1000,
        value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub runs: u32,
    /// The seed of the first run; it increases by 1 for each further run
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub threads: Threads,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Also write a self-contained HTML report
    #[arg(long, value_name = "F.html")]
    pub html: Option<PathBuf>,

    /// Override the level's win rate goal, such as `0.6..0.8` or `60%..80%`
    #[arg(long, value_name = "MIN..MAX", value_parser = parse_win_rate, help_heading = "Goals")]
    pub win_rate: Option<[f64; 2]>,
    /// Override the level's goal for the mean duration, such as `30..60`
    #[arg(long, value_name = "MIN..MAX", value_parser = parse_bounds, help_heading = "Goals")]
    pub seconds: Option<[f64; 2]>,
    /// Do not search for multipliers if a goal is missed
    #[arg(long, help_heading = "Goals")]
    pub no_suggest: bool,

    /// Simulate each value: `hero.level=20..30`, `hero.level=20..40:5` or `hero.level=1,5,25`
    #[arg(long, value_name = "PATH=VALUES", help_heading = "Experiments",
        conflicts_with_all = ["vs", "vs_set", "replay"])]
    pub sweep: Option<Sweep>,
    /// Compare with this level, on the same seeds
    #[arg(long, value_name = "LEVEL", help_heading = "Experiments")]
    pub vs: Option<String>,
    /// Compare with the level with this override, on the same seeds
    #[arg(long, value_name = "PATH=VALUE", help_heading = "Experiments")]
    pub vs_set: Vec<Setting>,

    /// Save one run as a replay for `fray play F.replay`
    #[arg(long, value_name = "F.replay", value_parser = parse_replay_path, help_heading = "Replays")]
    pub replay: Option<PathBuf>,
    /// The run to save: a 1-based number, `win`, `loss`, `shortest` or `longest`
    #[arg(
        long,
        value_name = "RUN",
        default_value = "1",
        requires = "replay",
        help_heading = "Replays"
    )]
    pub run: RunSelector,
}

/// Appends the extension by which `fray play` detects a replay, if it is missing.
fn parse_replay_path(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    match path.extension().is_some_and(|end| end == Replay::EXTENSION) {
        true => Ok(path),
        false => Ok(path.with_added_extension(Replay::EXTENSION)),
    }
}

fn parse_quantity(text: &str) -> Option<f64> {
    let text = text.trim();
    let (digits, scale) = text
        .strip_suffix('%')
        .map_or((text, 1.0), |digits| (digits, 100.0));
    let number = parse_number(digits)? / scale;
    number.is_finite().then_some(number)
}

fn parse_range(text: &str) -> Option<[f64; 2]> {
    let (from, to) = text.split_once("..")?;
    let to = to.trim_start_matches('=');
    Some([parse_quantity(from)?, parse_quantity(to)?])
}

fn parse_bounds(text: &str) -> Result<[f64; 2], String> {
    let bounds = parse_range(text).filter(|[min, max]| 0.0 <= *min && min <= max);
    Ok(bounds.ok_or("expected MIN..MAX with 0 <= MIN <= MAX")?)
}

fn parse_win_rate(text: &str) -> Result<[f64; 2], String> {
    let shares = Some(parse_bounds(text)?).filter(|[_, max]| *max <= 1.0);
    Ok(shares.ok_or("MAX must be at most 1, as in `0.6..0.8` or `60%..80%`")?)
}

/// The values to simulate for one path.
#[derive(Clone)]
pub struct Sweep {
    pub path: Path,
    pub values: Vec<String>,
}

impl FromStr for Sweep {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Setting { path, value } = text.parse()?;
        let (ends, step) = value
            .split_once(':')
            .map_or((&*value, None), |(a, b)| (a, Some(b)));
        let values = match parse_range(ends) {
            Some(ends) => expand_range(ends, step, !value.replace("..", "").contains(['.', '%']))?,
            None => split_list(&value),
        };
        if values.len() > MAX_VALUES {
            return Err(format!("a sweep may have at most {MAX_VALUES} values"));
        }
        Ok(Self { path, values })
    }
}

fn expand_range(
    [from, to]: [f64; 2],
    step: Option<&str>,
    is_integer: bool,
) -> Result<Vec<String>, String> {
    let span = (to - from).abs();
    let step = match step {
        Some(step) => {
            (parse_quantity(step).filter(|step| *step > 0.0)).ok_or("the step must be positive")?
        }
        None if is_integer => (span / DEFAULT_STEP_COUNT).floor().max(1.0),
        None => (span / DEFAULT_STEP_COUNT).max(f64::MIN_POSITIVE),
    };
    let count = ((span / step - 1e-9).ceil().max(0.0) as usize).min(MAX_VALUES);
    let before_end = (0..count).map(|index| from + step.copysign(to - from) * index as f64);
    // Round to 12 significant digits to hide floating-point error.
    let format_value = |value: f64| format!("{value:.11e}").parse().unwrap_or(value).to_string();
    Ok(before_end.chain([to]).map(format_value).collect())
}

/// Splits `list` at the commas outside quotes and brackets.
fn split_list(list: &str) -> Vec<String> {
    let (mut depth, mut quoted) = (0_i64, false);
    let separates = |c: char| {
        match c {
            '"' => quoted = !quoted,
            '(' | '[' | '{' if !quoted => depth += 1,
            ')' | ']' | '}' if !quoted => depth -= 1,
            _ => {}
        }
        c == ',' && depth == 0 && !quoted
    };
    list.split(separates)
        .map(|item| item.trim().into())
        .collect()
}

/// Selects the run to save as a replay.
#[derive(Clone, Copy)]
pub enum RunSelector {
    Number(usize),
    Win,
    Loss,
    Shortest,
    Longest,
}

impl FromStr for RunSelector {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(match (text, text.parse()) {
            ("win", _) => Self::Win,
            ("loss", _) => Self::Loss,
            ("shortest", _) => Self::Shortest,
            ("longest", _) => Self::Longest,
            (_, Ok(number @ 1..)) => Self::Number(number),
            _ => return Err("expected a number from 1, `win`, `loss`, `shortest` or `longest`"),
        })
    }
}

impl RunSelector {
    /// Fails if this is a run number greater than `run_count`.
    pub fn check_number(self, run_count: usize) -> Result<(), String> {
        match self {
            Self::Number(number) if number > run_count => Err(format!(
                "cannot save the replay: `--run` is {number}, but `--runs` is {run_count}"
            )),
            _ => Ok(()),
        }
    }

    /// Returns the index of the selected run in `endings`, or an error if no run matches.
    pub fn find_index(self, endings: &[Ending]) -> Result<usize, String> {
        let won = |index: &usize| endings[*index].verdict == Verdict::Victory;
        let by_length = |a: &usize, b: &usize| endings[*a].seconds.total_cmp(&endings[*b].seconds);
        let mut runs = 0..endings.len();
        let (index, name) = match self {
            Self::Number(number) => return self.check_number(runs.end).map(|()| number - 1),
            Self::Win => (runs.find(won), "win"),
            Self::Loss => (runs.find(|run| !won(run)), "loss"),
            Self::Shortest => (runs.min_by(by_length), "shortest"),
            Self::Longest => (runs.max_by(by_length), "longest"),
        };
        index.ok_or(format!(
            "cannot save the replay: `--run {name}` matches no run"
        ))
    }
}
