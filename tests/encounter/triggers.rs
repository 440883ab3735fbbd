//! The triggers of levels, actors, phases, items and statuses.

use bevy_fray::{combat::*, encounter::*};

use crate::fight::{
    IDLE, ONCE, TURRET, assert_close, build_duel, build_repeated_ability, run_verified_fight,
    simulate_level,
};

/// Returns a level of 5.5 s with `triggers` and two idle fighters.
fn build_idle_level(triggers: &str) -> String {
    format!(
        r#"(name: "Volcano", time_limit: 5.5, triggers: [{triggers}], hero: ({IDLE}), waves: [(spawns: [(who: ({IDLE}))])])"#
    )
}

#[test]
fn level_trigger_declares_verdict() {
    for (effect, expected) in [("Win", Verdict::Victory), ("Lose", Verdict::Defeat)] {
        let level = build_idle_level(&format!("(on: After(2), after: 1, effects: [{effect}])"));
        let ending = *run_verified_fight(&level).get_encounter().ending().unwrap();
        assert_eq!((ending.verdict, ending.seconds), (expected, 3.0));
    }
}

#[test]
fn say_announces_text_with_its_speaker() {
    let fight = run_verified_fight(&format!(
        r#"(time_limit: 3, hero: ({IDLE}), triggers: [(on: After(1), effects: [Say("The gate opens"), Signal("gate")])],
            waves: [(spawns: [(who: ({IDLE}, triggers: [(on: Signal("gate"), effects: [Say("Intruder!")])]))])])"#
    ));
    let speeches: Vec<_> = (fight.announcements.iter())
        .filter_map(|announcement| match announcement.kind {
            AnnouncementKind::Speech(speaker) => Some((speaker, &*announcement.text)),
            _ => None,
        })
        .collect();
    let enemy = fight.get_fighter(1).entity;
    assert_eq!(
        speeches,
        [(fight.entity, "The gate opens"), (enemy, "Intruder!")]
    );
}

#[test]
fn level_damage_appears_in_statistics() {
    let fight = run_verified_fight(&build_idle_level(
        "(on: Every(2), target: Everyone(()), effects: [DealSplit(30), Inflict(seconds: 1, periodic: Damage(4))])",
    ));
    let encounter = fight.get_encounter();
    let statistics = encounter.statistics().unwrap();
    for side in [&statistics.taken, &statistics.dealt] {
        let mut rows: Vec<_> = (side.iter())
            .map(|(source, totals)| (source.get_names(encounter.scenario()), totals.damage))
            .collect();
        rows.sort_by(|a, b| a.0.cmp(&b.0));
        let expected = [("Bonus effects", 30.0), ("Damage over time", 8.0)];
        assert_eq!(
            rows,
            expected.map(|(attack, damage)| (("Volcano".to_owned(), attack.to_owned()), damage))
        );
    }
}

#[test]
fn level_counts_deaths_by_tag() {
    let jab = build_repeated_ability("damage: Raw(10)");
    let fight = run_verified_fight(&format!(
        r#"(start: (0, 0), hero: ({TURRET}, abilities: [{jab}]),
            actors: {{"goat": (mu: (health: 10), speed: 0, tactics: (passive: true))}},
            triggers: [
                (on: Death, when: [TargetHasTag("sacred")], effects: [Count("sins", 1), Signal("sin")]),
                (on: Signal("sin"), when: [AtLeast("count.sins", 2)], effects: [Lose]),
            ],
            waves: [(spawns: [
                (at: (0, -2), who: (like: "goat", tags: ["sacred"])),
                (at: (0, -4), who: "goat"),
                (at: (0, -6), who: (like: "goat", tags: ["sacred"])),
                (at: (0, -8), who: "goat"),
            ])])"#
    ));
    assert_eq!(
        fight.get_encounter().ending().unwrap().verdict,
        Verdict::Defeat
    );
    assert_eq!(fight.get_encounter().statistics().unwrap().kills, 3);
}

#[test]
fn actor_timer_spans_phases_and_phase_timer_restarts() {
    let pulse = "(on: Every(2), target: Enemies(()), effects: [Deal(1)])";
    let jab = build_repeated_ability("damage: Raw(10)");
    let fight = run_verified_fight(&build_duel(
        8.5,
        &format!("{TURRET}, abilities: [{jab}]"),
        &format!(
            "mu: (health: 100), speed: 0, tactics: (passive: true),
             triggers: [(on: After(5), target: Enemies(()), effects: [Deal(500)])],
             phases: [(at: 0.85, triggers: [{pulse}]), (at: 0.6, triggers: [{pulse}])]"
        ),
    ));
    // The phases begin at 1 s and 4 s.
    assert_close(&fight.list_damage(0), &[1.0, 500.0, 1.0, 1.0]);
    let seconds: Vec<_> = fight
        .list_hit_times(0)
        .into_iter()
        .map(f64::round)
        .collect();
    assert_close(&seconds, &[3.0, 5.0, 6.0, 8.0]);
}

