//! `fray report`, `fray history`, and what they share with `fray tune` and `fray balance`.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{CommandOutput, run_fray};

/// Two classes that differ only in that Pollux deals 60% more to players.
const UNFAIR: &str = r#"(
    classes: {
        "castor": (like: "slayer", name: "Castor", aliases: []),
        "pollux": (like: "slayer", name: "Pollux", aliases: []),
    },
    roster: ["castor", "pollux"], levels: [400], buffs: [Unbuffed], gear: ["full"], bosses: [],
    table: "unfair",
    adjustments: {"unfair": (classes: {"castor": (), "pollux": (none: (base: (to_players: 1.6)))})},
)"#;
const DUELS: &str = "lab.ron --only duels --duels 100";

struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let directory = tempfile::tempdir().unwrap();
        std::fs::write(directory.path().join("lab.ron"), UNFAIR).unwrap();
        Self(directory)
    }

    fn run_fray(&self, arguments: &str) -> CommandOutput {
        run_fray(self.0.path(), arguments)
    }

    fn run_json(&self, arguments: &str) -> Value {
        let output = self.run_fray(&format!("{arguments} --json"));
        serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
    }
}

#[test]
fn confirmed_report_triggers_reversible_round() {
    let project = Project::new();
    let report = project.run_json("report --lab lab.ron --duels 50 meu castor perde pro pollux");
    assert_eq!(
        (&report["confirmed"], &report["character"]["class"]),
        (&json!(true), &json!("Castor"))
    );
    let duels = || project.run_json(&format!("balance {DUELS}"))["duels"].take();
    let before = duels();

    assert_eq!(project.run_fray(&format!("tune {DUELS}")).status, 0);
    let entry = project.run_json("history --lab lab.ron show 2");
    assert_eq!(
        (&entry["applied"], &entry["reports"]),
        (&json!(true), &json!([1]))
    );
    assert!(
        entry["reasons"].to_string().contains("Pollux wins"),
        "{entry}"
    );
    assert!(!entry["changes"].as_array().unwrap().is_empty());
    assert!(
        project
            .run_fray("history --lab lab.ron")
            .stdout
            .contains("taken up by round 2")
    );
    assert_ne!(duels(), before);
    assert_eq!(
        project.run_json(&format!("balance {DUELS}"))["balance_table"]["version"],
        2
    );
    let named = project
        .run_fray("report --lab lab.ron --duels 20 --account other mi castor pierde contra pollux");
    assert!(
        named.stdout.starts_with("Balance table: version 2, from ")
            && named.stdout.contains("Confirmado"),
        "{named:?}"
    );

    project.run_fray(&format!("balance {DUELS} --html page.html"));
    let page = std::fs::read_to_string(project.0.path().join("page.html")).unwrap();
    for part in [
        "class=\"heat",
        "before any adjustment",
        "Active adjustments",
        "Reports: #1.",
        "Balance table: version 2.",
    ] {
        assert!(page.contains(part), "{part}");
    }

    assert_eq!(project.run_fray("history rollback --lab lab.ron").status, 0);
    assert_eq!(duels(), before);
    assert_eq!(project.run_json("history --lab lab.ron")["paused"], true);
    assert!(
        project
            .run_fray("history rollback --lab lab.ron")
            .stderr
            .contains("no earlier version")
    );
}

#[test]
fn pause_blocks_rounds_until_resume() {
    let project = Project::new();
    project.run_fray("history pause --lab lab.ron");
    let refused = project.run_fray(&format!("tune {DUELS}"));
    assert!(
        refused.status == 1 && refused.stderr.contains("paused"),
        "{refused:?}"
    );
    project.run_fray("history resume --lab lab.ron");
    assert_eq!(project.run_fray(&format!("tune {DUELS}")).status, 0);
}

#[test]
fn rejected_report_states_cause_and_skips_rate_limit() {
    let project = Project::new();
    let send = |rest: &str| project.run_fray(&format!("report --lab lab.ron --duels 20 {rest}"));
    for (rest, cause) in [
        (
            &*format!("--class castor {}", "é".repeat(601)),
            "601 characters",
        ),
        ("something is off", "--class"),
        ("duels are unfair", "does not say which class"),
        (
            "--class castor the login screen music is too loud",
            "not about balance",
        ),
        (
            "--class castor la música está muy alta",
            "no parece tratar del balance",
        ),
        (
            "--class castor my pollux always loses",
            "your class is Pollux, but the attached character's is Castor",
        ),
        ("--class castr vs pollux", "did you mean `castor`"),
        ("--class castor --points str=3000 vs pollux", "has 1995"),
    ] {
        let output = send(rest);
        assert!(
            output.status == 1 && output.stderr.contains(cause),
            "{output:?}"
        );
    }
    assert_eq!(send("--class castor vs pollux").status, 0);
    assert!(
        send("--class castor vs pollux")
            .stderr
            .contains("every 6 hours")
    );
    let other = send("--class castor --account other --model-url nonsense vs pollux");
    assert!(
        other.status == 0 && other.stderr.contains("read by the built-in reader"),
        "{other:?}"
    );
}
