//! Announcements over the fight: the countdown, waves, hints, speech, phases, level-ups and the verdict.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Color32, Painter, vec2},
};

use super::{
    layout::{self, HudAreas},
    touch_pad,
};
use crate::{
    arena::{
        fight::{Countdown, CountdownTick, get_verdict_label},
        input::TouchPad,
        screen::{Screen, is_screen_active},
        sound::{PlaySound, Sound},
        ui::{
            Gui, paint,
            palette::{BAD, BRONZE, GOLD, INK, TEXT},
            theme,
        },
    },
    combat::LevelUp,
    encounter::{Announcement, AnnouncementKind, EncounterState, EncounterSystems, Verdict},
};

const HEADLINE_SECONDS: f64 = 2.2;
/// A hint's base duration, to which `SECONDS_PER_CHAR` is added for each character.
const HINT_SECONDS: f64 = 4.0;
const SECONDS_PER_CHAR: f64 = 0.08;
/// From the bottom of the window to the bottom of a hint, which clears the skill bar.
const HINT_HEIGHT: f32 = 112.0;
/// A wider banner would overlap the corners of the HUD.
const MAX_BANNER_WIDTH: f32 = 680.0;

pub(super) fn plugin(app: &mut App) {
    let read = read_announcements.after(EncounterSystems::React);
    let draw = draw_countdown.run_if(is_screen_active(Screen::Fight));
    app.register_required_components::<EncounterState, Announcements>()
        .add_systems(FixedPostUpdate, read)
        .add_systems(EguiPrimaryContextPass, draw)
        .add_observer(play_countdown_sound);
}

fn play_countdown_sound(tick: On<CountdownTick>, mut sounds: MessageWriter<PlaySound>) {
    sounds.write(match tick.0 {
        0 => PlaySound(Sound::Warning, 1.0),
        _ => PlaySound(Sound::Click, 1.0),
    });
}

fn draw_countdown(mut gui: Gui, countdown: Single<&Countdown>) -> Result {
    let ctx = gui.get_context()?;
    let painter = ctx.layer_painter(egui::LayerId::background());
    let (center, anchor) = (layout::get_hud_rect(&ctx).center(), Align2::CENTER_CENTER);
    let (digit, font) = (countdown.0.ceil(), theme::get_title_font(96.0));
    paint::draw_text(&painter, center, anchor, digit, font, GOLD);
    Ok(())
}

/// A component of a fight's entity: its latest headline and hint.
#[derive(Component, Default)]
pub struct Announcements {
    headline: TimedText,
    hint: TimedText,
}

impl Announcements {
    /// Returns the level's latest hint, which may be empty.
    pub fn hint(&self) -> &str {
        &self.hint.text
    }
}

#[derive(Default)]
struct TimedText {
    text: String,
    expires_at: f64,
}

impl TimedText {
    fn get_opacity(&self, now: f64) -> Option<f32> {
        (now < self.expires_at).then(|| ((self.expires_at - now) * 2.0).min(1.0) as f32)
    }
}

fn read_announcements(
    fight: Single<(&EncounterState, &mut Announcements)>,
    mut announcements: MessageReader<Announcement>,
    mut level_ups: MessageReader<LevelUp>,
) {
    let (encounter, mut current) = fight.into_inner();
    let level = &encounter.scenario().level;
    let show_for = |seconds, text| TimedText {
        text,
        expires_at: encounter.now() + seconds,
    };
    let headline = |text| show_for(HEADLINE_SECONDS, text);
    let final_wave = level.endless.is_none().then_some(level.waves.len());
    let find_blueprint = |entity| {
        let fighter = encounter.fighters().iter().find(|f| f.entity == entity)?;
        Some(encounter.get_blueprint(fighter))
    };
    for Announcement { kind, text } in announcements.read() {
        let mut text = text.clone();
        let title = match *kind {
            AnnouncementKind::Speech(entity) => {
                let speaker = find_blueprint(entity).map_or("", |speaker| &speaker.actor.name);
                if !speaker.is_empty() && !text.is_empty() {
                    text = format!("{speaker}: {text}");
                }
                String::new()
            }
            AnnouncementKind::Wave(1) => level.name.clone(),
            AnnouncementKind::Wave(wave) if Some(wave) == final_wave => "Final wave".into(),
            AnnouncementKind::Wave(wave) => format!("Wave {wave}"),
            AnnouncementKind::Phase(entity) => {
                let phase = find_blueprint(entity).map_or(1, |boss| boss.phase);
                format!("Phase {}", phase + 1)
            }
        };
        if !title.is_empty() {
            current.headline = headline(title);
        }
        if !text.is_empty() {
            let seconds = HINT_SECONDS + text.chars().count() as f64 * SECONDS_PER_CHAR;
            current.hint = show_for(seconds, text);
        }
    }
    let hero = encounter.get_hero().map(|hero| hero.entity);
    for up in level_ups.read().filter(|up| Some(up.entity) == hero) {
        current.headline = headline(format!("{} level {}", up.skill, up.level));
    }
}

