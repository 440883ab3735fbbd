//! One [`Figure`] for each fighter, mount and pet.

use bevy::prelude::*;

use super::context::{SceneOutput, ShownFight};
use crate::arena::scene::effects::{EffectStyle, to_glow};
use crate::arena::scene::figure::{Figure, Gesture, RigCache, Stance};
use crate::arena::scene::geometry::{decode_rgb, to_linear};
use crate::arena::scene::{NAMEPLATE_HEIGHT, to_world};
use crate::content::{Ability, Actor, Held, Model, Shape, VisualStyle};
use crate::encounter::{BlueprintId, EncounterState, HERO_TEAM, Pose, Verdict};
use crate::{arena::sound::Sound, combat::RaisedShield};
use crate::{numbers::NumberAnchor, rules::elite::WeaponFamily};

/// The time from a death until the figure is despawned. The hero's figure is never despawned.
const CORPSE_SECONDS: f64 = 0.7;
/// The time that a pet takes to reach its target and return.
const PET_ATTACK_SECONDS: f64 = 0.6;
/// The number of heights along a body that are tried for its [`NumberAnchor`].
const ANCHOR_STEP_COUNT: u8 = 16;

/// The entities that display each fighter, indexed by `FighterIndex`.
#[derive(Resource, Default)]
pub(super) struct FighterViews(pub Vec<Option<FighterView>>);

/// The figures and display state of one fighter.
pub(super) struct FighterView {
    pub fighter: Entity,
    appearance: Appearance,
    pub body: Entity,
    mount: Option<Entity>,
    pet: Option<Entity>,
    /// The position and time of the pet's last attack.
    pub pet_attack: Option<(Vec3, f64)>,
    /// The landing time of the last action whose release animation was played.
    released: f64,
    /// Whether the last attack was a backhand. Attacks alternate.
    pub backhand: bool,
    was_dodging: bool,
}

/// The inputs that determine a fighter's rigs within one scenario.
#[derive(Clone, Copy, PartialEq)]
struct Appearance {
    blueprint: BlueprintId,
    weapon: usize,
    shield: bool,
}

impl FighterView {
    fn despawn_figures(self, commands: &mut Commands) {
        let figures = [Some(self.body), self.mount, self.pet];
        for figure in figures.into_iter().flatten() {
            commands.entity(figure).despawn();
        }
    }
}

impl Appearance {
    /// Returns the model of `actor` with the equipped weapon and shield.
    fn create_model(self, actor: &Actor) -> Model {
        let mut model = actor.model.clone();
        let Some(adventurer) = &actor.adventurer else {
            return model;
        };
        if let Some(weapon) = adventurer.weapons.get(self.weapon) {
            model.main_hand = match weapon.item.family {
                WeaponFamily::Sword => Some(Held::Sword),
                WeaponFamily::Axe => Some(Held::Axe),
                WeaponFamily::Bow => Some(Held::Bow),
                WeaponFamily::Crossbow => Some(Held::Crossbow),
                WeaponFamily::Trident => Some(Held::Trident),
                WeaponFamily::Hoe => Some(Held::Hoe),
                WeaponFamily::Mace => Some(Held::Mace),
                WeaponFamily::Spear => Some(Held::Spear),
                WeaponFamily::Staff => Some(Held::Staff),
                WeaponFamily::Wand => Some(Held::Wand),
                WeaponFamily::Fist => None,
            };
        }
        model.off_hand = if self.shield {
            Some(Held::Shield)
        } else {
            model.off_hand.filter(|held| *held != Held::Shield)
        };
        model
    }
}

