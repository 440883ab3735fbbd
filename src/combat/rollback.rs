//! Reporting each outcome once, although rollback resimulates its frame.

use core::time::Duration;
use std::collections::HashMap;

use bevy::prelude::*;

use super::{
    Cause, CombatSystems, Combatant, Died, Fights, Healed, HitResolved, clock,
    extensions::CombatSchedule, observers,
};

/// Sends a [`Deduplicated`] copy of each [`HitResolved`], [`Healed`] and [`Died`], unless a frame
/// that was rolled back has already reported it. Floating numbers then show only these copies.
///
/// A hit is identified by its combat time, fight, attacker, target, cause and tag, so one that first
/// occurs in a corrected frame is reported, and one whose damage is corrected is not reported again.
/// A death is reported once even if a correction moves it to another frame within the window.
///
/// Every tick must advance the combat clock, and a rollback must preserve [`Entity`] ids.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_fray::{combat::{Deduplicated, RollbackFilterPlugin}, prelude::*};
/// fn play_death_sounds(mut deaths: MessageReader<Deduplicated<Died>>) {
///     for death in deaths.read() {
///         println!("{} died", death.entity);
///     }
/// }
///
/// App::new()
///     .add_plugins((CombatPlugin::default(), RollbackFilterPlugin::default()))
///     .add_systems(Update, play_death_sounds);
/// ```
///
/// # Panics
///
/// Panics unless it is added after [`CombatPlugin`](super::CombatPlugin).
pub struct RollbackFilterPlugin {
    /// The combat time for which outcomes are remembered: at least the longest rollback. The
    /// default is 0.5 s.
    pub window: Duration,
}

impl Default for RollbackFilterPlugin {
    fn default() -> Self {
        let window = Duration::from_millis(500);
        Self { window }
    }
}

impl Plugin for RollbackFilterPlugin {
    fn build(&self, app: &mut App) {
        let schedule = app.world().get_resource::<CombatSchedule>();
        let schedule = schedule
            .expect("add `CombatPlugin` before `RollbackFilterPlugin`")
            .0;
        let system = deduplicate_outcomes
            .in_set(CombatSystems::Aftermath)
            .after(observers::notify_observers);
        app.insert_resource(RollbackFilter {
            window: self.window.as_secs_f64(),
            records: HashMap::new(),
        })
        .add_message::<Deduplicated<HitResolved>>()
        .add_message::<Deduplicated<Healed>>()
        .add_message::<Deduplicated<Died>>()
        .add_systems(schedule, system);
    }
}

/// The first report of the message `M`, sent by [`RollbackFilterPlugin`]. Read it for sounds and
/// visual effects; game logic must read `M`, which every resimulation sends again.
#[derive(Message, Deref, Clone, Debug, PartialEq)]
pub struct Deduplicated<M: Message>(pub M);

/// The recent outcomes that [`RollbackFilterPlugin`] has reported. Exclude it from snapshots.
#[derive(Resource, Debug)]
pub struct RollbackFilter {
    window: f64,
    /// The occurrences of each outcome, by fight.
    records: HashMap<(Option<Entity>, OutcomeKey), Vec<Occurrence>>,
}

/// The identity of an outcome. A time is the bits of its `f64`.
#[derive(Debug, PartialEq, Eq, Hash)]
enum OutcomeKey {
    Hit(u64, [Entity; 2], Cause, u32),
    Heal(u64, Entity),
    Death(Entity),
}

#[derive(Debug)]
struct Occurrence {
    time: f64,
    /// Whether its frame was rolled back, and no resimulated outcome has matched it since.
    is_rolled_back: bool,
}

impl RollbackFilter {
    /// Forgets all outcomes. Call it when a new match restarts the clock with the same entities.
    pub fn clear(&mut self) {
        self.records.clear();
    }

    /// Drops the occurrences outside the window, and marks those that the clock was rewound past.
    fn start_tick(&mut self, fights: &Fights) {
        self.records.retain(|&(fight, _), occurrences| {
            let now = fights.get(fight).1;
            occurrences.retain_mut(|occurrence| {
                occurrence.is_rolled_back |= clock::is_due(now, occurrence.time);
                (now - occurrence.time).abs() <= self.window + clock::INSTANT
            });
            !occurrences.is_empty()
        });
    }

    /// Records an outcome at `time`, and returns whether it is new.
    fn record_outcome(&mut self, fight: Option<Entity>, key: OutcomeKey, time: f64) -> bool {
        let occurrences = self.records.entry((fight, key)).or_default();
        let repeated = occurrences.iter().position(|old| old.is_rolled_back);
        let occurrence = Occurrence {
            time,
            is_rolled_back: false,
        };
        match repeated {
            Some(index) => occurrences[index] = occurrence,
            None => occurrences.push(occurrence),
        }
        repeated.is_none()
    }
}

type Channel<'w, 's, M> = (MessageReader<'w, 's, M>, MessageWriter<'w, Deduplicated<M>>);

fn deduplicate_outcomes(
    mut filter: ResMut<RollbackFilter>,
    (mut hits, mut new_hits): Channel<HitResolved>,
    (mut heals, mut new_heals): Channel<Healed>,
    (mut deaths, mut new_deaths): Channel<Died>,
    combatants: Query<&Combatant>,
    fights: Fights,
) {
    filter.start_tick(&fights);
    for hit in hits.read() {
        let now = fights.get(hit.fight).1;
        let sides = [hit.attacker, hit.target];
        let key = OutcomeKey::Hit(now.to_bits(), sides, hit.cause, hit.tag);
        if filter.record_outcome(hit.fight, key, now) {
            new_hits.write(Deduplicated(hit.clone()));
        }
    }
    for &heal in heals.read() {
        let fight = combatants
            .get(heal.target)
            .ok()
            .and_then(|target| target.fight);
        let now = fights.get(fight).1;
        if filter.record_outcome(fight, OutcomeKey::Heal(now.to_bits(), heal.target), now) {
            new_heals.write(Deduplicated(heal));
        }
    }
    for &death in deaths.read() {
        let now = fights.get(death.fight).1;
        if filter.record_outcome(death.fight, OutcomeKey::Death(death.entity), now) {
            new_deaths.write(Deduplicated(death));
        }
    }
}
