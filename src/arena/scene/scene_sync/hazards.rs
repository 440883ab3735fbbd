//! Telegraphs, persistent zones and projectiles.

use std::f32::consts::PI;

use bevy::prelude::*;

use super::context::{DANGER_RGB, SceneOutput, ShownFight};
use crate::arena::scene::effects::{Area, EffectStyle, to_blend, to_glow};
use crate::arena::scene::{geometry::decode_rgb, to_world};
use crate::content::{Anchor, Shape, VisualStyle};
use crate::encounter::{HERO_TEAM, Placement};

const FLIGHT_HEIGHT: f32 = 1.05;
/// The time before impact for which a falling projectile is drawn.
const FALL_SECONDS: f32 = 0.45;
/// The maximum number of visible areas, and of projectiles, drawn per side and frame. That many
/// fill the view, and an encounter can hold far more.
const MAX_DRAWN_COUNT: usize = 2000;

/// Returns the floor region that `shape` covers, or `None` if it has no area.
pub(super) fn to_area(shape: Shape, at: Placement) -> Option<Area> {
    let (origin, direction) = (at.origin.as_vec2(), at.direction.as_vec2());
    let round = |radius: f64| Area::from_cone(origin, -direction, radius as f32, PI);
    Some(match shape {
        Shape::Circle(radius) => round(radius),
        Shape::Ring { inner, outer } => round(outer).with_near(inner.min(outer) as f32),
        Shape::Square(half) => {
            Area::from_strip(origin, Vec2::Y, half as f32, half as f32).with_near(-half as f32)
        }
        Shape::Cone { length, degrees } => {
            let half_angle = degrees.to_radians() as f32 / 2.0;
            Area::from_cone(origin, direction, length as f32, half_angle)
        }
        Shape::Line { length, width } => {
            Area::from_strip(origin, direction, length as f32, width as f32 / 2.0)
        }
        Shape::Target | Shape::Chain { .. } | Shape::Projectile(_) => return None,
    })
}

pub(super) fn draw_hazards(fight: ShownFight, mut output: SceneOutput) {
    let Some(encounter) = fight.get() else {
        return;
    };
    let (scenario, now) = (encounter.scenario(), fight.sample.now);
    let danger = decode_rgb(DANGER_RGB);
    let mut drawn_counts = [0; 2];
    for zone in encounter.iter_zones() {
        let (Some(ability), Some(strike)) = (
            scenario.get_ability(zone.source),
            scenario.get_strike(zone.source),
        ) else {
            continue;
        };
        let (look, hostile) = (EffectStyle::from(&ability.look), zone.team != HERO_TEAM);
        let progress =
            ((now - zone.appears) / (zone.lands - zone.appears).max(1e-6)).clamp(0.0, 1.0) as f32;
        let drawn_count = &mut drawn_counts[usize::from(hostile)];
        if *drawn_count >= MAX_DRAWN_COUNT {
            continue;
        }
        for at in zone.iter_placements(strike) {
            let Some(area) = to_area(strike.shape, at) else {
                if hostile && matches!(strike.shape, Shape::Projectile(_)) {
                    let (origin, direction) = (at.origin.as_vec2(), at.direction.as_vec2());
                    let length = ability.range.min(6.0) as f32;
                    let line = Area::from_strip(origin, direction, length, 0.06);
                    let colors = [to_blend(danger, 0.8 * progress), Vec4::ZERO];
                    output.canvas.draw_band(&line, [0.0, length], colors);
                }
                continue;
            };
            if !output.camera.is_near_view(to_world(area.origin), area.far) {
                continue;
            }
            *drawn_count += 1;
            if encounter.now() >= zone.lands {
                draw_zone(&mut output, area, look, hostile);
                continue;
            }
            if hostile {
                output.canvas.draw_telegraph(&area, progress, danger, 1.0);
            } else if strike.delay >= 0.3 {
                let color = decode_rgb(0x70c8ff);
                output.canvas.draw_telegraph(&area, progress, color, 0.35);
            }
            if strike.at == Anchor::Target {
                let remaining = (1.0 - progress) * strike.delay as f32;
                draw_falling_projectile(&mut output, area, look, remaining);
            }
        }
    }

    let mut drawn_counts = [0; 2];
    for projectile in encounter.projectiles() {
        let point = fight.interpolate_position(projectile.previous, projectile.position);
        let center = to_world(point).with_y(FLIGHT_HEIGHT);
        let hostile = projectile.team != HERO_TEAM;
        let drawn_count = &mut drawn_counts[usize::from(hostile)];
        if *drawn_count < MAX_DRAWN_COUNT
            && output.camera.is_near_view(center, 1.0)
            && let Some(ability) = scenario.get_ability(projectile.source)
        {
            *drawn_count += 1;
            let heading = to_world(projectile.direction.as_vec2());
            let (radius, look) = (projectile.missile.radius as f32, (&ability.look).into());
            draw_projectile(&mut output, center, heading, radius, look);
            if hostile {
                let rgba = to_blend(danger, 0.7);
                output.canvas.draw_spot(point, radius + 0.45, rgba);
            }
        }
    }
}

