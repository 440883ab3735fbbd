//! Processing of a player's submission into an answered report.

use jiff::Timestamp;

use super::{
    Against, Attachment, Choices, Claim, Reader, Refusal, Report, Sender, Test, advice,
    interpret_report, limits,
};
use crate::balance::{
    Check, Condition, DpsTarget, DuelCell, Lab, Language, Part, Plan, Subject, localize,
};
use crate::content::Character;
use crate::encounter::Runner;

/// A player's report before it is answered, with a validated account and text.
#[derive(Clone, Debug)]
pub struct Submission {
    account: String,
    text: String,
    character: Character,
    active_buffs: Option<Vec<String>>,
}

impl Submission {
    /// Validates a report of `text` by `account`, who plays `character`.
    pub fn new(account: &str, text: &str, character: Character) -> Result<Self, Refusal> {
        Ok(Self {
            account: limits::validate_account(account)?,
            text: limits::validate_text(text)?,
            character,
            active_buffs: None,
        })
    }

    /// Attaches the `names` of the character's active buffs. The default is the buffs that it
    /// starts a fight with.
    pub fn with_active_buffs(mut self, names: impl IntoIterator<Item = impl ToString>) -> Self {
        self.active_buffs = Some(names.into_iter().map(|name| name.to_string()).collect());
        self
    }

    /// Detects the language of the report's text.
    pub fn detect_language(&self) -> Language {
        super::detect_language(&self.text)
    }

    fn to_sender(&self, choices: &Choices) -> Sender {
        let gear = self.character.gear.to_id();
        let mut sets = choices.gear.iter();
        let known = sets.find(|set| set.key == gear).or(choices.gear.first());
        Sender {
            class: self.character.class.to_id(),
            level: self.character.get_total_level(),
            buffs: self.character.buffs,
            gear: known.map_or(gear, |set| set.key.clone()),
        }
    }

    /// The normalized name of the sending account.
    pub fn account(&self) -> &str {
        &self.account
    }
}

impl Lab {
    /// Rejects, without simulation or network access, a `submission` whose character has an unknown
    /// class or another class than the text states, or that the built-in `reader` finds unrelated.
    pub fn check_submission(
        &self,
        submission: &Submission,
        reader: &Reader,
    ) -> Result<(), Refusal> {
        let choices = self.list_choices();
        let sender = submission.to_sender(&choices);
        let attached = &submission.character.class.name;
        if self.find_class(&sender.class).is_none() {
            return Err(Refusal::UnknownClass(attached.clone()));
        }
        let found = interpret_report(&submission.text, &sender, &choices);
        if found.reading.claim == Claim::Unrelated && matches!(reader, Reader::BuiltIn) {
            return Err(Refusal::NotAboutBalance(found.reading.by));
        }
        match found.own_classes.first() {
            Some(written) if !found.own_classes.contains(&sender.class) => {
                Err(Refusal::ClassMismatch {
                    written: self.get_class_name(written).into(),
                    attached: attached.clone(),
                })
            }
            _ => Ok(()),
        }
    }

    /// Selects the test for `submission` with `reader`, and runs it on the reference characters
    /// with the sample size and seed of `plan`. An unconfirmed report gets advice for the attached
    /// character.
    pub async fn answer_submission(
        &self,
        submission: Submission,
        at: Timestamp,
        reader: &Reader,
        plan: &Plan,
        runner: &Runner,
    ) -> Result<Report, Refusal> {
        self.check_submission(&submission, reader)?;
        let choices = self.list_choices();
        let reading =
            reader.read_report(&submission.text, &submission.to_sender(&choices), &choices);
        if reading.claim == Claim::Unrelated {
            return Err(Refusal::NotAboutBalance(reading.by));
        }
        let character = submission.character;
        let checks = self.run_test(&reading.test, plan, runner).await;
        let mut report = Report {
            number: 0,
            at,
            account: submission.account,
            text: submission.text,
            character: Attachment::from_character(&character, submission.active_buffs),
            reading,
            checks,
            advice: None,
        };
        // Advice for the attached character is irrelevant to a report about other classes.
        let (reading, checks, class) = (&report.reading, &report.checks, character.class.to_id());
        if !report.is_confirmed() && reading.test.list_classes().contains(&&class) {
            report.advice =
                advice::compute_advice(self, character, reading, checks, plan, runner).await;
        }
        Ok(report)
    }

