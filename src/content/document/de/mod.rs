//! A serde `Deserializer` over a stack of nodes, in which upper layers override lower ones.
//!
//! Only the target type determines whether `"rat"` is a string or an entry's name, so `like` is
//! resolved and layers are merged during deserialization. After an error, an empty stack yields a
//! placeholder value, so that the pass continues and finds further errors.

mod access;
mod compound;
mod root;
mod scalar;

use smallvec::SmallVec;

use super::inherit::get_parent;
use super::source_map::Origin;
use super::{Diagnostic, Node, Reader, Step, Value};

/// The maximum nesting depth after all entry names are expanded.
const MAX_DEPTH: usize = 64;

/// One node of a stack.
#[derive(Clone, Copy)]
struct Layer<'a> {
    node: &'a Node,
    /// The node's name, until an enum consumes it as its variant.
    name: Option<&'a str>,
}

impl<'a> Layer<'a> {
    fn new(node: &'a Node) -> Self {
        let node = node.strip_some();
        Self {
            node,
            name: node.name.as_deref(),
        }
    }

    fn is_bare(&self) -> bool {
        matches!(self.node.value, Value::Bare)
    }

    fn is_none(&self) -> bool {
        self.is_bare() && self.name == Some("None")
    }
}

/// Topmost first.
type Layers<'a> = SmallVec<[Layer<'a>; 2]>;

/// Returns whether `layers` has patches without a base: no `like`, and no lower value but `None`.
fn is_patch_only(layers: &[Layer]) -> bool {
    let is_base = |layer: &&Layer| !layer.node.is_patch() || get_parent(layer.node).is_some();
    let base = layers.iter().find(is_base);
    layers.first().is_some_and(|top| top.node.is_patch()) && base.is_none_or(Layer::is_none)
}

/// The error that aborts a deserialization pass.
#[derive(Debug, thiserror::Error)]
enum ReadError {
    /// An error from a type's own `Deserialize`.
    #[error("{0}")]
    Custom(String),
    #[error("see the reader's problems")]
    Reported,
}

type Result<T> = std::result::Result<T, ReadError>;

impl serde::de::Error for ReadError {
    fn custom<T: std::fmt::Display>(cause: T) -> Self {
        ReadError::Custom(cause.to_string())
    }
}

/// The layers of one value.
struct Stack<'r, 'a> {
    reader: &'r mut Reader<'a>,
    layers: Layers<'a>,
    /// This value's index in the reader's origins.
    origin: usize,
    depth: usize,
    /// Whether this is the root of a file, which may also contain tables.
    is_file: bool,
}

impl<'a> Stack<'_, 'a> {
    /// Calls `read` on the child value `layers`, whose path adds `step`, and reports its error at
    /// the child's span.
    fn read_child<T>(
        &mut self,
        step: Option<Step>,
        layers: Layers<'a>,
        read: impl FnOnce(Stack<'_, 'a>) -> Result<T>,
    ) -> Result<T> {
        let top = layers.first().map(|layer| layer.node);
        let mut origin = self.origin;
        if let (Some(step), Some(node)) = (step, top) {
            origin = self.reader.origins.len();
            self.reader.origins.push(Origin {
                link: Some((self.origin, step)),
                span: node.span.clone(),
                is_incomplete: false,
                is_patch_only: is_patch_only(&layers),
            });
        }
        let result = if !self.reader.consume_budget(layers.len()) {
            Err(ReadError::Reported)
        } else if self.depth >= MAX_DEPTH {
            let cause = format!("the expanded entries nest more than {MAX_DEPTH} deep");
            Err(ReadError::Custom(cause))
        } else {
            read(Stack {
                reader: self.reader,
                layers,
                origin,
                depth: self.depth + 1,
                is_file: false,
            })
        };
        result.map_err(|error| {
            if let (ReadError::Custom(cause), Some(node)) = (error, top) {
                let is_cascading = self.reader.origins[origin].is_incomplete;
                self.reader
                    .reject_node(node, (!is_cascading).then(|| Diagnostic::error(cause)));
            }
            ReadError::Reported
        })
    }

    fn get_top_layer(&self) -> Option<Layer<'a>> {
        self.layers.first().copied()
    }

    /// Returns whether `node` is not rejected. Otherwise marks this value as incomplete.
    fn accept_node(&mut self, node: &Node) -> bool {
        let rejected = self.reader.is_rejected(node.strip_some());
        self.reader.origins[self.origin].is_incomplete |= rejected;
        !rejected
    }

    /// Reports that `layer` does not have the `expected` type.
    fn report_mismatch(&mut self, layer: Layer, expected: &str, help: Option<String>) {
        let problem = if layer.is_bare() && layer.name.is_none() {
            let variant = layer.node.describe_value();
            Diagnostic::error(format!("{variant} needs {expected} after it, in `(...)`"))
        } else {
            layer.node.create_type_error(expected)
        };
        let problem = help.into_iter().fold(problem, Diagnostic::with_help);
        self.reader.reject_node(layer.node, problem);
    }
}
