//! A game's own events, conditions and effects for triggers.

use std::collections::BTreeMap;

use bevy::{ecs::system::SystemId, prelude::*};

use super::{Bonus, Effect, EffectFired, Trigger};
use crate::{rules::Symbol, stats::Condition};

/// The part of a trigger that a registered name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExtensionKind {
    /// A [`Trigger::Custom`].
    Event,
    /// A [`Condition::Custom`], which formulas can also read as a variable.
    Condition,
    /// An [`Effect::Custom`].
    Effect,
}

/// The custom events, conditions and effects that [`CombatAppExt`](super::CombatAppExt) has registered.
#[derive(Resource, Default)]
pub struct TriggerRegistry {
    pub(super) events: Vec<Symbol>,
    pub(super) conditions: BTreeMap<Symbol, Box<dyn Fn(EntityRef) -> f64 + Send + Sync>>,
    pub(super) effects: BTreeMap<Symbol, SystemId<In<EffectFired>>>,
}

impl TriggerRegistry {
    /// Iterates over the registered names.
    pub fn iter(&self) -> impl Iterator<Item = (ExtensionKind, Symbol)> {
        let events = self.events.iter().map(|&name| (ExtensionKind::Event, name));
        let conditions = self
            .conditions
            .keys()
            .map(|&name| (ExtensionKind::Condition, name));
        events.chain(conditions).chain(
            self.effects
                .keys()
                .map(|&name| (ExtensionKind::Effect, name)),
        )
    }

    /// Lists the custom names that `trigger` itself uses and that are not registered.
    pub fn list_unknown_names(&self, trigger: &Bonus) -> Vec<(ExtensionKind, Symbol)> {
        let mut names = Vec::new();
        if let Trigger::Custom(name) = trigger.on {
            names.push((ExtensionKind::Event, name));
        }
        for condition in &trigger.when {
            condition.visit_all(&mut |condition| {
                if let Condition::Custom(name) = *condition {
                    names.push((ExtensionKind::Condition, name));
                }
            });
        }
        for effect in &trigger.effects {
            if let Effect::Custom(custom) = effect {
                names.push((ExtensionKind::Effect, custom.name.as_str().into()));
            }
        }
        names.retain(|&used| self.iter().all(|known| known != used));
        names
    }
}
