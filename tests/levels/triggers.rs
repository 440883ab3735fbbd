//! Loading and validation of stats, pools, items and triggers.

use bevy::prelude::*;
use bevy_fray::combat::{CombatAppExt, CombatPlugin, EffectFired, Selector, TriggerRegistry};
use bevy_fray::content::document::NoFiles;
use bevy_fray::content::{Level, LevelFile};
use bevy_fray::rules::Symbol;
use bevy_fray::stats::{Condition, Stat};

use crate::checks::{assert_problems, format_waves};

pub const LEVEL: &str = include_str!("triggers.ron");

/// Asserts that an enemy with `fields` has the one problem `expected`, or none if that is empty.
#[track_caller]
fn assert_enemy_problem(fields: &str, expected: &str) {
    let text = format!("({})", format_waves(&format!("({fields})")));
    assert_problems(
        &text,
        &Vec::from_iter((!expected.is_empty()).then_some(expected)),
    );
}

#[track_caller]
fn assert_level_problem(fields: &str, expected: &str) {
    assert_problems(&format!("({fields}, {})", format_waves("()")), &[expected]);
}

#[test]
fn sample_level_loads_and_round_trips() {
    assert_problems(LEVEL, &[]);
    let level = Level::from_ron(LEVEL).unwrap();
    let belt = &level.hero.equipped[1];
    assert_eq!(
        (&*belt.name, belt.get_slot().as_str()),
        ("Ember Belt", "waist")
    );
    assert_eq!(belt.modifiers[0].stat, Stat::named("armor"));
    assert_eq!((&*belt.sets[0].name, belt.sets[0].pieces), ("Ember", 2));
    let expected = Condition::AtLeast("rage".parse().unwrap(), 50.0.into());
    assert_eq!(level.hero.triggers[1].when[0], expected);
    let json = serde_json::to_string(&level).unwrap();
    assert_eq!(serde_json::from_str::<Level>(&json).unwrap(), level);
    assert_eq!(
        Level::from_ron(&ron::to_string(&level).unwrap()).unwrap(),
        level
    );
}

#[test]
fn overrides_reach_keys_variant_fields_and_tables() {
    let mut file = LevelFile::from_text("a.ron", LEVEL, &NoFiles);
    for (path, value) in [
        ("hero.stats.armor", "9"),
        ("hero.pools.rage.max", "80"),
        ("hero.triggers[1].when[0][1]", "60"),
        ("triggers[1].target.count", "2"),
        ("equipment.ember_ring.modifiers[0].add", "7"),
    ] {
        file.set(&path.parse().unwrap(), value).unwrap();
    }
    let Level { hero, triggers, .. } = file.load().unwrap().level;
    assert_eq!(hero.stats[&Symbol::new("armor")], 9.0);
    let rage = hero.pools[&Symbol::new("rage")];
    assert_eq!((rage.max, rage.delay), (80.0, 3.0));
    assert!(
        matches!(&hero.triggers[1].when[0], Condition::AtLeast(_, limit) if *limit == 60.0.into())
    );
    assert!(
        matches!(triggers[1].target, Some(Selector::Enemies(filter)) if filter.count == Some(2))
    );
    assert_eq!(hero.equipped[1].modifiers[0].add, 7.0.into());
}

#[test]
fn misspelled_name_is_reported_at_its_line_with_suggestion() {
    for (original, typo, severity, suggestion) in [
        ("2 * armor", "2 * armour", "Error", "armor"),
        ("2 * armor", "2 * Vitalty", "Error", "Vitality"),
        ("source.armor", "source.amor", "Error", "armor"),
        ("Named(\"armor\")", "Named(\"armr\")", "Error", "armor"),
        ("{\"rage\": 30}", "{\"rgae\": 30}", "Error", "rage"),
        ("ChangePool(\"rage\"", "ChangePool(\"rag\"", "Error", "rage"),
        (
            "on: Signal(\"fallen\")",
            "on: Signal(\"falen\")",
            "Warning",
            "fallen",
        ),
        ("count.kills", "count.kils", "Warning", "kills"),
        ("living.minion", "living.minon", "Warning", "minion"),
        ("tag: \"minion\"", "tag: \"minions\"", "Warning", "minion"),
        ("Dispel(\"burn\")", "Dispel(\"brun\")", "Warning", "burn"),
        (
            "HasStatus(\"burn\")",
            "HasStatus(\"scorch\")",
            "Warning",
            "Scorch",
        ),
        ("{\"fire\": -0.5}", "{\"Fire\": -0.5}", "Warning", "fire"),
    ] {
        let line = LEVEL
            .lines()
            .position(|line| line.contains(original))
            .unwrap()
            + 1;
        let file = LevelFile::from_text("a.ron", LEVEL.replace(original, typo), &NoFiles);
        let problems = file.collect_diagnostics();
        let [problem] = &problems[..] else {
            panic!("{typo}: {problems}");
        };
        assert_eq!(format!("{:?}", problem.severity), severity, "{problem}");
        assert_eq!(
            problem.span.as_ref().unwrap().get_line_and_column().0,
            line,
            "{problem}"
        );
        assert_eq!(
            problem.help,
            Some(format!("did you mean `{suggestion}`?")),
            "{problem}"
        );
    }
}

