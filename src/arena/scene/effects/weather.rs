//! Ambient effects: brazier flames and weather particles.

use bevy::prelude::*;

use super::particles::{
    Particle,
    ParticleKind::{Chunk, Mote},
};
use super::{Canvas, EffectStyle, Effects, to_glow};
use crate::arena::scene::geometry::{Finish, to_linear};
use crate::arena::scene::stage::{Flames, Stage};
use crate::arena::scene::{camera::CameraRig, to_world};
use crate::content::{VisualStyle, Weather};

pub(super) fn emit_weather(
    time: Res<Time>,
    stage: Res<Stage>,
    flames: Res<Flames>,
    camera: Res<CameraRig>,
    mut effects: ResMut<Effects>,
    mut canvas: ResMut<Canvas>,
) {
    let (theme, seconds) = (&stage.theme, time.delta_secs());
    let (style, color) = (VisualStyle::Fire, to_linear(theme.flame));
    let fire = EffectStyle { style, color };
    let (section, surface) = (
        Vec2::splat(0.38),
        Finish::Glowing.with_rgb(color * 1.5 + 0.06),
    );
    for &base in (flames.0.iter()).filter(|base| camera.is_near_view(**base, 1.0)) {
        let clock = time.elapsed_secs_wrapped() + base.x * 1.7 + base.z;
        let flicker = 1.0 + 0.14 * (clock * 11.0).sin() * (clock * 7.3).sin();
        let tip = base + vec3(0.07 * (clock * 8.0).sin(), 0.62 * flicker, 0.0);
        canvas.solids.add_rod(base, tip, section, 0.15, surface);
        let center = base + vec3(0.0, 0.6, 0.3);
        canvas.draw_halo(center, 1.5 * flicker, to_glow(color, 0.45));
        effects.emit_trail(base + Vec3::Y * 0.25, 0.14, fire, 9.0 * seconds);
    }

    let (rate, kind, size, color, drift) = match theme.weather {
        Weather::Clear => return,
        Weather::Leaves => (5.0, Chunk, 0.11, theme.foliage, vec3(2.5, -1.2, 0.5)),
        Weather::Snow => (34.0, Mote, 0.06, theme.patches, vec3(0.9, -1.1, 0.2)),
        Weather::Embers => (11.0, Mote, 0.05, theme.flame, vec3(0.4, 0.8, 0.0)),
        Weather::Wisps => (6.0, Mote, 0.07, theme.foliage, vec3(0.0, 0.15, 0.0)),
    };
    effects.emit_particles(rate * seconds, |rng| {
        let height = rng.sample_range(0.3, 3.0) - drift.y.min(0.0) * 2.5;
        let offset = to_world(rng.sample_point(vec2(16.0, 11.0))).with_y(height);
        Particle::new(kind, camera.focus + offset, size, to_linear(color), 4.0)
            .with_velocity(drift + rng.sample_offset(0.35))
            .with_lift(drift.y.min(0.0) * 0.2)
    });
}
