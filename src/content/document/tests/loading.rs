use super::*;

#[test]
fn file_overrides_includes_and_rules() {
    let document = open_with_files(
        r#"(include: ["pack/a.ron"], beasts: {"rat": (like: "rat", legs: 3)}, keeper: "rat")"#,
        &[
            (
                "rules/beasts.ron",
                r#"(beasts: {"rat": (legs: 1, luck: 0.1, at: (1, 1)), "bat": (legs: 2)})"#,
            ),
            (
                "pack/a.ron",
                r#"(include: ["../b.ron"], beasts: {"rat": (like: "rat", legs: 2, luck: 0.2)})"#,
            ),
            ("b.ron", r#"(beasts: {"bat": (luck: 1)})"#),
        ],
    );
    let rat = read_keeper(&document);
    assert_eq!((rat.legs, rat.luck, rat.at), (3, 0.2, [1.0, 1.0]));
    let bat: Beast = document.entry("beasts", "bat").unwrap();
    assert_eq!((&*bat.name, bat.legs, bat.luck), ("Bat", 0, 1.0));
    assert_eq!(document.names("beasts"), ["bat", "rat"]);
    assert_eq!(
        document.files(),
        [
            "zoo.ron",
            "rules",
            "rules/beasts.ron",
            "pack/a.ron",
            "b.ron"
        ]
        .map(PathBuf::from)
    );
}

#[test]
fn invalid_include_reports_one_error() {
    let level = r#"(include: ["pack.ron"], keeper: "rat")"#;
    for (name, text, expected) in [
        (
            "pack.ron",
            r#"(include: ["./zoo.ron"])"#,
            "cycle: zoo.ron -> pack.ron -> zoo.ron",
        ),
        ("pack.ron", "(beasts: {", "pack.ron:1:10"),
        (
            "pack.ron",
            r#"(beasts: {"rat": ()}, coat: {})"#,
            "did you mean `coats`",
        ),
        (
            "packs.ron",
            "()",
            "zoo.ron:1:12 cannot read pack.ron: there is no such file; did you mean `packs.ron`",
        ),
    ] {
        let document = open_with_files(level, &[(name, text)]);
        assert_problem(&document, expected);
        assert!(document.files().contains(&"pack.ron".into()));
    }
}

#[test]
fn duplicate_rule_entry_reports_warning() {
    let rat = r#"(beasts: {"rat": ()})"#;
    let document = open_with_files("()", &[("rules/a.ron", rat), ("rules/b.ron", rat)]);
    assert_eq!(document.problems().count_by_severity(Severity::Warning), 1);
    assert!(document.read::<Zoo>().is_ok());
}

/// Opens a level that includes `file_count` files of `file_size` bytes each.
fn open_with_includes(file_count: usize, file_size: usize) -> Document {
    let names: Vec<String> = (0..file_count)
        .map(|index| format!("{index}.ron"))
        .collect();
    let text = format!("(){}", " ".repeat(file_size - 2));
    let files: Vec<_> = names.iter().map(|name| (&**name, &*text)).collect();
    open_with_files(&format!("(include: {names:?})"), &files)
}

#[test]
fn exceeded_include_limit_reports_one_error() {
    const MEBIBYTE: usize = 1 << 20;
    assert_problem(&open_with_includes(3, 3 * MEBIBYTE), "limit of 8 MiB");
    assert_problem(&open_with_includes(12, MEBIBYTE), "limit of 8 MiB");
    // The level's own text counts too.
    assert_problem(&open_with_includes(2, 4 * MEBIBYTE), "limit of 8 MiB");
    assert_problem(&open_with_includes(300, 2), "limit of 256 files");
    assert_problem(&open_with_includes(256, 2), "limit of 256 files");
    assert!(open_with_includes(255, 2).problems().is_empty());
    assert!(open_with_includes(7, MEBIBYTE).problems().is_empty());
}
