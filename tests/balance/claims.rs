//! The built-in reader's detection of topic, claim and language.

use bevy_fray::balance::report::{Claim, interpret_report};
use bevy_fray::balance::{Lab, Language};
use serde_json::json;

use crate::reader::{create_sender, format_test, load_choices};

fn parse_rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    let lines = table.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split('\t').collect())
}

#[test]
fn reader_detects_labelled_language_and_claim() {
    let choices = load_choices();
    let mut errors = Vec::new();
    for row in parse_rows(include_str!("claims.tsv")) {
        let reading = interpret_report(row[1], &create_sender(row[0]), &choices).reading;
        let (actual, expected) = (json!([reading.language, reading.claim]), json!(row[2..]));
        if actual != expected {
            errors.push(format!("{}: expected {expected}, got {actual}", row[1]));
        }
    }
    assert!(errors.is_empty(), "{}", errors.join("\n"));
}

#[test]
fn reader_accepts_labelled_complaints() {
    let choices = load_choices();
    let mut errors = Vec::new();
    for row in parse_rows(include_str!("messages.tsv")).filter(|row| row[1] != "asdf qwerty") {
        let found = interpret_report(row[1], &create_sender(row[0]), &choices);
        let is_own = found.reading.test.class == row[0];
        let is_mismatch = is_own && found.own_classes.iter().any(|class| class != row[0]);
        let claim = found.reading.claim;
        if claim == Claim::Unrelated || (is_own && claim == Claim::TooStrong) || is_mismatch {
            errors.push(format!("{}: {found:?}", row[1]));
        }
    }
    assert!(errors.is_empty(), "{}", errors.join("\n"));
}

#[test]
fn class_name_overrides_cue_word() {
    let lab =
        Lab::from_ron(r#"(classes: {"strong": (like: "slayer", name: "Strong", aliases: [])})"#);
    let reading = interpret_report(
        "I lose to Strong",
        &create_sender("elf"),
        &lab.unwrap().list_choices(),
    )
    .reading;
    assert_eq!(
        format_test(&reading.test),
        "elf player:strong 400 none full"
    );
    assert_eq!(
        (reading.claim, reading.language),
        (Claim::TooWeak, Language::English)
    );
}
