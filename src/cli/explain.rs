//! `fray explain`.

use std::{process::ExitCode, slice};

use serde_json::json;

use super::document::{ReportDocument, row};
use super::format::{format_amount, format_integer, format_percent, format_range};
use super::level::LevelArgs;
use super::output::{self, CommandResult};
use crate::content::{Diagnostic, LevelFile};
use crate::encounter::forecast::{AttackSummary, Explanation, Pairing, Participant, explain};

/// Show the hits to kill and to die for each pairing, and the stages of one hit
///
/// All values come from simulated hits between stationary fighters. A plain hit lands at full
/// charge, and no other roll or proc succeeds; its range is from the lowest to the highest damage
/// roll.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// Show only the enemies whose name contains NAME
    #[arg(long, value_name = "NAME")]
    enemy: Option<String>,
    /// Show the stages of the attacks whose name contains NAME
    #[arg(long, value_name = "NAME")]
    attack: Option<String>,
    /// Print JSON, including the stages of every attack
    #[arg(long)]
    json: bool,
}

pub fn run_explain(args: Args) -> CommandResult {
    let file = LevelFile::find(&args.level.level)?;
    let loaded = args.level.load_level(&file, &[])?;
    let mut warnings = loaded.warnings.clone();
    warnings.extend(args.level.list_unused_warnings(slice::from_ref(&loaded)));
    output::print_diagnostics(&warnings);
    let mut explanation = explain(&loaded.level);
    if let Some(query) = &args.enemy {
        let pairings = &mut explanation.pairings;
        let names = pairings.iter().map(|pairing| &*pairing.enemy.name);
        require_match(query, "enemy", names)?;
        pairings.retain(|pairing| matches_name(&pairing.enemy.name, query));
    }
    if let Some(query) = &args.attack {
        let all = explanation.pairings.iter().flat_map(iter_attacks);
        require_match(query, "attack", all.map(|(_, summary, _)| &*summary.attack))?;
    }
    if args.json {
        let mut json = json!(explanation);
        json["warnings"] = warnings.iter().map(|warning| &*warning.cause).collect();
        json["balance_table"] = json!(loaded.table_source);
        output::print_json(&json)?;
    } else {
        let mut doc = ReportDocument::default();
        doc.add_line(&loaded.level.name);
        if let Some(source) = &loaded.table_source {
            doc.add_line(source);
        }
        add_pairings(&mut doc, &explanation);
        add_stages(&mut doc, &explanation, args.attack.as_deref());
        output::print_line(doc)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn matches_name(name: &str, query: &str) -> bool {
    let normalize = |text: &str| text.to_lowercase().replace('_', " ");
    normalize(name).contains(&normalize(query))
}

fn require_match<'a>(
    query: &str,
    kind: &str,
    names: impl Iterator<Item = &'a str>,
) -> Result<(), Diagnostic> {
    let names: std::collections::BTreeSet<&str> = names.collect();
    if names.iter().any(|name| matches_name(name, query)) {
        return Ok(());
    }
    Err(
        Diagnostic::error(format!("`--{kind} {query}` matches no {kind}"))
            .with_suggestion(query, names),
    )
}

/// Iterates over the attacks of `pairing` as (attacker, attack, target).
fn iter_attacks(
    pairing: &Pairing,
) -> impl Iterator<Item = (&Participant, &AttackSummary, &Participant)> {
    let Pairing { ours, enemy, .. } = pairing;
    let dealt = pairing.to_kill.iter().map(move |hit| (ours, hit, enemy));
    dealt.chain(pairing.to_die.iter().map(move |hit| (enemy, hit, ours)))
}

fn describe_participant(participant: &Participant) -> String {
    let mut details = vec![format!("level {}", participant.level)];
    details.extend(participant.phase.map(|phase| format!("phase {phase}")));
    details.push(format!("{} health", format_amount(participant.health)));
    let shield = participant.shield;
    details.extend((shield > 0.0).then(|| format!("{} SD", format_amount(shield))));
    format!("{} ({})", participant.name, details.join(", "))
}

pub fn add_pairings(doc: &mut ReportDocument, explanation: &Explanation) {
    if explanation.pairings.is_empty() {
        doc.add_note("The level has no enemies.");
    }
    for pairing in &explanation.pairings {
        let [ours, enemy] = [&pairing.ours, &pairing.enemy].map(describe_participant);
        doc.add_heading(format!("{ours} against {enemy}"));
        let rows = iter_attacks(pairing).map(|(attacker, summary, _)| {
            let format_hits = |hits: Option<f64>| hits.map_or("never".into(), format_integer);
            let is_ours = std::ptr::eq(attacker, &pairing.ours);
            row![
                &attacker.name,
                match summary.hits_per_use {
                    1 => summary.attack.clone(),
                    hits => format!("{} ({hits} hits a use)", summary.attack),
                },
                format_range(summary.damage.map(format_amount)),
                format_range(summary.hits.map(format_hits)),
                if is_ours { "to kill" } else { "to die" },
                format_percent(summary.landed),
                format_amount(summary.mean_damage),
            ]
        });
        doc.add_table(
            [
                "Who",
                "Attack",
                ">Plain hit",
                ">Hits",
                "",
                ">Lands",
                ">Mean with dice",
            ],
            rows,
        );
        for note in &pairing.notes {
            doc.add_note(format!("  {note}"));
        }
    }
    if explanation.omitted > 0 {
        doc.add_note(format!(
            "{} more pairings are not shown.",
            explanation.omitted
        ));
    }
}

/// Adds the stages of the attacks that match `query`. The default is the hero's first attack and
/// the strongest hit on the hero.
fn add_stages(doc: &mut ReportDocument, explanation: &Explanation, query: Option<&str>) {
    let all = || explanation.pairings.iter().flat_map(iter_attacks);
    let selected: Vec<_> = match query {
        Some(query) => all()
            .filter(|hit| matches_name(&hit.1.attack, query))
            .collect(),
        None => {
            let on_hero = all().filter(|hit| hit.2.path == "hero");
            let strongest = on_hero.min_by(|a, b| b.1.damage[0].total_cmp(&a.1.damage[0]));
            let first = all().find(|hit| hit.0.path == "hero");
            first.into_iter().chain(strongest).collect()
        }
    };
    for (attacker, summary, target) in selected {
        doc.add_heading(format!(
            "One plain hit, stage by stage: {} of {} on {}",
            summary.attack, attacker.name, target.name
        ));
        let mut stage = None;
        let rows = summary.trace.steps.iter().map(|step| {
            let is_new = stage.replace(step.stage) != Some(step.stage);
            let heading = is_new.then(|| step.stage.to_string());
            let (operand, value) = (step.format_operand(), format_amount(step.value));
            row![heading.unwrap_or_default(), &step.name, operand, value]
        });
        doc.add_table(["Stage", "Step", ">", ">Damage"], rows);
    }
}
