//! Balance results as tables.

use crate::balance::{Check, Condition, DpsTarget, Lab, Results, Subject};
use crate::cli::document::{Cell, ReportDocument, Tone, row};
use crate::cli::output::format_count;
use crate::encounter::Estimate;

/// The maximum number of missed goals listed. The JSON output has all of them.
const MAX_MISSES: usize = 20;

pub fn build_document(lab: &Lab, results: &Results, misses: &[Check]) -> ReportDocument {
    let mut doc = ReportDocument::default();
    add_panes(&mut doc, results, |pane, condition| {
        add_duels(pane, lab, results, condition);
        add_damage(pane, lab, results, condition);
    });
    add_skills(&mut doc, lab, results);
    add_resonance(&mut doc, results);
    add_summary(&mut doc, lab, results, misses);
    doc
}

/// Adds one pane per condition of `results`, with the contents that `fill` adds.
pub fn add_panes(
    doc: &mut ReportDocument,
    results: &Results,
    fill: impl Fn(&mut ReportDocument, &Condition),
) {
    let pane = |condition: &Condition| {
        let mut pane = ReportDocument::default();
        fill(&mut pane, condition);
        let Condition { level, buffs, gear } = condition;
        let labels = vec![format!("Level {level}"), buffs.to_string(), gear.clone()];
        (labels, pane)
    };
    let panes = results.list_conditions().into_iter().map(pane).collect();
    doc.add_panes(&["Level", "Buffs", "Gear"], panes);
}

pub fn create_goal_cell(text: String, is_met: bool) -> Cell {
    match is_met {
        true => Cell::from(text),
        false => Cell {
            missed: true,
            ..Cell::new_styled(text, Tone::Bad)
        },
    }
}

pub fn create_row(label: &str, cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    std::iter::once(label.into()).chain(cells).collect()
}

fn filter_classes(lab: &Lab, is_included: impl Fn(&String) -> bool) -> Vec<String> {
    let ids = lab.roster.iter().map(|class| class.to_id());
    ids.filter(is_included).collect()
}

pub fn add_duels(doc: &mut ReportDocument, lab: &Lab, results: &Results, condition: &Condition) {
    let mut cells = Vec::from_iter(&results.duels);
    cells.retain(|cell| cell.condition == *condition);
    let classes = filter_classes(lab, |id| {
        cells.iter().any(|cell| cell.a == *id || cell.b == *id)
    });
    if cells.is_empty() {
        return;
    }
    let (mut margin, mut seconds) = (0.0, 0.0);
    for cell in &cells {
        margin = cell.score.win_rate.get_margin().max(margin);
        seconds = cell.score.seconds.get_margin().max(seconds);
    }
    doc.add_line(format!(
        "How often the row wins (± {:.1} points at most), and the mean seconds (± {seconds:.1})",
        margin * 100.0
    ));
    let entry = |a: &String, b: &String| {
        let Some(matchup) = lab.find_matchup(results, condition, a, b) else {
            return Cell::default();
        };
        let [rate, seconds] = matchup.format_labels();
        Cell {
            heat: Some((matchup.compute_color(), seconds)),
            tooltip: matchup.format_description(lab.get_class_name(a), lab.get_class_name(b)),
            ..create_goal_cell(rate, matchup.is_met)
        }
    };
    let row = |a: &String| create_row(lab.get_class_name(a), classes.iter().map(|b| entry(a, b)));
    let rows = classes.iter().map(row);
    let headers = classes
        .iter()
        .map(|class| format!(">{}", lab.abbreviate_class(class)));
    doc.add_table(std::iter::once("Class".into()).chain(headers), rows);
    let timeouts: u32 = cells.iter().map(|cell| cell.score.timeouts).sum();
    if timeouts > 0 {
        let duels = format_count(timeouts as usize, "duel");
        doc.add_note(format!(
            "{duels} ran out of time; each counts as half a win."
        ));
    }
}

fn format_dps(dps: Estimate) -> String {
    format!("{:.0} ± {:<3.0}", dps.value, dps.get_margin())
}

pub fn add_damage(doc: &mut ReportDocument, lab: &Lab, results: &Results, condition: &Condition) {
    let mut cells = Vec::from_iter(&results.dps);
    cells.retain(|cell| cell.condition == *condition);
    if cells.is_empty() {
        return;
    }
    let mut targets: Vec<_> = cells.iter().map(|cell| &cell.quarry).collect();
    targets.dedup();
    doc.add_line("Damage per second, and its distance from the mean");
    let classes = filter_classes(lab, |id| cells.iter().any(|cell| cell.class == *id));
    let rows = classes.iter().map(|id| {
        let values = cells.iter().filter(|cell| cell.class == *id).map(|cell| {
            let check = lab.goals.check_dps(lab, results, cell);
            let (dps, deviation) = (format_dps(cell.damage.dps), check.value.value * 100.0);
            create_goal_cell(format!("{dps} {deviation:+5.1}%"), check.is_met())
        });
        create_row(lab.get_class_name(id), values)
    });
    let names = targets
        .iter()
        .map(|target| format!(">{}", lab.get_target_name(target)));
    doc.add_table(std::iter::once("Class".into()).chain(names), rows);
}

