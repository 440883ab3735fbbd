//! A parsed file and the layered tables that it can refer to.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::inherit::{Entries, LIKE};
use super::{
    Diagnostic, Diagnostics, Entry, Node, Path, SourceFile, Span, Step, Table, Value,
    list_embedded_rules,
};

/// The newest supported value of a file's `version` field.
pub const FORMAT_VERSION: u32 = 1;
/// The name of the directory beside a level whose rule files override the embedded rule data.
pub const RULES_DIRECTORY: &str = "rules";

const VERSION: &str = "version";
pub(super) const INCLUDE: &str = "include";

/// A parsed file on top of layered tables. Opening never fails: an invalid file gives a document
/// that has [`problems`](Self::problems), and whose [`files`](Self::files) can still be watched.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub(super) schema: &'static [Table],
    pub(super) tables: BTreeMap<&'static str, Arc<Entries>>,
    /// The file's value, then one patch for each [`set_override`](Self::set_override).
    pub(super) roots: Vec<Node>,
    /// The layer below the file's value.
    pub(super) defaults: Option<Node>,
    pub(super) fallbacks: Vec<Fallback>,
    pub(super) source: Option<Arc<SourceFile>>,
    pub(super) files: Vec<PathBuf>,
    pub(super) problems: Diagnostics,
    /// Whether a file failed to load, in which case an unknown name may be one of its entries.
    pub(super) incomplete: bool,
}

/// See [`Document::add_fallback`].
#[derive(Clone, Debug)]
pub(super) struct Fallback {
    pub item: &'static str,
    pub fields: Node,
    pub unless: &'static [&'static str],
}

impl Document {
    /// Creates a document with the tables of `schema`, all empty.
    pub fn new(schema: &'static [Table]) -> Self {
        let tables = schema.iter().map(|table| (table.name, Arc::default()));
        Self {
            schema,
            tables: tables.collect(),
            ..Self::default()
        }
    }

    /// Creates a document with the tables of `schema`, filled from the embedded rule data. Reuse
    /// the result: opening a file on top of it does not parse that data again.
    pub fn from_embedded(schema: &'static [Table]) -> Self {
        let mut document = Self::new(schema);
        for (name, text) in list_embedded_rules() {
            let path = format!("{RULES_DIRECTORY}/{name}.ron");
            if let Some(root) = document.parse_built_in(&path, text) {
                document.expect_only_tables(&root);
                document.add_tables(&root);
            }
        }
        document
    }

    /// Returns the opened file, if it was readable.
    pub fn source(&self) -> Option<&Arc<SourceFile>> {
        self.source.as_ref()
    }

    /// Returns the opened file's syntax tree without overrides, if it parses.
    pub fn get_root(&self) -> Option<&Node> {
        self.roots.first().filter(|root| !root.is_patch())
    }

    /// Returns the paths to watch for changes: the opened file first, then the `rules` directory
    /// and every file that was requested, whether or not they exist.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Returns the problems that do not depend on the target type: syntax, includes and versions.
    pub fn problems(&self) -> &Diagnostics {
        &self.problems
    }

    /// Returns whether the opened file contains only tables, which makes it rule data and not a
    /// level.
    pub fn has_only_tables(&self) -> bool {
        let fields = self.get_root().map_or(&[][..], Node::get_entries);
        let is_table = |field: &Entry| self.tables.contains_key(&*field.name);
        fields.iter().all(|field| self.is_shared_field(field)) && fields.iter().any(is_table)
    }

    /// Lists the entry names of `table` in alphabetical order.
    pub fn names(&self, table: &str) -> Vec<&str> {
        let entries = self.get_table(table);
        entries.into_iter().flat_map(Entries::iter_names).collect()
    }

    /// Lists the entry names of `table` that are defined outside the embedded rule data.
    pub fn list_custom_names(&self, table: &str) -> Vec<&str> {
        let entries = self.get_table(table);
        let all = entries.into_iter().flat_map(|entries| &entries.0);
        all.filter(|(_, layers)| layers.iter().any(|entry| !entry.key.span.file.built_in))
            .map(|(name, _)| &**name)
            .collect()
    }

    /// Overrides the explicit, inherited or default value at `path` with the RON `value`, without
    /// changing the source text. A `path` that starts with a table changes that entry for all its
    /// users. A `path` or `value` that does not match the types is reported when the document is
    /// read.
    pub fn set_override(&mut self, path: &Path, value: &str) -> Result<(), Diagnostics> {
        let prefix = format!("{path} = ");
        let file = Arc::new(SourceFile::new("(override)", format!("{prefix}{value}")));
        let mut problems = Diagnostics::default();
        let mut node = Node::parse_from(&file, prefix.len(), &mut problems)?;
        if problems.has_errors() {
            return Err(problems);
        }
        let end_of = |steps: usize| Path(path.0[..steps].to_vec()).to_string().len();
        for (position, step) in path.0.iter().enumerate().rev() {
            let start = end_of(position);
            let key = match step {
                Step::Index(index) => Value::Integer(*index as i128),
                _ => Value::Text(step.to_name()),
            };
            let entry = Entry {
                name: step.to_name(),
                key: Node::new(Span::new(&file, start..end_of(position + 1)), key),
                value: node,
            };
            let span = Span::new(&file, start..file.get_text().len());
            node = Node::new(span, Value::Patch([entry].into()));
        }
        self.add_tables(&node);
        self.roots.push(node);
        Ok(())
    }

