use super::*;

#[test]
fn number_literals_parse_in_files_and_overrides() {
    for (literal, expected) in [
        ("5.", 5.0),
        (".5", 0.5),
        ("-.5", -0.5),
        ("+.25e+1", 2.5),
        ("5.e-1", 0.5),
        ("5.f32", 5.0),
        ("0.7f32", 0.7),
        ("1_0.0f64", 10.0),
        ("1_.5_0", 1.5),
        ("1E_2", 100.0),
        ("3f64", 3.0),
        ("2u32", 2.0),
        ("-7i8", -7.0),
        ("+1_000_u128", 1000.0),
        ("007", 7.0),
        ("0xFF", 255.0),
        ("-0x1_0i16", -16.0),
        ("0x1f32", 7986.0),
        ("0o17", 15.0),
        ("0b101u8", 5.0),
        ("b'a'", 97.0),
        (r"b'\x10'", 16.0),
    ] {
        let written = open_text(&format!(
            "(keeper: (luck:{literal},at:({literal}/**/,{literal})))"
        ));
        let beast = read_keeper(&written);
        assert_eq!(
            (beast.luck, beast.at),
            (expected, [expected; 2]),
            "{literal}"
        );

        let mut overridden = open_text("(keeper: ())");
        overridden
            .set_override(&parse_path("keeper.luck"), literal)
            .unwrap();
        assert_eq!(read_keeper(&overridden).luck, expected, "{literal}");
        assert_eq!(parse_number(literal), Some(expected), "{literal}");
    }
}

#[test]
fn malformed_number_error_quotes_entire_literal() {
    for literal in ["1.2.3", "1..5", "5px", "1.5u32", "0x", "0b12", "1e", "2u7"] {
        let document = open_text(&format!("(keeper: (luck: {literal}))"));
        assert_problem(&document, &format!("`{literal}` is not a number"));
    }
    for literal in ["inf", "-inff32", "NaNf64", "1e999"] {
        let document = open_text(&format!("(keeper: (luck: {literal}))"));
        assert_problem(&document, "is not a finite number");
    }
}
