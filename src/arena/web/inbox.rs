//! The queue of events from the web page, and the menu that shows import errors.

use std::sync::Mutex;

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui::Ui};
use wasm_bindgen::prelude::*;

use super::{fights, page};
use crate::{
    arena::{
        Menu, Origin, Screen, StartFight, editor,
        ui::{Gui, Toasts, problems, widgets::Button},
    },
    content::Diagnostics,
    encounter::{EncounterState, Replay},
};

static EVENTS: Mutex<Vec<PageEvent>> = Mutex::new(Vec::new());

pub(super) fn plugin(app: &mut App) {
    let draw = draw_import_errors.run_if(in_state(Menu::Refused));
    app.init_resource::<ImportErrors>()
        .add_systems(Update, handle_events)
        .add_systems(EguiPrimaryContextPass, draw);
}

enum PageEvent {
    /// A dropped file's name, and its content if the browser could read it.
    File(String, Option<Vec<u8>>),
    /// A URL fragment.
    Link(String),
    /// A pasted code or link.
    Code(String),
    LinkRequested,
    LinkCopied,
}

fn push_event(event: PageEvent) {
    EVENTS.lock().expect("wasm is single-threaded").push(event);
}

#[wasm_bindgen(js_name = fileLimit)]
pub fn get_file_limit() -> usize {
    Replay::MAX_BYTES
}

#[wasm_bindgen(js_name = openFile)]
pub fn open_file(name: String, content: Option<Vec<u8>>) {
    push_event(PageEvent::File(name, content));
}

#[wasm_bindgen(js_name = openLink)]
pub fn open_link(fragment: String) {
    push_event(PageEvent::Link(fragment));
}

#[wasm_bindgen(js_name = openCode)]
pub fn open_code(text: String) {
    push_event(PageEvent::Code(text));
}

#[wasm_bindgen(js_name = linkCopied)]
pub fn report_link_copied() {
    push_event(PageEvent::LinkCopied);
}

/// Copies a link to the current fight's level and seed to the clipboard, in the next frame.
pub fn request_link() {
    push_event(PageEvent::LinkRequested);
}

/// The errors of the last rejected file or link.
#[derive(Resource, Default)]
struct ImportErrors(Diagnostics);

fn handle_events(
    mut commands: Commands,
    screen: Res<State<Screen>>,
    fights: Query<(&EncounterState, &Origin)>,
    mut starts: MessageWriter<StartFight>,
    // The RON source of the last imported level, which gives a shorter link than its JSON.
    mut last_text: Local<Option<String>>,
    mut errors: ResMut<ImportErrors>,
    mut next_menu: ResMut<NextState<Menu>>,
    mut toasts: ResMut<Toasts>,
) {
    let events = std::mem::take(&mut *EVENTS.lock().expect("wasm is single-threaded"));
    let is_editing = *screen == Screen::Editor;
    for event in events {
        let result = match event {
            PageEvent::File(name, content) if is_editing && fights::is_level_file(&name) => {
                fights::read_level_text(&name, content.as_deref()).map(|text| {
                    commands.queue(|world: &mut World| editor::import_level(world, name, text));
                    next_menu.set(Menu::Closed);
                    None
                })
            }
            PageEvent::File(name, bytes) => fights::from_file(&name, bytes.as_deref()).map(Some),
            PageEvent::Code(text) => fights::from_code(&text).map(Some),
            PageEvent::Link(fragment) => fights::from_link(&fragment),
            PageEvent::LinkRequested => {
                for (encounter, origin) in &fights {
                    copy_link(encounter, origin, last_text.as_deref(), &mut toasts);
                }
                continue;
            }
            PageEvent::LinkCopied => {
                toasts.show_info("The link is copied.");
                continue;
            }
        };
        match result {
            Ok(Some(imported)) => {
                for warning in imported.warnings.iter().take(2) {
                    toasts.show_error(&warning.cause);
                }
                *last_text = imported.text;
                starts.write(imported.fight);
            }
            Ok(None) => {}
            Err(diagnostics) => {
                errors.0 = diagnostics;
                next_menu.set(Menu::Refused);
            }
        }
    }
}

fn copy_link(encounter: &EncounterState, origin: &Origin, text: Option<&str>, toasts: &mut Toasts) {
    match fights::to_link(&encounter.scenario().level, encounter.seed(), origin, text) {
        Ok(fragment) => page::copy_link(&fragment),
        Err(error) => toasts.show_error(format!("This fight does not fit in a link: {error}.")),
    }
}

fn draw_import_errors(
    mut gui: Gui,
    errors: Res<ImportErrors>,
    mut next_menu: ResMut<NextState<Menu>>,
) -> Result {
    let body = |ui: &mut Ui| problems::show_problems(ui, &errors.0);
    gui.show_dialog("Cannot open this", 720.0, body, |ui| {
        let close = Button::new("check-mark", "Close").with_primary(true);
        if close.show(ui) {
            next_menu.set(Menu::Closed);
        }
    })
}
