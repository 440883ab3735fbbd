//! Overwrite protection, and validation of output paths before simulating.

use std::fs;

use crate::{create_directory, run_fray};

const LEVEL: &str = r#"(waves: [(spawns: [(who: "rat")])])"#;
/// Far too many runs to finish, so a test ends only if the command fails first.
const LONG_SIMULATION: &str = "sim first_fight --runs 1000000 --threads 1";
/// The start of a page as version 0.2 wrote it.
const UNTAGGED_PAGE: &str = r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Forecast of A</title>
<style>
:root { color-scheme: dark; --gold: #f0c568; --muted: #aba0ae; --rule: #3a3145; --page: #191520; }
"#;

#[test]
fn sim_rejects_user_files_as_output_before_running() {
    let similar_page = UNTAGGED_PAGE.replace(":root {", "body {");
    let files = [
        ("index.html", "<!doctype html>\n<h1>My site</h1>"),
        ("similar.html", &*similar_page),
        ("settings.replay", r#"{"version":1,"volume":0.5}"#),
        (
            "played.replay",
            r#"{"version":1,"level":{},"seed":1,"input":[],"ending":null}"#,
        ),
    ];
    let directory = create_directory(&files);
    for (name, text) in files {
        let flag = name.split_once('.').unwrap().1;
        let output = run_fray(
            directory.path(),
            &format!("{LONG_SIMULATION} --{flag} {name}"),
        );
        assert!(
            output.status == 1 && output.stderr.contains(&format!("{name} exists")),
            "{output:?}"
        );
        assert_eq!(
            fs::read_to_string(directory.path().join(name)).unwrap(),
            text
        );
    }
}

#[test]
fn sim_overwrites_generated_pages_and_replays() {
    let directory = create_directory(&[("a.ron", LEVEL), ("out.html", UNTAGGED_PAGE)]);
    let read = |name| fs::read_to_string(directory.path().join(name)).unwrap();
    for seed in [71, 72] {
        let arguments = format!("sim a.ron --runs 1 --seed {seed} --html out.html --replay out");
        let output = run_fray(directory.path(), &arguments);
        assert_eq!(output.status, 0, "{output:?}");
        assert!(read("out.html").contains(&format!("from seed {seed}")));
        assert!(read("out.replay").contains(&format!("\"seed\":{seed}")));
    }
}

#[test]
fn unwritable_output_fails_before_simulation() {
    let directory = create_directory(&[("file", ""), ("directory/file", "")]);
    for (flags, expected) in [
        ("--html file/out.html", "cannot write file/out.html"),
        ("--html directory", "it is a directory"),
        ("--replay file/out", "cannot write file/out.replay"),
        ("--replay out --run 1000001", "`--run` is 1000001"),
    ] {
        let output = run_fray(directory.path(), &format!("{LONG_SIMULATION} {flags}"));
        assert!(
            output.status == 1 && output.stderr.contains(expected),
            "{output:?}"
        );
    }
}

#[test]
fn export_writes_nothing_if_any_path_is_unwritable() {
    let directory = create_directory(&[("out/rules", "a file, not a directory")]);
    let output = run_fray(directory.path(), "export out");
    assert!(
        output.status == 1 && output.stderr.contains("cannot write"),
        "{output:?}"
    );
    assert_eq!(
        fs::read_dir(directory.path().join("out")).unwrap().count(),
        1
    );
}

#[test]
fn import_preserves_existing_level() {
    let directory = create_directory(&[
        ("king.yml", "name: King\nentityType: ZOMBIE"),
        ("king.ron", LEVEL),
    ]);
    let output = run_fray(directory.path(), "import king.yml");
    assert!(
        output.status == 1 && output.stderr.contains("already exists"),
        "{output:?}"
    );
    assert_eq!(
        fs::read_to_string(directory.path().join("king.ron")).unwrap(),
        LEVEL
    );
}
