//! The systems that play every fight in the world, and how a fight ends.

use core::hash::Hasher;

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

use super::{
    Announcement, CastStarted, EncounterState, Ending, FighterIndex, HERO_TEAM, StrikeLanded,
    Verdict, buff_row, orders,
    reactions::react,
    scaling,
    turn::{Access, Turn},
};
use crate::combat::{CombatSystems, Fight, Fnv, Pool, Timeline};

/// Updates every [`EncounterState`] by one tick per run of its schedule, [`FixedPostUpdate`] by
/// default. Requires a [`CombatPlugin`](crate::combat::CombatPlugin) in the same schedule.
pub struct EncounterPlugin {
    schedule: InternedScheduleLabel,
}

impl EncounterPlugin {
    /// Creates a plugin that updates fights in `schedule`.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self {
            schedule: schedule.intern(),
        }
    }
}

impl Default for EncounterPlugin {
    fn default() -> Self {
        Self::new(FixedPostUpdate)
    }
}

/// The system sets of a fight's tick, ordered relative to [`CombatSystems`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EncounterSystems {
    /// Before combat: each fight's clock moves to its next tick.
    Advance,
    /// In `CombatSystems::SendAttacks`: fighters move, decide and attack.
    Play,
    /// After combat: phases, reinforcements, deaths and the end of the fight.
    React,
}

impl Plugin for EncounterPlugin {
    fn build(&self, app: &mut App) {
        let sets = (
            EncounterSystems::Advance.before(CombatSystems::Prepare),
            EncounterSystems::Play.in_set(CombatSystems::SendAttacks),
            EncounterSystems::React.after(CombatSystems::Aftermath),
        );
        app.register_type::<FighterIndex>()
            .add_message::<CastStarted>()
            .add_message::<StrikeLanded>()
            .add_message::<Announcement>()
            .configure_sets(self.schedule, sets)
            .add_systems(
                self.schedule,
                (
                    advance.in_set(EncounterSystems::Advance),
                    buff_row::select_adjustment_rows
                        .after(CombatSystems::Prepare)
                        .before(CombatSystems::SendAttacks),
                    play.in_set(EncounterSystems::Play),
                    scaling::scale_hits
                        .after(CombatSystems::SkillMultiplier)
                        .before(CombatSystems::BlockAndShield),
                    (react, conclude).chain().in_set(EncounterSystems::React),
                ),
            );
    }
}

fn advance(mut fields: Query<(&mut EncounterState, &mut Fight)>) {
    for (mut field, mut fight) in &mut fields {
        let state = &mut field.state;
        state.tick = Some(state.wake_tick);
        state.work = default();
        state.now = state.wake_tick as f64 * state.step;
        fight.timeline.now = state.now;
    }
}

fn play(mut fields: Query<(Entity, &mut EncounterState)>, mut world: Access) {
    for (fight, mut field) in &mut fields {
        Turn::new(fight, &mut field, &mut world).play();
    }
}

fn conclude(mut fields: Query<(Entity, &mut EncounterState, &mut Fight)>, mut world: Access) {
    for (entity, mut field, mut fight) in &mut fields {
        if !field.state.commands.is_empty() {
            orders::obey(entity, &mut field, &mut fight, &mut world);
        }
        let mut turn = Turn::new(entity, &mut field, &mut world);
        turn.update_slowed_attacks();
        if turn.state.ending.is_none()
            && let Some(verdict) = turn.verdict()
        {
            turn.end(verdict);
            // Nothing that is still on its way may change the result.
            fight.timeline.cancel_tasks();
        }
        turn.state.wake_tick = turn.next_tick(&fight.timeline);
    }
}

impl Turn<'_, '_, '_> {
    #[inline]
    fn verdict(&self) -> Option<Verdict> {
        if self.state.declared_verdict.is_some() {
            return self.state.declared_verdict;
        }
        let level = &self.scenario.level;
        let won = self.state.enemy_count == 0
            && self.all_waves_arrived()
            && !level.practice
            && !level.survive;
        match (self.state.fighters.first()?.is_alive(), won) {
            (false, true) => Some(Verdict::Draw),
            (false, false) => Some(Verdict::Defeat),
            (true, true) => Some(Verdict::Victory),
            _ if (level.practice && self.state.shown) || !self.is_due(level.time_limit) => None,
            _ if level.survive => Some(Verdict::Victory),
            _ => Some(Verdict::Timeout),
        }
    }

    fn end(&mut self, verdict: Verdict) {
        let mut hash = Fnv::default();
        let (mut hero, mut enemies) = (Pool::default(), Pool::default());
        for (slot, fighter) in self.state.fighters.iter_mut().enumerate() {
            (fighter.walk, fighter.drawing, fighter.blocking) = default();
            let Ok((health, shield)) = self.world.vitals.get(fighter.entity) else {
                continue;
            };
            let shield = shield.map(|shield| shield.pool).unwrap_or_default();
            for number in [
                fighter.position.x,
                fighter.position.y,
                health.current,
                shield.current,
            ] {
                hash.write(&number.to_le_bytes());
            }
            let side = match slot {
                _ if !fighter.is_alive() => continue,
                0 => &mut hero,
                _ if fighter.team != HERO_TEAM
                    && !self.scenario[fighter.blueprint].actor.scenery =>
                {
                    &mut enemies
                }
                _ => continue,
            };
            side.current += health.current + shield.current;
            side.max += health.max + shield.max;
        }
        hash.write(&self.state.now.to_le_bytes());
        hash.write(&self.state.dice.roll_uniform().to_le_bytes());
        self.clear_the_air();
        self.state.ending = Some(Ending {
            verdict,
            seconds: self.state.now,
            hero_left: hero.fraction(),
            enemies_left: enemies.fraction(),
            hash: hash.finish(),
        });
    }

    /// Nothing happens in a tick before this one, so a fight that nobody watches skips to it.
    #[inline]
    fn next_tick(&mut self, timeline: &Timeline) -> u64 {
        let state = &mut *self.state;
        let next = state.tick.map_or(0, |tick| tick + 1);
        let busy = state.moving
            || !state.zones.is_empty()
            || !state.projectiles.is_empty()
            || !state.bursts.is_empty();
        if core::mem::take(&mut state.needs_next_tick)
            || busy
            || state.shown
            || state.input.needs_every_tick()
        {
            return next;
        }
        let minds = state
            .fighters
            .iter()
            .map(|fighter| fighter.ai.decide_at.min(fighter.ai.timers_at));
        let others = [timeline.next_due(), state.progress.next_at]
            .into_iter()
            .flatten();
        let soonest = minds
            .chain(others)
            .fold(self.scenario.level.time_limit, f64::min);
        // Waking a tick early does no harm, so this errs on that side.
        next.max(((soonest - 2.0 * Timeline::INSTANT) / state.step + 1.0) as u64)
    }
}
