//! The last stage: death saves, pools and outcomes, hit by hit.

use bevy::{
    ecs::{entity::EntityHashSet, system::SystemChangeTick},
    prelude::*,
};

use super::{
    bonuses::{grants_immunity, try_death_save},
    preload,
};
use crate::{
    combat::{
        Absorption, Bonuses, Boss, Dead, Died, EliteLevel, Health, HealthFloor, Hit, HitResolved,
        Hits, Immortal, Mana, Outcome, ShieldDamage, Stats, Trigger,
        trigger::{EventKind, TriggerEvent},
    },
    rules::{
        Operation, Stage, clamp_damage,
        elite::{DEATH_THRESHOLD, MOB_DEATH_THRESHOLD},
    },
    stats::Stat,
};

pub(in crate::combat) fn apply_hits(
    mut hits: ResMut<Hits>,
    mut stats: ResMut<Stats>,
    mut vitals: Query<(&mut Health, Option<&mut ShieldDamage>, Option<&mut Mana>)>,
    mut absorptions: Query<&mut Absorption>,
    floors: Query<&HealthFloor>,
    kinds: Query<(Has<EliteLevel>, Has<Immortal>, Has<Boss>)>,
    mut owners: Query<&mut Bonuses>,
    mut made_immune: Local<EntityHashSet>,
    mut resolved: MessageWriter<HitResolved>,
    mut deaths: MessageWriter<Died>,
    mut commands: Commands,
    ticks: SystemChangeTick,
) {
    made_immune.clear();
    let (has_floors, has_listeners) = (!floors.is_empty(), !owners.is_empty());
    let stats = &mut *stats;
    stats.applied_at = ticks.this_run();
    if preload::is_worthwhile(stats) {
        let targets = hits
            .iter()
            .filter_map(|hit| vitals.get(hit.target.entity).ok());
        let pools = targets.map(|(health, shield, mana)| {
            health.current
                + shield.map_or(0.0, |shield| shield.current)
                + mana.map_or(0.0, |mana| mana.current)
        });
        core::hint::black_box(pools.fold(0, |bits, sum| bits ^ sum.to_bits()));
    }
    let Hits {
        rows,
        fired,
        events,
        ..
    } = &mut *hits;
    let outcomes = rows.iter_mut().enumerate().map(|(row, hit)| {
        let (target, index) = (hit.target.entity, hit.target.get_index(stats));
        let has_absorbed = hit.split.absorbed > 0.0;
        let has_reserved = has_absorbed || hit.mana_spent > 0.0 || hit.split.shield > 0.0;
        hit.damage.enter_stage(Stage::Apply);
        if !made_immune.is_empty()
            && hit.outcome == Outcome::Landed
            && made_immune.contains(&target)
        {
            hit.cancel("Immune", Outcome::Negated);
        }
        if (hit.outcome == Outcome::Landed || has_reserved)
            && let Ok((mut health, mut shield, mut mana)) = vitals.get_mut(target)
        {
            let before = health.0;
            hit.split.health = clamp_damage(hit.split.health);
            let remaining = before.current - hit.split.health;
            let floor = if has_floors {
                // The floor keeps its share of a maximum that modifiers have changed.
                let scale = || before.max / stats.entries[index].details.base.get(Stat::MaxHealth);
                floors.get(target).map_or(0.0, |floor| floor.0 * scale())
            } else {
                0.0
            };
            if hit.outcome != Outcome::Landed {
            } else if !health.is_alive() {
                hit.overkill = hit.split.health;
            } else if floor > 0.0 && remaining <= floor {
                stop_at_floor(hit, &mut health, floor);
            } else if remaining >= MOB_DEATH_THRESHOLD {
                health.current = remaining;
            } else {
                core::hint::cold_path();
                let (is_mob, is_immortal, is_boss) = kinds.get(target).unwrap_or_default();
                let first_fired = fired.len();
                if remaining >= DEATH_THRESHOLD && !is_mob {
                    health.current = remaining;
                } else if let Some(saved) = try_death_save(row, hit, stats, &mut owners, fired) {
                    // Only the damage to health is cancelled: the hit has passed the other pools.
                    (health.current, hit.keeps_costs) = (saved, true);
                    // The status is applied in `Aftermath`, after this tick's later rows.
                    if fired[first_fired..]
                        .iter()
                        .any(|save| grants_immunity(&save.firing, stats, is_boss))
                    {
                        made_immune.insert(target);
                    }
                } else if is_immortal {
                    (hit.overkill, hit.flags.refilled) = (clamp_damage(-remaining), true);
                    health.current = health.max;
                } else {
                    (hit.overkill, hit.flags.killed) = (clamp_damage(-remaining), true);
                    health.current = 0.0;
                    deaths.write(Died {
                        entity: target,
                        killer: hit.attacker.entity,
                        fight: hit.fight,
                    });
                    commands.entity(target).try_insert(Dead);
                }
            }
            if hit.outcome != Outcome::Landed && !hit.keeps_costs {
                (hit.split, hit.mana_spent) = default();
            }

            let entry = &mut stats.entries[index];
            let maxima = [entry.health.max, entry.shield.max, entry.mana.max];
            entry.health = health.0;
            if let Some(shield) = &mut shield {
                if hit.flags.refilled {
                    shield.current = shield.max;
                } else if hit.split.shield > 0.0 {
                    shield.current = clamp_damage(shield.current - hit.split.shield);
                }
                entry.shield = shield.pool;
            }
            if let Some(mana) = &mut mana {
                if hit.mana_spent > 0.0 {
                    mana.current = clamp_damage(mana.current - hit.mana_spent);
                }
                entry.mana = mana.0;
            }
            if has_absorbed && let Ok(mut absorption) = absorptions.get_mut(target) {
                absorption.0 = clamp_damage(absorption.0 - hit.split.absorbed);
                entry.absorption = absorption.0;
            }
            if maxima != [entry.health.max, entry.shield.max, entry.mana.max] {
                // A custom stage has edited a maximum, and this stage's writes hide that from the scan.
                core::hint::cold_path();
                stats.mark_stale(target);
            }
            let mut queue_event = |kind| {
                let event = TriggerEvent::new(kind, target, Some(hit.attacker.entity));
                events.push(TriggerEvent {
                    amount: hit.split.total(),
                    ..event
                });
            };
            if has_listeners && health.current < before.current && stats.has_listener(target) {
                queue_event(EventKind::HealthLost(before.fraction(), health.fraction()));
            }
            if hit.flags.killed {
                queue_event(EventKind::Exact(Trigger::Death));
                stats.update_living(index);
            }
        }
        HitResolved {
            attacker: hit.attacker.entity,
            target,
            fight: hit.fight,
            outcome: hit.outcome,
            damage: hit.split,
            overkill: hit.overkill,
            quality: hit.quality,
            flags: hit.flags,
            mana_spent: hit.mana_spent,
            cause: hit.cause,
            tag: hit.tag,
            element: hit.element,
            trace: hit.damage.take_trace(),
        }
    });
    resolved.write_batch(outcomes);
}

fn stop_at_floor(hit: &mut Hit, health: &mut Health, floor: f64) {
    let lost = clamp_damage(health.current - floor);
    health.current = health.current.min(floor);
    hit.damage
        .apply_step("Phase threshold", Operation::AtMost, lost, lost);
    hit.split.health = lost;
    hit.flags.reached_floor = true;
}
