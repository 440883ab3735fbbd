//! Gamepad navigation of menus, and the buttons that send [`Back`].

use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiInput, EguiPreUpdateSet, PrimaryEguiContext, egui};
use leafwing_input_manager::plugin::InputManagerSystem;

use super::{
    Rebinding,
    gamepad::ActiveGamepad,
    results_guard::{ResultsGuard, drop_fight_input},
};
use crate::arena::screen::{Back, BackSystems, Menu, Screen};

const FIRST_REPEAT_SECONDS: f32 = 0.4;
const REPEAT_SECONDS: f32 = 0.12;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        navigate_menus
            .after(InputManagerSystem::Filter)
            .after(EguiPreUpdateSet::ProcessInput)
            .after(drop_fight_input)
            .before(BackSystems)
            .run_if(not(resource_exists::<Rebinding>)),
    );
}

/// The held arrow key and the seconds until it repeats.
#[derive(Default)]
struct KeyRepeat(Option<(egui::Key, f32)>);

impl KeyRepeat {
    fn advance_key_repeat(&mut self, held: Option<egui::Key>, seconds: f32) -> Option<egui::Key> {
        let (delay, fires) = match self.0 {
            Some((key, delay)) if Some(key) == held && delay > seconds => (delay - seconds, false),
            Some((key, _)) if Some(key) == held => (REPEAT_SECONDS, true),
            _ => (FIRST_REPEAT_SECONDS, true),
        };
        self.0 = held.map(|key| (key, delay));
        held.filter(|_| fires)
    }
}

fn get_arrow_key(pad: &Gamepad) -> Option<egui::Key> {
    let axis = pad.dpad() + pad.left_stick();
    let key = match (axis.x.abs() > axis.y.abs(), axis.x > 0.0, axis.y > 0.0) {
        (true, true, _) => egui::Key::ArrowRight,
        (true, false, _) => egui::Key::ArrowLeft,
        (false, _, true) => egui::Key::ArrowUp,
        (false, _, false) => egui::Key::ArrowDown,
    };
    (axis.length() > 0.6).then_some(key)
}

/// Translates gamepad input to the arrow and Enter key events that egui navigates by.
fn navigate_menus(
    context: Single<(&mut EguiContext, &mut EguiInput), With<PrimaryEguiContext>>,
    keys: Res<ButtonInput<KeyCode>>,
    gamepad: ActiveGamepad,
    guard: Res<ResultsGuard>,
    screen: Res<State<Screen>>,
    menu: Res<State<Menu>>,
    time: Res<Time<Real>>,
    mut repeat: Local<KeyRepeat>,
    mut back: MessageWriter<Back>,
) {
    let (mut context, mut input) = context.into_inner();
    let ctx = context.get_mut();
    let gamepad = gamepad.get().filter(|_| !guard.is_active());
    let pressed = |button| gamepad.is_some_and(|pad| pad.just_pressed(button));
    let is_playing = *screen == Screen::Fight && *menu == Menu::Closed;
    let cancel = pressed(GamepadButton::Start) || (!is_playing && pressed(GamepadButton::East));
    let has_capture = ctx.any_popup_open() || ctx.text_edit_focused();
    if (cancel || keys.just_pressed(KeyCode::Escape)) && !has_capture {
        back.write(Back);
    }

    if is_playing {
        // The dodge key would otherwise activate a focused button.
        if !has_capture && let Some(focused) = ctx.memory(|memory| memory.focused()) {
            ctx.memory_mut(|memory| memory.surrender_focus(focused));
        }
        return;
    }
    let typed_keys = [
        repeat.advance_key_repeat(gamepad.and_then(get_arrow_key), time.delta_secs()),
        pressed(GamepadButton::South).then_some(egui::Key::Enter),
        (cancel && has_capture).then_some(egui::Key::Escape),
    ];
    for key in typed_keys.into_iter().flatten() {
        let events = [true, false].map(|pressed| egui::Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: egui::Modifiers::NONE,
        });
        input.events.extend(events);
    }
}
