//! Lookup of the phrases of a message in the word lists, and language detection.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use serde::Deserialize;

use super::tokenizer::{STOP, split_words};
use super::{Choices, NamedChoice};
use crate::balance::Language;

/// The phrases of each cue, for each of [`Language::ALL`].
static WORD_LISTS: LazyLock<[BTreeMap<Cue, String>; 3]> = LazyLock::new(|| {
    [
        include_str!("../../../assets/reader/en.ron"),
        include_str!("../../../assets/reader/es.ron"),
        include_str!("../../../assets/reader/pt.ron"),
    ]
    .map(|text| ron::from_str(text).expect("the embedded word lists must be valid RON"))
});
const MAX_PHRASE_WORDS: usize = 5;

/// The meaning of a phrase. The files in `assets/reader` list the phrases of all but the last five.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(super) enum Cue {
    /// The next class is the writer's.
    Mine,
    /// The class before is the writer's.
    MineAfter,
    /// The next class is the opponent.
    Against,
    /// The class before is the opponent.
    AgainstAfter,
    /// The next class is only the object of a comparison.
    Compared,
    /// The next class is the writer's, or the object of a comparison after another `As` or a
    /// `Degree`.
    As,
    /// Begins a comparison that `As` ends.
    Degree,
    /// The writer, as the subject of a clause.
    Writer,
    /// An enemy that is no class, as the subject of a clause.
    Foe,
    /// A class, a build or a skill in general.
    Character,
    /// Fighting or balance in general.
    Combat,
    /// A topic that is not balance, such as sound or accounts.
    OffTopic,
    /// The subject is too weak.
    Weak,
    /// The subject is too strong.
    Strong,
    /// Something is unbalanced, in either direction.
    Imbalance,
    /// The subject wins or kills.
    Win,
    /// The writer is beaten.
    Defeat,
    /// Negates a later `Win` or `Strong`.
    Unable,
    /// With `Win`, the subject is too strong.
    Easily,
    /// With `Win` against players, the subject is too strong.
    Always,
    Fast,
    Slow,
    /// Before `High`, the subject is too strong.
    Damage,
    High,
    Players,
    /// Winning or losing, which hints at players.
    Contest,
    Monsters,
    Crowd,
    Boss,
    Level,
    Master,
    Buff,
    Unbuffed,
    Party,
    Not,
    /// Between a buff and a class, the buff is that class's.
    From,
    /// Next to a buff, the clause requests that buff.
    Plea,
    /// Beside a number, that number is no level.
    Amount,
    /// The clause is no complaint.
    Fine,
    /// A new clause begins.
    But,
    /// May occur between a cue and its object.
    Filler,
    /// An ordinary word, which is excluded from fuzzy matching.
    Plain,
    /// A common word, used only for language detection.
    Frequent,
    Class(usize),
    NamedBoss(usize),
    Gear(usize),
    Number(u32),
    Stop,
}

impl Cue {
    /// Whether a name with the same spelling, such as a class called "Strong", replaces this cue.
    /// Grammatical cues are never replaced.
    fn is_overridable(self) -> bool {
        self == Self::Plain || (Self::Character..=Self::High).contains(&self)
    }
}

/// A phrase of a message, with every cue that it matches. An unknown word has none.
#[derive(Clone, Debug, Default)]
pub(super) struct Phrase(Vec<Cue>);

impl Phrase {
    pub fn has_cue(&self, cue: Cue) -> bool {
        self.0.contains(&cue)
    }

    pub fn matches_cue(&self, predicate: impl Fn(Cue) -> bool) -> bool {
        self.0.iter().copied().any(predicate)
    }

    pub fn is_unknown(&self) -> bool {
        self.0.is_empty()
    }

    pub fn find_cue<T>(&self, pick: impl Fn(Cue) -> Option<T>) -> Option<T> {
        self.0.iter().copied().find_map(pick)
    }
}

/// Every known phrase, as its words joined by spaces.
pub(super) struct Lexicon {
    exact: HashMap<String, Vec<Cue>>,
    /// The phrases that also match when misspelt, in the form of [`compact_words`].
    fuzzy: Vec<(String, Cue)>,
}

