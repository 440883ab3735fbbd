//! Regeneration of mana, AG and SD.

use bevy::{
    ecs::{change_detection::ContiguousRef, lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::{
    Ag, Cause, Combatant, Fight, Fights, Health, Hits, Mana, ShieldDamage, Timeline,
    fight::edit_timeline,
};
use crate::stats::Pool;

/// Refills [`Mana`] and [`Ag`] every 3 s, and [`ShieldDamage`] once its owner is out of combat.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[component(on_add = initialize_timers, summary_tick)]
#[serde(default)]
pub struct Regeneration {
    /// The share of maximum mana regained every 3 s.
    pub mana_share: f64,
    /// The share of maximum AG regained every 3 s.
    pub ag_share: f64,
    /// The flat AG regained every 3 s, in addition to `ag_share`.
    pub ag_flat: f64,
    /// The share of maximum SD regained per second, from 5 s after the last hit dealt or received.
    pub shield_share: f64,
    /// The combat time of the next mana and AG pulse, in seconds.
    pub next_pulse: f64,
    /// The combat time of the next SD pulse, in seconds.
    pub next_shield_pulse: f64,
}

impl Regeneration {
    /// The interval between mana and AG pulses, in seconds.
    pub const PULSE: f64 = 3.0;
    const SHIELD_PULSE: f64 = 0.25;
}

impl Default for Regeneration {
    fn default() -> Self {
        Self {
            mana_share: 1.0 / 27.5,
            ag_share: 1.0 / 33.0,
            ag_flat: 2.0,
            shield_share: 0.1,
            next_pulse: Self::PULSE,
            next_shield_pulse: 0.0,
        }
    }
}

/// Offsets default timers by the current time, so that a late spawn receives no earlier pulses.
fn initialize_timers(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let fight = world
        .get::<Combatant>(entity)
        .and_then(|combatant| combatant.fight);
    let Some(now) = edit_timeline(&mut world, fight, |timeline| timeline.now) else {
        return;
    };
    if let Some(mut new) = world.get_mut::<Regeneration>(entity)
        && (new.next_pulse, new.next_shield_pulse) == (Regeneration::PULSE, 0.0)
    {
        new.next_pulse += now;
        new.next_shield_pulse = now;
    }
}

/// Calls `refill` for each pulse after the previous tick, one by one, so that skipping idle ticks
/// gives the same sums. `refill` returns whether anything was missing.
#[inline]
fn run_due_pulses(
    next: &mut f64,
    every: f64,
    [previous, now]: [f64; 2],
    mut refill: impl FnMut() -> bool,
) {
    while *next <= now {
        // A timer stands still while the pools are full, so earlier pulses are skipped.
        let skipped_until = if *next <= previous {
            Some(previous)
        } else {
            (!refill()).then_some(now)
        };
        let pulses = skipped_until.map_or(1.0, |until| libm::floor((until - *next) / every) + 1.0);
        let later = *next + pulses * every;
        *next = if later > *next { later } else { now + every };
    }
}

/// Returns whether any `T` may have changed since the system last ran.
fn has_changes<T: Component>(query: &Query<Ref<T>>) -> bool {
    let is_changed =
        |column| ContiguousRef::split(column).1.summary_tick_is_changed() != Some(false);
    query
        .contiguous_iter()
        .map_or(true, |mut columns| columns.any(is_changed))
}

type Watched<'w, 's, T> = Query<'w, 's, Ref<'static, T>>;

pub(super) fn regenerate_pools(
    mut queries: ParamSet<(
        (
            Watched<Regeneration>,
            Watched<Health>,
            Watched<Mana>,
            Watched<Ag>,
            Watched<ShieldDamage>,
        ),
        Query<(
            &mut Regeneration,
            &Combatant,
            &Health,
            Option<&mut Mana>,
            Option<&mut Ag>,
            Option<&mut ShieldDamage>,
        )>,
    )>,
    world_timeline: Res<Timeline>,
    fights: Query<&Fight>,
    mut is_idle: Local<bool>,
) {
    if *is_idle {
        let (timers, health, mana, ag, shields) = queries.p0();
        if timers.is_empty()
            || !(has_changes(&timers)
                || has_changes(&health)
                || has_changes(&mana)
                || has_changes(&ag)
                || has_changes(&shields))
        {
            return;
        }
    }
    *is_idle = true;
    let get_clock = |fight: Option<Entity>| {
        let timeline = fight
            .and_then(|fight| fights.get(fight).ok())
            .map_or(&*world_timeline, |fight| &fight.timeline);
        let previous = timeline
            .previous_tick
            .map_or(-Timeline::INSTANT, |time| time + Timeline::INSTANT);
        (
            fight,
            [previous, timeline.now + Timeline::INSTANT],
            timeline.previous_tick.is_none(),
        )
    };
    // Neighbours in a table are mostly in the same fight.
    let (mut fight, mut times, mut is_new_clock) = get_clock(None);
    for (mut regeneration, combatant, health, mut mana, mut ag, mut shield) in &mut queries.p1() {
        let Regeneration {
            mana_share,
            ag_share,
            ag_flat,
            shield_share,
            ..
        } = *regeneration;
        let is_low = |pool: &Pool| pool.current < pool.max;
        let needs_pulse = mana.as_ref().is_some_and(|mana| is_low(mana))
            || ag.as_ref().is_some_and(|ag| is_low(ag));
        let needs_shield = shield.as_ref().is_some_and(|shield| is_low(shield));
        if !(needs_pulse || needs_shield) || !health.is_alive() {
            continue;
        }
        *is_idle = false;
        if combatant.fight != fight {
            (fight, times, is_new_clock) = get_clock(combatant.fight);
        }
        if is_new_clock {
            regeneration.next_pulse = regeneration.next_pulse.min(times[1] + Regeneration::PULSE);
        }
        let refill =
            |pool: &mut Pool, share: f64, flat: f64| pool.restore(pool.max * share + flat) > 0.0;
        if needs_pulse && regeneration.next_pulse <= times[1] {
            run_due_pulses(
                &mut regeneration.next_pulse,
                Regeneration::PULSE,
                times,
                || {
                    mana.as_mut()
                        .is_some_and(|mana| refill(mana, mana_share, 0.0))
                        | ag.as_mut().is_some_and(|ag| refill(ag, ag_share, ag_flat))
                },
            );
        }
        if needs_shield && regeneration.next_shield_pulse <= times[1] {
            run_due_pulses(
                &mut regeneration.next_shield_pulse,
                Regeneration::SHIELD_PULSE,
                times,
                || {
                    shield.as_mut().is_some_and(|shield| {
                        refill(shield, shield_share * Regeneration::SHIELD_PULSE, 0.0)
                    })
                },
            );
        }
    }
}

pub(super) fn interrupt_shield_recovery(
    hits: Res<Hits>,
    mut owners: Query<&mut Regeneration>,
    fights: Fights,
) {
    if owners.is_empty() {
        return;
    }
    for hit in hits.iter().filter(|hit| hit.cause != Cause::Reflection) {
        let (rules, now) = fights.get(hit.fight);
        for side in [hit.attacker, hit.target] {
            if let Ok(mut regeneration) = owners.get_mut(side.entity) {
                regeneration.next_shield_pulse = now + rules.mu.shield_recovery_delay;
            }
        }
    }
}
