//! The plugin under different loads. Each tick sends attacks, updates the app and reads outcomes.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use bevy_fray::{
    combat::*,
    rules::{
        Attributes, Symbol,
        elite::{Delivery, WeaponFamily},
        mu::PvpDefense,
    },
    stats::Modifier,
};

use super::{
    HITS_PER_TICK, RING_WEARER_COUNT, Tick, Totals,
    fighter::{POOL_SIZE, SKILL, State, Stats, generate_pairs},
};

pub fn build_rolled_hits(combatants: usize, hits: usize) -> Tick {
    let (app, entities) = spawn_players(combatants, || ());
    build_random_attacks(app, &entities, hits)
}

pub fn build_sword_hits(with_bonuses: bool) -> Tick {
    let (app, entities) = if with_bonuses {
        spawn_players(100, || (create_sword_bundle(), create_six_bonuses()))
    } else {
        spawn_players(100, create_sword_bundle)
    };
    build_random_attacks(app, &entities, HITS_PER_TICK)
}

/// Builds a workload of curve hits between random pairs of sword-wielding players and mobs.
pub fn build_curve_hits(with_bonuses: bool) -> Tick {
    let mut app = create_app();
    let world = app.world_mut();
    world.resource_mut::<CombatRules>().elite.throttle = false;
    let spawn = |index: u32| {
        let mut entity = world.spawn((
            Health::new(POOL_SIZE),
            create_sword_bundle(),
            GearScore::new(50.0),
        ));
        if index.is_multiple_of(2) {
            entity.insert(Combatant::PLAYER);
        } else {
            entity.insert(EliteLevel(45 + index / 10));
        }
        if with_bonuses {
            entity.insert(create_six_bonuses());
        }
        entity.id()
    };
    let entities: Vec<_> = (0..100).map(spawn).collect();
    let mut pairs = generate_pairs(&entities);
    build_tick(app, move |world| {
        let attack = |(attacker, target)| Attack::curve(attacker, target, Delivery::Melee);
        world.write_message_batch(pairs.by_ref().take(HITS_PER_TICK).map(attack));
    })
}

pub fn build_status_hits() -> Tick {
    use Stat::*;
    let (mut app, entities) = spawn_players(100, || ());
    let stats = [
        Damage,
        CriticalBonus,
        DamageDealt,
        CriticalChance,
        ExcellentChance,
        AttackRate,
        Defense,
        DefenseShare,
        BlockChance,
        DamageTaken,
        DamageReduction,
        MaxHealthShare,
        AttackSpeed,
        MoveSpeed,
        PhysicalWeakness,
        DoubleChance,
    ];
    apply_buffs(app.world_mut(), &entities, &stats.map(|stat| (stat, 0.05)));
    build_random_attacks(app, &entities, HITS_PER_TICK)
}

/// Builds 512 duels. As in the simulator, each skips to its next event; half the hits are
/// reflections.
pub fn build_duels() -> Tick {
    #[derive(Component)]
    struct Duel([(Entity, f64); 2]);

    fn advance_duels(
        mut duels: Query<(&mut Fight, &mut Duel)>,
        mut attacks: MessageWriter<Attack>,
    ) {
        for (mut fight, mut duel) in &mut duels {
            let [(a, a_ready), (b, b_ready)] = &mut duel.0;
            let now = a_ready
                .min(*b_ready)
                .min(fight.timeline.next_due().unwrap_or(f64::MAX));
            fight.timeline.now = now;
            for (attacker, target, ready, interval) in
                [(*a, *b, a_ready, 0.47), (*b, *a, b_ready, 0.59)]
            {
                if *ready <= now {
                    *ready += interval;
                    attacks.write(Attack::skill(attacker, target, SKILL));
                }
            }
        }
    }

    let mut app = create_app();
    app.add_systems(Update, advance_duels.before(CombatSystems::Prepare));
    let world = app.world_mut();
    let mut rules = CombatRules::default();
    rules.mu.pvp_defense = PvpDefense::Proportional;
    let rules = Arc::new(rules);
    for index in 0..512 {
        let fight = world
            .spawn((Fight::new(rules.clone(), index as u64), ManualClock))
            .id();
        let sides = [2 * index, 2 * index + 1].map(|index| {
            let Stats {
                level,
                rates,
                chances,
                offense,
                defense,
                ..
            } = Stats::new(index);
            let stats = (level, rates, chances, offense, defense, State::new(index));
            let class = (
                Adjustments {
                    to_players: 0.4,
                    ..default()
                },
                DamageReflection(0.05),
            );
            let upkeep = (Regeneration::default(), Statuses::default());
            world
                .spawn((Combatant::PLAYER.in_fight(fight), stats, class, upkeep))
                .id()
        });
        apply_buffs(
            world,
            &sides,
            &[(Stat::Damage, 100.0), (Stat::Defense, 100.0)],
        );
        let start = Dice::seeded(index as u64).roll_uniform();
        world
            .entity_mut(fight)
            .insert(Duel([(sides[0], start), (sides[1], 1.0 - start)]));
    }
    build_tick(app, |_| {})
}

pub fn build_idle_crowd(regenerating: bool) -> Tick {
    let (app, _) = if regenerating {
        spawn_players(100_000, Regeneration::default)
    } else {
        spawn_players(100_000, || ())
    };
    build_tick(app, |_| {})
}