impl Lexicon {
    /// `sender_class` is an index into the classes of `choices`.
    pub fn new(choices: &Choices, sender_class: Option<usize>) -> Self {
        let mut lexicon = Self {
            exact: HashMap::from([(STOP.into(), vec![Cue::Stop])]),
            fuzzy: Vec::new(),
        };
        for (&cue, list) in WORD_LISTS.iter().flatten() {
            for phrase in list.split(',').filter(|_| cue != Cue::Frequent) {
                lexicon.add_phrase(phrase, cue);
            }
        }
        lexicon.add_choices(&choices.classes, Cue::Class);
        lexicon.add_choices(&choices.bosses, Cue::NamedBoss);
        lexicon.add_choices(&choices.gear, Cue::Gear);
        for name in &choices.monsters {
            lexicon.add_name(name, Cue::Monsters);
        }
        for name in &choices.buffs {
            lexicon.add_name(name, Cue::Buff);
        }
        for name in &choices.monsters {
            lexicon.add_phrase(name, Cue::Foe);
        }
        lexicon.add_short_forms(&choices.classes);
        lexicon.add_skills(choices, sender_class);
        lexicon
    }

    fn add_phrase(&mut self, phrase: &str, cue: Cue) {
        let words = split_words(phrase);
        if words.is_empty() {
            return;
        }
        let compacted = compact_words(&words);
        let is_topic = matches!(cue, Cue::Monsters | Cue::Players) && compacted.len() >= 7;
        if is_topic || matches!(cue, Cue::Class(_) | Cue::NamedBoss(_)) {
            self.fuzzy.push((compacted, cue));
        }
        self.exact.entry(words.join(" ")).or_default().push(cue);
    }

    /// Adds `name`, unless a word with the same spelling has a cue that cannot be overridden.
    fn add_name(&mut self, name: &str, cue: Cue) {
        let meanings = self.exact.entry(split_words(name).join(" ")).or_default();
        if meanings.iter().all(|cue| cue.is_overridable()) {
            meanings.clear();
            self.add_phrase(name, cue);
        }
    }

    fn add_choices(&mut self, all: &[NamedChoice], cue: fn(usize) -> Cue) {
        for (index, named) in all.iter().enumerate() {
            for spelling in named.iter_names() {
                self.add_name(spelling, cue(index));
            }
        }
    }

    /// Adds the initials and the last word of each class name, unless two classes share them.
    fn add_short_forms(&mut self, classes: &[NamedChoice]) {
        let mut owners = BTreeMap::<String, Vec<usize>>::new();
        for (index, class) in classes.iter().enumerate() {
            if let Some(initials) = class.compute_initials() {
                for form in split_words(&class.name).pop().into_iter().chain([initials]) {
                    owners.entry(form).or_default().push(index);
                }
            }
        }
        for (form, owners) in owners {
            if let [only] = owners[..] {
                self.add_name(&form, Cue::Class(only));
            }
        }
    }

    /// Maps each skill name to a class: the sender's if that has the skill, or else its only owner.
    fn add_skills(&mut self, choices: &Choices, sender_class: Option<usize>) {
        for (skill, owners) in &choices.skills {
            let is_owner = |index: &usize| owners.contains(&choices.classes[*index].key);
            let only_owner = (0..choices.classes.len())
                .find(is_owner)
                .filter(|_| owners.len() == 1);
            let owner = sender_class.filter(is_owner).or(only_owner);
            let cues = owner.map(Cue::Class).into_iter().chain([Cue::Combat]);
            // Exact matches only, since many skills are named with ordinary words.
            self.exact
                .entry(split_words(skill).join(" "))
                .or_insert(cues.collect());
        }
    }

