//! The sources of a fighter's modifiers and triggers: items, bonuses and statuses.

use bevy_egui::egui::Ui;

use super::rows::show_line;
use crate::{
    arena::ui::{
        describe::{describe_bonus, describe_modifier, describe_stacks, describe_trigger},
        icons, widgets,
    },
    combat::{Bonus, BonusSlot, Bonuses, Equipped, Statuses},
    content::document::to_title_case,
    rules::elite::EliteSkill,
    stats::Modifier,
};

pub(super) fn show_equipped(ui: &mut Ui, equipped: &Equipped) {
    let show_item =
        |ui: &mut Ui, name: &str, kind: &str, modifiers: &[Modifier], triggers: &[Bonus]| {
            show_line(ui, name, kind, |ui| {
                let modifiers = modifiers.iter().map(describe_modifier);
                for text in modifiers.chain(triggers.iter().map(describe_trigger)) {
                    ui.label(text);
                }
            });
        };
    for (index, (slot, gear)) in equipped.iter().enumerate() {
        if index == 0 {
            widgets::show_heading(ui, "Equipment");
        }
        let kind = gear
            .slot
            .map_or_default(|slot| to_title_case(slot.as_str()));
        ui.push_id(slot, |ui| {
            show_item(ui, &gear.name, &kind, &gear.modifiers, &gear.triggers)
        });
    }
    for set in equipped.list_complete_sets() {
        let kind = format!("Set of {}", set.pieces);
        ui.push_id(("set", set.pieces), |ui| {
            show_item(ui, &set.name, &kind, &set.modifiers, &set.triggers)
        });
    }
}

pub(super) fn show_bonuses(ui: &mut Ui, bonuses: &Bonuses, get_level: impl Fn(EliteSkill) -> u32) {
    for (index, BonusSlot { bonus, .. }) in bonuses.iter().enumerate() {
        if index == 0 {
            widgets::show_heading(ui, "Bonuses");
        }
        let level = bonus.skill.map_or(0, &get_level);
        let state = match bonus.skill {
            Some(skill) if level < bonus.unlock => format!("needs {skill} {}", bonus.unlock),
            Some(skill) => skill.to_string(),
            None if bonus.gem => "Gem".into(),
            None => String::new(),
        };
        let name = icons::with_icon(&bonus.icon, &bonus.name);
        show_line(ui, &name, &state, |ui| {
            widgets::show_hint(ui, &bonus.description);
            ui.label(describe_bonus(bonus, level));
        });
    }
}

pub(super) fn show_triggers(ui: &mut Ui, triggers: &[Bonus]) {
    for (index, trigger) in triggers.iter().enumerate() {
        if index == 0 {
            widgets::show_heading(ui, "Triggers");
        }
        let name = match trigger.name.as_str() {
            "" => format!("Trigger {}", index + 1),
            name => name.into(),
        };
        ui.push_id(("trigger", index), |ui| {
            show_line(ui, &name, "", |ui| _ = ui.label(describe_trigger(trigger)));
        });
    }
}

pub(super) fn show_statuses(ui: &mut Ui, statuses: &Statuses, now: f64) {
    let all = statuses.iter().zip(statuses.iter_counted());
    for (index, (status, stacks)) in all.enumerate() {
        if index == 0 {
            widgets::show_heading(ui, "Active effects");
        }
        let remaining = Some(status.until - now).filter(|seconds| *seconds < 3600.0);
        let remaining = remaining.map_or_default(|seconds| widgets::format_time(seconds.ceil()));
        let name = icons::with_icon(&status.icon, &status.name);
        show_line(ui, &name, &remaining, |ui| {
            for text in describe_stacks(stacks) {
                ui.label(text);
            }
        });
    }
}
