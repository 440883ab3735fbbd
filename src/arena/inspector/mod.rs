//! The inspector panel: a combat log, a DPS meter and a waterfall of each hit's stages.

mod damage_rate;
mod log;
mod meter;
mod text;
mod waterfall;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Color32, Response, Sense, Ui, vec2},
};

use self::log::{Filter, MENUS};
use super::{
    panels::{self, SidePanel},
    screen::{Screen, is_screen_active},
    ui::{
        Gui, dock, icons,
        palette::{BAD, EMBER, INK, LIT, MUTED, RAISED, TEXT},
        widgets,
    },
};
use crate::{
    combat::{Cause, CombatSystems, HitResolved, TraceHits},
    encounter::{DamageSource, EncounterState, EncounterSystems, Fighter, FighterIndex, HERO_TEAM},
    numbers::NumberStyles,
};

pub use self::log::{CombatLog, Entry, Participant, Side};
pub use damage_rate::DamageRate;
pub use meter::Meter;
pub(super) use text::format_value;

const ROW_HEIGHT: f32 = 18.0;
/// The number of log rows shown above the waterfall.
const PREVIEW_ROWS: usize = 4;
/// Seconds of fight time before the waterfall advances to a newer hit, unless it is pinned.
const FOLLOW_SECONDS: f64 = 2.5;

pub(super) fn plugin(app: &mut App) {
    let is_open = resource_equals(SidePanel::Inspector);
    app.init_resource::<CombatLog>()
        .init_resource::<Meter>()
        .init_resource::<Inspector>()
        .add_observer(reset_inspector)
        // Trace while the panel is closed too, so that earlier hits can be inspected.
        .add_systems(OnEnter(Screen::Fight), |mut trace: ResMut<TraceHits>| {
            trace.0 = true
        })
        .add_systems(OnExit(Screen::Fight), |mut trace: ResMut<TraceHits>| {
            trace.0 = false
        })
        .add_systems(
            FixedPostUpdate,
            // A reload takes effect in `React`, and renumbers the sources.
            record_hits
                .after(CombatSystems::Aftermath)
                .before(EncounterSystems::React)
                .run_if(in_state(Screen::Fight)),
        )
        .add_systems(
            EguiPrimaryContextPass,
            show_inspector.run_if(is_screen_active(Screen::Fight).and_then(is_open)),
        );
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Hit,
    Log,
    Meter,
}

#[derive(Resource, Default)]
struct Inspector {
    tab: Tab,
    filter: Filter,
    /// The hits that pass the filter, newest first.
    rows: Vec<Arc<Entry>>,
    /// The filter and the hit count that `rows` was built from.
    cache_key: Option<(Filter, u64)>,
    /// The pointer is over the log, so `rows` is not updated.
    is_frozen: bool,
    shown: Option<Arc<Entry>>,
    /// The player selected `shown`.
    pinned: bool,
    /// The fight time at which `shown` may advance.
    follow_at: f64,
}

fn reset_inspector(
    _: On<Add<EncounterState>>,
    mut log: ResMut<CombatLog>,
    mut meter: ResMut<Meter>,
    mut inspector: ResMut<Inspector>,
) {
    (*log, *meter) = default();
    *inspector = Inspector {
        tab: inspector.tab,
        filter: inspector.filter.clone(),
        ..default()
    };
}

