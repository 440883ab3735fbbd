//! What bosses and summoners do besides attacking: phases, reinforcements, levels and pets.

use bevy::math::DVec2;

use super::{
    ActorKind, AnnouncementKind, Pilot, action::Aim, outfit::Outfitting, turn::Turn, zone::Launch,
};
use crate::{
    combat::{HitResolved, SkillCost},
    content::{Cue, SummonTrigger},
};

/// A lighter hit calls no reinforcements.
const PROVOKING_DAMAGE: f64 = 3.0;
const GLOBAL_SECONDS: f64 = 10.0;
const RELEVEL_SECONDS: f64 = 5.0;
const LEAVE_COMBAT_SECONDS: f64 = 10.0;
const PET_RETRY_SECONDS: f64 = 0.2;

impl Turn<'_, '_, '_> {
    pub(super) fn enter_combat(&mut self, slot: usize) {
        let now = self.state.now;
        let reinforces = !self.blueprint(slot).reinforcements.is_empty();
        let mind = &mut self.state.fighters[slot].ai;
        mind.engaged = Some(now);
        if reinforces {
            mind.reinforce_at = now + GLOBAL_SECONDS;
            mind.timers_at = mind.timers_at.min(mind.reinforce_at);
            self.reinforce(slot, SummonTrigger::CombatEnter);
        }
    }

    /// A boss that has lost sight of everybody starts over.
    pub(super) fn maybe_leave_combat(&mut self, slot: usize, last_seen: f64) {
        if self.state.now - last_seen < LEAVE_COMBAT_SECONDS {
            return;
        }
        self.state.fighters[slot].ai.engaged = None;
        let blueprint = self.blueprint(slot);
        if blueprint.actor.boss && slot != 0 {
            self.state.fighters[slot].blueprint = blueprint.first_phase;
            self.outfit(slot, Outfitting::Reset);
        }
    }

    pub(super) fn react_to_hit(&mut self, slot: usize, hit: &HitResolved) {
        let (now, blueprint) = (self.state.now, self.blueprint(slot));
        for (index, known) in blueprint.moves.iter().enumerate() {
            let fighter = &mut self.state.fighters[slot];
            if let Cue::WhenHit(chance) = known.ability.cue
                && fighter
                    .caster
                    .get_cooldown_end(index)
                    .max(fighter.ai.shared_ready_at)
                    <= now
                && fighter.ai.provoked.is_none()
                && self.state.dice.roll_chance(chance)
            {
                fighter.ai.provoked = Some(index);
            }
        }
        if hit.damage.total() >= PROVOKING_DAMAGE {
            if !core::mem::replace(&mut self.state.fighters[slot].ai.was_hit, true) {
                self.reinforce(slot, SummonTrigger::Once);
            }
            self.reinforce(slot, SummonTrigger::Hit);
        }
    }

    pub(super) fn begin_next_phase(&mut self, slot: usize) {
        let blueprint = self.blueprint(slot);
        let Some(next) = blueprint.next_phase else {
            return;
        };
        let phase = &blueprint.actor.phases[blueprint.phase];
        let previous = self.capture_previous(slot);
        let fighter = &mut self.state.fighters[slot];
        let entity = fighter.entity;
        fighter.blueprint = next;
        fighter.level = phase.level.unwrap_or(fighter.level);
        // It pauses for breath, and enters combat anew.
        (
            fighter.ai.engaged,
            fighter.ai.target,
            fighter.ai.shared_ready_at,
        ) = (None, None, 0.0);
        (fighter.ai.decide_at, fighter.walk) = (self.state.now + 1.0, DVec2::ZERO);
        self.state.zones.retain(|zone| zone.user.entity != entity);
        self.outfit(slot, Outfitting::Phase(previous, phase.at));
        self.announce(AnnouncementKind::Phase(entity), &phase.says);
    }

    /// The highest combat level among a team's enemies who have one.
    pub(super) fn highest_enemy_level(&self, team: u32) -> Option<u32> {
        let adventurers = self
            .state
            .iter_enemies(team)
            .filter(|&slot| self.blueprint(slot).kind == ActorKind::Adventurer);
        let level = |slot: usize| match self.world.skills.get(self.state.fighters[slot].entity) {
            Ok((skills, armor)) => skills.compute_combat_level(*armor),
            Err(_) => self.blueprint(slot).actor.compute_combat_level(),
        };
        adventurers.map(level).max()
    }

    /// Does what is due on a fighter's own clock, and notes when something is next.
    pub(super) fn do_chores(&mut self, slot: usize) {
        let (now, blueprint) = (self.state.now, self.blueprint(slot));
        let mut next = f64::INFINITY;
        for (index, _) in blueprint
            .moves
            .iter()
            .enumerate()
            .filter(|(_, known)| known.ability.cue == Cue::Alongside)
        {
            next = next.min(self.send_pet(slot, index));
        }
        if !blueprint.reinforcements.is_empty() && self.state.fighters[slot].ai.engaged.is_some() {
            if self.is_due(self.state.fighters[slot].ai.reinforce_at) {
                self.state.fighters[slot].ai.reinforce_at = now + GLOBAL_SECONDS;
                self.reinforce(slot, SummonTrigger::Global);
            }
            next = next.min(self.state.fighters[slot].ai.reinforce_at);
        }
        if blueprint.actor.dynamic_level && blueprint.kind == ActorKind::Mob {
            if self.is_due(self.state.fighters[slot].ai.relevel_at) {
                self.state.fighters[slot].ai.relevel_at = now + RELEVEL_SECONDS;
                self.relevel(slot);
            }
            next = next.min(self.state.fighters[slot].ai.relevel_at);
        }
        self.state.fighters[slot].ai.timers_at = next;
    }

    fn relevel(&mut self, slot: usize) {
        let fighter = &self.state.fighters[slot];
        if let Some(level) = self
            .highest_enemy_level(fighter.team)
            .filter(|&level| level != fighter.level)
        {
            let previous = self.capture_previous(slot);
            self.state.fighters[slot].level = level;
            self.outfit(slot, Outfitting::Update(previous));
        }
    }

    /// Uses the `Alongside` ability at `index` as often as is due, and returns when to try next.
    fn send_pet(&mut self, slot: usize, index: usize) -> f64 {
        let (now, step, blueprint) = (self.state.now, self.state.step, self.blueprint(slot));
        let known = &blueprint.moves[index];
        let cost = &known.cost;
        let retry_at = now + PET_RETRY_SECONDS;
        let is_player_controlled = slot == 0 && self.state.input.pilot != Pilot::Autopilot;
        let is_attack = !known.ability.strikes.is_empty();
        if is_attack && blueprint.actor.tactics.passive && !is_player_controlled {
            // Only the hero's pilot can change.
            return if slot == 0 { retry_at } else { f64::INFINITY };
        }
        loop {
            let master = &self.state.fighters[slot];
            let ready_at = master.caster.get_cooldown_end(index);
            if !self.is_due(ready_at) {
                return ready_at;
            }
            let enemies = self.state.iter_enemies(master.team);
            let Some(target) = (self.state.find_nearest_fighter(master.position, enemies))
                .map(|nearest| nearest.0)
                .filter(|&target| master.get_gap(&self.state.fighters[target]) <= cost.range)
            else {
                return retry_at;
            };
            let (origin, enemy) = (master.position, &self.state.fighters[target]);
            let launch = Launch {
                aim: Aim {
                    point: enemy.position,
                    target: Some(enemy.to_ref(target)),
                },
                combo: false,
                strength: 1.0,
                drawn_for: 0.0,
            };
            if !known.is_usable_with(master.weapon)
                || self.find_shortage(slot, known).is_some()
                || !self.try_pay_cost(slot, cost)
            {
                return retry_at;
            }
            self.spend_pools(slot, known);
            let next = if cost.cooldown > 0.0 {
                let started = if now - ready_at <= step {
                    ready_at
                } else {
                    now
                };
                started + self.clamp_interval(cost.cooldown)
            } else {
                now + step
            };
            let caster = &mut self.state.fighters[slot].caster;
            caster.set_cooldown_end(index, next);
            self.take_effect(slot, index, origin, launch);
        }
    }

    /// Takes the mana and AG of `cost` from the fighter at `slot`, if it has both.
    fn try_pay_cost(&mut self, slot: usize, cost: &SkillCost) -> bool {
        if cost.mana <= 0.0 && cost.ag <= 0.0 {
            return true;
        }
        self.drink_if_low(slot);
        let Ok((mut mana, mut ag)) = self.world.pools.get_mut(self.state.fighters[slot].entity)
        else {
            return false;
        };
        let is_affordable = mana.current >= cost.mana && ag.current >= cost.ag;
        if is_affordable {
            mana.current -= cost.mana;
            ag.current -= cost.ag;
        }
        is_affordable
    }
}
