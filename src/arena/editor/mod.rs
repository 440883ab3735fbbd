//! The level editor: a map, forms and a source view of one [`Session`].

mod details;
mod draft_store;
mod drafts;
mod literal;
mod live_forecast;
mod map;
mod open_menu;
mod patch;
mod session;
mod text_tab;
mod toolbar;
mod view;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::{
    Origin, Screen, StartFight,
    fight::Launcher,
    screen::is_screen_active,
    storage::{FailedWrites, Storage, StorageError, SyncTimer},
    ui::{Gui, Toasts},
};
use crate::{balance::live::LiveBalance, content::Diagnostic};
use draft_store::DIRECTORY as DRAFTS;
use drafts::{Drafts, LevelSource};
use open_menu::OpenMenu;
use session::IS_BROWSER;
pub use session::{Draft, Session};
use toolbar::{EditorCommand, show_toolbar};
use view::EditorView;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Drafts>()
        .init_resource::<FailedWrites>()
        .init_resource::<EditorView>()
        .add_systems(
            OnEnter(Screen::Editor),
            (|world: &mut World| open_level(world, LevelSource::Latest))
                .run_if(not(resource_exists::<Session>)),
        )
        .add_systems(OnExit(Screen::Editor), |mut view: ResMut<EditorView>| {
            view.forecast.cancel_job()
        })
        .add_systems(Update, open_dropped_file.run_if(in_state(Screen::Editor)))
        .add_systems(
            EguiPrimaryContextPass,
            show_editor
                .run_if(is_screen_active(Screen::Editor).and_then(resource_exists::<Session>)),
        )
        .add_systems(
            Last,
            synchronize_drafts
                .run_if(resource_exists::<Session>)
                .after(bevy::window::ExitSystems),
        );
}

/// Opens the editor on `session`, or on the unsaved draft of its file if there is one. With `None`,
/// it keeps the current level or loads the latest draft.
pub fn open_editor(world: &mut World, session: Option<Session>) {
    if let Some(session) = session {
        open_level(world, LevelSource::File(Box::new(session)));
    }
    world
        .resource_mut::<NextState<Screen>>()
        .set(Screen::Editor);
}

/// Opens `text` in the editor as a new draft named `file_name`. No other draft is replaced.
pub fn import_level(world: &mut World, file_name: String, text: String) {
    let draft = Draft {
        path: file_name.into(),
        text,
        saved: None,
    };
    open_level(world, LevelSource::Imported(draft));
}

fn open_level(world: &mut World, source: LevelSource) {
    let previous_session = world.remove_resource::<Session>();
    let storage = world.resource::<Storage>().clone();
    let mut drafts = world.resource_mut::<Drafts>();
    if let Some(session) = previous_session {
        drafts.close_session(session);
    }
    // The menu's index refers to the drafts as it listed them.
    let errors = match source {
        LevelSource::Draft(_) => Vec::new(),
        _ => drafts.read_changes(&storage),
    };
    let session = drafts.open_session(source);
    for error in errors {
        world.resource_mut::<Toasts>().show_error(error.to_string());
    }
    world.insert_resource(EditorView::default());
    world.insert_resource(session);
}

fn synchronize_drafts(
    mut commands: Commands,
    mut drafts: ResMut<Drafts>,
    mut session: ResMut<Session>,
    storage: Res<Storage>,
    (time, screen): (Res<Time<Real>>, Res<State<Screen>>),
    exits: MessageReader<AppExit>,
    mut timer: Local<SyncTimer>,
    mut failures: ResMut<FailedWrites>,
    mut toasts: ResMut<Toasts>,
) {
    drafts.record_session(&session);
    let is_due = timer.poll(&time);
    if !drafts.has_pending_writes() {
        failures.clear(DRAFTS);
    } else if is_due || !exits.is_empty() || failures.should_write_immediately(DRAFTS) {
        let result = drafts.write_changes(&storage);
        failures.report_result(DRAFTS, result.err(), &mut commands);
    }
    if is_due && *screen == Screen::Editor {
        // Other errors recur at every poll, and are reported when a level is opened.
        for error in drafts.read_changes(&storage) {
            if matches!(error, StorageError::Quarantined { .. }) {
                toasts.show_error(error.to_string());
            }
        }
        drafts.update_session(&mut session);
    }
}

fn open_dropped_file(
    mut commands: Commands,
    mut drops: MessageReader<FileDragAndDrop>,
    mut toasts: ResMut<Toasts>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            match Session::open(path_buf) {
                Ok(session) => {
                    commands.queue(|world: &mut World| open_editor(world, Some(session)))
                }
                Err(problem) => toasts.show_error(problem.cause),
            }
        }
    }
}

fn show_editor(
    mut commands: Commands,
    mut gui: Gui,
    mut session: ResMut<Session>,
    mut view: ResMut<EditorView>,
    mut drafts: ResMut<Drafts>,
    mut open_menu: Local<OpenMenu>,
    mut launcher: Launcher,
    mut toasts: ResMut<Toasts>,
    failures: Res<FailedWrites>,
    balance: Res<LiveBalance>,
    time: Res<Time<Real>>,
) -> Result {
    let ctx = gui.get_context()?;
    view.forecast
        .poll_job(&session, &balance, time.elapsed_secs_f64());
    let (mut editor_commands, has_write_failed) = (Vec::new(), failures.contains(DRAFTS));
    let edit_result = view.show_editor(&ctx, &mut session, |ui, session| {
        editor_commands = show_toolbar(ui, session, &mut drafts, &mut open_menu, has_write_failed);
    });
    let mut problems = Vec::from_iter(edit_result.err());
    for command in editor_commands {
        match command {
            EditorCommand::Leave => launcher.show_screen(Screen::Title),
            EditorCommand::Open(Ok(source)) => {
                commands.queue(|world: &mut World| open_level(world, source));
            }
            EditorCommand::Open(Err(problem)) => problems.push(problem),
            EditorCommand::Save => problems.extend(save_level(&mut session, &mut toasts).err()),
            EditorCommand::Reload => problems.extend(session.reload_file().err()),
            EditorCommand::Undo => toolbar::step_history(&ctx, &mut session, Session::undo_edit),
            EditorCommand::Redo => toolbar::step_history(&ctx, &mut session, Session::redo_edit),
            EditorCommand::Play => match session.prepare_level(&balance) {
                Some((level, _)) => launcher.start_fight(StartFight::new(level, Origin::Editor)),
                None => toasts.show_error("The level has errors to fix first."),
            },
        }
    }
    for problem in problems {
        toasts.show_error(match problem.help {
            Some(help) => format!("{}: {help}.", problem.cause),
            None => problem.cause,
        });
    }
    Ok(())
}

fn save_level(session: &mut Session, toasts: &mut Toasts) -> Result<(), Diagnostic> {
    session.save_as(&session.get_target_path())?;
    let verb = if IS_BROWSER { "Downloading" } else { "Saved" };
    toasts.show_info(format!("{verb} {}", session.draft().path.display()));
    Ok(())
}
