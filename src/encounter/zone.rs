//! Strikes on their way: telegraphed, landing, and lingering.

use bevy::math::DVec2;

use super::{
    Limit, Placement, Source, StrikeLanded, action::Aim, blow::Blow, fighter::FighterRef,
    geometry::rotate_vector, turn::Turn,
};
use crate::{
    combat::{Cause, Timeline},
    content::{Anchor, Harm, Shape, Strike},
};

/// A blow that was begun in range still reaches a target who stepped back this far.
const LUNGE: f64 = 0.35;

/// How an ability was let go.
#[derive(Clone, Copy, Debug)]
pub(super) struct Launch {
    pub aim: Aim,
    pub combo: bool,
    /// The share of a full draw.
    pub strength: f64,
    pub drawn_for: f64,
}

/// One instance of a strike, from its telegraph to its end. Timestamps are seconds of fight time.
#[derive(Clone, Debug)]
pub struct Zone {
    /// An ID that is unique among the fight's zones and projectiles.
    pub id: u32,
    /// The zone's strike, for [`Scenario::get_strike`](super::Scenario::get_strike) and
    /// [`Scenario::get_ability`](super::Scenario::get_ability).
    pub source: Source,
    /// The attacker's team.
    pub team: u32,
    /// The fight time at which the telegraph appears.
    pub appears: f64,
    /// The fight time at which the strike lands.
    pub lands: f64,
    /// The fight time at which the zone is removed.
    pub ends: f64,
    pub(super) anchor: Placement,
    pub(super) user: FighterRef,
    pub(super) launch: Launch,
    /// Fighters whose alertness is above this notice it.
    pub(super) stealth: f64,
    next_hit: f64,
    repetition: u32,
    placed: bool,
    follows: bool,
}

impl Zone {
    /// Iterates over the placement of each copy of the shape. `strike` must be the zone's strike.
    pub fn iter_placements(&self, strike: &Strike) -> impl Iterator<Item = Placement> + use<> {
        self.anchor
            .iter_fan(strike.count, strike.arc, strike.offset)
    }

    pub(super) fn is_placed(&self) -> bool {
        self.placed
    }
}

