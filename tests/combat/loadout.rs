//! Traits, items and pools that use every part of the stat and trigger systems.

use crate::prelude::*;

#[derive(Bundle, Debug)]
pub struct Loadout {
    traits: Traits,
    equipped: Equipped,
    pools: Pools,
}

impl Loadout {
    /// Creates a loadout. `n` maps a typical maximum to a value.
    pub fn new(mut n: impl FnMut(f64) -> f64) -> Self {
        let [rage, roar] = ["rage", "roar"].map(Symbol::new);
        let one_enemy = Selector::Enemies(Filter {
            count: Some(1),
            ..default()
        });
        let burn = Status {
            name: "Burn".into(),
            seconds: n(4.0).into(),
            every: n(1.0),
            max_stacks: 2,
            periodic: Some(Periodic::Damage(n(20.0).into())),
            modifiers: vec![
                Modifier::add_share(Stat::MaxHealth, -n(0.3)),
                Modifier::add(Stat::Defense, parse_amount("-source.luck")),
            ],
            triggers: vec![Bonus {
                target: Some(Selector::Source),
                ..create_bonus(Trigger::Every(n(2.0)), Effect::Heal(n(0.1).into()))
            }],
            tags: vec!["curse".into()],
            element: Some(FIRE),
            ..default()
        };
        let traits = Traits {
            stats: [("luck".into(), n(20.0))].into(),
            modifiers: vec![
                Modifier::resist(FIRE, n(0.9)),
                Modifier::add(Stat::Damage, parse_amount("rage / 4 + luck")),
            ],
            triggers: vec![
                create_bonus(Trigger::Hurt, Effect::ChangePool(rage, n(90.0).into())),
                Bonus {
                    effects: vec![
                        Effect::ChangePool(rage, (-n(200.0)).into()),
                        Effect::Signal(roar),
                    ],
                    ..create_bonus(Trigger::PoolFull(rage), Effect::Win)
                },
                Bonus {
                    when: vec![Condition::Chance(n(1.0))],
                    ..create_bonus(Trigger::Signal(roar), Effect::Dispel("curse".into()))
                },
                Bonus {
                    target: Some(one_enemy),
                    after: n(1.0),
                    element: Some(FIRE),
                    ..create_bonus(Trigger::Every(n(3.0)), Effect::Deal(n(30.0).into()))
                },
                create_bonus(Trigger::After(n(9.0)), Effect::Count(roar, n(5.0).into())),
                create_bonus(
                    Trigger::HealthBelow(n(1.0)),
                    Effect::Count(roar, n(5.0).into()),
                ),
            ],
            tags: vec!["fighter".into()],
        };
        let set = SetBonus {
            modifiers: vec![
                Modifier::multiply(Stat::MaxHealth, 1.0 + n(1.0)),
                Modifier::add(Stat::named("max_rage"), n(30.0)),
            ],
            ..default()
        };
        let ring = create_ring(Modifier::add(Stat::DamageDealt, n(0.5)).with_element(FIRE))
            .with_modifier(Modifier::add_share(Stat::MaxSd, n(0.5)))
            .with_modifier(Modifier::add(
                Stat::Damage,
                parse_amount("count.roar + living.fighter"),
            ))
            .with_set(set.clone());
        let torch = Gear::new("Torch", "hand")
            .with_modifier(
                Modifier::multiply(Stat::DamageTaken, n(2.0))
                    .with_condition(Condition::OwnerBelow(n(1.0))),
            )
            .with_trigger(create_bonus(Trigger::Hit, Effect::Inflict(burn)))
            .with_set(set);
        let pool = ResourcePool {
            current: n(50.0),
            max: n(100.0),
            per_second: n(20.0) - 10.0,
            delay: n(1.0),
        };
        Self {
            traits,
            equipped: [ring, torch].into_iter().collect(),
            pools: Pools::default().with(rage, pool),
        }
    }
}
