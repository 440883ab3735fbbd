//! Snapshots of all state through postcard, for saves and rollback.

use proptest::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use crate::{prelude::*, random_fight::RandomFightFixture, strategies::check_property};

type Restore = Box<dyn Fn(&mut World)>;

fn save_component<T: Component + Serialize + DeserializeOwned>(
    world: &World,
    entity: Entity,
) -> Restore {
    let bytes = postcard::to_vec(&world.get::<T>(entity)).unwrap();
    Box::new(
        move |world| match postcard::from_bytes::<Option<T>>(&bytes).unwrap() {
            Some(saved) => _ = world.entity_mut(entity).insert(saved),
            None => _ = world.entity_mut(entity).remove::<T>(),
        },
    )
}

/// Returns a function that restores the current state in a fixture with the same entity IDs.
fn take_snapshot(fixture: &RandomFightFixture) -> impl Fn(&mut RandomFightFixture) + use<> {
    let (world, mut restores) = (fixture.app.world(), Vec::new());
    macro_rules! save {
        ($($component:ty),+) => {
            for &entity in &fixture.combatants {
                $(restores.push(save_component::<$component>(world, entity));)+
            }
        };
    }
    save!(
        Health,
        Mana,
        Ag,
        ShieldDamage,
        Absorption,
        Dice,
        Dead,
        Statuses
    );
    save!(
        Bonuses,
        Charge,
        RaisedShield,
        Regeneration,
        Contributions,
        Experience
    );
    save!(WeaponSkills, ArmorSkill, Traits, Equipped, Pools);
    let timeline = postcard::to_vec(world.resource::<Timeline>()).unwrap();
    let dice = fixture.dice.clone();
    move |fixture| {
        restores
            .iter()
            .for_each(|restore| restore(fixture.app.world_mut()));
        fixture
            .app
            .insert_resource(postcard::from_bytes::<Timeline>(&timeline).unwrap());
        fixture.dice = dice.clone();
    }
}

#[test]
fn snapshot_resumes_identically_in_new_world() {
    check_property(6, (any::<u64>(), 1..60_usize), |(seed, tick_count)| {
        let [mut original, mut copy] =
            [(); 2].map(|()| RandomFightFixture::new(seed).with_loadouts());
        original.record_outcomes(tick_count);
        take_snapshot(&original)(&mut copy);
        prop_assert_eq!(copy.record_outcomes(40), original.record_outcomes(40));
        Ok(())
    });
}

#[test]
fn rollback_replays_identically_with_extra_entities() {
    check_property(6, (any::<u64>(), 0..60_usize), |(seed, tick_count)| {
        let mut fixture = RandomFightFixture::new(seed).with_loadouts();
        fixture.record_outcomes(tick_count);
        let restore = take_snapshot(&fixture);
        let expected = fixture.record_outcomes(30);
        for extra_count in [0, 50] {
            fixture.app.edit(fixture.combatants[0]).unequip("finger");
            restore(&mut fixture);
            (0..extra_count).for_each(|_| _ = fixture.app.spawn(Defense::new(1.0)));
            prop_assert_eq!(&fixture.record_outcomes(30), &expected);
        }
        Ok(())
    });
}
