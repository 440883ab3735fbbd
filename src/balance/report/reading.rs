//! The inputs and the result of a report reader.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::tokenizer::split_words;
use crate::balance::{Lab, Language, localize};
use crate::content::class::Buffs;

/// A class, boss or gear set, with the names that players use for it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NamedChoice {
    /// The key in the rule data.
    pub key: String,
    /// The display name.
    pub name: String,
    /// Abbreviations, nicknames and translations.
    pub aliases: Vec<String>,
}

impl NamedChoice {
    /// Whether `written` is the key, the name or an alias, ignoring case and accents.
    pub fn has_name(&self, written: &str) -> bool {
        let words = split_words(written);
        self.iter_names().any(|name| split_words(name) == words)
    }

    /// Returns the initials of a name that has several words.
    pub(super) fn compute_initials(&self) -> Option<String> {
        let words = split_words(&self.name);
        let initials = words.iter().filter_map(|word| word.chars().next());
        (words.len() > 1).then(|| initials.collect())
    }

    pub(super) fn iter_names(&self) -> impl Iterator<Item = &str> {
        let names = [&self.key, &self.name].into_iter();
        names.chain(&self.aliases).map(String::as_str)
    }
}

/// The values from which a reader composes a [`Test`]: see [`Lab::list_choices`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    /// The classes.
    pub classes: Vec<NamedChoice>,
    /// The levels at which classes are compared.
    pub levels: Vec<u32>,
    /// The buff conditions under which classes are compared. If it is empty, any is allowed.
    pub buff_conditions: Vec<Buffs>,
    /// The gear sets.
    pub gear: Vec<NamedChoice>,
    /// The bosses.
    pub bosses: Vec<NamedChoice>,
    /// The names of other monsters.
    pub monsters: Vec<String>,
    /// The names of the classes' buffs.
    pub buffs: Vec<String>,
    /// The name of each skill, with the keys of the classes that have it.
    pub skills: BTreeMap<String, Vec<String>>,
}

impl Lab {
    /// Returns the classes, conditions and opponents that a report can refer to.
    pub fn list_choices(&self) -> Choices {
        let named = |key: String, name: &String, aliases: &[String]| NamedChoice {
            key,
            name: name.clone(),
            aliases: aliases.into(),
        };
        let mut choices = Choices {
            levels: self.levels.clone(),
            buff_conditions: self.buffs.clone(),
            monsters: vec![self.target.name.clone()],
            ..Choices::default()
        };
        for class in &self.roster {
            let choice = named(class.to_id(), &class.name, &class.aliases);
            choices.classes.push(choice);
            let buffs = class.buffs.iter().map(|buff| buff.name.clone());
            choices.buffs.extend(buffs);
            for skill in &class.skills {
                let owners = choices.skills.entry(skill.name.clone()).or_default();
                owners.push(class.to_id());
            }
        }
        let (gear, bosses) = (self.gear.iter(), self.bosses.iter());
        choices.gear = Vec::from_iter(gear.map(|set| named(set.to_id(), &set.name, &set.aliases)));
        choices.bosses = Vec::from_iter(bosses.map(|b| named(b.name.clone(), &b.name, &[])));
        choices
    }
}

impl Choices {
    /// Finds a class by name, key, alias or unique initials: `Dark Knight`, `dark_knight` or `DK`.
    pub fn find_class(&self, written: &str) -> Option<&NamedChoice> {
        let has_initials =
            |class: &&NamedChoice| class.compute_initials() == Some(written.to_lowercase());
        let mut by_initials = self.classes.iter().filter(has_initials);
        let named = self.classes.iter().find(|class| class.has_name(written));
        named.or(by_initials.next().filter(|_| by_initials.next().is_none()))
    }

    /// Returns the tested level that is nearest to `level`.
    pub fn find_nearest_level(&self, level: u32) -> u32 {
        let nearest = self.levels.iter().min_by_key(|at| at.abs_diff(level));
        nearest.copied().unwrap_or(level)
    }

    /// Returns the tested buff condition that is nearest to `buffs`, in the order none, own, party.
    pub fn find_nearest_buffs(&self, buffs: Buffs) -> Buffs {
        let distance = |tested: &Buffs| ((*tested as usize).abs_diff(buffs as usize), *tested);
        let nearest = self.buff_conditions.iter().copied().min_by_key(distance);
        nearest.unwrap_or(buffs)
    }
}

/// The properties of the attached character, which are the defaults for whatever a report omits.
#[derive(Clone, Debug, PartialEq)]
pub struct Sender {
    /// The key of the character's class.
    pub class: String,
    /// The character's level plus Master Level.
    pub level: u32,
    /// The character's buff condition.
    pub buffs: Buffs,
    /// The key of the tested gear set that is closest to the character's.
    pub gear: String,
}

/// The measurement that decides a report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    /// The key of the tested class.
    pub class: String,
    /// The opponent of the tested class.
    pub against: Against,
    /// One of the tested levels.
    pub level: u32,
    /// The buff condition.
    pub buffs: Buffs,
    /// The key of a gear set.
    pub gear: String,
}

/// The opponent in a [`Test`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Against {
    /// One monster.
    Monster,
    /// A pack of monsters.
    Pack,
    /// The boss with this key, or every boss.
    Boss(Option<String>),
    /// The class with this key, or every other class.
    Player(Option<String>),
}

/// A reader's result for one report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// The selected test.
    pub test: Test,
    /// The reader that selected the test.
    pub by: ReadBy,
    /// The direction of the complaint.
    #[serde(default)]
    pub claim: Claim,
    /// The language of the text, and so of the answer.
    #[serde(default)]
    pub language: Language,
}

/// The direction of a complaint, from the perspective of the [`Test`]'s class. A miss in the
/// opposite direction does not confirm the report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Claim {
    /// The text claims an imbalance without a direction.
    #[default]
    Unspecified,
    /// The class deals too little, or loses too often.
    TooWeak,
    /// The class deals too much, or wins too often.
    TooStrong,
    /// The class's duels are too short.
    TooShort,
    /// The class's duels are too long.
    TooLong,
    /// The text is not about balance, so no test is run.
    Unrelated,
}

/// Which reader chose a test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReadBy {
    /// The built-in reader.
    BuiltIn,
    /// A language model.
    Model,
    /// The built-in reader, because the model failed for this reason.
    BuiltInAfter(String),
}

impl ReadBy {
    /// Names the reader in `language`. A model's error message stays in English.
    pub fn format_description(&self, language: Language) -> String {
        match self {
            Self::BuiltIn => localize!(
                language,
                "the built-in reader",
                "el lector integrado",
                "o leitor integrado"
            ),
            Self::Model => localize!(
                language,
                "a language model",
                "un modelo de lenguaje",
                "um modelo de linguagem"
            ),
            Self::BuiltInAfter(failure) => localize!(
                language,
                "the built-in reader, because the language model failed: {failure}",
                "el lector integrado, porque el modelo de lenguaje falló: {failure}",
                "o leitor integrado, porque o modelo de linguagem falhou: {failure}",
            ),
        }
    }
}

impl std::fmt::Display for ReadBy {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.format_description(Language::English))
    }
}
