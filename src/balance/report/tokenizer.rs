//! Splitting of a message into normalized words.

use unicode_normalization::UnicodeNormalization;

/// The token for punctuation that ends a clause.
pub(super) const STOP: &str = ".";

/// Splits `text` into lower-case unaccented words, numbers, `+`, and a [`STOP`] for punctuation.
pub(super) fn split_words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    // Marks outside the block of diacritics distinguish letters, so they are composed again.
    let letters: Vec<char> = (text.to_lowercase().replace('×', "x").nfd())
        .filter(|c| !matches!(c, '\u{300}'..='\u{36f}' | '\'' | '’' | '´' | '`'))
        .nfc()
        .collect();
    for (index, &c) in letters.iter().enumerate() {
        let in_number = word.ends_with(|last: char| last.is_ascii_digit());
        let digits = letters[index + 1..]
            .iter()
            .take_while(|c| c.is_ascii_digit());
        if in_number && matches!(c, '.' | ',') && digits.count() == 3 {
            continue;
        }
        if !word.is_empty() && (!c.is_alphanumeric() || c.is_ascii_digit() != in_number) {
            words.push(std::mem::take(&mut word));
        }
        match c {
            _ if c.is_alphanumeric() => word.push(c),
            '+' => words.push("+".into()),
            '.' if words.last().is_some_and(|last| last == "vs") => {}
            '.' | ',' | ';' | '!' | '?' | '\n' => words.push(STOP.into()),
            _ => {}
        }
    }
    words.extend((!word.is_empty()).then_some(word));
    words
}
