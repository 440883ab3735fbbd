//! The built-in stats, and the declaration of a game's own.

use bevy::reflect::{Reflect, std_traits::ReflectDefault};
use serde::{Deserialize, Serialize};

use super::{ModifierKind, Total, Unit};
use crate::rules::{MAX_DAMAGE, Symbol, Variable, elite::DefensiveBonuses};

macro_rules! stats {
    ($($name:ident: $unit:ident, $label:literal, $doc:literal;)+) => {
        /// A number of a combatant that modifiers can change. Shares are fractions, so 0.2 is 20%.
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect, Serialize, Deserialize,
        )]
        pub enum Stat {
            $(#[doc = $doc] $name,)+
            /// A stat that the game or level declares, or `max_NAME`, the maximum of a pool.
            Named(Symbol),
        }

        impl Stat {
            /// Every built-in stat.
            pub const BUILT_IN: &[Self] = &[$(Self::$name),+];

            /// Returns the built-in stat called `name`, such as `MaxHealth`, or else a named one.
            pub fn from_name(name: Symbol) -> Self {
                match name.as_str() {
                    $(stringify!($name) => Self::$name,)+
                    _ => Self::Named(name),
                }
            }

            /// Returns the stat's name in formulas.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($name),)+
                    Self::Named(name) => name.as_str(),
                }
            }

            /// Returns the stat's name for players.
            pub fn label(self) -> &'static str {
                match self {
                    $(Self::$name => $label,)+
                    Self::Named(name) => name.as_str(),
                }
            }

            /// Returns the unit in which the stat's value is formatted.
            pub fn unit(self) -> Unit {
                match self {
                    $(Self::$name => Unit::$unit,)+
                    Self::Named(_) => Unit::Points,
                }
            }
        }
    };
}