/// Spawns, updates and despawns figures to match the encounter's fighters.
pub(super) fn sync_figures(
    mut commands: Commands,
    fight: ShownFight,
    mut output: SceneOutput,
    mut views: ResMut<FighterViews>,
    mut rigs: ResMut<RigCache>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut figures: Query<&mut Figure>,
    shields: Query<&RaisedShield>,
) {
    let fighters = fight.get().map_or(&[][..], EncounterState::fighters);
    let kept = fighters.len().min(views.0.len());
    for view in views.0.drain(kept..).flatten() {
        view.despawn_figures(&mut commands);
    }
    views.0.resize_with(fighters.len(), || None);
    let Some(encounter) = fight.get() else {
        return;
    };

    for (index, (entry, fighter)) in views.0.iter_mut().zip(fighters).enumerate() {
        let dead_seconds = fighter.died_at.map_or(0.0, |time| encounter.now() - time);
        let is_expired = index > 0 && dead_seconds > CORPSE_SECONDS;
        if let Some(view) = entry.take_if(|view| is_expired || view.fighter != fighter.entity) {
            if let Ok(figure) = figures.get(view.body)
                && is_expired
                && view.fighter == fighter.entity
            {
                let palette = &figure.rig.model.palette;
                let colors = [palette.skin, palette.skin, palette.cloth, palette.legs];
                let (feet, height) = (figure.position, figure.get_height());
                output
                    .effects
                    .emit_debris(feet, height, &colors.map(to_linear));
            }
            view.despawn_figures(&mut commands);
        }
        let shield = shields.get(fighter.entity);
        let appearance = Appearance {
            blueprint: fighter.blueprint,
            weapon: fighter.weapon,
            shield: shield.is_ok_and(|shield| shield.durability > 0),
        };
        let is_current = entry.as_ref().is_some_and(|view| {
            (view.appearance == appearance && !fight.sample.reloaded) || !fighter.is_alive()
        });
        if is_expired || is_current {
            continue;
        }

        let actor = &encounter.get_blueprint(fighter).actor;
        let feet = to_world(fighter.position.as_vec2());
        let age = (encounter.now() - fighter.arrived_at) as f32;
        let mut sync_figure = |old: Option<Entity>, model: Option<&Model>| {
            let rig = model.map(|model| rigs.get_or_create(model, &mut meshes));
            match (old.and_then(|old| figures.get_mut(old).ok()), rig) {
                (Some(mut figure), Some(rig)) => {
                    figure.rig = rig;
                    old
                }
                (None, Some(rig)) => {
                    let figure = Figure::new(rig, feet, fighter.facing.as_vec2(), age);
                    Some(commands.spawn(figure).id())
                }
                (_, None) => {
                    commands.entity(old?).despawn();
                    None
                }
            }
        };
        let old = entry.take();
        let mount = sync_figure(old.as_ref().and_then(|old| old.mount), actor.mount.as_ref());
        let pet = sync_figure(old.as_ref().and_then(|old| old.pet), actor.pet.as_ref());
        let model = appearance.create_model(actor);
        let body = sync_figure(old.as_ref().map(|old| old.body), Some(&model));
        if old.is_none() {
            let components = (Transform::from_translation(feet), NumberAnchor::default());
            commands.entity(fighter.entity).try_insert(components);
            if age < 0.3 && output.camera.is_near_view(feet, 0.0) {
                let (radius, color) = (fighter.radius as f32, to_linear(actor.model.palette.glow));
                output.effects.emit_halo(feet, radius, color * 0.6, 0.8);
            }
        }
        *entry = body.map(|body| FighterView {
            fighter: fighter.entity,
            appearance,
            body,
            mount,
            pet,
            pet_attack: None,
            released: old.map_or(fight.sample.now - 0.2, |old| old.released),
            backhand: true,
            was_dodging: false,
        });
    }
}

/// Returns the animation for `ability`.
fn select_gesture(ability: &Ability, backhand: bool) -> Gesture {
    let look = EffectStyle::from(&ability.look);
    match ability.strikes.first().map(|strike| strike.shape) {
        None => Gesture::Cast,
        Some(Shape::Circle(_) | Shape::Square(_) | Shape::Ring { .. }) if !look.is_physical() => {
            Gesture::Cast
        }
        Some(Shape::Circle(_)) if look.style == VisualStyle::Slash => Gesture::Whirl,
        _ if backhand => Gesture::Backhand,
        _ => Gesture::Attack,
    }
}

