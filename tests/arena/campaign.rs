//! XP, selected bonuses and gear persist across chapters and restarts.

use bevy::prelude::*;
use bevy_fray::{
    arena::{
        Screen,
        campaign::{Campaign, ChapterLevel},
        progress::Progress,
    },
    combat::{ArmorSkill, Bonuses, WeaponSkills},
    content::Level,
    rules::elite::EliteSkill,
};

use crate::game::Game;

/// Installs a campaign of two chapters. A kill at level 10 gives 10² XP, and level 11 takes 8.5 ×
/// 10³.
pub fn install_test_campaign(mut game: Game) -> Game {
    let chapter = |key, extra| {
        let text = format!(
            r#"(name: "Chapter {key}", start: (0, 0), {extra}
            hero: (like: "elite_player", level: 10, adventurer: (xp_perk: 90)),
            waves: [(spawns: [(who: (level: 10, tactics: (passive: true)), at: (0, -1.5))])])"#
        );
        ChapterLevel {
            key,
            level: Level::from_ron(&text).unwrap(),
        }
    };
    game.app.insert_resource(Campaign(vec![
        chapter(
            "one",
            r#"campaign: (order: 1, weapons: [(like: "axe", name: "Prize Axe")]),"#,
        ),
        chapter("two", "campaign: (order: 2),"),
    ]));
    game.set_frame_rate(10);
    game
}

/// Starts the second chapter with a temporary hero level of 15, above the saved level.
pub fn start_higher_level_chapter() -> Game {
    let mut game = install_test_campaign(Game::new());
    let mut campaign = game.app.world_mut().resource_mut::<Campaign>();
    campaign.0[1].level.hero.level = 15;
    for label in ["Campaign", "Chapter two", "Fight"] {
        game.click_text(label);
    }
    game
}

#[test]
fn rewards_persist_across_chapters_and_restarts() {
    let mut game = install_test_campaign(Game::new());
    game.click_text("Fight");
    game.set_key(KeyCode::KeyJ, true);
    game.wait_until(|game| game.has_text("You won: Prize Axe"));
    game.locate_text("Swords +9000 XP, now level 11");
    game.click_text("Leave");
    game.click_text("Skills and gear");
    game.locate_text("Damage reduction +40%.");
    game.click_text("Iron Stance");
    game.click_text("Last Stand");
    game.locate_text("the bonus requires Armor level 75");

    let mut game = install_test_campaign(game.restart_app());
    game.click_text("Continue");
    assert_eq!(game.get_encounter().scenario().level.name, "Chapter two");
    let hero = game.app.world().entity(game.get_hero().entity);
    assert_eq!(
        hero.get::<WeaponSkills>()
            .unwrap()
            .get_level(EliteSkill::Swords),
        11
    );
    assert_eq!(
        hero.get::<ArmorSkill>().unwrap().0,
        10,
        "3000 XP is not a level"
    );
    let bonuses: Vec<_> = hero
        .get::<Bonuses>()
        .unwrap()
        .iter()
        .map(|slot| &slot.bonus.name)
        .collect();
    assert_eq!(bonuses, ["Iron Stance"]);
    let adventurer = game
        .get_encounter()
        .scenario()
        .get_hero()
        .actor
        .adventurer
        .as_ref()
        .unwrap();
    assert_eq!(adventurer.weapons[1].name, "Prize Axe");
}

#[test]
fn later_chapter_awards_xp_but_not_temporary_levels() {
    let mut game = start_higher_level_chapter();
    game.set_key(KeyCode::KeyJ, true);
    game.wait_until(|game| game.get_ui_state().0 == Screen::Results);
    let level_ten: u64 = (1..10_u64).map(|level| 17 * level.pow(3) / 2).sum();
    assert_eq!(
        game.get_resource::<Progress>().xp[&EliteSkill::Swords],
        level_ten + 9000
    );
}

#[test]
fn autopilot_fight_awards_no_progress() {
    let mut game = install_test_campaign(Game::new());
    game.click_text("Campaign");
    game.click_text("Watch");
    game.wait_until(|game| game.get_ui_state().0 == Screen::Results);
    assert_eq!(game.get_resource::<Progress>(), &Progress::default());
}
