//! The title screen.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, Direction, Shape, vec2};

use crate::arena::{
    fight::Launcher,
    screen::{Menu, Screen},
    ui::{
        Gui, icons, paint,
        palette::{GOLD, HEALTH, INK, TEXT},
        theme,
        widgets::Button,
    },
};

/// The icon, label and target of each button that opens a screen.
const SCREENS: &[(&str, &str, Screen)] = &[
    ("treasure-map", "Campaign", Screen::Campaign),
    ("anvil", "Sandbox", Screen::Sandbox),
    ("sword-clash", "Duel", Screen::Duel),
    ("film-projector", "Replays", Screen::Replays),
    ("pencil", "Editor", Screen::Editor),
    ("scales", "Balance", Screen::Balance),
];

const WIDTH: f32 = 340.0;
/// A window shorter than this, in points, gets a small logo and three columns of buttons.
const SHORT_WINDOW_HEIGHT: f32 = 480.0;
const SHORT_WINDOW_MENU_WIDTH: f32 = 500.0;
const MARGIN: f32 = 12.0;

pub(super) fn draw_title(
    mut gui: Gui,
    mut launcher: Launcher,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    let ctx = gui.get_context()?;
    let window = ctx.content_rect();
    let backdrop = ctx.layer_painter(egui::LayerId::background());
    let is_short = window.height() < SHORT_WINDOW_HEIGHT;
    let (anchor, offset) = if is_short || theme::is_narrow(&ctx) {
        backdrop.rect_filled(window, 0, INK.gamma_multiply(0.8));
        (Align2::CENTER_CENTER, 0.0)
    } else {
        let shade = INK.gamma_multiply(0.9);
        let (solid, fading) = window.with_max_x(700.0).split_left_right_at_x(380.0);
        for (rect, shades) in [
            (solid, [INK.gamma_multiply(0.97), shade]),
            (fading, [shade, Color32::TRANSPARENT]),
        ] {
            backdrop.add(Shape::gradient_rect(rect, Direction::LeftToRight, shades));
        }
        (Align2::LEFT_CENTER, 70.0)
    };

    let max_size = window.shrink(MARGIN).size();
    let (width, column_count) = match is_short && max_size.x >= SHORT_WINDOW_MENU_WIDTH {
        true => (SHORT_WINDOW_MENU_WIDTH, 3.0),
        false => (WIDTH.min(max_size.x), 2.0),
    };
    let area = egui::Area::new("title".into()).anchor(anchor, [offset, 0.0]);
    area.show(&ctx, |ui| {
        egui::ScrollArea::vertical()
            .max_height(max_size.y)
            .min_scrolled_height(max_size.y)
            .show(ui, |ui| {
                ui.set_width(width);
                if is_short {
                    let name = egui::RichText::new("FRAY").font(theme::get_title_font(52.0));
                    ui.vertical_centered(|ui| ui.label(name.color(GOLD)));
                } else {
                    draw_logo(ui, width, window.height() > 600.0);
                }
                show_buttons(ui, column_count, &mut launcher, &mut exit);
            });
    });
    Ok(())
}

fn show_buttons(
    ui: &mut egui::Ui,
    column_count: f32,
    launcher: &mut Launcher,
    exit: &mut MessageWriter<AppExit>,
) {
    let (width, gap) = (ui.available_width(), ui.spacing().item_spacing.x);
    let has_progress = !launcher.progress.chapters.is_empty();
    let label = if has_progress { "Continue" } else { "Fight" };
    let fight = Button::new("crossed-swords", label).with_primary(true);
    if fight.with_width(width).show(ui) {
        match launcher.campaign.find_current_chapter(&launcher.progress) {
            Some(chapter) => launcher.start_fight(launcher.create_chapter_fight(chapter)),
            None => launcher.show_screen(Screen::Duel),
        }
    }
    let column_width = ((width + gap) / column_count - gap).floor();
    let create_button = |icon, name| Button::new(icon, name).with_width(column_width);
    ui.horizontal_wrapped(|ui| {
        for &(icon, name, screen) in SCREENS {
            if create_button(icon, name).show(ui) {
                launcher.show_screen(screen);
            }
        }
        if create_button("open-book", "Numbers").show(ui) {
            launcher.open_menu(Menu::Legend);
        }
        if create_button("cog", "Settings").show(ui) {
            launcher.open_menu(Menu::Settings);
        }
        #[cfg(target_arch = "wasm32")]
        if create_button("share", "Paste code").show(ui) {
            crate::arena::web::prompt_for_code();
        }
        if !cfg!(target_arch = "wasm32") && create_button("exit-door", "Quit").show(ui) {
            exit.write(AppExit::Success);
        }
    });
}

fn draw_logo(ui: &mut egui::Ui, width: f32, with_emblem: bool) {
    let height = if with_emblem { 260.0 } else { 165.0 };
    let (rect, painter) = (ui.allocate_space(vec2(width, height)).1, ui.painter());
    let above_base = |height| rect.center_bottom() - vec2(0.0, height);
    let draw_centered = |height, text: &str, font, color| {
        let center = above_base(height);
        paint::draw_text(painter, center, Align2::CENTER_CENTER, text, font, color);
    };
    if with_emblem {
        let emblem = icons::get_glyph("crossed-swords").to_string();
        draw_centered(210.0, &emblem, theme::get_font(92.0), HEALTH);
    }
    draw_centered(110.0, "FRAY", theme::get_title_font(108.0), GOLD);
    paint::draw_divider(painter, above_base(54.0), width);
    let font = theme::get_title_font(17.0);
    draw_centered(30.0, "Every hit has a reason", font, TEXT);
}
