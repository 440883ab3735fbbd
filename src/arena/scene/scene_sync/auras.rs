//! Effects around a fighter: its blob shadow, team ring and status auras.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::context::{SceneOutput, ShownFight};
use super::fighters::FighterViews;
use crate::arena::scene::effects::{Area, EffectStyle, to_blend, to_glow};
use crate::arena::scene::figure::{Figure, Stance};
use crate::arena::scene::{Presentation, geometry::decode_rgb, to_world};
use crate::combat::{ActiveStatus, Stat, Stats, Statuses};
use crate::content::VisualStyle;
use crate::encounter::{FighterIndex, HERO_TEAM};
use crate::stats::FIRE;

/// The visual effect of a status. Each kind is drawn at most once per fighter.
#[derive(Clone, Copy, PartialEq)]
enum Aura {
    Stunned,
    Slowed,
    Shielded,
    Burning,
    Bleeding,
    Poisoned,
    Buffed,
    Debuffed,
}

/// The auras that a stat above 0 selects, whatever its source.
const STAT_AURAS: [(Stat, Aura); 3] = [
    (Stat::Stunned, Aura::Stunned),
    (Stat::Immune, Aura::Shielded),
    (Stat::SoulBarrier, Aura::Shielded),
];

impl Aura {
    /// Returns the aura of `status`, or `None` if it changes one of [`STAT_AURAS`].
    fn from_status(status: &ActiveStatus, is_from_ally: bool, is_slowed: bool) -> Option<Self> {
        let icon_contains = |words: &[&str]| words.iter().any(|word| status.icon.contains(word));
        let changes = |stat| {
            status.get_boost(stat) != 0.0
                || status
                    .modifiers()
                    .iter()
                    .any(|modifier| modifier.stat == stat)
        };
        let changes_nothing = status.boosts.is_empty() && status.modifiers().is_empty();
        Some(if STAT_AURAS.iter().any(|&(stat, _)| changes(stat)) {
            return None;
        } else if is_from_ally {
            Self::Buffed
        } else if icon_contains(&["fire", "flame", "burn"])
            || (changes_nothing && status.element == Some(FIRE))
        {
            Self::Burning
        } else if icon_contains(&["wound", "drop"]) {
            Self::Bleeding
        } else if icon_contains(&["poison"]) || changes_nothing {
            Self::Poisoned
        } else if is_slowed && changes(Stat::MoveSpeed) {
            Self::Slowed
        } else {
            Self::Debuffed
        })
    }
}

pub(super) fn draw_auras(
    fight: ShownFight,
    mut output: SceneOutput,
    views: Res<FighterViews>,
    presentation: Res<Presentation>,
    mut figures: Query<&mut Figure>,
    (stats, statuses): (Res<Stats>, Query<&Statuses>),
    indices: Query<&FighterIndex>,
) {
    let Some(encounter) = fight.get() else {
        return;
    };
    let get_team = |entity| Some(encounter.fighters().get(indices.get(entity).ok()?.0)?.team);
    let hero = encounter.get_hero().map(|hero| hero.entity);
    let shadow_opacity = if presentation.low_graphics {
        0.75
    } else {
        0.45
    };
    let shadow = to_blend(Vec3::ZERO, shadow_opacity);
    for (view, fighter) in views.0.iter().zip(encounter.fighters()) {
        let Some(Ok(mut figure)) = view.as_ref().map(|view| figures.get_mut(view.body)) else {
            continue;
        };
        let (feet, radius) = (figure.position, fighter.radius as f32);
        if !fighter.is_alive() || !output.camera.is_near_view(feet, radius) {
            continue;
        }
        let canvas = &mut output.canvas;
        canvas.draw_spot(feet.xz(), radius * 1.5 + 0.5, shadow);

        let ring = Area::from_disc(feet.xz(), radius + 0.32);
        if hero == Some(fighter.entity) {
            let rgba = to_blend(decode_rgb(0x8ce8ff), 0.9);
            let base = feet.xz() + figure.facing * ring.far * 1.1;
            canvas.draw_outline(&ring, rgba);
            canvas.draw_arrowhead(base, figure.facing * 0.36, rgba);
        } else if fighter.team == HERO_TEAM {
            canvas.draw_outline(&ring, to_blend(decode_rgb(0x70e070), 0.6));
        } else if encounter.get_blueprint(fighter).is_player() {
            canvas.draw_outline(&ring, to_blend(decode_rgb(0xff8040), 0.6));
        }

        let mut shown = 0_u32;
        let get_value = |stat| stats.get_value(fighter.entity, stat);
        let from_stats = STAT_AURAS
            .into_iter()
            .filter(|&(stat, _)| get_value(stat) > 0.0);
        let statuses = statuses.get(fighter.entity).into_iter();
        let from_statuses = statuses.flat_map(Statuses::iter).filter_map(|status| {
            let is_from_ally = get_team(status.source) == Some(fighter.team);
            Aura::from_status(status, is_from_ally, get_value(Stat::MoveSpeed) < 1.0)
        });
        for aura in from_stats.map(|(_, aura)| aura).chain(from_statuses) {
            if shown & 1 << aura as u32 == 0 {
                shown |= 1 << aura as u32;
                draw_aura(&mut output, aura, &mut figure, radius);
            }
        }
    }
}

fn draw_aura(output: &mut SceneOutput, aura: Aura, figure: &mut Figure, radius: f32) {
    let (canvas, clock) = (&mut output.canvas, output.time.elapsed_secs_wrapped());
    let (feet, chest, height) = (
        figure.position,
        figure.get_chest_position(),
        figure.get_height(),
    );
    let get_orbit = |speed: f32, radius: f32, y: f32| {
        [0.0, 1.0, 2.0].map(|index: f32| {
            let direction = Vec2::from_angle(clock * speed + index * TAU / 3.0);
            feet + to_world(direction * radius).with_y(y)
        })
    };
    let (look, tint) = match aura {
        Aura::Stunned => {
            figure.stance = Stance::Stunned;
            let rgba = to_blend(decode_rgb(0xffe060), 1.0);
            for center in get_orbit(5.0, 0.5, height + 0.2) {
                canvas.draw_star(center, 0.26, clock * 3.0, rgba);
            }
            return;
        }
        Aura::Shielded => {
            return canvas.draw_bubble(chest, height * 0.68, to_glow(decode_rgb(0x60b8ff), 0.4));
        }
        Aura::Buffed => {
            for center in get_orbit(2.2, radius + 0.4, 0.45) {
                canvas.draw_halo(center, 0.3, to_glow(decode_rgb(0xffc850), 0.7));
                canvas.draw_star(center, 0.16, 0.0, to_glow(decode_rgb(0xfff0c0), 1.0));
            }
            return;
        }
        Aura::Slowed => (EffectStyle::from(VisualStyle::Ice), 0.2),
        Aura::Burning => (VisualStyle::Fire.into(), 0.05),
        Aura::Poisoned => (VisualStyle::Poison.into(), 0.05),
        Aura::Debuffed => (VisualStyle::Shadow.into(), 0.02),
        Aura::Bleeding => {
            let (style, color) = (VisualStyle::Earth, decode_rgb(0xf01828));
            (EffectStyle { style, color }, 0.0)
        }
    };
    figure.tint = figure.tint.max(look.color.extend(tint));
    let amount = 9.0 * output.time.delta_secs();
    output.effects.emit_trail(chest, radius, look, amount);
}
