//! The loader's errors and warnings.

use bevy_fray::content::document::{NoFiles, Severity};
use bevy_fray::content::{Level, LevelFile};

/// Formats each problem as `line severity cause; help`.
fn list_problems(text: &str) -> Vec<String> {
    let problems = LevelFile::from_text("a.ron", text, &NoFiles)
        .collect_diagnostics()
        .into_iter();
    problems
        .map(|problem| {
            let line = problem.span.unwrap().get_line_and_column().0;
            format!(
                "{line} {:?} {}; {}",
                problem.severity,
                problem.cause,
                problem.help.unwrap_or_default()
            )
        })
        .collect()
}

#[track_caller]
pub fn assert_problems(text: &str, expected: &[&str]) {
    let found = list_problems(text);
    let matches = found.len() == expected.len()
        && found
            .iter()
            .zip(expected)
            .all(|(found, start)| found.starts_with(start));
    assert!(matches, "{found:#?}");
}

pub fn format_waves(who: &str) -> String {
    format!("waves: [(spawns: [(who: {who})])]")
}

#[test]
fn misplaced_actor_field_suggests_nesting() {
    assert_problems(
        &format!("({})", format_waves(r#""wolf", level: 30"#)),
        &[
            r#"1 Error `Spawn` has no field `level`; it goes inside `who`: `who: (like: "wolf", level: ...)`"#,
        ],
    );
}

#[test]
fn level_requires_only_waves() {
    let file = LevelFile::from_text(
        "rat_cellar.ron",
        format!("({})", format_waves("(level: 3)")),
        &NoFiles,
    );
    let loaded = file.load().unwrap();
    assert!(loaded.warnings.is_empty(), "{}", loaded.warnings);
    let level = loaded.level;
    assert_eq!(
        (&*level.name, &*level.hero.name),
        ("Rat Cellar", "Adventurer")
    );
    assert!(!level.waves[0].spawns[0].who.model.outfit.is_empty());
}

#[test]
fn formatting_variants_parse_identically() {
    let clean = "(\n    // Ünë boss\n    name: \"Guardián\",\n    time_limit: 70.0,\n    waves: [(spawns: [(who: \"rat\", at: (1.0, 2.0), count: 7)])],\n)\n";
    let expected = Level::from_ron(clean).unwrap();
    assert_eq!(
        (&*expected.name, expected.waves[0].spawns[0].at),
        ("Guardián", Some([1.0, 2.0]))
    );
    for variant in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace("    ", "\t"),
        clean.replace(".0", ""),
        clean.replace("count: 7", "count: 7.0"),
        clean.replace("(1.0, 2.0)", "Some((1.0, 2.0))"),
        format!("#![enable(implicit_some)]\nLevel{clean}"),
    ] {
        assert!(Level::from_ron(&variant).unwrap() == expected, "{variant}");
    }
}

#[test]
fn all_errors_are_reported_with_line_numbers() {
    let text = r#"(
        actors: {"unused": (speed: 51)},
        waves: [(spawns: [(
            at: (15, 0),
            who: (
                abilities: ["ground_pund", (strikes: [(knokback: 1)])],
                health_multiplier: inf,
                phases: [(at: 0.3),
                    (at: 0.6)],
            ),
        ), (who: (
            tactics: (rotation: ["Bite"]),
        ))])],
        goals: (win_rate: (0.9, 0.1)),
    )"#;
    assert_problems(
        text,
        &[
            "2 Error `speed` must be from 0 to 50, not 51",
            "4 Error this spawn at (15, 0) is outside the arena",
            "6 Error there is no `ground_pund` in `abilities`; did you mean `ground_pound`?",
            "6 Error `Strike` has no field `knokback`; did you mean `knockback`?",
            "7 Error `inf` is not a finite number",
            "9 Error phases are out of order",
            "12 Error this actor has no ability called `Bite`",
            "14 Error `win_rate` has the minimum",
        ],
    );
}

#[test]
fn clamped_boss_health_reports_warning() {
    // 2.1875 x 2^(50 / 5) x 7 = 15,680.
    let boss = format_waves("(name: \"Ogre\", level: 50, health_multiplier: 7)");
    let expected = "1 Warning the health ceiling clips `Ogre` from 15680 to 2048, by 87%; `rules.elite.max_health`";
    assert_problems(&format!("({boss}, rules: \"minecraft\")"), &[expected]);
    assert_problems(&format!("({boss})"), &[]);
    let later = format_waves("(level: 20, phases: [\n(at: 0.5, level: 50)])");
    assert_problems(
        &format!("({later}, rules: \"minecraft\")"),
        &["2 Warning the health ceiling clips this actor from 2240"],
    );
}

#[test]
fn locked_bonus_reports_warning() {
    let level = |hero: &str| {
        format!(
            "(hero: ({hero}, bonuses: [\"dead_eye\"]), {})",
            format_waves("\"rat\"")
        )
    };
    assert_problems(
        &level("level: 74"),
        &[
            "1 Warning `Adventurer` does not get the bonus `Dead Eye`: the bonus requires Bows level 75",
        ],
    );
    assert_problems(&level("adventurer: (skills: {Bows: 75})"), &[]);
}

#[test]
fn unused_defense_reports_warning() {
    let level = |hero: &str| {
        format!(
            "(hero: \"{hero}\", {})",
            format_waves("(mu: (defense: (pvm: 50)))")
        )
    };
    assert_problems(&level("elite_player"), &["1 Warning the MU defense of"]);
    assert_problems(&level("dark_knight"), &[]);
}

#[test]
fn actor_count_limit_includes_summons() {
    let spawn = "(who: \"rat\", count: 20000),";
    assert_problems(&format!("(waves: [(spawns: [{}])])", spawn.repeat(2)), &[]);
    assert_problems(
        &format!("(waves: [(spawns: [{}])])", spawn.repeat(3)),
        &["1 Error the level reaches 60001 actors"],
    );
    let calls = |who: String| format!("(reinforcements: [(amount: 100, who: {who})])");
    let growing = format_waves(&calls(calls(calls("()".into()))));
    assert_problems(
        &format!("({growing})"),
        &["1 Error the level reaches 1010102 actors"],
    );
}

#[test]
fn in_memory_level_errors_report_paths() {
    let mut level = Level::from_ron(&format!("({})", format_waves("\"rat\""))).unwrap();
    assert!(level.validate_level().unwrap().is_empty());
    level.waves[0].spawns[0].who.speed = f64::NAN;
    let problems = level.validate_level().unwrap_err();
    assert_eq!(problems.count_by_severity(Severity::Error), 1);
    assert!(
        problems[0]
            .cause
            .starts_with("waves[0].spawns[0].who.speed: "),
        "{problems}"
    );
}

#[test]
fn effect_with_incompatible_trigger_is_reported() {
    let text = r#"(hero: (bonuses: [(name: "Ward", effects: [Reduce(0.2)])]))"#;
    let problems = LevelFile::from_text("ward.ron", text, &NoFiles)
        .collect_diagnostics()
        .to_string();
    assert!(problems.contains("write `on: Hurt`"), "{problems}");
}
