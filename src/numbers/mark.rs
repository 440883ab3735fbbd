//! The icons that precede an amount.

use bevy::prelude::*;

/// An icon before a number's amount. Set it in [`NumberStyle::mark`](super::NumberStyle::mark).
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// A five-pointed star.
    Star,
    /// A lightning bolt.
    Bolt,
    /// A knight's shield.
    Shield,
    /// Two crossed swords.
    Swords,
    /// A hollow hexagon.
    Hexagon,
    /// An arrow that turns back.
    Return,
    /// An arrow stopped by a bar.
    Ceiling,
    /// A drop of liquid.
    Drop,
    /// A healer's cross.
    Cross,
}

impl Mark {
    pub(super) const ALL: [Self; 9] = [
        Self::Star,
        Self::Bolt,
        Self::Shield,
        Self::Swords,
        Self::Hexagon,
        Self::Return,
        Self::Ceiling,
        Self::Drop,
        Self::Cross,
    ];

    /// Returns closed polygons with coordinates from 0 to 100, y upwards. A hole has the opposite
    /// winding.
    #[rustfmt::skip]
    pub(super) fn get_outlines(self) -> &'static [&'static [(u8, u8)]] {
        match self {
            Self::Star => &[&[
                (50, 100), (65, 67), (100, 62), (74, 38), (81, 2), (50, 20), (19, 2), (26, 38),
                (0, 62), (35, 67),
            ]],
            Self::Bolt => &[&[(30, 100), (72, 100), (52, 63), (78, 63), (14, 0), (30, 42), (2, 42)]],
            Self::Shield => &[&[
                (43, 100), (64, 90), (86, 87), (85, 48), (77, 28), (63, 12), (43, 0), (23, 12),
                (9, 28), (1, 48), (0, 87), (22, 90),
            ]],
            Self::Swords => &[
                &[
                    (100, 100), (97, 81), (38, 22), (47, 13), (39, 5), (28, 16), (12, 0), (0, 12),
                    (16, 28), (5, 39), (13, 47), (22, 38), (81, 97),
                ],
                &[
                    (19, 97), (78, 38), (87, 47), (95, 39), (84, 28), (100, 12), (88, 0), (72, 16),
                    (61, 5), (53, 13), (62, 22), (3, 81), (0, 100),
                ],
            ],
            Self::Hexagon => &[
                &[(44, 100), (88, 75), (88, 25), (44, 0), (0, 25), (0, 75)],
                &[(44, 76), (21, 63), (21, 37), (44, 24), (67, 37), (67, 63)],
            ],
            Self::Return => &[&[
                (0, 66), (40, 100), (40, 78), (70, 78), (90, 68), (100, 50), (100, 30), (90, 12),
                (70, 2), (28, 2), (28, 24), (66, 24), (77, 32), (77, 47), (66, 55), (40, 55),
                (40, 33),
            ]],
            Self::Ceiling => &[
                &[(0, 100), (90, 100), (90, 80), (0, 80)],
                &[(45, 76), (86, 32), (60, 32), (60, 0), (30, 0), (30, 32), (4, 32)],
            ],
            Self::Drop => &[&[
                (36, 100), (52, 74), (67, 51), (72, 33), (67, 16), (54, 4), (36, 0), (18, 4),
                (5, 16), (0, 33), (5, 51), (20, 74),
            ]],
            Self::Cross => &[&[
                (28, 93), (58, 93), (58, 65), (86, 65), (86, 35), (58, 35), (58, 7), (28, 7),
                (28, 35), (0, 35), (0, 65), (28, 65),
            ]],
        }
    }
}
