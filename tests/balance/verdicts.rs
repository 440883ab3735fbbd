//! The simulation's answer to a report.

use std::sync::LazyLock;

use bevy_fray::balance::report::{Reader, Refusal, Report, Submission};
use bevy_fray::balance::{Condition, Goals, Lab, Part, Plan, Timestamp};
use bevy_fray::content::Character;
use bevy_fray::content::class::{Buffs, StatPoints};
use bevy_fray::encounter::{Runner, block_on};

/// Two classes that differ only in name, and so are balanced by symmetry.
pub const TWINS: &str = r#"(
    classes: {
        "castor": (like: "slayer", name: "Castor", aliases: []),
        "pollux": (like: "slayer", name: "Pollux", aliases: []),
    },
    roster: ["castor", "pollux"], levels: [400], buffs: [Unbuffed], gear: ["full"], bosses: [],
    goals: (seconds: (0.1, 100)), verdicts: (seconds: (0.1, 100)),
)"#;

pub fn create_symmetric_lab() -> Lab {
    static LAB: LazyLock<Lab> =
        LazyLock::new(|| Lab::from_ron(TWINS).unwrap().without_adjustments());
    LAB.clone()
}

/// Returns the symmetric lab with all of Pollux's damage scaled by `multiplier`.
pub fn create_biased_lab(multiplier: f64) -> Lab {
    let mut lab = create_symmetric_lab();
    lab.table.classes.entry("castor".into()).or_default();
    let row = &mut lab
        .table
        .classes
        .entry("pollux".into())
        .or_default()
        .none
        .base;
    (row.to_players, row.to_monsters) = (multiplier, multiplier);
    lab
}

pub fn create_castor(lab: &Lab) -> Character {
    let condition = Condition {
        level: 400,
        buffs: Buffs::Unbuffed,
        gear: "full".into(),
    };
    lab.build_character("castor", &condition).unwrap()
}

pub fn submit_report(lab: &Lab, account: &str, text: &str, character: Character) -> Report {
    let submission = Submission::new(account, text, character).unwrap();
    let plan = Plan {
        duels: 100,
        ..Plan::default()
    };
    let at = Timestamp::UNIX_EPOCH;
    block_on(lab.answer_submission(submission, at, &Reader::BuiltIn, &plan, &Runner::new(2)))
        .unwrap()
}

#[test]
fn simulation_determines_verdict() {
    let (even, unfair) = (create_symmetric_lab(), create_biased_lab(1.5));
    for text in [
        "pollux is totally broken, I lose every duel",
        "I farm far too slowly",
    ] {
        assert!(
            !submit_report(&even, "a", text, create_castor(&even)).is_confirmed(),
            "{text}"
        );
        let report = submit_report(&unfair, "a", text, create_castor(&unfair));
        assert!(report.is_confirmed() && report.advice.is_none(), "{text}");
    }
}

#[test]
fn dps_deviation_above_ten_percent_confirms_report() {
    // With the multiplier e on one of two classes, the other is (e - 1) / (e + 1) under the mean.
    for (multiplier, confirmed) in [(1.15, false), (1.3, true)] {
        let lab = create_biased_lab(multiplier);
        let report = submit_report(&lab, "a", "monsters take ages", create_castor(&lab));
        assert_eq!(report.is_confirmed(), confirmed, "{}", report.checks[0]);
    }
}

#[test]
fn out_of_range_mirror_duration_confirms_report() {
    let mut lab = create_symmetric_lab();
    lab.verdicts.seconds = [99.0, 100.0];
    let report = submit_report(
        &lab,
        "a",
        "my castor against another castor",
        create_castor(&lab),
    );
    assert!(report.is_confirmed());
    assert!(
        report.list_evidence()[0]
            .to_string()
            .starts_with("Castor against Castor lasts")
    );
}

#[test]
fn advice_recommends_reference_build() {
    let lab = create_symmetric_lab();
    let points = Some(StatPoints {
        energy: 1995,
        ..StatPoints::default()
    });
    for text in ["pollux beats me", "I farm slowly"] {
        let report = submit_report(
            &lab,
            "a",
            text,
            Character {
                points,
                ..create_castor(&lab)
            },
        );
        assert!(!report.is_confirmed(), "{text}");
        assert!(
            report
                .character
                .figures
                .contains(&("Energy".into(), 2005.0))
        );
        let advice = report.advice.unwrap();
        assert!(
            advice.tips[0]
                .action
                .starts_with("Spend your points as the reference build"),
            "{advice:?}"
        );
    }
}

fn create_pollux(lab: &Lab) -> Character {
    Character {
        class: lab.find_class("pollux").unwrap().clone(),
        ..create_castor(lab)
    }
}

