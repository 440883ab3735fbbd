//! Calibration and tuning rounds.

use bevy_fray::{
    balance::*,
    content::{
        class::{AdjustmentTable, Buffs},
        rule_data,
    },
    encounter::{Estimate, Runner, block_on},
};

use super::lab::{SIMPLE, create_plan, measure_plan};

/// Three classes with random damage: `strong` deals `damage` on average, and the others 300.
fn create_lab(damage: u32) -> Lab {
    let class = r#"formulas: {Life: 9000, Sd: -1e6, MinDamage: 0, MaxDamage: 600, Speed: 240}"#;
    let rest = SIMPLE.rsplit_once("},").unwrap().1;
    let classes = format!(
        r#""a": ({class}), "b": (like: "a"), "strong": (like: "a", formulas: {{MaxDamage: {}}})"#,
        2 * damage
    );
    Lab::from_ron(&format!(
        r#"(classes: {{{classes}}}, {rest} roster: ["a", "b", "strong"])"#
    ))
    .unwrap()
}

fn run_round(lab: &Lab) -> Proposal {
    block_on(lab.run_round(&create_plan(150, &[], &[]), &Runner::new(2)))
}

#[test]
fn calibration_corrects_large_imbalance() {
    let lab = create_lab(1500);
    let checked = Plan {
        seed: 9,
        ..create_plan(200, &[Part::Duels, Part::Dps], &[])
    };
    assert_eq!(
        measure_plan(&lab, &checked).duels[1].score.win_rate.value,
        0.0
    );

    let table = block_on(lab.calibrate(&create_plan(200, &[], &[]), &Runner::new(2)));
    let row = |class: &str| &table.classes[class].none.base;
    assert!((row("a").to_monsters / row("strong").to_monsters - 5.0).abs() < 0.25);
    assert_eq!(table.classes["a"].own, Default::default());
    let tuned = lab.with_table(table);
    assert_eq!(
        tuned.goals.misses(&tuned, &measure_plan(&tuned, &checked)),
        []
    );
}

#[test]
fn round_limits_steps_and_records_reasons() {
    let proposal = run_round(&create_lab(420));
    assert_eq!(proposal.decision, Decision::Apply);
    for change in &proposal.changes {
        assert!((change.to / change.from - 1.0).abs() <= 0.05, "{change:?}");
    }
    let change = |multiplier| {
        let knob = Parameter {
            class: "strong".into(),
            buffs: Buffs::Unbuffed,
            master: false,
            multiplier,
        };
        proposal
            .changes
            .iter()
            .find(|change| change.knob == knob)
            .unwrap()
    };
    assert!(change(Multiplier::ToMonsters).to < 0.96);
    let against = change(Multiplier::Against("a".into()));
    assert!(against.to < 0.96 && against.why.to_string().starts_with("Strong wins"));
    assert_eq!(
        proposal.before.duels[0].first_seed,
        proposal.after.duels[0].first_seed
    );
}

#[test]
fn round_does_not_change_equal_classes() {
    let lab = Lab::from_ron(&format!(
        r#"({SIMPLE} roster: ["even", "twin"], aims: (seconds: (8, 10.16)))"#
    ))
    .unwrap();
    assert_eq!(run_round(&lab).decision, Decision::NothingToChange);
}

#[test]
fn table_without_improvement_or_with_lost_goal_is_rejected() {
    let lab = create_lab(420);
    let Proposal { before, after, .. } = run_round(&lab);
    assert_eq!(lab.evaluate_change(&before, &before), Decision::NoBetter);
    let mut worse = after;
    // Between `a` and `b`, which were even.
    worse.duels[0].score.win_rate = Estimate::from_proportion(130.0, 150.0);
    assert!(
        matches!(lab.evaluate_change(&before, &worse), Decision::LosesGoal(check) if check.class == "a")
    );
}

#[test]
fn shipped_table_matches_serializer_output() {
    let table: AdjustmentTable = rule_data().entry("adjustments", "shipped").unwrap();
    let file = include_str!("../../assets/rules/adjustments.ron");
    assert_eq!(
        table.to_rule_file().lines().collect::<Vec<_>>(),
        file.lines().collect::<Vec<_>>()
    );
    let mut masters = table
        .classes
        .values()
        .flat_map(|class| Buffs::ALL.map(|buffs| &class.get_rows(buffs).master));
    assert!(table.classes.len() == 11 && masters.all(|row| row.to_armored == [1.0; 2]));
}

/// `results` with the first class winning `rate` of its duels against the second, ± 3 points.
fn with_win_rate(results: &Results, rate: f64) -> Results {
    let mut results = results.clone();
    results.duels[0].score.win_rate = Estimate::from_proportion(rate * 1000.0, 1000.0);
    results
}

