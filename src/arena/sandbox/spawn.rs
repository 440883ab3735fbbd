//! The Spawn tab: spawns fighters with a button or by a click on the floor.

use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::{self, Align2, Ui};

use super::{
    actor,
    catalogue::CATALOGUE,
    controls::{create_toggle, pick_actor, show_setting, show_slider},
    setup::count_living_fighters,
    state::Sandbox,
};
use crate::{
    arena::{
        scene::ArenaCamera,
        ui::{
            Gui, icons, paint,
            palette::{BAD, GOOD, INK, TEXT},
            theme, widgets,
        },
    },
    encounter::{ENEMY_TEAM, EncounterState, HERO_TEAM},
};

/// The distance from the hero at which the button spawns, in blocks.
const DISTANCE: f64 = 6.0;
/// The angle around the hero for each successive press, in radians, so that groups do not overlap.
const ANGLES: [f64; 5] = [0.7, -0.7, 0.25, -1.2, 1.2];
const MAX_COUNT: u32 = 1000;

pub(super) fn show_spawn_tab(ui: &mut Ui, sandbox: &mut Sandbox, encounter: &EncounterState) {
    let (setup, brush) = (&mut sandbox.setup, &mut sandbox.brush);
    let alive = count_living_fighters(encounter);
    let groups = CATALOGUE.creatures.iter().chain(&CATALOGUE.heroes);
    if let Some(actor) = pick_actor(ui, &setup.actors[brush.kind], groups) {
        brush.kind = setup.register_actor(setup.scale_to_hero(actor), &alive);
    }
    show_slider(ui, "How many", &mut brush.count, 1..=MAX_COUNT);
    show_setting(ui, "Team", |ui| {
        let teams = [(ENEMY_TEAM, "Enemy"), (HERO_TEAM, "Ally")];
        widgets::show_choice(ui, &mut brush.team, &teams);
        let team = egui::DragValue::new(&mut brush.team).range(0..=255);
        ui.add(team.speed(0.05))
            .on_hover_text("Yours is team 0. Different teams fight each other.");
    });
    ui.columns_const(|[left, right]| {
        let size = [left.available_width(), 28.0];
        let now = egui::Button::new(icons::with_icon("minions", "Spawn now"));
        let now = left.add_sized(size, now.fill(GOOD.lerp_to_gamma(INK, 0.68)));
        if now.clicked()
            && let Some(hero) = encounter.get_hero()
        {
            let inward = (-hero.position).normalize_or(DVec2::NEG_Y);
            let turn = DVec2::from_angle(ANGLES[brush.press_count % ANGLES.len()]);
            brush.press_count += 1;
            let at = hero.position + turn.rotate(inward) * DISTANCE;
            sandbox.spawns.push((*brush, at));
        }
        let by_click = create_toggle(icons::with_icon("crosshair", "On the floor"), brush.placing);
        let by_click = right.add_sized(size, by_click);
        let help = "Each click on the floor spawns there.";
        brush.placing ^= by_click.on_hover_text(help).clicked();
    });

    ui.horizontal_wrapped(|ui| {
        for (kind, (actor, &count)) in setup.actors.iter().zip(&alive).enumerate() {
            let toggle = create_toggle(format!("{} × {count}", actor.name), brush.kind == kind);
            let help = "Changes apply to all of these at once.";
            if count > 0 && ui.add(toggle).on_hover_text(help).clicked() {
                brush.kind = kind;
            }
        }
    });
    ui.separator();
    let actor = &mut setup.actors[brush.kind];
    if setup.level.match_scales && actor.is_mu() != setup.level.hero.is_mu() {
        let hint = "It is from the other game, so its health and damage are scaled to your hero's.";
        widgets::show_hint(ui, hint);
    }
    actor::edit_actor(ui, actor, false);
}

/// Spawns at each click on the floor. An overlay captures the click, so that it is not an attack.
pub(super) fn place_fighters(
    mut gui: Gui,
    mut sandbox: ResMut<Sandbox>,
    encounter: Single<&EncounterState>,
    camera: Single<(&Camera, &GlobalTransform), With<ArenaCamera>>,
) -> Result {
    let ctx = gui.get_context()?;
    let (window, zoom) = (ctx.content_rect(), ctx.zoom_factor());
    let area = egui::Area::new("floor".into()).order(egui::Order::Background);
    let floor = area
        .fixed_pos(window.min)
        .show(&ctx, |ui| ui.allocate_rect(window, egui::Sense::CLICK));
    let floor = floor.inner.on_hover_cursor(egui::CursorIcon::Crosshair);
    sandbox.brush.placing &= !floor.secondary_clicked();

    let (camera, transform) = *camera;
    let Some(pointer) = floor.hover_pos().or(floor.interact_pointer_pos()) else {
        return Ok(());
    };
    let ray = camera.viewport_to_world(transform, vec2(pointer.x, pointer.y) * zoom);
    let plane = InfinitePlane3d::new(Vec3::Y);
    let point = (ray.ok()).and_then(|ray| ray.plane_intersection_point(Vec3::ZERO, plane));
    let Some(point) = point else { return Ok(()) };
    let walls = DVec2::from(encounter.scenario().level.arena.half_size);
    let at = point.xz().as_dvec2().clamp(-walls, walls);
    let (brush, painter) = (sandbox.brush, floor.ctx.layer_painter(floor.layer_id));
    if floor.clicked() {
        sandbox.spawns.push((brush, at));
    }

    let actor = &sandbox.setup.actors[brush.kind];
    let radius = actor.radius * (1.0 + 2.2 * f64::from(brush.count.saturating_sub(1)).sqrt());
    let ring = (0..32).filter_map(|step| {
        let direction = DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 32.0);
        let edge = (at + direction * radius).as_vec2();
        let pixel = camera.world_to_viewport(transform, vec3(edge.x, 0.0, edge.y));
        Some(egui::Pos2::from((pixel.ok()? / zoom).to_array()))
    });
    let color = if brush.team == HERO_TEAM { GOOD } else { BAD };
    painter.add(egui::Shape::closed_line(ring.collect(), (2.5, color)));
    let hint = format!("{} × {}  ·  right-click to stop", actor.name, brush.count);
    let (below, font) = (pointer + egui::vec2(0.0, 26.0), theme::get_font(14.0));
    paint::draw_text(&painter, below, Align2::CENTER_TOP, hint, font, TEXT);
    Ok(())
}
