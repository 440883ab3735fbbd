//! Archiving of large histories, and compatibility with format 1.

use bevy_fray::balance::Lab;
use bevy_fray::balance::history::{History, Round, Store};
use bevy_fray::balance::live::LiveError;
use bevy_fray::balance::report::Report;
use bevy_fray::content::document::Disk;
use jiff::SignedDuration;

use crate::history::{NOW, create_report, create_round, create_table};

const ROUND_COUNT: usize = 300;

fn get_multiplier(round_index: usize) -> f64 {
    1.0 + round_index as f64 / 1024.0
}

/// Applies `change` to `store` and to `expected`, which is never archived.
fn update_both_stores(store: &Store, expected: &mut History, change: impl Fn(&mut History)) {
    change(expected);
    let update = |history: &mut History| {
        change(history);
        Ok::<_, LiveError>(())
    };
    store.update_history(update).unwrap();
}

#[test]
fn archiving_preserves_all_entries() {
    let directory = tempfile::tempdir().unwrap();
    let store = Store::at(directory.path().join(Store::FILE_NAME)).with_archive_threshold(50_000);
    let (rules, mut expected) = (create_table(1.0), History::default());
    for batch in 0..ROUND_COUNT / 20 {
        update_both_stores(&store, &mut expected, |history| {
            for index in batch * 20..(batch + 1) * 20 {
                history.record_round(
                    &rules,
                    create_round(get_multiplier(index), get_multiplier(index + 1)),
                );
            }
        });
    }
    let current = store.load().unwrap();
    assert!(current.entries().len() < ROUND_COUNT / 2 && current.archives().len() > 1);
    assert_eq!(
        *current.get_active_table(&rules),
        create_table(get_multiplier(ROUND_COUNT))
    );
    let complete = store.load_with_archives().unwrap();
    assert_eq!(complete.entries(), expected.entries());
    // An entry whose predecessor is archived has no changes, rather than wrong ones.
    for entry in current.entries() {
        let changes = current.list_changes(entry);
        assert!(changes.is_empty() || changes == expected.list_changes(entry));
        assert_eq!(complete.list_changes(entry), expected.list_changes(entry));
    }

    // Version 1 is the rule data's, so version 6 is the fifth round's.
    for (version, expected_index) in [(Some(6), 5), (None, 4), (None, 3)] {
        store.roll_back::<LiveError>(&rules, version, NOW).unwrap();
        assert_eq!(
            *store.load().unwrap().get_active_table(&rules),
            create_table(get_multiplier(expected_index))
        );
    }
    assert_eq!(
        store.load().unwrap().entries().last().unwrap().number,
        ROUND_COUNT + 4
    );
}

#[test]
fn archiving_preserves_pending_report_set() {
    let directory = tempfile::tempdir().unwrap();
    let store = Store::at(directory.path().join(Store::FILE_NAME)).with_archive_threshold(50_000);
    let (rules, confirmed, mut expected) = (create_table(1.0), create_report(), History::default());
    update_both_stores(&store, &mut expected, |history| {
        for day in 0..600 {
            let at = NOW + SignedDuration::from_hours(24 * day);
            history
                .add_report(Report {
                    at,
                    ..confirmed.clone()
                })
                .unwrap();
        }
        // Every report but the first is handled, by a round that many others follow.
        history.record_round(
            &rules,
            Round::from_calibration(
                create_table(1.0),
                create_table(get_multiplier(1)),
                (2..=600).collect(),
                NOW,
            ),
        );
        for index in 1..100 {
            history.record_round(
                &rules,
                create_round(get_multiplier(index), get_multiplier(index + 1)),
            );
        }
    });
    let mut current = store.load().unwrap();
    assert!(current.reports().len() < 300);
    assert_eq!(
        current.list_pending_reports(
            &crate::verdicts::create_symmetric_lab(),
            &Default::default()
        ),
        [1]
    );
    assert_eq!(
        store.load_with_archives().unwrap().reports(),
        expected.reports()
    );
    let next = Report {
        account: "another".into(),
        ..confirmed
    };
    assert_eq!(current.add_report(next).unwrap().number, 601);
}

#[test]
fn format_1_history_round_trips() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join(Store::FILE_NAME);
    let text = include_str!("../fixtures/v1/lab/balance-history.json");
    std::fs::write(&path, text).unwrap();
    let (lab, _) = Lab::open("tests/fixtures/v1/lab/lab.ron".as_ref(), &Disk).unwrap();
    let store = Store::at(&path);
    let history = store.load().unwrap();
    assert!(history.find_active_entry(&lab.table).is_some() && history.reports()[0].is_confirmed());

    store.update_history(|_| Ok::<_, LiveError>(())).unwrap();
    assert_eq!(store.load().unwrap(), history);
    let parse =
        |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap()["history"].take();
    assert_contains(
        &parse(&std::fs::read_to_string(path).unwrap()),
        &parse(text),
    );
}

/// Asserts that `actual` has every value of `expected`, at any depth.
fn assert_contains(actual: &serde_json::Value, expected: &serde_json::Value) {
    use serde_json::Value::{Array, Object};
    match expected {
        Object(fields) => {
            (fields.iter()).for_each(|(name, value)| assert_contains(&actual[name], value))
        }
        Array(items) => (items.iter().enumerate())
            .for_each(|(index, item)| assert_contains(&actual[index], item)),
        _ => assert_eq!(actual, expected),
    }
}
