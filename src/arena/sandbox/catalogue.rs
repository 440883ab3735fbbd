//! The actors, items and rules that the sandbox offers, loaded once from the embedded data.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;

use crate::{
    combat::{Bonus, CombatRules},
    content::{
        Ability, Actor, Arm, Level, Theme,
        class::{GearSet, Item},
        document::to_title_case,
        rule_data,
    },
};

/// A table's entries, each with its display name.
pub(super) type Named<T> = Vec<(String, T)>;

pub(super) static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(Catalogue::load);

pub(super) struct Catalogue {
    /// The playable actors, grouped by heading.
    pub heroes: Vec<(&'static str, Vec<Actor>)>,
    /// The other actors, grouped by heading.
    pub creatures: Vec<(&'static str, Vec<Actor>)>,
    pub arms: Named<Arm>,
    pub bonuses: Named<Bonus>,
    /// The abilities that work for an Elite mob.
    pub powers: Named<Ability>,
    pub gear_sets: Named<GearSet>,
    pub class_weapons: Named<Item>,
    pub mounts: Named<Item>,
    pub rulesets: Named<CombatRules>,
    pub themes: Named<Theme>,
}

fn load_table<T: DeserializeOwned>(table: &str) -> Named<T> {
    let data = rule_data();
    let entry = |name| Some((to_title_case(name), data.entry(table, name).ok()?));
    data.names(table).into_iter().filter_map(entry).collect()
}

impl Catalogue {
    fn load() -> Self {
        // Use the table key as the name, because several entries inherit the same name.
        let named = |(name, actor)| Actor { name, ..actor };
        let mut actors = Vec::from_iter(load_table("actors").into_iter().map(named));
        let extract = |actors: &mut Vec<Actor>, predicate: fn(&Actor) -> bool| {
            Vec::from_iter(actors.extract_if(.., |actor| predicate(actor)))
        };
        let classes = extract(&mut actors, |actor| actor.character.is_some());
        let adventurers = extract(&mut actors, |actor| actor.adventurer.is_some());
        let bosses = find_level_bosses(&actors);
        let monsters = extract(&mut actors, Actor::is_mu);

        let items = load_table::<Item>("items");
        let wielded = |(_, item): &&(String, Item)| {
            let mut classes = classes.iter().flat_map(|actor| &actor.character);
            classes.any(|character| character.class.weapons.contains(item))
        };
        let ridden = |(_, item): &&(String, Item)| item.model.is_some() && item.attacks.is_none();
        let mut powers = load_table::<Ability>("abilities");
        powers.retain(|(_, ability)| ability.is_usable_by_elite_mob());
        Self {
            class_weapons: items.iter().filter(wielded).cloned().collect(),
            mounts: items.iter().filter(ridden).cloned().collect(),
            heroes: vec![("Adventurers", adventurers), ("MU classes", classes)],
            creatures: vec![
                ("Elite mobs", actors),
                ("MU monsters", monsters),
                ("Bosses of the levels", bosses),
            ],
            arms: load_table("weapons"),
            bonuses: load_table("bonuses"),
            powers,
            gear_sets: load_table("gear_sets"),
            rulesets: load_table("rulesets"),
            themes: load_table("themes"),
        }
    }
}

/// Returns the bosses that the embedded levels define and that are not in `known`.
fn find_level_bosses(known: &[Actor]) -> Vec<Actor> {
    let levels = (Level::embedded_names().into_iter()).flat_map(Level::embedded);
    let waves = levels.flat_map(|level| level.waves);
    let spawns = waves.flat_map(|wave| wave.spawns);
    let mut bosses: Vec<Actor> = Vec::new();
    for boss in spawns.map(|spawn| spawn.who) {
        let is_new = (known.iter().chain(&bosses)).all(|other| other.name != boss.name);
        if boss.boss && boss.character.is_none() && is_new {
            bosses.push(boss);
        }
    }
    bosses
}
