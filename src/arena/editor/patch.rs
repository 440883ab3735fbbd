//! Converts a change to a level into a minimal edit of its source text.

use bevy::reflect::{PartialReflect, ReflectRef};

use super::literal::{RonWriter, find_table, is_equal};
use crate::content::{
    Diagnostic, Level,
    document::{Document, Path, edit, format_key, walk_value},
};

/// Returns `text`, the source of `before`, edited so that the value at `path` is that of `after`.
pub(super) fn patch_text(
    text: &str,
    document: &Document,
    path: &Path,
    before: &Level,
    after: &Level,
) -> Result<String, Diagnostic> {
    let writer = RonWriter(Some(document));
    let mut text = text.to_owned();
    // The value's path in `text`. It diverges from `path` at a reference to a local table entry.
    let mut text_path = Path::root();
    let [old_values, new_values] = [before, after].map(|level| collect_path_values(level, path));
    for (depth, (old, new)) in old_values.into_iter().zip(new_values).enumerate() {
        text_path.0.extend(path.0[..depth].last().cloned());
        if depth == path.0.len() || is_atomic(new) {
            return patch_value(&text, &text_path, old, new, &writer);
        }
        if let ReflectRef::List(_) = new.reflect_ref() {
            text = write_if_inherited(&text, &text_path, old, &writer)?;
        }
        text_path = find_local_entry(&text, &text_path, new).unwrap_or(text_path);
    }
    Err(Diagnostic::error(format!(
        "the level has no value at `{path}`"
    )))
}

fn patch_value(
    text: &str,
    text_path: &Path,
    old: &dyn PartialReflect,
    new: &dyn PartialReflect,
    writer: &RonWriter,
) -> Result<String, Diagnostic> {
    match (old.reflect_ref(), new.reflect_ref()) {
        (ReflectRef::List(was), ReflectRef::List(is)) if was.len().abs_diff(is.len()) == 1 => {
            let text = write_if_inherited(text, text_path, old, writer)?;
            let pairs = was.iter().zip(is.iter());
            let index = pairs.take_while(|(was, is)| is_equal(*was, *is)).count();
            match is.get(index).filter(|_| is.len() > was.len()) {
                Some(item) => {
                    edit::insert_item(&text, text_path, index, &writer.format_value(item))
                }
                None => edit::remove_value(&text, &text_path.with_index(index)),
            }
        }
        (ReflectRef::Map(was), ReflectRef::Map(is)) if was.len() > is.len() => {
            let removed = was.iter().find(|(key, _)| is.get(*key).is_none());
            let entry = removed
                .map(|(key, _)| text_path.with_key(&format_key(key)))
                .filter(|entry| edit::get_value(text, entry).is_some());
            let inherited =
                || Diagnostic::error(format!("cannot remove an inherited entry of `{text_path}`"));
            edit::remove_value(text, &entry.ok_or_else(inherited)?)
        }
        _ => edit::set_value(text, text_path, &writer.format_value(new)),
    }
}

/// Writes `list` at `text_path` if it is inherited: a list overrides its base only as a whole.
fn write_if_inherited(
    text: &str,
    text_path: &Path,
    list: &dyn PartialReflect,
    writer: &RonWriter,
) -> Result<String, Diagnostic> {
    match edit::get_value(text, text_path) {
        Some(_) => Ok(text.into()),
        None => edit::set_value(text, text_path, &writer.format_value(list)),
    }
}

/// Whether `value` has no separately inheritable fields, like a position or an enum variant.
fn is_atomic(value: &dyn PartialReflect) -> bool {
    !matches!(
        value.reflect_ref(),
        ReflectRef::Struct(_) | ReflectRef::List(_) | ReflectRef::Map(_)
    )
}

/// Returns the path of the file's own table entry, if the value at `text_path` is its name.
fn find_local_entry(text: &str, text_path: &Path, value: &dyn PartialReflect) -> Option<Path> {
    let table = find_table(value)?;
    let name: String = ron::from_str(&edit::get_value(text, text_path)?).ok()?;
    let entry = Path::root().with_field(table).with_key(&name);
    edit::get_value(text, &entry).map(|_| entry)
}

/// Returns the value at each prefix of `path`, starting with `level`, with `Some` unwrapped.
fn collect_path_values<'a>(level: &'a Level, path: &Path) -> Vec<&'a dyn PartialReflect> {
    let mut values: Vec<&dyn PartialReflect> = Vec::new();
    walk_value(level, &mut |at, value, _| {
        let mut steps = at.0.iter().zip(&path.0);
        let is_prefix =
            at.0.len() <= path.0.len() && steps.all(|(a, b)| a.to_name() == b.to_name());
        if is_prefix && at.0.len() == values.len() {
            values.push(match value.reflect_ref() {
                ReflectRef::Enum(option) if option.variant_name() == "Some" => {
                    option.field_at(0).unwrap_or(value)
                }
                _ => value,
            });
        }
    });
    values
}
