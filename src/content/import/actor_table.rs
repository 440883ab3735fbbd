//! Converts a boss, its phases and its reinforcements to the entries of a level's `actors` table.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::base_actor::{BaseActor, parse_weapon};
use super::boss::{Boss, Reinforcement, to_file_stem};
use super::fields::Spanned;
use super::importer::Importer;
use super::stage::{add_stage_fields, format_model, select_base_actor};
use super::text::{Members, round_decimals};
use crate::content::document::{Diagnostics, Span, edit::quote_string};
use crate::content::{Actor, rule_data};
use crate::rules::elite::WeaponFamily;

/// The hero's level if the boss's level is `dynamic`.
const DYNAMIC_LEVEL: u32 = 20;

// Reinforcements may be recursive. These limits keep the result well within a level's limits.
const MAX_SUMMON_DEPTH: usize = 5;
const MAX_ENTRIES: usize = 60;
const MAX_PHASES: usize = 20;
const MAX_SUMMONS: usize = 90;
const MAX_COPIES: usize = 120;
const MAX_SPAWN_COUNT: usize = 20_000;

/// The size of an entry after its reinforcements are expanded.
#[derive(Clone, Copy)]
struct ExpandedSize {
    depth: usize,
    /// The number of actor and phase definitions.
    copies: usize,
    /// The number of actors spawned if each summon triggers once.
    spawn_count: usize,
}

const SINGLE_ACTOR: ExpandedSize = ExpandedSize {
    depth: 1,
    copies: 1,
    spawn_count: 1,
};

pub struct ActorTable<'i, 'f> {
    importer: &'i mut Importer<'f>,
    /// Each file's key, and its size once its entry is complete.
    entries: BTreeMap<PathBuf, (String, Option<ExpandedSize>)>,
    /// The number of incomplete entries.
    depth: usize,
    pub actors: Members,
    pub parts: BTreeSet<PathBuf>,
    pub notes: Diagnostics,
    pub hero_level: u32,
    /// The weapon families that any damage modifier names.
    pub weapons: BTreeSet<WeaponFamily>,
}

impl<'i, 'f> ActorTable<'i, 'f> {
    /// Creates an empty table for the level whose main enemy is `boss`.
    pub fn new(importer: &'i mut Importer<'f>, boss: &Boss) -> Self {
        Self {
            importer,
            entries: BTreeMap::new(),
            depth: 0,
            actors: Members::default(),
            parts: BTreeSet::new(),
            notes: Diagnostics::default(),
            hero_level: boss.level.unwrap_or(DYNAMIC_LEVEL),
            weapons: BTreeSet::new(),
        }
    }

    /// Adds `boss` and every file that it refers to, and returns its key.
    pub fn add_actor(&mut self, path: &Path, boss: &Boss) -> String {
        let mut key = to_file_stem(&path.to_string_lossy());
        // Reusing an embedded name would change every actor that inherits from it.
        while rule_data().has_entry("actors", &key)
            || self.entries.values().any(|(taken, _)| *taken == key)
        {
            key += "_imported";
        }
        self.entries.insert(path.into(), (key.clone(), None));
        let is_boss = self.depth == 0;
        self.depth += 1;

        let (mut fields, mut size) = (Members::default(), SINGLE_ACTOR);
        let body = select_base_actor(boss, &mut self.notes);
        let base = &body.actor;
        fields.add_field("like", quote_string(body.key));
        if base.mu.is_some() {
            fields.add_field("mu", "None");
        }
        fields.add_override("boss", is_boss, base.boss);
        fields.add_override("dynamic_level", boss.level.is_none(), base.dynamic_level);
        fields.add_field("name", quote_string(&boss.format_name(path)));
        fields.add_field("level", boss.level.unwrap_or(self.hero_level));
        self.add_stage(&mut fields, &mut size, path, boss, &body, Some(base));
        let culls = boss.culls_reinforcements;
        fields.add_override("cull_reinforcements", culls, base.cull_reinforcements);
        if let Some(scale) = boss.scale {
            let radius = round_decimals(base.radius * scale).clamp(0.1, 4.0);
            fields.add_override("radius", radius, base.radius);
        }
        if !base.tactics.rotation.is_empty() || !base.tactics.cycle.is_empty() {
            fields.add_field("tactics", "(rotation: [], cycle: [])");
        }
        if let Some(mount) = &boss.mount
            && let Some(model) = self.convert_mount(mount, path)
        {
            fields.add_field("mount", model);
        }
        let phases = self.convert_phases(&mut size, path, boss);
        if !phases.is_empty() || !base.phases.is_empty() {
            fields.add_field("phases", phases.to_list());
        }

        self.depth -= 1;
        self.actors
            .add_field(&quote_string(&key), fields.to_block('(', ')'));
        self.entries.insert(path.into(), (key.clone(), Some(size)));
        key
    }

    /// Adds the fields common to actors and phases. A phase has no `base`, and sets all of them.
    fn add_stage(
        &mut self,
        fields: &mut Members,
        size: &mut ExpandedSize,
        path: &Path,
        boss: &Boss,
        body: &BaseActor,
        base: Option<&Actor>,
    ) {
        self.notes.extend(boss.notes.clone());
        let modifiers = boss.damage_modifiers.iter();
        let families = modifiers.filter_map(|modifier| Some(parse_weapon(&modifier.value.0)?.0));
        self.weapons.extend(families);
        add_stage_fields(fields, boss, body, base, &mut self.notes);
        let summons: Members = (boss.reinforcements.iter().enumerate())
            .filter_map(|(index, summon)| self.convert_summon(summon, path, size, index))
            .collect();
        if !summons.is_empty() || base.is_none_or(|base| !base.reinforcements.is_empty()) {
            fields.add_field("reinforcements", summons.to_list());
        }
    }

