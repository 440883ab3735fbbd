//! Running many fights concurrently in one world, with the same systems as a game.

use std::collections::BTreeMap;

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*};

use super::{
    DamageStatistics, EncounterPlugin, EncounterState, Ending, FightSetup, Limit, end_fight,
};
use crate::combat::CombatPlugin;

/// The maximum number of concurrent fights: enough to amortize the schedule, few enough for the
/// cache.
const FIGHTS_AT_ONCE: usize = 48;
/// No fight starts while the running ones have this many fighters.
const FIGHTERS_AT_ONCE: usize = 4096;
/// The bound on the sum of [`estimate_load`] over concurrent fights; about 100 MB.
const MAX_LOAD: usize = 500_000;

/// The result of one simulated fight.
#[derive(Clone, Debug, PartialEq)]
pub struct Finished {
    /// The 0-based index of the fight among the given setups.
    pub index: usize,
    /// The fight's result and final state.
    pub ending: Ending,
    /// The fight's damage statistics, if [`FightSetup::tallied`] was set.
    pub statistics: Option<Box<DamageStatistics>>,
    /// The limits that the fight reached, sorted. If there are none, nothing was dropped or
    /// clamped.
    pub reached_limits: Vec<Limit>,
}

/// A running fight's index, and its setup for a restart after eviction.
#[derive(Component)]
struct RunningFight(usize, FightSetup);

/// Estimates the current memory use of `encounter`, in units of one zone.
fn estimate_load(encounter: &EncounterState) -> usize {
    let state = &encounter.state;
    let hit_count = state.work.hit_count.min(Limit::HitsPerTick.get_value());
    let pending_count = state.zones.len() + state.projectiles.len() + state.bursts.len();
    8 * state.fighters.len() + 3 * hit_count + pending_count
}

/// Runs headless fights on one thread. Use one simulator per thread, or a
/// [`Runner`](super::Runner).
///
/// A fight's result depends only on its [`FightSetup`], not on the concurrent fights.
///
/// ```
/// # use bevy_fray::{content::Level, encounter::*};
/// let scenario = Scenario::new(Level::default());
/// let fights = (0..100).map(|seed| FightSetup::new(scenario.clone(), seed));
/// let results = Simulator::new().run(fights);
/// assert!(results.iter().all(|fight| fight.ending.verdict == Verdict::Victory));
/// ```
pub struct Simulator {
    app: App,
    running: QueryState<(Entity, &'static RunningFight, &'static mut EncounterState)>,
    ended: Vec<Entity>,
    fights: usize,
    fighters: usize,
    started: usize,
    /// The maximum of `fights`. An eviction lowers it, and each finished fight raises it by one.
    concurrency: usize,
    /// The fights to restart, by index.
    evicted: BTreeMap<usize, FightSetup>,
}

impl Simulator {
    /// Creates a simulator with the built-in combat stages.
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    /// Creates a simulator with a game's custom stages, which `customise` adds to
    /// [`FixedPostUpdate`].
    pub fn with(customise: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        app.add_plugins((CombatPlugin::default(), EncounterPlugin::default()));
        customise(&mut app);
        app.finish();
        app.cleanup();
        let use_one_thread = |schedule: &mut Schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        };
        app.edit_schedule(FixedPostUpdate, use_one_thread);
        app.edit_schedule(First, use_one_thread);
        let running = app.world_mut().query();
        Self {
            app,
            running,
            ended: Vec::new(),
            fights: 0,
            fighters: 0,
            started: 0,
            concurrency: FIGHTS_AT_ONCE,
            evicted: BTreeMap::new(),
        }
    }

    /// Runs all `fights` to their end, and returns the results in the same order.
    pub fn run(&mut self, fights: impl IntoIterator<Item = FightSetup>) -> Vec<Finished> {
        let (mut fights, mut results) = (fights.into_iter().fuse(), Vec::new());
        while self.step(&mut fights, |finished| results.push(finished)) {}
        results.sort_by_key(|finished| finished.index);
        results
    }

    /// Starts fights from `waiting` up to capacity, runs one tick of each, and passes the ended
    /// ones to `finish`. Use it where the caller must not block. Returns `false` when all fights
    /// have ended; [`Finished::index`] then restarts from 0.
    ///
    /// A headless `practice` level stops at its time limit.
    pub fn step(
        &mut self,
        waiting: &mut impl Iterator<Item = FightSetup>,
        mut finish: impl FnMut(Finished),
    ) -> bool {
        let world = self.app.world_mut();
        // Start fights gradually, because their size is known only once they run.
        let capacity = if self.fighters < FIGHTERS_AT_ONCE {
            (self.concurrency - self.fights).min(self.fights + 1)
        } else {
            0
        };
        let evicted = core::iter::from_fn(|| self.evicted.pop_first());
        let new = waiting.map(|setup| {
            self.started += 1;
            (self.started - 1, setup)
        });
        for (index, setup) in evicted.chain(new).take(capacity) {
            world.spawn((RunningFight(index, setup.clone()), setup.bundle()));
            self.fights += 1;
        }
        if self.fights == 0 {
            self.started = 0;
            return false;
        }

        world.run_schedule(First);
        world.run_schedule(FixedPostUpdate);
        world.clear_trackers();
        self.fighters = 0;
        let mut load = 0;
        for (entity, fight, mut encounter) in self.running.iter_mut(world) {
            match encounter.state.ending {
                Some(ending) => {
                    finish(Finished {
                        index: fight.0,
                        ending,
                        statistics: encounter.state.statistics.take(),
                        reached_limits: core::mem::take(&mut encounter.state.reached_limits),
                    });
                    self.ended.push(entity);
                }
                None => {
                    self.fighters += encounter.state.fighters.len();
                    load += estimate_load(&encounter);
                }
            }
        }
        self.fights -= self.ended.len();
        self.concurrency = (self.concurrency + self.ended.len()).min(FIGHTS_AT_ONCE);
        self.ended
            .drain(..)
            .for_each(|fight| end_fight(world, fight));
        if load > MAX_LOAD {
            self.evict_fights(load);
        }
        true
    }

    /// Removes the newest fights until `load` is within [`MAX_LOAD`] or one fight remains. They
    /// restart later, with identical results.
    #[cold]
    fn evict_fights(&mut self, mut load: usize) {
        let world = self.app.world_mut();
        let mut fights: Vec<_> = (self.running.iter(world))
            .map(|(entity, fight, state)| (fight.0, fight.1.clone(), entity, estimate_load(state)))
            .collect();
        fights.sort_unstable_by_key(|fight| fight.0);
        while load > MAX_LOAD
            && fights.len() > 1
            && let Some((index, setup, entity, fight_load)) = fights.pop()
        {
            end_fight(world, entity);
            self.evicted.insert(index, setup);
            load -= fight_load;
        }
        (self.fights, self.concurrency) = (fights.len(), fights.len());
        self.fighters = (self.running.iter(world))
            .map(|(_, _, encounter)| encounter.state.fighters.len())
            .sum();
    }

    /// Returns the world that contains the running fights.
    pub fn world(&self) -> &World {
        self.app.world()
    }
}

impl Default for Simulator {
    fn default() -> Self {
        Self::new()
    }
}
