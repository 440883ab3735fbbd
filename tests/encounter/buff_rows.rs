//! A character's row of the balance table follows its active buffs.

use bevy_fray::{
    combat::{Adjustments, Statuses},
    content::class::Buffs,
    encounter::{FightSetup, Pilot},
};

use crate::fight::{IDLE, TestFight, aim_ability, parse_level, parse_scenario};

/// A class with a damage buff of 2 s and a defense buff of 60 s. Its
/// rows multiply damage by 1, 0.5 and 0.125.
fn build_level(buffs: &str, allies: &str) -> String {
    format!(
        r#"(abilities: {{
                "rage": (like: "class_buff", gains: [(seconds: 2, boosts: {{CriticalBonus: 1}})]),
                "guard": (like: "class_buff", gains: [(name: "Guard", seconds: 60, boosts: {{Defense: 1}})]),
                "anthem": (like: "class_buff", party: true, range: 99, cooldown: 99,
                           gains: [(name: "Anthem", seconds: 4, boosts: {{CriticalBonus: 1}})]),
            }},
            hero: (character: (
                class: (name: "Tester", buffs: ["rage", "guard"], formulas: {{Life: 100}}), gear: (), buffs: {buffs},
                party: [(name: "Bard", buffs: ["anthem"])],
                adjustments: (classes: {{"tester": (own: (base: (to_monsters: 0.5)), party: (base: (to_monsters: 0.125)))}}),
            )),
            allies: [{allies}], waves: [(spawns: [(who: ({IDLE}))])])"#
    )
}

fn get_factor_after(fight: &mut TestFight, seconds: f64) -> f64 {
    fight.wait_seconds(seconds);
    fight.get::<Adjustments>(0).to_monsters
}

#[test]
fn adjustment_row_changes_on_buff_expiry_and_recast() {
    for (buffs, buffed, expired) in [("Own", 0.5, 1.0), ("Party", 0.125, 0.25)] {
        let mut fight = TestFight::from_ron(&build_level(buffs, ""));
        assert_eq!(get_factor_after(&mut fight, 1.0), buffed);
        assert_eq!(get_factor_after(&mut fight, 2.0), expired);
        fight.hold_input(aim_ability(1, 0.0, 0.0), 0.1);
        assert_eq!(get_factor_after(&mut fight, 1.0), buffed);
        assert_eq!(get_factor_after(&mut fight, 2.0), expired);
    }
}

#[test]
fn adjustment_row_reflects_ally_party_buffs() {
    let bard = r#"(who: (mu: (health: 1, mana: 100), speed: 0, abilities: ["anthem"]))"#;
    for (buffs, expected) in [("Own", [0.125, 0.25, 1.0]), ("Unbuffed", [0.25, 0.25, 1.0])] {
        let mut fight = TestFight::from_ron(&build_level(buffs, bard));
        let factors = [1.0, 2.0, 2.0].map(|seconds| get_factor_after(&mut fight, seconds));
        assert_eq!(factors, expected, "{buffs}");
    }
}

#[test]
fn every_class_uses_unbuffed_row_after_buffs_expire() {
    let classes = [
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
    for class in classes {
        let text = format!(r#"(practice: true, hero: "{class}")"#);
        let mut character = parse_level(&text).hero.character.unwrap();
        let mut fight = TestFight::from_setup(FightSetup {
            tick_rate: 1,
            ..FightSetup::new_shown(parse_scenario(&text), 1, Pilot::Player)
        });
        fight.wait_seconds(2.0);
        assert_eq!(
            *fight.get::<Adjustments>(0),
            character.resolve_adjustments(),
            "{class}"
        );
        while fight.get::<Statuses>(0).iter().next().is_some() {
            fight.wait_seconds(10.0);
        }
        character.buffs = Buffs::Unbuffed;
        assert_eq!(
            *fight.get::<Adjustments>(0),
            character.resolve_adjustments(),
            "{class}"
        );
    }
}
