use super::*;

const TEXT: &str = "// A zoo.\n(\n    title: \"Old\", // shown\n    beasts_shown: [\n        // The first.\n        \"rat\",\n        (legs: 2, attack: Spit) // last\n    ],\n)\n";

#[track_caller]
fn assert_edit(edit: impl Fn(&str) -> Result<String, Diagnostic>, old: &str, new: &str) {
    assert!(TEXT.contains(old));
    let expected = TEXT.replace(old, new);
    assert_eq!(edit(TEXT).unwrap(), expected);
    let windows = |text: &str| {
        format!(
            "\u{feff}{}",
            text.replace('\n', "\r\n").replace("    ", "\t")
        )
    };
    assert_eq!(edit(&windows(TEXT)).unwrap(), windows(&expected));
}

#[test]
fn set_value_replaces_or_adds_member() {
    for (at, value, old, new) in [
        ("title", "\"New\"", "\"Old\"", "\"New\""),
        (
            "beasts_shown[0].legs",
            "3",
            "\"rat\"",
            "(like: \"rat\", legs: 3)",
        ),
        ("beasts_shown[1].luck", "1", "Spit)", "Spit, luck: 1)"),
        (
            "beasts_shown[1].attack.speed",
            "1",
            "Spit",
            "Spit(speed: 1)",
        ),
        (
            "beasts[\"a b\"].coat.length",
            "1",
            "],\n",
            "],\n    beasts: {\"a b\": (coat: (length: 1))},\n",
        ),
    ] {
        assert_edit(
            |text| edit::set_value(text, &parse_path(at), value),
            old,
            new,
        );
    }
    assert!(edit::set_value(TEXT, &parse_path("keeper.young[0].legs"), "1").is_err());
    assert!(edit::set_value(TEXT, &parse_path("title"), "\"open").is_err());
}

#[test]
fn insert_item_preserves_layout() {
    let list = parse_path("beasts_shown");
    assert_edit(
        |text| edit::insert_item(text, &list, 0, "()"),
        "[\n",
        "[\n        (),\n",
    );
    assert_edit(
        |text| edit::insert_item(text, &list, 9, "()"),
        ") // last\n",
        "), // last\n        (),\n",
    );
    assert_edit(
        |text| edit::insert_item(text, &parse_path("beasts_shown[1].young"), 0, "()"),
        "Spit)",
        "Spit, young: [()])",
    );
    assert_eq!(
        edit::insert_item("(a: [1, 3])", &parse_path("a"), 1, "2").unwrap(),
        "(a: [1, 2, 3])"
    );
}

#[test]
fn remove_value_deletes_line_or_comma() {
    for (at, old, new) in [
        ("title", "    title: \"Old\", // shown\n", ""),
        (
            "beasts_shown[1]",
            "        (legs: 2, attack: Spit) // last\n",
            "",
        ),
        ("beasts_shown[1].legs", "legs: 2, ", ""),
        ("beasts_shown[1].attack", ", attack: Spit", ""),
        ("keeper.legs", "Old", "Old"),
    ] {
        assert_edit(|text| edit::remove_value(text, &parse_path(at)), old, new);
    }
}

#[test]
fn path_round_trips_through_display() {
    let text = "waves[0].actors[\"big rat\"].at";
    assert_eq!(
        parse_path(text),
        Path::root()
            .with_field("waves")
            .with_index(0)
            .with_field("actors")
            .with_key("big rat")
            .with_field("at")
    );
    assert_eq!(parse_path(text).to_string(), text);
    assert!("waves[0".parse::<Path>().is_err());
}
