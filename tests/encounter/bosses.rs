//! Presets, phases, reinforcements and powers.

use bevy::math::DVec2;
use bevy_fray::{
    combat::{EliteLevel, Experience, Health, Outcome},
    encounter::*,
    rules::elite::EliteSkill,
};

use crate::fight::{TestFight, aim_ability, assert_close, parse_scenario};

fn start_boss_fight(hero: &str, boss: &str) -> TestFight {
    TestFight::from_ron(&format!(
        r#"(start: (0, 0), rules: (elite: (max_health: 1e8)), hero: (like: "elite_player", level: 25, {hero}),
            waves: [(spawns: [(who: ({boss}), at: (0, -2.4))])])"#
    ))
}

const STATIONARY: &str = "speed: 0, tactics: (passive: true)";

#[test]
fn each_preset_takes_three_matched_sword_hits_per_health_multiplier() {
    let presets = [
        ("dungeon_mob", 1.0),
        ("trash", 0.7),
        ("reinforcement", 0.25),
        ("miniboss", 3.0),
        ("boss", 7.0),
        ("world_boss", 40.0),
    ];
    for (preset, multiplier) in presets {
        for level in [10, 25, 60, 100] {
            let mut fight = TestFight::from_ron(&format!(
                r#"(start: (0, 0), rules: (elite: (max_health: 1e9)), hero: (like: "elite_player", level: {level}),
                    waves: [(spawns: [(who: (like: "{preset}", level: {level}, {STATIONARY}), at: (0, -2.4))])])"#
            ));
            fight.hold_input(aim_ability(0, 0.0, -2.4), 0.0);
            let hits = fight.get::<Health>(1).max / fight.list_damage(1)[0];
            assert!(
                (hits / (3.0 * multiplier) - 1.0).abs() < 0.01,
                "{preset} at {level}: {hits}"
            );
        }
    }
}

#[test]
fn matched_mob_dies_on_third_sword_hit() {
    let mut fight = start_boss_fight(
        "",
        &format!(r#"like: "dungeon_mob", level: 25, {STATIONARY}"#),
    );
    fight.hold_input(aim_ability(0, 0.0, -2.4), 5.0);
    assert_close(&fight.list_damage(1), &[23.33; 3]);
    assert_eq!(fight.run_to_end().verdict, Verdict::Victory);
}

#[test]
fn overkill_does_not_skip_phases() {
    let overkill =
        r#"abilities: [(range: 9, pace: Seconds(1), strikes: [(damage: Raw(1e6), hits: 3)])]"#;
    let boss = format!(
        r#"like: "boss", level: 25, {STATIONARY}, phases: [(at: 0.5, health_multiplier: 10), (at: 0.2, name: "Last")]"#
    );
    let mut fight = start_boss_fight(overkill, &boss);
    let mut left = Vec::new();
    for _ in 0..3 {
        fight.hold_input(aim_ability(1, 0.0, -2.4), 0.0);
        fight.wait_seconds(1.1);
        left.push(fight.get::<Health>(1).current);
    }
    // Half of 70 × 10, then a fifth of it.
    assert_close(&left, &[350.0, 140.0, 0.0]);
    assert_eq!(
        fight
            .get_encounter()
            .get_blueprint(fight.get_fighter(1))
            .actor
            .name,
        "Last"
    );
}

#[test]
fn reinforcements_spawn_on_triggers_and_die_with_boss() {
    let adds: String = ["Once", "Hit", "CombatEnter", "Death", "Global"]
        .map(|on| format!(r#"(on: {on}, amount: 2, nearby: true, who: (name: "{on}", health_multiplier: 1000, {STATIONARY})),"#))
        .concat();
    let abilities = r#"abilities: [
        (name: "Tap", range: 9, pace: Seconds(0.1), strikes: [(damage: Raw(2.9))]),
        (name: "Poke", range: 9, pace: Seconds(0.1), strikes: [(damage: Raw(3))]),
        (name: "End", range: 9, pace: Seconds(0.1), strikes: [(damage: Raw(1e6))]),
    ]"#;
    let mut fight = start_boss_fight(
        abilities,
        &format!(
            r#"like: "boss", level: 25, speed: 0, damage_multiplier: 0, reinforcements: [{adds}]"#
        ),
    );
    let counts = |fight: &TestFight| {
        ["Once", "Hit", "CombatEnter", "Death", "Global"]
            .map(|name| fight.count_living_fighters(name))
    };
    let use_ability = |fight: &mut TestFight, index| {
        fight.hold_input(aim_ability(index, 0.0, -2.4), 0.0);
        fight.wait_seconds(0.3);
    };
    use_ability(&mut fight, 1);
    assert_eq!(counts(&fight), [0, 0, 2, 0, 0]);
    use_ability(&mut fight, 2);
    use_ability(&mut fight, 2);
    assert_eq!(counts(&fight), [2, 4, 2, 0, 0]);
    fight.wait_seconds(20.0);
    assert_eq!(counts(&fight), [2, 4, 2, 0, 4]);
    use_ability(&mut fight, 3);
    assert_eq!(counts(&fight), [0, 0, 0, 2, 0]);
    assert!(fight.get_encounter().ending().is_none());
}

#[test]
fn summoned_mob_gives_no_xp() {
    let summoner = format!(
        r#"like: "boss", level: 25, speed: 0, damage_multiplier: 0, scenery: true,
           reinforcements: [(on: CombatEnter, inherit_level: true, who: (health_multiplier: 0.1, {STATIONARY}))]"#
    );
    let mut fight = TestFight::from_ron(&format!(
        r#"(start: (0, 0), practice: true, hero: (like: "elite_player", level: 25, adventurer: (weapons: ["wand"])),
            waves: [(spawns: [(who: ({summoner}), at: (0, -5))])])"#
    ));
    fight.hold_input(
        Input {
            ability: Some(0),
            ..Input::default()
        },
        3.0,
    );
    assert_eq!(
        (
            fight.get::<EliteLevel>(2).0,
            fight.get_fighter(2).is_alive()
        ),
        (25, false)
    );
    let xp = |experience: &Experience| experience.get_total(EliteSkill::Wands, 25);
    assert_eq!(xp(fight.get(0)), xp(&Experience::default()));
}

#[test]
fn dynamic_boss_uses_hero_combat_level() {
    let fight = start_boss_fight(
        "adventurer: (skills: {Swords: 40, Bows: 31, Armor: 20})",
        r#"like: "boss", dynamic_level: true"#,
    );
    // floor((40 + 31 + 20) / 3)
    assert_eq!(fight.get::<EliteLevel>(1).0, 30);
    assert_close(&[fight.get::<Health>(1).max], &[140.0 * 7.0]);
}

#[test]
fn boss_heals_after_leaving_combat() {
    let mut fight = start_boss_fight(
        "",
        r#"like: "boss", level: 25, speed: 0, damage_multiplier: 0, tactics: (sight: 4)"#,
    );
    fight.hold_input(aim_ability(0, 0.0, -2.4), 1.0);
    fight.hold_input(
        Input {
            movement: DVec2::Y,
            ..Input::default()
        },
        8.0,
    );
    assert!(fight.get::<Health>(1).fraction() < 1.0);
    fight.wait_seconds(4.0);
    assert_eq!(fight.get::<Health>(1).fraction(), 1.0);
}

#[test]
fn players_at_blast_centre_take_equal_damage() {
    let mut fight = TestFight::from_ron(
        r#"(actors: {"player": (like: "elite_player", level: 25, speed: 0, tactics: (passive: true))},
            start: (0, 0), hero: "player", allies: [(who: "player", at: (0, 0))],
            waves: [(spawns: [(at: (0, -8), who: (level: 25, abilities: [
                (range: 20, cooldown: 99, strikes: [(shape: Circle(4), at: Target, falloff: true)]),
            ]))])])"#,
    );
    fight.wait_seconds(1.0);
    assert_close(
        &[fight.list_damage(0), fight.list_damage(1)].concat(),
        &[13.6, 13.6],
    );
}

