//! The list of chapters.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{RichText, Ui},
};

use crate::{
    arena::{
        campaign::{Campaign, ChapterLevel},
        fight::Launcher,
        progress::Progress,
        screen::{Menu, Screen, is_screen_active},
        ui::{
            Gui, icons,
            palette::{GOLD, MUTED, XP, to_color32},
            theme,
            widgets::{self, Button},
        },
    },
    content::Level,
    rules::elite::{EliteSkill, compute_level_from_xp},
};

pub(super) fn plugin(app: &mut App) {
    let draw = draw_campaign.run_if(is_screen_active(Screen::Campaign));
    app.init_resource::<SelectedChapter>()
        .add_systems(OnEnter(Screen::Campaign), select_current_chapter)
        .add_systems(EguiPrimaryContextPass, draw);
}

/// The embedded name of the selected chapter.
#[derive(Resource, Default)]
pub(super) struct SelectedChapter(pub &'static str);

fn select_current_chapter(launcher: Launcher, mut selected: ResMut<SelectedChapter>) {
    let current = launcher.campaign.find_current_chapter(&launcher.progress);
    selected.0 = current.map_or("", |chapter| chapter.key);
}

fn draw_campaign(
    mut gui: Gui,
    campaign: Res<Campaign>,
    progress: Res<Progress>,
    mut selected: ResMut<SelectedChapter>,
    mut launcher: Launcher,
) -> Result {
    let Some(chapter) = campaign.get(selected.0) else {
        return gui.show_page("Campaign", 400.0, |ui| {
            widgets::show_hint(ui, "This build has no levels.")
        });
    };
    let mut pressed = None;
    let body = |ui: &mut Ui| {
        let chapters = campaign.0.iter().zip(1..);
        widgets::show_tiles(ui, 220.0, chapters, |ui, width, (other, number)| {
            let draw = |ui: &mut Ui| draw_chapter_card(ui, other, number, &progress);
            if widgets::show_card(ui, width, other.key == chapter.key, draw).clicked() {
                pressed = Some(other);
            }
        });
        show_own_skills(ui, &progress);
    };
    let buttons = |ui: &mut Ui| {
        draw_chapter_details(ui, chapter, &progress);
        ui.end_row();
        let fight = Button::new("crossed-swords", "Fight").with_primary(true);
        if fight.with_width(160.0).show(ui) {
            launcher.start_fight(launcher.create_chapter_fight(chapter));
        }
        let is_adventurer = chapter.level.hero.adventurer.is_some();
        let hero = ui.add_enabled(is_adventurer, Button::new("battle-gear", "Skills and gear"));
        let hero = hero.on_disabled_hover_text("This fight brings its own hero.");
        if hero.clicked() {
            launcher.open_menu(Menu::Loadout);
        }
        if Button::new("eye-target", "Watch").show(ui) {
            launcher.start_fight(launcher.create_chapter_fight(chapter).with_autopilot());
        }
    };
    gui.show_dialog("Campaign", 1000.0, body, buttons)?;

    match pressed {
        Some(clicked) if clicked.key == chapter.key => {
            launcher.start_fight(launcher.create_chapter_fight(chapter))
        }
        Some(other) => selected.0 = other.key,
        None => {}
    }
    Ok(())
}

fn show_own_skills(ui: &mut Ui, progress: &Progress) {
    if progress.xp.is_empty() {
        return;
    }
    widgets::show_heading(ui, "Your own skills");
    widgets::show_tiles(ui, 220.0, &progress.xp, |ui, width, (&skill, &total_xp)| {
        ui.vertical(|ui| {
            ui.set_width(width);
            show_skill_meter(ui, skill, total_xp);
        });
    });
}

/// Shows the level that `total_xp` gives in `skill`, and the progress to the next.
pub(super) fn show_skill_meter(ui: &mut Ui, skill: EliteSkill, total_xp: u64) {
    let level = compute_level_from_xp(total_xp);
    widgets::show_xp_meter(ui, &format!("Your {skill}: {level}"), level, total_xp);
}

fn draw_chapter_card(ui: &mut Ui, chapter: &ChapterLevel, number: u32, progress: &Progress) {
    let level = &chapter.level;
    let spawns = level.waves.iter().flat_map(|wave| &wave.spawns);
    let has_boss = level.waves.len() == 1 && spawns.clone().any(|spawn| spawn.who.boss);
    let has_class = spawns.clone().any(|spawn| spawn.who.character.is_some());
    let waves = format!("{} waves", level.waves.len());
    let (icon, kind) = match has_boss {
        _ if level.practice => ("target-dummy", "Practice"),
        _ if level.endless.is_some() => ("minions", "Endless"),
        true if !level.allies.is_empty() => ("dragon-head", "Boss, with allies"),
        true => ("crowned-skull", "Boss"),
        false if has_class => ("sword-clash", "Against classes"),
        false if level.waves.len() > 1 => ("crossed-swords", waves.as_str()),
        false => ("crossed-swords", "Skirmish"),
    };
    let best = progress.get_record(chapter.key);
    let state = match best.victory {
        Some(seconds) => format!("✔ Won in {}", widgets::format_time(seconds)),
        None if best.wave > 1 => format!("Reached wave {}", best.wave),
        None => kind.into(),
    };
    let tint = match best.victory {
        Some(_) => GOLD,
        None => to_color32(level.arena.theme.flame).lerp_to_gamma(MUTED, 0.45),
    };
    let prefix = match level.campaign {
        Some(_) => format!("{number}  ·  "),
        None => "Extra: ".into(),
    };
    widgets::show_entry(ui, icon, tint, &level.name, &format!("{prefix}{state}"));
}

fn draw_chapter_details(ui: &mut Ui, chapter: &ChapterLevel, progress: &Progress) {
    ui.vertical(|ui| {
        ui.set_min_size([ui.available_width(), 92.0].into());
        ui.spacing_mut().item_spacing.y = 3.0;
        let font = theme::get_title_font(19.0);
        ui.label(RichText::new(&chapter.level.name).font(font).color(GOLD));
        ui.label(&chapter.level.description);
        if let Some(rewards) = format_rewards(&chapter.level) {
            let is_won = progress.has_won(chapter.key);
            let text = format!("{}: {rewards}", if is_won { "Won" } else { "Reward" });
            ui.colored_label(XP, icons::with_icon("open-treasure-chest", text));
        }
    });
}

/// Formats the gear that the first victory in `level` grants.
pub(super) fn format_rewards(level: &Level) -> Option<String> {
    let chapter = level.campaign.as_ref()?;
    let weapons = chapter.weapons.iter().map(|arm| arm.name.clone());
    let armor = chapter.armor.map(|set| format!("{:?} armor", set.material));
    let names: Vec<_> = weapons.chain(armor).collect();
    (!names.is_empty()).then(|| names.join(", "))
}
