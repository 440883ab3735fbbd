//! Errors for events, conditions, effects and variables that cannot work where they are written.

use std::any::Any;

use bevy::reflect::enums::Enum;

use super::{ancestors::Ancestors, errors::ValidationErrors, parts::MAX_ITEMS};
use crate::combat::{Bonus, BonusKind, Effect, Selector, Status, Trigger};
use crate::content::class::{Class, Item, Perk, Pet};
use crate::content::document::Diagnostic;
use crate::content::{MuStats, SkillDamage, Strike};
use crate::rules::{Amount, Scope, Variable};
use crate::stats::{Condition, Modifier, Stat};

const MAX_CONDITION_DEPTH: usize = 8;

/// The rest of an error's cause, and its help.
type Reason = (&'static str, &'static str);

const NO_OPPONENT: Reason = (
    "needs an opponent, and a timer has none",
    "use another event, or select combatants with `target: Enemies()` or `Allies()`",
);
const NO_SOURCE: Reason = (
    "refers to the caster of a status, and is not in a status",
    "move it into the `modifiers` or `triggers` of a status",
);
const ON_MAXIMUM: Reason = (
    "cannot change a maximum, which follows only the owner's statuses, tags, pools and stats",
    "apply a status from a trigger, and write the modifier in that status",
);

/// Validates `value` according to its type, without recursing into its fields.
pub(super) fn check_value(value: &dyn Any, at: Ancestors, errors: &mut ValidationErrors) {
    let mut report = |subject: &dyn std::fmt::Display, reason: Option<Reason>| {
        if let Some((cause, help)) = reason {
            let problem = Diagnostic::error(format!("`{subject}` {cause}")).with_help(help);
            errors.add(at.path.clone(), problem);
        }
    };
    if let Some(amount) = value.downcast_ref::<Amount>() {
        for variable in amount.iter_variables() {
            report(&variable, check_variable(variable, at));
        }
    } else if let Some(effect) = value.downcast_ref::<Effect>() {
        report(&effect.variant_name(), check_effect(effect, at));
    } else if let Some(event) = value.downcast_ref::<Trigger>() {
        let cause = "is a hit event, which a level's triggers do not receive";
        let help =
            "set `on` to an event such as `Death` or `After(5)`, or move the trigger to an actor";
        let reason = (event.has_hit() && at.is_owned_by_level()).then_some((cause, help));
        report(&event.variant_name(), reason);
    } else if let Some(selector) = value.downcast_ref::<Selector>() {
        let reason = match selector {
            Selector::Source if at.is_outside_status() => Some(NO_SOURCE),
            Selector::Other if at.find().is_some_and(is_timer) => Some(NO_OPPONENT),
            _ => None,
        };
        report(&selector.variant_name(), reason);
    } else if let Some(modifier) = value.downcast_ref::<Modifier>() {
        let needs_source = modifier.stat == Stat::DamageTakenFromSource && at.is_outside_status();
        report(&modifier.stat.name(), needs_source.then_some(NO_SOURCE));
        let has_element = modifier.element.is_some() && is_maximum(modifier);
        report(&"element", has_element.then_some(ON_MAXIMUM));
    } else if let Some(condition) = value.downcast_ref::<Condition>() {
        report(&condition.variant_name(), check_condition(condition, at));
        if let Condition::All(nested) | Condition::Any(nested) | Condition::Not(nested) = condition
            && let Some((depth, _)) = at.structs.last()
            && (nested.len() > MAX_ITEMS || at.path.0.len() - depth == MAX_CONDITION_DEPTH + 2)
        {
            let cause = format!(
                "conditions may nest at most {MAX_CONDITION_DEPTH} deep, with {MAX_ITEMS} in a list"
            );
            errors.add(at.path.clone(), Diagnostic::error(cause));
        }
    }
}

fn is_timer(bonus: &Bonus) -> bool {
    matches!(bonus.on, Trigger::After(_) | Trigger::Every(_))
}

/// Whether `damage` in the formulas of `bonus` can differ from 0.
pub(super) fn has_damage(bonus: &Bonus) -> bool {
    use Trigger::{Death, Healed, HealthBelow};
    bonus.on.has_hit() || matches!(bonus.on, Healed | HealthBelow(_) | Death)
}

fn is_maximum(modifier: &Modifier) -> bool {
    match modifier.stat.to_readable() {
        Stat::MaxHealth | Stat::MaxMana | Stat::MaxAg | Stat::MaxSd => true,
        Stat::Named(name) => name.as_str().starts_with("max_"),
        _ => false,
    }
}

/// Whether the value is part of a modifier that `is_match`, or of a `when` that limits one.
fn limits_modifier(at: Ancestors, is_match: fn(&Modifier) -> bool) -> bool {
    let Some(bonus) = at.get_parent::<Bonus>() else {
        return at.get_parent().is_some_and(is_match);
    };
    let mut modifiers = (bonus.effects.iter().take(MAX_ITEMS)).filter_map(Effect::to_modifier);
    matches!(bonus.kind, BonusKind::Passive | BonusKind::Conditional)
        && at.find_field::<Bonus>() == Some("when")
        && modifiers.any(|modifier| is_match(&modifier))
}

/// Whether the formula is evaluated before the fight, from attributes alone.
pub(super) fn is_precomputed(at: Ancestors) -> bool {
    let Some(&(_, parent)) = at.structs.last() else {
        return false;
    };
    let is_in_class = || at.is_inside::<Class>() || at.is_inside::<Item>();
    (parent.is::<Class>() || parent.is::<Item>() || parent.is::<Perk>())
        || (parent.is::<Pet>() || parent.is::<MuStats>())
        || (parent.is::<SkillDamage>() && is_in_class())
}

