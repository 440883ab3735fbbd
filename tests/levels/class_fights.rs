//! Class rules in simulated fights.

use bevy_fray::{
    combat::Cause,
    content::Level,
    encounter::{FightSetup, Finished, HitTotals, Scenario, Simulator, Verdict},
};

use super::class_stats::CLASSES;

/// No defense and no rates, so that every hit lands.
const TARGET_DUMMY: &str = "(mu: (health: 1e12), speed: 0, tactics: (passive: true))";
/// A class that deals exactly 1000 damage once a second.
const TEST_CLASS: &str = r#"(
    name: "Plain", formulas: {Life: 1e6, Mana: 1000, Ag: 1000, Damage: 1000, Speed: 80, ComboBonus: 500},
)"#;

struct Fight {
    scenario: std::sync::Arc<Scenario>,
    finished: Finished,
}

impl Fight {
    fn with_tick_rate(hero: &str, enemy: &str, seconds: f64, tick_rate: u32) -> Self {
        let text = format!(
            r#"(
                classes: {{"plain": {TEST_CLASS}}}, rules: "balanced", time_limit: {seconds}, start: (0, 0),
                hero: {hero}, waves: [(spawns: [(at: (0, -1.5), who: {enemy})])],
            )"#
        );
        let scenario = Scenario::new(Level::from_ron(&text).unwrap());
        let setup = FightSetup {
            tallied: true,
            tick_rate,
            ..FightSetup::new(scenario.clone(), 1)
        };
        Self {
            scenario,
            finished: Simulator::new().run([setup]).remove(0),
        }
    }

    fn new(hero: &str, enemy: &str, seconds: f64) -> Self {
        Self::with_tick_rate(hero, enemy, seconds, 64)
    }

    fn get_damage_totals(&self, cause: Cause, ability: &str) -> HitTotals {
        let mut dealt = self.finished.statistics.as_ref().unwrap().dealt.iter();
        let found = dealt.find(|(source, _)| {
            source.cause == cause && source.get_names(&self.scenario).1.starts_with(ability)
        });
        found.map(|(_, totals)| *totals).unwrap_or_default()
    }

    fn get_attack_totals(&self, ability: &str) -> HitTotals {
        self.get_damage_totals(Cause::Attack, ability)
    }
}

fn format_hero(class: &str, character: &str) -> String {
    format!("(character: (class: (like: \"plain\", {class}), gear: (), {character}))")
}

#[test]
fn attack_count_scales_with_speed_at_any_tick_rate() {
    for tick_rate in [20, 64, 240] {
        let hits = |speed: u32| {
            let hero = format_hero(&format!("formulas: {{Speed: {speed}}}"), "");
            Fight::with_tick_rate(&hero, TARGET_DUMMY, 159.9, tick_rate)
                .get_attack_totals("Attack")
                .attempts
        };
        // At speed 100, an attack takes 0.8 s.
        assert_eq!([hits(100), hits(105)], [200, 210], "at {tick_rate}");
    }
}

