use super::*;

#[test]
fn string_literals_are_decoded() {
    for (literal, expected) in [
        (r#""\"a\\" /* "b" /* nested */ */"#, "\"a\\"),
        (r#""\n\r\t\0\'\x41\xe9\u{1f480}""#, "\n\r\t\0'Aé💀"),
        ("\"a\r\nb // c\"", "a\nb // c"),
        (r###"r##"#\n"#"##"###, "#\\n\"#"),
    ] {
        let document = open_text(&format!("(r#title: {literal})"));
        assert_eq!(document.read::<Zoo>().unwrap().title, expected);
    }
}

#[test]
fn long_tokens_do_not_overflow_stack() {
    for (prefix, unit, suffix) in [
        ("", "é", ""),
        ("r#", "a.", ""),
        ("1", "e1", ""),
        ("\"", "é\\\"", "\""),
        ("//", "é", "\n1"),
        ("", "/**/\u{85}", "1"),
    ] {
        let text = [prefix, &unit.repeat(100_000), suffix].concat();
        assert_eq!(
            lexer::tokenize_text(&text, 0..text.len()).count(),
            1,
            "{unit}"
        );
    }
}
