//! The same hit with its stats in bevy_gauge.
//!
//! One system resolves the whole hit. It reads cached values by interned id, and only those that
//! this kind of hit needs.

use std::borrow::Borrow;

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_fray::{combat::*, rules::mu::*};
use bevy_gauge::{
    attribute_id::{AttributeId, Interner},
    prelude::{Attributes, AttributesMut, AttributesPlugin, ModifierSet},
};

use workloads::{
    RING_WEARER_COUNT, Tick, Totals,
    baseline::{StatSource, resolve_hit},
    fighter::{POOL_SIZE, SKILL, State, Stats, generate_pairs},
};

/// Declares each attribute's id, and where its value comes from.
macro_rules! attributes {
    ($stats:ident => $($name:ident: $value:expr,)+) => {
        #[derive(Resource)]
        struct Ids { $($name: AttributeId,)+ }

        impl Ids {
            fn intern_names() -> Self {
                Self { $($name: Interner::global().get_or_intern(stringify!($name)),)+ }
            }
        }

        fn store_stats(attributes: &mut AttributesMut, entity: Entity, $stats: &Stats) {
            $(attributes.flat_attribute(entity, stringify!($name), $value as f32);)+
        }
    };
}

attributes! { stats =>
    attack_rate: stats.rates.attack_pvp,
    defense_rate: stats.rates.defense_pvp,
    level: stats.level.get_total(),
    critical: stats.chances.critical,
    excellent: stats.chances.excellent,
    ignore_defense: stats.chances.ignore_defense,
    double: stats.chances.double,
    min_damage: stats.offense.physical[0],
    max_damage: stats.offense.physical[1],
    critical_bonus: stats.offense.critical_bonus,
    excellent_bonus: stats.offense.excellent_bonus,
    two_weapons: u8::from(stats.offense.two_weapons),
    two_handed_increase: stats.offense.two_handed_increase,
    greater_damage: stats.offense.greater_damage,
    weakness: stats.offense.weakness,
    weapon_mastery: stats.offense.weapon_mastery,
    damage_multiplier: stats.offense.damage_multiplier,
    skill_multiplier: stats.offense.skill_multiplier,
    final_bonus: stats.offense.final_bonus,
    pvp_bonus: stats.offense.pvp_bonus,
    defense: stats.defense.pvp,
    defense_multiplier: stats.defense.multiplier,
    impenetrable: stats.defense.impenetrable,
    armor_decrease: stats.defense.armor_decrease,
    damage_taken: stats.defense.damage_taken,
    barrier: stats.barrier.reduction,
    barrier_cost: stats.barrier.mana_cost,
    full_block: stats.block.full,
    parry: stats.block.parry,
    partial_block: stats.block.partial,
    shield_defense: stats.block.shield_defense,
    share_decrease: stats.piercing.share_decrease,
    bypass_chance: stats.piercing.bypass_chance,
    health: POOL_SIZE,
    shield: POOL_SIZE,
    mana: POOL_SIZE,
}

struct GaugeStats<'a> {
    values: &'a Attributes,
    ids: &'a Ids,
}

impl GaugeStats<'_> {
    fn get(&self, id: AttributeId) -> f64 {
        self.values.get(id).into()
    }
}

impl StatSource for GaugeStats<'_> {
    fn get_attack_rate(&self) -> f64 {
        self.get(self.ids.attack_rate)
    }

    fn get_defense_rate(&self) -> f64 {
        self.get(self.ids.defense_rate)
    }

    fn get_level(&self) -> u32 {
        self.get(self.ids.level) as u32
    }

    fn get_chances(&self) -> Chances {
        Chances {
            critical: self.get(self.ids.critical),
            excellent: self.get(self.ids.excellent),
            ignore_defense: self.get(self.ids.ignore_defense),
            double: self.get(self.ids.double),
        }
    }

    fn get_offense(&self) -> impl Borrow<Offense> {
        Offense {
            critical_bonus: self.get(self.ids.critical_bonus),
            excellent_bonus: self.get(self.ids.excellent_bonus),
            two_weapons: self.get(self.ids.two_weapons) > 0.0,
            two_handed_increase: self.get(self.ids.two_handed_increase),
            greater_damage: self.get(self.ids.greater_damage),
            weakness: self.get(self.ids.weakness),
            weapon_mastery: self.get(self.ids.weapon_mastery),
            damage_multiplier: self.get(self.ids.damage_multiplier),
            skill_multiplier: self.get(self.ids.skill_multiplier),
            final_bonus: self.get(self.ids.final_bonus),
            pvp_bonus: self.get(self.ids.pvp_bonus),
            ..Offense::physical(self.get(self.ids.min_damage), self.get(self.ids.max_damage))
        }
    }

    fn get_defense(&self) -> impl Borrow<Defense> {
        Defense {
            multiplier: self.get(self.ids.defense_multiplier),
            impenetrable: self.get(self.ids.impenetrable),
            armor_decrease: self.get(self.ids.armor_decrease),
            damage_taken: self.get(self.ids.damage_taken),
            ..Defense::new(self.get(self.ids.defense))
        }
    }

    fn get_barrier(&self) -> SoulBarrier {
        SoulBarrier {
            reduction: self.get(self.ids.barrier),
            mana_cost: self.get(self.ids.barrier_cost),
        }
    }

    fn get_block(&self) -> Block {
        Block {
            full: self.get(self.ids.full_block),
            parry: self.get(self.ids.parry),
            partial: self.get(self.ids.partial_block),
            shield_defense: self.get(self.ids.shield_defense),
        }
    }

    fn get_piercing(&self) -> ShieldPiercing {
        ShieldPiercing {
            share_decrease: self.get(self.ids.share_decrease),
            bypass_chance: self.get(self.ids.bypass_chance),
        }
    }
}

