//! The report for a single level.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::limits::{add_limits, serialize_limits};
use crate::cli::document::{Cell, ReportDocument, Tone, row};
use crate::cli::format::{
    format_amount, format_integer, format_percent, format_range, format_seconds,
};
use crate::content::Level;
use crate::encounter::forecast::{DamageRow, Forecast, Goal, Measure, Plan, Suggestion};
use crate::encounter::{Estimate, Verdict};

/// The maximum number of rows in a table of sources. The JSON output has all of them.
const MAX_SOURCES: usize = 15;
/// The shortest run, the 10th percentile, the median, the 90th percentile and the longest run.
const QUANTILES: [f64; 5] = [0.0, 0.1, 0.5, 0.9, 1.0];

/// Reports one level as a document and as JSON. `search` is the result of the multiplier search, if it ran.
pub fn report_level(
    level: &Level,
    forecast: &Forecast,
    plan: Plan,
    search: Option<Option<Suggestion>>,
) -> (ReportDocument, Value) {
    let mut doc = ReportDocument::default();
    doc.add_note(format!("{}: {}", level.name, describe_runs(plan)));
    add_results(&mut doc, level, forecast);
    add_limits(&mut doc, "Limit reached", forecast);
    doc.add_heading("Damage dealt by the hero's side, in a mean run");
    add_damage(&mut doc, &forecast.dealt);
    doc.add_heading("Damage taken by the hero, in a mean run");
    add_damage(&mut doc, &forecast.taken);
    if !forecast.deaths.is_empty() {
        doc.add_heading("Causes of death");
        let rows = forecast.deaths.iter().take(MAX_SOURCES).map(|death| {
            let (share, bar) = (format_percent(death.share), Cell::new_bar(death.share));
            row![&death.who, &death.attack, death.runs, share, bar]
        });
        doc.add_table(["Who", "Attack", ">Runs", ">Share", ""], rows);
        add_omitted_count(&mut doc, forecast.deaths.len());
    }
    add_goals(&mut doc, "Goals", level, forecast);
    let mut json = serialize_forecast(level, forecast, plan);
    match &search {
        Some(Some(suggestion)) => {
            add_suggestion(&mut doc, suggestion);
            json["suggestion"] = json!({
                "health": suggestion.health,
                "damage": suggestion.damage,
                "changes": suggestion.changes,
                "win_rate": get_win_rate(level, &suggestion.forecast).map(|rate| rate.value),
                "mean_seconds": suggestion.forecast.seconds.value,
                "reached_limits": serialize_limits(&suggestion.forecast),
            });
        }
        Some(None) => doc.add_line(
            "No multipliers on the enemies' health and damage, from 1/64 to 64, were found that meet the goals.",
        ),
        None => {}
    }
    (doc, json)
}

pub fn describe_runs(plan: Plan) -> String {
    let plural = if plan.runs == 1 { "" } else { "s" };
    let count = format_integer(plan.runs as f64);
    format!("{count} run{plural} on autopilot from seed {}", plan.seed)
}

pub fn format_interval(estimate: Estimate, format: fn(f64) -> String) -> String {
    format!("{} to {}", format(estimate.low), format(estimate.high))
}

/// Returns the win rate, or `None` for a practice level, which has no victory.
pub fn get_win_rate(level: &Level, forecast: &Forecast) -> Option<Estimate> {
    (!level.practice).then_some(forecast.win_rate)
}

/// Returns the reason if the settings of `level` make a victory impossible.
fn describe_no_victory(level: &Level) -> Option<&'static str> {
    if level.practice {
        Some(
            "A practice level has no victory, so it has no win rate. Each run lasts until the hero dies or `time_limit`.",
        )
    } else if level.endless.is_some() && !level.survive && !level.waves.is_empty() {
        Some(
            "An endless level cannot be won without `survive: true`. Compare how long the hero lasts.",
        )
    } else {
        None
    }
}

/// Adds each distinct reason why one of `levels` cannot be won.
pub fn add_no_victory_notes(doc: &mut ReportDocument, levels: &[Level]) {
    let reasons: BTreeSet<_> = levels.iter().filter_map(describe_no_victory).collect();
    for reason in reasons {
        doc.add_line(format!("  {reason}"));
    }
}

/// The cell text for an undefined value.
pub const NO_VALUE: &str = "none";

pub fn serialize_forecast(level: &Level, forecast: &Forecast, plan: Plan) -> Value {
    let (win_rate, seconds) = (get_win_rate(level, forecast), forecast.seconds);
    let [shortest, p10, median, p90, longest] = forecast.compute_quantiles(QUANTILES);
    json!({
        "level": level.name,
        "runs": plan.runs,
        "seed": plan.seed,
        "win_rate": win_rate.map(|rate| rate.value),
        "win_rate_interval": win_rate.map(|rate| [rate.low, rate.high]),
        "no_victory_reason": describe_no_victory(level),
        "mean_seconds": seconds.value,
        "mean_seconds_interval": [seconds.low, seconds.high],
        "seconds": { "shortest": shortest, "p10": p10, "median": median, "p90": p90, "longest": longest },
        "victories": forecast.count_runs(Verdict::Victory),
        "defeats": forecast.count_runs(Verdict::Defeat),
        "draws": forecast.count_runs(Verdict::Draw),
        "timeouts": forecast.count_runs(Verdict::Timeout),
        "hero_left": forecast.hero_left,
        "damage_dealt": forecast.dealt,
        "damage_taken": forecast.taken,
        "causes_of_death": forecast.deaths,
        "reached_limits": serialize_limits(forecast),
        "goals": forecast.check_goals(&level.goals),
        "goals_met": forecast.meets_goals(&level.goals),
    })
}

