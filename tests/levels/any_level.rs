//! Every valid level simulates to completion with finite numbers.
//!
//! The levels are generated from the reflected types, so new fields are included. Numbers are
//! biased towards the bounds of their ranges.

use std::ops::{Range, RangeInclusive};

use bevy::reflect::enums::VariantInfo;
use bevy::reflect::{NamedField, TypeInfo, Typed};
use bevy_fray::combat::Health;
use bevy_fray::content::document::{Node, Severity, Value};
use bevy_fray::content::{Actor, Level, TABLES, rule_data};
use bevy_fray::encounter::{EncounterState, FightSetup, Scenario, Simulator};
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::Union;

use crate::fuzz::check_property;
use crate::schema::{TypeKind, classify_type, get_short_name, parse_node};

const SECONDS: u32 = 8;
/// Types that do not affect the simulation.
const COSMETIC_TYPES: [&str; 3] = ["Model", "Theme", "Visual"];
/// Fields whose random values would almost always be invalid, or make the test slow.
const SKIPPED_FIELDS: [&str; 6] = ["rotation", "cycle", "time_limit", "goals", "waves", "hero"];
/// Declares the names in the generated values.
const DECLARATIONS: &str =
    r#"stats: {"luck": 3}, pools: {"rage": (current: 1, max: 4, per_second: 2)}"#;
/// The number of times that the values with errors are removed from a generated level.
const MAX_REPAIRS: usize = 60;
/// Fields without which an ability or bonus has little effect.
const FREQUENT_FIELDS: [&str; 10] = [
    "triggers",
    "on",
    "abilities",
    "strikes",
    "shape",
    "damage",
    "bonuses",
    "effects",
    "boosts",
    "who",
];

/// Values for the types that parse a number or a formula.
const FORMULAS: &[&str] = &[
    "0",
    "0.3",
    "2",
    "1e-300",
    "1e9",
    "-1",
    "-1e9",
    "\"999999999L\"",
    "\"1 - L\"",
    "\"rage - 9 * target.MaxHealth\"",
    "\"luck + count.rage + living.rage\"",
];
/// Structs at this depth have no optional fields.
const MAX_DEPTH: usize = 5;

type Limits = Option<&'static RangeInclusive<f64>>;
type RonStrategy = BoxedStrategy<String>;

fn generate_level() -> impl Strategy<Value = String> {
    let fields = generate_fields(Level::type_info().as_struct().unwrap().iter(), 1);
    let actors = [(); 4].map(|()| generate_value(Actor::type_info(), None, 0));
    (fields, actors).prop_map(|(mut fields, [hero, first, second, third])| {
        fields.push(format!("time_limit: {SECONDS}, hero: {hero}"));
        fields.push(format!(
            "waves: [(spawns: [(who: {first}, at: (0, 4)), (who: {second}, count: 3)]), (spawns: [(who: {third})], after: 2)]"
        ));
        format!("({})", fields.join(", "))
    })
}

/// Loads `text` without the values that have errors. Few random triggers are valid as a whole.
fn load_repaired(mut text: String) -> Option<Level> {
    for _ in 0..MAX_REPAIRS {
        let problems = match Level::from_ron(&text) {
            Ok(level) => return Some(level),
            Err(problems) => problems,
        };
        let root = parse_node(&text);
        let errors = problems
            .iter()
            .filter(|problem| problem.severity == Severity::Error);
        let spans = errors.filter_map(|problem| problem.span.as_ref());
        let mut members = Vec::from_iter(spans.filter_map(|span| find_member(&root, &span.range)));
        members.sort_by_key(|range| range.start);
        let mut limit = text.len();
        for range in members.into_iter().rev() {
            if range.end <= limit {
                let separator_length = usize::from(text[range.end..].starts_with(','));
                text.replace_range(range.start..range.end + separator_length, "");
                limit = range.start;
            }
        }
    }
    None
}

/// Returns the range of the innermost list item, field or map entry that contains `range`.
fn find_member(node: &Node, range: &Range<usize>) -> Option<Range<usize>> {
    let entries = (node.get_entries().iter()).map(|entry| (Some(&entry.key), &entry.value));
    let is_list = matches!(node.value, Value::List(_));
    let items = node.as_items().unwrap_or_default().iter();
    let mut children = entries.chain(items.map(|item| (is_list.then_some(item), item)));
    let (first, child) = children.find(|(_, child)| child.span.range.contains(&range.start))?;
    find_member(child, range).or_else(|| Some(first?.span.range.start..child.span.range.end))
}

