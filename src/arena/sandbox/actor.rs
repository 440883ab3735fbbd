//! The controls of one actor: the common ones for its kind, then the complete form.

use bevy_egui::egui::{self, Ui};

use super::{
    catalogue::CATALOGUE,
    controls::{
        create_toggle, edit_entry, pick_entry, show_collapsible, show_form, show_setting,
        show_slider,
    },
};
use crate::{
    arena::ui::{Form, describe::describe_bonus, icons, widgets},
    combat::{Bonus, BonusRefused, Bonuses},
    content::{
        Ability, Actor, Adventurer, Character,
        class::{Buffs, MAX_MASTER_LEVEL},
        document::Path,
    },
    rules::elite::EliteSkill,
};

const LEVELS: std::ops::RangeInclusive<u32> = 1..=1000;

pub(super) fn edit_actor(ui: &mut Ui, actor: &mut Actor, is_hero: bool) {
    let name = if is_hero { "hero" } else { "actor" };
    let is_mob = actor.is_elite_mob();
    if let Some(character) = &mut actor.character {
        edit_character(ui, character);
    } else if !actor.is_mu() {
        show_slider(ui, "Level", &mut actor.level, LEVELS);
    }
    if let Some(adventurer) = &mut actor.adventurer {
        edit_gear(ui, adventurer, actor.level);
    }
    if !is_hero {
        show_slider(ui, "Health ×", &mut actor.health_multiplier, 0.1..=1000.0);
        show_slider(ui, "Damage ×", &mut actor.damage_multiplier, 0.05..=50.0);
    }
    ui.horizontal(|ui| {
        ui.checkbox(&mut actor.immortal, "Cannot die")
            .on_hover_text("At no health it fills up again.");
        if !is_hero {
            ui.checkbox(&mut actor.tactics.passive, "Passive")
                .on_hover_text("It never attacks or chases.");
        }
    });

    if let Some(character) = &mut actor.character {
        show_collapsible(ui, "Gems", |ui| {
            let gems = CATALOGUE.bonuses.iter().map(|(_, gem)| gem);
            let gems = gems.filter(|bonus| bonus.gem);
            toggle_bonuses(ui, gems, &mut character.gems, u32::MAX);
        });
    } else if actor.adventurer.is_some() {
        show_collapsible(ui, "Bonuses", |ui| edit_skill_bonuses(ui, actor));
    } else if is_mob {
        show_collapsible(ui, "Powers", |ui| edit_powers(ui, actor));
    }
    if let Some(adventurer) = &mut actor.adventurer {
        show_collapsible(ui, "Skills and enchantments", |ui| {
            let path = Path::root().with_field(name).with_field("adventurer");
            for (index, arm) in adventurer.weapons.iter_mut().enumerate() {
                let arm_path = path.with_field("weapons").with_index(index);
                let form = Form::new(arm_path.with_field("item"));
                widgets::show_hint(ui, &arm.name);
                form.without_fields(&["family"]).show(ui, &mut arm.item);
            }
            ui.separator();
            let form = Form::new(path).without_fields(&["weapons"]);
            form.show(ui, adventurer);
        });
    }
    if !actor.is_mu() {
        show_collapsible(ui, "Potions", |ui| {
            show_slider(ui, "Strength", &mut actor.potions.strength, 0..=10);
            show_slider(ui, "Weakness", &mut actor.potions.weakness, 0..=10);
            show_slider(ui, "Resistance", &mut actor.potions.resistance, 0..=10);
        });
    }
    show_form(ui, "Every setting", name, actor);
}

fn edit_character(ui: &mut Ui, character: &mut Character) {
    show_slider(ui, "Level", &mut character.level, 1..=400);
    let master_level = &mut character.master_level;
    show_slider(ui, "Master Level", master_level, 0..=MAX_MASTER_LEVEL);
    show_slider(ui, "Resonance", &mut character.resonance, 0..=10);
    show_setting(ui, "Buffs", |ui| {
        let options = [
            (Buffs::Unbuffed, "None"),
            (Buffs::Own, "Own"),
            (Buffs::Party, "Party"),
        ];
        widgets::show_choice(ui, &mut character.buffs, &options);
    });
    edit_entry(ui, "Gear", &mut character.gear, &CATALOGUE.gear_sets);
    let mut held = (character.weapons.as_ref())
        .unwrap_or(&character.class.weapons)
        .clone();
    let weapons = &CATALOGUE.class_weapons;
    for (hand, name) in ["Main hand", "Off hand"].into_iter().enumerate() {
        if let Some(picked) = pick_entry(ui, name, held.get(hand), Some("Empty"), weapons) {
            held.splice(hand.min(held.len())..(hand + 1).min(held.len()), picked);
            character.weapons = Some(held.clone());
        }
    }
    let (mount, default_label) = (character.mount.as_ref(), Some("The class's own"));
    if let Some(mount) = pick_entry(ui, "Mount", mount, default_label, &CATALOGUE.mounts) {
        character.mount = mount;
    }
}