#[test]
fn every_power_is_telegraphed_and_avoidable() {
    let powers = [
        "flame_pyre",
        "flamethrower",
        "death_slice",
        "frost_cone",
        "gold_shotgun",
        "gold_explosion",
        "lightning_bolts",
        "bullet_hell",
        "meteor_shower",
        "skeleton_pillar",
        "cleave",
        "crushing_slam",
        "charge",
        "shockwave",
    ];
    for power in powers {
        let distance = if power == "skeleton_pillar" { 7 } else { 3 };
        let level = parse_scenario(&format!(
            r#"(start: (0, {distance}), time_limit: 14, arena: (half_size: (20, 20)),
                hero: (like: "elite_player", level: 25, immortal: true, tactics: (alertness: 1, rotation: ["Wait"]),
                       abilities: [(name: "Wait", pace: Seconds(0.1), mobility: 1, strikes: [])]),
                waves: [(spawns: [(at: (0, 0), who: (like: "boss", level: 25,
                    abilities: [(like: "{power}", cue: Ready, first_after: 0, cooldown: 99)]))])])"#
        ));
        let taken = |pilot| {
            let mut fight = TestFight::from_setup(FightSetup::new_shown(level.clone(), 1, pilot));
            fight.wait_seconds(0.3);
            assert!(
                fight.get_encounter().iter_zones().next().is_some() && fight.hits.is_empty(),
                "{power} has no warning"
            );
            fight.run_to_end();
            fight
                .list_hits(0)
                .iter()
                .filter(|hit| hit.outcome == Outcome::Landed)
                .map(|hit| hit.damage.total())
                .sum::<f64>()
        };
        let (idle, alert) = (taken(Pilot::Player), taken(Pilot::Autopilot));
        assert!(
            idle > 0.0 && alert <= idle / 4.0,
            "{power}: {idle} idle, {alert} alert"
        );
    }
}
