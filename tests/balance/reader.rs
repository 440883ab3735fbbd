//! The built-in reader, and the limits on reports.

use std::sync::LazyLock;

use bevy_fray::balance::Lab;
use bevy_fray::balance::report::{self, Against, Choices, Refusal, Sender, Test};
use bevy_fray::content::class::Buffs;

pub fn load_choices() -> Choices {
    static CHOICES: LazyLock<Choices> = LazyLock::new(|| Lab::standard().list_choices());
    CHOICES.clone()
}

pub fn create_sender(class: &str) -> Sender {
    Sender {
        class: class.into(),
        level: 400,
        buffs: Buffs::Unbuffed,
        gear: "full".into(),
    }
}

pub fn format_test(test: &Test) -> String {
    let against = match &test.against {
        Against::Monster => "monster".into(),
        Against::Pack => "pack".into(),
        Against::Boss(None) => "boss".into(),
        Against::Player(None) => "player".into(),
        Against::Boss(Some(key)) => format!("boss:{}", key.to_lowercase()),
        Against::Player(Some(key)) => format!("player:{key}"),
    };
    let buffs = test.buffs.as_key();
    format!(
        "{} {against} {} {buffs} {}",
        test.class, test.level, test.gear
    )
}

#[test]
fn reader_selects_labelled_test_in_three_languages() {
    let choices = load_choices();
    let rows = include_str!("messages.tsv").lines();
    let mut errors = Vec::new();
    for row in rows.filter(|row| !row.starts_with('#')) {
        let [class, text, expected] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("not three columns: {row}");
        };
        let found = format_test(&report::select_test(text, &create_sender(class), &choices));
        if found != expected {
            errors.push(format!("{text}\n  is {expected}\n  not {found}"));
        }
    }
    assert!(errors.is_empty(), "{}", errors.join("\n"));
}

#[test]
fn custom_class_matches_name_initials_and_aliases() {
    let twelfth =
        r#"(classes: {"storm_monk": (like: "slayer", name: "Storm Monk", aliases: ["monje"])})"#;
    let choices = Lab::from_ron(twelfth).unwrap().list_choices();
    for text in [
        "I lose to storm monks",
        "pierdo con el MONJE",
        "perco pro stom monk",
        "vs monk",
    ] {
        let test = report::select_test(text, &create_sender("elf"), &choices);
        assert_eq!(
            format_test(&test),
            "elf player:storm_monk 400 none full",
            "{text}"
        );
    }
}

#[test]
fn omitted_conditions_default_to_sender() {
    let sender = Sender {
        level: 870,
        buffs: Buffs::Party,
        gear: "plus13".into(),
        ..create_sender("slayer")
    };
    let test = report::select_test("the elf is unbeatable", &sender, &load_choices());
    assert_eq!(format_test(&test), "slayer player:elf 1000 party plus13");
}

#[test]
fn composed_and_decomposed_accents_are_equivalent() {
    for letter in ["ñ", "n\u{303}"] {
        assert!(report::validate_text(&letter.repeat(600)).is_ok());
        assert_eq!(
            report::validate_text(&letter.repeat(601)),
            Err(Refusal::TooLong(601))
        );
    }
    let test = report::select_test(
        "el sen\u{303}or oscuro me mata",
        &create_sender("elf"),
        &load_choices(),
    );
    assert_eq!(test.against, Against::Player(Some("dark_lord".into())));
    assert_eq!(report::validate_text(" \r\n"), Err(Refusal::Empty));
    assert!(report::validate_text(&format!("a{}", "\u{303}".repeat(5000))).is_err());
}

#[test]
fn class_lookup_ignores_accents() {
    let choices = load_choices();
    for name in ["Élf", "E\u{301}lf", "ēlf"] {
        assert_eq!(choices.find_class(name).unwrap().key, "elf", "{name}");
    }
}
