//! Parses RON text into a [`Node`].

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use super::files::{MAX_FILE_BYTES, create_read_error, create_size_error};
use super::lexer::{Token, decode_string, tokenize_text};
use super::{Diagnostic, Diagnostics, Entry, Node, SourceFile, Span, Value, number};

/// The maximum nesting depth of brackets.
const MAX_NESTING: usize = 48;

impl Node {
    /// Parses the single value in `file`. Appends recoverable errors, such as a duplicate field, to
    /// `problems`, and returns the first syntax error.
    pub fn parse(file: &Arc<SourceFile>, problems: &mut Diagnostics) -> Result<Node, Diagnostic> {
        Self::parse_from(file, file.get_content_start(), problems)
    }

    pub(super) fn parse_from(
        file: &Arc<SourceFile>,
        start: usize,
        problems: &mut Diagnostics,
    ) -> Result<Node, Diagnostic> {
        let text = file.get_text();
        if text.len() > MAX_FILE_BYTES {
            return Err(create_read_error(file.name(), &create_size_error()));
        }
        // Without LF, a line comment would extend to the end of the file.
        if !text.contains('\n')
            && text.contains("//")
            && let Some(at) = text.trim_end().find('\r')
        {
            let problem = Diagnostic::error("lines end with a bare carriage return")
                .with_span(&Span::new(file, at..at));
            return Err(problem.with_help("save the file with LF or CRLF line endings"));
        }
        let mut parser = Parser {
            file,
            rest: tokenize_text(text, start..text.len()),
            token: Token::new_end_of_input(start),
            last_end: start,
            problems,
        };
        parser.advance_token();
        parser.skip_headers();
        if parser.token.text.is_empty() {
            let empty = Diagnostic::error("there is no value here");
            let help = "a file holds fields in round brackets: `(name: \"...\")`";
            return Err(empty
                .with_span(&parser.create_span(start..start))
                .with_help(help));
        }
        let root = parser.parse_value(0)?;
        match parser.token.text {
            "" => Ok(root),
            ":" => Err(parser
                .create_error("a field outside any brackets")
                .with_help("put the whole file between `(` and `)`")),
            _ => Err(parser
                .create_error("more text after the end of the value")
                .with_help("look for a closing bracket too many above")),
        }
    }
}

struct Parser<'a, I> {
    file: &'a Arc<SourceFile>,
    rest: I,
    token: Token<'a>,
    last_end: usize,
    problems: &'a mut Diagnostics,
}

