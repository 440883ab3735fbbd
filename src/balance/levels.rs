//! The levels on which duels and DPS are measured.

use std::sync::Arc;

use super::{Condition, DpsTarget, Lab, Rotation, trial::Trial};
use crate::combat::CombatRules;
use crate::content::{Actor, Character, Level, Model, MuStats, Spawn, Tactics, Wave, rule_data};
use crate::encounter::{Ending, Estimate};

/// A duel that lasts this long is a timeout.
const DUEL_SECONDS: f64 = 120.0;
const DPS_SECONDS: f64 = 60.0;
/// Total health of all dummies. It exceeds any damage in a minute, so no dummy dies.
const DUMMY_HEALTH: f64 = 5e11;
const DUMMY_RADIUS: f64 = 0.6;
/// Enemy positions in front of the hero, the main target first.
const PACK: [[f64; 2]; 5] = [
    [0.0, -1.5],
    [-1.3, -1.9],
    [1.3, -1.9],
    [-0.7, -3.1],
    [0.7, -3.1],
];

fn build_level(rules: &CombatRules, hero: Actor, enemies: Vec<Actor>, time_limit: f64) -> Level {
    let spawns = enemies.into_iter().zip(PACK).map(|(who, at)| Spawn {
        who,
        at: Some(at),
        ..Spawn::default()
    });
    Level {
        rules: rules.clone(),
        hero,
        start: [0.0; 2],
        waves: vec![Wave {
            spawns: spawns.collect(),
            ..Wave::default()
        }],
        time_limit,
        ..Level::default()
    }
}

/// Both sides start in range, so both attack from the first tick.
fn build_duel(rules: &CombatRules, [a, b]: [Actor; 2]) -> Level {
    build_level(rules, a, vec![b], DUEL_SECONDS)
}

pub(super) fn to_actor(character: Character) -> Actor {
    Actor {
        character: Some(character),
        ..Actor::default()
    }
}

/// Expands `character` into an actor without the models that only the arena needs.
pub(super) fn build_fighter(character: Character) -> Arc<Actor> {
    let actor = to_actor(character).expanded();
    Arc::new(Actor {
        model: Model::default(),
        mount: None,
        pet: None,
        ..actor
    })
}

/// The attacker and the passive targets of a DPS measurement.
#[derive(Clone)]
pub(super) struct DpsSetup {
    pub attacker: Arc<Actor>,
    rules: Arc<CombatRules>,
    dummy: Arc<Actor>,
    dummy_count: usize,
}

impl DpsSetup {
    pub fn create_trial(&self, rotation: &Rotation, first_seed: u64, runs: u32) -> Trial {
        let (setup, Rotation { priority, cycle }) = (self.clone(), rotation.clone());
        Trial::new(first_seed, runs, move || {
            let mut hero = Actor::clone(&setup.attacker);
            (hero.tactics.rotation, hero.tactics.cycle) = (priority.clone(), cycle.clone());
            let dummies = vec![Actor::clone(&setup.dummy); setup.dummy_count];
            build_level(&setup.rules, hero, dummies, DPS_SECONDS)
        })
    }
}

/// Returns the damage per second of fights against the dummies of a [`DpsSetup`].
pub(super) fn compute_dps(endings: &[Ending]) -> Estimate {
    // Every hit is an integer, so rounding restores the precision that `enemies_left` lost.
    let dps = |ending: &Ending| ((1.0 - ending.enemies_left) * DUMMY_HEALTH).round() / DPS_SECONDS;
    Estimate::from_samples(endings.iter().map(dps))
}

impl Lab {
    /// Builds the level for duels of `a` against `b`. On autopilot, a seed gives the same duel in
    /// the arena as in the lab.
    pub fn build_duel_level(&self, a: Character, b: Character) -> Level {
        let name = format!("{} against {}", a.class.name, b.class.name);
        let mut level = build_duel(&self.rules, [a, b].map(to_actor));
        level.name = name;
        level.arena.theme = rule_data().entry("themes", "courtyard").unwrap_or_default();
        level
    }

    /// Builds the level of a [`DuelCell`](super::DuelCell), if the lab has its classes and gear
    /// set.
    pub fn duel_level(&self, condition: &Condition, a: &str, b: &str) -> Option<Level> {
        let [a, b] = [a, b].map(|class| self.build_character(class, condition));
        let mut level = self.build_duel_level(a?, b?);
        level.description = format!("A duel at {condition}.");
        Some(level)
    }

    pub(super) fn create_duel_trial(
        &self,
        sides: [&Arc<Actor>; 2],
        first_seed: u64,
        runs: u32,
    ) -> Trial {
        let (rules, sides) = (self.rules.clone(), sides.map(Arc::clone));
        let level = move || build_duel(&rules, sides.each_ref().map(|side| Actor::clone(side)));
        Trial::new(first_seed, runs, level)
    }

    /// Returns the monster of `target`. An unknown boss falls back to the lab's `target`.
    pub(super) fn find_monster(&self, target: &DpsTarget) -> &Actor {
        let named = |boss: &&Actor| matches!(target, DpsTarget::Boss(name) if *name == boss.name);
        self.bosses.iter().find(named).unwrap_or(&self.target)
    }

    pub(super) fn create_dps_setup(&self, attacker: Arc<Actor>, target: &DpsTarget) -> DpsSetup {
        let monster = self.find_monster(target).expanded();
        let is_pack = *target == DpsTarget::Pack;
        let dummy_count = if is_pack { PACK.len() } else { 1 };
        let stats = MuStats {
            health: Some(DUMMY_HEALTH / dummy_count as f64),
            shield: 0.0.into(),
            reflection: 0.0,
            ..monster.mu.unwrap_or_default()
        };
        let dummy = Actor {
            mu: Some(stats),
            statuses: monster.statuses,
            // Poison deals a fraction of maximum health, and bosses are immune to it.
            boss: true,
            speed: 0.0,
            radius: DUMMY_RADIUS,
            tactics: Tactics {
                passive: true,
                ..Tactics::default()
            },
            ..Actor::default()
        };
        DpsSetup {
            attacker,
            rules: Arc::new(self.rules.clone()),
            dummy: Arc::new(dummy),
            dummy_count,
        }
    }
}
