//! The attack's formula against the target's defense.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::specialize::specialize_stats;
use crate::{
    combat::{
        ArmorSkill, Charge, CurveAttack, EliteLevel, Formula, Hit, Hits, Outcome, RolledAttack,
        Stats, WeaponSkills, cache::Context,
    },
    rules::{
        Conversion, Stage,
        elite::{self, DamageKind, Delivery, EliteMob, MobHit, PlayerHit, Weapon},
        mu::{self, Defense, Offense, PvpDefense, Strike},
    },
    stats::{FIRE, Stat},
};

pub(in crate::combat) fn apply_defense(
    mut hits: ResMut<Hits>,
    mut stats: ResMut<Stats>,
    mut curve: CurveInputs,
) {
    specialize_stats(&mut hits, &mut stats);
    let stats = &*stats;
    for hit in hits.enter_stage(Stage::Defense) {
        match hit.formula {
            Formula::Rolled(attack) => resolve_rolled_hit(hit, &attack, stats),
            Formula::Curve(attack) => curve.resolve_hit(hit, &attack, stats),
            Formula::Raw(amount) => hit.damage.set("Raw damage", amount),
        }
        if hit.flags.conversion != Conversion::None {
            convert_damage(hit, stats);
        }
        hit.damage.clamp_value();
        hit.had_damage = hit.damage.value() > 0.0;
    }
}

#[inline(always)]
fn resolve_rolled_hit(hit: &mut Hit, attack: &RolledAttack, stats: &Stats) {
    let attacker = hit.attacker.get_values(stats);
    let mut offense = &attacker.offense;
    let divided;
    // The flat bonuses of buffs count once per use of a skill, so its hits share them.
    if attack.hits > 1 || attacker.shared_critical_bonus != 0.0 {
        let hit_count = f64::from(attack.hits.max(1));
        divided = Offense {
            greater_damage: offense.greater_damage / hit_count,
            critical_bonus: offense.critical_bonus + attacker.shared_critical_bonus / hit_count,
            ..*offense
        };
        offense = &divided;
    }
    // A hit in Elite points meets the defense in `convert_damage`.
    let defense = match hit.flags.conversion {
        Conversion::EliteToMu => Defense::NEUTRAL,
        _ => get_defense(hit, stats),
    };
    let strike = Strike {
        offense,
        level: attacker.mu_level,
        defense: &defense,
        skill: attack.skill.as_ref(),
        quality: hit.quality,
        pvp: get_pvp_defense(hit, stats),
        overrate: hit.flags.overrate,
    };
    mu::compute_strike(&mut hit.damage, &strike, |width| match hit.forced.roll {
        Some(roll) => f64::from(roll).min(width - 1.0),
        None => mu::truncate(hit.dice.roll_uniform() * width),
    });
}

/// Returns the target's defense with its Resonance.
#[inline(always)]
fn get_defense(hit: &Hit, stats: &Stats) -> Defense {
    let target = hit.target.get_values(stats);
    let mut defense = target.defense;
    if !hit.is_pvp()
        && target.has_class_balance
        && let Some(resonance) = &target.resonance
    {
        defense.pvm *= resonance.factor();
    }
    defense
}

#[inline(always)]
fn get_pvp_defense(hit: &Hit, stats: &Stats) -> Option<PvpDefense> {
    hit.is_pvp()
        .then(|| stats.fights[hit.fight_index as usize].rules.mu.pvp_defense)
}

/// Converts a reflection or a hit in Elite points. One in MU points is converted after its final terms.
#[cold]
fn convert_damage(hit: &mut Hit, stats: &Stats) {
    if hit.is_raw() {
        hit.flags.conversion.convert_damage(&mut hit.damage);
    } else if hit.flags.conversion == Conversion::EliteToMu && hit.outcome == Outcome::Landed {
        hit.flags.conversion.convert_damage(&mut hit.damage);
        let (defense, pvp) = (get_defense(hit, stats), get_pvp_defense(hit, stats));
        mu::apply_target_defense(&mut hit.damage, &defense, hit.quality, pvp);
    }
}

