//! RON's number literals: `5`, `5.`, `.5`, `1_0.0f64`, `2u32`, `0xff`, `b'a'`.

use super::Value;

const INTEGER_SUFFIXES: [&str; 10] = [
    "i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128",
];
const FLOAT_SUFFIXES: [&str; 2] = ["f32", "f64"];

/// Parses `text` as a RON number literal of any form.
pub fn parse_number(text: &str) -> Option<f64> {
    parse_literal(text).filter(|_| is_numeric(text))?.to_f64()
}

/// Returns whether the token `text` starts like a number, valid or not.
pub(super) fn is_numeric(text: &str) -> bool {
    let unsigned = text.trim_prefix(['+', '-']);
    text.starts_with("b'")
        || (unsigned.trim_prefix('.')).starts_with(|c: char| c.is_ascii_digit())
        || matches!(strip_type_suffix(unsigned, &FLOAT_SUFFIXES), "inf" | "NaN")
}

/// Parses `text`, ignoring a type suffix: the field's type determines the precision and range.
pub(super) fn parse_literal(text: &str) -> Option<Value> {
    if text.starts_with("b'") {
        return Some(Value::Integer(ron::from_str::<u8>(text).ok()?.into()));
    }
    parse_integer(text).map(Value::Integer).or_else(|| {
        let digits = strip_type_suffix(text, &FLOAT_SUFFIXES).replace('_', "");
        digits.parse().ok().map(Value::Float)
    })
}

fn parse_integer(text: &str) -> Option<i128> {
    let digits = strip_type_suffix(text, &INTEGER_SUFFIXES).trim();
    let unsigned = digits.trim_prefix(['+', '-']).replace('_', "");
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => (10, &*unsigned),
    };
    let magnitude = i128::try_from(u128::from_str_radix(digits, radix).ok()?).ok()?;
    Some(magnitude * if text.starts_with('-') { -1 } else { 1 })
}

fn strip_type_suffix<'a>(text: &'a str, suffixes: &[&str]) -> &'a str {
    let stripped = suffixes.iter().find_map(|suffix| text.strip_suffix(suffix));
    stripped.unwrap_or(text)
}
