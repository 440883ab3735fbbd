//! Descriptions of hits and trace steps, for players who know neither rule set.

use super::Entry;
use crate::{
    combat::Outcome,
    numbers::{NumberKind, format_amount},
    rules::{Operation, Stage, Step},
};

/// Formats `value` with two decimals below 100, one below 1000, and none above.
pub(in crate::arena) fn format_value(value: f64) -> String {
    let size = value.abs();
    let scale = match size {
        ..100.0 => 100.0,
        ..1000.0 => 10.0,
        _ => 1.0,
    };
    let rounded = (size * scale).round() / scale;
    let is_negative = value < 0.0 && rounded > 0.0;
    let sign = if is_negative { "−" } else { "" };
    match size < 1e7 {
        true => format!("{sign}{rounded}"),
        false => format!("{sign}{}", format_amount(size)),
    }
}

/// Formats the operation and operand of `step` for a narrow column.
pub(super) fn format_operand(step: &Step) -> String {
    let size = format_value(step.operand.abs());
    match step.operation {
        Operation::Set => String::new(),
        Operation::Add if step.operand < 0.0 => format!("− {size}"),
        Operation::Add => format!("+ {size}"),
        Operation::Multiply if step.operand >= 10.0 => format!("× {size}"),
        Operation::AtMost => format!("at most {size}"),
        Operation::AtLeast => format!("at least {size}"),
        Operation::Note => format_value(step.operand),
        Operation::Multiply | Operation::Succeeded | Operation::Failed => step.format_operand(),
    }
}

/// Returns a short label for the hit's kind, which is empty for a normal hit.
pub(super) fn get_kind_label(entry: &Entry) -> &'static str {
    match entry.get_kind() {
        NumberKind::Normal => "",
        NumberKind::Poison => "Over time",
        NumberKind::IgnoredDefense => "No defense",
        kind => kind.name(),
    }
}

/// Summarizes a hit: its initial damage, the largest increase and decrease, and the pools it
/// reduced.
pub(super) fn explain_hit(entry: &Entry) -> String {
    let (hit, steps) = (&entry.hit, entry.get_steps());
    let chance = |name: &str| {
        let roll = steps.iter().find(|step| step.name == name && is_roll(step));
        roll.map_or(String::new(), |roll| {
            format!(" ({}% chance)", format_value(roll.operand * 100.0))
        })
    };
    let last = steps.iter().rfind(|step| !is_roll(step));
    let last = last.map_or("A bonus", |step| &step.name);
    match hit.outcome {
        Outcome::Landed => {}
        Outcome::Missed => return format!("It failed its roll to hit{}.", chance("Hit")),
        Outcome::Blocked if last == "Raised shield" => {
            return "A raised shield stops a projectile outright.".into();
        }
        Outcome::Blocked => return format!("A full block stopped it{}.", chance("Full block")),
        Outcome::Parried => return format!("A parry stopped it{}.", chance("Parry")),
        Outcome::Negated if last == "No damage left" => {
            return "Its damage was reduced to 0.".into();
        }
        Outcome::Negated => return format!("It was cancelled by: {last}."),
        Outcome::Throttled => {
            return "The attacker hit too often, and deals nothing for a while.".into();
        }
        Outcome::Saved => return format!("It would have killed, but {last} cancelled it."),
    }

    let mut sentences = Vec::new();
    if let Some(start) = (steps.iter()).position(|step| step.operation == Operation::Set) {
        sentences.push(format!("It began at {}.", format_value(steps[start].value)));
        // A split redistributes damage without reducing it, and is reported separately below.
        let changes = steps[start..].windows(2).filter(|pair| !is_split(&pair[1]));
        let ratio = |pair: &[Step]| pair[1].value.max(1e-9) / pair[0].value.max(1e-9);
        let mut changes: Vec<_> = changes.map(|pair| (ratio(pair), &pair[1])).collect();
        changes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let raised = changes.last().filter(|(ratio, _)| *ratio > 1.02);
        let lowered = changes.first().filter(|(ratio, _)| *ratio < 0.98);
        for (change, verb) in [(raised, "raised"), (lowered, "lowered")] {
            sentences.extend(change.map(|(_, step)| format!("{} {verb} it most.", step.name)));
        }
    }
    let parts = [
        (hit.damage.absorbed, "absorption"),
        (hit.damage.shield, "SD"),
        (hit.damage.health, "health"),
    ];
    let parts = parts.into_iter().filter(|(part, _)| *part > 0.0);
    let parts: Vec<_> = parts
        .map(|(part, pool)| format!("{} to {pool}", format_value(part)))
        .collect();
    sentences.push(match (parts.is_empty(), hit.flags.killed) {
        (true, _) => "Nothing was left.".into(),
        (false, false) => format!("It dealt {}.", parts.join(" and ")),
        (false, true) => format!("It dealt {}, and killed.", parts.join(" and ")),
    });
    sentences.join(" ")
}

