//! Validation of the names of stats, pools, statuses, tags, signals, counters and elements.

use std::any::Any;
use std::collections::BTreeSet;

use super::{ancestors::Ancestors, errors::ValidationErrors, triggers::is_precomputed};
use crate::combat::{Bonus, CombatRules, Effect, Filter, Selector, Status, Trigger};
use crate::content::document::{Diagnostic, Path, Severity, SourceMap, find_similar_name};
use crate::content::{Ability, Actor, Character, Level, Phase, Strike};
use crate::rules::{Amount, Scope, Symbol, Variable, elite::DamageKind};
use crate::stats::{Condition, FIRE, Modifier, Pools, Stat};

/// The pools that `ChangePool` accepts without a declaration.
const BUILT_IN_POOLS: [&str; 3] = ["mana", "ag", "sd"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// Anything that a formula reads without a prefix.
    Variable,
    Stat,
    /// A stat that has a modifier.
    ModifiedStat,
    Pool,
    StatusName,
    StatusTag,
    StatusNameOrTag,
    Tag,
    Signal,
    Counter,
    Element,
}

/// The names that a value declares, and those that it uses.
#[derive(Default)]
pub(super) struct Names<'a> {
    declared: BTreeSet<(Kind, &'a str)>,
    used: Vec<(Path, Kind, Symbol)>,
    /// Errors that apply unless a modifier changes this pool's maximum.
    above_maximum: Vec<(Path, Symbol, Diagnostic)>,
}

fn iter_built_in_variables<'a>() -> impl Iterator<Item = &'a str> {
    let stats = Stat::BUILT_IN.iter().map(|stat| stat.name());
    stats.chain(BUILT_IN_POOLS).chain(["health", "damage"])
}

fn is_built_in(name: Symbol) -> bool {
    iter_built_in_variables().any(|known| known == name.as_str())
}

/// Returns an error if a formula cannot refer to `name`.
fn check_spelling(name: Symbol) -> Option<Diagnostic> {
    let is_valid = Variable::parse(name.as_str()) == Some(Variable::Named(Scope::Owner, name));
    let help = "use two or more letters, digits or `_`, starting with a letter";
    (!is_valid).then(|| {
        Diagnostic::error(format!("a formula cannot read the name `{name}`")).with_help(help)
    })
}

impl<'a> Names<'a> {
    /// Records the names in `value`, without recursing into its fields.
    pub fn add_value(&mut self, value: &'a dyn Any, at: Ancestors, errors: &mut ValidationErrors) {
        let mut require = |kind, name| self.used.push((at.path.clone(), kind, name));
        if let Some(amount) = value.downcast_ref::<Amount>() {
            for variable in amount.iter_variables() {
                match variable {
                    Variable::Attribute(_) => {}
                    _ if is_precomputed(at) => {}
                    Variable::Named(Scope::Counter, name) => require(Kind::Counter, name),
                    Variable::Named(Scope::Living, name) => require(Kind::Tag, name),
                    Variable::Named(_, name) if is_built_in(name) => {}
                    Variable::Named(_, name) => require(Kind::Variable, name),
                }
            }
        } else if let Some(&Stat::Named(name)) = value.downcast_ref() {
            require(Kind::Stat, name);
            self.declared.insert((Kind::ModifiedStat, name.as_str()));
        } else if let Some(condition) = value.downcast_ref::<Condition>() {
            use Condition as C;
            match *condition {
                C::Element(name) => require(Kind::Element, name),
                C::HasTag(name) | C::TargetHasTag(name) => require(Kind::Tag, name),
                C::HasStatus(name)
                | C::TargetHasStatus(name)
                | C::Stacks(name, _)
                | C::TargetStacks(name, _) => require(Kind::StatusNameOrTag, name),
                _ => {}
            }
        } else if let Some(&event) = value.downcast_ref::<Trigger>() {
            use Trigger as T;
            match event {
                T::Signal(name) => require(Kind::Signal, name),
                T::StatusGained(name) | T::StatusStacked(name) | T::StatusEnded(name) => {
                    require(Kind::StatusNameOrTag, name);
                }
                T::PoolFull(name) | T::PoolEmpty(name) => self.use_pool(name, true, at, errors),
                _ => {}
            }
        } else if let Some(effect) = value.downcast_ref::<Effect>() {
            match *effect {
                Effect::Remove(name) => require(Kind::StatusName, name),
                Effect::Dispel(name) => require(Kind::StatusTag, name),
                Effect::Signal(name) => self.declare(Kind::Signal, Some(name)),
                Effect::Count(name, _) => {
                    self.declare(Kind::Counter, Some(name));
                    errors.add_optional(|| at.path.clone(), check_spelling(name));
                }
                Effect::ChangePool(name, _) if !BUILT_IN_POOLS.contains(&name.as_str()) => {
                    let target = at.find::<Bonus>().and_then(|bonus| bonus.target);
                    let is_own = matches!(target, None | Some(Selector::Owner));
                    self.use_pool(name, is_own, at, errors);
                }
                _ => {}
            }
        } else if let Some(&Filter { tag: Some(tag), .. }) = value.downcast_ref() {
            require(Kind::Tag, tag);
        } else if let Some(&Modifier {
            element: Some(name),
            ..
        }) = value.downcast_ref()
        {
            (self.used).push((at.path.with_field("element"), Kind::Element, name));
        } else if let Some(bonus) = value.downcast_ref::<Bonus>() {
            self.declare(Kind::Element, bonus.element);
        } else if let Some(strike) = value.downcast_ref::<Strike>() {
            let implied = (strike.kind == Some(DamageKind::Fire)).then_some(FIRE);
            self.declare(Kind::Element, strike.element.or(implied));
        } else if let Some(status) = value.downcast_ref::<Status>() {
            self.declare(Kind::Element, status.element);
            self.declare(Kind::StatusTag, status.tags.iter().copied());
            self.declare(Kind::StatusNameOrTag, status.tags.iter().copied());
            let kinds = [Kind::StatusName, Kind::StatusNameOrTag];
            self.declared
                .extend(kinds.map(|kind| (kind, &*status.name)));
        } else if let Some(Phase {
            name: Some(name), ..
        }) = value.downcast_ref()
        {
            self.add_actor_name(name);
        } else if let Some(ability) = value.downcast_ref::<Ability>() {
            self.add_costs(ability, at, errors);
        } else if let Some(actor) = value.downcast_ref::<Actor>() {
            self.add_actor(actor, at.path, errors);
        } else if let Some(rules) = value.downcast_ref::<CombatRules>() {
            for &name in rules.stats.keys() {
                self.declare_variable(Kind::Stat, name, at.path, errors);
            }
        }
    }

