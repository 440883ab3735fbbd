//! Every embedded level is won by the autopilot and lost by an idle hero.

use bevy_fray::{content::Level, encounter::*};

const RUNS: u64 = 12;

fn simulate_verdicts(name: &str, pilot: Pilot, runs: u64) -> Vec<Verdict> {
    let scenario = Scenario::new(Level::embedded(name).unwrap());
    let setups = (0..runs).map(|seed| FightSetup {
        pilot: pilot.clone(),
        ..FightSetup::new(scenario.clone(), seed)
    });
    Simulator::new()
        .run(setups)
        .iter()
        .map(|fight| fight.ending.verdict)
        .collect()
}

#[test]
fn autopilot_wins_every_embedded_level() {
    let names = Level::embedded_names();
    assert!(names.len() >= 10);
    let wins =
        |name: &&str| simulate_verdicts(name, Pilot::Autopilot, RUNS).contains(&Verdict::Victory);
    let unwon: Vec<_> = names.into_iter().filter(|name| !wins(name)).collect();
    assert!(unwon.is_empty(), "never won: {unwon:?}");
}

#[test]
fn idle_hero_loses_every_embedded_level() {
    let results = Level::embedded_names()
        .into_iter()
        .map(|name| (name, simulate_verdicts(name, Pilot::Player, 2)));
    let survived: Vec<_> = results
        .filter(|(_, verdicts)| *verdicts != [Verdict::Defeat; 2])
        .collect();
    assert!(survived.is_empty(), "{survived:?}");
}

#[test]
fn first_fight_exercises_every_stage() {
    use bevy_fray::combat::{HitResolved, Outcome};

    let scenario = Scenario::new(Level::embedded("first_fight").unwrap());
    let mut hits = Vec::new();
    for seed in 0..6 {
        let mut fight = crate::fight::TestFight::from_setup(FightSetup::new_shown(
            scenario.clone(),
            seed,
            Pilot::Autopilot,
        ));
        fight.run_to_end();
        hits.extend(fight.hits.into_iter().map(|hit| hit.1));
    }
    let seen =
        |what: &str, test: fn(&HitResolved) -> bool| assert!(hits.iter().any(test), "no {what}");
    seen("miss", |hit| hit.outcome == Outcome::Missed);
    seen("critical", |hit| hit.quality.critical);
    seen("excellent", |hit| hit.quality.excellent);
    seen("block", |hit| {
        hit.flags.partly_blocked || hit.outcome == Outcome::Blocked
    });
    seen("SD", |hit| hit.damage.shield > 0.0);
    seen("cap", |hit| hit.flags.capped);
}
