//! Exclusive access to the world together with the stat cache, for all that happens between hits.

use std::collections::{BTreeMap, VecDeque};

use bevy::{
    ecs::{change_detection::Tick, entity_disabling::Disabled, system::SystemId},
    prelude::*,
};

use super::{
    CombatRules, Dice, Effect, EffectFired, Fight, Stats, Timeline, TriggerLimitReached,
    TriggerRegistry,
    cache::{Entry, Sources},
    fight::edit_timeline,
    timeline::Task,
    trigger::TriggerEvent,
};

/// Finds the entities whose component has changed, and updates or invalidates their entries.
pub(super) type Watcher = Box<dyn FnMut(&mut World, &mut Stats) + Send + Sync>;
type Operation = Box<dyn FnOnce(&mut Runtime) + Send + Sync>;

pub(super) struct Runtime<'w> {
    pub world: &'w mut World,
    /// Taken out of `world` while the runtime exists.
    pub stats: Stats,
    pub state: Box<RuntimeState>,
}

/// Derived or transient, so a snapshot does not include it.
pub(super) struct RuntimeState {
    pub sources: QueryState<Sources, Allow<Disabled>>,
    pub fights: QueryState<(Entity, &'static mut Fight)>,
    pub watchers: Vec<Watcher>,
    pub scanned_at: Tick,
    pub events: VecDeque<TriggerEvent>,
    /// The entities whose next update must be computed again.
    pub unscheduled: Vec<Entity>,
    /// Like `unscheduled`, for changes found between ticks, which wait for the next tick.
    pub postponed: Vec<Entity>,
    /// The depth of the events that the current effects cause.
    pub depth: u32,
    /// The `depth` at which an operation starts: above 0 in the system of a custom effect.
    pub base_depth: u32,
    rules_changed_at: Option<Tick>,
    chained_counts: BTreeMap<Option<Entity>, usize>,
    custom_effects: Vec<(SystemId<In<EffectFired>>, EffectFired, u32)>,
}

#[derive(Resource)]
pub(super) struct RuntimeSlot {
    /// `None` while a [`Runtime`] exists.
    pub state: Option<Box<RuntimeState>>,
    /// The entities that have lost a component that their entry is built from.
    pub removed: Vec<Entity>,
    /// The operations that observers requested while a [`Runtime`] existed.
    queued: VecDeque<Operation>,
}

impl FromWorld for RuntimeSlot {
    fn from_world(world: &mut World) -> Self {
        let state = RuntimeState {
            sources: world.query_filtered(),
            fights: world.query(),
            watchers: Vec::new(),
            scanned_at: Tick::new(0),
            events: default(),
            unscheduled: Vec::new(),
            postponed: Vec::new(),
            depth: 0,
            base_depth: 0,
            rules_changed_at: None,
            chained_counts: default(),
            custom_effects: Vec::new(),
        };
        Self {
            state: Some(Box::new(state)),
            removed: Vec::new(),
            queued: default(),
        }
    }
}

/// Calls `operation` with a runtime: at once, or after the current one if an observer asks during it.
pub(super) fn run_or_queue(
    world: &mut World,
    operation: impl FnOnce(&mut Runtime) + Send + Sync + 'static,
) {
    match world.get_resource_mut::<RuntimeSlot>() {
        Some(mut slot) if slot.state.is_none() => slot.queued.push_back(Box::new(operation)),
        Some(_) => run_with_runtime(world, operation),
        None => {}
    }
}

pub(super) fn run_with_runtime(world: &mut World, operation: impl FnOnce(&mut Runtime)) {
    let Some(state) = world.resource_mut::<RuntimeSlot>().state.take() else {
        return;
    };
    let stats = core::mem::take(&mut *world.resource_mut::<Stats>());
    let mut runtime = Runtime {
        world,
        stats,
        state,
    };
    operation(&mut runtime);
    while let Some(queued) = runtime
        .world
        .resource_mut::<RuntimeSlot>()
        .queued
        .pop_front()
    {
        queued(&mut runtime);
    }
    let Runtime {
        world,
        stats,
        mut state,
    } = runtime;
    let custom_effects = core::mem::take(&mut state.custom_effects);
    let base_depth = state.base_depth;
    if base_depth == 0 && custom_effects.is_empty() {
        state.chained_counts.clear();
    }
    *world.resource_mut::<Stats>() = stats;
    world.resource_mut::<RuntimeSlot>().state = Some(state);
    // Later edits must have a newer tick than the entries that were just rebuilt.
    world.increment_change_tick();
    if custom_effects.is_empty() {
        return;
    }
    for (system, fired, depth) in custom_effects {
        set_base_depth(world, depth.max(1));
        if let Err(error) = world.run_system_with(system, fired) {
            let name = "a custom combat effect".into();
            let context = bevy::ecs::error::ErrorContext::Command { name };
            world.fallback_error_handler()(error.into(), context);
        }
    }
    set_base_depth(world, base_depth);
}

/// Makes the events of later operations continue a chain at `depth`. A `depth` of 0 ends the chain.
fn set_base_depth(world: &mut World, depth: u32) {
    if let Some(state) = &mut world.resource_mut::<RuntimeSlot>().state {
        (state.base_depth, state.depth) = (depth, depth);
        if depth == 0 {
            state.chained_counts.clear();
        }
    }
}

impl Runtime<'_> {
    /// Copies the rules, clock and counters of `fight` into the cache.
    pub fn sync_fight(&mut self, fight: Option<Entity>) {
        if let Some(entity) = fight
            && let Some(fight) = self.world.get::<Fight>(entity)
        {
            self.stats.sync_fight(entity, fight);
            return;
        }
        let rules = self.world.resource_ref::<CombatRules>();
        if self.state.rules_changed_at.replace(rules.last_changed()) != Some(rules.last_changed()) {
            self.stats.set_rules(0, &CombatRules::clone(&rules).into());
        }
        self.stats.set_clock(0, self.world.resource());
    }

