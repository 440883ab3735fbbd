//! The values of all stats of one combatant, laid out for the stages.

use bevy::{ecs::query::QueryData, prelude::*};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{
    combat::components::{
        Block, Chances, DamageReflection, EliteLevel, MuLevel, Rates, ShieldPiercing,
    },
    rules::{
        Attributes, Symbol,
        elite::{DamageKind, GearBonuses, GearScore, Potions},
        mu::{Adjustments, Defense, Offense, Resonance, SoulBarrier},
    },
    stats::{Stat, Total},
};

/// The fields that a rolled hit reads come first: the target's, the shared ones, the attacker's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub(in crate::combat) struct StatValues {
    pub defense: Defense,
    pub block: Block,
    pub barrier: SoulBarrier,
    pub cast_barrier: f64,
    pub shield_share_increase: f64,
    pub rates: Rates,
    pub has_rates: bool,
    /// Whether `resonance` or `adjustments` is set.
    pub has_class_balance: bool,
    pub mu_level: u32,
    pub chances: Chances,
    pub piercing: ShieldPiercing,
    pub shared_critical_bonus: f64,
    pub offense: Offense,
    pub dealt: Total,
    pub taken: Total,
    pub damage_dealt: f64,
    pub damage_taken: f64,
    pub damage_reduction: f64,
    pub element_resistance: f64,
    pub immune: f64,
    pub stunned: f64,
    pub attack_speed: f64,
    pub move_speed: f64,
    pub buff_reflection: f64,
    pub item_reflection: f64,
    pub resonance: Option<Resonance>,
    pub adjustments: Option<Adjustments>,
    pub potions: [f64; 3],
    pub gear_score: f64,
    /// The base gear scores, which differ from `gear_score` by the kind of damage.
    pub gear_scores: Option<GearScore>,
    pub gear_critical_chance: f64,
    pub damage_levels: f64,
    pub thorns_levels: f64,
    /// Of health, mana, AG and SD.
    pub maxima: [f64; 4],
    pub attributes: Attributes,
    pub named: SmallVec<[(Symbol, f64); 4]>,
}

macro_rules! stat_fields {
    ($($stat:ident => $($field:ident).+ $([$index:literal])?,)+) => {
        impl StatValues {
            #[inline(always)]
            pub fn get(&self, stat: Stat) -> f64 {
                match stat.to_readable() {
                    $(Stat::$stat => self.$($field).+$([$index])?,)+
                    Stat::Named(name) => self.find_named(name).map_or(0.0, |index| self.named[index].1),
                    // `to_readable` has replaced the stats that stand for others.
                    _ => 0.0,
                }
            }

            pub fn set(&mut self, stat: Stat, value: f64) {
                match stat {
                    $(Stat::$stat => self.$($field).+$([$index])? = value,)+
                    Stat::Named(name) => match self.named.binary_search_by_key(&name, |named| named.0) {
                        Ok(index) => self.named[index].1 = value,
                        Err(index) => self.named.insert(index, (name, value)),
                    },
                    _ => {}
                }
            }
        }
    };
}

stat_fields! {
    Damage => offense.greater_damage,
    CriticalBonus => shared_critical_bonus,
    MinWizardry => offense.wizardry[0],
    Berserker => offense.berserker,
    PhysicalWeakness => offense.weakness,
    DamageDealt => damage_dealt,
    CriticalChance => chances.critical,
    ExcellentChance => chances.excellent,
    IgnoreDefenseChance => chances.ignore_defense,
    DoubleChance => chances.double,
    DefenseRate => rates.defense_pvm,
    SoulBarrier => cast_barrier,
    Reflection => buff_reflection,
    BlockChance => block.full,
    DamageTaken => damage_taken,
    DamageReduction => damage_reduction,
    MaxHealth => maxima[0],
    MaxMana => maxima[1],
    MaxAg => maxima[2],
    MaxSd => maxima[3],
    AttackSpeed => attack_speed,
    MoveSpeed => move_speed,
    Strength => potions[0],
    Weakness => potions[1],
    Resistance => potions[2],
    Immune => immune,
    Stunned => stunned,
    ElementResistance => element_resistance,
    MinDamage => offense.physical[0],
    MaxDamage => offense.physical[1],
    MaxWizardry => offense.wizardry[1],
    MinCurse => offense.curse[0],
    MaxCurse => offense.curse[1],
    FenrirDamage => offense.fenrir,
    WizardryMultiplier => offense.wizardry_multiplier,
    CurseMultiplier => offense.curse_multiplier,
    FullCriticalBonus => offense.critical_bonus,
    ExcellentBonus => offense.excellent_bonus,
    NormalHitDivisor => offense.normal_hit_divisor,
    TwoHandedIncrease => offense.two_handed_increase,
    WeaponMastery => offense.weapon_mastery,
    DamageMultiplier => offense.damage_multiplier,
    SkillMultiplier => offense.skill_multiplier,
    FinalBonus => offense.final_bonus,
    PvpBonus => offense.pvp_bonus,
    ComboBonus => offense.combo_bonus,
    AttackRatePvm => rates.attack_pvm,
    AttackRatePvp => rates.attack_pvp,
    DefenseRatePvp => rates.defense_pvp,
    DefensePvm => defense.pvm,
    DefensePvp => defense.pvp,
    DefenseMultiplier => defense.multiplier,
    Impenetrable => defense.impenetrable,
    ArmorDecrease => defense.armor_decrease,
    DamageTakenMultiplier => defense.damage_taken,
    ParryChance => block.parry,
    PartialBlockChance => block.partial,
    ShieldDefense => block.shield_defense,
    SdShareIncrease => shield_share_increase,
    SdShareDecrease => piercing.share_decrease,
    SdBypassChance => piercing.bypass_chance,
    ItemReflection => item_reflection,
    GearScore => gear_score,
    DamageEnchantments => damage_levels,
    ThornsLevels => thorns_levels,
    Level => attributes.level,
    StrengthPoints => attributes.strength,
    Agility => attributes.agility,
    Vitality => attributes.vitality,
    Energy => attributes.energy,
    Command => attributes.command,
}

