//! The editor's layout: the toolbar, the map with the forecast under it, and the forms.

use bevy::prelude::{Resource, default};
use bevy_egui::egui::{self, Key, Rect, Ui, UiBuilder, vec2};

use super::{
    Session,
    details::{self, pick_name},
    live_forecast::LiveForecast,
    map::{self, MapAction, MapObject, Tool},
    text_tab,
};
use crate::{
    arena::ui::{Form, palette::INK, problems, theme, widgets},
    content::{
        Diagnostic, Level, Wave,
        document::{Path, to_title_case},
    },
};

const MARGIN: f32 = 10.0;
const FORECAST_HEIGHT: f32 = 34.0;
const PROBLEMS_HEIGHT: f32 = 110.0;
/// A pause in typing of this length ends a step of the undo history.
const TYPING_PAUSE_SECONDS: f64 = 1.0;

const TOOLS: [(Tool, &str); 5] = [
    (Tool::Select, "Select"),
    (Tool::Enemy, "Enemy"),
    (Tool::Ally, "Ally"),
    (Tool::Pillar, "Pillar"),
    (Tool::Water, "Water"),
];

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Selection,
    Wave,
    Level,
    Rules,
    Text,
}

/// The editor's UI state. The level itself is in the [`Session`].
#[derive(Resource)]
pub(super) struct EditorView {
    pub forecast: LiveForecast,
    last_edit_seconds: f64,
    tab: Tab,
    tool: Tool,
    /// The name of the actor that the tool places.
    actor_name: String,
    wave: usize,
    selected: Option<MapObject>,
}

impl Default for EditorView {
    fn default() -> Self {
        Self {
            forecast: default(),
            last_edit_seconds: 0.0,
            tab: default(),
            tool: default(),
            actor_name: "zombie".into(),
            wave: 0,
            selected: None,
        }
    }
}

impl EditorView {
    /// Draws the editor, with `show_toolbar` at the top, and applies its edits to `session`.
    pub fn show_editor(
        &mut self,
        ctx: &egui::Context,
        session: &mut Session,
        show_toolbar: impl FnOnce(&mut Ui, &mut Session),
    ) -> Result<(), Diagnostic> {
        let (window, revision) = (ctx.content_rect(), session.revision());
        let area = egui::Area::new("editor".into())
            .fixed_pos(window.min)
            .movable(false);
        let shown = area.show(ctx, |ui| {
            ui.painter().rect_filled(window, 0, INK);
            ui.set_min_size(window.size());
            theme::set_compact(ui);
            let inside = window.shrink(MARGIN);
            let bar = ui.scope_builder(UiBuilder::new().max_rect(inside), |ui| {
                ui.horizontal_wrapped(|ui| show_toolbar(ui, session));
            });
            let body = inside.with_min_y(bar.response.rect.bottom() + MARGIN);
            self.show_panes(ui, body, session)
        });
        let now = ctx.input(|input| input.time);
        if session.revision() != revision {
            self.last_edit_seconds = now;
        }
        // A drag, or uninterrupted typing within a line, is one step of the history.
        let is_typing = ctx.text_edit_focused()
            && now - self.last_edit_seconds < TYPING_PAUSE_SECONDS
            && !ctx.input(|input| input.key_pressed(Key::Enter));
        if !is_typing && !ctx.input(|input| input.pointer.any_down()) {
            session.end_step();
        }
        shown.inner
    }

    fn show_panes(
        &mut self,
        ui: &mut Ui,
        body: Rect,
        session: &mut Session,
    ) -> Result<(), Diagnostic> {
        let share = if self.tab == Tab::Text { 0.5 } else { 0.66 };
        let (left, right) = if theme::is_narrow(ui.ctx()) {
            body.split_top_bottom_at_fraction(0.55)
        } else {
            body.split_left_right_at_fraction(share)
        };
        let mut level = session.level().cloned();
        let map_change = show_in_rect(ui, left, "map", |ui| {
            self.show_map_pane(ui, session, level.as_mut())
        });
        ui.painter()
            .add(theme::create_frame().paint(right.shrink(MARGIN + 2.0)));
        let form_change = show_in_rect(ui, right.shrink(MARGIN + 2.0), "forms", |ui| {
            self.show_form_pane(ui, session, level.as_mut())
        });
        match (map_change.or(form_change), level) {
            (Some(path), Some(level)) => session.apply_edit(&path, &level),
            _ => Ok(()),
        }
    }

