use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use super::Color;

/// How an ability, a projectile or an effect looks and sounds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Visual {
    /// Selects the particles, the projectile and the sound.
    pub style: VisualStyle,
    /// Replaces the style's default colour.
    pub color: Option<Color>,
    /// The name of the icon on the skill bar. Empty means the style's default.
    pub icon: String,
}

impl Visual {
    /// Returns `color`, or else the style's default colour.
    pub fn resolve_color(&self) -> Color {
        self.color.unwrap_or(self.style.get_default_color())
    }
}

impl From<VisualStyle> for Visual {
    fn from(style: VisualStyle) -> Self {
        Self {
            style,
            ..Self::default()
        }
    }
}

/// A family of particles, projectiles and sounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Reflect)]
pub enum VisualStyle {
    /// Steel: arcs and sparks.
    #[default]
    Slash,
    /// Flames and embers.
    Fire,
    /// Shards that burst from the ground.
    Ice,
    /// Forked bolts.
    Lightning,
    /// Bubbling fumes.
    Poison,
    /// Rising rays of light.
    Holy,
    /// Dark smoke.
    Shadow,
    /// Rocks and dust.
    Earth,
    /// Spinning motes.
    Arcane,
    /// A long feathered shaft.
    Arrow,
    /// A short crossbow bolt.
    Bolt,
    /// A tracer.
    Bullet,
}

impl VisualStyle {
    /// Returns the colour of a [`Visual`] of this style that sets no `color`.
    pub fn get_default_color(self) -> Color {
        Color::from_hex(match self {
            Self::Slash => 0xdfeaff,
            Self::Fire => 0xff7a1e,
            Self::Ice => 0x7fdcff,
            Self::Lightning => 0x9db8ff,
            Self::Poison => 0x86e03a,
            Self::Holy => 0xffe27a,
            Self::Shadow => 0x9a4dff,
            Self::Earth => 0xc9965a,
            Self::Arcane => 0xe06bff,
            Self::Arrow | Self::Bolt => 0xf2e6c8,
            Self::Bullet => 0xffd060,
        })
    }
}
