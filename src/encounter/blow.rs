//! The one place where a strike that reaches somebody becomes an [`Attack`].

use std::sync::Arc;

use bevy::{ecs::entity::Entity, math::DVec2};

use super::{
    Source,
    fighter::{Dash, FighterRef},
    geometry::is_in_water,
    turn::Turn,
    zone::Launch,
};
use crate::{
    combat::{
        Attack, Captured, Cause, CurveAttack, DeliveryKind, Dice, Formula, RolledAttack, Situation,
    },
    content::{Harm, SkillDamage, Strike},
    rules::{
        Variable,
        elite::{DamageKind, Delivery, compute_blast_falloff, compute_staff_falloff},
        mu::MuSkill,
    },
    stats::FIRE,
};

const KNOCKBACK_SECONDS: f64 = 0.18;
/// A raised shield covers what comes from a little more than the front half.
const SHIELD_COVER: f64 = -0.25;

/// A strike reaching one target.
pub(super) struct Blow<'a> {
    pub user: FighterRef,
    pub source: Source,
    pub launch: Launch,
    /// The side that it comes from.
    pub from: DVec2,
    pub extra_target: bool,
    /// The target's distance from the blast, and its radius or 0.
    pub blast: (f64, f64),
    pub shot: Option<&'a Shot>,
}

/// What a projectile keeps from its launch.
#[derive(Clone, Debug)]
pub(super) struct Shot {
    pub captured: Arc<Captured>,
    pub dice: Dice,
    pub cause: Cause,
    pub multiplier: f64,
}