/// Generates `name: value` for a random subset of `fields`. Shrinking removes fields.
fn generate_fields(
    fields: std::slice::Iter<'static, NamedField>,
    depth: usize,
) -> BoxedStrategy<Vec<String>> {
    let fields = Vec::from_iter(fields.filter(|field| !SKIPPED_FIELDS.contains(&field.name())));
    let default_probability = (3.5 / fields.len() as f64).min(0.6);
    let members = fields.into_iter().map(|field| {
        let limits = match field.name() {
            "count" | "max_alive" if field.is::<u32>() => Some(&(1.0..=20.0)),
            "at" | "start" if field.is::<[f64; 2]>() || field.is::<Option<[f64; 2]>>() => {
                Some(&(-4.0..=4.0))
            }
            _ => field.get_attribute(),
        };
        let member = generate_member(field, limits, depth + 1);
        match field.name() {
            "class" => member.prop_map(Some).boxed(),
            _ if depth >= MAX_DEPTH => Just(None).boxed(),
            name if FREQUENT_FIELDS.contains(&name) => weighted(0.7, member).boxed(),
            _ => weighted(default_probability, member).boxed(),
        }
    });
    Vec::from_iter(members)
        .prop_map(|members| members.into_iter().flatten().collect())
        .boxed()
}

/// Generates `name: value`. The value's strategy is built on demand, since the types are recursive.
fn generate_member(field: &'static NamedField, limits: Limits, depth: usize) -> RonStrategy {
    Just(())
        .prop_flat_map(move |()| generate_value(field.type_info().unwrap(), limits, depth))
        .prop_map(move |value| format!("{}: {value}", field.name()))
        .boxed()
}

fn generate_number(limits: Limits) -> impl Strategy<Value = f64> {
    let (low, high) = limits.map_or((0.0, 1e9), |range| (*range.start(), *range.end()));
    prop_oneof![
        4 => select(vec![0.0, low, high, 1e-300]),
        2 => 0.0..4.0_f64,
        1 => 0.0..120.0_f64,
    ]
    .prop_map(move |number: f64| number.clamp(low, high))
}

fn select_literal(literals: &'static [&'static str]) -> RonStrategy {
    select(literals).prop_map(String::from).boxed()
}

/// Generates up to three of `item` between `open` and `close`, without duplicate keys or names.
fn generate_collection(item: RonStrategy, open: char, close: char) -> RonStrategy {
    let format_items = move |mut items: Vec<String>| {
        items.sort();
        items.dedup_by(|a, b| a.split(':').next() == b.split(':').next() && !a.starts_with('('));
        format!("{open}{}{close}", items.join(", "))
    };
    vec(item, 0..4).prop_map(format_items).boxed()
}

fn generate_value(info: &'static TypeInfo, limits: Limits, depth: usize) -> RonStrategy {
    let type_name = get_short_name(info);
    let generate_item = |item| generate_value(item, limits, depth);
    match classify_type(info) {
        TypeKind::Integer => {
            let byte_limits: Limits = (type_name == "u8").then_some(&(0.0..=255.0));
            generate_number(limits.or(byte_limits))
                .prop_map(|number| number.ceil().min(4e9).to_string())
                .boxed()
        }
        TypeKind::Float => generate_number(limits)
            .prop_map(|number| format!("{number:?}"))
            .boxed(),
        TypeKind::Bool => select_literal(&["false", "true"]),
        TypeKind::Text if type_name == "Symbol" => select_literal(&["\"rage\""]),
        TypeKind::Text => select_literal(&["\"\"", "\"a\"", "\"b\""]),
        TypeKind::Opaque if type_name == "Color" => select_literal(&["\"#000000\""]),
        TypeKind::Opaque => select_literal(FORMULAS),
        TypeKind::Optional(item) => weighted(0.9, generate_item(item))
            .prop_map(|value| value.unwrap_or("None".into()))
            .boxed(),
        TypeKind::List(item) if get_short_name(item) == "Phase" => {
            generate_value(item, None, depth)
                .prop_map(|phase| format!("[{phase}]"))
                .boxed()
        }
        TypeKind::List(item) => generate_collection(generate_item(item), '[', ']'),
        TypeKind::Map(key, value) => {
            let entry = (generate_value(key, None, depth), generate_item(value))
                .prop_map(|(key, value)| format!("{key}: {value}"));
            generate_collection(entry.boxed(), '{', '}')
        }
        TypeKind::Tuple(items) => Vec::from_iter(items.into_iter().map(generate_item))
            .prop_map(|mut items| {
                // Most tuples are ranges, which must be ascending.
                let parse = |item: &str| item.parse().unwrap_or(0.0_f64);
                items.sort_by(|a, b| parse(a).total_cmp(&parse(b)));
                format!("({})", items.join(", "))
            })
            .boxed(),
        TypeKind::Struct(_) if COSMETIC_TYPES.contains(&type_name) => select_literal(&["()"]),
        TypeKind::Struct(fields) => (
            generate_fields(fields.iter(), depth),
            generate_parent(type_name),
        )
            .prop_map(move |(mut fields, parent)| {
                let declares =
                    |field: &String| field.starts_with("stats:") || field.starts_with("pools:");
                if type_name == "Actor" && !fields.iter().any(declares) {
                    fields.push(DECLARATIONS.into());
                }
                fields.extend(parent.map(|parent| format!("like: {parent:?}")));
                format!("({})", fields.join(", "))
            })
            .boxed(),
        TypeKind::Enum(variants) => Union::new(
            variants
                .iter()
                .map(|variant| generate_variant(variant, depth)),
        )
        .boxed(),
    }
}

