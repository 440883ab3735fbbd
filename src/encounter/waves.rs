//! Who arrives when and where, and who leaves.

use bevy::{math::DVec2, prelude::*};

use super::{
    ActorKind, AnnouncementKind, BlueprintId, ENEMY_TEAM, Fighter, HERO_TEAM, Limit,
    fighter::{AiState, FighterRef},
    geometry::{clamp_to_arena, rotate_vector},
    outfit::Outfitting,
    summons::Lineage,
    turn::Turn,
};
use crate::{
    combat::{Combatant, Heal, Health, Traits},
    content::Spawn,
};

/// Those who arrive in mid-fight do nothing for this long.
const ARRIVAL_SECONDS: f64 = 0.8;
/// The dead keep their slot for at least this long, so that they can be seen to fall.
const CORPSE_SECONDS: f64 = 3.0;
const ARRIVAL_DISTANCE: f64 = 9.0;
const GOLDEN_ANGLE: f64 = 137.507_764;

#[derive(Default)]
pub(super) struct Progress {
    pub arrived: usize,
    pub next_at: Option<f64>,
}

/// One fighter about to arrive.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub blueprint: BlueprintId,
    pub team: u32,
    pub level: u32,
    /// See [`Lineage`].
    pub owner: Option<FighterRef>,
    /// See [`Lineage`].
    pub is_repeated_summon: bool,
}

