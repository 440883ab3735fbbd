//! The fighter data that several HUD parts read.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    combat::{
        ActiveStatus, ArmorSkill, EliteMob, Health, MuLevel, ShieldDamage, Stats, Statuses,
        WeaponSkills,
    },
    content::document::to_title_case,
    encounter::{EncounterState, Fighter, FighterIndex},
    stats::{Pool, Pools},
};

type Skills = (&'static WeaponSkills, &'static ArmorSkill);

#[derive(SystemParam)]
pub(super) struct FighterQuery<'w, 's> {
    pub encounter: Single<'w, 's, &'static EncounterState>,
    pub vitals: Query<'w, 's, (&'static Health, Option<&'static ShieldDamage>)>,
    levels: Query<'w, 's, AnyOf<(&'static EliteMob, Skills, &'static MuLevel)>>,
    pub statuses: Query<'w, 's, &'static Statuses>,
    pub stats: Res<'w, Stats>,
    pools: Query<'w, 's, &'static Pools>,
    indices: Query<'w, 's, &'static FighterIndex>,
}

impl FighterQuery<'_, '_> {
    pub fn get_name(&self, fighter: &Fighter) -> &str {
        &self.encounter.get_blueprint(fighter).actor.name
    }

    /// Formats the level of `fighter`: a number, or the symbol of a mob whose level is scaled.
    pub fn format_level(&self, fighter: &Fighter) -> String {
        match self.levels.get(fighter.entity) {
            Ok((Some(mob), ..)) => {
                mob.format_level(fighter.level, &self.encounter.scenario().rules.elite)
            }
            Ok((_, Some((skills, armor)), _)) => skills.compute_combat_level(*armor).to_string(),
            Ok((.., Some(MuLevel { level: 0, .. }))) => String::new(),
            Ok((.., Some(MuLevel { level, master: 0 }))) => level.to_string(),
            Ok((.., Some(MuLevel { level, master }))) => format!("{level}+{master}"),
            _ => fighter.level.to_string(),
        }
    }

    /// Lists the pools of `fighter` that have a maximum above 0, each with its display name.
    pub fn list_pools(&self, fighter: &Fighter) -> Vec<(String, Pool)> {
        let pools = self.pools.get(fighter.entity).into_iter();
        let pools = pools.flat_map(Pools::iter).filter_map(|(name, pool)| {
            let (current, max) = (pool.current, self.stats.get_pool(fighter.entity, name)?.max);
            (max > 0.0).then(|| (to_title_case(name.as_str()), Pool { current, max }))
        });
        pools.collect()
    }

    /// Iterates over the statuses of `fighter`, each paired with whether an enemy applied it.
    pub fn iter_statuses(&self, fighter: &Fighter) -> impl Iterator<Item = (&ActiveStatus, bool)> {
        let team = fighter.team;
        let statuses = self.statuses.get(fighter.entity).into_iter();
        statuses.flat_map(Statuses::iter).map(move |status| {
            let index = self.indices.get(status.source).ok();
            let source = index.and_then(|index| self.encounter.fighters().get(index.0));
            (status, source.is_none_or(|source| source.team != team))
        })
    }
}