#[test]
fn opposite_miss_does_not_confirm_report() {
    // Pollux is 27% above the mean, and its one-sided duels are too short as well.
    let mut lab = create_biased_lab(1.74);
    lab.verdicts.seconds = [99.0, 100.0];
    let skill = &lab.roster[1].skills[0].name;
    for (text, is_confirmed) in [
        (&*format!("{skill} is useless"), false),
        ("I always lose to castor", false),
        ("my damage on monsters is too high", true),
        ("I always beat castor", true),
        ("duels against castor are unfair", true),
    ] {
        let report = submit_report(&lab, "a", text, create_pollux(&lab));
        assert_eq!(report.is_confirmed(), is_confirmed, "{text}");
        assert_eq!(
            report.describe_verdict().starts_with("Not confirmed"),
            !is_confirmed,
            "{text}"
        );
    }
}

#[test]
fn submission_check_rejects_unrelated_text_and_class_mismatch() {
    let lab = create_symmetric_lab();
    let check = |text| {
        lab.check_submission(
            &Submission::new("a", text, create_castor(&lab)).unwrap(),
            &Reader::BuiltIn,
        )
    };
    std::assert_matches!(
        check("the login screen music is too loud"),
        Err(Refusal::NotAboutBalance(_))
    );
    let mismatch = Refusal::ClassMismatch {
        written: "Pollux".into(),
        attached: "Castor".into(),
    };
    assert_eq!(check("My pollux always loses to the castor"), Err(mismatch));
    assert_eq!(check("my castor is not as strong as pollux"), Ok(()));
    assert_eq!(check("my pollux is fine but my castor is weak"), Ok(()));
}

#[test]
fn selected_test_uses_lab_conditions() {
    let mut lab = create_symmetric_lab();
    (lab.buffs, lab.verdicts.seconds) = (vec![Buffs::Own], [99.0, 100.0]);
    for text in [
        "pollux beats me",
        "pollux beats me without buffs",
        "pollux beats me in party",
    ] {
        let report = submit_report(&lab, "a", text, create_castor(&lab));
        assert_eq!(report.reading.test.buffs, Buffs::Own, "{text}");
        let mut history = bevy_fray::balance::history::History::default();
        history.add_report(report).unwrap();
        assert_eq!(history.list_pending_reports(&lab, &Plan::default()), [1]);
    }
}

#[test]
fn verdict_limits_default_to_goals() {
    let standard = Lab::standard();
    assert_eq!(
        standard.verdicts,
        Goals {
            seconds: [6.0, 15.0],
            ..standard.goals
        }
    );
    let lab = Lab::from_ron(
        "(goals: (dps: (0.3, 0.4), seconds: (20, 40)), verdicts: (win_rate: (0.9, 0.9)))",
    )
    .unwrap();
    let Goals {
        dps,
        seconds,
        win_rate,
        ..
    } = lab.verdicts;
    assert_eq!(
        [dps, seconds, win_rate],
        [[0.3, 0.4], [15.0, 50.0], [0.9, 0.9]]
    );
}

#[test]
fn verdict_matches_matrix_on_secondary_gear() {
    // Castor is 0.28 / 2.28 = 12.3% under the mean: outside 10%, and inside 15%.
    let mut lab = create_biased_lab(1.28);
    lab.gear = Lab::standard().gear;
    for (gear, expected) in [("full", true), ("three_options", false)] {
        let text = format!("I farm slowly with {gear} set");
        let report = submit_report(&lab, "a", &text, create_castor(&lab));
        let plan = Plan {
            duels: 100,
            parts: vec![Part::Dps],
            gear: vec![gear.into()],
            ..Plan::default()
        };
        let results = block_on(lab.measure(&plan, &Runner::new(2)));
        assert_eq!(report.is_confirmed(), expected, "{}", report.checks[0]);
        assert_eq!(!lab.goals.misses(&lab, &results).is_empty(), expected);
    }
}

#[test]
fn answer_is_localized_and_lists_active_buffs() {
    let lab = create_symmetric_lab();
    let buffed = Character {
        buffs: Buffs::Own,
        ..create_castor(&lab)
    };
    for (text, verdict, evidence, skills) in [
        (
            "pierdo siempre contra pollux",
            "Dentro de los límites",
            "nivel 400, sin buffs",
            "usa la primera",
        ),
        (
            "perco sempre pro pollux",
            "Dentro dos limites",
            "nível 400, sem buffs",
            "use a primeira",
        ),
        (
            "I always lose to pollux",
            "Within the limits",
            "level 400, no buffs",
            "use the first",
        ),
    ] {
        let report = submit_report(&lab, "a", text, buffed.clone());
        assert!(report.describe_verdict().starts_with(verdict), "{text}");
        assert!(report.describe_evidence()[0].contains(evidence), "{text}");
        assert!(report.advice.unwrap().skills.contains(skills), "{text}");
        assert_eq!(report.character.active_buffs, ["Detection", "Demolish"]);
    }
}