fn add_results(doc: &mut ReportDocument, level: &Level, forecast: &Forecast) {
    let [shortest, p10, median, p90, longest] =
        forecast.compute_quantiles(QUANTILES).map(format_seconds);
    let endings = [
        (Verdict::Victory, "won"),
        (Verdict::Defeat, "lost"),
        (Verdict::Draw, "drawn"),
        (Verdict::Timeout, "timed out"),
    ];
    let endings: Vec<String> = (endings.iter())
        .map(|&(verdict, word)| (forecast.count_runs(verdict), word))
        .filter(|&(count, _)| count > 0)
        .map(|(count, word)| format!("{} {word}", format_integer(count as f64)))
        .collect();
    let mut rows = Vec::new();
    let mut add_row = |name: &str, value: &str, note: &str| {
        rows.push(row![name, value, Cell::new_styled(note, Tone::Note)])
    };
    let endings = endings.join(", ");
    if let Some(rate) = get_win_rate(level, forecast) {
        let interval = format_interval(rate, format_percent);
        let note = format!("95% interval {interval}; {endings}");
        add_row("Win rate", &format_percent(rate.value), &note);
    } else {
        add_row("Win rate", NO_VALUE, &endings);
    }
    let mean = forecast.seconds;
    let note = format!("95% interval {}", format_interval(mean, format_seconds));
    add_row("Mean length", &format_seconds(mean.value), &note);
    let [most, all] = [[p10, p90], [shortest, longest]].map(format_range);
    let note = format!("8 runs in 10 take {most}; all take {all}");
    add_row("Median length", &median, &note);
    if let Some(left) = forecast.hero_left.map(format_percent) {
        add_row("Left after a win", &left, "of the hero's health and SD");
    }
    doc.add_heading("Results");
    doc.add_table(["", ">", ""], rows);
    add_no_victory_notes(doc, std::slice::from_ref(level));
}

fn add_damage(doc: &mut ReportDocument, sources: &[DamageRow]) {
    let rows = sources.iter().take(MAX_SOURCES).map(|source| {
        row![
            &source.who,
            &source.attack,
            format_amount(source.damage),
            format!("{:.1}", source.hits),
            format_percent(source.landed),
            format_percent(source.dodged),
            format_percent(source.share),
            Cell::new_bar(source.share),
        ]
    });
    doc.add_table(
        [
            "Who", "Attack", ">Damage", ">Hits", ">Landed", ">Dodged", ">Share", "",
        ],
        rows,
    );
    if sources.is_empty() {
        doc.add_note("  None.");
    }
    add_omitted_count(doc, sources.len());
}

/// Adds the number of rows, out of `source_count`, that a table omits.
fn add_omitted_count(doc: &mut ReportDocument, source_count: usize) {
    if source_count > MAX_SOURCES {
        let omitted = source_count - MAX_SOURCES;
        doc.add_note(format!("  {omitted} smaller sources are in the JSON."));
    }
}

pub fn add_goals(doc: &mut ReportDocument, heading: &str, level: &Level, forecast: &Forecast) {
    let goals = forecast.check_goals(&level.goals);
    if !goals.is_empty() {
        doc.add_heading(heading);
    }
    let row = |goal: &Goal| {
        let (name, format): (_, fn(f64) -> String) = match goal.measure {
            Measure::WinRate => ("Win rate", format_percent),
            Measure::Seconds => ("Mean length", format_seconds),
        };
        let verdict = match (goal.met, goal.within_interval) {
            (true, _) => "met",
            (false, true) => "MISSED, but by less than the interval: more runs would settle it",
            (false, false) => "MISSED",
        };
        let expected = format!("goal {}", format_range([goal.least, goal.most].map(format)));
        let verdict = Cell::new_styled(verdict, Tone::from_success(goal.met));
        row![name, format(goal.value), expected, verdict]
    };
    doc.add_table(["", ">", "", ""], goals.iter().map(row));
}

fn add_suggestion(doc: &mut ReportDocument, suggestion: &Suggestion) {
    let Suggestion { health, damage, .. } = suggestion;
    let (level, forecast) = (&suggestion.level, &suggestion.forecast);
    let wins = get_win_rate(level, forecast)
        .map(|rate| format!("{} wins and ", format_percent(rate.value)));
    doc.add_heading("Suggestion");
    doc.add_line(format!(
        "  With the enemies' health × {health} and damage × {damage}, the same seeds give {}a mean of {}.",
        wins.unwrap_or_default(),
        format_seconds(forecast.seconds.value),
    ));
    add_limits(doc, "Limit reached with these multipliers", forecast);
    let changes = suggestion.changes.iter();
    let rows = changes.map(|change| row![&change.who, &change.path, change.from, change.to]);
    doc.add_table(["Who", "Value", ">Now", ">Suggested"], rows);
}
