//! A balance history stored by version 0.1 loads without loss.

use bevy_fray::balance::{
    Lab,
    history::{Kind, Store},
};

#[test]
fn released_history_preserves_rounds_reports_and_table() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join(Store::FILE_NAME);
    let stored = include_str!("../fixtures/v1/lab/balance-history.json");
    std::fs::write(&path, stored).unwrap();
    let history = Store::at(path).load().unwrap();

    assert!(history.paused);
    let kinds: Vec<_> = history.entries().iter().map(|entry| entry.kind).collect();
    assert_eq!(
        kinds,
        [Kind::RuleData, Kind::Round, Kind::Round, Kind::Rollback(2)]
    );
    let round = history.get_entry(2).unwrap();
    assert!(round.at.to_string().starts_with("2027-01-07T16:02:"));
    assert_eq!((&round.reports[..], round.misses), (&[1][..], Some([2, 2])));
    assert!(round.reasons[1].starts_with("Pollux wins 95.5%"));

    let [confirmed, advised] = history.reports() else {
        panic!("expected two reports: {:?}", history.reports());
    };
    assert_eq!(
        (&*confirmed.account, &*confirmed.text),
        ("añil", "meu castor perde pro pollux")
    );
    assert_eq!(
        [confirmed.is_confirmed(), advised.is_confirmed()],
        [true, false]
    );
    assert_eq!(advised.character.class, "Pollux");
    assert!(advised.advice.is_some());

    let lab = Lab::from_ron(include_str!("../fixtures/v1/lab/lab.ron")).unwrap();
    assert_eq!(history.find_active_entry(&lab.table).unwrap().number, 4);
    let row = &history.get_active_table(&lab.table).classes["pollux"]
        .none
        .base;
    assert_eq!((row.to_players, row.get_matchup("castor")), (1.6, 0.9512));
}
