//! The systems that run before and after the stages: scheduled tasks, statuses, effects and healing.

use bevy::{ecs::message::MessageCursor, prelude::*};

use super::{
    ApplyStatus, Attack, Heal, Hits, Outcome, Revive, Timeline, Trigger,
    healing::{apply_heal, apply_revive},
    pools::update_pools,
    refresh::{rebuild_stale, scan_changes},
    runtime::{Runtime, run_with_runtime},
    status::{apply_status, update_statuses},
    timeline::Task,
    trigger::{Firing, apply_effects, dispatch_event, start_effects, update_timers},
};

/// Shared by the two systems that apply statuses, so that each message is applied once.
#[derive(Resource, Default)]
pub(super) struct StatusCursor(MessageCursor<ApplyStatus>);

/// Runs the tasks that are due on each timeline.
pub(super) fn run_scheduled_tasks(
    world: &mut World,
    mut tasks: Local<Vec<Task>>,
    mut attacks: Local<Vec<Attack>>,
) {
    run_with_runtime(world, |runtime| {
        scan_changes(runtime);
        let Runtime {
            world,
            stats,
            state,
        } = runtime;
        let mut start_tick = |timeline: &mut Timeline, fight: Option<Entity>| {
            if timeline.previous_tick.replace(timeline.now).is_none() {
                stats.mark_members_stale(stats.find_fight_index(fight), true);
            }
            while let Some(task) = timeline.pop_due_task() {
                match task {
                    Task::Attack(attack) => attacks.push(*attack),
                    Task::Retaliate(retaliation) => attacks.push(retaliation.to_attack()),
                    task => tasks.push(task),
                }
            }
        };
        start_tick(&mut world.resource_mut(), None);
        for (entity, mut fight) in state.fights.iter_mut(world) {
            start_tick(&mut fight.timeline, Some(entity));
        }
        world.resource_mut::<Hits>().due.append(&mut attacks);
        for task in tasks.drain(..) {
            rebuild_stale(runtime);
            match task {
                Task::Effects(firing) => apply_effects(runtime, &firing),
                Task::Update(entity) => update_entity(runtime, entity),
                Task::Attack(_) | Task::Retaliate(_) => {}
            }
        }
        let state = &mut runtime.state;
        state.unscheduled.append(&mut state.postponed);
        process_changes(runtime);
    });
}

/// Applies the edits and statuses that were made since `Prepare`, so that they affect this tick's hits.
pub(super) fn prepare_hits(world: &mut World) {
    run_with_runtime(world, |runtime| {
        scan_changes(runtime);
        apply_status_messages(runtime);
        process_changes(runtime);
    });
}

/// Applies the effects of the triggers that the tick's hits fired, then statuses and healing.
pub(super) fn apply_aftermath(
    world: &mut World,
    mut cursors: Local<(MessageCursor<Revive>, MessageCursor<Heal>)>,
    mut firings: Local<Vec<Firing>>,
) {
    run_with_runtime(world, |runtime| {
        let Hits {
            rows,
            fired,
            events,
            ..
        } = &mut *runtime.world.resource_mut::<Hits>();
        runtime.state.events.extend(events.drain(..));
        for fired in &*fired {
            let (hit, mut firing) = (&rows[fired.row], fired.firing.clone());
            if let Trigger::Hit | Trigger::Kill = firing.bonus.on {
                if hit.outcome != Outcome::Landed {
                    continue;
                }
                firing.damage = hit.split.total();
                firing.leechable = (firing.damage - hit.overkill) / hit.flags.conversion.get_rate();
            }
            firings.push(firing);
        }
        firings
            .drain(..)
            .for_each(|firing| start_effects(runtime, firing));
        apply_status_messages(runtime);
        process_changes(runtime);
        for revive in read_messages(runtime.world, &mut cursors.0) {
            apply_revive(runtime, revive);
        }
        for heal in read_messages(runtime.world, &mut cursors.1) {
            apply_heal(runtime, heal);
        }
        process_changes(runtime);
    });
}

/// Updates the cache at the end of a frame, so that edits count in a pause too.
pub(super) fn refresh_stats(world: &mut World) {
    run_with_runtime(world, |runtime| {
        scan_changes(runtime);
        let state = &mut runtime.state;
        if !state.unscheduled.is_empty() {
            state.postponed.append(&mut state.unscheduled);
            state.postponed.sort_unstable();
            state.postponed.dedup();
        }
    });
}

fn read_messages<M: Message + Clone>(world: &World, cursor: &mut MessageCursor<M>) -> Vec<M> {
    cursor.read(world.resource()).cloned().collect()
}

fn apply_status_messages(runtime: &mut Runtime) {
    let mut cursor = core::mem::take(&mut runtime.world.resource_mut::<StatusCursor>().0);
    for ApplyStatus { target, status } in read_messages(runtime.world, &mut cursor) {
        apply_status(runtime, target, status);
    }
    runtime.world.resource_mut::<StatusCursor>().0 = cursor;
}

/// Rebuilds stale entries, delivers events and schedules updates, until nothing is left to do.
pub(super) fn process_changes(runtime: &mut Runtime) {
    loop {
        rebuild_stale(runtime);
        if let Some(event) = runtime.state.events.pop_front() {
            if runtime.admit_event(&event) {
                runtime.state.depth = event.depth + 1;
                dispatch_event(runtime, &event);
            }
        } else if runtime.state.unscheduled.is_empty() {
            runtime.state.depth = runtime.state.base_depth;
            return;
        } else {
            let mut entities = core::mem::take(&mut runtime.state.unscheduled);
            runtime.sort_entities(&mut entities);
            entities.dedup();
            entities
                .drain(..)
                .for_each(|entity| update_entity(runtime, entity));
            runtime.state.unscheduled = entities;
        }
    }
}

/// Advances the statuses, timers and pools of `entity`, and schedules its next update.
fn update_entity(runtime: &mut Runtime, entity: Entity) {
    let index = runtime.stats.find_index(entity);
    let entry = &mut runtime.stats.entries[index];
    let (fight, is_clock_reset) = (
        entry.combatant.fight,
        core::mem::take(&mut entry.details.is_clock_reset),
    );
    let now = runtime.stats.fights[entry.fight_index as usize].now;
    let has_timers = entry.flags.has_triggers && (entry.is_alive() || !entry.flags.has_health);
    // The entry is current, and the updates below invalidate it where they matter to it.
    entry.details.refreshed_at = runtime.world.change_tick();
    let times = [
        update_statuses(runtime, entity, now, is_clock_reset),
        has_timers
            .then(|| update_timers(runtime, entity, now, is_clock_reset))
            .flatten(),
        update_pools(runtime, entity, now, is_clock_reset),
    ];
    if let Some(due) = times.into_iter().flatten().reduce(f64::min) {
        runtime.edit_timeline(fight, |timeline| timeline.schedule_update(entity, due));
    }
}
