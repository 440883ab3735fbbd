//! The languages that reports are answered in, and the terms that several answers share.

use serde::{Deserialize, Serialize};

use crate::content::class::{Buffs, StatPoints};

/// A language that the built-in reader understands, and that a report is answered in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    /// English, which is also the fallback for any other language.
    #[default]
    #[serde(rename = "en")]
    English,
    /// Spanish.
    #[serde(rename = "es")]
    Spanish,
    /// Portuguese.
    #[serde(rename = "pt")]
    Portuguese,
}

/// Formats the English, Spanish or Portuguese literal, as `format!` does, according to `$language`.
macro_rules! localize {
    ($language:expr, $english:literal, $spanish:literal, $portuguese:literal $(,)?) => {
        match $language {
            $crate::balance::Language::English => ::std::fmt::format(format_args!($english)),
            $crate::balance::Language::Spanish => ::std::fmt::format(format_args!($spanish)),
            $crate::balance::Language::Portuguese => ::std::fmt::format(format_args!($portuguese)),
        }
    };
}
pub(crate) use localize;

impl Language {
    pub(super) const ALL: [Self; 3] = [Self::English, Self::Spanish, Self::Portuguese];

    /// Selects from the English, Spanish and Portuguese `texts`.
    pub(crate) fn select_text(self, texts: [&str; 3]) -> &str {
        texts[self as usize]
    }

    pub(super) fn describe_level(self, level: u32) -> String {
        localize!(self, "level {level}", "nivel {level}", "nível {level}")
    }

    pub(super) fn describe_buffs(self, buffs: Buffs) -> &'static str {
        self.select_text(match buffs {
            Buffs::Unbuffed => ["no buffs", "sin buffs", "sem buffs"],
            Buffs::Own => ["own buffs", "buffs propios", "buffs próprios"],
            Buffs::Party => ["party buffs", "buffs de party", "buffs de party"],
        })
    }

    pub(super) fn describe_pack(self) -> String {
        localize!(self, "five monsters", "cinco monstruos", "cinco monstros")
    }

    /// Translates the English `name` of a stat. An unknown `name` is returned unchanged.
    pub(super) fn translate_stat(self, name: &str) -> &str {
        let [strength, agility, vitality, energy, command] = StatPoints::NAMES;
        let names = [
            [strength, "Fuerza", "Força"],
            [agility, "Agilidad", "Agilidade"],
            [vitality, "Vitalidad", "Vitalidade"],
            [energy, "Energía", "Energia"],
            [command, "Comando", "Comando"],
            ["Life", "Vida", "Vida"],
            ["Defense", "Defensa", "Defesa"],
            ["Resonance", "Resonancia", "Ressonância"],
        ];
        let found = names.into_iter().find(|texts| texts[0] == name);
        found.map_or(name, |texts| self.select_text(texts))
    }
}
