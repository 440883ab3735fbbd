//! The setup, state and ending of one fight.

use std::sync::Arc;

use bevy::{math::DVec2, prelude::*};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    Blueprint, DamageStatistics, EncounterCommand, Fighter, Input, Limit, Pilot, Projectile,
    Scenario, Zone, burst::Burst, fighter::FighterRef, input::InputState, limit::TickWork,
    waves::Progress,
};
use crate::combat::{Dice, Fight, ManualClock};

/// The initial conditions of a fight. Equal setups with equal input give equal fights.
#[derive(Clone, Debug)]
pub struct FightSetup {
    /// The prepared level.
    pub scenario: Arc<Scenario>,
    /// The seed of all random rolls in the fight.
    pub seed: u64,
    /// The controller of the hero.
    pub pilot: Pilot,
    /// The number of ticks per second of fight time.
    pub tick_rate: u32,
    /// Whether to record [`DamageStatistics`].
    pub tallied: bool,
    /// Whether the fight is displayed: it then runs every tick and sends [`CastStarted`](super::CastStarted),
    /// [`StrikeLanded`](super::StrikeLanded) and [`Announcement`](super::Announcement).
    pub shown: bool,
}

impl FightSetup {
    /// The default tick rate in Hz, equal to that of Bevy's fixed schedule.
    pub const TICK_RATE: u32 = 64;

    /// Creates the setup of a headless fight on autopilot, without damage statistics.
    pub fn new(scenario: Arc<Scenario>, seed: u64) -> Self {
        Self {
            scenario,
            seed,
            pilot: Pilot::Autopilot,
            tick_rate: Self::TICK_RATE,
            tallied: false,
            shown: false,
        }
    }

    /// Creates the setup of a displayed fight, with damage statistics.
    pub fn new_shown(scenario: Arc<Scenario>, seed: u64, pilot: Pilot) -> Self {
        Self {
            pilot,
            tallied: true,
            shown: true,
            ..Self::new(scenario, seed)
        }
    }

    /// Returns the components of the fight's entity. The fighters spawn on the next tick.
    pub fn bundle(self) -> impl Bundle {
        let mut fight = Fight::new(self.scenario.rules.clone(), self.seed);
        let state = EncounterData {
            step: 1.0 / f64::from(self.tick_rate.max(1)),
            shown: self.shown,
            dice: fight.timeline.dice.split(),
            input: InputState::new(self.pilot),
            statistics: self.tallied.then(Box::default),
            ..default()
        };
        let encounter = EncounterState {
            scenario: self.scenario,
            seed: self.seed,
            state,
        };
        (fight, ManualClock, encounter)
    }
}

/// Despawns the entity `fight` and its fighters.
pub fn end_fight(world: &mut World, fight: Entity) {
    let Ok(mut entity) = world.get_entity_mut(fight) else {
        return;
    };
    let fighters = entity
        .get_mut::<EncounterState>()
        .map(|mut encounter| core::mem::take(&mut encounter.state.fighters));
    entity.despawn();
    for fighter in fighters.iter().flatten() {
        let _ = world.try_despawn(fighter.entity);
    }
}

/// The result of a fight for the hero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Verdict {
    /// Every enemy died, or the hero survived until the time limit of a `survive` level.
    Victory,
    /// The hero died.
    Defeat,
    /// The hero and the last enemy died in the same tick.
    Draw,
    /// The level's time limit was reached.
    Timeout,
}

/// The result and final state of a fight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    /// The result for the hero.
    pub verdict: Verdict,
    /// The duration of the fight in seconds.
    pub seconds: f64,
    /// The hero's remaining fraction of health plus SD, from 0 to 1.
    pub hero_left: f64,
    /// The living enemies' remaining fraction of health plus SD, from 0 to 1.
    pub enemies_left: f64,
    /// A hash of the final state, equal on every platform for the same setup and input.
    pub hash: u64,
}

/// The state of one fight: its clock, fighter positions, zones, projectiles and waves. Combat
/// components such as health are on the fighters' entities.
#[derive(Component)]
pub struct EncounterState {
    pub(super) scenario: Arc<Scenario>,
    seed: u64,
    pub(super) state: EncounterData,
}

#[derive(Default)]
pub(super) struct EncounterData {
    /// `None` before the first tick.
    pub tick: Option<u64>,
    /// The next tick that must run; earlier ones are idle.
    pub wake_tick: u64,
    pub now: f64,
    pub step: f64,
    pub shown: bool,
    pub dice: Dice,
    /// The hero is at index 0. Other indices are reused some time after their fighter dies.
    pub fighters: Vec<Fighter>,
    /// The indices of the targetable fighters, by team.
    pub teams: SmallVec<[(u32, SmallVec<[u32; 4]>); 2]>,
    /// The indices of the dead fighters, oldest first.
    pub corpses: std::collections::VecDeque<usize>,
    pub enemy_count: u32,
    /// The number of living fighters that are scenery.
    pub scenery_count: u32,
    /// The number of living fighters that count toward [`Limit::Summons`].
    pub repeated_summon_count: usize,
    pub zones: Vec<Zone>,
    pub projectiles: Vec<Projectile>,
    pub bursts: Vec<Burst>,
    pub work: TickWork,
    /// Sorted, without duplicates.
    pub reached_limits: Vec<Limit>,
    pub last_id: u32,
    /// Whether a fighter may be walking, dashing or overlapping another.
    pub moving: bool,
    /// Whether a message was sent after this tick's stages, so the next tick cannot be skipped.
    pub needs_next_tick: bool,
    /// Whether a fighter may be in an attack interval that a slow has lengthened.
    pub has_slowed_attacks: bool,
    /// The verdict that a trigger has declared.
    pub declared_verdict: Option<Verdict>,
    pub progress: Progress,
    pub input: InputState,
    pub commands: Vec<EncounterCommand>,
    pub statistics: Option<Box<DamageStatistics>>,
    pub ending: Option<Ending>,
}

