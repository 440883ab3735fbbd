//! Effects and sounds for the encounter's messages.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::context::{SceneOutput, ShownFight};
use super::fighters::{FighterView, FighterViews};
use super::hazards::to_area;
use crate::arena::scene::effects::{Area, EffectStyle};
use crate::arena::scene::figure::{Figure, Grip};
use crate::arena::scene::geometry::{decode_rgb, to_linear};
use crate::arena::{scene::to_world, sound::Sound};
use crate::combat::{Cause, Died, HitResolved, LevelUp, Outcome};
use crate::content::{Cue, Shape, VisualStyle};
use crate::encounter::{
    Announcement, AnnouncementKind, CastStarted, EncounterState, Fighter, FighterIndex, HERO_TEAM,
    Pose, StrikeLanded, Verdict,
};

/// The distance in blocks from an attacker's edge beyond which a strike is drawn as a ray.
const MELEE_REACH: f32 = 3.2;
/// The area in square blocks below which a slash is drawn as an arc only.
const SMALL_SLASH_AREA: f32 = 22.0;

/// Looks up the fighter, figure and view of a combatant in the displayed encounter.
#[derive(SystemParam)]
pub(super) struct FighterLookup<'w, 's> {
    views: ResMut<'w, FighterViews>,
    indices: Query<'w, 's, &'static FighterIndex>,
    figures: Query<'w, 's, &'static mut Figure>,
}

impl FighterLookup<'_, '_> {
    fn find_fighter<'a>(
        &mut self,
        entity: Entity,
        encounter: &'a EncounterState,
    ) -> Option<(&'a Fighter, Mut<'_, Figure>, &mut FighterView)> {
        let index = self.indices.get(entity).ok()?.0;
        let view = self.views.0.get_mut(index)?.as_mut();
        let view = view.filter(|view| view.fighter == entity)?;
        let figure = self.figures.get_mut(view.body).ok()?;
        Some((encounter.fighters().get(index)?, figure, view))
    }
}

/// Returns whether `landed` is a repeated pulse of a zone that is already drawn.
fn is_pulse(landed: &StrikeLanded, encounter: &EncounterState) -> bool {
    encounter.iter_zones().any(|zone| {
        let strike = encounter.scenario().get_strike(zone.source);
        strike.is_some_and(|strike| {
            strike.shape == landed.shape && encounter.now() - zone.lands >= strike.pulse * 0.9
        })
    })
}

