//! The bar of attacks and skills, with block, dodge and the adjacent weapons.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, vec2};

use super::{
    layout::{self, MARGIN},
    slot::{IconSlot, add_tooltip},
    touch_pad,
};
use crate::{
    arena::{
        input::{Action, Bindings, Controls, Device, TouchPad},
        ui::{
            Gui, icons, paint,
            palette::{BAD, MUTED, TEXT, to_color32},
            theme,
        },
    },
    combat::{Ag, CastRefused, Mana, RaisedShield},
    content::Ability,
    encounter::{EncounterState, Fighter, Pilot, Pose},
    numbers::format_amount,
    stats::Pools,
};

const SLOT_SIZE: f32 = 54.0;
const GAP: f32 = 6.0;
/// How long the reason for a rejected press is shown.
const REJECTION_SECONDS: f64 = 0.9;

/// One slot of the bar, with its tooltip.
struct Entry<'a> {
    action: Action,
    slot: IconSlot<'a>,
    name: &'a str,
    description: &'a str,
    details: Vec<String>,
}

pub(super) fn draw_skill_bar(
    mut gui: Gui,
    encounter: Single<&EncounterState>,
    heroes: Query<(
        Option<&Mana>,
        Option<&Ag>,
        Option<&Pools>,
        Option<&RaisedShield>,
    )>,
    bindings: Res<Bindings>,
    device: Res<Device>,
    mut controls: ResMut<Controls>,
    mut pad: ResMut<TouchPad>,
) -> Result {
    pad.buttons.clear();
    let Some(hero) = encounter.get_hero() else {
        return Ok(());
    };
    let Ok((mana, ag, pools, shield)) = heroes.get(hero.entity) else {
        return Ok(());
    };
    let mana = mana.map_or(0.0, |mana| mana.current);
    let ag = ag.map_or(0.0, |ag| ag.current);
    let blueprint = encounter.get_blueprint(hero);
    let mut entries = Vec::new();
    for (action, index) in std::iter::zip(Action::BAR, blueprint.iter_action_bar(hero.weapon)) {
        let ability = &blueprint.moves[index].ability;
        let mut entry = create_ability_entry(action, ability, index, hero, encounter.now());
        let costs = ability.costs.iter().map(|(&name, &cost)| (name, cost));
        let shortage = match pools.unwrap_or(&Pools::default()).find_shortage(costs) {
            _ if ability.mana > mana => Some(CastRefused::Mana),
            _ if ability.ag > ag => Some(CastRefused::Ag),
            pool => pool.map(CastRefused::Pool),
        };
        entry.slot.dimmed = shortage.is_some();
        entry
            .details
            .extend(shortage.map(|reason| reason.to_string()));
        entries.push(entry);
    }
    let ability_count = entries.len();
    entries.extend(shield.map(create_block_entry));
    entries.push(create_dodge_entry(hero, encounter.now()));
    entries.extend(create_weapon_entries(&encounter, hero));

    let ctx = gui.get_context()?;
    if *device == Device::Touch && *encounter.pilot() == Pilot::Player {
        let slots = entries.into_iter().map(|entry| (entry.action, entry.slot));
        touch_pad::draw_buttons(&ctx, slots.collect(), &mut pad);
        touch_pad::draw_stick(&ctx, &pad, controls.movement);
        let below_hero = ctx.content_rect().center() + vec2(0.0, SLOT_SIZE);
        draw_rejection(&ctx, below_hero, hero, encounter.now());
        return Ok(());
    }
    let hud = layout::get_hud_rect(&ctx);
    let width = hud.width() - 3.0 * MARGIN;
    let pitch = (width / entries.len() as f32).floor();
    let gap = (pitch / 10.0).floor().clamp(1.0, GAP);
    let size = (pitch - gap).clamp(16.0, SLOT_SIZE);
    let area = egui::Area::new("skill bar".into()).order(egui::Order::Background);
    let bottom = hud.center_bottom() - vec2(0.0, MARGIN + 6.0);
    let area = area.pivot(Align2::CENTER_BOTTOM).fixed_pos(bottom);
    let bar = area.show(&ctx, |ui| {
        ui.spacing_mut().item_spacing.x = gap;
        ui.horizontal(|ui| {
            for (index, mut entry) in entries.into_iter().enumerate() {
                if index == ability_count {
                    ui.add_space(MARGIN);
                }
                entry.slot.key = bindings.get_label(entry.action, *device);
                let response = entry.slot.show(ui, size);
                if add_tooltip(response, entry.name, entry.description, || entry.details).clicked()
                {
                    controls.press_action(entry.action);
                }
            }
        });
    });
    let above = bar.response.rect.center_top() - vec2(0.0, 6.0);
    draw_rejection(&ctx, above, hero, encounter.now());
    Ok(())
}

