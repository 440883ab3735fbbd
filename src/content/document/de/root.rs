//! Deserializes a file or table entry, in as many passes as it takes to find every error.

use serde::de::DeserializeOwned;

use super::{Layer, Layers, Stack};
use crate::content::document::source_map::Origin;
use crate::content::document::{Diagnostic, Diagnostics, Document, Node, Reader, SourceMap};

/// A type's own `Deserialize` aborts at its first error, so each such error costs one pass.
const MAX_PASSES: usize = 200;

impl Document {
    /// Deserializes the opened file. Use a [`Reader`] to also get source locations and warnings.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Diagnostics> {
        let mut reader = Reader::new(self);
        let result = reader.read_root();
        reader.finish(result).map(|((value, _), _)| value)
    }

    /// Deserializes the entry `name` of `table`.
    pub fn entry<T: DeserializeOwned>(&self, table: &str, name: &str) -> Result<T, Diagnostics> {
        let mut reader = Reader::new(self);
        let result = reader.read_entry(table, name);
        reader.finish(result).map(|((value, _), _)| value)
    }
}

impl<'a> Reader<'a> {
    /// Deserializes the opened file, and returns the value with its source map.
    pub fn read_root<T: DeserializeOwned>(&mut self) -> Option<(T, SourceMap)> {
        let document = self.document;
        let layers = document.roots.iter().rev().chain(&document.defaults);
        self.read_layers(document.get_root()?, &Vec::from_iter(layers), true)
    }

    /// Deserializes the entry `name` of `table`, and returns the value with its source map.
    pub fn read_entry<T: DeserializeOwned>(
        &mut self,
        table: &str,
        name: &str,
    ) -> Option<(T, SourceMap)> {
        let entries = self.document.get_table(table);
        let Some(entry) = entries.and_then(|entries| entries.get(name)) else {
            let problem = Diagnostic::error(format!("there is no `{name}` in `{table}`"));
            self.report_problem(problem.with_suggestion(name, self.document.names(table)));
            return None;
        };
        // The key is a string node, which resolves to its entry.
        self.read_layers(&entry.key, &[&entry.key], false)
    }

    fn read_layers<T: DeserializeOwned>(
        &mut self,
        root: &Node,
        nodes: &[&'a Node],
        is_file: bool,
    ) -> Option<(T, SourceMap)> {
        for _ in 0..MAX_PASSES {
            if nodes.iter().any(|node| self.is_rejected(node)) {
                break;
            }
            let rejected_count = self.rejected.len();
            self.origins = vec![Origin {
                link: None,
                span: root.span.clone(),
                is_incomplete: false,
                is_patch_only: false,
            }];
            self.expanding.clear();
            let mut parent = Stack {
                reader: self,
                layers: Layers::new(),
                origin: 0,
                depth: 0,
                is_file,
            };
            let layers = nodes.iter().map(|node| Layer::new(node)).collect();
            let result = parent.read_child(None, layers, |stack| {
                T::deserialize(Stack { is_file, ..stack })
            });
            if self.rejected.len() == rejected_count || self.values_left == 0 {
                let source_map = SourceMap::new(std::mem::take(&mut self.origins));
                return Some((result.ok()?, source_map));
            }
        }
        None
    }
}
