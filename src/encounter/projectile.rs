//! What is in flight. A projectile carries its shooter's stats and dice, and outlives it.

use std::sync::{Arc, Mutex, PoisonError};

use bevy::{
    ecs::entity::{Entity, EntityHashSet},
    math::DVec2,
};
use smallvec::SmallVec;

use super::{
    Limit, Placement, Source, StrikeLanded, Zone,
    action::Aim,
    blow::{Blow, Shot},
    fighter::FighterRef,
    geometry::{get_segment_distance, has_pillar_between, rotate_vector},
    turn::Turn,
    zone::Launch,
};
use crate::{
    combat::{Cause, EffectFired, Shots},
    content::{Harm, Missile, Shape, Strike},
};

const FAN_OF_EXTRA_SHOTS: f64 = 9.0;

/// A projectile in flight, such as an arrow or a fireball.
#[derive(Clone, Debug)]
pub struct Projectile {
    /// An ID that is unique among the fight's zones and projectiles.
    pub id: u32,
    /// The strike that fired the projectile, for
    /// [`Scenario::get_ability`](super::Scenario::get_ability).
    pub source: Source,
    /// The shooter's team.
    pub team: u32,
    /// The position on the arena floor.
    pub position: DVec2,
    /// The position on the previous tick, for interpolation.
    pub previous: DVec2,
    /// The flight direction, as a unit vector.
    pub direction: DVec2,
    /// The projectile's speed, size and blast radius.
    pub missile: Missile,
    pub(super) stealth: f64,
    range_left: f64,
    shooter: FighterRef,
    launch: Launch,
    shot: Shot,
    /// The fighters that it has hit.
    pierced: SmallVec<[FighterRef; 2]>,
    /// The fighters that it has passed through while they dodged.
    dodged_by: Vec<FighterRef>,
    quota: Option<Arc<TargetQuota>>,
}

/// A strike's `max_targets`, shared by the projectiles of one volley.
#[derive(Debug)]
struct TargetQuota {
    max_targets: usize,
    targets: Mutex<EntityHashSet>,
}

impl TargetQuota {
    fn from_strike(strike: &Strike) -> Option<Arc<Self>> {
        Some(Arc::new(Self {
            max_targets: strike.max_targets? as usize,
            targets: Mutex::default(),
        }))
    }

    /// Whether `target` has been hit by the volley, or there is room for it. With `is_hit`, it then
    /// takes that room.
    fn admit_target(&self, target: Entity, is_hit: bool) -> bool {
        let mut targets = self.targets.lock().unwrap_or_else(PoisonError::into_inner);
        let is_admitted = targets.len() < self.max_targets || targets.contains(&target);
        if is_admitted && is_hit {
            targets.insert(target);
        }
        is_admitted
    }
}

