//! The queries that a rule can make about a value and its ancestors.
//!
//! A query returns `None` if the result is unknown: a table entry has no level, and an ability's
//! entry has no actor.

use std::any::Any;

use crate::combat::{Bonus, Effect, Status};
use crate::content::document::{Path, SourceMap, Step};
use crate::content::validate::capabilities::{Capabilities, Stage};
use crate::content::{Ability, Actor, Level, MuStats, SkillDamage, Summon};

/// A value, linked to its parent.
pub(super) struct Frame<'a> {
    pub value: &'a dyn Any,
    /// The field that holds it, directly or in a list, map, option or variant.
    pub field: &'a str,
    pub path: &'a Path,
    pub parent: Option<&'a Frame<'a>>,
}

/// An actor's role in a level.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub is_hero: bool,
    /// The union over all opponents. Unknown in a practice level, where the player adds fighters.
    pub opponents: Option<Capabilities>,
}

/// A level, with properties of its actors as a whole.
#[derive(Clone, Copy)]
pub(super) struct LevelSummary<'a> {
    pub level: &'a Level,
    /// Whether two players can fight each other.
    pub has_pvp: bool,
    /// Whether one of the players in such a fight has no SD.
    pub has_classic_pvp: bool,
    /// Whether the level has actors on both MU's scale and Elite's.
    pub mixes_scales: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub frame: &'a Frame<'a>,
    pub origins: &'a SourceMap,
    pub custom_effects: Option<&'a [String]>,
    pub summary: Option<LevelSummary<'a>>,
    pub placement: Option<Placement>,
    pub stage: Option<&'a Stage<'a>>,
}

impl<'a> Context<'a> {
    /// Returns the nearest frame of a `T`, searching outward as far as the enclosing actor.
    fn find_frame<T: Any>(&self) -> Option<&'a Frame<'a>> {
        let outward = |frame: &&'a Frame<'a>| frame.parent.filter(|_| !frame.value.is::<Actor>());
        std::iter::successors(Some(self.frame), outward).find(|frame| frame.value.is::<T>())
    }

    /// Returns the value or its nearest ancestor that is a `T`, within the enclosing actor.
    pub fn find<T: Any>(&self) -> Option<&'a T> {
        self.find_frame::<T>()?.value.downcast_ref()
    }

    pub fn is_inside<T: Any>(&self) -> bool {
        self.find_frame::<T>().is_some()
    }

    /// Whether one of `fields` holds the nearest `T`.
    pub fn is_held_by<T: Any>(&self, fields: &[&str]) -> Option<bool> {
        let field = self.find_frame::<T>()?.field;
        (!field.is_empty()).then(|| fields.contains(&field))
    }

    /// Whether the nearest `T` is the first item of its list.
    pub fn is_first<T: Any>(&self) -> Option<bool> {
        Some(*self.find_frame::<T>()?.path.0.last()? == Step::Index(0))
    }

    /// Whether the designer wrote `field` of the actor's `character`.
    pub fn is_character_field_written(&self, field: &str) -> Option<bool> {
        let path = self.find_frame::<Actor>()?.path.with_field("character");
        Some(self.origins.is_written(&path.with_field(field)))
    }

    pub fn get_level(&self) -> Option<&'a Level> {
        Some(self.summary?.level)
    }

    /// Returns the enclosing actor, with its class expanded.
    pub fn get_actor(&self) -> Option<&'a Actor> {
        Some(self.stage?.actor)
    }

    pub fn get_mu_stats(&self) -> Option<&'a MuStats> {
        self.get_actor()?.mu.as_ref()
    }

    pub fn is_class(&self) -> Option<bool> {
        Some(self.find::<Actor>()?.character.is_some())
    }

    pub fn is_hero(&self) -> Option<bool> {
        Some(self.placement?.is_hero)
    }

    pub fn has_opponent_with(&self, required: Capabilities) -> Option<bool> {
        Some(self.placement?.opponents?.intersects(required))
    }

    /// Whether the actor gets the level of the one that summons it.
    pub fn inherits_level(&self) -> Option<bool> {
        // An entry has no parent.
        let parent = self.find_frame::<Actor>()?.parent?.value;
        Some((parent.downcast_ref::<Summon>()).is_some_and(|summon| summon.inherit_level))
    }

    /// Whether the value's subject has any of `required`. The subject is a status's possible
    /// bearers, the strike that has its own `offense`, or otherwise the actor.
    pub fn has_capabilities(&self, required: Capabilities) -> Option<bool> {
        if self.is_inside::<Status>() && !self.is_own_status()? {
            let is_shared = self.is_held_by::<Status>(&["gains"])?;
            return if is_shared {
                None
            } else {
                self.has_opponent_with(required)
            };
        }
        if self.is_inside::<SkillDamage>() {
            return Some(Capabilities::from_strike(self.find()?, false).intersects(required));
        }
        self.has_actor_with(required)
    }

    pub fn has_actor_with(&self, required: Capabilities) -> Option<bool> {
        Some(self.stage?.capabilities.intersects(required))
    }

    /// Whether only the actor itself gets the status.
    pub fn is_own_status(&self) -> Option<bool> {
        let frame = self.find_frame::<Status>()?;
        let outer = Self {
            frame: frame.parent?,
            ..*self
        };
        let effect = outer.frame.value.downcast_ref::<Effect>();
        let is_gained = matches!(effect, Some(Effect::Gain(_)));
        let is_selected = outer
            .find::<Bonus>()
            .is_some_and(|bonus| bonus.target.is_some());
        Some(match frame.field {
            // The recipient depends on a selector, or on the bearer of another status.
            _ if (is_selected && !is_gained) || outer.is_inside::<Status>() => return None,
            "statuses" => true,
            "gains" => !self.find::<Ability>()?.party,
            _ => is_gained,
        })
    }
}