impl Turn<'_, '_, '_> {
    #[inline]
    pub(super) fn deal(&mut self, blow: &Blow, strike: &Strike, victim: usize) {
        let outcomes = usize::from(strike.hits) * (1 + strike.inflicts.len());
        if !self.state.reserve_hits(outcomes) {
            return;
        }
        let blueprint = &self.scenario[blow.source.blueprint];
        let user = self
            .state
            .fighters
            .get(blow.user.slot)
            .filter(|user| user.entity == blow.user.entity);
        let target = self.state.fighters[victim].entity;
        let get_value =
            |variable| self.get_variable(variable, (blow.user.entity, blueprint), target);
        let power =
            user.map_or(1.0, |user| user.power) * blow.shot.map_or(1.0, |shot| shot.multiplier);
        let on_player = self.blueprint(victim).is_player();
        let (distance, radius) = blow.blast;
        let curve = |delivery, multiplier: f64, falloff| {
            Formula::Curve(CurveAttack {
                delivery,
                multiplier: multiplier * power,
                falloff,
            })
        };
        let rolled = |skill| {
            Formula::Rolled(RolledAttack {
                skill,
                hits: strike.hits,
                combo: blow.launch.combo,
            })
        };
        let formula = match &strike.damage {
            Harm::None if self.is_immune(victim) => return,
            Harm::None => return self.afflict(blow.user.entity, victim, blow.source, strike, 0.0),
            &Harm::Hit(multiplier) => {
                let delivery = if blow.extra_target {
                    Delivery::Sweep
                } else {
                    Delivery::Melee
                };
                curve(
                    delivery,
                    multiplier,
                    compute_blast_falloff(distance, radius),
                )
            }
            Harm::Shot(speed) => curve(
                Delivery::Projectile(speed * blow.launch.strength),
                1.0,
                compute_blast_falloff(distance, radius),
            ),
            &Harm::Spell(power) => curve(
                Delivery::Magic(power),
                1.0,
                compute_staff_falloff(distance, radius),
            ),
            Harm::Plain => rolled(None),
            Harm::Skill(skill) => {
                let own = blueprint
                    .actor
                    .mu
                    .as_ref()
                    .map_or(1.0, |mu| mu.offense.skill_multiplier);
                rolled(Some(mu_skill(skill, get_value, own, on_player)))
            }
            Harm::Raw(amount) => {
                Formula::Raw(amount.evaluate(get_value) * compute_blast_falloff(distance, radius))
            }
        };

        let mut attack = Attack::new(blow.user.entity, target, formula);
        attack.tag = blow.source.to_tag();
        attack.situation = self.situation(blow, victim);
        let (kind, delivery) = match blow.shot {
            _ if radius > 0.0 => (DamageKind::Explosion, DeliveryKind::Blast),
            Some(_) => (DamageKind::Projectile, DeliveryKind::Projectile),
            None => (DamageKind::Melee, DeliveryKind::Melee),
        };
        (attack.kind, attack.element) = (strike.kind.unwrap_or(kind), strike.element);
        attack.delivery = (attack.kind == DamageKind::Fire).then_some(delivery);
        if let Some(shot) = blow.shot {
            attack = Attack {
                cause: shot.cause,
                ..attack.launched((shot.captured.clone(), shot.dice.clone()))
            };
        } else if matches!(&strike.damage, Harm::Skill(skill) if skill.offense.is_some()) {
            let launch = self.capture_stats(blow.user.entity, strike);
            attack.captured = launch.map(|(captured, _)| captured);
        }
        for _ in 1..strike.hits {
            self.world.attacks.write(attack.clone());
            attack.dice = attack.dice.as_mut().map(Dice::split);
            if let Formula::Rolled(later) = &mut attack.formula {
                later.combo = false;
            }
        }
        self.world.attacks.write(attack);
    }

    /// Captures the stats and dice of `user` for `strike`. A skill with its own `offense` replaces
    /// the user's offense and chances.
    pub(super) fn capture_stats(
        &mut self,
        user: Entity,
        strike: &Strike,
    ) -> Option<(Arc<Captured>, Dice)> {
        let (mut captured, dice) = self.world.capture.launch(user)?;
        if let Harm::Skill(skill) = &strike.damage
            && let Some(offense) = skill.offense
        {
            Arc::make_mut(&mut captured).set_offense(offense, skill.chances);
        }
        Some((captured, dice))
    }

    #[inline]
    fn situation(&self, blow: &Blow, victim: usize) -> Situation {
        let (now, target) = (self.state.now, &self.state.fighters[victim]);
        let mut situation = Situation {
            extra_target: blow.extra_target,
            from_behind: target.blocking
                && target.facing.dot(target.get_direction(blow.from)) < SHIELD_COVER,
            ..Situation::default()
        };
        // Only conditions read the rest.
        if !(self.world.stats.has_conditions(blow.user.entity)
            || self.world.stats.has_conditions(target.entity))
        {
            return situation;
        }
        situation.drawn_for = blow.launch.drawn_for as f32;
        situation.target_still_for = (now - target.still_since) as f32;
        situation.target_in_water = is_in_water(&self.scenario.level.arena, target.position);
        if let Some(user) = self.state.get_living_fighter(blow.user) {
            situation.distance = user.position.distance(target.position) as f32;
            situation.attacker_still_for = (now - user.still_since) as f32;
            situation.nearest_other_enemy = if blow.extra_target {
                Some(situation.distance)
            } else {
                let others = self
                    .state
                    .iter_enemies(user.team)
                    .filter(|&other| other != victim);
                self.state
                    .find_nearest_fighter(user.position, others)
                    .map(|nearest| nearest.1 as f32)
            };
        }
        situation
    }

    /// Applies the statuses and knockback of a `strike` that has landed on `victim`.
    pub(super) fn afflict(
        &mut self,
        user: Entity,
        victim: usize,
        source: Source,
        strike: &Strike,
        damage: f64,
    ) {
        let element = strike
            .element
            .or((strike.kind == Some(DamageKind::Fire)).then_some(FIRE));
        let caster = (user, &self.scenario[source.blueprint]);
        for status in &strike.inflicts {
            self.give_status(caster, victim, status, (damage, element), source.to_tag());
        }
        if let Some(slot) = self.slot_of(user) {
            self.knock_back(victim, self.state.fighters[slot].position, strike.knockback);
        }
    }

    pub(super) fn knock_back(&mut self, victim: usize, from: DVec2, distance: f64) {
        let actor = &self.blueprint(victim).actor;
        let (now, fighter) = (self.state.now, &mut self.state.fighters[victim]);
        if distance == 0.0 || actor.boss || actor.speed == 0.0 || fighter.is_dodging() {
            return;
        }
        let distance = distance.clamp(-fighter.get_distance(from), 100.0);
        let velocity = -fighter.get_direction(from) * distance / KNOCKBACK_SECONDS;
        fighter.dash = Some(Dash {
            velocity,
            started: now,
            until: now + KNOCKBACK_SECONDS,
            is_dodge: false,
        });
        self.state.moving = true;
    }
}

#[inline]
pub(super) fn mu_skill(
    skill: &SkillDamage,
    get_value: impl Fn(Variable) -> f64 + Copy,
    own_multiplier: f64,
    on_player: bool,
) -> MuSkill {
    let mut multiplier = skill.multiplier.evaluate(get_value);
    if !on_player && skill.on_monsters != 1.0 {
        multiplier = skill.on_monsters
            * if multiplier > 0.0 {
                multiplier
            } else {
                own_multiplier
            };
    }
    MuSkill {
        damage_type: skill.damage_type,
        damage: skill.damage.evaluate(get_value),
        multiplier,
        flat_bonus: skill.flat_bonus.evaluate(get_value)
            + if on_player {
                skill.flat_bonus_on_players
            } else {
                0.0
            },
    }
}
