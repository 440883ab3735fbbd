//! Conversion of dropped files and links to fights, and of fights to links.

use std::{fmt::Display, path::Path};

use super::link::{Link, LinkError, SharedLevel};
use crate::{
    arena::{Origin, StartFight},
    content::{
        Diagnostic, Diagnostics, Level, LevelFile, LoadedLevel,
        document::{NoFiles, read_text},
    },
    encounter::Replay,
};

/// The file name in the diagnostics of a link's level.
const LINKED_FILE: &str = "shared_level.ron";

/// A fight from a file or a link.
pub(super) struct ImportedFight {
    pub fight: StartFight,
    /// The level's RON source, if it had one.
    pub text: Option<String>,
    pub warnings: Diagnostics,
}

fn create_open_error(subject: &str, cause: impl Display) -> Diagnostics {
    Diagnostic::error(format!("cannot open {subject}: {cause}")).into()
}

fn has_extension(name: &str, extension: &str) -> bool {
    (Path::new(name).extension()).is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}

/// Returns whether `name` has the extension of a level file.
pub(super) fn is_level_file(name: &str) -> bool {
    has_extension(name, "ron")
}

fn require_content<'a>(name: &str, content: Option<&'a [u8]>) -> Result<&'a [u8], Diagnostics> {
    content.ok_or_else(|| create_open_error(name, "it is a directory, or it cannot be read"))
}

/// Decodes the text of a level file, without parsing it.
pub(super) fn read_level_text(name: &str, content: Option<&[u8]>) -> Result<String, Diagnostics> {
    read_text(require_content(name, content)?).map_err(|error| create_open_error(name, error))
}

/// Imports a level or replay file. `content` is `None` if the browser could not read it.
pub(super) fn from_file(name: &str, content: Option<&[u8]>) -> Result<ImportedFight, Diagnostics> {
    if is_level_file(name) {
        return from_text(name, read_level_text(name, content)?);
    }
    let content = require_content(name, content)?;
    if has_extension(name, Replay::EXTENSION) {
        let replay = Replay::from_bytes(content).map_err(|e| create_open_error(name, e))?;
        Ok(wrap_fight(StartFight::from_replay(&replay)))
    } else {
        let cause = "it is not a .ron level or a .replay file";
        Err(create_open_error(name, cause))
    }
}

/// Imports the fight in a URL `fragment`, or returns `None` if it names no level.
pub(super) fn from_link(fragment: &str) -> Result<Option<ImportedFight>, Diagnostics> {
    let Some(link) = Link::parse(fragment).map_err(|e| create_open_error("the link", e))? else {
        return Ok(None);
    };
    let mut imported = match link.level {
        SharedLevel::Text(text) => from_text(LINKED_FILE, text)?,
        SharedLevel::Embedded(name) => {
            let level = Level::embedded(&name)?;
            wrap_fight(StartFight::new(level, Origin::Embedded(name)))
        }
        SharedLevel::Json(json) => {
            let level: Level =
                serde_json::from_str(&json).map_err(|e| create_open_error("the link", e))?;
            level.validate_level()?;
            wrap_fight(StartFight::new(level, Origin::Shared))
        }
    };
    imported.fight.seed = link.seed;
    Ok(Some(imported))
}

/// Imports the fight in pasted `text`: a link, or a code (a link's fragment).
pub(super) fn from_code(text: &str) -> Result<ImportedFight, Diagnostics> {
    // Mail programs wrap long lines.
    let text = text.replace(char::is_whitespace, "");
    let (_, fragment) = text.split_once('#').unwrap_or(("", &text));
    let cause = "it must start with `level=`, `ron=` or `json=`";
    from_link(fragment.trim_start_matches(|c: char| !c.is_alphanumeric()))?
        .ok_or_else(|| create_open_error("the code", cause))
}

/// Returns the shortest fragment that reproduces `level`. `text` may be its RON source.
///
/// A chapter is shared by name, so it has its baseline loadout instead of the sender's.
pub(super) fn to_link(
    level: &Level,
    seed: u64,
    origin: &Origin,
    text: Option<&str>,
) -> Result<String, LinkError> {
    let gives_level = |text: &&str| {
        Level::from_ron(text).is_ok_and(|read| {
            // A level without a name takes its file name.
            let name = level.name.clone();
            Level { name, ..read } == *level
        })
    };
    let level = match (origin, text.filter(gives_level)) {
        (Origin::Chapter(name), _) => SharedLevel::Embedded((*name).into()),
        (Origin::Embedded(name), _) if Level::embedded(name).is_ok_and(|read| read == *level) => {
            SharedLevel::Embedded(name.clone())
        }
        (_, Some(text)) => SharedLevel::Text(text.into()),
        _ => SharedLevel::Json(serde_json::to_string(level).expect("`Level` serializes")),
    };
    let seed = Some(seed);
    Link { level, seed }.to_fragment()
}

fn from_text(name: &str, text: String) -> Result<ImportedFight, Diagnostics> {
    let LoadedLevel { level, warnings } = LevelFile::from_text(name, &text, &NoFiles).load()?;
    Ok(ImportedFight {
        fight: StartFight::new(level, Origin::Shared),
        text: Some(text),
        warnings,
    })
}

