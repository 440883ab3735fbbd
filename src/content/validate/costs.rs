//! Warnings for abilities that cost more than their user's maximum mana or AG.

use std::collections::BTreeSet;

use super::{actors::ResolvedActor, capabilities::get_attributes, errors::ValidationErrors};
use crate::combat::{Stat, Status};
use crate::content::document::{Diagnostic, Path, walk_value};
use crate::content::{Ability, Actor, Level, Summon};

const MAX_LEVEL: u32 = 1000;

/// Validates `actor`, which is `resolved` before its class is expanded.
pub(super) fn check_costs(
    level: &Level,
    resolved: &ResolvedActor,
    actor: &Actor,
    errors: &mut ValidationErrors,
) {
    let expanded = &resolved.actor;
    let level_varies = level.endless.is_some()
        || resolved.is_summoned()
        || actor.dynamic_level
        || actor.phases.iter().any(|phase| phase.level.is_some());
    let highest_level = if level_varies { MAX_LEVEL } else { actor.level };
    let attributes = get_attributes(expanded, highest_level);
    let [max_mana, max_ag] = (expanded.mu.as_ref()).map_or([0.0; 2], |mu| {
        [&mu.mana, &mu.ag].map(|pool| pool.of(&attributes).max(0.0))
    });
    let exceeds = |ability: &Ability| ability.mana > max_mana || ability.ag > max_ag;
    if !expanded.iter_abilities().any(exceeds) {
        return;
    }
    let mut modified = BTreeSet::new();
    walk_value(expanded, &mut |_, part, _| {
        let boosted = part.try_downcast_ref::<Status>().into_iter();
        let stats = boosted
            .flat_map(|status| status.boosts.keys())
            .chain(part.try_downcast_ref::<Stat>());
        // A share of 0 is 0.
        let has_effect = |stat: &&Stat| **stat != Stat::MaxManaShare || max_mana > 0.0;
        modified.extend(stats.filter(has_effect).map(|stat| stat.to_readable()));
    });
    let exceeds_mana =
        |ability: &Ability| ability.mana > max_mana && !modified.contains(&Stat::MaxMana);
    let exceeds_ag = |ability: &Ability| ability.ag > max_ag && !modified.contains(&Stat::MaxAg);
    let unaffordable: Vec<&str> = expanded
        .iter_abilities()
        .filter(|ability| exceeds_mana(ability) || exceeds_ag(ability))
        .map(|ability| ability.name.as_str())
        .collect();

    // Skip the abilities of the actor's summons and party.
    let mut foreign = Path::root().with_field("character").with_field("party");
    let party = foreign.clone();
    walk_value(actor, &mut |relative, part, _| {
        if relative.0.starts_with(&party.0) || relative.0.starts_with(&foreign.0) {
            return;
        }
        if part.try_downcast_ref::<Summon>().is_some() {
            foreign = relative.clone();
        }
        let Some(ability) = part.try_downcast_ref::<Ability>() else {
            return;
        };
        let (field, pool, cost, maximum) = match ability {
            _ if !unaffordable.contains(&ability.name.as_str()) => return,
            _ if exceeds_mana(ability) => ("mana", "mana", ability.mana, max_mana),
            _ if exceeds_ag(ability) => ("ag", "AG", ability.ag, max_ag),
            _ => return,
        };
        let cause = format!(
            "{} never uses `{}`: it costs {cost} {pool}, and the maximum is {}",
            resolved.format_name(),
            ability.name,
            (maximum * 100.0).floor() / 100.0,
        );
        let help = format!("give the actor `mu: ({field}: {cost})` or more, or lower `{field}`");
        let path = Path([&resolved.path.0[..], &relative.0].concat());
        let mu = resolved.path.with_field("mu");
        let pool_path = actor.mu.as_ref().map(|_| mu.with_field(field));
        let paths = [path.with_field(field), path, pool_path.unwrap_or(mu)];
        errors.add_if_written(paths, Diagnostic::warning(cause).with_help(help));
    });
}
