//! Semantic validation of deserialized values: ranges, contradictions, limits and lints.

mod actors;
mod ancestors;
mod capabilities;
mod classes;
mod costs;
mod cycles;
mod errors;
mod ignored;
mod layout;
mod lints;
mod names;
mod parts;
mod triggers;

use std::any::Any;
use std::collections::BTreeSet;

use bevy::reflect::{PartialReflect, ReflectKind};

use super::document::{Diagnostics, Reader, SourceMap, find_out_of_range, walk_value};
use super::{Actor, Level};
use crate::stats::Modifier;
use actors::ResolvedActor;
use ancestors::Ancestors;
use errors::ValidationErrors;
pub(super) use ignored::{IgnoredFields, is_unused_value_warning};
pub use layout::MAX_ACTORS;

/// Validates `value`, a level or a table entry that `reader` has read, and reports the problems.
pub(super) fn validate_value(
    value: &dyn PartialReflect,
    origins: &SourceMap,
    ignored: &mut IgnoredFields,
    reader: &mut Reader,
) {
    let (errors, actors) = collect_errors(value);
    // The rules for ignored fields rely on the limits, and on numbers being in range.
    if !errors.has_errors() {
        ignored.check_fields(value, &actors, origins);
    }
    errors.report_errors(origins, reader);
}

/// Returns the problems of a `level` that has no file.
pub(super) fn validate_level(level: &Level) -> Diagnostics {
    collect_errors(level).0.into_diagnostics()
}

/// Validates a file's root `value` that is not a level, and reports its problems and `extra`.
#[cfg(feature = "balance")]
pub(crate) fn validate_root(
    value: &dyn PartialReflect,
    extra: Vec<(super::document::Path, super::Diagnostic)>,
    origins: &SourceMap,
    reader: &mut Reader,
) {
    let (mut errors, _) = collect_errors(value);
    for (path, problem) in extra {
        errors.add(path, problem);
    }
    errors.report_errors(origins, reader);
}

/// Returns the problems of `value`, and its actors that have no number out of range.
fn collect_errors(value: &dyn PartialReflect) -> (ValidationErrors, Vec<ResolvedActor>) {
    let mut errors = ValidationErrors::default();
    let mut invalid_paths = BTreeSet::new();
    for (path, problem) in find_out_of_range(value) {
        invalid_paths.insert(path.clone());
        errors.add(path, problem);
    }
    let level = value.try_downcast_ref::<Level>();
    let mut actors = Vec::new();
    let (mut names, mut dependencies) = (names::Names::default(), cycles::Dependencies::default());
    let mut structs: Vec<(usize, &dyn Any)> = Vec::new();
    walk_value(value, &mut |path, part, _| {
        while structs.pop_if(|last| last.0 >= path.0.len()).is_some() {}
        let Some(any) = part.try_as_reflect().map(|part| part.as_any()) else {
            return;
        };
        // Most values are numbers and flags, which the range check covers.
        if any.is::<f64>() || any.is::<u32>() || any.is::<bool>() {
            return;
        }
        let at = Ancestors {
            path,
            structs: &structs,
        };
        triggers::check_value(any, at, &mut errors);
        names.add_value(any, at, &mut errors);
        if part.reflect_kind() != ReflectKind::Struct {
            return;
        }
        if let Some(modifier) = any.downcast_ref::<Modifier>() {
            dependencies.add_modifier(modifier, at);
        }
        structs.push((path.0.len(), any));
        parts::check_value(path, part, &mut errors);
        classes::check_value(path, part, &mut errors);
        // Formulas are evaluated only on numbers that are in range.
        if let Some(actor) = part.try_downcast_ref::<Actor>()
            && !(invalid_paths.range(path..).next()).is_some_and(|next| next.0.starts_with(&path.0))
        {
            let resolved = ResolvedActor {
                path: path.clone(),
                actor: actor.expanded(),
                is_class: actor.character.is_some(),
            };
            parts::check_resolved_actor(&resolved, &mut errors);
            // An entry may be a template, whose pools are set by the entries that are `like` it.
            if let Some(level) = level {
                costs::check_costs(level, &resolved, actor, &mut errors);
            }
            actors.push(resolved);
        }
    });
    dependencies.check_cycles(&mut errors);
    if let Some(level) = level {
        for resolved in &actors {
            names.add_actor_name(&resolved.actor.name);
        }
        names.check_uses(level, &mut errors);
        layout::check_layout(level, &mut errors);
        lints::check_lints(level, &actors, &mut errors);
    }
    (errors, actors)
}
