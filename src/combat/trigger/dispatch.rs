//! Delivering events other than hits to the triggers that await them.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    BonusSlot, Bonuses, EventKind, Firing, Origin, Trigger, TriggerEvent, start_effects,
    try_activate,
};
use crate::combat::{
    Circumstances, StatusChange,
    cache::{Context, get_bonus_level},
    runtime::Runtime,
    status::remove_statuses,
};

pub(in crate::combat) fn dispatch_event(runtime: &mut Runtime, event: &TriggerEvent) {
    let fight = runtime
        .stats
        .find_entry(event.subject)
        .and_then(|entry| entry.combatant.fight);
    if event.is_broadcast() {
        for owner in runtime.list_members(fight, |_, entry| entry.flags.has_triggers) {
            fire_triggers(runtime, event, owner, event.other);
        }
        return;
    }
    fire_triggers(runtime, event, event.subject, event.other);
    if let Some(fight) =
        fight.filter(|&fight| fight != event.subject && !matches!(event.kind, EventKind::Timer(_)))
    {
        fire_triggers(runtime, event, fight, Some(event.subject));
    }
    if let EventKind::Exact(Trigger::Death) = event.kind {
        remove_statuses(runtime, event.subject, |_| true);
    }
}

fn fire_triggers(
    runtime: &mut Runtime,
    event: &TriggerEvent,
    owner: Entity,
    opponent: Option<Entity>,
) {
    let Some(entry) = runtime.stats.find_entry(owner) else {
        return;
    };
    let is_subject = owner == event.subject;
    let is_own_death = is_subject && matches!(event.kind, EventKind::Exact(Trigger::Death));
    if entry.flags.has_health && !entry.is_alive() && !is_own_death {
        return;
    }
    // A status that has ended no longer grants its triggers, but they receive its end.
    let mut ended_slots = Vec::new();
    if let EventKind::Status(StatusChange::Ended, status) = &event.kind
        && is_subject
    {
        ended_slots.extend(status.triggers().iter().map(|trigger| {
            let origin = Origin {
                name: status.name.clone(),
                index: 0,
            };
            let mut slot = BonusSlot::new(Arc::new(trigger.clone()), Some(origin));
            slot.source = Some(status.source);
            slot
        }));
    }
    let mut slots = entry.details.bonuses.slots.iter().chain(&ended_slots);
    if !slots.any(|slot| event.is_awaited_by(&slot.bonus)) {
        return;
    }
    let (fight, mut firings) = (entry.combatant.fight, Vec::new());
    runtime.edit_dice(owner, fight, |runtime, dice| {
        let (stats, circumstances) = (
            &runtime.stats,
            Circumstances {
                opponent,
                ..default()
            },
        );
        let entry = &stats.entries[stats.find_index(owner)];
        let (details, now) = (&entry.details, stats.get_fight(entry).now);
        let mut bonuses = runtime.world.get_mut::<Bonuses>(owner);
        let slots = bonuses
            .iter_mut()
            .flat_map(|bonuses| &mut bonuses.bypass_change_detection().slots);
        let mut has_changed = false;
        for slot in slots
            .chain(&mut ended_slots)
            .filter(|slot| event.is_awaited_by(&slot.bonus))
        {
            let Some(level) =
                get_bonus_level(&slot.bonus, details.weapon_skill, details.armor_level)
            else {
                continue;
            };
            let context = Context {
                source: slot.source,
                level: slot.get_formula_level(level),
                damage: event.amount,
                ..Context::new(stats, entry, &circumstances)
            };
            let (times, is_spent) = try_activate(slot, &context, level, now, dice);
            has_changed |= is_spent;
            if times > 0 {
                firings.push(Firing::new(slot, owner, fight, &context, times.into()));
            }
        }
        if let Some(mut bonuses) = bonuses.filter(|_| has_changed) {
            bonuses.set_changed();
            runtime.stats.mark_stale(owner);
        }
    });
    for firing in firings {
        start_effects(runtime, firing);
    }
}

/// Queues the events of the timers of `owner` that are due at `now`, and returns when the next is.
pub(in crate::combat) fn update_timers(
    runtime: &mut Runtime,
    owner: Entity,
    now: f64,
    is_clock_reset: bool,
) -> Option<f64> {
    let mut bonuses = runtime.world.get_mut::<Bonuses>(owner)?;
    if !is_clock_reset && !bonuses.slots.iter().any(BonusSlot::has_timer) {
        return None;
    }
    let (mut elapsed, mut next) = (Vec::new(), None::<f64>);
    let mut has_changed = is_clock_reset;
    for slot in &mut bonuses.bypass_change_detection().slots {
        let previous = slot.timer;
        if is_clock_reset {
            slot.limit_times(now);
        }
        let (is_elapsed, due) = slot.advance_timer(now);
        has_changed |= slot.timer != previous;
        elapsed.extend(is_elapsed.then(|| slot.bonus.clone()));
        next = next.into_iter().chain(due).reduce(f64::min);
    }
    if has_changed {
        bonuses.set_changed();
    }
    for bonus in elapsed {
        runtime.queue_event(TriggerEvent::new(EventKind::Timer(bonus), owner, None));
    }
    next
}
