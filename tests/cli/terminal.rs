//! Escaping and alignment of user-provided text in terminal output.

use crate::{create_directory, run_fray, run_json};

/// Sets the window title, starts a C1 control sequence and reverses the text.
const CONTROLS: &str = "\u{1b}]0;x\u{7}\u{9b}31m\u{202e}";

fn assert_no_controls(directory: &tempfile::TempDir, arguments: &str) -> String {
    let ran = run_fray(directory.path(), arguments);
    let output = ran.stdout + &ran.stderr;
    let is_control = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
    assert!(!output.contains(is_control), "{arguments:?}: {output:?}");
    output
}

// Windows allows no control characters in file names.
#[cfg(unix)]
#[test]
fn control_characters_in_file_names_are_escaped() {
    let name = format!("a{CONTROLS}");
    let directory = create_directory(&[
        (&format!("{name}.ron"), &format!("(levle: 1) // {CONTROLS}")),
        (
            &format!("boss{name}.yml"),
            "name: Boss\nentityType: ZOMBIE\nodd: 1",
        ),
    ]);
    for arguments in [
        "check .".into(),
        format!("check missing{name}.ron"),
        format!("sim {name}.ron"),
        format!("explain {name}.ron"),
        format!("new new{name}"),
        format!("new new{name}"),
        format!("sim new{name} --runs 1 --no-suggest --html {name}.html --replay {name}"),
        format!("import boss{name}.yml"),
        format!("export out{name}"),
    ] {
        let output = assert_no_controls(&directory, &arguments);
        assert!(output.contains(r"a\u001b]0;x\u0007"), "{output}");
    }
    assert_no_controls(&directory, &format!("sim a.ron {name}.ron"));
}

#[test]
fn control_characters_in_names_are_escaped_in_text_and_json() {
    let level = format!(
        r#"(name: "{CONTROLS}", time_limit: 5, waves: [(spawns: [(at: (0, 4), who: (
            name: "{CONTROLS}", abilities: [(name: "{CONTROLS}", strikes: [(damage: Raw(1))])]))])])"#
    );
    let directory = create_directory(&[("a.ron", &level)]);
    for command in [
        "sim a.ron --runs 1",
        "sim a.ron --runs 1 --sweep hero.level=1,2",
        "explain a.ron",
    ] {
        assert_no_controls(&directory, command);
        assert_no_controls(&directory, &format!("{command} --json"));
    }
    assert_eq!(
        run_json(&directory, "sim a.ron --runs 1")["level"],
        CONTROLS
    );
}

#[test]
fn wide_and_combining_characters_keep_columns_aligned() {
    let directory = create_directory(&[("a.ron", r#"(waves: [(spawns: [(who: "rat")])])"#)]);
    // Each name takes six columns.
    let names = ["abcdef", "黑骑士", "흑기사", "e\u{301}bcdef"];
    let values = names.map(|name| format!("\"{name}\"")).join(",");
    let ran = run_fray(
        directory.path(),
        &format!("sim a.ron --runs 1 --sweep name={values}"),
    );
    let rows = names.map(|name| {
        let row = ran
            .stdout
            .lines()
            .find(|line| line.contains(&format!("\"{name}\"")));
        row.unwrap().replace(name, "")
    });
    assert!(rows.iter().all(|row| *row == rows[0]), "{}", ran.stdout);
}
