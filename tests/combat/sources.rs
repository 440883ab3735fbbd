//! Properties of adding and removing sources of modifiers.

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};

use crate::{prelude::*, strategies::check_property};

const LUCK: Stat = Stat::named("luck");

/// An item or a status, with its modifiers.
#[derive(Clone, Debug)]
struct Source {
    is_status: bool,
    modifiers: Vec<Modifier>,
}

fn generate_sources() -> impl Strategy<Value = Vec<Source>> {
    use Stat::*;
    let stats = select(&[
        MaxHealth,
        MaxHealthShare,
        MaxMana,
        MaxSd,
        Defense,
        PhysicalDamage,
        DamageDealt,
        DamageReduction,
        Vitality,
        LUCK,
    ]);
    let modifier = (stats, 0..6, -1500..3000).prop_map(|(stat, kind, permille)| {
        let amount = f64::from(permille) / 1000.0;
        match kind {
            0 | 1 => Modifier::add(stat, amount * 33.3),
            2 => Modifier::add_share(stat, amount),
            3 => Modifier::multiply(stat, amount),
            4 => Modifier::add(
                stat,
                parse_amount(&format!("{amount} * luck + Vitality / 7")),
            ),
            _ => Modifier::add_share(stat, amount).with_condition(Condition::TargetBelow(2.0)),
        }
    });
    vec(
        (any::<bool>(), vec(modifier, 1..4)).prop_map(|(is_status, modifiers)| Source {
            is_status,
            modifiers,
        }),
        1..8,
    )
}

fn spawn_hero(app: &mut CombatTestApp) -> Entity {
    let pool = Pool {
        current: 33.1,
        max: 107.3,
    };
    let hero = app.spawn((
        Health(pool),
        Mana(pool),
        ShieldDamage {
            pool,
            share_increase: 0.0,
        },
        Defense::new(17.7),
        create_flat_offense(91.3),
    ));
    app.run_tick(0.0);
    hero
}

fn set_source(app: &mut CombatTestApp, hero: Entity, name: &str, source: &Source, is_active: bool) {
    let (modifiers, mut entity) = (source.modifiers.clone(), app.edit(hero));
    match (source.is_status, is_active) {
        (true, true) => entity.apply_status(
            &Status {
                name: name.into(),
                modifiers,
                ..default()
            },
            hero,
        ),
        (true, false) => entity.remove_status(name),
        (false, true) => entity.equip(Gear {
            modifiers,
            ..Gear::new(name, name)
        }),
        (false, false) => entity.unequip(name),
    };
}

/// Returns the bits of every pool, and of every stat both outside of and in a hit.
fn read_bits(app: &CombatTestApp, hero: Entity) -> Vec<u64> {
    let in_hit = Circumstances {
        opponent: Some(hero),
        ..default()
    };
    let stats = Stat::BUILT_IN.iter().chain(&[LUCK]).flat_map(|&stat| {
        [
            app.get_stat(hero, stat),
            app.get_stats().get_value_in(hero, stat, &in_hit),
        ]
    });
    let pools = [
        app.get::<Health>(hero).0,
        app.get::<Mana>(hero).0,
        app.get::<ShieldDamage>(hero).pool,
    ];
    stats
        .chain(pools.into_iter().flat_map(|pool| [pool.current, pool.max]))
        .map(f64::to_bits)
        .collect()
}

#[test]
fn removing_all_sources_restores_exact_values() {
    let steps = vec(any::<(Index, bool, bool)>(), 1..20);
    check_property(150, (generate_sources(), steps), |(sources, steps)| {
        let mut app = CombatTestApp::new();
        let hero = spawn_hero(&mut app);
        let expected = read_bits(&app, hero);
        for (index, is_active, runs_tick) in steps {
            let index = index.index(sources.len());
            set_source(
                &mut app,
                hero,
                &index.to_string(),
                &sources[index],
                is_active,
            );
            if runs_tick {
                app.run_tick(1.0);
            }
        }
        for (index, source) in sources.iter().enumerate() {
            set_source(&mut app, hero, &index.to_string(), source, false);
        }
        prop_assert_eq!(read_bits(&app, hero), expected);
        Ok(())
    });
}

#[test]
fn values_are_independent_of_source_order_and_names() {
    let orders = generate_sources()
        .prop_flat_map(|sources| (Just(sources.clone()), Just(sources).prop_shuffle()));
    check_property(150, orders, |(original, shuffled)| {
        let mut app = CombatTestApp::new();
        let [first, second] = [original, shuffled].map(|sources| {
            let hero = spawn_hero(&mut app);
            for (index, source) in sources.iter().enumerate() {
                set_source(&mut app, hero, &index.to_string(), source, true);
            }
            read_bits(&app, hero)
        });
        prop_assert_eq!(first, second);
        Ok(())
    });
}
