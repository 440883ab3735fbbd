//! The statuses on a combatant, and which of their applications count.

use std::{collections::BTreeMap, sync::Arc};

use bevy::{ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{ActiveStatus, Maxima};
use crate::stats::Stat;

/// The statuses on a combatant. Applying a status inserts this component, and death empties it.
///
/// Of the applications of one status, the strongest `max_stacks` count. The others keep running, and
/// count once a stronger one ends.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(
    opaque,
    Component,
    Clone,
    Debug,
    Default,
    PartialEq,
    Serialize,
    Deserialize
)]
#[component(summary_tick, map_entities)]
pub struct Statuses {
    /// By status. Only a mark that serves its source has several entries, one per source.
    by_key: BTreeMap<Arc<str>, Vec<Stacks>>,
    /// Stored here so that a snapshot of the statuses and pools is always consistent.
    pub(crate) maxima: Maxima,
}

/// The applications of one status, weakest first. Never empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::combat) struct Stacks(pub(super) Vec<ActiveStatus>);

impl Stacks {
    pub fn get_strongest(&self) -> &ActiveStatus {
        &self.0[self.0.len() - 1]
    }

    /// Returns the applications that count.
    pub fn get_counted(&self) -> &[ActiveStatus] {
        let max_stacks = self.get_strongest().max_stacks as usize;
        &self.0[self.0.len().saturating_sub(max_stacks)..]
    }

    fn update_count(&mut self) {
        let stack_count = self.get_counted().len() as u32;
        self.0
            .last_mut()
            .into_iter()
            .for_each(|strongest| strongest.stacks = stack_count);
    }

    fn insert(&mut self, mut status: ActiveStatus) {
        // Keep the tick phase, or frequent applications would postpone every tick.
        if let Some((new, old)) = status.ticking.as_mut().zip(self.get_strongest().ticking)
            && new.every == old.every
        {
            new.next = old.next;
        }
        let rank = (status.compute_strength(), status.until);
        let index = self
            .0
            .partition_point(|old| (old.compute_strength(), old.until) <= rank);
        let (source, max_stacks) = (status.source, status.max_stacks as usize);
        self.0.insert(index, status);
        // Drop the source's weakest applications while its stronger ones outlast them.
        while self.0.len() > max_stacks
            && let Some(weakest) = self.0.iter().position(|old| old.source == source)
            && let until = self.0[weakest].until
            && (self.0[weakest + 1..].iter())
                .filter(|other| other.source == source && other.until >= until)
                .nth(max_stacks - 1)
                .is_some()
        {
            self.0.remove(weakest);
        }
        self.update_count();
    }
}

impl Statuses {
    /// Iterates over the strongest application of each status, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = &ActiveStatus> {
        self.iter_stacks().map(Stacks::get_strongest)
    }

    /// Iterates over the applications that count: one for each stack of each status.
    pub fn iter_applications(&self) -> impl Iterator<Item = &ActiveStatus> {
        self.iter_stacks().flat_map(Stacks::get_counted)
    }

    /// Iterates over the statuses like [`Self::iter`], each as its applications that count.
    pub fn iter_counted(&self) -> impl Iterator<Item = &[ActiveStatus]> {
        self.iter_stacks().map(Stacks::get_counted)
    }

    /// Returns the strongest application of the status `name`.
    pub fn get(&self, name: &str) -> Option<&ActiveStatus> {
        Some(self.by_key.get(name)?.first()?.get_strongest())
    }

    /// Returns whether any status has `name` as its name or as a tag.
    pub fn contains(&self, name: &str) -> bool {
        self.iter().any(|status| status.has_name_or_tag(name))
    }

    /// Returns the sum of the `boosts` to `stat`. [`Stats`](crate::combat::Stats) has final values.
    pub fn get_total(&self, stat: Stat) -> f64 {
        self.iter_applications()
            .map(|status| status.get_boost(stat))
            .sum()
    }

    /// Returns whether there is no status.
    pub fn is_empty(&self) -> bool {
        self.by_key.is_empty()
    }

    pub(in crate::combat) fn iter_stacks(&self) -> impl Iterator<Item = &Stacks> {
        self.by_key.values().flatten()
    }

    pub(super) fn iter_stacks_mut(&mut self) -> impl Iterator<Item = &mut Stacks> {
        self.by_key.values_mut().flatten()
    }

    /// Adds `status` at the time `now`. Returns its stack counts before and after.
    pub(super) fn add(&mut self, mut status: ActiveStatus, now: f64) -> [u32; 2] {
        (status.until, status.stacks) = (now + status.seconds, 1);
        status
            .ticking
            .iter_mut()
            .for_each(|ticking| ticking.next = now + ticking.every);
        let all = self.by_key.entry(status.key.clone()).or_default();
        let is_per_source = status.is_per_source();
        let is_same =
            |old: &&mut Stacks| !is_per_source || old.get_strongest().source == status.source;
        let Some(stacks) = all.iter_mut().find(is_same) else {
            all.reserve_exact(1);
            all.push(Stacks(vec![status]));
            return [0, 1];
        };
        let before = stacks.get_strongest().stacks;
        stacks.insert(status);
        [before, stacks.get_strongest().stacks]
    }

    /// Removes the applications that `is_removed` selects. For each status that loses any, returns
    /// its formerly strongest application and its remaining stack count.
    pub(crate) fn remove_where(
        &mut self,
        is_removed: impl Fn(&ActiveStatus) -> bool,
    ) -> SmallVec<[(ActiveStatus, u32); 1]> {
        let mut changes = SmallVec::new();
        self.by_key.retain(|_, all| {
            all.retain_mut(|stacks| {
                if stacks.0.iter().any(&is_removed) {
                    let strongest = stacks.get_strongest().clone();
                    stacks.0.retain(|status| !is_removed(status));
                    if stacks.0.is_empty() {
                        changes.push((strongest, 0));
                        return false;
                    }
                    stacks.update_count();
                    changes.push((strongest, stacks.get_strongest().stacks));
                }
                true
            });
            !all.is_empty()
        });
        changes
    }
}

impl MapEntities for Statuses {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.iter_stacks_mut()
            .for_each(|stacks| stacks.0.map_entities(mapper));
    }
}
