//! An answered report and its verdict.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Advice, Attachment, Claim, Reading};
use crate::balance::{Check, Lab, Subject, localize};

/// A report with its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The report's number, from 1, assigned by
    /// [`History::add_report`](crate::balance::history::History::add_report).
    pub number: usize,
    /// The submission time.
    pub at: Timestamp,
    /// The account that sent the report.
    pub account: String,
    /// The player's text.
    pub text: String,
    /// The player's character at submission time.
    pub character: Attachment,
    /// The test that a reader selected.
    pub reading: Reading,
    /// The test's measurements and their limits, worst first.
    pub checks: Vec<Check>,
    /// Recommended changes to the character. `None` for a confirmed report.
    pub advice: Option<Advice>,
}

impl Report {
    /// Whether a check misses its limit, and not in the opposite direction to the report's claim.
    pub fn is_confirmed(&self) -> bool {
        self.checks.iter().any(|check| self.is_confirmed_by(check))
    }

    /// Whether checks miss their limits, but only in the opposite direction to the report's claim.
    pub fn is_contradicted(&self) -> bool {
        !self.is_confirmed() && !self.checks.iter().all(Check::is_met)
    }

    fn is_confirmed_by(&self, check: &Check) -> bool {
        // A one-sided duel is also short, so its duration does not count if its win rate opposes
        // the claim.
        let is_same_duel = |other: &&Check| match (&check.subject, &other.subject) {
            (Subject::Seconds(opponent), Subject::WinRate(other)) => opponent == other,
            _ => false,
        };
        let mut related = self.checks.iter().filter(is_same_duel).chain([check]);
        !check.is_met() && !related.any(|check| self.is_opposed_by(check))
    }

    fn is_opposed_by(&self, check: &Check) -> bool {
        let is_below = check.value.value < check.allowed[0];
        let is_above = check.value.value > check.allowed[1];
        let is_duration = matches!(check.subject, Subject::Seconds(_));
        match (self.reading.claim, is_duration) {
            (Claim::TooWeak, false) | (Claim::TooShort, true) => is_above,
            (Claim::TooStrong, false) | (Claim::TooLong, true) => is_below,
            _ => false,
        }
    }

    /// Returns the verdict as text in the report's language.
    pub fn describe_verdict(&self) -> &'static str {
        self.reading.language.select_text(if self.is_confirmed() {
            [
                "Confirmed: the simulation finds the balance at fault. That is a reason for a tuning round.",
                "Confirmado: la simulación encuentra un error de balance. Es motivo para una ronda de ajuste.",
                "Confirmado: a simulação encontrou um erro de balanceamento. É motivo para uma rodada de ajuste.",
            ]
        } else if self.is_contradicted() {
            [
                "Not confirmed: with equal characters, the simulation finds the opposite of what the report says.",
                "No confirmado: con personajes iguales, la simulación muestra lo contrario de lo que dice el reporte.",
                "Não confirmado: com personagens iguais, a simulação mostra o contrário do que o relato diz.",
            ]
        } else {
            [
                "Within the limits: with equal characters, the simulation finds no fault in the balance.",
                "Dentro de los límites: con personajes iguales, la simulación no encuentra ningún error de balance.",
                "Dentro dos limites: com personagens iguais, a simulação não encontrou erro de balanceamento.",
            ]
        })
    }

    /// Returns the checks that confirm the report, or else every miss, or else the three nearest to
    /// a limit.
    pub fn list_evidence(&self) -> Vec<&Check> {
        let checks = self.checks.iter();
        if self.is_confirmed() {
            checks.filter(|check| self.is_confirmed_by(check)).collect()
        } else if self.is_contradicted() {
            checks.filter(|check| !check.is_met()).collect()
        } else {
            checks.take(3).collect()
        }
    }

    /// Formats each check of [`list_evidence`](Self::list_evidence) in the report's language.
    pub fn describe_evidence(&self) -> Vec<String> {
        let describe = |check: &Check| check.format_description(self.reading.language);
        self.list_evidence().into_iter().map(describe).collect()
    }

    /// Formats the number as `Report #3`, in the report's language.
    pub fn describe_number(&self) -> String {
        let number = self.number;
        localize!(
            self.reading.language,
            "Report #{number}",
            "Reporte #{number}",
            "Relato #{number}"
        )
    }

    /// Describes the test and the claim in the report's language.
    pub fn describe_test(&self, lab: &Lab) -> String {
        let (test, language) = (&self.reading.test, self.reading.language);
        let class = lab.get_class_name(&test.class);
        let test = test.format_localized_description(lab, language);
        let test = localize!(
            language,
            "Test: {test}.",
            "Prueba: {test}.",
            "Teste: {test}."
        );
        let claim = match self.reading.claim {
            Claim::Unspecified | Claim::Unrelated => return test,
            Claim::TooWeak => localize!(
                language,
                "{class} is too weak",
                "la clase {class} es demasiado débil",
                "a classe {class} está fraca demais",
            ),
            Claim::TooStrong => localize!(
                language,
                "{class} is too strong",
                "la clase {class} es demasiado fuerte",
                "a classe {class} está forte demais",
            ),
            Claim::TooShort => localize!(
                language,
                "duels are too short",
                "los duelos son demasiado cortos",
                "os duelos são curtos demais",
            ),
            Claim::TooLong => localize!(
                language,
                "duels are too long",
                "los duelos son demasiado largos",
                "os duelos são longos demais",
            ),
        };
        localize!(
            language,
            "{test} Claim: {claim}.",
            "{test} Queja: {claim}.",
            "{test} Queixa: {claim}."
        )
    }

    /// Returns the first `max_characters` of the text on one line, with an ellipsis if there are
    /// more.
    pub fn get_excerpt(&self, max_characters: usize) -> String {
        let mut characters = self.text.chars();
        let mut excerpt: String = characters.by_ref().take(max_characters).collect();
        excerpt.extend(characters.next().map(|_| '…'));
        excerpt.replace('\n', " ")
    }
}
