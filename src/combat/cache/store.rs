//! The storage of the stat cache.

use std::{collections::BTreeMap, sync::Arc};

use bevy::{ecs::change_detection::Tick, prelude::*};
use smallvec::SmallVec;

use super::{StatValues, Terms};
use crate::{
    combat::{Bonuses, CombatRules, Combatant, Fight, Timeline, status::Maxima},
    rules::{Symbol, elite::EliteSkill},
    stats::Pool,
};

/// The final stats of every combatant, with their parts.
///
/// The plugin keeps it up to date: at once for [`CombatCommands`](crate::combat::CombatCommands),
/// and for edited components before each tick's hits and at the end of each frame, in a pause too.
/// It is derived from the components, so a snapshot does not include it.
#[derive(Resource, Default)]
pub struct Stats {
    /// Index 0 is a neutral entry for absent combatants.
    pub(in crate::combat) entries: Vec<Entry>,
    /// Index 0 is the world's own rules and clock.
    pub(in crate::combat) fights: Vec<FightState>,
    /// Values with the dynamic modifiers of one hit applied.
    pub(in crate::combat) specialized: Vec<StatValues>,
    /// The change tick of the last `Apply` stage, whose writes are mirrored already.
    pub(in crate::combat) applied_at: Tick,
    pub(in crate::combat) stale: Vec<Entity>,
    entry_indices: IndexTable,
    fight_indices: IndexTable,
}

/// Maps an entity's index to a position in a list, or to 0, and reuses freed positions.
#[derive(Default)]
struct IndexTable {
    positions: Vec<u32>,
    free: Vec<u32>,
}

impl IndexTable {
    #[inline(always)]
    fn get(&self, entity: Entity) -> usize {
        self.positions
            .get(entity.index_u32() as usize)
            .map_or(0, |&position| position as usize)
    }

    fn insert<T: Default>(&mut self, entity: Entity, list: &mut Vec<T>) -> usize {
        let position = self.free.pop().unwrap_or_else(|| {
            list.push(T::default());
            list.len() as u32 - 1
        });
        let index = entity.index_u32() as usize;
        self.positions
            .resize(self.positions.len().max(index + 1), 0);
        self.positions[index] = position;
        position as usize
    }

    fn remove(&mut self, entity: Entity) {
        self.free.push(core::mem::take(
            &mut self.positions[entity.index_u32() as usize],
        ));
    }
}

/// One combatant. The fields before `values` are all that `Collect` reads.
#[derive(Default)]
#[repr(C, align(64))]
pub(in crate::combat) struct Entry {
    pub entity: Option<Entity>,
    pub combatant: Combatant,
    pub fight_index: u32,
    pub flags: EntryFlags,
    pub health: Pool,
    pub shield: Pool,
    pub mana: Pool,
    pub absorption: f64,
    pub values: StatValues,
    pub details: Box<Details>,
}

#[derive(Clone, Copy, Default)]
pub(in crate::combat) struct EntryFlags {
    pub has_health: bool,
    pub is_combatant: bool,
    pub is_disabled: bool,
    pub has_triggers: bool,
    /// Whether any stat that the bonus stage reads has modifiers.
    pub has_hit_modifiers: bool,
    pub has_dynamic_terms: bool,
    /// Whether a stat other than a speed has dynamic terms.
    pub depends_on_hit: bool,
    /// Whether the combatant may reflect damage or have thorns.
    pub retaliates: bool,
}

/// What an ordinary hit does not read.
#[derive(Default)]
pub(in crate::combat) struct Details {
    pub base: StatValues,
    pub terms: Arc<Terms>,
    pub bonuses: Bonuses,
    /// The name and each tag of every status, with its stack count.
    pub statuses: Vec<(Arc<str>, u32)>,
    pub pools: Vec<(Symbol, Pool)>,
    pub ag: Pool,
    pub tags: Vec<Symbol>,
    /// The skill of the weapon in hand, with its effective level.
    pub weapon_skill: Option<(EliteSkill, u32)>,
    pub armor_level: u32,
    pub maxima: Maxima,
    pub refreshed_at: Tick,
    pub is_stale: bool,
    pub is_clock_reset: bool,
    /// The position in the fight's `members`, and whether its `living` counts the `tags`.
    membership: Option<(usize, bool)>,
}

