//! The player's actions, and the kinds of device that trigger them.

use bevy::prelude::*;
use leafwing_input_manager::prelude::*;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The input device used last. It selects the button labels that are shown.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// Keyboard and mouse.
    #[default]
    Desktop,
    /// A gamepad.
    Gamepad,
    /// A touch screen.
    Touch,
}

/// A player action that can be bound to a button or a stick.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Actionlike,
    Reflect,
    Serialize,
    Deserialize,
)]
#[expect(missing_docs, reason = "the variant names are self-explanatory")]
pub enum Action {
    /// The movement stick's deflection, with y up the screen.
    #[actionlike(DualAxis)]
    Move,
    /// The aim stick's direction, with y up the screen.
    #[actionlike(DualAxis)]
    Aim,
    Up,
    Down,
    Left,
    Right,
    /// Repeats while held.
    Attack,
    /// Lasts while held.
    Block,
    Dodge,
    Skill1,
    Skill2,
    Skill3,
    Skill4,
    Skill5,
    Skill6,
    Skill7,
    Skill8,
    Skill9,
    NextWeapon,
    PreviousWeapon,
    Inspector,
    Character,
    /// Shows or hides the sandbox's panel.
    Sandbox,
    /// Pauses or resumes the sandbox.
    StopTime,
    /// Advances the paused sandbox.
    StepTime,
}

impl Action {
    /// The actions of the skill bar's slots, from left to right.
    pub const BAR: [Self; 10] = [
        Self::Attack,
        Self::Skill1,
        Self::Skill2,
        Self::Skill3,
        Self::Skill4,
        Self::Skill5,
        Self::Skill6,
        Self::Skill7,
        Self::Skill8,
        Self::Skill9,
    ];
}

/// The player-facing name, such as `Next weapon` or `Skill 1`.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        format!("{self:?}")
            .char_indices()
            .try_for_each(|(index, c)| match c {
                'A'..='Z' | '0'..='9' if index > 0 => write!(f, " {}", c.to_ascii_lowercase()),
                _ => write!(f, "{c}"),
            })
    }
}
