//! `fray sim` and `fray explain`.

use bevy_fray::encounter::{Replay, Simulator};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::run_fray;

/// Elite's matched fight: a plain level-25 player with a sword, and a plain level-25 mob.
const MATCHED: &str = r#"(
    name: "<b>Matched</b> & even",
    hero: (name: "Hero", level: 25, mu: None, adventurer: (weapons: ["sword"])),
    waves: [(spawns: [(who: (name: "<i>Mob", level: 25), at: (0, 3))])],
    time_limit: 40,
)"#;
const MOB: &str = "waves[0].spawns[0].who";

fn create_level() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("a.ron"), MATCHED).unwrap();
    directory
}

fn run_json_with_status(directory: &TempDir, arguments: &str, status: i32) -> Value {
    let output = run_fray(directory.path(), &format!("{arguments} --json"));
    assert_eq!(output.status, status, "{output:?}");
    serde_json::from_str(&output.stdout).unwrap()
}

#[test]
fn matched_fight_takes_three_hits_to_kill_and_five_to_die() {
    let directory = create_level();
    let pairing = &run_json_with_status(&directory, "explain a.ron", 0)["pairings"][0];
    let (sword, enemy_hit) = (&pairing["to_kill"][0], &pairing["to_die"][0]);
    assert_eq!(
        (&sword["damage"][0], &sword["hits"]),
        (&json!(23.33), &json!([3.0, 3.0]))
    );
    assert_eq!(
        (&enemy_hit["damage"][0], &enemy_hit["hits"]),
        (&json!(13.6), &json!([5.0, 5.0]))
    );
    let text = run_fray(directory.path(), "explain a.ron").stdout;
    assert!(
        text.contains("stage by stage") && text.contains("Base damage"),
        "{text}"
    );
}

#[test]
fn explain_counts_long_fights_phases_and_harmless_enemies() {
    let directory = create_level();
    let boss =
        format!("explain a.ron --set {MOB}.health_multiplier=200 --set rules.elite.max_health=1e6");
    let pairings = run_json_with_status(
        &directory,
        &format!("{boss} --set {MOB}.phases=[(at:0.25)]"),
        0,
    )["pairings"]
        .take();
    // 14,000 health, in hits of 23.33: 10,500 and then 3,500.
    assert_eq!(
        [0, 1].map(|phase| pairings[phase]["to_kill"][0]["hits"][0].clone()),
        [451.0, 151.0]
    );
    let harmless = run_json_with_status(
        &directory,
        &format!("explain a.ron --set {MOB}.abilities=[(strikes:[])]"),
        0,
    );
    assert_eq!(harmless["pairings"][0]["to_die"], json!([]));
    assert_eq!(harmless["pairings"][0]["ours"]["health"], 68.0);
}

#[test]
fn output_depends_on_seed_not_thread_count() {
    let directory = create_level();
    let run = |flags: &str| {
        run_fray(
            directory.path(),
            &format!("sim first_fight --runs 12 --no-suggest --json {flags}"),
        )
        .stdout
    };
    assert_eq!(run("--threads 1"), run("--threads 5"));
    let length = |out: String| {
        serde_json::from_str::<Value>(&out).unwrap()["mean_seconds"]
            .as_f64()
            .unwrap()
    };
    assert_ne!(length(run("--seed 1")), length(run("--seed 100")));
}

#[test]
fn damage_and_deaths_are_grouped_by_source() {
    let result = run_json_with_status(
        &create_level(),
        "sim a.ron --runs 20 --set hero.tactics.passive=true",
        0,
    );
    assert_eq!(
        (&result["runs"], &result["win_rate"], &result["defeats"]),
        (&json!(20), &json!(0.0), &json!(20))
    );
    assert_eq!(result["damage_taken"][0]["hits"], 5.0);
    assert_eq!(
        result["causes_of_death"],
        json!([{"who": "<i>Mob", "attack": "Strike", "runs": 20, "share": 1.0}])
    );
    // The upper Wilson bound for 0 of 20.
    assert!((result["win_rate_interval"][1].as_f64().unwrap() - 0.1611).abs() < 1e-4);
}

#[test]
fn passive_fight_times_out() {
    let flags = format!("--set hero.tactics.passive=true --set {MOB}.tactics.passive=true");
    let result = run_json_with_status(&create_level(), &format!("sim a.ron --runs 3 {flags}"), 0);
    assert_eq!(
        (&result["timeouts"], &result["mean_seconds"]),
        (&json!(3), &json!(40.0))
    );
}

