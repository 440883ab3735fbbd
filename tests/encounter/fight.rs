//! A fixture that steps one displayed fight and sends it input.

use bevy::{math::DVec2, prelude::*};
use bevy_fray::{combat::*, content::Level, encounter::*, stats::Pools};

pub struct TestFight {
    pub app: App,
    pub entity: Entity,
    /// Every hit so far, with the fight time at which it was resolved.
    pub hits: Vec<(f64, HitResolved)>,
    /// Every announcement so far.
    pub announcements: Vec<Announcement>,
}

impl TestFight {
    pub fn from_setup(setup: FightSetup) -> Self {
        let mut app = App::new();
        app.add_plugins((CombatPlugin::default(), EncounterPlugin::default()));
        app.insert_resource(TraceHits(true));
        let entity = app.world_mut().spawn(setup.bundle()).id();
        let mut fight = Self {
            app,
            entity,
            hits: Vec::new(),
            announcements: Vec::new(),
        };
        fight.run_tick();
        fight
    }

    /// Starts the RON `level` with a player-controlled hero.
    pub fn from_ron(level: &str) -> Self {
        Self::from_setup(FightSetup::new_shown(
            parse_scenario(level),
            1,
            Pilot::Player,
        ))
    }

    pub fn run_tick(&mut self) {
        self.app.world_mut().run_schedule(First);
        self.app.world_mut().run_schedule(FixedPostUpdate);
        let now = self.get_encounter().now();
        let resolved = self.app.world().resource::<Messages<HitResolved>>();
        self.hits.extend(
            resolved
                .iter_current_update_messages()
                .map(|hit| (now, hit.clone())),
        );
        let announced = self.app.world().resource::<Messages<Announcement>>();
        self.announcements
            .extend(announced.iter_current_update_messages().cloned());
    }

    pub fn hold_input(&mut self, input: Input, seconds: f64) {
        self.get_encounter_mut().set_input(input);
        for _ in 0..(seconds / self.get_encounter().tick_seconds())
            .round()
            .max(1.0) as u32
        {
            self.run_tick();
        }
        self.get_encounter_mut().set_input(Input::default());
    }

    pub fn wait_seconds(&mut self, seconds: f64) {
        self.hold_input(Input::default(), seconds);
    }

    pub fn run_to_end(&mut self) -> Ending {
        while self.get_encounter().ending().is_none() {
            self.run_tick();
        }
        *self.get_encounter().ending().unwrap()
    }

    pub fn get_encounter(&self) -> &EncounterState {
        self.app.world().get(self.entity).unwrap()
    }

    pub fn get_encounter_mut(&mut self) -> Mut<'_, EncounterState> {
        self.app.world_mut().get_mut(self.entity).unwrap()
    }

    pub fn get_fighter(&self, slot: usize) -> &Fighter {
        &self.get_encounter().fighters()[slot]
    }

    pub fn get<T: Component>(&self, slot: usize) -> &T {
        self.app.world().get(self.get_fighter(slot).entity).unwrap()
    }

    pub fn list_hits(&self, slot: usize) -> Vec<&HitResolved> {
        let entity = self.get_fighter(slot).entity;
        self.hits
            .iter()
            .map(|hit| &hit.1)
            .filter(|hit| hit.target == entity)
            .collect()
    }

    pub fn list_damage(&self, slot: usize) -> Vec<f64> {
        self.list_hits(slot)
            .iter()
            .map(|hit| hit.damage.total())
            .collect()
    }

    /// Returns the fight time of each hit on the fighter at `slot`, rounded to 0.1 s.
    pub fn list_hit_times(&self, slot: usize) -> Vec<f64> {
        let entity = self.get_fighter(slot).entity;
        let hits = self.hits.iter().filter(|hit| hit.1.target == entity);
        hits.map(|hit| (hit.0 * 10.0).round() / 10.0).collect()
    }

    pub fn get_pool_value(&self, slot: usize, name: &str) -> f64 {
        self.get::<Pools>(slot).get(name).unwrap().current
    }

    pub fn count_living_fighters(&self, name: &str) -> usize {
        let encounter = self.get_encounter();
        encounter
            .fighters()
            .iter()
            .filter(|fighter| {
                fighter.is_alive() && encounter.get_blueprint(fighter).actor.name == name
            })
            .count()
    }
}

