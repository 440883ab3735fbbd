//! The framed page that most screens and menus are drawn on.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, Sense, Ui, vec2},
};

use super::{
    paint,
    palette::{GOLD, INK, MUTED},
    theme,
};
use crate::arena::screen::Back;

const MARGIN: f32 = 18.0;
const HEADER_HEIGHT: f32 = 48.0;
const FOOTER_HEIGHT: f32 = 56.0;
/// A window with a side shorter than this, in points, gets `SMALL_MARGIN`.
const SMALL_WINDOW_SIDE: f32 = 500.0;
const SMALL_MARGIN: f32 = 9.0;
/// If the buttons would leave the body less than this, they scroll with it.
const MIN_BODY_HEIGHT: f32 = 90.0;
const CLOSE_BUTTON_SIZE: f32 = 36.0;

/// Access to egui for a system in `EguiPrimaryContextPass`.
#[derive(SystemParam)]
pub struct Gui<'w, 's> {
    contexts: EguiContexts<'w, 's>,
    back: MessageWriter<'w, Back>,
}

impl Gui<'_, '_> {
    /// Returns the primary egui context.
    pub fn get_context(&mut self) -> Result<egui::Context> {
        Ok(self.contexts.ctx_mut()?.clone())
    }

    /// Shows a centred modal page, at most `width` points wide. It shrinks and scrolls to fit a
    /// small window, and its close button sends [`Back`].
    pub fn show_page(&mut self, title: &str, width: f32, body: impl FnOnce(&mut Ui)) -> Result {
        self.show_modal(title, width, body, None::<fn(&mut Ui)>)
    }

    /// Shows a [page](Self::show_page) with a row of `buttons` that stays visible under `body`.
    pub fn show_dialog(
        &mut self,
        title: &str,
        width: f32,
        body: impl FnOnce(&mut Ui),
        buttons: impl FnOnce(&mut Ui),
    ) -> Result {
        self.show_modal(title, width, body, Some(buttons))
    }

    fn show_modal(
        &mut self,
        title: &str,
        width: f32,
        body: impl FnOnce(&mut Ui),
        mut buttons: Option<impl FnOnce(&mut Ui)>,
    ) -> Result {
        let ctx = self.get_context()?;
        let window_size = ctx.content_rect().size();
        let is_small = window_size.min_elem() < SMALL_WINDOW_SIDE;
        let margin = if is_small { SMALL_MARGIN } else { MARGIN };
        let available = window_size - egui::Vec2::splat(3.0 * margin + 2.0);
        let id = egui::Id::new(("page", title));
        let footer_id = id.with("footer");
        let footer_height = match buttons {
            Some(_) => ctx
                .data(|data| data.get_temp(footer_id))
                .unwrap_or(FOOTER_HEIGHT),
            None => 0.0,
        };
        let content_height = available.y - HEADER_HEIGHT - 8.0;
        let is_footer_fixed = content_height - footer_height >= MIN_BODY_HEIGHT;
        let body_height = content_height - if is_footer_fixed { footer_height } else { 0.0 };
        let scrolling_buttons = buttons.take_if(|_| !is_footer_fixed);

        let modal = egui::Modal::new(id)
            .frame(theme::create_frame().inner_margin(margin))
            .backdrop_color(INK.gamma_multiply(0.78));
        modal.show(&ctx, |ui| {
            ui.set_width(width.min(available.x).max(120.0));
            if show_header(ui, title) {
                self.back.write(Back);
            }
            egui::ScrollArea::both()
                .max_height(body_height)
                .min_scrolled_height(body_height)
                .auto_shrink([false, true])
                .show(ui, |ui| {
                    // The margin leaves space for the markers beside a focused button.
                    let frame = egui::Frame::new().inner_margin(egui::Margin::symmetric(6, 1));
                    frame.show(ui, |ui| {
                        body(ui);
                        show_footer(ui, footer_id, scrolling_buttons);
                    });
                    scroll_to_focus(ui);
                });
            show_footer(ui, footer_id, buttons);
            paint::draw_corners(ui.painter(), ui.min_rect().expand(margin + 1.0));
        });
        Ok(())
    }
}

/// Draws `buttons`, if any, and stores their height under `id` for the next frame's layout.
fn show_footer(ui: &mut Ui, id: egui::Id, buttons: Option<impl FnOnce(&mut Ui)>) {
    let Some(buttons) = buttons else { return };
    let top = ui.cursor().top();
    ui.separator();
    ui.horizontal_wrapped(buttons);
    let height = ui.cursor().top() - top;
    ui.data_mut(|data| data.insert_temp(id, height));
}

/// Shows `title` and the close button. Returns whether the button was clicked.
fn show_header(ui: &mut Ui, title: &str) -> bool {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), HEADER_HEIGHT));
    let painter = ui.painter();
    let galley = painter.layout_no_wrap(title.into(), theme::get_title_font(28.0), GOLD);
    let scale = (rect.width() - 2.0 * CLOSE_BUTTON_SIZE) / galley.size().x;
    let font = theme::get_title_font((28.0 * scale.clamp(0.4, 1.0)).floor());
    let (top, bottom) = (rect.center_top(), rect.center_bottom());
    paint::draw_text(painter, top, Align2::CENTER_TOP, title, font, GOLD);
    paint::draw_divider(painter, bottom - vec2(0.0, 5.0), rect.width());

    let corner =
        Align2::RIGHT_TOP.align_size_within_rect(egui::Vec2::splat(CLOSE_BUTTON_SIZE), rect);
    let close = ui.interact(corner, ui.id().with("close"), Sense::CLICK);
    let color = if close.hovered() { GOLD } else { MUTED };
    let (centre, font) = (corner.center(), theme::get_font(32.0));
    paint::draw_text(painter, centre, Align2::CENTER_CENTER, "×", font, color);
    close
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .clicked()
}

/// Scrolls to a widget when a keyboard or gamepad moves the focus to it.
fn scroll_to_focus(ui: &mut Ui) {
    let focused = ui.memory(|memory| memory.focused());
    let key = ui.id().with("followed");
    if ui.data(|data| data.get_temp(key)) == Some(focused) {
        return;
    }
    ui.data_mut(|data| data.insert_temp(key, focused));
    if let Some(widget) = focused.and_then(|id| ui.ctx().read_response(id))
        && ui.min_rect().contains_rect(widget.rect)
    {
        ui.scroll_to_rect(widget.rect.expand(8.0), None);
    }
}
