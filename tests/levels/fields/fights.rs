//! Runs many short fights in one world, and compares their observable state at each tick.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_fray::combat::{Ag, CombatPlugin, Experience, Health, Mana, MuLevel, Pool, ShieldDamage};
use bevy_fray::content::Level;
use bevy_fray::encounter::{
    ActorKind, EncounterPlugin, EncounterState, FightSetup, Input, Pilot, Scenario, end_fight,
};
use bevy_fray::rules::elite::EliteSkill;

const SEED: u64 = 7;
const TICK_RATE: u32 = 10;
/// Long enough for `Global` reinforcements, which come after 10 s.
const TICK_COUNT: usize = 12 * TICK_RATE as usize;
const FIGHTS_AT_ONCE: usize = 128;

/// A hash of a fight's state after each tick.
pub type Trace = Vec<u64>;

pub struct Fight {
    scenario: Arc<Scenario>,
    is_played: bool,
    /// The character sheet of the hero or of each ally that has a class.
    sheets: Vec<String>,
}

impl Fight {
    pub fn new(level: Level, is_played: bool) -> Self {
        let actors =
            std::iter::once(&level.hero).chain(level.allies.iter().map(|spawn| &spawn.who));
        let sheets = actors.filter_map(|actor| Some(actor.character.as_ref()?.sheet().to_string()));
        Self {
            sheets: sheets.collect(),
            scenario: Scenario::new(level),
            is_played,
        }
    }
}

pub struct FightRunner(App);

impl FightRunner {
    pub fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((CombatPlugin::default(), EncounterPlugin::default()));
        app.edit_schedule(FixedPostUpdate, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        });
        app.edit_schedule(First, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        });
        Self(app)
    }

    pub fn record_traces(&mut self, fights: &[Fight]) -> Vec<Trace> {
        let mut traces = vec![Trace::new(); fights.len()];
        self.run_fights(fights.iter().collect(), |index, _, hash| {
            traces[index].push(hash);
            true
        });
        traces
    }

    /// For each fight, whether it differs from every one of its traces.
    pub fn find_changes(&mut self, fights: &[(Fight, &[Trace])]) -> Vec<bool> {
        let mut matching: Vec<Vec<&Trace>> = fights
            .iter()
            .map(|(_, traces)| traces.iter().collect())
            .collect();
        self.run_fights(
            fights.iter().map(|(fight, _)| fight).collect(),
            |index, tick, hash| {
                matching[index].retain(|trace| trace[tick] == hash);
                !matching[index].is_empty()
            },
        );
        matching.iter().map(Vec::is_empty).collect()
    }

    /// Calls `observe` with a fight's index, the tick and the hash, until it returns `false`.
    fn run_fights(
        &mut self,
        fights: Vec<&Fight>,
        mut observe: impl FnMut(usize, usize, u64) -> bool,
    ) {
        let world = self.0.world_mut();
        let mut waiting = fights.iter().enumerate();
        // Each running fight's index, entity and tick.
        let mut running: Vec<(usize, Entity, usize)> = Vec::new();
        loop {
            for (index, fight) in waiting.by_ref().take(FIGHTS_AT_ONCE - running.len()) {
                let pilot = if fight.is_played {
                    Pilot::Player
                } else {
                    Pilot::Autopilot
                };
                // A displayed fight skips no ticks.
                let setup = FightSetup {
                    tick_rate: TICK_RATE,
                    tallied: false,
                    ..FightSetup::new_shown(fight.scenario.clone(), SEED, pilot)
                };
                running.push((index, world.spawn(setup.bundle()).id(), 0));
            }
            if running.is_empty() {
                return;
            }
            world.run_schedule(First);
            world.run_schedule(FixedPostUpdate);
            world.clear_trackers();
            running.retain_mut(|(index, entity, tick)| {
                let mut hasher = DefaultHasher::new();
                if *tick == 0 {
                    fights[*index].sheets.hash(&mut hasher);
                }
                hash_state(world, *entity, &mut hasher);
                let continues = observe(*index, *tick, hasher.finish()) && *tick + 1 < TICK_COUNT;
                *tick += 1;
                if continues {
                    world
                        .get_mut::<EncounterState>(*entity)
                        .unwrap()
                        .set_input(get_input(*tick));
                } else {
                    end_fight(world, *entity);
                }
                continues
            });
        }
    }
}

/// Returns scripted input: equip the second weapon, move, and alternate the first two abilities.
fn get_input(tick: usize) -> Input {
    let second = tick / TICK_RATE as usize;
    Input {
        weapon: Some(1),
        ability: Some(second / 3 % 2),
        movement: DVec2::X * if second.is_multiple_of(2) { 0.2 } else { -0.2 },
        ..Input::default()
    }
}

/// Hashes the displayed state of `fight`, except for names and cosmetics.
fn hash_state(world: &World, fight: Entity, hasher: &mut DefaultHasher) {
    let field = world.get::<EncounterState>(fight).unwrap();
    field.ending().map(|ending| ending.verdict).hash(hasher);
    field.iter_zones().count().hash(hasher);
    let mut numbers: Vec<f64> = Vec::with_capacity(64);
    for projectile in field.projectiles() {
        numbers.extend([
            projectile.position.x,
            projectile.position.y,
            projectile.missile.radius,
        ]);
    }
    for fighter in field.fighters() {
        numbers.extend(fighter.position.to_array());
        let blueprint = field.get_blueprint(fighter);
        let Ok(entity) = world.get_entity(fighter.entity) else {
            continue;
        };
        let has_bars = !blueprint.actor.scenery;
        let pools: [Option<Pool>; 4] = [
            entity
                .get::<Health>()
                .filter(|_| has_bars)
                .map(|health| health.0),
            entity
                .get::<ShieldDamage>()
                .filter(|_| has_bars)
                .map(|shield| shield.pool),
            entity.get::<Mana>().map(|mana| mana.0),
            entity.get::<Ag>().map(|ag| ag.0),
        ];
        let pools = pools.map(Option::unwrap_or_default);
        numbers.extend(pools.iter().flat_map(|pool| [pool.current, pool.max]));
        if let (ActorKind::Mu, Some(level)) = (blueprint.kind, entity.get::<MuLevel>()) {
            (level.level, level.master).hash(hasher);
        }
        if let Some(experience) = entity.get::<Experience>() {
            let totals = EliteSkill::ALL.map(|skill| experience.get_total(skill, 1));
            totals.hash(hasher);
        }
    }
    let bits: Vec<u64> = numbers.iter().map(|number| number.to_bits()).collect();
    bits.hash(hasher);
}