fn record_hits(
    mut hits: MessageReader<HitResolved>,
    fight: Single<(Entity, &EncounterState)>,
    indices: Query<&FighterIndex>,
    mut log: ResMut<CombatLog>,
    mut meter: ResMut<Meter>,
) {
    let (fight, encounter) = *fight;
    let (scenario, hero) = (encounter.scenario(), encounter.get_hero());
    let find = |entity| encounter.fighters().get(indices.get(entity).ok()?.0);
    let or = |name: String, other: &str| if name.is_empty() { other.into() } else { name };
    let create_participant = |name, fighter: Option<&Fighter>| Participant {
        name: or(name, "Somebody"),
        side: match (fighter, hero) {
            (Some(fighter), Some(hero)) if fighter.entity == hero.entity => Side::Hero,
            (Some(fighter), _) if fighter.team == HERO_TEAM => Side::Ally,
            _ => Side::Enemy,
        },
    };
    for hit in hits.read() {
        let (attacker, Some(target)) = (find(hit.attacker), find(hit.target)) else {
            continue;
        };
        let (name, attack) = if hit.attacker == fight {
            let attack = match hit.cause {
                Cause::Status => "Damage over time",
                _ => "Trigger",
            };
            (or(scenario.level.name.clone(), "The level"), attack.into())
        } else {
            let source = DamageSource::from_hit(hit, attacker, scenario);
            source.map_or_default(|source| source.get_names(scenario))
        };
        let target_name = encounter.get_blueprint(target).actor.name.clone();
        let entry = Entry {
            number: log.count_hits() + 1,
            seconds: encounter.now(),
            attacker: create_participant(name, attacker),
            target: create_participant(target_name, Some(target)),
            attack: or(attack, "Attack"),
            hit: hit.clone(),
        };
        meter.record_hit(&entry);
        log.push(entry);
    }
}

fn show_inspector(
    mut gui: Gui,
    mut panel: ResMut<SidePanel>,
    mut inspector: ResMut<Inspector>,
    mut meter: ResMut<Meter>,
    log: Res<CombatLog>,
    encounter: Single<&EncounterState>,
    (styles, time): (Res<NumberStyles>, Res<Time<Virtual>>),
) -> Result {
    let now = (encounter.ending()).map_or(encounter.now(), |ending| ending.seconds);
    let closed = panels::RIGHT.show_panel(&gui.get_context()?, "Inspector", |ui| {
        meter::show_summary(ui, &meter, now);
        ui.horizontal(|ui| {
            let tabs = [(Tab::Hit, "Hit"), (Tab::Log, "Log"), (Tab::Meter, "Meter")];
            widgets::show_choice(ui, &mut inspector.tab, &tabs);
            if inspector.tab != Tab::Meter {
                let search = egui::TextEdit::singleline(&mut inspector.filter.text);
                let search = search.hint_text("Search").char_limit(60);
                ui.add(search.desired_width(f32::INFINITY));
            }
        });
        if inspector.tab == Tab::Meter {
            return meter::show_details(ui, &mut meter);
        }
        inspector.show_filters(ui);
        // While time is stopped or stepped, every new hit is shown.
        let stopped = time.relative_speed() == 0.0;
        let is_hovered = ui.rect_contains_pointer(ui.available_rect_before_wrap());
        inspector.update_rows(&log, now, is_hovered, stopped);
        inspector.show_log(ui, &log, &styles);
        if let (Tab::Hit, Some(entry)) = (inspector.tab, &inspector.shown) {
            dock::show_scroll_area(ui, "waterfall", |ui| waterfall::show_waterfall(ui, entry));
        }
    });
    if closed {
        *panel = SidePanel::Closed;
    }
    Ok(())
}

impl Inspector {
    fn show_filters(&mut self, ui: &mut Ui) {
        ui.columns(MENUS.len(), |columns| {
            for ((ui, menu), chosen) in columns.iter_mut().zip(MENUS).zip(&mut self.filter.selected)
            {
                egui::ComboBox::from_id_salt(menu[0].0)
                    .width(ui.available_width())
                    .height(420.0)
                    .truncate()
                    .show_index(ui, chosen, menu.len(), |index| menu[index].0);
            }
        });
    }

    fn update_rows(&mut self, log: &CombatLog, now: f64, is_hovered: bool, stopped: bool) {
        let key = self.cache_key.as_ref();
        let refiltered = key.is_none_or(|(filter, _)| *filter != self.filter);
        let grown = key.is_some_and(|(_, total)| *total != log.count_hits());
        if refiltered || (grown && !self.is_frozen) {
            self.rows = self.filter.filter_entries(log.iter_entries());
            self.cache_key = Some((self.filter.clone(), log.count_hits()));
        }
        self.pinned &= !refiltered;
        let due = stopped || (now >= self.follow_at && !is_hovered) || self.shown.is_none();
        if refiltered || (due && !self.pinned) {
            // Of the latest hits, select the one with the most steps that changed the damage.
            let shown = self.shown.as_ref().filter(|_| !refiltered);
            let since = shown.map_or(0, |shown| shown.number);
            let latest = self.rows.iter().take(PREVIEW_ROWS);
            let unseen = latest.filter(|entry| entry.number > since);
            let newest = unseen.rev().max_by_key(|entry| entry.count_changes());
            if refiltered || newest.is_some() {
                (self.shown, self.follow_at) = (newest.cloned(), now + FOLLOW_SECONDS);
            }
        }
    }

