//! Hot reload of a level's files while it is played.
//!
//! The files are polled five times a second and compared by content, which works for every editor
//! and file system. A change is debounced until two polls agree.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
};

use bevy::{prelude::*, window::PrimaryWindow};
use bevy_egui::{EguiPrimaryContextPass, egui};

use super::{
    balance_panel::apply_active_table,
    fight::{Origin, StartFight},
    screen::{Menu, Screen},
    ui::{
        Gui, Toasts,
        palette::{BAD, GOLD},
        problems, theme, widgets,
    },
};
use crate::{
    balance::live::LiveBalance,
    content::{
        Diagnostics, Level, LevelFile, LoadedLevel, Spawn,
        document::{Disk, Files},
    },
    encounter::{EncounterCommand, EncounterState, Pilot, Scenario},
};

const POLL_SECONDS: f64 = 0.2;
/// The debounce time for a missing or empty file, which is probably being saved.
const GRACE_SECONDS: f64 = 0.55;

pub(super) fn plugin(app: &mut App) {
    let watching = resource_exists::<LevelWatcher>;
    app.add_systems(
        Update,
        (sync_watcher, (poll_level, pause_new_fight).run_if(watching)).chain(),
    )
    .add_systems(
        EguiPrimaryContextPass,
        (
            draw_banner.run_if(not(in_state(Screen::BrokenLevel))),
            draw_error_page.run_if(in_state(Screen::BrokenLevel)),
        )
            .run_if(watching),
    );
}

/// The watcher of a level file. The resource exists during every fight from a file.
#[derive(Resource, Debug, Default)]
pub struct LevelWatcher {
    path: PathBuf,
    /// The seed and pilot of a fight that starts once the level loads.
    pending_fight: Option<(Option<u64>, Pilot)>,
    /// The files that the latest load read, or `None` before the first.
    loaded: Option<Snapshot>,
    /// Files that differ from `loaded`, and the time at which they were first read.
    pending: Option<(Snapshot, f64)>,
    polled_at: f64,
    diagnostics: Diagnostics,
    /// Whether the next fight starts paused.
    should_pause: bool,
}

impl LevelWatcher {
    fn new(path: PathBuf) -> Self {
        Self { path, ..default() }
    }

    /// Creates a watcher that shows the errors of the level at `path`, and starts a fight with
    /// `seed` and `pilot` once it loads.
    pub fn with_pending_fight(path: PathBuf, seed: Option<u64>, pilot: Pilot) -> Self {
        Self {
            pending_fight: Some((seed, pilot)),
            ..Self::new(path)
        }
    }

    /// Returns whether the files have changed and the change has been debounced.
    fn is_due(&mut self, now: f64) -> bool {
        let Some(loaded) = &self.loaded else {
            return true;
        };
        if now - self.polled_at < POLL_SECONDS {
            return false;
        }
        self.polled_at = now;
        let current = loaded.reread_files();
        match &self.pending {
            _ if current == *loaded => self.pending = None,
            Some((same, since)) if *same == current => {
                return !current.has_emptied_file(loaded) || now - since >= GRACE_SECONDS;
            }
            _ => self.pending = Some((current, now)),
        }
        false
    }

    fn load_level(&mut self) -> Result<LoadedLevel, Diagnostics> {
        let files = RecordingFiles::default();
        let loaded = LevelFile::open(&self.path, &files).load();
        (self.loaded, self.pending) = (Some(files.0.into_inner()), None);
        loaded
    }
}

/// The text of each file that a level reads, and the listing of each directory.
#[derive(Debug, Default, PartialEq)]
struct Snapshot {
    files: BTreeMap<PathBuf, Result<String, String>>,
    directories: BTreeMap<PathBuf, Vec<PathBuf>>,
}

impl Snapshot {
    /// Reads the same files and directories again, and any new files in those directories.
    fn reread_files(&self) -> Self {
        let now = RecordingFiles::default();
        let mut paths: Vec<_> = self.files.keys().cloned().collect();
        for (directory, before) in &self.directories {
            let listed = now.list_files(directory).into_iter();
            paths.extend(listed.filter(|path| !before.contains(path)));
        }
        paths.iter().for_each(|path| drop(now.read(path)));
        now.0.into_inner()
    }

    fn has_emptied_file(&self, earlier: &Self) -> bool {
        let has_text = |file: &Result<String, _>| file.as_ref().is_ok_and(|text| !text.is_empty());
        let mut files = earlier.files.iter().filter(|(_, file)| has_text(file));
        files.any(|(path, _)| !self.files.get(path).is_some_and(has_text))
    }
}

/// Reads from disk and records each result, so that the snapshot is exactly what was loaded.
#[derive(Default)]
struct RecordingFiles(RefCell<Snapshot>);

impl Files for RecordingFiles {
    fn read(&self, path: &Path) -> io::Result<String> {
        let text = Disk.read(path);
        let recorded = text.as_ref().cloned().map_err(ToString::to_string);
        self.0.borrow_mut().files.insert(path.into(), recorded);
        text
    }

    fn list_files(&self, directory: &Path) -> Vec<PathBuf> {
        let paths = Disk.list_files(directory);
        let mut snapshot = self.0.borrow_mut();
        snapshot.directories.insert(directory.into(), paths.clone());
        paths
    }
}

