//! Classification of a message: whether it is about balance, and the direction of its claim.

use super::clause::{Clause, Message, Role, get_class};
use super::lexicon::{Cue, Phrase};
use super::{Against, Claim};

/// The class that a test is about, and the sender's, as indices into the classes.
#[derive(Clone, Copy)]
pub(super) struct Classes {
    pub tested: Option<usize>,
    pub sender: Option<usize>,
}

impl Message<'_> {
    /// Whether a clause is about combat, and not about sound, accounts, crashes or similar topics.
    pub fn is_about_balance(&self) -> bool {
        let relevant = self.filter_clauses(|c| !c.has_cue(Cue::OffTopic) || c.has_cue(Cue::Defeat));
        let mentions = relevant.list_mentions();
        let has = |cues: &[Cue]| relevant.count_phrases(|cue| cues.contains(&cue)) > 0;
        let names_fight = has(&[Cue::Players, Cue::Monsters, Cue::Crowd, Cue::Boss])
            || has(&[Cue::Combat, Cue::Contest, Cue::Defeat])
            || relevant.count_phrases(|cue| matches!(cue, Cue::NamedBoss(_))) > 0
            || mentions.iter().any(|(_, role)| *role == Role::Opponent);
        // "I am too weak" names no class.
        let judges_writer = relevant.iter_phrases().any(|(clause, index, phrase)| {
            let precedes = |cue| clause.is_followed_by(index, cue);
            phrase.has_cue(Cue::Writer) && (precedes(Cue::Weak) || precedes(Cue::Strong))
        });
        let names_character = !mentions.is_empty() || has(&[Cue::Character]) || judges_writer;
        let has_judgement = has(&[Cue::Weak, Cue::Strong, Cue::Slow, Cue::Win, Cue::Defeat])
            || has(&[Cue::Imbalance, Cue::Compared, Cue::Buff]);
        if has_judgement {
            return names_fight || names_character;
        }
        // Without a judgement, a fight may be only the setting of another complaint.
        let is_bare_name = !mentions.is_empty() && self.has_only_known_words();
        relevant.0.len() == self.0.len() && (names_fight || is_bare_name)
    }

    fn has_only_known_words(&self) -> bool {
        self.iter_phrases().all(|(.., phrase)| !phrase.is_unknown())
    }

    /// Returns the direction of the complaint, from the perspective of the tested class.
    pub fn find_claim(&self, classes: Classes, against: &Against) -> Claim {
        let is_duel = matches!(against, Against::Player(_));
        // Positive if the tested class is said to be too strong, and negative if too weak.
        let (mut balance, mut vote_count) = (0, 0);
        let mut last_class = None;
        for (clause, index, phrase) in self.iter_phrases() {
            last_class = phrase.find_cue(get_class).or(last_class);
            if let Some(is_strong) = clause.classify_strength(index, last_class, classes, is_duel) {
                balance += if is_strong { 1 } else { -1 };
                vote_count += 1;
            }
        }
        let has = |cue| self.has_cue(cue);
        match (has(Cue::Fast), has(Cue::Slow)) {
            _ if balance > 0 => Claim::TooStrong,
            _ if vote_count > 0 => Claim::TooWeak,
            (true, false) if is_duel && has(Cue::Players) => Claim::TooShort,
            (false, true) if is_duel && has(Cue::Players) => Claim::TooLong,
            _ if has(Cue::Imbalance) || self.has_only_known_words() => Claim::Unspecified,
            // Players seldom report that their own class is too strong without saying so.
            _ if classes.tested == classes.sender => Claim::TooWeak,
            _ => Claim::Unspecified,
        }
    }
}