    pub fn edit_timeline<T>(
        &mut self,
        fight: Option<Entity>,
        edit: impl FnOnce(&mut Timeline) -> T,
    ) -> Option<T> {
        edit_timeline(&mut (&mut *self.world).into(), fight, edit)
    }

    /// Calls `edit` with the dice of `owner`, or those of the timeline of `fight` if it has none.
    pub fn edit_dice(
        &mut self,
        owner: Entity,
        fight: Option<Entity>,
        edit: impl FnOnce(&mut Self, &mut Dice),
    ) {
        let own = self.world.get::<Dice>(owner).cloned();
        let before = own
            .or_else(|| self.edit_timeline(fight, |timeline| timeline.dice.clone()))
            .unwrap_or_default();
        let mut dice = before.clone();
        edit(self, &mut dice);
        match self.world.get_mut::<Dice>(owner) {
            _ if dice == before => {}
            Some(mut own) => *own = dice,
            None => _ = self.edit_timeline(fight, |timeline| timeline.dice = dice),
        }
    }

    /// Sorts `entities` into an order that depends neither on their IDs nor on their storage.
    pub fn sort_entities(&self, entities: &mut [Entity]) {
        if entities.len() > 1 {
            let get_key = |&entity: &Entity| {
                (
                    self.world.get::<Dice>(entity).map(Dice::get_sort_key),
                    entity,
                )
            };
            entities.sort_by_cached_key(get_key);
        }
    }

    /// Lists the enabled members of `fight` that `is_selected`, in a reproducible order.
    pub fn list_members(
        &self,
        fight: Option<Entity>,
        is_selected: impl Fn(&Stats, &Entry) -> bool,
    ) -> Vec<Entity> {
        let members = &self.stats.fights[self.stats.find_fight_index(fight)].members;
        let entries = members
            .iter()
            .map(|&index| &self.stats.entries[index as usize]);
        let selected = entries.filter(|entry| {
            entry.combatant.fight == fight
                && !entry.flags.is_disabled
                && is_selected(&self.stats, entry)
        });
        let mut entities: Vec<_> = selected.filter_map(|entry| entry.entity).collect();
        self.sort_entities(&mut entities);
        entities
    }

    pub fn queue_event(&mut self, event: TriggerEvent) {
        self.state.events.push_back(TriggerEvent {
            depth: self.state.depth,
            ..event
        });
    }

    /// Counts `event` toward the limits on chained triggers, and returns whether it is within them.
    pub fn admit_event(&mut self, event: &TriggerEvent) -> bool {
        if event.depth <= 1 {
            return true;
        }
        let fight = self
            .stats
            .find_entry(event.subject)
            .and_then(|entry| entry.combatant.fight);
        let member_count = self.stats.fights[self.stats.find_fight_index(fight)]
            .members
            .len();
        let count = self.state.chained_counts.entry(fight).or_default();
        let was_stopped = *count > TriggerLimitReached::MAX_FIRINGS;
        *count += if event.is_broadcast() {
            member_count.max(1)
        } else {
            1
        };
        if event.depth >= TriggerLimitReached::MAX_DEPTH {
            *count = TriggerLimitReached::MAX_FIRINGS + 1;
        }
        let is_stopped = *count > TriggerLimitReached::MAX_FIRINGS;
        if is_stopped && !was_stopped {
            self.world.write_message(TriggerLimitReached {
                owner: event.subject,
                fight,
            });
        }
        !is_stopped
    }

    /// Schedules a `task` that a trigger of `owner` causes, unless `fight` has too many pending.
    pub fn schedule_task(&mut self, owner: Entity, fight: Option<Entity>, delay: f64, task: Task) {
        let is_scheduled = self.edit_timeline(fight, |timeline| {
            (timeline.count_tasks() < TriggerLimitReached::MAX_FIRINGS)
                .then(|| timeline.schedule_task(delay, task))
        });
        if is_scheduled.flatten().is_none() {
            self.world
                .write_message(TriggerLimitReached { owner, fight });
        }
    }

    /// Sends `fired` to the game, and queues the system that is registered for a custom effect.
    pub fn send_effect(&mut self, fired: EffectFired) {
        if let Effect::Custom(custom) = fired.effect()
            && let Some(&system) = self
                .world
                .resource::<TriggerRegistry>()
                .effects
                .get(&custom.name.as_str().into())
        {
            let depth = self.state.depth;
            self.state
                .custom_effects
                .push((system, fired.clone(), depth));
        }
        self.world.write_message(fired);
    }
}
