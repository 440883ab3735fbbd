//! A combatant's active bonuses, with their stacks and cooldowns.

use std::sync::Arc;

use bevy::{ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};

use super::{BonusKind, Cooldown, Stacking, Trigger};
use crate::{
    combat::{
        Bonus,
        clock::{INSTANT, is_due},
    },
    rules::elite::{EliteSkill, compute_cooldown, compute_proc_chance},
};

/// A combatant's active bonuses: at most three for each skill, and any number without one.
///
/// It also holds the cooldowns, stacks and timers of the triggers from traits, items and statuses.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[component(summary_tick)]
pub struct Bonuses {
    #[entities]
    pub(in crate::combat) slots: Vec<BonusSlot>,
    pub(in crate::combat) last_block: Option<f64>,
}

/// The error of [`Bonuses::activate`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BonusRefused {
    /// The owner's level in the skill is below the bonus's unlock level.
    #[error("the bonus requires {0} level {1}")]
    Locked(EliteSkill, u32),
    /// [`Bonuses::PER_SKILL`] bonuses of the skill are already active.
    #[error("only {max} {0} bonuses can be active at once", max = Bonuses::PER_SKILL)]
    Full(EliteSkill),
    /// A bonus with the same name, or an equal unnamed bonus, is already active.
    #[error("a bonus with the same name is already active")]
    Duplicate,
}

impl Bonuses {
    /// The maximum number of active bonuses per skill.
    pub const PER_SKILL: usize = 3;

    /// Activates `bonus`. `skill_level` is the owner's level in the bonus's skill.
    pub fn activate(
        &mut self,
        bonus: impl Into<Arc<Bonus>>,
        skill_level: u32,
    ) -> Result<(), BonusRefused> {
        let bonus = bonus.into();
        let is_duplicate = |slot: &BonusSlot| {
            slot.bonus.name == bonus.name && (!bonus.name.is_empty() || slot.bonus == bonus)
        };
        if self.iter().any(is_duplicate) {
            return Err(BonusRefused::Duplicate);
        }
        if let Some(skill) = bonus.skill {
            if skill_level < bonus.unlock {
                return Err(BonusRefused::Locked(skill, bonus.unlock));
            }
            if self
                .iter()
                .filter(|slot| slot.bonus.skill == Some(skill))
                .count()
                >= Self::PER_SKILL
            {
                return Err(BonusRefused::Full(skill));
            }
        }
        self.slots.push(BonusSlot::new(bonus, None));
        // Armor bonuses apply before weapon bonuses; the stable sort keeps activation order.
        self.slots.sort_by_key(|slot| {
            (
                slot.origin.is_some(),
                slot.bonus.skill != Some(EliteSkill::Armor),
            )
        });
        Ok(())
    }

    /// Deactivates the bonus named `name`.
    pub fn deactivate(&mut self, name: &str) {
        self.slots
            .retain(|slot| slot.origin.is_some() || slot.bonus.name != name);
    }

    /// Copies the cooldown and stacks of each bonus that has the same name in `previous`.
    #[cfg(feature = "levels")]
    pub(crate) fn inherit_state(&mut self, mut previous: Self) {
        self.last_block = previous.last_block;
        for slot in &mut self.slots {
            let is_same =
                |old: &BonusSlot| old.origin.is_none() && old.bonus.name == slot.bonus.name;
            if let Some(index) = previous.slots.iter().position(is_same) {
                let bonus = slot.bonus.clone();
                *slot = BonusSlot {
                    bonus,
                    ..previous.slots.remove(index)
                };
            }
        }
        self.slots.extend(
            previous
                .slots
                .into_iter()
                .filter(|old| old.origin.is_some()),
        );
    }

    /// Iterates over the active bonuses in application order.
    pub fn iter(&self) -> impl Iterator<Item = &BonusSlot> {
        self.slots.iter().filter(|slot| slot.origin.is_none())
    }
}

/// Identifies a trigger that a trait, item, set or status grants.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Reflect, Serialize, Deserialize)]
pub(in crate::combat) struct Origin {
    pub name: Arc<str>,
    /// Distinguishes the triggers whose sources have the same `name`.
    pub index: u32,
}

/// One active bonus or trigger, with its cooldown and stacks.
#[derive(MapEntities, Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
pub struct BonusSlot {
    /// The bonus's definition.
    pub bonus: Arc<Bonus>,
    /// The combat time from which the bonus can fire again, in seconds.
    pub ready_at: f64,
    stacks: u32,
    stacked_at: f64,
    #[entities]
    stacked_on: Option<Entity>,
    /// `None` for a bonus from [`Bonuses::activate`].
    pub(in crate::combat) origin: Option<Origin>,
    /// The source of the status that grants the trigger.
    #[entities]
    pub(in crate::combat) source: Option<Entity>,
    pub(super) timer: Timer,
}

#[derive(Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
pub(super) enum Timer {
    Unset,
    DueAt(f64),
    Finished,
}

impl BonusSlot {
    pub(in crate::combat) fn new(bonus: Arc<Bonus>, origin: Option<Origin>) -> Self {
        Self {
            bonus,
            ready_at: 0.0,
            stacks: 0,
            stacked_at: 0.0,
            stacked_on: None,
            origin,
            source: None,
            timer: Timer::Unset,
        }
    }

