//! Names in scripts that the embedded fonts lack.

use std::path::Path;

use bevy::prelude::*;
use bevy_egui::{EguiContext, egui};
use bevy_fray::arena::ui::{FallbackFonts, Toasts};

use crate::game::Game;

fn play_with_fonts(directory: &Path, boss_name: &str) -> Game {
    let mut game = Game::new();
    game.app
        .world_mut()
        .resource_mut::<FallbackFonts>()
        .directories = vec![directory.into()];
    game.play_level(&format!(
        r#"(practice: true, waves: [(pause: 0, spawns: [(who: (like: "boss", name: "{boss_name}"))])])"#
    ));
    game.wait_until(|game| game.has_text(boss_name));
    game.run_frames(3);
    game
}

/// Returns the position of the glyph of `character` in the font atlas.
fn get_glyph(game: &mut Game, character: char) -> [u16; 2] {
    let world = game.app.world_mut();
    let mut context = world.query::<&mut EguiContext>().single_mut(world).unwrap();
    let galley = context.get_mut().fonts_mut(|fonts| {
        let font = egui::FontId::proportional(20.0);
        fonts.layout_no_wrap(character.into(), font, egui::Color32::WHITE)
    });
    galley.rows[0].glyphs[0].uv_rect.min
}

fn count_notices(game: &Game) -> usize {
    let texts = game.get_resource::<Toasts>().iter_texts();
    texts.filter(|text| text.contains("shown as ?")).count()
}

#[test]
fn chinese_and_korean_names_use_system_font() {
    let directory = tempfile::tempdir().unwrap();
    let nested = directory.path().join("truetype");
    std::fs::create_dir(&nested).unwrap();
    // A font made for this test: it draws each of the four characters as a rectangle.
    let font = include_bytes!("../fixtures/bars.ttf");
    std::fs::write(nested.join("NotoSansKR-Regular.ttf"), font).unwrap();
    std::fs::write(nested.join("NotoSansCJK-Regular.ttc"), "not a font").unwrap();

    let mut game = play_with_fonts(directory.path(), "魔王 해골");
    let mut glyphs =
        Vec::from(['?', '魔', '王', '해', '골'].map(|character| get_glyph(&mut game, character)));
    glyphs.sort();
    glyphs.dedup();
    assert_eq!((glyphs.len(), count_notices(&game)), (5, 0));
}

#[test]
fn missing_glyphs_render_as_question_marks_with_one_toast() {
    let directory = tempfile::tempdir().unwrap();
    let mut game = play_with_fonts(directory.path(), "魔王");
    assert_eq!(get_glyph(&mut game, '魔'), get_glyph(&mut game, '?'));
    game.play_level(r#"(name: "해골", practice: true)"#);
    assert_eq!(count_notices(&game), 1);
    game.locate_text("U+9B54");
}

#[test]
fn embedded_fonts_cover_european_names_and_hud() {
    let directory = tempfile::tempdir().unwrap();
    let mut game = play_with_fonts(directory.path(), "Señor Żółć Кощей");
    game.tap_key(KeyCode::KeyC);
    game.tap_key(KeyCode::KeyI);
    assert_eq!(count_notices(&game), 0);
}
