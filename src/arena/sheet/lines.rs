//! The lines of the character sheet, read from [`Stats`].

use bevy::prelude::*;

use crate::{
    combat::{Adjustments, Circumstances, Stats},
    content::{
        class::{Figure, SheetLine},
        document::to_title_case,
    },
    stats::{Breakdown, Part, Pools, Stat, Unit},
};

const MAXIMA: [Stat; 4] = [Stat::MaxHealth, Stat::MaxSd, Stat::MaxMana, Stat::MaxAg];

/// One value with its sources.
pub(super) struct Line {
    pub label: String,
    pub unit: Unit,
    /// The class's parts of `breakdown.base`.
    pub base_parts: Vec<Part>,
    pub breakdown: Breakdown,
}

impl Line {
    pub fn new(label: impl Into<String>, unit: Unit, breakdown: Breakdown) -> Self {
        Self {
            label: label.into(),
            unit,
            base_parts: Vec::new(),
            breakdown,
        }
    }

    /// Expands the base into the parts of `line`, and one for what the level has changed since.
    fn with_base_parts(mut self, line: &SheetLine) -> Self {
        self.base_parts.clone_from(&line.parts);
        let difference = self.breakdown.base - line.value;
        if difference.abs() > 1e-9 * line.value.max(1.0) {
            let part = Part::from_addend("Set by the level", difference);
            self.base_parts.push(part);
        }
        self
    }
}

/// Reads the lines of one fighter.
pub(super) struct LineReader<'a> {
    pub stats: &'a Stats,
    pub entity: Entity,
    /// The walking speed before modifiers.
    pub speed: f64,
}

impl LineReader<'_> {
    pub fn read_stat(&self, stat: Stat) -> Line {
        let breakdown = self.stats.get_breakdown(self.entity, stat);
        Line::new(format_stat_label(stat), stat.unit(), breakdown)
    }

    pub fn read_walking_speed(&self) -> Line {
        let factor = self.stats.get_breakdown(self.entity, Stat::MoveSpeed);
        let part = Part::from_factor(Stat::MoveSpeed.label(), factor.value);
        let breakdown = Breakdown {
            base: self.speed,
            parts: Vec::from_iter((factor.value != 1.0).then_some(part)),
            value: self.speed * factor.value,
        };
        Line::new(Figure::WalkSpeed.label(), Unit::Points, breakdown)
    }

    /// Returns the current value of a class's `line`.
    pub fn read_class_line(&self, line: &SheetLine) -> Line {
        let current = match line.stat {
            Some(stat) => self.read_stat(stat),
            None if line.label == Figure::WalkSpeed.label() => self.read_walking_speed(),
            None => {
                let (base, value, parts) = (line.value, line.value, Vec::new());
                Line::new(&line.label, line.unit, Breakdown { base, parts, value })
            }
        };
        current.with_base_parts(line)
    }

    /// Lists the built-in stats outside `excluded` that have modifiers or, if `includes_base`, a base
    /// other than the default.
    pub fn list_built_in(&self, excluded: &[Stat], includes_base: bool) -> Vec<Line> {
        let others = Stat::BUILT_IN.iter().filter(|stat| !MAXIMA.contains(stat));
        let stats = (MAXIMA.iter().chain(others))
            .filter(|stat| stat.to_readable() == **stat && !excluded.contains(stat));
        let lines = stats.filter_map(|&stat| {
            let line = self.read_stat(stat);
            let default = self.stats.get_value(Entity::PLACEHOLDER, stat);
            let has_base = includes_base && stat != Stat::Level && line.breakdown.base != default;
            (has_base || !line.breakdown.parts.is_empty()).then_some(line)
        });
        lines.collect()
    }

    /// Lists the named stats, other than the maxima of `pools`.
    pub fn list_named(&self, pools: Option<&Pools>) -> Vec<Line> {
        let pools = pools.into_iter().flat_map(Pools::iter);
        let maxima = Vec::from_iter(pools.map(|(name, _)| Pools::get_max_stat(name)));
        (self.stats.iter_named_stats(self.entity))
            .filter(|stat| !maxima.contains(stat))
            .map(|stat| self.read_stat(stat))
            .collect()
    }

    /// Lists each stat that has modifiers for one element, as it is for damage of that element.
    pub fn list_elemental(&self) -> Vec<Line> {
        let pairs = self.stats.list_elemental_stats(self.entity).into_iter();
        let lines = pairs.map(|(stat, element)| {
            let label = match stat {
                Stat::ElementResistance => format!("Resistance to {element}"),
                _ => format!("{} ({element})", format_stat_label(stat)),
            };
            let circumstances = Circumstances {
                element: Some(element),
                ..default()
            };
            let breakdown = (self.stats).get_breakdown_in(self.entity, stat, &circumstances);
            Line::new(label, stat.unit(), breakdown)
        });
        lines.collect()
    }
}

fn format_stat_label(stat: Stat) -> String {
    match stat {
        Stat::Named(name) => to_title_case(name.as_str()),
        _ => stat.label().into(),
    }
}

/// Replaces the adjustment in each of a class's balance `lines` with that in `row`, which follows
/// the active buffs.
pub(super) fn update_adjustments(lines: &mut [SheetLine], row: &Adjustments) {
    for (label, adjustment) in [
        ("Damage to monsters", row.to_monsters),
        ("On an area's extra targets", row.to_extra_targets),
        ("On monsters with 1000 defense", row.to_armored),
        ("Damage to players", row.to_players),
        ("Damage from players", row.from_players),
    ] {
        let Some(line) = lines.iter_mut().find(|line| line.label == label) else {
            continue;
        };
        let parts = &mut line.parts;
        parts.retain(|part| !part.source.starts_with("Adjustment"));
        let part = Part::from_factor("Adjustment with the active buffs", adjustment);
        parts.extend((adjustment != 1.0).then_some(part));
        line.value = parts.iter().map(|part| part.amount).product();
    }
}
