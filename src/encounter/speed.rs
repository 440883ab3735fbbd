//! A fighter's attack speed and movement speed.

use super::{geometry::is_in_water, turn::Turn};
use crate::combat::{Circumstances, Situation, Stat};

impl Turn<'_, '_, '_> {
    /// Returns the final `stat` of the fighter at `slot`. Its conditions see the fighter's target.
    #[inline(always)]
    pub(super) fn get_stat(&self, slot: usize, stat: Stat) -> f64 {
        let (stats, entity) = (&self.world.stats, self.state.fighters[slot].entity);
        match stats.has_conditional_modifiers(entity) {
            true => stats.get_value_in(entity, stat, &self.get_circumstances(slot)),
            false => stats.get_value(entity, stat),
        }
    }

    #[inline(never)]
    fn get_circumstances(&self, slot: usize) -> Circumstances {
        let (state, fighter) = (&*self.state, &self.state.fighters[slot]);
        let find_nearest = |skipped| {
            let enemies = state.iter_enemies(fighter.team);
            state.find_nearest_fighter(
                fighter.position,
                enemies.filter(|&enemy| Some(enemy) != skipped),
            )
        };
        let chosen = fighter
            .ai
            .target
            .filter(|&target| state.get_living_fighter(target).is_some());
        let target_slot = chosen
            .map(|target| target.slot)
            .or_else(|| Some(find_nearest(None)?.0));
        let target = target_slot.map(|slot| &state.fighters[slot]);
        let situation = Situation {
            distance: target.map_or(f32::INFINITY, |target| {
                fighter.position.distance(target.position) as f32
            }),
            attacker_still_for: (state.now - fighter.still_since) as f32,
            nearest_other_enemy: find_nearest(target_slot).map(|nearest| nearest.1 as f32),
            target_in_water: target
                .is_some_and(|target| is_in_water(&self.scenario.level.arena, target.position)),
            ..Situation::default()
        };
        Circumstances {
            opponent: target.map(|target| target.entity),
            situation: Some(situation),
            is_pvp: self.blueprint(slot).is_player()
                && target_slot.is_some_and(|slot| self.blueprint(slot).is_player()),
            ..Circumstances::default()
        }
    }

    /// Rescales the rest of each slowed attack interval when its slow changes, so that a slow costs
    /// no more time than it lasts.
    #[inline]
    pub(super) fn update_slowed_attacks(&mut self) {
        if !core::mem::take(&mut self.state.has_slowed_attacks) {
            return;
        }
        let now = self.state.now;
        for slot in 0..self.state.fighters.len() {
            let fighter = &self.state.fighters[slot];
            if fighter.attack_speed >= 1.0 || fighter.caster.is_ready(now) || !fighter.is_alive() {
                continue;
            }
            let speed = self.get_stat(slot, Stat::AttackSpeed);
            self.state.has_slowed_attacks = true;
            self.state.needs_next_tick |=
                self.world.stats.has_conditional_modifiers(fighter.entity);
            let fighter = &mut self.state.fighters[slot];
            if speed != fighter.attack_speed {
                let ready_at = now + (fighter.caster.ready_at - now) * fighter.attack_speed / speed;
                (fighter.caster.ready_at, fighter.attack_speed) = (ready_at, speed);
                fighter.ai.decide_at = fighter.ai.decide_at.min(ready_at);
                fighter
                    .action
                    .iter_mut()
                    .for_each(|action| action.ends = ready_at.max(action.lands));
            }
        }
    }
}
