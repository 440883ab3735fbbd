use std::{fmt, str::FromStr};

use bevy::reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use serde::{Deserialize, Serialize};

/// An sRGB colour, written `"#rrggbb"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Reflect)]
#[serde(try_from = "String", into = "String")]
#[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Color(pub [u8; 3]);

impl Color {
    /// Creates a colour from `rgb`, written `0xrrggbb`.
    pub const fn from_hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::from_hex(0xffffff)
    }
}

impl FromStr for Color {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.strip_prefix('#')
            .filter(|digits| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_hexdigit()))
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .map(Self::from_hex)
            .ok_or_else(|| format!("invalid colour {text:?}; expected \"#rrggbb\""))
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn color_parses_any_case_and_formats_lowercase() {
        assert_eq!("#FF8000".parse(), Ok(Color([255, 128, 0])));
        assert_eq!(Color([255, 128, 0]).to_string(), "#ff8000");
    }

    #[test]
    fn parse_error_quotes_invalid_input() {
        for text in ["", "red", "ff8000", "#f80", "#+f8000", "#ff80000", "#ffééf"] {
            let error = text.parse::<Color>().unwrap_err();
            assert!(error.contains(&format!("{text:?}")), "{error}");
        }
    }
}
