//! The lasting sources of modifiers and triggers: a combatant's traits and its items.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Bonus;
use crate::{rules::Symbol, stats::Modifier};

/// A combatant's innate stats, modifiers, triggers and tags.
///
/// On a [`Fight`](super::Fight) entity, `triggers` receive the events of the whole fight.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Clone, Debug, Default, Serialize, Deserialize)]
#[component(summary_tick)]
#[serde(default)]
pub struct Traits {
    /// The base values of named stats.
    pub stats: BTreeMap<Symbol, f64>,
    /// The modifiers that always apply, such as resistances and derived stats.
    pub modifiers: Vec<Modifier>,
    /// The triggers that the combatant always has.
    pub triggers: Vec<Bonus>,
    /// Names by which selectors and conditions find the combatant.
    pub tags: Vec<Symbol>,
}

/// An item, talent or aura: a removable source of modifiers and triggers.
#[derive(Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
pub struct Gear {
    /// The name shown in breakdowns and traces.
    pub name: Arc<str>,
    /// The slot, which holds one item at a time. Any name is a slot; by default the item's `name`.
    pub slot: Option<Symbol>,
    /// The modifiers that apply while the item is equipped.
    pub modifiers: Vec<Modifier>,
    /// The triggers that the wearer has while the item is equipped.
    pub triggers: Vec<Bonus>,
    /// The set bonuses that the item counts toward.
    pub sets: Vec<SetBonus>,
}

impl Gear {
    /// Creates an item called `name` for `slot`, without effects.
    pub fn new(name: &str, slot: impl Into<Symbol>) -> Self {
        Self {
            name: name.into(),
            slot: Some(slot.into()),
            ..default()
        }
    }

    /// Adds `modifier` to the item.
    pub fn with_modifier(mut self, modifier: Modifier) -> Self {
        self.modifiers.push(modifier);
        self
    }

    /// Adds `trigger` to the item.
    pub fn with_trigger(mut self, trigger: Bonus) -> Self {
        self.triggers.push(trigger);
        self
    }

    /// Makes the item count toward `set`.
    pub fn with_set(mut self, set: SetBonus) -> Self {
        self.sets.push(set);
        self
    }

    /// Returns the slot that the item occupies.
    pub fn get_slot(&self) -> Symbol {
        self.slot.unwrap_or_else(|| (*self.name).into())
    }
}

/// Modifiers and triggers that apply once while enough items list an equal set bonus.
#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
pub struct SetBonus {
    /// The name shown in breakdowns and traces.
    pub name: Arc<str>,
    /// The number of equipped items that the bonus requires.
    #[reflect(@1.0..=100.0_f64)]
    pub pieces: u32,
    /// The modifiers that apply while the set is complete.
    pub modifiers: Vec<Modifier>,
    /// The triggers that the wearer has while the set is complete.
    pub triggers: Vec<Bonus>,
}

impl Default for SetBonus {
    fn default() -> Self {
        Self {
            name: default(),
            pieces: 2,
            modifiers: Vec::new(),
            triggers: Vec::new(),
        }
    }
}

/// A combatant's items, by slot. See [`CombatCommands::equip`](super::CombatCommands::equip).
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Clone, Debug, Default, Serialize, Deserialize)]
#[component(summary_tick)]
pub struct Equipped(BTreeMap<Symbol, Arc<Gear>>);

impl Equipped {
    /// Puts `gear` in its slot, and returns the item that it replaces.
    pub fn insert(&mut self, gear: impl Into<Arc<Gear>>) -> Option<Arc<Gear>> {
        let gear = gear.into();
        self.0.insert(gear.get_slot(), gear)
    }

    /// Empties `slot`, and returns the item that was in it.
    pub fn remove(&mut self, slot: impl Into<Symbol>) -> Option<Arc<Gear>> {
        self.0.remove(&slot.into())
    }

    /// Returns the item in `slot`.
    pub fn get(&self, slot: impl Into<Symbol>) -> Option<&Arc<Gear>> {
        self.0.get(&slot.into())
    }

    /// Iterates over the slots and their items, in the order of the slots' names.
    pub fn iter(&self) -> impl Iterator<Item = (Symbol, &Arc<Gear>)> {
        self.0.iter().map(|(&slot, gear)| (slot, gear))
    }

    /// Returns the set bonuses that have enough pieces equipped.
    pub fn list_complete_sets(&self) -> Vec<&SetBonus> {
        let mut complete = Vec::new();
        for set in self.0.values().flat_map(|gear| &gear.sets) {
            let pieces = self.0.values().filter(|gear| gear.sets.contains(set));
            if !complete.contains(&set) && pieces.count() >= set.pieces as usize {
                complete.push(set);
            }
        }
        complete
    }
}

impl<G: Into<Arc<Gear>>> FromIterator<G> for Equipped {
    fn from_iter<I: IntoIterator<Item = G>>(items: I) -> Self {
        let items = items.into_iter().map(Into::into);
        Self(
            items
                .map(|gear: Arc<Gear>| (gear.get_slot(), gear))
                .collect(),
        )
    }
}
