//! Measurement: cells, seeds, goals and custom labs.

use bevy_fray::{
    balance::*,
    content::{Character, class::Buffs},
    encounter::{FightSetup, Pilot, Runner, Scenario, Simulator, Verdict, block_on},
};

/// Classes with analytic results: one hit per second, 1000 damage, 10,000 life, no SD.
pub const SIMPLE: &str = r#"
    classes: {
        "even": (formulas: {Life: 10000, Sd: -1e6, Mana: 100, Ag: 100, Damage: 1000, Speed: 80}),
        "twin": (like: "even"),
        "strong": (like: "even", formulas: {Damage: 2000}),
        "harmless": (like: "even", formulas: {Life: 1e8, Damage: 1}),
        "meek": (like: "harmless"),
        "caster": (like: "even", skills: [
            (name: "Nova", pace: Attack(1), range: 3, strikes: [(shape: Circle(5), damage: Skill(multiplier: 0.9))]),
            (name: "Bolt", pace: Attack(1), range: 3, cooldown: 10, strikes: [(damage: Skill(multiplier: 7))]),
            (name: "Surge", pace: Attack(1), range: 3, ag: 100, strikes: [(damage: Skill(multiplier: 3))]),
        ]),
    },
    gear: [(name: "bare")], levels: [400], buffs: [Unbuffed], table: (), bosses: [],
    target: (name: "Sandbag", mu: (health: 1)),
"#;

fn create_simple_lab(roster: &str) -> Lab {
    Lab::from_ron(&format!("({SIMPLE} roster: {roster})")).unwrap()
}

pub fn measure_plan(lab: &Lab, plan: &Plan) -> Results {
    block_on(lab.measure(plan, &Runner::new(2)))
}

pub fn create_plan(duels: u32, parts: &[Part], classes: &[&str]) -> Plan {
    let classes = classes.iter().map(|class| class.to_string()).collect();
    Plan {
        duels,
        parts: parts.into(),
        classes,
        ..Plan::default()
    }
}

pub fn create_condition(level: u32, buffs: Buffs) -> Condition {
    Condition {
        level,
        buffs,
        gear: "full".into(),
    }
}

#[test]
fn standard_lab_has_990_duel_cells() {
    let (lab, plan) = (Lab::standard(), Plan::default());
    let classes = plan.list_classes(&lab).len();
    assert_eq!(
        plan.list_conditions(&lab).len() * classes * (classes - 1) / 2,
        990
    );
}

