//! Turning a player's input into the hero's actions.

use bevy::math::DVec2;

use super::{Input, action::Aim, turn::Turn};
use crate::{
    combat::CastRefused,
    content::{Ability, Anchor, Pace, Shape},
};

/// How long a press is kept while the hero is busy.
const BUFFER_SECONDS: f64 = 0.4;
/// A fresh click may cut a weapon's recharge this short.
const QUICKEST_SWING: f64 = 0.1;
/// A held bow lets go by itself after this many full draws' time.
const LONGEST_DRAW: f64 = 1.5;
/// An enemy this close to the cursor is the one meant.
const AIM_ASSIST: f64 = 1.5;

const HERO: usize = 0;

impl Turn<'_, '_, '_> {
    /// Returns `false` if the autopilot is to decide instead.
    #[inline]
    pub(super) fn steer_hero(&mut self) -> bool {
        let input = self
            .state
            .tick
            .and_then(|tick| self.state.input.read_input(tick));
        if let Some((input, previous)) = input
            && self.state.fighters[HERO].is_alive()
        {
            self.obey(input, previous);
        }
        input.is_some()
    }

    fn obey(&mut self, input: Input, previous: Input) {
        let now = self.state.now;
        if self.is_stunned(HERO) {
            return self.stand_helpless(HERO);
        }
        let reins = &mut self.state.input;
        if let Some(pressed) = input.ability.filter(|_| input.ability != previous.ability) {
            // Going back to a held attack must not push out the skill that was just tapped.
            if pressed != 0 || previous.ability.is_none() {
                reins.buffered = Some((pressed, now + BUFFER_SECONDS));
            }
        }
        if input.dodge && !previous.dodge {
            reins.dodge_buffered_until = now + BUFFER_SECONDS / 2.0;
        }
        self.walk(HERO, input.movement.clamp_length_max(1.0));
        let point = self.aimed_point(input);
        let hero = &mut self.state.fighters[HERO];
        hero.facing = hero.get_direction(point);

        let way = input.movement.normalize_or(hero.facing);
        if now <= self.state.input.dodge_buffered_until && self.dodge(HERO, way) {
            self.state.input.dodge_buffered_until = -1.0;
        }
        if let Some(weapon) = input.weapon {
            self.take_weapon(HERO, weapon);
        }
        if self.set_blocking(HERO, input.block) || self.state.fighters[HERO].is_dodging() {
            return;
        }
        self.drink_if_low(HERO);
        self.use_held_or_pressed(input, point);
    }

    fn use_held_or_pressed(&mut self, input: Input, point: DVec2) {
        let (now, blueprint) = (self.state.now, self.blueprint(HERO));
        let hero = &self.state.fighters[HERO];
        let weapon = hero.weapon;
        let on_bar = |place| blueprint.iter_action_bar(weapon).nth(place);
        let held = input.ability.and_then(on_bar);
        if let Some(drawing) = hero.drawing {
            let ability = &blueprint.moves[drawing.ability].ability;
            let overdrawn = now - drawing.started >= ability.draw * LONGEST_DRAW;
            if held != Some(drawing.ability) || overdrawn {
                self.release(HERO, self.player_aim(ability, point).0);
            }
            return;
        }

        let pressed = self
            .state
            .input
            .buffered
            .take()
            .filter(|waiting| now <= waiting.1);
        let Some(index) = pressed.and_then(|waiting| on_bar(waiting.0)).or(held) else {
            return;
        };
        let ability = &blueprint.moves[index].ability;
        let hero = &mut self.state.fighters[HERO];
        let recharging = hero.action.is_some_and(|action| {
            let swing = blueprint
                .moves
                .get(action.ability)
                .is_some_and(|last| last.ability.pace == Pace::Weapon);
            swing && now >= action.lands + QUICKEST_SWING
        });
        let ready_at = hero.caster.ready_at;
        if pressed.is_some() && recharging {
            hero.caster.ready_at = ready_at.min(now);
        }
        let (aim, distance) = self.player_aim(ability, point);
        let early = !self.is_due(ready_at);
        match self.use_ability(HERO, index, aim, distance, early) {
            // A held key goes on for as many uses as fit in this tick.
            Ok(()) => {
                while held == Some(index)
                    && ability.draw == 0.0
                    && self.use_ability(HERO, index, aim, distance, false).is_ok()
                {}
            }
            Err(refused) => {
                let hero = &mut self.state.fighters[HERO];
                hero.caster.ready_at = ready_at;
                match pressed {
                    // A skill waits for as long as the last attack takes.
                    Some((place, until)) if refused == CastRefused::Busy => {
                        let until = if place == 0 {
                            until
                        } else {
                            until.max(ready_at + BUFFER_SECONDS)
                        };
                        self.state.input.buffered = Some((place, until));
                    }
                    _ if refused != CastRefused::Busy => hero.refused = Some((refused, now)),
                    _ => {}
                }
            }
        }
    }

    fn aimed_point(&self, input: Input) -> DVec2 {
        let hero = &self.state.fighters[HERO];
        let nearest = || {
            self.state
                .find_nearest_fighter(hero.position, self.state.iter_enemies(hero.team))
        };
        let ahead = hero.position + input.movement.normalize_or(hero.facing) * 4.0;
        let attacking = input.ability.is_some()
            || input.block
            || self.state.input.buffered.is_some()
            || hero.drawing.is_some();
        input.aim.unwrap_or_else(|| {
            attacking
                .then(nearest)
                .flatten()
                .map_or(ahead, |(slot, _)| self.state.fighters[slot].position)
        })
    }

    /// The aim for an ability, and the distance that its range must cover.
    fn player_aim(&self, ability: &Ability, point: DVec2) -> (Aim, f64) {
        let (fighters, hero) = (&self.state.fighters, &self.state.fighters[HERO]);
        let in_range = self
            .state
            .iter_enemies(hero.team)
            .filter(|&slot| hero.get_gap(&fighters[slot]) <= ability.range);
        let nearest = self.state.find_nearest_fighter(point, in_range);
        let needs_target = ability
            .strikes
            .iter()
            .any(|strike| matches!(strike.shape, Shape::Target | Shape::Chain { .. }));
        let centred = ability
            .strikes
            .iter()
            .any(|strike| strike.at == Anchor::Target);
        let target = nearest
            .filter(|nearest| needs_target || nearest.1 <= AIM_ASSIST)
            .map(|nearest| nearest.0);
        let point = match target {
            Some(slot) if needs_target || centred => fighters[slot].position,
            _ => {
                hero.position
                    + (point - hero.position).clamp_length_max(ability.range + hero.radius)
            }
        };
        let aim = Aim {
            point,
            target: target.map(|slot| fighters[slot].to_ref(slot)),
        };
        (
            aim,
            if needs_target && target.is_none() {
                f64::INFINITY
            } else {
                0.0
            },
        )
    }
}
