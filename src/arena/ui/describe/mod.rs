//! Formats statuses, bonuses and formulas as text for players.

mod conditions;

use std::collections::BTreeMap;

use self::conditions::{describe_conditions, describe_event, describe_selector};
use super::format_label;
use crate::{
    combat::{ActiveStatus, Area, Bonus, BonusKind, Effect, Periodic, Stat, Status},
    rules::{
        Amount, Attributes, Variable,
        elite::{compute_cooldown, compute_proc_chance},
    },
    stats::{Modifier, ModifierKind, Unit},
};

/// The skill level that is `L` in formulas, or `None` if `L` is a combatant's level.
type SkillLevel = Option<u32>;

/// Returns the value of `amount`, or `None` if it depends on a combatant.
fn evaluate_amount(amount: &Amount, level: SkillLevel) -> Option<f64> {
    let is_known = |variable| level.is_some() && variable == Variable::Attribute(0);
    (amount.iter_variables().all(is_known)).then(|| amount.at_level(level.unwrap_or(0)))
}

/// Formats the value of `amount` in `unit`, or else its formula.
fn format_amount(amount: &Amount, unit: Unit, level: SkillLevel) -> String {
    match (evaluate_amount(amount, level), unit) {
        (Some(value), _) => unit.format_value(value),
        (None, Unit::Factor) => format!("× ({amount})"),
        (None, _) => format!("({amount})"),
    }
}

fn format_signed(amount: &Amount, unit: Unit, level: SkillLevel) -> String {
    match evaluate_amount(amount, level) {
        Some(value) if value < 0.0 => format!("−{}", unit.format_value(-value)),
        _ => format!("+{}", format_amount(amount, unit, level)),
    }
}

/// Formats `modifier`, such as "Damage dealt +20% (fire) if the hit is critical".
fn format_modifier(modifier: &Modifier, level: SkillLevel) -> String {
    let mut text = match modifier.stat {
        Stat::Named(name) => format_label(name.as_str()),
        stat => stat.label().into(),
    };
    for (kind, amount) in modifier.iter_amounts() {
        let change = match (kind, modifier.stat.unit()) {
            _ if matches!(modifier.stat, Stat::Immune | Stat::Stunned) => break,
            (ModifierKind::Multiply, _) => format_amount(amount, Unit::Factor, level),
            (ModifierKind::Add, Unit::Points) => format_signed(amount, Unit::Points, level),
            _ => format_signed(amount, Unit::Share, level),
        };
        text += &format!(" {change}");
    }
    let element = modifier.element.map_or_default(|name| format!(" ({name})"));
    format!("{text}{element}{}", describe_conditions(&modifier.when))
}

/// Describes the stat, amounts, element and conditions of `modifier`.
pub fn describe_modifier(modifier: &Modifier) -> String {
    format_modifier(modifier, None)
}

/// Describes the applications of one status: their summed boosts, and the modifiers and triggers of
/// the last one.
pub fn describe_stacks(stacks: &[ActiveStatus]) -> Vec<String> {
    let mut sums = BTreeMap::<Stat, f64>::new();
    for &(stat, amount) in stacks.iter().flat_map(|status| &status.boosts) {
        *sums.entry(stat).or_default() += amount;
    }
    let boosts = (sums.into_iter()).map(|(stat, sum)| describe_modifier(&Modifier::add(stat, sum)));
    let suffix = if stacks.len() > 1 { " per stack" } else { "" };
    let modifiers = stacks.last().map_or_default(ActiveStatus::modifiers).iter();
    let triggers = stacks.last().map_or_default(ActiveStatus::triggers).iter();
    boosts
        .chain(modifiers.map(|modifier| describe_modifier(modifier) + suffix))
        .chain(triggers.map(describe_trigger))
        .collect()
}

