//! A fight in a URL fragment: `level=NAME`, `ron=DATA` or `json=DATA`, and then `&seed=N`.
//!
//! Links are untrusted input, so every length is checked before decoding.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use miniz_oxide::{deflate, inflate};

/// The maximum length of a fragment, in characters.
const FRAGMENT_LIMIT: usize = 256 * 1024;
/// The maximum size of a decompressed level, in bytes.
const TEXT_LIMIT: usize = 1024 * 1024;

/// A fight to share.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Link {
    pub level: SharedLevel,
    /// Optional, for links that are typed by hand.
    pub seed: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum SharedLevel {
    /// The name of an embedded level.
    Embedded(String),
    /// The RON source of a level.
    Text(String),
    /// The JSON of a level that has no source, such as a duel.
    Json(String),
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum LinkError {
    #[error("the link is longer than {FRAGMENT_LIMIT} characters")]
    TooLong,
    #[error("the level is larger than {} KiB", TEXT_LIMIT / 1024)]
    TooLarge,
    #[error("its level data is corrupt or truncated; ask for the whole link")]
    Corrupt,
    #[error("`seed` must be an integer from 0 to {}", u64::MAX)]
    InvalidSeed,
    #[error("`level` must have 1 to 64 letters, digits, dashes or underscores")]
    InvalidName,
}

impl Link {
    /// Encodes the fragment, without its `#`. [`Link::parse`] accepts every result.
    pub fn to_fragment(&self) -> Result<String, LinkError> {
        let mut fragment = match &self.level {
            SharedLevel::Embedded(name) => format!("level={}", validate_name(name)?),
            SharedLevel::Text(text) => format!("ron={}", compress_text(text)?),
            SharedLevel::Json(json) => format!("json={}", compress_text(json)?),
        };
        fragment.extend(self.seed.map(|seed| format!("&seed={seed}")));
        check_length(&fragment)?;
        Ok(fragment)
    }

    /// Parses `fragment`, without its `#`. Returns `None` if it names no level.
    pub fn parse(fragment: &str) -> Result<Option<Self>, LinkError> {
        check_length(fragment)?;
        let fragment = decode_percent_escapes(fragment);
        // Programs that detect links often include the punctuation after one.
        let is_punctuation = |c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-');
        let value = |key: &str| {
            let mut pairs = fragment.split('&');
            let value = pairs.find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))?;
            Some(value.trim_end_matches(is_punctuation))
        };
        let level = match (value("ron"), value("json"), value("level")) {
            (Some(data), ..) => SharedLevel::Text(decompress_text(data)?),
            (_, Some(data), _) => SharedLevel::Json(decompress_text(data)?),
            (.., Some(name)) => SharedLevel::Embedded(validate_name(name)?.into()),
            _ => return Ok(None),
        };
        let seed = value("seed").map(|seed| seed.trim_end_matches(|c: char| !c.is_alphanumeric()));
        let seed = seed.map(str::parse).transpose();
        let seed = seed.map_err(|_| LinkError::InvalidSeed)?;
        Ok(Some(Self { level, seed }))
    }
}

/// Replaces each `%XX` with its byte. Browsers escape quotes and non-ASCII punctuation.
fn decode_percent_escapes(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let escape = part.split_at_checked(2);
        let decoded =
            escape.and_then(|(hex, rest)| Some((u8::from_str_radix(hex, 16).ok()?, rest)));
        let (byte, rest) = decoded.unwrap_or((b'%', part));
        bytes.push(byte);
        bytes.extend(rest.bytes());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn check_length(fragment: &str) -> Result<(), LinkError> {
    if fragment.len() > FRAGMENT_LIMIT {
        return Err(LinkError::TooLong);
    }
    Ok(())
}

fn validate_name(name: &str) -> Result<&str, LinkError> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    ((1..=64).contains(&name.len()) && name.bytes().all(is_plain))
        .then_some(name)
        .ok_or(LinkError::InvalidName)
}

fn compress_text(text: &str) -> Result<String, LinkError> {
    if text.len() > TEXT_LIMIT {
        return Err(LinkError::TooLarge);
    }
    // The zlib wrapper's checksum detects a corrupted link.
    let packed = deflate::compress_to_vec_zlib(text.as_bytes(), 9);
    Ok(BASE64_URL_SAFE_NO_PAD.encode(packed))
}

