//! The runner that the lab and the forecasts use.

use bevy_fray::content::Level;
use bevy_fray::encounter::forecast::{Plan, forecast};
use bevy_fray::encounter::{FightSetup, Job, Runner, Scenario, Simulator, block_on};

#[test]
fn threaded_and_sliced_runners_match_simulator() {
    let level = Level::from_ron(r#"(waves: [(spawns: [(who: "zombie", count: 2)])])"#).unwrap();
    let plan = Plan {
        runs: 70,
        seed: u64::MAX - 5,
    };
    let scenario = Scenario::new(level.clone());
    let setups = (0..70).map(|run| FightSetup::new(scenario.clone(), plan.seed.wrapping_add(run)));
    let plain: Vec<_> = Simulator::new()
        .run(setups)
        .iter()
        .map(|run| run.ending)
        .collect();

    let threaded = block_on(forecast(&level, plan, &Runner::new(3)));
    assert_eq!(threaded.endings, plain);
    for runner in [Runner::new_sliced(), Runner::new(1)] {
        let level = level.clone();
        let mut job = Job::start(runner, async move |runner| {
            forecast(&level, plan, runner).await
        });
        let result = std::iter::repeat_with(|| job.poll()).flatten().next();
        assert_eq!(
            (result.as_ref(), job.get_progress()),
            (Some(&threaded), 1.0)
        );
    }
}
