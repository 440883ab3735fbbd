//! An attacker's stats at the launch of a projectile.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    BonusSlot, Chances, EliteLevel, WeaponSkills,
    cache::{StatValues, Terms},
};
use crate::rules::{
    elite::{EliteMob, EliteSkill, Weapon},
    mu::Offense,
};

/// A snapshot of an attacker, from [`Capture::launch`](super::Capture::launch).
///
/// As in EliteMobs, modifiers, bonuses, potions and damage enchantments are read at impact while the
/// shooter exists. Once it is despawned, those of the launch apply.
#[derive(Clone, Debug, PartialEq, TypePath, Serialize, Deserialize)]
pub struct Captured {
    pub(super) player: bool,
    pub(super) team: Option<u32>,
    pub(super) base: StatValues,
    pub(super) terms: Arc<Terms>,
    pub(super) slots: Vec<BonusSlot>,
    pub(super) weapon_skill: Option<(EliteSkill, u32)>,
    pub(super) armor_level: u32,
    pub(super) weapon: Option<Weapon>,
    pub(super) skills: Option<WeaponSkills>,
    pub(super) mob: Option<(EliteLevel, EliteMob)>,
}

impl Captured {
    /// Replaces the base `offense` and `chances`, as for the attack of a pet.
    pub fn set_offense(&mut self, offense: Offense, chances: Chances) {
        (self.base.offense, self.base.chances) = (offense, chances);
    }
}
