//! `new`, `check`, `export`, `import` and `completions`.

use std::fs;

use bevy_fray::content::Level;

use crate::{create_directory, run_fray};

#[test]
fn embedded_levels_load_from_empty_directory() {
    let directory = create_directory(&[]);
    assert_eq!(run_fray(directory.path(), "check first_fight").status, 0);
    let typo = run_fray(directory.path(), "check frist_fight");
    assert!(
        typo.status == 1 && typo.stderr.contains("did you mean `first_fight`?"),
        "{typo:?}"
    );
    assert_eq!(run_fray(directory.path(), "check missing.ron").status, 1);
    assert_eq!(run_fray(directory.path(), "check .").status, 1);
    assert_eq!(run_fray(directory.path(), "check").status, 2);
    assert!(
        run_fray(directory.path(), "completions zsh")
            .stdout
            .contains("import")
    );
}

#[test]
fn new_writes_valid_level_without_overwriting() {
    let directory = create_directory(&[("mine.ron", "precious")]);
    let directory = directory.path();
    assert_eq!(run_fray(directory, "new maps/rat_cellar").status, 0);
    assert_eq!(run_fray(directory, "check --strict maps").status, 0);
    let simulated = run_fray(directory, "sim maps/rat_cellar.ron --runs 20 --no-suggest");
    assert_eq!(
        simulated.status, 0,
        "it misses its own goal: {}",
        simulated.stdout
    );
    assert_eq!(
        Level::load(directory.join("maps/rat_cellar.ron"))
            .unwrap()
            .name,
        "Rat Cellar"
    );

    assert_eq!(run_fray(directory, "new mine.ron").status, 1);
    assert_eq!(
        fs::read_to_string(directory.join("mine.ron")).unwrap(),
        "precious"
    );
    assert_eq!(run_fray(directory, "new mine.ron --force").status, 0);
    assert_eq!(run_fray(directory, "check mine.ron").status, 0);
}

#[test]
fn check_reports_included_error_once_with_location() {
    let level = r#"(include: ["pack.ron"], waves: [(spawns: [(who: "imp")])])"#;
    let pack = "(actors: {\n    \"imp\": (mob: (normalised: true)),\n})";
    let directory = create_directory(&[("a.ron", level), ("b.ron", level), ("pack.ron", pack)]);
    let output = run_fray(directory.path(), "check .");
    assert_eq!(
        (output.status, &*output.stdout),
        (1, "Checked 3 files: 1 error, 0 warnings.\n")
    );
    for part in [
        "--> pack.ron:2:19",
        "\"imp\": (mob: (normalised: true)),",
        "did you mean `normalized`?",
    ] {
        assert!(output.stderr.contains(part), "{}", output.stderr);
    }
}

#[test]
fn warnings_fail_only_strict_check() {
    let directory = create_directory(&[("empty.ron", "()")]);
    assert_eq!(run_fray(directory.path(), "check empty.ron").status, 0);
    assert_eq!(
        run_fray(directory.path(), "check --strict empty.ron").status,
        1
    );
}

#[test]
fn exported_rules_override_embedded_and_are_not_overwritten() {
    let directory = create_directory(&[]);
    let directory = directory.path();
    assert_eq!(run_fray(directory, "export out").status, 0);
    let checked = run_fray(directory, "check --strict out");
    assert_eq!(checked.status, 0, "{}", checked.stderr);
    let level = directory.join("out/first_fight.ron");
    assert!(Level::load(&level).unwrap() == Level::embedded("first_fight").unwrap());

    let heroes = directory.join("out/rules/heroes.ron");
    let edited = fs::read_to_string(&heroes)
        .unwrap()
        .replace("\"Adventurer\"", "\"Wanderer\"");
    fs::write(&heroes, &edited).unwrap();
    assert_eq!(run_fray(directory, "export out").status, 1);
    assert_eq!(Level::load(&level).unwrap().hero.name, "Wanderer");
}

#[test]
fn import_reports_invalid_file_and_writes_valid_ones() {
    let directory = create_directory(&[
        ("in/good.yml", "name: Good\nphases: [good_p2.yml:0.5]"),
        ("in/more/good_p2.yml", "name: Better"),
        ("in/odd.yml", "name: Odd\nfavouriteColour: red"),
        ("in/torn.yml", "name: 'Torn\nlevel: 3"),
    ]);
    let directory = directory.path();
    let output = run_fray(directory, "import in -o out");
    assert!(
        output.status == 1
            && output.stderr.contains("torn.yml:")
            && output.stderr.contains("favouriteColour"),
        "{output:?}"
    );
    assert_eq!(
        run_fray(directory, "check out").stdout,
        "Checked 2 files: 0 errors, 0 warnings.\n"
    );
    assert_eq!(run_fray(directory, "import in -o one.ron").status, 1);
    assert!(!directory.join("one.ron").exists());
}

#[test]
fn import_resolves_phase_files_across_boss_directory() {
    let directory = create_directory(&[
        ("custombosses/a/king.yml", "phases: king_p2.yml:0.4"),
        ("custombosses/b/king_p2.yml", "name: Angry King"),
    ]);
    assert_eq!(
        run_fray(
            &directory.path().join("custombosses/a"),
            "import king.yml -o ../../king.ron"
        )
        .status,
        0
    );
    let level = Level::load(directory.path().join("king.ron")).unwrap();
    assert_eq!(
        level.waves[0].spawns[0].who.phases[0].name.as_deref(),
        Some("Angry King")
    );
}

#[test]
fn strict_check_fails_on_unpaid_costs_and_unhandled_custom_effects() {
    let level = |who: &str| format!("(waves: [(spawns: [(who: {who})])])");
    let costly = level("(abilities: [(mana: 5)])");
    let custom = level("(bonuses: [(effects: [Custom(name: \"drain\")])])");
    let directory = create_directory(&[("costly.ron", &costly), ("custom.ron", &custom)]);
    for (arguments, expected) in [
        ("costly.ron", 1),
        ("custom.ron", 1),
        ("custom.ron --custom-effect drain", 0),
    ] {
        let output = run_fray(directory.path(), &format!("check --strict {arguments}"));
        assert_eq!(output.status, expected, "{output:?}");
    }
    let simulated = run_fray(directory.path(), "sim custom.ron --runs 1");
    assert!(
        simulated.stderr.contains("the effect `drain`"),
        "{simulated:?}"
    );
}
