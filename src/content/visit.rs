//! Visits every actor in a value, including summons at any depth.

use bevy::reflect::{PartialReflect, ReflectKind::Opaque, ReflectMut};

use super::document::{Path, Step};
use super::{Actor, Level};

/// Receives an actor with its path in the level's file.
type Visitor<'a> = dyn FnMut(&Path, &mut Actor) + 'a;

impl Level {
    /// Calls `visit` for the hero, each ally and enemy, and every actor that they can summon.
    pub fn visit_actors_mut(&mut self, visit: &mut Visitor) {
        visit_actors(self, &mut Path::root(), visit);
    }
}

impl Actor {
    /// Calls `visit` for this actor, which is at `path`, and for every actor that it can summon.
    pub fn visit_actors_mut(&mut self, path: &Path, visit: &mut Visitor) {
        visit_actors(self, &mut path.clone(), visit);
    }
}

/// Calls `visit` for each actor in `value`, which is at `path`, a summoner before its summons.
pub(super) fn visit_actors(value: &mut dyn PartialReflect, path: &mut Path, visit: &mut Visitor) {
    if let Some(actor) = value.try_downcast_mut() {
        visit(path, actor);
    }
    let mut visit_child = |step: Option<Step>, child: Option<&mut dyn PartialReflect>| {
        let depth = path.0.len();
        path.0.extend(step);
        if let Some(child) = child {
            visit_actors(child, path, visit);
        }
        path.0.truncate(depth);
    };
    match value.reflect_mut() {
        ReflectMut::Struct(fields) => {
            for index in 0..fields.field_len() {
                // Most fields are scalars; skipping them avoids allocating their names.
                if fields.field_at(index).map(|field| field.reflect_kind()) != Some(Opaque) {
                    let step = fields.name_at(index).map(|name| Step::Field(name.into()));
                    visit_child(step, fields.field_at_mut(index));
                }
            }
        }
        ReflectMut::List(items) => {
            for index in 0..items.len() {
                visit_child(Some(Step::Index(index)), items.get_mut(index));
            }
        }
        // `Some` adds no path segment.
        ReflectMut::Enum(option) => visit_child(None, option.field_at_mut(0)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::{Ability, Character, Summon, class::Item};

    #[test]
    fn visitor_reaches_summons_of_item_skills() {
        let mut ability = Ability::default();
        ability.summons.push(Summon::default());
        let mut level = Level::default();
        level.hero.abilities.push(ability.clone());
        let character = level.hero.character.insert(Character::default());
        character.mount.insert(Item::default()).skills.push(ability);

        let mut paths = Vec::new();
        level.visit_actors_mut(&mut |path, _| paths.push(path.to_string()));
        let by_mount = "hero.character.mount.skills[0].summons[0].who";
        let by_ability = "hero.abilities[0].summons[0].who";
        assert_eq!(paths, ["hero", by_mount, by_ability]);
    }
}