#[derive(Default)]
pub(in crate::combat) struct FightState {
    pub entity: Option<Entity>,
    pub rules: Arc<CombatRules>,
    pub now: f64,
    pub counters: BTreeMap<Symbol, f64>,
    /// The number of living members with each tag.
    pub living: BTreeMap<Symbol, u32>,
    pub members: SmallVec<[u32; 4]>,
}

impl Entry {
    #[inline(always)]
    pub fn is_alive(&self) -> bool {
        self.health.current > 0.0
    }

    /// Returns the pool that formulas call `name`.
    pub fn get_pool(&self, name: Symbol) -> Option<Pool> {
        Some(match name.as_str() {
            "health" => self.health,
            "mana" => self.mana,
            "ag" => self.details.ag,
            "sd" => self.shield,
            _ => self.details.pools.iter().find(|pool| pool.0 == name)?.1,
        })
    }
}

impl Stats {
    pub(in crate::combat) fn new() -> Self {
        Self {
            entries: vec![Entry::default()],
            fights: vec![FightState::default()],
            ..default()
        }
    }

    /// Returns the index of the entry of `entity`, or 0.
    #[inline(always)]
    pub(in crate::combat) fn find_index(&self, entity: Entity) -> usize {
        let index = self.entry_indices.get(entity);
        let is_match = self
            .entries
            .get(index)
            .is_some_and(|entry| entry.entity == Some(entity));
        if is_match { index } else { 0 }
    }

    #[inline]
    pub(in crate::combat) fn find_entry(&self, entity: Entity) -> Option<&Entry> {
        let entry = self.entries.get(self.entry_indices.get(entity));
        entry.filter(|entry| entry.entity == Some(entity))
    }

    /// Returns the index of the state of `fight`, or 0.
    #[inline]
    pub(in crate::combat) fn find_fight_index(&self, fight: Option<Entity>) -> usize {
        let index = fight.map_or(0, |fight| self.fight_indices.get(fight));
        if self.fights[index].entity == fight {
            index
        } else {
            0
        }
    }

    #[inline(always)]
    pub(in crate::combat) fn get_fight(&self, entry: &Entry) -> &FightState {
        &self.fights[entry.fight_index as usize]
    }

    /// Returns whether `other` is `entity` or on its team.
    pub(in crate::combat) fn are_allies(&self, entity: Entity, other: &Entry) -> bool {
        let team = self
            .find_entry(entity)
            .and_then(|entry| entry.combatant.team);
        other.entity == Some(entity) || (team.is_some() && team == other.combatant.team)
    }

    /// Returns whether the events of `entity` reach a trigger: its own, or its fight's.
    #[inline]
    pub(in crate::combat) fn has_listener(&self, entity: Entity) -> bool {
        self.find_entry(entity).is_some_and(|entry| {
            let fight = entry
                .combatant
                .fight
                .and_then(|fight| self.find_entry(fight));
            entry.flags.has_triggers || fight.is_some_and(|fight| fight.flags.has_triggers)
        })
    }

    /// Queues `entity` for a rebuild of its entry.
    pub(in crate::combat) fn mark_stale(&mut self, entity: Entity) {
        let index = self.find_or_add_index(entity);
        if !core::mem::replace(&mut self.entries[index].details.is_stale, true) {
            self.stale.push(entity);
        }
    }

    /// `entity` must exist, since it evicts the entry of another generation.
    pub(in crate::combat) fn find_or_add_index(&mut self, entity: Entity) -> usize {
        let index = self.entry_indices.get(entity);
        match self.entries[index].entity {
            Some(found) if found == entity => return index,
            Some(despawned) => self.remove_entry(despawned),
            None => {}
        }
        let index = self.entry_indices.insert(entity, &mut self.entries);
        self.entries[index].entity = Some(entity);
        index
    }

    pub(in crate::combat) fn remove_entry(&mut self, entity: Entity) {
        let index = self.find_index(entity);
        if index != 0 {
            self.leave_fight(index);
            self.entry_indices.remove(entity);
            let entry = &mut self.entries[index];
            if !entry.details.terms.cycles.is_empty() {
                entry.details.terms = default();
            }
            (entry.entity, entry.fight_index, entry.flags, entry.health) = default();
            (
                entry.details.is_stale,
                entry.details.is_clock_reset,
                entry.details.maxima,
            ) = default();
        }
    }

