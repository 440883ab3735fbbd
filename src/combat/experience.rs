//! Damage attribution, and the XP and levels that a mob's death awards.

use std::collections::VecDeque;

use bevy::{ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    ArmorSkill, Contributions, EliteLevel, Fights, Health, Hits, WeaponSkills,
    contributions::Contribution,
};
use crate::rules::elite::{
    EliteMob, EliteRules, EliteSkill, Kill, compute_level_from_xp, compute_total_xp,
};

/// A player's XP. With it, kills raise [`WeaponSkills`], [`ArmorSkill`] and maximum health.
#[derive(Component, Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[require(WeaponSkills, ArmorSkill(1))]
pub struct Experience {
    /// The multiplier on XP gained: 1.25 for a +25% perk.
    pub perk: f64,
    totals: [u64; 11],
    natural_kills: VecDeque<f64>,
    farming_until: f64,
}

impl Default for Experience {
    fn default() -> Self {
        Self {
            perk: 1.0,
            totals: [0; 11],
            natural_kills: VecDeque::new(),
            farming_until: 0.0,
        }
    }
}

impl Experience {
    /// Returns the cumulative XP of `skill`, which is at least the XP required for `level`.
    pub fn get_total(&self, skill: EliteSkill, level: u32) -> u64 {
        self.totals[skill as usize].max(compute_total_xp(level))
    }

    /// Sets the cumulative XP of `skill`, for example when loading a save.
    pub fn set_total(&mut self, skill: EliteSkill, xp: u64) {
        self.totals[skill as usize] = xp;
    }

    /// Returns the progress of `skill` from `level` to the next level, from 0 to 1.
    pub fn compute_progress(&self, skill: EliteSkill, level: u32) -> f64 {
        let [from, to] = [level, level.saturating_add(1)].map(compute_total_xp);
        ((self.get_total(skill, level) - from) as f64 / (to - from).max(1) as f64).min(1.0)
    }

    /// Records a kill of `mob`, and returns whether XP is suspended for farming natural elites.
    fn record_kill(&mut self, mob: &EliteMob, now: f64, rules: &EliteRules) -> bool {
        if mob.natural && now >= self.farming_until {
            self.natural_kills
                .retain(|kill| now - kill < rules.farming_seconds);
            self.natural_kills.push_back(now);
            if self.natural_kills.len() > rules.farming_kills as usize {
                self.natural_kills.clear();
                self.farming_until = now + rules.farming_seconds;
            }
        }
        now < self.farming_until
    }
}

/// Sent when a player gains XP in a skill.
#[derive(Message, MapEntities, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
pub struct XpGained {
    /// The player that gained XP.
    #[entities]
    pub entity: Entity,
    /// The skill that gained XP.
    pub skill: EliteSkill,
    /// The XP gained.
    pub xp: u64,
}

/// Sent when a player reaches a new level in a skill.
#[derive(
    Message,
    EntityEvent,
    MapEntities,
    Clone,
    Copy,
    Debug,
    PartialEq,
    Reflect,
    Serialize,
    Deserialize,
)]
pub struct LevelUp {
    /// The player that gained the level.
    #[entities]
    pub entity: Entity,
    /// The skill whose level increased.
    pub skill: EliteSkill,
    /// The new level of the skill.
    pub level: u32,
}

pub(super) fn award_xp(
    hits: Res<Hits>,
    mut mobs: Query<(&mut Contributions, &EliteLevel, &EliteMob)>,
    mut players: Query<(
        &mut Experience,
        &mut WeaponSkills,
        &mut ArmorSkill,
        &mut Health,
    )>,
    fights: Fights,
    mut gains: MessageWriter<XpGained>,
    mut level_ups: MessageWriter<LevelUp>,
) {
    if players.is_empty() {
        return;
    }
    for hit in hits
        .iter()
        .filter(|hit| hit.attacker.player && hit.split.total() > 0.0)
    {
        if let Ok((mut contributions, ..)) = mobs.get_mut(hit.target.entity) {
            let skill = hit.wielded.map(|(skill, _)| skill);
            contributions.add(Contribution {
                player: hit.attacker.entity,
                skill,
                damage: hit.split.total(),
            });
        }
    }
    for hit in hits.iter().filter(|hit| hit.flags.killed) {
        let Ok((contributions, level, mob)) = mobs.get(hit.target.entity) else {
            continue;
        };
        let (rules, now) = fights.get(hit.fight);
        let rules = &rules.elite;
        for entity in contributions.iter_players() {
            let Ok((mut experience, mut skills, mut armor, mut health)) = players.get_mut(entity)
            else {
                continue;
            };
            if experience.record_kill(mob, now, rules) {
                continue;
            }
            let kill = Kill {
                mob,
                mob_level: level.0,
                combat_level: skills.compute_combat_level(*armor),
                own_damage: contributions
                    .iter_for_player(entity)
                    .map(|part| part.damage)
                    .sum(),
                all_damage: contributions.0.iter().map(|part| part.damage).sum(),
                perk: experience.perk,
                rules,
            };
            let mut gain = |skill, level, xp: u64| {
                let total = experience.get_total(skill, level).saturating_add(xp);
                experience.set_total(skill, total);
                if xp > 0 {
                    gains.write(XpGained { entity, skill, xp });
                }
                let reached = compute_level_from_xp(total).max(level);
                if reached > level {
                    level_ups.write(LevelUp {
                        entity,
                        skill,
                        level: reached,
                    });
                }
                reached
            };
            for (skill, damage) in contributions
                .iter_for_player(entity)
                .filter_map(|part| Some((part.skill?, part.damage)))
            {
                let level = skills.get_level(skill);
                *skills = skills.with(
                    skill,
                    gain(skill, level, kill.compute_weapon_xp(level, damage)),
                );
            }
            let before = armor.0;
            armor.0 = gain(EliteSkill::Armor, before, kill.compute_armor_xp(before));
            let max = health.max + rules.player_health(armor.0) - rules.player_health(before);
            health.grow_to(max);
        }
    }
}
