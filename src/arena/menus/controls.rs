//! The page on which buttons are rebound.

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui};

use crate::arena::{
    input::{Action, Binding, BindingSlot, Bindings, Device, Rebinding},
    screen::Menu,
    ui::{
        Gui, Toasts,
        widgets::{self, Button},
    },
};

const SLOT_SIZE: egui::Vec2 = egui::vec2(92.0, 24.0);

pub(super) fn plugin(app: &mut App) {
    let draw = draw_controls.run_if(in_state(Menu::Controls));
    let cancel = |mut commands: Commands| commands.remove_resource::<Rebinding>();
    app.add_systems(EguiPrimaryContextPass, draw)
        .add_systems(OnExit(Menu::Controls), cancel);
}

fn draw_controls(
    mut commands: Commands,
    mut gui: Gui,
    mut bindings: ResMut<Bindings>,
    rebinding: Option<Res<Rebinding>>,
    device: Res<Device>,
    mut toasts: ResMut<Toasts>,
) -> Result {
    let rebinding = rebinding.as_deref().copied();
    let (mut clicked, mut reset) = (None, false);
    let body = |ui: &mut egui::Ui| clicked = draw_binding_table(ui, &bindings, rebinding);
    gui.show_dialog("Controls", 460.0, body, |ui| {
        reset = Button::new("anticlockwise-rotation", "Defaults").show(ui);
        let hint = match rebinding {
            Some(Rebinding(_, BindingSlot::Gamepad)) => "Esc cancels. Delete clears.",
            Some(_) => "Esc cancels. Delete clears. Click the slot for LMB.",
            None => "Sticks move and aim. Esc or Start pauses.",
        };
        widgets::show_hint(ui, hint);
    })?;
    let has_click = gui
        .get_context()?
        .input(|input| input.pointer.primary_clicked());
    match clicked {
        // The second half of a double click must not bind the left button.
        Some((slot, response)) if Some(slot) == rebinding => {
            if !(response.double_clicked() || response.triple_clicked()) {
                if *device == Device::Desktop {
                    let binding = Binding::Mouse(MouseButton::Left);
                    slot.assign_binding(binding, &mut bindings, &mut toasts);
                }
                commands.remove_resource::<Rebinding>();
            }
        }
        Some((slot, _)) => commands.insert_resource(slot),
        None if has_click => commands.remove_resource::<Rebinding>(),
        None => {}
    }
    if reset {
        commands.insert_resource(Bindings::default());
    }
    Ok(())
}

/// Returns the slot that was clicked, and its response.
fn draw_binding_table(
    ui: &mut egui::Ui,
    bindings: &Bindings,
    rebinding: Option<Rebinding>,
) -> Option<(Rebinding, egui::Response)> {
    let mut clicked = None;
    ui.spacing_mut().item_spacing.y = 4.0;
    let slot_size = widgets::show_field(ui, "", |ui| {
        let gap = ui.spacing().item_spacing.x;
        let max_width =
            (ui.available_size_before_wrap().x + gap) / BindingSlot::ALL.len() as f32 - gap;
        let slot_size = egui::vec2(SLOT_SIZE.x.min(max_width.floor()), SLOT_SIZE.y);
        for slot in BindingSlot::ALL {
            let heading = egui::RichText::new(format!("{slot:?}")).weak();
            ui.add_sized(slot_size, egui::Label::new(heading));
        }
        slot_size
    });
    for action in bindings.iter_actions() {
        widgets::show_field(ui, &action.to_string(), |ui| {
            for slot in BindingSlot::ALL {
                let target = Rebinding(action, slot);
                let is_rebinding = rebinding == Some(target);
                let text = match bindings.get(action, slot) {
                    _ if is_rebinding => "Press…".into(),
                    Some(binding) => binding.to_string(),
                    None => "–".into(),
                };
                let button = egui::Button::new(text).selected(is_rebinding).truncate();
                let response = ui.add_sized(slot_size, button);
                if target == Rebinding(Action::Up, BindingSlot::Main) {
                    widgets::focus_by_default(&response);
                }
                if response.clicked() {
                    clicked = Some((target, response));
                }
            }
        });
    }
    clicked
}