impl StatValues {
    fn find_named(&self, name: Symbol) -> Option<usize> {
        self.named.binary_search_by_key(&name, |named| named.0).ok()
    }

    pub fn get_potions(&self) -> Potions {
        let [strength, weakness, resistance] = self.potions.map(|level| level as u32);
        Potions {
            strength,
            weakness,
            resistance,
        }
    }

    pub fn get_gear_bonuses(&self) -> GearBonuses {
        GearBonuses {
            damage_levels: self.damage_levels as u32,
            thorns_levels: self.thorns_levels as u32,
            critical_chance: self.gear_critical_chance,
        }
    }

    /// Returns the gear score against `kind`, or `None` without a [`GearScore`].
    pub fn get_gear_score(&self, kind: DamageKind) -> Option<f64> {
        let scores = self.gear_scores.as_ref()?;
        Some(scores.get(kind) + (self.gear_score - scores.get(DamageKind::Melee)))
    }
}

/// The components that hold the base values of the attacker's stats.
#[derive(QueryData)]
pub(in crate::combat) struct AttackerBase {
    level: Option<&'static MuLevel>,
    rates: Option<&'static Rates>,
    chances: Option<&'static Chances>,
    offense: Option<&'static Offense>,
    piercing: Option<&'static ShieldPiercing>,
    resonance: Option<&'static Resonance>,
    adjustments: Option<&'static Adjustments>,
    gear: Option<&'static GearBonuses>,
}

/// The components that hold the remaining base values.
#[derive(QueryData)]
pub(super) struct OtherBase {
    defense: Option<&'static Defense>,
    block: Option<&'static Block>,
    barrier: Option<&'static SoulBarrier>,
    reflection: Option<&'static DamageReflection>,
    potions: Option<&'static Potions>,
    gear_score: Option<&'static GearScore>,
    attributes: Option<&'static Attributes>,
    elite_level: Option<&'static EliteLevel>,
}

impl AttackerBaseItem<'_, '_> {
    pub fn write_to(&self, values: &mut StatValues) {
        let gear = self.gear.copied().unwrap_or_default();
        values.mu_level = self.level.map_or(0, MuLevel::get_total);
        (values.rates, values.has_rates) = (
            self.rates.copied().unwrap_or_default(),
            self.rates.is_some(),
        );
        values.chances = self.chances.copied().unwrap_or_default();
        values.offense = *self.offense.unwrap_or(&Offense::NEUTRAL);
        values.piercing = self.piercing.copied().unwrap_or_default();
        (values.resonance, values.adjustments) =
            (self.resonance.copied(), self.adjustments.cloned());
        values.has_class_balance = self.resonance.is_some() || self.adjustments.is_some();
        values.damage_levels = gear.damage_levels.into();
        values.thorns_levels = gear.thorns_levels.into();
        values.gear_critical_chance = gear.critical_chance;
    }
}

impl OtherBaseItem<'_, '_> {
    /// Call this after [`AttackerBaseItem::write_to`], whose MU level is the fallback for `L`.
    pub fn write_to(&self, values: &mut StatValues) {
        let potions = self.potions.copied().unwrap_or_default();
        let level = self.elite_level.map_or(values.mu_level, |level| level.0);
        values.defense = *self.defense.unwrap_or(&Defense::NEUTRAL);
        values.block = self.block.copied().unwrap_or_default();
        values.barrier = self.barrier.copied().unwrap_or_default();
        values.item_reflection = self.reflection.map_or(0.0, |reflection| reflection.0);
        values.potions = [potions.strength, potions.weakness, potions.resistance].map(f64::from);
        values.gear_scores = self.gear_score.copied();
        values.gear_score = self
            .gear_score
            .map_or(0.0, |score| score.get(DamageKind::Melee));
        values.attributes = self
            .attributes
            .copied()
            .unwrap_or(Attributes::from_level(level));
    }
}

impl Default for StatValues {
    fn default() -> Self {
        Self {
            defense: Defense::NEUTRAL,
            block: default(),
            barrier: default(),
            cast_barrier: 0.0,
            shield_share_increase: 0.0,
            rates: default(),
            has_rates: false,
            has_class_balance: false,
            mu_level: 0,
            chances: default(),
            piercing: default(),
            shared_critical_bonus: 0.0,
            offense: Offense::NEUTRAL,
            dealt: Total::NEUTRAL,
            taken: Total::NEUTRAL,
            damage_dealt: 1.0,
            damage_taken: 1.0,
            damage_reduction: 0.0,
            element_resistance: 0.0,
            immune: 0.0,
            stunned: 0.0,
            attack_speed: 1.0,
            move_speed: 1.0,
            buff_reflection: 0.0,
            item_reflection: 0.0,
            resonance: None,
            adjustments: None,
            potions: [0.0; 3],
            gear_score: 0.0,
            gear_scores: None,
            gear_critical_chance: 0.0,
            damage_levels: 0.0,
            thorns_levels: 0.0,
            maxima: [0.0; 4],
            attributes: default(),
            named: SmallVec::new(),
        }
    }
}
