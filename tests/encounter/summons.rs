//! Spawn limits, and removal of summons with their summoner.

use crate::fight::{IDLE, ONCE, TURRET, TestFight, aim_ability, simulate_level, sum_totals};

/// Returns an actor that summons one `who` on `trigger`.
fn build_summoner(fields: &str, trigger: &str, who: &str) -> String {
    format!(
        "({fields}, speed: 0, abilities: [(pace: Seconds(9), strikes: [])], reinforcements: [(on: {trigger}, who: {who})])"
    )
}

/// Starts a fight and waits for the summons of `enemy`. The hero's abilities deal 10 and 100 to
/// all.
fn start_fight(enemy: &str) -> TestFight {
    let [weak, strong] = [10, 100]
        .map(|damage| format!("({ONCE}, strikes: [(shape: Circle(99), damage: Raw({damage}))])"));
    let mut fight = TestFight::from_ron(&format!(
        "(hero: ({TURRET}, abilities: [{weak}, {strong}]), waves: [(spawns: [(who: {enemy})])])"
    ));
    fight.wait_seconds(4.0);
    fight
}

fn use_ability(fight: &mut TestFight, index: usize) -> u32 {
    fight.hold_input(aim_ability(index, 0.0, 0.0), 0.5);
    fight.get_encounter().enemy_count()
}

#[test]
fn nested_summons_despawn_with_summoner() {
    for (culls, expected_count) in [(true, 0), (false, 2)] {
        let mut actor = build_summoner("mu: (health: 1e6)", "CombatEnter", &format!("({IDLE})"));
        let fields = format!("mu: (health: 1e6), cull_reinforcements: {culls}");
        actor = build_summoner(&fields, "CombatEnter", &actor);
        actor = build_summoner("mu: (health: 100)", "CombatEnter", &actor);
        let mut fight = start_fight(&actor);
        assert_eq!(fight.get_encounter().enemy_count(), 4);
        assert_eq!(use_ability(&mut fight, 1), expected_count);
    }
}

#[test]
fn death_summons_despawn_with_root_summoner() {
    let splitter = build_summoner("mu: (health: 10)", "Death", &format!("({IDLE})"));
    let summoner = build_summoner("mu: (health: 100)", "CombatEnter", &splitter);
    let mut fight = start_fight(&summoner);
    assert_eq!(
        [use_ability(&mut fight, 0), use_ability(&mut fight, 1)],
        [2, 0]
    );
    // Both die in one tick.
    assert_eq!(use_ability(&mut start_fight(&summoner), 1), 0);
}

#[test]
fn max_alive_bounds_scenery_allies_and_enemies_separately() {
    let mut fight = TestFight::from_ron(&format!(
        r#"(hero: ({IDLE}), endless: (max_alive: 6), waves: [(after: 0.1, spawns: [
            (count: 4, who: (name: "Trap", scenery: true, {IDLE})),
            (team: 0, who: (name: "Ally", {IDLE})),
            (who: (name: "Enemy", {IDLE})),
        ])])"#
    ));
    fight.wait_seconds(3.0);
    assert_eq!(
        ["Trap", "Ally", "Enemy"].map(|name| fight.count_living_fighters(name)),
        [6; 3]
    );
}

#[test]
fn endless_scenery_spawns_respect_max_alive() {
    let finished = simulate_level(&format!(
        "(hero: ({IDLE}), time_limit: 2, endless: (max_alive: 7), waves: [(pause: 0, spawns: [
            (who: (scenery: true, {TURRET}, abilities: [({ONCE}, strikes: [(damage: Raw(1))])]))])])"
    ));
    assert_eq!(sum_totals(&finished)[1].landed, 7);
}
