//! Removes Minecraft's formatting from a boss name.

/// Removes colour codes, colour tags and `$` tokens: `$bossLevel &5Crypt Warden` becomes `Crypt
/// Warden`.
pub fn strip_formatting(formatted: &str) -> String {
    const MAX_CHARACTERS: usize = 1000;
    let formatted: String = formatted.chars().take(MAX_CHARACTERS).collect();
    let mut kept = String::new();
    let mut rest = formatted.as_str();
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let code_length = measure_format_code(first, after);
        if code_length.is_none() {
            kept.push(if first.is_control() { ' ' } else { first });
        }
        rest = &after[code_length.unwrap_or(0)..];
    }
    // Remove the brackets that enclosed a level token.
    let kept = kept.replace("[]", "").replace("()", "").replace("「」", "");
    kept.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Returns the number of bytes of `after` in the format code that `first` starts, if it starts one.
fn measure_format_code(first: char, after: &str) -> Option<usize> {
    let run = |text: &str, part: fn(&u8) -> bool| text.bytes().take_while(part).count();
    match first {
        '&' | '§' => match after.strip_prefix('#') {
            Some(digits) => (run(digits, u8::is_ascii_hexdigit) >= 6).then_some(7),
            None => after
                .starts_with(|c: char| "0123456789abcdefklmnorx".contains(c.to_ascii_lowercase()))
                .then_some(1),
        },
        '$' => {
            let word = &after[..run(after, u8::is_ascii_alphabetic)];
            match word.to_ascii_lowercase().find("level") {
                Some(start) => Some(start + "level".len()),
                None => word.chars().next()?.is_lowercase().then_some(word.len()),
            }
        }
        '<' => {
            let (tag, _) = after.split_once('>')?;
            let is_tag = !tag.is_empty()
                && !tag.contains(' ')
                && (tag.contains(['#', ':', '/']) || tag == tag.to_lowercase());
            is_tag.then_some(tag.len() + 1)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::strip_formatting;

    #[test]
    fn strip_formatting_removes_only_format_codes() {
        for (formatted, expected) in [
            ("$bossLevel &5Crypt Warden", "Crypt Warden"),
            ("§4§lGuardián", "Guardián"),
            ("&6[$minibossLevel] &#ff00aaЖаба", "Жаба"),
            ("$normalLevelRat", "Rat"),
            ("<g:#ff0000:#00ff00>Flame</g> <bold>King", "Flame King"),
            (
                "Salt & Pepper, $5 <The Great>",
                "Salt & Pepper, $5 <The Great>",
            ),
            ("&", "&"),
        ] {
            assert_eq!(strip_formatting(formatted), expected);
        }
    }
}