/// Draws the projectile that lands on a disc in `seconds`, if its style falls from above.
fn draw_falling_projectile(output: &mut SceneOutput, area: Area, look: EffectStyle, seconds: f32) {
    use VisualStyle::{Arrow, Earth, Fire, Ice};
    let is_disc = area.is_round() && area.near == 0.0;
    if is_disc && seconds < FALL_SECONDS && matches!(look.style, Fire | Ice | Earth | Arrow) {
        let heading = vec3(0.45, -0.88, 0.15);
        let center = to_world(area.origin) - heading * seconds * 24.0;
        draw_projectile(output, center, heading, (area.far * 0.22).min(0.8), look);
    }
}

fn draw_zone(output: &mut SceneOutput, area: Area, look: EffectStyle, hostile: bool) {
    let (canvas, clock) = (&mut output.canvas, output.time.elapsed_secs_wrapped());
    let glow = |strength| to_glow(look.color, strength);
    canvas.draw_band(&area, [area.near, area.far], [glow(0.34), glow(0.16)]);
    for phase in [0.0, 0.5] {
        let spread = (clock * 1.3 + phase).fract();
        let front = area.near.lerp(area.far, spread);
        canvas.draw_front(&area, front, 0.7, glow(0.6 * (1.0 - spread)));
    }
    let danger = to_blend(decode_rgb(DANGER_RGB), 0.9);
    canvas.draw_outline(&area, if hostile { danger } else { glow(0.5) });
    canvas.draw_zone_beam(&area, look, clock);
    let seconds = output.time.delta_secs();
    output.effects.emit_zone(area, look, seconds);
}

fn draw_projectile(
    output: &mut SceneOutput,
    center: Vec3,
    heading: Vec3,
    radius: f32,
    look: EffectStyle,
) {
    let (canvas, clock) = (&mut output.canvas, output.time.elapsed_secs_wrapped());
    canvas.draw_projectile(center, heading, radius, look, clock);
    if !look.is_physical() {
        let (tail, amount) = (center - heading * 0.2, 30.0 * output.time.delta_secs());
        output.effects.emit_trail(tail, radius * 0.8, look, amount);
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::{DVec2, dvec2};

    use super::*;

    #[test]
    fn area_corners_match_shape() {
        let at = Placement {
            origin: dvec2(1.0, 2.0),
            direction: DVec2::X,
        };
        let assert_corner = |shape, expected| {
            let area = to_area(shape, at).unwrap();
            let corner = area.get_point(area.far, 1.0);
            assert!(corner.abs_diff_eq(expected, 1e-5), "{shape:?}: {corner}");
        };
        let (length, width, degrees) = (6.0, 2.0, 180.0);
        assert_corner(Shape::Line { length, width }, vec2(7.0, 3.0));
        assert_corner(Shape::Cone { length, degrees }, vec2(1.0, 8.0));
        assert_corner(Shape::Square(3.0), vec2(-2.0, 5.0));
    }
}
