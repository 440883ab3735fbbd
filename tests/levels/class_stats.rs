//! Class stats, compared with MU's tables and formulas.

use bevy_fray::content::{
    Actor, Character, Cue, Harm, Level, MuStats, Shape,
    class::{Buffs, Class},
    rule_data,
};
use bevy_fray::stats::{ModifierKind, Part};

pub const CLASSES: [&str; 11] = [
    "dark_knight",
    "dark_wizard",
    "elf",
    "magic_gladiator",
    "dark_lord",
    "summoner",
    "rage_fighter",
    "grow_lancer",
    "rune_wizard",
    "slayer",
    "gun_crusher",
];

fn load_hero(class: &str, fields: &str) -> Actor {
    let text = format!("(practice: true, hero: (character: (class: {class:?}, {fields})))");
    Level::from_ron(&text).unwrap().hero
}

fn load_character(class: &str, fields: &str) -> Character {
    load_hero(class, fields).character.unwrap()
}

fn compute_stats(class: &str, fields: &str) -> MuStats {
    load_hero(class, fields).expanded().mu.unwrap()
}

fn list_ability_names(class: &str, fields: &str) -> Vec<String> {
    let abilities = load_hero(class, fields).expanded().abilities;
    abilities.into_iter().map(|ability| ability.name).collect()
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-6, "{found} is not {expected}");
}

/// 1091 strength, 398 agility, 325 vitality and 110 energy.
const KNIGHT: &str = "points: (strength: 1063, agility: 378, vitality: 300, energy: 100)";

#[test]
fn level_one_life_and_mana_match_documentation() {
    let expected = [
        (112.0, 20.5),
        (61.0, 62.0),
        (80.0, 30.0),
        (110.0, 60.0),
        (90.0, 39.0),
        (76.0, 46.6),
        (108.3, 34.0),
        (110.0, 40.0),
        (60.0, 60.0),
        (130.0, 10.0),
        (100.0, 80.0),
    ];
    for (class, (life, mana)) in CLASSES.into_iter().zip(expected) {
        let stats = compute_stats(class, "level: 1, gear: ()");
        assert_close(stats.health.unwrap(), life);
        assert_close(stats.mana.at_level(0), mana);
    }
}

#[test]
fn knight_stats_derive_from_attributes_and_gear() {
    let knight = compute_stats("dark_knight", KNIGHT);
    assert_close(
        knight.health.unwrap(),
        (35.0 + 800.0 + 975.0) * 1.04_f64.powi(5),
    );
    assert_close(knight.ag.at_level(0), 163.65 + 79.6 + 97.5 + 110.0);
    let defense = (398.0 / 3.0 + 861.0 + 5.0 * 28.0) * 1.3 / 2.0;
    assert_close(knight.defense.pvm, defense);
    assert_close(
        knight.shield.at_level(0),
        1.2 * 1924.0 + defense + 400.0 * 400.0 / 30.0,
    );
    let rates = knight.rates.unwrap();
    assert_close(rates.attack_pvm, 2000.0 + 597.0 + 272.75);
    assert_close(rates.defense_pvm, 398.0 / 3.0 * 1.1_f64.powi(6));
    assert_close(rates.defense_pvp, 800.0 + 199.0);
    assert_close(knight.offense.skill_multiplier, 2.11);
    assert_close(knight.offense.combo_bonus, (1091.0 + 398.0 + 110.0) / 2.0);
    assert_close(knight.defense.armor_decrease, 0.2);
    assert_close(knight.reflection, 0.25);
    assert_close(knight.regeneration.ag_share, 0.05);
}

#[test]
fn dual_wield_averages_options_and_deals_110_percent() {
    let knight = compute_stats("dark_knight", KNIGHT);
    assert!(knight.offense.two_weapons);
    // The +28 options of the weapons and of the wings, and L/20.
    let options = 28.0 + 28.0 + 20.0;
    assert_close(
        knight.offense.physical[1],
        (1091.0 / 4.0 + 226.0 + options) * 1.02 * 0.55,
    );
    assert_close(knight.attack_speed, 398.0 / 15.0 + 40.0 + 6.0 + 7.0);
    assert_close(knight.chances.excellent, 0.1);
    // Luck is not averaged: five pieces, the wings and both swords.
    assert_close(knight.chances.critical, 0.4);

    let uneven = r#"weapons: ["bone_blade", (like: "bone_blade", options: [(name: "Keen", add: {ExcellentChance: "10%"})])]"#;
    assert_close(compute_stats("dark_knight", uneven).chances.excellent, 0.15);
}

