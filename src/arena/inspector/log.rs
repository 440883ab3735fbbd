//! The combat log and its filter.

use std::{collections::VecDeque, sync::Arc};

use bevy::prelude::*;

use crate::{
    combat::{Cause, HitResolved, Outcome},
    numbers::NumberKind,
    rules::{Operation, Step},
};

/// The latest [`Self::CAPACITY`] hits of the fight, oldest first.
#[derive(Resource, Default, Debug)]
pub struct CombatLog(VecDeque<Arc<Entry>>);

impl CombatLog {
    /// The maximum number of hits retained.
    pub const CAPACITY: usize = 1000;

    /// Returns the retained hits, oldest first.
    pub fn iter_entries(&self) -> impl DoubleEndedIterator<Item = &Arc<Entry>> + ExactSizeIterator {
        self.0.iter()
    }

    /// Returns the number of hits in the fight, including those no longer retained.
    pub fn count_hits(&self) -> u64 {
        self.0.back().map_or(0, |entry| entry.number)
    }

    pub(super) fn push(&mut self, entry: Entry) {
        if self.0.len() == Self::CAPACITY {
            self.0.pop_front();
        }
        self.0.push_back(Arc::new(entry));
    }
}

/// One hit in the [`CombatLog`], with the names that its fighters had at the time.
#[derive(Debug)]
pub struct Entry {
    /// The hit's sequence number in the fight, from 1.
    pub number: u64,
    /// The time of the hit, in seconds since the fight started.
    pub seconds: f64,
    /// The fighter that dealt the hit.
    pub attacker: Participant,
    /// The fighter that received the hit.
    pub target: Participant,
    /// The name of the ability or other damage source.
    pub attack: String,
    /// The outcome and its trace.
    pub hit: HitResolved,
}

/// The attacker or the target of a logged hit.
#[derive(Debug)]
pub struct Participant {
    /// The fighter's display name.
    pub name: String,
    /// The fighter's relation to the player.
    pub side: Side,
}

/// A fighter's relation to the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variant names are self-explanatory")]
pub enum Side {
    Hero,
    Ally,
    Enemy,
}

/// A menu label and the predicate that it selects.
pub(super) type Predicate = (&'static str, fn(&Entry) -> bool);

pub(super) const SIDES: &[Predicate] = &[
    ("Anybody", |_| true),
    ("By you", |entry| entry.attacker.side == Side::Hero),
    ("On you", |entry| entry.target.side == Side::Hero),
    ("By allies", |entry| entry.attacker.side == Side::Ally),
    ("By enemies", |entry| entry.attacker.side == Side::Enemy),
];

/// Kinds are not exclusive: a critical hit may also be capped.
pub(super) const KINDS: &[Predicate] = &[
    ("Any kind", |_| true),
    ("Plain", |entry| entry.get_kind() == NumberKind::Normal),
    ("Missed", |entry| entry.get_kind() == NumberKind::Miss),
    ("Critical", |entry| entry.hit.quality.critical),
    ("Excellent", |entry| entry.hit.quality.excellent),
    ("Ignored defense", |entry| entry.hit.quality.ignore_defense),
    ("Double", |entry| entry.hit.quality.double),
    ("Blocked", |entry| {
        entry.hit.flags.partly_blocked || entry.get_kind() == NumberKind::Blocked
    }),
    ("Parried", |entry| entry.hit.outcome == Outcome::Parried),
    ("Cancelled", |entry| {
        use Outcome::{Negated, Saved, Throttled};
        matches!(entry.hit.outcome, Negated | Saved | Throttled)
    }),
    ("On SD", |entry| entry.hit.damage.shield > 0.0),
    ("Capped", |entry| entry.hit.flags.capped),
    ("Killing", |entry| entry.hit.flags.killed),
];

pub(super) const CAUSES: &[Predicate] = &[
    ("Any cause", |_| true),
    ("Attacks", |entry| entry.hit.cause == Cause::Attack),
    ("Bonuses", |entry| entry.hit.cause == Cause::Bonus),
    ("Over time", |entry| entry.hit.cause == Cause::Status),
    ("Reflection", |entry| entry.hit.cause == Cause::Reflection),
    ("Thorns", |entry| entry.hit.cause == Cause::Thorns),
];

/// The three menus of the filter.
pub(super) const MENUS: [&[Predicate]; 3] = [SIDES, KINDS, CAUSES];

/// Selects the hits that the log shows.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Filter {
    /// The selected index in each of [`MENUS`].
    pub selected: [usize; 3],
    /// Words that must each be in the name of a fighter, the attack, its element or a step.
    pub text: String,
}

impl Filter {
    /// Returns the matching `entries`, newest first.
    pub fn filter_entries<'e>(
        &self,
        entries: impl DoubleEndedIterator<Item = &'e Arc<Entry>>,
    ) -> Vec<Arc<Entry>> {
        let text = self.text.to_lowercase();
        let passes = |entry: &&Arc<Entry>| {
            let mut tests = MENUS.iter().zip(self.selected);
            tests.all(|(menu, selected)| menu[selected].1(entry))
                && (text.split_whitespace()).all(|word| entry.contains_word(word))
        };
        entries.rev().filter(passes).cloned().collect()
    }
}

impl Entry {
    /// Returns the steps of the hit's trace, or an empty slice if it was not traced.
    pub fn get_steps(&self) -> &[Step] {
        self.hit.trace.as_ref().map_or(&[], |trace| &trace.steps)
    }

    /// Returns the name of the attack, followed by its element if it has one.
    pub(super) fn format_attack(&self) -> String {
        let element = self.hit.element.map_or_default(|name| format!(" ({name})"));
        format!("{}{element}", self.attack)
    }

    pub(super) fn get_kind(&self) -> NumberKind {
        NumberKind::from_hit(&self.hit)
    }

    /// Counts the steps that changed the damage.
    pub(super) fn count_changes(&self) -> usize {
        let changed = |pair: &&[Step]| (pair[0].value - pair[1].value).abs() > 0.01;
        self.get_steps().windows(2).filter(changed).count()
    }

    fn contains_word(&self, lowercase: &str) -> bool {
        // Skip failed rolls, because nearly every hit has one of each name.
        let steps = self.get_steps().iter();
        let steps = steps.filter(|step| step.operation != Operation::Failed);
        let attack = self.format_attack();
        let names = [&self.attacker.name, &self.target.name, &attack];
        let mut names = names.into_iter().chain(steps.map(|step| &step.name));
        names.any(|name| name.to_lowercase().contains(lowercase))
    }
}
