//! Short notifications at the top of the window.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Sense, Stroke},
};

use super::{
    Gui, icons,
    palette::{BAD, GOOD, TEXT},
    theme,
};

const MAX_TOASTS: usize = 4;
/// Longer toasts are truncated. The log has the full text of an error.
const MAX_ROWS: usize = 8;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Toasts>()
        .add_systems(Update, expire_toasts)
        .add_systems(EguiPrimaryContextPass, show_toasts);
}

/// The queued and visible notifications. A click dismisses one.
#[derive(Resource, Default, Debug)]
pub struct Toasts(Vec<Toast>);

#[derive(Debug)]
struct Toast {
    text: String,
    is_error: bool,
    seconds_left: f32,
}

impl Toasts {
    /// Shows `text` as a success notification for 4 s.
    pub fn show_info(&mut self, text: impl Into<String>) {
        self.push(text.into(), false, 4.0);
    }

    /// Shows `text` as an error for 15 s, and logs it.
    pub fn show_error(&mut self, text: impl Into<String>) {
        let text = text.into();
        warn!("{text}");
        self.push(text, true, 15.0);
    }

    /// Returns the text of each notification, oldest first.
    pub fn iter_texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|toast| toast.text.as_str())
    }

    fn push(&mut self, text: String, is_error: bool, seconds_left: f32) {
        self.0.retain(|toast| toast.text != text);
        self.0.push(Toast {
            text,
            is_error,
            seconds_left,
        });
    }
}

fn expire_toasts(mut toasts: ResMut<Toasts>, time: Res<Time<Real>>) {
    // Limit the step, so that a long frame, as at start-up, cannot expire an unseen toast.
    let step = time.delta_secs().min(0.25);
    for toast in toasts.0.iter_mut().take(MAX_TOASTS) {
        toast.seconds_left -= step;
    }
    toasts.0.retain(|toast| toast.seconds_left > 0.0);
}

fn show_toasts(mut gui: Gui, mut toasts: ResMut<Toasts>) -> Result {
    if toasts.0.is_empty() {
        return Ok(());
    }
    let ctx = gui.get_context()?;
    let width = (ctx.content_rect().width() - 60.0).clamp(100.0, 380.0);
    egui::Area::new("toasts".into())
        .order(egui::Order::Tooltip)
        .anchor(Align2::RIGHT_TOP, [-12.0, 60.0])
        .show(&ctx, |ui| {
            for toast in toasts.0.iter_mut().take(MAX_TOASTS) {
                let (icon, color) = match toast.is_error {
                    true => ("hazard-sign", BAD),
                    false => ("check-mark", GOOD),
                };
                ui.set_opacity((toast.seconds_left * 3.0).min(1.0));
                let frame = theme::create_frame()
                    .stroke(Stroke::new(1.5, color))
                    .show(ui, |ui| {
                        ui.set_width(width);
                        let mut job = egui::text::LayoutJob::simple(
                            icons::with_icon(icon, &toast.text),
                            theme::get_font(16.0),
                            TEXT,
                            width,
                        );
                        job.wrap.max_rows = MAX_ROWS;
                        ui.label(ui.painter().layout_job(job));
                    });
                if frame.response.interact(Sense::CLICK).clicked() {
                    toast.seconds_left = 0.0;
                }
            }
        });
    Ok(())
}
