use super::*;

#[test]
fn equivalent_syntax_yields_equal_values() {
    let clean = read_keeper(&open_text(
        r#"(keeper: (name: "Ñu", legs: 4, luck: 1.0, at: (1.0, -2.0), attack: Spit(speed: 3.0)))"#,
    ));
    assert_eq!((clean.legs, clean.luck, clean.at), (4, 1.0, [1.0, -2.0]));
    assert_eq!(
        clean.attack,
        Attack::Spit(Spit {
            speed: 3.0,
            range: 0.0
        })
    );
    let variant = "\u{feff}#![enable(implicit_some)]\r\nZoo(\r\n\t// é\r\n\tkeeper: Some(Beast(name: r\"Ñu\", legs: 4.0, \
               luck: 1, at: [+1, -2], coat: (), attack: Spit((speed: 0x3)),)),\r\n)";
    assert_eq!(read_keeper(&open_text(variant)), clean);
    assert_eq!(
        read_keeper(&open_text("(keeper: (attack: Spit))")).attack,
        Attack::Spit(Spit::default())
    );
}

#[test]
fn each_problem_is_reported_once_at_its_span() {
    let text = "(\nkeeper: (\n  lags: 4,\n  luck: NaN,\n  coat: (colur: \"red\"),\n  attack: Spitt(sped: 1),\n  legs: -1,\n  \
                skills: {Swum: 1},\n  at: (1, \"2\"),\n  address: \"x\",\n  young: [(address: \"y\"), (attack: Roar), (legs: 1, legs: 2)],\n))";
    let expected = [
        "3:3 `Beast` has no field `lags`; did you mean `legs`?",
        "4:9 `NaN` is not a finite number",
        "5:10 `Coat` has no field `colur`; did you mean `colour`?",
        "6:11 `Spitt` is not a kind of `Attack`; did you mean `Spit`?",
        "6:17 `Spit` has no field `sped`; did you mean `speed`?",
        "7:9 `-1` is too low",
        "8:12 `Swum` is not a kind of `Skill`; did you mean `Swim`?",
        "9:11 expected a number, found the text \"2\"; write `2`",
        "10:12 an address starts with #",
        "11:21 an address starts with #",
        "11:36 `Roar` needs a number",
        "11:53 `legs` is given twice",
    ];
    let found = list_problems(&open_text(text));
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (found, expected) in found.iter().zip(expected) {
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn reader_reports_thousands_of_problems() {
    let text = format!(
        "(beasts_shown: [{}])",
        "(lags: 1, luck: true, attack: Fly),".repeat(2000)
    );
    assert_eq!(list_problems(&open_text(&text)).len(), 6000);
}

#[test]
fn syntax_error_reports_cause() {
    for (text, expected) in [
        ("", "no value"),
        ("// a\r()", "bare carriage return"),
        ("(title: \"a\"\n keeper: ())", "1:11 expected `,`"),
        (
            "(title: \"a,\n keeper: \"b\")",
            "1:9 this text has no closing",
        ),
        ("(title: \"", "no closing"),
        ("(title: r#\"a\")", "no closing"),
        ("(title: \"a\\b\")", "starts no escape"),
        ("(title: /* /* */ )", "no closing `*/`"),
        ("(title: // a", "1:13 expected a value, but the file ends"),
        ("(title: “a”)", "plain `\"` quotes"),
        ("(keeper: (luck: 0,5))", "without a comma"),
        ("(keeper: (luck = 1))", "name: value"),
        ("(beasts_shown: [(), )", "the `[` on line 1 is still open"),
        ("(keeper: (", "1:10 this `(` is never closed"),
        ("title: \"a\"", "between `(` and `)`"),
        ("(version: 2, novelty: 1)", "version 2, which is newer"),
        (&"[".repeat(1_000_000), "nest more than"),
        (&" ".repeat(MAX_FILE_BYTES + 1), "larger than the limit"),
    ] {
        assert_problem(&open_text(text), expected);
    }
}

#[test]
fn report_shows_location_and_source_line() {
    let report = open_text("\u{feff}(title: \"é\", keper: ())")
        .read::<Zoo>()
        .unwrap_err()
        .to_string();
    for part in [
        "zoo.ron:1:14",
        "(title: \"é\", keper: ())",
        "^^^^^",
        "did you mean `keeper`?",
    ] {
        assert!(report.contains(part), "{report}");
    }
}

const FAMILY: &str = r#"
    coats: {"fur": (colour: "brown", length: 2), "scales": (colour: "green")},
    beasts: {
        "cave_rat": (legs: 4, luck: 0.5, coat: "fur", attack: Spit(speed: 1, range: 2), skills: {Dig: 1, Swim: 2}, young: [(), ()]),
        "big_rat": (like: "cave_rat", coat: (length: 5), attack: Spit(range: 9), skills: {Dig: 7}, young: [(legs: 3)]),
    },"#;

#[test]
fn inheritance_merges_only_structs_and_maps() {
    let read_with_family =
        |keeper| read_keeper(&open_text(&format!("({FAMILY} keeper: {keeper})")));
    let rat = read_with_family(r#"(like: "big_rat", luck: 1)"#);
    assert_eq!((&*rat.name, rat.legs, rat.luck), ("Big Rat", 4, 1.0));
    assert_eq!(
        rat.coat,
        Coat {
            colour: "brown".into(),
            length: 5.0
        }
    );
    assert_eq!(
        rat.attack,
        Attack::Spit(Spit {
            speed: 1.0,
            range: 9.0
        })
    );
    assert_eq!(
        rat.skills,
        BTreeMap::from([(Skill::Dig, 7), (Skill::Swim, 2)])
    );
    assert_eq!(rat.young.len(), 1);

    let other = read_with_family(r#"(like: "big_rat", coat: "scales", attack: Roar(2))"#);
    assert_eq!(
        other.coat,
        Coat {
            colour: "green".into(),
            length: 0.0
        }
    );
    assert_eq!(other.attack, Attack::Roar(2.0));
}

#[test]
fn invalid_inheritance_is_reported() {
    for (beasts, expected) in [
        (
            r#""aa": ()"#,
            "there is no `a` in `beasts`; did you mean `aa`?",
        ),
        (r#""a": "b", "b": (like: "a")"#, "cycle: a -> b -> a"),
        (r#""a": (like: "a")"#, "no earlier `a`"),
        (r#""a": (young: ["a"])"#, "`a` contains itself"),
    ] {
        assert_problem(&open_with_beasts(beasts, "a"), expected);
    }
    let finite = open_with_beasts(r#""a": (young: [(like: "a", young: [])])"#, "a");
    assert_eq!(read_keeper(&finite).young[0].young, []);
}

fn open_with_beasts(beasts: &str, keeper: &str) -> Document {
    open_text(&format!("(beasts: {{{beasts}}}, keeper: {keeper:?})"))
}

#[test]
fn excessive_expansion_is_rejected() {
    for (depth, child_count, expected) in [(12, 10, "values"), (500, 1, "nest more than")] {
        let mut beasts = format!(r#""b{depth}": (),"#);
        for index in 0..depth {
            let children = format!(r#""b{}","#, index + 1).repeat(child_count);
            beasts += &format!(r#""b{index}": (young: [{children}]),"#);
        }
        assert_problem(&open_with_beasts(&beasts, "b0"), expected);
    }
}

#[test]
fn override_applies_to_explicit_inherited_and_default_values() {
    let mut document = open_text(&format!("({FAMILY} keeper: \"big_rat\")"));
    for (at, value) in [
        ("keeper.young[0].luck", "0.25"),
        ("keeper.attack.speed", "6"),
        ("keeper.skills.Swim", "3"),
        ("beasts[\"cave_rat\"].legs", "8"),
        ("title", "\"New\""),
    ] {
        document.set_override(&parse_path(at), value).unwrap();
    }
    let rat = read_keeper(&document);
    assert_eq!((rat.young[0].legs, rat.young[0].luck), (3, 0.25));
    assert_eq!(
        rat.attack,
        Attack::Spit(Spit {
            speed: 6.0,
            range: 9.0
        })
    );
    assert_eq!((rat.legs, rat.luck, rat.skills[&Skill::Swim]), (8, 0.5, 3));
    assert_eq!(document.read::<Zoo>().unwrap().title, "New");

    for (at, expected) in [
        ("keeper.lags", "did you mean `legs`"),
        ("keeper.young[1].legs", "index `1` is out of range"),
    ] {
        let mut wrong = document.clone();
        wrong.set_override(&parse_path(at), "1").unwrap();
        assert_problem(&wrong, expected);
    }
}

#[test]
fn range_error_is_reported_at_definition_span() {
    let document = open_text(
        "(beasts: {\"a\": (\nluck: 50,\nat: (-9, 10))},\nkeeper: (young: [\"a\"],\nlegs: 2000000000, lags: 1))",
    );
    let (zoo, source_map) = Reader::new(&document).read_root::<Zoo>().unwrap();
    let found: Vec<_> = find_out_of_range(&zoo)
        .into_iter()
        .map(|(path, problem)| {
            let problem = source_map.locate_problem(&path, problem).unwrap();
            format!("{path} {}", problem.span.unwrap())
        })
        .collect();
    assert_eq!(
        found,
        [
            "keeper.legs zoo.ron:5:7",
            "keeper.young[0].luck zoo.ron:2:7",
            "keeper.young[0].at[1] zoo.ron:3:10"
        ]
    );
}