    /// Copies the rules, clock and counters of `fight`, and returns the index of its state.
    #[inline]
    pub(in crate::combat) fn sync_fight(&mut self, entity: Entity, fight: &Fight) -> usize {
        let mut index = self.fight_indices.get(entity);
        if self.fights[index].entity != Some(entity) {
            self.fights[index]
                .entity
                .into_iter()
                .for_each(|despawned| self.remove_fight(despawned));
            index = self.fight_indices.insert(entity, &mut self.fights);
            self.fights[index].entity = Some(entity);
        }
        if !Arc::ptr_eq(&self.fights[index].rules, &fight.rules) {
            self.set_rules(index, &fight.rules);
        }
        self.set_clock(index, &fight.timeline);
        index
    }

    pub(in crate::combat) fn set_rules(&mut self, fight_index: usize, rules: &Arc<CombatRules>) {
        let previous = core::mem::replace(&mut self.fights[fight_index].rules, rules.clone());
        if !self.fights[fight_index].members.is_empty() && previous != *rules {
            self.mark_members_stale(fight_index, false);
        }
    }

    #[inline]
    pub(in crate::combat) fn set_clock(&mut self, fight_index: usize, timeline: &Timeline) {
        let fight = &mut self.fights[fight_index];
        fight.now = timeline.now;
        if !(fight.counters.is_empty() && timeline.counters.is_empty())
            && fight.counters != timeline.counters
        {
            fight.counters.clone_from(&timeline.counters);
        }
    }

    /// Removes the state of `fight`. Its members fall back to the world's clock.
    pub(in crate::combat) fn remove_fight(&mut self, fight: Entity) {
        let index = self.find_fight_index(Some(fight));
        if index != 0 {
            self.mark_members_stale(index, true);
            for member in self.fights[index].members.clone() {
                self.leave_fight(member as usize);
                self.entries[member as usize].fight_index = 0;
            }
            self.fight_indices.remove(fight);
            self.fights[index].entity = None;
        }
    }

    pub(in crate::combat) fn mark_members_stale(
        &mut self,
        fight_index: usize,
        is_clock_reset: bool,
    ) {
        for member in self.fights[fight_index].members.clone() {
            let entry = &mut self.entries[member as usize];
            entry.details.is_clock_reset |= is_clock_reset;
            entry
                .entity
                .into_iter()
                .for_each(|entity| self.mark_stale(entity));
        }
    }

    pub(in crate::combat) fn join_fight(&mut self, index: usize, fight_index: usize) {
        let (entry, fight) = (&mut self.entries[index], &mut self.fights[fight_index]);
        entry.fight_index = fight_index as u32;
        entry.details.membership = Some((fight.members.len(), false));
        fight.members.push(index as u32);
        self.update_living(index);
    }

    pub(in crate::combat) fn leave_fight(&mut self, index: usize) {
        self.set_counted(index, false);
        let entry = &mut self.entries[index];
        if let Some((position, _)) = entry.details.membership.take() {
            let members = &mut self.fights[entry.fight_index as usize].members;
            members.swap_remove(position);
            if let Some(&moved) = members.get(position)
                && let Some(membership) = &mut self.entries[moved as usize].details.membership
            {
                membership.0 = position;
            }
        }
    }

    /// Updates the fight's `living` after the entry at `index` has died or revived.
    pub(in crate::combat) fn update_living(&mut self, index: usize) {
        let entry = &self.entries[index];
        self.set_counted(index, entry.is_alive() && !entry.flags.is_disabled);
    }

    fn set_counted(&mut self, index: usize, is_counted: bool) {
        let Entry {
            details,
            fight_index,
            ..
        } = &mut self.entries[index];
        if let Some((_, was_counted)) = &mut details.membership
            && core::mem::replace(was_counted, is_counted) != is_counted
        {
            let living = &mut self.fights[*fight_index as usize].living;
            for &tag in &details.tags {
                let count = living.entry(tag).or_default();
                *count = if is_counted { *count + 1 } else { *count - 1 };
            }
        }
    }
}