impl Clause<'_> {
    /// Whether the phrase at `index` calls the tested class strong or weak, if it does either.
    /// `last_class` is the latest class that the message has named.
    fn classify_strength(
        &self,
        index: usize,
        last_class: Option<usize>,
        classes: Classes,
        is_duel: bool,
    ) -> Option<bool> {
        let phrase = &self.0[index];
        if phrase.has_cue(Cue::Defeat) {
            return Some(false);
        }
        let subject = self.find_subject(index);
        let is_enemy_subject = subject.is_some_and(is_enemy);
        let subject_class = match subject {
            Some(subject) => subject.find_cue(get_class),
            // "..., nerf it" continues with the class before; "..., pierdo siempre" does not.
            None => last_class.filter(|_| phrase.has_cue(Cue::Strong)),
        };
        let is_opponent_subject = subject_class.is_some() && subject_class != classes.tested;
        let is_other_side = is_opponent_subject || is_enemy_subject;
        let is_own = !is_other_side && classes.tested == classes.sender;
        let follows = |distance, cue| self.is_preceded_by(index, distance, cue);
        let is_unable =
            (self.0[..index].iter()).any(|p| p.has_cue(Cue::Not) || p.has_cue(Cue::Unable));

        let is_weak = phrase.has_cue(Cue::Weak)
            || (phrase.has_cue(Cue::Buff) && self.is_buff_request(index))
            || (phrase.has_cue(Cue::Slow) && !is_duel);
        let is_strong =
            phrase.has_cue(Cue::Strong) || (phrase.has_cue(Cue::High) && follows(3, Cue::Damage));
        let is_fast_kill =
            phrase.has_cue(Cue::Fast) && (follows(2, Cue::Monsters) || follows(2, Cue::Win));
        let is_subject_strong = if is_weak {
            // Neither "mobs die slowly" nor "no le hago nada al DK" calls the tested class strong.
            let is_subject_earlier = self.0[..index]
                .iter()
                .any(|p| p.find_cue(get_class) == subject_class);
            let is_opponent_weak =
                is_opponent_subject && (is_subject_earlier || phrase.has_cue(Cue::Buff));
            return (!self.is_negated(index)).then_some(is_opponent_weak);
        } else if is_strong && phrase.has_cue(Cue::Easily) {
            return is_enemy_subject.then_some(true);
        } else if is_strong {
            // Of one's own class, "broken" can mean either.
            (!(is_own && phrase.has_cue(Cue::Imbalance))).then(|| !follows(2, Cue::Not))?
        } else if phrase.has_cue(Cue::Win) && is_unable {
            return (!is_other_side).then_some(false);
        } else if phrase.has_cue(Cue::Win) {
            let is_emphatic = self.has_cue(Cue::Easily) || (is_duel && self.has_cue(Cue::Always));
            (is_emphatic || (is_duel && !is_own)).then_some(true)?
        } else {
            (is_fast_kill && !is_duel).then_some(!is_unable)?
        };
        Some(is_subject_strong != is_other_side)
    }

    /// Returns the subject of the judgement at `index`: a class directly after it, as in "nerf the
    /// elf"; else the nearest preceding class, writer or enemy that is not an object; else any
    /// later class.
    fn find_subject(&self, index: usize) -> Option<&Phrase> {
        let is_class = |position: &usize| {
            self.0[*position].find_cue(get_class).is_some()
                && matches!(self.find_role(*position), Role::Mine | Role::Unclear)
                && !self.is_comparand(*position)
        };
        let is_person =
            |position: &usize| is_class(position) || self.0[*position].has_cue(Cue::Writer);
        // In "I do too much damage to mobs", the mobs are not the subject.
        let is_agent = |position: &usize| {
            is_person(position)
                || (is_enemy(&self.0[*position])
                    && !self.is_preceded_by(*position, 1, Cue::Against)
                    && !(0..*position).any(|earlier| is_person(&earlier)))
        };
        let is_verb = self.0[index].has_cue(Cue::Win) || self.0[index].has_cue(Cue::Against);
        let later = (index + 1..self.0.len())
            .find(is_class)
            .filter(|_| !is_verb);
        let is_adjacent = |position: &usize| {
            self.0[index + 1..*position]
                .iter()
                .all(|p| p.has_cue(Cue::Filler))
        };
        let position = (later.filter(is_adjacent))
            .or_else(|| (0..index).rev().find(is_agent))
            .or(later);
        position.map(|position| &self.0[position])
    }
}

fn is_enemy(phrase: &Phrase) -> bool {
    phrase.matches_cue(|cue| matches!(cue, Cue::Foe | Cue::Boss | Cue::NamedBoss(_)))
}
