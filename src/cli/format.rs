//! Number formatting for reports.

/// Formats `number` with up to two decimals, fewer as it grows: `7.81`, `118.3`, `12,345`.
pub fn format_amount(number: f64) -> String {
    let decimals = match number.abs() {
        1000.0.. => return format_integer(number),
        100.0.. => 1,
        _ => 2,
    };
    let text = format!("{number:.decimals$}");
    text.trim_end_matches('0').trim_end_matches('.').into()
}

/// Rounds `number` to an integer and inserts thousands separators.
pub fn format_integer(number: f64) -> String {
    let mut text = format!("{number:.0}");
    let digits = text.trim_start_matches('-').len();
    for group in 1..digits.div_ceil(3) {
        text.insert(text.len() + 1 - 4 * group, ',');
    }
    text
}

/// Formats a fraction from 0 to 1 as `87.5%`.
pub fn format_percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// Formats `seconds` as `12.3 s`.
pub fn format_seconds(seconds: f64) -> String {
    format!("{seconds:.1} s")
}

/// Formats a range as `low to high`, or as one value if the two are equal.
pub fn format_range([low, high]: [String; 2]) -> String {
    if low == high {
        low
    } else {
        format!("{low} to {high}")
    }
}

#[test]
fn format_amount_rounds_and_groups_digits() {
    let actual = [0.0, 7.8, 23.333, 100.0, 118.26, 1234.4, 3e6].map(format_amount);
    assert_eq!(
        actual,
        ["0", "7.8", "23.33", "100", "118.3", "1,234", "3,000,000"]
    );
}