/// Generates the `like` of the struct `type_name`. A class always has one.
fn generate_parent(type_name: &str) -> BoxedStrategy<Option<&'static str>> {
    let table = TABLES.iter().find(|table| table.item == type_name);
    let names = table.map_or_default(|table| rule_data().names(table.name));
    match type_name {
        _ if names.is_empty() => Just(None).boxed(),
        "Class" => select(names).prop_map(Some).boxed(),
        _ => weighted(0.5, select(names)).boxed(),
    }
}

fn generate_variant(variant: &'static VariantInfo, depth: usize) -> RonStrategy {
    let name = variant.name();
    let generate_members = move |()| -> Vec<RonStrategy> {
        match variant {
            VariantInfo::Unit(_) => Vec::new(),
            VariantInfo::Tuple(fields) => (fields.iter())
                .map(|field| {
                    generate_value(field.type_info().unwrap(), field.get_attribute(), depth)
                })
                .collect(),
            VariantInfo::Struct(fields) => (fields.iter())
                .map(|field| generate_member(field, field.get_attribute(), depth))
                .collect(),
        }
    };
    Just(())
        .prop_flat_map(generate_members)
        .prop_map(move |members| match members.is_empty() {
            true => name.into(),
            false => format!("{name}({})", members.join(", ")),
        })
        .boxed()
}

fn simulate_level(level: Level, seed: u64) {
    let mut simulator = Simulator::new();
    let setup = FightSetup {
        tallied: true,
        ..FightSetup::new(Scenario::new(level), seed)
    };
    let (mut waiting, mut ending) = (std::iter::once(setup), None);
    let mut ticks = 0;
    while simulator.step(&mut waiting, |finished| ending = Some(finished.ending)) {
        ticks += 1;
        assert!(
            ticks <= (SECONDS + 1) * FightSetup::TICK_RATE,
            "tick {ticks} exceeds the time limit"
        );
        let world = simulator.world();
        let mut encounters = world.try_query::<&EncounterState>().unwrap();
        for encounter in encounters.iter(world) {
            for fighter in encounter.fighters() {
                assert!(
                    fighter.position.is_finite() && fighter.facing.is_finite(),
                    "tick {ticks}"
                );
                let health = world.get::<Health>(fighter.entity);
                assert!(
                    health.is_none_or(|health| (health.current + health.max).is_finite()),
                    "tick {ticks}"
                );
            }
        }
    }
    let ending = ending.unwrap();
    assert!(
        (ending.seconds + ending.hero_left + ending.enemies_left).is_finite(),
        "{ending:?}"
    );
}

#[test]
fn valid_level_simulates_to_completion() {
    let valid_rate = check_property(120, (generate_level(), any::<u64>()), |(text, seed)| {
        load_repaired(text)
            .map(|level| simulate_level(level, seed))
            .is_some()
    });
    assert!(valid_rate > 0.5, "valid_rate is {valid_rate}");
}

#[test]
fn maximal_strike_counts_do_not_stall_tick() {
    // Without a limit, one cast would test 2,000 shapes on 2,000 targets, for 128 million hits.
    let strike = "(shape: Circle(100), repeat: 200, every: 0, hits: 32)";
    let strikes = [strike; 10].join(", ");
    let text = format!(
        "(time_limit: 1, hero: (abilities: [(range: 100, cooldown: 9, strikes: [{strikes}])]),
          waves: [(spawns: [(who: \"dummy\", count: 2000)])])"
    );
    let setup = FightSetup {
        tallied: true,
        ..FightSetup::new(Scenario::new(Level::from_ron(&text).unwrap()), 0)
    };
    let finished = Simulator::new().run([setup]).remove(0);
    assert_eq!(
        finished.ending.verdict,
        bevy_fray::encounter::Verdict::Timeout
    );
}
