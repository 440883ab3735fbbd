//! The [`Figure`] component: keyframed poses for the upper body, a walk cycle for the legs.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::Arc;

use bevy::prelude::*;

use super::pose::{Gesture, Pose, Stance};
use super::rig::{Joint, Part, Rig};
use crate::{arena::scene::geometry::to_rotation, content::BodyPlan};

/// The time from a gesture's release to its peak, and to its end.
const STRIKE_SECONDS: f32 = 0.09;
const RECOVERY_SECONDS: f32 = 0.36;
/// The durations of the death and spawn animations.
const FALL_SECONDS: f32 = 0.3;
const SPAWN_SECONDS: f32 = 0.25;

/// The animation state that persists between frames.
#[derive(Default)]
struct Motion {
    pose: Pose,
    /// In seconds, with an offset per figure so that idle animations are out of phase.
    clock: f32,
    age: f32,
    yaw: f32,
    /// The phase of the walk cycle in radians, and its blend weight from 0 to 1.
    stride: f32,
    pace: f32,
    /// The last released gesture, and the seconds since its release.
    gesture: Option<(Gesture, f32)>,
    /// Decays from 1 to 0 after a hit.
    flinch: f32,
    dead_seconds: f32,
}

/// An animated character.
#[derive(Component)]
#[require(Transform, Visibility)]
pub(in crate::arena::scene) struct Figure {
    pub rig: Arc<Rig>,
    pub position: Vec3,
    /// A direction in the ground plane.
    pub facing: Vec2,
    /// In blocks per second.
    pub velocity: Vec2,
    pub stance: Stance,
    /// The height of the mount's saddle in blocks, or 0 without a mount.
    pub seat_height: f32,
    /// An overlay colour, with its opacity in `w`.
    pub tint: Vec4,
    /// Whether a silhouette is drawn where the figure is occluded. Read when its parts are spawned.
    pub has_silhouette: bool,
    motion: Motion,
    /// The rig for which the child entities were spawned.
    pub(super) spawned_rig: Option<Arc<Rig>>,
}

impl Figure {
    /// Creates a figure whose spawn animation started `age` seconds ago.
    pub fn new(rig: Arc<Rig>, position: Vec3, facing: Vec2, age: f32) -> Self {
        let motion = Motion {
            clock: (position.x * 7.3 + position.z * 3.1).rem_euclid(10.0),
            age,
            yaw: facing.x.atan2(facing.y),
            ..default()
        };
        Self {
            rig,
            position,
            facing,
            velocity: Vec2::ZERO,
            stance: Stance::Ready,
            seat_height: 0.0,
            tint: Vec4::ZERO,
            has_silhouette: false,
            motion,
            spawned_rig: None,
        }
    }

    /// Plays the release phase of `gesture`.
    pub fn release_gesture(&mut self, gesture: Gesture) {
        self.motion.gesture = Some((gesture, 0.0));
    }

    /// Starts the recoil and flash of a hit, at reduced strength if `is_weak`.
    pub fn start_flinch(&mut self, is_weak: bool) {
        // Restarting on every hit would keep a figure white under frequent hits.
        if self.motion.flinch == 0.0 {
            self.motion.flinch = if is_weak { 0.58 } else { 1.0 };
        }
    }

    /// Returns the distance from the ground to the top of the head, in blocks.
    pub fn get_height(&self) -> f32 {
        let hip_height = self.rig.layout.hips.y * self.rig.get_voxel_size();
        self.rig.get_height() + (self.seat_height - hip_height).max(0.0)
    }

    /// Returns the world position at which hit effects appear.
    pub fn get_chest_position(&self) -> Vec3 {
        self.position + Vec3::Y * self.get_height() * 0.55
    }

    /// Returns the tint as `0xaarrggbb`, for the shader's mesh tag.
    pub(super) fn encode_tint(&self, flashes: bool) -> u32 {
        let flinch = if flashes { self.motion.flinch } else { 0.0 };
        let flash = (flinch * 2.0 - 1.0).max(0.0).sqrt();
        let tint = self.tint.lerp(vec4(1.0, 0.95, 0.85, 0.75), flash) * 255.0;
        u32::from_be_bytes(tint.wxyz().to_array().map(|channel| channel as u8))
    }

