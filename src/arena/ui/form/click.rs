//! Clicks on buttons that remove a list item, where the next item's button takes the same position.

use bevy_egui::egui::{Id, Pos2, Response};

const DOUBLE_CLICK_SECONDS: f64 = 0.5;
const DOUBLE_CLICK_DISTANCE: f32 = 6.0;

/// Whether `response` was clicked, other than by the second click of a double click.
///
/// `Response::double_clicked` would also reject both clicks when they arrive in one frame.
pub fn is_single_click(response: &Response) -> bool {
    let Some(position) = response
        .interact_pointer_pos()
        .filter(|_| response.clicked())
    else {
        return response.clicked();
    };
    let (now, frame_seconds) = (response.ctx).input(|input| (input.time, input.unstable_dt));
    let id = Id::new("last removal click");
    response.ctx.data_mut(|data| {
        let is_repeat = data
            .get_temp::<(f64, Pos2)>(id)
            .is_some_and(|(time, previous)| {
                now - time < DOUBLE_CLICK_SECONDS + f64::from(frame_seconds)
                    && previous.distance(position) < DOUBLE_CLICK_DISTANCE
            });
        if !is_repeat {
            data.insert_temp(id, (now, position));
        }
        !is_repeat
    })
}
