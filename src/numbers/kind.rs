//! The categories of floating numbers.

use bevy::prelude::*;

/// The category of a floating number, which selects its [`NumberStyle`](super::NumberStyle).
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NumberKind {
    /// An attack that failed its hit roll.
    Miss,
    /// A plain hit.
    Normal,
    /// A critical hit.
    Critical,
    /// An excellent hit.
    Excellent,
    /// A hit that ignored defense.
    IgnoredDefense,
    /// A hit that dealt double damage.
    Double,
    /// A hit that was blocked, wholly or in part.
    Blocked,
    /// A hit that was parried.
    Parried,
    /// A hit that a bonus or an immunity cancelled.
    Negated,
    /// A lethal hit that a death save cancelled.
    Saved,
    /// An attack rejected because the attacker exceeded its hit rate limit.
    Throttled,
    /// Damage taken by the SD shield.
    Shield,
    /// Damage reflected to an attacker.
    Reflected,
    /// A hit reduced by the one-shot cap.
    Capped,
    /// Damage over time.
    Poison,
    /// Health restored.
    Heal,
}

impl NumberKind {
    /// Every kind, in legend order.
    pub const ALL: [Self; 16] = [
        Self::Miss,
        Self::Normal,
        Self::Critical,
        Self::Excellent,
        Self::IgnoredDefense,
        Self::Double,
        Self::Blocked,
        Self::Parried,
        Self::Negated,
        Self::Saved,
        Self::Throttled,
        Self::Shield,
        Self::Reflected,
        Self::Capped,
        Self::Poison,
        Self::Heal,
    ];

    /// Returns the kind's display name.
    pub fn name(self) -> &'static str {
        self.get_texts().0
    }

    /// Returns a short description of the kind for players.
    pub fn get_description(self) -> &'static str {
        self.get_texts().1
    }

    fn get_texts(self) -> (&'static str, &'static str) {
        match self {
            Self::Miss => ("Miss", "The attack lost its hit roll."),
            Self::Normal => ("Hit", "Damage to health."),
            Self::Critical => ("Critical", "A lucky hit at full strength."),
            Self::Excellent => ("Excellent", "Stronger still than a critical."),
            Self::IgnoredDefense => ("Ignored defense", "Armor counted for nothing."),
            Self::Double => ("Double", "The damage was doubled."),
            Self::Blocked => ("Blocked", "Stopped. A number is what got through."),
            Self::Parried => ("Parried", "Turned aside with a weapon."),
            Self::Negated => ("Negated", "A bonus or an immunity cancelled it."),
            Self::Saved => ("Saved", "A bonus cancelled a killing blow."),
            Self::Throttled => ("Too fast", "Swings fail for a while after too many."),
            Self::Shield => ("SD", "The shield took this share."),
            Self::Reflected => ("Reflected", "Sent back to the attacker."),
            Self::Capped => ("Capped", "Cut down so that one hit cannot kill."),
            Self::Poison => ("Over time", "Damage from a status, such as poison."),
            Self::Heal => ("Healing", "Health restored."),
        }
    }
}
