//! Balancing in a running game: players' reports, scheduled rounds, and immediate application of a
//! new table to every combatant.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_fray::balance::{Lab, Timestamp, history::Store, live::*};
//!
//! let mut balance = LiveBalance::new(Lab::standard, Store::at("balance-history.json"), Timestamp::now);
//! balance.schedule = Some(RoundSchedule::default());
//! App::new()
//!     .add_plugins(LiveBalancePlugin)
//!     .insert_resource(balance)
//!     .add_systems(Update, |mut notices: MessageReader<Notice>| {
//!         notices.read().for_each(|notice| println!("{notice}"));
//!     });
//! ```

mod notice;
mod plugin;
mod schedule;

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, OnceLock};

use bevy::prelude::Resource;
use jiff::{SignedDuration, Timestamp};

use super::history::{
    ActiveTable, History, Kind, NoSuchVersion, Round, Store, StoreError, TableSource,
};
use super::report::{Reader, Refusal, Report, Submission, check_interval, validate_account};
use super::{Lab, Plan};
use crate::content::class::AdjustmentTable;
use crate::encounter::{Job, Runner};
pub use notice::Notice;
pub use plugin::{Balanced, LiveBalancePlugin, LiveBalanceSystems};
pub use schedule::RoundSchedule;

/// How often the store is polled for writes by other processes.
const POLL_INTERVAL: SignedDuration = SignedDuration::from_millis(500);

/// The reason why an update of the history failed.
#[derive(Debug, thiserror::Error)]
pub enum LiveError {
    /// The history cannot be read or written.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The report was rejected.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The rollback has no valid target version.
    #[error(transparent)]
    NoSuchVersion(#[from] NoSuchVersion),
}

/// A lab and its history, updated each frame by [`LiveBalancePlugin`].
#[derive(Resource)]
pub struct LiveBalance {
    /// The schedule of automatic rounds. With `None`, only [`start_round`](Self::start_round)
    /// starts one.
    pub schedule: Option<RoundSchedule>,
    /// The cells and the sample size of rounds, and the sample size of verdicts.
    pub plan: Plan,
    /// The reader that selects the test for each report.
    pub reader: Reader,
    /// The simulation runner. Register the game's custom stages on it.
    pub runner: Runner,
    rules: LazyLock<Lab, Box<dyn FnOnce() -> Lab + Send>>,
    active_lab: OnceLock<Arc<Lab>>,
    active_table: ActiveTable,
    store: Store,
    clock: Box<dyn Fn() -> Timestamp + Send + Sync>,
    /// `None` until the store has been read.
    history: Option<History>,
    revision: Option<(u128, u64)>,
    polled_at: Option<Timestamp>,
    /// Start time of the last attempted round, so that the schedule holds even if the store is not
    /// writable.
    attempted_at: Option<Timestamp>,
    /// The running round and its start time.
    round: Option<(Job<Round>, Timestamp)>,
    /// `answer_job` processes the first element.
    pending_reports: VecDeque<(Submission, Timestamp)>,
    answer_job: Option<Job<Result<Report, Refusal>>>,
    notices: Vec<Notice>,
    table_changed: bool,
}

impl LiveBalance {
    /// Loads the history from `store`. `lab` is called on first use; `clock` is `Timestamp::now` or
    /// a mock.
    pub fn new(
        lab: impl FnOnce() -> Lab + Send + 'static,
        store: Store,
        clock: impl Fn() -> Timestamp + Send + Sync + 'static,
    ) -> Self {
        let mut balance = Self {
            schedule: None,
            plan: Plan::default(),
            reader: Reader::BuiltIn,
            runner: Runner::in_background(),
            rules: LazyLock::new(Box::new(lab)),
            active_lab: OnceLock::new(),
            active_table: ActiveTable::default(),
            store,
            clock: Box::new(clock),
            history: None,
            revision: None,
            polled_at: None,
            attempted_at: None,
            round: None,
            pending_reports: VecDeque::new(),
            answer_job: None,
            notices: Vec::new(),
            table_changed: false,
        };
        balance.reload_history();
        balance
    }

