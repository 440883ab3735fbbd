//! Escapes user input for terminal output.

/// Replaces each terminal control character of `text` that is not in `allowed` with its JSON
/// escape, such as `\u001b`.
pub fn escape_controls(text: &str, allowed: &[char]) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_terminal_control(character) && !allowed.contains(&character) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Matches C0 and C1 controls, and the overrides and isolates that reorder bidirectional text.
pub(super) fn is_terminal_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
