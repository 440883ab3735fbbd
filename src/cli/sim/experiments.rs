//! Reports for a sweep and for a comparison of two levels.

use serde_json::{Value, json};

use super::args::{Args, Sweep};
use super::limits::add_limits;
use super::single::{self, NO_VALUE, format_interval, get_win_rate};

use crate::cli::format::{format_percent, format_seconds};

use crate::cli::document::{Cell, Chart, ReportDocument, Tone, row};
use crate::content::document::parse_number;
use crate::content::{Goals, Level};
use crate::encounter::Estimate;
use crate::encounter::forecast::{Comparison, Forecast, Measure, Plan};

/// Reports a sweep as a document and as JSON, and marks the values that meet the goals.
pub fn report_sweep(
    sweep: &Sweep,
    levels: &[Level],
    forecasts: &[Forecast],
    plan: Plan,
) -> (ReportDocument, Value) {
    let (path, goals) = (sweep.path.to_string(), levels[0].goals);
    let points = || sweep.values.iter().zip(levels).zip(forecasts);
    let mut doc = ReportDocument::default();
    let runs = single::describe_runs(plan);
    doc.add_note(format!("{}: {runs}, for each value", levels[0].name));
    doc.add_heading(format!("Sweep of {path}"));

    let mut add_chart = |title: &str, measure, goal: Option<[f64; 2]>| {
        let is_rate = measure == Measure::WinRate;
        let scale = if is_rate { 100.0 } else { 1.0 };
        let points = points().map(|((label, _), forecast)| {
            let Estimate { value, low, high } = forecast.get_estimate(measure);
            let [value, low, high] = [value, low, high].map(|y| y * scale);
            (label.clone(), Estimate { value, low, high })
        });
        doc.add_chart(Chart {
            title: title.into(),
            x_label: path.clone(),
            points: points.collect(),
            y_max: is_rate.then_some(scale),
            goal: goal.map(|bounds| bounds.map(|y| y * scale)),
        });
    };
    if !levels.iter().any(|level| level.practice) {
        add_chart("Win rate, %", Measure::WinRate, goals.win_rate);
    }
    add_chart("Mean length, s", Measure::Seconds, goals.seconds);

    let has_goals = goals != Goals::default();
    let rows = points().map(|((value, level), forecast)| {
        let met = forecast.meets_goals(&level.goals);
        let win_rate = get_win_rate(level, forecast);
        let win_interval = win_rate.map(|rate| format_interval(rate, format_percent));
        let mut row = row![
            value,
            win_rate.map_or(NO_VALUE.into(), |rate| format_percent(rate.value)),
            Cell::new_bar(win_rate.map_or(0.0, |rate| rate.value)),
            Cell::new_styled(win_interval.unwrap_or_default(), Tone::Note),
            format_seconds(forecast.seconds.value),
            forecast.hero_left.map(format_percent).unwrap_or_default(),
        ];
        row.extend(has_goals.then(|| {
            Cell::new_styled(if met { "met" } else { "missed" }, Tone::from_success(met))
        }));
        row
    });
    let columns = [
        ">Value",
        ">Win rate",
        "",
        ">95% interval",
        ">Mean length",
        ">Left after a win",
    ];
    let columns = columns.into_iter().chain(has_goals.then_some("Goals"));
    doc.add_table(columns, rows);
    single::add_no_victory_notes(&mut doc, levels);
    for ((value, _), forecast) in points() {
        add_limits(&mut doc, &format!("Limit reached at {value}"), forecast);
    }
    let is_identical = have_same_endings(forecasts);
    if is_identical {
        doc.add_line(format!("`{path}` made no difference to any run."));
    }

    let point = |((value, level), forecast): ((&String, _), _)| {
        let mut point = single::serialize_forecast(level, forecast, plan);
        point["value"] = serde_json::from_str(value)
            .unwrap_or_else(|_| parse_number(value).map_or_else(|| json!(value), Value::from));
        point
    };
    let points: Vec<Value> = points().map(point).collect();
    let json = json!({ "path": path, "runs": plan.runs, "seed": plan.seed, "sweep": points, "identical_runs": is_identical });
    (doc, json)
}

