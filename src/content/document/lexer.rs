//! Splits RON text into tokens, and decodes string literals.

use std::ops::Range;

use logos::{Lexer, Logos};

/// The maximum number of `#` on each side of a raw string.
const MAX_RAW_HASHES: usize = 8;

pub(super) struct Token<'a> {
    pub text: &'a str,
    pub range: Range<usize>,
    /// Whether this is a string or comment without its closing delimiter.
    pub is_unterminated: bool,
}

impl Token<'_> {
    /// Creates the empty token that marks the end of the input, at `offset`.
    pub fn new_end_of_input(offset: usize) -> Self {
        Self {
            text: "",
            range: offset..offset,
            is_unterminated: false,
        }
    }
}

/// logos compiles each state transition, except a loop over single bytes, to a call, so a long token
/// could overflow the stack. Patterns therefore match a prefix, and callbacks consume the rest.
#[derive(Logos, PartialEq)]
enum TokenKind {
    #[regex(r"[ \t-\r]+|[\u{85}\u{200e}\u{200f}\u{2028}\u{2029}]")]
    #[token("//", |lexer| { consume_through(lexer, "\n"); })]
    #[token("/*", consume_block_comment)]
    Trivia,
    #[regex(r#"b?""#, consume_string)]
    #[regex(r#"b?r#*""#, consume_raw_string)]
    String,
    #[regex(r"(?s)b?'([^'\\]|\\[^x]?|\\x.{0,2})?'?")]
    #[regex(r"b?'\\u\{", consume_unicode_escape)]
    Character,
    #[regex(r"[+-]?\.?[0-9]", consume_number)]
    #[regex(r"[+-](inf|NaN)(f32|f64)?")]
    Number,
    #[regex(r"[_\p{XID_Start}]", |lexer| consume_identifier(lexer, false))]
    #[token("r#", |lexer| consume_identifier(lexer, true))]
    Identifier,
    #[regex(r"(?s).", priority = 0)]
    Symbol,
}

#[derive(Logos)]
enum IdentifierPart {
    #[regex(r"[0-9A-Za-z_]+|\p{XID_Continue}")]
    Plain,
    #[regex(r"[.+-]")]
    RawOnly,
}

/// Iterates over the tokens in `range` of `text`, skipping whitespace and comments.
pub(super) fn tokenize_text(text: &str, range: Range<usize>) -> impl Iterator<Item = Token<'_>> {
    let mut lexer = TokenKind::lexer(&text[..range.end]);
    lexer.bump(range.start);
    (lexer.spanned())
        .filter(|(kind, _)| *kind != Ok(TokenKind::Trivia))
        .map(|(kind, range)| Token {
            text: &text[range.clone()],
            range,
            is_unterminated: kind.is_err(),
        })
}

/// Consumes up to and including `delimiter`, or else all input. Returns whether it was found.
fn consume_through(lexer: &mut Lexer<TokenKind>, delimiter: &str) -> bool {
    let rest = lexer.remainder();
    let start = rest.find(delimiter);
    lexer.bump(start.map_or(rest.len(), |start| start + delimiter.len()));
    start.is_some()
}

fn consume_block_comment(lexer: &mut Lexer<TokenKind>) -> bool {
    let (mut rest, mut depth) = (lexer.remainder().as_bytes(), 1);
    while depth > 0 {
        (rest, depth) = match rest {
            [b'/', b'*', rest @ ..] => (rest, depth + 1),
            [b'*', b'/', rest @ ..] => (rest, depth - 1),
            [_, rest @ ..] => (rest, depth),
            [] => break,
        };
    }
    lexer.bump(lexer.remainder().len() - rest.len());
    depth == 0
}

fn consume_string(lexer: &mut Lexer<TokenKind>) -> bool {
    while consume_through(lexer, "\"") {
        let before_quote = lexer.slice().bytes().rev().skip(1);
        if before_quote.take_while(|&byte| byte == b'\\').count() % 2 == 0 {
            return true;
        }
    }
    false
}

fn consume_raw_string(lexer: &mut Lexer<TokenKind>) -> bool {
    let hashes = lexer.slice().trim_matches(['b', 'r', '"']);
    let is_valid = hashes.len() <= MAX_RAW_HASHES;
    consume_through(lexer, &["\"", if is_valid { hashes } else { "" }].concat()) && is_valid
}

fn consume_unicode_escape(lexer: &mut Lexer<TokenKind>) {
    consume_through(lexer, "}");
    lexer.bump(lexer.remainder().starts_with('\'').into());
}

/// Consumes malformed numbers too, such as `1.2.3` or `5px`, so that an error can quote them.
fn consume_number(lexer: &mut Lexer<TokenKind>) {
    let is_after_exponent = |lexer: &Lexer<TokenKind>| lexer.slice().ends_with(['e', 'E']);
    while lexer.remainder().starts_with(|next| match next {
        '+' | '-' => is_after_exponent(lexer),
        _ => next.is_ascii_alphanumeric() || matches!(next, '_' | '.'),
    }) {
        lexer.bump(1);
    }
    if lexer.slice().ends_with(char::is_alphabetic) {
        consume_identifier(lexer, false);
    }
}

fn consume_identifier(lexer: &mut Lexer<TokenKind>, is_raw: bool) {
    let mut parts = IdentifierPart::lexer(lexer.remainder());
    while let Some(Ok(part)) = parts.next()
        && (is_raw || matches!(part, IdentifierPart::Plain))
    {
        lexer.bump(parts.slice().len());
    }
}

/// Decodes the terminated string `literal`, or returns `None` if it has an invalid escape.
pub(super) fn decode_string(literal: &str) -> Option<String> {
    if let Some(raw) = literal.strip_prefix('r') {
        return Some(raw.trim_matches('#').strip_circumfix('"', '"')?.into());
    }
    let parse_hex = |(digits, rest)| {
        let character = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
        Some((character, rest))
    };
    let (mut decoded, mut rest) = (String::new(), literal.strip_circumfix('"', '"')?);
    while let Some((plain, escape)) = rest.split_once('\\') {
        let character;
        (character, rest) = match escape.split_at_checked(1)? {
            ("n", rest) => ('\n', rest),
            ("r", rest) => ('\r', rest),
            ("t", rest) => ('\t', rest),
            ("0", rest) => ('\0', rest),
            (quoted @ ("\\" | "\"" | "'"), rest) => (quoted.parse().ok()?, rest),
            ("x", rest) => parse_hex(rest.split_at(rest.ceil_char_boundary(2)))?,
            ("u", rest) => {
                let rest = rest.strip_prefix('{')?;
                parse_hex(rest.split_once('}').unwrap_or((rest, "")))?
            }
            _ => return None,
        };
        decoded += plain;
        decoded.push(character);
    }
    Some(decoded + rest)
}
