//! A message as clauses of phrases, and the conditions and roles that they state.

use super::lexicon::{Cue, Phrase};
use super::{Against, Choices};
use crate::content::class::Buffs;

/// The grammatical role of a class name in a message.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Mine,
    Opponent,
    /// The class provides buffs, as in "with the elf's buffs".
    BuffSource,
    Unclear,
}

#[derive(Clone, Copy)]
pub(super) struct Clause<'a>(pub &'a [Phrase]);

impl Clause<'_> {
    /// Iterates over the phrases before `index`, nearest first, skipping padding.
    pub fn iter_before(&self, index: usize) -> impl Iterator<Item = &Phrase> {
        self.0[..index].iter().rev().filter(is_significant)
    }

    pub fn iter_after(&self, index: usize) -> impl Iterator<Item = &Phrase> {
        self.0[index + 1..].iter().filter(is_significant)
    }

    /// Whether one of the `distance` significant phrases before `index` has `cue`.
    pub fn is_preceded_by(&self, index: usize, distance: usize, cue: Cue) -> bool {
        let mut nearest = self.iter_before(index).take(distance);
        nearest.any(|phrase| phrase.has_cue(cue))
    }

    /// Whether the next significant phrase after `index` has `cue`.
    pub fn is_followed_by(&self, index: usize, cue: Cue) -> bool {
        self.iter_after(index).take(1).any(|next| next.has_cue(cue))
    }

    pub fn has_cue(&self, cue: Cue) -> bool {
        self.0.iter().any(|phrase| phrase.has_cue(cue))
    }

    /// Whether the class at `index` is what another is compared with, as in "less than the elf" or
    /// "as strong as the elf".
    pub fn is_comparand(&self, index: usize) -> bool {
        self.is_preceded_by(index, 1, Cue::Compared)
            || (self.is_preceded_by(index, 1, Cue::As) && self.is_comparison())
    }

    fn is_comparison(&self) -> bool {
        let is_part = |phrase: &&Phrase| phrase.has_cue(Cue::Degree) || phrase.has_cue(Cue::As);
        self.0.iter().filter(is_part).count() > 1
    }

    pub fn is_negated(&self, index: usize) -> bool {
        let found = self.iter_before(index).find(|p| !p.has_cue(Cue::Mine));
        found.is_some_and(|phrase| phrase.has_cue(Cue::Not))
    }

    pub fn is_satisfied(&self) -> bool {
        let is_fine = |index: usize| self.0[index].has_cue(Cue::Fine) && !self.is_negated(index);
        (0..self.0.len()).any(is_fine) && !self.is_comparison()
    }

    /// A tested level without the word, as in "at 400" or "DK 1000", but not "1000 damage".
    fn is_bare_level(&self, index: usize, choices: &Choices) -> bool {
        let is_tested =
            (self.0[index].find_cue(get_number)).is_some_and(|n| choices.levels.contains(&n));
        let near = &self.0[index.saturating_sub(1)..self.0.len().min(index + 3)];
        is_tested && !near.iter().any(|phrase| phrase.has_cue(Cue::Amount))
    }

    /// Whether the buff at `index` is a request, as in "buff my class" or "it needs a buff", and
    /// not a condition.
    pub fn is_buff_request(&self, index: usize) -> bool {
        let names_class =
            |phrase: &Phrase| phrase.has_cue(Cue::Mine) || phrase.find_cue(get_class).is_some();
        self.is_preceded_by(index, 1, Cue::Plea)
            || self.is_followed_by(index, Cue::Plea)
            || (index == 0 && self.0.get(1).is_some_and(names_class))
    }

    pub fn find_role(&self, index: usize) -> Role {
        let follows = |cue| self.is_preceded_by(index, 1, cue);
        let precedes = |cue| self.is_followed_by(index, cue);
        // "Buffs de la elfa" names a buff source, but "a buffed elf" does not.
        let owns_buffs = follows(Cue::Buff) && self.0[index - 1].has_cue(Cue::From);
        let is_played_as = follows(Cue::As) && !self.is_comparand(index);
        if follows(Cue::Mine) || is_played_as || precedes(Cue::MineAfter) {
            Role::Mine
        } else if follows(Cue::Against) || precedes(Cue::AgainstAfter) {
            Role::Opponent
        } else if owns_buffs || self.0.get(index + 1).is_some_and(|p| p.has_cue(Cue::Buff)) {
            Role::BuffSource
        } else {
            Role::Unclear
        }
    }
}

fn get_number(cue: Cue) -> Option<u32> {
    match cue {
        Cue::Number(number) => Some(number),
        _ => None,
    }
}

pub(super) fn get_class(cue: Cue) -> Option<usize> {
    match cue {
        Cue::Class(class) => Some(class),
        _ => None,
    }
}

