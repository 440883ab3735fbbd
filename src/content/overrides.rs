//! Overrides of one field inside a value that the level only implies.
//!
//! A character without `points` has its class's build, so `points.agility=1600` must change that
//! build. The document layer would take the other fields from the type's default instead.

use bevy::reflect::PartialReflect;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::document::{Path, SourceMap};
use super::{Actor, Character, visit::visit_actors};

/// Replaces the fields that no override sets with their implied values, wherever overrides reach
/// inside a character's `points` or `mount`, or a phase's `mob` or `model`, that no file writes.
pub(super) fn fill_implied_values(value: &mut dyn PartialReflect, origins: &SourceMap) {
    if origins.has_patches() {
        visit_actors(value, &mut Path::root(), &mut |path, actor| {
            fill_phases(actor, path, origins);
            if let Some(character) = &mut actor.character {
                fill_character(character, &path.with_field("character"), origins);
            }
        });
    }
}

fn fill_character(character: &mut Character, path: &Path, origins: &SourceMap) {
    let [mount_path, points_path] = ["mount", "points"].map(|field| path.with_field(field));
    // The mount comes first, since the build meets its `needs`.
    let class_mount = &character.class.mount;
    fill_field(&mut character.mount, class_mount, &mount_path, origins);
    let patched_points = character.points.take();
    let build = character.allocate_points();
    character.points = patched_points;
    fill_field(&mut character.points, &build, &points_path, origins);
}

fn fill_phases(actor: &mut Actor, path: &Path, origins: &SourceMap) {
    let (mut mob, mut model) = (&actor.mob, &actor.model);
    for (index, phase) in actor.phases.iter_mut().enumerate() {
        let path = path.with_field("phases").with_index(index);
        fill_field(&mut phase.mob, mob, &path.with_field("mob"), origins);
        fill_field(&mut phase.model, model, &path.with_field("model"), origins);
        mob = phase.mob.as_ref().unwrap_or(mob);
        model = phase.model.as_ref().unwrap_or(model);
    }
}

/// If only overrides wrote inside `field`, sets it to `implied` with those overrides applied.
fn fill_field<T: Serialize + DeserializeOwned>(
    field: &mut Option<T>,
    implied: &impl Serialize,
    path: &Path,
    origins: &SourceMap,
) {
    if origins.is_patch_only(path)
        && let Ok(mut merged) = serde_json::to_value(implied)
        && let Ok(patched) = serde_json::to_value(&*field)
    {
        copy_overridden_fields(patched, &mut merged, path, origins);
        if let Ok(merged) = serde_json::from_value(merged) {
            *field = merged;
        }
    }
}

fn copy_overridden_fields(source: Value, target: &mut Value, path: &Path, origins: &SourceMap) {
    match (source, target) {
        (Value::Object(source), Value::Object(target)) if origins.is_patch_only(path) => {
            for (name, value) in source {
                let path = path.with_field(&name);
                if origins.contains(&path) {
                    let target = target.entry(name).or_insert(Value::Null);
                    copy_overridden_fields(value, target, &path, origins);
                }
            }
        }
        (source, target) => *target = source,
    }
}