    /// Records the `name` of an actor, which is one of its tags.
    pub fn add_actor_name(&mut self, name: &'a str) {
        self.declared.insert((Kind::Tag, name));
    }

    fn declare(&mut self, kind: Kind, names: impl IntoIterator<Item = Symbol>) {
        (self.declared).extend(names.into_iter().map(|name| (kind, name.as_str())));
    }

    /// Declares a key of the `stats` or `pools` of the struct at `owner`.
    fn declare_variable(
        &mut self,
        kind: Kind,
        name: Symbol,
        owner: &Path,
        errors: &mut ValidationErrors,
    ) {
        self.declare(kind, [name]);
        self.declare(Kind::Variable, [name]);
        let problem = check_spelling(name).or_else(|| {
            let help = "choose another name; `modifiers` and `mu` set the built-in values";
            let cause = || format!("`{name}` is the name of a built-in stat, pool or variable");
            is_built_in(name).then(|| Diagnostic::error(cause()).with_help(help))
        });
        let field = if kind == Kind::Pool { "pools" } else { "stats" };
        errors.add_optional(|| owner.with_field(field).with_key(name.as_str()), problem);
    }

    fn add_actor(&mut self, actor: &Actor, path: &Path, errors: &mut ValidationErrors) {
        let get_path = |field, name: Symbol| path.with_field(field).with_key(name.as_str());
        self.declare(Kind::Tag, actor.tags.iter().copied());
        for &name in actor.resistances.keys() {
            (self.used).push((get_path("resistances", name), Kind::Element, name));
        }
        for &name in actor.stats.keys() {
            self.declare_variable(Kind::Stat, name, path, errors);
            if actor.pools.contains_key(&name) {
                let problem = Diagnostic::error(format!("`{name}` is both a stat and a pool"));
                errors.add(
                    get_path("stats", name),
                    problem.with_help("rename one of them"),
                );
            }
        }
        for (&name, pool) in &actor.pools {
            self.declare_variable(Kind::Pool, name, path, errors);
            let maximum = Pools::get_max_stat(name).name();
            (self.declared).extend([Kind::Stat, Kind::Variable].map(|kind| (kind, maximum)));
            if pool.current > get_base_maximum(actor, name) {
                let (current, max) = (pool.current, get_base_maximum(actor, name));
                let cause = format!("`{name}` starts at {current}, above its maximum {max}");
                let problem = Diagnostic::error(cause).with_help("raise `max`, or lower `current`");
                (self.above_maximum).push((get_path("pools", name), name, problem));
            }
        }
    }

    fn add_costs(&mut self, ability: &Ability, at: Ancestors, errors: &mut ValidationErrors) {
        for (&name, &cost) in &ability.costs {
            let path = &at.path.with_field("costs").with_key(name.as_str());
            let is_own = at.find_field::<Character>() != Some("party");
            self.use_pool(name, is_own, Ancestors { path, ..at }, errors);
            if let Some(actor) = at.find::<Actor>().filter(|_| is_own)
                && let max = get_base_maximum(actor, name)
                && cost > max
            {
                let cause = format!(
                    "`{}` costs {cost} `{name}`, and the maximum is {max}",
                    ability.name
                );
                let problem =
                    Diagnostic::error(cause).with_help("lower the cost, or raise the pool's `max`");
                self.above_maximum.push((path.clone(), name, problem));
            }
        }
    }

