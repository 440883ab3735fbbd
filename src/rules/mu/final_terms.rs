//! From the skill multiplier to the total: barrier, flat bonuses, PvP rules and class balance.

use bevy::reflect::{Reflect, std_traits::ReflectDefault};
use serde::{Deserialize, Serialize};

use super::{MuRules, MuSkill, Offense, truncate};
use crate::rules::{Damage, Operation::Multiply, clamp_damage};

const DINORANT_MULTIPLIER: f64 = 1.3;
const DUEL_MULTIPLIER: f64 = 0.6;

/// A barrier that removes a fraction of each hit at a mana cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
pub struct SoulBarrier {
    /// The fraction of damage removed, limited to 0.9.
    pub reduction: f64,
    /// The mana cost per hit. The barrier needs a cost above 0, and more mana than the cost.
    pub mana_cost: f64,
}

impl SoulBarrier {
    /// Creates the skill's barrier, which costs 2% of `max_mana` per hit.
    #[inline]
    pub fn from_skill(reduction: f64, max_mana: f64) -> Self {
        Self {
            reduction,
            mana_cost: max_mana * 0.02,
        }
    }

    /// Returns the fraction removed and the mana cost, or `None` if `mana` is insufficient.
    #[inline]
    pub fn compute_absorption(&self, mana: f64) -> Option<(f64, f64)> {
        let cost = self.mana_cost;
        (cost > 0.0 && mana > cost)
            .then(|| (self.reduction.clamp(0.0, 0.9), truncate(clamp_damage(cost))))
    }
}

/// The inputs of [`apply_final_terms`].
#[derive(Clone, Copy, Debug)]
pub struct FinalTerms<'a> {
    /// The attacker's stats.
    pub offense: &'a Offense,
    /// The skill, if one was used.
    pub skill: Option<&'a MuSkill>,
    /// The fraction that the target's [`SoulBarrier`] removes.
    pub barrier: f64,
    /// The rules if both sides are players, else `None`.
    pub pvp: Option<&'a MuRules>,
    /// Whether the target has no maximum SD, as opposed to depleted SD.
    pub classic: bool,
    /// Whether the hit completes a combo.
    pub combo: bool,
    /// Whether the double-damage roll succeeded.
    pub double: bool,
    /// Whether each step truncates to an integer, as on a rolled hit.
    pub whole: bool,
}

/// Applies the skill multiplier, barrier, flat bonuses, PvP rules and doubling to `damage`.
#[inline(always)]
pub fn apply_final_terms(damage: &mut Damage, terms: &FinalTerms) {
    damage.apply_steps(
        #[inline(always)]
        |damage| apply_terms(damage, terms),
    );
}

#[inline(always)]
fn apply_terms(damage: &mut Damage, terms: &FinalTerms) {
    let offense = terms.offense;
    let round = |value| if terms.whole { truncate(value) } else { value };
    let scale = |damage: &mut Damage, name, factor| {
        if factor != 1.0 {
            damage.apply_step(name, Multiply, factor, round(damage.value() * factor));
        }
    };

    match terms.skill {
        Some(skill) if skill.multiplier > 0.0 => {
            scale(damage, "Skill multiplier", skill.multiplier)
        }
        Some(_) => scale(damage, "Skill multiplier", offense.skill_multiplier),
        None if offense.dinorant => scale(damage, "Dinorant", DINORANT_MULTIPLIER),
        None => {}
    }
    if terms.barrier > 0.0 {
        let left = damage.value() - round(damage.value() * terms.barrier);
        damage.apply_step("Soul Barrier", Multiply, 1.0 - terms.barrier, left);
    }
    damage.add("Final bonus", round(offense.final_bonus));
    if let Some(rules) = terms.pvp {
        damage.add("PvP bonus", round(offense.pvp_bonus));
        if rules.duel && terms.classic {
            scale(damage, "Classic duel", DUEL_MULTIPLIER);
        }
        if rules.chaos_castle {
            scale(damage, "Chaos Castle", 0.5);
            if terms.classic {
                scale(damage, "Chaos Castle, no SD", 0.5);
            }
        }
    }
    if damage.value() > 0.0 {
        if terms.combo {
            damage.add("Combo", round(offense.combo_bonus));
        }
        if terms.double {
            damage.multiply("Double damage", 2.0);
        }
    }
}

