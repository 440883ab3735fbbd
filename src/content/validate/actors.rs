//! The actors in a validated value, and their teams in a level.

use std::collections::BTreeMap;

use crate::content::document::{Path, Step};
use crate::content::{Actor, Level, Spawn};

const HERO_TEAM: u32 = 0;
const ENEMY_TEAM: u32 = 1;

/// An actor anywhere in a value, with its class expanded.
pub(super) struct ResolvedActor {
    pub path: Path,
    pub actor: Actor,
    /// Whether the actor was written with a `character`.
    pub is_class: bool,
}

impl ResolvedActor {
    pub fn is_hero(&self) -> bool {
        matches!(&self.path.0[..], [Step::Field(field)] if &**field == "hero")
    }

    pub fn is_summoned(&self) -> bool {
        let mut fields = self.path.0.iter().map(Step::to_name);
        fields.any(|field| matches!(&*field, "summons" | "reinforcements"))
    }

    /// Returns the actor's name for a message.
    pub fn format_name(&self) -> String {
        match self.actor.name.as_str() {
            "" => "this actor".into(),
            name => format!("`{name}`"),
        }
    }
}

/// Iterates over the allies and every wave's spawns, with their paths.
pub(super) fn iter_spawns(level: &Level) -> impl Iterator<Item = (Path, &Spawn)> {
    let [allies, waves] = ["allies", "waves"].map(|field| Path::root().with_field(field));
    let waves = (level.waves.iter().enumerate())
        .map(move |(index, wave)| (waves.with_index(index).with_field("spawns"), &wave.spawns));
    let lists = std::iter::once((allies, &level.allies)).chain(waves);
    lists.flat_map(|(list, spawns)| (0..).map(move |index| list.with_index(index)).zip(spawns))
}

/// Returns the team of each of `actors`: that of the spawn that contains it.
pub(super) fn assign_teams(level: &Level, actors: &[ResolvedActor]) -> Vec<u32> {
    let by_spawn: BTreeMap<Path, u32> = (iter_spawns(level).enumerate())
        .map(|(index, (path, spawn))| {
            let is_ally = index < level.allies.len();
            let default_team = if is_ally { HERO_TEAM } else { ENEMY_TEAM };
            (path, spawn.team.unwrap_or(default_team))
        })
        .collect();
    let find_team = |ResolvedActor { path, .. }: &ResolvedActor| {
        (by_spawn.range(..=path).next_back())
            .filter(|(spawn, _)| path.0.starts_with(&spawn.0))
            .map_or(HERO_TEAM, |(_, team)| *team)
    };
    actors.iter().map(find_team).collect()
}