    /// Returns the current time of the injected clock.
    pub fn now(&self) -> Timestamp {
        (self.clock)()
    }

    /// The lab with the active table. Each change of the table creates a new `Arc`.
    pub fn lab(&self) -> &Arc<Lab> {
        self.active_lab.get_or_init(|| {
            let table = self.history().get_active_table(self.rule_table());
            Arc::new(self.rules.with_table(table.clone()))
        })
    }

    /// The active table, to apply to levels. It also replaces each table that was active earlier in
    /// this process, so that a running fight can follow a change.
    pub fn active_table(&self) -> &ActiveTable {
        &self.active_table
    }

    /// The table in the rule data.
    pub fn rule_table(&self) -> &AdjustmentTable {
        &self.rules.table
    }

    /// The history as last read.
    pub fn history(&self) -> &History {
        static EMPTY: LazyLock<History> = LazyLock::new(History::default);
        self.history.as_ref().unwrap_or(&EMPTY)
    }

    /// Queues `submission`, unless its account is rate-limited or [`Lab::check_submission`] rejects
    /// it. The answer is sent as a [`Notice::Answered`].
    pub fn report(&mut self, submission: Submission) -> Result<(), Refusal> {
        self.check_rate_limit(submission.account())?;
        self.lab().check_submission(&submission, &self.reader)?;
        self.pending_reports.push_back((submission, self.now()));
        Ok(())
    }

    /// Fails if `account` is invalid or is currently rate-limited.
    pub fn check_rate_limit(&self, account: &str) -> Result<(), Refusal> {
        let (account, now) = (validate_account(account)?, self.now());
        let mut pending = self.pending_reports.iter();
        let own = pending.find(|(submission, _)| submission.account() == account);
        check_interval(own.map(|(_, at)| *at), now)?;
        self.history().check_rate_limit(&account, now)
    }

    /// The progress of the oldest pending report from 0 to 1, or `None` if there is none.
    pub fn report_progress(&self) -> Option<f32> {
        (!self.pending_reports.is_empty())
            .then(|| self.answer_job.as_ref().map_or(0.0, Job::get_progress))
    }

    /// Starts a round now, unless one is running or the balance is paused.
    pub fn start_round(&mut self) {
        self.spawn_round(Kind::Round);
    }

    /// Cancels the running round.
    pub fn cancel_round(&mut self) {
        self.round = None;
    }

    /// The progress of the running round from 0 to 1, or `None` if there is none.
    pub fn get_round_progress(&self) -> Option<f32> {
        self.round.as_ref().map(|(job, _)| job.get_progress())
    }

    /// Returns the elapsed time of the running round.
    pub fn get_round_duration(&self) -> Option<std::time::Duration> {
        let elapsed = self.now().duration_since(self.round.as_ref()?.1);
        Some(elapsed.try_into().unwrap_or_default())
    }

    /// Pauses or resumes rounds, and stores that state.
    pub fn set_paused(&mut self, paused: bool) -> Result<(), LiveError> {
        self.update_history(|history, _| {
            history.paused = paused;
            Ok(())
        })
    }

    /// Reactivates version `to`, or the previous one, and pauses rounds: see
    /// [`History::roll_back`].
    pub fn roll_back(&mut self, to: Option<usize>) -> Result<(), LiveError> {
        let result = self.store.roll_back(self.rule_table(), to, self.now());
        self.reload_history();
        self.round.take_if(|_| result.is_ok());
        result.map(drop)
    }

    fn update_history<T>(
        &mut self,
        change: impl FnOnce(&mut History, &AdjustmentTable) -> Result<T, LiveError>,
    ) -> Result<T, LiveError> {
        let rules = self.rule_table();
        let result = self.store.update_history(|history| change(history, rules));
        self.reload_history();
        result
    }

