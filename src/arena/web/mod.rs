//! The game in a browser: dropped files, links that share a fight, and the page in `web/`.

mod fights;
#[cfg(target_arch = "wasm32")]
mod inbox;
mod link;
#[cfg(target_arch = "wasm32")]
mod page;
#[cfg(target_arch = "wasm32")]
mod status;

#[cfg(target_arch = "wasm32")]
pub use {
    inbox::request_link,
    page::{download_replay, download_text, prompt_for_code, prompt_for_file},
};

#[cfg(target_arch = "wasm32")]
pub(super) fn plugin(app: &mut bevy::app::App) {
    app.add_plugins((page::plugin, inbox::plugin, status::plugin));
}
