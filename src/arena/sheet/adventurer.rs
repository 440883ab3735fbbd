//! The gear and skills of an adventurer.

use bevy_egui::egui::{Rect, Ui, vec2};

use super::rows::{show_line, show_source};
use crate::{
    arena::{
        inspector::format_value,
        ui::{icons, paint, palette::XP, widgets},
    },
    combat::{ArmorSkill, Equipment, Experience, WeaponSkills},
    content::Actor,
    rules::elite::{DamageKind, EliteRules, EliteSkill, compute_gear_reduction, compute_total_xp},
    stats::{Breakdown, Unit},
};

type AdventurerItem<'a> = (
    &'a Equipment,
    &'a WeaponSkills,
    &'a ArmorSkill,
    &'a Experience,
);

/// The query data of an adventurer.
pub(super) type Adventurer = AdventurerItem<'static>;

pub(super) fn get_skill_level((_, skills, armor, _): AdventurerItem, skill: EliteSkill) -> u32 {
    match skill {
        EliteSkill::Armor => armor.0,
        _ => skills.get_level(skill),
    }
}

pub(super) fn show_gear_and_skills(
    ui: &mut Ui,
    components: AdventurerItem,
    actor: &Actor,
    gear_score: &Breakdown,
    rules: &EliteRules,
) {
    let ((equipment, _, armor, xp), Some(adventurer)) = (components, &actor.adventurer) else {
        return;
    };
    let level_of = |skill| get_skill_level(components, skill);
    widgets::show_heading(ui, "Gear");
    show_gear_score(ui, equipment, armor.0, gear_score);
    let chance = rules.clamp_critical_chance(equipment.sum_bonuses().critical_chance);
    if chance > 0.0 {
        let value = Unit::Share.format_value(chance);
        show_line(ui, "Critical chance from gear", &value, |ui| {
            let limit = Unit::Share.format_value(rules.max_critical_chance);
            widgets::show_hint(ui, format!("Added for weapon hits, at most {limit}."));
        });
    }
    for (index, arm) in adventurer.weapons.iter().enumerate() {
        let Some(item) = actor.get_weapon(index) else {
            continue;
        };
        let skill = item.family.to_skill();
        let name = icons::with_icon(icons::get_skill_icon(skill), &arm.name);
        let level = format!("level {}", item.get_effective_level());
        show_line(ui, &name, &level, |ui| {
            if let Some(skill) = skill {
                show_source(ui, &format!("Uses the skill {skill}"), level_of(skill));
            }
            if !item.family.is_unarmed_in_melee() {
                show_source(ui, "Attacks a second", format_value(item.get_melee_speed()));
            }
            if let levels @ 1.. = item.enchantments.sum_damage_levels() {
                show_source(ui, "Sharpness and Power", levels);
            }
            widgets::show_hint(ui, &arm.attack.description);
        });
    }

    widgets::show_heading(ui, "Skills");
    for skill in EliteSkill::ALL {
        let level = level_of(skill);
        let name = icons::with_icon(icons::get_skill_icon(Some(skill)), skill);
        let row = show_line(ui, &name, &level.to_string(), |ui| {
            let total = xp.get_total(skill, level);
            show_source(ui, "XP since level 1", total);
            let remaining = compute_total_xp(level + 1).saturating_sub(total);
            show_source(ui, "XP to the next level", remaining);
            let hint = match skill {
                EliteSkill::Armor => {
                    "Every kill trains it. Each 7.5 levels halve the damage that you take."
                }
                _ => "Kills with this weapon train it. Each 7.5 levels double its damage.",
            };
            widgets::show_hint(ui, hint);
        });
        let track = Rect::from_center_size(row.right_center() - vec2(100.0, 0.0), vec2(120.0, 5.0));
        let progress = xp.compute_progress(skill, level) as f32;
        paint::draw_bar(ui.painter(), track, progress, XP);
    }
}

fn show_gear_score(ui: &mut Ui, equipment: &Equipment, armor_skill: u32, breakdown: &Breakdown) {
    use DamageKind::{Explosion, Fire, Melee, Projectile};
    let base = equipment.compute_gear_score();
    let get_score = |kind| base.get(kind) + breakdown.value - breakdown.base;
    show_line(ui, "Gear score", &format_value(get_score(Melee)), |ui| {
        let slots = ["Helmet", "Chestplate", "Leggings", "Boots"];
        for (slot, piece) in slots.iter().zip(&equipment.armor) {
            if let Some(piece) = piece {
                let name = format!("{slot} ({:?})", piece.material);
                show_source(ui, &name, piece.get_effective_level());
            } else {
                show_source(ui, slot, "none");
            }
        }
        let hint = "The four levels, plus a third of each level of Protection, over 4.";
        widgets::show_hint(ui, hint);
        for part in &breakdown.parts {
            show_source(ui, &part.source, part.format_amount(Unit::Points));
        }
        for (name, kind) in [
            ("projectiles", Projectile),
            ("explosions", Explosion),
            ("fire", Fire),
        ] {
            let value = format_value(get_score(kind));
            show_source(ui, &format!("Against {name}"), value);
        }
        let reduction = compute_gear_reduction(get_score(Melee), armor_skill);
        let name = format!("Stops of a level {armor_skill} mob's blow");
        show_source(ui, &name, Unit::Share.format_value(reduction));
    });
}
