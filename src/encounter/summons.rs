//! Summoning fighters, and removing them when their summoner dies.

use bevy::math::DVec2;

use super::{BlueprintId, Limit, fighter::FighterRef, turn::Turn, waves::Arrival};
use crate::content::{Summon, SummonTrigger};

/// The maximum distance from the summoner for `nearby: true`.
const NEARBY_RADIUS: f64 = 15.0;

/// A fighter's links to its summoner and to its own summons.
#[derive(Clone, Debug, Default)]
pub(super) struct Lineage {
    /// The fighter whose death removes this one.
    pub owner: Option<FighterRef>,
    /// The fighters whose `owner` is this one. Dead entries are pruned lazily.
    pub dependents: Vec<FighterRef>,
    /// It comes from a summon that can repeat, directly or not, and counts toward [`Limit::Summons`].
    pub is_repeated_summon: bool,
}

impl Turn<'_, '_, '_> {
    /// Summons the reinforcements that the fighter at `slot` has for `trigger`.
    pub(super) fn reinforce(&mut self, slot: usize, trigger: SummonTrigger) {
        let blueprint = self.blueprint(slot);
        let can_repeat = matches!(trigger, SummonTrigger::Hit | SummonTrigger::Global);
        let summons = blueprint.actor.reinforcements.iter();
        for (summon, &who) in summons.zip(&blueprint.reinforcements) {
            if summon.on == trigger {
                self.summon(slot, summon, who, can_repeat);
            }
        }
    }

    pub(super) fn summon(
        &mut self,
        slot: usize,
        summon: &Summon,
        who: BlueprintId,
        can_repeat: bool,
    ) {
        if !self.state.dice.roll_chance(summon.chance) {
            return;
        }
        let summoner = &self.state.fighters[slot];
        let (position, beside) = (summoner.position, summoner.radius + 2.0);
        // Those summoned by a death pass to the dead fighter's own owner.
        let owner = if summoner.is_alive() {
            Some(summoner.to_ref(slot))
        } else {
            summoner.lineage.owner
        };
        let mut arrival = Arrival {
            owner: owner.filter(|_| self.blueprint(slot).actor.cull_reinforcements),
            is_repeated_summon: can_repeat || summoner.lineage.is_repeated_summon,
            ..self.arrival(who, summoner.team)
        };
        if summon.inherit_level {
            arrival.level = summoner.level;
        }
        for _ in 0..summon.amount {
            let summon_count = self.state.repeated_summon_count + 1;
            if arrival.is_repeated_summon && !self.state.check_limit(Limit::Summons, summon_count) {
                break;
            }
            let offset = self.stray(1.0);
            let offset = if summon.nearby {
                (offset * NEARBY_RADIUS).clamp_length_max(NEARBY_RADIUS)
            } else {
                offset.normalize_or(DVec2::X) * beside
            };
            self.arrive(arrival, position + offset, 1);
        }
    }

    /// Adds the fighter at `slot` to the `dependents` of its owner, if it has one.
    pub(super) fn link_to_owner(&mut self, slot: usize) {
        let fighter = &self.state.fighters[slot];
        let (dependent, Some(owner)) = (fighter.to_ref(slot), fighter.lineage.owner) else {
            return;
        };
        let mut dependents =
            core::mem::take(&mut self.state.fighters[owner.slot].lineage.dependents);
        if dependents.len() == dependents.capacity() {
            dependents.retain(|&other| self.state.get_living_fighter(other).is_some());
            dependents.reserve(dependents.len());
        }
        dependents.push(dependent);
        self.state.fighters[owner.slot].lineage.dependents = dependents;
    }

    /// Removes the summons of the fighter at `slot`, and theirs at every depth.
    pub(super) fn cull_summons(&mut self, slot: usize) {
        for dependent in core::mem::take(&mut self.state.fighters[slot].lineage.dependents) {
            if self.state.get_living_fighter(dependent).is_some() {
                self.fall(dependent.slot);
                self.cull_summons(dependent.slot);
            }
        }
    }

    /// Summons a dead fighter's `Death` reinforcements, unless its owner is dead too.
    pub(super) fn reinforce_on_death(&mut self, slot: usize) {
        let owner = self.state.fighters[slot].lineage.owner;
        if owner.is_none_or(|owner| self.state.get_living_fighter(owner).is_some()) {
            self.reinforce(slot, SummonTrigger::Death);
        }
    }
}