#[test]
fn phase_modifiers_end_with_their_phase() {
    let jab = build_repeated_ability("damage: Raw(100)");
    let fight = run_verified_fight(&build_duel(
        4.5,
        &format!("{TURRET}, abilities: [{jab}]"),
        "mu: (health: 1000), speed: 0, tactics: (passive: true),
         phases: [(at: 0.9, modifiers: [(stat: DamageReduction, add: 0.5)]), (at: 0.8)]",
    ));
    assert_close(&fight.list_damage(1), &[100.0, 50.0, 50.0, 100.0, 100.0]);
}

#[test]
fn living_minions_shield_boss() {
    let nova = build_repeated_ability("shape: Circle(50), damage: Raw(10), delay: 0.5");
    let fight = run_verified_fight(&build_duel(
        4.0,
        &format!("{TURRET}, abilities: [{nova}]"),
        &format!(
            r#"{TURRET}, abilities: [({ONCE}, strikes: [])],
               modifiers: [(stat: Immune, add: 1, when: [AtLeast("living.minion", 1)])],
               reinforcements: [(on: CombatEnter, amount: 2,
                   who: (mu: (health: 20), speed: 0, tactics: (passive: true), tags: ["minion"]))]"#
        ),
    ));
    assert_close(&fight.list_damage(1), &[0.0, 0.0, 10.0, 10.0]);
}

#[test]
fn item_trigger_applies_status_whose_trigger_fires_on_expiry() {
    let fight = run_verified_fight(&build_duel(
        4.0,
        &format!(
            r#"{TURRET}, stats: {{"power": 8}}, abilities: [({ONCE}, strikes: [(damage: Raw(1))])],
               equipped: [(name: "Cursed Blade", triggers: [(on: Hit, effects: [Inflict(name: "Doom", seconds: 2.5, triggers: [
                   (on: Every(1), target: Source, effects: [Deal(2)]),
                   (on: StatusEnded("Doom"), target: Owner, effects: [Deal("5 * source.power")]),
               ])])])]"#
        ),
        IDLE,
    ));
    assert_close(&fight.list_damage(0), &[2.0, 2.0]);
    assert_close(&fight.list_damage(1), &[1.0, 40.0]);
}

#[test]
fn health_threshold_dispels_statuses_by_tag() {
    let fight = run_verified_fight(&build_duel(
        9.0,
        IDLE,
        r#"mu: (health: 100), speed: 0, tactics: (passive: true),
           statuses: [(name: "Venom", seconds: 99, tags: ["poison"], periodic: Damage(20))],
           triggers: [(on: HealthBelow(0.5), effects: [Dispel("poison"), Heal(0.25)])]"#,
    ));
    assert_eq!(fight.get::<Health>(1).current, 65.0);
}

#[test]
fn random_selectors_and_chances_are_deterministic() {
    let pulse =
        "(on: Every(0.25), when: [Chance(0.5)], target: Everyone(count: 1), effects: [Deal(1)])";
    let fight = run_verified_fight(&format!(
        "(time_limit: 10, triggers: [{pulse}], hero: ({IDLE}, triggers: [{pulse}]),
          waves: [(spawns: [(count: 3, who: ({IDLE}, triggers: [{pulse}]))])])"
    ));
    // 5 owners roll 39 times each: a mean of 97.5 hits and a standard deviation of 7.
    assert!(
        (70..125).contains(&fight.hits.len()),
        "{}",
        fight.hits.len()
    );
    assert!((0..4).all(|slot| !fight.list_hits(slot).is_empty()));
}

#[test]
fn endless_trigger_chain_reports_limit() {
    let level = build_idle_level(
        r#"(on: After(1), effects: [Signal("echo")]), (on: Signal("echo"), effects: [Signal("echo")])"#,
    );
    run_verified_fight(&level);
    let finished = simulate_level(&level);
    assert_eq!(finished.reached_limits, [Limit::TriggerChain]);
    assert_eq!(finished.ending.verdict, Verdict::Timeout);
}