pub(super) fn is_roll(step: &Step) -> bool {
    matches!(step.operation, Operation::Succeeded | Operation::Failed)
}

/// Whether a step moves damage from health to another pool.
pub(super) fn is_split(step: &Step) -> bool {
    step.stage == Stage::BlockAndShield && matches!(&*step.name, "SD" | "Absorption")
}

/// Each stage with its help text and the remark shown when it recorded no step.
pub(super) const STAGES: [(Stage, &str, &str); 6] = [
    (
        Stage::HitRoll,
        "Does it land? The chance is 1 − defense rate ÷ attack rate. Without rates on both sides, it always does.",
        "always lands",
    ),
    (
        Stage::Quality,
        "Four dice make a hit critical, excellent, ignore defense or deal double. Later stages apply them.",
        "no dice",
    ),
    (
        Stage::Defense,
        "The attack's formula meets the target. MU rolls within a range and subtracts defense. Elite multiplies a base by curves of level, skill and gear.",
        "no change",
    ),
    (
        Stage::SkillMultiplier,
        "The skill's multiplier, barriers, rules between players, double damage and skill bonuses.",
        "no change",
    ),
    (
        Stage::BlockAndShield,
        "The target may block or parry. Absorption and the SD shield then take their share, and the rest goes on to health.",
        "all to health",
    ),
    (
        Stage::HealthCap,
        "No hit takes an Elite player from full health to none: what reaches health is capped just under the maximum.",
        "not capped",
    ),
];

