//! Edits of RON source text that preserve its comments and layout.
//!
//! Each edit takes the source text and returns the new text, which always parses. Values are RON.
//! Inherited values are not in the text, so to change one item of an inherited list, set the whole
//! list.

use std::ops::Range;
use std::sync::Arc;

use super::inherit::LIKE;
use super::lexer::tokenize_text;
use super::{Diagnostic, Diagnostics, Node, Path, SourceFile, Step, Value};

/// Returns `text` as a RON string literal.
pub fn quote_string(text: &str) -> String {
    ron::to_string(text).expect("a string always serializes")
}

/// Returns `text` with the RON `value` at `path`. Adds missing fields and keys with their enclosing
/// structs and maps, and expands a name such as `"rat"` to `(like: "rat", ...)` to add a field.
/// `value` replaces the whole of a `Some(x)`.
pub fn set_value(text: &str, path: &Path, value: &str) -> Result<String, Diagnostic> {
    let root = parse_root(text)?;
    let (node, missing) = find_deepest_node(&root, &path.0);
    let Some((step, deeper)) = missing.split_first() else {
        let value = indent_value(value, text, node.span.range.start);
        return check_syntax(replace_range(text, node.span.range.clone(), &value));
    };
    let node = find_container(node, step);
    let member =
        format_member(step, deeper, value, node).ok_or_else(|| create_missing_error(path))?;
    let source = node.span.get_text();
    let (replaced, new) = match (&node.value, step) {
        (Value::Text(_), Step::Field(_)) => (node, format!("({LIKE}: {source}, {member})")),
        (Value::Bare, _) if node.name.as_deref() == Some("None") => {
            (node, wrap_member(step, &member))
        }
        (Value::Bare, Step::Field(_)) => (node, format!("{source}({member})")),
        (Value::Tuple(_), Step::Key(_)) if node.is_empty() => (node, wrap_member(step, &member)),
        (Value::Tuple(items), _)
            if let [name] = &**items
                && name.as_text().is_some() =>
        {
            (name, format!("{LIKE}: {}, {member}", name.span.get_text()))
        }
        (Value::Tuple(_), _) if !node.is_empty() => return Err(create_missing_error(path)),
        (Value::Tuple(_) | Value::Struct(_) | Value::Map(_), _) => {
            return check_syntax(add_member(text, node, usize::MAX, &member));
        }
        _ => return Err(create_missing_error(path)),
    };
    check_syntax(replace_range(text, replaced.span.range.clone(), &new))
}

/// Returns `text` with the RON `value` inserted into the list at `path`, before item `index` or at
/// the end if `index` is out of range. A list that `text` lacks is added, and replaces an inherited
/// one.
pub fn insert_item(
    text: &str,
    path: &Path,
    index: usize,
    value: &str,
) -> Result<String, Diagnostic> {
    let root = parse_root(text)?;
    match find_deepest_node(&root, &path.0) {
        (node, []) => {
            let list = find_container(node, &Step::Index(index));
            list.as_items()
                .ok_or_else(|| Diagnostic::error(format!("`{path}` is not a list")))?;
            check_syntax(add_member(text, list, index, value))
        }
        _ => set_value(text, path, &format!("[{value}]")),
    }
}

/// Returns `text` without the field, key or item at `path` and its trailing comment. If the field
/// or key is absent, returns `text` unchanged.
pub fn remove_value(text: &str, path: &Path) -> Result<String, Diagnostic> {
    let root = parse_root(text)?;
    let Some((step, before)) = path.0.split_last() else {
        return Err(create_missing_error(path));
    };
    let (parent, missing) = find_deepest_node(&root, before);
    let parent = find_container(parent, step);
    let Some(position) = find_member(parent, step).filter(|_| missing.is_empty()) else {
        return match step {
            Step::Index(_) => Err(create_missing_error(path)),
            _ => Ok(text.into()),
        };
    };
    let members = list_member_ranges(parent);
    let start = members[position].start;
    let comma = find_comma_end(text, members[position].end, parent);
    let end = comma.unwrap_or(members[position].end);
    let next_line = text[end..].find('\n').map_or(text.len(), |at| end + at + 1);
    let rest = text[end..next_line].trim();
    let range = if is_first_on_line(text, start) && (rest.is_empty() || rest.starts_with("//")) {
        find_line_start(text, start)..next_line
    } else if comma.is_some() {
        start..text.len() - text[end..].trim_start_matches([' ', '\t']).len()
    } else if let [.., previous] = &members[..position]
        && text[previous.end..start].trim() == ","
    {
        previous.end..end
    } else {
        start..end
    };
    check_syntax(replace_range(text, range, ""))
}

/// Returns the source of the value at `path` in `text`, including its comments.
pub fn get_value(text: &str, path: &Path) -> Option<String> {
    let root = parse_root(text).ok()?;
    let (node, missing) = find_deepest_node(&root, &path.0);
    let margin = format!("\n{}", get_indent(text, node.span.range.start));
    let source = node.span.get_text().replace("\r\n", "\n");
    missing.is_empty().then(|| source.replace(&margin, "\n"))
}

fn parse_root(text: &str) -> Result<Node, Diagnostic> {
    let mut problems = Diagnostics::default();
    let root = Node::parse(&Arc::new(SourceFile::new("(edited)", text)), &mut problems)?;
    problems.into_iter().next().map_or(Ok(root), Err)
}

fn check_syntax(text: String) -> Result<String, Diagnostic> {
    parse_root(&text).map(|_| text)
}

fn create_missing_error(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("`{path}` is not defined in this file"))
        .with_help("if it is in an inherited list, set the whole list")
}