#[test]
fn missed_goal_fails_and_suggestion_meets_goal() {
    let directory = create_level();
    let command = "sim a.ron --runs 10 --win-rate 90%..100% --seconds 8..12";
    let missed = run_json_with_status(&directory, command, 1);
    let changes = missed["suggestion"]["changes"].as_array().unwrap().iter();
    let settings: String = changes
        .map(|change| {
            format!(
                " --set {}={}",
                change["path"].as_str().unwrap(),
                change["to"]
            )
        })
        .collect();
    let met = run_json_with_status(&directory, &format!("{command}{settings}"), 0);
    assert_eq!(met["mean_seconds"], missed["suggestion"]["mean_seconds"]);

    let unreachable = run_fray(directory.path(), "sim a.ron --runs 2 --seconds 50..60");
    assert!(
        unreachable.status == 1 && unreachable.stdout.contains("No multipliers"),
        "{unreachable:?}"
    );
}

#[test]
fn sweep_runs_each_value() {
    let directory = create_level();
    let values = |sweep: &str| -> Vec<Value> {
        let points = run_json_with_status(
            &directory,
            &format!("sim a.ron --runs 2 --sweep {sweep}"),
            0,
        )["sweep"]
            .take();
        points
            .as_array()
            .unwrap()
            .iter()
            .map(|point| json!([point["value"], point["win_rate"]]))
            .collect()
    };
    assert_eq!(
        values("hero.level=1..40:24"),
        [json!([1, 0.0]), json!([25, 1.0]), json!([40, 1.0])]
    );
    assert_eq!(
        values(&format!("{MOB}.damage_multiplier=0.1..0.3:0.1"))[1],
        json!([0.2, 1.0])
    );
    assert_eq!(values("name=one,two")[1][0], "two");

    let typo = run_fray(directory.path(), "sim a.ron --sweep hero.levle=1..3");
    assert!(
        typo.status == 1 && typo.stderr.contains("did you mean `level`"),
        "{typo:?}"
    );
    for usage in [
        "--sweep hero.level=1..1000000:1",
        "--runs 0",
        "--win-rate 60..80",
    ] {
        assert_eq!(
            run_fray(directory.path(), &format!("sim a.ron {usage}")).status,
            2,
            "{usage}"
        );
    }
}

#[test]
fn comparison_uses_paired_seeds() {
    let directory = create_level();
    let same = run_json_with_status(
        &directory,
        "sim first_fight --runs 4 --vs first_fight --win-rate 0..1",
        0,
    );
    assert_eq!(
        same["difference"]["seconds"],
        json!({"value": 0.0, "low": 0.0, "high": 0.0})
    );
    let worse = run_json_with_status(
        &directory,
        "sim a.ron --runs 10 --vs-set hero.tactics.passive=true",
        0,
    )["difference"]
        .take();
    assert_eq!(
        (&worse["win_rate"]["value"], &worse["only_a_won"]),
        (&json!(-1.0), &json!(10))
    );
}

#[test]
fn saved_replay_reproduces_ending() {
    let directory = create_level();
    let result = run_json_with_status(
        &directory,
        "sim first_fight --runs 5 --win-rate 0..1 --replay long --run longest",
        0,
    );
    let replay = Replay::load(directory.path().join("long.replay")).unwrap();
    let ending = Simulator::new().run([replay.to_setup()])[0].ending;
    assert_eq!(
        (Some(ending), json!(ending.seconds)),
        (replay.ending, result["seconds"]["longest"].clone())
    );
}

#[test]
fn html_output_is_self_contained_escaped_and_preserves_level() {
    let directory = create_level();
    for flags in ["", " --sweep name=\"<b>\",\"b\""] {
        assert_eq!(
            run_fray(
                directory.path(),
                &format!("sim a.ron --runs 2 --html out.html{flags}")
            )
            .status,
            0
        );
        let page = std::fs::read_to_string(directory.path().join("out.html")).unwrap();
        assert!(page.contains("&lt;b&gt;Matched") || page.contains("<svg"));
        assert!(
            !["<b>", "<i>", "src=", "href="]
                .iter()
                .any(|markup| page.contains(markup))
        );
    }
    assert_eq!(
        run_fray(directory.path(), "sim a.ron --runs 2 --html a.ron").status,
        1
    );
    assert_eq!(
        std::fs::read_to_string(directory.path().join("a.ron")).unwrap(),
        MATCHED
    );
}

#[test]
fn clamped_boss_health_is_reported() {
    let output = run_fray(
        create_level().path(),
        &format!(
            "sim a.ron --runs 1 --set {MOB}.health_multiplier=100 --set rules.elite.max_health=2048"
        ),
    );
    assert!(
        output.stderr.contains("from 7000 to 2048") && output.stderr.contains("max_health"),
        "{output:?}"
    );
}
