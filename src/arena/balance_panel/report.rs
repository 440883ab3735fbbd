//! The Report tab: the form for a new report, and the answers to earlier ones.

use bevy_egui::egui::{self, RichText, Ui};

use super::controls::{list_buffs, list_gear_sets, show_columns, show_options, show_progress};
use crate::arena::ui::{
    palette::{BAD, GOOD, MUTED},
    widgets::{self, Button},
};
use crate::balance::history::{History, format_timestamp};
use crate::balance::live::LiveBalance;
use crate::balance::report::{self, DEFAULT_ACCOUNT, MAX_CHARACTERS, Refusal, Report, Submission};
use crate::balance::{Condition, Lab, localize};
use crate::content::{Character, class::StatPoints};

const MAX_REPORTS: usize = 10;

/// The contents of an unsubmitted report.
pub(super) struct ReportForm {
    text: String,
    class: String,
    condition: Condition,
    resonance: u32,
    /// `None` is the reference build.
    points: Option<StatPoints>,
    /// The last refusal, with the text and class that were submitted.
    refusal: Option<(Refusal, [String; 2])>,
}

impl ReportForm {
    pub fn new(lab: &Lab, condition: Condition) -> Self {
        Self {
            text: String::new(),
            class: lab.roster[0].to_id(),
            condition,
            resonance: 0,
            points: None,
            refusal: None,
        }
    }

    /// Copies `character` into the form, unless `lab` lacks its class or gear.
    pub fn set_character(&mut self, lab: &Lab, character: &Character) {
        let condition = Condition {
            level: character.get_total_level(),
            buffs: character.buffs,
            gear: character.gear.to_id(),
        };
        let class = character.class.to_id();
        if lab.build_character(&class, &condition).is_some() {
            (self.class, self.condition) = (class, condition);
            (self.resonance, self.points) = (character.resonance, character.points);
        }
    }

    fn build_character(&self, lab: &Lab) -> Option<Character> {
        let reference = lab.build_character(&self.class, &self.condition)?;
        Some(Character {
            resonance: self.resonance,
            points: self.points,
            ..reference
        })
    }
}

pub(super) fn show_report_tab(ui: &mut Ui, balance: &mut LiveBalance, form: &mut ReportForm) {
    let lab = balance.lab().clone();
    let last = balance.history().reports().last();
    // Clear the text only after its report is stored.
    if last.is_some_and(|report| report::validate_text(&form.text).as_ref() == Ok(&report.text))
        && balance.check_rate_limit(DEFAULT_ACCOUNT).is_err()
    {
        form.text.clear();
    }
    show_columns(ui, |ui, is_form| {
        ui.spacing_mut().item_spacing.y = 9.0;
        if is_form {
            show_inputs(ui, &lab, form);
            show_send_button(ui, balance, form);
            show_refusal(ui, &lab, form);
        } else {
            show_answers(ui, &lab, balance.history());
        }
    });
}

fn show_inputs(ui: &mut Ui, lab: &Lab, form: &mut ReportForm) {
    widgets::show_heading(ui, "What happens?");
    let hint = "Against monsters or players, and against whom. English, español o português.";
    // The higher limit lets the user paste a long text and then shorten it.
    egui::TextEdit::multiline(&mut form.text)
        .hint_text(hint)
        .desired_rows(5)
        .char_limit(8 * MAX_CHARACTERS)
        .desired_width(f32::INFINITY)
        .show(ui);
    let length = report::count_characters(&form.text);
    let color = if length > MAX_CHARACTERS { BAD } else { MUTED };
    let counter = format!("{length} of {MAX_CHARACTERS} characters");
    ui.label(RichText::new(counter).size(14.0).color(color));

    widgets::show_heading(ui, "Your character");
    let before = (form.class.clone(), form.condition.level);
    widgets::show_field(ui, "Class", |ui| {
        let list = egui::ComboBox::from_id_salt("class")
            .height(420.0)
            .width(190.0);
        list.selected_text(lab.get_class_name(&form.class))
            .show_ui(ui, |ui| {
                for class in &lab.roster {
                    ui.selectable_value(&mut form.class, class.to_id(), &class.name);
                }
            });
    });
    let level = &mut form.condition.level;
    widgets::show_slider(ui, "Level + Master", level, 10..=1000, 10, "");
    widgets::show_slider(ui, "Resonance", &mut form.resonance, 0..=10, 1, "");
    show_options(ui, &mut form.condition.buffs, list_buffs(lab));
    show_options(ui, &mut form.condition.gear, list_gear_sets(lab));
    if before != (form.class.clone(), form.condition.level) {
        form.points = None;
    }
    let Some(character) = form.build_character(lab) else {
        return;
    };
    let allocated = character.allocate_points();
    let mut points = allocated.to_array();
    let unspent = (character.count_available_points()).saturating_sub(allocated.get_total());
    ui.horizontal_wrapped(|ui| {
        let bases = character.class.stats.to_array();
        for stat in (0..bases.len()).filter(|&stat| bases[stat] > 0) {
            let (range, spent) = (0..=points[stat] + unspent, &mut points[stat]);
            let prefix = format!("{} ", &StatPoints::NAMES[stat][..3]);
            ui.add(egui::DragValue::new(spent).range(range).prefix(prefix));
        }
        widgets::show_hint(ui, format!("{unspent} points left"));
    });
    if points != allocated.to_array() {
        form.points = Some(StatPoints::from_fn(|stat| points[stat]));
    }
}

