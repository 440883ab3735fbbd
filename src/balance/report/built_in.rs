//! The offline reader, which evaluates the cues around each class name in a message.

use super::claim::Classes;
use super::clause::{Clause, Message, Role};
use super::lexicon::{Cue, Lexicon, detect_language};
use super::{Against, Choices, Claim, ReadBy, Reading, Sender, Test};

/// Selects the test for `text` in English, Spanish, Portuguese or a mix of them. Anything that
/// `text` omits comes from `sender`, so there is always a test.
pub fn select_test(text: &str, sender: &Sender, choices: &Choices) -> Test {
    interpret_report(text, sender, choices).reading.test
}

/// The full result of the built-in reader.
#[derive(Clone, Debug, PartialEq)]
pub struct Interpretation {
    /// The test, the claim and the language.
    pub reading: Reading,
    /// The keys of the classes that the text calls the writer's own, as in "my elf".
    pub own_classes: Vec<String>,
}

/// Selects the test for `text` as [`select_test`] does, and detects the claim, the language and the
/// writer's class.
pub fn interpret_report(text: &str, sender: &Sender, choices: &Choices) -> Interpretation {
    let own = choices.classes.iter().position(|c| c.key == sender.class);
    let phrases = Lexicon::new(choices, own).parse_phrases(text);
    let clauses = phrases.split(|phrase| phrase.has_cue(Cue::Stop) || phrase.has_cue(Cue::But));
    let all = Message(clauses.map(Clause).collect());
    // "PvP is fine, but I farm slowly" is about monsters.
    let complaints = all.filter_clauses(|clause| !clause.is_satisfied());

    let (mut mentions, all_mentions) = (complaints.list_mentions(), all.list_mentions());
    mentions.extend(all_mentions.into_iter().filter(|m| m.1 == Role::Mine));
    let with_role = |role| mentions.iter().filter(move |m| m.1 == role).map(|m| m.0);
    let is_named = |class: &usize| with_role(Role::Unclear).any(|named| named == *class);
    let mine = (with_role(Role::Mine).find(|class| Some(*class) == own))
        .or(with_role(Role::Mine).next())
        .or(own.filter(is_named));
    let mut unclear = with_role(Role::Unclear).filter(|class| Some(*class) != mine);
    let opponent = with_role(Role::Opponent).next();

    use Cue::{Boss, Crowd, Monsters, NamedBoss};
    let is_monster = |cue| matches!(cue, Monsters | Crowd | Boss | NamedBoss(_));
    let monsters = complaints.count_phrases(is_monster);
    let players =
        complaints.count_phrases(|cue| cue == Cue::Players) + usize::from(opponent.is_some());
    let implies_duel = complaints.has_cue(Cue::Contest)
        || unclear.clone().next().is_some()
        || all.count_phrases(|cue| cue == Cue::Monsters) > monsters;
    let key = |class: usize| choices.classes[class].key.clone();

    let is_duel = players > monsters || (players == monsters && (players > 0 || implies_duel));
    let (class, against) = if is_duel {
        // In "elf vs DK" from a third class, the fight is between the two that are named.
        let first = unclear.next();
        let second = opponent.or_else(|| unclear.find(|class| Some(*class) != first));
        let (class, opponent) = match (mine, second) {
            (None, Some(_)) if second == own && first.is_some() => (own, first),
            (None, Some(_)) => (first, second),
            _ => (mine, opponent.or(first)),
        };
        (class, Against::Player(opponent.map(key)))
    } else {
        let against = complaints.find_monster_target(choices);
        (mine.or(unclear.next()), against)
    };
    let gear = complaints.find_first(|cue| match cue {
        Cue::Gear(set) => Some(choices.gear[set].key.clone()),
        _ => None,
    });
    let level = complaints
        .find_level(choices)
        .or_else(|| all.find_level(choices));
    let classes = Classes {
        tested: class.or(own),
        sender: own.or(class),
    };
    let claim = match all.is_about_balance() {
        true => complaints.find_claim(classes, &against),
        false => Claim::Unrelated,
    };
    let test = Test {
        class: class.map_or_else(|| sender.class.clone(), key),
        against,
        level: choices.find_nearest_level(level.unwrap_or(sender.level)),
        buffs: choices.find_nearest_buffs(complaints.find_buffs().unwrap_or(sender.buffs)),
        gear: gear.unwrap_or_else(|| sender.gear.clone()),
    };
    Interpretation {
        reading: Reading {
            test,
            by: ReadBy::BuiltIn,
            claim,
            language: detect_language(text),
        },
        own_classes: with_role(Role::Mine).map(key).collect(),
    }
}
