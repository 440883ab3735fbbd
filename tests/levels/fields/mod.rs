//! Each level field, in each context that accepts it, changes the fight or gets a warning.
//!
//! `plan.ron` lists the contexts, called sites. Their fields come from reflection, and are changed
//! one at a time in the level's text. The changed level must simulate differently or have a warning
//! at that field, and a field reported as having no effect must not change the fight.
//!
//! `FRAY_FIELDS="strike circle"` limits the run to the sites whose names have those words.

mod cases;
mod fights;
mod plan;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Mutex;

use bevy::reflect::TypeInfo;
use bevy_fray::content::document::{NoFiles, Node, Path, Step, edit};
use bevy_fray::content::{Diagnostics, LevelFile, LoadedLevel};
use bevy_fray::encounter::Runner;

use crate::schema::{Schema, get_short_name, parse_node};
use cases::Case;
use fights::{Fight, FightRunner, Trace};
use plan::{Group, Plan, Site};

#[derive(Default)]
struct Report {
    /// The fields and variants that changed a fight at any site.
    effective: BTreeSet<String>,
    failures: Vec<String>,
    case_count: usize,
}

/// The warning that applies to one value.
#[derive(PartialEq)]
enum Warning {
    None,
    /// An enclosing value has a warning.
    Enclosing,
    /// The value is reported as having no effect.
    NoEffect(String),
    /// The value or a part of it has another warning.
    Other,
}

/// A case without a result yet.
struct Pending<'a> {
    site: &'a Site,
    case: Case,
    /// Indexes the candidate values, for each of the group's conditions in turn.
    attempt: usize,
    last_error: String,
}

#[test]
fn every_field_affects_simulation_or_reports_warning() {
    let (plan, schema) = (Plan::load(), Schema::from_level_type());
    let filter = std::env::var("FRAY_FIELDS").ok();
    let (groups, report) = (Mutex::new(plan.groups.iter()), Mutex::<Report>::default());
    let take_group = || groups.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..Runner::count_cores() {
            scope.spawn(|| {
                while let Some(group) = take_group() {
                    let mut sites = plan.list_sites(group);
                    sites.retain(|site| site.has_words(filter.as_deref().unwrap_or("")));
                    let own = check_group(&plan, &schema, group, &sites);
                    let mut report = report.lock().unwrap();
                    report.effective.extend(own.effective);
                    report.failures.extend(own.failures);
                    report.case_count += own.case_count;
                }
            });
        }
    });
    let mut report = report.into_inner().unwrap();
    if filter.is_none() {
        let missing = list_members(&plan, &schema);
        let missing = missing.difference(&report.effective);
        let missing = missing.map(|member| format!("{member}: changes no fight of plan.ron"));
        report.failures.extend(missing);
    }
    report.failures.sort();
    println!("{} cases", report.case_count);
    assert!(report.failures.is_empty(), "{}", report.failures.join("\n"));
}

/// Lists the fields and variants of `schema` that must change a fight.
fn list_members(plan: &Plan, schema: &Schema) -> BTreeSet<String> {
    let mut members = BTreeSet::new();
    for known in &schema.types {
        let title = schema.format_title(known.info);
        let names = match known.info {
            TypeInfo::Struct(info) => info.field_names(),
            TypeInfo::Enum(info) if plan.tests_each_variant(get_short_name(known.info)) => {
                info.variant_names()
            }
            _ => continue,
        };
        let names = names.iter().filter(|name| !plan.is_excluded(&title, name));
        members.extend(names.map(|name| format!("{title}.{name}")));
    }
    members
}

fn load_level(text: &str) -> Result<LoadedLevel, Diagnostics> {
    let mut file = LevelFile::from_text("fields.ron", text, &NoFiles);
    file.set_custom_effects([]);
    file.load()
}

fn load_fight(site: &Site, text: &str) -> Fight {
    let loaded = load_level(text).unwrap_or_else(|problems| panic!("{}: {problems}", site.name));
    Fight::new(loaded.level, site.is_played)
}

