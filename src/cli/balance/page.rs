//! Balance results as an HTML page, compared with the results without adjustments.

use super::tables::{self, create_row};
use crate::balance::history::History;
use crate::balance::{Check, Condition, DpsBar, DpsTarget, Lab, Plan, Results};
use crate::cli::document::{Cell, ReportDocument, Tone};
use crate::cli::history;

/// Renders the page. `before` is empty if there are no adjustments to compare with.
pub fn render_page(
    lab: &Lab,
    plan: &Plan,
    [before, now]: [&Results; 2],
    misses: &[Check],
    history: &History,
    table_description: &str,
) -> String {
    let mut doc = ReportDocument::default();
    doc.add_line(table_description);
    doc.add_note(format!(
"{} duels in each cell, seed {}. Each ± is a 95% interval, and a gold frame or a red figure is outside its goal.",
plan.duels, plan.seed
));
    tables::add_panes(&mut doc, now, |pane, condition| {
        if now.duels.iter().any(|cell| cell.condition == *condition) {
            pane.add_heading("Duels");
        }
        tables::add_duels(pane, lab, now, condition);
        add_dps_bars(pane, lab, [before, now], condition);
        if now.dps.iter().any(|cell| cell.quarry != DpsTarget::One) {
            tables::add_damage(pane, lab, now, condition);
        }
        if !before.duels.is_empty() {
            pane.add_heading("Duels before any adjustment");
            tables::add_duels(pane, lab, before, condition);
        }
        add_adjustments(pane, lab, plan, condition);
    });
    tables::add_summary(&mut doc, lab, now, misses);
    tables::add_resonance(&mut doc, now);
    tables::add_skills(&mut doc, lab, now);
    history::add_public_history(&mut doc, history);
    doc.render_page("Class balance")
}

fn add_dps_bars(
    doc: &mut ReportDocument,
    lab: &Lab,
    [before, now]: [&Results; 2],
    condition: &Condition,
) {
    if now.dps.is_empty() {
        return;
    }
    doc.add_heading("Damage per second");
    let to_cells = |bar: DpsBar, tone| {
        let [dps, deviation] = bar.format_labels();
        let deviation = tables::create_goal_cell(deviation, bar.check.is_met());
        let bar = Cell::new_bar(bar.compute_length());
        [Cell::from(dps), deviation, Cell { tone, ..bar }]
    };
    let rows = lab.roster.iter().filter_map(|class| {
        let bar = |results| lab.find_dps_bar(results, condition, &DpsTarget::One, &class.to_id());
        let old = bar(before).map(|old| to_cells(old, Tone::Note));
        let new = to_cells(bar(now)?, Tone::Plain);
        Some(create_row(
            &class.name,
            old.into_iter().flatten().chain(new),
        ))
    });
    let target = format!("On {}", lab.target.name);
    let mut columns = vec![target.as_str()];
    if !before.dps.is_empty() {
        columns.extend([">Before", ">From the mean", ""]);
    }
    columns.extend([">Now", ">From the mean", ""]);
    doc.add_table(columns, rows);
}

fn add_adjustments(doc: &mut ReportDocument, lab: &Lab, plan: &Plan, condition: &Condition) {
    doc.add_heading("Active adjustments");
    doc.add_note("Multipliers on damage. They are the same for every gear set.");
    let rows = plan.list_classes(lab).into_iter().map(|class| {
        let numbers = lab.format_adjustments(&class, condition).map(Cell::from);
        create_row(lab.get_class_name(&class), numbers)
    });
    let columns = Lab::ADJUSTMENTS.map(|name| format!(">{name}"));
    doc.add_table(["Class".to_owned()].into_iter().chain(columns), rows);
}