    pub(super) fn advance_time(&mut self, seconds: f32) {
        let (motion, model) = (&mut self.motion, &self.rig.model);
        let ease = |rate: f32| 1.0 - (-rate * seconds).exp();
        let dead = self.stance == Stance::Dead;
        motion.age += seconds;
        motion.flinch = (motion.flinch - seconds * 5.0).max(0.0);
        motion.clock += if dead { 0.0 } else { seconds };
        motion.dead_seconds += seconds;
        if !dead {
            motion.dead_seconds = 0.0;
        }

        let speed = if dead { 0.0 } else { self.velocity.length() };
        let heading = match self.stance {
            Stance::Dodge(_) if speed > 0.1 => self.velocity,
            _ => self.facing,
        };
        let turn = (heading.x.atan2(heading.y) - motion.yaw + PI).rem_euclid(TAU) - PI;
        motion.yaw += turn * ease(22.0);
        motion.pace += ((speed / 2.5).min(1.0) - motion.pace) * ease(14.0);
        let backwards = self.velocity.dot(self.facing) < -0.3 * speed;
        let cadence = (3.0 + speed * 2.2).min(17.0) / model.scale.sqrt();
        motion.stride += cadence * seconds * if backwards { -1.0 } else { 1.0 };

        let rest = Pose::from_gait(model, motion.stride.sin() * motion.pace);
        let held = rest.with_stance(self.stance, model, motion.clock);
        motion.gesture = motion
            .gesture
            .map(|(gesture, since)| (gesture, since + seconds))
            .filter(|(_, since)| *since < RECOVERY_SECONDS && !dead);
        motion.pose = match motion.gesture {
            Some((gesture, since)) => {
                let [wound, struck] =
                    [false, true].map(|released| rest.with_keyframe(gesture, model, released));
                let recovered =
                    ((since - STRIKE_SECONDS) / (RECOVERY_SECONDS - STRIKE_SECONDS)).max(0.0);
                let pose = wound.lerp(struck, (since / STRIKE_SECONDS).min(1.0));
                pose.lerp(held, recovered * recovered)
            }
            None => motion.pose.lerp(held, ease(24.0)),
        };
    }

    /// Returns the figure's world transform, which also scales voxels to blocks.
    pub(super) fn get_root_transform(&self) -> Transform {
        let (motion, model) = (&self.motion, &self.rig.model);
        let hop = motion.stride.sin().abs() * motion.pace;
        let mut squash = 0.012 * (motion.clock * 2.6).sin() - 0.1 * motion.flinch;
        let mut shift = motion.pose.shift - Vec3::Z * 2.0 * motion.flinch;
        shift.y += match model.body {
            _ if self.stance == Stance::Dead => 0.0,
            _ if self.seat_height > 0.0 => {
                self.seat_height / self.rig.get_voxel_size() - self.rig.layout.hips.y + hop
            }
            BodyPlan::Ghost | BodyPlan::Bird => 2.0 + 1.5 * (motion.clock * 2.4).sin(),
            BodyPlan::Blob => {
                let hop = (motion.stride * 0.5).sin().abs() * motion.pace;
                squash += 0.05 * (motion.clock * 5.0).sin() + 0.3 * hop - 0.15 * motion.pace;
                hop * 7.0
            }
            BodyPlan::Spider | BodyPlan::Post => 0.0,
            _ => hop * 1.4,
        };

        let mut tumble = Quat::IDENTITY;
        if let Stance::Dodge(progress) = self.stance
            && self.seat_height == 0.0
        {
            let waist = self.rig.layout.hips * 1.1;
            tumble = Quat::from_rotation_x(progress * TAU);
            shift += waist - tumble * waist;
        } else if motion.dead_seconds > 0.0 {
            let fallen = (motion.dead_seconds / FALL_SECONDS).min(1.0);
            let is_upright = model.body.is_upright();
            let axis = if is_upright { Vec3::NEG_X } else { Vec3::Z };
            tumble = Quat::from_axis_angle(axis, fallen * fallen * FRAC_PI_2);
            shift += vec3(0.0, 3.5 * fallen + 6.0 * (fallen * PI).sin(), -5.0 * fallen);
        }

        let spun = match motion.gesture {
            Some((Gesture::Whirl, since)) => {
                EaseFunction::QuadraticOut.sample_clamped(since / RECOVERY_SECONDS)
            }
            _ => 0.0,
        };
        let yaw = Quat::from_rotation_y(motion.yaw - spun * TAU);
        let grown = EaseFunction::BackOut
            .sample_clamped(motion.age / SPAWN_SECONDS)
            .max(0.01);
        let voxel = self.rig.get_voxel_size() * grown;
        Transform {
            translation: self.position + yaw * shift * voxel,
            rotation: yaw * tumble,
            scale: vec3(1.0 - squash * 0.6, 1.0 + squash, 1.0 - squash * 0.6) * voxel,
        }
    }