    /// Lists the value of each call of [`set_override`](Self::set_override), in order.
    pub fn list_overrides(&self) -> Vec<&Node> {
        let patches = self.roots.iter().filter(|root| root.is_patch());
        let values = patches.map(|mut node| {
            while let (true, [entry]) = (node.is_patch(), node.get_entries()) {
                node = &entry.value;
            }
            node
        });
        values.collect()
    }

    /// Sets `fields`, a RON struct that may name entries, as the layer below the opened file.
    pub fn set_defaults(&mut self, fields: &str) {
        self.defaults = self.parse_built_in("defaults", fields);
    }

    /// Adds `fields`, a RON struct, as defaults for every struct named `item` that sets no field in
    /// `unless`. A value in any layer replaces such a default; only an
    /// [override](Self::set_override) of a path inside it is merged with it.
    pub fn add_fallback(
        &mut self,
        item: &'static str,
        fields: &str,
        unless: &'static [&'static str],
    ) {
        if let Some(fields) = self.parse_built_in("defaults", fields) {
            self.fallbacks.push(Fallback {
                item,
                fields,
                unless,
            });
        }
    }

    /// Returns whether `table` has an entry `name`.
    pub fn has_entry(&self, table: &str, name: &str) -> bool {
        self.get_table(table)
            .is_some_and(|entries| entries.0.contains_key(name))
    }

    /// Returns the node of `field` in the entry `name` of `table`, or in its nearest ancestor that
    /// has it.
    pub fn find_field(&self, table: &str, name: &str, field: &str) -> Option<&Node> {
        let entries = self.get_table(table)?;
        let chain = entries.resolve_chain(table, &entries.get(name)?.key).ok()?;
        chain.into_iter().find_map(|entry| entry.get(field))
    }

    /// Suggests moving the `unknown` field of `parent` into a sibling that names an entry with that
    /// field, as for `level` beside `who: "wolf"`.
    pub(super) fn suggest_nesting(&self, unknown: &Entry, parent: &Node) -> Option<String> {
        const MAX_SIBLINGS: usize = 16;
        let key = &unknown.name;
        let mut siblings = parent.get_entries().iter().take(MAX_SIBLINGS);
        siblings.find_map(|sibling| {
            let (field, name) = (&sibling.name, sibling.value.as_text()?);
            let has_field = |table: &&str| self.find_field(table, name, key).is_some();
            (!matches!(&**field, LIKE | "name") && self.tables.keys().any(has_field)).then(|| {
                format!("it goes inside `{field}`: `{field}: (like: {name:?}, {key}: ...)`")
            })
        })
    }

    fn parse_built_in(&mut self, name: &str, text: &str) -> Option<Node> {
        let mut file = SourceFile::new(format!("(built in) {name}"), text);
        file.built_in = true;
        self.parse_file(&Arc::new(file))
    }

    pub(super) fn get_table(&self, name: &str) -> Option<&Entries> {
        self.tables.get(name).map(|entries| &**entries)
    }

    /// Iterates over the top-level fields that are valid in every file.
    pub(super) fn iter_shared_fields(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        let tables = self.schema.iter().map(|table| table.name);
        tables.chain([VERSION, INCLUDE])
    }

    fn is_shared_field(&self, field: &Entry) -> bool {
        self.iter_shared_fields().any(|name| name == &*field.name)
    }

    pub(super) fn report_fatal(&mut self, problem: Diagnostic) {
        self.problems.push(problem);
        self.incomplete = true;
    }

    pub(super) fn parse_file(&mut self, file: &Arc<SourceFile>) -> Option<Node> {
        let root = Node::parse(file, &mut self.problems).and_then(check_header);
        root.map_err(|problem| self.report_fatal(problem)).ok()
    }

    pub(super) fn expect_only_tables(&mut self, root: &Node) {
        for field @ Entry { name, key, .. } in root.get_entries() {
            if !self.is_shared_field(field) {
                let cause = format!("`{name}` is not a table, and only a level has other fields");
                let problem = Diagnostic::error(cause).with_span(&key.span);
                self.problems
                    .push(problem.with_suggestion(name, self.iter_shared_fields()));
            }
        }
    }

    pub(super) fn add_tables(&mut self, root: &Node) {
        for table in self.schema {
            let Some(node) = root.get(table.name) else {
                continue;
            };
            if node.get_entries().is_empty() && !node.is_empty() {
                let help = format!("write `{}: {{ \"name\": (...) }}`", table.name);
                self.report_fatal(node.create_type_error("a map of names").with_help(help));
            }
            let entries = Arc::make_mut(self.tables.entry(table.name).or_default());
            for entry in node.get_entries() {
                let mut entry = entry.clone();
                entry.key = Node::new(entry.key.span, Value::Text(entry.name.clone()));
                entries.0.entry(entry.name.clone()).or_default().push(entry);
            }
        }
    }
}

fn check_header(root: Node) -> Result<Node, Diagnostic> {
    if !matches!(root.value, Value::Struct(_)) && !root.is_empty() {
        return Err(root.create_type_error("fields in `(...)`"));
    }
    let Some(version) = root.get(VERSION) else {
        return Ok(root);
    };
    match version.value.to_f64() {
        Some(number) if number > f64::from(FORMAT_VERSION) => {
            let number = version.span.get_text();
            let cause = format!(
                "this file is in format version {number}, which is newer than this program"
            );
            let help = format!("this program reads up to version {FORMAT_VERSION}; update it");
            Err(Diagnostic::error(cause)
                .with_span(&version.span)
                .with_help(help))
        }
        Some(1.0..) => Ok(root),
        _ => {
            let problem = version.create_type_error("a format version");
            Err(problem.with_help(format!("write `version: {FORMAT_VERSION}`")))
        }
    }
}