pub(super) fn show_strikes(
    fight: ShownFight,
    mut output: SceneOutput,
    mut lookup: FighterLookup,
    mut strikes: MessageReader<StrikeLanded>,
) {
    let Some(encounter) = fight.get() else {
        return strikes.clear();
    };
    for landed in strikes.read() {
        let look = EffectStyle::from(&landed.look);
        let [from, at] = [landed.from, landed.at.origin].map(|point| to_world(point.as_vec2()));
        let user = lookup.find_fighter(landed.user, encounter);
        let (height, sign) = user.as_ref().map_or((1.0, -1.0), |(_, figure, view)| {
            (
                figure.get_chest_position().y,
                if view.backhand { 1.0 } else { -1.0 },
            )
        });

        if let Some(area) = to_area(landed.shape, landed.at) {
            if is_pulse(landed, encounter) || !output.camera.is_near_view(at, area.far) {
                continue;
            }
            let (size, is_slash) = (area.compute_area(), look.style == VisualStyle::Slash);
            match landed.shape {
                Shape::Cone { .. } if is_slash && size < SMALL_SLASH_AREA => {
                    output.effects.emit_swing(area, height, sign, look.color);
                }
                Shape::Line { .. } if is_slash && area.far < 5.0 => {
                    let (base, tip) = (at.with_y(height), area.get_axis_point(area.far, height));
                    output.effects.emit_thrust(base, tip, look.color);
                }
                _ => {
                    output.effects.emit_strike(area, look);
                    output.play_sound(Sound::Impact(look.style), at, 0.75);
                    let weight = if look.is_heavy() { 1.0 } else { 0.5 };
                    output.shake_camera(at, (size.sqrt() * 0.1).min(0.65) * weight);
                }
            }
            continue;
        }
        let distance = from.distance(at);
        if !output.camera.is_near_view(at, distance) {
            continue;
        }
        let effects = &mut output.effects;
        let Some((fighter, figure, view)) = user.filter(|_| landed.shape == Shape::Target) else {
            match landed.shape {
                Shape::Projectile(_) => effects.emit_burst(at + Vec3::Y, look),
                _ => effects.emit_link(from + Vec3::Y, at + Vec3::Y, look),
            }
            continue;
        };

        let blueprint = encounter.get_blueprint(fighter);
        let grip = Grip::from_model(&figure.rig.model);
        let mut abilities = blueprint.moves.iter().map(|known| &known.ability);
        if blueprint.actor.pet.is_some()
            && abilities.any(|ability| ability.cue == Cue::Alongside && ability.look == landed.look)
        {
            view.pet_attack = Some((at, fight.sample.now));
        } else if distance > fighter.radius as f32 + MELEE_REACH
            || matches!(grip, Grip::Draw | Grip::Aim | Grip::Conjure)
        {
            effects.emit_link(from.with_y(height), at + Vec3::Y, look);
        } else {
            let direction = landed.at.direction.as_vec2();
            if grip == Grip::Thrust {
                let tip = at.with_y(height) + to_world(direction);
                effects.emit_thrust(from.with_y(height), tip, look.color);
            } else {
                let spread = if grip == Grip::Swing { 1.15 } else { 0.6 };
                let arc = Area::from_cone(from.xz(), direction, distance.max(1.2) + 0.3, spread);
                effects.emit_swing(arc, height, sign, look.color);
            }
            if !look.is_physical() {
                effects.emit_burst(at + Vec3::Y, look);
            }
        }
    }
}

pub(super) fn show_hits(
    fight: ShownFight,
    mut output: SceneOutput,
    mut lookup: FighterLookup,
    mut hits: MessageReader<HitResolved>,
) {
    let Some(encounter) = fight.get() else {
        return hits.clear();
    };
    let hero = encounter.get_hero().map(|hero| hero.entity);
    for hit in hits.read().filter(|hit| hit.cause != Cause::Status) {
        let attacker = lookup.find_fighter(hit.attacker, encounter);
        let source = attacker.map(|(_, figure, _)| figure.position);
        let Some((fighter, mut figure, _)) = lookup.find_fighter(hit.target, encounter) else {
            continue;
        };
        let away = source.map_or(Vec2::ZERO, |source| {
            (figure.position - source).xz().normalize_or_zero()
        });
        let at = figure.get_chest_position() - to_world(away) * fighter.radius as f32 * 0.7;
        if !output.camera.is_near_view(at, 0.0) {
            continue;
        }
        let (hurts_hero, by_hero) = (hero == Some(hit.target), hero == Some(hit.attacker));
        let is_blocking = fighter.get_pose(encounter.now()) == Pose::Blocking;
        let volume = if hurts_hero || by_hero { 1.0 } else { 0.4 };
        let (sound, rgb, force) = match hit.outcome {
            Outcome::Missed | Outcome::Throttled => continue,
            Outcome::Blocked | Outcome::Parried | Outcome::Negated | Outcome::Saved => {
                (Sound::Block, 0xa8d8ff, 1.3)
            }
            _ if hit.flags.partly_blocked || is_blocking => (Sound::Block, 0xa8d8ff, 1.1),
            _ if hit.damage.shield > hit.damage.health => (Sound::Shielded, 0xffd870, 0.8),
            _ if hurts_hero => (Sound::Hurt, 0xff4030, 1.2),
            _ if hit.quality.excellent => (Sound::Critical, 0x70ffb0, 1.8),
            _ if hit.quality.critical || hit.quality.double => (Sound::Critical, 0xffc040, 1.6),
            Outcome::Landed => (Sound::Hit, 0xffb870, 1.0),
        };
        let color = decode_rgb(rgb);
        let direction = if sound == Sound::Block { -away } else { away };
        output.effects.emit_sparks(at, direction, color, force);
        output.play_sound(sound, at, volume);
        match sound {
            Sound::Block => continue,
            Sound::Shielded => {
                let (chest, radius) = (figure.get_chest_position(), figure.get_height() * 0.66);
                output.effects.emit_shield(chest, radius, color);
            }
            Sound::Hurt => output.shake_camera(at, if hit.flags.capped { 0.9 } else { 0.55 }),
            Sound::Critical if by_hero => output.shake_camera(at, 0.42),
            _ => {}
        }
        figure.start_flinch(encounter.get_blueprint(fighter).actor.boss);
    }
}

