//! RON syntax trees with spans, and their deserialization. Independent of the level types.
//!
//! A [`Document`] is a file with the tables of named entries that it can use: the embedded rule
//! data, a `rules/` directory beside it, its includes and its own. A [`Reader`] deserializes it
//! into any type, resolves `like` and reports all problems at once. The functions in [`edit`]
//! change a file's text and preserve its comments and layout.

mod de;
mod diagnostic;
pub mod edit;
mod escape;
mod files;
mod inherit;
mod layers;
mod lexer;
mod load;
mod node;
mod number;
mod parse;
mod path;
mod reader;
mod source;
mod source_map;
#[cfg(test)]
mod tests;
mod walk;

pub use diagnostic::{Diagnostic, Diagnostics, Severity, find_similar_name};
pub use escape::escape_controls;
#[cfg(not(target_arch = "wasm32"))]
pub use files::Disk;
pub(crate) use files::create_read_error;
pub use files::{
    EmbeddedLevels, Files, MAX_FILE_BYTES, NoFiles, list_embedded_levels, list_embedded_rules,
    read_text,
};
pub use inherit::{Table, to_title_case};
pub use layers::{Document, FORMAT_VERSION, RULES_DIRECTORY};
pub use node::{Entry, Node, Value};
pub use number::parse_number;
pub use path::{Path, Step};
pub use reader::Reader;
pub use source::{SourceFile, Span};
pub use source_map::SourceMap;
pub use walk::{DEFAULT_RANGE, find_out_of_range, format_key, walk_value};
