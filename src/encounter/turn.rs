//! One fight's tick, with everything that it may touch.

use std::sync::Arc;

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    Announcement, AnnouncementKind, Blueprint, CastStarted, EncounterState, FighterIndex, Scenario,
    StrikeLanded, separation::Crowd, state::EncounterData,
};
use crate::{
    combat::{
        Ag, ApplyStatus, ArmorSkill, Attack, Capture, Charge, CombatRules, Equipment, Heal, Health,
        Mana, RaisedShield, ShieldDamage, Stats, Statuses, Timeline, WeaponSkills,
    },
    stats::Pools,
};

/// The combat components and messages that fights use.
#[derive(SystemParam)]
pub(super) struct Access<'w, 's> {
    pub commands: Commands<'w, 's>,
    pub attacks: MessageWriter<'w, Attack>,
    pub statuses: MessageWriter<'w, ApplyStatus>,
    pub heals: MessageWriter<'w, Heal>,
    pub began: MessageWriter<'w, CastStarted>,
    pub struck: MessageWriter<'w, StrikeLanded>,
    pub announcements: MessageWriter<'w, Announcement>,
    pub vitals: Query<'w, 's, (&'static mut Health, Option<&'static mut ShieldDamage>)>,
    pub pools: Query<'w, 's, (&'static mut Mana, &'static mut Ag)>,
    pub hands: Query<
        'w,
        's,
        (
            &'static mut Equipment,
            &'static mut Charge,
            Option<&'static mut RaisedShield>,
        ),
    >,
    pub skills: Query<'w, 's, (&'static WeaponSkills, &'static ArmorSkill)>,
    pub borne: Query<'w, 's, &'static Statuses>,
    pub slots: Query<'w, 's, &'static FighterIndex>,
    pub stats: Res<'w, Stats>,
    pub resources: Query<'w, 's, &'static mut Pools>,
    pub capture: Capture<'w, 's>,
    pub crowd: Local<'s, Crowd>,
    pub victims: Local<'s, Vec<(usize, f64)>>,
}

/// The rules of a fight are its methods, each file adding those of one concern.
pub(super) struct Turn<'a, 'w, 's> {
    pub fight: Entity,
    pub scenario: &'a Arc<Scenario>,
    pub state: &'a mut EncounterData,
    pub world: &'a mut Access<'w, 's>,
}

impl<'a, 'w, 's> Turn<'a, 'w, 's> {
    #[inline]
    pub fn new(
        fight: Entity,
        field: &'a mut EncounterState,
        world: &'a mut Access<'w, 's>,
    ) -> Self {
        Self {
            fight,
            scenario: &field.scenario,
            state: &mut field.state,
            world,
        }
    }

    /// Everything up to the attacks of this tick.
    pub fn play(&mut self) {
        if self.state.ending.is_some() {
            return self.move_fighters();
        }
        // Those who arrive now have no components before the next tick.
        if self.state.fighters.is_empty() {
            return self.begin();
        }
        self.move_fighters();
        let in_danger = !self.state.zones.is_empty() || !self.state.projectiles.is_empty();
        let glance = in_danger && self.state.tick.is_some_and(|tick| tick % 4 == 0);
        let steered = self.steer_hero();
        for slot in 0..self.state.fighters.len() {
            if self.is_due(self.state.fighters[slot].ai.timers_at) {
                self.do_chores(slot);
            }
            let fighter = &self.state.fighters[slot];
            let watchful =
                glance && fighter.is_alive() && self.blueprint(slot).actor.tactics.alertness > 0.0;
            if (watchful || self.is_due(fighter.ai.decide_at)) && !(steered && slot == 0) {
                self.think(slot);
            }
        }
        self.run_zones();
        self.fly_projectiles();
        self.run_bursts();
        self.send_waves();
    }

    #[inline]
    pub fn is_due(&self, moment: f64) -> bool {
        moment <= self.state.now + Timeline::INSTANT
    }

    #[inline]
    pub fn blueprint(&self, slot: usize) -> &'a Blueprint {
        &self.scenario[self.state.fighters[slot].blueprint]
    }

    #[inline]
    pub fn rules(&self) -> &'a CombatRules {
        &self.scenario.rules
    }

    #[inline]
    pub fn slot_of(&self, entity: Entity) -> Option<usize> {
        self.world.slots.get(entity).ok().map(|slot| slot.0)
    }

    pub fn announce(&mut self, kind: AnnouncementKind, text: &str) {
        if self.state.shown {
            self.world.announcements.write(Announcement {
                kind,
                text: text.into(),
            });
        }
    }
}
