//! What any fighter can do, whoever decides: use an ability, block, dodge and change weapons.

use bevy::{
    ecs::{entity::Entity, world::EntityWorldMut},
    math::DVec2,
};

use super::{
    Action, Blueprint, CastStarted, Limit, Move,
    fighter::{Dash, FighterRef},
    turn::Turn,
    zone::Launch,
};
use crate::{
    combat::{Absorption, ApplyStatus, CastAttempt, CastRefused, Heal, Pool, Stat, Status},
    content::Pace,
    rules::{Amount, Symbol, Variable},
};

const DODGE_SECONDS: f64 = 0.3;
const DODGE_DISTANCE: f64 = 4.2;
const DODGE_COOLDOWN: f64 = 1.1;
const SWAP_SECONDS: f64 = 0.2;
const QUICKEST_LEAP: f64 = 0.15;
const WEAKEST_DRAW: f64 = 0.15;

/// Where an ability is aimed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    pub point: DVec2,
    pub target: Option<FighterRef>,
}

impl Turn<'_, '_, '_> {
    /// Pays for a move and begins it. `early` is a swing that has not waited for its recharge.
    pub(super) fn use_ability(
        &mut self,
        slot: usize,
        index: usize,
        aim: Aim,
        distance: f64,
        early: bool,
    ) -> Result<(), CastRefused> {
        let (now, known) = (self.state.now, &self.blueprint(slot).moves[index]);
        let ability = &known.ability;
        let fighter = &self.state.fighters[slot];
        if !fighter.caster.is_ready(now) {
            return Err(CastRefused::Busy);
        }
        if ability.shared_cooldown > 0.0 && !self.is_due(fighter.ai.shared_ready_at) {
            return Err(CastRefused::Cooldown);
        }
        if let Some(pool) = self.find_shortage(slot, known) {
            return Err(CastRefused::Pool(pool));
        }
        let interval = self.interval(slot, known);
        let fighter = &mut self.state.fighters[slot];
        let attempt = CastAttempt {
            slot: index,
            cost: &known.cost,
            distance,
            now,
        };
        let (mut none, mut none_either) = (Pool::default(), Pool::default());
        let (mana, ag) = match self.world.pools.get_mut(fighter.entity) {
            Ok((mana, ag)) => (&mut mana.into_inner().0, &mut ag.into_inner().0),
            Err(_) => (&mut none, &mut none_either),
        };
        let cast = fighter
            .caster
            .cast(&attempt, interval, self.state.step, mana, ag)?;
        self.spend_pools(slot, known);
        let fighter = &mut self.state.fighters[slot];

        if ability.shared_cooldown > 0.0 {
            fighter.ai.shared_ready_at = now + ability.shared_cooldown;
        }
        // A swing in rhythm is fully charged, though ticks may put it a hair early.
        if ability.pace == Pace::Weapon
            && !early
            && fighter.action.is_some_and(|last| last.ability == index)
            && let Ok((_, mut charge, _)) = self.world.hands.get_mut(fighter.entity)
        {
            charge.last_hit = None;
        }
        if ability.draw > 0.0 {
            fighter.drawing = Some(Action {
                ability: index,
                started: now,
                lands: now + ability.draw,
                ends: f64::INFINITY,
            });
        } else {
            self.perform(
                slot,
                index,
                Launch {
                    aim,
                    combo: cast.combo,
                    strength: 1.0,
                    drawn_for: 0.0,
                },
            );
        }
        Ok(())
    }

    /// Returns the first of the fighter's own pools that holds less than `known` costs.
    #[inline]
    pub(super) fn find_shortage(&self, slot: usize, known: &Move) -> Option<Symbol> {
        let (&first, _) = known.ability.costs.first_key_value()?;
        let pools = self.world.resources.get(self.state.fighters[slot].entity);
        pools.map_or(Some(first), |pools| pools.find_shortage(known.iter_costs()))
    }

    #[inline]
    pub(super) fn spend_pools(&mut self, slot: usize, known: &Move) {
        if !known.ability.costs.is_empty()
            && let Ok(mut pools) = self
                .world
                .resources
                .get_mut(self.state.fighters[slot].entity)
        {
            // The callers have checked `find_shortage`.
            let _ = pools.spend(known.iter_costs());
        }
    }

    /// Returns the value of `variable` in a formula of `user`, which may be despawned.
    #[inline]
    pub(super) fn get_variable(
        &self,
        variable: Variable,
        (user, blueprint): (Entity, &Blueprint),
        target: Entity,
    ) -> f64 {
        let value = self.world.stats.get_variable(variable, user, Some(target));
        value.unwrap_or_else(|| blueprint.get_listed_variable(variable))
    }

    /// Lets go of what is being drawn.
    pub(super) fn release(&mut self, slot: usize, aim: Aim) {
        let Some(drawing) = self.state.fighters[slot].drawing.take() else {
            return;
        };
        let (now, known) = (self.state.now, &self.blueprint(slot).moves[drawing.ability]);
        let drawn_for = now - drawing.started;
        let strength = (drawn_for / known.ability.draw).clamp(WEAKEST_DRAW, 1.0);
        self.state.fighters[slot].caster.ready_at = now + self.interval(slot, known);
        self.perform(
            slot,
            drawing.ability,
            Launch {
                aim,
                combo: false,
                strength,
                drawn_for,
            },
        );
    }

    fn perform(&mut self, slot: usize, index: usize, launch: Launch) {
        let (now, blueprint) = (self.state.now, self.blueprint(slot));
        let ability = &blueprint.moves[index].ability;
        let windup = ability
            .strikes
            .first()
            .map_or(0.0, |strike| strike.after + strike.delay);
        let fighter = &mut self.state.fighters[slot];
        fighter.facing = fighter.get_direction(launch.aim.point);
        let lands = now + windup;
        fighter.action = Some(Action {
            ability: index,
            started: now,
            lands,
            ends: fighter.caster.ready_at.max(lands),
        });

        let mut origin = fighter.position;
        if ability.leap > 0.0 && blueprint.actor.speed > 0.0 {
            let length =
                (origin.distance(launch.aim.point) - 2.0 * fighter.radius).clamp(0.0, ability.leap);
            let seconds = windup.max(QUICKEST_LEAP);
            origin += fighter.facing * length;
            fighter.dash = Some(Dash {
                velocity: fighter.facing * length / seconds,
                started: now,
                until: now + seconds,
                is_dodge: false,
            });
            self.state.moving = true;
        }
        self.take_effect(slot, index, origin, launch);
    }

    /// The part of a move that a pet's has too.
    pub(super) fn take_effect(&mut self, slot: usize, index: usize, origin: DVec2, launch: Launch) {
        let blueprint = self.blueprint(slot);
        let known = &blueprint.moves[index];
        if self.state.shown {
            self.world.began.write(CastStarted {
                user: self.state.fighters[slot].entity,
                source: blueprint.get_source(index, 0),
            });
        }
        self.start_strikes(slot, index, origin, launch);
        if known.supports {
            self.support(slot, index);
        }
        for (summon, &who) in known.ability.summons.iter().zip(&known.summons) {
            self.summon(slot, summon, who, true);
        }
    }

    fn support(&mut self, slot: usize, index: usize) {
        let blueprint = self.blueprint(slot);
        let ability = &blueprint.moves[index].ability;
        let user = &self.state.fighters[slot];
        let caster = (user.entity, blueprint);
        let evaluate = |turn: &Self, amount: &Amount, target| {
            amount.evaluate(|variable| turn.get_variable(variable, caster, target))
        };
        let near = |&ally: &usize| {
            ally != slot
                && ability.party
                && user.get_gap(&self.state.fighters[ally]) <= ability.range
        };
        let party: smallvec::SmallVec<[usize; 4]> = self
            .state
            .iter_members(|team| team == user.team)
            .filter(near)
            .chain([slot])
            .collect();
        for member in party {
            for status in &ability.gains {
                self.give_status(
                    caster,
                    member,
                    status,
                    (0.0, None),
                    blueprint.get_source(index, 0).to_tag(),
                );
            }
            let entity = self.state.fighters[member].entity;
            let Ok((health, _)) = self.world.vitals.get(entity) else {
                continue;
            };
            let amount = health.max * evaluate(self, &ability.heals, entity);
            self.world.heals.write(Heal::new(entity, amount));
        }
        let absorption = evaluate(self, &ability.absorption, caster.0);
        if absorption > 0.0 {
            let raise_absorption = move |mut user: EntityWorldMut| {
                let current = user.get::<Absorption>().map_or(0.0, |pool| pool.0);
                user.insert(Absorption(current.max(absorption)));
            };
            self.world
                .commands
                .entity(self.state.fighters[slot].entity)
                .queue_silenced(raise_absorption);
        }
    }

    /// Applies `status` to the fighter at `to`, after a hit with this damage and element.
    pub(super) fn give_status(
        &mut self,
        (source, blueprint): (Entity, &Blueprint),
        to: usize,
        status: &Status,
        (damage, element): (f64, Option<Symbol>),
        tag: u32,
    ) {
        let target = self.state.fighters[to].entity;
        let get_value = |variable| {
            if variable == Variable::DAMAGE {
                return damage;
            }
            let value = self
                .world
                .stats
                .get_status_variable(variable, source, target);
            value.unwrap_or_else(|| blueprint.get_listed_variable(variable))
        };
        let status = status.cast_with(source, &get_value, damage, self.blueprint(to).is_player());
        let mut status = status.with_hit_element(element);
        status.tag = tag;
        self.world.statuses.write(ApplyStatus { target, status });
    }

    #[inline]
    fn interval(&mut self, slot: usize, known: &Move) -> f64 {
        let unhasted = self.blueprint(slot).get_interval(known, self.rules());
        let haste = self.get_stat(slot, Stat::AttackSpeed);
        self.state.fighters[slot].attack_speed = haste;
        self.state.has_slowed_attacks |= haste < 1.0;
        if haste >= Limit::Haste.get_value() as f64 {
            self.state.record_limit(Limit::Haste);
        }
        self.clamp_interval(unhasted / haste)
    }

    /// Raises the `seconds` between two uses of an ability to what [`Limit::UsesPerSecond`] allows.
    #[inline]
    pub(super) fn clamp_interval(&mut self, seconds: f64) -> f64 {
        const MIN_SECONDS: f64 = 1.0 / Limit::UsesPerSecond.get_value() as f64;
        if seconds < MIN_SECONDS {
            self.state.record_limit(Limit::UsesPerSecond);
        }
        seconds.max(MIN_SECONDS)
    }

    #[inline]
    pub(super) fn drink_if_low(&mut self, slot: usize) {
        let rules = &self.rules().mu;
        let fighter = &mut self.state.fighters[slot];
        if let Some(potions) = &mut fighter.potions
            && let Ok((mut mana, _)) = self.world.pools.get_mut(fighter.entity)
        {
            potions.use_potion_if_mana_low(&mut mana, self.state.now, rules);
        }
    }

    #[inline]
    pub(super) fn is_stunned(&self, slot: usize) -> bool {
        self.get_stat(slot, Stat::Stunned) > 0.0
    }

    #[inline]
    pub(super) fn is_immune(&self, slot: usize) -> bool {
        self.get_stat(slot, Stat::Immune) > 0.0
    }

    pub(super) fn stand_helpless(&mut self, slot: usize) {
        self.walk(slot, DVec2::ZERO);
        self.set_blocking(slot, false);
        self.state.fighters[slot].drawing = None;
    }

    #[inline]
    pub(super) fn walk(&mut self, slot: usize, direction: DVec2) {
        self.state.fighters[slot].walk = direction;
        self.state.moving |= direction != DVec2::ZERO;
    }

    /// Raises or lowers the shield, and tells whether it is up.
    #[inline]
    pub(super) fn set_blocking(&mut self, slot: usize, wanted: bool) -> bool {
        let fighter = &mut self.state.fighters[slot];
        if (wanted || fighter.blocking)
            && let Ok((_, _, Some(mut shield))) = self.world.hands.get_mut(fighter.entity)
        {
            fighter.blocking = wanted && shield.durability > 0 && !fighter.is_dodging();
            shield.raised = fighter.blocking;
            fighter.drawing = fighter.drawing.filter(|_| !fighter.blocking);
        }
        fighter.blocking
    }

    /// Rolls in a direction if it can, and tells whether it did.
    pub(super) fn dodge(&mut self, slot: usize, direction: DVec2) -> bool {
        let (now, fighter) = (self.state.now, &self.state.fighters[slot]);
        let pinned = self.blueprint(slot).actor.speed * self.get_stat(slot, Stat::MoveSpeed) == 0.0;
        if pinned || !self.is_due(fighter.dodge_ready_at) {
            return false;
        }
        let fighter = &mut self.state.fighters[slot];
        let velocity = direction * (DODGE_DISTANCE / DODGE_SECONDS);
        fighter.dash = Some(Dash {
            velocity,
            started: now,
            until: now + DODGE_SECONDS,
            is_dodge: true,
        });
        fighter.dodge_ready_at = now + DODGE_COOLDOWN;
        fighter.drawing = None;
        self.state.moving = true;
        true
    }

    pub(super) fn take_weapon(&mut self, slot: usize, index: usize) {
        let actor = &self.blueprint(slot).actor;
        let fighter = &mut self.state.fighters[slot];
        if let Some(item) = actor.get_weapon(index).filter(|_| index != fighter.weapon)
            && let Ok((mut equipment, ..)) = self.world.hands.get_mut(fighter.entity)
        {
            equipment.main_hand = item;
            (fighter.weapon, fighter.drawing, fighter.action) = (index, None, None);
            fighter.caster.ready_at = fighter.caster.ready_at.max(self.state.now + SWAP_SECONDS);
        }
    }
}
