//! The character sheet: a fighter's stats and their sources.

mod adventurer;
mod lines;
mod rows;
mod sources;

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Ui},
};

use self::{
    adventurer::{Adventurer, get_skill_level},
    lines::{LineReader, update_adjustments},
    rows::{show_breakdown, show_line, show_section},
};
use super::{
    panels::{self, SidePanel},
    screen::{Screen, is_screen_active},
    ui::{Gui, dock, icons, palette::GOLD, theme, widgets},
};
use crate::{
    combat::{Adjustments, Bonuses, Equipped, Stats, Statuses, Traits},
    content::{Character, class::CharacterSheet, document::to_title_case},
    encounter::{EncounterState, Fighter},
    rules::Attributes,
    stats::{Pools, Stat, Unit},
};

/// The maximum number of fighters in the menu.
const MAX_CHOICES: usize = 50;

pub(super) fn plugin(app: &mut App) {
    let is_open = resource_equals(SidePanel::Sheet);
    app.add_systems(
        EguiPrimaryContextPass,
        show_sheet.run_if(is_screen_active(Screen::Fight).and_then(is_open)),
    );
}

#[derive(QueryData)]
struct Components {
    adventurer: Option<Adventurer>,
    adjustments: Option<&'static Adjustments>,
    pools: Option<&'static Pools>,
    equipped: Option<&'static Equipped>,
    traits: Option<&'static Traits>,
    bonuses: Option<&'static Bonuses>,
    statuses: Option<&'static Statuses>,
}

fn show_sheet(
    mut gui: Gui,
    mut panel: ResMut<SidePanel>,
    encounter: Single<&EncounterState>,
    fighters: Query<Components>,
    stats: Res<Stats>,
    mut selected: Local<Option<Entity>>,
    mut cached: Local<Option<(Character, CharacterSheet)>>,
) -> Result {
    let Some(hero) = encounter.get_hero() else {
        return Ok(());
    };
    let is_selected = |fighter: &&Fighter| fighter.is_alive() && Some(fighter.entity) == *selected;
    let fighter = encounter
        .fighters()
        .iter()
        .find(is_selected)
        .unwrap_or(hero);
    let (entity, Ok(components)) = (fighter.entity, fighters.get(fighter.entity)) else {
        return Ok(());
    };
    let (scenario, blueprint) = (encounter.scenario(), encounter.get_blueprint(fighter));
    let (actor, definition) = (&blueprint.actor, &scenario.level.hero);
    let character = (definition.character.as_ref()).filter(|_| entity == hero.entity);
    if cached.as_ref().map(|(character, _)| character) != character {
        *cached = character.map(|character| (character.clone(), character.sheet()));
    }
    let attributes = blueprint.get_attributes(fighter.level);
    let reader = LineReader {
        stats: &stats,
        entity,
        speed: actor.speed,
    };
    let title = match (&*cached, components.adventurer) {
        (Some((_, sheet)), _) => sheet.title.clone(),
        (_, Some((_, skills, armor, _))) => {
            let level = skills.compute_combat_level(*armor);
            format!("{}, combat level {level}", actor.name)
        }
        _ => actor.name.clone(),
    };
    let closed = panels::RIGHT.show_panel(&gui.get_context()?, "Character", |ui| {
        dock::show_scroll_area(ui, "sheet", |ui| {
            select_fighter(ui, &encounter, title, &mut selected);
            let hint = "Active effects are included. Click a line for its sources.";
            widgets::show_hint(ui, hint);
            ui.spacing_mut().item_spacing.y = 1.0;
            if let Some((_, sheet)) = &mut *cached {
                if let Some(row) = components.adjustments {
                    update_adjustments(&mut sheet.balance, row);
                }
                show_class(ui, sheet, &reader, definition.mu.is_some(), &attributes);
            } else {
                let excluded = components.adventurer.map(|_| Stat::GearScore);
                let mut lines = reader.list_built_in(excluded.as_slice(), true);
                lines.push(reader.read_walking_speed());
                show_section(ui, "Figures", &lines, &attributes);
            }
            show_section(
                ui,
                "Other stats",
                &reader.list_named(components.pools),
                &attributes,
            );
            show_section(ui, "Elements", &reader.list_elemental(), &attributes);
            if let Some(pools) = components.pools {
                show_pools(ui, pools, &reader, &attributes);
            }
            if let Some(adventurer) = components.adventurer {
                let gear_score = reader.read_stat(Stat::GearScore).breakdown;
                let rules = &scenario.rules.elite;
                adventurer::show_gear_and_skills(ui, adventurer, actor, &gear_score, rules);
            }
            show_sources(ui, &components, encounter.now());
        });
    });
    if closed {
        *panel = SidePanel::Closed;
    }
    Ok(())
}

/// Shows `title` as a menu of the living fighters.
fn select_fighter(
    ui: &mut Ui,
    encounter: &EncounterState,
    title: String,
    selected: &mut Option<Entity>,
) {
    let title = egui::RichText::new(title).font(theme::get_title_font(14.0));
    let menu = egui::ComboBox::from_id_salt("fighter").selected_text(title);
    let menu = menu.width(ui.available_width()).truncate();
    menu.show_ui(ui, |ui| {
        let living = encounter.fighters().iter().filter(|f| f.is_alive());
        for fighter in living.take(MAX_CHOICES) {
            let name = &encounter.get_blueprint(fighter).actor.name;
            ui.selectable_value(selected, Some(fighter.entity), name);
        }
    });
}

/// Shows the sections of `sheet`. If `has_overrides`, also the base stats that the class lacks.
fn show_class(
    ui: &mut Ui,
    sheet: &CharacterSheet,
    reader: &LineReader,
    has_overrides: bool,
    attributes: &Attributes,
) {
    for note in &sheet.notes {
        ui.colored_label(GOLD, icons::with_icon("info", note));
    }
    let class_lines = sheet.stats.iter().chain(&sheet.figures);
    let class_stats = Vec::from_iter(class_lines.filter_map(|line| line.stat));
    for (heading, class_lines) in sheet.list_sections() {
        let mut lines = Vec::from_iter(class_lines.iter().map(|line| reader.read_class_line(line)));
        if heading == "Figures" {
            lines.extend(reader.list_built_in(&class_stats, has_overrides));
        }
        show_section(ui, heading, &lines, attributes);
    }
}

fn show_pools(ui: &mut Ui, pools: &Pools, reader: &LineReader, attributes: &Attributes) {
    for (index, (name, pool)) in pools.iter().enumerate() {
        if index == 0 {
            widgets::show_heading(ui, "Resources");
        }
        let maximum = reader.read_stat(Pools::get_max_stat(name));
        let values = [pool.current, maximum.breakdown.value];
        let values = values.map(|value| Unit::Points.format_value(value));
        show_line(
            ui,
            &to_title_case(name.as_str()),
            &values.join(" of "),
            |ui| {
                show_breakdown(ui, &maximum, attributes);
            },
        );
    }
}

fn show_sources(ui: &mut Ui, components: &ComponentsItem, now: f64) {
    if let Some(equipped) = components.equipped {
        sources::show_equipped(ui, equipped);
    }
    if let Some(bonuses) = components.bonuses {
        let adventurer = components.adventurer;
        let get_level =
            |skill| adventurer.map_or(1, |adventurer| get_skill_level(adventurer, skill));
        sources::show_bonuses(ui, bonuses, get_level);
    }
    if let Some(traits) = components.traits {
        sources::show_triggers(ui, &traits.triggers);
    }
    if let Some(statuses) = components.statuses {
        sources::show_statuses(ui, statuses, now);
    }
}