#[test]
fn duels_dps_and_misses_match_analytic_values() {
    let lab = create_simple_lab(r#"["even", "twin", "strong"]"#);
    let results = measure_plan(&lab, &create_plan(50, &[Part::Duels, Part::Dps], &[]));
    let [twins, uneven, _] = &results.duels[..] else {
        panic!()
    };
    // Both die of the tenth hit, nine seconds after the first.
    assert_eq!(
        (
            twins.score.win_rate.value,
            twins.score.seconds.value.round()
        ),
        (0.5, 9.0)
    );
    assert_eq!(
        (
            uneven.score.win_rate.value,
            uneven.score.seconds.value.round()
        ),
        (0.0, 4.0)
    );
    assert_eq!(uneven.score.lost, [1.0, 0.5]);
    let dps: Vec<_> = results
        .dps
        .iter()
        .map(|cell| cell.damage.dps.value)
        .collect();
    assert_eq!(dps, [1000.0, 1000.0, 2000.0]);

    let misses: Vec<_> = lab
        .goals
        .misses(&lab, &results)
        .iter()
        .map(Check::to_string)
        .collect();
    assert_eq!(misses.len(), 7);
    assert!(
        misses[0].starts_with("Strong on one monster is +50.0%"),
        "{}",
        misses[0]
    );
    assert!(
        misses
            .iter()
            .any(|miss| miss.starts_with("Strong wins 100.0%"))
    );
}

#[test]
fn rotation_search_considers_cooldown_ag_and_target_count() {
    let results = measure_plan(
        &create_simple_lab(r#"["caster"]"#),
        &create_plan(10, &[Part::Dps, Part::Pack, Part::Skills], &[]),
    );
    let dps = |index: usize| results.dps[index].damage.dps.value * 60.0;
    // Six Bolts and one Surge, since AG comes back too slowly for a second, and 53 attacks.
    assert!(
        (dps(0) - (6.0 * 7000.0 + 3000.0 + 53.0 * 1000.0)).abs() < 1e-6,
        "{}",
        dps(0)
    );
    // On five, Nova deals 4500 and beats Surge.
    assert!(
        (dps(1) - (6.0 * 7000.0 + 54.0 * 4500.0)).abs() < 1e-6,
        "{}",
        dps(1)
    );
    let bolt = results
        .skills
        .iter()
        .find(|cell| cell.skill == "Bolt")
        .unwrap();
    assert_eq!(bolt.dps.value, 700.0);
}

#[test]
fn rotation_search_finds_dark_knight_combo() {
    let plan = create_plan(10, &[Part::Dps], &["dark_knight"])
        .with_condition(&create_condition(400, Buffs::Unbuffed));
    let cycle = &measure_plan(&Lab::standard(), &plan).dps[0]
        .damage
        .rotation
        .cycle;
    assert_eq!((cycle.len(), cycle[0].as_str()), (3, "Cyclone"));
}

#[test]
fn unwinnable_matchup_times_out() {
    let lab = create_simple_lab(r#"["harmless", "meek"]"#);
    let results = measure_plan(&lab, &create_plan(4, &[Part::Duels], &[]));
    let score = &results.duels[0].score;
    assert_eq!(
        (score.timeouts, score.win_rate.value, score.seconds.value),
        (4, 0.5, 120.0)
    );
}

#[test]
fn results_are_independent_of_runner_and_subset() {
    let lab = Lab::standard();
    let whole = create_plan(
        12,
        &[Part::Duels, Part::Dps],
        &["elf", "slayer", "dark_lord"],
    )
    .with_condition(&create_condition(1000, Buffs::Party));
    let results = measure_plan(&lab, &whole);
    assert_eq!(
        results,
        block_on(lab.measure(&whole, &Runner::new_sliced()))
    );
    let pair = Plan {
        classes: vec!["elf".into(), "slayer".into()],
        parts: vec![Part::Duels],
        ..whole.clone()
    };
    assert!(results.duels.contains(&measure_plan(&lab, &pair).duels[0]));
    assert_ne!(results, measure_plan(&lab, &Plan { seed: 1, ..whole }));
}

#[test]
fn displayed_duels_reproduce_cell_score() {
    let mut lab = Lab::standard();
    (lab.goals.win_rate, lab.goals.seconds) = ([1.0; 2], [0.1, 100.0]);
    let at = create_condition(400, Buffs::Party);
    for pair in [["dark_lord", "summoner"], ["dark_wizard", "slayer"]] {
        let cell = measure_plan(
            &lab,
            &create_plan(6, &[Part::Duels], &pair).with_condition(&at),
        )
        .duels
        .remove(0);
        let level = lab.duel_level(&at, &cell.a, &cell.b).unwrap();
        level.validate_level().unwrap();
        let scenario = Scenario::new(level);
        let shown = (0..6).map(|n| {
            FightSetup::new_shown(scenario.clone(), cell.first_seed + n, Pilot::Autopilot)
        });
        let endings: Vec<_> = Simulator::new()
            .run(shown)
            .into_iter()
            .map(|fight| fight.ending)
            .collect();
        let points = endings.iter().map(|ending| match ending.verdict {
            Verdict::Victory => 1.0,
            Verdict::Defeat => 0.0,
            _ => 0.5,
        });
        assert_eq!(points.sum::<f64>() / 6.0, cell.score.win_rate.value);
        let seconds: f64 = endings.iter().map(|ending| ending.seconds).sum();
        assert!((seconds / 6.0 - cell.score.seconds.value).abs() < 1e-9);
    }
}

#[test]
fn narrow_miss_is_resampled_tenfold() {
    let mut lab = Lab::standard();
    let plan = create_plan(5, &[Part::Duels], &["elf", "slayer"])
        .with_condition(&create_condition(400, Buffs::Own));
    (lab.goals.win_rate, lab.goals.seconds) = ([1.0; 2], [0.1, 100.0]);
    let first = measure_plan(&lab, &plan).duels.remove(0);
    lab.goals.seconds[1] = first.score.seconds.value - 0.01;
    let again = measure_plan(&lab, &plan).duels.remove(0);
    assert!(
        first.score.duels == 5 && again.score.duels >= 50 && again.first_seed != first.first_seed
    );
}

#[test]
fn lab_file_adds_classes_and_reports_errors() {
    let lab = Lab::from_ron(include_str!("../../examples/paladin.ron")).unwrap();
    assert!(lab.roster.len() == 12 && lab.find_class("paladin").is_some());
    let lab = Lab::from_ron("(goals: (seconds: (5, 20)), aims: (seconds: (9, 11)))").unwrap();
    assert_eq!(
        (lab.goals.seconds, lab.goals.dps, lab.aims.dps),
        ([5.0, 20.0], [0.1, 0.15], [0.025, 0.065])
    );
    for (text, cause) in [
        (r#"(roster: ["elf", "elf"])"#, "`elf` twice"),
        (r#"(roster: ["elfe"])"#, "did you mean `elf`"),
        ("(levels: [])", "from 1 to"),
        ("(goals: (win_rate: (65, 65)))", "write 0.65"),
        ("(goals: (seconds: (12, 8)))", "min < max, not (12, 8)"),
    ] {
        let problems = Lab::from_ron(text).unwrap_err().render_text(false);
        assert!(problems.contains(cause), "{problems}");
    }
}

#[test]
fn shipped_table_meets_goals_on_sampled_cells() {
    let lab = Lab::standard();
    let plan = Plan {
        seed: 77,
        ..create_plan(
            150,
            &[Part::Duels],
            &["dark_knight", "summoner", "rage_fighter"],
        )
    };
    for at in [
        create_condition(400, Buffs::Unbuffed),
        create_condition(1000, Buffs::Party),
    ] {
        assert_eq!(
            lab.goals
                .misses(&lab, &measure_plan(&lab, &plan.with_condition(&at))),
            []
        );
    }
}

#[test]
fn resonance_increases_duel_duration_and_win_rate() {
    let plan = create_plan(
        1000,
        &[Part::Resonance],
        &["elf", "dark_knight", "gun_crusher"],
    )
    .with_condition(&create_condition(400, Buffs::Unbuffed));
    let rows = measure_plan(&Lab::standard(), &plan).resonance;
    let score = |grades| &rows.iter().find(|row| row.grades == grades).unwrap().score;
    assert!((13.5..16.5).contains(&score([10, 10]).seconds.value));
    assert!(score([10, 5]).win_rate.value > 0.95);
}

#[test]
fn ten_percent_damage_bonus_wins_mirror_duel() {
    let lab = Lab::standard();
    let pairs = lab.roster.iter().map(|class| {
        let even = lab
            .build_character(&class.to_id(), &create_condition(400, Buffs::Unbuffed))
            .unwrap();
        let mut stronger: Character = even.clone();
        stronger
            .adjustments
            .classes
            .get_mut(&class.to_id())
            .unwrap()
            .none
            .base
            .to_players *= 1.1;
        [stronger, even]
    });
    let scores = block_on(lab.measure_duels(pairs.collect(), 200, 0, &Runner::new(2)));
    for (class, score) in lab.roster.iter().zip(&scores) {
        assert!(score.win_rate.high > 0.65, "{}: {score:?}", class.name);
    }
    assert!(scores.iter().map(|score| score.win_rate.value).sum::<f64>() / 11.0 > 0.65);
}