/// Whether `phrase` is more than padding between a cue and its object.
fn is_significant(phrase: &&Phrase) -> bool {
    let is_padding = |cue| {
        matches!(
            cue,
            Cue::Filler | Cue::Level | Cue::Number(_) | Cue::Gear(_)
        )
    };
    !phrase.matches_cue(is_padding)
}

pub(super) struct Message<'a>(pub Vec<Clause<'a>>);

impl<'a> Message<'a> {
    /// Iterates over each phrase, with its clause and its index in that clause.
    pub fn iter_phrases(&self) -> impl Iterator<Item = (Clause<'a>, usize, &'a Phrase)> {
        self.0.iter().flat_map(|&clause| {
            let phrases = clause.0.iter().enumerate();
            phrases.map(move |(index, phrase)| (clause, index, phrase))
        })
    }

    pub fn find_first<T>(&self, pick: impl Fn(Cue) -> Option<T>) -> Option<T> {
        self.iter_phrases()
            .find_map(|(.., phrase)| phrase.find_cue(&pick))
    }

    // Negation is ignored: the Portuguese "no PvP" means "in PvP".
    pub fn count_phrases(&self, predicate: impl Fn(Cue) -> bool) -> usize {
        let phrases = self.iter_phrases();
        phrases.filter(|(.., p)| p.matches_cue(&predicate)).count()
    }

    pub fn has_cue(&self, cue: Cue) -> bool {
        self.0.iter().any(|clause| clause.has_cue(cue))
    }

    pub fn filter_clauses(&self, predicate: impl Fn(&Clause) -> bool) -> Self {
        Self(self.0.iter().copied().filter(|c| predicate(c)).collect())
    }

    pub fn list_mentions(&self) -> Vec<(usize, Role)> {
        let is_about_monsters = !self.has_cue(Cue::Players);
        let mention = |(clause, index, phrase): (Clause, usize, &Phrase)| {
            let class = phrase.find_cue(get_class)?;
            (!(clause.is_comparand(index) && is_about_monsters))
                .then(|| (class, clause.find_role(index)))
        };
        self.iter_phrases().filter_map(mention).collect()
    }

    pub fn find_monster_target(&self, choices: &Choices) -> Against {
        let boss = self.find_first(|cue| match cue {
            Cue::NamedBoss(boss) => Some(choices.bosses[boss].key.clone()),
            _ => None,
        });
        if boss.is_some() || (!choices.bosses.is_empty() && self.has_cue(Cue::Boss)) {
            Against::Boss(boss)
        } else if self.has_cue(Cue::Crowd) {
            Against::Pack
        } else {
            Against::Monster
        }
    }

    /// Returns the level plus Master Level, if the message states either.
    pub fn find_level(&self, choices: &Choices) -> Option<u32> {
        let lowest = *choices.levels.iter().min()?;
        let (mut level, mut master) = (None, None);
        for (clause, index, phrase) in self.iter_phrases() {
            let number_at = |index: usize| clause.0.get(index)?.find_cue(get_number);
            let follows = |cue| index > 0 && clause.0[index - 1].has_cue(cue);
            if phrase.has_cue(Cue::Master) {
                let before = index.checked_sub(1).and_then(number_at);
                // The number in "level 400 master" is not a Master Level.
                let stated = number_at(index + 1).or(before.filter(|n| Some(*n) != level));
                let is_negated = clause.is_negated(index);
                master = Some(stated.unwrap_or(if is_negated { 0 } else { u32::MAX }));
            } else if let Some(number) = phrase.find_cue(get_number)
                && !follows(Cue::Master)
                && (follows(Cue::Level)
                    || (level.is_none() && clause.is_bare_level(index, choices)))
            {
                level = level.or(Some(number));
            }
        }
        match master {
            Some(master) if level.is_none_or(|level| level <= lowest) => {
                Some(lowest.saturating_add(master))
            }
            _ => level,
        }
    }

    pub fn find_buffs(&self) -> Option<Buffs> {
        let mut found = None;
        for (clause, index, phrase) in self.iter_phrases() {
            let negated = clause.is_negated(index);
            let helps =
                phrase.find_cue(get_class).is_some() && clause.find_role(index) == Role::BuffSource;
            if (phrase.has_cue(Cue::Party) || helps) && !negated {
                return Some(Buffs::Party);
            } else if phrase.has_cue(Cue::Unbuffed) || (phrase.has_cue(Cue::Buff) && negated) {
                found = found.or(Some(Buffs::Unbuffed));
            } else if phrase.has_cue(Cue::Buff) && !clause.is_buff_request(index) {
                found = found.or(Some(Buffs::Own));
            }
        }
        found
    }
}