    /// If the store cannot be read, the last valid table stays active.
    fn reload_history(&mut self) {
        self.revision = self.store.read_revision();
        let history = match self.store.load() {
            Ok(history) => history,
            Err(error) => return self.notices.push(Notice::Failed(error.to_string())),
        };
        let Some(old) = self.history.replace(history) else {
            self.active_table = ActiveTable::new(self.history(), &self.store);
            (self.active_lab, self.table_changed) = (OnceLock::new(), true);
            return;
        };
        let history = self.history();
        if old.entries() == history.entries() {
            return;
        }
        let rules = self.rule_table();
        let mut replaces = self.active_table.replaces.clone();
        for table in [rules, old.get_active_table(rules)] {
            if !replaces.contains(table) {
                replaces.push(table.clone());
            }
        }
        let active_table = ActiveTable {
            table: history.get_active_table(rules).clone(),
            source: TableSource::new(history, &self.store, rules),
            replaces,
        };
        if old.get_active_table(rules) != history.get_active_table(rules) {
            let entry = history.find_active_entry(rules);
            let changes = entry.map_or(0, |entry| history.list_changes(entry).len());
            let version = entry.cloned();
            self.notices.push(Notice::Changed { version, changes });
            (self.active_lab, self.table_changed) = (OnceLock::new(), true);
        }
        self.active_table = active_table;
    }

    fn spawn_round(&mut self, kind: Kind) {
        if self.round.is_some() || self.history().paused {
            return;
        }
        let (lab, now) = (self.lab().clone(), self.now());
        let plan = self.history().derive_next_plan(&self.plan);
        let reports = self.history().list_pending_reports(&lab, &self.plan);
        self.attempted_at = Some(now);
        if let Err(error) = self.store.check_writable() {
            return self.notices.push(Notice::Failed(error.to_string()));
        }
        let job = Job::start(self.runner.clone(), async move |runner| {
            // A scheduled round is skipped without a confirmed report or a missed goal.
            if kind == Kind::Scheduled && reports.is_empty() {
                let results = lab.measure(&plan, runner).await;
                if lab.goals.misses(&lab, &results).is_empty() {
                    return Round::new_skipped(&lab, now);
                }
            }
            Round::new(kind, &lab, lab.run_round(&plan, runner).await, reports, now)
        });
        self.round = Some((job, now));
    }

    /// Polls the store, the schedule and the running jobs. Called once per frame.
    fn poll_jobs(&mut self) {
        let now = self.now();
        if (self.polled_at).is_none_or(|at| now.duration_since(at).abs() >= POLL_INTERVAL) {
            self.polled_at = Some(now);
            if self.revision != self.store.read_revision() {
                self.reload_history();
            }
            let last = self.history().find_last_round_time().max(self.attempted_at);
            let is_due = |schedule: &RoundSchedule| schedule.is_due(now, last);
            if self.history.is_some() && self.schedule.as_ref().is_some_and(is_due) {
                self.spawn_round(Kind::Scheduled);
            }
        }
        if let Some(round) = self.round.as_mut().and_then(|(job, _)| job.poll()) {
            self.round = None;
            match self
                .update_history(|history, rules| Ok(history.record_round(rules, round).clone()))
            {
                Ok(entry) if entry.applied => {}
                Ok(entry) => self.notices.push(Notice::Unchanged(entry)),
                Err(error) => self.notices.push(Notice::Failed(error.to_string())),
            }
        }
        self.answer_reports();
    }

    fn answer_reports(&mut self) {
        if let Some(answer) = self.answer_job.as_mut().and_then(Job::poll)
            && let Some((submission, _)) = self.pending_reports.pop_front()
        {
            self.answer_job = None;
            let stored = self.update_history(|history, _| Ok(history.add_report(answer?)?.clone()));
            self.notices.push(match stored {
                Ok(report) => Notice::Answered(Box::new(report)),
                Err(error) => Notice::Rejected {
                    account: submission.account().into(),
                    cause: match error {
                        LiveError::Refused(error) => {
                            error.format_description(submission.detect_language())
                        }
                        error => error.to_string(),
                    },
                },
            });
        }
        if let (None, Some((submission, at))) = (&self.answer_job, self.pending_reports.front()) {
            let (lab, reader, plan) = (self.lab().clone(), self.reader.clone(), self.plan.clone());
            let (submission, at) = (submission.clone(), *at);
            self.answer_job = Some(Job::start(self.runner.clone(), async move |runner| {
                lab.answer_submission(submission, at, &reader, &plan, runner)
                    .await
            }));
        }
    }
}
