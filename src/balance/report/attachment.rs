//! The character that is attached to a report.

use serde::{Deserialize, Serialize};

use crate::balance::{Language, levels::to_actor, localize};
use crate::content::Character;
use crate::content::class::{Buffs, Figure};

/// A snapshot of a character at the time of a report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    /// The name of the character's class.
    pub class: String,
    /// The character's level, without Master Levels.
    pub level: u32,
    /// The character's Master Level.
    pub master_level: u32,
    /// The names and values of the character's stats, then of its life, SD and defense.
    pub figures: Vec<(String, f64)>,
    /// The names of the equipped items.
    pub items: Vec<String>,
    /// The name of the gear set.
    pub gear: String,
    /// The buff condition.
    pub buffs: Buffs,
    /// The names of the active buffs.
    #[serde(default)]
    pub active_buffs: Vec<String>,
    /// The Resonance grade.
    pub resonance: u32,
}

impl Attachment {
    /// `active_buffs` defaults to the statuses that `character` begins a fight with.
    pub(super) fn from_character(character: &Character, active_buffs: Option<Vec<String>>) -> Self {
        let sheet = character.sheet();
        let figures = [Figure::Life, Figure::Sd, Figure::Defense]
            .map(|figure| sheet.find_line(figure.label()));
        let lines = sheet.stats.iter().chain(figures.into_iter().flatten());
        Self {
            class: character.class.name.clone(),
            level: character.level,
            master_level: character.master_level,
            figures: lines
                .map(|line| (line.label.clone(), line.value.round()))
                .collect(),
            items: character
                .iter_items()
                .map(|item| item.name.clone())
                .collect(),
            gear: character.gear.name.clone(),
            buffs: character.buffs,
            active_buffs: active_buffs.unwrap_or_else(|| list_starting_buffs(character)),
            resonance: character.resonance,
        }
    }

    /// Formats every field as sentences in `language`.
    pub fn format_description(&self, language: Language) -> String {
        let describe =
            |name: &str, value: f64| format!("{} {value}", language.translate_stat(name));
        let mut summary = vec![self.class.clone(), language.describe_level(self.level)];
        for (name, value) in [
            ("Master Level", self.master_level),
            ("Resonance", self.resonance),
        ] {
            summary.extend((value > 0).then(|| describe(name, value.into())));
        }
        let mut buffs = language.describe_buffs(self.buffs).to_owned();
        if !self.active_buffs.is_empty() {
            buffs += &format!(" ({})", self.active_buffs.join(", "));
        }
        summary.push(buffs);
        let figures = self
            .figures
            .iter()
            .map(|(name, value)| describe(name, *value));
        let (summary, figures) = (summary.join(", "), figures.collect::<Vec<_>>().join(", "));
        let (gear, items) = (&self.gear, self.items.join(", "));
        localize!(
            language,
            "{summary}. {figures}. {gear} gear: {items}.",
            "{summary}. {figures}. Equipo {gear}: {items}.",
            "{summary}. {figures}. Equipamento {gear}: {items}.",
        )
    }
}

fn list_starting_buffs(character: &Character) -> Vec<String> {
    let statuses = to_actor(character.clone()).expanded().statuses.into_iter();
    statuses.map(|status| status.name.to_string()).collect()
}

impl std::fmt::Display for Attachment {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.format_description(Language::English))
    }
}
