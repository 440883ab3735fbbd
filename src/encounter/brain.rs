//! How a fighter decides by itself. Enemies, allies and the autopilot all use it.

use bevy::math::DVec2;

use super::{Move, action::Aim, geometry::has_pillar_between, moves::Purpose, turn::Turn};
use crate::combat::{CastAttempt, CastRefused, Pool, Status};

/// Seconds between decisions while walking.
const STRIDE: f64 = 0.0625;
/// Seconds between decisions while waiting for something.
const PATIENCE: f64 = 0.2;
const RETARGET_SECONDS: f64 = 0.75;
const HEALS_BELOW: f64 = 0.5;

/// What came of looking for an ability to use.
enum Choice {
    Use(usize),
    /// One would do from closer.
    Approach,
    Wait,
}

impl Turn<'_, '_, '_> {
    pub(super) fn think(&mut self, slot: usize) {
        let think_at = self.decide(slot);
        self.state.fighters[slot].ai.decide_at = think_at;
    }

    /// Returns when to decide again.
    #[inline]
    fn decide(&mut self, slot: usize) -> f64 {
        let (now, tactics) = (self.state.now, &self.blueprint(slot).actor.tactics);
        if tactics.passive {
            return f64::INFINITY;
        }
        if self.is_stunned(slot) {
            self.stand_helpless(slot);
            return now + PATIENCE;
        }
        if tactics.alertness > 0.0 && self.evade(slot) {
            return now + STRIDE;
        }
        let Some(target) = self.pick_target(slot) else {
            self.stand_helpless(slot);
            return now + PATIENCE;
        };
        let enemy = &self.state.fighters[target];
        let aim = Aim {
            point: enemy.position,
            target: Some(enemy.to_ref(target)),
        };
        let gap = self.state.fighters[slot].get_gap(enemy);
        if let Some(drawing) = self.state.fighters[slot].drawing {
            if !self.is_due(drawing.lands) {
                return self
                    .position_for(slot, aim.point, gap, false)
                    .min(drawing.lands);
            }
            self.release(slot, aim);
        }

        let mut approach = false;
        // At a high speed and a low tick rate, several attacks fit in one tick.
        while self.state.fighters[slot].caster.is_ready(now)
            && self.state.fighters[slot].drawing.is_none()
        {
            self.drink_if_low(slot);
            let choice = self.choose(slot, target, gap);
            approach = matches!(choice, Choice::Approach);
            let Choice::Use(index) = choice else { break };
            if self.use_ability(slot, index, aim, 0.0, false).is_err() {
                break;
            }
        }
        self.position_for(slot, aim.point, gap, approach)
    }

    /// Sets the way to walk, and returns when to decide again.
    #[inline]
    fn position_for(&mut self, slot: usize, enemy: DVec2, gap: f64, approach: bool) -> f64 {
        let (now, blueprint) = (self.state.now, self.blueprint(slot));
        let fighter = &mut self.state.fighters[slot];
        let busy = !fighter.caster.is_ready(now);
        let last = fighter
            .action
            .and_then(|action| blueprint.moves.get(action.ability));
        let mobile = blueprint.actor.speed > 0.0
            && (!busy || last.is_none_or(|last| last.ability.mobility > 0.0));
        let follow = busy
            && last.is_some_and(|last| last.purpose == Purpose::Damage && gap > last.cost.range);
        let keep_away = blueprint.actor.tactics.keep_away;
        let toward = fighter.get_direction(enemy);
        let mut way = match () {
            _ if !mobile => DVec2::ZERO,
            _ if approach || follow => toward,
            _ if gap < keep_away => -toward,
            _ => DVec2::ZERO,
        };
        if fighter.crowded && way != DVec2::ZERO {
            // Half go left and half right, which closes a ring around the target.
            let side = if slot.is_multiple_of(2) {
                way.perp()
            } else {
                -way.perp()
            };
            way = way * 0.35 + side * 0.75;
        }
        if !busy || mobile {
            fighter.facing = toward;
        }
        let ready_at = if busy {
            fighter.caster.ready_at
        } else {
            now + PATIENCE
        };
        let hesitates = way != DVec2::ZERO
            && blueprint.actor.tactics.alertness > 0.0
            && self.leads_into_danger(slot, way);
        self.walk(slot, if hesitates { DVec2::ZERO } else { way });
        match () {
            _ if way != DVec2::ZERO => ready_at.min(now + STRIDE),
            _ if mobile && keep_away > 0.0 => ready_at.min(now + PATIENCE),
            _ => ready_at,
        }
    }

    #[inline]
    fn pick_target(&mut self, slot: usize) -> Option<usize> {
        let (now, fighter) = (self.state.now, &self.state.fighters[slot]);
        let kept = fighter
            .ai
            .target
            .filter(|&target| self.state.get_living_fighter(target).is_some());
        if let Some(target) = kept.filter(|_| now < fighter.ai.retarget_at) {
            return Some(target.slot);
        }
        let sight = self.blueprint(slot).actor.tactics.sight;
        let is_dummy = |enemy: usize| {
            let actor = &self.blueprint(enemy).actor;
            actor.immortal && actor.tactics.passive
        };
        let find_nearest = |skips_dummies: bool| {
            let enemies = self.state.iter_enemies(fighter.team);
            let candidates = enemies.filter(|&enemy| !(skips_dummies && is_dummy(enemy)));
            let nearest = self
                .state
                .find_nearest_fighter(fighter.position, candidates);
            nearest.filter(|nearest| nearest.1 <= sight)
        };
        // A training dummy is a target only when no other enemy is in sight.
        let seen = match find_nearest(false) {
            Some(nearest) if is_dummy(nearest.0) => find_nearest(true).or(Some(nearest)),
            nearest => nearest,
        };
        let target = seen.map(|(target, _)| self.state.fighters[target].to_ref(target));
        let mind = &mut self.state.fighters[slot].ai;
        (mind.target, mind.retarget_at) = (target, now + RETARGET_SECONDS);
        match (target, mind.engaged) {
            (Some(_), None) => self.enter_combat(slot),
            (Some(_), Some(_)) => mind.engaged = Some(now),
            (None, Some(last_seen)) => self.maybe_leave_combat(slot, last_seen),
            (None, None) => {}
        }
        target.map(|target| target.slot)
    }

    #[inline]
    fn choose(&mut self, slot: usize, target: usize, gap: f64) -> Choice {
        let (now, blueprint) = (self.state.now, self.blueprint(slot));
        let (fighter, enemy) = (&self.state.fighters[slot], &self.state.fighters[target]);
        let (mana, ag): (Pool, Pool) = self
            .world
            .pools
            .get(fighter.entity)
            .map_or_else(|_| Default::default(), |(mana, ag)| (mana.0, ag.0));
        let mut approach = false;
        let mut usable = |index: usize| {
            let known = &blueprint.moves[index];
            if !known.is_usable_with(fighter.weapon)
                || self.find_shortage(slot, known).is_some()
                || (known.ability.shared_cooldown > 0.0 && !self.is_due(fighter.ai.shared_ready_at))
            {
                return false;
            }
            let distance = match known.purpose {
                Purpose::Heal | Purpose::Support => 0.0,
                _ if known.shoots
                    && has_pillar_between(
                        &self.scenario.level.arena,
                        fighter.position,
                        enemy.position,
                    ) =>
                {
                    f64::INFINITY
                }
                _ => gap,
            };
            let checked = fighter.caster.check_cast(
                &CastAttempt {
                    slot: index,
                    cost: &known.cost,
                    distance,
                    now,
                },
                &mana,
                &ag,
            );
            let wanted = matches!(checked, Ok(()) | Err(CastRefused::Range))
                && self.wants(slot, target, known);
            approach |= wanted && checked.is_err();
            wanted && checked.is_ok()
        };

        let is_upkeep = |index: &usize| blueprint.moves[*index].purpose != Purpose::Damage;
        let in_cycle = blueprint.cycle.get(fighter.ai.cycle).copied();
        let mut wishes = (fighter.ai.provoked.into_iter())
            .chain(blueprint.rotation.iter().copied().filter(is_upkeep))
            .chain(in_cycle)
            .chain(
                blueprint
                    .rotation
                    .iter()
                    .copied()
                    .filter(|index| !is_upkeep(index)),
            );
        let Some(index) = wishes.find(|&index| usable(index)) else {
            return if approach {
                Choice::Approach
            } else {
                Choice::Wait
            };
        };
        let mind = &mut self.state.fighters[slot].ai;
        mind.provoked = mind.provoked.filter(|&provoked| provoked != index);
        mind.cycle = if in_cycle == Some(index) && mind.cycle + 1 < blueprint.cycle.len() {
            mind.cycle + 1
        } else {
            0
        };
        Choice::Use(index)
    }

    /// Whether a move would do any good now.
    #[inline]
    fn wants(&self, slot: usize, target: usize, known: &Move) -> bool {
        let lacks = |bearer: usize, status: &Status| {
            let spared = status.spares_bosses && self.blueprint(bearer).actor.boss;
            let borne = self.world.borne.get(self.state.fighters[bearer].entity);
            !spared && !borne.is_ok_and(|borne| borne.get(&status.name).is_some())
        };
        let ability = &known.ability;
        match known.purpose {
            Purpose::Damage => true,
            Purpose::Support => {
                ability.gains.is_empty() || ability.gains.iter().any(|status| lacks(slot, status))
            }
            Purpose::Debuff => ability
                .strikes
                .iter()
                .flat_map(|strike| &strike.inflicts)
                .any(|status| lacks(target, status)),
            Purpose::Heal => {
                let user = &self.state.fighters[slot];
                self.state
                    .iter_members(|team| team == user.team)
                    .any(|ally| {
                        let ally = &self.state.fighters[ally];
                        (ally.entity == user.entity
                            || (ability.party && user.get_gap(ally) <= ability.range))
                            && self
                                .world
                                .vitals
                                .get(ally.entity)
                                .is_ok_and(|(health, _)| health.fraction() < HEALS_BELOW)
                    })
            }
        }
    }
}