fn check_variable(variable: Variable, at: Ancestors) -> Option<Reason> {
    let Variable::Named(scope, name) = variable else {
        return None;
    };
    Some(match scope {
        _ if is_precomputed(at) => (
            "is not available here: this formula is evaluated before the fight",
            "use numbers and `L`, `S`, `A`, `V`, `E` or `C`; `modifiers` can read any stat",
        ),
        Scope::Source if at.is_outside_status() => NO_SOURCE,
        Scope::Target | Scope::Counter | Scope::Living if limits_modifier(at, is_maximum) => {
            ON_MAXIMUM
        }
        Scope::Owner if name.as_str() == "damage" => {
            // A status in a table may be applied by a trigger.
            let is_entry = at.structs.first()?.1.is::<Status>();
            let is_inflicted = at.is_inside::<Strike>() && at.is_inside::<Status>();
            if !limits_modifier(at, |_| true)
                && at.find().map_or(is_entry || is_inflicted, has_damage)
            {
                return None;
            }
            (
                "is always 0 here: only the effects and conditions of a trigger on a hit or heal have it",
                "move the formula into a trigger with `on: Hit`, `Hurt`, `Kill` or `Healed`",
            )
        }
        Scope::Owner
            if at.is_owned_by_level() && !at.get_level()?.rules.stats.contains_key(&name) =>
        {
            (
                "is always 0 here: the owner of this trigger is the level, which has no stats",
                "write `target.NAME` for the combatant's value, or `count.NAME` for a counter",
            )
        }
        _ => return None,
    })
}

fn check_condition(condition: &Condition, at: Ancestors) -> Option<Reason> {
    use Condition as C;
    let bonus = at.get_parent::<Bonus>();
    Some(match condition {
        C::All(_) | C::Any(_) | C::Not(_) | C::AtLeast(..) | C::AtMost(..) | C::Custom(_) => {
            return None;
        }
        C::HasStatus(_) | C::Stacks(..) | C::HasTag(_) | C::OwnerBelow(_) | C::OwnerAtLeast(_)
            if at.is_owned_by_level() =>
        {
            (
                "reads the owner of this trigger, which is the level",
                "use a condition that starts with `Target`, which reads the combatant of the event",
            )
        }
        C::HasStatus(_) | C::Stacks(..) | C::HasTag(_) => return None,
        C::Chance(_) if limits_modifier(at, |_| true) => (
            "cannot limit a modifier, which rolls no dice",
            "use it in a trigger whose effect is `Gain`, with the modifier in that status",
        ),
        _ if limits_modifier(at, is_maximum) => ON_MAXIMUM,
        C::StillFor(_)
        | C::DrawnFor(_)
        | C::Within(_)
        | C::Alone(_)
        | C::Critical
        | C::Ranged
        | C::MainTarget
        | C::TargetInWater
        | C::Element(_)
            if !bonus?.on.has_hit() =>
        {
            (
                "reads a hit, and the event in `on` is not one",
                "remove it, or write `on: Hit`, `Hurt`, `Kill` or `FatalHit`",
            )
        }
        C::TargetBelow(_)
        | C::TargetAtMost(_)
        | C::TargetAtLeast(_)
        | C::TargetHasStatus(_)
        | C::TargetStacks(..)
        | C::TargetHasTag(_)
            if is_timer(bonus?) =>
        {
            (NO_OPPONENT.0, "remove it, or use another event")
        }
        _ => return None,
    })
}

fn check_effect(effect: &Effect, at: Ancestors) -> Option<Reason> {
    use Effect as E;
    let bonus = at.get_parent::<Bonus>()?;
    let is_level = at.is_owned_by_level();
    // A table entry may be a template for triggers that set `target`.
    let lacks_target = bonus.target.is_none() && at.structs.len() > 1;
    Some(match effect {
        E::Area(_) | E::Knockback(_) | E::Shots(_) if is_level => (
            "needs the position of its owner, and a level has none",
            "use `Deal` with a `target`, or move the trigger to an actor with `scenery: true`",
        ),
        E::Gain(_) | E::Leech(_) | E::Modify(_) | E::AttackSpeed(_) | E::MoveSpeed(_)
            if is_level =>
        {
            (
                "applies to the owner of this trigger, which is the level",
                "use `Inflict` with a status and a `target`",
            )
        }
        E::Heal(_) | E::Remove(_) | E::Dispel(_) | E::ChangePool(..)
            if is_level && lacks_target =>
        {
            (
                "applies to the owner of this trigger, which is the level",
                "set `target`, such as `Other` or `Allies()`",
            )
        }
        E::Modify(_) if matches!(bonus.kind, BonusKind::Proc(_) | BonusKind::Cooldown(_)) => (
            "has no duration in a `Proc` or `Cooldown`",
            "use `Gain` with a status that has the modifier",
        ),
        E::Leech(_) if has_damage(bonus) => return None,
        E::Damage(_)
        | E::Multiply(_)
        | E::Reduce(_)
        | E::Negate
        | E::Survive(_)
        | E::SurviveShare(_)
        | E::Return(_)
        | E::Leech(_)
        | E::Shots(_)
            if !bonus.on.has_hit() =>
        {
            (
                "applies to a hit, and the event in `on` is not one",
                "use `Deal`, `Heal` or `Gain`, or write a hit event such as `on: Hit`",
            )
        }
        E::Deal(_) | E::DealSplit(_) | E::Inflict(_) | E::Knockback(_)
            if is_timer(bonus) && lacks_target =>
        {
            NO_OPPONENT
        }
        _ => return None,
    })
}