    fn convert_phases(&mut self, size: &mut ExpandedSize, path: &Path, boss: &Boss) -> Members {
        let mut sorted = Vec::from_iter(
            boss.phases
                .iter()
                .map(|phase| (phase, phase.value.1.clamp(0.001, 0.999))),
        );
        sorted.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (mut phases, mut previous) = (Members::default(), 1.0);
        for (index, (Spanned { value, span }, threshold)) in sorted.into_iter().enumerate() {
            if index >= MAX_PHASES || threshold == previous {
                let cause = format!(
                    "phase omitted: duplicate threshold {threshold}, or over {MAX_PHASES} phases"
                );
                self.notes.add_warning(span, cause);
                continue;
            }
            let Some((file, next)) = self.open_boss("phase", &value.0, span, path) else {
                continue;
            };
            previous = threshold;
            size.copies += 1;
            if let Some(mount) = &next.mount {
                let cause = "`mountedEntity` omitted: a phase cannot change the mount";
                self.notes.add_warning(&mount.span, cause);
            }
            if let Some(nested) = next.phases.first() {
                let cause = "`phases` omitted: a phase cannot have phases of its own";
                self.notes.add_warning(&nested.span, cause);
            }
            let mut fields = Members::default();
            fields.add_field("at", threshold);
            if let Some(name) = &next.name {
                fields.add_field("name", quote_string(name));
            }
            if let Some(level) = next.level {
                fields.add_field("level", level);
            }
            let body = select_base_actor(&next, &mut self.notes);
            self.add_stage(&mut fields, size, &file, &next, &body, None);
            phases.push(fields.to_block('(', ')'));
        }
        phases
    }

    fn convert_summon(
        &mut self,
        summon: &Spanned<Reinforcement>,
        from: &Path,
        size: &mut ExpandedSize,
        index: usize,
    ) -> Option<String> {
        let (summon, span) = (&summon.value, &summon.span);
        let amount = Some(summon.amount).filter(|amount| *amount > 0)?;
        let (file, boss) = self.open_boss("reinforcement", &summon.file, span, from)?;
        let is_new = !self.entries.contains_key(&file);
        let with = |more: ExpandedSize| ExpandedSize {
            depth: size.depth.max(more.depth + 1),
            copies: size.copies + more.copies,
            spawn_count: size.spawn_count + amount * more.spawn_count,
        };
        let fits = |size: &ExpandedSize| {
            size.depth <= MAX_SUMMON_DEPTH
                && size.copies <= MAX_COPIES
                && size.spawn_count <= MAX_SPAWN_COUNT
        };
        let is_full =
            is_new && (self.entries.len() >= MAX_ENTRIES || self.depth >= MAX_SUMMON_DEPTH);
        if is_full || index >= MAX_SUMMONS || !fits(&with(SINGLE_ACTOR)) {
            let cause = "reinforcement omitted: the level would have too many actors";
            self.notes.add_warning(span, cause);
            return None;
        }
        if is_new {
            self.add_actor(&file, &boss);
        }
        let (key, finished) = self.entries[&file].clone();
        let whole = finished.map(with).filter(fits);
        *size = whole.unwrap_or(with(SINGLE_ACTOR));
        let mut who = quote_string(&key);
        if whole.is_none() {
            let cause = format!("`{key}` has no phases or summons here, to limit recursion");
            self.notes.add_warning(span, cause);
            who = format!("(like: {who}, boss: false, phases: [], reinforcements: [])");
        }
        let mut fields = Members::default();
        fields.add_field("who", who);
        fields.add_field("on", format!("{:?}", summon.when));
        fields.add_override("amount", amount, 1);
        fields.add_override("chance", summon.chance, 1.0);
        fields.add_override("inherit_level", summon.inherits_level, false);
        fields.add_override("nearby", summon.nearby, false);
        Some(fields.to_struct())
    }

    /// Converts `mount`, which names a file or an entity type, to a model.
    fn convert_mount(&mut self, mount: &Spanned<String>, from: &Path) -> Option<String> {
        let by_type = BaseActor::from_entity_type(Some(&mount.value.to_lowercase()), None);
        if !by_type.is_fallback {
            return Some(by_type.model.0);
        }
        let (_, boss) = self.open_boss("mount", &mount.value, &mount.span, from)?;
        let cause = format!("only the model of the mount `{}` is imported", mount.value);
        self.notes.add_warning(&mount.span, cause);
        let body = select_base_actor(&boss, &mut self.notes);
        Some(format_model(&boss, &body))
    }

    /// Opens the file `name` relative to `from`, or warns at `span` that the `role` is omitted.
    fn open_boss(
        &mut self,
        role: &str,
        name: &str,
        span: &Span,
        from: &Path,
    ) -> Option<(PathBuf, Rc<Boss>)> {
        let file = self.importer.find_file(name, from);
        let reason = match file.map(|file| (self.importer.read_boss(&file), file)) {
            Some((Ok(boss), file)) => {
                self.parts.insert(file.clone());
                return Some((file, boss));
            }
            Some((Err(problem), _)) => {
                match problem.span.map(|span| span.get_line_and_column().0) {
                    Some(line) => format!("is invalid (line {line}: {})", problem.cause),
                    None => format!("is invalid ({})", problem.cause),
                }
            }
            None => "was not found".into(),
        };
        let cause = format!("{role} omitted: `{name}` {reason}");
        self.notes.add_warning(span, cause);
        None
    }
}
