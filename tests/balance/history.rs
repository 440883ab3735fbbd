//! Versions, rollback and durable storage.

use bevy_fray::balance::Timestamp;
use bevy_fray::balance::history::{History, NoSuchVersion, Round, Store, StoreError};
use bevy_fray::balance::live::LiveError;
use bevy_fray::balance::report::{Refusal, Report};
use bevy_fray::content::class::AdjustmentTable;
use jiff::SignedDuration;

use crate::verdicts::{create_biased_lab, create_castor, create_symmetric_lab, submit_report};

pub const NOW: Timestamp = Timestamp::UNIX_EPOCH;

pub fn create_table(multiplier: f64) -> AdjustmentTable {
    create_biased_lab(multiplier).table
}

pub fn create_round(from: f64, to: f64) -> Round {
    Round::from_calibration(create_table(from), create_table(to), Vec::new(), NOW)
}

pub fn create_report() -> Report {
    let lab = create_biased_lab(3.0);
    submit_report(
        &lab,
        "Some Account",
        "pollux beats me",
        create_castor(&create_symmetric_lab()),
    )
}

#[test]
fn rollback_restores_previous_versions() {
    let (rules, mut history) = (create_table(1.0), History::default());
    history.record_round(&rules, create_round(1.0, 1.1));
    let last = history
        .record_round(&rules, create_round(1.1, 1.21))
        .clone();
    let changes = history.list_changes(&last);
    assert_eq!(changes.len(), 2);
    assert_eq!(
        changes[0].what,
        "Pollux's damage to monsters at level 400 with no buffs"
    );
    assert_eq!([changes[0].from, changes[0].to], [1.1, 1.21]);

    for expected in [1.1, 1.0] {
        history.roll_back(&rules, None, NOW).unwrap();
        assert_eq!(*history.get_active_table(&rules), create_table(expected));
    }
    assert_eq!(
        history.roll_back(&rules, None, NOW),
        Err(NoSuchVersion::NoneEarlier)
    );
    assert_eq!(
        history.roll_back(&rules, Some(9), NOW),
        Err(NoSuchVersion::Unknown(9))
    );
    history.roll_back(&rules, Some(last.number), NOW).unwrap();
    assert_eq!(*history.get_active_table(&rules), create_table(1.21));
}

#[test]
fn stale_or_paused_round_is_not_applied() {
    let (rules, mut history) = (create_table(1.0), History::default());
    assert!(history.record_round(&rules, create_round(1.0, 1.1)).applied);
    assert!(!history.record_round(&rules, create_round(1.0, 0.9)).applied);
    history.paused = true;
    assert!(!history.record_round(&rules, create_round(1.1, 1.2)).applied);
    assert_eq!(*history.get_active_table(&rules), create_table(1.1));
}

#[test]
fn rule_data_edit_overrides_older_rounds() {
    let mut history = History::default();
    history.record_round(&create_table(1.0), create_round(1.0, 1.1));
    assert_eq!(
        *history.get_active_table(&create_table(2.0)),
        create_table(2.0)
    );
    history.record_round(&create_table(2.0), create_round(2.0, 2.1));
    assert_eq!(
        *history.get_active_table(&create_table(2.0)),
        create_table(2.1)
    );
}

#[test]
fn rate_limit_is_six_hours_per_account() {
    let mut history = History::default();
    history.add_report(create_report()).unwrap();
    let after = |account, minutes| {
        history.check_rate_limit(account, NOW + SignedDuration::from_mins(minutes))
    };
    assert_eq!(
        after(" some ACCOUNT", 270),
        Err(Refusal::TooSoon(SignedDuration::from_mins(90)))
    );
    assert!(after("some account", 359).is_err());
    assert!(after("some account", 360).is_ok());
    assert!(after("another", 0).is_ok());
}

#[test]
fn concurrent_writers_preserve_all_reports() {
    let directory = tempfile::tempdir().unwrap();
    let (path, report) = (directory.path().join("new/history.json"), create_report());
    std::thread::scope(|scope| {
        for writer in 0..4 {
            let (store, report) = (Store::at(&path), &report);
            scope.spawn(move || {
                for index in 0..10 {
                    let report = Report {
                        account: format!("{writer}-{index}"),
                        ..report.clone()
                    };
                    store
                        .update_history(|history| {
                            Ok::<_, LiveError>(history.add_report(report).map(drop)?)
                        })
                        .unwrap();
                }
            });
        }
    });
    let history = Store::at(&path).load().unwrap();
    assert!(
        history
            .reports()
            .iter()
            .map(|report| report.number)
            .eq(1..=40)
    );
}

/// The child process of the next test. Without the environment variable it does nothing.
#[test]
fn write_until_killed() {
    let Some(path) = std::env::var_os("FRAY_TEST_HISTORY_PATH") else {
        return;
    };
    let (store, rules) = (Store::at(path), create_table(1.0));
    for _ in 0..10_000 {
        let number = store.update_history(|history| {
            let round = Round::from_calibration(
                history.get_active_table(&rules).clone(),
                create_table(1.1),
                Vec::new(),
                NOW,
            );
            Ok::<_, StoreError>(history.record_round(&rules, round).number)
        });
        println!("\nwrote {}", number.unwrap());
    }
}

#[test]
fn killed_writer_preserves_commits_and_releases_lock() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("history.json");
    for kill in 1..=8 {
        let mut writer = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", "history::write_until_killed", "--nocapture"])
            .env("FRAY_TEST_HISTORY_PATH", &path)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(writer.stdout.take().unwrap()).lines();
        let mut numbers =
            lines.filter_map(|line| line.ok()?.strip_prefix("wrote ")?.parse::<usize>().ok());
        let confirmed = numbers.nth(2).unwrap();
        std::thread::sleep(std::time::Duration::from_micros(kill * 700));
        writer.kill().unwrap();
        writer.wait().unwrap();
        assert!(
            Store::at(&path).load().unwrap().entries().len() >= numbers.last().unwrap_or(confirmed)
        );
    }
}

#[test]
fn corrupt_or_newer_file_is_rejected_unmodified() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("history.json");
    for (text, cause) in [
        (r#"{"version": 1, "hist"#, "not a usable"),
        (r#"{"version": 7}"#, "format 7"),
    ] {
        std::fs::write(&path, text).unwrap();
        let error = Store::at(&path)
            .update_history(|_| Ok::<_, StoreError>(()))
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn rollback_pauses_rounds() {
    let (rules, mut history) = (create_table(1.0), History::default());
    history.record_round(&rules, create_round(1.0, 1.1));
    history.roll_back(&rules, None, NOW).unwrap();
    assert!(!history.record_round(&rules, create_round(1.0, 1.1)).applied);
    assert_eq!(*history.get_active_table(&rules), create_table(1.0));
    history.paused = false;
    assert!(history.record_round(&rules, create_round(1.0, 1.1)).applied);
}
