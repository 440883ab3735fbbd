//! How an alert fighter deals with what is coming at it: step out, block or dodge.

use bevy::math::DVec2;

use super::{
    Placement, Zone,
    geometry::{clamp_to_arena, get_segment_distance, rotate_vector},
    turn::Turn,
};
use crate::content::Shape;

/// Seconds before a telegraph is noticed, about as long as a person takes.
const REACTION: f64 = 0.2;
/// The shield goes up, or the roll begins, this long before the hit.
const LAST_MOMENT: f64 = 0.2;
const MARGIN: f64 = 0.3;

impl Turn<'_, '_, '_> {
    /// Returns whether the fighter is occupied with staying alive.
    #[inline]
    pub(super) fn evade(&mut self, slot: usize) -> bool {
        if self.state.fighters[slot].is_dodging() {
            return true;
        }
        if self.state.zones.is_empty() && self.state.projectiles.is_empty() {
            return self.set_blocking(slot, false);
        }
        let (now, speed) = (self.state.now, self.blueprint(slot).actor.speed);
        let position = self.state.fighters[slot].position;
        if let Some(lands) = self
            .areas_over(slot, position)
            .map(|zone| zone.lands)
            .reduce(f64::min)
        {
            let way = self.way_out(slot);
            let too_far = way.is_none_or(|way| way.length() > speed * (lands - now));
            if too_far && lands - now <= LAST_MOMENT && lands > now - LAST_MOMENT {
                let direction = way.map_or(-self.state.fighters[slot].facing, DVec2::normalize);
                if self.dodge(slot, direction) || self.set_blocking(slot, true) {
                    return true;
                }
            }
            if let Some(way) = way {
                self.set_blocking(slot, false);
                self.walk(slot, way.normalize());
                return true;
            }
        }
        if let Some(from) = self.imminent_blow(slot) {
            let fighter = &mut self.state.fighters[slot];
            fighter.facing = fighter.get_direction(from);
            let aside = fighter.facing.perp();
            if self.set_blocking(slot, true) || self.dodge(slot, aside) {
                self.walk(slot, DVec2::ZERO);
                return true;
            }
        }
        self.set_blocking(slot, false)
    }

    /// Whether a step in this direction would lead into a noticed area.
    pub(super) fn leads_into_danger(&self, slot: usize, way: DVec2) -> bool {
        self.areas_over(slot, self.state.fighters[slot].position + way * 0.6)
            .next()
            .is_some()
    }

    fn noticed(&self, slot: usize) -> impl Iterator<Item = &Zone> {
        let (team, alertness) = (
            self.state.fighters[slot].team,
            self.blueprint(slot).actor.tactics.alertness,
        );
        self.state.zones.iter().filter(move |zone| {
            zone.team != team
                && zone.stealth < alertness
                && zone.is_placed()
                && self.state.now >= zone.appears + REACTION
        })
    }

    fn areas_over(&self, slot: usize, point: DVec2) -> impl Iterator<Item = &Zone> {
        let radius = self.state.fighters[slot].radius + MARGIN;
        self.noticed(slot).filter(move |zone| {
            self.scenario.get_strike(zone.source).is_some_and(|strike| {
                // Where a volley is about to fly is as bad as a line.
                let shape = match (strike.shape, self.scenario.get_ability(zone.source)) {
                    (Shape::Projectile(missile), Some(ability))
                        if strike.count > 1 && strike.arc < 180.0 =>
                    {
                        Shape::Line {
                            length: ability.range,
                            width: missile.radius * 2.0,
                        }
                    }
                    (shape, _) => shape,
                };
                // What spins is also where it will be in a moment.
                let ahead: &[f64] = if strike.spin == 0.0 {
                    &[0.0]
                } else {
                    &[0.0, 0.2, 0.4, 0.6]
                };
                ahead.iter().any(|seconds| {
                    let direction = rotate_vector(zone.anchor.direction, strike.spin * seconds);
                    let mut copies = Placement {
                        direction,
                        ..zone.anchor
                    }
                    .iter_fan(strike.count, strike.arc, strike.offset);
                    copies.any(|copy| copy.overlaps_body(shape, point, radius))
                })
            })
        })
    }

    /// The shortest step to safe ground.
    fn way_out(&self, slot: usize) -> Option<DVec2> {
        let fighter = &self.state.fighters[slot];
        let first = fighter.walk.normalize_or(fighter.facing.perp());
        let directions = [0.0, 45.0, -45.0, 90.0, -90.0, 135.0, -135.0, 180.0]
            .map(|degrees| rotate_vector(first, degrees));
        let mut steps = [0.6, 1.3, 2.2, 3.5, 5.0, 7.5]
            .into_iter()
            .flat_map(|length| directions.map(|direction| direction * length));
        steps.find(|&step| {
            let spot = fighter.position + step;
            clamp_to_arena(&self.scenario.level.arena, spot, fighter.radius) == spot
                && self.areas_over(slot, spot).next().is_none()
        })
    }

    /// Where a melee blow or a projectile that is about to hit comes from.
    fn imminent_blow(&self, slot: usize) -> Option<DVec2> {
        let (fighter, alertness) = (
            &self.state.fighters[slot],
            self.blueprint(slot).actor.tactics.alertness,
        );
        let swing = self.noticed(slot).find(|zone| {
            zone.lands - self.state.now <= LAST_MOMENT
                && zone.launch.aim.target == Some(fighter.to_ref(slot))
                && self
                    .scenario
                    .get_strike(zone.source)
                    .is_some_and(|strike| strike.shape == Shape::Target)
        });
        let shot = || {
            self.state.projectiles.iter().find(|shot| {
                let soon = shot.position + shot.direction * shot.missile.speed * LAST_MOMENT;
                shot.team != fighter.team
                    && shot.stealth < alertness
                    && get_segment_distance(fighter.position, shot.position, soon)
                        <= fighter.radius + shot.missile.radius
            })
        };
        swing
            .map(|zone| zone.anchor.origin)
            .or_else(|| Some(shot()?.previous))
    }
}