fn sync_watcher(
    mut commands: Commands,
    origin: Option<Single<&Origin>>,
    watcher: Option<Res<LevelWatcher>>,
    screen: Res<State<Screen>>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    match (origin.as_deref(), watcher) {
        (_, Some(watcher)) if watcher.pending_fight.is_some() && watcher.loaded.is_none() => {
            next_screen.set(Screen::BrokenLevel);
        }
        _ if *screen == Screen::BrokenLevel => {}
        (Some(Origin::File(path)), Some(watcher)) if watcher.path == *path => {}
        (Some(Origin::File(path)), _) => commands.insert_resource(LevelWatcher::new(path.clone())),
        (_, Some(_)) => commands.remove_resource::<LevelWatcher>(),
        (_, None) => {}
    }
}

fn poll_level(
    mut watcher: ResMut<LevelWatcher>,
    encounter: Option<Single<&mut EncounterState>>,
    window: Single<&Window, With<PrimaryWindow>>,
    (time, menu): (Res<Time<Real>>, Res<State<Menu>>),
    balance: Res<LiveBalance>,
    mut starts: MessageWriter<StartFight>,
    mut toasts: ResMut<Toasts>,
) {
    let is_first = watcher.loaded.is_none();
    if !watcher.is_due(time.elapsed_secs_f64()) {
        return;
    }
    let (mut level, warnings) = match watcher.load_level() {
        Ok(loaded) => (loaded.level, loaded.warnings),
        Err(errors) => return watcher.diagnostics = errors,
    };
    apply_active_table(&balance, &mut level, Some(&watcher.path));
    // The warnings of the first load were printed at the start.
    watcher.diagnostics = if is_first { default() } else { warnings };
    let path = watcher.path.clone();
    let name = path.file_name().unwrap_or_default().display();

    let (seed, pilot) = match (watcher.pending_fight.take(), encounter) {
        (Some(pending_fight), _) => pending_fight,
        (None, Some(encounter)) if encounter.scenario().level == level => return,
        (None, Some(encounter))
            if encounter.ending().is_none() && has_changed_past_spawns(&encounter, &level) =>
        {
            toasts.show_info(format!(
                "Reloaded {name}, and started again to bring in its new spawns."
            ));
            (Some(encounter.seed()), encounter.pilot().clone())
        }
        (None, Some(mut encounter)) => {
            encounter.queue_command(EncounterCommand::Reload(Scenario::new(level)));
            return toasts.show_info(format!("Reloaded {name}."));
        }
        (None, None) => return,
    };
    watcher.should_pause = !window.focused || *menu != Menu::Closed;
    starts.write(StartFight {
        seed,
        pilot,
        ..StartFight::new(level, Origin::File(path))
    });
}

/// Returns whether `new` changes the count, position or team of a spawn that has already happened.
fn has_changed_past_spawns(encounter: &EncounterState, new: &Level) -> bool {
    let past = |level: &Level| {
        let waves = level.waves.iter().take(encounter.wave_count());
        let groups = std::iter::once(&level.allies).chain(waves.map(|wave| &wave.spawns));
        let arrival = |spawn: &Spawn| (spawn.count, spawn.at, spawn.team);
        let arrivals = groups.map(|spawns| spawns.iter().map(arrival).collect::<Vec<_>>());
        (level.start, arrivals.collect::<Vec<_>>())
    };
    let old = &encounter.scenario().level;
    past(old) != past(new) || old.waves.is_empty() != new.waves.is_empty()
}

/// Pauses a restarted fight, which would otherwise run while the designer is in a text editor.
fn pause_new_fight(
    mut watcher: ResMut<LevelWatcher>,
    encounter: Single<Ref<EncounterState>>,
    mut next_menu: ResMut<NextState<Menu>>,
    mut has_started: Local<bool>,
) {
    *has_started = watcher.should_pause && (*has_started || encounter.is_added());
    if *has_started && encounter.get_hero().is_some() {
        watcher.should_pause = false;
        next_menu.set(Menu::Pause);
    }
}

/// Drawn over any menu, since the game pauses when it loses the focus to an editor.
fn draw_banner(mut gui: Gui, mut watcher: ResMut<LevelWatcher>) -> Result {
    if watcher.diagnostics.is_empty() {
        return Ok(());
    }
    let ctx = gui.get_context()?;
    let (color, outcome) = match watcher.diagnostics.has_errors() {
        true => (BAD, "The last good version plays on."),
        false => (GOLD, "The level was loaded, with warnings."),
    };
    let area = egui::Area::new("reload".into()).order(egui::Order::Tooltip);
    area.anchor(egui::Align2::CENTER_TOP, [0.0, 8.0])
        .show(&ctx, |ui| {
            theme::create_frame().stroke((1.5, color)).show(ui, |ui| {
                theme::set_compact(ui);
                ui.set_width((ctx.content_rect().width() - 60.0).clamp(100.0, 560.0));
                let hide = ui.horizontal(|ui| {
                    ui.strong(outcome);
                    ui.button("Hide").clicked()
                });
                problems::show_problems(ui, &watcher.diagnostics);
                if hide.inner {
                    watcher.diagnostics = default();
                }
            });
        });
    Ok(())
}

fn draw_error_page(mut gui: Gui, watcher: Res<LevelWatcher>) -> Result {
    gui.show_page("This level has errors", 680.0, |ui| {
        problems::show_problems(ui, &watcher.diagnostics);
        ui.separator();
        let hint = "Fix the file and save it. The fight then starts by itself.";
        widgets::show_hint(ui, hint);
    })
}
