//! A rolled hit from its range, through defense, to the nine general modifiers.

use super::{DamageType, Defense, MuSkill, Offense, PvpDefense, Quality, truncate};
use crate::rules::Operation::{Add, Multiply};
use crate::rules::{Damage, clamp_damage};

const EXCELLENT_MULTIPLIER: f64 = 1.2;
const OVERRATE_MULTIPLIER: f64 = 0.3;

/// The inputs of [`compute_strike`].
#[derive(Clone, Copy, Debug)]
pub struct Strike<'a> {
    /// The attacker's stats.
    pub offense: &'a Offense,
    /// The attacker's level plus master level.
    pub level: u32,
    /// The target's stats.
    pub defense: &'a Defense,
    /// The skill, or `None` for a plain physical attack.
    pub skill: Option<&'a MuSkill>,
    /// The results of the quality rolls.
    pub quality: Quality,
    /// The rule for defense if both sides are players, else `None`.
    pub pvp: Option<PvpDefense>,
    /// Whether the target is a monster whose defense rate exceeds the attack rate.
    pub overrate: bool,
}

/// Computes a rolled hit into `damage`, up to the skill multiplier. On a normal hit, `roll` gets
/// the width of the range and returns a smaller integer.
#[inline(always)]
pub fn compute_strike(damage: &mut Damage, strike: &Strike, roll: impl FnOnce(f64) -> f64) {
    damage.apply_steps(
        #[inline(always)]
        |damage| apply_strike_steps(damage, strike, roll),
    );
}

/// Applies the target's steps of [`compute_strike`] to `damage` from another formula.
pub fn apply_target_defense(
    damage: &mut Damage,
    defense: &Defense,
    quality: Quality,
    pvp: Option<PvpDefense>,
) {
    let strike = Strike {
        offense: &Offense::NEUTRAL,
        level: 0,
        defense,
        skill: None,
        quality,
        pvp,
        overrate: false,
    };
    apply_defense(damage, &strike);
    apply_general_modifiers(damage, &strike, DamageType::Physical);
}

#[inline(always)]
fn apply_strike_steps(damage: &mut Damage, strike: &Strike, roll: impl FnOnce(f64) -> f64) {
    let (offense, quality) = (strike.offense, strike.quality);
    let damage_type = strike.skill.map_or_default(|skill| skill.damage_type);
    let [low, high] = compute_range(offense, strike.skill, damage_type);
    damage.record_input("Minimum damage", low);
    if quality.critical || quality.excellent {
        damage.set("Maximum damage", high);
    } else {
        damage.record_input("Maximum damage", high);
        let offset = if high > low { roll(high - low) } else { 0.0 };
        damage.set("Damage roll", low + offset);
        if offense.normal_hit_divisor > 1.0 {
            let divisor = offense.normal_hit_divisor;
            let value = truncate(damage.value() / divisor);
            damage.apply_step("Normal hit", Multiply, 1.0 / divisor, value);
        }
    }

    if damage_type == DamageType::Physical {
        if quality.excellent {
            apply_excellent_hit(damage, offense);
        }
        if quality.excellent || quality.critical {
            damage.add_truncated("Critical bonus", offense.critical_bonus);
        }
        if offense.two_weapons {
            damage.multiply("Two weapons", 2.0);
        }
        apply_defense(damage, strike);
        damage.add_share("Two-handed weapon", offense.two_handed_increase);
    } else {
        apply_defense(damage, strike);
        if quality.excellent {
            apply_excellent_hit(damage, offense);
        } else if quality.critical {
            damage.add_truncated("Critical bonus", offense.critical_bonus);
        }
    }
    apply_general_modifiers(damage, strike, damage_type);
}

#[inline(always)]
fn compute_range(offense: &Offense, skill: Option<&MuSkill>, damage_type: DamageType) -> [f64; 2] {
    let mut skill_low = skill.map_or(0.0, |skill| truncate(skill.damage));
    let mut skill_high = skill_low + truncate(skill_low / 2.0);
    if offense.two_weapons && damage_type == DamageType::Physical {
        // Two weapons double the whole hit later, so the skill's part is halved first.
        (skill_low, skill_high) = (truncate(skill_low / 2.0), truncate(skill_high / 2.0));
    }
    let plain = |[low, high]: [f64; 2]| [truncate(low) + skill_low, truncate(high) + skill_high];
    let magic = |[low, high]: [f64; 2], rise: f64| {
        let low = truncate((low + skill_low) * rise);
        [low, truncate((high + skill_high) * rise)]
    };
    match damage_type {
        DamageType::Physical => plain(offense.physical),
        DamageType::Fenrir => plain([offense.fenrir; 2]),
        DamageType::Wizardry => magic(offense.wizardry, offense.wizardry_multiplier),
        DamageType::Curse => magic(offense.curse, offense.curse_multiplier),
    }
}

