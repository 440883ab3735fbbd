//! Text layout: converts an amount and a style to glyphs.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{
    NumberStyle,
    atlas::{Atlas, Glyph},
};

/// The font size of the affinity word and the merged-hit count, as a fraction of the amount's.
const ANNOTATION_SIZE: f32 = 0.62;

/// Formats `amount` as floating numbers show it: abbreviated, and never rounded to zero.
///
/// ```
/// # use bevy_fray::numbers::format_amount;
/// let shown = [0.514, 23.33, 1234.4, 56_789.0, 1e8].map(format_amount);
/// assert_eq!(shown, ["0.51", "23.3", "1234", "56.8k", "100M"]);
/// ```
pub fn format_amount(amount: f64) -> String {
    let rounded = |value: f64, decimals: i32| {
        let shift = 10f64.powi(decimals);
        (value * shift).round() / shift
    };
    match amount {
        ..=0.0 => "0".into(),
        ..0.005 => "<0.01".into(),
        ..1.0 => rounded(amount, 2).to_string(),
        ..100.0 => rounded(amount, 1).to_string(),
        ..9999.5 => rounded(amount, 0).to_string(),
        _ => {
            for (unit, letter) in [(1e3, 'k'), (1e6, 'M'), (1e9, 'B'), (1e12, 'T')] {
                let units = amount / unit;
                if units < 999.5 {
                    let decimals = i32::from(units < 100.0) + i32::from(units < 10.0);
                    return format!("{}{letter}", rounded(units, decimals));
                }
            }
            format!("{amount:.1e}")
        }
    }
}

/// A row of glyphs centred on the origin, in logical pixels with y downwards.
#[derive(Clone, Debug, Default)]
pub(super) struct Label {
    /// The bounds and the UV rectangle of each glyph.
    pub glyphs: SmallVec<[(Rect, Rect); 6]>,
    pub size: Vec2,
}

impl Label {
    /// Lays out the text for `hits` merged hits that sum to `amount`. The affinity `word`, if not
    /// empty, follows the amount, or replaces an amount of zero.
    pub fn new(atlas: &Atlas, style: &NumberStyle, amount: f64, hits: u32, word: &str) -> Self {
        let mut label = Self::default();
        if let Some(mark) = style.mark {
            label.push(atlas.get_mark(mark), style.size);
        }
        let zero = if word.is_empty() { &*style.zero } else { word };
        if amount == 0.0 && !zero.is_empty() {
            label.push_text(atlas, zero, style.size);
        } else {
            label.push_text(atlas, &format_amount(amount), style.size);
            label.push_text(atlas, &style.suffix, style.size);
            if !word.is_empty() {
                label.push_text(atlas, &format!(" {word}"), style.size * ANNOTATION_SIZE);
            }
        }
        if hits > 1 {
            label.push_text(atlas, &format!(" ({hits})"), style.size * ANNOTATION_SIZE);
        }
        // Outlined digits fill about 80% of the line height.
        label.size.y = 0.8 * style.size;
        for (bounds, _) in &mut label.glyphs {
            bounds.min.x -= label.size.x / 2.0;
            bounds.max.x -= label.size.x / 2.0;
        }
        label
    }

    fn push_text(&mut self, atlas: &Atlas, text: &str, size: f32) {
        for character in text.chars() {
            self.push(atlas.get_character(character), size);
        }
    }

    fn push(&mut self, glyph: Glyph, size: f32) {
        if !glyph.bounds.is_empty() {
            let pen = Vec2::new(self.size.x, 0.0);
            let bounds = Rect {
                min: pen + glyph.bounds.min * size,
                max: pen + glyph.bounds.max * size,
            };
            self.glyphs.push((bounds, glyph.uv));
        }
        self.size.x += glyph.advance * size;
    }
}

#[cfg(test)]
mod tests {
    use super::format_amount;

    #[test]
    fn amounts_are_abbreviated_and_never_round_to_zero() {
        for (amount, expected) in [
            (0.0, "0"),
            (0.0001, "<0.01"),
            (0.514, "0.51"),
            (0.999, "1"),
            (7.8, "7.8"),
            (23.333, "23.3"),
            (42.0, "42"),
            (99.96, "100"),
            (117.4, "117"),
            (9999.4, "9999"),
            (9999.5, "10k"),
            (12_345.0, "12.3k"),
            (999_499.0, "999k"),
            (999_500.0, "1M"),
            (1_234_567.0, "1.23M"),
            (2.5e9, "2.5B"),
            (7e14, "700T"),
            (f64::MAX, "1.8e308"),
        ] {
            assert_eq!(format_amount(amount), expected);
        }
    }
}
