//! The parts of an actor that contain no other actor: mob settings, gear, triggers and AI.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use crate::combat::RaisedShield;
use crate::rules::elite::{DamageModifier, Enchantments, MobFamily};

/// The settings of an Elite mob.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct MobTraits {
    /// Whether the mob and its reinforcements use normalized combat.
    pub normalized: bool,
    /// Whether the mob counts as being at each player's level. Overrides `normalized`.
    pub scaled: bool,
    /// Whether the mob is a regional boss, which uses normalized combat by default.
    pub regional: bool,
    /// Whether the mob is a natural elite, which uses scaled combat by default.
    pub natural: bool,
    /// Decides whether Smite or Bane of Arthropods applies to the mob.
    pub family: MobFamily,
    /// The mob's weaknesses and resistances to weapons.
    pub damage_modifiers: Vec<DamageModifier>,
    /// Whether killing the mob gives XP. A summoned mob never does.
    pub gives_xp: bool,
}

impl Default for MobTraits {
    fn default() -> Self {
        Self {
            normalized: false,
            scaled: false,
            regional: false,
            natural: false,
            family: MobFamily::Other,
            damage_modifiers: Vec::new(),
            gives_xp: true,
        }
    }
}

/// One of the four armor slots.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Reflect,
)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum ArmorSlot {
    Helmet,
    Chestplate,
    Leggings,
    Boots,
}

/// An off-hand shield that can be raised to block.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Shield {
    /// The shield's durability points. Each block may cost 5.
    pub durability: u32,
    /// The shield's enchantments.
    pub enchantments: Enchantments,
}

impl Default for Shield {
    fn default() -> Self {
        Self {
            durability: RaisedShield::default().durability,
            enchantments: Enchantments::NONE,
        }
    }
}

/// When reinforcements spawn. A hit under 3 damage triggers neither `Once` nor `Hit`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub enum SummonTrigger {
    /// On the first hit taken.
    #[default]
    Once,
    /// On every hit taken.
    Hit,
    /// When the summoner first sees an enemy.
    CombatEnter,
    /// When the summoner dies.
    Death,
    /// Every 10 s of combat.
    Global,
}

/// An actor's AI settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Tactics {
    /// Whether the actor never attacks or chases.
    pub passive: bool,
    /// The detection range, in blocks. A boss that sees no enemy for 10 s heals fully.
    pub sight: f64,
    /// Between attacks, the actor retreats from any enemy within this many blocks.
    #[reflect(@0.0..=50.0_f64)]
    pub keep_away: f64,
    /// The chance that the actor notices a telegraphed attack, and avoids or blocks it.
    #[reflect(@0.0..=1.0_f64)]
    pub alertness: f64,
    /// The names of the abilities to use, highest priority first. Empty means all of them: buffs,
    /// then the longest cooldown first, then the last listed first.
    pub rotation: Vec<String>,
    /// The names of abilities to use in sequence, as for a combo, when no buff is due.
    pub cycle: Vec<String>,
}

impl Default for Tactics {
    fn default() -> Self {
        Self {
            passive: false,
            sight: 2000.0,
            keep_away: 0.0,
            alertness: 0.0,
            rotation: Vec::new(),
            cycle: Vec::new(),
        }
    }
}
