//! Detecting the components that have changed, without visiting idle combatants.

use std::sync::Arc;

use bevy::{
    ecs::{
        change_detection::{ContiguousRef, Tick},
        entity_disabling::Disabled,
    },
    prelude::*,
};

use super::{
    Absorption, Ag, ArmorSkill, Block, BonusSlot, Bonuses, Chances, Combatant, DamageReflection,
    EliteLevel, Equipped, Fight, Health, Mana, MuLevel, Rates, ShieldDamage, ShieldPiercing,
    Statuses, Traits, WeaponSkills,
    cache::Entry,
    runtime::{RuntimeSlot, Watcher},
};
use crate::{
    rules::{
        Attributes,
        elite::{Equipment, GearBonuses, GearScore, Potions, Weapon},
        mu::{Adjustments, Defense, Offense, Resonance, SoulBarrier},
    },
    stats::{Pool, Pools, Stat},
};

pub(super) fn plugin(app: &mut App) {
    // First, because it writes components that later watchers read.
    watch_equipment(app);
    macro_rules! watch_all {
        ($($component:ty),+) => { $(watch_source::<$component>(app);)+ };
    }
    watch_all!(
        Combatant,
        MuLevel,
        Rates,
        Chances,
        Offense,
        Defense,
        ShieldPiercing,
        Block,
        SoulBarrier
    );
    watch_all!(
        DamageReflection,
        Resonance,
        Adjustments,
        Potions,
        GearScore,
        GearBonuses,
        Attributes
    );
    watch_all!(
        EliteLevel,
        Weapon,
        WeaponSkills,
        ArmorSkill,
        Statuses,
        Traits,
        Equipped,
        Pools
    );
    watch_state::<Health>(app, |entry, health| {
        let was_alive = entry.is_alive();
        copy_pool(&mut entry.health, health.0)
            && entry.flags.has_health
            && was_alive == entry.is_alive()
    });
    watch_state::<Mana>(app, |entry, mana| copy_pool(&mut entry.mana, mana.0));
    watch_state::<Ag>(app, |entry, ag| copy_pool(&mut entry.details.ag, ag.0));
    watch_state::<ShieldDamage>(app, |entry, shield| {
        copy_pool(&mut entry.shield, shield.pool)
            && entry.details.base.shield_share_increase == shield.share_increase
    });
    watch_state::<Absorption>(app, |entry, absorption| {
        entry.absorption = absorption.0;
        true
    });
    watch_state::<Bonuses>(app, |entry, bonuses| {
        let (old, new) = (&entry.details.bonuses.slots, &bonuses.slots);
        let is_same = |(old, new): (&BonusSlot, &BonusSlot)| {
            Arc::ptr_eq(&old.bonus, &new.bonus) && !new.has_timer()
        };
        let has_same_slots = old.len() == new.len() && old.iter().zip(new).all(is_same);
        entry.details.bonuses.slots.clone_from(new);
        entry.details.bonuses.last_block = bonuses.last_block;
        has_same_slots
    });
    adopt_inserted_base::<Health>(app, Stat::MaxHealth);
    adopt_inserted_base::<Mana>(app, Stat::MaxMana);
    adopt_inserted_base::<Ag>(app, Stat::MaxAg);
    adopt_inserted_base::<ShieldDamage>(app, Stat::MaxSd);
    app.add_observer(|event: On<Remove<Fight>>, slot: ResMut<RuntimeSlot>| {
        record_removal(event.entity, slot)
    })
    .add_observer(|event: On<Add<Disabled>>, slot: ResMut<RuntimeSlot>| {
        record_removal(event.entity, slot)
    })
    .add_observer(|event: On<Remove<Disabled>>, slot: ResMut<RuntimeSlot>| {
        record_removal(event.entity, slot)
    });
}

/// Treats a pool that a game inserts, as on a respawn, as stating a new base for its maximum `stat`.
fn adopt_inserted_base<P: Component + core::ops::Deref<Target = Pool>>(app: &mut App, stat: Stat) {
    app.add_observer(
        move |event: On<Insert<P>>, mut bearers: Query<(&P, &mut Statuses)>| {
            if let Ok((pool, mut statuses)) = bearers.get_mut(event.entity)
                && !statuses.maxima.is_empty()
            {
                statuses.maxima.adopt_base(stat, pool);
            }
        },
    );
}

/// Copies `pool` to `mirror`, and returns whether the maximum is unchanged.
fn copy_pool(mirror: &mut Pool, pool: Pool) -> bool {
    core::mem::replace(mirror, pool).max == pool.max
}

