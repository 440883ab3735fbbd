//! Undefined and qualified results of `fray sim` and `fray explain`.

use serde_json::{Value, json};

use crate::{create_directory, run_fray, run_json};

#[test]
fn immortal_fighters_have_no_deaths_and_no_hits_to_kill() {
    let level = r#"(time_limit: 20, hero: (immortal: true, tactics: (passive: true, alertness: 0)), waves: [(spawns: [
        (who: (name: "Brute", immortal: true, abilities: [(range: 40, strikes: [(damage: Raw(1e6))])])),
    ])])"#;
    let directory = create_directory(&[("a.ron", level)]);
    let result = run_json(&directory, "sim a.ron --runs 2");
    assert!(result["damage_taken"][0]["hits"].as_f64().unwrap() > 2.0);
    assert_eq!(result["causes_of_death"], json!([]));

    let pairing = &run_json(&directory, "explain a.ron")["pairings"][0];
    for side in ["to_kill", "to_die"] {
        assert_eq!(pairing[side][0]["hits"], json!([null, null]));
    }
    let text = run_fray(directory.path(), "explain a.ron").stdout;
    assert!(text.contains("Brute is immortal"), "{text}");
}

#[test]
fn explain_annotates_scenery_and_passive_enemies() {
    let level = r#"(waves: [(spawns: [
        (who: (name: "Trap", scenery: true)), (who: (name: "Cow", tactics: (passive: true))),
    ])])"#;
    let directory = create_directory(&[("a.ron", level)]);
    let pairings = &run_json(&directory, "explain a.ron")["pairings"];
    let has_rows =
        |index: usize| ["to_kill", "to_die"].map(|side| pairings[index][side] != json!([]));
    assert_eq!([has_rows(0), has_rows(1)], [[false, true], [true, false]]);
    let text = run_fray(directory.path(), "explain a.ron").stdout;
    assert!(
        text.contains("Trap is scenery") && text.contains("Cow is passive"),
        "{text}"
    );
}

#[test]
fn practice_level_reports_no_win_rate() {
    let level = r#"(practice: true, time_limit: 5, goals: (win_rate: (0.5, 1)),
        waves: [(spawns: [(who: "dummy", at: (0, 3))])])"#;
    let directory = create_directory(&[("a.ron", level)]);
    let result = run_json(&directory, "sim a.ron --runs 2");
    assert_eq!(result["win_rate"], Value::Null);
    assert!(result["no_victory_reason"].is_string() && result["damage_dealt"][0].is_object());
    for flags in ["", " --sweep hero.level=5,6", " --vs-set hero.level=5"] {
        let output = run_fray(directory.path(), &format!("sim a.ron --runs 2{flags}"));
        assert!(
            output.status == 0 && output.stdout.contains("A practice level has no victory"),
            "{output:?}"
        );
        let results = output.stdout.split("Damage dealt").next().unwrap();
        assert!(!results.contains(" 0.0%"), "{results}");
    }
    let output = run_fray(directory.path(), "sim a.ron --win-rate 0.5..1");
    assert!(
        output.status == 1 && output.stderr.contains("`--win-rate` cannot apply"),
        "{output:?}"
    );
}

#[test]
fn endless_level_reports_no_victory_reason() {
    let level = r#"(endless: (), time_limit: 5, waves: [(spawns: [(who: "rat")])])"#;
    let directory = create_directory(&[("a.ron", level)]);
    let text = run_fray(directory.path(), "sim a.ron --runs 1").stdout;
    assert!(text.contains("An endless level cannot be won"), "{text}");
    let survived = run_json(&directory, "sim a.ron --runs 1 --set survive=true");
    assert_eq!(survived["no_victory_reason"], Value::Null);
}

