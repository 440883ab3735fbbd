//! Side panels that are shown while a fight runs.
//!
//! A [compact](is_compact) window fits one panel: at the bottom in portrait orientation, and
//! otherwise at the right.

use bevy_egui::egui::{self, Align, Align2, Layout, Rect, RichText, Ui};

use super::{palette::GOLD, theme};

/// The height reserved for the HUD's buttons.
const TOP_MARGIN: f32 = 66.0;
const GAP: f32 = 8.0;
const MARGIN: f32 = 9.0;
/// The smallest window, in points, that fits a panel at each side and the fight between them.
const MIN_TWO_PANEL_SIZE: egui::Vec2 = egui::vec2(960.0, 480.0);
/// The fraction of a portrait window's height that the panel takes.
const BOTTOM_PANEL_SHARE: f32 = 0.45;
const SCROLL_BAR_WIDTH: f32 = 14.0;
/// Wide enough for a touch target.
const CLOSE_BUTTON_WIDTH: f32 = 36.0;

/// Whether the window fits only one panel.
pub fn is_compact(ctx: &egui::Context) -> bool {
    let size = ctx.content_rect().size();
    size.x < MIN_TWO_PANEL_SIZE.x || size.y < MIN_TWO_PANEL_SIZE.y
}

/// The rectangle of the open panel at the right or the bottom, and the pass in which it was shown.
#[derive(Clone, Copy)]
struct ShownPanel {
    rect: Rect,
    pass_number: u64,
}

/// Returns the window's rectangle without the open panel at its right or bottom, in points.
pub fn get_rect_beside_panel(ctx: &egui::Context) -> Rect {
    let window = ctx.content_rect();
    let panel = ctx.data(|data| data.get_temp::<ShownPanel>(egui::Id::NULL));
    match panel.filter(|panel| panel.pass_number + 1 >= ctx.cumulative_pass_nr()) {
        Some(panel) if panel.rect.left() <= window.left() + GAP => {
            window.with_max_y(panel.rect.top())
        }
        Some(panel) => window.with_max_x(panel.rect.left()),
        None => window,
    }
}

/// Returns the rectangle that the HUD and the fight are centred in: [`get_rect_beside_panel`] in a
/// compact window, and otherwise the whole window.
pub fn get_uncovered_rect(ctx: &egui::Context) -> Rect {
    match is_compact(ctx) {
        true => get_rect_beside_panel(ctx),
        false => ctx.content_rect(),
    }
}

/// The window edge that a panel is attached to, and its width in points.
#[derive(Clone, Copy, Debug)]
pub enum Dock {
    /// At the left edge.
    Left(f32),
    /// At the right edge.
    Right(f32),
}

impl Dock {
    fn get_compact_rect(self, window: Rect) -> Rect {
        let (Self::Left(width) | Self::Right(width)) = self;
        let rect = window.shrink(GAP);
        if window.aspect_ratio() < 1.0 {
            rect.with_min_y(window.bottom() - BOTTOM_PANEL_SHARE * window.height())
        } else {
            let left = rect.right() - (width + SCROLL_BAR_WIDTH).min(0.6 * window.width());
            rect.with_min_x(left).with_min_y(TOP_MARGIN - GAP)
        }
    }

    fn get_side_rect(self, ctx: &egui::Context, id: egui::Id) -> Rect {
        let window = ctx.content_rect();
        let (width, x) = match self {
            Self::Left(width) => (width, window.left() + GAP),
            Self::Right(width) => (width, window.right() - GAP - width),
        };
        let mut rect = Rect::from_x_y_ranges(x..=x + width, TOP_MARGIN..=window.bottom() - GAP);
        let hud = |name| {
            ctx.memory(|memory| memory.area_rect(name))
                .filter(|hud| hud.intersects(rect))
        };
        let (above, below) = (hud("vitals"), hud("skill bar"));
        rect.min.y = above.map_or(rect.top(), |hud| hud.bottom() + GAP);
        rect.max.y = below
            .map_or(rect.bottom(), |hud| hud.top() - GAP)
            .max(rect.top() + 200.0);
        // The HUD grows with each row of statuses, which must not move a control from under the
        // pointer.
        let pointer = ctx.pointer_latest_pos();
        let last = ctx.memory(|memory| memory.area_rect(id));
        if let Some(last) = last.filter(|last| pointer.is_some_and(|at| last.contains(at))) {
            rect.min.y = last.top();
        }
        rect
    }