/// Builds a tick without attacks among `count` combatants that have statuses, gear and triggers.
pub fn build_idle_equipped_crowd(count: usize) -> Tick {
    let create_extras = || {
        (
            Equipped::from_iter([create_ring()]),
            create_six_bonuses(),
            Regeneration::default(),
        )
    };
    let (mut app, entities) = spawn_players(count, create_extras);
    apply_buffs(app.world_mut(), &entities, &[(Stat::Damage, 10.0)]);
    // The first ticks apply the buffs and see their changes.
    (0..3).for_each(|_| app.update());
    build_tick(app, |_| {})
}

/// Builds a workload that equips and removes a ring of three modifiers on each of 100 combatants.
pub fn build_ring_swaps() -> Tick {
    let (mut app, entities) = spawn_players(RING_WEARER_COUNT, Equipped::default);
    app.update();
    let (ring, slot) = (Arc::new(create_ring()), Symbol::new("finger"));
    Box::new(move || {
        for &entity in &entities {
            app.world_mut()
                .entity_mut(entity)
                .equip(ring.clone())
                .unequip(slot);
        }
        Totals::default()
    })
}

fn create_ring() -> Gear {
    Gear::new("Ring", "finger")
        .with_modifier(Modifier::add(Stat::MinDamage, 20.0))
        .with_modifier(Modifier::add(Stat::MaxDamage, 30.0))
        .with_modifier(Modifier::add(Stat::CriticalChance, 0.125))
}

/// Builds a workload that applies `count` different statuses to one target, hits it, and lets them end.
pub fn build_status_pile(count: usize) -> Tick {
    let (mut app, entities) = spawn_players(2, || ());
    let (source, target) = (entities[0], entities[1]);
    let create_message = |index: usize| {
        let status = Status {
            name: format!("Status {index}").into(),
            seconds: 0.05.into(),
            boosts: [(Stat::DamageTaken, (index as f64 * 1e-6).into())].into(),
            ..default()
        };
        let status = status.cast(source, &Attributes::default(), 0.0, true);
        ApplyStatus { target, status }
    };
    let messages: Vec<_> = (0..count).map(create_message).collect();
    Box::new(move || {
        app.world_mut()
            .write_message_batch(messages.iter().cloned());
        for _ in 0..5 {
            app.world_mut()
                .write_message(Attack::skill(source, target, SKILL));
            app.update();
        }
        assert!(
            app.world()
                .get::<Statuses>(target)
                .is_some_and(Statuses::is_empty)
        );
        Totals::default()
    })
}

pub fn build_empty_app() -> Tick {
    let mut app = App::new();
    Box::new(move || {
        app.update();
        Totals::default()
    })
}

fn create_app() -> App {
    let mut time = Time::<()>::default();
    time.advance_by(Duration::from_secs(1) / 64);
    let mut app = App::new();
    app.insert_resource(time)
        .insert_resource(Timeline::seeded(0))
        .add_plugins(CombatPlugin::new(Update));
    app
}

fn spawn_players<B: Bundle>(count: usize, extra: impl Fn() -> B) -> (App, Vec<Entity>) {
    let mut app = create_app();
    let spawn = |index| {
        let player = (
            Combatant::PLAYER,
            Stats::new(index),
            State::new(index),
            extra(),
        );
        app.world_mut().spawn(player).id()
    };
    let entities = (0..count).map(spawn).collect();
    (app, entities)
}

fn build_random_attacks(app: App, entities: &[Entity], hits: usize) -> Tick {
    let mut pairs = generate_pairs(entities);
    build_tick(app, move |world| {
        let attack = |(attacker, target)| Attack::skill(attacker, target, SKILL);
        world.write_message_batch(pairs.by_ref().take(hits).map(attack));
    })
}

fn build_tick(mut app: App, mut send: impl FnMut(&mut World) + 'static) -> Tick {
    Box::new(move || {
        send(app.world_mut());
        app.update();
        let outcomes = app.world().resource::<Messages<HitResolved>>();
        outcomes
            .iter_current_update_messages()
            .map(|hit| hit.damage)
            .collect()
    })
}

fn apply_buffs(world: &mut World, entities: &[Entity], boosts: &[(Stat, f64)]) {
    for &(stat, amount) in boosts {
        let status = Status {
            name: format!("{stat:?}").into(),
            seconds: 1e9.into(),
            boosts: [(stat, amount.into())].into(),
            ..default()
        };
        world.write_message_batch(entities.iter().map(|&target| ApplyStatus {
            target,
            status: status.cast(target, &Attributes::default(), 0.0, true),
        }));
    }
}

fn create_sword_bundle() -> impl Bundle {
    (
        Weapon::elite(WeaponFamily::Sword, 50),
        WeaponSkills::all(50),
        ArmorSkill(50),
    )
}

/// Creates three offensive and three defensive bonuses, which cover four activation rules.
fn create_six_bonuses() -> Bonuses {
    let bonuses = [
        r#"(skill: Swords, effects: [Damage("(10 + 0.2L)%")])"#,
        r#"(skill: Swords, kind: Proc((chance: 0.12)), effects: [Damage("(34 + 0.8L)%")])"#,
        r#"(skill: Swords, kind: Conditional, when: [TargetAtLeast(0.5)], effects: [Damage("(50 + L)%")])"#,
        r#"(skill: Armor, on: Hurt, effects: [Reduce("20%")])"#,
        r#"(skill: Armor, on: Hurt, kind: Proc((chance: 0.2, at_most: 0.2)), effects: [Negate])"#,
        r#"(skill: Armor, on: Hurt, kind: Stacking((max: 5, seconds: 10)), effects: [Reduce("8%")])"#,
    ];
    let ron =
        ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    let mut active = Bonuses::default();
    for text in bonuses {
        let bonus = Bonus {
            name: text.into(),
            ..ron.from_str(text).unwrap()
        };
        active.activate(bonus, 50).unwrap();
    }
    active
}
