//! Warnings about ignored fields.

use std::collections::BTreeMap;
use std::path::PathBuf;

use bevy_fray::content::document::{NoFiles, list_embedded_levels, list_embedded_rules};
use bevy_fray::content::import::Importer;
use bevy_fray::content::{Level, LevelFile, create_starter_level};

use crate::checks::{assert_problems, format_waves};

fn assert_enemy_problems(who: &str, expected: &[&str]) {
    assert_problems(&format!("({})", format_waves(who)), expected);
}

fn check_with_pack(pack: &str, level: &str) -> Vec<String> {
    let files = BTreeMap::from([(PathBuf::from("pack.ron"), pack.to_owned())]);
    let text = format!("(include: [\"pack.ron\"], {level})");
    let problems = LevelFile::from_text("a.ron", text, &files)
        .collect_diagnostics()
        .into_iter();
    problems
        .map(|problem| format!("{} {}", problem.span.unwrap().file.name(), problem.cause))
        .collect()
}

#[test]
fn warning_reports_field_span_cause_and_help() {
    assert_enemy_problems(
        "(abilities: [(strikes: [(shape: Circle(2),\npulse: 0.2)])])",
        &["2 Warning `pulse` has no effect on a strike that ends as it lands; set `lasts`"],
    );
}

#[test]
fn inherited_value_reports_no_warning() {
    // The zombie's `level` and `mob` do not apply to an MU monster.
    assert_enemy_problems("(like: \"zombie\", mu: (health: 500))", &[]);
    assert_enemy_problems("(like: \"wolf\", tactics: (passive: true))", &[]);
    assert_enemy_problems(
        r#"(abilities: [(like: "flame_pyre", cue: Alongside)])"#,
        &[],
    );
}

