//! Visits the written parts of a value, and applies the rules to each.

use std::collections::BTreeMap;

use bevy::reflect::structs::Struct;
use bevy::reflect::{PartialReflect, ReflectRef};

use super::IgnoredFields;
use super::context::{Context, Frame, LevelSummary, Placement};
use super::rules::RULES;
use crate::content::document::{Diagnostic, Path, SourceMap, format_key};
use crate::content::validate::actors::{ResolvedActor, assign_teams};
use crate::content::validate::capabilities::{
    CLASS, Capabilities, ELITE_SCALE, MU_SCALE, PLAYER, SD, Stage,
};
use crate::content::{Actor, Character, Level, Phase};

/// An actor of the value that is visited.
struct ActorScope<'a> {
    stages: Vec<Stage<'a>>,
    placement: Option<Placement>,
}

/// The actor that a value belongs to, and the stages in which the value applies.
#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    stages: &'a [Stage<'a>],
    placement: Option<Placement>,
}

struct Visitor<'a> {
    output: &'a mut IgnoredFields,
    custom_effects: Option<&'a [String]>,
    origins: &'a SourceMap,
    actors: &'a BTreeMap<&'a Path, ActorScope<'a>>,
    summary: Option<LevelSummary<'a>>,
}

impl IgnoredFields {
    /// Applies the rules to `root`, a level or an entry without errors, which contains `actors`.
    pub(in crate::content::validate) fn check_fields(
        &mut self,
        root: &dyn PartialReflect,
        actors: &[ResolvedActor],
        origins: &SourceMap,
    ) {
        let level = root.try_downcast_ref::<Level>();
        let mut scopes: Vec<_> = (actors.iter())
            .map(|resolved| ActorScope {
                stages: Stage::from_actor(&resolved.actor, level.is_none() || resolved.is_hero()),
                placement: None,
            })
            .collect();
        let summary = level.map(|level| assign_placements(level, actors, &mut scopes));
        let paths = actors.iter().map(|resolved| &resolved.path);
        let custom_effects = self.custom_effects.clone();
        let mut visitor = Visitor {
            custom_effects: custom_effects.as_deref(),
            output: self,
            origins,
            actors: &paths.zip(scopes).collect(),
            summary,
        };
        visitor.visit_value(root, "", &Path::root(), None, Scope::default());
    }
}

/// Sets the placement of each of `scopes`.
fn assign_placements<'a>(
    level: &'a Level,
    actors: &[ResolvedActor],
    scopes: &mut [ActorScope],
) -> LevelSummary<'a> {
    let collect = |scope: &ActorScope| -> Capabilities {
        let stages = scope.stages.iter();
        stages.map(|stage| stage.capabilities).collect()
    };
    let teams = assign_teams(level, actors);
    let mut by_team: BTreeMap<u32, Capabilities> = BTreeMap::new();
    for ((scope, resolved), &team) in scopes.iter().zip(actors).zip(&teams) {
        let members = by_team.entry(team).or_default();
        *members = members
            .union(collect(scope))
            .union(CLASS.filter_by_condition(resolved.is_class));
    }
    let everyone: Capabilities = by_team.values().copied().collect();
    let mut summary = LevelSummary {
        level,
        has_pvp: false,
        has_classic_pvp: false,
        mixes_scales: everyone.intersects(MU_SCALE) && everyone.intersects(ELITE_SCALE),
    };
    for ((scope, resolved), team) in scopes.iter_mut().zip(actors).zip(&teams) {
        let opponents: Capabilities = (by_team.iter())
            .filter(|(other, _)| *other != team || level.rules.friendly_fire)
            .map(|(_, members)| *members)
            .collect();
        let own = collect(scope);
        let is_in_pvp = own.intersects(PLAYER) && opponents.intersects(PLAYER);
        summary.has_pvp |= is_in_pvp;
        summary.has_classic_pvp |= is_in_pvp && !own.intersects(SD);
        scope.placement = Some(Placement {
            is_hero: resolved.is_hero(),
            opponents: (!level.practice).then_some(opponents),
        });
    }
    summary
}