/// The inputs of a curve hit that are not stats.
#[derive(SystemParam)]
pub(in crate::combat) struct CurveInputs<'w, 's> {
    levels: Query<
        'w,
        's,
        (
            Option<(&'static EliteLevel, &'static EliteMob)>,
            Option<&'static ArmorSkill>,
        ),
    >,
    wielders: Query<
        'w,
        's,
        (
            Option<&'static Weapon>,
            Option<&'static WeaponSkills>,
            Option<&'static mut Charge>,
        ),
    >,
}

impl CurveInputs<'_, '_> {
    #[inline(never)]
    fn resolve_hit(&mut self, hit: &mut Hit, attack: &CurveAttack, stats: &Stats) {
        let fight = &stats.fights[hit.fight_index as usize];
        let rules = &fight.rules.elite;
        let (attacker, target) = (hit.attacker.get_values(stats), hit.target.get_values(stats));
        let max_health = hit.target.get_entry(stats).health.max;
        let (target_mob, armor) = self.levels.get(hit.target.entity).unwrap_or_default();
        let armor_skill = armor.map(|armor| rules.get_effective_level(armor.0));
        let target_level = target_mob.map(|(level, _)| level.0);
        let captured = hit.captured.as_deref();
        let attacking_mob = match captured {
            Some(captured) => captured.mob.as_ref().map(|(level, mob)| (level, mob)),
            None => self.levels.get(hit.attacker.entity).unwrap_or_default().0,
        };
        if let Some((&EliteLevel(mob_level), mob)) = attacking_mob {
            let fire_kind = if hit.element == Some(FIRE) {
                DamageKind::Fire
            } else {
                hit.kind
            };
            let gear_scores = target
                .get_gear_score(hit.kind)
                .zip(target.get_gear_score(fire_kind));
            let mob_hit = MobHit {
                mob,
                mob_level,
                mob_potions: attacker.get_potions(),
                armor_skill: armor_skill.or(target_level).unwrap_or(mob_level),
                gear_score: gear_scores.map(|(by_kind, by_element)| by_kind.max(by_element)),
                potions: target.get_potions(),
                // The formula reads this only for the one-shot cap, which requires `ArmorSkill`.
                max_health: armor.map_or(f64::INFINITY, |_| max_health),
                falloff: attack.falloff,
                special: attack.multiplier,
                quality: hit.quality,
            };
            hit.flags.capped = elite::compute_mob_hit(&mut hit.damage, &mob_hit, rules);
            return;
        }

        let (in_hand, skills, charge) = self
            .wielders
            .get_mut(hit.attacker.entity)
            .unwrap_or_default();
        let (weapon, skills) = captured.map_or((in_hand, skills), |launch| {
            (launch.weapon.as_ref(), launch.skills.as_ref())
        });
        let weapon = weapon.unwrap_or(&Weapon::FIST);
        let is_unarmed = attack.delivery.is_swing() && weapon.family.is_unarmed_in_melee();
        let skill = weapon.family.to_skill().filter(|_| !is_unarmed);
        let trained = skill
            .zip(skills)
            .map_or(1, |(skill, skills)| skills.get_level(skill));
        let skill_level = rules.get_effective_level(trained);
        hit.wielded = skill.map(|skill| (skill, skill_level));
        let mut charge_level = 1.0;
        if let Some(mut charge) = charge.filter(|_| attack.delivery == Delivery::Melee) {
            let circumstances = hit.get_circumstances(false);
            let haste = Context::new(stats, hit.attacker.get_entry(stats), &circumstances)
                .get_stat(Stat::AttackSpeed);
            match charge.record_hit(fight.now, weapon.get_melee_speed() * haste, rules) {
                Some(level) => charge_level = level,
                None => return hit.cancel("Hitting too fast", Outcome::Throttled),
            }
        }
        let ordinary = EliteMob::ORDINARY;
        let player_hit = PlayerHit {
            weapon,
            skill_level,
            delivery: attack.delivery,
            charge: charge_level,
            multiplier: attack.multiplier,
            falloff: attack.falloff,
            gear: attacker.get_gear_bonuses(),
            in_hand: in_hand.unwrap_or(weapon),
            potions: attacker.get_potions(),
            mob: target_mob.map_or(&ordinary, |(_, mob)| mob),
            mob_level: target_level.or(armor_skill),
            max_health,
            quality: hit.quality,
        };
        elite::compute_player_hit(&mut hit.damage, &player_hit, rules);
    }
}