    /// Records a use of the pool `name`. With `is_own`, the enclosing actor must have it.
    fn use_pool(
        &mut self,
        name: Symbol,
        is_own: bool,
        at: Ancestors,
        errors: &mut ValidationErrors,
    ) {
        let actor = at
            .find::<Actor>()
            .filter(|_| is_own && !at.is_inside::<Status>());
        match actor {
            _ if is_built_in(name) => {
                let cause =
                    format!("`{name}` is built in, and only a pool in `pools` is valid here");
                let help = "costs have the fields `mana` and `ag`; health has `HealthBelow`, `Heal` and `Deal`";
                errors.add(at.path.clone(), Diagnostic::error(cause).with_help(help));
            }
            // An entry may be a template, whose pools are set by the entries that are `like` it.
            Some(actor) if at.get_level().is_some() && !actor.pools.contains_key(&name) => {
                let problem = Diagnostic::error(format!("this actor has no pool `{name}`"))
                    .with_help(format!("give it `pools: {{\"{name}\": (max: 100)}}`"));
                let known = actor.pools.keys().map(|known| known.as_str());
                let problem = errors.add_suggestion(problem, name.as_str(), known);
                errors.add(at.path.clone(), problem);
            }
            _ => self.used.push((at.path.clone(), Kind::Pool, name)),
        }
    }

    /// Reports the names that `level` uses and does not declare.
    pub fn check_uses(self, level: &Level, errors: &mut ValidationErrors) {
        for (path, pool, problem) in self.above_maximum {
            let key = (Kind::ModifiedStat, Pools::get_max_stat(pool).name());
            errors.add_optional(|| path, (!self.declared.contains(&key)).then_some(problem));
        }
        for (path, kind, name) in self.used {
            if self.declared.contains(&(kind, name.as_str())) {
                continue;
            }
            let mut problem = describe_unknown_name(kind, name);
            let known = (self.declared.range((kind, "")..)).take_while(|known| known.0 == kind);
            let built_in = iter_built_in_variables().filter(|_| kind == Kind::Variable);
            let known = known.map(|known| known.1).take(1000).chain(built_in);
            if errors.can_suggest()
                && let Some(similar) = find_similar_name(name.as_str(), known)
            {
                problem = problem.with_help(format!("did you mean `{similar}`?"));
            }
            if problem.severity == Severity::Error {
                errors.add(path, problem);
            } else if !level.practice {
                // A shared entry may suit other levels, and in a practice level the player adds fighters.
                errors.push(vec![path], problem, Some(SourceMap::is_local));
            }
        }
    }
}

/// Returns the maximum of the pool `name` without modifiers, or infinity if `actor` has none.
fn get_base_maximum(actor: &Actor, name: Symbol) -> f64 {
    let stated = actor
        .stats
        .get(&Symbol::new(Pools::get_max_stat(name).name()));
    (actor.pools.get(&name)).map_or(f64::INFINITY, |pool| *stated.unwrap_or(&pool.max))
}

/// Returns the problem of an undeclared `name`.
fn describe_unknown_name(kind: Kind, name: Symbol) -> Diagnostic {
    let declare_stat = "declare it in `rules.stats`, or in an actor's `stats` or `pools`";
    let (subject, help) = match kind {
        Kind::Stat if Stat::from_name(name) != Stat::Named(name) => (
            "named stat",
            "write a built-in stat without `Named` and quotes",
        ),
        Kind::Variable => ("stat or pool", declare_stat),
        Kind::Stat | Kind::ModifiedStat => (
            "named stat",
            "declare it in `rules.stats` or in an actor's `stats`; a pool's maximum is `max_NAME`",
        ),
        Kind::Pool => ("pool", "declare it in an actor's `pools`"),
        Kind::StatusName => (
            "status",
            "`Remove` takes the `name` of a status, and `Dispel` a tag",
        ),
        Kind::StatusTag => (
            "status with the tag",
            "`Dispel` takes one of a status's `tags`, and `Remove` its name",
        ),
        Kind::StatusNameOrTag => (
            "status with the name or tag",
            "use the `name` of a status, or one of its `tags`",
        ),
        Kind::Tag => ("actor with the name or tag", "add it to an actor's `tags`"),
        Kind::Signal => (
            "trigger that sends the signal",
            "add the effect `Signal` to a trigger",
        ),
        Kind::Counter => (
            "trigger that changes the counter",
            "add the effect `Count` to a trigger",
        ),
        Kind::Element => (
            "damage of the element",
            "set the `element` of a strike, status or trigger",
        ),
    };
    let cause = format!("the level has no {subject} `{name}`");
    match kind {
        Kind::Variable | Kind::Stat | Kind::Pool => Diagnostic::error(cause).with_help(help),
        _ => Diagnostic::warning(cause).with_help(help),
    }
}