#[inline(always)]
fn apply_excellent_hit(damage: &mut Damage, offense: &Offense) {
    let raised = damage.value() * EXCELLENT_MULTIPLIER;
    damage.multiply_truncated("Excellent hit", EXCELLENT_MULTIPLIER);
    let bonus = offense.excellent_bonus;
    if bonus != 0.0 {
        // The server truncates the product and the bonus together.
        damage.apply_step("Excellent bonus", Add, bonus, truncate(raised + bonus));
    }
}

#[inline(always)]
fn apply_defense(damage: &mut Damage, strike: &Strike) {
    let flat_bonus = strike.skill.map_or(0.0, |skill| skill.flat_bonus);
    damage.add_truncated("Skill's flat bonus", flat_bonus);
    let (stats, is_pvp) = (strike.defense, strike.pvp.is_some());
    let listed = if is_pvp { stats.pvp } else { stats.pvm };
    let mut defense = truncate(clamp_damage(listed * stats.multiplier));
    let mut name = "Defense";
    if strike.quality.ignore_defense {
        defense = defense.min(truncate(clamp_damage(stats.impenetrable)));
        name = "Impenetrable defense";
    }
    let hit = damage.value();
    if strike.pvp == Some(PvpDefense::Proportional) && hit > 0.0 {
        damage.record_input("Target's defense", defense);
        let kept = truncate(hit * hit / (hit + defense));
        damage.apply_step(name, Multiply, hit / (hit + defense), kept);
    } else {
        damage.add(name, -defense);
    }
}

/// The damage may be negative until the level floor, so flat bonuses first offset the deficit.
#[inline(always)]
fn apply_general_modifiers(damage: &mut Damage, strike: &Strike, damage_type: DamageType) {
    let (offense, defense) = (strike.offense, strike.defense);
    damage.add_truncated("Greater Damage", offense.greater_damage);
    match damage_type {
        DamageType::Wizardry | DamageType::Curse => {
            damage.add_share("Berserker", offense.berserker)
        }
        DamageType::Physical => {
            damage.remove_share("Weakness", offense.weakness);
            damage.add_truncated("Weapon mastery", offense.weapon_mastery);
        }
        DamageType::Fenrir => {}
    }
    if strike.overrate {
        damage.multiply_truncated("Overrate", OVERRATE_MULTIPLIER);
    }
    damage.remove_share("Armor damage decrease", defense.armor_decrease);
    damage.clamp_min("Level floor", (strike.level / 10).max(1).into());
    damage.multiply_truncated("Damage increase", offense.damage_multiplier);
    if damage.value() > 1.0 {
        damage.multiply_truncated("Damage taken", defense.damage_taken);
    }
}

/// MU's integer operations on the damage `x`, where `T` truncates.
impl Damage {
    /// `x + T(amount)`.
    #[inline]
    fn add_truncated(&mut self, name: &str, amount: f64) {
        if amount != 0.0 {
            self.add(name, truncate(amount));
        }
    }

    /// `T(x × factor)`.
    #[inline]
    fn multiply_truncated(&mut self, name: &str, factor: f64) {
        if factor != 1.0 {
            self.apply_step(name, Multiply, factor, truncate(self.value() * factor));
        }
    }

    /// `x + T(x × share)`.
    #[inline]
    fn add_share(&mut self, name: &str, share: f64) {
        if share != 0.0 {
            let value = self.value() + truncate(self.value() * share);
            self.apply_step(name, Multiply, 1.0 + share, value);
        }
    }

    /// `x - T(x × share)`. This rounds up, unlike `multiply_truncated`.
    #[inline]
    fn remove_share(&mut self, name: &str, share: f64) {
        if share != 0.0 {
            let value = self.value() - truncate(self.value() * share);
            self.apply_step(name, Multiply, 1.0 - share, value);
        }
    }
}
