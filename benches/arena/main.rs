//! Times the game's startup and frames, without rendering: `cargo bench --profile dev --bench
//! arena`.
//!
//! A frame includes one fight tick, the scene, the floating numbers and UI tessellation.

mod engine;

use std::time::{Duration, Instant};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_fray::{
    arena::{self, Origin, SidePanel, StartFight, storage::Storage},
    content::Level,
};

/// Enough frames for the enemies to reach the hero.
const WARM_UP_FRAMES: usize = 320;
const TIMED_FRAMES: usize = 320;

fn main() {
    let saves = tempfile::tempdir().unwrap();
    let start = Instant::now();
    let mut app = App::new();
    app.add_plugins(engine::create_headless_plugins())
        .insert_resource(Storage::in_directory(saves.path()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / 64,
        ))
        .add_plugins(arena::plugin);
    app.finish();
    app.cleanup();
    app.update();
    println!(
        "{:.0} ms to the end of the first frame",
        measure_elapsed_ms(start)
    );

    println!(
        "{:<34}{:>12}{:>12}{:>12}",
        "ms per frame", "first", "median", "slowest"
    );
    let boss = || Level::embedded("dragon").unwrap();
    measure_frames(&mut app, "world boss", boss(), SidePanel::Closed);
    measure_frames(
        &mut app,
        "world boss, inspector open",
        boss(),
        SidePanel::Inspector,
    );
    for enemies in [100, 1000, 10_000] {
        measure_frames(
            &mut app,
            &format!("{enemies} zombies"),
            create_crowd_level(enemies),
            SidePanel::Closed,
        );
    }
}

fn create_crowd_level(enemies: u32) -> Level {
    let level = Level::from_ron(&format!(
        r#"(arena: (half_size: (110, 110)), start: (0, 0), hero: (immortal: true),
            waves: [(spawns: [(who: (like: "zombie", immortal: true), count: {enemies}, at: (0, -3))])])"#
    ));
    level.unwrap()
}

fn measure_frames(app: &mut App, case: &str, level: Level, panel: SidePanel) {
    let fight = StartFight::new(level, Origin::Shared).with_autopilot();
    app.insert_resource(panel);
    app.world_mut().write_message(StartFight {
        seed: Some(1),
        ..fight
    });
    let frame = |_| {
        let start = Instant::now();
        app.update();
        measure_elapsed_ms(start)
    };
    let mut frames: Vec<_> = (0..WARM_UP_FRAMES + TIMED_FRAMES).map(frame).collect();
    let (warm_up, timed) = frames.split_at_mut(WARM_UP_FRAMES);
    let first = warm_up.iter().copied().fold(0.0, f64::max);
    timed.sort_by(f64::total_cmp);
    let (median, slowest) = (timed[TIMED_FRAMES / 2], timed[TIMED_FRAMES - 1]);
    println!("{case:<34}{first:>12.1}{median:>12.2}{slowest:>12.2}");
}

fn measure_elapsed_ms(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}