fn show_send_button(ui: &mut Ui, balance: &mut LiveBalance, form: &mut ReportForm) {
    let allowed = balance.check_rate_limit(DEFAULT_ACCOUNT);
    let answering = balance.report_progress();
    ui.horizontal(|ui| {
        let pressed = Button::new("quill-ink", "Send").show_enabled(ui, allowed.is_ok());
        if pressed && let Some(character) = form.build_character(balance.lab()) {
            let submission = Submission::new(DEFAULT_ACCOUNT, &form.text, character);
            let result = submission.and_then(|submission| balance.report(submission));
            let submitted = [form.text.clone(), form.class.clone()];
            form.refusal = result.err().map(|refusal| (refusal, submitted));
        }
        let note = match (answering, allowed) {
            (Some(_), _) => "The simulation is testing it.".into(),
            (None, Err(refusal)) => format!("Thank you: {refusal}."),
            (None, Ok(())) => "One report every six hours.".into(),
        };
        ui.add(egui::Label::new(RichText::new(note).size(14.0).weak()).wrap());
    });
    show_progress(ui, answering);
}

/// Shows the last refusal until the form's text or class changes.
fn show_refusal(ui: &mut Ui, lab: &Lab, form: &mut ReportForm) {
    form.refusal
        .take_if(|(_, [text, class])| *text != form.text || *class != form.class);
    let Some((refusal, _)) = &form.refusal else {
        return;
    };
    let language = report::detect_language(&form.text);
    let cause = refusal.format_description(language);
    let message = localize!(
        language,
        "Not sent: {cause}",
        "No enviado: {cause}",
        "Não enviado: {cause}"
    );
    ui.colored_label(BAD, message);
    if let Refusal::ClassMismatch { written, .. } = refusal
        && let Some(class) = lab.roster.iter().find(|class| class.name == *written)
    {
        let label = localize!(
            language,
            "Switch to {written}",
            "Cambiar a {written}",
            "Mudar para {written}"
        );
        if Button::new("anticlockwise-rotation", label).show(ui) {
            (form.class, form.points) = (class.to_id(), None);
        }
    }
}

fn show_answers(ui: &mut Ui, lab: &Lab, history: &History) {
    widgets::show_heading(ui, "Answers");
    let reports = history.reports().iter().rev();
    let own = reports.filter(|report| report.account == DEFAULT_ACCOUNT);
    let mut own = own.take(MAX_REPORTS).peekable();
    if own.peek().is_none() {
        widgets::show_hint(
            ui,
            "Your text only chooses the test. The simulation gives the verdict, and if the balance is sound, advice for your character.",
        );
    }
    for report in own {
        let status = history.describe_report_status(report, report.reading.language);
        let (number, time) = (report.number, format_timestamp(report.at));
        let color = if report.is_confirmed() { BAD } else { GOOD };
        ui.colored_label(color, format!("#{number}, {time}: {status}"));
        show_answer_body(ui, lab, report);
        ui.separator();
    }
}

/// Shows the text, test, evidence and advice of `report`.
pub(super) fn show_answer_body(ui: &mut Ui, lab: &Lab, report: &Report) {
    widgets::show_hint(ui, format!("\"{}\"", report.text));
    ui.label(report.describe_test(lab));
    for figure in report.describe_evidence() {
        widgets::show_hint(ui, figure);
    }
    for line in (report.advice.iter()).flat_map(|advice| advice.format_lines()) {
        ui.label(line);
    }
}
