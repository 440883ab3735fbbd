//! The public ways to read the cache.

use bevy::prelude::*;

use super::{Circumstances, Context, StatValues, Stats};
use crate::{
    combat::{ActiveStatus, Status},
    rules::{Scope, Symbol, Variable},
    stats::{Breakdown, Pool, Stat, StatCycle},
};

impl Stats {
    /// Returns whether `entity` has stats, which it does from the first update after its spawn.
    pub fn contains(&self, entity: Entity) -> bool {
        self.find_entry(entity).is_some()
    }

    /// Returns the final value of `stat` outside of any hit, or its default if `entity` has no stats.
    #[inline(always)]
    pub fn get_value(&self, entity: Entity, stat: Stat) -> f64 {
        match self.find_entry(entity) {
            Some(entry) if !entry.flags.has_dynamic_terms => entry.values.get(stat),
            _ => self.get_value_in(entity, stat, &Circumstances::default()),
        }
    }

    /// Returns the final value of `stat`, with the modifiers that apply in `circumstances`.
    pub fn get_value_in(&self, entity: Entity, stat: Stat, circumstances: &Circumstances) -> f64 {
        match self.find_entry(entity) {
            Some(entry) => Context::new(self, entry, circumstances).get_stat(stat),
            None => StatValues::default().get(stat),
        }
    }

    /// Returns whether any stat of `entity` depends on [`Circumstances`], time or pools.
    #[inline]
    pub fn has_conditional_modifiers(&self, entity: Entity) -> bool {
        self.find_entry(entity)
            .is_some_and(|entry| entry.flags.has_dynamic_terms)
    }

    /// Returns whether anything of `entity` may read an attack's [`Situation`](crate::combat::Situation).
    #[inline]
    pub fn has_conditions(&self, entity: Entity) -> bool {
        self.find_entry(entity)
            .is_some_and(|entry| entry.flags.has_dynamic_terms || entry.flags.has_triggers)
    }

    /// Returns the base, the modifiers and the final value of `stat` outside of any hit.
    pub fn get_breakdown(&self, entity: Entity, stat: Stat) -> Breakdown {
        self.get_breakdown_in(entity, stat, &Circumstances::default())
    }

    /// Returns the base and final value of `stat`, and the modifiers that apply in `circumstances`.
    pub fn get_breakdown_in(
        &self,
        entity: Entity,
        stat: Stat,
        circumstances: &Circumstances,
    ) -> Breakdown {
        let entry = self.entries.get(self.find_index(entity));
        entry.map_or_else(Breakdown::default, |entry| {
            Context::new(self, entry, circumstances).compute_breakdown(stat)
        })
    }

    /// Iterates over the named stats of `entity`, in the order of their names.
    pub fn iter_named_stats(&self, entity: Entity) -> impl Iterator<Item = Stat> {
        let named = self
            .find_entry(entity)
            .into_iter()
            .flat_map(|entry| &entry.values.named);
        named.map(|named| Stat::Named(named.0))
    }

    /// Lists each stat of `entity` that has modifiers for one element, with that element.
    pub fn list_elemental_stats(&self, entity: Entity) -> Vec<(Stat, Symbol)> {
        let terms = self
            .find_entry(entity)
            .into_iter()
            .flat_map(|entry| &entry.details.terms.terms);
        let mut pairs: Vec<_> = terms
            .filter_map(|term| Some((term.stat, term.rule.as_ref()?.element?)))
            .collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    /// Returns the pool `name` of `entity` with its final maximum. `health`, `mana`, `ag` and `sd`
    /// are pools too.
    pub fn get_pool(&self, entity: Entity, name: impl Into<Symbol>) -> Option<Pool> {
        self.find_entry(entity)?.get_pool(name.into())
    }

    /// Returns the cycles among the formulas of `entity`. The modifiers that form one do not apply.
    pub fn get_cycles(&self, entity: Entity) -> &[StatCycle] {
        self.find_entry(entity)
            .map_or(&[], |entry| &entry.details.terms.cycles)
    }

    /// Returns the value of `variable` in a formula of `owner`, or `None` if `owner` has no stats.
    pub fn get_variable(
        &self,
        variable: Variable,
        owner: Entity,
        opponent: Option<Entity>,
    ) -> Option<f64> {
        let circumstances = Circumstances {
            opponent,
            ..default()
        };
        Some(Context::new(self, self.find_entry(owner)?, &circumstances).get_variable(variable))
    }

    /// Returns the value of `variable` in a status that `source` applies to `target`. Attributes and
    /// `source.NAME` are the source's, and other names are the target's.
    pub fn get_status_variable(
        &self,
        variable: Variable,
        source: Entity,
        target: Entity,
    ) -> Option<f64> {
        match variable {
            Variable::Attribute(_) => self.get_variable(variable, source, None),
            Variable::Named(Scope::Source, name) => {
                self.get_variable(Variable::Named(Scope::Owner, name), source, None)
            }
            _ => self.get_variable(variable, target, Some(target)),
        }
    }

    /// Evaluates `status` as applied by `source` to `target`, after a hit of `damage`.
    pub fn cast_status(
        &self,
        status: &Status,
        source: Entity,
        target: Entity,
        damage: f64,
    ) -> ActiveStatus {
        let get_value = |variable| {
            if variable == Variable::DAMAGE {
                return damage;
            }
            self.get_status_variable(variable, source, target)
                .unwrap_or(0.0)
        };
        let on_player = self
            .find_entry(target)
            .is_some_and(|entry| entry.combatant.player);
        status.cast_with(source, &get_value, damage, on_player)
    }
}
