//! The editor's toolbar and keyboard shortcuts.

use bevy_egui::egui::{self, Id, Key, KeyboardShortcut, Modifiers, Ui};

use super::{
    Session,
    drafts::{Drafts, LevelSource},
    open_menu::OpenMenu,
    session::IS_BROWSER,
    text_tab,
};
use crate::{
    arena::ui::{icons::with_icon, palette::BAD, widgets},
    content::Diagnostic,
};

const SAVE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::S);
const UNDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Z);
const REDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Y);
const SHIFT_REDO: KeyboardShortcut =
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z);
const PLAY: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::P);

/// A toolbar command. It runs after the forms have applied the same frame's input.
pub(super) enum EditorCommand {
    Leave,
    Open(Result<LevelSource, Diagnostic>),
    Save,
    Reload,
    Undo,
    Redo,
    Play,
}

/// Shows the toolbar. `has_write_failed` is whether the last write of a draft failed.
pub(super) fn show_toolbar(
    ui: &mut Ui,
    session: &mut Session,
    drafts: &mut Drafts,
    open_menu: &mut OpenMenu,
    has_write_failed: bool,
) -> Vec<EditorCommand> {
    let name_box_id = Id::new("editor file name");
    let is_naming = ui.memory(|memory| memory.has_focus(name_box_id));
    let mut commands = consume_shortcuts(ui.ctx(), is_naming);

    if ui.button(with_icon("exit-door", "Leave")).clicked() {
        commands.push(EditorCommand::Leave);
    }
    commands.extend(open_menu.show_menu(ui, drafts).map(EditorCommand::Open));
    let name_box = egui::TextEdit::singleline(&mut session.file_name).id(name_box_id);
    let mut name_state = name_box.desired_width(260.0).show(ui).state;
    if !is_naming {
        // The box's own history would otherwise hold the names of other levels.
        name_state.clear_undoer();
    }

    let save_label = if IS_BROWSER { "Download" } else { "Save" };
    if add_button(ui, "save", save_label, true, SAVE) {
        commands.push(EditorCommand::Save);
    }
    let reload_hint = "Takes the file as it is on disk. Undo brings your version back.";
    if !IS_BROWSER
        && session.draft().saved.is_some()
        && ui.button("Reload").on_hover_text(reload_hint).clicked()
    {
        commands.push(EditorCommand::Reload);
    }
    let [can_undo, can_redo] = session.can_undo_redo();
    if add_button(ui, "anticlockwise-rotation", "Undo", can_undo, UNDO) {
        commands.push(EditorCommand::Undo);
    }
    if add_button(ui, "clockwise-rotation", "Redo", can_redo, REDO) {
        commands.push(EditorCommand::Redo);
    }
    if add_button(ui, "play-button", "Play (P)", true, PLAY) {
        commands.push(EditorCommand::Play);
    }
    show_draft_status(ui, session, drafts, has_write_failed);
    commands
}

/// Consumes the shortcuts, so that no text box applies its own undo history, which would span
/// levels. The file name box keeps its own while `is_naming`.
fn consume_shortcuts(ctx: &egui::Context, is_naming: bool) -> Vec<EditorCommand> {
    let mut commands = Vec::new();
    let mut consume = |shortcut: KeyboardShortcut, create: fn() -> EditorCommand| {
        let (modifiers, key) = (shortcut.modifiers, shortcut.logical_key);
        let count = ctx.input_mut(|input| input.count_and_consume_key(modifiers, key));
        commands.extend(std::iter::repeat_with(create).take(count));
    };
    if !is_naming {
        // Ctrl+Z also matches with Shift held, so it comes after Ctrl+Shift+Z.
        consume(SHIFT_REDO, || EditorCommand::Redo);
        consume(REDO, || EditorCommand::Redo);
        consume(UNDO, || EditorCommand::Undo);
    }
    consume(SAVE, || EditorCommand::Save);
    if !ctx.text_edit_focused() {
        consume(PLAY, || EditorCommand::Play);
    }
    commands
}

/// Applies `step`, which is undo or redo, and updates the focused text box to match.
pub(super) fn step_history(ctx: &egui::Context, session: &mut Session, step: fn(&mut Session)) {
    let previous_text = session.draft().text.clone();
    step(session);
    if !ctx.memory(|memory| memory.has_focus(text_tab::get_text_box_id())) {
        // A focused form field would keep displaying the typed text.
        ctx.memory_mut(|memory| memory.stop_text_input());
    } else if previous_text != session.draft().text {
        text_tab::move_cursor_to_change(ctx, &previous_text, &session.draft().text);
    }
}

fn add_button(
    ui: &mut Ui,
    icon: &str,
    label: &str,
    is_enabled: bool,
    shortcut: KeyboardShortcut,
) -> bool {
    ui.add_enabled(is_enabled, egui::Button::new(with_icon(icon, label)))
        .on_hover_text(ui.ctx().format_shortcut(&shortcut))
        .clicked()
}

fn show_draft_status(ui: &mut Ui, session: &Session, drafts: &Drafts, has_write_failed: bool) {
    let has_draft = drafts.get_open_index().is_some();
    if has_draft && has_write_failed && drafts.is_open_draft_dirty() {
        let remedy = if IS_BROWSER { "Download it" } else { "Save it" };
        let message = format!("Not stored: the write failed. {remedy}, or free some space.");
        ui.colored_label(BAD, message);
        return;
    }
    let status = match (has_draft, session.has_unsaved_changes(), IS_BROWSER) {
        (true, true, true) => "Unsaved to a file; kept in this browser.",
        (true, false, true) => "Kept in this browser.",
        (true, _, false) => "Unsaved; kept as a draft.",
        (false, true, _) => "Unsaved.",
        (false, false, _) => return,
    };
    widgets::show_hint(ui, status);
}