pub fn parse_level(text: &str) -> Level {
    Level::from_ron(text).unwrap_or_else(|problems| panic!("{problems}"))
}

pub fn parse_scenario(text: &str) -> std::sync::Arc<Scenario> {
    Scenario::new(parse_level(text))
}

/// Simulates the RON level `text` once, with damage statistics.
pub fn simulate_level(text: &str) -> Finished {
    let setup = FightSetup {
        tallied: true,
        ..FightSetup::new(parse_scenario(text), 1)
    };
    Simulator::new().run([setup]).remove(0)
}

/// Runs every tick of the RON level `text` on autopilot. Asserts that the simulator, which skips
/// idle ticks, gives the same result, both alone and between other fights in one world.
#[track_caller]
pub fn run_verified_fight(text: &str) -> TestFight {
    let scenario = parse_scenario(text);
    let mut fight =
        TestFight::from_setup(FightSetup::new_shown(scenario.clone(), 1, Pilot::Autopilot));
    let ending = fight.run_to_end();
    for seeds in [&[1][..], &[2, 1, 3, 1]] {
        let setups = seeds.iter().map(|&seed| FightSetup {
            tallied: true,
            ..FightSetup::new(scenario.clone(), seed)
        });
        for finished in Simulator::new().run(setups) {
            if seeds[finished.index] == 1 {
                assert_eq!(finished.ending, ending, "seeds {seeds:?}");
                assert_eq!(
                    finished.statistics.as_deref(),
                    fight.get_encounter().statistics(),
                    "seeds {seeds:?}"
                );
            }
        }
    }
    fight
}

/// Returns a level of `seconds` in which the actors with these fields stand 2 blocks apart.
pub fn build_duel(seconds: f64, hero_fields: &str, enemy_fields: &str) -> String {
    format!(
        "(time_limit: {seconds}, start: (0, 0), hero: ({hero_fields}),
          waves: [(spawns: [(at: (0, -2), who: ({enemy_fields}))])])"
    )
}

/// Returns an ability that uses the strike with `strike_fields` once per second, from any distance.
pub fn build_repeated_ability(strike_fields: &str) -> String {
    format!("(range: 100, pace: Seconds(1), strikes: [({strike_fields})])")
}

/// Sums the damage dealt by the hero's team, and the damage taken by the hero, over all sources.
pub fn sum_totals(finished: &Finished) -> [HitTotals; 2] {
    let statistics = finished.statistics.as_ref().unwrap();
    [&statistics.dealt, &statistics.taken].map(|side| {
        let mut sum = HitTotals::default();
        for totals in side.values() {
            sum.damage += totals.damage;
            sum.attempts += totals.attempts;
            sum.landed += totals.landed;
            sum.dodged += totals.dodged;
        }
        sum
    })
}

/// The fields of an actor with a million health that neither moves nor acts.
pub const IDLE: &str = "mu: (health: 1e6), speed: 0, tactics: (passive: true)";
/// The fields of an actor with a million health that acts without moving.
pub const TURRET: &str = "mu: (health: 1e6), speed: 0";
/// The fields of an ability that is used once, from any distance.
pub const ONCE: &str = "range: 100, cooldown: 999, pace: Seconds(0.1)";

/// Returns the input that holds action bar index `ability`, aimed at (`x`, `y`).
pub fn aim_ability(ability: usize, x: f64, y: f64) -> Input {
    Input {
        ability: Some(ability),
        aim: Some(DVec2::new(x, y)),
        ..default()
    }
}

#[track_caller]
pub fn assert_close(actual: &[f64], expected: &[f64]) {
    let close = actual.len() == expected.len()
        && actual
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < 0.006);
    assert!(close, "{actual:?} is not {expected:?}");
}
