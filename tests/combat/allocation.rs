//! The pipeline does not allocate once its buffers have reached their capacity.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    time::Duration,
};

use bevy::ecs::schedule::SingleThreadedExecutor;

use crate::{prelude::*, random_fight::RandomFightFixture};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct CountingAllocator;

// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[test]
fn warm_pipeline_does_not_allocate() {
    let mut fixture = RandomFightFixture::new(1);
    for &entity in &fixture.combatants {
        // Nothing here applies a status on a hit, since that rebuilds the bearer's stats.
        let bonuses = activate_bonuses([
            Bonus {
                kind: BonusKind::Stacking(default()),
                ..create_bonus(Trigger::Hit, Effect::Damage(0.1.into()))
            },
            Bonus {
                kind: BonusKind::Proc(default()),
                ..create_bonus(Trigger::Hurt, Effect::Return(0.5.into()))
            },
            create_bonus(Trigger::Hit, Effect::Leech(0.1.into())),
            create_bonus(Trigger::Hit, Effect::AttackSpeed(0.5.into())),
        ]);
        let ring = create_ring(Modifier::resist(FIRE, 0.25))
            .with_modifier(Modifier::add(Stat::DamageDealt, 0.2).with_element(FIRE))
            .with_modifier(Modifier::add(
                Stat::Damage,
                parse_amount("target.health / 1000000"),
            ))
            .with_trigger(create_bonus(Trigger::Hurt, Effect::Reduce(0.1.into())));
        let mark = Status {
            seconds: 1e6.into(),
            ..create_status(Stat::DamageTaken, 0.1)
        };
        fixture
            .app
            .edit(entity)
            .insert((Health::new(1e12), bonuses))
            .equip(ring)
            .apply_status(&mark, entity);
    }
    fixture.app.edit_schedule(First, |schedule| {
        schedule.set_executor(SingleThreadedExecutor::new());
    });
    let mut allocations = |ticks, hits| {
        let before = ALLOCATIONS.get();
        for _ in 0..ticks {
            for _ in 0..hits {
                let attack = fixture.generate_attack().with_element(FIRE);
                fixture.app.send_message(attack);
            }
            let world = fixture.app.world_mut();
            world
                .resource_mut::<Time>()
                .advance_by(Duration::from_millis(125));
            world.run_schedule(Update);
            world.run_schedule(First);
            world.clear_trackers();
        }
        ALLOCATIONS.get() - before
    };
    assert!(allocations(40, 400) > 0);
    assert_eq!(allocations(200, 100), 0);
}
