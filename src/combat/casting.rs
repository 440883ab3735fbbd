//! Skill use: costs, cooldowns, the attack timer and the combo.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Timeline;
use crate::{
    rules::{Symbol, mu::MuRules},
    stats::Pool,
};

const COMBO_SECONDS: f64 = 3.0;

/// A skill's role in the Dark Knight's combo of three skills within 3 s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize)]
pub enum ComboRole {
    /// The skill resets the combo.
    #[default]
    Breaker,
    /// The skill starts a combo.
    Opener,
    /// The skill can be the second of a combo.
    Link,
    /// The skill can be the second of a combo, or the third after a different skill.
    Finisher,
}

/// The costs and requirements of a skill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
pub struct SkillCost {
    /// The mana cost.
    pub mana: f64,
    /// The AG cost.
    pub ag: f64,
    /// The time before the skill can be used again, in seconds.
    pub cooldown: f64,
    /// The maximum distance to the target.
    pub range: f64,
    /// The skill's role in the combo.
    pub combo: ComboRole,
}

/// The inputs of one attempt to use a skill, for [`Caster::cast`].
#[derive(Clone, Copy, Debug)]
pub struct CastAttempt<'a> {
    /// The index of the skill among the caster's skills, which is the key of its cooldown.
    pub slot: usize,
    /// The costs and requirements of the skill.
    pub cost: &'a SkillCost,
    /// The distance to the target.
    pub distance: f64,
    /// The current [`Timeline`] time, in seconds.
    pub now: f64,
}

/// The result of a successful [`Caster::cast`]. The game then sends the skill's attacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cast {
    /// Whether the cast completes a combo.
    pub combo: bool,
}

/// The error of [`Caster::cast`]. A rejected cast costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, Reflect, Serialize, Deserialize)]
pub enum CastRefused {
    /// The previous attack has not finished.
    #[error("still attacking")]
    Busy,
    /// The skill is on cooldown.
    #[error("not ready yet")]
    Cooldown,
    /// The target is out of range.
    #[error("out of range")]
    Range,
    /// The caster has insufficient mana.
    #[error("not enough mana")]
    Mana,
    /// The caster has insufficient AG.
    #[error("not enough AG")]
    Ag,
    /// The pool with this name holds too little; see [`Pools::spend`](crate::stats::Pools::spend).
    #[error("not enough {0}")]
    Pool(Symbol),
}

/// A combatant's attack timer, cooldowns and combo.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
pub struct Caster {
    /// The [`Timeline`] time from which the caster can attack again, in seconds.
    pub ready_at: f64,
    cooldowns: SmallVec<[f64; 8]>,
    combo: Option<Combo>,
}

#[derive(Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
struct Combo {
    opened_at: f64,
    link: Option<usize>,
}

impl Caster {
    /// Returns whether the previous attack has finished at the time `now`.
    #[inline]
    pub fn is_ready(&self, now: f64) -> bool {
        self.ready_at <= now + Timeline::INSTANT
    }

    /// Returns the [`Timeline`] time at which the cooldown of the skill in `slot` ends.
    #[inline]
    pub fn get_cooldown_end(&self, slot: usize) -> f64 {
        self.cooldowns.get(slot).copied().unwrap_or(0.0)
    }

    /// Puts the skill in `slot` on cooldown until the [`Timeline`] time `time`.
    pub fn set_cooldown_end(&mut self, slot: usize, time: f64) {
        if self.cooldowns.len() <= slot {
            self.cooldowns.resize(slot + 1, 0.0);
        }
        self.cooldowns[slot] = time;
    }

    /// Returns the error that [`Self::cast`] would return for `attempt`, without changing any
    /// state.
    #[inline]
    pub fn check_cast(
        &self,
        attempt: &CastAttempt,
        mana: &Pool,
        ag: &Pool,
    ) -> Result<(), CastRefused> {
        let CastAttempt {
            slot,
            cost,
            distance,
            now,
        } = *attempt;
        if !self.is_ready(now) {
            Err(CastRefused::Busy)
        } else if self.get_cooldown_end(slot) > now + Timeline::INSTANT {
            Err(CastRefused::Cooldown)
        } else if mana.current < cost.mana {
            Err(CastRefused::Mana)
        } else if ag.current < cost.ag {
            Err(CastRefused::Ag)
        } else if distance > cost.range {
            Err(CastRefused::Range)
        } else {
            Ok(())
        }
    }

    /// Deducts the skill's costs from `mana` and `ag`, and blocks attacks for `interval` seconds.
    ///
    /// If the caster became ready within the last `tick` seconds, the interval starts at that time.
    /// No time is lost between ticks, so 5% more speed gives 5% more hits at any tick rate.
    #[inline]
    pub fn cast(
        &mut self,
        attempt: &CastAttempt,
        interval: f64,
        tick: f64,
        mana: &mut Pool,
        ag: &mut Pool,
    ) -> Result<Cast, CastRefused> {
        self.check_cast(attempt, mana, ag)?;
        let CastAttempt {
            slot, cost, now, ..
        } = *attempt;
        mana.current -= cost.mana;
        ag.current -= cost.ag;
        let started = if now - self.ready_at < tick + Timeline::INSTANT {
            self.ready_at
        } else {
            now
        };
        self.ready_at = started + interval;
        if cost.cooldown > 0.0 {
            self.set_cooldown_end(slot, started + cost.cooldown);
        }
        Ok(Cast {
            combo: self.advance_combo(slot, cost.combo, now),
        })
    }

    #[inline]
    fn advance_combo(&mut self, slot: usize, role: ComboRole, now: f64) -> bool {
        let open = self
            .combo
            .take()
            .filter(|combo| now - combo.opened_at <= COMBO_SECONDS);
        match (role, open) {
            (ComboRole::Opener, _) => {
                self.combo = Some(Combo {
                    opened_at: now,
                    link: None,
                })
            }
            (ComboRole::Link | ComboRole::Finisher, Some(combo @ Combo { link: None, .. })) => {
                self.combo = Some(Combo {
                    link: Some(slot),
                    ..combo
                });
            }
            (
                ComboRole::Finisher,
                Some(Combo {
                    link: Some(link), ..
                }),
            ) => return link != slot,
            _ => {}
        }
        false
    }
}

/// An unlimited supply of large mana potions. Each restores 30%, with a cooldown of 0.5 s.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
pub struct ManaPotions {
    ready_at: f64,
}

impl ManaPotions {
    /// Uses a potion if `mana` is below the threshold in `rules` and the cooldown has ended at
    /// `now`.
    #[inline]
    pub fn use_potion_if_mana_low(&mut self, mana: &mut Pool, now: f64, rules: &MuRules) {
        if mana.current < mana.max * rules.mana_potion_below
            && self.ready_at <= now + Timeline::INSTANT
        {
            mana.restore(mana.max * 0.3);
            self.ready_at = now + 0.5;
        }
    }
}