#[test]
fn third_combo_skill_adds_combo_bonus() {
    let skills = r#"skills: [(like: "cyclone", needs: []), "twisting_slash", (like: "death_stab", needs: [], strikes: [(damage: Skill(()))])]"#;
    let stab = |cycle: &str| {
        let hits = Fight::new(
            &format_hero(&format!("{skills}, cycle: {cycle}"), ""),
            TARGET_DUMMY,
            10.0,
        )
        .get_attack_totals("Death Stab");
        hits.damage / hits.landed as f64
    };
    assert_eq!(
        stab(r#"["Cyclone", "Twisting Slash", "Death Stab"]"#),
        1500.0
    );
    assert_eq!(
        stab(r#"["Twisting Slash", "Cyclone", "Death Stab"]"#),
        1000.0
    );
}

#[test]
fn multi_hit_skill_splits_flat_buffs_and_adds_bonus_before_defense() {
    let class = r#"stats: (vitality: 500, energy: 679), skills: ["chain_drive"], buffs: ["greater_damage"]"#;
    let armored = "(mu: (health: 1e12, defense: (pvm: 600)), speed: 0, tactics: (passive: true))";
    let hits = Fight::new(&format_hero(class, ""), armored, 1.0).get_attack_totals("Chain Drive");
    // Four hits of 1000 + V/10 - 600, and 100 of Greater Damage among them.
    assert_eq!((hits.landed, hits.damage), (4, 4.0 * 450.0 + 100.0));
}

#[test]
fn buff_recast_replaces_one_attack() {
    let attacks = |buffs: &str| {
        let hero = format_hero(r#"buffs: ["greater_damage"]"#, &format!("buffs: {buffs}"));
        Fight::new(&hero, TARGET_DUMMY, 99.5)
            .get_attack_totals("Attack")
            .attempts
    };
    assert_eq!([attacks("Unbuffed"), attacks("Own")], [100, 99]);
}

#[test]
fn poison_deals_periodic_damage_except_to_bosses() {
    let poison = |boss: bool| {
        let enemy =
            format!("(mu: (health: 1e9), boss: {boss}, speed: 0, tactics: (passive: true))");
        Fight::new(&format_hero(r#"skills: ["decay"]"#, ""), &enemy, 4.5)
            .get_damage_totals(Cause::Status, "Decay")
    };
    assert_eq!(poison(false).landed, 2);
    assert!((poison(false).damage / 1e9 - (1.0 - 0.97 * 0.97)).abs() < 1e-4);
    assert_eq!(poison(true).landed, 0);
}

#[test]
fn mana_potions_sustain_casting() {
    // 200 mana a cast from a pool of 1000, two casts a second.
    let casts = Fight::new(
        &format_hero(r#"skills: ["inferno"]"#, ""),
        TARGET_DUMMY,
        29.9,
    )
    .get_attack_totals("Inferno")
    .attempts;
    assert!(casts >= 50, "{casts}");
}

#[test]
fn pvp_scales_defense_and_item_reflection() {
    let reflector = "(mu: (player: true, health: 1e9, defense: (pvp: 1000), reflection: 0.25), speed: 0, tactics: (passive: true))";
    let fight = Fight::new(&format_hero("", ""), reflector, 1.0);
    assert_eq!(fight.get_attack_totals("Attack").damage, 500.0);
    let taken = &fight.finished.statistics.as_ref().unwrap().taken;
    assert_eq!(
        taken.values().map(|totals| totals.damage).sum::<f64>(),
        25.0
    );
}

#[test]
fn resonance_and_gem_bonuses_are_reduced_in_pvp() {
    let player = "(mu: (player: true, health: 1e9), speed: 0, tactics: (passive: true))";
    let hit = |character: &str, enemy: &str| {
        Fight::new(&format_hero("", character), enemy, 1.0)
            .get_attack_totals("Attack")
            .damage
    };
    assert_eq!(hit("resonance: 10", TARGET_DUMMY), 6000.0);
    // 6^0.48 is 2.3633.
    assert_eq!(hit("resonance: 10", player), 2363.0);
    let gem = r#"gems: ["heart_of_balgass"]"#;
    assert_eq!([hit(gem, TARGET_DUMMY), hit(gem, player)], [1120.0, 1060.0]);
}

#[test]
fn raven_attacks_concurrently_with_owner() {
    let fight = Fight::new("\"dark_lord\"", TARGET_DUMMY, 10.0);
    assert!(
        fight.get_attack_totals("Dark Raven").landed >= 9
            && fight.get_attack_totals("Fire Burst").landed > 0
    );
}

#[test]
fn class_duels_use_skills_and_end_before_timeout() {
    for (index, class) in CLASSES.iter().enumerate() {
        let fight = Fight::new(
            &format!("{class:?}"),
            &format!("{:?}", CLASSES[(index + 1) % 11]),
            60.0,
        );
        assert_ne!(fight.finished.ending.verdict, Verdict::Timeout, "{class}");
        let mut dealt = fight.finished.statistics.as_ref().unwrap().dealt.keys();
        assert!(dealt.any(|source| source.ability > Some(0)), "{class}");
    }
}

#[test]
fn custom_ron_class_wins_with_its_skills() {
    let level = Level::from_ron(&format!(
        r#"({} rules: "balanced", hero: (character: (class: "paladin")),
            waves: [(spawns: [(who: (mu: (health: 20000, offense: (physical: (900, 1100)))), count: 3)])])"#,
        include_str!("../../examples/paladin.ron")
            .trim()
            .rsplit_once(')')
            .unwrap()
            .0
            .split_once("\n(")
            .unwrap()
            .1,
    ));
    let scenario = Scenario::new(level.unwrap());
    assert_eq!(scenario.get_hero().actor.name, "Paladin");
    let setup = FightSetup {
        tallied: true,
        ..FightSetup::new(scenario.clone(), 1)
    };
    let fight = Fight {
        scenario,
        finished: Simulator::new().run([setup]).remove(0),
    };
    assert_eq!(fight.finished.ending.verdict, Verdict::Victory);
    assert!(
        fight.get_attack_totals("Judgement").landed > 0
            && fight.get_attack_totals("Smite").landed > 0
    );
}
