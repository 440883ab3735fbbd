//! The duel screen: any class against another class or against MU's monsters.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Ui},
};

use crate::{
    arena::{
        fight::{Origin, StartFight},
        screen::{Screen, is_screen_active},
        ui::{
            Gui, Toasts, icons,
            palette::{BAD, TEXT},
            widgets::{self, Button},
        },
    },
    content::{
        Actor, Character, Diagnostics, Level,
        class::{Buffs, GearSet},
        document::edit::quote_string,
        rule_data,
    },
    numbers::format_amount,
};

const COLUMN_GAP: f32 = 36.0;

pub(super) fn plugin(app: &mut App) {
    // Initialized on entry, so that startup does not load every actor.
    let init = |mut commands: Commands| commands.init_resource::<DuelConfig>();
    let draw = draw_duel.run_if(is_screen_active(Screen::Duel));
    app.add_systems(OnEnter(Screen::Duel), init)
        .add_systems(EguiPrimaryContextPass, draw);
}

/// A class or a monster of the rule data.
struct ActorOption {
    key: &'static str,
    name: String,
    icon: String,
    description: String,
    is_class: bool,
}

impl ActorOption {
    fn from_key(key: &'static str) -> Option<Self> {
        let actor: Actor = rule_data().entry("actors", key).ok()?;
        let (icon, description) = match &actor.character {
            Some(Character { class, .. }) => (
                icons::get_visual_icon(&class.attack.look),
                class.description.clone(),
            ),
            None if actor.adventurer.is_some() => return None,
            None => {
                let health = format_amount(actor.mu.as_ref()?.health?);
                ("horned-skull", format!("A monster with {health} health."))
            }
        };
        Some(Self {
            key,
            icon: icon.into(),
            description,
            is_class: actor.character.is_some(),
            name: actor.name,
        })
    }
}

