//! Input validation and rate limiting of reports.

use jiff::{SignedDuration, Timestamp};
use unicode_normalization::UnicodeNormalization;

use super::ReadBy;
use crate::balance::{Language, localize};

/// The maximum length of a report, in characters.
pub const MAX_CHARACTERS: usize = 600;
/// The maximum length of an account name, in characters.
pub const MAX_ACCOUNT_CHARACTERS: usize = 64;
/// The account of the arena's player, and of `fray report` unless it names another.
pub const DEFAULT_ACCOUNT: &str = "player";
/// The minimum interval between two reports of one account.
pub const REPORT_INTERVAL: SignedDuration = SignedDuration::from_hours(6);

/// The reason why a report was rejected. A rejected report does not count toward the rate limit.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// The text is empty.
    Empty,
    /// The text has this many characters, which exceeds [`MAX_CHARACTERS`].
    TooLong(usize),
    /// The account name is empty or longer than [`MAX_ACCOUNT_CHARACTERS`].
    BadAccount,
    /// The attached character is of this class, which the lab does not have.
    UnknownClass(String),
    /// The account is rate-limited for this remaining duration.
    TooSoon(SignedDuration),
    /// This reader found no complaint about balance in the text.
    NotAboutBalance(ReadBy),
    /// The text says that the writer plays another class than the attached character's.
    ClassMismatch {
        /// The name of the class in the text.
        written: String,
        /// The name of the attached character's class.
        attached: String,
    },
}

impl Refusal {
    /// Formats the reason in `language`: see [`detect_language`](super::detect_language).
    pub fn format_description(&self, language: Language) -> String {
        match self {
            Self::Empty => localize!(
                language,
                "the report is empty; say what happens, and against whom",
                "el reporte está vacío; cuenta qué pasa, y contra quién",
                "o relato está vazio; conte o que acontece, e contra quem",
            ),
            Self::TooLong(length) => localize!(
                language,
                "the report has {length} characters, and the limit is {MAX_CHARACTERS}",
                "el reporte tiene {length} caracteres, y el límite es {MAX_CHARACTERS}",
                "o relato tem {length} caracteres, e o limite é {MAX_CHARACTERS}",
            ),
            Self::BadAccount => localize!(
                language,
                "an account's name must have 1 to {MAX_ACCOUNT_CHARACTERS} characters",
                "el nombre de una cuenta debe tener de 1 a {MAX_ACCOUNT_CHARACTERS} caracteres",
                "o nome de uma conta deve ter de 1 a {MAX_ACCOUNT_CHARACTERS} caracteres",
            ),
            Self::UnknownClass(class) => localize!(
                language,
                "the class `{class}` is not among those that are balanced",
                "la clase `{class}` no está entre las que se balancean",
                "a classe `{class}` não está entre as que são balanceadas",
            ),
            Self::TooSoon(wait) => {
                let wait = format_duration(*wait);
                localize!(
                    language,
                    "an account may send one report every 6 hours; try again in {wait}",
                    "una cuenta puede enviar un reporte cada 6 horas; vuelve a intentarlo en {wait}",
                    "uma conta pode enviar um relato a cada 6 horas; tente de novo em {wait}",
                )
            }
            Self::NotAboutBalance(_) => localize!(
                language,
                "this is not about balance, as far as the reader can tell; which class is too weak or too strong, and against whom?",
                "el reporte no parece tratar del balance; ¿qué clase es demasiado débil o fuerte, y contra quién?",
                "o relato não parece tratar do balanceamento; qual classe está fraca ou forte demais, e contra quem?",
            ),
            Self::ClassMismatch { written, attached } => localize!(
                language,
                "the text says that your class is {written}, but the attached character's is {attached}; change one of them",
                "el texto dice que tu clase es {written}, pero la del personaje adjunto es {attached}; cambia uno de los dos",
                "o texto diz que a sua classe é {written}, mas a do personagem anexado é {attached}; mude um dos dois",
            ),
        }
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.format_description(Language::English))
    }
}

impl std::error::Error for Refusal {}

fn format_duration(wait: SignedDuration) -> String {
    let minutes = wait.as_secs().unsigned_abs().div_ceil(60).max(1);
    format!("{} h {:02} min", minutes / 60, minutes % 60)
}

/// Counts the characters of `text` in Unicode NFC, so that a letter and its combining accent are
/// one. Surrounding whitespace and the `\r` of `\r\n` do not count.
pub fn count_characters(text: &str) -> usize {
    normalize_text(text).nfc().count()
}

/// Trims `text` and replaces control characters, which could inject terminal escape sequences.
fn normalize_text(text: &str) -> String {
    let shown = |c: char| if c.is_control() && c != '\n' { ' ' } else { c };
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    text.chars().map(shown).collect::<String>().trim().into()
}

/// Returns `text` normalized for storage, or an error if it is empty or too long.
pub fn validate_text(text: &str) -> Result<String, Refusal> {
    match count_characters(text) {
        0 => Err(Refusal::Empty),
        1..=MAX_CHARACTERS => Ok(normalize_text(text)),
        length => Err(Refusal::TooLong(length)),
    }
}

/// Returns `account` normalized for storage: `Ana` and `ana ` are one account.
pub fn validate_account(account: &str) -> Result<String, Refusal> {
    let account = normalize_text(account).replace('\n', " ").to_lowercase();
    let fits = (1..=MAX_ACCOUNT_CHARACTERS).contains(&account.chars().count());
    fits.then_some(account).ok_or(Refusal::BadAccount)
}

/// Fails if less than [`REPORT_INTERVAL`] lies between the `last` report and `now`.
pub fn check_interval(last: Option<Timestamp>, now: Timestamp) -> Result<(), Refusal> {
    match last.map(|last| REPORT_INTERVAL - now.duration_since(last)) {
        Some(wait) if wait.is_positive() => Err(Refusal::TooSoon(wait)),
        _ => Ok(()),
    }
}
