//! Changing and regenerating resource pools.

use bevy::prelude::*;

use super::{
    Ag, Mana, ShieldDamage, Trigger,
    clock::is_due,
    runtime::Runtime,
    trigger::{EventKind, TriggerEvent},
};
use crate::{
    rules::{Symbol, clamp_damage},
    stats::{Pool, Pools},
};

/// The seconds between two applications of a pool's `per_second`.
const PULSE: f64 = 0.25;

/// Adds `amount` to the pool `name` of `entity`, within 0 and its maximum.
pub(super) fn change_pool(runtime: &mut Runtime, entity: Entity, name: Symbol, amount: f64) {
    let Some(entry) = runtime
        .stats
        .find_entry(entity)
        .filter(|_| !amount.is_nan())
    else {
        return;
    };
    let (Some(before), now) = (entry.get_pool(name), runtime.stats.get_fight(entry).now) else {
        return;
    };
    let add = |current: &mut f64| *current = clamp_damage(*current + amount).min(before.max);
    let world = &mut *runtime.world;
    let built_in: Option<Mut<Pool>> = match name.as_str() {
        "mana" => world
            .get_mut::<Mana>(entity)
            .map(|mana| mana.map_unchanged(|mana| &mut mana.0)),
        "ag" => world
            .get_mut::<Ag>(entity)
            .map(|ag| ag.map_unchanged(|ag| &mut ag.0)),
        "sd" => world
            .get_mut::<ShieldDamage>(entity)
            .map(|shield| shield.map_unchanged(|shield| &mut shield.pool)),
        _ => None,
    };
    if let Some(mut pool) = built_in {
        add(&mut pool.current);
    } else if let Some(mut pools) = world.get_mut::<Pools>(entity)
        && let Some(state) = pools.0.get_mut(&name)
    {
        state.last_value.get_or_insert(before.current);
        add(&mut state.pool.current);
        update_pools(runtime, entity, now, false);
    }
    runtime.stats.mark_stale(entity);
}

/// Clamps and regenerates the pools of `entity`, and reports those that became full or empty.
/// Returns the time of the next regeneration.
pub(super) fn update_pools(
    runtime: &mut Runtime,
    entity: Entity,
    now: f64,
    is_clock_reset: bool,
) -> Option<f64> {
    let entry = runtime
        .stats
        .find_entry(entity)
        .filter(|entry| !entry.details.pools.is_empty())?;
    let is_dead = entry.flags.has_health && !entry.is_alive();
    let mut pools = runtime.world.get_mut::<Pools>(entity)?;
    let (mut events, mut has_changed, mut next) = (Vec::new(), false, None::<f64>);
    let mut is_stale = false;
    for (&name, state) in &mut pools.bypass_change_detection().0 {
        let (before, cached) = (*state, entry.get_pool(name).unwrap_or_default());
        let max = cached.max;
        let (rate, delay) = (state.pool.per_second, clamp_damage(state.pool.delay));
        let mut current = clamp_damage(state.pool.current).min(max);
        let previous = state.last_value.unwrap_or(current);
        let is_interrupted = delay > 0.0 && (current - previous) * rate < 0.0;
        let mut due = match state.next_pulse {
            _ if is_interrupted => now + delay + PULSE,
            Some(due) if is_clock_reset => due.min(now + delay + PULSE),
            due => due.unwrap_or(now + PULSE),
        };
        let reached = current;
        if is_due(due, now) && !is_dead && rate.is_finite() {
            let pulse_count = libm::floor((now - due).max(0.0) / PULSE) + 1.0;
            current = clamp_damage(current + rate * PULSE * pulse_count).min(max);
            due += PULSE * pulse_count;
        }
        if previous < max && reached.max(current) >= max {
            events.push(Trigger::PoolFull(name));
        }
        if previous > 0.0 && reached.min(current) <= 0.0 {
            events.push(Trigger::PoolEmpty(name));
        }
        let is_moving = !is_dead
            && rate.is_finite()
            && ((rate > 0.0 && current < max) || (rate < 0.0 && current > 0.0));
        (state.pool.current, state.last_value, state.next_pulse) =
            (current, Some(current), is_moving.then_some(due));
        has_changed |= (before.last_value, before.next_pulse)
            != (state.last_value, state.next_pulse)
            || before.pool.current != current;
        // The cache is clamped already. Rebuilding it for that would loop if `max` reads the pool.
        is_stale |= cached.current != current;
        next = next.into_iter().chain(state.next_pulse).reduce(f64::min);
    }
    if has_changed {
        pools.set_changed();
    }
    if is_stale {
        runtime.stats.mark_stale(entity);
    }
    for event in events {
        runtime.queue_event(TriggerEvent::new(EventKind::Exact(event), entity, None));
    }
    next
}
