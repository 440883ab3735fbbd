//! The 3D scene tracks the encounter, and leaks no entities or meshes.

use bevy::{mesh::MeshTag, prelude::*};
use bevy_fray::{
    arena::{Origin, StartFight, scene::ArenaCamera},
    content::{Level, rule_data},
    encounter::{EncounterCommand, EncounterState, Scenario},
    numbers::NumberAnchor,
};

use crate::game::Game;

const LONE_DUMMY: &str = r#"(waves: [(spawns: [(who: "dummy", at: (0, -4))])])"#;

fn start_autopilot(game: &mut Game, level: &str) {
    let fight = StartFight::new(
        Level::from_ron(level).unwrap(),
        Origin::Embedded("test".into()),
    );
    game.app.world_mut().write_message(StartFight {
        seed: Some(1),
        ..fight.with_autopilot()
    });
    game.run_frames(4);
}

fn get_encounter_mut(game: &mut Game) -> Mut<'_, EncounterState> {
    let world = game.app.world_mut();
    world
        .query::<&mut EncounterState>()
        .single_mut(world)
        .unwrap()
}

/// Returns the number of figure parts, and the number of distinct meshes that they use.
fn count_parts(game: &mut Game) -> (usize, usize) {
    let world = game.app.world_mut();
    let mut parts = world.query_filtered::<&Mesh3d, With<MeshTag>>();
    let meshes: Vec<_> = parts.iter(world).map(|mesh| mesh.id()).collect();
    (
        meshes.len(),
        meshes
            .iter()
            .collect::<std::collections::HashSet<_>>()
            .len(),
    )
}

#[test]
fn hero_is_interpolated_between_ticks_and_stays_in_view() {
    let mut game = Game::new();
    start_autopilot(
        &mut game,
        r#"(arena: (half_size: (40, 40)), start: (30, 30), waves: [(spawns: [(who: "dummy", at: (-30, -30))])])"#,
    );
    game.set_frame_rate(144);
    let mut last = Vec3::NAN;
    game.run_frames(60);
    for _ in 0..200 {
        game.run_frames(1);
        let hero = get_encounter_mut(&mut game).get_hero().unwrap().clone();
        let world = game.app.world_mut();
        let feet = world.get::<Transform>(hero.entity).unwrap().translation;
        let stride = Rect::from_corners(hero.previous.as_vec2(), hero.position.as_vec2());
        assert!(stride.inflate(1e-4).contains(feet.xz()));
        assert_ne!(feet, last, "it moves in every frame, not only on ticks");
        last = feet;
        let mut cameras = world.query_filtered::<&Transform, With<ArenaCamera>>();
        let camera = cameras.single(world).unwrap();
        assert!((feet - camera.translation).angle_between(*camera.forward()) < 0.2);
    }
}

#[test]
fn fighters_share_meshes_and_despawn_with_fight() {
    let mut game = Game::new();
    start_autopilot(&mut game, LONE_DUMMY);
    let alone = count_parts(&mut game);
    start_autopilot(&mut game, &LONE_DUMMY.replace("at:", "count: 40, at:"));
    let crowd = count_parts(&mut game);
    assert!(crowd.0 >= alone.0 + 39);
    assert_eq!(crowd.1, alone.1);
    start_autopilot(&mut game, LONE_DUMMY);
    assert_eq!(count_parts(&mut game), alone);
}

#[test]
fn reload_updates_figure_in_place() {
    // In front of the hero, since an anchor is lowered where it would leave the top of the view.
    const LEVEL: &str = r#"(start: (0, 0), waves: [(spawns: [(who: "dummy", at: (0, 4))])])"#;
    let mut game = Game::new();
    start_autopilot(&mut game, LEVEL);
    let dummy = get_encounter_mut(&mut game).fighters()[1].entity;
    let height = |game: &Game| {
        game.app
            .world()
            .get::<NumberAnchor>(dummy)
            .unwrap()
            .offset
            .y
    };
    let (before, parts_before) = (height(&game), count_parts(&mut game));
    let giant = LEVEL.replace(
        r#""dummy""#,
        r#"(like: "dummy", model: (like: "dummy", scale: 3))"#,
    );
    get_encounter_mut(&mut game).queue_command(EncounterCommand::Reload(Scenario::new(
        Level::from_ron(&giant).unwrap(),
    )));
    game.run_frames(4);
    // The dummy is 29 voxels tall at scale 1.
    assert!((height(&game) - before - 2.0 * 29.0 / 16.0).abs() < 1e-4);
    assert_eq!(count_parts(&mut game), parts_before);
}

#[test]
fn endless_waves_leak_no_entities_or_meshes() {
    let mut game = Game::new();
    start_autopilot(
        &mut game,
        r#"(hero: (like: "adventurer", level: 40, immortal: true), endless: (levels: 0, count: 0),
        waves: [(pause: 0, spawns: [(who: (like: "rat", level: 1), count: 4, at: (0, 0))])])"#,
    );
    game.set_frame_rate(8);
    let mut peaks = || {
        let counts = (0..240).map(|_| {
            game.run_frames(1);
            uvec2(
                game.app.world().entities().count_spawned(),
                game.get_resource::<Assets<Mesh>>().len() as u32,
            )
        });
        counts.fold(UVec2::ZERO, UVec2::max)
    };
    let (early, late) = (peaks(), peaks());
    assert!(get_encounter_mut(&mut game).wave_count() > 10);
    // Allow one extra wave, because the overlap of a wave with the previous wave's corpses varies.
    assert!(
        late.x <= early.x + 40 && late.y == early.y,
        "{early} grew to {late}"
    );
}

#[test]
fn every_model_and_theme_has_finite_geometry() {
    let mut game = Game::new();
    let odd = r#"(body: Spider, scale: 0.1, wings: Webbed, outfit: [Robe, Cape], proportions: (torso: (0.5, 64, 0.5), leg: (64, 0.5, 0.5), neck: -16))"#;
    let models = rule_data()
        .names("models")
        .into_iter()
        .map(|name| format!("{name:?}"));
    let spawns: String = models
        .chain([odd.into()])
        .map(|model| format!("(who: (model: {model}), at: (0, 0)),"))
        .collect();
    let sizes = [(4, 4), (500, 4), (14, 11), (500, 500)].into_iter().cycle();
    for (theme, size) in rule_data().names("themes").into_iter().zip(sizes) {
        start_autopilot(
            &mut game,
            &format!(
                "(arena: (theme: {theme:?}, half_size: {size:?}), start: (0, 2), waves: [(spawns: [{spawns}])])"
            ),
        );
        game.run_frames(10);
        let world = game.app.world_mut();
        assert!(
            world
                .query::<&Transform>()
                .iter(world)
                .all(Transform::is_finite)
        );
        for (_, mesh) in game.get_resource::<Assets<Mesh>>().iter() {
            let positions = mesh
                .attribute(Mesh::ATTRIBUTE_POSITION)
                .and_then(|values| values.as_float3());
            assert!(
                positions
                    .unwrap()
                    .as_flattened()
                    .iter()
                    .all(|x| x.is_finite()),
                "{theme}"
            );
            assert!(mesh.count_vertices() < 500_000, "{theme} at {size:?}");
        }
    }
}

#[test]
fn manual_example_loads() {
    let example = include_str!("../../docs/look.md")
        .split("```")
        .nth(1)
        .unwrap();
    let level = Level::from_ron(example.strip_prefix("ron").unwrap()).unwrap();
    assert_eq!(level.waves[0].spawns[0].who.model.scale, 1.8);
}
