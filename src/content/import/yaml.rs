//! Parses YAML into a [`Node`]. Every scalar is a string, since boss files often quote numbers.

use std::collections::HashMap;
use std::sync::Arc;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{Marker, TScalarStyle};

use crate::content::document::{Diagnostic, Entry, Node, SourceFile, Span, Value};

/// The maximum nesting depth, including aliases.
const MAX_NESTING: usize = 64;
/// Columns are clamped to this many characters.
const MAX_COLUMN: usize = 200;

/// Parses the first document of `file`. A null or an empty file is [`Value::Bare`], and an alias
/// shares its anchor's contents.
pub fn parse_document(file: &Arc<SourceFile>) -> Result<Node, Diagnostic> {
    let start = file.get_content_start();
    let text = &file.get_text()[start..];
    let line_starts = text.match_indices('\n').map(|(at, _)| start + at + 1);
    let mut reader = Reader {
        file,
        parser: Parser::new_from_str(text),
        line_starts: std::iter::once(start).chain(line_starts).collect(),
        anchors: HashMap::new(),
    };
    let empty = Node::new(Span::new(file, 0..0), Value::Bare);
    Ok(reader.read_next_value(0)?.map_or(empty, |(node, _)| node))
}

/// A node and the height of its subtree.
type Nested = (Node, usize);

struct Reader<'a> {
    file: &'a Arc<SourceFile>,
    parser: Parser<std::str::Chars<'a>>,
    line_starts: Vec<usize>,
    anchors: HashMap<usize, Nested>,
}

impl Reader<'_> {
    /// Reads the next value, or returns `None` at the end of a list, map or file.
    fn read_next_value(&mut self, depth: usize) -> Result<Option<Nested>, Diagnostic> {
        let (event, marker) = loop {
            let next = self.parser.next_token().map_err(|error| {
                let problem =
                    Diagnostic::error(format!("this is not valid YAML: {}", error.info()));
                problem.with_span(&self.create_span(error.marker(), 1))
            })?;
            if !matches!(next.0, Event::StreamStart | Event::DocumentStart) {
                break next;
            }
        };
        let length = match &event {
            Event::Scalar(text, TScalarStyle::Plain, ..) => text.len(),
            Event::Scalar(text, ..) => text.len() + 2,
            _ => 1,
        };
        let span = self.create_span(&marker, length);
        let too_deep = || {
            Diagnostic::error(format!("values nest more than {MAX_NESTING} deep")).with_span(&span)
        };
        let (value, height, anchor) = match event {
            Event::Scalar(text, TScalarStyle::Plain, anchor, _)
                if matches!(&*text, "" | "~" | "null") =>
            {
                (Value::Bare, 0, anchor)
            }
            Event::Scalar(text, _, anchor, _) => (Value::Text(text.into()), 0, anchor),
            Event::Alias(anchor) => match self.anchors.get(&anchor) {
                Some((node, height)) => (node.value.clone(), *height, 0),
                None => (Value::Bare, 0, 0),
            },
            Event::SequenceStart(..) | Event::MappingStart(..) if depth >= MAX_NESTING => {
                return Err(too_deep());
            }
            Event::SequenceStart(anchor, _) => {
                let (items, height) = self.read_children(depth)?;
                (Value::List(items.into()), height, anchor)
            }
            Event::MappingStart(anchor, _) => {
                let (items, height) = self.read_children(depth)?;
                let entries = items.as_chunks().0.iter().map(to_entry).collect();
                (Value::Map(entries), height, anchor)
            }
            _ => return Ok(None),
        };
        if depth + height > MAX_NESTING {
            return Err(too_deep());
        }
        let nested = (Node::new(span, value), height);
        if anchor != 0 {
            self.anchors.insert(anchor, nested.clone());
        }
        Ok(Some(nested))
    }

    fn read_children(&mut self, depth: usize) -> Result<(Vec<Node>, usize), Diagnostic> {
        let (mut items, mut height) = (Vec::new(), 0);
        while let Some((item, item_height)) = self.read_next_value(depth + 1)? {
            items.push(item);
            height = height.max(item_height);
        }
        Ok((items, height + 1))
    }

    /// Returns a span of about `length` bytes at the line and column of `marker`, whose index is
    /// unusable because it mixes bytes and characters.
    fn create_span(&self, marker: &Marker, length: usize) -> Span {
        let text = self.file.get_text();
        let line = self.line_starts.get(marker.line().saturating_sub(1));
        let line = line.copied().unwrap_or(text.len());
        let before = text[line..].chars().take(marker.col().min(MAX_COLUMN));
        let start = line + before.map(char::len_utf8).sum::<usize>();
        Span::new(self.file, start..text.floor_char_boundary(start + length))
    }
}

fn to_entry(pair: &[Node; 2]) -> Entry {
    Entry {
        name: pair[0].as_text().cloned().unwrap_or_default(),
        key: pair[0].clone(),
        value: pair[1].clone(),
    }
}