fn record_removal(entity: Entity, mut slot: ResMut<RuntimeSlot>) {
    if slot.removed.last() != Some(&entity) {
        slot.removed.push(entity);
    }
}

fn add_watcher<T: Component>(app: &mut App, watcher: Watcher) {
    app.add_observer(|event: On<Remove<T>>, slot: ResMut<RuntimeSlot>| {
        record_removal(event.entity, slot)
    });
    let mut slot = app.world_mut().resource_mut::<RuntimeSlot>();
    slot.state
        .iter_mut()
        .zip([watcher])
        .for_each(|(state, watcher)| state.watchers.push(watcher));
}

/// Rebuilds the entry of each entity whose `T` changes.
pub(super) fn watch_source<T: Component>(app: &mut App) {
    let mut query = app.world_mut().query_filtered();
    add_watcher::<T>(
        app,
        Box::new(move |world, stats| {
            let now = world.change_tick();
            visit_changed::<T>(&mut query, world, None, |entity, _, tick| {
                if stats
                    .find_entry(entity)
                    .is_none_or(|entry| tick.is_newer_than(entry.details.refreshed_at, now))
                {
                    stats.mark_stale(entity);
                }
            });
        }),
    );
}

/// Calls `copy` for each entity whose `T` changes, and rebuilds its entry if that returns `false`.
fn watch_state<T: Component>(
    app: &mut App,
    copy: impl Fn(&mut Entry, &T) -> bool + Send + Sync + 'static,
) {
    let mut query = app.world_mut().query_filtered();
    let is_mirrored_by_apply = core::any::TypeId::of::<T>() != core::any::TypeId::of::<Bonuses>();
    add_watcher::<T>(
        app,
        Box::new(move |world, stats| {
            let skipped = is_mirrored_by_apply.then_some(stats.applied_at);
            visit_changed::<T>(&mut query, world, skipped, |entity, component, _| {
                let index = stats.find_index(entity);
                if index == 0 || !copy(&mut stats.entries[index], component) {
                    stats.mark_stale(entity);
                }
            });
        }),
    );
}

fn watch_equipment(app: &mut App) {
    let mut query = app.world_mut().query_filtered();
    let mut derived = Vec::new();
    add_watcher::<Equipment>(
        app,
        Box::new(move |world, _| {
            visit_changed::<Equipment>(&mut query, world, None, |entity, equipment, _| {
                derived.push((
                    entity,
                    (
                        equipment.compute_gear_score(),
                        equipment.sum_bonuses(),
                        equipment.main_hand,
                    ),
                ));
            });
            for (entity, components) in derived.drain(..) {
                world.entity_mut(entity).insert(components);
            }
        }),
    );
}

/// Calls `visit` for each `T` that has changed since the world's last change tick, other than at the
/// tick `skipped`. A table whose summary tick is older is not read. `Has<Disabled>` makes the query
/// include disabled entities.
#[inline]
fn visit_changed<T: Component>(
    query: &mut QueryState<(Entity, Ref<'static, T>, Has<Disabled>)>,
    world: &World,
    skipped: Option<Tick>,
    mut visit: impl FnMut(Entity, &T, Tick),
) {
    let Ok(tables) = query.contiguous_iter(world) else {
        // A game's sparse disabling component rules out contiguous iteration.
        let changed = query
            .iter(world)
            .filter(|(_, component, _)| component.is_changed());
        return changed.for_each(|(entity, component, _)| {
            visit(entity, &component, component.last_changed())
        });
    };
    for (entities, column, _) in tables {
        let (components, ticks) = ContiguousRef::split(column);
        if ticks.summary_tick_is_changed() == Some(false) {
            continue;
        }
        // Wrapping differences vectorize, unlike `Tick::is_newer_than`.
        let (last_run, skipped) = (ticks.last_run().get(), skipped.unwrap_or(ticks.last_run()));
        let span = ticks.this_run().get().wrapping_sub(last_run);
        let is_changed = |tick: &Tick| {
            (tick.get().wrapping_sub(last_run).wrapping_sub(1) < span) & (*tick != skipped)
        };
        for (chunk_index, chunk) in ticks.changed().chunks(64).enumerate() {
            if chunk.iter().fold(false, |any, tick| any | is_changed(tick)) {
                for (offset, tick) in chunk
                    .iter()
                    .enumerate()
                    .filter(|(_, tick)| is_changed(tick))
                {
                    let row = chunk_index * 64 + offset;
                    visit(entities[row], &components[row], *tick);
                }
            }
        }
    }
}
