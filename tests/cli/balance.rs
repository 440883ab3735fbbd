//! `fray balance` and `fray tune`.

use serde_json::Value;

use super::run_fray;

/// Two classes, one with three times the damage of the other.
const LAB: &str = r#"(
    classes: {
        "weak": (formulas: {Life: 9000, MaxDamage: 600, Speed: 240}),
        "strong": (like: "weak", formulas: {MaxDamage: 1800}),
    },
    roster: ["weak", "strong"], gear: [(name: "bare")], levels: [400], buffs: [Unbuffed], bosses: [],
    target: (name: "Sandbag", mu: (health: 1)),
)"#;

fn create_lab() -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("lab.ron"), LAB).unwrap();
    directory
}

#[test]
fn balance_json_has_documented_rows_for_any_thread_count() {
    let directory = create_lab();
    let command = "balance --json --duels 8 --only duels,pack --classes elf,slayer --levels 400 --buffs party --gear plus13";
    let [one, two] =
        [1, 2].map(|threads| run_fray(directory.path(), &format!("{command} --threads {threads}")));
    assert_eq!(one.stdout, two.stdout);
    let json: Value = serde_json::from_str(&one.stdout).unwrap();
    let (duel, dps) = (&json["duels"][0], &json["dps"][0]);
    assert_eq!(
        [&duel["a"], &duel["b"], &duel["buffs"], &duel["gear"]],
        ["elf", "slayer", "party", "plus13"]
    );
    assert!(duel["level"] == 400 && duel["win_rate"].is_f64() && duel["mean_seconds"].is_f64());
    assert!(dps["class"] == "elf" && dps["targets"] == 5 && dps["dps"].is_f64());
}

#[test]
fn missed_goal_exits_with_1_until_calibration() {
    let directory = create_lab();
    let balance = || {
        run_fray(
            directory.path(),
            "balance lab.ron --duels 100 --only duels,dps",
        )
    };
    let before = balance();
    assert!(
        before.status == 1 && before.stdout.contains("Strong wins 100.0%"),
        "{before:?}"
    );
    let tuned = run_fray(
        directory.path(),
        "tune lab.ron --untuned --duels 60 -o rules/adjustments.ron",
    );
    assert_eq!(tuned.status, 0, "{tuned:?}");
    let after = balance();
    assert!(
        after.status == 0 && after.stdout.contains("Every goal is met."),
        "{after:?}"
    );
}

#[test]
fn invalid_arguments_are_reported_and_preserve_lab_file() {
    let directory = create_lab();
    let unknown = run_fray(directory.path(), "balance --classes elfe");
    assert!(
        unknown.status == 1 && unknown.stderr.contains("did you mean `elf`"),
        "{unknown:?}"
    );
    assert_eq!(run_fray(directory.path(), "balance --duels 0").status, 2);

    assert_eq!(
        run_fray(directory.path(), "tune lab.ron --untuned -o lab.ron").status,
        1
    );
    assert_eq!(
        std::fs::read_to_string(directory.path().join("lab.ron")).unwrap(),
        LAB
    );
    assert_eq!(run_fray(directory.path(), "check lab.ron").status, 0);
}

/// A sample too large to finish, so a test ends only if the command fails before simulating.
const LARGE_SAMPLE: &str = "--duels 1000000";

#[test]
fn invalid_output_path_is_rejected_before_simulation() {
    let directory = create_lab();
    let own_table = r#"(adjustments: {"shipped": (classes: {"elf": ()})})"#;
    let own_page = "<!doctype html><title>My page</title>";
    std::fs::write(directory.path().join("own.ron"), own_table).unwrap();
    std::fs::write(directory.path().join("index.html"), own_page).unwrap();
    for (command, path) in [
        (format!("tune {LARGE_SAMPLE} -o"), "lab.ron/table.ron"),
        (format!("tune {LARGE_SAMPLE} -o"), "own.ron"),
        (
            format!("tune {LARGE_SAMPLE} --history"),
            "lab.ron/history.json",
        ),
        (
            format!("tune {LARGE_SAMPLE} -o new.ron --history"),
            "lab.ron/history.json",
        ),
        (format!("tune {LARGE_SAMPLE} --history"), "own.ron"),
        (
            format!("balance {LARGE_SAMPLE} --html"),
            "lab.ron/page.html",
        ),
        (format!("balance {LARGE_SAMPLE} --html"), "index.html"),
        (
            "report --class elf --duels 100000 duels are unfair --history".into(),
            "lab.ron/history.json",
        ),
        ("history table -o".into(), "own.ron"),
    ] {
        let output = run_fray(directory.path(), &format!("{command} {path}"));
        assert!(
            output.status == 1 && output.stderr.contains(path),
            "{command}: {output:?}"
        );
    }
    let read = |name| std::fs::read_to_string(directory.path().join(name)).unwrap();
    assert_eq!([read("own.ron"), read("index.html")], [own_table, own_page]);
}

#[test]
fn subset_tuning_preserves_other_rows() {
    let directory = create_lab();
    let path = directory.path().join("rules/adjustments.ron");
    assert_eq!(
        run_fray(directory.path(), "history table -o rules/adjustments.ron").status,
        0
    );
    // Add a class that exists only in the file.
    let shipped = std::fs::read_to_string(&path).unwrap();
    let summoner =
        &shipped[shipped.find("    \"summoner\": (").unwrap()..shipped.rfind("})})").unwrap()];
    let before = shipped.replace(
        "})})",
        &(summoner.replacen("summoner", "warlock", 1) + "})})"),
    );
    std::fs::write(&path, &before).unwrap();

    let command = "tune --untuned --classes elf,slayer --levels 400 --buffs none --only duels --duels 8 -o rules/adjustments.ron";
    let output = run_fray(directory.path(), command);
    assert!(
        output.status == 0 && output.stdout.contains("2 changes."),
        "{output:?}"
    );
    let after = std::fs::read_to_string(&path).unwrap();
    assert_eq!(before.lines().count(), after.lines().count());
    assert_eq!(
        before
            .lines()
            .zip(after.lines())
            .filter(|(old, new)| old != new)
            .count(),
        2
    );
}

#[test]
fn calibration_prints_only_changes() {
    let directory = create_lab();
    let output = run_fray(
        directory.path(),
        "tune lab.ron --calibrate --only duels --duels 20",
    );
    let lines: Vec<_> = output.stdout.lines().collect();
    assert!(lines.len() == 4 && lines[3] == "2 changes.", "{output:?}");
    assert!(
        output
            .stdout
            .contains("Strong's damage to Weak at level 400 with no buffs"),
        "{output:?}"
    );
}
