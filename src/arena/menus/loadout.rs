//! The campaign hero's skills and gear, and the choice of bonuses.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Ui},
};

use super::campaign::SelectedChapter;
use crate::{
    arena::{
        campaign::Campaign,
        progress::{Progress, get_skill_level},
        screen::Menu,
        ui::{
            Gui, Toasts,
            describe::describe_bonus,
            icons,
            palette::{GOLD, MUTED},
            widgets,
        },
    },
    combat::{Bonus, BonusRefused, Bonuses},
    content::{Actor, Adventurer, rule_data},
    rules::elite::{EliteSkill, compute_level_from_xp},
};

pub(super) fn plugin(app: &mut App) {
    let update = update_hero.run_if(resource_changed::<Progress>);
    let page = (update, draw_loadout).chain();
    app.add_systems(OnEnter(Menu::Loadout), init_loadout)
        .add_systems(EguiPrimaryContextPass, page.run_if(in_state(Menu::Loadout)));
}

#[derive(Resource)]
struct Loadout {
    /// Every skill bonus, with its name in the rule data.
    catalog: Vec<(&'static str, Bonus)>,
    /// The selected chapter's hero, with the player's progress applied.
    hero: Actor,
    skill: EliteSkill,
}

fn init_loadout(mut commands: Commands, mut progress: ResMut<Progress>) {
    let entry = |key| Some((key, rule_data().entry::<Bonus>("bonuses", key).ok()?));
    let mut catalog = Vec::from_iter(rule_data().names("bonuses").into_iter().filter_map(entry));
    catalog.sort_by_key(|(_, bonus)| bonus.unlock);
    commands.insert_resource(Loadout {
        catalog,
        hero: Actor::default(),
        skill: EliteSkill::Armor,
    });
    progress.set_changed();
}

fn update_hero(
    campaign: Res<Campaign>,
    progress: Res<Progress>,
    selected: Res<SelectedChapter>,
    mut loadout: ResMut<Loadout>,
) {
    if let Some(chapter) = campaign.get(selected.0) {
        loadout.hero = campaign.create_level(chapter, &progress).hero;
    }
}

fn draw_loadout(
    mut gui: Gui,
    mut loadout: ResMut<Loadout>,
    mut progress: ResMut<Progress>,
    mut toasts: ResMut<Toasts>,
) -> Result {
    let loadout = &mut *loadout;
    let (catalog, hero, skill) = (&loadout.catalog, &loadout.hero, &mut loadout.skill);
    gui.show_page("Skills and gear", 1000.0, |ui| {
        let Some(adventurer) = &hero.adventurer else {
            return;
        };
        draw_skill_cards(ui, adventurer, hero.level, &progress, skill);

        let level = get_skill_level(adventurer, hero.level, *skill);
        let bonuses = || catalog.iter().filter(|entry| entry.1.skill == Some(*skill));
        widgets::show_heading(ui, &format!("{skill} bonuses"));
        let max = Bonuses::PER_SKILL;
        let hint = format!(
            "Choose up to {max}. The chapter fills the places that you leave free. Figures are for level {level}, or the level that unlocks the bonus."
        );
        widgets::show_hint(ui, hint);
        widgets::show_tiles(ui, 290.0, bonuses(), |ui, width, (key, bonus)| {
            let is_chosen = |key: &str| progress.bonuses.iter().any(|chosen| chosen == key);
            let (chosen, locked) = (is_chosen(key), level < bonus.unlock);
            let state = match hero.bonuses.iter().any(|active| active.name == bonus.name) {
                _ if locked => format!("Unlocks at level {}", bonus.unlock),
                _ if chosen => "✔ Chosen".into(),
                true => "Lent by the chapter".into(),
                false => "Available".into(),
            };
            let card = widgets::show_card(ui, width, chosen, |ui| {
                let icon = if locked { "padlock" } else { &bonus.icon };
                let tint = if locked { MUTED } else { GOLD };
                widgets::show_entry(ui, icon, tint, &bonus.name, &state);
                ui.add(egui::Label::new(egui::RichText::new(&bonus.description).size(14.0)).wrap());
                let details = egui::RichText::new(describe_bonus(bonus, level));
                ui.add(egui::Label::new(details.size(14.0).color(tint)).wrap());
                ui.expand_to_include_y(ui.min_rect().top() + 120.0);
            });
            if !card.clicked() {
                return;
            }
            let full = bonuses().filter(|(key, _)| is_chosen(key)).count() >= max;
            let refusal = |reason: BonusRefused| format!("{}: {reason}.", bonus.name);
            match (chosen, locked, full) {
                (true, ..) => progress.bonuses.retain(|chosen| chosen != key),
                (_, true, _) => toasts.show_info(refusal(BonusRefused::Locked(*skill, bonus.unlock))),
                (.., true) => toasts.show_info(refusal(BonusRefused::Full(*skill))),
                _ => progress.bonuses.push((*key).into()),
            }
        });
    })
}

/// Draws one card for Armor and one for each of the hero's weapons.
fn draw_skill_cards(
    ui: &mut Ui,
    adventurer: &Adventurer,
    hero_level: u32,
    progress: &Progress,
    selected: &mut EliteSkill,
) {
    let mut gear = vec![match adventurer.armor {
        Some(set) => (
            EliteSkill::Armor,
            format!("{:?} armor", set.material),
            set.level,
        ),
        None => (EliteSkill::Armor, "No armor".into(), Some(0)),
    }];
    for arm in &adventurer.weapons {
        let skill = arm.item.family.to_skill();
        gear.extend(skill.map(|skill| (skill, arm.name.clone(), arm.item.level)));
    }
    widgets::show_tiles(ui, 220.0, gear, |ui, width, (skill, item, item_level)| {
        let level = get_skill_level(adventurer, hero_level, skill);
        let own_xp = progress.xp.get(&skill).copied().unwrap_or(0);
        let own_level = compute_level_from_xp(own_xp);
        let (suffix, meter_name) = match own_level < level {
            true => (" (lent)", format!("Yours: level {own_level}")),
            false => ("", "XP".into()),
        };
        let card = widgets::show_card(ui, width, skill == *selected, |ui| {
            let gear = format!("{item}, level {}", item_level.unwrap_or(hero_level));
            let icon = icons::get_skill_icon(Some(skill));
            widgets::show_entry(ui, icon, GOLD, &format!("{skill} {level}{suffix}"), &gear);
            widgets::show_xp_meter(ui, &meter_name, own_level, own_xp);
        });
        if skill == *selected {
            widgets::focus_by_default(&card);
        }
        if card.clicked() {
            *selected = skill;
        }
    });
}
