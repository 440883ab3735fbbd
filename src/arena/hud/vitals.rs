//! The hero's name, gauges, XP and effects, in the top left corner.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Direction, Shape, Ui, vec2};

use super::{
    effects,
    fighters::FighterQuery,
    layout::{self, HudAreas},
};
use crate::{
    arena::{
        settings::Settings,
        ui::{
            Gui, paint,
            palette::{GOLD, HEALTH, MANA, PANEL, RESOURCE, SHIELD, STAMINA, TEXT},
            theme, widgets,
        },
    },
    combat::{
        Absorption, Ag, ArmorSkill, Bonuses, Charge, Equipment, Experience, Mana, Pool, Stat,
        WeaponSkills,
    },
    encounter::Pose,
    numbers::format_amount,
    rules::elite::EliteSkill,
};

const MAX_WIDTH: f32 = 250.0;
/// In a short window the boss bars need the rest of the top edge.
const MAX_WIDTH_IN_LOW_WINDOW: f32 = 226.0;
const MIN_WIDTH: f32 = 120.0;
/// Below this fraction of health, the edges of the screen turn red.
const LOW_HEALTH: f32 = 0.3;

pub(super) fn draw_vitals(
    mut gui: Gui,
    fighters: FighterQuery,
    pools: Query<(Option<&Mana>, Option<&Ag>, Option<&Absorption>)>,
    bonuses: Query<&Bonuses>,
    adventurers: Query<(&Equipment, &Charge, &Experience, &WeaponSkills, &ArmorSkill)>,
    settings: Res<Settings>,
    mut areas: ResMut<HudAreas>,
) -> Result {
    let encounter = &*fighters.encounter;
    let Some(hero) = encounter.get_hero() else {
        return Ok(());
    };
    let (Ok((health, shield)), Ok((mana, ag, absorption))) =
        (fighters.vitals.get(hero.entity), pools.get(hero.entity))
    else {
        return Ok(());
    };
    let (ctx, now) = (gui.get_context()?, encounter.now());
    let fraction = health.fraction() as f32;
    if hero.is_alive() && fraction < LOW_HEALTH {
        draw_low_health_vignette(&ctx, fraction, now, settings.reduced_flashes);
    }

    let frame = theme::create_frame()
        .fill(PANEL.gamma_multiply(0.92))
        .inner_margin(8);
    let area = egui::Area::new("vitals".into()).order(egui::Order::Background);
    let inner = layout::get_inner_rect(&ctx);
    let padding = frame.total_margin().sum().x;
    let is_small = layout::is_small(&ctx);
    let max_width = match is_small && !layout::has_button_column(&ctx) {
        true => MAX_WIDTH_IN_LOW_WINDOW,
        false => MAX_WIDTH,
    };
    let width = (inner.width() - padding).clamp(MIN_WIDTH, max_width);
    let shown = area.fixed_pos(inner.min).constrain(false).show(&ctx, |ui| {
        ui.set_max_width(width + padding);
        frame.show(ui, |ui| {
            ui.set_width(width);
            ui.spacing_mut().item_spacing.y = 4.0;
            let prefix = if is_small { "" } else { "Level " };
            let level = format!("{prefix}{}", fighters.format_level(hero));
            let title = ui.allocate_space(vec2(width, 18.0)).1;
            let (name, font) = (fighters.get_name(hero), theme::get_title_font(15.0));
            paint::draw_text_pair(ui.painter(), title, name, &level, font, GOLD);

            let extra = absorption.filter(|extra| extra.0 > 0.0);
            let title = extra.map_or("Health".into(), |extra| {
                format!("Health  +{}", format_amount(extra.0))
            });
            draw_gauge(ui, 20.0, &title, health, HEALTH);
            let others = [
                ("SD", shield.map(|shield| shield.pool), SHIELD),
                ("Mana", mana.map(|mana| mana.0), MANA),
                ("AG", ag.map(|ag| ag.0), STAMINA),
            ];
            let resources = fighters.list_pools(hero);
            let resources = resources
                .iter()
                .map(|(name, pool)| (&**name, *pool, RESOURCE));
            let others: Vec<_> = (others.into_iter())
                .filter_map(|(name, pool, color)| Some((name, pool?, color)))
                .filter(|(_, pool, _)| pool.max > 0.0)
                .chain(resources)
                .collect();
            for row in others.chunks(if is_small { 3 } else { 1 }) {
                ui.spacing_mut().item_spacing.x = 3.0;
                ui.columns(row.len(), |columns| {
                    for (ui, (name, pool, color)) in columns.iter_mut().zip(row) {
                        ui.push_id(name, |ui| draw_gauge(ui, 14.0, name, pool, *color));
                    }
                });
            }

            let Ok((equipment, charge, experience, skills, armor)) = adventurers.get(hero.entity)
            else {
                return;
            };
            let weapon = &equipment.main_hand;
            let speed =
                weapon.get_melee_speed() * fighters.stats.get_value(hero.entity, Stat::AttackSpeed);
            let charge = match hero.get_pose(now) {
                Pose::WindingUp { ability, progress }
                    if encounter.get_blueprint(hero).moves[ability].ability.draw > 0.0 =>
                {
                    progress
                }
                _ => charge.compute_level(now, speed),
            };
            let percent = format!("{:.0}%", charge * 100.0);
            widgets::show_meter(ui, "Charge", &percent, charge, GOLD);
            if is_small {
                return;
            }
            let skill = weapon.family.to_skill();
            let trained = skill.map(|skill| (skill, skills.get_level(skill)));
            for (skill, level) in trained.into_iter().chain([(EliteSkill::Armor, armor.0)]) {
                let total_xp = experience.get_total(skill, level);
                widgets::show_xp_meter(ui, &format!("{skill} {level}"), level, total_xp);
            }
        });
        effects::draw_effects(ui, &fighters, hero, bonuses.get(hero.entity).ok());
    });
    areas.vitals = shown.response.rect;
    Ok(())
}

