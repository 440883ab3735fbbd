//! The structs that enclose a value during a depth-first walk.

use std::any::Any;

use crate::combat::{Bonus, Status};
use crate::content::document::{Path, Step};
use crate::content::{Actor, Level};

/// A value's path and enclosing structs.
#[derive(Clone, Copy)]
pub(super) struct Ancestors<'w, 'a> {
    pub path: &'w Path,
    /// Each struct with the length of its path, outermost first.
    pub structs: &'w [(usize, &'a dyn Any)],
}

impl<'w, 'a> Ancestors<'w, 'a> {
    /// Returns the nearest `T` within the enclosing actor, with the length of its path.
    pub fn find_with_depth<T: Any>(&self) -> Option<(usize, &'a T)> {
        let is_match = |(_, value): &&(usize, &dyn Any)| value.is::<T>() || value.is::<Actor>();
        let &(depth, value) = self.structs.iter().rfind(is_match)?;
        Some((depth, value.downcast_ref()?))
    }

    pub fn find<T: Any>(&self) -> Option<&'a T> {
        Some(self.find_with_depth()?.1)
    }

    pub fn is_inside<T: Any>(&self) -> bool {
        self.find::<T>().is_some()
    }

    /// Returns the innermost struct if it is a `T`.
    pub fn get_parent<T: Any>(&self) -> Option<&'a T> {
        self.structs.last()?.1.downcast_ref()
    }

    /// Returns the field of the nearest `T` that contains the value.
    pub fn find_field<T: Any>(&self) -> Option<&'w str> {
        match &self.path.0[self.find_with_depth::<T>()?.0] {
            Step::Field(name) => Some(name),
            _ => None,
        }
    }

    /// Returns the root if it is a level, and not a table entry.
    pub fn get_level(&self) -> Option<&'a Level> {
        self.structs.first()?.1.downcast_ref()
    }

    /// Whether the value is a level's trigger, or a part of one outside any status.
    pub fn is_owned_by_level(&self) -> bool {
        self.find_field::<Level>() == Some("triggers") && !self.is_inside::<Status>()
    }

    /// Whether the value is certain to be outside any status. A table entry may be used in one.
    pub fn is_outside_status(&self) -> bool {
        let is_entry = self.structs.first().is_none_or(|root| root.1.is::<Bonus>());
        !is_entry && !self.is_inside::<Status>()
    }
}
