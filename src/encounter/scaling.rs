//! `match_scales`: scaling a fighter of one rule set to be an even match for a hero of the other.
//!
//! The estimates here only determine the multipliers; hits still go through all combat stages.

use bevy::prelude::*;

use super::{ActorKind, Blueprint, blow::mu_skill};
use crate::{
    combat::{Cause, CombatRules, Defense, EliteMob, Formula, Hits, Resonance, Weapon},
    content::{Harm, MuStats},
    rules::{Damage, mu},
};

/// The approximate time in which an even opponent and the hero kill each other.
const EVEN_SECONDS: f64 = 8.0;
const BOSS_HEALTH: f64 = 3.0;
/// Mob damage assumes a player whose shield blocks most hits, and a class has no shield.
const UNSHIELDED_SHARE: f64 = 0.4;

/// The multiplier on the final damage of an MU fighter scaled to an Elite hero. Its
/// `damage_multiplier` would not cover later flat bonuses or its pet.
#[derive(Component, Clone, Copy, Debug)]
pub(super) struct ScaledHits(pub f64);

pub(super) fn scale_hits(mut hits: ResMut<Hits>, scaled: Query<&ScaledHits>) {
    if scaled.is_empty() {
        return;
    }
    for hit in hits.landing() {
        // Derived damage is a fraction of a hit that is already scaled.
        let is_derived = matches!(hit.formula, Formula::Raw(_)) && hit.cause != Cause::Attack;
        if let (false, Ok(scale)) = (is_derived, scaled.get(hit.attacker.entity)) {
            hit.damage.multiply("Matched to the hero's scale", scale.0);
        }
    }
}

/// Multipliers on a fighter's health and damage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scale {
    pub health: f64,
    pub damage: f64,
}

impl Scale {
    /// Returns the scale of `other` at `level`, or `None` if it uses the same rule set as `hero`.
    pub fn from_matchup(
        hero: &Blueprint,
        other: &Blueprint,
        level: u32,
        rules: &CombatRules,
    ) -> Option<Self> {
        if (hero.kind == ActorKind::Mu) == (other.kind == ActorKind::Mu) {
            return None;
        }
        let pvp = hero.is_player() && other.is_player();
        let ours = CombatPower::from_blueprint(hero, hero.actor.level, pvp, rules);
        let theirs = CombatPower::from_blueprint(other, level, pvp, rules);
        Some(if other.kind == ActorKind::Mob {
            // A mob is defined relative to a matched Elite player, so substitute the hero for that
            // player.
            Self {
                health: ours.dps / theirs.dps,
                damage: ours.pool / theirs.pool * UNSHIELDED_SHARE,
            }
        } else {
            let multiplier = if other.actor.boss { BOSS_HEALTH } else { 1.0 };
            Self {
                health: ours.dps * EVEN_SECONDS * multiplier / theirs.pool,
                damage: ours.pool / EVEN_SECONDS / theirs.dps,
            }
        })
    }
}

struct CombatPower {
    dps: f64,
    pool: f64,
}

impl CombatPower {
    fn from_blueprint(blueprint: &Blueprint, level: u32, pvp: bool, rules: &CombatRules) -> Self {
        let (Some(stats), ActorKind::Mu) = (&blueprint.actor.mu, blueprint.kind) else {
            let hit = EliteMob::ORDINARY.compute_base_damage(level, &rules.elite);
            return Self {
                dps: hit * Weapon::default().get_melee_speed(),
                pool: rules.elite.compute_reference_health(level),
            };
        };
        let resonance = Resonance::from_grade(stats.resonance);
        let balance = stats.adjustments.as_ref().filter(|_| !pvp);
        let dealt =
            resonance.get_dealt_multiplier(pvp) * balance.map_or(1.0, |row| row.to_monsters);
        let shield = stats.shield.of(&blueprint.get_attributes(level)).max(0.0)
            * f64::from(pvp || !rules.mu.monsters_bypass_shield);
        Self {
            dps: (estimate_best_dps(blueprint, stats, level, rules) * dealt).max(1.0),
            pool: (stats.health.unwrap_or(1.0) + shield) / resonance.get_taken_multiplier(pvp),
        }
    }
}

/// Returns the highest DPS among the moves without a cooldown, for a median roll and no defense.
fn estimate_best_dps(
    blueprint: &Blueprint,
    stats: &MuStats,
    level: u32,
    rules: &CombatRules,
) -> f64 {
    let (offense, attributes) = (&stats.offense, blueprint.get_attributes(level));
    let hit = |harm: &Harm| {
        let skill = match harm {
            Harm::Plain => None,
            Harm::Skill(skill) => Some(mu_skill(
                skill,
                |variable| attributes.get(variable).unwrap_or(0.0),
                offense.skill_multiplier,
                true,
            )),
            _ => return 0.0,
        };
        let (mut damage, skill) = (Damage::new(false), skill.as_ref());
        let strike = mu::Strike {
            offense,
            level: 0,
            defense: &Defense::NEUTRAL,
            skill,
            quality: Default::default(),
            pvp: None,
            overrate: false,
        };
        mu::compute_strike(&mut damage, &strike, |width| width / 2.0);
        let terms = mu::FinalTerms {
            offense,
            skill,
            barrier: 0.0,
            pvp: None,
            classic: false,
            combo: false,
            double: false,
            whole: true,
        };
        mu::apply_final_terms(&mut damage, &terms);
        damage.value()
    };
    let moves = blueprint.moves.iter();
    let dps = moves
        .filter(|entry| entry.cost.cooldown == 0.0)
        .map(|entry| {
            let strikes = entry.ability.strikes.iter();
            let per_use: f64 = strikes
                .map(|strike| {
                    hit(&strike.damage) * f64::from(strike.hits) * f64::from(strike.repeat)
                })
                .sum();
            per_use / blueprint.get_interval(entry, rules)
        });
    dps.fold(0.0, f64::max)
}
