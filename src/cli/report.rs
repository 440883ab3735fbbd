//! `fray report`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use serde_json::{Value, json};

use super::context::{HistoryFile, LabContext};
use super::document::ReportDocument;
use super::output::{self, CommandResult};
use super::progress::Threads;
use crate::balance::history::format_timestamp;
use crate::balance::live::LiveError;
use crate::balance::report::{
    self, Claim, ModelReader, ReadBy, Reader, Refusal, Report, Sender, Submission,
};
use crate::balance::{Condition, Lab, Plan, Timestamp, localize};
use crate::content::class::{Buffs, StatPoints};
use crate::content::{Character, Diagnostic, Diagnostics};

/// The environment variable with the model's API key. A flag would expose the key to other users.
const API_KEY: &str = "FRAY_MODEL_KEY";

/// Submit a player's report about class balance, and print the simulation's verdict
///
/// The text, in English, Spanish or Portuguese, determines the test and the language of the
/// response. A confirmed report is included in the next tuning round; any other report receives
/// advice.
#[derive(clap::Args)]
pub struct Args {
    /// The problem and the opponent, in at most 600 characters
    #[arg(required = true)]
    text: Vec<String>,
    /// The sender; each account may submit one report every six hours
    #[arg(long, value_name = "NAME", default_value = report::DEFAULT_ACCOUNT)]
    account: String,
    /// A lab file, or a directory that contains `rules`
    #[arg(long, value_name = "LAB")]
    lab: Option<PathBuf>,
    #[command(flatten)]
    file: HistoryFile,
    /// Duels per matchup; the other measurements use a fraction of this number
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    duels: u32,
    #[command(flatten)]
    threads: Threads,
    /// Print JSON
    #[arg(long)]
    json: bool,

    /// The class, such as elf [default: from the text]
    #[arg(long, help_heading = "The attached character")]
    class: Option<String>,
    /// The level, Master Levels included [default: from the text, or the lowest tested]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000), help_heading = "The attached character")]
    level: Option<u32>,
    /// The gear set, such as plus13 [default: from the text, or the reference set]
    #[arg(long, value_name = "SET", help_heading = "The attached character")]
    gear: Option<String>,
    /// The buffs: none, own or party [default: from the text, or the fewest tested]
    #[arg(long, help_heading = "The attached character")]
    buffs: Option<Buffs>,
    /// The allocated stat points, such as agility=1400,vitality=500 [default: the reference build]
    #[arg(long, value_name = "STAT=N,...", value_parser = parse_points, help_heading = "The attached character")]
    points: Option<StatPoints>,
    /// The Resonance grade
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(0..=10), help_heading = "The attached character")]
    resonance: u32,

    /// Interpret the report with the model at this OpenAI-compatible URL; the API key is read from
    /// FRAY_MODEL_KEY
    #[arg(long, value_name = "URL", help_heading = "Language model")]
    model_url: Option<String>,
    /// The model name, if the server has several models
    #[arg(
        long,
        value_name = "NAME",
        requires = "model_url",
        help_heading = "Language model"
    )]
    model: Option<String>,
    /// The timeout after which the built-in reader is used instead
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..=3600), help_heading = "Language model")]
    model_timeout: u64,
}

fn parse_points(text: &str) -> Result<StatPoints, String> {
    let mut points = [0; 5];
    for part in text.split(',') {
        let usage = "expected STAT=N, such as `agility=1400,vitality=500`";
        let (name, number) = part.split_once('=').ok_or(usage)?;
        let name = name.trim().to_lowercase();
        let is_match = |stat: &&str| !name.is_empty() && stat.to_lowercase().starts_with(&name);
        let stat = StatPoints::NAMES.iter().position(is_match);
        let names = StatPoints::NAMES.join(", ");
        let stat = stat.ok_or(format!("unknown stat `{name}`; expected one of {names}"))?;
        points[stat] = (number.trim().parse())
            .map_err(|_| format!("`{number}` is not a non-negative integer"))?;
    }
    Ok(StatPoints::from_fn(|stat| points[stat]))
}

