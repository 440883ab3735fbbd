//! An actor's own `mu`, applied to its class character.

use bevy::reflect::{PartialReflect, ReflectMut, ReflectRef};

use crate::content::document::{Path, SourceMap};
use crate::content::{Actor, MuStats};

impl Actor {
    /// Removes an `mu` that the class character at `path` inherits from the embedded rule data,
    /// such as the adventurer's, which must not replace the class's stats.
    pub(in crate::content) fn drop_embedded_mu(&mut self, path: &Path, origins: &SourceMap) {
        if self.character.is_some() && !origins.is_written(&path.with_field("mu")) {
            self.mu = None;
        }
    }
}

impl MuStats {
    /// Replaces each field for which `explicit` differs from the default.
    pub(super) fn apply_overrides(&mut self, explicit: &Self) {
        let defaults = Self {
            rates: Some(Default::default()),
            block: Some(Default::default()),
            piercing: Some(Default::default()),
            adjustments: Some(Default::default()),
            ..Self::default()
        };
        override_value(self, explicit, &defaults);
        // Otherwise the class's rows would replace the explicit row at the first status change.
        if explicit.adjustments.is_some() {
            self.buff_adjustments = explicit.buff_adjustments.clone();
        }
    }
}

fn override_value(
    target: &mut dyn PartialReflect,
    explicit: &dyn PartialReflect,
    default: &dyn PartialReflect,
) {
    use {ReflectMut as Mut, ReflectRef as Ref};
    let sources = (explicit.reflect_ref(), default.reflect_ref());
    match (target.reflect_mut(), sources) {
        (Mut::Struct(target), (Ref::Struct(explicit), Ref::Struct(default))) => {
            for index in 0..explicit.field_len() {
                let sources = explicit.field_at(index).zip(default.field_at(index));
                if let Some((target, (explicit, default))) = target.field_at_mut(index).zip(sources)
                {
                    override_value(target, explicit, default);
                }
            }
            return;
        }
        // Every enum in `MuStats` is an `Option`.
        (Mut::Enum(target), (Ref::Enum(explicit), Ref::Enum(default))) => {
            let Some(explicit) = explicit.field_at(0) else {
                return;
            };
            if let Some((target, default)) = target.field_at_mut(0).zip(default.field_at(0)) {
                return override_value(target, explicit, default);
            }
        }
        _ => {}
    }
    if explicit.reflect_partial_eq(default) != Some(true) {
        target.apply(explicit);
    }
}