/// Returns whether there are several `forecasts` and each seed has the same ending in all of them.
fn have_same_endings(forecasts: &[Forecast]) -> bool {
    forecasts.len() > 1 && (forecasts.iter()).all(|one| one.endings == forecasts[0].endings)
}

/// Reports level B against level A, as a document and as JSON.
pub fn report_comparison(
    args: &Args,
    levels: &[Level],
    forecasts: &[Forecast],
    plan: Plan,
) -> (ReportDocument, Value) {
    let (a, b) = (&forecasts[0], &forecasts[1]);
    let difference = Comparison::from_forecasts(a, b);
    let is_identical = have_same_endings(forecasts);
    let mut doc = ReportDocument::default();
    let name_b = args.vs.as_ref().unwrap_or(&args.level.level);
    for (label, name, own) in [
        ("A", &args.level.level, &[][..]),
        ("B", name_b, &args.vs_set),
    ] {
        let settings = args.level.set.iter().chain(own);
        let settings: String = settings.map(|setting| format!(", {setting}")).collect();
        doc.add_line(format!("{label}: {name}{settings}"));
    }
    doc.add_note(format!(
        "{}, the same seeds for both",
        single::describe_runs(plan)
    ));

    let classify = |change: Estimate, [if_lower, if_higher]: [&'static str; 2]| match change
        .excludes_zero()
        && plan.runs > 1
    {
        true if change.value > 0.0 => if_higher,
        true => if_lower,
        false if is_identical => "identical",
        false => "no clear difference",
    };
    let has_win_rates = !levels.iter().any(|level| level.practice);
    let mut rows = Vec::new();
    if has_win_rates {
        let format: fn(f64) -> String = |share| format!("{:+.1}%", share * 100.0);
        let [a, b] = [a, b].map(|side| format_percent(side.win_rate.value));
        let change = difference.win_rate;
        let (value, interval) = (format(change.value), format_interval(change, format));
        let verdict = classify(change, ["B is harder", "B is easier"]);
        rows.push(row!["Win rate", a, b, value, interval, verdict]);
    }
    let format: fn(f64) -> String = |seconds| format!("{seconds:+.1} s");
    let [mean_a, mean_b] = [a, b].map(|side| format_seconds(side.seconds.value));
    let change = difference.seconds;
    let (value, interval) = (format(change.value), format_interval(change, format));
    let verdict = classify(change, ["B is shorter", "B is longer"]);
    rows.push(row![
        "Mean length",
        mean_a,
        mean_b,
        value,
        interval,
        verdict
    ]);
    doc.add_heading("B against A");
    doc.add_table(["", ">A", ">B", ">B − A", ">95% interval", ""], rows);
    if levels[0] == levels[1] {
        doc.add_line("  B is the same level as A: the change leaves every value as it was.");
    } else if is_identical {
        doc.add_line("  The change made no difference to any run.");
    } else if has_win_rates {
        doc.add_line(format!(
            "  Seeds won only in A: {}. Only in B: {}.",
            difference.only_a_won, difference.only_b_won
        ));
    }
    single::add_no_victory_notes(&mut doc, levels);
    add_limits(&mut doc, "Limit reached in A", a);
    add_limits(&mut doc, "Limit reached in B", b);
    single::add_goals(&mut doc, "Goals of A", &levels[0], a);
    single::add_goals(&mut doc, "Goals of B", &levels[1], b);

    let mut json = single::serialize_forecast(&levels[0], a, plan);
    json["b"] = single::serialize_forecast(&levels[1], b, plan);
    json["difference"] = json!(difference);
    if !has_win_rates {
        json["difference"]["win_rate"] = Value::Null;
    }
    json["identical_runs"] = is_identical.into();
    (doc, json)
}
