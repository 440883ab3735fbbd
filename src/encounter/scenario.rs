//! A level prepared for simulation, shared by any number of fights.

use std::sync::Arc;

use super::{ActorKind, Blueprint, BlueprintId, Source, blueprint::Blueprints};
use crate::{
    combat::CombatRules,
    content::{Ability, Actor, Cue, Level, Spawn, Strike},
};

/// A [`Level`] with a [`Blueprint`] for every actor that can spawn in it. Fights share it through
/// an `Arc`.
#[derive(Debug)]
pub struct Scenario {
    /// The unmodified level.
    pub level: Level,
    /// The level's combat rules.
    pub rules: Arc<CombatRules>,
    blueprints: Vec<Blueprint>,
    pub(super) allies: Vec<BlueprintId>,
    pub(super) waves: Vec<Vec<BlueprintId>>,
    extras: Vec<BlueprintId>,
    /// Whether any blueprint reacts to being hit.
    pub(super) reacts_to_hits: bool,
    /// Whether class characters and Elite fighters both occur and use the fixed point conversion.
    pub(super) converts_points: bool,
}

impl Scenario {
    /// Prepares `level` for simulation.
    pub fn new(level: Level) -> Arc<Self> {
        Self::with_extras(level, &[])
    }

    /// Prepares `level` with `extras`, the actors that
    /// [`EncounterCommand::Spawn`](super::EncounterCommand::Spawn) can add.
    pub fn with_extras(level: Level, extras: &[Actor]) -> Arc<Self> {
        let mut all = Blueprints::default();
        all.add_actor(&level.hero, "hero".into());
        let mut add_all = |spawns: &[Spawn], list: &str| -> Vec<_> {
            let add = |(index, spawn): (usize, &Spawn)| {
                all.add_actor(&spawn.who, format!("{list}[{index}].who"))
            };
            spawns.iter().enumerate().map(add).collect()
        };
        let allies = add_all(&level.allies, "allies");
        let waves = level.waves.iter().enumerate();
        let waves = waves
            .map(|(index, wave)| add_all(&wave.spawns, &format!("waves[{index}].spawns")))
            .collect();
        let add_extra = |(index, extra)| all.add_actor(extra, format!("extras[{index}]"));
        let extras = extras.iter().enumerate().map(add_extra).collect();
        let blueprints = all.0;
        let reacts = |blueprint: &Blueprint| {
            let mut cues = blueprint.moves.iter().map(|entry| &entry.ability.cue);
            !blueprint.actor.reinforcements.is_empty()
                || blueprint.next_phase.is_some()
                || cues.any(|cue| matches!(cue, Cue::WhenHit(_)))
        };
        Arc::new(Self {
            rules: Arc::new(level.rules.clone()),
            reacts_to_hits: blueprints.iter().any(reacts),
            converts_points: !level.match_scales
                && blueprints.iter().any(|actor| actor.is_class)
                && blueprints.iter().any(|actor| actor.kind != ActorKind::Mu),
            blueprints,
            level,
            allies,
            waves,
            extras,
        })
    }

    /// Returns the hero's blueprint.
    pub fn get_hero(&self) -> &Blueprint {
        &self.blueprints[0]
    }

    /// Returns all blueprints. The hero's is first, and phases and summons follow their owners.
    pub fn blueprints(&self) -> &[Blueprint] {
        &self.blueprints
    }

    /// Returns the blueprint IDs of the actors passed to [`Self::with_extras`], in order.
    pub fn extras(&self) -> &[BlueprintId] {
        &self.extras
    }

    /// Returns the ability of `source`, or `None` if this scenario does not have it.
    #[inline]
    pub fn get_ability(&self, source: Source) -> Option<&Ability> {
        let blueprint = self.blueprints.get(source.blueprint.0 as usize)?;
        Some(&blueprint.moves.get(usize::from(source.ability))?.ability)
    }

    /// Returns the strike of `source`, or `None` if this scenario does not have it.
    #[inline]
    pub fn get_strike(&self, source: Source) -> Option<&Strike> {
        let ability = self.get_ability(source)?;
        ability.strikes.get(usize::from(source.strike))
    }
}

impl core::ops::Index<BlueprintId> for Scenario {
    type Output = Blueprint;

    #[inline]
    fn index(&self, id: BlueprintId) -> &Blueprint {
        &self.blueprints[id.0 as usize]
    }
}
