//! Item options, gear sets and dual-wielding factors.

use std::collections::BTreeMap;

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use super::{Figure, convert_name_to_id};
use crate::{combat::Bonus, rules::Amount};

/// A named stat modifier: an item option, a tree node or a class trait.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Perk {
    /// The perk's name on the character sheet.
    pub name: String,
    /// The amount added to each figure.
    pub add: BTreeMap<Figure, Amount>,
    /// The factor on each figure.
    pub times: BTreeMap<Figure, Amount>,
    /// The damage added to each skill, by skill name.
    pub skills: BTreeMap<String, Amount>,
    /// The triggers that the perk grants, once and unscaled. A tree node needs Master Level 1.
    pub triggers: Vec<Bonus>,
}

/// The options on all of a character's gear. Items list their figures at +15.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct GearSet {
    /// The gear set's display name.
    pub name: String,
    /// The description shown to the player.
    pub description: String,
    /// Other names for the gear set that player reports may use.
    pub aliases: Vec<String>,
    /// Options that count in full on each weapon, armor piece and pair of wings, such as luck.
    pub each_item: Vec<Perk>,
    /// The options of a weapon. With two weapons, the mean of both hands counts.
    pub weapon: Vec<Perk>,
    /// The options of each piece of armor.
    pub armor_piece: Vec<Perk>,
    /// The bonus for the whole set of armor.
    pub armor_set: Vec<Perk>,
    /// The options of the wings.
    pub wings: Vec<Perk>,
}

impl GearSet {
    /// Returns the gear set's key in results, such as `three_options`.
    pub fn to_id(&self) -> String {
        convert_name_to_id(&self.name)
    }
}

/// A class's dual-wielding factors.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Hands {
    /// The fraction of the damage range that each hand deals.
    #[reflect(@0.0..=1.0_f64)]
    pub each: f64,
    /// Replaces `each` when both weapons are the same item.
    #[reflect(@0.0..=1.0_f64)]
    pub each_of_twins: f64,
    /// The fraction of the left staff's rise that counts.
    #[reflect(@0.0..=1.0_f64)]
    pub left_rise: f64,
}

impl Default for Hands {
    fn default() -> Self {
        Self {
            each: 0.55,
            each_of_twins: 0.55,
            left_rise: 0.3,
        }
    }
}