/// Moves and poses each figure, and updates each combatant's `Transform` and [`NumberAnchor`].
pub(super) fn pose_figures(
    fight: ShownFight,
    mut output: SceneOutput,
    mut views: ResMut<FighterViews>,
    mut figures: Query<&mut Figure>,
    mut combatants: Query<(&mut Transform, &mut NumberAnchor)>,
) {
    let Some(encounter) = fight.get() else {
        return;
    };
    let (now, seconds) = (fight.sample.now, output.time.delta_secs());
    let won = encounter
        .ending()
        .is_some_and(|ending| ending.verdict == Verdict::Victory && now > ending.seconds + 0.6);
    for (index, (view, fighter)) in views.0.iter_mut().zip(encounter.fighters()).enumerate() {
        let Some(view) = view else { continue };
        let Ok(mut body) = figures.get_mut(view.body) else {
            continue;
        };
        let moves = &encounter.get_blueprint(fighter).moves;
        let get_ability = |id: usize| Some(&moves.get(id)?.ability);
        let feet = to_world(fight.interpolate_position(fighter.previous, fighter.position));
        let velocity = ((fighter.position - fighter.previous) / encounter.tick_seconds()).as_vec2();
        (body.position, body.velocity, body.facing) = (feet, velocity, fighter.facing.as_vec2());
        (body.tint, body.has_silhouette) = (Vec4::ZERO, index == 0);

        if let Some(action) = fighter.action
            && action.lands > view.released
            && action.lands <= encounter.now()
            && let Some(ability) = get_ability(action.ability)
        {
            (view.released, view.backhand) = (action.lands, !view.backhand);
            body.release_gesture(select_gesture(ability, view.backhand));
            if ability.look.style == VisualStyle::Bullet {
                let muzzle = body.get_chest_position() + to_world(body.facing) * 1.3;
                let color = to_linear(ability.look.resolve_color());
                output.effects.emit_sparks(muzzle, body.facing, color, 0.7);
            }
            if !ability.strikes.is_empty() {
                let volume = if index == 0 { 0.9 } else { 0.5 };
                output.play_sound(Sound::Release(ability.look.style), feet, volume);
            }
        }
        let pose = fighter.get_pose(now);
        body.stance = match pose {
            Pose::Dead { .. } => Stance::Dead,
            _ if won && fighter.team == HERO_TEAM => Stance::Cheer,
            Pose::Blocking => Stance::Guard,
            Pose::Dodging { progress, .. } => {
                output.effects.emit_dust(feet, 40.0 * seconds);
                if !view.was_dodging {
                    output.play_sound(Sound::Dodge, feet, 0.8);
                }
                Stance::Dodge(progress as f32)
            }
            Pose::WindingUp { ability, progress } if let Some(ability) = get_ability(ability) => {
                let (look, progress) = (EffectStyle::from(&ability.look), progress as f32);
                let mut shapes = ability.strikes.iter().map(|strike| strike.shape);
                if !look.is_physical() {
                    let hands = body.get_chest_position() + Vec3::Y * body.get_height() * 0.5;
                    let rgba = to_glow(look.color, 0.6 * progress);
                    output.canvas.draw_halo(hands, 0.5 + progress, rgba);
                    output.effects.emit_trail(hands, 0.4, look, 18.0 * seconds);
                } else if fighter.team != HERO_TEAM && shapes.any(|shape| shape == Shape::Target) {
                    // A single-target strike has no floor telegraph, so tint the attacker instead.
                    body.tint = decode_rgb(0xff5030).extend(0.18 * progress * progress);
                }
                Stance::WindUp(select_gesture(ability, !view.backhand), progress)
            }
            Pose::Free | Pose::WindingUp { .. } | Pose::Recovering { .. } => Stance::Ready,
        };
        view.was_dodging = matches!(pose, Pose::Dodging { .. });

        if let Ok((mut transform, mut anchor)) = combatants.get_mut(fighter.entity) {
            transform.set_if_neq(Transform::from_translation(feet));
            // If the body extends above the view, anchor the numbers on its visible part.
            let full_height = body.get_height() + NAMEPLATE_HEIGHT;
            let height = (1..=ANCHOR_STEP_COUNT)
                .rev()
                .map(|step| full_height * f32::from(step) / f32::from(ANCHOR_STEP_COUNT))
                .find(|&height| output.camera.contains(feet + Vec3::Y * height));
            anchor.set_if_neq(NumberAnchor {
                hurt_color: (index == 0).then_some(Color::srgb(1.0, 0.3, 0.26)),
                ..NumberAnchor::above(height.unwrap_or(full_height))
            });
        }
        move_companions(view, fighter.is_alive(), now, seconds, &mut figures);
    }
}

/// Keeps a mount under its rider, and moves a pet to its owner or its target.
fn move_companions(
    view: &FighterView,
    is_alive: bool,
    now: f64,
    seconds: f32,
    figures: &mut Query<&mut Figure>,
) {
    let Ok(body) = figures.get(view.body) else {
        return;
    };
    let (feet, facing, velocity) = (body.position, body.facing, body.velocity);
    let mut seat = 0.0;
    if let Some(mut mount) = view.mount.and_then(|mount| figures.get_mut(mount).ok()) {
        (mount.position, mount.facing, mount.velocity) = (feet, facing, velocity);
        mount.stance = if is_alive {
            Stance::Ready
        } else {
            Stance::Dead
        };
        seat = mount.rig.get_seat_height();
    }
    if let Some(mut pet) = view.pet.and_then(|pet| figures.get_mut(pet).ok()) {
        let (goal, rate) = match view.pet_attack {
            Some((target, since)) if now - since < PET_ATTACK_SECONDS / 2.0 => (target, 14.0),
            _ => (feet + to_world(facing.perp() * 1.2 - facing * 0.5), 5.0),
        };
        pet.velocity = (goal - pet.position).xz() * rate;
        let is_moving = pet.velocity.length() > 2.0;
        pet.facing = if is_moving { pet.velocity } else { facing };
        pet.position.smooth_nudge(&goal, rate, seconds);
    }
    if let Ok(mut body) = figures.get_mut(view.body) {
        body.seat_height = if is_alive { seat } else { 0.0 };
    }
}