pub fn run_report(args: Args) -> CommandResult {
    let (text, now) = (args.text.join(" "), Timestamp::now());
    let refuse = |refusal| explain_refusal(refusal, &text);
    report::validate_text(&text).map_err(refuse)?;
    let lab = args.lab.as_deref();
    let context = LabContext::open(lab, args.file.open_store(lab)?)?;
    let rate_limit = context.history.check_rate_limit(&args.account, now);
    rate_limit.map_err(refuse)?;
    context.store.check_writable().map_err(Diagnostic::error)?;
    let lab = &context.lab;
    let character = build_character(&args, &text, lab)?;
    let submission = Submission::new(&args.account, &text, character).map_err(refuse)?;
    let source = context.get_table_source();

    let reader = args.model_url.map_or(Reader::BuiltIn, |url| {
        Reader::Model(ModelReader {
            url,
            model: args.model,
            api_key: std::env::var(API_KEY).ok().filter(|key| !key.is_empty()),
            timeout: Duration::from_secs(args.model_timeout),
        })
    });
    let plan = Plan {
        duels: args.duels,
        ..Plan::default()
    };
    let answer = args.threads.run_simulation("fights", async |runner| {
        lab.answer_submission(submission, now, &reader, &plan, runner)
            .await
    });
    let report = answer.map_err(refuse)?;
    report_model_failure(&report.reading.by);
    let saved = context
        .store
        .update_history(|history| Ok(history.add_report(report)?.clone()));
    let report = saved.map_err(|error| match error {
        LiveError::Refused(refusal) => refuse(refusal),
        error => Diagnostic::error(error),
    })?;
    if args.json {
        let mut json = serialize_report(&report);
        json["balance_table"] = json!(source);
        output::print_json(&json)?;
    } else {
        output::print_line(source)?;
        output::print_line(build_document(lab, &report))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn report_model_failure(reader: &ReadBy) {
    if matches!(reader, ReadBy::BuiltInAfter(_)) {
        let warning = Diagnostic::warning(format!("the report was read by {reader}"));
        output::print_diagnostics(&Diagnostics::from(warning));
    }
}

/// Converts `refusal` to a diagnostic in the language of `text`.
fn explain_refusal(refusal: Refusal, text: &str) -> Diagnostic {
    let language = report::detect_language(text);
    let error = Diagnostic::error(refusal.format_description(language));
    match &refusal {
        Refusal::NotAboutBalance(reader) => report_model_failure(reader),
        Refusal::ClassMismatch { .. } => {}
        _ => return error,
    }
    error.with_help(localize!(
        language,
        "nothing was sent, so there is no wait; `--class` or the text says which class you play",
        "no se envió nada, así que no hay espera; `--class` o el texto indica con qué clase juegas",
        "nada foi enviado, então não há espera; `--class` ou o texto indica com qual classe você joga",
    ))
}

/// Builds the attached character from the flags, with defaults parsed from `text`.
fn build_character(args: &Args, text: &str, lab: &Lab) -> Result<Character, Diagnostic> {
    let mut choices = lab.list_choices();
    let fewest_buffs = choices.find_nearest_buffs(Buffs::Unbuffed);
    // The character has the buffs that the text states, even if the lab does not test them.
    choices.buff_conditions.clear();
    let find_key =
        |name: &str, choices: &[report::NamedChoice], flag: &str| {
            let keys = choices.iter().map(|choice| &*choice.key);
            match choices.iter().find(|choice| choice.has_name(name)) {
                Some(choice) => Ok(choice.key.clone()),
                None => Err(Diagnostic::error(format!("unknown {flag} `{name}`"))
                    .with_suggestion(name, keys)),
            }
        };
    let class = args.class.as_ref().map(|name| {
        let name = choices.find_class(name).map_or(name, |class| &class.key);
        find_key(name, &choices.classes, "--class")
    });
    let gear = (args.gear.as_ref()).map(|name| find_key(name, &choices.gear, "--gear"));
    let (class, gear) = (class.transpose()?, gear.transpose()?);
    let sender = Sender {
        class: class.clone().unwrap_or_default(),
        level: 0,
        buffs: fewest_buffs,
        gear: lab.gear[0].to_id(),
    };
    let reading = report::interpret_report(text, &sender, &choices).reading;
    if reading.claim == Claim::Unrelated && args.model_url.is_none() {
        return Err(explain_refusal(Refusal::NotAboutBalance(reading.by), text));
    }
    let (parsed, language) = (reading.test, reading.language);
    let condition = Condition {
        level: args.level.unwrap_or(parsed.level),
        buffs: args.buffs.unwrap_or(parsed.buffs),
        gear: gear.unwrap_or(parsed.gear),
    };
    let character = lab
        .build_character(&class.unwrap_or(parsed.class), &condition)
        .ok_or_else(|| {
            Diagnostic::error(localize!(
                language,
                "the report does not say which class you play",
                "el reporte no dice con qué clase juegas",
                "o relato não diz com qual classe você joga",
            ))
            .with_help(localize!(
                language,
                "add `--class`, such as `--class elf`",
                "añade `--class`, por ejemplo `--class elf`",
                "acrescente `--class`, por exemplo `--class elf`",
            ))
        })?;
    let available = character.count_available_points();
    let spent = args.points.map_or(0, StatPoints::get_total);
    if spent > available {
        let (level, class) = (character.level, &character.class.name);
        let cause =
            format!("`--points` spends {spent}, but a level {level} {class} has {available}");
        return Err(Diagnostic::error(cause));
    }
    Ok(Character {
        points: args.points,
        resonance: args.resonance,
        ..character
    })
}

pub fn serialize_report(report: &Report) -> Value {
    let mut json = json!(report);
    json["confirmed"] = report.is_confirmed().into();
    json["verdict"] = report.describe_verdict().into();
    json["evidence"] = report.describe_evidence().into();
    json
}

pub fn build_document(lab: &Lab, report: &Report) -> ReportDocument {
    let mut doc = ReportDocument::default();
    let language = report.reading.language;
    let (title, account) = (report.describe_number(), &report.account);
    let time = format_timestamp(report.at);
    doc.add_line(localize!(
        language,
        "{title} by {account}, {time}",
        "{title} de {account}, {time}",
        "{title} de {account}, {time}",
    ));
    doc.add_line(format!("  \"{}\"", report.text));
    let character = report.character.format_description(language);
    doc.add_line(localize!(
        language,
        "  Attached: {character}",
        "  Adjunto: {character}",
        "  Anexo: {character}"
    ));
    let test = report.describe_test(lab);
    let reader = report.reading.by.format_description(language);
    doc.add_line(localize!(
        language,
        "  {test} Chosen by {reader}.",
        "  {test} La eligió {reader}.",
        "  {test} Quem escolheu foi {reader}.",
    ));
    doc.add_heading(report.describe_verdict());
    for figure in report.describe_evidence() {
        doc.add_line(format!("  {figure}"));
    }
    if let Some(advice) = &report.advice {
        doc.add_heading(language.select_text(["Advice", "Consejos", "Dicas"]));
        for line in advice.format_lines() {
            doc.add_line(format!("  {line}"));
        }
    }
    doc
}