/// Shows buffs and heals, and plays the warning sound of a slow enemy strike.
pub(super) fn show_casts(
    fight: ShownFight,
    mut output: SceneOutput,
    mut lookup: FighterLookup,
    mut casts: MessageReader<CastStarted>,
) {
    let Some(encounter) = fight.get() else {
        return casts.clear();
    };
    for cast in casts.read() {
        let (Some(ability), Some((fighter, figure, _))) = (
            encounter.scenario().get_ability(cast.source),
            lookup.find_fighter(cast.user, encounter),
        ) else {
            continue;
        };
        let (feet, radius) = (figure.position, fighter.radius as f32);
        match ability.strikes.first() {
            None => {
                let color = to_linear(ability.look.resolve_color());
                output.effects.emit_halo(feet, radius, color, 1.2);
                output.play_sound(Sound::Buff, feet, 0.8);
            }
            Some(strike) if fighter.team != HERO_TEAM && strike.delay >= 0.8 => {
                output.play_sound(Sound::Warning, feet, 0.8)
            }
            Some(_) => {}
        }
    }
}

/// Shows deaths, level-ups, phase changes and the end of the fight.
pub(super) fn show_milestones(
    fight: ShownFight,
    mut output: SceneOutput,
    mut lookup: FighterLookup,
    mut deaths: MessageReader<Died>,
    mut level_ups: MessageReader<LevelUp>,
    mut announcements: MessageReader<Announcement>,
    mut verdict: Local<Option<Verdict>>,
) {
    let Some(encounter) = fight.get() else {
        return;
    };
    let phases = announcements.read().filter_map(|event| match event.kind {
        AnnouncementKind::Phase(boss) => Some(boss),
        _ => None,
    });
    for entity in deaths.read().map(|death| death.entity).chain(phases) {
        let Some((fighter, figure, _)) = lookup.find_fighter(entity, encounter) else {
            continue;
        };
        let (feet, radius) = (figure.position, fighter.radius as f32);
        if encounter.get_blueprint(fighter).actor.boss {
            let color = to_linear(figure.rig.model.palette.glow);
            output.effects.emit_halo(feet, radius, color, 4.0);
            output.play_sound(Sound::Roar, feet, 1.0);
            output.shake_camera(feet, 1.0);
        } else if !fighter.is_alive() {
            output.play_sound(Sound::Death, feet, 0.7);
        }
    }
    for level_up in level_ups.read() {
        if let Some((fighter, figure, _)) = lookup.find_fighter(level_up.entity, encounter) {
            let (feet, radius) = (figure.position, fighter.radius as f32);
            let color = decode_rgb(0xffd040);
            output.effects.emit_halo(feet, radius, color, 2.2);
            output.play_sound(Sound::LevelUp, feet, 1.0);
        }
    }
    let latest = encounter.ending().map(|ending| ending.verdict);
    if std::mem::replace(&mut *verdict, latest).is_none() && latest.is_some() {
        let sound = match latest {
            Some(Verdict::Victory) => Sound::Victory,
            _ => Sound::Defeat,
        };
        let focus = output.camera.focus;
        output.play_sound(sound, focus, 1.0);
    }
}