fn check_group(plan: &Plan, schema: &Schema, group: &Group, sites: &[Site]) -> Report {
    let mut report = Report::default();
    let mut pending = Vec::new();
    for site in sites {
        let level = load_level(&site.text)
            .unwrap_or_else(|problems| panic!("{}: {problems}", site.name))
            .level;
        let cases = cases::list_cases(plan, schema, group, site, &level, &mut report.effective);
        pending.extend(cases.into_iter().map(|case| Pending {
            site,
            case,
            attempt: 0,
            last_error: String::new(),
        }));
    }
    report.case_count = pending.len();

    let mut runner = FightRunner::new();
    // By site and condition: the level's text, and the traces that a change must differ from.
    let mut baselines: BTreeMap<(&str, usize), (String, Vec<Trace>)> = BTreeMap::new();
    let get_key = |each: &Pending<'_>| each.attempt / each.case.candidates.len();
    while !pending.is_empty() {
        let (mut keys, mut fights) = (Vec::new(), Vec::new());
        for each in &pending {
            let (site, key) = (each.site, (each.site.name.as_str(), get_key(each)));
            baselines.entry(key).or_insert_with(|| {
                let text = plan.apply_condition(group, site, key.1);
                let disabled = group.disabled.as_ref();
                let disabled = disabled.map(|edits| site.apply_edits(plan, &text, edits));
                for text in std::iter::once(&text).chain(&disabled) {
                    keys.push(key);
                    fights.push(load_fight(site, text));
                }
                (text, Vec::new())
            });
        }
        for (key, trace) in keys.iter().zip(runner.record_traces(&fights)) {
            baselines.get_mut(key).unwrap().1.push(trace);
        }

        let (mut undecided, mut running, mut fights) = (Vec::new(), Vec::new(), Vec::new());
        for mut each in pending {
            let (text, traces) = &baselines[&(each.site.name.as_str(), get_key(&each))];
            let value = &each.case.candidates[each.attempt % each.case.candidates.len()];
            let text = edit::set_value(text, &each.case.path, value).unwrap_or_else(|problem| {
                panic!("{} {}: {problem}", each.site.name, each.case.label)
            });
            match load_level(&text) {
                Ok(LoadedLevel { level, warnings }) => {
                    let warning = find_warning(&warnings, &text, &each.case.warning_path);
                    if warning != Warning::Enclosing {
                        fights.push((Fight::new(level, each.site.is_played), &traces[..]));
                        running.push((each, warning));
                    }
                }
                // An error at the value says that it cannot work at this site.
                Err(problems)
                    if group.restricted
                        && each.attempt == 0
                        && find_warning(&problems, &text, &each.case.warning_path)
                            != Warning::None => {}
                Err(problems) => {
                    each.last_error = format!(" ({value}: {})", problems[0].cause);
                    undecided.push(each);
                }
            }
        }
        for ((each, warning), is_changed) in running.into_iter().zip(runner.find_changes(&fights)) {
            match (is_changed, warning) {
                (true, Warning::NoEffect(cause)) => report.failures.push(format!(
                    "{}: {} changes the fight, although {cause}",
                    each.site.name, each.case.label
                )),
                (true, _) => drop(report.effective.insert(each.case.member)),
                (false, Warning::None) => undecided.push(each),
                (false, _) => {}
            }
        }

        undecided.retain_mut(|each| {
            each.attempt += 1;
            let is_left = get_key(each) <= group.conditions.len();
            if !is_left {
                report.failures.push(format!(
                    "{}: {} is ignored without a warning{}",
                    each.site.name, each.case.label, each.last_error
                ));
            }
            is_left
        });
        pending = undecided;
    }
    report
}

fn find_warning(warnings: &Diagnostics, text: &str, path: &Path) -> Warning {
    if warnings.is_empty() {
        return Warning::None;
    }
    let root = parse_node(text);
    let value = &find_node(&root, &path.0)
        .unwrap_or_else(|| panic!("no {path} in {text}"))
        .span
        .range;
    let contains = |outer: &Range<usize>, inner: &Range<usize>| {
        outer.start <= inner.start && inner.end <= outer.end
    };
    let mut found = Warning::None;
    for warning in warnings.iter() {
        let range = &warning.span.as_ref().unwrap().range;
        if range == value && warning.cause.contains("has no effect") {
            return Warning::NoEffect(warning.cause.clone());
        } else if contains(value, range) {
            found = Warning::Other;
        } else if contains(range, value) {
            return Warning::Enclosing;
        }
    }
    found
}

fn find_node<'a>(node: &'a Node, steps: &[Step]) -> Option<&'a Node> {
    match (steps, node.as_items()) {
        ([], _) => Some(node),
        (_, Some([payload])) if node.name.is_some() => find_node(payload, steps),
        ([Step::Index(index), rest @ ..], items) => find_node(items?.get(*index)?, rest),
        ([step, rest @ ..], _) => find_node(node.get(&step.to_name())?, rest),
    }
}
