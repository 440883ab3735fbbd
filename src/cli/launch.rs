//! The commands that open the arena: `fray play`, `fray edit`, and `fray` without a command.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use bevy::{app::AppExit, math::UVec2};

use super::arena_args::{EditArgs, Panel, PlayArgs};
use super::context::HistoryOptions;
use super::output::{self, CommandResult, FileKind, OutputFile};
use crate::arena::{self, InitialScreen, Options, Origin, SidePanel, StartFight};
use crate::arena::{editor::Session, reload::LevelWatcher};
use crate::content::{Diagnostic, Diagnostics, LevelFile, create_starter_level};
use crate::encounter::{Pilot, Replay};

const CAPTURE: FileKind = FileKind {
    description: "a capture written by fray",
    is_replaceable: arena::is_capture,
};

pub fn run_play(args: PlayArgs) -> CommandResult {
    let extension = args.level.extension().unwrap_or_default();
    let size = args.size.map(UVec2::from);
    let panel = match args.panel {
        None => SidePanel::Closed,
        Some(Panel::Inspector) => SidePanel::Inspector,
        Some(Panel::Character) => SidePanel::Sheet,
    };
    let open = |initial_screen| {
        run_arena(Options {
            initial_screen,
            size,
            panel,
        })
    };
    let pilot = match args.autopilot {
        true => Pilot::Autopilot,
        false => Pilot::Player,
    };
    let mut fight = if extension.eq_ignore_ascii_case(Replay::EXTENSION) {
        load_replay(&args)?
    } else {
        let file = LevelFile::find(&args.level)?;
        let path = file.document().files()[0].clone();
        match load_level(&args, &file, pilot.clone()) {
            Err(errors) if path.is_file() && args.capture.is_none() && has_display() => {
                output::print_diagnostics(&errors);
                let watcher = LevelWatcher::with_pending_fight(path, args.seed, pilot);
                return open(InitialScreen::InvalidLevel(watcher));
            }
            fight => fight?,
        }
    };
    let Some(path) = args.capture else {
        return open(InitialScreen::Fight(fight));
    };
    fight.seed.get_or_insert(0);
    let files = prepare_capture_files(&path, args.frames)?;
    let times: Vec<_> = (0..files.len())
        .map(|index| args.at + index as f64 / 16.0)
        .collect();
    let images =
        arena::capture_frames(fight, &times, size.unwrap_or(arena::DEFAULT_SIZE), panel)
            .map_err(|error| Diagnostic::error(format!("cannot capture the frame: {error}")))?;
    for (file, image) in files.iter().zip(images) {
        file.write(image)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Validates `path`, or with a `frame_count` each numbered path derived from it.
fn prepare_capture_files(
    path: &Path,
    frame_count: Option<u16>,
) -> Result<Vec<OutputFile>, Diagnostic> {
    let Some(frame_count) = frame_count else {
        return Ok(vec![OutputFile::from_checked_path(path, CAPTURE)?]);
    };
    let prepare_frame = |number| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number:03}.png"));
        OutputFile::from_checked_path(&path.with_file_name(name), CAPTURE)
    };
    (1..=frame_count).map(prepare_frame).collect()
}

fn load_level(args: &PlayArgs, file: &LevelFile, pilot: Pilot) -> Result<StartFight, Diagnostics> {
    let mut loaded = file.load()?;
    output::print_diagnostics(&loaded.warnings);
    let path = &file.document().files()[0];
    match HistoryOptions::default().apply_to_level(&mut loaded.level, path) {
        Ok(source) => source.into_iter().for_each(output::print_note),
        Err(error) => output::print_diagnostics(&Diagnostic::warning(error.cause).into()),
    }
    let origin = match path.exists() {
        true => Origin::File(path.clone()),
        false => Origin::Embedded(args.level.display().to_string()),
    };
    Ok(StartFight {
        seed: args.seed,
        pilot,
        ..StartFight::new(loaded.level, origin)
    })
}

fn load_replay(args: &PlayArgs) -> Result<StartFight, Diagnostic> {
    if args.seed.is_some() || args.autopilot {
        return Err(Diagnostic::error("a replay has its own seed and pilot")
            .with_help("omit `--seed` and `--autopilot`"));
    }
    let replay = Replay::load(&args.level).map_err(|error| {
        Diagnostic::error(format!("cannot load {}: {error}", args.level.display()))
    })?;
    Ok(StartFight::from_replay(&replay))
}

pub fn run_edit(args: EditArgs) -> CommandResult {
    let open = |path: PathBuf| -> Result<Session, Diagnostic> {
        let file = LevelFile::find(&path)?;
        let path = &file.document().files()[0];
        match file.document().source() {
            _ if path.exists() => Session::open(path),
            Some(embedded) => Ok(Session::from_text(path, embedded.get_text())),
            None => Ok(Session::from_text(path, create_starter_level(path))),
        }
    };
    run_arena(Options {
        initial_screen: InitialScreen::Editor(args.level.map(open).transpose()?),
        ..Options::default()
    })
}

fn has_display() -> bool {
    !cfg!(target_os = "linux")
        || std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty())
}

pub fn run_arena(options: Options) -> CommandResult {
    if !has_display() {
        let error =
            Diagnostic::error("there is no display to open the arena on: `DISPLAY` is not set")
                .with_help("`fray play LEVEL --capture F.png` and `fray sim LEVEL` need none");
        return Err(error.into());
    }
    #[cfg(windows)]
    let has_no_console = super::console::close_unshared_console();
    let exit = arena::try_run_arena(options).map_err(|error| {
        #[cfg(windows)]
        if has_no_console {
            super::console::show_error_dialog(&error.to_string());
        }
        Diagnostic::error(error.to_string())
    })?;
    Ok(match exit {
        AppExit::Success => ExitCode::SUCCESS,
        AppExit::Error(code) => code.get().into(),
    })
}
