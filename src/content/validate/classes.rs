//! Validation of classes and characters.

use bevy::reflect::PartialReflect;

use super::{errors::ValidationErrors, parts::MAX_ITEMS};
use crate::content::document::{Diagnostic, Path, SourceMap};
use crate::content::{Actor, Character, class::Class};

const HANDS: usize = 2;

pub(super) fn check_value(path: &Path, part: &dyn PartialReflect, errors: &mut ValidationErrors) {
    if let Some(class) = part.try_downcast_ref::<Class>() {
        check_class(path, class, errors);
    } else if let Some(character) = part.try_downcast_ref::<Character>() {
        check_character(path, character, errors);
    } else if let Some(actor) = part.try_downcast_ref::<Actor>() {
        check_class_level(path, actor, errors);
    }
}

/// Rejects an `actor.level` that was meant for the character, which would otherwise be level 400.
fn check_class_level(path: &Path, actor: &Actor, errors: &mut ValidationErrors) {
    let level = actor.level;
    if (actor.character.as_ref()).is_none_or(|character| character.get_total_level() == level) {
        return;
    }
    fn is_only_written_level(origins: &SourceMap, level_path: &Path) -> bool {
        let character =
            Path(level_path.0[..level_path.0.len() - 1].to_vec()).with_field("character");
        let is_written = |field| origins.is_written(&character.with_field(field));
        origins.is_written(level_path) && !is_written("level") && !is_written("master_level")
    }
    let fields = match level.checked_sub(400) {
        Some(master_level @ 1..) => format!("master_level: {master_level}"),
        _ => format!("level: {level}"),
    };
    let cause =
        format!("`level: {level}` is an Elite level; a class has its level in `character.level`");
    let problem =
        Diagnostic::error(cause).with_help(format!("write `character: ({fields})` instead"));
    let paths = vec![path.with_field("level")];
    errors.push(paths, problem, Some(is_only_written_level));
}

fn check_class(path: &Path, class: &Class, errors: &mut ValidationErrors) {
    errors.check_length(path, "weapons", class.weapons.len(), HANDS);
    errors.check_length(path, "skills", class.skills.len(), MAX_ITEMS);
    errors.check_length(path, "buffs", class.buffs.len(), MAX_ITEMS);
    let items = class.weapons.iter().chain(&class.mount).chain(&class.pet);
    let known = (class.skills.iter().chain(&class.buffs))
        .chain(items.flat_map(|item| &item.skills))
        .chain([&class.attack])
        .take(3 * MAX_ITEMS)
        .map(|ability| ability.name.as_str());
    let mut check_name = |path: Path, name: &str| {
        if !known.clone().any(|known| known == name) {
            let cause = format!("`{}` has no skill called `{name}`", class.name);
            let problem = errors.add_suggestion(Diagnostic::warning(cause), name, known.clone());
            errors.add_if_written([path], problem);
        }
    };
    for (field, names) in [("rotation", &class.rotation), ("cycle", &class.cycle)] {
        for (index, name) in names.iter().enumerate() {
            check_name(path.with_field(field).with_index(index), name);
        }
    }
    for (field, perks) in [
        ("traits", &class.traits),
        ("master_tree", &class.master_tree),
        ("enhance_tree", &class.enhance_tree),
    ] {
        for (index, perk) in perks.iter().enumerate() {
            let path = path.with_field(field).with_index(index);
            for name in perk.skills.keys() {
                check_name(path.with_field("skills"), name);
            }
        }
    }
}

fn check_character(path: &Path, character: &Character, errors: &mut ValidationErrors) {
    let weapon_count = character.weapons.as_ref().map_or(0, Vec::len);
    errors.check_length(path, "weapons", weapon_count, HANDS);
    errors.check_length(path, "gems", character.gems.len(), MAX_ITEMS);
    errors.check_length(path, "party", character.party.len(), MAX_ITEMS);
    if character.class.formulas.is_empty() {
        let problem = Diagnostic::error("this character has no class, or one without `formulas`");
        let help = "name one: `class: \"dark_knight\"`";
        errors.add(path.with_field("class"), problem.with_help(help));
    }
    let Some(points) = character.points else {
        return;
    };
    let (path, level) = (path.with_field("points"), character.level);
    let (total, available) = (points.get_total(), character.count_available_points());
    if total > available {
        let cause = format!("`points` total {total}, but level {level} gives only {available}");
        errors.add(path.clone(), Diagnostic::warning(cause));
    }
    for item in character.list_unequipped_items() {
        let cause = format!("`points` do not meet the `needs` of `{}`", item.name);
        let help = "an item's `needs` count the class's own stats plus `points`";
        errors.add(path.clone(), Diagnostic::warning(cause).with_help(help));
    }
}