    /// Splits `text` into phrases, taking the longest match at each position.
    pub fn parse_phrases(&self, text: &str) -> Vec<Phrase> {
        let words = split_words(text);
        let mut rest = &words[..];
        let mut phrases = Vec::new();
        while let Some(first) = rest.first() {
            let lengths = 1..=rest.len().min(MAX_PHRASE_WORDS);
            let known = lengths.rev().find_map(|length| {
                let cues = self.match_exact(&rest[..length]);
                Some((length, cues.or_else(|| self.match_fuzzy(&rest[..length]))?))
            });
            let number = || (1, first.parse().map(Cue::Number).into_iter().collect());
            let (length, cues) = known.unwrap_or_else(number);
            phrases.push(Phrase(cues));
            rest = &rest[length..];
        }
        phrases
    }

    fn match_exact(&self, words: &[String]) -> Option<Vec<Cue>> {
        let phrase = words.join(" ");
        let singular = |ending| phrase.strip_suffix(ending).filter(|stem| stem.len() > 1);
        let forms = [Some(&*phrase), singular("s"), singular("es")];
        let mut found = forms.into_iter().flatten();
        found.find_map(|form| self.exact.get(form)).cloned()
    }

    /// Allows an edit distance of 1 from five letters and 2 from ten. The first letter must match.
    fn match_fuzzy(&self, words: &[String]) -> Option<Vec<Cue>> {
        // A short known word is not a fragment of the adjacent word.
        let stray = |word: &String| word.len() <= 2 && self.exact.contains_key(word);
        let ends = [&words[0], &words[words.len() - 1]];
        if words.len() > 3 || ends.into_iter().any(stray) || words.iter().any(|word| word == STOP) {
            return None;
        }
        let written = compact_words(words);
        let singular = written.strip_suffix('s').unwrap_or(&written);
        let close = self.fuzzy.iter().filter_map(|(known, cue)| {
            let allowed = (known.len() / 5).min(2);
            let near = known.len().abs_diff(singular.len()) <= allowed + 1
                && known.chars().next() == written.chars().next();
            let distance = |form: &str| strsim::osa_distance(known, form);
            let distance = near.then(|| distance(&written).min(distance(singular)))?;
            (distance <= allowed && known.len() > 2).then_some((distance, *cue))
        });
        close.min().map(|(_, cue)| vec![cue])
    }
}

/// Returns the language with the most known words in `text`. English wins a tie.
pub fn detect_language(text: &str) -> Language {
    static VOCABULARIES: LazyLock<[HashSet<String>; 3]> = LazyLock::new(|| {
        let collect = |lists: &mut dyn Iterator<Item = &String>| -> HashSet<String> {
            let all = lists.flat_map(|list| split_words(list));
            all.filter(|word| word.chars().all(char::is_alphabetic))
                .collect()
        };
        let [english, spanish, portuguese] = &*WORD_LISTS;
        let frequent = collect(&mut english.get(&Cue::Frequent).into_iter());
        // Players use English terms such as "boss" and "buff" in every language.
        let loanwords = &collect(&mut english.values()) - &frequent;
        let [spanish, portuguese] =
            [spanish, portuguese].map(|lists| &collect(&mut lists.values()) - &loanwords);
        [frequent, spanish, portuguese]
    });
    const OWN_LETTERS: [&[char]; 3] = [&[], &['ñ', '¿', '¡'], &['ã', 'õ', 'ç', 'ê', 'ô']];
    let (text_words, lower_case) = (split_words(text), text.to_lowercase());
    let score = |language: &Language| {
        let index = *language as usize;
        let is_known = |word: &&String| VOCABULARIES[index].contains(*word);
        let has_own_letter = lower_case.contains(OWN_LETTERS[index]);
        text_words.iter().filter(is_known).count() + usize::from(has_own_letter)
    };
    // Of equal scores, `max_by_key` returns the last.
    let best = Language::ALL.into_iter().rev().max_by_key(score);
    best.unwrap_or_default()
}

/// Joins `words` and collapses doubled letters, which removes the most common typing errors.
fn compact_words(words: &[String]) -> String {
    let mut letters: Vec<char> = words.concat().chars().collect();
    letters.dedup();
    letters.into_iter().collect()
}
