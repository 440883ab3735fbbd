//! The components that the stages read.

use bevy::{
    ecs::component::{Mutable, StorageType},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::{Charge, Contributions};
use crate::rules::{
    Attributes,
    elite::{
        EliteMob, EliteSkill, Equipment, GearBonuses, GearScore, Potions, Weapon,
        compute_combat_level,
    },
    mu::{Adjustments, Defense, Offense, Resonance, SoulBarrier},
};

/// The level of an MU character or monster. Its hits deal at least a tenth of the total level.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[serde(default)]
#[component(summary_tick)]
pub struct MuLevel {
    /// The base level.
    pub level: u32,
    /// The Master Level.
    pub master: u32,
}

impl MuLevel {
    /// Returns the base level plus the Master Level.
    #[inline]
    pub fn get_total(&self) -> u32 {
        self.level.saturating_add(self.master)
    }
}

/// The four rates of the hit roll. A hit cannot miss unless both sides have this component.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[serde(default)]
#[component(summary_tick)]
pub struct Rates {
    /// Attack rate when a monster is on either side.
    pub attack_pvm: f64,
    /// Defense rate when a monster is on either side.
    pub defense_pvm: f64,
    /// Attack rate between players.
    pub attack_pvp: f64,
    /// Defense rate between players.
    pub defense_pvp: f64,
}

impl Rates {
    /// Creates rates that use `attack` and `defense` against both monsters and players.
    pub const fn new(attack: f64, defense: f64) -> Self {
        Self {
            attack_pvm: attack,
            defense_pvm: defense,
            attack_pvp: attack,
            defense_pvp: defense,
        }
    }
}

/// The probabilities of the attacker's four quality rolls.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[serde(default)]
#[component(summary_tick)]
pub struct Chances {
    /// The chance of a critical hit.
    #[reflect(@0.0..=1.0_f64)]
    pub critical: f64,
    /// The chance of an excellent hit.
    #[reflect(@0.0..=1.0_f64)]
    pub excellent: f64,
    /// The chance to ignore defense.
    #[reflect(@0.0..=1.0_f64)]
    pub ignore_defense: f64,
    /// The chance of double damage.
    #[reflect(@0.0..=1.0_f64)]
    pub double: f64,
}

/// Reduces the share of the attacker's damage that the target's SD absorbs.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[serde(default)]
#[component(summary_tick)]
pub struct ShieldPiercing {
    /// The fraction subtracted from the 90% of a hit that SD absorbs.
    #[reflect(@0.0..=1.0_f64)]
    pub share_decrease: f64,
    /// The chance that a hit bypasses SD.
    #[reflect(@0.0..=1.0_f64)]
    pub bypass_chance: f64,
}

/// The target's passive block and parry chances.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[serde(default)]
#[component(summary_tick)]
pub struct Block {
    /// The chance that a shield cancels a hit.
    #[reflect(@0.0..=1.0_f64)]
    pub full: f64,
    /// The chance that a melee weapon cancels a physical hit.
    #[reflect(@0.0..=1.0_f64)]
    pub parry: f64,
    /// The chance to subtract ten times `shield_defense` from a hit.
    #[reflect(@0.0..=1.0_f64)]
    pub partial: f64,
    /// The shield's defense.
    pub shield_defense: f64,
}

/// The share of each hit that the target's items return to the attacker.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[component(summary_tick)]
pub struct DamageReflection(pub f64);

/// An Elite mob's level. Curve hits use the mob formula with it, and the player formula without.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component)]
#[require(EliteMob, Contributions)]
#[component(summary_tick)]
pub struct EliteLevel(pub u32);

/// A player's Armor level, which is compared with mob levels. It also enables the one-shot cap.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component)]
#[require(GearScore)]
#[component(summary_tick)]
pub struct ArmorSkill(pub u32);

/// A player's level in each of the ten weapon skills.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[require(Charge)]
#[component(summary_tick)]
pub struct WeaponSkills([u32; 10]);

impl WeaponSkills {
    /// Creates weapon skills that are all at `level`.
    pub const fn all(level: u32) -> Self {
        Self([level; 10])
    }

    /// Returns the level of the weapon `skill`, or 1 for Armor, which [`ArmorSkill`] stores.
    #[inline]
    pub fn get_level(&self, skill: EliteSkill) -> u32 {
        self.0.get(skill as usize).copied().unwrap_or(1)
    }

    /// Returns a copy with the weapon `skill` set to `level`.
    pub fn with(mut self, skill: EliteSkill, level: u32) -> Self {
        if let Some(slot) = self.0.get_mut(skill as usize) {
            *slot = level;
        }
        self
    }

    /// Returns the combat level for these weapon skills and `armor`.
    pub fn compute_combat_level(&self, armor: ArmorSkill) -> u32 {
        compute_combat_level(&self.0, armor.0)
    }
}

impl Default for WeaponSkills {
    fn default() -> Self {
        Self::all(1)
    }
}

/// A shield that the player raises actively. It cancels projectiles and reduces other hits by 80%.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[serde(default)]
pub struct RaisedShield {
    /// Whether the shield is currently raised.
    pub raised: bool,
    /// The remaining durability. A block can cost 5, and at 0 the shield is broken.
    pub durability: u32,
    /// The Unbreaking level `n`: one block in `n + 1` costs durability.
    pub unbreaking: u8,
}

impl Default for RaisedShield {
    fn default() -> Self {
        Self {
            raised: false,
            durability: 336,
            unbreaking: 0,
        }
    }
}

/// Implements `Component` for input types of `rules`, which keeps that module free of the ECS.
macro_rules! rule_components {
    ($($name:ty $(: $($required:ty),+)?;)+) => {
        $(impl Component for $name {
            const STORAGE_TYPE: StorageType = StorageType::Table;
            const HAS_SUMMARY_TICK: bool = true;
            type Mutability = Mutable;

            $(fn register_required_components(
                _: bevy::ecs::component::ComponentId,
                required: &mut bevy::ecs::component::RequiredComponentsRegistrator,
            ) {
                $(required.register_required::<$required>(Default::default);)+
            })?
        })+

        pub(super) fn register_rule_components(app: &mut App) {
            $(app.register_type::<$name>().register_type_data::<$name, ReflectComponent>();)+
        }
    };
}

rule_components! {
    Attributes;
    Offense;
    Defense;
    SoulBarrier;
    Resonance;
    Adjustments;
    EliteMob;
    Potions;
    GearScore;
    GearBonuses;
    Weapon;
    Equipment: GearScore, GearBonuses, Weapon;
}