/// The selections of the duel screen. They persist until the game exits.
#[derive(Resource)]
struct DuelConfig {
    options: Vec<ActorOption>,
    gear_sets: Vec<(&'static str, String)>,
    hero: usize,
    opponent: usize,
    total_level: u32,
    resonance: u32,
    gear: &'static str,
    buffs: Buffs,
    monster_count: u32,
}

impl Default for DuelConfig {
    fn default() -> Self {
        let data = rule_data();
        let actors = data.names("actors").into_iter();
        let mut options: Vec<_> = actors.filter_map(ActorOption::from_key).collect();
        options.sort_by_key(|option| !option.is_class);
        let gear_set = |key| {
            let set = data.entry::<GearSet>("gear_sets", key).ok()?;
            Some((key, set.aliases.into_iter().next().unwrap_or(set.name)))
        };
        let gear_sets = Vec::from_iter(data.names("gear_sets").into_iter().filter_map(gear_set));
        Self {
            gear: gear_sets.first().map_or("", |set| set.0),
            options,
            gear_sets,
            hero: 0,
            opponent: 1,
            total_level: 1000,
            resonance: 7,
            buffs: Buffs::Own,
            monster_count: 1,
        }
    }
}

impl DuelConfig {
    fn create_level(&self) -> Result<Level, Diagnostics> {
        let mut levels = Character::default();
        levels.set_total_level(self.total_level);
        let character = format!(
            "(level: {}, master_level: {}, gear: {:?}, buffs: {:?}, resonance: {})",
            levels.level, levels.master_level, self.gear, self.buffs, self.resonance
        );
        let actor = |option: &ActorOption| match option.is_class {
            true => format!("(like: {:?}, character: {character})", option.key),
            false => format!("{:?}", option.key),
        };
        let (hero, opponent) = (&self.options[self.hero], &self.options[self.opponent]);
        let count = self.monster_count;
        Level::from_ron(&format!(
            r#"(name: {}, rules: "balanced", hero: {}, start: (-7, 1), waves: [(spawns: [(who: {}, count: {}, at: (7, -1))])])"#,
            quote_string(&format!("{} vs {}", hero.name, opponent.name)),
            actor(hero),
            actor(opponent),
            if opponent.is_class { 1 } else { count },
        ))
    }
}

fn draw_duel(
    mut gui: Gui,
    mut duel: ResMut<DuelConfig>,
    mut starts: MessageWriter<StartFight>,
    mut toasts: ResMut<Toasts>,
) -> Result {
    let (mut fight, mut watch) = (false, false);
    let body = |ui: &mut Ui| {
        let duel = &mut *duel;
        let classes = duel.options.partition_point(|option| option.is_class);
        let sides = [
            ("You", &duel.options[..classes], &mut duel.hero),
            ("Your opponent", &duel.options[..], &mut duel.opponent),
        ];
        ui.spacing_mut().item_spacing.x = COLUMN_GAP;
        widgets::show_tiles(ui, 440.0, sides, |ui, width, (title, options, selected)| {
            ui.vertical(|ui| {
                ui.set_width(width);
                draw_actor_picker(ui, title, options, selected);
            });
        });
        draw_conditions(ui, duel);
    };
    gui.show_dialog("Duel", 1060.0, body, |ui| {
        let button = Button::new("crossed-swords", "Fight").with_primary(true);
        fight = button.with_width(160.0).show(ui);
        watch = Button::new("eye-target", "Watch").show(ui);
    })?;
    if fight || watch {
        let create_fight = |level| StartFight::new(level, Origin::Duel);
        match duel.create_level().map(create_fight) {
            Ok(start) => _ = starts.write(if watch { start.with_autopilot() } else { start }),
            Err(diagnostics) => toasts.show_error(diagnostics.to_string()),
        }
    }
    Ok(())
}

fn draw_actor_picker(ui: &mut Ui, title: &str, options: &[ActorOption], selected: &mut usize) {
    ui.spacing_mut().item_spacing = egui::vec2(6.0, 6.0);
    widgets::show_heading(ui, title);
    ui.scope(|ui| {
        ui.set_min_height(40.0);
        let option = options.get(*selected);
        widgets::show_hint(ui, option.map_or("", |option| &option.description));
    });

    let tiles = options.iter().enumerate();
    widgets::show_tiles(ui, 145.0, tiles, |ui, width, (index, option)| {
        let card = widgets::show_card(ui, width, index == *selected, |ui| {
            let color = if option.is_class { TEXT } else { BAD };
            let label = egui::RichText::new(icons::with_icon(&option.icon, &option.name));
            ui.add(egui::Label::new(label.color(color)).truncate());
        });
        if card.clicked() {
            *selected = index;
        }
    });
}

fn draw_conditions(ui: &mut Ui, duel: &mut DuelConfig) {
    widgets::show_heading(ui, "Conditions");
    let against_monsters = !duel.options[duel.opponent].is_class;
    let gear_sets = Vec::from_iter(duel.gear_sets.iter().map(|(key, name)| (*key, &**name)));
    let buffs = [
        (Buffs::Unbuffed, "None"),
        (Buffs::Own, "Own"),
        (Buffs::Party, "Party"),
    ];
    widgets::show_tiles(ui, 440.0, [true, false], |ui, width, sliders| {
        ui.vertical(|ui| {
            ui.set_width(width);
            ui.spacing_mut().item_spacing.x = 10.0;
            if sliders {
                let level = &mut duel.total_level;
                widgets::show_slider(ui, "Level + Master", level, 10..=1000, 10, "");
                widgets::show_slider(ui, "Resonance", &mut duel.resonance, 0..=10, 1, "");
                ui.add_enabled_ui(against_monsters, |ui| {
                    widgets::show_slider(ui, "Monsters", &mut duel.monster_count, 1..=12, 1, "")
                });
            } else {
                widgets::show_field(ui, "Gear", |ui| {
                    widgets::show_choice(ui, &mut duel.gear, &gear_sets)
                });
                widgets::show_field(ui, "Buffs", |ui| {
                    widgets::show_choice(ui, &mut duel.buffs, &buffs)
                });
            }
        });
    });
}