impl EncounterData {
    /// Returns the referenced `fighter` if it is alive.
    #[inline]
    pub fn get_living_fighter(&self, fighter: FighterRef) -> Option<&Fighter> {
        self.fighters
            .get(fighter.slot)
            .filter(|found| found.entity == fighter.entity && found.is_alive())
    }

    /// Iterates over the indices of the living enemies of `team`.
    #[inline]
    pub fn iter_enemies(&self, team: u32) -> impl Iterator<Item = usize> + use<'_> {
        self.iter_members(move |other| other != team)
    }

    #[inline]
    pub fn iter_members<F: Fn(u32) -> bool>(
        &self,
        is_included: F,
    ) -> impl Iterator<Item = usize> + use<'_, F> {
        let teams = self.teams.iter().filter(move |team| is_included(team.0));
        teams.flat_map(|team| &team.1).map(|&slot| slot as usize)
    }

    /// Returns the fighter in `slots` whose edge is nearest to `point`, and that distance.
    #[inline]
    pub fn find_nearest_fighter(
        &self,
        point: DVec2,
        slots: impl Iterator<Item = usize>,
    ) -> Option<(usize, f64)> {
        slots
            .map(|slot| (slot, self.fighters[slot].get_distance(point)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub fn allocate_id(&mut self) -> u32 {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }
}

impl EncounterState {
    /// Returns the prepared level of this fight.
    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.scenario
    }

    /// Returns the seed of this fight's [`FightSetup`].
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Returns whether the fight is displayed; see [`FightSetup::shown`].
    pub fn is_shown(&self) -> bool {
        self.state.shown
    }

    /// Returns the fight time in seconds.
    pub fn now(&self) -> f64 {
        self.state.now
    }

    /// Returns the duration of one tick in seconds.
    pub fn tick_seconds(&self) -> f64 {
        self.state.step
    }

    /// Returns the hero, or `None` before the first tick.
    pub fn get_hero(&self) -> Option<&Fighter> {
        self.state.fighters.first()
    }

    /// Returns all fighters, by [`FighterIndex`](super::FighterIndex). A dead fighter remains until its index is reused.
    pub fn fighters(&self) -> &[Fighter] {
        &self.state.fighters
    }

    /// Returns the blueprint of the current phase of `fighter`.
    pub fn get_blueprint(&self, fighter: &Fighter) -> &Blueprint {
        &self.scenario[fighter.blueprint]
    }

    /// Iterates over the strikes that are currently telegraphed or lingering.
    pub fn iter_zones(&self) -> impl Iterator<Item = &Zone> {
        self.state.zones.iter().filter(|zone| zone.is_placed())
    }

    /// Returns the projectiles in flight.
    pub fn projectiles(&self) -> &[Projectile] {
        &self.state.projectiles
    }

    /// Returns the number of waves spawned so far, including the repetitions of an endless level.
    pub fn wave_count(&self) -> usize {
        self.state.progress.arrived
    }

    /// Returns the number of living enemies.
    pub fn enemy_count(&self) -> u32 {
        self.state.enemy_count
    }

    /// Returns the damage statistics so far, if [`FightSetup::tallied`] was set.
    pub fn statistics(&self) -> Option<&DamageStatistics> {
        self.state.statistics.as_deref()
    }

    /// Returns the limits reached so far, sorted. If there are none, nothing was dropped or
    /// clamped.
    pub fn reached_limits(&self) -> &[Limit] {
        &self.state.reached_limits
    }

    /// Returns the fight's ending, or `None` while it is running.
    pub fn ending(&self) -> Option<&Ending> {
        self.state.ending.as_ref()
    }

    /// Returns the controller of the hero.
    pub fn pilot(&self) -> &Pilot {
        &self.state.input.pilot
    }

    /// Sets the `input` that [`Pilot::Player`] applies from the next tick on.
    pub fn set_input(&mut self, input: Input) {
        self.state.input.next = input;
    }

    /// Queues a command for the next tick. The fight can then no longer be saved as a replay.
    pub fn queue_command(&mut self, command: EncounterCommand) {
        self.state.commands.push(command);
        self.state.wake_tick = self.state.tick.map_or(0, |tick| tick + 1);
    }
}
