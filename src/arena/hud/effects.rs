//! The row of statuses and bonuses under a combatant's bars.

use bevy_egui::egui::{Ui, vec2};

use super::{
    fighters::FighterQuery,
    slot::{IconSlot, add_tooltip},
};
use crate::{
    arena::ui::{
        describe::describe_stacks,
        palette::{BAD, GOLD, GOOD},
    },
    combat::{ActiveStatus, BonusKind, BonusSlot, Bonuses, Statuses},
    encounter::Fighter,
};

const SIZE: f32 = 30.0;

/// Draws the statuses of `fighter`, and then `bonuses`.
pub(super) fn draw_effects(
    ui: &mut Ui,
    fighters: &FighterQuery,
    fighter: &Fighter,
    bonuses: Option<&Bonuses>,
) {
    let now = fighters.encounter.now();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        let statuses = fighters.statuses.get(fighter.entity).into_iter();
        let stacks = statuses.flat_map(Statuses::iter_counted);
        for ((status, is_harmful), stacks) in fighters.iter_statuses(fighter).zip(stacks) {
            draw_status(ui, now, status, stacks, is_harmful);
        }
        for slot in bonuses.into_iter().flat_map(Bonuses::iter) {
            draw_bonus(ui, now, slot);
        }
    });
}

fn draw_status(
    ui: &mut Ui,
    now: f64,
    status: &ActiveStatus,
    stacks: &[ActiveStatus],
    is_harmful: bool,
) {
    let remaining = (status.until - now).max(0.0);
    let (tint, kind) = match is_harmful {
        true => (BAD, "Harmful effect."),
        false => (GOOD, "Helpful effect."),
    };
    let slot = IconSlot {
        shade: 1.0 - (remaining / status.seconds) as f32,
        stacks: if status.stacks > 1 { status.stacks } else { 0 },
        ..IconSlot::new(&status.icon, tint)
    };
    add_tooltip(slot.show(ui, SIZE), &status.name, kind, || {
        let duration = (remaining < 3600.0).then(|| format!("{remaining:.0} s left"));
        describe_stacks(stacks)
            .into_iter()
            .chain(duration)
            .collect()
    });
}

fn draw_bonus(ui: &mut Ui, now: f64, active: &BonusSlot) {
    let bonus = &active.bonus;
    let cooldown = active.ready_at - now;
    let is_on_cooldown = cooldown > 0.0 && matches!(bonus.kind, BonusKind::Cooldown(_));
    let stacks = active.count_stacks(now);
    let slot = IconSlot {
        seconds: is_on_cooldown.then_some(cooldown),
        stacks,
        active: stacks > 0,
        ..IconSlot::new(&bonus.icon, GOLD)
    };
    add_tooltip(slot.show(ui, SIZE), &bonus.name, &bonus.description, || {
        Vec::from_iter(bonus.skill.map(|skill| format!("{skill} bonus")))
    });
}
