//! The character sheet: each stat with its named addends and factors.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::breakdown::compute_total;
use super::{Character, Figure, StatPoints, Unit, loadout::Loadout};
use crate::combat::{ComboRole, Resonance};
use crate::content::{Ability, Harm, SkillDamage};
use crate::rules::mu::DamageType;
use crate::stats::{Part, Stat};

/// One stat of a [`CharacterSheet`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SheetLine {
    /// The stat's display name.
    pub label: String,
    /// The stat of the combatant whose base value the line is, if there is one.
    pub stat: Option<Stat>,
    /// The unit in which `value` is formatted.
    pub unit: Unit,
    /// The sum of the addends times the product of the factors.
    pub value: f64,
    /// The addends, then the factors.
    pub parts: Vec<Part>,
}

impl SheetLine {
    fn new(label: impl Into<String>, unit: Unit, mut parts: Vec<Part>) -> Self {
        parts.retain(|part| part.amount != part.kind.get_neutral_amount());
        parts.sort_by_key(|part| part.kind);
        Self {
            label: label.into(),
            stat: None,
            unit,
            value: compute_total(0.0, &parts),
            parts,
        }
    }

    /// Formats the value in the line's unit.
    pub fn format_value(&self) -> String {
        self.unit.format_value(self.value)
    }
}

/// A character's stats before any buff, each with its sources.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CharacterSheet {
    /// The class and the level.
    pub title: String,
    /// Strength, agility, vitality, energy and command.
    pub stats: Vec<SheetLine>,
    /// Pools, damage, chances, speeds, rates and defenses.
    pub figures: Vec<SheetLine>,
    /// The damage that each skill adds to the range.
    pub skills: Vec<SheetLine>,
    /// The damage multipliers from Resonance and the adjustment table.
    pub balance: Vec<SheetLine>,
    /// The reason for each item or skill that the character cannot use.
    pub notes: Vec<String>,
}

impl CharacterSheet {
    /// Returns the four groups of lines, each with its heading.
    pub fn list_sections(&self) -> [(&'static str, &[SheetLine]); 4] {
        [
            ("Stats", &self.stats),
            ("Figures", &self.figures),
            ("Skill damage", &self.skills),
            ("Class balance", &self.balance),
        ]
    }

    /// Returns the first line with `label`, in any section.
    pub fn find_line(&self, label: &str) -> Option<&SheetLine> {
        let mut lines = self
            .list_sections()
            .into_iter()
            .flat_map(|(_, lines)| lines);
        lines.find(|line| line.label == label)
    }
}

impl fmt::Display for CharacterSheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title)?;
        for (heading, lines) in self.list_sections() {
            writeln!(f, "\n{heading}")?;
            for line in lines {
                writeln!(f, "  {:<58}{:>12}", line.label, line.format_value())?;
                for part in &line.parts {
                    writeln!(
                        f,
                        "      {:<54}{:>12}",
                        part.source,
                        part.format_amount(line.unit)
                    )?;
                }
            }
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "{note}"))
    }
}

impl Character {
    /// Builds the character sheet, with the same computation that creates the combatant.
    pub fn sheet(&self) -> CharacterSheet {
        let loadout = Loadout::from_character(self);
        let breakdown = loadout.build_breakdown();
        let (abilities, notes) = loadout.build_skill_bar(self.buffs);
        let figures = (Figure::ALL.iter()).filter(|figure| is_used(**figure, &abilities));
        let figures = figures.filter_map(|&figure| {
            let sources = Some(breakdown.list_parts(figure)).filter(|parts| !parts.is_empty())?;
            let mut parts = vec![Part::from_addend("Base", figure.get_base_value())];
            parts.extend(sources);
            Some(SheetLine {
                stat: figure.to_stat(),
                ..SheetLine::new(figure.label(), figure.get_unit(), parts)
            })
        });
        let skills = abilities.iter().filter_map(|ability| {
            let listed = &iter_skill_damage(ability).next()?.damage;
            let name = format!("Listed: {listed}");
            let mut parts = vec![Part::from_addend(name, listed.of(&loadout.attributes))];
            parts.extend_from_slice(breakdown.get_skill_parts(&ability.name));
            Some(SheetLine::new(&ability.name, Unit::Points, parts))
        });
        let master = match self.master_level {
            0 => String::new(),
            level => format!(", Master Level {level}"),
        };
        let unequipped = loadout.unequipped.iter();
        let unequipped = unequipped
            .map(|item| format!("{} is not worn: its stat needs are not met.", item.name));
        CharacterSheet {
            title: format!("{}, level {}{master}", self.class.name, self.level),
            stats: build_stat_lines(&loadout),
            figures: figures.filter(|line| line.value > 0.0).collect(),
            skills: skills.filter(|line| line.value > 0.0).collect(),
            balance: self.build_balance_lines(),
            notes: unequipped.chain(notes).collect(),
        }
    }