/// Returns the help text of the built-in step named `step`, or `None` for a bonus's step.
pub(super) fn get_step_help(step: &str) -> Option<&'static str> {
    Some(match step {
        "Hit" => {
            "The chance to land, from the attacker's attack rate and the target's defense rate."
        }
        "Critical" | "Critical hit" => {
            "A critical hit takes the top of an MU range, or is × 1.5 on an Elite curve."
        }
        "Excellent" | "Excellent hit" => {
            "An excellent hit is the top of an MU range × 1.2, or × 1.8 on an Elite curve."
        }
        "Ignore defense" => "The target's defense or gear score counts for nothing.",
        "Double" | "Double damage" => "The damage is doubled after the skill multiplier.",
        "Base damage" => {
            "An even Elite hit: three kill an ordinary mob of this level, and five kill a player."
        }
        "Raw damage" => "A fixed amount, which no roll, defense or block changes.",
        "Minimum damage" | "Maximum damage" => "One end of the range that the hit can have.",
        "Damage roll" => "A random point in the attacker's damage range.",
        "Weapon speed" => "A slower weapon hits harder. A sword is × 1.",
        "Weapon skill against level" => {
            "Doubles for every 7.5 levels that the weapon skill is above the mob, and halves below."
        }
        "Level against Armor skill" => {
            "Doubles for every 7.5 levels that the mob is above the Armor skill, and halves below."
        }
        "Weapon level" => {
            "× 1 with a weapon of the mob's level: from × 0.5 with none, up to × 1.25."
        }
        "Gear score" => {
            "The average level of the target's armor, plus its Protection against this kind of damage."
        }
        "Gear" => "× 1 with a gear score of the mob's level: from × 2 with no gear, down to × 0.5.",
        "Charge" => "A swing is weaker when it comes before the weapon is ready again.",
        "Draw" => "An arrow is weaker when the bow is not fully drawn.",
        "Sweep" => "Those beside the main target take a part of the swing.",
        "Spell power" | "Power" | "Skill" => "The multiplier of the ability that was used.",
        "Distance from the blast" => "A blast is weaker away from its centre.",
        "Mob's damage multiplier" => {
            "This mob's own strength, including any matching to the hero's scale."
        }
        "Combat mode" | "Scaled combat" => {
            "The rules' multiplier for standard, normalized or scaled combat."
        }
        "Strength and Weakness" | "Resistance" => "Potion effects.",
        "Sharpness and Power" | "Smite" | "Bane of Arthropods" => {
            "Enchantments on the attacker's gear."
        }
        "Weakness to this weapon" => "This mob takes more, or less, from this family of weapons.",
        "Two weapons" => "A weapon in each hand doubles the roll.",
        "Defense" | "Target's defense" => {
            "The target's defense: subtracted, or a share between players under the balanced rules."
        }
        "Impenetrable defense" => "The part of the defense that cannot be ignored.",
        "Overrate" => "The monster's defense rate is above the attack rate, which leaves 30%.",
        "Level floor" => "An MU hit is at least a tenth of the attacker's level.",
        "Matched to the hero's scale" => {
            "The attacker is from the other game, whose numbers are far larger."
        }
        "Damage increase" => "The attacker's own multipliers, such as wings and gear options.",
        "Armor damage decrease" => "The options of the target's armor.",
        "Damage dealt" => {
            "The shares and multipliers on the attacker's damage, from items and effects."
        }
        "Damage taken" => {
            "The multipliers on the target's damage, from wings, mount, items and effects."
        }
        "Damage reduction" => {
            "The target's reductions, listed above. They multiply, and each removes at most 80%."
        }
        "Immune" => "The target cancels every hit.",
        "No damage left" => "The damage was reduced to 0, so the hit has no effects.",
        "Skill multiplier" => "Multiplies what got through the defense, when a skill is used.",
        "Soul Barrier" => "The target pays mana to turn a share of the hit away.",
        "Combo" => "The third skill of a combo adds its bonus.",
        "Resonance" => "The attacker's grade of Resonance against the target's.",
        "Class adjustment" => "The balance table's factor for this class and this kind of target.",
        "Offensive bonuses" => {
            "The attacker's bonuses and the marks on the target, added together."
        }
        "Full block" | "Parry" => "A chance to cancel the hit. Only a physical hit can be parried.",
        "Partial block chance" | "Partial block" => {
            "A chance to take the shield's defense off the hit."
        }
        "Raised shield" => "A shield held towards the attacker cuts a blow and stops a projectile.",
        "Shield wear" => "A block may wear the shield down.",
        "Absorption" => "Extra health that is used up first.",
        "SD" => "The SD shield takes most of a hit while it lasts. Health takes the rest.",
        "SD bypass" => "A chance to go past the SD shield.",
        "One-shot cap" => "One hit cannot take all of an Elite player's health.",
        "Phase threshold" => "The boss begins its next phase, and the rest of the hit is lost.",
        "Rounded" | "Rounded down" | "Minimum of 1" => "Rounding, as in the original game.",
        _ if step.starts_with("Resistance to ") => "The target takes less damage of this element.",
        _ if step.starts_with("Weakness to ") => "The target takes more damage of this element.",
        _ if step.starts_with("Immune to ") => "The target cancels every hit of this element.",
        _ => return None,
    })
}
