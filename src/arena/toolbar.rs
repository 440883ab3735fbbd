//! The buttons in the top right corner of a fight, and the keys that toggle the side panel.

use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext, egui};

use super::{
    fight::Origin,
    hud::{layout, slot::IconSlot},
    input::{Action, Bindings, Controls, Device},
    panels::SidePanel,
    sandbox::Sandbox,
    screen::{Menu, Screen},
    ui::{Gui, dock, palette::TEXT},
};

const PANELS: [(&str, Action, SidePanel); 2] = [
    ("scroll-unfurled", Action::Character, SidePanel::Sheet),
    ("magnifying-glass", Action::Inspector, SidePanel::Inspector),
];

pub(super) fn plugin(app: &mut App) {
    let draw = draw_buttons.run_if(in_state(Screen::Fight));
    // The next tick consumes every remaining press.
    let toggle = toggle_panels.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop);
    app.add_systems(EguiPrimaryContextPass, draw)
        .add_systems(Update, close_older_panel)
        .add_systems(RunFixedMainLoop, toggle);
}

fn toggle_panels(mut controls: ResMut<Controls>, mut panel: ResMut<SidePanel>) {
    for (_, action, target) in PANELS {
        if controls.take_press(action) {
            let is_open = *panel == target;
            *panel = if is_open { SidePanel::Closed } else { target };
        }
    }
}

/// A compact window shows one panel at a time: the one opened last.
fn close_older_panel(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    origin: Single<&Origin>,
    mut panel: ResMut<SidePanel>,
    mut sandbox: ResMut<Sandbox>,
    mut previous_panel: Local<SidePanel>,
) {
    let are_both_open = **origin == Origin::Sandbox && sandbox.open && *panel != SidePanel::Closed;
    if are_both_open && dock::is_compact(context.get_mut()) {
        if *panel == *previous_panel {
            *panel = SidePanel::Closed;
        } else {
            sandbox.open = false;
        }
    }
    *previous_panel = *panel;
}

fn draw_buttons(
    mut gui: Gui,
    mut controls: ResMut<Controls>,
    (panel, sandbox): (Res<SidePanel>, Res<Sandbox>),
    origin: Single<&Origin>,
    (bindings, device): (Res<Bindings>, Res<Device>),
    (menu, mut next_menu): (Res<State<Menu>>, ResMut<NextState<Menu>>),
) -> Result {
    let ctx = gui.get_context()?;
    let show_button = |index: usize, order, slot: IconSlot, tooltip: &str| {
        let area = egui::Area::new(egui::Id::new(("toolbar", index))).order(order);
        let area = area.fixed_pos(layout::get_button_rect(&ctx, index).min);
        let button = area.show(&ctx, |ui| slot.show(ui, layout::BUTTON_SIZE));
        button.inner.on_hover_text(tooltip).clicked()
    };
    for (index, icon, tooltip, target) in [
        (0, "pause-button", "Pause", Menu::Pause),
        (1, "open-book", "What the numbers mean", Menu::Legend),
    ] {
        let slot = IconSlot::new(icon, TEXT);
        if show_button(index, egui::Order::Background, slot, tooltip) {
            next_menu.set(target);
        }
    }
    if *menu != Menu::Closed {
        return Ok(());
    }
    let sandbox = (**origin == Origin::Sandbox).then_some(("anvil", Action::Sandbox, sandbox.open));
    let others = PANELS.map(|(icon, action, target)| (icon, action, *panel == target));
    for (index, (icon, action, active)) in (2..).zip(others.into_iter().rev().chain(sandbox)) {
        let mut slot = IconSlot::new(icon, TEXT);
        (slot.key, slot.active) = (bindings.get_label(action, *device), active);
        if show_button(index, egui::Order::Middle, slot, &action.to_string()) {
            controls.press_action(action);
        }
    }
    Ok(())
}
