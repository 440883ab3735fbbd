//! The HUD is readable and its elements do not overlap.

use bevy::prelude::*;
use bevy_egui::{EguiContext, egui};
use bevy_fray::{
    arena::{
        Menu, Origin, Screen, StartFight,
        hud::layout::{HudAreas, get_button_rect, get_buttons_rect},
        scene::ArenaCamera,
        ui::Toasts,
    },
    content::Level,
    numbers::FloatingNumbers,
};

use crate::game::Game;

const LONG_NAME: &str =
    "The Exceedingly Long and Winding Descent into the Forgotten Catacombs of the Nameless King";

fn start_autopilot(game: &mut Game, level: &str) {
    let fight = StartFight::new(Level::from_ron(level).unwrap(), Origin::Shared);
    let fight = StartFight {
        seed: Some(1),
        ..fight.with_autopilot()
    };
    game.app.world_mut().write_message(fight);
    game.run_frames(10);
}

fn get_context(game: &mut Game) -> egui::Context {
    let world = game.app.world_mut();
    let mut context = world.query::<&mut EguiContext>().single_mut(world).unwrap();
    context.get_mut().clone()
}

fn get_number_rects(game: &mut Game) -> Vec<Rect> {
    let world = game.app.world_mut();
    let camera = world
        .query_filtered::<Entity, With<ArenaCamera>>()
        .single(world)
        .unwrap();
    game.get_resource::<FloatingNumbers>()
        .get_viewport_rects(camera)
        .collect()
}

#[test]
fn top_hud_fits_every_window_and_pause_is_clickable() {
    let mut game = Game::new();
    for (width, height, ui_scale) in [
        (360.0, 640.0, 1.5),
        (844.0, 340.0, 1.5),
        (360.0, 640.0, 1.0),
        (640.0, 480.0, 1.0),
        (1280.0, 720.0, 1.0),
        (1280.0, 720.0, 1.5),
    ] {
        game.resize_window(width, height, ui_scale);
        start_autopilot(
            &mut game,
            &format!(
                r#"(name: "{LONG_NAME}", hero: (like: "adventurer", name: "{LONG_NAME}"),
            waves: [(pause: 0, spawns: [(who: (like: "boss", name: "{LONG_NAME}"))]), (spawns: [(who: "rat")])])"#
            ),
        );
        let ctx = get_context(&mut game);
        let areas = game.get_resource::<HudAreas>();
        let rects = [
            areas.vitals,
            areas.bosses,
            areas.status,
            get_buttons_rect(&ctx),
        ];
        for (index, rect) in rects.iter().enumerate() {
            let is_clear = !rects[..index]
                .iter()
                .any(|other| other.intersects(rect.shrink(1.0)));
            assert!(
                rect.is_positive() && ctx.content_rect().contains_rect(*rect) && is_clear,
                "{width}x{height} at {ui_scale}: area {index} of {rects:?}",
            );
        }
        let centre = ctx.content_rect().center();
        assert!(
            !rects.iter().any(|rect| rect.expand(20.0).contains(centre)),
            "{rects:?}"
        );
        let pause = get_button_rect(&ctx, 0).center() * ctx.zoom_factor();
        game.click_at(vec2(pause.x, pause.y));
        assert_eq!(
            game.get_ui_state().1,
            Menu::Pause,
            "{width}x{height} at {ui_scale}"
        );
    }
}

#[test]
fn numbers_on_tall_boss_are_visible_below_boss_bar() {
    for scale in [2, 4, 10] {
        let mut game = Game::new();
        start_autopilot(
            &mut game,
            &format!(
                r#"(start: (0, 0), hero: (like: "elite_player", speed: 0, adventurer: (weapons: ["bow"])),
            waves: [(pause: 0, spawns: [(at: (0, -5), who: (like: "boss", speed: 0, health_multiplier: 100,
                tactics: (passive: true), model: (like: "warden", scale: {scale})))])])"#
            ),
        );
        game.set_frame_rate(20);
        let mut number_count = 0;
        while game.get_encounter().now() < 5.0 {
            game.run_frames(1);
            let bar = game.get_resource::<HudAreas>().bosses;
            for rect in get_number_rects(&mut game) {
                assert!(rect.min.y > bar.bottom() - 0.5, "{rect:?} at scale {scale}");
                number_count += 1;
            }
        }
        assert!(number_count > 20, "{number_count} at scale {scale}");
    }
}

