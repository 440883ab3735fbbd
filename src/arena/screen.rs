//! The screen and menu states, and pausing.

use bevy::{prelude::*, window::WindowFocused};

use crate::encounter::{EncounterState, Pilot};

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Screen>()
        .init_state::<Menu>()
        .add_message::<Back>()
        .add_systems(PreUpdate, pause_on_lost_focus.after(BackSystems))
        .add_systems(
            OnExit(Menu::Closed),
            pause_time.run_if(in_state(Screen::Fight)),
        )
        .add_systems(OnEnter(Menu::Closed), resume_time);
}

/// The state that selects the content of the window.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    /// The title screen.
    #[default]
    Title,
    /// A fight that is being played or watched.
    Fight,
    /// The results of the last fight.
    Results,
    /// The list of chapters.
    Campaign,
    /// The choice of a class and an opponent.
    Duel,
    /// The list of saved replays.
    Replays,
    /// The level editor.
    Editor,
    /// The class matrix, its history and players' reports.
    Balance,
    /// A transient state that starts the sandbox fight.
    Sandbox,
    /// The errors of a level file, which is played once it loads.
    BrokenLevel,
}

/// The state that selects the menu over the [`Screen`]. Any open menu pauses a fight.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Menu {
    /// No menu is open.
    #[default]
    Closed,
    /// Resume, retry or leave.
    Pause,
    /// Sound, display and accessibility settings.
    Settings,
    /// The button bindings.
    Controls,
    /// The legend of the floating numbers.
    Legend,
    /// The campaign hero's skills and gear.
    Loadout,
    /// The errors of a dropped file or a link.
    Refused,
}

/// The systems in `PreUpdate` that consume [`Back`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BackSystems;

/// A message that closes the current menu or screen, or pauses a fight.
#[derive(Message, Clone, Copy, Debug, Default)]
pub struct Back;

/// Returns a run condition that is true while the screen is `expected` and no menu is open.
pub fn is_screen_active(
    expected: Screen,
) -> impl Fn(Res<State<Screen>>, Res<State<Menu>>) -> bool + Clone {
    move |screen, menu| *screen == expected && *menu == Menu::Closed
}

/// Pauses only a player-controlled fight, so that a watched one continues beside an editor.
fn pause_on_lost_focus(
    mut focus: MessageReader<WindowFocused>,
    fights: Query<&EncounterState>,
    screen: Res<State<Screen>>,
    menu: Res<State<Menu>>,
    mut next_menu: ResMut<NextState<Menu>>,
    mut was_focused: Local<bool>,
) {
    let mut lost = false;
    for change in focus.read() {
        // X11 reports a new window as unfocused, which is not a focus loss.
        lost |= !change.focused && (*was_focused || !cfg!(target_os = "linux"));
        *was_focused = change.focused;
    }
    let played = fights.iter().any(|fight| *fight.pilot() == Pilot::Player);
    if lost && played && *screen == Screen::Fight && *menu == Menu::Closed {
        next_menu.set(Menu::Pause);
    }
}

fn pause_time(mut time: ResMut<Time<Virtual>>) {
    time.pause();
    // Discards the delta that this frame has already received.
    time.advance_by(std::time::Duration::ZERO);
}

fn resume_time(mut time: ResMut<Time<Virtual>>) {
    time.unpause();
}
