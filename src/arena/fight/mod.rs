//! The lifecycle of fights.
//!
//! The world holds one fight at a time, so `Single<(&EncounterState, &Origin)>` finds it. A
//! [`StartFight`] message replaces it. Behind the menus, the autopilot plays a backdrop fight.

mod countdown;
mod launcher;
mod player_input;
pub mod replays;
mod request;
mod results;

use bevy::prelude::*;
use std::hash::BuildHasher;

use super::{
    campaign::Campaign,
    progress::Progress,
    screen::{Menu, Screen},
};
use crate::{
    combat::CombatPlugin,
    encounter::{EncounterPlugin, EncounterState, FightSetup, apply_encounter_commands, end_fight},
};

pub use countdown::{Countdown, CountdownTick};
pub use launcher::Launcher;
pub use request::{Origin, StartFight};
pub use results::{FightResults, FightRewards, SkillGain, get_verdict_label};

/// The delay between the end of a fight and the results screen.
const RESULTS_DELAY_SECONDS: f64 = 2.0;

pub(super) fn plugin(app: &mut App) {
    let is_fight_shown = in_state(Screen::Fight).or_else(in_state(Screen::Results));
    app.add_plugins((CombatPlugin::default(), EncounterPlugin::default()))
        .add_plugins((player_input::plugin, countdown::plugin, launcher::plugin))
        .add_plugins((replays::plugin, results::plugin))
        .add_message::<StartFight>()
        .add_systems(PreUpdate, start_fight)
        .add_systems(Last, apply_encounter_commands)
        .add_systems(Update, show_results.run_if(in_state(Screen::Fight)))
        .add_systems(Update, restart_backdrop.run_if(not(is_fight_shown)));
}

/// Generates a seed of at most six digits, so that it is easy to type.
fn generate_seed(time: &Time<Real>) -> u64 {
    // In a browser the hasher's keys are fixed, so the elapsed time is the only entropy.
    std::hash::RandomState::new().hash_one(time.elapsed()) % 1_000_000
}

fn start_fight(
    mut commands: Commands,
    mut requests: MessageReader<StartFight>,
    fights: Query<(Entity, Option<&FightResults>), With<EncounterState>>,
    time: Res<Time<Real>>,
    mut next_screen: ResMut<NextState<Screen>>,
    mut next_menu: ResMut<NextState<Menu>>,
) {
    let is_foreground = |request: &&StartFight| request.origin != Origin::Backdrop;
    let Some(request) = requests.read().max_by_key(is_foreground) else {
        return;
    };
    let mut inherited_results = None;
    for (fight, results) in &fights {
        inherited_results = results.filter(|results| results.is_replayed_by(&request.origin));
        commands.queue(move |world: &mut World| end_fight(world, fight));
    }
    if is_foreground(&request) {
        next_screen.set(Screen::Fight);
        next_menu.set(Menu::Closed);
    }
    let seed = request.seed.unwrap_or_else(|| generate_seed(&time));
    let is_duel = matches!(request.origin, Origin::Duel | Origin::Balance);
    let setup = FightSetup::new_shown(request.scenario.clone(), seed, request.pilot.clone());
    let mut fight = commands.spawn((setup.bundle(), request.origin.clone()));
    fight.insert_if(Countdown::START, || is_duel);
    if let Some(results) = inherited_results {
        fight.insert(results.clone());
    }
}

fn is_over(encounter: &EncounterState) -> bool {
    encounter
        .ending()
        .is_some_and(|ending| encounter.now() >= ending.seconds + RESULTS_DELAY_SECONDS)
}

fn show_results(encounter: Single<&EncounterState>, mut next_screen: ResMut<NextState<Screen>>) {
    // A practice level continues after a defeat.
    if is_over(&encounter) && !encounter.scenario().level.practice {
        next_screen.set(Screen::Results);
    }
}

/// Keeps a backdrop fight running, of the chapter after the player's current one.
fn restart_backdrop(
    fight: Option<Single<(&EncounterState, &Origin)>>,
    campaign: Res<Campaign>,
    progress: Res<Progress>,
    mut starts: MessageWriter<StartFight>,
) {
    if !fight.is_some_and(|fight| *fight.1 == Origin::Backdrop && !is_over(fight.0)) {
        let next = campaign.find_current_chapter(&progress);
        let preview = next
            .and_then(|next| campaign.find_next_chapter(next.key))
            .or(next);
        let level = preview.map(|chapter| chapter.level.clone());
        starts.write(StartFight::new(level.unwrap_or_default(), Origin::Backdrop).with_autopilot());
    }
}