impl<'a> Visitor<'a> {
    fn visit_value(
        &mut self,
        value: &dyn PartialReflect,
        field: &str,
        path: &Path,
        parent: Option<&Frame>,
        mut scope: Scope<'a>,
    ) {
        let Some(reflected) = value.try_as_reflect() else {
            return;
        };
        let frame = &Frame {
            value: reflected.as_any(),
            field,
            path,
            parent,
        };
        if frame.value.is::<Actor>() {
            scope = self.actors.get(path).map_or_default(|actor| Scope {
                stages: &actor.stages,
                placement: actor.placement,
            });
        }
        if !self.apply_rules(frame, scope) {
            return;
        }
        let (origins, parent) = (self.origins, Some(frame));
        match value.reflect_ref() {
            ReflectRef::Struct(fields) => {
                for name in origins.list_written_fields(path) {
                    if let Some(part) = fields.field(name) {
                        let scope = narrow_scope(scope, frame, name);
                        self.visit_value(part, name, &path.with_field(name), parent, scope);
                    }
                }
            }
            ReflectRef::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    let (path, mut scope) = (path.with_index(index), scope);
                    if item.try_downcast_ref::<Phase>().is_some() {
                        scope.stages = scope.stages.get(index + 1..).unwrap_or_default();
                    }
                    if origins.is_written(&path) {
                        self.visit_value(item, field, &path, parent, scope);
                    }
                }
            }
            ReflectRef::Map(entries) => {
                for (key, part) in entries.iter() {
                    let path = path.with_key(&format_key(key));
                    if origins.is_written(&path) {
                        self.visit_value(key, field, &path, parent, scope);
                        self.visit_value(part, field, &path, parent, scope);
                    }
                }
            }
            // `Some` and single-field variants add no path segment.
            ReflectRef::Enum(variant) if variant.field_len() == 1 => {
                if let Some(part) = variant.field_at(0) {
                    self.visit_value(part, field, path, parent, scope);
                }
            }
            _ => {}
        }
    }

    /// Records the result of each rule for the value. Returns `false` at the first that fails.
    fn apply_rules(&mut self, frame: &Frame, scope: Scope) -> bool {
        let base = Context {
            frame,
            origins: self.origins,
            custom_effects: self.custom_effects,
            summary: self.summary,
            placement: scope.placement,
            stage: scope.stages.first(),
        };
        for (index, rule) in RULES.iter().enumerate() {
            let Some(subject) = (rule.select)(frame) else {
                continue;
            };
            let span = self.origins.find_span(frame.path);
            let is_shared = self.output.shared_files.contains(span.file.name());
            let is_in_entry = self.summary.is_none();
            // A shared entry that lacks the context for a rule may meet it in some level.
            let assumed = (is_shared && is_in_entry).then_some(true);
            let Some(is_met) = (rule.is_met)(&base).or(assumed) else {
                continue;
            };
            let is_met_in = |stage| {
                let stage = Some(stage);
                (rule.is_met)(&Context { stage, ..base }) != Some(false)
            };
            if is_met || scope.stages.iter().skip(1).any(is_met_in) {
                self.output.record_result(span, index, None);
                continue;
            }
            if (is_in_entry || !is_shared)
                && let Some([cause, help]) = (rule.describe)(&base)
            {
                let warning = Diagnostic::warning(format!("{subject} {cause}")).with_help(help);
                self.output.record_result(span, index, Some(warning));
            }
            return false;
        }
        true
    }
}

/// Returns the part of `scope` in which `field` of the struct `owner` applies.
fn narrow_scope<'a>(scope: Scope<'a>, owner: &Frame, field: &str) -> Scope<'a> {
    if field == "party" && owner.value.is::<Character>() {
        return Scope::default();
    }
    let Some(first) = scope.stages.first() else {
        return scope;
    };
    if !(owner.value.is::<Actor>() || owner.value.is::<Phase>()) {
        return scope;
    }
    let phases = &first.actor.phases;
    let later_phases = &phases[phases.len() + 1 - scope.stages.len()..];
    let replaces = |phase: &Phase| {
        let value = phase.field(field).map(PartialReflect::reflect_ref);
        matches!(value, Some(ReflectRef::Enum(option)) if option.variant_name() == "Some")
    };
    let last = later_phases.iter().position(replaces);
    Scope {
        stages: &scope.stages[..=last.unwrap_or(later_phases.len())],
        ..scope
    }
}