fn describe_status(status: &Status, level: SkillLevel) -> String {
    let percent = |share: &Amount| format_amount(share, Unit::Share, level);
    let points = |amount: &Amount| format_amount(amount, Unit::Points, level);
    let element = status.element.map_or_default(|name| format!(" as {name}"));
    let periodic = status.periodic.iter().map(|periodic| {
        let tick = match periodic {
            Periodic::Damage(amount) => format!("{} damage{element}", points(amount)),
            Periodic::OfHit(share) => format!("{} of the hit{element}", percent(share)),
            Periodic::OfHealth(share) => format!("{} of its health{element}", percent(share)),
            Periodic::Heal(share) => format!("Heals {}", percent(share)),
        };
        format!("{tick} every {} s", status.every)
    });
    let boosts = (status.boosts.iter()).map(|(&stat, amount)| Modifier::add(stat, amount.clone()));
    let modifiers = boosts.chain(status.modifiers.iter().cloned());
    let modifiers = modifiers.map(|modifier| format_modifier(&modifier, level));
    let triggers =
        (status.triggers.iter()).map(|trigger| format!("({})", describe_trigger(trigger)));
    let mut parts: Vec<_> = modifiers.chain(periodic).chain(triggers).collect();
    if parts.is_empty() {
        parts.push(status.name.to_string());
    }
    format!("{} for {} s", parts.join(", "), points(&status.seconds))
}

fn describe_area(area: &Area, level: SkillLevel) -> String {
    let share = format_amount(&area.share, Unit::Share, level);
    let impact_count = area.waves.saturating_mul(area.count);
    let repeats = if impact_count > 1 {
        format!("{impact_count} × ")
    } else {
        String::new()
    };
    let damage =
        (area.share.as_constant() != Some(0.0)).then(|| format!("{repeats}{share} of the hit"));
    let knockback = (area.knockback > 0.0).then(|| format!("Pushes {} blocks", area.knockback));
    let status = area
        .inflicts
        .as_ref()
        .map(|status| describe_status(status, level));
    let parts: Vec<_> = [damage, knockback, status].into_iter().flatten().collect();
    let radius = format_amount(&area.radius, Unit::Points, level);
    format!("{} within {radius} blocks", parts.join(", "))
}

fn describe_effect(effect: &Effect, level: SkillLevel) -> String {
    let percent = |share: &Amount| format_amount(share, Unit::Share, level);
    let points = |amount: &Amount| format_amount(amount, Unit::Points, level);
    let boost =
        |stat, amount: &Amount| format_modifier(&Modifier::add(stat, amount.clone()), level);
    match effect {
        Effect::Damage(share) => boost(Stat::DamageDealt, share),
        Effect::Multiply(factor) => {
            format!(
                "Damage dealt {}",
                format_amount(factor, Unit::Factor, level)
            )
        }
        Effect::Reduce(share) => boost(Stat::DamageReduction, share),
        Effect::Negate => "Cancels the hit".into(),
        Effect::Survive(health) => format!("Leaves {} health", points(health)),
        Effect::SurviveShare(share) => format!("Leaves {} of your health", percent(share)),
        Effect::Return(share) => format!("Returns {} of the hit", percent(share)),
        Effect::Leech(share) => format!("Heals {} of the hit", percent(share)),
        Effect::Heal(share) => format!("Heals {} of your health", percent(share)),
        Effect::Inflict(status) => format!("Target: {}", describe_status(status, level)),
        Effect::Gain(status) => describe_status(status, level),
        Effect::AttackSpeed(share) => boost(Stat::AttackSpeed, share),
        Effect::MoveSpeed(share) => boost(Stat::MoveSpeed, share),
        Effect::Knockback(distance) => format!("Pushes {} blocks", points(distance)),
        Effect::Area(area) => describe_area(area, level),
        Effect::Shots(shots) => format!(
            "{} more shots at {} damage",
            evaluate_amount(&shots.count, level)
                .map_or_else(|| points(&shots.count), |count| count.floor().to_string()),
            Unit::Share.format_value(shots.multiplier),
        ),
        Effect::Modify(modifier) => format_modifier(modifier, level),
        Effect::Deal(amount) => format!("Deals {} damage", points(amount)),
        Effect::DealSplit(amount) => format!("Splits {} damage among the targets", points(amount)),
        Effect::Remove(name) => format!("Removes {name}"),
        Effect::Dispel(tag) => format!("Dispels {tag} effects"),
        Effect::ChangePool(name, amount) | Effect::Count(name, amount) => {
            let change = format_signed(amount, Unit::Points, level);
            format!("{} {change}", format_label(name.as_str()))
        }
        Effect::Signal(name) => format!("Signals {name}"),
        Effect::Say(text) => format!("Says \"{text}\""),
        Effect::Win => "Wins the fight".into(),
        Effect::Lose => "Loses the fight".into(),
        Effect::Custom(custom) => {
            format!("{} {}", format_label(&custom.name), points(&custom.amount))
        }
    }
}

