//! Validation of a single actor, ability or bonus, independent of the level.

use std::collections::BTreeMap;

use bevy::reflect::{PartialReflect, ReflectRef};

use super::{actors::ResolvedActor, errors::ValidationErrors};
use crate::combat::{Bonus, Status};
use crate::content::document::{Diagnostic, Path};
use crate::content::{Ability, Actor, MuStats, Phase, Shape, Strike, Visual};
use crate::rules::mu::Offense;
use crate::stats::{Modifier, Stat, StatDefinition};

const ICONS: &str = include_str!("../../../assets/fonts/icons.txt");

const MAX_ABILITIES: usize = 200;
/// The limit on weapon attacks plus abilities. A hit's tag indexes them in one byte.
const MAX_MOVES: usize = u8::MAX as usize;
/// The maximum length of the other lists of an actor, an ability or a bonus.
pub(super) const MAX_ITEMS: usize = 100;
/// The maximum number of shapes that one use of an ability creates.
const MAX_SHAPES: u64 = 2000;

/// Validates `part` according to its type, without recursing into its fields.
pub(super) fn check_value(path: &Path, part: &dyn PartialReflect, errors: &mut ValidationErrors) {
    check_lengths(path, part, errors);
    let Some(part) = part.try_as_reflect().map(|part| part.as_any()) else {
        return;
    };
    if let Some(actor) = part.downcast_ref::<Actor>() {
        check_actor(path, actor, errors);
    } else if let Some(phase) = part.downcast_ref::<Phase>() {
        let count = phase.abilities.as_ref().map_or(0, Vec::len);
        errors.check_length(path, "abilities", count, MAX_ABILITIES);
        let count = phase.reinforcements.as_ref().map_or(0, Vec::len);
        errors.check_length(path, "reinforcements", count, MAX_ITEMS);
    } else if let Some(ability) = part.downcast_ref::<Ability>() {
        check_ability(path, ability, errors);
    } else if let Some(strike) = part.downcast_ref::<Strike>() {
        errors.check_length(path, "inflicts", strike.inflicts.len(), MAX_ITEMS);
        if let Shape::Ring { inner, outer } = strike.shape
            && inner > outer
        {
            let cause = format!("the ring's `inner` radius {inner} exceeds `outer`, {outer}");
            errors.add(path.with_field("shape"), Diagnostic::error(cause));
        }
    } else if let Some(stats) = part.downcast_ref::<MuStats>() {
        errors.check_order(path, "matched_damage", stats.matched_damage);
    } else if let Some(offense) = part.downcast_ref::<Offense>() {
        errors.check_order(path, "physical", Some(offense.physical));
        errors.check_order(path, "wizardry", Some(offense.wizardry));
        errors.check_order(path, "curse", Some(offense.curse));
    } else if let Some(bonus) = part.downcast_ref::<Bonus>() {
        errors.check_length(path, "effects", bonus.effects.len(), MAX_ITEMS);
        check_icon(path, &bonus.icon, errors);
    } else if let Some(status) = part.downcast_ref::<Status>() {
        check_icon(path, &status.icon, errors);
        check_boosts(path, status, errors);
    } else if let Some(&StatDefinition { min, max, .. }) = part.downcast_ref()
        && min > max
    {
        let cause = format!("`min` is {min}, above `max`, which is {max}");
        errors.add(path.with_field("min"), Diagnostic::error(cause));
    } else if let Some(modifier) = part.downcast_ref::<Modifier>() {
        errors.check_length(path, "when", modifier.when.len(), MAX_ITEMS);
    } else if let Some(visual) = part.downcast_ref::<Visual>() {
        check_icon(path, &visual.icon, errors);
    }
}

/// Limits the lists and maps of the struct `part` that have the same name in several types.
fn check_lengths(path: &Path, part: &dyn PartialReflect, errors: &mut ValidationErrors) {
    const FIELDS: [&str; 9] = [
        "modifiers",
        "triggers",
        "tags",
        "sets",
        "equipped",
        "stats",
        "pools",
        "resistances",
        "costs",
    ];
    let ReflectRef::Struct(fields) = part.reflect_ref() else {
        return;
    };
    for index in 0..fields.field_len() {
        let count = match fields.field_at(index).map(PartialReflect::reflect_ref) {
            Some(ReflectRef::List(list)) => list.len(),
            Some(ReflectRef::Map(map)) => map.len(),
            _ => continue,
        };
        if let Some(field) = fields
            .name_at(index)
            .filter(|name| count > 0 && FIELDS.contains(name))
        {
            errors.check_length(path, field, count, MAX_ITEMS);
        }
    }
}

