//! The page that explains the floating numbers.

use bevy::prelude::*;
use bevy_egui::egui;

use crate::{
    arena::ui::{Gui, widgets},
    numbers::NumberLegend,
};

pub(super) fn draw_legend(mut gui: Gui, legend: NumberLegend) -> Result {
    gui.show_page("What the numbers mean", 620.0, |ui| {
        widgets::scroll_by_keys(ui);
        ui.spacing_mut().item_spacing.y = 2.0;
        egui::ScrollArea::horizontal().show(ui, |ui| legend.draw_table(ui));
    })
}
