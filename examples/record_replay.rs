//! Plays levels with scripted input and no graphics, and saves each fight as a replay.
//!
//! `cargo run --example record_replay -- DIRECTORY [LEVEL...]`. With no levels, it plays all the
//! embedded ones. A replay holds the fight's final hash, which the browser's tests compare with theirs.

use std::{error::Error, path::Path, sync::Arc};

use bevy::math::DVec2;
use bevy_fray::{content::Level, encounter::*};

const SEED: u64 = 7;

/// Creates input that attacks continuously, moves in a square, and periodically casts, blocks or
/// dodges.
fn create_recording() -> Recording {
    let sides = [DVec2::NEG_Y, DVec2::X, DVec2::Y, DVec2::NEG_X];
    let changes = (0..600).map(|step: usize| {
        let input = Input {
            movement: sides[step / 2 % 4] * 0.5,
            ability: Some([0, 0, 1, 0, 2][step % 5]),
            block: step % 11 == 10,
            dodge: step % 13 == 12,
            ..Input::default()
        };
        (step as u64 * 32, input)
    });
    Recording {
        changes: changes.collect(),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let output_directory = (arguments.next()).ok_or("usage: record_replay DIRECTORY [LEVEL...]")?;
    let mut names: Vec<String> = arguments.collect();
    if names.is_empty() {
        names.extend(Level::embedded_names().into_iter().map(String::from));
    }
    std::fs::create_dir_all(&output_directory)?;
    for name in names {
        let level = Level::load(&name)?;
        let setup = FightSetup {
            pilot: Pilot::Recorded(Arc::new(create_recording())),
            ..FightSetup::new(Scenario::new(level.clone()), SEED)
        };
        let ending = Simulator::new().run([setup])[0].ending;
        println!("{name}: {:?} after {:.1} s", ending.verdict, ending.seconds);
        let replay = Replay {
            version: Replay::VERSION,
            level,
            seed: SEED,
            input: Some(create_recording()),
            ending: Some(ending),
        };
        let file =
            Path::new(&output_directory).join(Path::new(&name).file_name().unwrap_or_default());
        let text = serde_json::to_string(&replay)?;
        std::fs::write(file.with_extension(Replay::EXTENSION), text)?;
    }
    Ok(())
}