impl Turn<'_, '_, '_> {
    pub(super) fn begin(&mut self) {
        let (scenario, level) = (self.scenario, &self.scenario.level);
        let start = DVec2::from(level.start);
        self.state.fighters.reserve(2);
        if !level.triggers.is_empty() {
            self.install_level_triggers();
        }
        self.arrive(self.arrival(scenario.get_hero().id, HERO_TEAM), start, 1);
        for (index, (spawn, &who)) in level.allies.iter().zip(&scenario.allies).enumerate() {
            let beside = start + rotate_vector(DVec2::X, GOLDEN_ANGLE * index as f64) * 2.5;
            let arrival = self.arrival(who, spawn.team.unwrap_or(HERO_TEAM));
            self.arrive(arrival, spawn.at.map_or(beside, DVec2::from), spawn.count);
        }
        self.state.progress.next_at = Some(0.0);
        self.send_waves();
    }

    /// Makes the fight's entity the owner of the level's triggers.
    pub(super) fn install_level_triggers(&mut self) {
        let traits = Traits {
            triggers: self.scenario.level.triggers.clone(),
            ..default()
        };
        let combatant = Combatant::MONSTER.on_team(HERO_TEAM).in_fight(self.fight);
        self.world
            .commands
            .entity(self.fight)
            .try_insert((traits, combatant));
    }

    #[inline]
    pub(super) fn all_waves_arrived(&self) -> bool {
        let level = &self.scenario.level;
        level.waves.is_empty()
            || (level.endless.is_none() && self.state.progress.arrived >= level.waves.len())
    }

    /// The next wave comes after its pause, once the field is clear.
    #[inline]
    pub(super) fn await_wave_if_clear(&mut self) {
        if self.state.enemy_count == 0 && !self.all_waves_arrived() {
            let (waves, progress) = (&self.scenario.level.waves, &mut self.state.progress);
            let due = self.state.now + waves[progress.arrived % waves.len()].pause;
            progress.next_at = Some(progress.next_at.map_or(due, |planned| planned.min(due)));
        }
    }

    #[inline]
    pub(super) fn send_waves(&mut self) {
        if self
            .state
            .progress
            .next_at
            .is_some_and(|due| self.is_due(due))
        {
            self.state.progress.next_at = None;
            if !self.all_waves_arrived() {
                self.send_wave();
            }
        }
    }

    fn send_wave(&mut self) {
        let (scenario, level) = (self.scenario, &self.scenario.level);
        let arrived = self.state.progress.arrived;
        let (index, round) = (
            arrived % level.waves.len(),
            (arrived / level.waves.len()) as f64,
        );
        let wave = &level.waves[index];
        for (spawn, &who) in wave.spawns.iter().zip(&scenario.waves[index]) {
            let mut arrival = self.arrival(who, spawn.team.unwrap_or(ENEMY_TEAM));
            let mut count = spawn.count;
            if let Some(endless) = level.endless {
                count = ((f64::from(count) * (1.0 + endless.count * round)) as u32)
                    .min(endless.max_alive.saturating_sub(self.count_peers(arrival)));
                let level = (arrival.level).saturating_add((endless.levels * round) as u32);
                arrival.level = level.min(Limit::EnemyLevel.get_value() as u32);
                let has_elite_level = scenario[who].kind != ActorKind::Mu;
                if count > 0 && has_elite_level && level > arrival.level {
                    self.state.record_limit(Limit::EnemyLevel);
                }
            }
            let around = self.entrance(spawn);
            self.arrive(arrival, around, count);
        }
        if wave.heals > 0.0 {
            for slot in self.state.iter_members(|team| team == HERO_TEAM) {
                let entity = self.state.fighters[slot].entity;
                let max = self
                    .world
                    .vitals
                    .get(entity)
                    .map_or(0.0, |(health, _)| health.max);
                self.world.heals.write(Heal::new(entity, max * wave.heals));
            }
        }
        self.state.progress.arrived += 1;
        self.announce(
            AnnouncementKind::Wave(arrived + 1),
            if round == 0.0 { &wave.says } else { "" },
        );
        if !self.all_waves_arrived() {
            let next = &level.waves[(arrived + 1) % level.waves.len()];
            self.state.progress.next_at = next.after.map(|after| self.state.now + after);
            self.await_wave_if_clear();
        }
    }

    /// The number of living fighters that count against `max_alive` for `arrival`. Scenery, allies
    /// and enemies are counted apart, so that those who never die cannot keep enemies out.
    fn count_peers(&self, arrival: Arrival) -> u32 {
        if self.scenario[arrival.blueprint].actor.scenery {
            self.state.scenery_count
        } else if arrival.team == HERO_TEAM {
            let members = self.state.iter_members(|team| team == HERO_TEAM);
            members.filter(|&slot| slot != 0).count() as u32
        } else {
            self.state.enemy_count
        }
    }

    /// Where a spawn says, or somewhere in sight of the hero and not on top of it.
    fn entrance(&mut self, spawn: &Spawn) -> DVec2 {
        if let Some(at) = spawn.at {
            return at.into();
        }
        let hero = self.state.fighters[0].position;
        let inward = (-hero).normalize_or(DVec2::NEG_Y);
        let spread = if self.state.progress.arrived == 0 {
            100.0
        } else {
            300.0
        };
        let tries = [(); 4].map(|()| {
            let direction = rotate_vector(inward, (self.state.dice.roll_uniform() - 0.5) * spread);
            clamp_to_arena(
                &self.scenario.level.arena,
                hero + direction * ARRIVAL_DISTANCE,
                1.5,
            )
        });
        tries
            .into_iter()
            .max_by(|a, b| {
                a.distance_squared(hero)
                    .total_cmp(&b.distance_squared(hero))
            })
            .unwrap_or(hero)
    }

    pub(super) fn arrival(&self, blueprint: BlueprintId, team: u32) -> Arrival {
        let actor = &self.scenario[blueprint].actor;
        let level = actor
            .dynamic_level
            .then(|| self.highest_enemy_level(team))
            .flatten()
            .unwrap_or(actor.level);
        Arrival {
            blueprint,
            team,
            level,
            owner: None,
            is_repeated_summon: false,
        }
    }

    /// Brings in `count` fighters in a spiral around a point.
    pub(super) fn arrive(&mut self, arrival: Arrival, around: DVec2, count: u32) {
        let radius = self.scenario[arrival.blueprint].actor.radius;
        // One more than fits, so that the limit is recorded.
        let count = count.min(Limit::Fighters.get_value() as u32 + 1);
        for index in (0..count).map(f64::from) {
            let offset =
                rotate_vector(DVec2::X, GOLDEN_ANGLE * index) * (radius * 2.2 * index.sqrt());
            self.add_fighter(
                arrival,
                clamp_to_arena(&self.scenario.level.arena, around + offset, radius),
            );
        }
    }

    fn add_fighter(&mut self, arrival: Arrival, position: DVec2) {
        let Arrival {
            blueprint,
            team,
            level,
            owner,
            is_repeated_summon,
        } = arrival;
        let (now, actor) = (self.state.now, &self.scenario[blueprint].actor);
        let Some(slot) = self.free_slot() else { return };
        let awake_at = now
            + if now == 0.0 {
                self.state.step
            } else {
                ARRIVAL_SECONDS
            };
        let watched = self
            .state
            .fighters
            .first()
            .map_or(DVec2::ZERO, |hero| hero.position);
        let fighter = Fighter {
            entity: self.world.commands.spawn_empty().id(),
            blueprint,
            team,
            level,
            position,
            previous: position,
            facing: (watched - position).normalize_or(DVec2::NEG_Y),
            radius: actor.radius,
            arrived_at: now,
            died_at: None,
            weapon: 0,
            caster: default(),
            action: None,
            dodge_ready_at: 0.0,
            refused: None,
            blocking: false,
            drawing: None,
            walk: DVec2::ZERO,
            dash: None,
            still_since: now,
            intended: DVec2::ZERO,
            resistance: DVec2::ZERO,
            crowded: false,
            power: 1.0,
            attack_speed: 1.0,
            potions: None,
            lineage: Lineage {
                owner,
                dependents: Vec::new(),
                is_repeated_summon,
            },
            ai: AiState {
                decide_at: awake_at,
                timers_at: awake_at,
                ..default()
            },
        };
        match self.state.fighters.get_mut(slot) {
            Some(corpse) => self
                .world
                .commands
                .entity(core::mem::replace(corpse, fighter).entity)
                .try_despawn(),
            None => self.state.fighters.push(fighter),
        }
        self.enlist(slot);
        self.link_to_owner(slot);
        self.outfit(slot, Outfitting::Spawn);
        self.state.moving = true;
    }

    fn free_slot(&mut self) -> Option<usize> {
        let state = &mut *self.state;
        let slot_count = state.fighters.len();
        // At the limit a corpse is reused early, but not before its tick's reactions have run.
        let min_corpse_age = if slot_count < Limit::Fighters.get_value() {
            CORPSE_SECONDS
        } else {
            state.step / 2.0
        };
        let oldest_death = (state.corpses.front()).and_then(|&slot| state.fighters[slot].died_at);
        if oldest_death.is_some_and(|died_at| state.now - died_at >= min_corpse_age) {
            state.corpses.pop_front()
        } else {
            state
                .check_limit(Limit::Fighters, slot_count + 1)
                .then_some(slot_count)
        }
    }

    /// Counts a living fighter in.
    pub(super) fn enlist(&mut self, slot: usize) {
        let Fighter { team, lineage, .. } = &self.state.fighters[slot];
        let team = *team;
        self.state.repeated_summon_count += usize::from(lineage.is_repeated_summon);
        if self.blueprint(slot).actor.scenery {
            self.state.scenery_count += 1;
            return;
        }
        self.state.enemy_count += u32::from(team != HERO_TEAM);
        match self.state.teams.iter_mut().find(|known| known.0 == team) {
            Some((_, members)) => members.push(slot as u32),
            None => self
                .state
                .teams
                .push((team, smallvec::smallvec![slot as u32])),
        }
    }

    /// Undoes [`Self::enlist`].
    pub(super) fn discharge(&mut self, slot: usize) {
        let Fighter { team, lineage, .. } = &self.state.fighters[slot];
        let team = *team;
        self.state.repeated_summon_count -= usize::from(lineage.is_repeated_summon);
        if let Some((_, members)) = self.state.teams.iter_mut().find(|known| known.0 == team)
            && let Some(place) = members.iter().position(|&member| member as usize == slot)
        {
            members.swap_remove(place);
            self.state.enemy_count -= u32::from(team != HERO_TEAM);
        } else {
            self.state.scenery_count -= 1;
        }
    }

    /// Takes a fighter out of the fight, whether a hit killed it or not.
    pub(super) fn fall(&mut self, slot: usize) {
        if !self.state.fighters[slot].is_alive() {
            return;
        }
        self.discharge(slot);
        self.stand_helpless(slot);
        let fighter = &mut self.state.fighters[slot];
        fighter.died_at = Some(self.state.now);
        (fighter.ai.decide_at, fighter.ai.timers_at) = (f64::INFINITY, f64::INFINITY);
        if let Ok((mut health, _)) = self.world.vitals.get_mut(fighter.entity) {
            health.current = 0.0;
        } else {
            // It arrived in this tick, so its components are still queued.
            let mut commands = self.world.commands.entity(fighter.entity);
            commands.queue_silenced(|mut entity: EntityWorldMut| {
                if let Some(mut health) = entity.get_mut::<Health>() {
                    health.current = 0.0;
                }
            });
        }
        if slot != 0 {
            self.state.corpses.push_back(slot);
        }
    }
}
