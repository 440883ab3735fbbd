//! Phone windows in portrait and landscape, at the default and the largest UI scale.

use bevy::{input::touch::TouchPhase, prelude::*};
use bevy_fray::arena::{
    Menu, Screen, SidePanel, input::TouchPad, sandbox::Sandbox, scene::ArenaCamera, ui::icons,
};

use crate::game::Game;

/// Width, height and UI scale.
const LAYOUTS: [(f32, f32, f32); 4] = [
    (360.0, 640.0, 1.5),
    (844.0, 340.0, 1.5),
    (360.0, 640.0, 1.0),
    (844.0, 340.0, 1.0),
];

fn get_icon_position(game: &Game, icon: &str) -> Vec2 {
    let mut positions = game.get_text_positions(&icons::get_glyph(icon).to_string());
    // The sandbox's panel has icons too, further down.
    positions.sort_by(|first, second| first.y.total_cmp(&second.y));
    positions[0]
}

fn tap_icon(game: &mut Game, icon: &str) {
    game.tap_screen(get_icon_position(game, icon));
}

#[track_caller]
fn tap_text(game: &mut Game, text: &str) {
    let position = game.scroll_to_text(text);
    game.tap_screen(position);
}

#[test]
fn every_menu_is_reachable() {
    let mut game = Game::new();
    for (width, height, ui_scale) in LAYOUTS {
        game.resize_window(width, height, ui_scale);
        for (buttons, texts) in [
            (
                &["Settings"][..],
                &["70%", "High", "Show the", "Defaults"][..],
            ),
            (&["Settings", "Controls"], &["Gamepad", "RT", "Defaults"]),
            (&["Campaign"], &["First Fight", "Watch"]),
            (&["Duel"], &["Balgass", "Party", "Watch"]),
            (&["Replays"], &["None yet"]),
        ] {
            for button in buttons {
                tap_text(&mut game, button);
            }
            for text in texts {
                game.scroll_to_text(text);
            }
            for _ in buttons {
                tap_text(&mut game, "×");
            }
            assert_eq!(game.get_ui_state(), (Screen::Title, Menu::Closed));
        }
        game.scroll_to_text("Quit");
    }
}

#[test]
fn touch_buttons_fit_window_without_overlap() {
    let mut game = Game::new();
    for (width, height, ui_scale) in LAYOUTS {
        game.resize_window(width, height, ui_scale);
        game.play_level(
            r#"(practice: true, hero: (like: "elf", character: (master_level: 600, buffs: Party)))"#,
        );
        game.tap_screen(vec2(40.0, height - 40.0));
        let buttons = game.get_resource::<TouchPad>().buttons.clone();
        assert!(buttons.len() >= 5);
        let lower_half = Rect::new(0.0, height / 2.0, width, height);
        for (index, (action, rect)) in buttons.iter().enumerate() {
            assert_eq!(lower_half.union(*rect), lower_half, "{action:?}");
            assert!(rect.width() >= 44.0, "{action:?} is {rect:?}");
            let is_apart = |other: &(_, Rect)| rect.inflate(-0.1).intersect(other.1).is_empty();
            assert!(buttons[..index].iter().all(is_apart), "{action:?}");
        }

        game.send_touch(1, TouchPhase::Started, vec2(40.0, height - 40.0));
        game.run_frames(2);
        tap_icon(&mut game, "pause-button");
        assert_eq!(
            game.get_ui_state().1,
            Menu::Pause,
            "with a thumb on the stick"
        );
        tap_text(&mut game, "Leave the fight");
        assert_ne!(game.get_ui_state().0, Screen::Fight);
        game.send_touch(1, TouchPhase::Ended, vec2(40.0, height - 40.0));
    }
}

#[test]
fn panels_are_exclusive_and_do_not_cover_hero_or_buttons() {
    let mut game = Game::new();
    for (width, height, ui_scale) in LAYOUTS {
        game.resize_window(width, height, ui_scale);
        tap_text(&mut game, "Sandbox");
        game.run_frames(30);
        for (icon, title, panel) in [
            ("magnifying-glass", "Inspector", SidePanel::Inspector),
            ("scroll-unfurled", "Character", SidePanel::Sheet),
            ("anvil", "Sandbox", SidePanel::Closed),
        ] {
            tap_icon(&mut game, icon);
            assert_eq!(*game.get_resource::<SidePanel>(), panel);
            assert_eq!(
                game.get_resource::<Sandbox>().open,
                panel == SidePanel::Closed
            );

            let feet = game.get_hero().position.as_vec2();
            let world = game.app.world_mut();
            let mut cameras =
                world.query_filtered::<(&Camera, &GlobalTransform), With<ArenaCamera>>();
            let (camera, transform) = cameras.single(world).unwrap();
            let hero = camera.world_to_viewport(transform, vec3(feet.x, 1.0, feet.y));
            let hero = hero.unwrap();
            let positions = game.get_text_positions(title);
            let corner = positions.last().unwrap() - vec2(60.0, 15.0);
            assert!(hero.x < corner.x || hero.y < corner.y, "{title}: {hero}");
            for (action, rect) in &game.get_resource::<TouchPad>().buttons {
                let center = rect.center();
                assert!(center.x < corner.x || center.y < corner.y, "{action:?}");
                assert!(!rect.contains(hero), "{action:?} covers the hero");
            }
        }
        tap_icon(&mut game, "pause-button");
        tap_text(&mut game, "Leave the fight");
    }
}