impl<'a, I: Iterator<Item = Token<'a>>> Parser<'a, I> {
    fn advance_token(&mut self) -> Token<'a> {
        self.last_end = self.token.range.end;
        let end = Token::new_end_of_input(self.file.get_text().len());
        std::mem::replace(&mut self.token, self.rest.next().unwrap_or(end))
    }

    fn create_span(&self, range: Range<usize>) -> Span {
        Span::new(self.file, range)
    }

    fn create_error(&self, cause: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(cause).with_span(&self.create_span(self.token.range.clone()))
    }

    /// Skips `#![enable(..)]` attributes, whose extensions are always enabled.
    fn skip_headers(&mut self) {
        while self.token.text == "#"
            && self.file.get_text()[self.token.range.end..].starts_with('!')
        {
            while !matches!(self.advance_token().text, "]" | "") {}
        }
    }

    fn parse_value(&mut self, depth: usize) -> Result<Node, Diagnostic> {
        let (text, start) = (self.token.text, self.token.range.start);
        let mut name = None;
        let value = if matches!(text, "(" | "[" | "{") {
            self.parse_brackets(depth)?
        } else if let Some(literal) = self.parse_literal()? {
            self.advance_token();
            literal
        } else {
            name = Some(text.trim_start_matches("r#").into());
            self.advance_token();
            // A bracket on a later line starts the next item after a missing comma.
            let gap = &self.file.get_text()[self.last_end..self.token.range.start];
            if self.token.text == "(" && (depth == 0 || !gap.contains('\n')) {
                self.parse_brackets(depth)?
            } else {
                Value::Bare
            }
        };
        let span = self.create_span(start..self.last_end);
        Ok(Node { span, name, value })
    }

    /// Parses the current token as a literal, or returns `None` if it is an identifier.
    fn parse_literal(&self) -> Result<Option<Value>, Diagnostic> {
        let text = self.token.text;
        Ok(Some(if let Ok(flag) = text.parse() {
            Value::Bool(flag)
        } else if number::is_numeric(text) {
            number::parse_literal(text)
                .ok_or_else(|| self.create_error(format!("`{text}` is not a number")))?
        } else if text.starts_with('"') || (text.starts_with('r') && text.contains('"')) {
            self.parse_string()?
        } else if text.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && !text.contains(['"', '\''])
        {
            return Ok(None);
        } else {
            return Err(self.create_token_error("a value"));
        }))
    }

    fn parse_string(&self) -> Result<Value, Diagnostic> {
        if self.token.is_unterminated {
            return Err(self.create_error("this text has no closing `\"`"));
        }
        let text = decode_string(self.token.text).ok_or_else(|| {
            self.create_error("this text has a `\\` that starts no escape")
                .with_help("write `\\\\` for a backslash, and `/` in paths")
        })?;
        Ok(Value::Text(text.replace("\r\n", "\n").into()))
    }

    fn create_token_error(&self, expected: &str) -> Diagnostic {
        let Some(first) = self.token.text.chars().next() else {
            return self.create_error(format!("expected {expected}, but the file ends"));
        };
        if self.token.text.starts_with("/*") {
            return self.create_error("this comment has no closing `*/`");
        }
        let error = self.create_error(format!("expected {expected}, found `{first}`"));
        match first {
            '=' => error.with_help("write `name: value`"),
            '#' => error.with_help("comments start with `//`"),
            ';' => error.with_help("separate values with `,`"),
            '%' => error.with_help("write a share as a fraction: `0.25` for 25%"),
            '\'' | '“' | '”' | '„' | '‘' | '’' => {
                error.with_help("put text between plain `\"` quotes")
            }
            _ if !first.is_ascii() => error.with_help(format!(
                "this is the character U+{:04X}; type a plain one in its place",
                u32::from(first)
            )),
            _ => error,
        }
    }

    fn parse_brackets(&mut self, depth: usize) -> Result<Value, Diagnostic> {
        if depth >= MAX_NESTING {
            return Err(self.create_error(format!("brackets nest more than {MAX_NESTING} deep")));
        }
        let open = self.token.text;
        let open_range = self.advance_token().range;
        let close = match open {
            "(" => ")",
            "[" => "]",
            _ => "}",
        };
        let (mut items, mut entries) = (Vec::new(), Vec::new());
        let mut names = HashSet::new();
        while !matches!(self.token.text, ")" | "]" | "}" | "") {
            let first = self.parse_value(depth + 1)?;
            let keyed = open == "{"
                || !entries.is_empty()
                || (open == "(" && items.is_empty() && self.token.text == ":");
            if keyed {
                let entry = self.parse_entry(first, open, depth)?;
                if names.insert(entry.name.clone()) {
                    entries.push(entry);
                } else {
                    let duplicate = Diagnostic::error(format!("`{}` is given twice", entry.name));
                    self.problems.push(
                        duplicate
                            .with_span(&entry.key.span)
                            .with_help("keep one of them"),
                    );
                }
                self.parse_separator(entries.last().map(|entry| &entry.value))?;
            } else {
                items.push(first);
                self.parse_separator(items.last())?;
            }
        }
        if self.token.text != close {
            return Err(self.create_unclosed_error(open, close, self.create_span(open_range)));
        }
        self.advance_token();
        Ok(match open {
            "{" => Value::Map(entries.into()),
            "[" => Value::List(items.into()),
            _ if entries.is_empty() => Value::Tuple(items.into()),
            _ => Value::Struct(entries.into()),
        })
    }

    fn create_unclosed_error(&self, open: &str, close: &str, opened: Span) -> Diagnostic {
        if self.token.text.is_empty() {
            let error = Diagnostic::error(format!("this `{open}` is never closed"));
            return error
                .with_span(&opened)
                .with_help(format!("a `{close}` is missing"));
        }
        let line = opened.get_line_and_column().0;
        self.create_token_error(&format!("`{close}`"))
            .with_help(format!("the `{open}` on line {line} is still open"))
    }

    fn parse_entry(&mut self, key: Node, open: &str, depth: usize) -> Result<Entry, Diagnostic> {
        let name = match (&key.name, &key.value) {
            (Some(name), Value::Bare) => name.clone(),
            (_, Value::Text(text)) if open == "{" => text.clone(),
            (Some(_), Value::Tuple(_)) if open == "{" => key.span.get_text().into(),
            (_, Value::Integer(number)) if open == "{" => number.to_string().into(),
            (_, value) => {
                let error = key.create_type_error(match open {
                    "{" => "a key",
                    _ => "a field's name",
                });
                return Err(error.with_help(match value {
                    Value::Integer(_) => "write numbers like `1.5` and `1000`, without a comma",
                    Value::Text(_) => "fields have no quotes; a map of names goes in `{...}`",
                    _ => "write `name: value`, and look for a missing bracket before this",
                }));
            }
        };
        if self.token.text != ":" {
            let error = Diagnostic::error(format!("expected `:` after `{name}`"));
            return Err(error.with_span(&key.span).with_help("write `name: value`"));
        }
        self.advance_token();
        let value = self.parse_value(depth + 1)?;
        Ok(Entry { name, key, value })
    }

    /// Consumes the comma after `previous`, unless a closing bracket follows.
    fn parse_separator(&mut self, previous: Option<&Node>) -> Result<(), Diagnostic> {
        let next = self.token.text;
        if next == "," {
            self.advance_token();
        }
        if matches!(next, "," | ")" | "]" | "}" | "") {
            return Ok(());
        }
        // After a missing quote, the string extends to the next opening quote.
        if let Some(node) = previous
            && node.as_text().is_some_and(|text| text.contains('\n'))
            && self.token.range.start == self.last_end
        {
            let cause = "this text has no closing `\"` on its line";
            return Err(Diagnostic::error(cause).with_span(&node.span));
        }
        if next == ":" {
            let help = "fields go in `(...)`; look for a missing bracket or comma before this";
            return Err(self.create_token_error("`,`").with_help(help));
        }
        if !next.starts_with(|c: char| c.is_alphanumeric() || "\"([{".contains(c)) {
            return Err(self.create_token_error("`,`"));
        }
        let error = Diagnostic::error("expected `,` after this value");
        let last_character = self.file.get_text().floor_char_boundary(self.last_end - 1);
        let error = error.with_span(&self.create_span(last_character..self.last_end));
        Err(match previous.and_then(|node| node.name.as_ref()) {
            Some(_) if next == "{" => {
                error.with_help("fields go in round brackets: `Name(field: 1)`")
            }
            _ => error,
        })
    }
}