#[test]
fn gladiator_dual_wield_scales_swords_and_staves() {
    let sheet = load_character(
        "magic_gladiator",
        r#"weapons: ["bone_blade", "bone_blade"]"#,
    )
    .sheet();
    let parts = &sheet.find_line("Maximum damage").unwrap().parts;
    assert!(
        parts
            .iter()
            .any(|part| part.kind == ModifierKind::Multiply && part.amount == 0.65)
    );
    let staves = compute_stats(
        "magic_gladiator",
        r#"weapons: ["grand_viper_staff", "grand_viper_staff"]"#,
    );
    assert_close(staves.offense.wizardry_multiplier, 1.0 + 1.41 * 1.3);
    assert!(!staves.offense.two_weapons);
}

#[test]
fn gear_sets_match_documentation() {
    let [full, lower, plain] = ["full", "plus13", "three_options"]
        .map(|gear| compute_stats("dark_wizard", &format!("gear: {gear:?}")));
    assert_close(full.offense.wizardry_multiplier, 2.41);
    assert_close(lower.offense.wizardry_multiplier, 2.28);
    assert_close(
        lower.defense.pvm,
        (full.defense.pvm * 2.0 / 1.3 - 5.0 * 17.0) * 1.2 / 2.0,
    );
    assert_eq!((plain.chances.excellent, plain.reflection), (0.0, 0.0));
    assert_eq!(
        (plain.health, plain.magic_speed),
        (full.health, full.magic_speed)
    );
    assert_close(plain.offense.wizardry[1] * 1.02, full.offense.wizardry[1]);
}

#[test]
fn wing_tier_depends_on_total_level() {
    for (class, master_level, dealt, taken) in [
        ("elf", 0, 1.47, 0.45),
        ("elf", 600, 1.69, 0.31),
        ("rage_fighter", 0, 1.5, 0.6),
        // A level-10 horse reduces damage taken by 20%.
        ("dark_lord", 600, 1.69, 0.46 * 0.8),
    ] {
        let stats = compute_stats(class, &format!("master_level: {master_level}"));
        assert_close(stats.offense.damage_multiplier, dealt);
        assert_close(stats.defense.damage_taken, taken);
    }
}

#[test]
fn build_allocates_gear_requirements_before_ratio() {
    let mut knight = load_character("dark_knight", "");
    knight.class.build = Default::default();
    (knight.class.build.strength, knight.class.build.vitality) = (3, 1);
    // Of 1995 points, the sword requires 1063 + 378. A quarter of the other 554 is 138.
    assert_eq!(
        knight.allocate_points().to_array(),
        [1063 + 416, 378, 138, 0, 0]
    );
    for class in CLASSES {
        let mut character = load_character(class, "");
        for level in (1..=1000).step_by(37) {
            character.set_total_level(level);
            assert_eq!(
                character.allocate_points().get_total(),
                5 * (level.min(400) - 1)
            );
            assert!(
                character.list_unequipped_items().is_empty(),
                "{class} at {level}"
            );
        }
    }
}

#[test]
fn unmet_requirements_remove_item_and_its_skills() {
    let weak = "points: (vitality: 1995)";
    assert!(load_character("dark_knight", weak).sheet().notes[0].contains("Bone Blade"));
    assert!(!list_ability_names("dark_knight", weak).contains(&"Death Stab".into()));

    let has = |weapons: &str, skill: &str| {
        list_ability_names("magic_gladiator", weapons).contains(&skill.into())
    };
    let (one_handed, staff) = (
        r#"weapons: ["bone_blade"]"#,
        r#"weapons: ["grand_viper_staff"]"#,
    );
    assert!(has("", "Fire Blood") && has("", "Spiral Charge") && !has("", "Ice Blood"));
    assert!(
        has(one_handed, "Ice Blood")
            && has(one_handed, "Crusher Charge")
            && !has(one_handed, "Fire Blood")
    );
    assert!(has(staff, "Elemental Charge") && !has(staff, "Fire Slash"));
}