/// bevy_fray's types are not components of gauge's Bevy, so these two wrap them.
#[derive(Component)]
struct AttackDice(Dice);

#[derive(Component)]
struct Pools(Health, ShieldDamage, Mana);

#[derive(Message)]
struct Request(Entity, Entity, MuSkill);

#[derive(Message)]
struct Response(Split);

/// Health, SD and mana are attributes too, as in gauge's own damage example.
fn resolve_with_gauge_pools(
    mut requests: MessageReader<Request>,
    mut attributes: AttributesMut,
    mut dice: Query<&mut AttackDice>,
    ids: Res<Ids>,
    mut responses: MessageWriter<Response>,
) {
    let (ids, rules) = (&*ids, MuRules::default());
    for &Request(attacker, target, skill) in requests.read() {
        let get_stats = |entity| GaugeStats {
            values: attributes.get_attributes(entity).unwrap(),
            ids,
        };
        let (attacking, defending) = (get_stats(attacker), get_stats(target));
        let before = [ids.health, ids.shield, ids.mana].map(|id| defending.get(id));
        let (mut health, mut shield) = (Health::new(before[0]), ShieldDamage::new(before[1]));
        let mut mana = Mana(Pool::full(before[2]));
        responses.write(Response(resolve_hit(
            (&attacking, dice.get_mut(attacker).unwrap().0.split()),
            (&defending, &mut health, &mut shield, &mut mana),
            &skill,
            &rules,
        )));
        let after = [
            ("health", health.current),
            ("shield", shield.current),
            ("mana", mana.current),
        ];
        for ((name, now), before) in after.into_iter().zip(before) {
            if now != before {
                attributes.set_base(target, name, now as f32);
            }
        }
    }
}

/// Health, SD and mana stay in plain components, so gauge is never written to.
fn resolve_with_component_pools(
    mut requests: MessageReader<Request>,
    mut attackers: Query<(&Attributes, &mut AttackDice)>,
    mut targets: Query<(&Attributes, &mut Pools)>,
    ids: Res<Ids>,
    mut responses: MessageWriter<Response>,
) {
    let (ids, rules) = (&*ids, MuRules::default());
    for Request(attacker, target, skill) in requests.read() {
        let (values, mut dice) = attackers.get_mut(*attacker).unwrap();
        let attacker = (&GaugeStats { values, ids }, dice.0.split());
        let (values, pools) = targets.get_mut(*target).unwrap();
        let Pools(health, shield, mana) = pools.into_inner();
        let target = (&GaugeStats { values, ids }, health, shield, mana);
        responses.write(Response(resolve_hit(attacker, target, skill, &rules)));
    }
}

pub fn build_with_gauge_pools(combatants: usize, hits: usize) -> Tick {
    build_tick(resolve_with_gauge_pools, combatants, hits)
}

pub fn build_read_only(combatants: usize, hits: usize) -> Tick {
    build_tick(resolve_with_component_pools, combatants, hits)
}

fn build_tick<M>(resolver: impl IntoSystem<(), (), M>, combatants: usize, hits: usize) -> Tick {
    let mut app = App::new();
    app.add_plugins(AttributesPlugin)
        .insert_resource(Ids::intern_names())
        .add_message::<Request>()
        .add_message::<Response>()
        .add_systems(Update, resolver);
    let world = app.world_mut();
    let entities = (0..combatants).map(|index| {
        let state = State::new(index);
        let pools = Pools(state.health, state.shield, state.mana);
        (Attributes::new(), AttackDice(state.dice), pools)
    });
    let entities: Vec<_> = world.spawn_batch(entities).collect();
    let mut pairs = generate_pairs(&entities);
    let store_all = move |mut attributes: AttributesMut| {
        for (index, &entity) in entities.iter().enumerate() {
            store_stats(&mut attributes, entity, &Stats::new(index));
        }
    };
    world.run_system_once(store_all).unwrap();

    Box::new(move || {
        let requests = pairs.by_ref().take(hits);
        app.world_mut().write_message_batch(
            requests.map(|(attacker, target)| Request(attacker, target, SKILL)),
        );
        app.update();
        let responses = app.world().resource::<Messages<Response>>();
        responses
            .iter_current_update_messages()
            .map(|response| response.0)
            .collect()
    })
}

/// Builds the workload of `cases::build_ring_swaps`.
pub fn build_ring_swaps() -> Tick {
    let mut app = App::new();
    app.add_plugins(AttributesPlugin);
    let wearers = (0..RING_WEARER_COUNT).map(|_| Attributes::new());
    let entities: Vec<_> = app.world_mut().spawn_batch(wearers).collect();
    let mut state = bevy::ecs::system::SystemState::<AttributesMut>::new(app.world_mut());
    let mut attributes = state.get_mut(app.world_mut()).unwrap();
    for (index, &entity) in entities.iter().enumerate() {
        store_stats(&mut attributes, entity, &Stats::new(index));
    }
    let mut ring = ModifierSet::new();
    ring.add("min_damage", 20.0);
    ring.add("max_damage", 30.0);
    ring.add("critical", 0.125);
    Box::new(move || {
        let mut attributes = state.get_mut(app.world_mut()).unwrap();
        for &entity in &entities {
            ring.apply(entity, &mut attributes);
            ring.remove(entity, &mut attributes);
        }
        Totals::default()
    })
}
