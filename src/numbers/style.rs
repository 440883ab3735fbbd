//! The appearance of each kind of number.

use std::{
    borrow::Cow,
    ops::{Index, IndexMut},
};

use bevy::prelude::*;

use super::{Mark, Motion, NumberKind};

/// The appearance of one [`NumberKind`]: a mark, the amount, then a suffix.
///
/// Text can use ASCII and the capitals of Latin-1. Any other character shows as `?`.
#[derive(Reflect, Clone, Debug, PartialEq)]
pub struct NumberStyle {
    /// The fill colour, inside the black outline.
    pub color: Color,
    /// The height of a line of text, in logical pixels.
    pub size: f32,
    /// An icon before the amount.
    pub mark: Option<Mark>,
    /// Text after the amount.
    pub suffix: Cow<'static, str>,
    /// Text that replaces an amount of zero and its suffix. If empty, zero is shown as `0`.
    pub zero: Cow<'static, str>,
    /// The animation that the number plays as it rises.
    pub motion: Motion,
}

/// The [`NumberStyle`] of every [`NumberKind`]. The defaults are distinguishable without colour.
///
/// ```
/// # use bevy_fray::numbers::{NumberKind, NumberStyles};
/// let mut styles = NumberStyles::default();
/// styles[NumberKind::Miss].zero = "FALLO".into();
/// ```
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Default)]
pub struct NumberStyles([NumberStyle; NumberKind::ALL.len()]);

impl Default for NumberStyles {
    fn default() -> Self {
        Self(NumberKind::ALL.map(create_default_style))
    }
}

impl Index<NumberKind> for NumberStyles {
    type Output = NumberStyle;

    fn index(&self, kind: NumberKind) -> &NumberStyle {
        &self.0[kind as usize]
    }
}

impl IndexMut<NumberKind> for NumberStyles {
    fn index_mut(&mut self, kind: NumberKind) -> &mut NumberStyle {
        &mut self.0[kind as usize]
    }
}

#[rustfmt::skip]
fn create_default_style(kind: NumberKind) -> NumberStyle {
    use {Mark::*, Motion::*, NumberKind as Kind};
    let (rgb, size, mark, suffix, zero, motion) = match kind {
        Kind::Miss           => (0xc3c7d1, 22.0, None,          "",     "MISS",     Sway),
        Kind::Normal         => (0xffffff, 27.0, None,          "",     "",         Steady),
        Kind::Critical       => (0xffd23e, 35.0, None,          "!",    "",         Punch),
        Kind::Excellent      => (0x5dffb0, 39.0, Some(Star),    "!!",   "",         Punch),
        Kind::IgnoredDefense => (0x54ecff, 32.0, Some(Bolt),    "",     "",         Shake),
        Kind::Double         => (0xff9d3b, 35.0, None,          " ×2",  "",         Pulse),
        Kind::Blocked        => (0xb7c9e2, 24.0, Some(Shield),  "",     "BLOCK",    Shake),
        Kind::Parried        => (0xf0e2b6, 24.0, Some(Swords),  "",     "PARRY",    Flip),
        Kind::Negated        => (0xd9f3ff, 23.0, None,          "",     "NEGATED",  Flip),
        Kind::Saved          => (0xfff3a8, 30.0, Some(Cross),   "",     "SAVED!",   Punch),
        Kind::Throttled      => (0xffb0a0, 22.0, None,          "",     "TOO FAST", Shake),
        Kind::Shield         => (0x6fb1ff, 23.0, Some(Hexagon), " SD",  "",         Steady),
        Kind::Reflected      => (0xff86e1, 25.0, Some(Return),  "",     "",         Flip),
        Kind::Capped         => (0xff6b5e, 33.0, Some(Ceiling), " CAP", "",         Shake),
        Kind::Poison         => (0xc58bff, 22.0, Some(Drop),    "",     "",         Sway),
        Kind::Heal           => (0x7cf05a, 26.0, Some(Cross),   "",     "",         Steady),
    };
    let [_, red, green, blue] = u32::to_be_bytes(rgb);
    let color = Color::srgb_u8(red, green, blue);
    NumberStyle { color, size, mark, suffix: suffix.into(), zero: zero.into(), motion }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn default_styles_differ_without_colour_or_motion() {
        let styles = NumberStyles::default();
        let appearances: HashSet<_> = (styles.0.iter())
            .map(|style| (style.mark, &style.suffix, &style.zero))
            .collect();
        assert_eq!(appearances.len(), 16);
    }
}