/// Returns the node that `step` indexes, looking through `Some(..)` and `Variant((..))`.
fn find_container<'a>(node: &'a Node, step: &Step) -> &'a Node {
    let node = node.strip_some();
    match (node.as_payload(), step) {
        (Some(inner), Step::Index(_)) if inner.as_items().is_some() => find_container(inner, step),
        (Some(inner), Step::Field(_) | Step::Key(_)) if inner.as_text().is_none() => {
            find_container(inner, step)
        }
        _ => node,
    }
}

fn find_member(node: &Node, step: &Step) -> Option<usize> {
    match (step, node.as_items()) {
        (Step::Index(index), Some(items)) => (*index < items.len()).then_some(*index),
        _ => {
            let name = step.to_name();
            node.get_entries()
                .iter()
                .position(|entry| entry.name == name)
        }
    }
}

/// Returns the deepest existing node along `steps`, and the remaining steps.
fn find_deepest_node<'a, 's>(node: &'a Node, steps: &'s [Step]) -> (&'a Node, &'s [Step]) {
    let Some((step, rest)) = steps.split_first() else {
        return (node, steps);
    };
    let parent = find_container(node, step);
    match (find_member(parent, step), parent.as_items()) {
        (Some(position), Some(items)) => find_deepest_node(&items[position], rest),
        (Some(position), None) => find_deepest_node(&parent.get_entries()[position].value, rest),
        (None, _) => (node, steps),
    }
}

/// Formats `step: value` for `parent`, nested in the `deeper` steps. Fails on a list index.
fn format_member(step: &Step, deeper: &[Step], value: &str, parent: &Node) -> Option<String> {
    let mut value = value.to_owned();
    for inner in deeper.iter().rev() {
        value = wrap_member(inner, &format!("{}: {value}", format_key(inner)?));
    }
    let key = match (&parent.value, parent.get_entries().first()) {
        (Value::Map(_), Some(sibling)) if sibling.key.as_text().is_none() => {
            step.to_name().to_string()
        }
        (Value::Map(_), _) => quote_string(&step.to_name()),
        _ => format_key(step)?,
    };
    Some(format!("{key}: {value}"))
}

fn format_key(step: &Step) -> Option<String> {
    match step {
        Step::Field(name) => Some(name.to_string()),
        Step::Key(key) => Some(quote_string(key)),
        Step::Index(_) => None,
    }
}

fn wrap_member(step: &Step, member: &str) -> String {
    match step {
        Step::Key(_) => format!("{{{member}}}"),
        _ => format!("({member})"),
    }
}

fn list_member_ranges(node: &Node) -> Vec<Range<usize>> {
    let items = node.as_items().unwrap_or_default().iter();
    let items = items.map(|item| item.span.range.clone());
    let entries = node.get_entries().iter();
    let entries = entries.map(|entry| entry.key.span.range.start..entry.value.span.range.end);
    items.chain(entries).collect()
}

/// Returns the end offset of the comma that follows `offset` in `parent`.
fn find_comma_end(text: &str, offset: usize, parent: &Node) -> Option<usize> {
    let token = tokenize_text(text, offset..parent.span.range.end).next()?;
    (token.text == ",").then_some(token.range.end)
}

/// Inserts `member` into `parent` before `position`, on its own line if its siblings are.
fn add_member(text: &str, parent: &Node, position: usize, member: &str) -> String {
    let members = list_member_ranges(parent);
    let close = parent.span.range.end - 1;
    let as_line = |indent: &str| {
        let member = member.replace('\n', &format!("\n{indent}"));
        format!("{indent}{member},\n")
    };
    if let Some(next) = members.get(position) {
        if !is_first_on_line(text, next.start) {
            let member = indent_value(member, text, next.start) + ", ";
            return replace_range(text, next.start..next.start, &member);
        }
        // Comments directly above an item belong to it.
        let at = find_line_start(text, next.start);
        let above = text[..at].split_inclusive('\n').rev();
        let comments = above.take_while(|line| line.trim_start().starts_with("//"));
        let at = at - comments.map(str::len).sum::<usize>();
        return replace_range(text, at..at, &as_line(get_indent(text, next.start)));
    }
    let last = members.last();
    let comma = last.and_then(|last| find_comma_end(text, last.end, parent));
    if !is_first_on_line(text, close) {
        let (at, before) = match (last, comma) {
            (_, Some(comma)) => (comma, " "),
            (Some(last), None) => (last.end, ", "),
            (None, None) => (close, ""),
        };
        let member = indent_value(member, text, at);
        return replace_range(text, at..at, &format!("{before}{member}"));
    }
    let step = if text.contains("\n\t") { "\t" } else { "    " };
    let mut starts = members.iter().map(|member| member.start);
    let indent = match starts.rfind(|&start| is_first_on_line(text, start)) {
        Some(start) => get_indent(text, start).to_owned(),
        None => format!("{}{step}", get_indent(text, close)),
    };
    let at = find_line_start(text, close);
    let added = replace_range(text, at..at, &as_line(&indent));
    match (last, comma) {
        (Some(last), None) => replace_range(&added, last.end..last.end, ","),
        _ => added,
    }
}

/// Replaces `range` of `text` with `new`, converted to the line endings of `text`.
fn replace_range(text: &str, range: Range<usize>, new: &str) -> String {
    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let new = new.replace("\r\n", "\n").replace('\n', line_break);
    [&text[..range.start], &new, &text[range.end..]].concat()
}

fn indent_value(value: &str, text: &str, offset: usize) -> String {
    value.replace('\n', &format!("\n{}", get_indent(text, offset)))
}

fn find_line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

fn get_indent(text: &str, offset: usize) -> &str {
    let line = &text[find_line_start(text, offset)..offset];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn is_first_on_line(text: &str, offset: usize) -> bool {
    let line = &text[find_line_start(text, offset)..offset];
    line.trim().is_empty()
}
