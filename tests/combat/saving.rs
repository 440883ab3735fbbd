//! Snapshots by cloning, and saves by reflection and serde.

use bevy::{
    ecs::{entity::EntityHashMap, reflect::ReflectResource, relationship::RelationshipHookMode},
    reflect::{
        TypeRegistry,
        serde::{ReflectDeserializer, ReflectSerializer},
    },
};
use serde::de::DeserializeSeed;

use crate::{prelude::*, random_fight::RandomFightFixture};

/// Serializes the timeline and every component of every combatant through reflection.
fn serialize_components(
    fixture: &RandomFightFixture,
    types: &TypeRegistry,
) -> Vec<(Entity, String)> {
    let world = fixture.app.world();
    let timeline = world
        .resource_entities()
        .get(world.component_id::<Timeline>().unwrap())
        .unwrap();
    let mut saved = Vec::new();
    for &entity in fixture.combatants.iter().chain([&timeline]) {
        let components = world
            .inspect_entity(entity)
            .unwrap()
            .filter_map(|(_, info)| info.type_id());
        for type_id in components.filter(|&id| {
            entity != timeline || types.get_type_data::<ReflectResource>(id).is_some()
        }) {
            let value = world
                .get_reflect(entity, type_id)
                .expect("every component should be registered for reflection");
            saved.push((
                entity,
                ron::to_string(&ReflectSerializer::new(value.as_partial_reflect(), types)).unwrap(),
            ));
        }
    }
    saved
}

fn deserialize_component(text: &str, types: &TypeRegistry) -> Box<dyn PartialReflect> {
    let mut text = ron::Deserializer::from_str(text).unwrap();
    ReflectDeserializer::new(types)
        .deserialize(&mut text)
        .unwrap()
}

#[test]
fn reflected_save_resumes_identically_in_another_world() {
    let mut fixture = RandomFightFixture::new(4).with_loadouts();
    fixture.record_outcomes(60);
    assert!(
        fixture
            .app
            .world()
            .resource::<Timeline>()
            .next_due()
            .is_some()
    );
    let types = fixture.app.world().resource::<AppTypeRegistry>().clone();
    let types = types.read();
    let saved = serialize_components(&fixture, &types);

    // The copy's own combatants are despawned last, so the loaded ones get different entity IDs.
    let mut copy = RandomFightFixture::new(5);
    copy.dice = fixture.dice.clone();
    let replaced = copy.combatants.clone();
    copy.combatants = fixture
        .combatants
        .iter()
        .map(|_| copy.app.spawn(()))
        .collect();
    replaced
        .into_iter()
        .for_each(|entity| copy.app.edit(entity).despawn());
    let mut ids: EntityHashMap<_> = fixture
        .combatants
        .iter()
        .copied()
        .zip(copy.combatants.clone())
        .collect();
    let world = copy.app.world_mut();
    let timeline = world
        .resource_entities()
        .get(world.component_id::<Timeline>().unwrap())
        .unwrap();
    for (entity, text) in saved {
        let value = deserialize_component(&text, &types);
        let component = types.get_type_data::<ReflectComponent>(
            value.get_represented_type_info().unwrap().type_id(),
        );
        let mut entity = world.entity_mut(ids.get(&entity).copied().unwrap_or(timeline));
        component.unwrap().apply_or_insert_mapped(
            &mut entity,
            &*value,
            &types,
            &mut ids,
            RelationshipHookMode::Skip,
        );
    }
    assert_eq!(copy.record_outcomes(100), fixture.record_outcomes(100));
}

#[test]
fn fight_rules_round_trip_through_reflection() {
    let app = CombatTestApp::new();
    let types = app.world().resource::<AppTypeRegistry>().read();
    let fight = Fight::new(
        CombatRules {
            friendly_fire: true,
            ..default()
        },
        3,
    );
    let text = ron::to_string(&ReflectSerializer::new(&fight, &types)).unwrap();
    assert_eq!(
        Fight::from_reflect(&*deserialize_component(&text, &types)),
        Some(fight)
    );
}

#[test]
fn cloned_snapshot_replays_identically_with_extra_entities() {
    macro_rules! snapshot {
        ($fixture:ident: $($component:ty),+) => {{
            let world = $fixture.app.world();
            let mut restores: Vec<Box<dyn Fn(&mut World)>> = Vec::new();
            for &entity in &$fixture.combatants {$(
                let saved = world.get::<$component>(entity).cloned();
                restores.push(Box::new(move |world| match saved.clone() {
                    Some(saved) => drop(world.entity_mut(entity).insert(saved)),
                    None => drop(world.entity_mut(entity).remove::<$component>()),
                }));
            )+}
            let (timeline, dice) = (world.resource::<Timeline>().clone(), $fixture.dice.clone());
            move |fixture: &mut RandomFightFixture| {
                restores.iter().for_each(|restore| restore(fixture.app.world_mut()));
                fixture.app.insert_resource(timeline.clone());
                fixture.dice = dice.clone();
            }
        }};
    }

    let mut fixture = RandomFightFixture::new(6);
    fixture.record_outcomes(50);
    let restore = snapshot!(fixture: Health, Mana, Ag, ShieldDamage, Absorption, Dice, Dead, Statuses, Bonuses, Charge,
        RaisedShield, Regeneration, Contributions, Experience, WeaponSkills, ArmorSkill);
    let outcomes = fixture.record_outcomes(100);
    for bystanders in [0, 50] {
        restore(&mut fixture);
        (0..bystanders).for_each(|_| {
            _ = fixture
                .app
                .spawn((create_monster(), Regeneration::default()))
        });
        assert_eq!(fixture.record_outcomes(100), outcomes);
    }
}

#[test]
fn state_and_messages_round_trip_through_serde() {
    fn assert_round_trip<
        T: serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug,
    >(
        value: &T,
    ) {
        assert_eq!(
            &serde_json::from_str::<T>(&serde_json::to_string(value).unwrap()).unwrap(),
            value
        );
    }

    let mut fixture = RandomFightFixture::new(7).with_loadouts();
    fixture.app.insert_resource(TraceHits(true));
    (0..40).for_each(|_| assert_round_trip(&fixture.run_tick()));
    let attack = fixture.generate_attack();
    let RandomFightFixture {
        app,
        combatants: everyone,
        ..
    } = &mut fixture;
    assert_round_trip(&app.capture_attack(attack));
    assert_round_trip(app.world().resource::<Timeline>());
    assert_round_trip(app.world().resource::<CombatRules>());
    for &entity in &*everyone {
        let entity = app.world().entity(entity);
        assert_round_trip(&(
            entity.get::<Statuses>().cloned(),
            entity.get::<Bonuses>().cloned(),
            entity.get::<Dice>().cloned(),
        ));
        assert_round_trip(&(
            entity.get::<Experience>().cloned(),
            entity.get::<Contributions>().cloned(),
            entity.get::<Charge>().cloned(),
        ));
    }
}
