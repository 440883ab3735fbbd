//! These tests define their own types, to be independent of the level format.

mod editing;
mod lexing;
mod loading;
mod numbers;
mod reading;

use std::collections::BTreeMap;
use std::path::PathBuf;

use bevy::reflect::Reflect;
use serde::Deserialize;

use super::*;

const TABLES: &[Table] = &[
    Table {
        name: "beasts",
        item: "Beast",
    },
    Table {
        name: "coats",
        item: "Coat",
    },
];

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Reflect)]
#[serde(default)]
struct Zoo {
    title: String,
    beasts_shown: Vec<Beast>,
    keeper: Option<Beast>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Reflect)]
#[serde(default)]
#[reflect(no_field_bounds)]
struct Beast {
    name: String,
    legs: u32,
    #[reflect(@0.0..=1.0_f64)]
    luck: f64,
    #[reflect(@-9.0..=9.0_f64)]
    at: [f64; 2],
    coat: Coat,
    attack: Attack,
    skills: BTreeMap<Skill, u32>,
    young: Vec<Beast>,
    address: Option<Address>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Reflect)]
#[serde(default)]
struct Coat {
    colour: String,
    length: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Reflect)]
enum Attack {
    #[default]
    Bite,
    Spit(Spit),
    Roar(f64),
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Reflect)]
#[serde(default)]
struct Spit {
    speed: f64,
    range: f64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Reflect)]
enum Skill {
    Dig,
    Swim,
}

/// A type whose own `Deserialize` can fail.
#[derive(Clone, Debug, PartialEq, Deserialize, Reflect)]
#[serde(try_from = "String")]
struct Address(String);

impl TryFrom<String> for Address {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.starts_with('#') {
            Ok(Self(text))
        } else {
            Err("an address starts with #")
        }
    }
}

fn open_with_files(text: &str, others: &[(&str, &str)]) -> Document {
    let files: BTreeMap<PathBuf, String> = others
        .iter()
        .map(|(path, text)| (path.into(), text.to_string()))
        .collect();
    Document::new(TABLES).open_text("zoo.ron".as_ref(), text, &files)
}

fn open_text(text: &str) -> Document {
    open_with_files(text, &[])
}

fn read_keeper(document: &Document) -> Beast {
    document.read::<Zoo>().unwrap().keeper.unwrap()
}

/// Formats each problem as `file:line:column cause; help`.
fn list_problems(document: &Document) -> Vec<String> {
    let line = |d: Diagnostic| {
        let location = d.span.map(|span| span.to_string()).unwrap_or_default();
        format!("{location} {}; {}", d.cause, d.help.unwrap_or_default())
    };
    let problems = document.read::<Zoo>().unwrap_err();
    problems.into_iter().map(line).collect()
}

#[track_caller]
fn assert_problem(document: &Document, expected: &str) {
    let found = list_problems(document);
    assert!(
        found.len() == 1 && found[0].contains(expected),
        "{found:#?}"
    );
}

fn parse_path(text: &str) -> Path {
    text.parse().unwrap()
}
