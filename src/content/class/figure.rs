//! The derived stats of a character.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use crate::stats::{Stat, Unit};

/// Each row is `Name => Stat: "label"`, with the stat that the figure is the base of, if any. The
/// label is omitted where it is the stat's.
macro_rules! figures {
    (@label $stat:ident) => { Stat::$stat.label() };
    (@label $($stat:ident)? $label:literal) => { $label };
    (@stat) => { None };
    (@stat $stat:ident) => { Some(Stat::$stat) };
    ($($name:ident $(=> $stat:ident)? $(: $label:literal)?,)+) => {
        /// A derived stat of a character: the sum of its addends times the product of its factors.
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Reflect,
        )]
        pub enum Figure {
            $(
                $(#[doc = concat!($label, ".")])?
                $(#[doc = concat!("The base of the stat `", stringify!($stat), "`.")])?
                $name,
            )+
        }

        impl Figure {
            pub(super) const ALL: &[Self] = &[$(Self::$name),+];

            /// Returns the figure's name on the character sheet.
            pub fn label(self) -> &'static str {
                match self {
                    $(Self::$name => figures!(@label $($stat)? $($label)?),)+
                }
            }

            /// Returns the stat whose base value the figure is, if there is one.
            pub fn to_stat(self) -> Option<Stat> {
                match self {
                    $(Self::$name => figures!(@stat $($stat)?),)+
                }
            }
        }
    };
}

figures! {
    Life => MaxHealth: "Life",
    Sd => MaxSd: "SD",
    Mana => MaxMana: "Mana",
    Ag => MaxAg: "AG",
    AgRecovery: "AG regained every 3 s",
    MinDamage => MinDamage,
    MaxDamage => MaxDamage,
    MinWizardry => MinWizardry,
    MaxWizardry => MaxWizardry,
    Rise: "Staff rise",
    CurseRise: "Book rise",
    FenrirDamage => FenrirDamage,
    WeaponMastery => WeaponMastery,
    ComboBonus => ComboBonus,
    SkillMultiplier => SkillMultiplier,
    DamageDealt => DamageMultiplier: "Damage dealt",
    CriticalChance => CriticalChance,
    ExcellentChance => ExcellentChance,
    IgnoreDefenseChance => IgnoreDefenseChance,
    DoubleChance => DoubleChance,
    AttackSpeed: "Attack speed",
    MagicSpeed: "Magic speed",
    AttackRate => AttackRatePvm,
    AttackRatePvp => AttackRatePvp,
    Defense => DefensePvm,
    Impenetrable => Impenetrable,
    DefenseRate => DefenseRate,
    DefenseRatePvp => DefenseRatePvp,
    ArmorDecrease => ArmorDecrease,
    DamageTaken => DamageTakenMultiplier: "Damage taken",
    Reflection => ItemReflection,
    BlockChance => BlockChance,
    ParryChance => ParryChance,
    WalkSpeed: "Walking speed",
    Damage: "Minimum and maximum damage",
    Wizardry: "Minimum and maximum wizardry",
    Speed: "Attack and magic speed",
}

impl Figure {
    /// Returns the unit in which the figure is formatted.
    pub fn get_unit(self) -> Unit {
        match self {
            Self::AgRecovery => Unit::Share,
            _ => self.to_stat().map_or(Unit::Points, Stat::unit),
        }
    }

    /// Returns both members of a paired figure, or else the figure itself.
    pub(super) fn list_members(&self) -> &[Self] {
        match self {
            Self::Damage => &[Self::MinDamage, Self::MaxDamage],
            Self::Wizardry => &[Self::MinWizardry, Self::MaxWizardry],
            Self::Speed => &[Self::AttackSpeed, Self::MagicSpeed],
            _ => std::slice::from_ref(self),
        }
    }

    /// Returns the value before any addend.
    pub(super) fn get_base_value(self) -> f64 {
        f64::from(self.get_unit() == Unit::Factor && self != Self::SkillMultiplier)
    }
}
