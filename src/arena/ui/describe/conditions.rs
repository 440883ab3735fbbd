//! Formats the events, conditions and targets of triggers as text for players.

use crate::{
    combat::{Condition, Preference, Selector, Trigger},
    stats::Unit,
};

fn format_percent(share: f64) -> String {
    Unit::Share.format_value(share)
}

/// Describes `event` as the start of a sentence.
pub(super) fn describe_event(event: Trigger) -> String {
    match event {
        Trigger::Hit => "On a hit".into(),
        Trigger::Hurt => "When hit".into(),
        Trigger::Kill => "On a kill".into(),
        Trigger::FatalHit => "On a fatal hit".into(),
        Trigger::Death => "On death".into(),
        Trigger::Healed => "When healed".into(),
        Trigger::HealthBelow(share) => format!("When health falls below {}", format_percent(share)),
        Trigger::After(seconds) => format!("After {seconds} s"),
        Trigger::Every(seconds) => format!("Every {seconds} s"),
        Trigger::StatusGained(name) => format!("On gaining {name}"),
        Trigger::StatusStacked(name) => format!("On a further stack of {name}"),
        Trigger::StatusEnded(name) => format!("When {name} ends"),
        Trigger::PoolFull(name) => format!("When {name} is full"),
        Trigger::PoolEmpty(name) => format!("When {name} is empty"),
        Trigger::Signal(name) | Trigger::Custom(name) => format!("On {name}"),
    }
}

/// Returns " if " followed by `conditions`, or an empty string if there are none.
pub(super) fn describe_conditions(conditions: &[Condition]) -> String {
    match conditions {
        [] => String::new(),
        _ => format!(" if {}", join_conditions(conditions, " and ")),
    }
}

fn join_conditions(conditions: &[Condition], separator: &str) -> String {
    Vec::from_iter(conditions.iter().map(describe_condition)).join(separator)
}

fn describe_condition(condition: &Condition) -> String {
    use Condition::*;
    let compare = |subject: &str, relation: &str, share: &f64| {
        format!("{subject} is {relation} {}", format_percent(*share))
    };
    match condition {
        TargetBelow(share) => compare("the target's health", "below", share),
        TargetAtMost(share) => compare("the target's health", "at most", share),
        TargetAtLeast(share) => compare("the target's health", "at least", share),
        OwnerBelow(share) => compare("health", "below", share),
        OwnerAtLeast(share) => compare("health", "at least", share),
        StillFor(seconds) => format!("standing still for {seconds} s"),
        DrawnFor(seconds) => format!("the bow was drawn for {seconds} s"),
        BlockedWithin(seconds) => format!("a hit was blocked within {seconds} s"),
        Within(distance) => format!("the target is within {distance} blocks"),
        Alone(distance) => format!("no other enemy is within {distance} blocks"),
        Critical => "the hit is critical".into(),
        Ranged => "the hit is ranged".into(),
        MainTarget => "the hit is on the main target".into(),
        TargetInWater => "the target is in water".into(),
        Element(element) => format!("the damage is {element}"),
        AtLeast(left, right) => format!("{left} is at least {right}"),
        AtMost(left, right) => format!("{left} is at most {right}"),
        HasStatus(name) => format!("{name} is active"),
        TargetHasStatus(name) => format!("the target has {name}"),
        Stacks(name, count) => format!("{name} has {count} stacks"),
        TargetStacks(name, count) => format!("the target has {count} stacks of {name}"),
        HasTag(tag) => format!("tagged {tag}"),
        TargetHasTag(tag) => format!("the target is tagged {tag}"),
        Chance(chance) => format!("a {} roll succeeds", format_percent(*chance)),
        All(nested) => format!("({})", join_conditions(nested, " and ")),
        Any(nested) => format!("({})", join_conditions(nested, " or ")),
        Not(nested) => format!("not ({})", join_conditions(nested, " or ")),
        Custom(name) => name.to_string(),
    }
}

/// Describes the combatants of `selector` as a noun phrase.
pub(super) fn describe_selector(selector: Selector) -> String {
    let (group, filter) = match selector {
        Selector::Owner => return "the owner".into(),
        Selector::Other => return "the opponent".into(),
        Selector::Source => return "the caster".into(),
        Selector::Allies(filter) => ("allies", filter),
        Selector::Enemies(filter) => ("enemies", filter),
        Selector::Everyone(filter) => ("fighters", filter),
    };
    let tag = filter.tag.map_or_default(|tag| format!(" tagged {tag}"));
    let order = match filter.prefer {
        Preference::Random => "at random",
        Preference::Weakest => "weakest first",
        Preference::Healthiest => "healthiest first",
    };
    match filter.count {
        Some(count) => format!("{count} of the {group}{tag}, {order}"),
        None => format!("all {group}{tag}"),
    }
}