stats! {
    Damage: Points, "Damage after defense, shared by a skill's hits", "Flat damage added after defense, like Greater Damage. Divided among a skill's hits.";
    CriticalBonus: Points, "Critical bonus, shared by a skill's hits", "Flat damage added to a critical rolled hit. Divided among a skill's hits.";
    MinWizardry: Points, "Minimum wizardry", "The minimum wizardry damage.";
    Berserker: Share, "Berserker", "A share added to wizardry and curse hits.";
    PhysicalWeakness: Share, "Physical weakness", "A share subtracted from the bearer's physical rolled hits.";
    DamageDealt: Factor, "Damage dealt", "The factor on hits dealt, 1 by default. Additions sum with offensive bonuses and marks.";
    CriticalChance: Share, "Critical chance", "The chance of a critical hit.";
    ExcellentChance: Share, "Excellent chance", "The chance of an excellent hit.";
    IgnoreDefenseChance: Share, "Chance to ignore defense", "The chance of ignoring defense.";
    DoubleChance: Share, "Double damage chance", "The chance of double damage.";
    AttackRate: Share, "Attack rates", "Both attack rates. An addition counts as a share.";
    DefenseRate: Points, "Defense rate", "The defense rate against monsters.";
    Defense: Points, "Defense", "Both `DefensePvm` and `DefensePvp`.";
    DefenseShare: Share, "Defense", "`DefenseMultiplier`. An addition counts as a share.";
    SoulBarrier: Share, "Soul Barrier", "The share of each hit that Soul Barrier absorbs, at a cost of 2% of maximum mana.";
    Reflection: Share, "Reflection from buffs", "The share of each hit that is reflected, in addition to `ItemReflection`.";
    BlockChance: Share, "Block chance", "The chance of a full block.";
    DamageTaken: Factor, "Damage taken", "The factor on hits taken, 1 by default. Additions are marks, which sum with offensive bonuses.";
    DamageTakenFromSource: Share, "Damage taken from the source", "`DamageTaken`, only for the hits of the combatant that applied the status.";
    DamageReduction: Share, "Damage reduction", "The share removed from each hit. Each addition is a separate reduction of at most 80%.";
    MaxHealth: Points, "Maximum health", "Maximum health. Current health keeps its fraction when the maximum changes.";
    MaxHealthShare: Share, "Maximum health", "`MaxHealth`. An addition counts as a share.";
    MaxManaShare: Share, "Maximum mana", "`MaxMana`. An addition counts as a share.";
    AttackSpeed: Factor, "Attacks per second", "The factor on attacks per second: 1 by default, from 0.05 to 100.";
    MoveSpeed: Factor, "Movement speed", "The factor on movement speed, 1 by default; adding -1 immobilizes the bearer.";
    Strength: Points, "Strength potion level", "The level of a Strength potion. The higher of the base and the additions counts.";
    Weakness: Points, "Weakness potion level", "The level of a Weakness potion. The higher of the base and the additions counts.";
    Resistance: Points, "Resistance potion level", "The level of a Resistance potion. The higher of the base and the additions counts.";
    Immune: Points, "Immune", "Above 0, the bearer negates all hits and ignores enemies' knockback and statuses.";
    Stunned: Points, "Stunned", "Above 0, the bearer must neither move nor attack. The game enforces this.";
    ElementResistance: Share, "Element resistance", "The share removed from elemental damage. Negative is a weakness; 1 is immunity.";
    MaxMana: Points, "Maximum mana", "Maximum mana.";
    MaxAg: Points, "Maximum AG", "Maximum AG.";
    MaxSd: Points, "Maximum SD", "Maximum SD.";
    PhysicalDamage: Points, "Physical damage", "Both `MinDamage` and `MaxDamage`.";
    MinDamage: Points, "Minimum damage", "The minimum physical damage.";
    MaxDamage: Points, "Maximum damage", "The maximum physical damage.";
    MaxWizardry: Points, "Maximum wizardry", "The maximum wizardry damage.";
    MinCurse: Points, "Minimum curse damage", "The minimum curse damage.";
    MaxCurse: Points, "Maximum curse damage", "The maximum curse damage.";
    FenrirDamage: Points, "Fenrir damage", "The damage of the Fenrir's attack.";
    WizardryMultiplier: Factor, "Wizardry multiplier", "The factor on the wizardry range.";
    CurseMultiplier: Factor, "Curse multiplier", "The factor on the curse range.";
    FullCriticalBonus: Points, "Critical bonus", "Flat damage added in full to each critical rolled hit.";
    ExcellentBonus: Points, "Excellent bonus", "Flat damage added to an excellent rolled hit.";
    NormalHitDivisor: Points, "Normal hit divisor", "Divides rolled hits that are neither critical nor excellent.";
    TwoHandedIncrease: Share, "Two-handed increase", "A share added to a physical rolled hit after defense.";
    WeaponMastery: Points, "Damage after defense", "Flat damage added to a physical rolled hit after defense.";
    DamageMultiplier: Factor, "MU damage multiplier", "The factor on rolled hits dealt, as from wings.";
    SkillMultiplier: Factor, "Skill multiplier", "The factor on the hits of MU skills.";
    FinalBonus: Points, "Final bonus", "Flat damage added after the skill multiplier.";
    PvpBonus: Points, "Bonus against players", "Flat damage added after the skill multiplier, between players.";
    ComboBonus: Points, "Combo bonus", "Flat damage added to the hit that completes a combo.";
    AttackRatePvm: Points, "Attack rate", "The attack rate when a monster is on either side.";
    AttackRatePvp: Points, "Attack rate against players", "The attack rate between players.";
    DefenseRatePvp: Points, "Defense rate against players", "The defense rate between players.";
    DefensePvm: Points, "Defense", "Defense when a monster is on either side.";
    DefensePvp: Points, "Defense against players", "Defense between players.";
    DefenseMultiplier: Factor, "Defense multiplier", "The factor on both defenses.";
    Impenetrable: Points, "Impenetrable defense", "The defense that remains against a defense-ignoring hit.";
    ArmorDecrease: Share, "Armor damage decrease", "The share of a rolled hit that excellent armor removes.";
    DamageTakenMultiplier: Factor, "MU damage taken", "The factor on rolled hits taken, as from wings.";
    ParryChance: Share, "Parry chance", "The chance to parry a physical hit.";
    PartialBlockChance: Share, "Partial block chance", "The chance of a partial block.";
    ShieldDefense: Points, "Shield defense", "A partial block subtracts ten times this value.";
    SdShareIncrease: Share, "SD share increase", "Added to the share of each hit taken that goes to SD.";
    SdShareDecrease: Share, "SD share decrease", "Subtracted from the share of each hit dealt that goes to SD.";
    SdBypassChance: Share, "SD bypass chance", "The chance that a hit dealt bypasses SD.";
    ItemReflection: Share, "Reflection", "The share of each hit that items reflect; `pvp_item_reflection` scales it.";
    GearScore: Points, "Gear score", "The Elite gear score, without the enchantments against one kind of damage.";
    DamageEnchantments: Points, "Sharpness and Power levels", "The levels of Sharpness and Power, rounded down.";
    ThornsLevels: Points, "Thorns levels above III", "The levels of Thorns above III, rounded down.";
    Level: Points, "Level", "The level; `L` in formulas.";
    StrengthPoints: Points, "Strength", "Strength points; `S` in formulas.";
    Agility: Points, "Agility", "Agility points; `A` in formulas.";
    Vitality: Points, "Vitality", "Vitality points; `V` in formulas.";
    Energy: Points, "Energy", "Energy points; `E` in formulas.";
    Command: Points, "Command", "Command points; `C` in formulas.";
}