/// Adds the DPS per skill for the first condition of the highest level. The JSON has all
/// conditions.
pub fn add_skills(doc: &mut ReportDocument, lab: &Lab, results: &Results) {
    let conditions = results.skills.iter().rev().map(|cell| &cell.condition);
    let Some(condition) = conditions.max_by_key(|condition| condition.level) else {
        return;
    };
    doc.add_heading(format!("Each skill alone at {condition}"));
    let mut cells = Vec::from_iter(&results.skills);
    cells.retain(|cell| cell.condition == *condition);
    let mut rows = Vec::new();
    for skills in cells.chunk_by_mut(|a, b| a.class == b.class) {
        skills.sort_by(|a, b| b.dps.value.total_cmp(&a.dps.value));
        let best = skills[0].dps.value.max(f64::MIN_POSITIVE);
        // Only a class's first row has its name.
        let first = skills[0];
        let mut name = lab.get_class_name(&first.class);
        for cell in skills {
            let bar = Cell::new_bar(cell.dps.value / best);
            rows.push(row![name, &cell.skill, format_dps(cell.dps), bar]);
            name = "";
        }
    }
    doc.add_table(["Class", "Skill", ">DPS", "Share of its best"], rows);
}

pub fn add_resonance(doc: &mut ReportDocument, results: &Results) {
    if results.resonance.is_empty() {
        return;
    }
    doc.add_heading("Resonance, over all pairs of classes");
    let rows = results.resonance.iter().map(|row| {
        let (rate, seconds) = (row.score.win_rate, row.score.seconds);
        let (percent, margin) = (rate.value * 100.0, rate.get_margin() * 100.0);
        row![
            row.level,
            format!("{} against {}", row.grades[0], row.grades[1]),
            format!("{percent:.1}% ± {margin:.1}"),
            format!("{:.1} ± {:.1}", seconds.value, seconds.get_margin()),
        ]
    });
    doc.add_table([">Level", "Grades", ">The first wins", ">Seconds"], rows);
}

pub fn add_summary(doc: &mut ReportDocument, lab: &Lab, results: &Results, misses: &[Check]) {
    let checks = lab.goals.check_results(lab, results);
    if checks.is_empty() {
        return;
    }
    doc.add_heading("Goals");
    let kind = |check: &Check| match check.subject {
        Subject::WinRate(_) => "Win rate",
        Subject::Seconds(_) => "Seconds a duel",
        Subject::Dps(DpsTarget::One) => "DPS on one monster",
        Subject::Dps(DpsTarget::Pack) => "DPS on five",
        Subject::Dps(DpsTarget::Boss(_)) => "DPS on bosses",
    };
    let mut groups: Vec<Vec<&Check>> = Vec::new();
    for check in &checks {
        let key = |check: &Check| (kind(check), check.condition.gear.clone());
        match groups.iter_mut().find(|group| key(group[0]) == key(check)) {
            Some(group) => group.push(check),
            None => groups.push(vec![check]),
        }
    }
    groups.sort_by_key(|group| std::cmp::Reverse(kind(group[0])));
    let rows = groups.iter().map(|group| {
        let span = |[low, high]: [f64; 2]| match group[0].subject {
            Subject::WinRate(_) => format!("{:.1}% to {:.1}%", low * 100.0, high * 100.0),
            Subject::Seconds(_) => format!("{low:.1} to {high:.1}"),
            Subject::Dps(_) => format!("{:+.1}% to {:+.1}%", low * 100.0, high * 100.0),
        };
        let values = group.iter().map(|check| check.value.value);
        let measured = [
            values.clone().fold(f64::MAX, f64::min),
            values.fold(f64::MIN, f64::max),
        ];
        let met = group.iter().filter(|check| check.is_met()).count();
        let met = create_goal_cell(format!("{met} of {}", group.len()), met == group.len());
        let (gear, goal) = (&group[0].condition.gear, span(group[0].allowed));
        row![kind(group[0]), gear, goal, span(measured), met]
    });
    doc.add_table(["Figure", "Gear", ">Goal", ">Measured", ">Met"], rows);
    for miss in misses.iter().take(MAX_MISSES) {
        doc.add_styled_line(format!("Missed: {miss}"), Tone::Bad);
    }
    let total = format_count(checks.len(), "figure");
    let verdict = match misses.len() {
        0 => "Every goal is met.".into(),
        missed => format!("Outside their goal: {missed} of {total}."),
    };
    doc.add_styled_line(verdict, Tone::from_success(misses.is_empty()));
}