pub(super) fn draw_announcements(
    mut gui: Gui,
    fight: Single<(&EncounterState, &Announcements)>,
    pad: Res<TouchPad>,
    areas: Res<HudAreas>,
) -> Result {
    let (encounter, current) = *fight;
    let ctx = gui.get_context()?;
    let window = layout::get_hud_rect(&ctx);
    let mut painter = ctx.layer_painter(egui::LayerId::background());
    let show_banner = |painter: &Painter, text: &str, size, color| {
        draw_banner(painter, window, &areas, text, size, color)
    };

    if let Some(ending) = encounter.ending() {
        let is_victory = ending.verdict == Verdict::Victory;
        let color = if is_victory { GOLD } else { BAD };
        painter.set_opacity(((encounter.now() - ending.seconds) * 3.0).min(1.0) as f32);
        show_banner(&painter, get_verdict_label(ending.verdict), 64.0, color);
        return Ok(());
    }
    if let Some(opacity) = current.headline.get_opacity(encounter.now()) {
        painter.set_opacity(opacity);
        show_banner(&painter, &current.headline.text, 30.0, GOLD);
    }
    if let Some(opacity) = current.hint.get_opacity(encounter.now()) {
        painter.set_opacity(opacity);
        let bounds = window.with_max_y(window.bottom() - HINT_HEIGHT);
        let bounds = touch_pad::exclude_buttons(&ctx, &pad, bounds);
        let width = (bounds.width() - 60.0).min(620.0);
        let font = theme::get_font(if layout::is_small(&ctx) { 14.0 } else { 18.0 });
        let mut job = egui::text::LayoutJob::simple(current.hint().into(), font, TEXT, width);
        (job.halign, job.wrap.max_rows) = (egui::Align::Center, 6);
        let galley = painter.layout_job(job);
        let rect = Align2::CENTER_BOTTOM.anchor_size(bounds.center_bottom(), galley.size());
        let (frame, fill) = (rect.expand2(vec2(16.0, 8.0)), INK.gamma_multiply(0.88));
        painter.rect(frame, 4, fill, (1.0, BRONZE), egui::StrokeKind::Inside);
        painter.galley(rect.center_top(), galley, TEXT);
    }
    Ok(())
}

/// Draws `text` across the upper part of `window`, below any of `areas` that it would overlap.
fn draw_banner(
    painter: &Painter,
    window: egui::Rect,
    areas: &HudAreas,
    text: &str,
    size: f32,
    color: Color32,
) {
    let max_width = (0.9 * window.width()).min(MAX_BANNER_WIDTH);
    let galley = painter.layout_no_wrap(text.into(), theme::get_title_font(size), color);
    let (full_width, full_size) = (galley.size().x, size);
    let size = (size * (max_width / full_width).min(1.0)).floor().max(16.0);
    let width = (full_width * size / full_size).min(max_width);
    let mut center = window.lerp_inside([0.5, 0.19]);
    for area in [areas.vitals, areas.bosses, areas.status] {
        if area.left() < center.x + width / 2.0 && center.x - width / 2.0 < area.right() {
            center.y = center.y.max(area.bottom() + size);
        }
    }
    let band =
        egui::Rect::from_center_size(center, vec2((size * 18.0).max(width * 1.4), size * 1.6));
    paint::draw_ribbon(painter, band, INK.gamma_multiply(0.95));
    paint::draw_divider(painter, band.center_bottom(), band.width() * 0.7);
    let (anchor, font) = (Align2::CENTER_CENTER, theme::get_title_font(size));
    let max_width = max_width + layout::GAP;
    paint::draw_truncated_text(painter, center, anchor, text, font, color, max_width);
}
