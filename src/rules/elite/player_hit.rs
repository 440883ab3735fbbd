//! The formula for a player's hit on a mob.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use super::{
    CombatMode, EliteMob, EliteRules, GearBonuses, MobFamily, Potions, Weapon,
    compute_skill_adjustment, compute_weapon_adjustment, get_quality_multiplier,
};
use crate::rules::mu::{Quality, truncate};
use crate::rules::{Damage, clamp_damage};

const FULL_DRAW_SPEED: f64 = 3.0;
const SWEEP_MULTIPLIER: f64 = 0.25;
const PER_ENCHANTMENT_LEVEL: f64 = 0.025;
const PER_THORNS_LEVEL: f64 = 0.02;
const VANILLA_SMITE: u8 = 5;

/// How a curve hit reaches its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
pub enum Delivery {
    /// The main target of a swing. Damage scales with the charge since the previous swing.
    #[default]
    Melee,
    /// A secondary target of a swing, at a quarter of a full charge.
    Sweep,
    /// An arrow or a thrown trident with this launch speed; 3 is a full draw.
    Projectile(f64),
    /// A staff's or wand's attack with this base power.
    Magic(f64),
    /// The retaliation of armor with Thorns.
    Thorns,
}

impl Delivery {
    /// Returns whether the hit is a melee swing, in which a bow counts as a fist.
    #[inline]
    pub fn is_swing(self) -> bool {
        matches!(self, Self::Melee | Self::Sweep)
    }
}

/// Returns a melee hit's charge, from 0 to 1, at `seconds` after the previous hit.
#[inline]
pub fn compute_melee_charge(seconds: f64, attacks_per_second: f64) -> f64 {
    clamp_damage(seconds * attacks_per_second).min(1.0)
}

/// The inputs of [`compute_player_hit`].
#[derive(Clone, Copy, Debug)]
pub struct PlayerHit<'a> {
    /// The weapon that made the hit.
    pub weapon: &'a Weapon,
    /// The attacker's level in the weapon's skill.
    pub skill_level: u32,
    /// How the hit reaches the target.
    pub delivery: Delivery,
    /// The result of [`compute_melee_charge`]; only a [`Delivery::Melee`] reads it.
    pub charge: f64,
    /// The multiplier of the skill that made the hit, as on Multishot's arrows.
    pub multiplier: f64,
    /// The result of [`compute_staff_falloff`](super::compute_staff_falloff), or 1.
    pub falloff: f64,
    /// The attacker's enchantments over all six slots.
    pub gear: GearBonuses,
    /// The weapon in hand at impact, whose Smite and Bane count.
    pub in_hand: &'a Weapon,
    /// The attacker's Strength and Weakness.
    pub potions: Potions,
    /// The target.
    pub mob: &'a EliteMob,
    /// The target's level, or `None` if it matches the attacker's.
    pub mob_level: Option<u32>,
    /// The target's actual maximum health.
    pub max_health: f64,
    /// The results of the quality rolls.
    pub quality: Quality,
}

/// Computes a player's `hit` into `damage`, up to and including the critical multiplier.
#[inline]
pub fn compute_player_hit(damage: &mut Damage, hit: &PlayerHit, rules: &EliteRules) {
    let (weapon, mob, delivery) = (hit.weapon, hit.mob, hit.delivery);
    let unarmed = weapon.family.to_skill().is_none()
        || (delivery.is_swing() && weapon.family.is_unarmed_in_melee());
    let (skill, weapon_level) = if unarmed {
        (1, 0)
    } else {
        (hit.skill_level, weapon.get_effective_level())
    };
    let mode = mob.get_mode(rules);
    let is_scaled = mode == CombatMode::Scaled;
    let level = hit.mob_level.filter(|_| !is_scaled).unwrap_or(skill);

    damage.set("Base damage", mob.compute_base_damage(level, rules));
    if delivery.is_swing() {
        let factor = weapon.family.compute_speed_factor(weapon.get_melee_speed());
        damage.multiply("Weapon speed", factor);
    }
    if delivery != Delivery::Thorns {
        let adjustment = compute_skill_adjustment(skill, level);
        damage.apply_factor("Weapon skill against level", adjustment);
        let adjustment = compute_weapon_adjustment(weapon_level, level);
        damage.apply_factor("Weapon level", adjustment);
    }
    let (name, factor) = match delivery {
        Delivery::Melee => ("Charge", hit.charge),
        Delivery::Sweep => ("Sweep", SWEEP_MULTIPLIER),
        Delivery::Projectile(speed) => ("Draw", clamp_damage(speed / FULL_DRAW_SPEED).min(1.0)),
        Delivery::Magic(power) => ("Spell power", power),
        Delivery::Thorns => (
            "Thorns",
            f64::from(hit.gear.thorns_levels) * PER_THORNS_LEVEL,
        ),
    };
    damage.apply_factor(name, factor);
    damage.multiply("Distance from the blast", hit.falloff);
    match delivery {
        Delivery::Thorns => {}
        Delivery::Magic(_) => {
            let levels = weapon.enchantments.sum_damage_levels();
            apply_enchantment(damage, "Sharpness and Power", levels);
        }
        _ => {
            let potions = rules.compute_potion_multiplier(&hit.potions);
            damage.multiply("Strength and Weakness", potions);
            apply_enchantment(damage, "Sharpness and Power", hit.gear.damage_levels);
            if !rules.elite_enchantments {
                apply_smite_or_bane(damage, hit.in_hand, mob.family);
            }
        }
    }
    damage.multiply("Skill", hit.multiplier);

    if is_scaled {
        let simulated_health = mob.compute_simulated_health(level, rules);
        damage.multiply("Scaled combat", hit.max_health / simulated_health);
    }
    damage.multiply("Weakness to this weapon", mob.get_damage_modifier(weapon));
    damage.multiply("Combat mode", rules.get_to_elite_multiplier(mode));
    if !matches!(delivery, Delivery::Magic(_)) {
        let rounded = truncate(clamp_damage(damage.value()) * 100.0 + 0.5) / 100.0;
        if rounded != damage.value() {
            damage.set("Rounded", rounded);
        }
    }
    let (quality, multiplier) = get_quality_multiplier(hit.quality);
    damage.multiply(quality, multiplier);
}

#[inline]
fn apply_enchantment(damage: &mut Damage, name: &str, levels: u32) {
    damage.multiply(name, 1.0 + f64::from(levels) * PER_ENCHANTMENT_LEVEL);
}

fn apply_smite_or_bane(damage: &mut Damage, weapon: &Weapon, family: MobFamily) {
    let (name, level) = match family {
        MobFamily::Undead => ("Smite", weapon.enchantments.smite),
        MobFamily::Arthropod => ("Bane of Arthropods", weapon.enchantments.bane_of_arthropods),
        MobFamily::Other => return,
    };
    apply_enchantment(damage, name, level.saturating_sub(VANILLA_SMITE).into());
}
