//! The parts of a character's figures, which are folded into base stats once, at expansion.

use std::collections::BTreeMap;

use super::{Figure, Perk};
use crate::{
    combat::Bonus,
    rules::{Amount, Attributes, clamp_damage},
    stats::{ModifierKind, Part, Total},
};

type Amounts = BTreeMap<Figure, Amount>;

/// Returns `base` with `parts` applied. A rounding error next to an integer is removed, since the
/// stages truncate.
pub(super) fn compute_total<'a>(base: f64, parts: impl IntoIterator<Item = &'a Part>) -> f64 {
    let mut amounts = Vec::from_iter(parts.into_iter().map(|part| (part.kind, part.amount)));
    let value = clamp_damage(Total::from_amounts(&mut amounts).apply_to(base));
    let integer = libm::round(value);
    match (value - integer).abs() <= integer * 1e-14 {
        true => integer,
        false => value,
    }
}

/// The parts of each figure and of each skill's damage, and the triggers of their sources.
#[derive(Default)]
pub(super) struct Breakdown {
    /// Each part with the number of merged copies, such as an option on five armor pieces.
    figures: BTreeMap<Figure, Vec<(Part, u32)>>,
    skills: BTreeMap<String, Vec<Part>>,
    pub triggers: Vec<Bonus>,
}

impl Breakdown {
    pub fn push(&mut self, figure: Figure, part: Part) {
        for member in figure.list_members() {
            let parts = self.figures.entry(*member).or_default();
            let is_same =
                |(old, _): &&mut (Part, u32)| old.source == part.source && old.kind == part.kind;
            match parts.iter_mut().find(is_same) {
                Some((old, count)) => {
                    *count += 1;
                    match old.kind {
                        ModifierKind::Multiply => old.amount *= part.amount,
                        _ => old.amount += part.amount,
                    }
                }
                None => parts.push((part.clone(), 1)),
            }
        }
    }

    /// Adds each of `triggers` that is new. An unnamed one is named after its `source`.
    pub fn push_triggers(&mut self, source: &str, triggers: &[Bonus]) {
        for mut trigger in triggers.iter().cloned() {
            if trigger.name.is_empty() {
                trigger.name = source.into();
            }
            if !self.triggers.contains(&trigger) {
                self.triggers.push(trigger);
            }
        }
    }

    /// Adds the fraction `share` of `perk`, whose formulas read `stats`.
    pub fn push_perk(&mut self, name: &str, perk: &Perk, stats: &Attributes, share: f64) {
        self.push_addends(name, &perk.add, stats, share);
        self.push_factors(name, &perk.times, stats, share);
        if share > 0.0 {
            self.push_triggers(&perk.name, &perk.triggers);
        }
        for (skill, damage) in &perk.skills {
            let part = Part::from_addend(name, damage.of(stats) * share);
            self.skills.entry(skill.clone()).or_default().push(part);
        }
    }

    pub fn push_addends(&mut self, name: &str, addends: &Amounts, stats: &Attributes, share: f64) {
        for (figure, amount) in addends {
            self.push(*figure, Part::from_addend(name, amount.of(stats) * share));
        }
    }

    /// Adds each of `factors`, interpolated from 1 by `share`.
    pub fn push_factors(&mut self, name: &str, factors: &Amounts, stats: &Attributes, share: f64) {
        for (figure, factor) in factors {
            let factor = factor.of(stats) * share + (1.0 - share);
            self.push(*figure, Part::from_factor(name, factor));
        }
    }

    pub fn compute_value(&self, figure: Figure) -> f64 {
        let parts = self.figures.get(&figure).into_iter().flatten();
        compute_total(figure.get_base_value(), parts.map(|(part, _)| part))
    }

    /// Lists the parts of `figure`, with the number of copies after the source of a merged one.
    pub fn list_parts(&self, figure: Figure) -> Vec<Part> {
        let parts = self.figures.get(&figure).into_iter().flatten();
        let append_count = |(part, count): &(Part, u32)| match count {
            1 => part.clone(),
            _ => Part {
                source: format!("{} ({count})", part.source).into(),
                ..*part
            },
        };
        parts.map(append_count).collect()
    }

    /// Returns what trees and options add to the damage of `skill`.
    pub fn get_skill_parts(&self, skill: &str) -> &[Part] {
        self.skills.get(skill).map_or(&[], Vec::as_slice)
    }
}
