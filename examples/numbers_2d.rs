//! A small 2D game with floating numbers. Arrow keys move the hero, which attacks enemies in range.
//!
//! `cargo run --example numbers_2d`. With `-- --exit` it exits at the first kill.
//!
//! The numbers need only `FloatingNumbersPlugin`. The circles are drawn with egui, because this
//! crate builds Bevy without sprites; a game would use its own rendering.

use std::time::Duration;

use bevy::{prelude::*, time::common_conditions::on_timer};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};
use bevy_fray::prelude::*;

const RADIUS: f32 = 18.0;
const REACH: f32 = 110.0;

#[derive(Component)]
struct Hero;

#[derive(Component)]
struct Slime;

fn main() -> AppExit {
    let every = |milliseconds| on_timer(Duration::from_millis(milliseconds));
    let mut app = App::new();
    app.add_plugins((DefaultPlugins, EguiPlugin::default()))
        .add_plugins((CombatPlugin::default(), FloatingNumbersPlugin))
        .add_systems(Startup, spawn_hero)
        .add_systems(
            Update,
            (move_hero, move_slimes, spawn_slime.run_if(every(900))),
        )
        .add_systems(FixedUpdate, send_attacks.run_if(every(500)))
        .add_systems(EguiPrimaryContextPass, draw_fighters)
        .add_observer(despawn_dead);
    if std::env::args().any(|argument| argument == "--exit") {
        app.add_observer(|_: On<Died>, mut exit: MessageWriter<AppExit>| {
            exit.write(AppExit::Success);
        });
    }
    app.run()
}

fn spawn_hero(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((
        Hero,
        Transform::default(),
        Health::new(500.0),
        Offense::physical(15.0, 30.0),
        Chances {
            critical: 0.2,
            excellent: 0.1,
            ..default()
        },
        // Numbers spawn above the hero, and damage to the hero is red.
        NumberAnchor {
            offset: Vec3::Y * 2.0 * RADIUS,
            hurt_color: Some(Color::srgb(1.0, 0.3, 0.25)),
        },
    ));
}

fn spawn_slime(time: Res<Time>, mut commands: Commands) {
    let position = Vec2::from_angle(2.5 * time.elapsed_secs()) * 300.0;
    commands.spawn((
        Slime,
        Transform::from_translation(position.extend(0.0)),
        Health::new(90.0),
        Offense::physical(1.0, 4.0),
        // A negative resistance is a weakness.
        Traits {
            modifiers: vec![Modifier::resist("fire", -0.5)],
            ..default()
        },
        NumberAnchor::above(2.0 * RADIUS),
    ));
}

fn move_hero(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    mut hero: Single<&mut Transform, With<Hero>>,
) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let x = axis(KeyCode::ArrowLeft, KeyCode::ArrowRight);
    let y = axis(KeyCode::ArrowDown, KeyCode::ArrowUp);
    hero.translation += Vec3::new(x, y, 0.0).normalize_or_zero() * 240.0 * time.delta_secs();
}

fn move_slimes(
    time: Res<Time>,
    hero: Single<&Transform, With<Hero>>,
    slimes: Query<&mut Transform, (With<Slime>, Without<Hero>)>,
) {
    for mut slime in slimes {
        let gap = hero.translation - slime.translation;
        if gap.length() > 0.8 * REACH {
            slime.translation += gap.clamp_length_max(120.0 * time.delta_secs());
        }
    }
}

fn send_attacks(
    hero: Single<(Entity, &Transform), With<Hero>>,
    slimes: Query<(Entity, &Transform), With<Slime>>,
    mut attacks: MessageWriter<Attack>,
) {
    let (hero, here) = *hero;
    for (slime, there) in slimes {
        if here.translation.distance(there.translation) < REACH {
            attacks.write(Attack::rolled(hero, slime).with_element("fire"));
            attacks.write(Attack::rolled(slime, hero));
        }
    }
}

fn despawn_dead(died: On<Died>, mut heals: MessageWriter<Heal>, mut commands: Commands) {
    heals.write(Heal::new(died.killer, 10.0));
    commands.entity(died.entity).despawn();
}

fn draw_fighters(
    mut contexts: EguiContexts,
    fighters: Query<(&Transform, &Health, Has<Hero>)>,
) -> Result {
    let painter = contexts
        .ctx_mut()?
        .layer_painter(egui::LayerId::background());
    for (transform, health, is_hero) in fighters {
        let Vec3 { x, y, .. } = transform.translation;
        let centre = painter.clip_rect().center() + egui::vec2(x, -y);
        let color = if is_hero {
            egui::Color32::GOLD
        } else {
            egui::Color32::LIGHT_GREEN
        };
        painter.circle_stroke(centre, RADIUS, (2.0, color));
        painter.circle_filled(centre, RADIUS * health.fraction().sqrt() as f32, color);
    }
    Ok(())
}