#[test]
fn tree_nodes_scale_with_master_level() {
    let part = |master_level: u32, line: &str| {
        let sheet = load_character("dark_knight", &format!("master_level: {master_level}")).sheet();
        let parts = sheet.find_line(line).unwrap().parts.clone();
        parts
            .iter()
            .filter(|part| part.source.starts_with("Master tree"))
            .map(|part| part.amount)
            .sum::<f64>()
    };
    assert_eq!(
        [0, 300, 600].map(|level| part(level, "Life")),
        [0.0, 383.0, 766.0]
    );
    assert_eq!(
        ["SD", "Defense", "Death Stab"].map(|line| part(600, line)),
        [3832.0, 451.0, 44.0]
    );

    let knight = load_hero("dark_knight", "master_level: 600").expanded();
    let stab = knight
        .abilities
        .iter()
        .find(|skill| skill.name == "Death Stab")
        .unwrap();
    assert!(
        matches!(&stab.strikes[0].damage, Harm::Skill(skill) if skill.damage.at_level(0) == 114.0)
    );
}

#[test]
fn sheet_totals_match_combat_stats() {
    for class in CLASSES {
        let fields = "master_level: 250, gear: \"plus13\"";
        let (sheet, stats) = (
            load_character(class, fields).sheet(),
            compute_stats(class, fields),
        );
        for line in sheet
            .list_sections()
            .into_iter()
            .flat_map(|(_, lines)| lines)
        {
            let fold = |total: f64, part: &Part| match part.kind {
                ModifierKind::Multiply => total * part.amount,
                _ => total + part.amount,
            };
            assert_close(line.parts.iter().fold(0.0, fold), line.value);
        }
        assert_close(
            sheet.find_line("Life").unwrap().value,
            stats.health.unwrap(),
        );
        assert_close(sheet.find_line("Defense").unwrap().value, stats.defense.pvp);
        assert_close(
            sheet.find_line("Damage taken").unwrap().value,
            stats.defense.damage_taken,
        );
    }
}

#[test]
fn class_skills_fit_action_bar_and_cover_all_shapes() {
    let mut shapes = std::collections::BTreeSet::new();
    for id in CLASSES {
        let class: Class = rule_data().entry("classes", id).unwrap();
        assert_eq!(class.to_id(), id);
        assert!(
            class.skills.len()
                >= if matches!(id, "rune_wizard" | "slayer") {
                    3
                } else {
                    4
                }
        );
        assert!(
            load_character(id, "")
                .sheet()
                .notes
                .iter()
                .all(|note| !note.contains("bar")),
            "{id}"
        );
        assert_eq!(list_ability_names(id, "")[0], "Attack");
        shapes.extend(
            class
                .skills
                .iter()
                .flat_map(|skill| &skill.strikes)
                .map(|strike| match strike.shape {
                    Shape::Circle(_) => format!("{:?} circle", strike.at),
                    shape => format!("{shape:?}").split(' ').next().unwrap().into(),
                }),
        );
    }
    assert_eq!(
        Vec::from_iter(shapes),
        [
            "Chain",
            "Cone",
            "Line",
            "Target",
            "Target circle",
            "User circle"
        ]
    );
}

#[test]
fn raven_and_mounts_have_expected_stats() {
    let lord = load_hero(
        "dark_lord",
        "points: (strength: 600, agility: 180, command: 775)",
    )
    .expanded();
    let raven = lord
        .abilities
        .iter()
        .find(|skill| skill.cue == Cue::Alongside)
        .unwrap();
    // Level 20 with 800 command: speed 20 + 16 + 16.
    assert_close(raven.cooldown, 1.5 - 0.52);
    let Harm::Skill(peck) = &raven.strikes[0].damage else {
        panic!()
    };
    assert_eq!(
        (peck.offense.unwrap().physical, peck.chances.critical),
        ([580.0, 700.0], 0.3)
    );
    assert!(lord.mount.is_some() && lord.pet.is_some());

    let on_foot = load_hero("elf", "").expanded().speed;
    assert_close(
        load_hero("elf", "mount: \"fenrir\"").expanded().speed,
        on_foot * 1.4,
    );
    assert!(compute_stats("elf", "mount: \"dinorant\"").offense.dinorant);
    assert!(
        list_ability_names("dark_knight", "mount: \"fenrir\"").contains(&"Plasma Storm".into())
    );
    assert!(!list_ability_names("dark_lord", "mount: \"fenrir\"").contains(&"Earthshake".into()));
}