#[test]
fn value_read_by_any_user_reports_no_warning() {
    let level = |second: &str| {
        format!(
            r#"(statuses: {{"slow": (every: 2), "rot": (like: "slow", {second})}}, {})"#,
            format_waves(r#"(statuses: ["slow"])"#)
        )
    };
    assert_problems(&level("periodic: Damage(1)"), &[]);
    assert_problems(&level("seconds: 9"), &["1 Warning `every` has no effect"]);
}

#[test]
fn field_usage_includes_inheriting_phases() {
    let leaper = |phase: &str| format!("(speed: 0, abilities: [(leap: 4)], phases: [({phase})])");
    assert_enemy_problems(&leaper("speed: 3"), &[]);
    assert_enemy_problems(
        &leaper("speed: 3, abilities: [()]"),
        &["1 Warning `leap` has no effect"],
    );
}

#[test]
fn included_entry_is_checked_independently_of_level() {
    let pack = r#"(actors: {"imp": (dynamic_level: true), "ogre": (dynamic_level: true, mu: (health: 9))})"#;
    assert_eq!(
        check_with_pack(pack, &format!("hero: \"elf\", {}", format_waves("\"imp\""))),
        ["pack.ron `dynamic_level` works only on an Elite mob"]
    );
}

#[test]
fn ignored_override_reports_warning() {
    let mut file =
        LevelFile::from_text("a.ron", format!("({})", format_waves("\"rat\"")), &NoFiles);
    file.set(&"waves[0].pause".parse().unwrap(), "9").unwrap();
    let warnings = file.load().unwrap().warnings;
    assert!(
        warnings.to_string().contains("the first wave"),
        "{warnings}"
    );
}

#[test]
fn cost_above_maximum_is_reported() {
    assert_enemy_problems(
        "(name: \"Ogre\", abilities: [(name: \"Bolt\",\nmana: 10)])",
        &[
            "2 Warning `Ogre` never uses `Bolt`: it costs 10 mana, and the maximum is 0; give the actor `mu: (mana: 10)`",
        ],
    );
    assert_enemy_problems("(mu: (mana: 10), abilities: [(mana: 10)])", &[]);
    // 2 x 10 is 20, and the embedded Whirlwind costs 25 mana and 15 AG.
    assert_enemy_problems(
        "(level: 10, mu: (mana: \"2L\", ag: 50), abilities: [\n\"whirlwind\"])",
        &["2 Warning this actor never uses `Whirlwind`: it costs 25 mana, and the maximum is 20"],
    );
    assert_enemy_problems(
        "(like: \"adventurer\", mu: (\nag: 14))",
        &["2 Warning `Adventurer` never uses `Whirlwind`: it costs 15 AG, and the maximum is 14"],
    );
    assert_enemy_problems(
        "(phases: [(abilities: [(cue: Alongside, cooldown: 1,\nag: 1)])])",
        &["2 Warning this actor never uses `Strike`: it costs 1 AG"],
    );
    // A class's own skills get no warning when the character's level is too low to pay for them.
    assert_enemy_problems("(like: \"dark_wizard\", character: (level: 1))", &[]);
}

#[test]
fn custom_effect_is_reported_only_if_unhandled() {
    let text = format!(
        r#"(hero: (bonuses: [(effects: [Custom(name: "drain", amount: 1)])]), {})"#,
        format_waves("\"rat\"")
    );
    let mut file = LevelFile::from_text("a.ron", text, &NoFiles);
    assert!(file.collect_diagnostics().is_empty());
    file.set_custom_effects(["drain".into()]);
    assert!(file.collect_diagnostics().is_empty());
    file.set_custom_effects(["dream".into()]);
    assert!(
        file.collect_diagnostics()[0]
            .cause
            .contains("the effect `drain`")
    );
}

#[test]
fn condition_is_reported_only_if_unevaluated() {
    assert_enemy_problems(
        "(bonuses: [(kind: Stacking(per_kill: true), effects: [AttackSpeed(1)],\nwhen: [OwnerBelow(0.3)])])",
        &["2 Warning `when` does not limit the stacks that kills add"],
    );
    assert_enemy_problems(
        "(bonuses: [(effects: [AttackSpeed(1), Damage(1)],\nwhen: [OwnerBelow(0.3)])])",
        &[],
    );
    assert_enemy_problems(
        "(bonuses: [(on: FatalHit, effects: [Survive(1)], when: [\nTargetBelow(0.3)])])",
        &[],
    );
}

#[test]
fn unreachable_ability_is_reported() {
    assert_enemy_problems(
        "(abilities: [(name: \"Jab\"),\n(name: \"Hook\")])",
        &["1 Warning this ability is never used: `Hook` is listed later"],
    );
    assert_enemy_problems(
        "(abilities: [(name: \"Jab\"), (name: \"Hook\", cooldown: 3)])",
        &[],
    );
    assert_enemy_problems(
        "(abilities: [(name: \"Jab\"),\n(name: \"Hook\")], tactics: (rotation: [\"Jab\"]))",
        &["2 Warning this ability is never used: `tactics.rotation` leaves it out"],
    );
}

#[test]
fn field_replaced_by_character_is_reported() {
    assert_enemy_problems(
        "(like: \"elf\", level: 50, character: (level: 60))",
        &["1 Warning `level` has no effect: the level in `character` replaces it"],
    );
}

#[test]
fn missing_model_part_is_reported() {
    assert_enemy_problems(
        "(model: (like: \"wolf\",\nmain_hand: Sword, blocks: {\"a\": [\n(on: Arms), (on: Legs)]}))",
        &[
            "2 Warning `main_hand` has no effect",
            "3 Warning this box has no effect",
        ],
    );
}

#[test]
fn edited_rule_data_and_starter_report_no_warnings() {
    let edited = list_embedded_rules().into_iter().map(|(name, text)| {
        (
            PathBuf::from(format!("rules/{name}.ron")),
            format!("// Edited.\n{text}"),
        )
    });
    let files: BTreeMap<_, _> = edited.collect();
    let starter = create_starter_level("a.ron".as_ref());
    let levels = list_embedded_levels()
        .into_iter()
        .filter(|(name, _)| ["dragon", "chaos_castle"].contains(name));
    for text in levels.map(|(_, text)| text).chain([&*starter]) {
        let problems = LevelFile::from_text("a.ron", text, &files).collect_diagnostics();
        assert!(problems.is_empty(), "{problems}");
    }
}

#[test]
fn imported_boss_has_no_ignored_fields() {
    let boss = "\
entityType: SPIDER
mainHand: IRON_SWORD
level: dynamic
normalizedCombat: true
scaledCombat: true
phases: [second.yml:0.5]
powers:
- {summonType: ON_HIT, filename: minion.yml, inheritLevel: true}
";
    let minion = "level: 33\ncullReinforcements: false\npowers: [attack_poison.yml]";
    let second = "entityType: SKELETON\nscaledCombat: true\nnormalizedCombat: true\npowers: [attack_fireball.yml]";
    let files = [
        ("boss.yml", boss),
        ("minion.yml", minion),
        ("second.yml", second),
    ];
    let files = BTreeMap::from(files.map(|(path, text)| (PathBuf::from(path), text.to_owned())));
    let imported = Importer::new(&files, files.keys().cloned()).import("boss.yml".as_ref());
    let text = imported.unwrap().text;
    let problems = LevelFile::from_text("boss.ron", &*text, &NoFiles).collect_diagnostics();
    assert!(problems.is_empty(), "{problems}");
    let boss = &Level::from_ron(&text).unwrap().waves[0].spawns[0].who;
    assert!(boss.dynamic_level && boss.mob.scaled);
    assert_eq!(boss.reinforcements[0].who.abilities[0].name, "Venom Bite");
}

#[test]
fn hit_tag_index_overflow_is_reported() {
    let weapons = ["\"bow\""; 100].join(", ");
    let abilities = ["(cooldown: 1)"; 56].join(", ");
    assert_problems(
        &format!(
            "(hero: (adventurer: (weapons: [{weapons}]), abilities: [{abilities}]), {})",
            format_waves("\"rat\"")
        ),
        &[
            "1 Warning `Adventurer` has 256 weapon attacks and abilities, and uses only the first 255",
        ],
    );
    // 50 stages that each summon the next actor: 1 hero + 50 x (1 + 50 x (1 + 50 x 2)).
    let phases: Vec<_> = (1..50)
        .rev()
        .map(|step| format!("(at: {})", f64::from(step) / 50.0))
        .collect();
    let summoning = |who: String| {
        format!(
            "(phases: [{}], reinforcements: [(who: {who})])",
            phases.join(", ")
        )
    };
    assert_enemy_problems(
        &summoning(summoning(summoning("()".into()))),
        &["1 Error the level reaches 252551 kinds of actor, and the limit is 65535"],
    );
}