/// Rejects named stats as keys, since the JSON of a replay has only string keys.
fn check_boosts(path: &Path, status: &Status, errors: &mut ValidationErrors) {
    for (field, boosts) in [
        ("boosts", &status.boosts),
        ("boosts_on_players", &status.boosts_on_players),
    ] {
        for stat in boosts.keys().filter(|stat| matches!(stat, Stat::Named(_))) {
            let cause = format!("`{field}` takes only built-in stats, not `{stat:?}`");
            let help = format!("write `modifiers: [(stat: {stat:?}, add: ...)]`");
            let path = path.with_field(field).with_key(&format!("{stat:?}"));
            errors.add(path, Diagnostic::error(cause).with_help(help));
        }
    }
}

/// Runs the checks that need the abilities of an expanded class.
pub(super) fn check_resolved_actor(resolved: &ResolvedActor, errors: &mut ValidationErrors) {
    let (ResolvedActor { path, actor, .. }, subject) = (resolved, resolved.format_name());
    errors.check_length(path, "abilities", actor.abilities.len(), MAX_ABILITIES);
    let phase_lists = actor.phases.iter().flat_map(|phase| &phase.abilities);
    let ability_count = (phase_lists.map(Vec::len)).fold(actor.abilities.len(), usize::max);
    let count = actor.iter_weapon_attacks().count() + ability_count;
    if count > MAX_MOVES {
        let problem = Diagnostic::warning(format!(
            "{subject} has {count} weapon attacks and abilities, and uses only the first {MAX_MOVES}"
        ));
        errors.add(path.clone(), problem.with_help("remove some of them"));
    }
    let (tactics, path) = (&actor.tactics, path.with_field("tactics"));
    for (field, names) in [("rotation", &tactics.rotation), ("cycle", &tactics.cycle)] {
        errors.check_length(&path, field, names.len(), MAX_ABILITIES);
        let iter_known = || actor.iter_abilities().map(|ability| ability.name.as_str());
        for (index, name) in names.iter().enumerate().take(MAX_ABILITIES) {
            if !iter_known().any(|known| known == name) {
                let cause = format!("{subject} has no ability called `{name}`");
                let problem = errors.add_suggestion(Diagnostic::error(cause), name, iter_known());
                // A class's rotation names skills that its characters learn later.
                errors.add_if_written([path.with_field(field).with_index(index)], problem);
            }
        }
    }
}

fn check_actor(path: &Path, actor: &Actor, errors: &mut ValidationErrors) {
    for (field, count) in [
        ("bonuses", actor.bonuses.len()),
        ("statuses", actor.statuses.len()),
        ("phases", actor.phases.len()),
        ("reinforcements", actor.reinforcements.len()),
    ] {
        errors.check_length(path, field, count, MAX_ITEMS);
    }
    let mut slots = BTreeMap::new();
    for (index, gear) in actor.equipped.iter().enumerate() {
        let slot = gear.get_slot();
        if let Some(other) = slots.insert(slot, index) {
            let cause = format!("`equipped[{other}]` already occupies the slot `{slot}`");
            let help = "give each item its own `slot`; by default the slot is the item's `name`";
            let path = path.with_field("equipped").with_index(index);
            errors.add(path, Diagnostic::error(cause).with_help(help));
        }
    }
    let count = actor.iter_weapons().count();
    errors.check_length(&path.with_field("adventurer"), "weapons", count, MAX_ITEMS);
    for (index, [previous, phase]) in actor.phases.array_windows().enumerate() {
        let (previous, at) = (previous.at, phase.at);
        if at >= previous {
            let cause = format!("phases are out of order: `at: {at}` follows `at: {previous}`");
            let help = "each phase must begin at a lower fraction of health than the previous one";
            let path = path.with_field("phases").with_index(index + 1);
            errors.add(
                path.with_field("at"),
                Diagnostic::error(cause).with_help(help),
            );
        }
    }
}

fn check_ability(path: &Path, ability: &Ability, errors: &mut ValidationErrors) {
    errors.check_length(path, "strikes", ability.strikes.len(), MAX_ITEMS);
    errors.check_length(path, "gains", ability.gains.len(), MAX_ITEMS);
    errors.check_length(path, "summons", ability.summons.len(), MAX_ITEMS);
    let count = (ability.strikes.iter())
        .map(|strike| u64::from(strike.count) * u64::from(strike.repeat))
        .fold(0, u64::saturating_add);
    if count > MAX_SHAPES {
        let cause = format!("`strikes` create {count} shapes per use; the limit is {MAX_SHAPES}");
        let problem =
            Diagnostic::error(cause).with_help("each strike creates `count` times `repeat`");
        errors.add(path.with_field("strikes"), problem);
    }
}

fn check_icon(owner: &Path, icon: &str, errors: &mut ValidationErrors) {
    if !icon.is_empty() && !ICONS.lines().any(|known| known == icon) {
        let problem = Diagnostic::warning(format!("there is no icon `{icon}`"));
        let problem = errors.add_suggestion(problem, icon, ICONS.lines());
        errors.add(owner.with_field("icon"), problem);
    }
}
