//! Warnings for values that are valid but probably do not behave as intended.

use std::collections::{BTreeMap, BTreeSet};

use super::actors::{ResolvedActor, assign_teams};
use super::{errors::ValidationErrors, parts::MAX_ITEMS};
use crate::combat::{BonusRefused, Bonuses};
use crate::content::document::{Diagnostic, Path, SourceMap};
use crate::content::{Actor, Harm, Level};
use crate::rules::elite::{CombatMode, EliteMob, EliteRules, WeaponFamily};
use crate::rules::mu::Defense;

pub(super) fn check_lints(level: &Level, actors: &[ResolvedActor], errors: &mut ValidationErrors) {
    let teams = assign_teams(level, actors);
    let mut by_team: BTreeMap<u32, BTreeSet<AttackTrait>> = BTreeMap::new();
    for (resolved, &team) in actors.iter().zip(&teams) {
        let traits = list_attack_traits(&resolved.actor);
        by_team.entry(team).or_default().extend(traits);
    }
    let collect_opposing = |&team: &u32| {
        let others =
            (by_team.iter()).filter(|(other, _)| **other != team || level.rules.friendly_fire);
        (team, others.flat_map(|(_, set)| set).copied().collect())
    };
    let opposing: BTreeMap<u32, BTreeSet<_>> = by_team.keys().map(collect_opposing).collect();
    for (resolved, team) in actors.iter().zip(&teams) {
        check_health_limit(level, resolved, errors);
        check_bonuses(resolved, &level.rules.elite, errors);
        // In a practice level, the player changes the fighters and their gear.
        if !level.practice && !opposing[team].is_empty() {
            check_defenses(resolved, &opposing[team], errors);
        }
    }
}

/// A property that an attacker must have for some defense to apply.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum AttackTrait {
    RolledHit,
    CurveHit,
    RawHit,
    Rates,
    Weapon(WeaponFamily),
}

fn list_attack_traits(actor: &Actor) -> Vec<AttackTrait> {
    let strikes = actor.iter_abilities().flat_map(|ability| &ability.strikes);
    let hits = strikes.filter_map(|strike| match strike.damage {
        Harm::None => None,
        Harm::Plain | Harm::Skill(_) => Some(AttackTrait::RolledHit),
        Harm::Raw(_) => Some(AttackTrait::RawHit),
        _ => Some(AttackTrait::CurveHit),
    });
    let default_hit = match actor.iter_abilities().next() {
        Some(_) => None,
        None if actor.is_mu() => Some(AttackTrait::RolledHit),
        None => Some(AttackTrait::CurveHit),
    };
    let rates = (actor.mu.iter().flat_map(|mu| &mu.rates)).map(|_| AttackTrait::Rates);
    let weapons = (actor.iter_weapons()).map(|arm| AttackTrait::Weapon(arm.item.family));
    (hits.chain(default_hit).chain(rates).chain(weapons)).collect()
}

fn check_defenses(
    resolved: &ResolvedActor,
    opposing: &BTreeSet<AttackTrait>,
    errors: &mut ValidationErrors,
) {
    let mut require = |required: AttackTrait, path: Path, subject: &str, help: &str| {
        if !opposing.contains(&required) {
            let name = resolved.format_name();
            let cause = format!("the {subject} of {name} applies to no attacker");
            let problem = Diagnostic::warning(cause).with_help(help);
            // A shared entry may suit other levels, so only the level's own file gets the warning.
            errors.push(vec![path], problem, Some(SourceMap::is_local));
        }
    };
    let ResolvedActor { path, actor, .. } = resolved;
    let get_path = |owner, field| path.with_field(owner).with_field(field);
    if let Some(mu) = &actor.mu {
        // A class's defense applies to Elite hits too.
        let reduces_elite_hits = resolved.is_class && opposing.contains(&AttackTrait::CurveHit);
        if mu.defense != Defense::NEUTRAL && !reduces_elite_hits {
            let help = "it reduces MU hits (`Plain` and `Skill`), and no opponent deals any";
            let path = get_path("mu", "defense");
            require(AttackTrait::RolledHit, path, "MU defense", help);
        }
        if (mu.rates).is_some_and(|rates| rates.defense_pvm > 0.0 || rates.defense_pvp > 0.0) {
            let help = "a hit always lands unless both sides have `mu.rates`";
            let path = get_path("mu", "rates");
            require(AttackTrait::Rates, path, "defense rate", help);
        }
    }
    if actor.adventurer.iter().any(|own| own.armor.is_some()) {
        let help = "it reduces Elite hits, and no opponent deals any";
        let path = get_path("adventurer", "armor");
        require(AttackTrait::CurveHit, path, "armor", help);
    }
    for (index, modifier) in actor.mob.damage_modifiers.iter().enumerate() {
        let family = modifier.family;
        let help = format!("no opponent has a weapon of the family `{family:?}`");
        let path = get_path("mob", "damage_modifiers").with_index(index);
        require(AttackTrait::Weapon(family), path, "damage modifier", &help);
    }
}