fn draw_rejection(ctx: &egui::Context, above: egui::Pos2, hero: &Fighter, now: f64) {
    if let Some((reason, at)) = hero.refused
        && now - at < REJECTION_SECONDS
    {
        let fade = (3.0 * (REJECTION_SECONDS - (now - at))).min(1.0) as f32;
        let painter = ctx.layer_painter(egui::LayerId::background());
        let (font, color) = (theme::get_title_font(17.0), BAD.gamma_multiply(fade));
        paint::draw_text(&painter, above, Align2::CENTER_BOTTOM, reason, font, color);
    }
}

fn create_ability_entry<'a>(
    action: Action,
    ability: &'a Ability,
    index: usize,
    hero: &Fighter,
    now: f64,
) -> Entry<'a> {
    let remaining = hero.caster.get_cooldown_end(index) - now;
    let seconds = (remaining > 0.0).then_some(remaining);
    let has_range = !ability.strikes.is_empty();
    let details = [
        ("", ability.mana, " mana"),
        ("", ability.ag, " AG"),
        ("", ability.cooldown, " s cooldown"),
        ("Range ", if has_range { ability.range } else { 0.0 }, ""),
    ];
    let details = (details.into_iter().filter(|detail| detail.1 > 0.0))
        .map(|(before, value, after)| format!("{before}{}{after}", format_amount(value)));
    let costs =
        (ability.costs.iter()).map(|(name, &cost)| format!("{} {name}", format_amount(cost)));
    Entry {
        action,
        slot: IconSlot {
            icon: icons::get_visual_icon(&ability.look),
            tint: to_color32(ability.look.resolve_color()),
            shade: seconds.map_or(0.0, |seconds| (seconds / ability.cooldown) as f32),
            seconds,
            active: matches!(hero.get_pose(now), Pose::WindingUp { ability, .. } | Pose::Recovering { ability, .. } if ability == index),
            ..default()
        },
        name: &ability.name,
        description: &ability.description,
        details: costs.chain(details).collect(),
    }
}

fn create_block_entry(shield: &RaisedShield) -> Entry<'static> {
    let (icon, dimmed) = match shield.durability {
        0 => ("broken-shield", true),
        _ => ("round-shield", false),
    };
    Entry {
        action: Action::Block,
        slot: IconSlot {
            active: shield.raised,
            dimmed,
            ..IconSlot::new(icon, TEXT)
        },
        name: "Block",
        description: "Hold to raise your shield. It softens blows and stops projectiles.",
        details: vec![format!("Durability {}", shield.durability)],
    }
}

fn create_dodge_entry(hero: &Fighter, now: f64) -> Entry<'static> {
    Entry {
        action: Action::Dodge,
        slot: IconSlot {
            shade: (hero.dodge_ready_at - now) as f32,
            active: matches!(hero.get_pose(now), Pose::Dodging { .. }),
            ..IconSlot::new("dodging", TEXT)
        },
        name: "Dodge",
        description: "Roll the way that you are walking. Nothing hits you while you roll.",
        details: Vec::new(),
    }
}

/// Creates the entries of the previous and the next weapon, without duplicates.
fn create_weapon_entries<'a>(
    encounter: &'a EncounterState,
    hero: &Fighter,
) -> impl Iterator<Item = Entry<'a>> {
    let adventurer = encounter.get_blueprint(hero).actor.adventurer.as_ref();
    let weapons = adventurer.map_or(&[][..], |adventurer| &adventurer.weapons);
    let (count, current) = (weapons.len(), hero.weapon);
    let previous = (count > 2).then(|| (Action::PreviousWeapon, current + count - 1));
    let next = (count > 1).then_some((Action::NextWeapon, current + 1));
    std::iter::chain(previous, next).map(move |(action, index)| {
        let weapon = &weapons[index % count];
        Entry {
            action,
            slot: IconSlot::new(icons::get_skill_icon(weapon.item.family.to_skill()), MUTED),
            name: &weapon.name,
            description: "Take this weapon in hand.",
            details: Vec::new(),
        }
    })
}