    fn build_balance_lines(&self) -> Vec<SheetLine> {
        let row = self.resolve_adjustments();
        let gems = Resonance::from_grade(self.resonance);
        let [to_monsters, to_players] = [false, true].map(|pvp| gems.get_dealt_multiplier(pvp));
        let from_players = gems.get_taken_multiplier(true);
        let factors = [
            ("Damage to monsters", row.to_monsters, to_monsters),
            ("On an area's extra targets", row.to_extra_targets, 1.0),
            ("On monsters with 1000 defense", row.to_armored, 1.0),
            ("Defense against monsters", 1.0, gems.factor()),
            ("Damage to players", row.to_players, to_players),
            ("Damage from players", row.from_players, from_players),
        ];
        Vec::from(factors.map(|(label, adjustment, resonance)| {
            let parts = vec![
                Part::from_addend("Base", 1.0),
                Part::from_factor(format!("Adjustment with {}", self.buffs), adjustment),
                Part::from_factor(format!("Resonance, grade {}", self.resonance), resonance),
            ];
            SheetLine::new(label, Unit::Factor, parts)
        }))
    }
}

fn build_stat_lines(loadout: &Loadout) -> Vec<SheetLine> {
    use Stat::{Agility, Command, Energy, StrengthPoints, Vitality};
    let [base, for_gear, spent] =
        [loadout.class.stats, loadout.gear_points, loadout.points].map(StatPoints::to_array);
    let lines = StatPoints::NAMES.iter().enumerate().map(|(stat, name)| {
        let parts = vec![
            Part::from_addend(&*loadout.class.name, base[stat].into()),
            Part::from_addend("Points for the gear's needs", for_gear[stat].into()),
            Part::from_addend("Points by the build", (spent[stat] - for_gear[stat]).into()),
        ];
        SheetLine {
            stat: Some([StrengthPoints, Agility, Vitality, Energy, Command][stat]),
            ..SheetLine::new(*name, Unit::Points, parts)
        }
    });
    lines.filter(|line| line.value > 0.0).collect()
}

fn iter_skill_damage(ability: &Ability) -> impl Iterator<Item = &SkillDamage> {
    (ability.strikes.iter()).filter_map(|strike| match &strike.damage {
        Harm::Skill(skill) => Some(skill),
        _ => None,
    })
}

/// Returns whether any of `abilities` uses `figure`. Gear options also raise unused ranges.
fn is_used(figure: Figure, abilities: &[Ability]) -> bool {
    use DamageType::{Curse, Wizardry};
    let iter_skills = || abilities.iter().flat_map(iter_skill_damage);
    let deals = |damage_type| iter_skills().any(|skill| skill.damage_type == damage_type);
    let is_finisher = |ability: &Ability| ability.combo == ComboRole::Finisher;
    match figure {
        Figure::MinWizardry | Figure::MaxWizardry => deals(Wizardry) || deals(Curse),
        Figure::Rise => deals(Wizardry),
        Figure::CurseRise => deals(Curse),
        Figure::ComboBonus => abilities.iter().any(is_finisher),
        _ => true,
    }
}
