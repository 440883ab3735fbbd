//! An actor's MU stats.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use super::class::BuffAdjustments;
use crate::{
    combat::{
        Adjustments, Block, Chances, Defense, MuLevel, Offense, Rates, Regeneration, ShieldPiercing,
    },
    rules::{Amount, Attributes},
};

/// An actor's MU stats. A monster lists them, and a class computes them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct MuStats {
    /// Whether the actor is a player. Hits between two players follow the PvP rules.
    pub player: bool,
    /// The MU level and Master Level.
    pub level: MuLevel,
    /// The variables of the actor's formulas. Without `level`, `L` is the actor's level.
    pub attributes: Attributes,
    /// Maximum life, in MU points. With it, and no `adventurer`, the actor is on MU's scale.
    #[reflect(@1.0..=1e12_f64)]
    pub health: Option<f64>,
    /// Maximum SD.
    pub shield: Amount,
    /// Added to the fraction of each hit that SD absorbs, which is 0.9 by default.
    #[reflect(@0.0..=1.0_f64)]
    pub shield_share_increase: f64,
    /// Maximum mana.
    pub mana: Amount,
    /// Maximum AG.
    pub ag: Amount,
    /// The regeneration of mana, AG and SD.
    pub regeneration: Regeneration,
    /// Whether the actor drinks a potion when its mana is low.
    pub mana_potions: bool,
    /// Attack and defense rates. Unless both sides have them, a hit always lands.
    pub rates: Option<Rates>,
    /// The chances of critical, excellent, defense-ignoring and double hits.
    pub chances: Chances,
    /// The stats for the MU hits that the actor deals.
    pub offense: Offense,
    /// Replaces the physical range, in matched sword hits at the actor's Elite level.
    pub matched_damage: Option<[f64; 2]>,
    /// The stats for the MU hits that the actor takes.
    pub defense: Defense,
    /// The chances to block and parry.
    pub block: Option<Block>,
    /// The stats that bypass the target's SD.
    pub piercing: Option<ShieldPiercing>,
    /// The fraction of damage taken that the actor's items reflect.
    #[reflect(@0.0..=10.0_f64)]
    pub reflection: f64,
    /// The Resonance grade, which scales damage and defense.
    #[reflect(@0.0..=10.0_f64)]
    pub resonance: u32,
    /// The class balance multipliers.
    pub adjustments: Option<Adjustments>,
    /// Rows that replace `adjustments`, if that is set, as buffs begin and end.
    pub buff_adjustments: Option<BuffAdjustments>,
    /// The MU speed of physical skills. The attack interval is inversely proportional to it.
    #[reflect(@1.0..=5000.0_f64)]
    pub attack_speed: f64,
    /// The MU speed of spells. The casting interval is inversely proportional to it.
    #[reflect(@1.0..=5000.0_f64)]
    pub magic_speed: f64,
}

impl MuStats {
    /// The default attack speed and magic speed.
    pub const DEFAULT_SPEED: f64 = 100.0;
}

impl Default for MuStats {
    fn default() -> Self {
        Self {
            player: false,
            level: MuLevel::default(),
            attributes: Attributes::default(),
            health: None,
            shield: Amount::default(),
            shield_share_increase: 0.0,
            mana: Amount::default(),
            ag: Amount::default(),
            regeneration: Regeneration::default(),
            mana_potions: false,
            rates: None,
            chances: Chances::default(),
            offense: Offense::NEUTRAL,
            matched_damage: None,
            defense: Defense::NEUTRAL,
            block: None,
            piercing: None,
            reflection: 0.0,
            resonance: 0,
            adjustments: None,
            buff_adjustments: None,
            attack_speed: Self::DEFAULT_SPEED,
            magic_speed: Self::DEFAULT_SPEED,
        }
    }
}