impl Stat {
    /// Creates the stat that a game declares as `name`.
    pub const fn named(name: &'static str) -> Self {
        Self::Named(Symbol::new(name))
    }

    /// Returns the stat that `variable` reads in its scope.
    pub fn from_variable(variable: Variable) -> Self {
        use Stat::{Agility, Command, Energy, Level, StrengthPoints, Vitality};
        match variable {
            Variable::Attribute(index) => {
                [Level, StrengthPoints, Agility, Vitality, Energy, Command][usize::from(index) % 6]
            }
            Variable::Named(_, name) => Self::from_name(name),
        }
    }

    /// Iterates over the stats that a modifier of this stat changes. Most change only themselves.
    #[inline(always)]
    pub fn iter_targets(self) -> impl Iterator<Item = Self> {
        let (first, second) = match self {
            Self::AttackRate => (Self::AttackRatePvm, Some(Self::AttackRatePvp)),
            Self::Defense => (Self::DefensePvm, Some(Self::DefensePvp)),
            Self::PhysicalDamage => (Self::MinDamage, Some(Self::MaxDamage)),
            Self::DefenseShare => (Self::DefenseMultiplier, None),
            Self::MaxHealthShare => (Self::MaxHealth, None),
            Self::MaxManaShare => (Self::MaxMana, None),
            Self::DamageTakenFromSource => (Self::DamageTaken, None),
            _ => (self, None),
        };
        core::iter::once(first).chain(second)
    }

    /// Returns the stat whose value is read for this one: the first of [`Self::iter_targets`].
    #[inline(always)]
    pub fn to_readable(self) -> Self {
        self.iter_targets().next().unwrap_or(self)
    }

    /// Returns how a modifier of `kind` on this stat applies to [`Self::iter_targets`].
    pub fn convert_kind(self, kind: ModifierKind) -> ModifierKind {
        use Stat::{AttackRate, DefenseShare, MaxHealthShare, MaxManaShare};
        match (self, kind) {
            (AttackRate | DefenseShare | MaxHealthShare | MaxManaShare, ModifierKind::Add) => {
                ModifierKind::Share
            }
            _ => kind,
        }
    }

    /// Returns the lower and upper limit of a built-in stat's value.
    pub const fn get_limits(self) -> [f64; 2] {
        match self {
            Self::AttackSpeed => [0.05, 100.0],
            Self::MoveSpeed => [0.0, 100.0],
            Self::MaxHealth => [1.0, MAX_DAMAGE],
            Self::MaxMana | Self::MaxAg | Self::MaxSd => [0.0, MAX_DAMAGE],
            Self::DamageDealt | Self::DamageTaken => [0.0, MAX_DAMAGE],
            Self::DamageReduction => [0.0, 1.0],
            Self::ElementResistance => [-MAX_DAMAGE, 1.0],
            _ => [-MAX_DAMAGE, MAX_DAMAGE],
        }
    }

    /// Combines the modifier `amounts` of this stat, whose base value is `base`.
    pub fn combine_amounts(self, base: f64, amounts: &mut [(ModifierKind, f64)]) -> Total {
        let mut total = Total::from_amounts(amounts);
        match self {
            Self::Strength | Self::Weakness | Self::Resistance => {
                total.added = (total.added - base).max(0.0);
            }
            Self::DamageReduction => {
                let additions = amounts.iter().filter(|part| part.0 == ModifierKind::Add);
                let factors = additions.map(|part| DefensiveBonuses::get_factor(part.1));
                total.added = 1.0 - factors.product::<f64>();
            }
            _ => {}
        }
        total
    }
}

/// The declaration of a [`Stat::Named`].
#[derive(Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
pub struct StatDefinition {
    /// The base value of a combatant that states none.
    #[reflect(@-1e15..=1e15_f64)]
    pub default: f64,
    /// The lower limit of the final value.
    #[reflect(@-1e15..=1e15_f64)]
    pub min: f64,
    /// The upper limit of the final value.
    #[reflect(@-1e15..=1e15_f64)]
    pub max: f64,
}

impl Default for StatDefinition {
    fn default() -> Self {
        Self {
            default: 0.0,
            min: -MAX_DAMAGE,
            max: MAX_DAMAGE,
        }
    }
}
