//! The results screen: statistics, rewards and the buttons that start the next fight.

use bevy::prelude::*;
use bevy_egui::egui::{RichText, Ui};

use super::{
    campaign::{format_rewards, show_skill_meter},
    charts,
};
use crate::{
    arena::{
        fight::{
            FightResults, Launcher, Origin, SkillGain, StartFight, get_verdict_label, replays,
        },
        progress::get_skill_level,
        ui::{
            Gui, Toasts, icons,
            palette::{BAD, GOLD, XP},
            theme,
            widgets::{self, Button},
        },
    },
    content::Actor,
    encounter::{EncounterState, Ending, Verdict},
    numbers::format_amount,
    rules::elite::{EliteSkill, compute_level_from_xp},
};

const MAX_SKILL_WIDTH: f32 = 380.0;
const NO_REPLAY_MESSAGE: &str = "This fight was changed while it ran, so it has no replay.";

pub(super) fn draw_results(
    mut gui: Gui,
    fight: Single<(&EncounterState, Has<replays::Mismatched>)>,
    results: Option<Single<(Entity, &FightResults)>>,
    mut commands: Commands,
    mut launcher: Launcher,
    mut saver: replays::ReplaySaver,
    mut toasts: ResMut<Toasts>,
) -> Result {
    let ((encounter, mismatched), Some(&(entity, results))) = (*fight, results.as_deref()) else {
        launcher.leave_fight();
        return Ok(());
    };
    let FightResults { origin, ending, .. } = results;
    let body = |ui: &mut Ui| {
        if mismatched {
            let text = icons::with_icon("hazard-sign", replays::MISMATCH_MESSAGE);
            ui.colored_label(BAD, text);
        }
        draw_summary(ui, results, encounter.seed());
        ui.vertical_centered(|ui| show_rewards(ui, results));
        charts::draw_damage_charts(ui, &results.scenario, &results.statistics, ending.seconds);
    };
    let buttons = |ui: &mut Ui| {
        if matches!(origin, Origin::Replay(_)) {
            let watch = Button::new("film-projector", "Watch again");
            if watch.with_primary(true).show(ui) {
                launcher.retry_fight(true);
            }
        } else {
            draw_next_fight_buttons(ui, origin, ending, &mut launcher);
            if Button::new("film-projector", "Replay").show(ui) {
                match &results.replay {
                    Some(replay) => launcher.start_fight(StartFight::from_replay(replay)),
                    None => toasts.show_error(NO_REPLAY_MESSAGE),
                }
            }
        }
        let is_saved = results.is_replay_saved;
        if !mismatched
            && Button::new("save", if is_saved { "Saved" } else { "Save replay" }).show(ui)
            && !is_saved
            && save_replay(results, &mut saver, &mut toasts)
        {
            let mut saved = results.clone();
            saved.is_replay_saved = true;
            commands.entity(entity).try_insert(saved);
        }
        #[cfg(target_arch = "wasm32")]
        if Button::new("share", "Copy link").show(ui) {
            crate::arena::web::request_link();
        }
        if Button::new("exit-door", "Leave").show(ui) {
            launcher.leave_fight();
        }
    };
    gui.show_dialog(get_verdict_label(ending.verdict), 860.0, body, buttons)
}

/// Saves the replay of `results` and returns whether it is stored. If not, a browser downloads it.
fn save_replay(
    results: &FightResults,
    saver: &mut replays::ReplaySaver,
    toasts: &mut Toasts,
) -> bool {
    let Some(replay) = &results.replay else {
        toasts.show_error(NO_REPLAY_MESSAGE);
        return false;
    };
    if let Some(location) = saver.save_replay(replay) {
        toasts.show_info(format!("Saved as {location}"));
        return true;
    }
    #[cfg(target_arch = "wasm32")]
    {
        crate::arena::web::download_replay(&replays::get_file_stem(replay), replay);
        toasts.show_info("The replay is downloaded as a file instead.");
    }
    false
}

