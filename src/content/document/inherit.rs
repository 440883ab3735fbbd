//! Tables of named entries, and inheritance through `like`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Diagnostic, Entry, Node};

/// The field that names the parent entry.
pub(super) const LIKE: &str = "like";
/// The maximum length of an inheritance chain.
const MAX_CHAIN: usize = 64;

/// The declaration of a table of named entries.
#[derive(Clone, Copy, Debug)]
pub struct Table {
    /// The table's field name in a file, such as `actors`.
    pub name: &'static str,
    /// The serde name of the entries' struct, such as `Actor`.
    pub item: &'static str,
}

/// Converts `key` to title case: `ground_pound` becomes `Ground Pound`.
pub fn to_title_case(key: &str) -> String {
    let words = key.split(['_', ' ']).filter(|word| !word.is_empty());
    let capitalised = words.map(|word| {
        let mut letters = word.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        first.chain(letters).collect::<String>()
    });
    capitalised.collect::<Vec<_>>().join(" ")
}

/// One table's entries: the definitions of each name, lowest layer first.
#[derive(Clone, Debug, Default)]
pub(super) struct Entries(pub BTreeMap<Arc<str>, Vec<Entry>>);

/// Returns the name that `node` inherits from: its `like` field, or itself if it is a string.
pub(super) fn get_parent(node: &Node) -> Option<&Node> {
    node.as_text().map(|_| node).or_else(|| node.get(LIKE))
}

/// An error at `link` in an inheritance chain.
pub(super) struct BrokenLink<'a> {
    pub link: &'a Node,
    pub problem: Diagnostic,
    /// The name, if the error is that no entry has it.
    pub unknown: Option<&'a str>,
}

impl Entries {
    /// Returns the topmost definition of `name`.
    pub fn get(&self, name: &str) -> Option<&Entry> {
        self.0.get(name)?.last()
    }

    pub fn iter_names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(|name| &**name)
    }

    /// Returns the definition that `link` names in `table`, followed by its ancestors.
    pub fn resolve_chain<'a>(
        &'a self,
        table: &str,
        mut link: &'a Node,
    ) -> Result<Vec<&'a Node>, Box<BrokenLink<'a>>> {
        let mut chain: Vec<&Entry> = Vec::new();
        let mut below: &[Entry] = &[];
        loop {
            let broken = |problem, unknown| {
                Box::new(BrokenLink {
                    link,
                    problem,
                    unknown,
                })
            };
            let Some(name) = link.as_text() else {
                return Err(broken(link.create_type_error("a name in quotes"), None));
            };
            // An entry that inherits from its own name extends the definition in the layer below.
            let extends = chain.last().is_some_and(|last| last.name == *name);
            if !extends {
                below = self.0.get(name).map_or(&[], Vec::as_slice);
            }
            let Some((entry, lower)) = below.split_last() else {
                let cause = if extends {
                    format!("there is no earlier `{name}` in `{table}` to inherit from")
                } else {
                    format!("there is no `{name}` in `{table}`")
                };
                return Err(broken(Diagnostic::error(cause), Some(name)));
            };
            if let Some(start) = chain.iter().position(|seen| std::ptr::eq(*seen, entry)) {
                let names: Vec<&str> = chain[start..].iter().map(|seen| &*seen.name).collect();
                let cause = format!("`like` has a cycle: {} -> {name}", names.join(" -> "));
                return Err(broken(Diagnostic::error(cause), None));
            }
            if chain.len() >= MAX_CHAIN {
                let cause = format!("the `like` chain at `{name}` exceeds {MAX_CHAIN} entries");
                return Err(broken(Diagnostic::error(cause), None));
            }
            chain.push(entry);
            below = lower;
            link = match get_parent(entry.value.strip_some()) {
                Some(parent) => parent,
                None if entry.value.is_patch() => &entry.key,
                None => break,
            };
        }
        Ok(chain.iter().map(|entry| entry.value.strip_some()).collect())
    }
}