/// Draws `pool` as a labelled bar that animates recent losses.
pub(super) fn draw_gauge(ui: &mut Ui, height: f32, name: &str, pool: &Pool, color: Color32) {
    let (id, rect) = ui.allocate_space(vec2(ui.available_width(), height));
    let fraction = pool.fraction() as f32;
    let previous = ui.ctx().animate_value_with_time(id, fraction, 0.35);
    paint::draw_trailing_bar(ui.painter(), rect, fraction, previous, color);
    let mut amounts = format_amount(pool.current.ceil().min(pool.max));
    if rect.width() >= MIN_WIDTH {
        amounts += &format!(" / {}", format_amount(pool.max));
    }
    let font = theme::get_font(if height < 18.0 { 12.0 } else { 14.0 });
    let inner = rect.shrink2(vec2(if rect.width() < MIN_WIDTH { 2.0 } else { 5.0 }, 0.0));
    paint::draw_text_pair(ui.painter(), inner, name, &amounts, font, TEXT);
}

fn draw_low_health_vignette(ctx: &egui::Context, health: f32, now: f64, is_steady: bool) {
    let pulse = match is_steady {
        true => 0.6,
        false => 0.8 + 0.2 * (now * 5.0).sin() as f32,
    };
    let color = HEALTH.gamma_multiply((0.55 - health) * pulse);
    let (window, shades) = (ctx.content_rect(), [color, Color32::TRANSPARENT]);
    let painter = ctx.layer_painter(egui::LayerId::background());
    let left = window.split_left_right_at_fraction(0.12).0;
    let right = window.split_left_right_at_fraction(0.88).1;
    painter.add(Shape::gradient_rect(left, Direction::LeftToRight, shades));
    painter.add(Shape::gradient_rect(right, Direction::RightToLeft, shades));
}