#[test]
fn sim_and_explain_use_and_report_active_table() {
    let level = r#"(time_limit: 3, hero: (character: (class: "elf", buffs: Unbuffed)),
        waves: [(spawns: [(at: (0, 0), who: (character: (class: "slayer", buffs: Unbuffed)))])])"#;
    let directory = create_directory(&[
        ("a.ron", level),
        ("rat.ron", r#"(waves: [(spawns: [(who: "rat")])])"#),
    ]);
    let commands = [
        ("sim a.ron --runs 1", "damage_dealt"),
        ("explain a.ron", "pairings"),
    ];
    let before = commands.map(|(command, _)| run_json(&directory, command));

    let tune =
        "tune --calibrate --classes elf,slayer --levels 400 --buffs none --only duels --duels 8";
    let tuned = run_fray(directory.path(), tune);
    assert_eq!(tuned.status, 0, "{tuned:?}");

    for ((command, figures), before) in commands.into_iter().zip(before) {
        assert_eq!(
            before["balance_table"],
            json!({"version": null, "history": null})
        );
        let after = run_json(&directory, command);
        assert_ne!(after[figures], before[figures], "{command}");
        assert_eq!(
            run_json(&directory, &format!("{command} --no-history")),
            before
        );
        let label = format!(
            "Balance table: version {}",
            after["balance_table"]["version"]
        );
        assert!(
            run_fray(directory.path(), command).stdout.contains(&label),
            "{label}"
        );
    }

    let compared = run_json(
        &directory,
        "sim rat.ron --runs 1 --vs a.ron --html out.html",
    );
    assert!(
        compared["balance_table"].is_null()
            && compared["b"]["balance_table"]["version"].is_number()
    );
    let page = std::fs::read_to_string(directory.path().join("out.html")).unwrap();
    assert!(page.contains("Balance table: version") && !page.contains("balance-history"));

    std::fs::rename(
        directory.path().join("data"),
        directory.path().join("moved"),
    )
    .unwrap();
    let named = run_json(
        &directory,
        "sim a.ron --runs 1 --history moved/balance-history.json",
    );
    assert_eq!(named["damage_dealt"], compared["b"]["damage_dealt"]);
}

#[test]
fn dodges_count_as_failed_attempts() {
    let level = r#"(time_limit: 4, hero: (immortal: true, tactics: (alertness: 1)), waves: [(spawns: [(who: (
        like: "boss", speed: 0, immortal: true, abilities: [(name: "Doom", range: 99, cooldown: 99,
            strikes: [(shape: Circle(99), delay: 2, damage: Raw(1e6))])],
    ))])])"#;
    let directory = create_directory(&[("a.ron", level)]);
    let get_doom_row = |flags: &str| {
        let result = run_json(&directory, &format!("sim a.ron --runs 20{flags}"));
        let mut rows = result["damage_taken"].as_array().unwrap().iter();
        let row = rows.find(|row| row["attack"] == "Doom").unwrap();
        ["hits", "landed", "dodged"].map(|column| row[column].as_f64().unwrap())
    };
    // One cast per run covers the arena, so it either lands or is dodged.
    let [hits, landed, dodged] = get_doom_row("");
    assert!(dodged > 0.0 && (landed + dodged - 1.0).abs() < 1e-9 && hits == landed);
    assert_eq!(
        get_doom_row(" --set hero.tactics.alertness=0"),
        [1.0, 1.0, 0.0]
    );
    assert!(
        run_fray(directory.path(), "sim a.ron --runs 1")
            .stdout
            .contains("Dodged")
    );
}

#[test]
fn reached_limit_appears_in_every_output_format() {
    // The hero uses an ability 500 times a second, against a limit of 200.
    let level = r#"(time_limit: 5, hero: (mu: None, adventurer: None, statuses: [(boosts: {AttackSpeed: 9})], abilities: [
        (range: 40, pace: Seconds(0.02), strikes: [(damage: Raw(1))]),
    ]), waves: [(spawns: [(who: (like: "zombie", level: 25))])])"#;
    let directory = create_directory(&[("a.ron", level)]);
    let description = bevy_fray::encounter::Limit::UsesPerSecond.to_string();
    for (flags, pointer, subject) in [
        ("", "", "Limit reached"),
        (" --sweep hero.speed=3,4", "/sweep/1", "Limit reached at 4"),
        (" --vs-set hero.speed=3", "/b", "Limit reached in B"),
        (
            " --seconds 2..4",
            "/suggestion",
            "Limit reached with these multipliers",
        ),
    ] {
        let command = format!("sim a.ron --runs 2{flags}");
        let output = run_fray(directory.path(), &format!("{command} --html out.html"));
        let page = std::fs::read_to_string(directory.path().join("out.html")).unwrap();
        let line = format!("{subject}: {description}, in 2 of 2 runs");
        assert!(
            output.stdout.contains(&line) && page.contains(&line),
            "{output:?}"
        );
        let result: Value =
            serde_json::from_str(&run_fray(directory.path(), &format!("{command} --json")).stdout)
                .unwrap();
        assert_eq!(
            result.pointer(pointer).unwrap()["reached_limits"],
            json!([{"limit": "uses_per_second", "description": description, "runs": 2}])
        );
    }
    assert_eq!(
        run_json(&directory, "sim a.ron --runs 1 --set hero=adventurer")["reached_limits"],
        json!([])
    );
}