fn decompress_text(data: &str) -> Result<String, LinkError> {
    let packed = (BASE64_URL_SAFE_NO_PAD.decode(data)).map_err(|_| LinkError::Corrupt)?;
    let bytes = inflate::decompress_to_vec_zlib_with_limit(&packed, TEXT_LIMIT).map_err(
        |error| match error.status {
            inflate::TINFLStatus::HasMoreOutput => LinkError::TooLarge,
            _ => LinkError::Corrupt,
        },
    )?;
    String::from_utf8(bytes).map_err(|_| LinkError::Corrupt)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    const LEVEL: &str = "(name: \"Caña <b>&seed=1#\", waves: [(enemies: [\"imp\", \"imp\"])])\r\n";

    fn create_text_link(text: impl Into<String>) -> Link {
        Link {
            level: SharedLevel::Text(text.into()),
            seed: Some(u64::MAX),
        }
    }

    #[test]
    fn links_round_trip_without_escaping() {
        let embedded = Link {
            level: SharedLevel::Embedded("first_fight".into()),
            seed: Some(7),
        };
        assert_eq!(embedded.to_fragment().unwrap(), "level=first_fight&seed=7");
        let largest = create_text_link(" ".repeat(TEXT_LIMIT));
        for link in [embedded, create_text_link(LEVEL), largest] {
            let fragment = link.to_fragment().unwrap();
            let is_safe = |c: char| c.is_ascii_alphanumeric() || "_-=&".contains(c);
            assert!(fragment.chars().all(is_safe));
            assert_eq!(Link::parse(&fragment), Ok(Some(link)));
        }
    }

    #[test]
    fn trailing_punctuation_is_ignored() {
        for level in [
            SharedLevel::Embedded("first_fight".into()),
            create_text_link(LEVEL).level,
        ] {
            for seed in [None, Some(7)] {
                let link = Link {
                    level: level.clone(),
                    seed,
                };
                for suffix in ". , ). ?! ... ** %22. %3E %E3%80%82 » %".split(' ') {
                    let fragment = link.to_fragment().unwrap() + suffix;
                    assert_eq!(Link::parse(&fragment), Ok(Some(link.clone())), "{fragment}");
                }
            }
        }
        assert_eq!(Link::parse("level=a&seed=1.5"), Err(LinkError::InvalidSeed));
    }

    #[test]
    fn unrelated_fragments_are_ignored() {
        for fragment in ["", "top", "seed=3", "levels=3"] {
            assert_eq!(Link::parse(fragment), Ok(None));
        }
    }

    #[test]
    fn invalid_fragments_return_specific_errors() {
        let packed = |bytes: &[u8]| {
            let packed = deflate::compress_to_vec_zlib(bytes, 1);
            format!("ron={}", BASE64_URL_SAFE_NO_PAD.encode(packed))
        };
        for (fragment, error) in [
            ("level=a&seed=-1".into(), LinkError::InvalidSeed),
            (
                "level=a&seed=18446744073709551616".into(),
                LinkError::InvalidSeed,
            ),
            ("level=../secret".into(), LinkError::InvalidName),
            ("level=".into(), LinkError::InvalidName),
            ("ron=".into(), LinkError::Corrupt),
            (packed(&[0xff, 0xfe]), LinkError::Corrupt),
            (packed(&vec![b' '; TEXT_LIMIT + 1]), LinkError::TooLarge),
            (packed(&vec![b' '; 3 * TEXT_LIMIT]), LinkError::TooLarge),
            ("a".repeat(FRAGMENT_LIMIT + 1), LinkError::TooLong),
        ] {
            assert_eq!(Link::parse(&fragment), Err(error), "{fragment:.40}");
        }
    }

    #[test]
    fn encoder_rejects_oversized_level() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let noise: String = (0..480_000).map(|_| rng.random_range('a'..='z')).collect();
        let incompressible = create_text_link(noise);
        assert_eq!(incompressible.to_fragment(), Err(LinkError::TooLong));
        let huge = create_text_link(" ".repeat(TEXT_LIMIT + 1));
        assert_eq!(huge.to_fragment(), Err(LinkError::TooLarge));
    }

    #[test]
    fn corrupted_link_never_decodes_to_different_level() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
        let original = Vec::from_iter(create_text_link(LEVEL).to_fragment().unwrap().chars());
        let mut rejected_count = 0;
        for _ in 0..5000 {
            let mut corrupted = original.clone();
            let index = rng.random_range(0..original.len());
            match rng.random_range(0..4) {
                0 => corrupted.truncate(index),
                1 => _ = corrupted.remove(index),
                2 => corrupted[index] = rng.random_range('-'..='z'),
                _ => corrupted.insert(index, rng.random_range(' '..='ÿ')),
            }
            match Link::parse(&String::from_iter(corrupted)) {
                Ok(Some(link)) => assert_eq!(link.level, create_text_link(LEVEL).level),
                Ok(None) => {}
                Err(_) => rejected_count += 1,
            }
        }
        assert!(rejected_count > 3000);
    }
}