/// Describes the effects of `bonus` and its chance, cooldown or stacks, at `skill_level` or at its
/// unlock level if that is higher. A bonus without a skill is evaluated at level 0.
pub fn describe_bonus(bonus: &Bonus, skill_level: u32) -> String {
    let level = bonus.skill.map_or(0, |_| skill_level.max(bonus.unlock));
    describe_activation(bonus, Some(level))
}

/// Describes the event, conditions and effects of a `trigger` of an actor, item or status.
pub fn describe_trigger(trigger: &Bonus) -> String {
    let is_permanent = matches!(trigger.kind, BonusKind::Passive | BonusKind::Conditional)
        && trigger.effects.iter().all(Effect::is_modifier);
    let event = match is_permanent {
        true => "Passive".into(),
        false => describe_event(trigger.on),
    };
    let conditions = describe_conditions(&trigger.when);
    format!(
        "{event}{conditions}: {}",
        describe_activation(trigger, None)
    )
}

fn describe_activation(bonus: &Bonus, level: SkillLevel) -> String {
    let effects = bonus.effects.iter();
    let mut effects =
        Vec::from_iter(effects.map(|effect| describe_effect(effect, level))).join(". ");
    effects += &bonus.element.map_or_default(|name| format!(" as {name}"));
    if let Some(selector) = bonus.target {
        effects += &format!(", on {}", describe_selector(selector));
    }
    if bonus.after > 0.0 {
        effects += &format!(", after {} s", bonus.after);
    }
    let level = level.unwrap_or(0);
    match bonus.kind {
        BonusKind::Passive | BonusKind::Conditional => format!("{effects}."),
        BonusKind::Proc(proc) => {
            let chance = compute_proc_chance(proc.chance, level).min(proc.at_most);
            format!("{} chance. {effects}.", Unit::Share.format_value(chance))
        }
        BonusKind::Stacking(stacking) => format!(
            "{effects} a stack. Up to {} stacks, kept for {} s.",
            stacking.max, stacking.seconds,
        ),
        BonusKind::Cooldown(cooldown) => {
            let seconds = match cooldown.fixed {
                true => cooldown.seconds,
                false => compute_cooldown(cooldown.seconds, level),
            };
            format!("{effects}. Cooldown {seconds} s.")
        }
    }
}

