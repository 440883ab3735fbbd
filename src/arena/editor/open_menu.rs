//! The Open menu: new levels, files, drafts and the embedded levels.

use std::collections::BTreeMap;

use bevy_egui::egui::{
    self, PopupCloseBehavior, Ui,
    containers::menu::{MenuButton, MenuConfig},
};

use super::{
    Session,
    draft_store::DraftRecord,
    drafts::{Drafts, LevelSource},
    session::IS_BROWSER,
};
use crate::{
    arena::ui::{icons::with_icon, widgets},
    content::{
        Diagnostic,
        document::{list_embedded_levels, to_title_case},
    },
};

const DRAFTS_HEADING: &str = match IS_BROWSER {
    true => "Your levels",
    false => "Unsaved drafts",
};

/// The level that the user chose, or the error from opening its file.
type Choice = Result<LevelSource, Diagnostic>;

#[derive(Default)]
pub(super) struct OpenMenu {
    #[cfg(not(target_arch = "wasm32"))]
    typed_path: String,
    /// The drafts deleted since the menu was opened, by index, with the timestamps that order their
    /// rows. A row stays in position, so the second click of a double click deletes nothing.
    deleted_drafts: BTreeMap<usize, (u64, DraftRecord)>,
}

impl OpenMenu {
    /// Adds the menu's button, and returns the level that the user chose.
    pub fn show_menu(&mut self, ui: &mut Ui, drafts: &mut Drafts) -> Option<Choice> {
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let button = MenuButton::new(with_icon("open-book", "Open")).config(config);
        let (_, menu) = button.ui(ui, |ui| {
            let max_height = ui.ctx().content_rect().height() - 70.0;
            let scroll_area = egui::ScrollArea::vertical().max_height(max_height.min(560.0));
            scroll_area.show(ui, |ui| self.show_items(ui, drafts)).inner
        });
        if menu.is_none() {
            self.deleted_drafts.clear();
        }
        menu?.inner
    }

    fn show_items(&mut self, ui: &mut Ui, drafts: &mut Drafts) -> Option<Choice> {
        let mut source = None;
        if add_item(ui, "New level") {
            source = Some(LevelSource::Starter);
        }
        if add_item(ui, "New blank level") {
            source = Some(LevelSource::Blank);
        }
        let file = self.show_file_item(ui);
        source = source.or(self.show_drafts(ui, drafts));
        ui.separator();
        for (name, text) in list_embedded_levels() {
            if add_item(ui, &to_title_case(name)) {
                let session = Session::from_text(format!("{name}.ron"), text);
                source = Some(LevelSource::File(Box::new(session)));
            }
        }
        source.map(Ok).or(file)
    }

    #[cfg(target_arch = "wasm32")]
    fn show_file_item(&mut self, ui: &mut Ui) -> Option<Choice> {
        if add_item(ui, "Open file...") {
            crate::arena::web::prompt_for_file(".ron");
        }
        None
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn show_file_item(&mut self, ui: &mut Ui) -> Option<Choice> {
        let row = ui.horizontal(|ui| {
            let field =
                egui::TextEdit::singleline(&mut self.typed_path).hint_text("Path of a file");
            let is_submitted = ui.add(field.desired_width(200.0)).lost_focus()
                && ui.input(|input| input.key_pressed(egui::Key::Enter));
            ui.button("Open file").clicked() || is_submitted
        });
        let path = self.typed_path.trim();
        (row.inner && !path.is_empty()).then(|| {
            let session = Session::open(path.as_ref())?;
            ui.close();
            Ok(LevelSource::File(Box::new(session)))
        })
    }

    fn show_drafts(&mut self, ui: &mut Ui, drafts: &mut Drafts) -> Option<LevelSource> {
        let existing = (drafts.list_records().into_iter())
            .map(|(index, record)| (drafts.get_timestamp(index), index, record.get_target_path()));
        let deleted = (self.deleted_drafts.iter())
            .map(|(&index, (timestamp, record))| (*timestamp, index, record.get_target_path()));
        let mut rows: Vec<_> = existing.chain(deleted).collect();
        rows.sort_by(|a, b| b.cmp(a));
        if !rows.is_empty() {
            ui.separator();
            widgets::show_hint(ui, DRAFTS_HEADING);
        }
        let mut source = None;
        let mut name_counts = BTreeMap::new();
        for (timestamp, index, path) in rows {
            let mut label = path.file_name().unwrap_or_default().display().to_string();
            let count = name_counts.entry(label.clone()).or_insert(0);
            *count += 1;
            if *count > 1 {
                label += &format!(" ({count})");
            }
            ui.horizontal(|ui| {
                let is_deleted = self.deleted_drafts.contains_key(&index);
                let delete = egui::Button::new(if IS_BROWSER { "Delete" } else { "Discard" });
                if ui.add_enabled(!is_deleted, delete).clicked() {
                    source = self.delete_draft(drafts, index, timestamp);
                }
                if is_deleted {
                    if ui.button("Restore").on_hover_text(label).clicked() {
                        let record = self.deleted_drafts.remove(&index);
                        drafts.set_record(index, record.map(|(_, record)| record));
                    }
                    return;
                }
                let is_open = drafts.get_open_index() == Some(index);
                let button = ui.add(egui::Button::new(label).selected(is_open));
                if button.on_hover_text(path.display().to_string()).clicked() {
                    source = Some(LevelSource::Draft(index));
                    ui.close();
                }
            });
        }
        source
    }

    /// Deletes the draft at `index`. If it is open, returns the level that replaces it.
    fn delete_draft(
        &mut self,
        drafts: &mut Drafts,
        index: usize,
        timestamp: u64,
    ) -> Option<LevelSource> {
        let is_open = drafts.get_open_index() == Some(index);
        let record = drafts.set_record(index, None)?;
        let replacement = is_open.then(|| match Session::open(&record.draft.path) {
            Ok(file) if record.draft.saved.is_some() => LevelSource::File(Box::new(file)),
            _ => LevelSource::Starter,
        });
        self.deleted_drafts.insert(index, (timestamp, record));
        replacement
    }
}

/// Adds a button that closes the menu, and returns whether it was clicked.
fn add_item(ui: &mut Ui, label: &str) -> bool {
    let is_clicked = ui.button(label).clicked();
    if is_clicked {
        ui.close();
    }
    is_clicked
}