/// The bonus from gems: a factor `k` of 1 without gems and 6 at grade 10.
///
/// Against monsters it multiplies damage and defense. Between players, damage dealt is multiplied
/// by `k^0.48` and damage taken divided by `k^0.73`.
#[derive(Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
pub struct Resonance {
    factor: f64,
    pvp_dealt: f64,
    pvp_taken: f64,
}

impl Resonance {
    /// `k` by grade. Grades 0, 5, 7 and 10 are documented; the rest lie on a curve through them.
    const GRADES: [f64; 11] = [1.0, 1.05, 1.12, 1.21, 1.33, 1.5, 1.75, 2.1, 2.8, 4.0, 6.0];

    /// Creates a Resonance with `factor` as `k`, raised to at least 1.
    pub fn new(factor: f64) -> Self {
        let factor = factor.max(1.0);
        Self {
            factor,
            pvp_dealt: libm::pow(factor, 0.48),
            pvp_taken: libm::pow(factor, -0.73),
        }
    }

    /// Creates the Resonance of `grade`, from 0 to 10.
    pub fn from_grade(grade: u32) -> Self {
        Self::new(Self::GRADES[grade.min(10) as usize])
    }

    /// Returns `k`, which multiplies defense against monsters.
    #[inline]
    pub fn factor(&self) -> f64 {
        self.factor
    }

    /// Returns the multiplier on damage dealt: to a player if `pvp`, or else to a monster.
    #[inline]
    pub fn get_dealt_multiplier(&self, pvp: bool) -> f64 {
        if pvp { self.pvp_dealt } else { self.factor }
    }

    /// Returns the multiplier on damage taken: from a player if `pvp`, or else from a monster.
    #[inline]
    pub fn get_taken_multiplier(&self, pvp: bool) -> f64 {
        if pvp { self.pvp_taken } else { 1.0 }
    }
}

impl Default for Resonance {
    fn default() -> Self {
        Self::new(1.0)
    }
}

/// A character's class balance: multipliers on the total of a hit, before the SD split.
#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Default)]
#[serde(default)]
pub struct Adjustments {
    /// This character's index in the `matchups` of others.
    #[reflect(@0.0..=2e19_f64)]
    pub class: usize,
    /// Multiplies damage to monsters.
    pub to_monsters: f64,
    /// Multiplies an area skill's damage to every monster except the main target.
    pub to_extra_targets: f64,
    /// Multiplies damage to a monster with 1000 defense or more. Fades to 1 at 660.
    pub to_armored: f64,
    /// Multiplies damage to a monster with 800 defense. By default it is interpolated linearly.
    pub to_half_armored: Option<f64>,
    /// Multiplies damage to players.
    pub to_players: f64,
    /// Multiplies damage from players.
    pub from_players: f64,
    /// Multiplies damage to players, indexed by their `class`. A missing index counts as 1.
    pub matchups: smallvec::SmallVec<[f64; 12]>,
}

impl Adjustments {
    const ARMORED: [f64; 3] = [660.0, 800.0, 1000.0];

    /// Returns the multiplier against a monster with `defense`, which may be an `extra_target`.
    #[inline]
    pub fn compute_pvm_multiplier(&self, defense: f64, extra_target: bool) -> f64 {
        let [plain, half, full] = Self::ARMORED;
        let ([from, to], [low, high]) = match self.to_half_armored {
            Some(midway) if defense < half => ([plain, half], [1.0, midway]),
            Some(midway) => ([half, full], [midway, self.to_armored]),
            None => ([plain, full], [1.0, self.to_armored]),
        };
        let armored = ((defense - from) / (to - from)).clamp(0.0, 1.0);
        let area = if extra_target {
            self.to_extra_targets
        } else {
            1.0
        };
        self.to_monsters * area * (low + (high - low) * armored)
    }

    /// Returns the multiplier between two players, either of whom may have no adjustments.
    #[inline]
    pub fn compute_pvp_multiplier(attacker: Option<&Self>, target: Option<&Self>) -> f64 {
        let matchup = attacker
            .zip(target)
            .and_then(|(a, target)| a.matchups.get(target.class));
        attacker.map_or(1.0, |attacker| attacker.to_players)
            * target.map_or(1.0, |target| target.from_players)
            * matchup.unwrap_or(&1.0)
    }
}

impl Default for Adjustments {
    fn default() -> Self {
        Self {
            class: usize::MAX,
            to_monsters: 1.0,
            to_extra_targets: 1.0,
            to_armored: 1.0,
            to_half_armored: None,
            to_players: 1.0,
            from_players: 1.0,
            matchups: Default::default(),
        }
    }
}
