//! Changes to a running fight, for the sandbox and for reloading a level.

use std::sync::Arc;

use bevy::{math::DVec2, prelude::*};

use super::{
    BlueprintId, DamageStatistics, EncounterState, Pilot, Scenario,
    outfit::{Outfitting, have_same_layout},
    turn::{Access, Turn},
};
use crate::{
    combat::Fight,
    content::{Actor, Arm},
};

/// A change to a running fight, queued with [`EncounterState::queue_command`].
#[derive(Clone, Debug)]
pub enum EncounterCommand {
    /// Switches to another version of the level. Each fighter takes the blueprint with its
    /// [`Blueprint::path`](super::Blueprint::path) and keeps its position, statuses, cooldowns and the fraction of each
    /// pool. A fighter whose path no longer exists dies.
    Reload(Arc<Scenario>),
    /// Spawns fighters.
    Spawn {
        /// The blueprint to spawn, usually one of [`Scenario::extras`].
        blueprint: BlueprintId,
        /// The number of fighters.
        count: u32,
        /// The centre of the spawned group.
        at: DVec2,
        /// The team of the spawned fighters.
        team: u32,
    },
    /// Kills every fighter except the hero.
    Clear,
    /// Revives and fully restores the hero, and resumes an ended fight.
    RestoreHero,
    /// Changes the controller of the hero.
    Pilot(Pilot),
}

/// Applies the queued [`EncounterCommand`]s immediately. Without this system they are applied on
/// the next tick, which does not run while the game is paused.
pub fn apply_encounter_commands(world: &mut World) -> Result {
    fn follow(mut fields: Query<(Entity, &mut EncounterState, &mut Fight)>, mut world: Access) {
        for (entity, mut field, mut fight) in &mut fields {
            if !field.state.commands.is_empty() && field.get_hero().is_some() {
                obey(entity, &mut field, &mut fight, &mut world);
            }
        }
    }
    Ok(world.run_system_cached(follow)?)
}

pub(super) fn obey(
    entity: Entity,
    field: &mut EncounterState,
    fight: &mut Fight,
    world: &mut Access,
) {
    field.state.input.recording = None;
    field.state.needs_next_tick = true;
    for order in core::mem::take(&mut field.state.commands) {
        if let EncounterCommand::Reload(scenario) = order {
            fight.rules = scenario.rules.clone();
            reload(entity, field, scenario, world);
        } else {
            if matches!(order, EncounterCommand::RestoreHero) {
                fight.timeline.resume();
            }
            Turn::new(entity, field, world).follow(order);
        }
    }
}

fn reload(entity: Entity, field: &mut EncounterState, scenario: Arc<Scenario>, world: &mut Access) {
    let mut turn = Turn::new(entity, field, world);
    let old_scenario = turn.scenario;
    // Zones, projectiles and the tally refer to strikes by index.
    let keeps_indices = old_scenario.blueprints().len() <= scenario.blueprints().len()
        && (old_scenario.blueprints().iter().zip(scenario.blueprints()))
            .all(|(old, new)| old.path == new.path && have_same_layout(&old.moves, &new.moves));
    if !keeps_indices {
        turn.clear_the_air();
    }
    let (before, after) = (&old_scenario.level, &scenario.level);
    // Anybody's components may depend on these.
    let has_same_context = before.rules == after.rules
        && before.match_scales == after.match_scales
        && old_scenario.converts_points == scenario.converts_points
        && (!after.match_scales || before.hero == after.hero);
    let mut changed = Vec::new();
    for slot in 0..turn.state.fighters.len() {
        let old = turn.blueprint(slot);
        let new = scenario
            .blueprints()
            .iter()
            .find(|new| new.path == old.path);
        match new {
            _ if !turn.state.fighters[slot].is_alive() => {}
            Some(new) if has_same_context && new.actor == old.actor => {}
            Some(new) => {
                turn.discharge(slot);
                changed.push((slot, turn.capture_previous(slot)));
                let fighter = &mut turn.state.fighters[slot];
                if new.actor.level != old.actor.level {
                    fighter.level = new.actor.level;
                }
                fighter.weapon = find_weapon_after_reload(&old.actor, &new.actor, fighter.weapon);
            }
            None => turn.fall(slot),
        }
        turn.state.fighters[slot].blueprint = new.map_or_else(BlueprintId::default, |new| new.id);
    }

    let has_new_triggers = before.triggers != after.triggers;
    field.scenario = scenario;
    let mut turn = Turn::new(entity, field, world);
    if has_new_triggers {
        turn.install_level_triggers();
    }
    for (slot, previous) in changed {
        let mind = &mut turn.state.fighters[slot].ai;
        (mind.decide_at, mind.timers_at) = (turn.state.now, turn.state.now);
        turn.enlist(slot);
        turn.outfit(slot, Outfitting::Update(previous));
    }
    if let Some(tally) = turn.state.statistics.as_mut().filter(|_| !keeps_indices) {
        **tally = DamageStatistics {
            seconds: core::mem::take(&mut tally.seconds),
            kills: tally.kills,
            ..default()
        };
    }
    turn.state.moving = true;
    turn.await_wave_if_clear();
}

/// The index in `new` of the weapon to hold: one that was added, or else the one at `held_index`.
fn find_weapon_after_reload(old: &Actor, new: &Actor, held_index: usize) -> usize {
    let [old, new] = [old, new].map(|actor| {
        let adventurer = actor.adventurer.as_ref();
        adventurer.map_or(&[][..], |adventurer| &adventurer.weapons)
    });
    let is_added = |arm: &Arm| new.len() > old.len() && old.iter().all(|old| old.name != arm.name);
    let held_name = old.get(held_index).map(|arm| &arm.name);
    let has_held_name = |&index: &usize| new.get(index).map(|arm| &arm.name) == held_name;
    (new.iter().position(is_added))
        .or_else(|| {
            [held_index]
                .into_iter()
                .chain(0..new.len())
                .find(has_held_name)
        })
        .unwrap_or(held_index)
}

impl Turn<'_, '_, '_> {
    fn follow(&mut self, order: EncounterCommand) {
        match order {
            EncounterCommand::Spawn {
                blueprint,
                count,
                at,
                team,
            } => {
                if (blueprint.0 as usize) < self.scenario.blueprints().len() && at.is_finite() {
                    self.arrive(self.arrival(blueprint, team), at, count);
                }
            }
            EncounterCommand::Clear => {
                (1..self.state.fighters.len()).for_each(|slot| self.fall(slot));
                self.clear_the_air();
                self.await_wave_if_clear();
            }
            EncounterCommand::RestoreHero => {
                let hero = &mut self.state.fighters[0];
                hero.level = self.scenario[hero.blueprint].actor.level;
                (hero.ai.decide_at, hero.ai.timers_at) = (self.state.now, self.state.now);
                if hero.died_at.take().is_some() {
                    self.enlist(0);
                }
                self.outfit(0, Outfitting::Reset);
                (self.state.ending, self.state.declared_verdict) = (None, None);
            }
            EncounterCommand::Pilot(pilot) => {
                self.state.input.pilot = pilot;
                self.stand_helpless(0);
            }
            EncounterCommand::Reload(_) => {}
        }
    }
}
