//! Buff conditions, and the class balance rows that the active buffs select.

use std::{fmt, str::FromStr};

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use crate::combat::{Adjustments, Statuses};

/// Which buffs a character fights with.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Reflect,
)]
pub enum Buffs {
    /// No buffs.
    Unbuffed,
    /// The class's buffs. The character starts with them and recasts them when they expire.
    #[default]
    Own,
    /// The class's buffs, and those that the party maintains on the character.
    Party,
}

impl Buffs {
    /// All buff conditions, in declaration order.
    pub const ALL: [Self; 3] = [Self::Unbuffed, Self::Own, Self::Party];

    /// Returns the key used in files and flags: `none`, `own` or `party`.
    pub fn as_key(self) -> &'static str {
        ["none", "own", "party"][self as usize]
    }
}

impl fmt::Display for Buffs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["no buffs", "own buffs", "party buffs"][*self as usize])
    }
}

impl FromStr for Buffs {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_match = |buffs: &Self| buffs.as_key().eq_ignore_ascii_case(text.trim());
        let found = Self::ALL.into_iter().find(is_match);
        found.ok_or_else(|| format!("buffs must be `none`, `own` or `party`, not `{text}`"))
    }
}

/// The class balance for each buff condition. In a fight, the active statuses select the row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct BuffAdjustments {
    /// Status names. While any is active, the actor counts as having its own buffs.
    pub own_buffs: Vec<String>,
    /// Status names. While any is active, the actor counts as having a party's buffs.
    pub party_buffs: Vec<String>,
    /// The multipliers without buffs.
    pub none: Adjustments,
    /// The multipliers with the actor's own buffs only.
    pub own: Adjustments,
    /// The multipliers with both kinds. Party buffs alone use `none` × `party` / `own`.
    pub party: Adjustments,
}

impl BuffAdjustments {
    /// Returns the row for a combatant that has `statuses`.
    pub fn select_row(&self, statuses: &Statuses) -> Adjustments {
        let has_any = |names: &[String]| names.iter().any(|name| statuses.get(name).is_some());
        match (has_any(&self.own_buffs), has_any(&self.party_buffs)) {
            (false, false) => self.none.clone(),
            (true, false) => self.own.clone(),
            (true, true) => self.party.clone(),
            (false, true) => self.compute_party_only_row(),
        }
    }

    /// The table has no row for party buffs alone; the ratio `party / own` compensates for them.
    fn compute_party_only_row(&self) -> Adjustments {
        let combine = |get_factor: &dyn Fn(&Adjustments) -> f64| {
            let [none, own, party] = [&self.none, &self.own, &self.party].map(get_factor);
            if own > 0.0 { none / own * party } else { party }
        };
        let matchup_count = (self.none.matchups.len()).max(self.party.matchups.len());
        Adjustments {
            class: self.none.class,
            to_monsters: combine(&|row| row.to_monsters),
            to_extra_targets: combine(&|row| row.to_extra_targets),
            to_armored: combine(&|row| row.to_armored),
            to_half_armored: (self.none.to_half_armored)
                .map(|none| combine(&|row| row.to_half_armored.unwrap_or(none))),
            to_players: combine(&|row| row.to_players),
            from_players: combine(&|row| row.from_players),
            matchups: (0..matchup_count)
                .map(|class| combine(&|row| row.matchups.get(class).copied().unwrap_or(1.0)))
                .collect(),
        }
    }
}
