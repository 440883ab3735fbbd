//! Reflection and thorns.

use crate::prelude::*;

fn create_thorns_player(level: u8) -> impl Bundle {
    let enchantments = Enchantments {
        thorns: level,
        ..default()
    };
    let armor = [Some(ArmorPiece {
        enchantments,
        ..default()
    }); 4];
    (create_player(), Equipment { armor, ..default() })
}

#[test]
fn reflection_is_delayed_hits_sd_and_does_not_recurse() {
    let mut app = CombatTestApp::new();
    let side = || {
        (
            create_player(),
            create_flat_offense(1019.0),
            DamageReflection(0.1),
            ShieldDamage::new(1e4),
            Defense::new(0.0),
        )
    };
    let hit = app.resolve_attack(side(), side(), Attack::rolled);
    assert_eq!(app.advance_time(0.45), []);
    let [back] = &app.advance_time(0.05)[..] else {
        panic!("expected exactly one retaliation")
    };
    assert_eq!((back.target, back.cause), (hit.attacker, Cause::Reflection));
    assert_eq!([back.damage.shield, back.damage.health], [90.0, 11.0]);
    assert_eq!(app.advance_time(2.0), []);
}

#[test]
fn killed_target_reflects_overkill() {
    let mut app = CombatTestApp::new();
    let victim = (Health::new(1.0), DamageReflection(0.5));
    let victim = app
        .resolve_attack(
            (create_monster(), create_flat_offense(1000.0)),
            victim,
            Attack::rolled,
        )
        .target;
    app.world_mut().despawn(victim);
    assert_eq!(app.advance_time(0.5)[0].damage.health, 500.0);
}

#[test]
fn pvp_item_reflection_scales_independently_of_class() {
    for (attacker, expected) in [(Combatant::PLAYER, 50.0), (Combatant::MONSTER, 250.0)] {
        let mut app = CombatTestApp::with_rules(|rules| {
            rules.mu.pvp_item_reflection = 0.2;
            rules.mu.reflection_hits_shield = false;
        });
        let attacker = (
            attacker,
            Health::new(1e4),
            create_flat_offense(1000.0),
            ShieldDamage::new(1e4),
        );
        let class = Adjustments {
            to_players: 7.0,
            to_monsters: 7.0,
            ..default()
        };
        app.resolve_attack(
            attacker,
            (create_player(), DamageReflection(0.25), class),
            Attack::rolled,
        );
        assert_eq!(app.advance_time(0.5)[0].damage.health, expected);
    }
}

#[test]
fn full_thorns_five_set_returns_sixteen_percent_of_base_damage() {
    let mut app = CombatTestApp::new();
    app.resolve_attack(create_mob(25), create_thorns_player(5), create_swing);
    let [back] = &app.advance_time(1.0)[..] else {
        panic!("expected exactly one retaliation")
    };
    assert_eq!((back.cause, back.damage.health), (Cause::Thorns, 3.73));
}

#[test]
fn thorns_requires_level_four_melee_hit_and_elite_enchantments() {
    for (level, enchantments, attack) in [
        (3, true, create_swing as fn(_, _) -> _),
        (5, true, create_arrow),
        (5, false, create_swing),
    ] {
        let mut app =
            CombatTestApp::with_rules(|rules| rules.elite.elite_enchantments = enchantments);
        app.resolve_attack(create_mob(25), create_thorns_player(level), attack);
        assert_eq!(app.advance_time(0.2), []);
    }
}
