//! Extreme inputs must not cause a panic, a hang, or a result that is negative or not finite.

use std::cell::Cell;

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};

use crate::{
    loadout::Loadout,
    prelude::*,
    strategies::{Distribution::Extreme, check_property},
};

fn is_valid_amount(value: f64) -> bool {
    (0.0..=MAX_DAMAGE).contains(&value)
}

fn generate_rules() -> impl Strategy<Value = CombatRules> {
    let rules = Extreme.generate_with_strategy(|value| {
        let mut rules = CombatRules::default();
        let CombatRules { mu, elite, .. } = &mut rules;
        for setting in [
            &mut mu.reflection_delay,
            &mut mu.shield_recovery_delay,
            &mut mu.pvp_item_reflection,
            &mut elite.max_health,
            &mut elite.damage_to_elite,
            &mut elite.damage_to_player,
            &mut elite.strength_per_level,
            &mut elite.resistance_per_level,
            &mut elite.blocking_reduction,
            &mut elite.max_critical_chance,
            &mut elite.throttle_seconds,
            &mut elite.xp_rate,
        ] {
            *setting = value(*setting);
        }
        rules
    });
    let pvp_defense = select(&[PvpDefense::Subtracted, PvpDefense::Proportional]);
    (rules, pvp_defense, any::<(bool, bool)>()).prop_map(|(mut rules, pvp_defense, modes)| {
        rules.mu.pvp_defense = pvp_defense;
        (rules.mu.duel, rules.mu.chaos_castle) = modes;
        rules
    })
}

fn read_pools(app: &CombatTestApp, combatants: &[Entity]) -> Vec<f64> {
    let read = |&entity| {
        [
            app.get_health(entity),
            app.get::<Mana>(entity).current,
            app.get::<ShieldDamage>(entity).current,
            app.get::<Absorption>(entity).0,
        ]
    };
    combatants.iter().flat_map(read).collect()
}

#[test]
fn extreme_inputs_produce_valid_amounts() {
    let revival = (any::<Index>(), Extreme.generate_value(2.0));
    let ticks = vec((vec(Extreme.generate_attack(), 0..=8), revival), 1..=60);
    let roster = Extreme.generate_roster();
    let loadouts = vec(
        Extreme.generate_with_strategy(|value| Loadout::new(value)),
        0..=4,
    );
    let inputs = (ticks, (roster, loadouts), generate_rules(), any::<bool>());
    let landed_count = Cell::new(0);
    check_property(
        300,
        inputs,
        |(ticks, (roster, loadouts), rules, is_traced)| {
            let mut app = CombatTestApp::with_rules(|defaults| *defaults = rules);
            app.insert_resource(TraceHits(is_traced));
            let combatants = roster.spawn_fighters(&mut app);
            for (&entity, loadout) in combatants.iter().zip(loadouts) {
                app.insert(entity, loadout);
            }
            let initial_pools = read_pools(&app, &combatants);
            for (attacks, (revived, health_share)) in ticks {
                for attack in attacks {
                    app.send_message(attack.to_attack(&combatants));
                }
                app.send_message(Revive {
                    target: *revived.get(&combatants),
                    health_share,
                });
                for hit in app.run_tick(0.125) {
                    let split = hit.damage;
                    let amounts = [split.absorbed, split.shield, split.health, hit.mana_spent];
                    prop_assert!(amounts.into_iter().all(is_valid_amount), "{hit:?}");
                    landed_count.update(|count| count + usize::from(split.health > 0.0));
                }
            }
            for (before, after) in initial_pools.into_iter().zip(read_pools(&app, &combatants)) {
                prop_assert!(
                    !is_valid_amount(before) || is_valid_amount(after),
                    "a pool changed from {before} to {after}"
                );
            }
            for &entity in &combatants {
                let rage = app
                    .world()
                    .get::<Pools>(entity)
                    .and_then(|pools| pools.get("rage"));
                prop_assert!(
                    rage.is_none_or(|rage| is_valid_amount(rage.current)),
                    "{rage:?}"
                );
            }
            prop_assert!(app.get_counter("roar").is_finite());
            Ok(())
        },
    );
    assert!(landed_count.get() > 5000, "{landed_count:?}");
}
