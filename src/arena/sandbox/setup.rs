//! The level and actors of the sandbox's fight.

use std::sync::Arc;

use crate::{
    balance::history::{ActiveTable, TableSource},
    combat::CombatRules,
    content::{Actor, Character, Diagnostic, Diagnostics, Level, Spawn, Wave, rule_data},
    encounter::{EncounterState, Scenario},
};

const LEVEL: &str = r#"(
    name: "Sandbox",
    practice: true,
    arena: (pillars: [(at: (-8, -5)), (at: (8, -5))]),
    hero: (like: "adventurer", level: 25),
    waves: [(spawns: [(who: (like: "dummy", level: 25)), (who: (like: "skeleton", level: 25))])],
)"#;

/// The initial Master Level of a class, high enough for MU's monsters.
const MASTER_LEVEL: u32 = 600;
const RESONANCE: u32 = 7;
/// Under the fixed conversion, a class of level 400 is an even match for Elite level 20.
const CLASS_LEVELS_PER_ELITE_LEVEL: u32 = 20;

/// A level without waves, and the actors that the sandbox can spawn in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// The hero, the rules and the arena.
    pub level: Level,
    /// The spawnable actors. The first is the dummy that a fight starts with.
    pub actors: Vec<Actor>,
}

impl Default for Setup {
    fn default() -> Self {
        let mut level = Level::from_ron(LEVEL).expect("`LEVEL` is a valid level");
        let spawns = level.waves.drain(..).flat_map(|wave| wave.spawns);
        let actors = spawns.map(|spawn| spawn.who).collect();
        Self { level, actors }
    }
}

impl Setup {
    /// Returns a copy with `table` applied to every class character, and the table's source if
    /// there is one.
    pub(super) fn apply_table(&self, table: &ActiveTable) -> (Self, Option<TableSource>) {
        let mut setup = self.clone();
        let mut source = table.apply_to_level(&mut setup.level);
        for actor in &mut setup.actors {
            source = source.or(table.apply_to_actor(actor));
        }
        (setup, source)
    }

    /// Returns the Elite level that matches the hero.
    pub(super) fn get_elite_level(&self) -> u32 {
        let hero = &self.level.hero;
        (hero.character.as_ref()).map_or(hero.level, |character| {
            (character.level / CLASS_LEVELS_PER_ELITE_LEVEL).max(1)
        })
    }

    /// Sets the dummy and each actor without living fighters to the hero's Elite level, if it was
    /// at `previous_level`. `alive` holds each actor's count of living fighters.
    pub(super) fn follow_hero_level(&mut self, previous_level: u32, alive: &[usize]) {
        let level = self.get_elite_level();
        for (kind, actor) in self.actors.iter_mut().enumerate() {
            let is_unused = alive.get(kind).is_none_or(|&count| count == 0);
            if actor.level == previous_level && !actor.is_mu() && (kind == 0 || is_unused) {
                actor.level = level;
            }
        }
    }

    /// Returns the scenario and its warnings, or the validation errors.
    pub(super) fn build_scenario(&self) -> Result<(Arc<Scenario>, Diagnostics), Diagnostics> {
        let spawn = |who: &Actor| Spawn {
            who: who.clone(),
            ..Spawn::default()
        };
        let mut whole = self.level.clone();
        whole.waves.push(Wave {
            spawns: self.actors.iter().map(spawn).collect(),
            ..Wave::default()
        });
        match whole.validate_level() {
            Ok(warnings) => {
                let scenario = Scenario::with_extras(self.level.clone(), &self.actors);
                Ok((scenario, self.rewrite_paths(warnings)))
            }
            Err(errors) => Err(self.rewrite_paths(errors)),
        }
    }

    /// Replaces each `waves[0].spawns[i].who` prefix in `problems` with the actor's name.
    fn rewrite_paths(&self, problems: Diagnostics) -> Diagnostics {
        let rename = |problem: Diagnostic| {
            let cause = self.actors.iter().enumerate().find_map(|(index, actor)| {
                let prefix = format!("waves[0].spawns[{index}].who");
                let rest = problem.cause.strip_prefix(&prefix)?;
                Some(format!("{}{rest}", actor.name))
            });
            let cause = cause.unwrap_or(problem.cause);
            Diagnostic { cause, ..problem }
        };
        let mut renamed = Diagnostics::default();
        renamed.extend(problems.into_iter().map(rename));
        renamed
    }

    /// Returns `actor` with the hero's levels and gear.
    pub(super) fn scale_to_hero(&self, actor: &Actor) -> Actor {
        let (hero, mut actor) = (&self.level.hero, actor.clone());
        if !actor.is_mu() {
            actor.level = self.get_elite_level();
        }
        actor.phases.iter_mut().for_each(|phase| phase.level = None);
        actor.character = actor.character.map(|own| match &hero.character {
            Some(hero) => Character {
                level: hero.level,
                master_level: hero.master_level,
                resonance: hero.resonance,
                gear: hero.gear.clone(),
                buffs: hero.buffs,
                ..own
            },
            None => Character {
                master_level: MASTER_LEVEL,
                resonance: RESONANCE,
                ..own
            },
        });
        actor
    }

    /// Replaces the hero. Unmodified rules are replaced with the new hero's default rules.
    pub(super) fn set_hero(&mut self, actor: &Actor) {
        let default_rules = |hero: &Actor| match hero.is_mu() {
            true => rule_data()
                .entry("rulesets", "balanced")
                .unwrap_or_default(),
            false => CombatRules::default(),
        };
        if self.level.rules == default_rules(&self.level.hero) {
            self.level.rules = default_rules(actor);
        }
        self.level.hero = self.scale_to_hero(actor);
    }

    /// Adds `actor` and returns its index. The index of an actor without living fighters is reused.
    pub(super) fn register_actor(&mut self, actor: Actor, alive: &[usize]) -> usize {
        if let Some(same) = self.actors.iter().position(|known| *known == actor) {
            return same;
        }
        let unused =
            (1..self.actors.len()).find(|&kind| alive.get(kind).is_none_or(|&count| count == 0));
        let Some(unused) = unused else {
            self.actors.push(actor);
            return self.actors.len() - 1;
        };
        self.actors[unused] = actor;
        unused
    }
}

/// Counts the living fighters of each actor, including their summons.
pub(super) fn count_living_fighters(encounter: &EncounterState) -> Vec<usize> {
    let extras = encounter.scenario().extras();
    let mut counts = vec![0; extras.len()];
    for fighter in encounter
        .fighters()
        .iter()
        .filter(|fighter| fighter.is_alive())
    {
        // The blueprints of phases and summons directly follow their owner's.
        let kind = extras.partition_point(|&first| first <= fighter.blueprint);
        if let Some(kind) = kind.checked_sub(1) {
            counts[kind] += 1;
        }
    }
    counts
}
