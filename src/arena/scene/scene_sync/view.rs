//! The camera's target during a fight, and indicators for off-screen enemies.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::context::{DANGER_RGB, SceneOutput, ShownFight};
use crate::{
    arena::scene::{effects::to_blend, geometry::decode_rgb, to_world},
    encounter::HERO_TEAM,
};

/// The maximum offset of the camera's target from the hero toward the enemies, in blocks.
const MAX_OFFSET: f32 = 3.6;
/// Compensates for the HUD at the bottom of the screen, where perspective already shows less floor.
const HUD_OFFSET: Vec2 = vec2(0.0, 0.3);
/// The distance in blocks beyond which enemies other than bosses do not affect the camera.
const INFLUENCE_RANGE: f32 = 18.0;
/// The number of sectors around the hero. Each shows at most one indicator.
const SECTOR_COUNT: f32 = 12.0;

pub(super) fn aim_camera(fight: ShownFight, mut output: SceneOutput, mut bias: Local<Vec2>) {
    let Some(encounter) = fight.get() else { return };
    let Some(hero) = encounter.get_hero() else {
        return;
    };
    let centre = fight.interpolate_position(hero.previous, hero.position);
    let (mut weighted_sum, mut weights, mut spread) = (Vec2::ZERO, 0.0_f32, 0.0_f32);
    let (mut has_boss, mut used_sectors) = (false, 0_u32);
    for enemy in encounter.fighters() {
        let actor = &encounter.get_blueprint(enemy).actor;
        if !enemy.is_alive() || enemy.team == HERO_TEAM || actor.scenery {
            continue;
        }
        let offset = enemy.position.as_vec2() - centre;
        let proximity = (1.0 - offset.length() / INFLUENCE_RANGE).max(0.0);
        let weight = if actor.boss { 8.0 } else { proximity };
        weighted_sum += offset * weight;
        weights += weight;
        spread = spread.max(offset.length().min(INFLUENCE_RANGE));
        has_boss |= actor.boss;

        let sector = 1 << ((offset.to_angle() / TAU + 0.5) * SECTOR_COUNT) as u32;
        if used_sectors & sector == 0
            && encounter.ending().is_none()
            && !output.camera.contains(to_world(centre + offset))
        {
            used_sectors |= sector;
            let direction = offset.normalize_or_zero();
            let (base, rgba) = (
                centre + direction * 2.6,
                to_blend(decode_rgb(DANGER_RGB), 0.7),
            );
            output.canvas.draw_arrowhead(base, direction * 0.45, rgba);
        }
    }

    let target = (weighted_sum / weights.max(1.0) * 0.4).clamp_length_max(MAX_OFFSET);
    if output.camera.snap {
        *bias = target;
    }
    bias.smooth_nudge(&target, 1.6, output.time.delta_secs());
    output.camera.target = to_world(centre + *bias + HUD_OFFSET);
    // Zoom in for melee; zoom out for distant enemies, and for a boss and its telegraphs.
    let closest = if has_boss { 0.98 } else { 0.84 };
    output.camera.zoom = closest + ((spread - 5.0) * 0.03).clamp(0.0, 0.2);
}
