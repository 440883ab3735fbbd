//! The list of saved replays.

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui::Ui};

#[cfg(target_arch = "wasm32")]
use crate::arena::web::download_replay;
use crate::arena::{
    fight::{
        StartFight,
        replays::{self, PendingReplays},
    },
    screen::{Screen, is_screen_active},
    storage::{Storage, SyncTimer},
    ui::{
        Gui, Toasts,
        palette::GOLD,
        widgets::{self, Button},
    },
};

const DELETE_WIDTH: f32 = 130.0;

pub(super) fn plugin(app: &mut App) {
    let page = (refresh_list, draw_replays).chain();
    let page = page.run_if(is_screen_active(Screen::Replays));
    app.add_systems(OnEnter(Screen::Replays), open_list)
        .add_systems(EguiPrimaryContextPass, page);
}

#[derive(Resource)]
struct ReplayList {
    /// Keys and titles.
    stored: Vec<(String, String)>,
    /// The id of the row whose Delete has been pressed once.
    confirming_row: Option<String>,
}

enum RowAction {
    Watch,
    #[cfg(target_arch = "wasm32")]
    Download,
    Delete,
}

fn open_list(mut commands: Commands, storage: Res<Storage>, mut toasts: ResMut<Toasts>) {
    let stored =
        replays::list_replays(&storage).inspect_err(|error| toasts.show_error(error.to_string()));
    commands.insert_resource(ReplayList {
        stored: stored.unwrap_or_default(),
        confirming_row: None,
    });
}

/// Reloads the list, to include writes by other instances and by retries.
fn refresh_list(
    mut list: ResMut<ReplayList>,
    storage: Res<Storage>,
    time: Res<Time<Real>>,
    mut timer: Local<SyncTimer>,
) {
    if timer.poll(&time)
        && let Ok(stored) = replays::list_replays(&storage)
    {
        list.stored = stored;
    }
}

fn draw_replays(
    mut gui: Gui,
    mut list: ResMut<ReplayList>,
    mut pending: ResMut<PendingReplays>,
    storage: Res<Storage>,
    mut starts: MessageWriter<StartFight>,
    mut toasts: ResMut<Toasts>,
) -> Result {
    let list = &mut *list;
    let (stored, confirming_row) = (&mut list.stored, &mut list.confirming_row);
    gui.show_page("Replays", 620.0, |ui| {
        if stored.is_empty() && pending.0.is_empty() {
            ui.vertical_centered(|ui| {
                widgets::show_hint(ui, "None yet. After a fight, choose Save replay.")
            });
        }
        let mut pending_count = 0;
        pending.0.retain(|replay| {
            pending_count += 1;
            let stem = replays::get_file_stem(replay);
            let (id, title) = (pending_count.to_string(), stem.replace('-', " "));
            let detail = "Not stored yet: free some space";
            match show_row(ui, &id, &title, detail, confirming_row) {
                Some(RowAction::Watch) => _ = starts.write(StartFight::from_replay(replay)),
                #[cfg(target_arch = "wasm32")]
                Some(RowAction::Download) => download_replay(&stem, replay),
                Some(RowAction::Delete) => return false,
                None => {}
            }
            true
        });
        stored.retain(|(key, title)| {
            let load = || replays::load_replay(&storage, key);
            let watch = |replay| _ = starts.write(StartFight::from_replay(&replay));
            let (verb, result) = match show_row(ui, key, title, key, confirming_row) {
                Some(RowAction::Watch) => ("watch", load().map(watch)),
                #[cfg(target_arch = "wasm32")]
                Some(RowAction::Download) => ("download", load().map(|r| download_replay(key, &r))),
                Some(RowAction::Delete) => match storage.remove(key) {
                    Ok(()) => return false,
                    Err(error) => ("delete", Err(error.into())),
                },
                None => return true,
            };
            if let Err(error) = result {
                let location = storage.describe_location(key);
                toasts.show_error(format!("Cannot {verb} {location}: {error}"));
            }
            true
        });
    })
}

fn show_row(
    ui: &mut Ui,
    id: &str,
    title: &str,
    detail: &str,
    confirming_row: &mut Option<String>,
) -> Option<RowAction> {
    let mut action = None;
    ui.horizontal(|ui| {
        #[cfg(target_arch = "wasm32")]
        if Button::new("save", "Download").show(ui) {
            action = Some(RowAction::Download);
        }
        let width = ui.available_width() - DELETE_WIDTH - ui.spacing().item_spacing.x;
        let card = widgets::show_card(ui, width, false, |ui| {
            widgets::show_entry(ui, "film-projector", GOLD, title, detail)
        });
        widgets::focus_by_default(&card);
        if card.clicked() {
            action = Some(RowAction::Watch);
        }
        let is_confirming = confirming_row.as_deref() == Some(id);
        let label = if is_confirming { "Really?" } else { "Delete" };
        let delete = Button::new("trash-can", label).with_width(DELETE_WIDTH);
        if delete.show(ui) {
            *confirming_row = (!is_confirming).then(|| id.into());
            action = is_confirming.then_some(RowAction::Delete);
        }
    });
    action
}