fn check_health_limit(level: &Level, resolved: &ResolvedActor, errors: &mut ValidationErrors) {
    let ResolvedActor { path, actor, .. } = resolved;
    if !actor.is_elite_mob() || actor.immortal || actor.scenery {
        return;
    }
    let (rules, limit) = (&level.rules.elite, level.rules.elite.max_health);
    let (mut mob_level, mut multiplier, mut traits) =
        (actor.level, actor.health_multiplier, &actor.mob);
    // Each actor gets one warning, for the stage with the most health.
    let mut highest = (limit, path.clone());
    for stage in 0..=actor.phases.len() {
        let mut path = path.clone();
        if let Some(index) = stage.checked_sub(1) {
            let phase = &actor.phases[index];
            path = path.with_field("phases").with_index(index);
            mob_level = phase.level.unwrap_or(mob_level);
            multiplier = phase.health_multiplier.unwrap_or(multiplier);
            traits = phase.mob.as_ref().unwrap_or(traits);
        }
        let mob = EliteMob {
            health_multiplier: multiplier,
            normalized: traits.normalized,
            scaled: traits.scaled,
            regional: traits.regional,
            natural: traits.natural,
            ..EliteMob::ORDINARY
        };
        let dynamic_level = actor.dynamic_level.then_some(level.hero.level);
        let health = mob.compute_uncapped_health(dynamic_level.unwrap_or(mob_level), rules);
        // In scaled combat the limit cancels out.
        if health > highest.0 && mob.get_mode(rules) != CombatMode::Scaled {
            highest = (health, path);
        }
    }
    let (health, path) = highest;
    if health > limit {
        let (name, percent) = (resolved.format_name(), 100.0 * (1.0 - limit / health));
        let shown = match health {
            ..1e15 => format!("{health:.0}"),
            _ => format!("{health:.1e}"),
        };
        let cause =
            format!("the health ceiling clips {name} from {shown} to {limit}, by {percent:.0}%");
        let suggested = libm::pow(10.0, libm::log10(health).ceil()).min(1e15);
        let help = format!(
            "`rules.elite.max_health` sets it: add `rules: (elite: (max_health: {suggested:e}))`"
        );
        errors.add(path, Diagnostic::warning(cause).with_help(help));
    }
}

fn check_bonuses(resolved: &ResolvedActor, rules: &EliteRules, errors: &mut ValidationErrors) {
    let ResolvedActor { path, actor, .. } = resolved;
    let mut active = Bonuses::default();
    for (index, bonus) in actor.bonuses.iter().enumerate().take(MAX_ITEMS) {
        let skill_level =
            rules.get_effective_level(bonus.skill.map_or(1, |skill| actor.get_skill_level(skill)));
        let Err(refusal) = active.activate(bonus.clone(), skill_level) else {
            continue;
        };
        let help = match refusal {
            BonusRefused::Locked(skill, _) => {
                format!("its {skill} level is {skill_level}; raise `level` or `adventurer.skills`")
            }
            BonusRefused::Full(_) => "remove one of them".into(),
            // Unnamed bonuses are separate ones.
            BonusRefused::Duplicate if bonus.name.is_empty() => continue,
            BonusRefused::Duplicate => "remove this one, or give it a unique `name`".into(),
        };
        let (owner, name) = (resolved.format_name(), &bonus.name);
        let cause = format!("{owner} does not get the bonus `{name}`: {refusal}");
        let path = path.with_field("bonuses").with_index(index);
        errors.add(path, Diagnostic::warning(cause).with_help(help));
    }
}
