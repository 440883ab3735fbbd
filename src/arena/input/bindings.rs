//! The mapping from actions to buttons.

use bevy::prelude::*;
use leafwing_input_manager::{plugin::InputManagerSystem, prelude::*};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fmt};

use super::{Action, Device};
use crate::arena::storage::{self, Saved};

const STICK_DEAD_ZONE: f32 = 0.2;

pub(super) fn plugin(app: &mut App) {
    let apply = apply_bindings.run_if(resource_changed::<Bindings>);
    app.add_plugins(storage::persist_resource::<Bindings>)
        .add_systems(PreUpdate, apply.before(InputManagerSystem::Update));
    app.world_mut().spawn((
        InputMap::<Action>::default(),
        ActionState::<Action>::default(),
    ));
}

/// A physical button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Binding {
    /// A key, by its physical position.
    Key(KeyCode),
    /// A mouse button.
    Mouse(MouseButton),
    /// A gamepad button.
    Pad(GamepadButton),
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = match self {
            Self::Key(KeyCode::ArrowUp) | Self::Pad(GamepadButton::DPadUp) => "↑",
            Self::Key(KeyCode::ArrowDown) | Self::Pad(GamepadButton::DPadDown) => "↓",
            Self::Key(KeyCode::ArrowLeft) | Self::Pad(GamepadButton::DPadLeft) => "←",
            Self::Key(KeyCode::ArrowRight) | Self::Pad(GamepadButton::DPadRight) => "→",
            Self::Key(KeyCode::ShiftLeft) => "Shift",
            Self::Key(KeyCode::ControlLeft) => "Ctrl",
            Self::Key(KeyCode::AltLeft) => "Alt",
            Self::Key(key) => {
                let name = format!("{key:?}");
                return f.write_str(name.trim_start_matches("Key").trim_start_matches("Digit"));
            }
            Self::Mouse(MouseButton::Left) => "LMB",
            Self::Mouse(MouseButton::Right) => "RMB",
            Self::Mouse(MouseButton::Middle) => "MMB",
            Self::Mouse(button) => return write!(f, "Mouse {button:?}"),
            Self::Pad(GamepadButton::South) => "A",
            Self::Pad(GamepadButton::East) => "B",
            Self::Pad(GamepadButton::West) => "X",
            Self::Pad(GamepadButton::North) => "Y",
            Self::Pad(GamepadButton::LeftTrigger) => "LB",
            Self::Pad(GamepadButton::RightTrigger) => "RB",
            Self::Pad(GamepadButton::LeftTrigger2) => "LT",
            Self::Pad(GamepadButton::RightTrigger2) => "RT",
            Self::Pad(GamepadButton::LeftThumb) => "LS",
            Self::Pad(GamepadButton::RightThumb) => "RS",
            Self::Pad(button) => return write!(f, "{button:?}"),
        };
        f.write_str(name)
    }
}

/// One of the three bindings of an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingSlot {
    /// The primary key or mouse button.
    Main,
    /// The secondary key or mouse button.
    Spare,
    /// A gamepad button.
    Gamepad,
}

impl BindingSlot {
    /// Every slot, in the order of the controls page.
    pub const ALL: [Self; 3] = [Self::Main, Self::Spare, Self::Gamepad];
}

/// The buttons of each action. Changes apply immediately and are saved.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "BindingMap")]
pub struct Bindings(BindingMap);

type BindingMap = BTreeMap<Action, [Option<Binding>; 3]>;

/// An action that a save omits gets those of its default buttons that are unbound.
impl From<BindingMap> for Bindings {
    fn from(saved: BindingMap) -> Self {
        let Self(mut all) = Self::default();
        for (action, slots) in &mut all {
            let is_free =
                |binding: &Binding| !saved.values().any(|held| held.contains(&Some(*binding)));
            let unlisted = || slots.map(|slot| slot.filter(is_free));
            *slots = saved.get(action).copied().unwrap_or_else(unlisted);
        }
        Self(all)
    }
}