fn wrap_fight(fight: StartFight) -> ImportedFight {
    ImportedFight {
        fight,
        text: None,
        warnings: Diagnostics::default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "(name: \"Caña\", waves: [(spawns: [(who: \"rat\", count: 3)])])";

    fn get_error_message<T>(result: Result<T, Diagnostics>) -> String {
        result.err().expect("expected an error").to_string()
    }

    fn open_link(fragment: &str) -> (Level, Option<u64>) {
        let fight = from_link(fragment).unwrap().unwrap().fight;
        (fight.scenario.level.clone(), fight.seed)
    }

    #[test]
    fn embedded_levels_round_trip_by_name_and_value() {
        for name in Level::embedded_names() {
            let mut level = Level::embedded(name).unwrap();
            let origin = Origin::Embedded(name.into());
            let by_name = to_link(&level, 9, &origin, None).unwrap();
            assert_eq!(by_name, format!("level={name}&seed=9"));
            assert_eq!(open_link(&by_name), (level.clone(), Some(9)));

            level.time_limit += 0.1;
            let by_value = to_link(&level, 9, &origin, Some(TEXT)).unwrap();
            assert_eq!(open_link(&by_value), (level, Some(9)));
        }
    }

    #[test]
    fn version_0_1_links_are_accepted() {
        let links = include_str!("../../../tests/fixtures/v1/links.txt");
        let opened: Vec<_> = links.lines().map(open_link).collect();
        let [by_name, by_text, by_value] = opened.try_into().unwrap();
        assert_eq!(by_name, (Level::embedded("first_fight").unwrap(), Some(7)));

        let (level, seed) = by_text;
        assert_eq!((&*level.name, seed), ("Caña", Some(u64::MAX)));
        assert_eq!((level.hero.level, level.waves[0].spawns[0].count), (12, 3));

        let (level, seed) = by_value;
        assert_eq!((&*level.name, seed), ("Elf against Slayer", Some(42)));
        assert!(level.rules.mu.monsters_bypass_shield);
        let hero = level.hero.character.unwrap();
        assert_eq!((&*hero.class.name, hero.level), ("Elf", 300));
        let opponent = level.waves[0].spawns[0].who.character.as_ref().unwrap();
        assert_eq!((&*opponent.class.name, opponent.resonance), ("Slayer", 7));
    }

    #[test]
    fn dropped_level_is_encoded_as_text() {
        let text_with_bom = format!("\u{feff}{TEXT}\r\n");
        let imported = from_file("RATS.RON", Some(text_with_bom.as_bytes())).unwrap();
        assert!(imported.warnings.is_empty());
        let level = &imported.fight.scenario.level;
        let fragment = to_link(level, 1, &Origin::Shared, imported.text.as_deref()).unwrap();
        assert!(fragment.len() < 150);
        assert_eq!(open_link(&fragment).0, Level::from_ron(TEXT).unwrap());
    }

    #[test]
    fn pasted_code_or_url_is_parsed() {
        for text in [
            "level=first_fight&seed=7",
            " \"level=first_\r\nfight&seed=7\". ",
            "https://example.org/upload/1/index.html#level=first_fight&seed=7",
        ] {
            let fight = from_code(text).unwrap().fight;
            assert_eq!(fight.origin, Origin::Embedded("first_fight".into()));
            assert_eq!(fight.seed, Some(7));
        }
        assert!(get_error_message(from_code("hello")).contains("must start with"));
    }

    #[test]
    fn invalid_file_is_rejected_with_cause() {
        let huge = vec![b' '; 5 << 20];
        for (name, content, cause) in [
            ("a.ron", Some(&b"(\n  wavs: [])"[..]), "a.ron:2:3"),
            ("a.ron", Some(b"(name: \"Ca\xf1a\")"), "not UTF-8"),
            ("a.ron", Some(&huge), "limit of 4 MiB"),
            ("a.replay", Some(b"{\"version\": 1"), "invalid replay JSON"),
            ("a.png", Some(b""), "not a .ron level"),
            ("levels", None, "directory"),
        ] {
            let message = get_error_message(from_file(name, content));
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn invalid_level_in_link_is_rejected() {
        let link = |level| Link { level, seed: None }.to_fragment().unwrap();
        let json = |text: &str| link(SharedLevel::Json(text.into()));
        for (fragment, cause) in [
            ("level=first_fihgt".into(), "first_fight"),
            (json(r#"{"time_limit": 1e30}"#), "time_limit"),
            (json(r#"{"arena": {"half_size": [-1, 0]}}"#), "half_size"),
            (json(r#"{"waves": [{"spawns": [{"count": 4e9}]}]}"#), "link"),
            (
                json(r#"{"waves": [{"spawns": [{"count": 4000000000}]}]}"#),
                "count",
            ),
            (json(&"[".repeat(100_000)), "link"),
            (link(SharedLevel::Text("[".repeat(100_000))), "deep"),
        ] {
            let message = get_error_message(from_link(&fragment));
            assert!(message.contains(cause), "{message}");
        }
    }
}
