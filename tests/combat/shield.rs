//! The split of damage among absorption, SD and health, and pool regeneration.

use crate::prelude::*;

fn compute_split(total: f64, shield: ShieldDamage, piercing: ShieldPiercing) -> [f64; 2] {
    let hit = CombatTestApp::new().resolve_attack(
        (create_player(), create_flat_offense(total), piercing),
        (create_player(), shield),
        Attack::rolled,
    );
    [hit.damage.shield, hit.damage.health]
}

#[test]
fn sd_absorbs_ninety_percent_and_total_is_conserved() {
    let ample = ShieldDamage::new(1e4);
    assert_eq!(compute_split(1000.0, ample, default()), [900.0, 100.0]);
    assert_eq!(compute_split(1.0, ample, default()), [0.0, 1.0]);
    assert_eq!(
        compute_split(1e5, ShieldDamage::new(1.0), default()),
        [1.0, 99_999.0]
    );
}

#[test]
fn sd_share_is_clamped_to_unit_interval() {
    let moved = |share_decrease, share_increase| {
        let shield = ShieldDamage {
            share_increase,
            ..ShieldDamage::new(1e4)
        };
        compute_split(
            1000.0,
            shield,
            ShieldPiercing {
                share_decrease,
                ..default()
            },
        )[0]
    };
    assert_eq!(
        [moved(0.4, 0.25), moved(0.0, 0.5), moved(1.0, 0.0)],
        [750.0, 1000.0, 0.0]
    );
    let bypass = ShieldPiercing {
        bypass_chance: 1.0,
        ..default()
    };
    assert_eq!(
        compute_split(1000.0, ShieldDamage::new(1e4), bypass),
        [0.0, 1000.0]
    );
}

#[test]
fn same_tick_hits_drain_absorption_before_sd() {
    let mut app = CombatTestApp::new();
    let attacker = app.spawn((create_monster(), create_flat_offense(100.0)));
    let target = app.spawn((create_player(), Absorption(150.0), ShieldDamage::new(100.0)));
    let hits = app.resolve_hits(vec![Attack::rolled(attacker, target); 3]);
    let parts = hits
        .iter()
        .map(|hit| [hit.damage.absorbed, hit.damage.shield, hit.damage.health]);
    assert_eq!(
        parts.collect::<Vec<_>>(),
        [[100.0, 0.0, 0.0], [50.0, 45.0, 5.0], [0.0, 55.0, 45.0]]
    );
    assert_eq!(app.get_health(target), 1e6 - 50.0);
}

#[test]
fn curve_hit_split_is_not_truncated() {
    let hit = CombatTestApp::new().resolve_attack(
        create_mob(25),
        (create_armored_player(25, 25.0), ShieldDamage::new(99.0)),
        create_swing,
    );
    assert_close(hit.damage.shield, 12.24);
    assert_close(hit.damage.health, 1.36);
}

#[test]
fn monsters_bypass_sd_when_enabled() {
    let mut app = CombatTestApp::with_rules(|rules| rules.mu.monsters_bypass_shield = true);
    let target = || (create_player(), ShieldDamage::new(1e4));
    assert_eq!(
        app.resolve_attack(
            (create_monster(), create_flat_offense(100.0)),
            target(),
            Attack::rolled
        )
        .damage
        .shield,
        0.0
    );
    assert_eq!(
        app.resolve_attack(
            (create_player(), create_flat_offense(100.0)),
            target(),
            Attack::rolled
        )
        .damage
        .shield,
        90.0
    );
}

#[test]
fn sd_regenerates_five_seconds_after_last_hit() {
    let mut app = CombatTestApp::new();
    let target = (
        create_player(),
        ShieldDamage::new(1000.0),
        Regeneration::default(),
    );
    let target = app
        .resolve_attack(
            (create_player(), create_flat_offense(1000.0)),
            target,
            Attack::rolled,
        )
        .target;
    app.advance_time(4.95);
    assert_eq!(app.get::<ShieldDamage>(target).current, 100.0);
    app.advance_time(1.0);
    assert_close(app.get::<ShieldDamage>(target).current, 200.0);
}

#[test]
fn mana_and_ag_regenerate_every_three_seconds_at_any_tick_length() {
    for (ticks, seconds) in [(1, 7.0), (140, 0.05)] {
        let mut app = CombatTestApp::new();
        app.run_tick(1000.0);
        let empty = |max| Pool { current: 0.0, max };
        let late = app.spawn((
            create_player(),
            Mana(empty(275.0)),
            Ag(empty(330.0)),
            Regeneration::default(),
        ));
        (0..ticks).for_each(|_| drop(app.run_tick(seconds)));
        assert_close(app.get::<Mana>(late).current, 2.0 * 10.0);
        assert_close(app.get::<Ag>(late).current, 2.0 * 12.0);
    }
}
