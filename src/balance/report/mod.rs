//! Players' reports: a reader selects the test, and only the simulation determines the verdict.
//!
//! [`Lab::answer_submission`](super::Lab::answer_submission) performs both steps. A running game
//! uses [`LiveBalance`](super::live::LiveBalance), which also stores and rate-limits reports.

mod advice;
mod answer;
mod attachment;
mod built_in;
#[cfg(not(target_arch = "wasm32"))]
mod chat;
mod claim;
mod clause;
mod lexicon;
mod limits;
#[cfg(not(target_arch = "wasm32"))]
mod model;
mod reading;
mod tokenizer;
mod variants;
mod verdict;

pub use advice::{Advice, Tip};
pub use answer::Submission;
pub use attachment::Attachment;
pub use built_in::{Interpretation, interpret_report, select_test};
#[cfg(not(target_arch = "wasm32"))]
pub use chat::ModelReader;
pub use lexicon::detect_language;
pub use limits::{
    DEFAULT_ACCOUNT, MAX_ACCOUNT_CHARACTERS, MAX_CHARACTERS, REPORT_INTERVAL, Refusal,
    count_characters, validate_text,
};
pub(super) use limits::{check_interval, validate_account};
pub use reading::{Against, Choices, Claim, NamedChoice, ReadBy, Reading, Sender, Test};
pub use verdict::Report;

/// The classifier that selects the test for a report.
#[derive(Clone, Default)]
pub enum Reader {
    /// [`select_test`], which needs no network.
    #[default]
    BuiltIn,
    /// A language model, with the built-in reader as the fallback.
    #[cfg(not(target_arch = "wasm32"))]
    Model(ModelReader),
}

impl Reader {
    fn read_report(&self, text: &str, sender: &Sender, choices: &Choices) -> Reading {
        match self {
            Self::BuiltIn => interpret_report(text, sender, choices).reading,
            #[cfg(not(target_arch = "wasm32"))]
            Self::Model(model) => model.read_report(text, sender, choices),
        }
    }
}
