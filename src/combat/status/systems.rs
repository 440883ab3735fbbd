//! Applying, ticking and removing statuses.

use bevy::prelude::*;

use super::{ActiveStatus, StatusChange, StatusChanged, Statuses, active::TickEffect};
use crate::{
    combat::{
        Attack, Boss, Cause, Circumstances, Die, ForcedDice, Heal, Hits,
        clock::is_due,
        runtime::Runtime,
        trigger::{EventKind, TriggerEvent},
    },
    stats::Stat,
};

pub(in crate::combat) fn apply_status(runtime: &mut Runtime, target: Entity, status: ActiveStatus) {
    let Some(entry) = runtime
        .stats
        .find_entry(target)
        .filter(|entry| entry.is_alive())
    else {
        return;
    };
    let now = runtime.stats.get_fight(entry).now;
    let is_immune = status.element.is_some() && {
        let circumstances = Circumstances {
            element: status.element,
            ..default()
        };
        runtime
            .stats
            .get_value_in(target, Stat::ElementResistance, &circumstances)
            >= 1.0
    };
    let Ok(mut bearer) = runtime.world.get_entity_mut(target) else {
        return;
    };
    if is_immune || (status.spares_bosses && bearer.contains::<Boss>()) {
        return;
    }
    let mut statuses = bearer.entry::<Statuses>().or_default().into_mut();
    let [before, stacks] = statuses.add(status.clone(), now);
    let change = match before {
        0 => StatusChange::Gained,
        _ if stacks > before => StatusChange::Stacked,
        _ => StatusChange::Reapplied,
    };
    report_change(runtime, target, status, change, stacks);
}

/// Removes the applications on `bearer` that `is_removed` selects.
pub(in crate::combat) fn remove_statuses(
    runtime: &mut Runtime,
    bearer: Entity,
    is_removed: impl Fn(&ActiveStatus) -> bool,
) {
    let Some(mut statuses) = runtime.world.get_mut::<Statuses>(bearer) else {
        return;
    };
    let changes = statuses.bypass_change_detection().remove_where(is_removed);
    if !changes.is_empty() {
        statuses.set_changed();
    }
    for (status, stacks) in changes {
        let change = if stacks == 0 {
            StatusChange::Ended
        } else {
            StatusChange::Weakened
        };
        report_change(runtime, bearer, status, change, stacks);
    }
}

fn report_change(
    runtime: &mut Runtime,
    entity: Entity,
    status: ActiveStatus,
    change: StatusChange,
    stacks: u32,
) {
    runtime.stats.mark_stale(entity);
    let (source, name) = (status.source, status.name.clone());
    runtime.world.write_message(StatusChanged {
        entity,
        source,
        name,
        change,
        stacks,
    });
    if !status.triggers().is_empty() || runtime.stats.has_listener(entity) {
        let kind = EventKind::Status(change, Box::new(status));
        runtime.queue_event(TriggerEvent::new(kind, entity, Some(source)));
    }
}

/// Runs the ticks and expiries that are due at `now`, and returns the time of the next one.
/// `is_clock_reset` limits the times left from another clock to the statuses' durations.
pub(in crate::combat) fn update_statuses(
    runtime: &mut Runtime,
    bearer: Entity,
    now: f64,
    is_clock_reset: bool,
) -> Option<f64> {
    let health = runtime.stats.find_entry(bearer)?.health;
    let mut statuses = runtime.world.get_mut::<Statuses>(bearer)?;
    let next = find_next_event(&statuses)?;
    if !is_due(next, now) && !is_clock_reset {
        return Some(next);
    }
    let (mut attacks, mut healing) = (Vec::<Attack>::new(), 0.0);
    for stacks in statuses.iter_stacks_mut() {
        let hidden_count = stacks.0.len() - stacks.get_counted().len();
        let first_attack = attacks.len();
        // A hidden application counts for the ticks after the end of those that hid it.
        let ends: Vec<(usize, f64)> = match hidden_count {
            0 => Vec::new(),
            _ => stacks
                .0
                .iter()
                .map(|status| status.until)
                .enumerate()
                .filter(|&(_, end)| is_due(end, now))
                .collect(),
        };
        for (index, status) in stacks.0.iter_mut().enumerate() {
            status.until = limit_time(status.until, now + status.seconds, is_clock_reset);
            let Some(mut ticking) = status.ticking else {
                continue;
            };
            ticking.next = limit_time(ticking.next, now + ticking.every, is_clock_reset);
            while is_due(ticking.next, now.min(status.until)) {
                let ended_count = ends
                    .iter()
                    .filter(|&&(rank, end)| rank > index && !is_due(ticking.next, end))
                    .count();
                ticking.next += ticking.every;
                match ticking.effect {
                    _ if index + ended_count < hidden_count => {}
                    TickEffect::Heal => healing += ticking.amount * health.max,
                    effect => {
                        let factor = if effect == TickEffect::OfHealth {
                            health.current
                        } else {
                            1.0
                        };
                        let tick = create_tick(status, bearer, ticking.amount * factor, effect);
                        let is_merged = index > 0
                            && attacks[first_attack..]
                                .last_mut()
                                .is_some_and(|last| last.merge_raw(&tick));
                        attacks.extend((!is_merged).then_some(tick));
                    }
                }
            }
            status.ticking = Some(ticking);
        }
    }
    runtime
        .world
        .resource_mut::<Hits>()
        .due
        .append(&mut attacks);
    if healing > 0.0 {
        runtime.world.write_message(Heal::new(bearer, healing));
    }
    remove_statuses(runtime, bearer, |status| is_due(status.until, now));
    find_next_event(runtime.world.get(bearer)?)
}

fn limit_time(time: f64, limit: f64, is_limited: bool) -> f64 {
    if is_limited { time.min(limit) } else { time }
}

fn create_tick(status: &ActiveStatus, bearer: Entity, damage: f64, effect: TickEffect) -> Attack {
    Attack {
        cause: Cause::Status,
        tag: status.tag,
        element: status.element,
        ignores_teams: true,
        is_prescaled: effect == TickEffect::OfScaledHit,
        forced: ForcedDice::default().with(Die::ShieldBypass, true),
        ..Attack::raw(status.source, bearer, damage)
    }
}

fn find_next_event(statuses: &Statuses) -> Option<f64> {
    let get_time = |status: &ActiveStatus| {
        (status.ticking).map_or(status.until, |ticking| ticking.next.min(status.until))
    };
    let applications = statuses.iter_stacks().flat_map(|stacks| &stacks.0);
    applications.map(get_time).reduce(f64::min)
}
