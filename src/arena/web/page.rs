//! The JavaScript functions that the game calls. They are defined in `web/page/main.js`.

use bevy::{diagnostic::FrameCount, prelude::*};
use wasm_bindgen::prelude::*;

use crate::{
    arena::{Screen, storage::FailedWrites},
    encounter::Replay,
};

/// egui spends the first frames measuring, and draws nothing in them.
const FIRST_DRAWN_FRAME: u32 = 3;

#[wasm_bindgen(js_namespace = frayPage)]
extern "C" {
    #[wasm_bindgen(js_name = firstFrame)]
    fn report_first_frame();

    #[wasm_bindgen(js_name = crashed)]
    fn report_crash(message: &str);

    #[wasm_bindgen(js_name = copyLink)]
    pub(super) fn copy_link(fragment: &str);

    #[wasm_bindgen(js_name = clearLink)]
    fn clear_link();

    #[wasm_bindgen(js_name = setUnsaved)]
    fn set_unsaved(has_unsaved_data: bool);

    /// Opens the browser's file picker for the extensions in `accept`, such as `.ron`.
    #[wasm_bindgen(js_name = promptForFile)]
    pub fn prompt_for_file(accept: &str);

    /// Opens the dialog that takes a pasted code or link.
    #[wasm_bindgen(js_name = promptForCode)]
    pub fn prompt_for_code();

    /// Downloads `text` as the file `name`.
    #[wasm_bindgen(js_name = download)]
    pub fn download_text(name: &str, text: &str);
}

/// Downloads `replay` as a file named after `key`, which is a storage key or a file stem.
pub fn download_replay(key: &str, replay: &Replay) {
    let name = key.rsplit('/').next().unwrap_or(key);
    let stem = name.split('.').next().unwrap_or(name);
    let text = serde_json::to_string(replay).expect("`Replay` always serializes to JSON");
    download_text(&format!("{stem}.{}", Replay::EXTENSION), &text);
}

pub(super) fn plugin(app: &mut App) {
    let log = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        log(panic);
        report_crash(&panic.to_string());
    }));
    app.add_systems(Last, |frame: Res<FrameCount>| {
        if frame.0 == FIRST_DRAWN_FRAME {
            report_first_frame();
        }
    })
    .add_systems(Update, (clear_link_after_fight, report_unsaved_data));
}

/// Removes the URL fragment when the player leaves a fight, so that a reload does not restart it.
fn clear_link_after_fight(screen: Res<State<Screen>>, mut was_in_fight: Local<bool>) {
    let is_in_fight = matches!(**screen, Screen::Fight | Screen::Results);
    if std::mem::replace(&mut *was_in_fight, is_in_fight) && !is_in_fight {
        clear_link();
    }
}

fn report_unsaved_data(failures: Res<FailedWrites>, mut had_failures: Local<bool>) {
    let has_failures = !failures.is_empty();
    if std::mem::replace(&mut *had_failures, has_failures) != has_failures {
        set_unsaved(has_failures);
    }
}
