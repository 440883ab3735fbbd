//! Identifiers of the blueprints and strikes of a scenario.

/// The index of a [`Blueprint`](super::Blueprint) in its [`Scenario`](super::Scenario).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlueprintId(pub(super) u32);

/// Identifies one strike of one ability of one blueprint in a [`Scenario`](super::Scenario).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Source {
    /// The blueprint that has the ability.
    pub blueprint: BlueprintId,
    /// The index in [`Blueprint::moves`](super::Blueprint::moves).
    pub ability: u8,
    /// The index in [`Ability::strikes`](crate::content::Ability::strikes).
    pub strike: u8,
}

impl Source {
    /// Decodes the [`tag`](crate::combat::HitResolved::tag) of a hit. Returns `None` for reflection
    /// and thorns, which have no source.
    pub fn from_tag(tag: u32) -> Option<Self> {
        let blueprint = BlueprintId((tag >> 16).checked_sub(1)?);
        Some(Self {
            blueprint,
            ability: (tag >> 8) as u8,
            strike: tag as u8,
        })
    }

    pub(super) fn to_tag(self) -> u32 {
        (self.blueprint.0 + 1) << 16 | u32::from(self.ability) << 8 | u32::from(self.strike)
    }
}