#[test]
fn name_that_would_read_zero_is_rejected() {
    assert_enemy_problem(
        r#"abilities: [(strikes: [(inflicts: [(periodic: Damage("damage"))])])]"#,
        "",
    );
    let precomputed = "1 Error `Energy` is not available here";
    assert_enemy_problem(r#"mu: (shield: "Energy")"#, precomputed);
    assert_level_problem(r#"perks: {"a": (add: {Life: "Energy"})}"#, precomputed);
    assert_level_problem(
        r#"classes: {"a": (formulas: {Life: "Energy"})}"#,
        precomputed,
    );
    assert_enemy_problem(
        r#"abilities: [(heals: "damage")]"#,
        "1 Error `damage` is always 0",
    );
    assert_enemy_problem(
        r#"modifiers: [(add: "source.Level")]"#,
        "1 Error `source.Level` refers to the caster",
    );
    assert_level_problem(
        r#"triggers: [(on: Death, effects: [Count("lost", "MaxHealth")])]"#,
        "1 Error `MaxHealth` is always 0",
    );
}

#[test]
fn modifier_cycle_is_named() {
    let first = r#"stats: {"might": 1}, modifiers: [(stat: Named("might"), add: "MaxHealth")]"#;
    let second = r#"modifiers: [(stat: MaxHealthShare, add: "might%")]"#;
    let expected =
        "2 Error stat formulas form a cycle: `MaxHealth` reads `might` reads `MaxHealth`";
    for holder in ["equipped", "phases", "statuses"] {
        assert_enemy_problem(&format!("{first},\n{holder}: [({second})]"), expected);
    }
    assert_enemy_problem(
        r#"modifiers: [(stat: Energy, add: "E")]"#,
        "1 Error stat formulas form a cycle: `Energy` reads `Energy`",
    );
    // In a status, `E` is the caster's value at the time of the cast.
    assert_enemy_problem(r#"statuses: [(modifiers: [(stat: Energy, add: "E")])]"#, "");
}

#[test]
fn invalid_declaration_is_rejected() {
    for (fields, expected) in [
        (
            r#"stats: {"fire power": 1}"#,
            "a formula cannot read the name `fire power`",
        ),
        (r#"pools: {"S": ()}"#, "a formula cannot read the name `S`"),
        (r#"pools: {"mana": ()}"#, "`mana` is the name of a built-in"),
        (
            r#"stats: {"Defense": 1}"#,
            "`Defense` is the name of a built-in",
        ),
        (
            r#"stats: {"rage": 1}, pools: {"rage": ()}"#,
            "`rage` is both a stat and a pool",
        ),
        (
            r#"pools: {"rage": (current: 9, max: 5)}"#,
            "`rage` starts at 9, above its maximum 5",
        ),
        (
            r#"equipped: [(slot: "head"), (slot: "head")]"#,
            "`equipped[0]` already occupies the slot `head`",
        ),
        (
            r#"statuses: [(boosts: {Named("rage"): 1})]"#,
            "`boosts` takes only built-in stats, not `Named(\"rage\")`; write `modifiers:",
        ),
        (
            r#"modifiers: [(stat: "rage", add: 1)]"#,
            "`rage` is not a kind of `Stat`; for a name of your own, write `Named(\"rage\")`",
        ),
        (r#"abilities: [(costs: {"mana": 1})]"#, "`mana` is built in"),
    ] {
        assert_enemy_problem(fields, &format!("1 Error {expected}"));
    }
    assert_level_problem(
        r#"rules: (stats: {"luck": (min: 2, max: 1)})"#,
        "1 Error `min` is 2, above `max`, which is 1",
    );
}

#[test]
fn cost_above_maximum_is_rejected_unless_modified() {
    let fields = r#"pools: {"rage": (max: 20)}, abilities: [(costs: {"rage": 30})]"#;
    assert_enemy_problem(
        fields,
        "1 Error `Strike` costs 30 `rage`, and the maximum is 20",
    );
    assert_enemy_problem(
        &format!(r#"{fields}, modifiers: [(stat: Named("max_rage"), add: 10)]"#),
        "",
    );
    assert_enemy_problem(
        "abilities: [(mana: 5)], mu: (mana: 1), modifiers: [(stat: MaxMana, add: 9)]",
        "",
    );
}

#[test]
fn misplaced_trigger_part_is_rejected() {
    for (trigger, expected) in [
        (
            "on: Every(1), effects: [Damage(1)]",
            "`Damage` applies to a hit",
        ),
        (
            "on: Death, when: [Not([Critical])], effects: [Win]",
            "`Critical` reads a hit",
        ),
        (
            "on: After(1), effects: [Deal(1)]",
            "`Deal` needs an opponent",
        ),
        (
            "on: After(1), when: [TargetBelow(0.5)], effects: [Win]",
            "`TargetBelow` needs an opponent",
        ),
        (
            "target: Source, effects: [Deal(1)]",
            "`Source` refers to the caster",
        ),
        (
            "kind: Proc(()), effects: [Modify(add: 1)]",
            "`Modify` has no duration",
        ),
        (
            "when: [Chance(0.5)], effects: [Modify(add: 1)]",
            "`Chance` cannot limit a modifier",
        ),
        (
            "effects: [Modify(stat: MaxHealth, add: 1, when: [OwnerBelow(0.5)])]",
            "`OwnerBelow` cannot change a maximum",
        ),
        (
            r#"on: PoolFull("rage"), effects: [Win]"#,
            "this actor has no pool `rage`",
        ),
    ] {
        assert_enemy_problem(
            &format!("triggers: [({trigger})]"),
            &format!("1 Error {expected}"),
        );
    }
    for (trigger, expected) in [
        ("effects: [Win]", "`Hit` is a hit event"),
        (
            "on: Death, effects: [Area(())]",
            "`Area` needs the position",
        ),
        (
            "on: Death, effects: [Knockback(2)]",
            "`Knockback` needs the position",
        ),
        (
            "on: Death, effects: [Heal(1)]",
            "`Heal` applies to the owner",
        ),
    ] {
        assert_level_problem(
            &format!("triggers: [({trigger})]"),
            &format!("1 Error {expected}"),
        );
    }
}

#[test]
fn oversized_list_or_nesting_is_rejected() {
    let modifiers = ["(add: 1)"; 101].join(", ");
    assert_enemy_problem(
        &format!("modifiers: [{modifiers}]"),
        "1 Error `modifiers` may have at most 100 items, not 101",
    );
    let nest = |depth| {
        format!(
            "modifiers: [(add: 1, when: [{}Critical{}])]",
            "Not([".repeat(depth),
            "])".repeat(depth)
        )
    };
    assert_enemy_problem(&nest(8), "");
    assert_enemy_problem(&nest(9), "1 Error conditions may nest at most 8 deep");
}

#[test]
fn attribute_in_trigger_reports_no_warning() {
    let body = r#"[(effects: [Damage("L%")])]"#;
    let raw = "abilities: [(strikes: [(damage: Raw(1))])]";
    assert_enemy_problem(&format!("{raw}, triggers: {body}"), "");
    assert_enemy_problem(
        &format!("{raw}, bonuses: {body}"),
        "1 Warning this bonus never fires",
    );
    assert_enemy_problem(
        &format!("bonuses: {body}"),
        "1 Warning a formula in this effect reads `L`",
    );
}

#[test]
fn unregistered_extension_is_reported() {
    let mut app = App::new();
    app.add_plugins(CombatPlugin::default());
    app.register_trigger_effect("drain", |_: In<EffectFired>| {});
    let check_trigger = |trigger: &str| {
        let text = format!("(hero: (triggers: [({trigger})]), {})", format_waves("()"));
        let level = Level::from_ron(&text).unwrap();
        level.check_extensions(app.world().resource::<TriggerRegistry>())
    };
    check_trigger(r#"effects: [Custom(name: "drain")]"#).unwrap();
    let problems =
        check_trigger(r#"on: Custom("drain"), effects: [Custom(name: "drian")]"#).unwrap_err();
    assert_eq!(problems.len(), 2);
    assert_eq!(
        problems[0].cause,
        "hero.triggers[0].on: the game has registered no event `drain`"
    );
    assert_eq!(problems[1].help.as_deref(), Some("did you mean `drain`?"));
}