    /// Runs `test` and returns its checks against the limits in `verdicts`, worst first.
    pub async fn run_test(&self, test: &Test, plan: &Plan, runner: &Runner) -> Vec<Check> {
        // With `verdicts` as the goals, narrow misses of those limits are resampled.
        let lab = Lab {
            goals: self.verdicts.clone(),
            ..self.clone()
        };
        let (class, condition) = (&test.class, test.to_condition());
        let mut plan = Plan {
            duels: plan.duels,
            seed: plan.seed,
            parts: vec![test.to_part()],
            ..Plan::default().with_condition(&condition)
        };
        match &test.against {
            Against::Player(Some(other)) => plan.classes = vec![class.clone(), other.clone()],
            Against::Player(None) => plan.involving = vec![class.clone()],
            _ => {}
        }
        let mut results = lab.measure(&plan, runner).await;
        if test.against == Against::Player(Some(class.clone())) {
            let character = lab.build_character(class, &condition);
            let pairs = Vec::from_iter(character.map(|character| [character.clone(), character]));
            let scores = lab.measure_duels(pairs, plan.duels, plan.seed, runner);
            for score in scores.await {
                results.duels.push(DuelCell {
                    condition: condition.clone(),
                    a: class.clone(),
                    b: class.clone(),
                    first_seed: plan.seed,
                    score,
                });
            }
        }
        for cell in results.duels.iter_mut().filter(|cell| cell.a != *class) {
            std::mem::swap(&mut cell.a, &mut cell.b);
            cell.score = cell.score.swap_sides();
        }
        let mut checks = lab.goals.check_results(&lab, &results);
        checks.retain(|check| match (&check.subject, &test.against) {
            (Subject::Dps(DpsTarget::Boss(boss)), Against::Boss(Some(named))) if boss != named => {
                false
            }
            _ => check.class == *class,
        });
        checks.sort_by(Check::cmp_worst_first);
        checks
    }
}

impl Test {
    /// Returns the test's level, buffs and gear set.
    pub fn to_condition(&self) -> Condition {
        Condition {
            level: self.level,
            buffs: self.buffs,
            gear: self.gear.clone(),
        }
    }

    fn to_part(&self) -> Part {
        match self.against {
            Against::Monster => Part::Dps,
            Against::Pack => Part::Pack,
            Against::Boss(_) => Part::Bosses,
            Against::Player(_) => Part::Duels,
        }
    }

    /// Returns the keys of the tested class and, if it is one class, of the opponent.
    fn list_classes(&self) -> Vec<&String> {
        match &self.against {
            Against::Player(Some(other)) => vec![&self.class, other],
            _ => vec![&self.class],
        }
    }

    /// Whether a round on `plan` tunes what this test measures. A round includes every gear set.
    pub(in crate::balance) fn is_covered_by(&self, lab: &Lab, plan: &Plan) -> bool {
        // The lab may no longer have the condition that the report was tested under.
        let choices = Choices {
            levels: lab.levels.clone(),
            buff_conditions: lab.buffs.clone(),
            ..Choices::default()
        };
        let level = choices.find_nearest_level(self.level);
        let nearest = (level, choices.find_nearest_buffs(self.buffs));
        let same = |other: &Condition| {
            [(self.level, self.buffs), nearest].contains(&(other.level, other.buffs))
        };
        let (classes, roster) = (self.list_classes(), plan.list_classes(lab));
        plan.has_part(self.to_part())
            && plan.list_conditions(lab).iter().any(same)
            && classes.iter().all(|class| roster.contains(class))
            && classes.iter().any(|class| plan.involves_class(class))
    }

    /// Describes the test in English, for a player.
    pub fn format_description(&self, lab: &Lab) -> String {
        self.format_localized_description(lab, Language::English)
    }

    pub(super) fn format_localized_description(&self, lab: &Lab, language: Language) -> String {
        let monster = &lab.target.name;
        let against = match &self.against {
            Against::Monster => {
                localize!(language, "one {monster}", "un {monster}", "um {monster}")
            }
            Against::Pack => language.describe_pack(),
            Against::Boss(Some(boss)) => boss.clone(),
            Against::Boss(None) => localize!(language, "the bosses", "los jefes", "os chefes"),
            Against::Player(Some(other)) => lab.get_class_name(other).into(),
            Against::Player(None) => localize!(
                language,
                "every other class",
                "todas las demás clases",
                "todas as outras classes"
            ),
        };
        let class = lab.get_class_name(&self.class);
        let condition = self.to_condition().format_description(language);
        localize!(
            language,
            "{class} against {against} at {condition}",
            "{class} contra {against} en {condition}",
            "{class} contra {against} no {condition}",
        )
    }
}