    fn show_map_pane(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        level: Option<&mut Level>,
    ) -> Option<Path> {
        let Some(level) = level else {
            problems::show_problems(ui, session.problems());
            return None;
        };
        let tools = ui.horizontal_wrapped(|ui| self.show_tools(ui, session, level));
        let mut changed = tools.inner;
        let mut size = ui.available_size() - vec2(0.0, FORECAST_HEIGHT);
        if !session.problems().is_empty() {
            size.y -= PROBLEMS_HEIGHT;
        }
        let map = ui.allocate_ui(size.max(vec2(40.0, 40.0)), |ui| {
            map::show_map(ui, level, self.wave, self.selected)
        });
        let selection = map.inner.and_then(|action| match action {
            MapAction::Selected(object, path) => Some((object, path)),
            MapAction::ClickedFloor(at) => {
                self.selected = None;
                let who = || session.document().entry("actors", &self.actor_name).ok();
                let (object, path) = self.tool.place_object(level, self.wave, at, who)?;
                Some((object, Some(path)))
            }
        });
        if let Some((object, path)) = selection {
            self.selected = Some(object);
            if self.tab != Tab::Text {
                self.tab = Tab::Selection;
            }
            changed = changed.or(path);
        }
        if !ui.ctx().text_edit_focused() && ui.input(|input| input.key_pressed(Key::Delete)) {
            changed = changed.or_else(|| self.selected.take()?.remove(level));
        }
        if level.waves.is_empty() && level.endless.is_none() {
            let hint = "There are no enemies yet. Choose Enemy, then click the floor.";
            widgets::show_hint(ui, hint);
        } else if level.practice {
            let hint = "A practice level cannot be won or lost, so it has no forecast.";
            widgets::show_hint(ui, hint);
        } else if session.get_valid_level().is_some() {
            self.forecast.show_summary(ui, &level.goals);
        }
        egui::ScrollArea::vertical()
            .auto_shrink([false, true])
            .show(ui, |ui| problems::show_problems(ui, session.problems()));
        changed
    }

    fn show_tools(&mut self, ui: &mut Ui, session: &Session, level: &mut Level) -> Option<Path> {
        widgets::show_choice(ui, &mut self.tool, &TOOLS);
        if matches!(self.tool, Tool::Enemy | Tool::Ally) {
            let label = to_title_case(&self.actor_name);
            if let Some(name) = pick_name(ui, &label, session.document(), "actors", |_| true) {
                self.actor_name = name;
            }
        }
        ui.label("   Wave");
        self.wave = self.wave.min(level.waves.len().saturating_sub(1));
        for index in 0..level.waves.len() {
            let button = egui::Button::new((index + 1).to_string()).selected(index == self.wave);
            if ui.add(button).clicked() {
                (self.wave, self.selected, self.tab) = (index, None, Tab::Wave);
            }
        }
        ui.button("Add wave").clicked().then(|| {
            (self.wave, self.selected, self.tool) = (level.waves.len(), None, Tool::Enemy);
            level.waves.push(Wave::default());
            Path::root().with_field("waves")
        })
    }

    fn show_form_pane(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        level: Option<&mut Level>,
    ) -> Option<Path> {
        use Tab as T;
        let tabs = [
            (T::Selection, "Selected"),
            (T::Wave, "Wave"),
            (T::Level, "Level"),
            (T::Rules, "Rules"),
            (T::Text, "Text"),
        ];
        ui.horizontal_wrapped(|ui| widgets::show_choice(ui, &mut self.tab, &tabs));
        ui.separator();
        let scroll = egui::ScrollArea::vertical()
            .id_salt(self.tab as u8)
            .auto_shrink(false);
        let shown = scroll.show(ui, |ui| match (self.tab, level, self.selected) {
            (T::Text, ..) | (_, None, _) => {
                // The tab stays on Text once the text parses again, so that typing continues.
                self.tab = T::Text;
                text_tab::show_source(ui, session);
                None
            }
            (T::Selection, Some(level), Some(_)) => details::edit_object(ui, level, &mut self.selected, session.document()),
            (T::Selection, ..) => {
                widgets::show_hint(ui, "Click something on the map to change it, or drag it. To add something, choose a tool and click the floor.");
                None
            }
            (T::Wave, Some(level), _) => details::edit_wave(ui, level, self.wave),
            (T::Level, Some(level), _) => details::edit_level(ui, level, session.document()),
            (T::Rules, Some(level), _) => Form::new(Path::root().with_field("rules")).show(ui, &mut level.rules),
        });
        shown.inner
    }
}

fn show_in_rect<R>(ui: &mut Ui, rect: Rect, name: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let mut part = ui.new_child(UiBuilder::new().max_rect(rect).id_salt(name));
    part.set_clip_rect(rect.expand(4.0));
    contents(&mut part)
}
