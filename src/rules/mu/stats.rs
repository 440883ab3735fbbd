//! The inputs of a rolled hit.

use bevy::reflect::{Reflect, std_traits::ReflectDefault};
use serde::{Deserialize, Serialize};

/// Which of the attacker's damage ranges a skill reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize)]
pub enum DamageType {
    /// Weapon damage. Only this type is doubled by two weapons, or parried.
    #[default]
    Physical,
    /// Spell damage.
    Wizardry,
    /// The damage of the Summoner's books.
    Curse,
    /// The damage of the Fenrir's own attack.
    Fenrir,
}

/// What a skill adds to a rolled hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[serde(default)]
pub struct MuSkill {
    /// Selects the attacker's damage range.
    pub damage_type: DamageType,
    /// The listed damage plus tree nodes. The maximum is 1.5 times this value.
    pub damage: f64,
    /// Above 0, replaces the attacker's `skill_multiplier`.
    pub multiplier: f64,
    /// Damage added before defense, like the Rage Fighter's stat bonuses.
    pub flat_bonus: f64,
}

/// The attacker's stats for an MU hit. Multipliers are neutral at 1, and the other fields at 0.
#[derive(Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
pub struct Offense {
    /// Minimum and maximum physical damage.
    pub physical: [f64; 2],
    /// Minimum and maximum wizardry damage.
    pub wizardry: [f64; 2],
    /// Minimum and maximum curse damage.
    pub curse: [f64; 2],
    /// The minimum and maximum damage of the Fenrir's attack, which are equal.
    pub fenrir: f64,
    /// Multiplies the wizardry range: 1 plus the staff's rise.
    pub wizardry_multiplier: f64,
    /// Multiplies the curse range: 1 plus the book's rise.
    pub curse_multiplier: f64,
    /// Damage added to critical hits, and to excellent physical ones.
    pub critical_bonus: f64,
    /// Damage added to excellent hits.
    pub excellent_bonus: f64,
    /// Divides hits that are neither critical nor excellent; 1.5 for the Dark Raven.
    #[reflect(@1.0..=100.0_f64)]
    pub normal_hit_divisor: f64,
    /// Whether the attacker has two weapons, which double a physical hit before defense.
    pub two_weapons: bool,
    /// The fraction that a two-handed weapon adds to a physical hit after defense.
    pub two_handed_increase: f64,
    /// Damage added after defense, by the Greater Damage buff.
    pub greater_damage: f64,
    /// The fraction that Berserker adds to wizardry and curse hits.
    pub berserker: f64,
    /// The fraction of physical damage that Weakness removes from this attacker's hits.
    #[reflect(@0.0..=1.0_f64)]
    pub weakness: f64,
    /// Damage added to physical hits after defense.
    pub weapon_mastery: f64,
    /// Multiplies every hit, as wings do.
    pub damage_multiplier: f64,
    /// Multiplies hits made with a skill.
    pub skill_multiplier: f64,
    /// Whether the attacker rides a Dinorant, which multiplies hits without a skill by 1.3.
    pub dinorant: bool,
    /// Damage added after the skill multiplier.
    pub final_bonus: f64,
    /// Damage added after the skill multiplier, against players.
    pub pvp_bonus: f64,
    /// Damage added to the hit that completes a combo.
    pub combo_bonus: f64,
}

impl Offense {
    /// No damage and no modifiers.
    pub const NEUTRAL: Self = Self {
        physical: [0.0; 2],
        wizardry: [0.0; 2],
        curse: [0.0; 2],
        fenrir: 0.0,
        wizardry_multiplier: 1.0,
        curse_multiplier: 1.0,
        critical_bonus: 0.0,
        excellent_bonus: 0.0,
        normal_hit_divisor: 1.0,
        two_weapons: false,
        two_handed_increase: 0.0,
        greater_damage: 0.0,
        berserker: 0.0,
        weakness: 0.0,
        weapon_mastery: 0.0,
        damage_multiplier: 1.0,
        skill_multiplier: 1.0,
        dinorant: false,
        final_bonus: 0.0,
        pvp_bonus: 0.0,
        combo_bonus: 0.0,
    };

    /// Creates a neutral offense with physical damage from `min` to `max`.
    pub const fn physical(min: f64, max: f64) -> Self {
        Self {
            physical: [min, max],
            ..Self::NEUTRAL
        }
    }
}

impl Default for Offense {
    fn default() -> Self {
        Self::NEUTRAL
    }
}

/// The target's stats for an MU hit.
#[derive(Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
pub struct Defense {
    /// Defense points when either side of the hit is a monster.
    pub pvm: f64,
    /// Defense points in a hit between players.
    pub pvp: f64,
    /// Multiplies `pvm` and `pvp`; debuffs lower it below 1.
    pub multiplier: f64,
    /// The defense points that still apply to a hit that ignores defense.
    pub impenetrable: f64,
    /// The fraction of damage that excellent armor removes.
    #[reflect(@0.0..=1.0_f64)]
    pub armor_decrease: f64,
    /// Multiplies damage taken, as wings do.
    pub damage_taken: f64,
}

impl Defense {
    /// No defense and no modifiers.
    pub const NEUTRAL: Self = Self::new(0.0);

    /// Creates a defense of `defense` points against both monsters and players.
    pub const fn new(defense: f64) -> Self {
        Self {
            pvm: defense,
            pvp: defense,
            multiplier: 1.0,
            impenetrable: 0.0,
            armor_decrease: 0.0,
            damage_taken: 1.0,
        }
    }
}

impl Default for Defense {
    fn default() -> Self {
        Self::NEUTRAL
    }
}
