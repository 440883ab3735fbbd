//! The forms beside the map. Each changes a copy of the level and returns the path of the change.

use bevy_egui::egui::{self, Ui};
use serde::de::DeserializeOwned;

use super::map::MapObject;
use crate::{
    arena::ui::{Form, is_single_click, show_row, theme, widgets},
    content::{
        Ability, Actor, Level,
        document::{Document, Path, to_title_case},
    },
};

const BASIC_FIELDS: &[&str] = &[
    "name",
    "level",
    "health_multiplier",
    "damage_multiplier",
    "speed",
    "boss",
];
const CHARACTER_FIELDS: &[&str] = &["level", "master_level", "buffs", "resonance"];
const BEHAVIOUR_FIELDS: &[&str] = &["abilities", "phases", "reinforcements"];

/// Shows a menu of the names in `table` that pass `filter`. Returns the clicked name.
pub(super) fn pick_name(
    ui: &mut Ui,
    label: &str,
    document: &Document,
    table: &str,
    filter: impl Fn(&str) -> bool,
) -> Option<String> {
    let menu = egui::ComboBox::from_id_salt((label, table))
        .selected_text(label)
        .height(420.0);
    let picked = menu.show_ui(ui, |ui| {
        theme::set_compact(ui);
        let clicked = document
            .names(table)
            .into_iter()
            .filter(|name| filter(name))
            .filter(|name| ui.selectable_label(false, to_title_case(name)).clicked());
        clicked.fold(None, |_, name| Some(name.to_owned()))
    });
    picked.inner.flatten()
}

fn pick_entry<T: DeserializeOwned>(
    ui: &mut Ui,
    label: &str,
    document: &Document,
    table: &str,
) -> Option<T> {
    let name = pick_name(ui, label, document, table, |_| true)?;
    document.entry(table, &name).ok()
}

/// Shows a menu of abilities. If `is_mob`, it omits those that an Elite mob cannot use.
fn pick_power(ui: &mut Ui, document: &Document, is_mob: bool) -> Option<Ability> {
    let power = |name: &str| document.entry::<Ability>("abilities", name).ok();
    let usable = |name: &str| !is_mob || power(name).is_some_and(|it| it.is_usable_by_elite_mob());
    let name = pick_name(ui, "Add a power", document, "abilities", usable)?;
    power(&name)
}

pub(super) fn edit_object(
    ui: &mut Ui,
    level: &mut Level,
    selection: &mut Option<MapObject>,
    document: &Document,
) -> Option<Path> {
    let object = (*selection)?;
    let path = object.to_path();
    if object == MapObject::Start {
        let path = Path::root().with_field("hero");
        return edit_actor(ui, &mut level.hero, path, document);
    }
    if ui.button("Remove").on_hover_text("Delete").clicked() {
        // The next item takes this index, and must not become selected.
        *selection = None;
        return object.remove(level);
    }
    if let Some(circle) = object.get_circle_mut(level) {
        return Form::new(path).show(ui, circle);
    }
    let spawn = object.get_spawn_mut(level)?;
    let actor_path = path.with_field("who");
    let changed = Form::new(path).without_fields(&["who"]).show(ui, spawn);
    changed.or(edit_actor(ui, &mut spawn.who, actor_path, document))
}

fn edit_actor(ui: &mut Ui, actor: &mut Actor, path: Path, document: &Document) -> Option<Path> {
    widgets::show_heading(ui, "Who");
    let pick_actor = |ui: &mut Ui| pick_entry(ui, "With...", document, "actors");
    if let Some(other) = show_row(ui, "Replace", pick_actor) {
        *actor = other;
        return Some(path);
    }
    let form = || Form::new(path.clone());
    let mut changed = form().with_fields(BASIC_FIELDS).show(ui, actor);
    if let Some(character) = &mut actor.character {
        let form = Form::new(path.with_field("character")).with_fields(CHARACTER_FIELDS);
        changed = changed.or(form.show(ui, character));
    }

    widgets::show_heading(ui, "Powers and phases");
    let is_mob = actor.is_elite_mob();
    let pick = |ui: &mut Ui| pick_power(ui, document, is_mob);
    if let Some(power) = show_row(ui, "From the start", pick) {
        // An empty list implies the default melee attack, so make that explicit first.
        if actor.abilities.is_empty() && actor.adventurer.is_none() && actor.character.is_none() {
            actor.abilities.push(Default::default());
        }
        actor.abilities.push(power);
        changed = Some(path.with_field("abilities"));
    }
    let mut inherited = actor.abilities.clone();
    for (index, phase) in actor.phases.iter_mut().enumerate() {
        let name = format!("Below {:.0}%", phase.at * 100.0);
        if let Some(power) = ui.push_id(index, |ui| show_row(ui, &name, pick)).inner {
            let abilities = phase.abilities.get_or_insert_with(|| inherited.clone());
            abilities.push(power);
            let phase_path = path.with_field("phases").with_index(index);
            changed = Some(phase_path.with_field("abilities"));
        }
        inherited = phase.abilities.clone().unwrap_or(inherited);
    }
    let behaviour = form().with_fields(BEHAVIOUR_FIELDS);
    let behaviour = ui.push_id("behaviour", |ui| behaviour.show(ui, actor));

    widgets::show_heading(ui, "More");
    let shown = [BASIC_FIELDS, BEHAVIOUR_FIELDS, &["character"]].concat();
    let more = ui.push_id("more", |ui| form().without_fields(&shown).show(ui, actor));
    changed.or(behaviour.inner).or(more.inner)
}

pub(super) fn edit_wave(ui: &mut Ui, level: &mut Level, index: usize) -> Option<Path> {
    let waves = Path::root().with_field("waves");
    let Some(wave) = level.waves.get_mut(index) else {
        widgets::show_hint(ui, "There are no waves yet. Place an enemy on the map.");
        return None;
    };
    widgets::show_heading(ui, &format!("Wave {}", index + 1));
    let changed = Form::new(waves.with_index(index))
        .without_fields(&["spawns"])
        .show(ui, wave);
    if is_single_click(&ui.button("Remove this wave")) {
        level.waves.remove(index);
        return Some(waves);
    }
    changed
}

pub(super) fn edit_level(ui: &mut Ui, level: &mut Level, document: &Document) -> Option<Path> {
    let own = Form::new(Path::root())
        .without_fields(&["arena", "rules", "hero", "allies", "waves"])
        .show(ui, level);
    widgets::show_heading(ui, "Arena");
    let arena = Path::root().with_field("arena");
    let pick_theme = |ui: &mut Ui| pick_entry(ui, "Choose...", document, "themes");
    if let Some(theme) = show_row(ui, "Scenery", pick_theme) {
        level.arena.theme = theme;
        return Some(arena.with_field("theme"));
    }
    let form = Form::new(arena).without_fields(&["pillars", "water"]);
    own.or(form.show(ui, &mut level.arena))
}
