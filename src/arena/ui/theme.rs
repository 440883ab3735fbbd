//! Fonts, the egui style and the interface's scale.

use bevy::{prelude::*, window::PrimaryWindow};
use bevy_egui::{
    EguiContext, PrimaryEguiContext,
    egui::{self, Color32, FontData, FontDefinitions, FontFamily, FontId, Stroke, TextStyle},
};

use super::palette::{BAD, BRONZE, EMBER, GOLD, INK, LIT, MUTED, PANEL, RAISED, TEXT};
use crate::arena::settings::Settings;

/// The window size, in points, that layouts are designed for. Larger windows scale up.
const DESIGN_SIZE: Vec2 = Vec2::new(1280.0, 720.0);
/// Below this, text on a phone is too small to read. Layouts rearrange instead.
const MIN_SCALE: f32 = 0.75;
/// The smallest window, in points, that every layout fits. It limits the scale.
const MIN_LAYOUT_SIZE: Vec2 = Vec2::new(320.0, 300.0);
const SCALE_STEPS: f32 = 20.0;

macro_rules! font {
    ($name:literal) => {
        (
            $name,
            include_bytes!(concat!("../../../assets/fonts/", $name, ".ttf")),
        )
    };
}

/// The title font, the body font, then the fallbacks of both.
const FONTS: [(&str, &[u8]); 6] = [
    font!("Cinzel"),
    font!("FiraSans"),
    font!("Icons"),
    font!("NotoShapes"),
    font!("NotoSwords"),
    font!("NotoBrackets"),
];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (apply_theme, update_zoom).after(bevy_egui::EguiPreUpdateSet::InitContexts),
    );
}

/// Returns the font of titles, names and buttons, at `size` points.
pub fn get_title_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("display".into()))
}

/// Returns the font of body text, at `size` points.
pub fn get_font(size: f32) -> FontId {
    FontId::proportional(size)
}

/// Whether the window is too narrow for side-by-side columns, like a phone in portrait orientation.
pub fn is_narrow(ctx: &egui::Context) -> bool {
    ctx.content_rect().width() < 800.0
}

/// Creates the frame of a panel.
pub fn create_frame() -> egui::Frame {
    egui::Frame::new()
        .fill(PANEL)
        .stroke(Stroke::new(1.5, BRONZE))
        .corner_radius(3)
        .inner_margin(12)
        .shadow(create_shadow())
}

/// Sets smaller text and spacing in `ui`, for a panel beside the fight.
pub fn set_compact(ui: &mut egui::Ui) {
    let style = ui.style_mut();
    for text in [TextStyle::Body, TextStyle::Button, TextStyle::Monospace] {
        style.text_styles.insert(text, get_font(14.0));
    }
    let spacing = &mut style.spacing;
    spacing.item_spacing = egui::vec2(5.0, 4.0);
    spacing.button_padding = egui::vec2(6.0, 2.0);
    spacing.interact_size.y = 22.0;
    spacing.icon_width = 17.0;
    spacing.icon_width_inner = 10.0;
    spacing.icon_spacing = 5.0;
    spacing.indent = 10.0;
}

fn create_shadow() -> egui::Shadow {
    egui::Shadow {
        offset: [0, 4],
        blur: 18,
        spread: 0,
        color: Color32::from_black_alpha(150),
    }
}

fn apply_theme(mut context: Single<&mut EguiContext, Added<PrimaryEguiContext>>) {
    let ctx = context.get_mut();
    ctx.set_fonts(load_fonts());
    ctx.set_theme(egui::Theme::Dark);
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.global_style_mut(configure_style);
}

fn load_fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::empty();
    for (name, bytes) in FONTS {
        fonts
            .font_data
            .insert(name.into(), FontData::from_static(bytes).into());
    }
    let names = FONTS.map(|(name, _)| name.to_owned());
    fonts.families = [
        (get_title_font(1.0).family, names.to_vec()),
        (FontFamily::Proportional, names[1..].to_vec()),
        (FontFamily::Monospace, names[1..].to_vec()),
    ]
    .into();
    fonts
}

fn configure_style(style: &mut egui::Style) {
    style.text_styles = [
        (TextStyle::Heading, get_title_font(20.0)),
        (TextStyle::Body, get_font(16.0)),
        (TextStyle::Button, get_font(16.0)),
        (TextStyle::Monospace, FontId::monospace(15.0)),
        (TextStyle::Small, get_font(13.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.15;

    let spacing = &mut style.spacing;
    spacing.item_spacing = egui::vec2(10.0, 8.0);
    spacing.button_padding = egui::vec2(10.0, 3.0);
    spacing.interact_size.y = 26.0;
    spacing.window_margin = 12.into();
    spacing.menu_margin = 10.into();
    spacing.icon_width = 20.0;
    spacing.icon_width_inner = 12.0;
    spacing.icon_spacing = 8.0;
    spacing.slider_width = 170.0;
    spacing.tooltip_width = 340.0;
    spacing.scroll = egui::style::ScrollStyle::solid();
    spacing.scroll.foreground_color = true;

    let visuals = &mut style.visuals;
    visuals.window_fill = PANEL;
    visuals.panel_fill = PANEL;
    visuals.window_stroke = Stroke::new(1.5, BRONZE);
    visuals.window_corner_radius = 3.into();
    visuals.menu_corner_radius = 3.into();
    visuals.window_shadow = create_shadow();
    visuals.popup_shadow = create_shadow();
    visuals.extreme_bg_color = INK;
    visuals.code_bg_color = INK;
    visuals.faint_bg_color = RAISED.gamma_multiply(0.5);
    visuals.weak_text_color = Some(MUTED);
    visuals.hyperlink_color = GOLD;
    visuals.warn_fg_color = GOLD;
    visuals.error_fg_color = BAD;
    visuals.selection.bg_fill = EMBER;
    visuals.selection.stroke = Stroke::new(1.5, TEXT);
    visuals.slider_trailing_fill = true;
    visuals.interact_cursor = Some(egui::CursorIcon::PointingHand);

    let look = |fill, border, text| egui::style::WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::new(1.0, border),
        fg_stroke: Stroke::new(1.5, text),
        corner_radius: 3.into(),
        expansion: 0.0,
    };
    visuals.widgets = egui::style::Widgets {
        noninteractive: look(PANEL, LIT, TEXT),
        inactive: look(RAISED, BRONZE, TEXT),
        hovered: look(LIT, GOLD, Color32::WHITE),
        active: look(LIT, GOLD, GOLD),
        open: look(LIT, BRONZE, TEXT),
    };
}

fn update_zoom(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    window: Single<&Window, With<PrimaryWindow>>,
    settings: Res<Settings>,
) {
    let ctx = context.get_mut();
    // Rescaling would move the scale's own slider out from under the pointer.
    if ctx.dragged_id().is_none() {
        let fit = (window.size() / DESIGN_SIZE).min_element().max(MIN_SCALE);
        // Discrete steps keep a window that is being resized from filling the font atlas.
        let steps = (fit * settings.ui_scale * SCALE_STEPS).round();
        let max_steps = ((window.size() / MIN_LAYOUT_SIZE).min_element() * SCALE_STEPS).floor();
        // A minimised window has no size.
        ctx.set_zoom_factor(steps.min(max_steps).max(SCALE_STEPS / 2.0) / SCALE_STEPS);
    }
}
