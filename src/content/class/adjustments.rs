//! The table that balances classes against monsters and each other.

use std::collections::BTreeMap;

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use super::{Buffs, MAX_MASTER_LEVEL};
use crate::{combat::Adjustments, content::document::edit::quote_string};

/// Damage multipliers by class, buff condition and level. An omitted multiplier is 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct AdjustmentTable {
    /// The multipliers of each class, by class ID, such as `dark_knight`.
    pub classes: BTreeMap<String, ClassAdjustments>,
}

/// One class's damage multipliers, by buff condition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct ClassAdjustments {
    /// The multipliers without buffs.
    pub none: ByLevel,
    /// The multipliers with the class's own buffs.
    pub own: ByLevel,
    /// The multipliers with a party's buffs.
    pub party: ByLevel,
}

/// The two rows of multipliers between which the Master Level interpolates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct ByLevel {
    /// The multipliers up to level 400.
    pub base: AdjustmentRow,
    /// The multipliers at Master Level 600.
    pub master: AdjustmentRow,
}

/// The multipliers of one class at one level and buff condition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct AdjustmentRow {
    /// Multiplies damage to monsters.
    #[reflect(@0.001..=1000.0_f64)]
    pub to_monsters: f64,
    /// Multiplies an area skill's damage to every monster except the main target.
    #[reflect(@0.001..=1000.0_f64)]
    pub to_extra_targets: f64,
    /// Multiplies damage to monsters with 800 defense, and with 1000 or more. Fades to 1 at 660.
    #[reflect(@0.001..=1000.0_f64)]
    pub to_armored: [f64; 2],
    /// Multiplies damage to players.
    #[reflect(@0.001..=1000.0_f64)]
    pub to_players: f64,
    /// Multiplies damage from players.
    #[reflect(@0.001..=1000.0_f64)]
    pub from_players: f64,
    /// Multiplies damage to each other class, by class ID.
    #[reflect(@0.001..=1000.0_f64)]
    pub against: BTreeMap<String, f64>,
}

impl Default for AdjustmentRow {
    fn default() -> Self {
        Self {
            to_monsters: 1.0,
            to_extra_targets: 1.0,
            to_armored: [1.0; 2],
            to_players: 1.0,
            from_players: 1.0,
            against: BTreeMap::new(),
        }
    }
}

impl AdjustmentRow {
    /// Returns the multiplier on damage to the class with the ID `class`.
    pub fn get_matchup(&self, class: &str) -> f64 {
        self.against.get(class).copied().unwrap_or(1.0)
    }

    fn to_ron(&self) -> String {
        let (indent, [half, full]) = (" ".repeat(12), self.to_armored);
        let against: Vec<_> = (self.against.iter())
            .map(|(class, factor)| format!("{}: {factor}", quote_string(class)))
            .collect();
        format!(
            "(\n{indent}    to_monsters: {}, to_extra_targets: {}, \
             to_armored: ({half}, {full}), to_players: {}, from_players: {},\n\
             {indent}    against: {{{}}},\n{indent})",
            self.to_monsters,
            self.to_extra_targets,
            self.to_players,
            self.from_players,
            against.join(", ")
        )
    }
}

impl ClassAdjustments {
    /// Returns the rows for the condition `buffs`.
    pub fn get_rows(&self, buffs: Buffs) -> &ByLevel {
        [&self.none, &self.own, &self.party][buffs as usize]
    }

    /// Returns a mutable reference to the rows for the condition `buffs`.
    pub fn get_rows_mut(&mut self, buffs: Buffs) -> &mut ByLevel {
        match buffs {
            Buffs::Unbuffed => &mut self.none,
            Buffs::Own => &mut self.own,
            Buffs::Party => &mut self.party,
        }
    }
}

impl AdjustmentTable {
    /// Returns the component for a character of `class`. Matchups are indexed by the class order of
    /// this table, so both sides of a duel should use the same table.
    pub fn resolve_row(&self, class: &str, buffs: Buffs, master_level: u32) -> Adjustments {
        let mut entries = self.classes.iter().enumerate();
        let Some((index, (_, rows))) = entries.find(|(_, (id, _))| *id == class) else {
            return Adjustments::default();
        };
        let ByLevel { base, master } = rows.get_rows(buffs);
        let mastery = f64::from(master_level.min(MAX_MASTER_LEVEL)) / f64::from(MAX_MASTER_LEVEL);
        let interpolate = |read: &dyn Fn(&AdjustmentRow) -> f64| {
            read(base) * (1.0 - mastery) + read(master) * mastery
        };
        Adjustments {
            class: index,
            to_monsters: interpolate(&|row| row.to_monsters),
            to_extra_targets: interpolate(&|row| row.to_extra_targets),
            to_half_armored: Some(interpolate(&|row| row.to_armored[0])),
            to_armored: interpolate(&|row| row.to_armored[1]),
            to_players: interpolate(&|row| row.to_players),
            from_players: interpolate(&|row| row.from_players),
            matchups: (self.classes.keys())
                .map(|other| interpolate(&|row| row.get_matchup(other)))
                .collect(),
        }
    }

    /// Serializes the table as a rule file that makes it the default table, `shipped`.
    pub fn to_rule_file(&self) -> String {
        let mut text = String::from(
            "// Written by `fray tune`. `base` holds up to level 400 and `master` at Master Level 600.\n\
             (adjustments: {\"shipped\": (classes: {\n",
        );
        for (class, rows) in &self.classes {
            text += &format!("    {}: (\n", quote_string(class));
            for buffs in Buffs::ALL {
                let ByLevel { base, master } = rows.get_rows(buffs);
                let (key, base, master) = (buffs.as_key(), base.to_ron(), master.to_ron());
                text += &format!(
                    "        {key}: (\n            base: {base},\n            master: {master},\n        ),\n"
                );
            }
            text += "    ),\n";
        }
        text + "})})\n"
    }
}
