//! Captures the next button press as an action's binding.

use bevy::{input::InputSystems, prelude::*};
use bevy_egui::{EguiInput, EguiPreUpdateSet, egui};
use leafwing_input_manager::plugin::InputManagerSystem;

use crate::arena::{
    input::{Binding, BindingSlot, Bindings, Rebinding},
    ui::Toasts,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        capture_binding
            .run_if(resource_exists::<Rebinding>)
            .after(InputSystems)
            .after(EguiPreUpdateSet::ProcessInput)
            .before(InputManagerSystem::Filter),
    );
}

impl Rebinding {
    /// Puts `binding` in the slot, and shows a toast if another action had it. A binding of the
    /// wrong device for the slot is ignored.
    pub(super) fn assign_binding(
        self,
        binding: Binding,
        bindings: &mut Bindings,
        toasts: &mut Toasts,
    ) {
        let Self(action, slot) = self;
        if matches!(binding, Binding::Pad(_)) != (slot == BindingSlot::Gamepad) {
            return;
        }
        let previous = bindings.get(action, slot);
        if let Some(other) = bindings.set(action, slot, Some(binding)) {
            toasts.show_info(match previous {
                Some(old) => format!("Swapped: {action} is now {binding}, and {other} is {old}."),
                None => format!("{action} is now {binding}, which {other} no longer has."),
            });
        }
    }
}

fn capture_binding(
    mut commands: Commands,
    rebinding: Res<Rebinding>,
    mut keys: ResMut<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    mut gamepads: Query<&mut Gamepad>,
    mut egui_input: Single<&mut EguiInput>,
    mut bindings: ResMut<Bindings>,
    mut toasts: ResMut<Toasts>,
) {
    let pad_button = gamepads
        .iter()
        .find_map(|pad| pad.get_just_pressed().next().copied());
    let mouse_button = (mouse.get_just_pressed()).find(|&&button| button != MouseButton::Left);
    let pressed = (keys.get_just_pressed().next().copied().map(Binding::Key))
        .or(mouse_button.copied().map(Binding::Mouse))
        .or(pad_button.map(Binding::Pad));

    // The captured press must not also operate the menu.
    keys.clear();
    for mut pad in &mut gamepads {
        pad.digital_mut().clear();
    }
    (egui_input.events).retain(|event| !matches!(event, egui::Event::Key { pressed: true, .. }));

    let Rebinding(action, slot) = *rebinding;
    match pressed {
        None => return,
        Some(Binding::Key(KeyCode::Escape) | Binding::Pad(GamepadButton::Start)) => {}
        Some(Binding::Key(KeyCode::Delete)) => _ = bindings.set(action, slot, None),
        Some(binding) => rebinding.assign_binding(binding, &mut bindings, &mut toasts),
    }
    commands.remove_resource::<Rebinding>();
}