/// Returns `formula` with each attribute symbol replaced by its value and name: `2L` becomes `2 ×
/// 300 (level)`. Returns `None` if it is not an [`Amount`] of attributes only, or has none.
pub fn substitute_attributes(formula: &str, attributes: &Attributes) -> Option<String> {
    let amount = formula.parse::<Amount>().ok()?;
    if amount
        .iter_variables()
        .any(|variable| attributes.get(variable).is_none())
    {
        return None;
    }
    let (mut text, mut has_letters) = (String::new(), false);
    for character in formula.chars() {
        let (name, value) = match character {
            'L' => ("level", attributes.level),
            'S' => ("strength", attributes.strength),
            'A' => ("agility", attributes.agility),
            'V' => ("vitality", attributes.vitality),
            'E' => ("energy", attributes.energy),
            'C' => ("command", attributes.command),
            '/' | '*' | '×' => {
                let operator = if character == '/' { '/' } else { '×' };
                text = format!("{} {operator} ", text.trim_end());
                continue;
            }
            ' ' if text.ends_with(' ') => continue,
            _ => {
                text.push(character);
                continue;
            }
        };
        if (text.trim_end()).ends_with(|last: char| last.is_ascii_digit() || ").%".contains(last)) {
            text = format!("{} × ", text.trim_end());
        }
        text += &format!("{value} ({name})");
        has_letters = true;
    }
    has_letters.then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::rule_data;

    #[test]
    fn attribute_symbols_are_substituted() {
        let attributes = Attributes {
            level: 300.0,
            vitality: 25.0,
            energy: 700.0,
            ..Attributes::default()
        };
        for (formula, expected) in [
            (
                "35 + 2L + 3V",
                Some("35 + 2 × 300 (level) + 3 × 25 (vitality)"),
            ),
            (
                "3 + E/7, at most 90",
                Some("3 + 700 (energy) / 7, at most 90"),
            ),
            ("0.5 * (L + V)", Some("0.5 × (300 (level) + 25 (vitality))")),
            ("40", None),
            ("Life Increase", None),
            ("Luck", None),
        ] {
            assert_eq!(
                substitute_attributes(formula, &attributes).as_deref(),
                expected
            );
        }
    }

    #[test]
    fn trigger_description_has_event_conditions_and_targets() {
        for (definition, expected) in [
            (
                r#"(on: PoolFull("rage"), when: [OwnerBelow(0.5)], target: Some(Enemies(())),
                    element: Some("fire"), effects: [Deal("2 * rage")])"#,
                "When rage is full if health is below 50%: Deals (2 * rage) damage as fire, on all enemies.",
            ),
            (
                r#"(effects: [Modify((stat: DamageDealt, share: 0.2, element: Some("ice")))])"#,
                "Passive: Damage dealt +20% (ice).",
            ),
            (
                r#"(on: Every(2), effects: [ChangePool("rage", -5), Dispel("poison")])"#,
                "Every 2 s: Rage −5. Dispels poison effects.",
            ),
        ] {
            assert_eq!(
                describe_trigger(&ron::from_str(definition).unwrap()),
                expected
            );
        }
    }

    #[test]
    fn stack_description_sums_boosts() {
        let status = Status {
            boosts: [(Stat::Defense, (-5.0).into())].into(),
            modifiers: vec![Modifier::multiply(Stat::MoveSpeed, 0.9)],
            ..Status::default()
        };
        let source = bevy::prelude::Entity::PLACEHOLDER;
        let stacks = vec![status.cast(source, &Attributes::default(), 0.0, false); 3];
        let expected = ["Defense −15", "Movement speed × 0.9 per stack"];
        assert_eq!(describe_stacks(&stacks), expected);
    }

    #[test]
    fn bonus_description_uses_skill_level() {
        let describe =
            |key, level| describe_bonus(&rule_data().entry("bonuses", key).unwrap(), level);
        // 8% + 0.2 × 30 points of chance, and (50 + 30)% damage.
        assert_eq!(
            describe("devastating_blow", 30),
            "14% chance. Damage dealt +80%."
        );
        // Locked until level 75: (230 + 5 × 75)%, and 45 s less 37.5%.
        assert_eq!(
            describe("dead_eye", 10),
            "Damage dealt +605%. Cooldown 28 s."
        );
        assert_eq!(
            describe("fortify", 50),
            "Damage reduction +8% a stack. Up to 5 stacks, kept for 10 s."
        );
        assert_eq!(
            describe("wound", 20),
            "16% chance. Target: 13% of the hit every 1 s for 4 s."
        );
        for key in rule_data().names("bonuses") {
            assert!(
                describe(key, 50).contains(|c: char| c.is_ascii_digit()),
                "{key}"
            );
        }
    }
}