fn draw_next_fight_buttons(ui: &mut Ui, origin: &Origin, ending: &Ending, launcher: &mut Launcher) {
    let is_victory = ending.verdict == Verdict::Victory;
    let next = match origin {
        Origin::Chapter(key) if is_victory => launcher.campaign.find_next_chapter(key),
        _ => None,
    };
    let retry = Button::new("anticlockwise-rotation", "Retry").with_primary(next.is_none());
    let reroll = Button::new("rolling-dices", "New seed");
    if let Some(next) = next
        && Button::new("next-button", "Next")
            .with_primary(true)
            .show(ui)
    {
        launcher.start_fight(launcher.create_chapter_fight(next));
    }
    for (button, same_seed, dice) in [(retry, true, "the same"), (reroll, false, "other")] {
        let tooltip = format!("The same fight, with {dice} dice");
        if ui.add(button).on_hover_text(tooltip).clicked() {
            launcher.retry_fight(same_seed);
        }
    }
}

fn draw_summary(ui: &mut Ui, results: &FightResults, seed: u64) {
    let (level, statistics) = (&results.scenario.level, &results.statistics);
    let mut facts = vec![
        ("hourglass", widgets::format_time(results.ending.seconds)),
        ("death-skull", format!("{} slain", statistics.kills)),
    ];
    if level.endless.is_some() {
        facts.push(("minions", format!("wave {}", results.wave_count)));
    }
    facts.push(("rolling-dices", format!("seed {seed}")));
    let facts = Vec::from_iter(
        facts
            .iter()
            .map(|(icon, text)| icons::with_icon(icon, text)),
    );
    ui.vertical_centered(|ui| {
        ui.label(RichText::new(&level.name).font(theme::get_title_font(18.0)));
        ui.weak(facts.join("    "));
        if let Some(cause) = statistics.cause_of_death {
            let (attacker, attack) = cause.get_names(&results.scenario);
            let text = icons::with_icon("tombstone", format!("Killed by {attacker}: {attack}"));
            ui.label(RichText::new(text).size(18.0).color(BAD));
        }
    });
}

fn show_rewards(ui: &mut Ui, results: &FightResults) {
    let level = &results.scenario.level;
    let Some(gained) = &results.rewards else {
        if level.hero.adventurer.is_some() {
            let hint = "Nothing is kept from this fight. Play the Campaign to advance.";
            widgets::show_hint(ui, hint);
        }
        return;
    };
    if let Some(rewards) = format_rewards(level).filter(|_| gained.is_first_victory) {
        let text = format!("You won: {rewards}");
        ui.colored_label(GOLD, icons::with_icon("open-treasure-chest", text));
    }
    ui.set_max_width(ui.available_width().min(MAX_SKILL_WIDTH));
    ui.spacing_mut().item_spacing.y = 3.0;
    for (&skill, &gain) in &gained.skills {
        show_skill_gain(ui, skill, gain, &level.hero);
    }
}

/// Shows the player's own level in `skill`, which may be below the chapter's baseline for `hero`.
fn show_skill_gain(ui: &mut Ui, skill: EliteSkill, gain: SkillGain, hero: &Actor) {
    let own_level = compute_level_from_xp(gain.total_xp);
    let mut text = format!("{skill} +{} XP", format_amount(gain.gained_xp as f64));
    if own_level > compute_level_from_xp(gain.total_xp.saturating_sub(gain.gained_xp)) {
        text += &format!(", now level {own_level}");
    }
    let get_level = |adventurer| get_skill_level(adventurer, hero.level, skill);
    let lent_level = hero.adventurer.as_ref().map_or(0, get_level);
    if lent_level > own_level {
        text += &format!(" (level {lent_level} was lent)");
    }
    let icon = icons::get_skill_icon(Some(skill));
    ui.colored_label(XP, icons::with_icon(icon, text));
    show_skill_meter(ui, skill, gain.total_xp);
}
