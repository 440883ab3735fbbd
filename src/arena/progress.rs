//! The player's campaign progress, and its application to a chapter's hero.
//!
//! Each chapter defines a baseline hero. The player's skills and gear replace the parts that they
//! exceed, so the hero is never weaker than the baseline.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

use super::storage::Saved;
use crate::{
    combat::{Bonus, Bonuses},
    content::{Actor, Adventurer, Chapter},
    rules::elite::{EliteSkill, compute_level_from_xp, compute_total_xp},
};

/// Unreachable by play, and small enough that computing its level is fast.
const MAX_XP: u64 = 1_000_000_000_000;

/// The player's campaign progress. Changes are saved.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// The best results, by the level's embedded name.
    pub chapters: BTreeMap<String, ChapterRecord>,
    /// Each trained skill's XP since level 1.
    pub xp: BTreeMap<EliteSkill, u64>,
    /// The chosen bonuses, by their names in the rule data.
    pub bonuses: Vec<String>,
    /// The part of [`xp`](Self::xp) that came from raising a skill to a chapter's baseline since
    /// the last save. Two game instances may both receive it, so a merge does not sum it.
    #[serde(skip)]
    pub unsaved_lent_xp: BTreeMap<EliteSkill, u64>,
}

/// The player's best results in a chapter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ChapterRecord {
    /// The duration of the fastest victory, in seconds.
    pub victory: Option<f64>,
    /// The furthest wave reached, counting from 1.
    pub wave: u32,
}

impl Saved for Progress {
    const NAME: &'static str = "progress";
    const VERSION: u32 = 1;

    fn validate_data(&self) -> Result<(), String> {
        match self.xp.iter().find(|&(_, &xp)| xp > MAX_XP) {
            Some((skill, xp)) => Err(format!("{skill} has {xp} XP, over the limit of {MAX_XP}")),
            None => Ok(()),
        }
    }

    /// Keeps the better results, adds the XP earned since `base`, and applies the changed bonuses.
    fn merge_saves(base: &Self, local: &Self, mut stored: Self) -> Self {
        for (chapter, &result) in &local.chapters {
            stored.record_result(chapter, result);
        }
        for (skill, &local_xp) in &local.xp {
            let get_xp = |xp: &BTreeMap<EliteSkill, u64>| xp.get(skill).copied().unwrap_or(0);
            let earned_xp =
                local_xp.saturating_sub(get_xp(&base.xp) + get_xp(&local.unsaved_lent_xp));
            let total = stored.xp.entry(*skill).or_default();
            *total = total.saturating_add(earned_xp).max(local_xp).min(MAX_XP);
        }
        stored
            .bonuses
            .retain(|bonus| local.bonuses.contains(bonus) || !base.bonuses.contains(bonus));
        for bonus in &local.bonuses {
            if !base.bonuses.contains(bonus) && !stored.bonuses.contains(bonus) {
                stored.bonuses.push(bonus.clone());
            }
        }
        stored.unsaved_lent_xp.clear();
        stored
    }
}

impl Progress {
    /// Returns whether the chapter whose embedded name is `chapter` has been won.
    pub fn has_won(&self, chapter: &str) -> bool {
        self.get_record(chapter).victory.is_some()
    }

    /// Returns the record of `chapter`, which is empty if it has not been played.
    pub fn get_record(&self, chapter: &str) -> ChapterRecord {
        self.chapters.get(chapter).copied().unwrap_or_default()
    }

    /// Merges `result` into the record of `chapter`, and returns whether it is the first victory.
    pub fn record_result(&mut self, chapter: &str, result: ChapterRecord) -> bool {
        let best = self.chapters.entry(chapter.into()).or_default();
        let first = best.victory.is_none() && result.victory.is_some();
        best.victory = best
            .victory
            .into_iter()
            .chain(result.victory)
            .reduce(f64::min);
        best.wave = best.wave.max(result.wave);
        first
    }

    /// Raises `skill` to at least its XP in the baseline hero `lent`, then adds `xp`.
    pub fn add_xp(&mut self, skill: EliteSkill, xp: u64, lent: &Actor) {
        let get_baseline = |adventurer| get_total_xp(adventurer, lent.level, skill);
        let lent = lent.adventurer.as_ref().map_or(0, get_baseline);
        let total = self.xp.entry(skill).or_default();
        if lent > *total {
            *self.unsaved_lent_xp.entry(skill).or_default() += lent - *total;
        }
        *total = lent.max(*total).saturating_add(xp).min(MAX_XP);
    }

    /// Applies the earned XP, the gear of `rewards` and the `chosen` bonuses to `hero`. A hero that
    /// is not an adventurer, such as an MU class, is unchanged.
    pub fn equip_hero<'a>(
        &self,
        hero: &mut Actor,
        rewards: impl Iterator<Item = &'a Chapter>,
        chosen: impl Iterator<Item = Bonus>,
    ) {
        let level = hero.level;
        let Some(adventurer) = &mut hero.adventurer else {
            return;
        };
        for (&skill, &earned) in &self.xp {
            let total = earned.max(get_total_xp(adventurer, level, skill));
            adventurer.xp.insert(skill, total);
            let skill_level = compute_level_from_xp(total);
            adventurer.skills.insert(skill, skill_level);
        }
        for reward in rewards {
            upgrade_gear(adventurer, level, reward);
        }

        // The chapter's own bonuses fill the remaining slots.
        let mut active = Bonuses::default();
        let requested: Vec<_> = chosen.chain(hero.bonuses.drain(..)).collect();
        let get_level = |skill| get_skill_level(adventurer, level, skill);
        hero.bonuses.extend(requested.into_iter().filter(|bonus| {
            let level = bonus.skill.map_or(0, get_level);
            active.activate(bonus.clone(), level).is_ok()
        }));
    }
}

/// Returns the level of `adventurer` in `skill`, which defaults to the actor's `level`.
pub fn get_skill_level(adventurer: &Adventurer, level: u32, skill: EliteSkill) -> u32 {
    adventurer.skills.get(&skill).copied().unwrap_or(level)
}

fn get_total_xp(adventurer: &Adventurer, level: u32, skill: EliteSkill) -> u64 {
    let stated = adventurer.xp.get(&skill).copied().unwrap_or(0);
    stated.max(compute_total_xp(get_skill_level(adventurer, level, skill)))
}

/// Gear without a level has the hero's `level`. At equal levels the reward is preferred, for its
/// enchantments.
fn upgrade_gear(adventurer: &mut Adventurer, level: u32, reward: &Chapter) {
    for arm in &reward.weapons {
        let weapons = &mut adventurer.weapons;
        let family = arm.item.family;
        match weapons.iter_mut().find(|held| held.item.family == family) {
            Some(held) if held.item.level.unwrap_or(level) > arm.item.level.unwrap_or(level) => {}
            Some(held) => *held = arm.clone(),
            None => weapons.push(arm.clone()),
        }
    }
    let [worn, offered] =
        [adventurer.armor, reward.armor].map(|armor| armor.map(|a| a.level.unwrap_or(level)));
    if offered >= worn {
        adventurer.armor = reward.armor;
    }
}
