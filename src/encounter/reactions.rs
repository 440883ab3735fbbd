//! What a fight does about the tick's outcomes.

use bevy::prelude::*;

use super::{
    AnnouncementKind, EncounterState, Limit, Source, Verdict,
    turn::{Access, Turn},
};
use crate::combat::{
    Cause, Dead, Died, Effect, EffectFired, Heal, HitResolved, Outcome, TriggerLimitReached,
};

pub(super) fn react(
    mut hits: MessageReader<HitResolved>,
    mut effects: MessageReader<EffectFired>,
    mut deaths: MessageReader<Died>,
    mut limits: MessageReader<TriggerLimitReached>,
    mut fields: Query<&mut EncounterState>,
    mut world: Access,
    mut at_threshold: Local<Vec<(Option<Entity>, Entity)>>,
    mut dead: Local<Vec<Died>>,
) {
    let mut in_fight = |fight: Option<Entity>, act: &mut dyn FnMut(&mut Turn)| {
        if let Some(fight) = fight
            && let Ok(field) = fields.get_mut(fight)
            && field.state.ending.is_none()
        {
            act(&mut Turn::new(fight, field.into_inner(), &mut world));
        }
    };
    for hit in hits.read() {
        in_fight(hit.fight, &mut |turn| turn.after_hit(hit));
        if hit.flags.reached_floor && !at_threshold.contains(&(hit.fight, hit.target)) {
            at_threshold.push((hit.fight, hit.target));
        }
    }
    for limit in limits.read() {
        in_fight(limit.fight, &mut |turn| {
            turn.state.record_limit(Limit::TriggerChain)
        });
    }
    for fired in effects.read() {
        in_fight(fired.fight, &mut |turn| turn.carry_out(fired));
    }
    // However many hits reached a threshold in this tick, they begin one phase.
    for (fight, boss) in at_threshold.drain(..) {
        in_fight(fight, &mut |turn| {
            turn.state.needs_next_tick = true;
            turn.slot_of(boss)
                .into_iter()
                .for_each(|slot| turn.begin_next_phase(slot));
        });
    }
    // All of the tick's dead fall before any of them summons, so their order does not matter.
    dead.extend(deaths.read());
    for death in dead.iter() {
        in_fight(death.fight, &mut |turn| turn.after_death(death));
    }
    for death in dead.iter() {
        in_fight(death.fight, &mut |turn| {
            if let Some(slot) = turn.slot_of(death.entity) {
                turn.reinforce_on_death(slot);
            }
        });
    }
    for death in dead.drain(..) {
        in_fight(death.fight, &mut |turn| turn.await_wave_if_clear());
    }
}

impl Turn<'_, '_, '_> {
    #[inline]
    fn after_hit(&mut self, hit: &HitResolved) {
        if self.state.statistics.is_some() {
            self.count(hit);
        }
        if hit.outcome != Outcome::Landed {
            return;
        }
        if hit.cause == Cause::Attack
            && let Some(source) = Source::from_tag(hit.tag)
            && let Some(strike) = self.scenario.get_strike(source)
            && (!strike.inflicts.is_empty() || strike.knockback != 0.0 || strike.leech > 0.0)
            && let Some(victim) = self.slot_of(hit.target)
        {
            let damage = hit.damage.total();
            if strike.leech > 0.0 {
                let amount =
                    (damage - hit.overkill) / hit.flags.conversion.get_rate() * strike.leech;
                self.world.heals.write(Heal::new(hit.attacker, amount));
            }
            self.afflict(hit.attacker, victim, source, strike, damage);
            self.state.needs_next_tick = true;
        }
        if self.scenario.reacts_to_hits
            && !hit.flags.killed
            && let Some(slot) = self.slot_of(hit.target)
        {
            self.react_to_hit(slot, hit);
        }
    }

    fn carry_out(&mut self, fired: &EffectFired) {
        match fired.effect() {
            Effect::Say(text) => self.announce(AnnouncementKind::Speech(fired.owner), text),
            Effect::Win => _ = self.state.declared_verdict.get_or_insert(Verdict::Victory),
            Effect::Lose => _ = self.state.declared_verdict.get_or_insert(Verdict::Defeat),
            _ => {}
        }
        let (Some(owner), Some(opponent)) =
            (self.slot_of(fired.owner), self.slot_of(fired.opponent))
        else {
            return;
        };
        match fired.effect() {
            Effect::Knockback(distance) => self.knock_back(
                opponent,
                self.state.fighters[owner].position,
                fired.amount(distance),
            ),
            Effect::Area(area) => self.start_bursts(owner, opponent, fired, area),
            Effect::Shots(shots) => self.shoot_extra(owner, opponent, fired, shots),
            _ => {}
        }
    }

    fn after_death(&mut self, death: &Died) {
        let Some(slot) = self.slot_of(death.entity) else {
            return;
        };
        if let Some(tally) = self
            .state
            .statistics
            .as_mut()
            .filter(|_| self.state.fighters[slot].team != super::HERO_TEAM)
        {
            tally.kills += 1;
        }
        self.fall(slot);
        self.cull_summons(slot);
    }

    /// Fills health and SD, even from nothing.
    pub(super) fn refill(&mut self, slot: usize) {
        let entity = self.state.fighters[slot].entity;
        if let Ok((mut health, shield)) = self.world.vitals.get_mut(entity) {
            health.current = health.max;
            shield
                .into_iter()
                .for_each(|mut shield| shield.current = shield.max);
            self.world.commands.entity(entity).try_remove::<Dead>();
        }
    }
}