impl Turn<'_, '_, '_> {
    #[inline]
    pub(super) fn start_strikes(
        &mut self,
        slot: usize,
        ability: usize,
        origin: DVec2,
        launch: Launch,
    ) {
        let (now, blueprint) = (self.state.now, self.blueprint(slot));
        let user = &self.state.fighters[slot];
        let (team, direction, user) = (
            user.team,
            user.get_direction(launch.aim.point),
            user.to_ref(slot),
        );
        let known = &blueprint.moves[ability].ability;
        for (index, strike) in known.strikes.iter().enumerate() {
            for repetition in 0..strike.repeat {
                let appears = now + strike.after + strike.every * f64::from(repetition);
                let lands = appears + strike.delay;
                let mut zone = Zone {
                    id: self.state.allocate_id(),
                    source: blueprint.get_source(ability, index),
                    team,
                    appears,
                    lands,
                    ends: lands + strike.lasts,
                    anchor: Placement { origin, direction },
                    user,
                    // Only the first hit of the finishing skill carries the combo.
                    launch: Launch {
                        combo: launch.combo && index == 0 && repetition == 0,
                        ..launch
                    },
                    stealth: 0.0,
                    next_hit: lands,
                    repetition,
                    placed: false,
                    follows: strike.at == Anchor::User
                        && known.leap == 0.0
                        && strike.scatter == 0.0
                        && strike.walk == 0.0,
                };
                let zone_count = self.state.zones.len() + 1;
                if self.run_zone(&mut zone, strike)
                    && self.state.check_limit(Limit::Zones, zone_count)
                {
                    zone.stealth = self.state.dice.roll_uniform();
                    self.state.zones.push(zone);
                }
            }
        }
    }

    #[inline]
    pub(super) fn run_zones(&mut self) {
        if self.state.zones.is_empty() {
            return;
        }
        let (scenario, mut zones) = (self.scenario, core::mem::take(&mut self.state.zones));
        zones.retain_mut(|zone| {
            scenario
                .get_strike(zone.source)
                .is_some_and(|strike| self.run_zone(zone, strike))
        });
        self.state.zones = zones;
    }

    /// Returns whether anything of it is left.
    #[inline]
    fn run_zone(&mut self, zone: &mut Zone, strike: &Strike) -> bool {
        let Some(position) = self
            .state
            .get_living_fighter(zone.user)
            .map(|user| user.position)
        else {
            return false;
        };
        if !self.is_due(zone.appears) {
            return true;
        }
        if zone.follows {
            zone.anchor.origin = position;
        }
        if !zone.placed {
            self.place(zone, strike);
        }
        if self.state.now > zone.lands {
            zone.anchor.direction =
                rotate_vector(zone.anchor.direction, strike.spin * self.state.step);
        }
        if !self.is_due(zone.next_hit) {
            return true;
        }
        if zone.next_hit == zone.lands || zone.next_hit < zone.ends - Timeline::INSTANT {
            self.land(zone, strike);
        }
        zone.next_hit = (zone.next_hit + strike.pulse).min(zone.ends);
        !self.is_due(zone.ends)
    }

    #[inline]
    fn place(&mut self, zone: &mut Zone, strike: &Strike) {
        let Zone {
            anchor,
            launch: Launch { aim, .. },
            ..
        } = zone;
        if let Some(target) = aim
            .target
            .filter(|_| strike.tracks)
            .and_then(|target| self.state.get_living_fighter(target))
        {
            aim.point = target.position;
            anchor.direction = (aim.point - anchor.origin).normalize_or(anchor.direction);
        }
        if strike.at == Anchor::Target {
            anchor.origin = aim.point;
        }
        let repetition = f64::from(zone.repetition);
        anchor.direction = rotate_vector(anchor.direction, strike.turn * repetition);
        anchor.origin += anchor.direction * (strike.walk * repetition);
        if strike.scatter > 0.0 {
            anchor.origin += self.stray(strike.scatter);
        }
        zone.placed = true;
    }

    /// A random offset of up to `reach` along each axis.
    pub(super) fn stray(&mut self, reach: f64) -> DVec2 {
        let mut along = || (self.state.dice.roll_uniform() * 2.0 - 1.0) * reach;
        DVec2::new(along(), along())
    }

    #[inline]
    fn land(&mut self, zone: &Zone, strike: &Strike) {
        if let Shape::Projectile(missile) = strike.shape {
            return self.shoot(zone, strike, missile);
        }
        let shapes = match strike.shape {
            Shape::Target => 0,
            Shape::Chain { jumps, .. } => jumps,
            _ => strike.count,
        };
        if shapes > 0 && !self.reserve_shape_tests(shapes as usize, zone.team) {
            return;
        }
        let mut victims = core::mem::take(&mut *self.world.victims);
        self.find_victims(zone, strike, &mut victims);
        let mut targets_left = strike.max_targets.unwrap_or(u32::MAX);
        victims.retain(|&(victim, _)| {
            if targets_left == 0 {
                return false;
            }
            let is_dodging = self.state.fighters[victim].is_dodging();
            if is_dodging {
                self.count_dodged_strike(zone.user, zone.source, Cause::Attack, victim);
            }
            targets_left -= u32::from(!is_dodging);
            !is_dodging
        });
        if self.state.shown {
            self.show_strike(zone, strike, &victims);
        }
        let radius = match strike.shape {
            Shape::Circle(radius) if strike.falloff => radius,
            _ => 0.0,
        };
        for (order, &(victim, distance)) in victims.iter().enumerate() {
            let from = if strike.at == Anchor::Target {
                self.state.fighters[zone.user.slot].position
            } else {
                zone.anchor.origin
            };
            let blow = Blow {
                user: zone.user,
                source: zone.source,
                launch: zone.launch,
                from,
                extra_target: order > 0,
                blast: (distance, radius),
                shot: None,
            };
            self.deal(&blow, strike, victim);
        }
        victims.clear();
        *self.world.victims = victims;
    }

    /// The slots that a zone reaches, dodging fighters included, with their distances from it. The
    /// main target is first.
    #[inline]
    fn find_victims(&self, zone: &Zone, strike: &Strike, victims: &mut Vec<(usize, f64)>) {
        let fighters = &self.state.fighters;
        let user = &fighters[zone.user.slot];
        let main = zone
            .launch
            .aim
            .target
            .filter(|&target| self.state.get_living_fighter(target).is_some())
            .map(|target| target.slot);
        if let Shape::Target | Shape::Chain { .. } = strike.shape {
            let range = self
                .scenario
                .get_ability(zone.source)
                .map_or(0.0, |ability| ability.range);
            let reached = main.filter(|&main| user.get_gap(&fighters[main]) <= range + LUNGE);
            victims.extend(reached.map(|main| (main, 0.0)));
        } else {
            for placement in zone.iter_placements(strike) {
                let covered = |&slot: &usize| {
                    placement.overlaps_body(
                        strike.shape,
                        fighters[slot].position,
                        fighters[slot].radius,
                    )
                };
                let reached = self.hittable(zone.user, zone.team).filter(covered);
                victims.extend(
                    reached.map(|slot| (slot, fighters[slot].get_distance(placement.origin))),
                );
            }
            if strike.count > 1 {
                victims.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
                victims.dedup_by_key(|victim| victim.0);
            }
            if victims.len() > 1 {
                let rank = |victim: &(usize, f64)| {
                    if Some(victim.0) == main {
                        -1.0
                    } else {
                        victim.1
                    }
                };
                victims.sort_unstable_by(|a, b| rank(a).total_cmp(&rank(b)).then(a.0.cmp(&b.0)));
            }
        }
        if let Shape::Chain { jumps, reach } = strike.shape
            && let Some(&(first, _)) = victims.first()
            && !fighters[first].is_dodging()
        {
            let mut candidates: Vec<_> = self
                .hittable(zone.user, zone.team)
                .filter(|&slot| slot != first && !fighters[slot].is_dodging())
                .collect();
            let mut position = fighters[first].position;
            for _ in 0..jumps {
                let nearest = self
                    .state
                    .find_nearest_fighter(position, candidates.iter().copied());
                let Some(next) = nearest.filter(|next| next.1 <= reach) else {
                    break;
                };
                candidates.retain(|&slot| slot != next.0);
                position = fighters[next.0].position;
                victims.push(next);
            }
        }
    }

    /// The slots that a strike by this user may hit, unless they are dodging.
    #[inline]
    pub(super) fn hittable(&self, user: FighterRef, team: u32) -> impl Iterator<Item = usize> {
        let friendly_fire = self.rules().friendly_fire;
        self.state
            .iter_members(move |other| friendly_fire || other != team)
            .filter(move |&slot| self.state.fighters[slot].entity != user.entity)
    }

    /// Tallies the hits of the strike at `source` as dodged by `victim`.
    pub(super) fn count_dodged_strike(
        &mut self,
        user: FighterRef,
        source: Source,
        cause: Cause,
        victim: usize,
    ) {
        // A strike without damage is not tallied when it lands either.
        let strike = self.scenario.get_strike(source);
        if let Some(strike) = strike.filter(|strike| strike.damage != Harm::None) {
            self.count_dodge(user.entity, victim, source.to_tag(), cause, strike.hits);
        }
    }

    fn show_strike(&mut self, zone: &Zone, strike: &Strike, victims: &[(usize, f64)]) {
        let Some(ability) = self.scenario.get_ability(zone.source) else {
            return;
        };
        let mut from = self.state.fighters[zone.user.slot].position;
        let struck = |at, from| StrikeLanded {
            user: zone.user.entity,
            look: ability.look.clone(),
            shape: strike.shape,
            at,
            from,
        };
        if let Shape::Target | Shape::Chain { .. } = strike.shape {
            for &(victim, _) in victims {
                let origin = self.state.fighters[victim].position;
                let direction = (origin - from).normalize_or(zone.anchor.direction);
                self.world
                    .struck
                    .write(struck(Placement { origin, direction }, from));
                from = origin;
            }
        } else {
            self.world
                .struck
                .write_batch(zone.iter_placements(strike).map(|at| struck(at, from)));
        }
    }

    /// Removes every strike that is on its way.
    pub(super) fn clear_the_air(&mut self) {
        self.state.zones.clear();
        self.state.projectiles.clear();
        self.state.bursts.clear();
    }
}