#[test]
fn table_with_small_regression_is_rejected() {
    let lab = create_lab(420);
    let Proposal { before, after, .. } = run_round(&lab);
    let decide =
        |old, new| lab.evaluate_change(&with_win_rate(&before, old), &with_win_rate(&after, new));
    std::assert_matches!(decide(0.64, 0.67), Decision::LosesGoal(_));
    std::assert_matches!(decide(0.36, 0.34), Decision::LosesGoal(_));
    std::assert_matches!(decide(0.70, 0.75), Decision::WorsensGoal(_));
    assert_eq!(decide(0.70, 0.70), Decision::Apply);
    assert_eq!(decide(0.70, 0.68), Decision::Apply);
}

#[test]
fn uncertain_regression_is_resampled() {
    // The aim pulls the duel's length below the goal, which it meets narrowly.
    let mut lab = create_lab(300);
    let plan = create_plan(40, &[Part::Duels], &["a", "b"]);
    let seconds = measure_plan(
        &lab,
        &Plan {
            duels: 4000,
            ..plan.clone()
        },
    )
    .duels[0]
        .score
        .seconds
        .value;
    lab.goals.seconds = [seconds * 0.98, 100.0];
    lab.aims.seconds = [seconds * 0.5, seconds * 0.6];
    let proposal = block_on(lab.run_round(&plan, &Runner::new(2)));
    let sample_sizes =
        [&proposal.before, &proposal.after].map(|results| results.duels[0].score.duels);
    assert!(
        sample_sizes[0] > 40 && sample_sizes[0] == sample_sizes[1],
        "{sample_sizes:?}"
    );
    std::assert_matches!(proposal.decision, Decision::LosesGoal(_));
}

#[test]
fn round_reasons_are_statistically_significant() {
    for (damage, seed) in [(300, 1), (310, 2), (330, 3), (420, 4)] {
        let plan = Plan {
            seed,
            ..create_plan(60, &[], &[])
        };
        // No figure is near these goals, so none needs a larger sample.
        let mut lab = create_lab(damage);
        let unlimited = [1.0; 2];
        (lab.goals.dps, lab.goals.pack_dps, lab.goals.win_rate) = (unlimited, unlimited, unlimited);
        lab.goals.seconds = [0.1, 100.0];
        for change in block_on(lab.run_round(&plan, &Runner::new(2))).changes {
            let middle = match change.why.subject {
                Subject::WinRate(_) => 0.5,
                Subject::Seconds(_) => (8.0_f64 * 12.0).sqrt(),
                Subject::Dps(_) => 0.0,
            };
            let figure = change.why.value;
            assert!(
                (figure.value - middle).abs() > figure.get_margin(),
                "{change:?}"
            );
        }
    }
}

#[test]
fn subset_calibration_preserves_and_matches_other_classes() {
    // `a` deals twice its untuned damage to monsters, and is outside the subset.
    let mut lab = create_lab(420);
    for (class, factor) in [("a", 2.0), ("b", 9.0), ("strong", 0.1), ("absent", 3.0)] {
        let rows = lab.table.classes.entry(class.into()).or_default();
        for row in [
            &mut rows.none.base,
            &mut rows.none.master,
            &mut rows.own.base,
        ] {
            (row.to_monsters, row.to_players) = (factor, 1.25);
            row.against.insert("a".into(), 0.75);
        }
    }
    let subset = create_plan(100, &[], &["b", "strong"]);
    let table = block_on(lab.calibrate_from_untuned(&subset, &Runner::new(2)));
    for class in ["a", "absent"] {
        assert_eq!(table.classes[class], lab.table.classes[class]);
    }
    // 2 × 300 / 300, and 2 × 300 / 420.
    for (class, expected) in [("b", 2.0), ("strong", 1.43)] {
        let (old, new) = (&lab.table.classes[class], &table.classes[class]);
        assert_eq!((&old.own, &old.none.master), (&new.own, &new.none.master));
        assert_eq!(
            (new.none.base.to_players, new.none.base.get_matchup("a")),
            (1.25, 0.75)
        );
        assert!(
            (new.none.base.to_monsters / expected - 1.0).abs() < 0.05,
            "{new:?}"
        );
    }
}

#[test]
fn overlong_duel_is_balanced_by_increasing_damage() {
    let mut lab = create_lab(900);
    lab.goals.seconds = [0.1, 1.0];
    let plan = create_plan(100, &[Part::Duels], &["a", "strong"]);
    let proposal = block_on(lab.run_round(&plan, &Runner::new(2)));
    assert_eq!(proposal.decision, Decision::Apply);
    assert!(
        proposal
            .changes
            .iter()
            .all(|change| change.to > change.from)
    );
}