    fn show_log(&mut self, ui: &mut Ui, log: &CombatLog, styles: &NumberStyles) {
        if self.rows.is_empty() {
            self.is_frozen = false;
            let hint = match log.count_hits() {
                0 => "No hits yet. Each one will be listed here, and a click shows its stages.",
                _ => "No recent hit passes these filters.",
            };
            return widgets::show_hint(ui, hint);
        }
        let height = match self.tab {
            Tab::Hit => PREVIEW_ROWS as f32 * ROW_HEIGHT,
            _ => ui.available_height(),
        };
        let shown_number = self.shown.as_ref().map(|shown| shown.number);
        let mut clicked = None;
        let list = ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = egui::ScrollArea::vertical()
                .id_salt("log")
                .auto_shrink(false);
            egui::Frame::new().fill(INK).show(ui, |ui| {
                area.max_height(height)
                    .show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, visible| {
                        for entry in &self.rows[visible] {
                            let shown = shown_number == Some(entry.number);
                            let fill = shown.then_some(if self.pinned { EMBER } else { RAISED });
                            if show_row(ui, entry, fill, styles).clicked() {
                                clicked = Some((entry.clone(), shown));
                            }
                        }
                    })
            })
        });
        self.is_frozen = ui.rect_contains_pointer(list.response.rect);
        if let Some((entry, was_shown)) = clicked {
            self.pinned = !(self.pinned && was_shown && self.tab == Tab::Hit);
            (self.shown, self.tab) = (Some(entry), Tab::Hit);
        }
        if self.pinned && self.tab == Tab::Hit && ui.link("Follow new hits again").clicked() {
            (self.pinned, self.shown) = (false, None);
        }
    }
}

fn show_row(ui: &mut Ui, entry: &Entry, fill: Option<Color32>, styles: &NumberStyles) -> Response {
    let (rect, response) = widgets::allocate_row(ui, ROW_HEIGHT, Sense::CLICK);
    if let Some(fill) = fill.or(response.hovered().then_some(LIT)) {
        ui.painter().rect_filled(rect, 0, fill);
    }
    let inner = rect.shrink2(vec2(3.0, 0.0));
    let (clock, rest) = inner.split_left_right_at_x(rect.left() + 38.0);
    let time = format!("{:.*}", usize::from(entry.seconds < 999.0), entry.seconds);
    dock::draw_value_row(ui, clock, ("", MUTED), (&time, MUTED));

    let name = |participant: &Participant| match participant.side {
        Side::Hero => "You".to_owned(),
        _ => participant.name.clone(),
    };
    let [attacker, target] = [&entry.attacker, &entry.target].map(name);
    let label = format!("{attacker} → {target}  ·  {}", entry.format_attack());
    let total = entry.hit.damage.total();
    let mut figure = text::get_kind_label(entry).to_owned();
    if total > 0.0 || figure.is_empty() {
        figure += &format!(" {}", format_value(total));
    }
    if entry.hit.flags.killed {
        figure.insert_str(0, &format!("{} ", icons::get_glyph("death-skull")));
    }
    let [red, green, blue, _] = styles[entry.get_kind()].color.to_srgba().to_u8_array();
    let kind_color = Color32::from_rgb(red, green, blue);
    let is_on_hero = entry.target.side == Side::Hero;
    let color = if is_on_hero { BAD } else { TEXT };
    let rest = rest.with_min_x(rest.left() + 7.0);
    dock::draw_value_row(ui, rest, (&label, color), (&figure, kind_color));
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}