    /// Returns the torso's transform relative to the root.
    pub(super) fn get_torso_transform(&self) -> Transform {
        let motion = &self.motion;
        let is_upright = self.rig.model.body.is_upright();
        let lean = if is_upright { 7.0 * motion.pace } else { 0.0 };
        let angles = motion.pose.torso + Vec3::X * (lean - 24.0 * motion.flinch);
        Transform::from_translation(self.rig.layout.hips).with_rotation(to_rotation(angles))
    }

    /// Returns the transform of `part` relative to the root.
    pub(super) fn get_part_transform(&self, part: &Part, torso: &Transform) -> Transform {
        let (motion, body) = (&self.motion, self.rig.model.body);
        let (pose, clock, pace) = (&motion.pose, motion.clock, motion.pace);
        let at =
            |angles| Transform::from_translation(part.pivot).with_rotation(to_rotation(angles));
        let (side, index) = (part.side, usize::from(part.side < 0.0));
        let local = match part.joint {
            Joint::Torso => return *torso,
            Joint::Leg(phase) => {
                let Vec2 { x: step, y: lift } = Vec2::from(motion.stride.sin_cos()) * phase * pace;
                return at(match body {
                    _ if self.seat_height > 0.0 => vec3(-35.0, 0.0, side * 38.0),
                    BodyPlan::Spider => vec3(0.0, -step * 20.0, lift.max(0.0) * 16.0) * side,
                    _ => Vec3::X * step * 44.0,
                });
            }
            Joint::Head => at(pose.head),
            Joint::Arm => at(pose.arms[index]),
            Joint::Hand => {
                let arm = to_rotation(pose.arms[index]) * Vec3::NEG_Y * self.rig.layout.arm_length;
                at(pose.hands[index]).with_translation(part.pivot + arm)
            }
            Joint::Tail if body.is_upright() => {
                let flutter = (clock * 2.0).sin() * 3.0 + (clock * 13.0).sin() * 6.0 * pace;
                at(Vec3::X * (12.0 + 32.0 * pace + flutter))
            }
            Joint::Tail => at(Vec3::Y * (clock * 4.0).sin() * (9.0 + 9.0 * pace)),
            Joint::Wing if body.is_upright() => {
                let yaw = 8.0 + 12.0 * pace + 10.0 * (clock * 3.0).sin();
                at(vec3(4.0, side * yaw, side * 10.0))
            }
            Joint::Wing => {
                let rate = if body == BodyPlan::Bird { 13.0 } else { 3.2 };
                let flap = Quat::from_rotation_z(side * (0.36 + 0.28 * (clock * rate).sin()));
                at(Vec3::ZERO).with_rotation(flap * Quat::from_rotation_x(FRAC_PI_2))
            }
        };
        *torso * local
    }
}