    /// Returns the bonus's name, or else that of the item or status that grants it.
    #[inline]
    pub fn name(&self) -> &str {
        match &self.origin {
            Some(origin) if self.bonus.name.is_empty() => &origin.name,
            _ => &self.bonus.name,
        }
    }

    /// Returns the stack count at the combat time `now`.
    #[inline]
    pub fn count_stacks(&self, now: f64) -> u32 {
        let BonusKind::Stacking(stacking) = self.bonus.kind else {
            return 0;
        };
        let idle = now - self.stacked_at + INSTANT;
        if idle < stacking.seconds {
            self.stacks
        } else if stacking.lose_one {
            self.stacks.saturating_sub((idle / stacking.seconds) as u32)
        } else {
            0
        }
    }

    /// Adds a stack, and returns the stack count before it.
    #[inline]
    fn add_stack(&mut self, stacking: &Stacking, opponent: Option<Entity>, now: f64) -> u32 {
        let has_switched = core::mem::replace(&mut self.stacked_on, opponent) != opponent;
        let held = if stacking.same_target && has_switched {
            0
        } else {
            self.count_stacks(now)
        };
        (self.stacks, self.stacked_at) = (held.saturating_add(1).min(stacking.max), now);
        held
    }

    #[inline]
    pub(in crate::combat) fn stacks_per_kill(&self) -> bool {
        matches!(
            self.bonus.kind,
            BonusKind::Stacking(Stacking { per_kill: true, .. })
        )
    }

    pub(in crate::combat) fn count_kill(&mut self, victim: Option<Entity>, now: f64) {
        if let BonusKind::Stacking(stacking) = self.bonus.kind {
            self.add_stack(&stacking, victim, now);
        }
    }

    /// Returns `level` if `L` in the slot's formulas is the skill level, instead of the owner's.
    #[inline]
    pub(in crate::combat) fn get_formula_level(&self, level: u32) -> Option<u32> {
        (self.origin.is_none() || self.bonus.skill.is_some()).then_some(level)
    }

    #[inline]
    pub(in crate::combat) fn has_timer(&self) -> bool {
        matches!(self.bonus.on, Trigger::After(_) | Trigger::Every(_))
    }

    /// Spends the slot's chance, stack or cooldown. Returns how many times the effects count, and
    /// whether the slot has changed.
    #[inline(always)]
    pub(super) fn activate(
        &mut self,
        level: u32,
        opponent: Option<Entity>,
        now: f64,
        roll_chance: impl FnOnce(&str, f64) -> bool,
    ) -> (u32, bool) {
        match self.bonus.kind {
            BonusKind::Passive | BonusKind::Conditional => (1, false),
            BonusKind::Proc(proc) => {
                let chance = compute_proc_chance(proc.chance, level).min(proc.at_most);
                let has_fired = roll_chance(self.name(), chance);
                let has_gap = has_fired && proc.gap > 0.0;
                if has_gap {
                    self.ready_at = now + proc.gap;
                }
                (has_fired.into(), has_gap)
            }
            BonusKind::Stacking(Stacking { per_kill: true, .. }) => (self.count_stacks(now), false),
            BonusKind::Stacking(stacking) => (self.add_stack(&stacking, opponent, now), true),
            BonusKind::Cooldown(Cooldown { seconds, fixed }) => {
                self.ready_at = now
                    + if fixed {
                        seconds
                    } else {
                        compute_cooldown(seconds, level)
                    };
                (1, true)
            }
        }
    }

    /// Starts or advances the timer of an `After` or `Every` trigger. Returns whether it is due at
    /// `now`, and the time at which it is due next.
    pub(super) fn advance_timer(&mut self, now: f64) -> (bool, Option<f64>) {
        let (seconds, repeats) = match self.bonus.on {
            Trigger::After(seconds) => (seconds.max(0.0), false),
            Trigger::Every(seconds) => (seconds.max(0.05), true),
            _ => return (false, None),
        };
        let due = match self.timer {
            Timer::Unset => now + seconds,
            Timer::DueAt(due) => due,
            Timer::Finished => return (false, None),
        };
        let is_elapsed = is_due(due, now);
        let next = match is_elapsed {
            false => Some(due),
            true if is_due(due + seconds, now) => repeats.then_some(now + seconds),
            true => repeats.then_some(due + seconds),
        };
        self.timer = next.map_or(Timer::Finished, Timer::DueAt);
        (is_elapsed, next)
    }

    /// Limits the times left from another clock to what they can be at `now`.
    pub(super) fn limit_times(&mut self, now: f64) {
        let wait = match self.bonus.kind {
            BonusKind::Proc(proc) => proc.gap,
            BonusKind::Cooldown(cooldown) => cooldown.seconds.max(1.0).ceil(),
            _ => 0.0,
        };
        (self.ready_at, self.stacked_at) =
            (self.ready_at.min(now + wait), self.stacked_at.min(now));
        if let (Timer::DueAt(due), Trigger::After(seconds) | Trigger::Every(seconds)) =
            (&mut self.timer, self.bonus.on)
        {
            *due = due.min(now + seconds.max(0.05));
        }
    }
}
