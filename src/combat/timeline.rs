//! The combat clock and its scheduled tasks.

use core::cmp::Ordering;
use std::collections::{BTreeMap, BinaryHeap};

use bevy::{ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};

use super::{Attack, Cause, Dice, Die, ForcedDice, clock, trigger::Firing};
use crate::rules::{
    Symbol,
    elite::{DamageKind, Delivery},
};

/// The combat clock, the source of new combatants' dice, the counters and the scheduled tasks.
///
/// As a resource it serves every combatant that is not in a [`Fight`](super::Fight). Unless the game
/// inserts one, the plugin does, with a new seed at each launch. Timers are stored as timestamps on
/// this clock, so an idle combatant costs no time per tick.
#[derive(Resource, Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Resource, Clone, Debug, Default, Serialize, Deserialize)]
#[component(map_entities)]
pub struct Timeline {
    /// The elapsed combat time, in seconds.
    pub now: f64,
    /// The stream from which new combatants' dice are split.
    pub dice: Dice,
    /// The counters that [`Effect::Count`](super::Effect::Count) changes and `count.NAME` reads.
    pub counters: BTreeMap<Symbol, f64>,
    /// The time of the previous tick, or `None` for a new or resumed timeline.
    pub(super) previous_tick: Option<f64>,
    seed: u64,
    tasks: TaskQueue,
    task_count: u64,
    /// The time of each entity's next [`Task::Update`].
    updates: BTreeMap<Entity, f64>,
}

impl Timeline {
    /// The tolerance for comparing times, in seconds. It absorbs rounding in sums of tick lengths.
    pub const INSTANT: f64 = clock::INSTANT;

    /// Creates a timeline at time 0 whose dice derive from `seed`.
    pub fn seeded(seed: u64) -> Self {
        Self {
            now: 0.0,
            dice: Dice::seeded(seed),
            counters: BTreeMap::new(),
            previous_tick: None,
            seed,
            tasks: TaskQueue::default(),
            task_count: 0,
            updates: BTreeMap::new(),
        }
    }

    /// Creates a timeline at time 0 with an unpredictable seed.
    pub fn from_entropy() -> Self {
        Self::seeded(cfg_select! {
            target_arch = "wasm32" => (js_sys::Math::random() * (1_u64 << 53) as f64) as u64,
            _ => rand::TryRng::try_next_u64(&mut rand::rngs::SysRng).unwrap_or_default(),
        })
    }

    /// Returns the seed with which [`Self::seeded`] reproduces this timeline's rolls.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Resolves `attack` on the first later tick at which `delay` seconds have passed.
    pub fn schedule_attack(&mut self, delay: f64, attack: Attack) {
        self.schedule_task(delay, Task::Attack(Box::new(attack)));
    }

    /// Returns the time of the next scheduled task. Until then, ticks without attacks do nothing.
    #[inline]
    pub fn next_due(&self) -> Option<f64> {
        self.tasks.0.peek().map(|entry| entry.due)
    }

    /// Drops every scheduled task, so that statuses and timers stop until [`Self::resume`].
    pub fn cancel_tasks(&mut self) {
        self.tasks.0.clear();
        self.updates.clear();
    }

    /// Makes the next tick schedule the statuses and timers of every combatant again.
    pub fn resume(&mut self) {
        self.previous_tick = None;
    }

    pub(super) fn count_tasks(&self) -> usize {
        self.tasks.0.len()
    }

    #[inline]
    pub(super) fn schedule_task(&mut self, delay: f64, task: Task) {
        self.push_task(self.now + delay.max(0.0), task);
    }

    /// Schedules an update of `entity` at `due`, unless one is scheduled by then.
    pub(super) fn schedule_update(&mut self, entity: Entity, due: f64) {
        if self
            .updates
            .get(&entity)
            .is_none_or(|&scheduled| due < scheduled)
        {
            self.updates.insert(entity, due);
            self.push_task(due, Task::Update(entity));
        }
    }

    #[inline]
    fn push_task(&mut self, due: f64, task: Task) {
        self.task_count += 1;
        self.tasks.0.push(ScheduledTask {
            due,
            order: self.task_count,
            task,
        });
    }

    /// Removes and returns the earliest task if it is due.
    #[inline]
    pub(super) fn pop_due_task(&mut self) -> Option<Task> {
        while clock::is_due(self.next_due()?, self.now) {
            let ScheduledTask { due, task, .. } = self.tasks.0.pop()?;
            if let Task::Update(entity) = task {
                if self.updates.get(&entity) != Some(&due) {
                    continue;
                }
                self.updates.remove(&entity);
            }
            return Some(task);
        }
        None
    }
}

impl Default for Timeline {
    fn default() -> Self {
        Self::seeded(0)
    }
}

impl MapEntities for Timeline {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        let mut entries = core::mem::take(&mut self.tasks.0).into_vec();
        for entry in &mut entries {
            match &mut entry.task {
                Task::Attack(attack) => attack.map_entities(mapper),
                Task::Retaliate(retaliation) => retaliation.map_entities(mapper),
                Task::Effects(firing) => firing.map_entities(mapper),
                Task::Update(entity) => entity.map_entities(mapper),
            }
        }
        self.tasks.0 = entries.into();
        let updates = self.updates.iter();
        self.updates = updates
            .map(|(&entity, &due)| (mapper.get_mapped(entity), due))
            .collect();
    }
}

/// Kept small, because the heap moves its entries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Task {
    Attack(Box<Attack>),
    Retaliate(Retaliation),
    Effects(Box<Firing>),
    /// Advances the entity's statuses, timers and pools.
    Update(Entity),
}

/// A reflection or thorns hit that waits for its tick.
#[derive(MapEntities, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Retaliation {
    #[entities]
    pub by: Entity,
    #[entities]
    pub against: Entity,
    pub kind: RetaliationKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum RetaliationKind {
    Reflection { amount: f64, skips_shield: bool },
    Thorns,
}

impl Retaliation {
    #[inline]
    pub fn to_attack(self) -> Attack {
        let unforced = ForcedDice::default();
        match self.kind {
            RetaliationKind::Reflection {
                amount,
                skips_shield,
            } => Attack {
                cause: Cause::Reflection,
                forced: if skips_shield {
                    unforced.with(Die::ShieldBypass, true)
                } else {
                    unforced
                },
                ..Attack::raw(self.by, self.against, amount)
            },
            RetaliationKind::Thorns => Attack {
                cause: Cause::Thorns,
                kind: DamageKind::Other,
                forced: unforced.with(Die::Hit, true),
                ..Attack::curve(self.by, self.against, Delivery::Thorns)
            },
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct TaskQueue(BinaryHeap<ScheduledTask>);

impl PartialEq for TaskQueue {
    fn eq(&self, other: &Self) -> bool {
        let mut pairs = self.0.iter().zip(&other.0);
        self.0.len() == other.0.len() && pairs.all(|(a, b)| a == b && a.task == b.task)
    }
}

/// Ordered so that the max-heap yields the earliest `due` first, with ties in scheduling order.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct ScheduledTask {
    due: f64,
    order: u64,
    task: Task,
}

impl Ord for ScheduledTask {
    fn cmp(&self, other: &Self) -> Ordering {
        other
            .due
            .total_cmp(&self.due)
            .then(other.order.cmp(&self.order))
    }
}

impl PartialOrd for ScheduledTask {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for ScheduledTask {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for ScheduledTask {}
