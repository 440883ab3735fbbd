//! `plan.ron`, and the levels that it describes.

use std::collections::BTreeMap;

use bevy_fray::content::document::{Path, edit};
use serde::Deserialize;

const PLAN_PATH: &str = "tests/levels/fields/plan.ron";

/// The contents of `plan.ron`, which documents each field.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    base: String,
    presets: BTreeMap<String, String>,
    pub groups: Vec<Group>,
    each_variant: String,
    restricted: String,
    pub samples: BTreeMap<String, Vec<String>>,
    outside: Vec<(String, String)>,
    exemptions: Vec<(String, String, String)>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Group {
    name: String,
    sites: Vec<String>,
    subject: String,
    only: String,
    skip: String,
    pub restricted: bool,
    pub conditions: Vec<String>,
    pub disabled: Option<String>,
}

/// A level, and the value in it whose fields are changed.
pub struct Site {
    /// The group's name, then those of the presets.
    pub name: String,
    pub text: String,
    pub subject: Path,
    /// Whether scripted input controls the hero.
    pub is_played: bool,
    /// The path that replaces `@`.
    actor: String,
}

fn has_word(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|each| each == word)
}

impl Group {
    /// Whether `field`, `depth` structs below the subject, is tested here.
    pub fn includes_field(&self, field: &str, depth: usize) -> bool {
        (depth > 0 || self.only.is_empty() || has_word(&self.only, field))
            && !has_word(&self.skip, field)
    }
}

impl Site {
    /// Returns whether the name has one alternative of each of `words`, as in `hero|ally class`.
    pub fn has_words(&self, words: &str) -> bool {
        (words.split_whitespace()).all(|alternatives| {
            alternatives
                .split('|')
                .any(|word| has_word(&self.name, word))
        })
    }

    /// Applies `edits` to `text`: `path = value`, `list += item` or a preset's name, separated by
    /// `;`.
    pub fn apply_edits(&self, plan: &Plan, text: &str, edits: &str) -> String {
        let edits = edits.split(';').map(str::trim);
        edits.fold(text.to_owned(), |text, change| {
            let Some((target, value)) = change.split_once('=') else {
                return match change {
                    "" | "played" => text,
                    name => self.apply_edits(plan, &text, plan.get_preset(name)),
                };
            };
            let result = match target.trim().strip_suffix('+') {
                _ if target.trim() == "let @" => Ok(text),
                Some(list) => {
                    edit::insert_item(&text, &self.parse_path(list), usize::MAX, value.trim())
                }
                None => edit::set_value(&text, &self.parse_path(target), value.trim()),
            };
            result.unwrap_or_else(|problem| panic!("{}: `{change}`: {problem}", self.name))
        })
    }

    fn parse_path(&self, path: &str) -> Path {
        path.replace('@', &self.actor).parse().unwrap()
    }
}

impl Plan {
    pub fn load() -> Self {
        ron::from_str(&std::fs::read_to_string(PLAN_PATH).unwrap()).unwrap()
    }

    fn get_preset(&self, name: &str) -> &str {
        let preset = self.presets.get(name);
        preset.unwrap_or_else(|| panic!("there is no preset `{name}`"))
    }

    pub fn list_sites(&self, group: &Group) -> Vec<Site> {
        let combinations = group.sites.iter().flat_map(|axes| {
            (axes.split_whitespace()).fold(vec![Vec::new()], |prefixes: Vec<Vec<&str>>, axis| {
                let mut longer = Vec::new();
                for prefix in prefixes {
                    longer.extend(axis.split('|').map(|name| [&prefix[..], &[name]].concat()));
                }
                longer
            })
        });
        let build_site = |presets: Vec<&str>| {
            let declaration = self.get_preset(presets[0]).trim().strip_prefix("let @ =");
            let mut site = Site {
                name: format!("{} {}", group.name, presets.join(" ")),
                text: String::new(),
                subject: Path::root(),
                is_played: presets.contains(&"played"),
                actor: declaration
                    .unwrap()
                    .split(';')
                    .next()
                    .unwrap()
                    .trim()
                    .into(),
            };
            site.text = site.apply_edits(self, &self.base, &presets.join(";"));
            site.subject = site.parse_path(&group.subject);
            site
        };
        combinations.map(build_site).collect()
    }

    /// Returns the level of `site` with the one-based condition `number` of `group`, or unchanged
    /// for 0.
    pub fn apply_condition(&self, group: &Group, site: &Site, number: usize) -> String {
        let edits = number
            .checked_sub(1)
            .map_or("", |index| &group.conditions[index]);
        site.apply_edits(self, &site.text, edits)
    }

    pub fn tests_each_variant(&self, enum_name: &str) -> bool {
        has_word(&self.each_variant, enum_name)
    }

    /// Returns whether the field or variant `member` is excluded because no fight reads it.
    pub fn is_excluded(&self, type_title: &str, member: &str) -> bool {
        let member = format!("{type_title}.{member}");
        let mut names = self.outside.iter().flat_map(|(names, _)| names.split(','));
        names.any(|name| [type_title, &member].contains(&name.trim()))
    }

    /// Returns whether `group` tests `member`, a `Type.field` or an `Enum.Variant`.
    pub fn is_tested_in(&self, group: &Group, member: &str) -> bool {
        group.restricted || !has_word(&self.restricted, member)
    }

    pub fn is_exempt(&self, site: &Site, member: &str) -> bool {
        (self.exemptions.iter())
            .any(|(sites, members, _)| has_word(members, member) && site.has_words(sites))
    }
}
