//! Validation of a level's arena, waves, goals and actor count.

use super::{actors::iter_spawns, errors::ValidationErrors};
use crate::content::document::{Diagnostic, Path};
use crate::content::{Ability, Actor, Level, Summon};

/// The maximum number of actors in a level, counting each summon once.
pub const MAX_ACTORS: usize = 50_000;
/// A level has one blueprint per actor definition and phase. A hit's tag indexes them in two bytes.
const MAX_BLUEPRINTS: usize = u16::MAX as usize;
const MAX_OBSTACLES: usize = 500;

pub(super) fn check_layout(level: &Level, errors: &mut ValidationErrors) {
    check_positions(level, errors);
    check_waves(level, errors);
    let goals = Path::root().with_field("goals");
    errors.check_order(&goals, "win_rate", level.goals.win_rate);
    errors.check_order(&goals, "seconds", level.goals.seconds);
    let count = |actor: &Actor, _| count_blueprints(actor);
    if let Some((path, total)) = find_excess(level, MAX_BLUEPRINTS, count) {
        let cause = format!(
            "the level reaches {total:.0} kinds of actor, and the limit is {MAX_BLUEPRINTS}"
        );
        let help = "each phase is a kind, and each summon counts again in every phase that has it";
        errors.add(path, Diagnostic::error(cause).with_help(help));
    }
    let count = |actor: &Actor, copies| f64::from(copies) * count_actors(actor);
    if let Some((path, total)) = find_excess(level, MAX_ACTORS, count) {
        let cause = format!("the level reaches {total:.0} actors, and the limit is {MAX_ACTORS}");
        let help = "summons count too, at any depth";
        errors.add(path, Diagnostic::error(cause).with_help(help));
    }
}

/// Returns the path and the running total at which the sum of `count` over the hero and the spawns
/// exceeds `max`. `count` gets each actor and its number of copies.
fn find_excess(level: &Level, max: usize, count: fn(&Actor, u32) -> f64) -> Option<(Path, f64)> {
    let hero = (Path::root().with_field("hero"), count(&level.hero, 1));
    let spawns = iter_spawns(level).map(|(path, spawn)| (path, count(&spawn.who, spawn.count)));
    let mut total = 0.0;
    std::iter::once(hero).chain(spawns).find_map(|(path, own)| {
        total += own;
        (total > max as f64).then_some((path, total))
    })
}

fn check_positions(level: &Level, errors: &mut ValidationErrors) {
    let [width, depth] = level.arena.half_size;
    let check_inside = |errors: &mut ValidationErrors, path, subject: &str, [x, y]: [f64; 2]| {
        if x.abs() > width || y.abs() > depth {
            let cause = format!("{subject} at ({x}, {y}) is outside the arena");
            let help = format!("`arena.half_size` limits `x` to ±{width} and `y` to ±{depth}");
            errors.add(path, Diagnostic::error(cause).with_help(help));
        }
    };
    let [start, arena] = ["start", "arena"].map(|field| Path::root().with_field(field));
    // The default start is moved inside a small arena.
    if level.start != Level::default().start {
        check_inside(errors, start, "the start", level.start);
    }
    for (path, spawn) in iter_spawns(level) {
        if let Some(position) = spawn.at {
            check_inside(errors, path.with_field("at"), "this spawn", position);
        }
    }
    for (field, subject, circles) in [
        ("pillars", "this pillar", &level.arena.pillars),
        ("water", "this pool", &level.arena.water),
    ] {
        errors.check_length(&arena, field, circles.len(), MAX_OBSTACLES);
        for (index, circle) in circles.iter().enumerate() {
            let path = arena.with_field(field).with_index(index).with_field("at");
            check_inside(errors, path, subject, circle.at);
        }
    }
}

fn check_waves(level: &Level, errors: &mut ValidationErrors) {
    let problem = match level.endless {
        _ if level.waves.iter().any(|wave| !wave.spawns.is_empty()) => return,
        Some(_) => Diagnostic::error("`endless` is set, but `waves` has no enemies to repeat"),
        None if level.practice => return,
        None => Diagnostic::warning("`waves` has no enemies"),
    };
    let help = "add `waves: [(spawns: [(who: \"zombie\")])]`";
    errors.add(Path::root().with_field("waves"), problem.with_help(help));
}

/// Counts `actor` and its summons at any depth, as if each summon happened once.
fn count_actors(actor: &Actor) -> f64 {
    let by_phase = actor.phases.iter().flat_map(|phase| &phase.reinforcements);
    let by_ability = actor.iter_abilities().flat_map(|ability| &ability.summons);
    let summons = (actor.reinforcements.iter().chain(by_phase.flatten())).chain(by_ability);
    let count = |summon: &Summon| f64::from(summon.amount) * count_actors(&summon.who);
    1.0 + summons.map(count).sum::<f64>()
}

/// Returns an upper bound on the blueprints of `actor`: each stage, plus those of its summons.
fn count_blueprints(actor: &Actor) -> f64 {
    fn count_summoned_actors<'a>(summons: impl IntoIterator<Item = &'a Summon>) -> f64 {
        let actors = summons.into_iter().map(|summon| &summon.who);
        actors.map(count_blueprints).sum()
    }
    fn count_ability_summons<'a>(abilities: impl IntoIterator<Item = &'a Ability>) -> f64 {
        count_summoned_actors(abilities.into_iter().flat_map(|ability| &ability.summons))
    }
    let by_weapon = count_ability_summons(actor.iter_weapon_attacks());
    let mut by_ability = count_ability_summons(&actor.abilities);
    let mut by_trigger = count_summoned_actors(&actor.reinforcements);
    let mut total = 1.0 + by_weapon + by_ability + by_trigger;
    for phase in &actor.phases {
        by_ability = phase
            .abilities
            .as_ref()
            .map_or(by_ability, count_ability_summons);
        by_trigger = (phase.reinforcements.as_ref()).map_or(by_trigger, count_summoned_actors);
        total += 1.0 + by_weapon + by_ability + by_trigger;
    }
    total
}
