//! The count, placement and lifetime of floating numbers.

use std::time::Duration;

use bevy::{
    camera::{CameraProjection, RenderTargetInfo},
    prelude::*,
    time::TimeUpdateStrategy,
};
use bevy_fray::{combat::*, numbers::*};

/// Creates an app with no renderer and a 1280x720 camera, whose world units are logical pixels.
fn create_app(frames_per_second: u32) -> App {
    let mut app = App::new();
    let frame = Duration::from_secs(1) / frames_per_second;
    app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default()))
        .init_asset::<Image>()
        .add_plugins((CombatPlugin::default(), FloatingNumbersPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    app.world_mut().spawn(create_camera(0));
    app.update();
    app
}

fn create_camera(order: isize) -> Camera {
    let mut projection = OrthographicProjection::default_2d();
    projection.update(1280.0, 720.0);
    let mut camera = Camera { order, ..default() };
    camera.computed.clip_from_view = projection.get_clip_from_view();
    camera.computed.target_info = Some(RenderTargetInfo {
        physical_size: UVec2::new(2560, 1440),
        scale_factor: 2.0,
    });
    camera
}

fn show_number(app: &mut App, kind: NumberKind, amount: f64, x: f32) {
    let number = ShowNumber::new(kind, amount, Vec3::X * x);
    app.world_mut().write_message(number);
}

fn get_numbers(app: &App) -> Vec<FloatingNumber> {
    let numbers = app.world().resource::<FloatingNumbers>();
    numbers.iter().cloned().collect()
}

fn run_frames(app: &mut App, frames: u32) {
    (0..frames).for_each(|_| app.update());
}

#[test]
fn lifetime_is_independent_of_frame_rate() {
    for rate in [20, 60, 240] {
        let mut app = create_app(rate);
        show_number(&mut app, NumberKind::Normal, 5.0, 0.0);
        run_frames(&mut app, rate);
        assert_eq!(
            get_numbers(&app).len(),
            1,
            "after 1 s at {rate} frames a second"
        );
        run_frames(&mut app, rate / 4);
        assert_eq!(get_numbers(&app).len(), 0, "after 1.25 s at {rate}");
    }
}

#[test]
fn numbers_do_not_move_while_time_is_paused() {
    let mut app = create_app(60);
    show_number(&mut app, NumberKind::Normal, 5.0, 0.0);
    run_frames(&mut app, 10);
    let before = get_numbers(&app)[0].get_bounds();
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    run_frames(&mut app, 200);
    assert_eq!(get_numbers(&app)[0].get_bounds(), before);
}

#[test]
fn numbers_on_one_target_do_not_overlap() {
    let mut app = create_app(60);
    for amount in [111.0, 222.0, 333.0, 444.0, 555.0] {
        show_number(&mut app, NumberKind::Critical, amount, 0.0);
        run_frames(&mut app, 3);
    }
    let numbers = get_numbers(&app);
    assert_eq!(numbers.len(), 5);
    for (index, a) in numbers.iter().enumerate() {
        for b in &numbers[..index] {
            assert!(a.get_bounds().intersect(b.get_bounds()).is_empty());
        }
    }
}

#[test]
fn merging_by_kind_and_position_preserves_totals() {
    let mut app = create_app(60);
    for _ in 0..100 {
        show_number(&mut app, NumberKind::Normal, 3.0, -400.0);
        show_number(&mut app, NumberKind::Heal, 1.0, -400.0);
        show_number(&mut app, NumberKind::Normal, 7.0, 400.0);
    }
    app.update();
    let numbers = get_numbers(&app);
    let total = |kind, x| -> f64 {
        let here = numbers.iter().filter(|number| number.position.x == x);
        (here.filter(|number| number.kind == kind))
            .map(|number| number.amount)
            .sum()
    };
    assert!(numbers.len() <= 20, "{} numbers", numbers.len());
    assert_eq!(total(NumberKind::Normal, -400.0), 300.0);
    assert_eq!(total(NumberKind::Heal, -400.0), 100.0);
    assert_eq!(total(NumberKind::Normal, 400.0), 700.0);
    assert_eq!(numbers.iter().map(|number| number.hits).sum::<u32>(), 300);
}

#[test]
fn memory_is_bounded_at_500_hits_per_second() {
    let mut app = create_app(20);
    let footprint = |app: &App| {
        let images = app.world().resource::<Assets<Image>>().iter();
        let bytes = images.map(|(_, image)| image.data.as_ref().map_or(0, Vec::len));
        (bytes.sum::<usize>(), app.world().entities().len())
    };
    let before = footprint(&app);
    assert!(before.0 > 0);
    for hit in 0..30_000_usize {
        let x = (hit * 37 % 1000) as f32 - 500.0;
        show_number(
            &mut app,
            NumberKind::ALL[hit % NumberKind::ALL.len()],
            hit as f64 * 1.7,
            x,
        );
        if hit % 25 == 24 {
            app.update();
            // Without merging, 550 would be alive.
            assert!(get_numbers(&app).len() < 250);
        }
    }
    assert_eq!(footprint(&app), before);
    run_frames(&mut app, 25);
    assert!(get_numbers(&app).is_empty());
}

#[test]
fn oldest_numbers_are_evicted_at_capacity() {
    let mut app = create_app(60);
    app.insert_resource(NumberSettings {
        capacity: 3,
        merge: false,
        ..default()
    });
    (1..=50).for_each(|amount| show_number(&mut app, NumberKind::Normal, amount.into(), 0.0));
    app.update();
    let amounts: Vec<f64> = get_numbers(&app)
        .iter()
        .map(|number| number.amount)
        .collect();
    assert_eq!(amounts, [48.0, 49.0, 50.0]);
}

#[test]
fn invalid_and_offscreen_numbers_are_dropped() {
    let mut app = create_app(60);
    for amount in [f64::NAN, f64::INFINITY, -1.0] {
        show_number(&mut app, NumberKind::Normal, amount, 0.0);
    }
    for x in [f32::NAN, 5000.0] {
        show_number(&mut app, NumberKind::Normal, 1.0, x);
    }
    app.update();
    assert!(get_numbers(&app).is_empty());
}

#[test]
fn second_camera_shows_numbers_only_when_marked() {
    let mut app = create_app(60);
    let far_away = Transform::from_xyz(5000.0, 0.0, 0.0);
    let second = app.world_mut().spawn((create_camera(1), far_away)).id();
    show_number(&mut app, NumberKind::Normal, 1.0, 5000.0);
    app.update();
    assert!(get_numbers(&app).is_empty());
    app.world_mut().entity_mut(second).insert(NumbersCamera);
    show_number(&mut app, NumberKind::Normal, 1.0, 5000.0);
    app.update();
    assert_eq!(get_numbers(&app).len(), 1);
}

/// Spawns an attacker that always rolls 100, and a target with `components`.
fn spawn_combatants(app: &mut App, components: impl Bundle) -> (Entity, Entity) {
    let world = app.world_mut();
    let attacker = (Health::new(1000.0), Offense::physical(100.0, 100.0));
    let attacker = world.spawn((attacker, Transform::default())).id();
    let target = (Health::new(1000.0), Transform::default());
    let target = world.spawn(target).insert(components).id();
    app.update();
    (attacker, target)
}

fn get_kinds_and_amounts(app: &App) -> Vec<(NumberKind, f64)> {
    let numbers = get_numbers(app).into_iter();
    numbers.map(|number| (number.kind, number.amount)).collect()
}

#[test]
fn attack_shows_one_number_at_any_frame_rate() {
    for rate in [20, 60, 240] {
        let mut app = create_app(rate);
        let components = (
            Transform::from_xyz(30.0, 5.0, 0.0),
            NumberAnchor::above(40.0),
        );
        let (attacker, target) = spawn_combatants(&mut app, components);
        (app.world_mut()).write_message(Attack::rolled(attacker, target));
        run_frames(&mut app, rate / 2);
        assert_eq!(get_kinds_and_amounts(&app), [(NumberKind::Normal, 100.0)]);
        assert_eq!(get_numbers(&app)[0].position, Vec3::new(30.0, 45.0, 0.0));
    }
}

#[test]
fn hit_outcome_selects_number_kind() {
    use NumberKind::{Critical, Double, Excellent, IgnoredDefense, Normal, Reflected, Shield};

    fn resolve_attack(
        target: impl Bundle,
        set_chances: fn(&mut Chances),
    ) -> Vec<(NumberKind, f64)> {
        let mut app = create_app(20);
        let (attacker, target) = spawn_combatants(&mut app, target);
        let mut chances = Chances::default();
        set_chances(&mut chances);
        app.world_mut().entity_mut(attacker).insert(chances);
        (app.world_mut()).write_message(Attack::rolled(attacker, target));
        run_frames(&mut app, 15);
        get_kinds_and_amounts(&app)
    }
    assert_eq!(
        resolve_attack((), |c| c.critical = 1.0),
        [(Critical, 100.0)]
    );
    assert_eq!(
        resolve_attack((), |c| c.excellent = 1.0),
        [(Excellent, 120.0)]
    );
    assert_eq!(resolve_attack((), |c| c.double = 1.0), [(Double, 200.0)]);
    let pierced = resolve_attack(Defense::new(40.0), |c| c.ignore_defense = 1.0);
    assert_eq!(pierced, [(IgnoredDefense, 100.0)]);
    let shielded = resolve_attack(ShieldDamage::new(500.0), |_| {});
    assert_eq!(shielded, [(Normal, 10.0), (Shield, 90.0)]);
    let reflected = resolve_attack(DamageReflection(0.25), |_| {});
    assert_eq!(reflected, [(Normal, 100.0), (Reflected, 25.0)]);
}

#[test]
fn cancelled_hit_shows_outcome_kind() {
    for (outcome, kind) in [
        (Outcome::Negated, NumberKind::Negated),
        (Outcome::Saved, NumberKind::Saved),
        (Outcome::Throttled, NumberKind::Throttled),
    ] {
        let mut app = create_app(20);
        let cancel = move |mut hits: ResMut<Hits>| {
            hits.landing().for_each(|hit| hit.cancel("Test", outcome));
        };
        let early = cancel.after(CombatSystems::Collect);
        app.add_systems(FixedPostUpdate, early.before(CombatSystems::HitRoll));
        let (attacker, target) = spawn_combatants(&mut app, ());
        (app.world_mut()).write_message(Attack::rolled(attacker, target));
        run_frames(&mut app, 5);
        assert_eq!(get_kinds_and_amounts(&app), [(kind, 0.0)]);
    }
}

#[test]
fn heal_shows_restored_amount() {
    let mut app = create_app(20);
    let (_, target) = spawn_combatants(&mut app, ());
    app.world_mut().get_mut::<Health>(target).unwrap().current = 998.0;
    app.world_mut().write_message(Heal::new(target, 15.0));
    run_frames(&mut app, 2);
    assert_eq!(get_kinds_and_amounts(&app), [(NumberKind::Heal, 2.0)]);
}

#[test]
fn lethal_hit_is_shown_after_immediate_despawn() {
    let mut app = create_app(20);
    app.add_observer(|died: On<Died>, mut commands: Commands| {
        commands.entity(died.entity).despawn();
    });
    let (attacker, target) = spawn_combatants(&mut app, Health::new(30.0));
    (app.world_mut()).write_message(Attack::rolled(attacker, target));
    run_frames(&mut app, 2);
    assert!(app.world().get_entity(target).is_err());
    assert_eq!(get_kinds_and_amounts(&app), [(NumberKind::Normal, 100.0)]);
}

#[test]
fn numbers_never_overlap_obstacles_or_each_other() {
    for scale in [0.75, 1.0, 2.0] {
        let mut app = create_app(60);
        app.world_mut().resource_mut::<NumberSettings>().scale = scale;
        let world = app.world_mut();
        let camera = world
            .query_filtered::<Entity, With<Camera>>()
            .single(world)
            .unwrap();
        let bar = Rect::new(300.0, 10.0, 980.0, 90.0);
        world.entity_mut(camera).insert(NumberObstacles(vec![bar]));
        for amount in [111.0, 222.0, 333.0, 444.0, 555.0] {
            // 50 pixels from the top of the viewport, behind the bar.
            world.write_message(ShowNumber::new(NumberKind::Normal, amount, Vec3::Y * 310.0));
        }
        for frame in 0..60 {
            app.update();
            let numbers = app.world().resource::<FloatingNumbers>();
            let rects: Vec<_> = numbers.get_viewport_rects(camera).collect();
            assert_eq!(rects.len(), 5);
            for (index, rect) in rects.iter().enumerate() {
                assert!(
                    rect.min.y > bar.max.y - 0.01 && rect.max.y < 400.0,
                    "{rect:?}"
                );
                // A new number is enlarged for its first frames.
                let overlaps = |other: &Rect| !other.intersect(*rect).is_empty();
                assert!(frame < 10 || !rects[..index].iter().any(overlaps));
            }
        }
    }
}

fn create_resistance(element: &str, share: f64) -> Traits {
    Traits {
        modifiers: vec![bevy_fray::stats::Modifier::resist(element, share)],
        ..default()
    }
}

fn get_element_color(app: &App, element: &str) -> LinearRgba {
    let styles = app.world().resource::<ElementStyles>();
    styles.get_color(element.into()).to_linear()
}

#[test]
fn elemental_hit_shows_element_and_affinity() {
    for (resistance, expected) in [
        (0.0, (NumberKind::Critical, 100.0, Affinity::Neutral)),
        (-0.5, (NumberKind::Critical, 150.0, Affinity::Weak)),
        (0.25, (NumberKind::Critical, 75.0, Affinity::Resistant)),
        (1.0, (NumberKind::Negated, 0.0, Affinity::Immune)),
    ] {
        let mut app = create_app(20);
        let (attacker, target) = spawn_combatants(&mut app, create_resistance("ice", resistance));
        let chances = Chances {
            critical: 1.0,
            ..default()
        };
        app.world_mut().entity_mut(attacker).insert(chances);
        (app.world_mut()).write_message(Attack::rolled(attacker, target).with_element("ice"));
        run_frames(&mut app, 5);
        let numbers = get_numbers(&app);
        let [number] = numbers.as_slice() else {
            panic!("expected 1 number, found {}", numbers.len());
        };
        assert_eq!((number.kind, number.amount, number.affinity), expected);
        assert_eq!(number.element, Some("ice".into()));
        assert_eq!(number.color, get_element_color(&app, "ice"));
    }
}

#[test]
fn status_damage_has_configured_element_color() {
    let mut app = create_app(20);
    let mut styles = app.world_mut().resource_mut::<ElementStyles>();
    styles
        .colors
        .insert("acid".into(), LinearRgba::GREEN.into());
    let (attacker, target) = spawn_combatants(&mut app, ());
    let mut attack = Attack::raw(attacker, target, 4.0).with_element("acid");
    attack.cause = Cause::Status;
    app.world_mut().write_message(attack);
    run_frames(&mut app, 5);
    assert_eq!(get_kinds_and_amounts(&app), [(NumberKind::Poison, 4.0)]);
    assert_eq!(get_numbers(&app)[0].color, LinearRgba::GREEN);
}

#[test]
fn unlisted_element_has_stable_color() {
    // The published 64-bit FNV-1a hash of "a".
    let hue = (0xaf63_dc4c_8601_ec8c_u64 % 360) as f32;
    let color = ElementStyles::default().get_color("a".into());
    assert_eq!(color, Color::hsl(hue, 0.9, 0.72));
}

#[test]
fn affinity_word_widens_number() {
    let [neutral, weak, resistant] =
        [Affinity::Neutral, Affinity::Weak, Affinity::Resistant].map(|affinity| {
            let mut app = create_app(60);
            let number = ShowNumber::new(NumberKind::Normal, 42.0, Vec3::ZERO);
            app.world_mut()
                .write_message(number.with_element("fire", affinity));
            app.update();
            get_numbers(&app)[0].get_bounds().width()
        });
    assert!(weak > neutral + 20.0 && resistant > neutral + 20.0);
}

#[test]
fn different_elements_and_affinities_do_not_merge() {
    let mut app = create_app(60);
    let groups = [
        ("fire", Affinity::Neutral, 1.0),
        ("fire", Affinity::Weak, 2.0),
        ("ice", Affinity::Neutral, 3.0),
    ];
    for _ in 0..50 {
        for (element, affinity, amount) in groups {
            let mut number = ShowNumber::new(NumberKind::Normal, amount, Vec3::ZERO);
            number.color = Some(Color::WHITE);
            app.world_mut()
                .write_message(number.with_element(element, affinity));
        }
    }
    app.update();
    let numbers = get_numbers(&app);
    assert!(numbers.len() <= 20, "{} numbers", numbers.len());
    for (element, affinity, amount) in groups {
        let total: f64 = (numbers.iter())
            .filter(|number| number.element == Some(element.into()) && number.affinity == affinity)
            .map(|number| number.amount)
            .sum();
        assert_eq!(total, 50.0 * amount, "{element}, {affinity:?}");
    }
}

#[test]
fn resimulated_hit_shows_one_number() {
    let mut app = create_app(20);
    app.add_plugins(RollbackFilterPlugin::default());
    let (attacker, target) = spawn_combatants(&mut app, ());
    let snapshot = app.world().resource::<Timeline>().clone();
    for _ in 0..3 {
        app.insert_resource(snapshot.clone());
        (app.world_mut()).write_message(Attack::rolled(attacker, target));
        app.update();
    }
    assert_eq!(app.world().get::<Health>(target).unwrap().current, 700.0);
    assert_eq!(get_kinds_and_amounts(&app), [(NumberKind::Normal, 100.0)]);
}
