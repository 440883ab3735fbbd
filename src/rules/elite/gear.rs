//! The six equipment slots, and the stats that they give.

use bevy::reflect::{Reflect, std_traits::ReflectDefault};
use serde::{Deserialize, Serialize};

use super::{DamageKind, Enchantments, Weapon};

const VANILLA_THORNS: u32 = 3;

/// The durability that a block may cost a shield.
pub const SHIELD_WEAR: u32 = 5;

/// Returns the chance that a block costs durability, for a shield's level of `unbreaking`.
pub fn compute_shield_wear_chance(unbreaking: u8) -> f64 {
    1.0 / (f64::from(unbreaking) + 1.0)
}

/// The material of a piece of armor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum ArmorMaterial {
    #[default]
    Leather,
    Gold,
    Copper,
    Chainmail,
    Iron,
    Turtle,
    Diamond,
    Netherite,
}

/// A helmet, chestplate, leggings or boots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[serde(default)]
pub struct ArmorPiece {
    /// The material, which sets a plain item's level.
    pub material: ArmorMaterial,
    /// The Elite item level, or `None` for a plain item.
    #[reflect(@0.0..=10000.0_f64)]
    pub level: Option<u32>,
    /// The piece's enchantments.
    pub enchantments: Enchantments,
}

impl ArmorPiece {
    /// Returns the level that counts for defense. An Elite piece has at least its material's tier.
    pub fn get_effective_level(&self) -> u32 {
        let (plain, elite_tier) = match self.material {
            ArmorMaterial::Leather => (1, 3),
            ArmorMaterial::Gold | ArmorMaterial::Copper => (2, 3),
            ArmorMaterial::Chainmail => (3, 5),
            ArmorMaterial::Iron => (4, 6),
            ArmorMaterial::Turtle => (4, 3),
            ArmorMaterial::Diamond => (5, 7),
            ArmorMaterial::Netherite => (7, 8),
        };
        self.level.map_or(plain, |level| level.max(elite_tier))
    }
}

/// The six slots. As a component it keeps [`GearScore`], [`GearBonuses`] and [`Weapon`] up to date.
#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
pub struct Equipment {
    /// Helmet, chestplate, leggings and boots.
    pub armor: [Option<ArmorPiece>; 4],
    /// The weapon.
    pub main_hand: Weapon,
    /// The enchantments of the off-hand item.
    pub off_hand: Enchantments,
}

impl Default for Equipment {
    fn default() -> Self {
        Self {
            armor: [None; 4],
            main_hand: Weapon::FIST,
            off_hand: Enchantments::NONE,
        }
    }
}

impl Equipment {
    /// Returns the gear score against each kind of damage.
    pub fn compute_gear_score(&self) -> GearScore {
        use DamageKind::{Explosion, Fire, Melee, Other, Projectile};
        let levels = self.iter_armor().map(ArmorPiece::get_effective_level);
        let armor: f64 = levels.map(f64::from).sum();
        GearScore([Melee, Projectile, Explosion, Fire, Other].map(|kind| {
            let slots = self.iter_enchantments();
            let enchanted: f64 = slots.map(|slot| slot.compute_protection(kind)).sum();
            (armor + enchanted) / 4.0
        }))
    }

    /// Returns the sums of the offensive enchantments.
    pub fn sum_bonuses(&self) -> GearBonuses {
        let extra_thorns = |piece: &ArmorPiece| {
            u32::from(piece.enchantments.thorns).saturating_sub(VANILLA_THORNS)
        };
        let slots = || self.iter_enchantments();
        GearBonuses {
            damage_levels: slots().map(Enchantments::sum_damage_levels).sum(),
            thorns_levels: self.iter_armor().map(extra_thorns).sum(),
            critical_chance: slots().map(|slot| slot.critical_chance).sum(),
        }
    }

    fn iter_armor(&self) -> impl Iterator<Item = &ArmorPiece> {
        self.armor.iter().flatten()
    }

    fn iter_enchantments(&self) -> impl Iterator<Item = &Enchantments> {
        let hands = [&self.main_hand.enchantments, &self.off_hand];
        self.iter_armor()
            .map(|piece| &piece.enchantments)
            .chain(hands)
    }
}

/// The defense of gear against each [`DamageKind`], on the scale of mob levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
pub struct GearScore([f64; 5]);

impl GearScore {
    /// Creates a gear score of `score` against every kind of damage.
    pub const fn new(score: f64) -> Self {
        Self([score; 5])
    }

    /// Returns the score against `kind`.
    #[inline]
    pub fn get(&self, kind: DamageKind) -> f64 {
        self.0[kind as usize]
    }
}

/// The offensive enchantments of all six slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
pub struct GearBonuses {
    /// Levels of Sharpness and Power.
    pub damage_levels: u32,
    /// Levels of Thorns above III on each piece of armor.
    pub thorns_levels: u32,
    /// The summed critical chance, before the rules' limit.
    pub critical_chance: f64,
}