#[test]
fn party_buffs_scale_with_caster_stats() {
    let names = |buffs: &str| -> Vec<String> {
        let statuses = load_hero("slayer", &format!("buffs: {buffs}"))
            .expanded()
            .statuses;
        statuses
            .iter()
            .map(|status| status.name.to_string())
            .collect()
    };
    assert!(
        names("Unbuffed").is_empty()
            && !list_ability_names("slayer", "buffs: Unbuffed").contains(&"Detection".into())
    );
    assert_eq!(names("Own"), ["Detection", "Demolish"]);
    assert!(names("Party").contains(&"Swell Life".into()));

    let statuses = load_hero("slayer", "buffs: Party").expanded().statuses;
    let buff = statuses
        .iter()
        .find(|status| &*status.name == "Greater Damage")
        .unwrap();
    let energy = compute_stats("elf", "").attributes.energy;
    assert_close(
        buff.boosts.values().next().unwrap().at_level(0),
        3.0 + energy / 7.0,
    );
}

#[test]
fn adjustments_depend_on_class_buffs_matchup_and_master_level() {
    let table = r#"adjustments: (classes: {
        "elf": (own: (
            base: (to_monsters: 2, to_extra_targets: 0.5, to_armored: (2, 4), to_players: 1.2, against: {"slayer": 0.5}),
            master: (to_monsters: 4, to_players: 1.2),
        )),
        "slayer": (own: (base: (from_players: 0.8), master: (from_players: 0.8))),
    })"#;
    let balance = |class, master_level: u32| {
        load_character(class, &format!("master_level: {master_level}, {table}"))
            .resolve_adjustments()
    };
    let elf = balance("elf", 0);
    let by_defense = [500.0, 660.0, 730.0, 800.0, 900.0, 5000.0]
        .map(|defense| elf.compute_pvm_multiplier(defense, false));
    assert_eq!(by_defense, [2.0, 2.0, 3.0, 4.0, 6.0, 8.0]);
    assert_close(elf.compute_pvm_multiplier(0.0, true), 1.0);
    assert_close(balance("elf", 150).compute_pvm_multiplier(0.0, false), 2.5);
    assert_close(
        balance("elf", 600).compute_pvm_multiplier(1000.0, false),
        4.0,
    );
    let between = bevy_fray::combat::Adjustments::compute_pvp_multiplier;
    assert_close(
        between(Some(&balance("elf", 300)), Some(&balance("slayer", 0))),
        1.2 * 0.75 * 0.8,
    );
    assert_close(between(Some(&elf), Some(&balance("summoner", 0))), 1.2);

    let unbuffed = Character {
        buffs: Buffs::Unbuffed,
        ..load_character("elf", table)
    };
    assert_close(unbuffed.resolve_adjustments().to_monsters, 1.0);
}

#[test]
fn monsters_have_documented_stats() {
    for (name, life, defense, boss) in [
        ("iron_knight", 95e3, 660.0, false),
        ("balgass", 5e5, 800.0, true),
        ("nightmare", 1.5e6, 1000.0, true),
        ("erohim", 3e6, 1000.0, true),
    ] {
        let monster: Actor = rule_data().entry("actors", name).unwrap();
        let stats = monster.mu.unwrap();
        assert_eq!(
            (stats.health, stats.defense.pvm, monster.boss),
            (Some(life), defense, boss)
        );
    }
}

#[test]
fn character_without_class_is_rejected() {
    let problems = Level::from_ron("(hero: (character: (level: 10)))").unwrap_err();
    assert!(problems.to_string().contains("has no class"), "{problems}");
}

#[test]
fn equipped_items_and_their_options_grant_triggers_once() {
    let sword = r#"(name: "Ember", triggers: [(effects: [Deal(5)])],
                options: [(name: "Thirst", triggers: [(effects: [Leech(0.1)])])])"#;
    let fields = format!("weapons: [{sword}, {sword}]");
    let triggers = load_hero("dark_knight", &fields).expanded().triggers;
    let names = Vec::from_iter(triggers.into_iter().map(|trigger| trigger.name));
    assert_eq!(names, ["Thirst", "Ember"]);
}
