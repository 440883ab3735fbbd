//! The game's status for scripts that drive the page, which cannot inspect a canvas.

use std::sync::{
    Mutex,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use bevy::{diagnostic::FrameCount, prelude::*};
use bevy_egui::{EguiFullOutput, EguiPostUpdateSet, egui};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::{
    arena::{Menu, Screen, progress::Progress},
    encounter::{EncounterState, Replay, Simulator},
};

/// The status is collected only after the first request.
static IS_REQUESTED: AtomicBool = AtomicBool::new(false);
static LATEST: Mutex<Option<String>> = Mutex::new(None);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        (collect_status.run_if(|| IS_REQUESTED.load(Relaxed)))
            .after(EguiPostUpdateSet::EndPass)
            .before(EguiPostUpdateSet::ProcessOutput),
    );
}

/// Returns the last frame's status, as the `Status` of `web/page/game.d.ts` in JSON.
#[wasm_bindgen(js_name = status)]
pub fn get_status() -> Option<String> {
    IS_REQUESTED.store(true, Relaxed);
    LATEST.lock().ok()?.clone()
}

/// Simulates the JSON `replay` without display, and returns the hash of its final state.
#[wasm_bindgen(js_name = finalHash)]
pub fn compute_final_hash(replay: &[u8]) -> Result<u64, JsError> {
    let mut setup = Replay::from_bytes(replay)?.to_setup();
    setup.shown = false;
    Ok(Simulator::new().run([setup])[0].ending.hash)
}

fn collect_status(
    output: Single<&EguiFullOutput>,
    encounter: Single<&EncounterState>,
    window: Single<&Window>,
    frame: Res<FrameCount>,
    screen: Res<State<Screen>>,
    menu: Res<State<Menu>>,
    progress: Res<Progress>,
) {
    let Some(output) = &output.0 else { return };
    let to_css_pixels = output.pixels_per_point / window.scale_factor();
    let texts = (output.shapes.iter()).filter_map(|clipped| match &clipped.shape {
        egui::Shape::Text(text) => {
            let middle = text.visual_bounding_rect().center() * to_css_pixels;
            Some(json!({ "text": text.galley.text(), "x": middle.x, "y": middle.y }))
        }
        _ => None,
    });
    let statistics = encounter.statistics();
    let samples = statistics.iter().flat_map(|statistics| &statistics.seconds);
    let status = json!({
        "frame": frame.0,
        "screen": format!("{:?}", **screen),
        "menu": format!("{:?}", **menu),
        "level": encounter.scenario().level.name,
        "seed": encounter.seed().to_string(),
        "seconds": encounter.now(),
        "hero": encounter.get_hero().map(|hero| hero.position),
        "dealt": samples.map(|sample| sample.dealt).sum::<f64>(),
        "hash": encounter.ending().map(|ending| ending.hash.to_string()),
        "xp": progress.xp.values().sum::<u64>(),
        "texts": texts.collect::<Vec<_>>(),
    });
    if let Ok(mut latest) = LATEST.lock() {
        *latest = Some(status.to_string());
    }
}
