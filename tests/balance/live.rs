//! `LiveBalance`, with a mock clock.

use std::assert_matches;

use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy_fray::balance::history::{Entry, Kind, Store, StoreError};
use bevy_fray::balance::live::*;
use bevy_fray::balance::report::Submission;
use bevy_fray::balance::{Lab, Part, Timestamp};
use bevy_fray::combat::Adjustments;
use bevy_fray::encounter::Runner;

use crate::verdicts::{create_biased_lab, create_castor, create_symmetric_lab};

struct Server {
    app: App,
    clock: Arc<Mutex<Timestamp>>,
    store: Store,
}

impl Server {
    fn new(lab: Lab) -> Self {
        let clock = Arc::new(Mutex::new("2030-01-01T12:00-03:00".parse().unwrap()));
        let (store, shared_clock) = (Store::in_memory(), clock.clone());
        let mut balance = LiveBalance::new(
            move || lab,
            store.clone(),
            move || *shared_clock.lock().unwrap(),
        );
        balance.schedule = Some(RoundSchedule::default());
        balance.runner = Runner::new_sliced();
        (balance.plan.duels, balance.plan.parts) = (100, vec![Part::Duels]);
        let mut app = App::new();
        app.add_plugins(LiveBalancePlugin).insert_resource(balance);
        Self { app, clock, store }
    }

    fn get_balance(&mut self) -> Mut<'_, LiveBalance> {
        self.app.world_mut().resource_mut()
    }

    /// Sets the clock to `day_and_time` in January in Brasília, and updates until all jobs finish.
    fn run_until_idle(&mut self, day_and_time: &str) -> Vec<Notice> {
        *self.clock.lock().unwrap() = format!("2030-01-{day_and_time}-03:00").parse().unwrap();
        let mut notices = Vec::new();
        loop {
            self.app.update();
            notices.extend(
                self.app
                    .world_mut()
                    .resource_mut::<Messages<Notice>>()
                    .drain(),
            );
            let balance = self.get_balance();
            if balance
                .get_round_progress()
                .or(balance.report_progress())
                .is_none()
            {
                return notices;
            }
        }
    }

    fn list_scheduled_rounds(&mut self) -> Vec<Entry> {
        let mut entries = self.get_balance().history().entries().to_vec();
        entries.retain(|entry| entry.kind == Kind::Scheduled);
        entries
    }
}

#[test]
fn scheduled_rounds_respect_window_and_interval() {
    let mut server = Server::new(create_biased_lab(1.6));
    for (moment, rounds) in [
        ("01T12:00", 0),
        ("02T02:59", 0),
        ("02T06:00", 0),
        ("03T03:00", 1),
        ("03T05:00", 1),
        ("05T03:30", 1),
        ("06T03:00", 2),
    ] {
        server.run_until_idle(moment);
        assert_eq!(server.list_scheduled_rounds().len(), rounds, "{moment}");
    }
    server.get_balance().set_paused(true).unwrap();
    server.run_until_idle("10T04:00");
    assert_eq!(server.list_scheduled_rounds().len(), 2);
    server.get_balance().set_paused(false).unwrap();
    server.run_until_idle("10T04:01");
    assert_eq!(server.list_scheduled_rounds().len(), 3);
}

#[test]
fn schedule_window_can_span_midnight() {
    let window = ["23:00", "01:00"].map(|time| time.parse().unwrap());
    let schedule = RoundSchedule {
        window,
        ..default()
    };
    let due = ["22:59", "23:00", "00:59", "01:00"]
        .map(|time| schedule.is_due(format!("2030-01-01T{time}-03:00").parse().unwrap(), None));
    assert_eq!(due, [false, true, true, false]);
}

#[test]
fn table_is_unchanged_without_miss_or_report() {
    let mut server = Server::new(create_symmetric_lab());
    let notices = server.run_until_idle("02T04:00");
    assert!(
        matches!(&notices[..], [Notice::Unchanged(entry)] if entry.outcome.starts_with("every goal is met"))
    );
}

#[test]
fn confirmed_report_triggers_round_that_updates_combatants() {
    // No goal is missed, so the report is the only reason for the round.
    let mut lab = create_biased_lab(1.6);
    lab.goals.win_rate = [1.0; 2];
    let character = create_castor(&lab);
    let mut server = Server::new(lab);
    let fighter = server
        .app
        .world_mut()
        .spawn(Balanced::from(&character))
        .id();
    let against_pollux = |server: &Server| {
        server
            .app
            .world()
            .get::<Adjustments>(fighter)
            .unwrap()
            .matchups[1]
    };

    let submission = Submission::new("one", "pierdo siempre contra pollux", character).unwrap();
    server.get_balance().report(submission.clone()).unwrap();
    assert!(server.get_balance().report(submission).is_err());
    assert!(
        matches!(&server.run_until_idle("01T12:01")[..], [Notice::Answered(report)] if report.is_confirmed())
    );
    assert_eq!(against_pollux(&server), 1.0);

    assert_matches!(
        server.run_until_idle("02T03:00")[..],
        [Notice::Changed { .. }]
    );
    assert_eq!(server.list_scheduled_rounds()[0].reports, [1]);
    let changed = against_pollux(&server);
    assert!(
        changed != 1.0 && (0.95..=1.05).contains(&changed),
        "{changed}"
    );

    // Simulate a rollback by another process.
    let rules = server.get_balance().rule_table().clone();
    let roll_back = |history: &mut bevy_fray::balance::history::History| {
        Ok::<_, StoreError>(
            history
                .roll_back(&rules, None, Timestamp::UNIX_EPOCH)
                .is_ok(),
        )
    };
    assert!(server.store.update_history(roll_back).unwrap());
    assert_matches!(
        server.run_until_idle("02T03:01")[..],
        [Notice::Changed { .. }]
    );
    assert_eq!(against_pollux(&server), 1.0);

    // No scheduled round undoes the rollback.
    assert_eq!(server.run_until_idle("09T04:00"), []);
    assert_eq!(server.list_scheduled_rounds().len(), 1);
}

#[test]
fn unwritable_store_prevents_round_start() {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("file"), "").unwrap();
    let store = Store::at(directory.path().join("file/history.json"));
    let mut balance = LiveBalance::new(create_symmetric_lab, store, Timestamp::now);
    balance.start_round();
    assert_eq!(balance.get_round_progress(), None);
}