fn edit_gear(ui: &mut Ui, adventurer: &mut Adventurer, level: u32) {
    let Adventurer { weapons, armor, .. } = adventurer;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 3.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        for (name, arm) in &CATALOGUE.arms {
            let carried = weapons.iter().position(|own| own.name == arm.name);
            let icon = icons::get_glyph(icons::get_skill_icon(arm.item.family.to_skill()));
            let icon = egui::RichText::new(icon).size(18.0);
            let button = ui.add(create_toggle(icon, carried.is_some()));
            let description = &arm.attack.description;
            let help = format!("{name}. {description}\nClick to take it in hand or leave it.");
            match (button.on_hover_text(help).clicked(), carried) {
                (true, Some(index)) if weapons.len() > 1 => drop(weapons.remove(index)),
                (true, None) => {
                    let mut arm = arm.clone();
                    if let Some(first) = weapons.first() {
                        (arm.item.level, arm.item.enchantments) =
                            (first.item.level, first.item.enchantments);
                    }
                    weapons.push(arm);
                }
                _ => {}
            }
        }
    });

    // An item at the actor's level stores `None`, so that it tracks that level.
    let to_override = |chosen: u32| Some(chosen).filter(|&chosen| chosen != level);
    if let Some(first) = weapons.first().map(|arm| arm.item) {
        let (mut chosen, mut sharpness) =
            (first.level.unwrap_or(level), first.enchantments.sharpness);
        let level_slider = show_slider(ui, "Weapon level", &mut chosen, LEVELS);
        let sharpness_slider = show_slider(ui, "Sharpness", &mut sharpness, 0..=20);
        for arm in weapons {
            if level_slider.changed() {
                arm.item.level = to_override(chosen);
            }
            if sharpness_slider.changed() {
                arm.item.enchantments.sharpness = sharpness;
            }
        }
    }
    if let Some(armor) = armor {
        let mut chosen = armor.level.unwrap_or(level);
        if show_slider(ui, "Armor level", &mut chosen, LEVELS).changed() {
            armor.level = to_override(chosen);
        }
        show_slider(ui, "Protection", &mut armor.enchantments.protection, 0..=20);
    }
}

/// Shows the bonuses of Armor, of the carried weapons' skills, and of any skill that has one
/// active.
fn edit_skill_bonuses(ui: &mut Ui, actor: &mut Actor) {
    for skill in EliteSkill::ALL {
        let mut arms = actor.adventurer.iter().flat_map(|own| &own.weapons);
        let used = arms.any(|arm| arm.item.family.to_skill() == Some(skill))
            || actor.bonuses.iter().any(|bonus| bonus.skill == Some(skill));
        let all = CATALOGUE.bonuses.iter().map(|(_, bonus)| bonus);
        let mut own: Vec<_> = all.filter(|bonus| bonus.skill == Some(skill)).collect();
        if (used || skill == EliteSkill::Armor) && !own.is_empty() {
            own.sort_by_key(|bonus| bonus.unlock);
            let level = actor.get_skill_level(skill);
            widgets::show_hint(ui, format!("{skill} {level}: up to {}", Bonuses::PER_SKILL));
            toggle_bonuses(ui, own.into_iter(), &mut actor.bonuses, level);
        }
    }
}

fn toggle_bonuses<'b>(
    ui: &mut Ui,
    offered: impl Iterator<Item = &'b Bonus>,
    chosen: &mut Vec<Bonus>,
    level: u32,
) {
    let mut active = Bonuses::default();
    for bonus in chosen.iter() {
        let _ = active.activate(bonus.clone(), bonus.unlock);
    }
    ui.horizontal_wrapped(|ui| {
        for bonus in offered {
            let refusal = active.clone().activate(bonus.clone(), level).err();
            let on = refusal == Some(BonusRefused::Duplicate);
            let mut button =
                ui.add_enabled(on || refusal.is_none(), create_toggle(&bonus.name, on));
            let help = format!("{}\n{}", bonus.description, describe_bonus(bonus, level));
            if let Some(refusal) = refusal {
                button = button.on_disabled_hover_text(format!("{help}\n\nNot now: {refusal}."));
            }
            match button.on_hover_text(help).clicked() {
                true if on => chosen.retain(|own| own.name != bonus.name),
                true => chosen.push(bonus.clone()),
                false => {}
            }
        }
    });
}

fn edit_powers(ui: &mut Ui, actor: &mut Actor) {
    ui.horizontal_wrapped(|ui| {
        for (name, power) in &CATALOGUE.powers {
            let on = actor.abilities.iter().any(|own| own.name == power.name);
            let mut button = ui.add(create_toggle(name, on));
            if !power.description.is_empty() {
                button = button.on_hover_text(&power.description);
            }
            if button.clicked() && on {
                actor.abilities.retain(|own| own.name != power.name);
            } else if button.clicked() {
                // An empty list implies the default melee attack, so make that explicit first.
                if actor.abilities.is_empty() {
                    actor.abilities.push(Ability::default());
                }
                actor.abilities.push(power.clone());
                if !actor.tactics.rotation.is_empty() {
                    actor.tactics.rotation.insert(0, power.name.clone());
                }
            }
        }
    });
}
