//! Walking, dashing, and staying inside the arena.

use bevy::math::DVec2;

use super::{
    geometry::{clamp_to_arena, is_in_water},
    separation::Body,
    turn::Turn,
};
use crate::combat::Stat;

const BLOCKING_PACE: f64 = 0.45;
const WADING_PACE: f64 = 0.65;
/// How much of the last pushes a walker still yields to, each tick.
const RESISTANCE_KEPT: f64 = 0.9;
/// Less than this in a tick is not a move.
const STILL: f64 = 1e-4;

impl Turn<'_, '_, '_> {
    #[inline]
    pub(super) fn move_fighters(&mut self) {
        if self.state.moving {
            self.move_everybody();
        }
    }

    fn move_everybody(&mut self) {
        let (now, step, arena) = (self.state.now, self.state.step, &self.scenario.level.arena);
        self.world.crowd.clear();
        for slot in 0..self.state.fighters.len() {
            let velocity = self.velocity(slot);
            let (actor, fighter) = (&self.blueprint(slot).actor, &mut self.state.fighters[slot]);
            fighter.dash = fighter.dash.filter(|dash| now < dash.until);
            fighter.previous = fighter.position;
            fighter.intended = velocity * step;
            fighter.position += fighter.intended;
            // Walking on into those ahead would squeeze a crowd into a pile.
            if slot != 0 && fighter.dash.is_none() && fighter.resistance != DVec2::ZERO {
                let back = fighter.resistance.clamp_length_max(1.0);
                fighter.position -= back * fighter.intended.dot(back).min(0.0);
            }
            let faded = fighter.resistance * RESISTANCE_KEPT;
            fighter.resistance = if faded.length_squared() > 0.01 {
                faded
            } else {
                DVec2::ZERO
            };
            if fighter.is_alive() && !actor.scenery && !fighter.is_dodging() {
                // The hero is heavy, so that a crowd hems it in without carrying it off.
                let weight = match () {
                    _ if actor.speed == 0.0 => 1e9,
                    _ if actor.boss => 60.0,
                    _ if slot == 0 => 12.0,
                    _ if velocity == DVec2::ZERO => 3.0,
                    _ => 1.0,
                };
                self.world.crowd.add_body(Body {
                    position: fighter.position,
                    radius: fighter.radius,
                    weight,
                    slot,
                });
            }
        }

        let fighters = &mut self.state.fighters;
        self.world.crowd.separate_bodies(|slot, push| {
            fighters[slot].position += push;
            fighters[slot].resistance += push.normalize_or_zero() * 0.3;
        });
        let mut moving = false;
        for fighter in fighters {
            let position = clamp_to_arena(arena, fighter.position, fighter.radius);
            let moved = position - fighter.previous;
            let still = moved.length_squared() < STILL * STILL;
            fighter.position = if still { fighter.previous } else { position };
            if !still {
                fighter.still_since = now;
            }
            let intended = fighter.intended;
            fighter.crowded = moved.dot(intended) < 0.6 * intended.length_squared();
            moving |= !still || fighter.walk != DVec2::ZERO || fighter.dash.is_some();
        }
        self.state.moving = moving;
    }

    #[inline]
    fn velocity(&self, slot: usize) -> DVec2 {
        let (now, fighter, blueprint) = (
            self.state.now,
            &self.state.fighters[slot],
            self.blueprint(slot),
        );
        if let Some(dash) = fighter.dash {
            return dash.velocity;
        }
        if fighter.walk == DVec2::ZERO {
            return DVec2::ZERO;
        }
        let action = fighter
            .drawing
            .or(fighter.action)
            .filter(|action| now < action.ends);
        let mut pace = action
            .and_then(|action| blueprint.moves.get(action.ability))
            .map_or(1.0, |known| known.ability.mobility);
        if fighter.blocking {
            pace = pace.min(BLOCKING_PACE);
        }
        if is_in_water(&self.scenario.level.arena, fighter.position) {
            pace *= WADING_PACE;
        }
        fighter.walk * (blueprint.actor.speed * pace * self.get_stat(slot, Stat::MoveSpeed))
    }
}
