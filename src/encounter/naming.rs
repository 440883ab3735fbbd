//! Names for unnamed statuses and bonuses, since both are identified by name in a fight.

use std::{collections::BTreeMap, sync::Arc};

use crate::{
    combat::{Effect, Status},
    content::Actor,
};

/// Gives each unnamed status and bonus of `actor` a name that is unique within `actor`.
///
/// The names depend only on `actor`, so they are stable across spawns and reloads.
pub(super) fn assign_missing_names(actor: &mut Actor) {
    for index in 0..actor.bonuses.len() {
        if actor.bonuses[index].name.is_empty() {
            let mut names = (index + 1..).map(|number| format!("Bonus {number}"));
            let is_unused = |name: &String| actor.bonuses.iter().all(|bonus| bonus.name != *name);
            actor.bonuses[index].name = names.find(is_unused).unwrap_or_default();
        }
    }

    let owner_name = actor.name.clone();
    let mut occurrences = BTreeMap::<Arc<str>, usize>::new();
    for status in iter_statuses_mut(actor).filter(|status| status.name.is_empty()) {
        let occurrence = occurrences.entry(status.generate_name(())).or_default();
        status.name = status.generate_name((&owner_name, *occurrence));
        *occurrence += 1;
    }
}

/// Iterates over every status that `actor` starts with, gains or inflicts, in any phase.
fn iter_statuses_mut(actor: &mut Actor) -> impl Iterator<Item = &mut Status> {
    let weapons = (actor.adventurer.iter_mut()).flat_map(|adventurer| &mut adventurer.weapons);
    let phases = actor.phases.iter_mut();
    let abilities = weapons
        .flat_map(|arm| core::iter::once(&mut arm.attack).chain(&mut arm.special))
        .chain(&mut actor.abilities)
        .chain(phases.flat_map(|phase| phase.abilities.iter_mut().flatten()));
    let from_abilities = abilities.flat_map(|ability| {
        let inflicted = (ability.strikes.iter_mut()).flat_map(|strike| &mut strike.inflicts);
        inflicted.chain(&mut ability.gains)
    });
    let effects = (actor.bonuses.iter_mut()).flat_map(|bonus| &mut bonus.effects);
    let from_bonuses = effects.filter_map(|effect| match effect {
        Effect::Inflict(status) | Effect::Gain(status) => Some(status),
        Effect::Area(area) => area.inflicts.as_mut(),
        _ => None,
    });
    (actor.statuses.iter_mut())
        .chain(from_abilities)
        .chain(from_bonuses)
}
