//! The fight and screen transitions that menus request.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{FightResults, Origin, StartFight};
use crate::{
    arena::{
        campaign::{Campaign, ChapterLevel},
        progress::Progress,
        screen::{Back, BackSystems, Menu, Screen},
    },
    encounter::EncounterState,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, handle_back.in_set(BackSystems));
}

fn handle_back(mut requests: MessageReader<Back>, menu: Res<State<Menu>>, mut launcher: Launcher) {
    if requests.read().count() == 0 {
        return;
    }
    match (**menu, **launcher.screen) {
        (Menu::Controls, _) => launcher.open_menu(Menu::Settings),
        (Menu::Pause, _) => launcher.open_menu(Menu::Closed),
        (_, Screen::Fight) => launcher.open_menu(Menu::Pause),
        (Menu::Closed, Screen::Results) => launcher.leave_fight(),
        (Menu::Closed, _) => launcher.next_screen.set_if_different(Screen::Title),
        _ => launcher.open_menu(Menu::Closed),
    }
}

/// A system parameter that starts, retries and leaves fights.
#[derive(SystemParam)]
pub struct Launcher<'w, 's> {
    /// The campaign's levels.
    pub campaign: Res<'w, Campaign>,
    /// The player's campaign progress.
    pub progress: Res<'w, Progress>,
    current: Query<'w, 's, (&'static EncounterState, &'static Origin)>,
    results: Query<'w, 's, &'static FightResults>,
    screen: Res<'w, State<Screen>>,
    starts: MessageWriter<'w, StartFight>,
    next_screen: ResMut<'w, NextState<Screen>>,
    next_menu: ResMut<'w, NextState<Menu>>,
}

impl Launcher<'_, '_> {
    /// Replaces the current fight with `fight`.
    pub fn start_fight(&mut self, fight: StartFight) {
        self.starts.write(fight);
    }

    /// Returns the fight of `chapter`, with the player's progress applied.
    pub fn create_chapter_fight(&self, chapter: &ChapterLevel) -> StartFight {
        let level = self.campaign.create_level(chapter, &self.progress);
        StartFight::new(level, Origin::Chapter(chapter.key))
    }

    /// Restarts the current fight, with a new seed unless `same_seed`.
    pub fn retry_fight(&mut self, same_seed: bool) {
        let Ok((encounter, origin)) = self.current.single() else {
            return;
        };
        // On the results screen, `encounter` may be the fight's replay.
        let pilot = match self.results.single() {
            Ok(results) if *self.screen == Screen::Results => &results.pilot,
            _ => encounter.pilot(),
        };
        let chapter = match origin {
            Origin::Chapter(key) => self.campaign.get(key),
            _ => None,
        };
        let scenario = chapter.map_or_else(
            || encounter.scenario().clone(),
            |chapter| self.create_chapter_fight(chapter).scenario,
        );
        self.starts.write(StartFight {
            scenario,
            seed: same_seed.then(|| encounter.seed()),
            pilot: pilot.clone(),
            origin: origin.clone(),
        });
    }

    /// Returns the screen from which the current fight was started.
    pub fn get_return_screen(&self) -> Screen {
        match self.current.single() {
            Ok(_) if *self.screen == Screen::Fight && !self.results.is_empty() => Screen::Results,
            Ok((_, origin)) => origin.get_return_screen(),
            Err(_) => Screen::Title,
        }
    }

    /// Switches to the screen from which the current fight was started.
    pub fn leave_fight(&mut self) {
        self.show_screen(self.get_return_screen());
    }

    /// Switches to `screen` and closes any menu.
    pub fn show_screen(&mut self, screen: Screen) {
        self.next_screen.set(screen);
        self.open_menu(Menu::Closed);
    }

    /// Opens `menu`. [`Menu::Closed`] closes the open one.
    pub fn open_menu(&mut self, menu: Menu) {
        self.next_menu.set(menu);
    }
}
