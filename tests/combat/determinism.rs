//! Equal seeds give equal fights, regardless of the platform and of unrelated entities.

use bevy::ecs::schedule::ScheduleBuildSettings;

use crate::{prelude::*, random_fight::RandomFightFixture};

/// Uses FNV-1a, because the standard hasher can change between releases.
fn hash_outcomes(outcomes: &[String]) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    outcomes.concat().bytes().fold(0xcbf2_9ce4_8422_2325, step)
}

/// A change of this hash changes every seeded fight, and so breaks players' replays.
#[test]
fn seeded_fight_matches_recorded_hash() {
    let outcomes = RandomFightFixture::new(1).record_outcomes(400);
    for seen in [
        "Missed",
        "Blocked",
        "Parried",
        "Saved",
        "Reflection",
        "Status",
        "Thorns",
    ] {
        assert!(
            outcomes.iter().any(|hit| hit.contains(seen)),
            "no hit was {seen}"
        );
    }
    assert_eq!(hash_outcomes(&outcomes), 7_606_832_603_604_728_375);
}

#[test]
fn outcomes_depend_on_seed_but_not_entity_ids_or_tracing() {
    let outcomes = RandomFightFixture::new(2).record_outcomes(100);
    assert_ne!(RandomFightFixture::new(3).record_outcomes(100), outcomes);

    let mut crowded = CombatTestApp::new();
    let scenery: Vec<_> = (0..500).map(|_| crowded.spawn(Name::new("Rock"))).collect();
    scenery
        .iter()
        .step_by(3)
        .for_each(|&rock| assert!(crowded.world_mut().despawn(rock)));
    crowded.insert_resource(TraceHits(true));
    assert_eq!(
        RandomFightFixture::from_app(crowded, 2).record_outcomes(100),
        outcomes
    );
}

#[test]
fn outcomes_are_independent_of_schedule_shuffling() {
    #[derive(Message)]
    struct Taunted<const N: usize>(Entity);
    let record_outcomes = |shuffle_seed| {
        let mut app = CombatTestApp::new();
        app.register_trigger_event::<Taunted<0>>("first", |event| (event.0, None))
            .register_trigger_event::<Taunted<1>>("second", |event| (event.0, None))
            .configure_schedules(ScheduleBuildSettings {
                shuffle_seed,
                ..default()
            });
        let mut fixture = RandomFightFixture::from_app(app, 2).with_loadouts();
        let hero = fixture.combatants[0];
        let horn = [("first", 1.0), ("second", 2.0)].into_iter().fold(
            Gear::default(),
            |gear, (name, damage)| {
                let trigger = create_bonus(
                    Trigger::Custom(name.into()),
                    Effect::Deal(Amount::fixed(damage)),
                );
                gear.with_trigger(Bonus {
                    target: Some(Selector::Owner),
                    ..trigger
                })
            },
        );
        fixture.app.edit(hero).equip(horn);
        fixture.app.send_message(Taunted::<0>(hero));
        fixture.app.send_message(Taunted::<1>(hero));
        fixture.record_outcomes(60)
    };
    let expected = record_outcomes(None);
    for seed in 0..8 {
        assert_eq!(record_outcomes(Some(seed)), expected, "seed {seed}");
    }
}

#[test]
fn combatant_dice_are_distinct_and_derive_from_fight_seed() {
    let mut app = CombatTestApp::new();
    let [a, b] = [(); 2].map(|()| app.spawn(create_monster()));
    assert_ne!(app.get::<Dice>(a), app.get::<Dice>(b));
    let [c, d, e] = [7, 7, 8].map(|seed| {
        let fight = app.spawn(Fight::new(CombatRules::default(), seed));
        let fighter = app.spawn((create_monster(), Combatant::MONSTER.in_fight(fight)));
        app.get::<Dice>(fighter).clone()
    });
    assert!(c == d && d != e);
}