impl Turn<'_, '_, '_> {
    pub(super) fn shoot(&mut self, zone: &Zone, strike: &Strike, missile: Missile) {
        let Some((captured, mut dice)) = self.capture_stats(zone.user.entity, strike) else {
            return;
        };
        let missile = Missile {
            speed: missile.speed * (0.4 + 0.6 * zone.launch.strength),
            ..missile
        };
        let quota = TargetQuota::from_strike(strike);
        for at in zone.iter_placements(strike) {
            let shot = Shot {
                captured: captured.clone(),
                dice: dice.split(),
                cause: Cause::Attack,
                multiplier: 1.0,
            };
            let Some(projectile) =
                self.launch(zone.user, zone.source, at, missile, zone.launch, shot)
            else {
                return;
            };
            projectile.quota.clone_from(&quota);
        }
    }

    /// A bonus's extra copies of the shot that fired it.
    pub(super) fn shoot_extra(
        &mut self,
        owner: usize,
        opponent: usize,
        fired: &EffectFired,
        shots: &Shots,
    ) {
        let Some(source) = Source::from_tag(fired.tag) else {
            return;
        };
        let Some(strike) = self.scenario.get_strike(source) else {
            return;
        };
        let Shape::Projectile(missile) = strike.shape else {
            return;
        };
        let Some((captured, mut dice)) = self.capture_stats(fired.owner, strike) else {
            return;
        };
        let (shooter, target) = (&self.state.fighters[owner], &self.state.fighters[opponent]);
        let aim = Aim {
            point: target.position,
            target: Some(target.to_ref(opponent)),
        };
        let strength = if let Harm::Shot(full) = strike.damage {
            shots.launch_speed / full.max(0.1)
        } else {
            1.0
        };
        let launch = Launch {
            aim,
            combo: false,
            strength,
            drawn_for: 0.0,
        };
        let count = fired.amount(&shots.count) as u32;
        let (from, shooter) = (
            Placement {
                origin: shooter.position,
                direction: shooter.get_direction(aim.point),
            },
            shooter.to_ref(owner),
        );
        for at in from
            .iter_fan(count, FAN_OF_EXTRA_SHOTS, 0.0)
            .take(count as usize)
        {
            let shot = Shot {
                captured: captured.clone(),
                dice: dice.split(),
                cause: Cause::Bonus,
                multiplier: shots.multiplier,
            };
            let Some(projectile) = self.launch(shooter, source, at, missile, launch, shot) else {
                return;
            };
            projectile.quota = TargetQuota::from_strike(strike);
        }
    }

    /// Adds a projectile, unless [`Limit::Projectiles`] is reached.
    fn launch(
        &mut self,
        shooter: FighterRef,
        source: Source,
        at: Placement,
        missile: Missile,
        launch: Launch,
        shot: Shot,
    ) -> Option<&mut Projectile> {
        let ability = self.scenario.get_ability(source)?;
        let projectile_count = self.state.projectiles.len() + 1;
        if !self.state.check_limit(Limit::Projectiles, projectile_count) {
            return None;
        }
        let (team, radius) = (
            self.state.fighters[shooter.slot].team,
            self.state.fighters[shooter.slot].radius,
        );
        // A blast is thrown at a place; anything else flies on.
        let range = ability.range + radius + 1.0;
        let range_left = if missile.blast > 0.0 && missile.homing == 0.0 {
            range.min(at.origin.distance(launch.aim.point) + 1.0)
        } else {
            range
        };
        let projectile = Projectile {
            id: self.state.allocate_id(),
            stealth: self.state.dice.roll_uniform(),
            source,
            team,
            position: at.origin,
            previous: at.origin,
            direction: at.direction,
            missile,
            range_left,
            shooter,
            launch,
            shot,
            pierced: SmallVec::new(),
            dodged_by: Vec::new(),
            quota: None,
        };
        self.state.projectiles.push(projectile);
        self.state.projectiles.last_mut()
    }

    #[inline]
    pub(super) fn fly_projectiles(&mut self) {
        if self.state.projectiles.is_empty() {
            return;
        }
        let (scenario, mut flying) = (self.scenario, core::mem::take(&mut self.state.projectiles));
        flying.retain_mut(|projectile| {
            scenario
                .get_strike(projectile.source)
                .is_some_and(|strike| self.fly(projectile, strike))
        });
        self.state.projectiles = flying;
    }

    /// Returns whether it flies on.
    fn fly(&mut self, projectile: &mut Projectile, strike: &Strike) -> bool {
        if !self.reserve_shape_tests(1, projectile.team) {
            return false;
        }
        let Missile {
            speed,
            homing,
            blast,
            ..
        } = projectile.missile;
        if let Some(target) = projectile
            .launch
            .aim
            .target
            .filter(|_| homing > 0.0)
            .and_then(|target| self.state.get_living_fighter(target))
        {
            let wanted = (target.position - projectile.position).normalize_or(projectile.direction);
            let most = rotate_vector(DVec2::X, (homing * self.state.step).min(180.0));
            let side = DVec2::new(
                most.x,
                most.y.copysign(projectile.direction.perp_dot(wanted)),
            );
            projectile.direction = if projectile.direction.dot(wanted) >= most.x {
                wanted
            } else {
                side.rotate(projectile.direction)
            };
        }
        let stride = (speed * self.state.step).min(projectile.range_left);
        let (from, to) = (
            projectile.position,
            projectile.position + projectile.direction * stride,
        );
        (projectile.previous, projectile.position) = (from, to);
        projectile.range_left -= stride;

        let arena = &self.scenario.level.arena;
        let is_stopped = projectile.range_left <= 0.0
            || to.abs().cmpgt(arena.half_size.into()).any()
            || has_pillar_between(arena, from, to);
        let last_hit = self.hit_along_step(projectile, strike, stride);
        if last_hit.is_none() && !is_stopped {
            return true;
        }
        if blast > 0.0 {
            self.detonate(projectile, strike, last_hit);
        }
        // A fighter that dodged and was then hit after all counts as hit only.
        for dodger in &projectile.dodged_by {
            if !projectile.pierced.contains(dodger)
                && self.state.get_living_fighter(*dodger).is_some()
            {
                let (shooter, cause) = (projectile.shooter, projectile.shot.cause);
                self.count_dodged_strike(shooter, projectile.source, cause, dodger.slot);
            }
        }
        if let Some(ability) = self
            .scenario
            .get_ability(projectile.source)
            .filter(|_| self.state.shown)
        {
            self.world.struck.write(StrikeLanded {
                user: projectile.shooter.entity,
                look: ability.look.clone(),
                shape: if blast > 0.0 {
                    Shape::Circle(blast)
                } else {
                    strike.shape
                },
                at: Placement {
                    origin: to,
                    direction: projectile.direction,
                },
                from,
            });
        }
        false
    }

    /// Hits the fighters on the projectile's last step of length `stride`, nearest first. Returns
    /// the slot of the one that ends its flight, if any.
    #[inline]
    fn hit_along_step(
        &mut self,
        projectile: &mut Projectile,
        strike: &Strike,
        stride: f64,
    ) -> Option<usize> {
        let (from, to, missile) = (projectile.previous, projectile.position, projectile.missile);
        let (fighters, arena) = (&self.state.fighters, &self.scenario.level.arena);
        let is_touched = |&slot: &usize| {
            let (fighter, reach) = (&fighters[slot], fighters[slot].radius + missile.radius);
            fighter.position.distance_squared(to) <= (reach + stride) * (reach + stride)
                && get_segment_distance(fighter.position, from, to) <= reach
                && !projectile.pierced.contains(&fighter.to_ref(slot))
        };
        let mut touched: SmallVec<[_; 4]> = self
            .hittable(projectile.shooter, projectile.team)
            .filter(is_touched)
            .map(|slot| (slot, fighters[slot].get_distance(from)))
            .collect();
        touched.sort_by(|a, b| a.1.total_cmp(&b.1));
        for (victim, distance) in touched {
            if has_pillar_between(
                arena,
                from,
                from + projectile.direction * distance.min(stride),
            ) {
                break;
            }
            if !self.try_claim_target(projectile, victim) {
                continue;
            }
            if missile.blast > 0.0 {
                return Some(victim);
            }
            self.impact(projectile, strike, victim, 0.0);
            if projectile.pierced.len() > missile.pierce as usize {
                return Some(victim);
            }
        }
        None
    }

    /// Hits everyone within the projectile's blast: the slot `direct_hit` first, then the nearest.
    fn detonate(
        &mut self,
        projectile: &mut Projectile,
        strike: &Strike,
        direct_hit: Option<usize>,
    ) {
        let (centre, fighters) = (projectile.position, &self.state.fighters);
        let mut others: Vec<_> = self
            .hittable(projectile.shooter, projectile.team)
            .map(|slot| (slot, fighters[slot].get_distance(centre)))
            .filter(|&(slot, distance)| {
                distance <= projectile.missile.blast && Some(slot) != direct_hit
            })
            .collect();
        others.sort_by(|a, b| a.1.total_cmp(&b.1));
        for (victim, distance) in direct_hit.map(|slot| (slot, 0.0)).into_iter().chain(others) {
            if self.try_claim_target(projectile, victim) {
                self.impact(projectile, strike, victim, distance);
            }
        }
    }

    /// Returns whether the projectile hits `victim`, which it touches, and records that or a dodge.
    fn try_claim_target(&self, projectile: &mut Projectile, victim: usize) -> bool {
        let fighter = &self.state.fighters[victim];
        let is_dodging = fighter.is_dodging();
        let is_admitted = (projectile.quota.as_ref())
            .is_none_or(|quota| quota.admit_target(fighter.entity, !is_dodging));
        let fighter = fighter.to_ref(victim);
        if is_admitted && is_dodging && !projectile.dodged_by.contains(&fighter) {
            projectile.dodged_by.push(fighter);
        }
        is_admitted && !is_dodging
    }

    fn impact(
        &mut self,
        projectile: &mut Projectile,
        strike: &Strike,
        victim: usize,
        distance: f64,
    ) {
        let blow = Blow {
            user: projectile.shooter,
            source: projectile.source,
            launch: projectile.launch,
            from: projectile.previous - projectile.direction,
            extra_target: !projectile.pierced.is_empty(),
            blast: (distance, projectile.missile.blast),
            shot: Some(&projectile.shot),
        };
        self.deal(&blow, strike, victim);
        let victim = self.state.fighters[victim].to_ref(victim);
        projectile.pierced.push(victim);
    }
}
