//! Removes the fields of an imported level that have no effect in it.
//!
//! A boss file may state what another of its keys replaces, such as the `level` of a reinforcement
//! that always inherits one, and a power may replace the ordinary attack.

use std::path::Path as FilePath;
use std::sync::Arc;

use crate::content::LevelFile;
use crate::content::document::{Diagnostics, NoFiles, Node, Path, SourceFile, edit};
use crate::content::validate::is_unused_value_warning;

/// Returns `text` without its ignored fields, or its problems if it does not load.
pub fn remove_ignored_fields(path: &FilePath, mut text: String) -> Result<String, Diagnostics> {
    let warnings = LevelFile::from_text(path, &*text, &NoFiles)
        .load()?
        .warnings;
    let offsets: Vec<usize> = (warnings.iter())
        .filter(|warning| is_unused_value_warning(warning))
        .filter_map(|warning| Some(warning.span.as_ref()?.range.start))
        .collect();
    if offsets.is_empty() {
        return Ok(text);
    }
    let source = Arc::new(SourceFile::new("", &*text));
    let root = Node::parse(&source, &mut Diagnostics::default())?;
    // Remove in reverse order, so that the indices of earlier items stay valid.
    for offset in offsets.into_iter().rev() {
        if let Some(value) = find_value(&root, Path::root(), offset) {
            text = edit::remove_value(&text, &value)?;
        }
    }
    Ok(text)
}

/// Returns the path of the value that starts at the byte `offset` in `node`, which is at `path`.
fn find_value(node: &Node, path: Path, offset: usize) -> Option<Path> {
    if node.span.range.start == offset {
        return Some(path);
    }
    let contains = |node: &Node| node.span.range.contains(&offset);
    if let Some(items) = node.as_items() {
        let index = items.iter().position(contains)?;
        return find_value(&items[index], path.with_index(index), offset);
    }
    let entry = node
        .get_entries()
        .iter()
        .find(|entry| contains(&entry.value))?;
    find_value(&entry.value, path.with_field(&entry.name), offset)
}
