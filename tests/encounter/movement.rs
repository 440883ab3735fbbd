//! Movement, collision and crowd separation.

use bevy::math::DVec2;
use bevy_fray::encounter::*;

use crate::fight::{TestFight, aim_ability};

#[test]
fn coincident_positions_produce_finite_vectors() {
    let mut fight = TestFight::from_ron(
        r#"(start: (0, 0), hero: (like: "adventurer", immortal: true), waves: [(spawns: [(at: (0, 0), who: (like: "boss", abilities: [
            (range: 9, leap: 3, pace: Seconds(0.1), strikes: [
                (shape: Circle(3), knockback: 3), (shape: Projectile(homing: 90)), (shape: Cone(length: 3, degrees: 90), knockback: -9),
            ]),
        ]))])])"#,
    );
    for _ in 0..200 {
        fight.hold_input(aim_ability(0, 0.0, 0.0), 0.0);
        let encounter = fight.get_encounter();
        assert!(
            encounter
                .fighters()
                .iter()
                .all(|fighter| fighter.position.is_finite() && fighter.facing.is_normalized())
        );
        assert!(
            encounter
                .projectiles()
                .iter()
                .all(|shot| shot.position.is_finite() && shot.direction.is_normalized())
        );
    }
    assert!(!fight.list_hits(0).is_empty());
}

#[test]
fn walls_and_pillars_block_hero() {
    let mut fight = TestFight::from_ron(
        r#"(practice: true, start: (0, 0), arena: (half_size: (6, 6), pillars: [(at: (3, 0), radius: 1)]))"#,
    );
    fight.hold_input(
        Input {
            movement: DVec2::X * 50.0,
            ..Input::default()
        },
        2.0,
    );
    assert!(
        fight
            .get_fighter(0)
            .position
            .abs_diff_eq(DVec2::new(3.0 - 1.0 - 0.45, 0.0), 1e-6)
    );
    fight.hold_input(
        Input {
            movement: DVec2::NEG_X,
            ..Input::default()
        },
        3.0,
    );
    assert!(
        fight
            .get_fighter(0)
            .position
            .abs_diff_eq(DVec2::new(-6.0 + 0.45, 0.0), 1e-6)
    );
}

#[test]
fn enemy_navigates_around_pillar() {
    for who in ["zombie", "skeleton_archer"] {
        let mut fight = TestFight::from_ron(&format!(
            r#"(start: (0, 4), arena: (pillars: [(at: (0, 0), radius: 2)]), hero: "elite_player", waves: [(spawns: [(who: "{who}", at: (0, -4))])])"#
        ));
        fight.wait_seconds(8.0);
        assert!(!fight.list_hits(0).is_empty(), "{who}");
    }
}

#[test]
fn crowd_surrounds_hero_without_overlap() {
    let mut fight = TestFight::from_ron(
        r#"(start: (0, 0), hero: (like: "elite_player", immortal: true), waves: [(spawns: [(who: "zombie", count: 60, at: (0, -8))])])"#,
    );
    fight.wait_seconds(15.0);
    let (hero, crowd) = fight.get_encounter().fighters().split_first().unwrap();
    for side in [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y] {
        assert!(
            crowd
                .iter()
                .any(|zombie| zombie.position.distance(hero.position + side * 1.8) < 1.0),
            "nobody toward {side}"
        );
    }
    for (index, zombie) in crowd.iter().enumerate() {
        assert!(
            crowd[..index]
                .iter()
                .all(|other| other.position.distance(zombie.position) > 0.7)
        );
    }
}

#[test]
fn archer_maintains_range() {
    let mut fight = TestFight::from_ron(
        r#"(start: (0, 0), hero: (like: "elite_player", immortal: true), waves: [(spawns: [(who: "skeleton_archer", at: (0, -1.5))])])"#,
    );
    fight.wait_seconds(8.0);
    assert!((5.8..7.0).contains(&fight.get_fighter(1).position.length()));
}
