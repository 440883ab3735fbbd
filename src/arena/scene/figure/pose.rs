//! Keyframe poses. Angles are pitch, yaw and roll in degrees; a negative pitch lifts an arm
//! forward.

use bevy::prelude::*;

use crate::content::{BodyPlan, Held, Model};

/// An animation with a wind-up and a release.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::arena::scene) enum Gesture {
    /// The attack animation of the weapon's [`Grip`].
    Attack,
    /// An attack from the opposite side.
    Backhand,
    /// A full turn with the arms out.
    Whirl,
    /// Both arms raised, then thrown forward.
    Cast,
}

/// The animation state of a figure. Each number is a progress from 0 to 1.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::arena::scene) enum Stance {
    Ready,
    WindUp(Gesture, f32),
    Guard,
    Dodge(f32),
    Stunned,
    Cheer,
    Dead,
}

/// The pose of the upper body. Arrays hold the left side, then the right.
#[derive(Clone, Copy, Default)]
pub(super) struct Pose {
    /// The root offset, in voxels.
    pub shift: Vec3,
    pub torso: Vec3,
    pub head: Vec3,
    pub arms: [Vec3; 2],
    /// The rotations of the held items, relative to the torso. At zero, an item points up.
    pub hands: [Vec3; 2],
}

/// The animation set of a weapon.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::arena::scene) enum Grip {
    Swing,
    Thrust,
    Punch,
    Draw,
    Aim,
    Conjure,
    /// For bodies without arms.
    Bite,
}

impl Grip {
    pub fn from_model(model: &Model) -> Self {
        if model.body.has_arms() {
            Self::from_held(model.main_hand)
        } else {
            Self::Bite
        }
    }

    fn from_held(held: Option<Held>) -> Self {
        match held {
            Some(Held::Sword | Held::Axe | Held::Hoe | Held::Mace | Held::Scepter) => Self::Swing,
            Some(Held::Spear | Held::Trident | Held::Lance) => Self::Thrust,
            Some(Held::Bow) => Self::Draw,
            Some(Held::Crossbow | Held::Gun) => Self::Aim,
            Some(Held::Staff | Held::Wand | Held::Book | Held::Shield) => Self::Conjure,
            Some(Held::Claws) | None => Self::Punch,
        }
    }
}

impl Pose {
    pub fn lerp(self, to: Self, fraction: f32) -> Self {
        let pair =
            |from: [Vec3; 2], to: [Vec3; 2]| [0, 1].map(|side| from[side].lerp(to[side], fraction));
        Self {
            shift: self.shift.lerp(to.shift, fraction),
            torso: self.torso.lerp(to.torso, fraction),
            head: self.head.lerp(to.head, fraction),
            arms: pair(self.arms, to.arms),
            hands: pair(self.hands, to.hands),
        }
    }

    /// Creates the standing or walking pose; `step` runs from -1 to 1 with the left leg.
    pub fn from_gait(model: &Model, step: f32) -> Self {
        let mut pose = Self {
            torso: vec3(model.hunch, step * 7.0, 0.0),
            // The camera is overhead, so a raised chin shows more of the face.
            head: vec3(-model.hunch - 10.0, step * -6.0, 0.0),
            ..default()
        };
        for (index, side, held) in [(0, 1.0, model.off_hand), (1, -1.0, model.main_hand)] {
            let is_busy = held.is_some() || model.reach > 0.0;
            let swing = step * side * if is_busy { -14.0 } else { -45.0 };
            let lift = held.map_or(model.reach, |_| model.reach.max(36.0));
            pose.arms[index] = vec3(swing - lift - model.hunch, 0.0, side * 10.0);
            // Tilt the weapon outwards, or it would point at the camera and be foreshortened.
            let grip = Grip::from_held(held);
            let (pitch, tilt) = match grip {
                Grip::Punch | Grip::Aim => (110.0, 8.0),
                Grip::Swing => (32.0, 34.0),
                Grip::Thrust => (14.0, 18.0),
                Grip::Draw | Grip::Conjure | Grip::Bite => (10.0, 18.0),
            };
            let twist = if grip == Grip::Draw { side * 50.0 } else { 0.0 };
            pose.hands[index] = vec3(pitch + swing * 0.5, twist, -side * tilt);
        }
        if model.off_hand == Some(Held::Shield) {
            pose.hands[0] = vec3(-12.0, 42.0, 0.0);
        }
        pose
    }

