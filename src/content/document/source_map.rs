//! The source locations of deserialized values.

use std::cell::OnceCell;
use std::sync::Arc;

use super::{Diagnostic, Node, Path, Span, Step};

pub(super) struct Origin {
    /// The parent's index and the step from it, or `None` for the root.
    pub link: Option<(usize, Step)>,
    pub span: Span,
    /// Whether a child was rejected, so that a default may have replaced an explicit value.
    pub is_incomplete: bool,
    /// Whether overrides set parts of this value and no lower layer sets the rest.
    pub is_patch_only: bool,
}

/// The source location of each part of a deserialized value, resolved through `like`.
pub struct SourceMap {
    list: Vec<Origin>,
    /// The indices of each origin's children, sorted by list index or by name.
    children: OnceCell<Vec<Vec<usize>>>,
}

impl SourceMap {
    pub(super) fn new(list: Vec<Origin>) -> Self {
        let children = OnceCell::new();
        Self { list, children }
    }

    /// Returns the span of the value at `path`. For a default or an embedded value, returns the
    /// span of the nearest enclosing value in a user's file.
    pub fn find_span(&self, path: &Path) -> &Span {
        let ancestors = self
            .iter_ancestors(path)
            .map(|index| &self.list[index].span);
        // Of equal maxima, this returns the last, which is the innermost.
        let span = ancestors.max_by_key(|span| !span.file.built_in);
        span.unwrap_or(&self.list[0].span)
    }

    /// Returns whether the value at `path` is explicit: neither a default nor embedded rule data.
    pub fn is_written(&self, path: &Path) -> bool {
        self.find_origin(path)
            .is_some_and(|origin| !origin.span.file.built_in)
    }

    /// Returns whether the value at `path` is in the same file as the root value.
    pub fn is_local(&self, path: &Path) -> bool {
        self.find_origin(path)
            .is_some_and(|origin| Arc::ptr_eq(&origin.span.file, &self.list[0].span.file))
    }

    /// Returns whether any file or override sets the value at `path` or a part of it.
    pub fn contains(&self, path: &Path) -> bool {
        self.find_origin(path).is_some()
    }

    /// Returns whether [overrides](super::Document::set_override) set parts of the value at `path` and no
    /// file sets it.
    pub fn is_patch_only(&self, path: &Path) -> bool {
        self.find_origin(path)
            .is_some_and(|origin| origin.is_patch_only)
    }

    /// Returns whether [`is_patch_only`](Self::is_patch_only) holds for any path.
    pub fn has_patches(&self) -> bool {
        self.list.iter().any(|origin| origin.is_patch_only)
    }

    /// Returns whether any part of the value comes from `node` or its descendants.
    pub fn uses_node(&self, node: &Node) -> bool {
        self.list.iter().any(|Origin { span, .. }| {
            Arc::ptr_eq(&span.file, &node.span.file) && node.span.range.contains(&span.range.start)
        })
    }

    /// Returns `problem` with the span of `path`, or `None` if it may result from an error that is
    /// already reported there.
    pub fn locate_problem(&self, path: &Path, problem: Diagnostic) -> Option<Diagnostic> {
        let origin = &self.list[self.iter_ancestors(path).last()?];
        (!origin.is_incomplete).then(|| problem.with_span(self.find_span(path)))
    }

    /// Lists the fields of the struct at `path` that are neither defaults nor embedded rule data.
    pub fn list_written_fields(&self, path: &Path) -> Vec<&str> {
        let position = self.iter_ancestors(path).nth(path.0.len());
        let children = position.map_or(&[][..], |position| self.get_children(position));
        let origins = children.iter().map(|&child| &self.list[child]);
        let names = origins.filter_map(|origin| match &origin.link {
            Some((_, Step::Field(name))) if !origin.span.file.built_in => Some(&**name),
            _ => None,
        });
        names.collect()
    }

    fn find_origin(&self, path: &Path) -> Option<&Origin> {
        Some(&self.list[self.iter_ancestors(path).nth(path.0.len())?])
    }

    /// Iterates over the origins' indices from the root along `path`, while the steps have one.
    fn iter_ancestors(&self, path: &Path) -> impl Iterator<Item = usize> {
        let mut steps = path.0.iter();
        std::iter::successors(Some(0), move |&parent| {
            let (step, children) = (steps.next()?, self.get_children(parent));
            let found = children.binary_search_by(|&child| match (&self.list[child].link, step) {
                (Some((_, Step::Index(own))), Step::Index(index)) => own.cmp(index),
                (link, _) => {
                    (link.as_ref().map(|(_, own)| own.to_name())).cmp(&Some(step.to_name()))
                }
            });
            found.ok().map(|index| children[index])
        })
    }

    fn get_children(&self, position: usize) -> &[usize] {
        let children = self.children.get_or_init(|| {
            let mut children = vec![Vec::new(); self.list.len()];
            for (position, origin) in self.list.iter().enumerate() {
                if let Some((parent, _)) = origin.link {
                    children[parent].push(position);
                }
            }
            children
        });
        &children[position]
    }
}
