//! Reporting the limits that runs reached.

use serde_json::{Value, json};

use crate::cli::document::{ReportDocument, Tone};
use crate::cli::output::format_count;
use crate::encounter::forecast::Forecast;

/// Adds a line, prefixed with `subject`, for each limit that `forecast` reached.
pub fn add_limits(doc: &mut ReportDocument, subject: &str, forecast: &Forecast) {
    let all_runs = format_count(forecast.endings.len(), "run");
    for (limit, run_count) in &forecast.reached_limits {
        let line = format!(
            "  {subject}: {limit}, in {run_count} of {all_runs}. Whatever exceeded it was dropped or clamped."
        );
        doc.add_styled_line(line, Tone::Bad);
    }
}

pub fn serialize_limits(forecast: &Forecast) -> Value {
    let limits = forecast.reached_limits.iter();
    limits
        .map(|(limit, run_count)| {
            json!({ "limit": limit, "description": limit.to_string(), "runs": run_count })
        })
        .collect()
}