#[test]
fn nameplates_never_overlap_numbers() {
    let names = ["Ana", "Bruno", "Carla", "Diego", "Elena", "Fabio"];
    let spawns = names.map(|name| format!(r#"(count: 3, at: (0, -2), who: (like: "zombie", name: "{name}", health_multiplier: 50))"#));
    let mut game = Game::new();
    start_autopilot(
        &mut game,
        &format!(
            r#"(start: (0, 0), hero: (like: "adventurer", immortal: true), waves: [(pause: 0, spawns: [{}])])"#,
            spawns.join(", "),
        ),
    );
    game.set_frame_rate(20);
    let mut checked_count = 0;
    while game.get_encounter().now() < 6.0 {
        game.run_frames(1);
        for number in get_number_rects(&mut game) {
            for name in names.iter().filter_map(|name| game.get_text_rect(name)) {
                assert!(
                    name.intersect(number).is_empty(),
                    "{name:?} covers {number:?}"
                );
                checked_count += 1;
            }
        }
    }
    assert!(checked_count > 50, "{checked_count}");
}

#[test]
fn damage_chart_labels_both_axes() {
    let mut game = Game::new();
    start_autopilot(
        &mut game,
        r#"(start: (0, 0), hero: (speed: 0, mu: (health: 100),
            abilities: [(range: 5, pace: Seconds(1), strikes: [(damage: Raw(370), delay: 0)])]),
        waves: [(pause: 0, spawns: [(at: (0, -2), who: (mu: (health: 4440), tactics: (passive: true)))])])"#,
    );
    game.set_frame_rate(8);
    game.wait_until(|game| game.get_ui_state().0 == Screen::Results);
    game.run_frames(5);
    let heights = ["100", "200", "300", "400"].map(|label| game.locate_text(label).y);
    assert!(heights.is_sorted_by(|lower, higher| lower > higher));
    assert!(game.locate_text("2 s").x < game.locate_text("10 s").x);
}

#[test]
fn reached_limit_is_reported_once_per_fight() {
    const LEVEL: &str = r#"(practice: true, start: (0, 0),
        hero: (speed: 0, mu: (health: 100, attack_speed: 5000),
            statuses: [(name: "Frenzy", seconds: 1000, boosts: {AttackSpeed: 500})],
            abilities: [(range: 5, pace: Attack(1), strikes: [(damage: Raw(1), delay: 0)])]),
        waves: [(pause: 0, spawns: [(at: (0, -2), who: "dummy")])])"#;
    let take_notices = |game: &mut Game| {
        let toasts = std::mem::take(&mut *game.app.world_mut().resource_mut::<Toasts>());
        let notices = toasts
            .iter_texts()
            .filter(|text| text.contains("limit of 100 times the base attack speed"));
        notices.count()
    };
    let mut game = Game::new();
    for _ in 0..2 {
        start_autopilot(&mut game, LEVEL);
        game.wait_until(|game| game.has_text("reached the limit"));
        game.run_frames(60);
        assert_eq!(take_notices(&mut game), 1);
        game.run_frames(30);
        assert_eq!(take_notices(&mut game), 0);
    }
}

#[test]
fn pools_of_hero_and_boss_have_bars_and_speech_names_speaker() {
    let mut game = Game::new();
    game.play_level(
        r#"(start: (0, 0), hero: (mu: (health: 1000), pools: {"rage": (current: 30, max: 80)}),
        waves: [(pause: 0, spawns: [(at: (0, -6), who: (name: "Ogre", boss: true, mu: (health: 5000),
            tactics: (passive: true), pools: {"stagger": (current: 5, max: 60)},
            triggers: [(on: After(0.1), effects: [Say("Begone")])]))])])"#,
    );
    game.wait_until(|game| game.has_text("Ogre: Begone"));
    let areas = game.get_resource::<HudAreas>();
    for (text, area) in [
        ("Rage", areas.vitals),
        ("30 / 80", areas.vitals),
        ("Stagger", areas.bosses),
        ("5 / 60", areas.bosses),
    ] {
        let position = game.locate_text(text);
        assert!(area.contains(egui::pos2(position.x, position.y)), "{text}");
    }
}