    /// Shows a panel titled `title`. Returns whether its close button was clicked.
    pub fn show_panel(self, ctx: &egui::Context, title: &str, body: impl FnOnce(&mut Ui)) -> bool {
        let id = egui::Id::new(("dock", title));
        let is_compact = is_compact(ctx);
        let rect = match is_compact {
            true => self.get_compact_rect(ctx.content_rect()),
            false => self.get_side_rect(ctx, id),
        };
        if is_compact || matches!(self, Self::Right(_)) {
            let pass_number = ctx.cumulative_pass_nr();
            ctx.data_mut(|data| data.insert_temp(egui::Id::NULL, ShownPanel { rect, pass_number }));
        }
        let area = egui::Area::new(id)
            .pivot(Align2::LEFT_TOP)
            .fixed_pos(rect.min)
            .constrain(false)
            .fade_in(false);
        let closed = area.show(ctx, |ui| {
            // Contents that overflow must not grow the panel over the fight.
            ui.allocate_rect(rect, egui::Sense::hover());
            let inner = rect.shrink(MARGIN);
            let frame = theme::create_frame().inner_margin(MARGIN - 1.5);
            ui.painter().add(frame.paint(inner));
            let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(inner));
            ui.shrink_clip_rect(rect.shrink(2.0));
            theme::set_compact(ui);
            let closed = show_header(ui, title);
            if is_compact {
                // The controls above a panel's own scroll area could fill all of a short panel.
                egui::ScrollArea::both().auto_shrink(false).show(ui, body);
            } else {
                body(ui);
            }
            closed
        });
        closed.inner
    }
}

fn show_header(ui: &mut Ui, title: &str) -> bool {
    let row = ui.horizontal(|ui| {
        ui.label(
            RichText::new(title)
                .font(theme::get_title_font(18.0))
                .color(GOLD),
        );
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let close = egui::Button::new(RichText::new("×").size(22.0)).frame(false);
            let close = close.min_size(egui::vec2(CLOSE_BUTTON_WIDTH, 0.0));
            ui.add(close).on_hover_text("Close").clicked()
        })
    });
    row.inner.inner
}

/// Shows `contents` in a scroll area that fills the rest of a panel.
pub fn show_scroll_area(ui: &mut Ui, id: impl egui::AsIdSalt, contents: impl FnOnce(&mut Ui)) {
    if is_compact(ui.ctx()) {
        // The whole panel scrolls.
        ui.push_id(id, contents);
        return;
    }
    let area = egui::ScrollArea::vertical().id_salt(id).auto_shrink(false);
    area.show(ui, contents);
}

/// Draws `name` at the left of `rect` and `figure` at the right. `name` is truncated to fit.
pub fn draw_value_row(
    ui: &Ui,
    rect: egui::Rect,
    (name, name_color): (&str, egui::Color32),
    (figure, figure_color): (&str, egui::Color32),
) {
    let (painter, font) = (ui.painter(), theme::get_font(13.5));
    let at = rect.right_center();
    let taken = painter.text(at, Align2::RIGHT_CENTER, figure, font.clone(), figure_color);
    let mut job = egui::text::LayoutJob::simple_singleline(name.into(), font, name_color);
    job.wrap = egui::text::TextWrapping::truncate_at_width(taken.left() - rect.left() - 6.0);
    let galley = painter.layout_job(job);
    let bounds = Align2::LEFT_CENTER.anchor_size(rect.left_center(), galley.size());
    painter.galley(bounds.min, galley, name_color);
}
