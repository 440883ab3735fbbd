//! Invariants of every hit in generated fights.

use std::cell::Cell;

use proptest::{collection::vec, prelude::*};

use crate::{
    prelude::*,
    strategies::{AttackInput, Distribution::Typical, Roster, check_property},
};

fn generate_fight() -> impl Strategy<Value = (Vec<AttackInput>, Roster)> {
    let attacks = vec(Typical.generate_attack(), 1..=80);
    (attacks, Typical.generate_roster())
}

fn read_pools(app: &CombatTestApp, entity: Entity) -> [f64; 3] {
    [
        app.get::<Absorption>(entity).0,
        app.get::<ShieldDamage>(entity).current,
        app.get_health(entity),
    ]
}

#[test]
fn damage_split_sums_to_total_and_drains_pools() {
    let split_count = Cell::new(0);
    check_property(64, generate_fight(), |(attacks, roster)| {
        let mut app = CombatTestApp::new();
        let combatants = roster.spawn_fighters(&mut app);
        for &entity in &combatants {
            app.world_mut().entity_mut(entity).remove::<(
                Bonuses,
                ArmorSkill,
                Regeneration,
                DamageReflection,
                GearBonuses,
                Experience,
            )>();
        }
        for attack in attacks {
            let attack = attack.to_attack(&combatants);
            let before = read_pools(&app, attack.target);
            let Some(hit) = app.resolve_hits([attack.traced()]).pop() else {
                continue;
            };
            let split = hit.damage;
            let steps = hit.trace.unwrap().steps;
            let total = steps
                .iter()
                .rfind(|step| !matches!(&*step.name, "Absorption" | "SD bypass" | "SD"));
            assert_close(split.total(), total.unwrap().value);
            let expected = [
                before[0] - split.absorbed,
                before[1] - split.shield,
                if hit.flags.killed {
                    0.0
                } else {
                    before[2] - split.health
                },
            ];
            prop_assert_eq!(read_pools(&app, hit.target), expected);
            let is_split = split.shield > 0.0 && split.health > 0.0;
            split_count.update(|count| count + usize::from(is_split));
        }
        Ok(())
    });
    assert!(split_count.get() > 200, "{split_count:?}");
}

#[test]
fn one_shot_cap_holds_for_non_raw_hits() {
    let capped_count = Cell::new(0);
    check_property(64, generate_fight(), |(attacks, roster)| {
        let mut app = CombatTestApp::new();
        let combatants = roster.spawn_fighters(&mut app);
        for attack in attacks {
            let attack = attack.to_attack(&combatants);
            app.world_mut()
                .entity_mut(attack.target)
                .insert((Health::new(20.0), ArmorSkill(1), Statuses::default()))
                .remove::<Experience>();
            // Discard scheduled retaliations, so that each tick resolves only `attack`.
            app.insert_resource(Timeline::default());
            let is_raw = matches!(attack.formula, Formula::Raw(_));
            for hit in app.resolve_hits([attack]).iter().filter(|_| !is_raw) {
                prop_assert!(hit.damage.health <= 19.0 && !hit.flags.killed, "{hit:?}");
                capped_count.update(|count| count + usize::from(hit.flags.capped));
            }
        }
        Ok(())
    });
    assert!(capped_count.get() > 50, "{capped_count:?}");
}

#[test]
fn truncation_rounds_toward_zero() {
    let edge_cases = vec![
        0.0,
        0.5,
        1.5,
        2.5,
        1.0_f64.next_down(),
        7.0,
        MAX_DAMAGE.next_down(),
        f64::INFINITY,
    ];
    let values = prop_oneof![
        1 => prop::sample::select(edge_cases),
        19 => (0.0..1.0, 0..16).prop_map(|(mantissa, exponent)| mantissa * 10_f64.powi(exponent)),
    ];
    check_property(10_000, values, |value| {
        prop_assert_eq!(
            [truncate(value), truncate(-value)],
            [value.trunc(), -value.trunc()]
        );
        Ok(())
    });
}