    /// Returns this pose with `stance` applied.
    pub fn with_stance(self, stance: Stance, model: &Model, clock: f32) -> Self {
        let mut pose = self;
        match stance {
            Stance::Ready => {}
            Stance::WindUp(gesture, progress) => {
                pose = self.lerp(
                    self.with_keyframe(gesture, model, false),
                    (progress * 2.0).min(1.0),
                );
                pose.shift.x += (clock * 55.0).sin() * 0.35 * progress;
            }
            Stance::Guard => {
                pose.shift.y = -1.2;
                pose.torso += vec3(10.0, -18.0, 0.0);
                pose.arms[0] = vec3(-85.0, -25.0, 0.0);
                pose.hands[0] = vec3(-14.0, 18.0, 0.0);
                if model.off_hand != Some(Held::Shield) {
                    pose.arms[1] = vec3(-90.0, 30.0, 0.0);
                    pose.hands[1] = vec3(0.0, 18.0, -70.0);
                }
            }
            Stance::Dodge(_) => {
                pose.torso.x = 40.0;
                pose.head.x = 25.0;
                pose.arms = [vec3(-70.0, -20.0, 0.0), vec3(-70.0, 20.0, 0.0)];
            }
            Stance::Stunned => {
                let (sin, cos) = (clock * 6.0).sin_cos();
                pose.torso += vec3(10.0 + 7.0 * cos, 0.0, 9.0 * sin);
                pose.head = vec3(18.0, 0.0, 14.0 * sin);
                pose.arms = [Vec3::ZERO; 2];
            }
            Stance::Cheer => {
                pose.shift.y = (clock * 6.0).sin().max(0.0) * 4.0;
                pose.head.x = -25.0;
                pose.arms[1] = vec3(-170.0, 0.0, -18.0);
                pose.hands[1] = vec3(0.0, 0.0, 10.0);
            }
            Stance::Dead => {
                pose.torso = Vec3::ZERO;
                pose.arms = [vec3(0.0, 0.0, 70.0), vec3(0.0, 0.0, -100.0)];
                pose.hands = [vec3(0.0, 0.0, -50.0), vec3(0.0, 0.0, 40.0)];
            }
        }
        pose
    }

