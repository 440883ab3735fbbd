//! Reporting the balance table of each simulated level.

use serde_json::{Value, json};

use super::Args;
use crate::balance::history::TableSource;

/// Returns one line if all levels with class characters use the same table, otherwise one per
/// level.
pub fn describe_sources(args: &Args, sources: &[Option<TableSource>]) -> Vec<String> {
    let mut present = sources.iter().flatten();
    let Some(first) = present.next() else {
        return Vec::new();
    };
    if present.all(|source| source == first) {
        return vec![first.to_string()];
    }
    let labels = match &args.sweep {
        Some(sweep) => sweep.values.clone(),
        None => vec!["A".into(), "B".into()],
    };
    (labels.iter().zip(sources))
        .filter_map(|(label, source)| Some(format!("{label}: {}", source.as_ref()?)))
        .collect()
}

/// Adds `balance_table` to the root of `report`, and to the results of B or of each sweep value.
pub fn add_to_json(report: &mut Value, sources: &[Option<TableSource>]) {
    const KEY: &str = "balance_table";
    report[KEY] = json!(sources[0]);
    if let Some(results) = report.get_mut("b") {
        results[KEY] = json!(sources[1]);
    }
    let points = report.get_mut("sweep").and_then(Value::as_array_mut);
    for (point, source) in points.into_iter().flatten().zip(sources) {
        point[KEY] = json!(source);
    }
}
