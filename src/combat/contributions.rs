//! The record of who damaged a mob.

use bevy::{ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::rules::elite::EliteSkill;

/// The damage that a mob has received, by player and weapon skill. It determines the XP shares.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Default)]
pub struct Contributions(#[entities] pub(super) SmallVec<[Contribution; 2]>);

#[derive(MapEntities, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
pub(super) struct Contribution {
    #[entities]
    pub player: Entity,
    pub skill: Option<EliteSkill>,
    pub damage: f64,
}

impl Contributions {
    pub(super) fn add(&mut self, new: Contribution) {
        match self
            .0
            .iter_mut()
            .find(|old| old.player == new.player && old.skill == new.skill)
        {
            Some(old) => old.damage += new.damage,
            None => self.0.push(new),
        }
    }

    pub(super) fn iter_for_player(&self, player: Entity) -> impl Iterator<Item = &Contribution> {
        self.0.iter().filter(move |part| part.player == player)
    }

    /// Iterates over the distinct contributors, in the order of their first hits.
    pub(super) fn iter_players(&self) -> impl Iterator<Item = Entity> {
        let first = |&(index, part): &(usize, &Contribution)| {
            self.0[..index]
                .iter()
                .all(|earlier| earlier.player != part.player)
        };
        self.0
            .iter()
            .enumerate()
            .filter(first)
            .map(|(_, part)| part.player)
    }
}