impl Default for Bindings {
    fn default() -> Self {
        use {Action as A, GamepadButton as Pad, KeyCode::*};
        let key = |code| Some(Binding::Key(code));
        let pad = |button| Some(Binding::Pad(button));
        let [lmb, rmb] = [MouseButton::Left, MouseButton::Right].map(|b| Some(Binding::Mouse(b)));
        Self(BTreeMap::from([
            (A::Up, [key(KeyW), key(ArrowUp), None]),
            (A::Down, [key(KeyS), key(ArrowDown), None]),
            (A::Left, [key(KeyA), key(ArrowLeft), None]),
            (A::Right, [key(KeyD), key(ArrowRight), None]),
            (A::Attack, [lmb, key(KeyJ), pad(Pad::RightTrigger2)]),
            (A::Block, [rmb, key(KeyK), pad(Pad::LeftTrigger2)]),
            (A::Dodge, [key(Space), key(ShiftLeft), pad(Pad::South)]),
            (A::Skill1, [key(Digit1), key(KeyE), pad(Pad::West)]),
            (A::Skill2, [key(Digit2), key(KeyR), pad(Pad::North)]),
            (A::Skill3, [key(Digit3), key(KeyF), pad(Pad::East)]),
            (A::Skill4, [key(Digit4), None, pad(Pad::RightTrigger)]),
            (A::Skill5, [key(Digit5), None, pad(Pad::LeftTrigger)]),
            (A::Skill6, [key(Digit6), None, pad(Pad::DPadUp)]),
            (A::Skill7, [key(Digit7), None, pad(Pad::DPadLeft)]),
            (A::Skill8, [key(Digit8), None, pad(Pad::DPadDown)]),
            (A::Skill9, [key(Digit9), None, pad(Pad::RightThumb)]),
            (A::NextWeapon, [key(KeyQ), None, pad(Pad::DPadRight)]),
            (A::PreviousWeapon, [key(KeyZ), None, pad(Pad::LeftThumb)]),
            (A::Inspector, [key(KeyI), None, pad(Pad::Select)]),
            (A::Character, [key(KeyC), None, None]),
            (A::Sandbox, [key(KeyB), None, None]),
            (A::StopTime, [key(KeyP), None, None]),
            (A::StepTime, [key(KeyN), None, None]),
        ]))
    }
}

impl Saved for Bindings {
    const NAME: &'static str = "controls";
    const VERSION: u32 = 1;

    /// Reapplies each local rebinding, so that no button is bound to two actions.
    fn merge_saves(base: &Self, local: &Self, mut stored: Self) -> Self {
        for action in local.iter_actions() {
            for slot in BindingSlot::ALL {
                let binding = local.get(action, slot);
                if binding != base.get(action, slot) {
                    stored.set(action, slot, binding);
                }
            }
        }
        stored
    }
}

impl Bindings {
    /// Iterates over the rebindable actions.
    pub fn iter_actions(&self) -> impl Iterator<Item = Action> {
        self.0.keys().copied()
    }

    /// Iterates over every bound button, with its action.
    pub fn iter(&self) -> impl Iterator<Item = (Action, Binding)> {
        self.0.iter().flat_map(|(&action, slots)| {
            std::iter::repeat(action).zip(slots.iter().flatten().copied())
        })
    }

    /// Returns the button in `slot` of `action`.
    pub fn get(&self, action: Action, slot: BindingSlot) -> Option<Binding> {
        self.0.get(&action)?[slot as usize]
    }

    /// Sets or clears `slot` of `action`. An action that had `binding` receives the slot's previous
    /// button, and is returned unless it is `action`.
    pub fn set(
        &mut self,
        action: Action,
        slot: BindingSlot,
        binding: Option<Binding>,
    ) -> Option<Action> {
        let old = self.get(action, slot);
        let mut swapped_action = None;
        for (&owner, slots) in &mut self.0 {
            for held in slots {
                if binding.is_some() && *held == binding {
                    *held = old;
                    swapped_action = Some(owner).filter(|&owner| owner != action);
                }
            }
        }
        if let Some(slots) = self.0.get_mut(&action) {
            slots[slot as usize] = binding;
        }
        swapped_action
    }

    /// Returns the label of the button of `action` on `device`, which is empty if it has none.
    pub fn get_label(&self, action: Action, device: Device) -> String {
        let get = |slot| self.get(action, slot);
        let binding = match device {
            Device::Gamepad => get(BindingSlot::Gamepad),
            Device::Touch => None,
            Device::Desktop => get(BindingSlot::Main).or(get(BindingSlot::Spare)),
        };
        binding.map_or_else(String::new, |binding| binding.to_string())
    }
}

fn apply_bindings(
    bindings: Res<Bindings>,
    player: Single<(&mut InputMap<Action>, &mut ActionState<Action>)>,
) {
    let (mut map, mut state) = player.into_inner();
    state.reset_all();
    map.clear();
    for (action, stick) in [
        (Action::Move, GamepadStick::LEFT),
        (Action::Aim, GamepadStick::RIGHT),
    ] {
        map.insert_dual_axis(action, stick.with_circle_deadzone(STICK_DEAD_ZONE));
    }
    for (action, binding) in bindings.iter() {
        match binding {
            Binding::Key(key) => map.insert(action, key),
            Binding::Mouse(button) => map.insert(action, button),
            // `update_controls` reads these: leafwing ignores Bevy's press threshold for triggers.
            Binding::Pad(_) => continue,
        };
    }
}

/// While this resource exists, the next button is bound to this action and slot. Escape or Start
/// cancels, and Delete clears.
///
/// The controls page handles the left mouse button: only a click on the slot itself binds it.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rebinding(pub Action, pub BindingSlot);