    /// Returns this pose at the peak of the wind-up of `gesture`, or at its end if `released`.
    pub fn with_keyframe(self, gesture: Gesture, model: &Model, released: bool) -> Self {
        let mut pose = self;
        let choose =
            |before: [f32; 3], after: [f32; 3]| Vec3::from(if released { after } else { before });
        pose.shift = choose([0.0, 0.0, -1.5], [0.0, -0.6, 4.0]);
        match (gesture, Grip::from_model(model)) {
            // A blob has only a head, so pitching the torso would tip it over.
            _ if model.body == BodyPlan::Blob => pose.shift.y = 1.0,
            (_, Grip::Bite) => {
                pose.shift = choose([0.0, 1.0, -3.0], [0.0, 0.0, 7.0]);
                pose.torso += choose([-18.0, 0.0, 0.0], [10.0, 0.0, 0.0]);
                pose.head += choose([-20.0, 0.0, 0.0], [16.0, 0.0, 0.0]);
            }
            (Gesture::Whirl, _) => {
                pose.shift = choose([0.0, -1.5, 0.0], [0.0, 1.5, 0.0]);
                pose.torso += choose([10.0, 50.0, 0.0], [0.0, -20.0, 0.0]);
                pose.arms[0] = vec3(0.0, 0.0, 75.0);
                pose.arms[1] = choose([-90.0, 50.0, 0.0], [0.0, 0.0, -85.0]);
                pose.hands[1] = choose([80.0, 80.0, 0.0], [88.0, -90.0, 0.0]);
            }
            (Gesture::Cast, _) => {
                pose.shift = choose([0.0, 1.5, -1.0], [0.0, -1.2, 2.0]);
                pose.torso += choose([-14.0, 0.0, 0.0], [22.0, 0.0, 0.0]);
                pose.arms[0] = choose([-160.0, 0.0, 28.0], [-85.0, 10.0, 0.0]);
                pose.arms[1] = choose([-160.0, 0.0, -28.0], [-85.0, -10.0, 0.0]);
                pose.hands[1] = choose([-20.0, 0.0, 0.0], [70.0, 0.0, 0.0]);
            }
            (Gesture::Attack, Grip::Swing) => {
                pose.torso += choose([-8.0, -45.0, 0.0], [14.0, 42.0, 0.0]);
                pose.arms[1] = choose([-135.0, -55.0, 0.0], [-72.0, 35.0, 0.0]);
                pose.hands[1] = choose([30.0, -115.0, 0.0], [88.0, 50.0, 0.0]);
            }
            (Gesture::Backhand, Grip::Swing) => {
                pose.torso += choose([0.0, 40.0, 0.0], [12.0, -42.0, 0.0]);
                pose.arms[1] = choose([-100.0, 55.0, 0.0], [-85.0, -50.0, 0.0]);
                pose.hands[1] = choose([65.0, 80.0, 0.0], [80.0, -60.0, 0.0]);
            }
            (Gesture::Backhand, Grip::Punch) => {
                pose.torso += choose([-8.0, 35.0, 0.0], [16.0, -35.0, 0.0]);
                pose.arms[0] = choose([-140.0, 30.0, 0.0], [-95.0, 20.0, 0.0]);
                pose.hands[0] = choose([30.0, 0.0, 0.0], [78.0, 30.0, 0.0]);
            }
            (_, Grip::Punch) => {
                pose.torso += choose([-12.0, -30.0, 0.0], [16.0, 35.0, 0.0]);
                pose.arms[1] = choose([-165.0, -25.0, 0.0], [-95.0, -20.0, 0.0]);
                pose.hands[1] = choose([30.0, 0.0, 0.0], [78.0, -30.0, 0.0]);
            }
            (_, Grip::Thrust) => {
                pose.torso += choose([-4.0, -35.0, 0.0], [12.0, 32.0, 0.0]);
                pose.arms[1] = choose([35.0, 0.0, -20.0], [-95.0, -25.0, 0.0]);
                pose.hands[1] = choose([88.0, 38.0, 0.0], [82.0, -30.0, 0.0]);
            }
            (_, Grip::Draw) => {
                pose.shift = choose([0.0; 3], [0.0, 0.0, -1.5]);
                pose.torso += choose([-3.0, 40.0, 0.0], [-7.0, 44.0, 0.0]);
                pose.arms[0] = choose([-90.0, -75.0, 0.0], [-70.0, 30.0, 0.0]);
                pose.arms[1] = vec3(-90.0, -35.0, 0.0);
                pose.hands[1] = vec3(0.0, -40.0, -35.0);
            }
            (_, Grip::Aim) => {
                pose.shift = choose([0.0; 3], [0.0, 0.0, -2.0]);
                pose.arms = [choose([-88.0, -12.0, 0.0], [-104.0, -12.0, 0.0]); 2];
                pose.arms[1].y *= -1.0;
                pose.hands[1] = choose([90.0, 0.0, 0.0], [66.0, 0.0, 0.0]);
                if Grip::from_held(model.off_hand) == Grip::Aim {
                    pose.hands[0] = pose.hands[1];
                }
            }
            (_, Grip::Conjure) => {
                pose.torso += choose([-8.0, -22.0, 0.0], [10.0, 24.0, 0.0]);
                pose.arms[1] = choose([-125.0, -20.0, 0.0], [-88.0, -10.0, 0.0]);
                pose.hands[1] = choose([-22.0, 0.0, 0.0], [58.0, -18.0, 0.0]);
            }
        }
        // Counter-rotate the head, so that it faces the target.
        pose.head.y = -pose.torso.y * 0.8;
        pose
    }
}
