//! The parts of an ability: timing, strikes, shapes and damage.

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};

use crate::combat::{Chances, Offense, Status};
use crate::rules::{Amount, Symbol, elite::DamageKind, mu::DamageType};

/// How long an ability keeps its user busy. Haste shortens every variant.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Reflect)]
pub enum Pace {
    /// A fixed duration in seconds.
    Seconds(#[reflect(@0.02..=600.0_f64)] f64),
    /// This multiple of the attack interval at the user's MU attack speed.
    Attack(#[reflect(@0.1..=100.0_f64)] f64),
    /// This multiple of the attack interval at the user's MU magic speed.
    Magic(#[reflect(@0.1..=100.0_f64)] f64),
    /// The equipped weapon's recharge time. A player may attack sooner, for less damage.
    Weapon,
}

/// When an AI-controlled actor uses an ability.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
pub enum Cue {
    /// Whenever the ability is ready. A buff or debuff waits until its status expires, and a heal
    /// until the user has lost half of its health.
    #[default]
    Ready,
    /// With this chance each time the actor is hit while the ability is ready, like Elite powers.
    WhenHit(#[reflect(@0.0..=1.0_f64)] f64),
    /// Every `cooldown` seconds, independently of the actor's actions and controller, like a pet.
    /// Mana and AG are still spent. A passive actor skips such an ability if it has strikes.
    Alongside,
}

/// One shape of an ability, with its timing and its effects on the enemies inside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Strike {
    /// The area or projectile that selects the targets.
    pub shape: Shape,
    /// The anchor on which the shape is placed.
    pub at: Anchor,
    /// The damage of each hit.
    pub damage: Harm,
    /// Selects the protection enchantment. By default projectile, explosion or melee, by shape.
    pub kind: Option<DamageKind>,
    /// The element of the damage and of the statuses inflicted. A `kind` of `Fire` implies `"fire"`.
    pub element: Option<Symbol>,
    /// The number of hits on each enemy, each with its own rolls.
    #[reflect(@1.0..=32.0_f64)]
    pub hits: u8,
    /// The maximum number of enemies hit: the main target, then the nearest. All `count` copies
    /// share the limit, each time that the strike lands or is fired.
    #[reflect(@1.0..=1e6_f64)]
    pub max_targets: Option<u32>,
    /// Whether a circle's damage decreases from the centre to the edge, like an explosion's.
    pub falloff: bool,
    /// Statuses applied to each enemy hit.
    pub inflicts: Vec<Status>,
    /// Blocks that each enemy is pushed away. A negative value pulls.
    #[reflect(@-100.0..=100.0_f64)]
    pub knockback: f64,
    /// The fraction of the damage dealt, excluding overkill, that heals the user.
    #[reflect(@0.0..=10.0_f64)]
    pub leech: f64,
    /// Seconds from the start of the ability until the strike appears.
    #[reflect(@0.0..=600.0_f64)]
    pub after: f64,
    /// Seconds for which the strike is telegraphed on the ground before it lands.
    #[reflect(@0.0..=600.0_f64)]
    pub delay: f64,
    /// Seconds for which the strike persists after landing.
    #[reflect(@0.0..=600.0_f64)]
    pub lasts: f64,
    /// Seconds between hits while the strike persists.
    #[reflect(@0.05..=600.0_f64)]
    pub pulse: f64,
    /// Rotation around the anchor while the strike persists, in degrees per second.
    #[reflect(@-3600.0..=3600.0_f64)]
    pub spin: f64,
    /// The number of copies, spread around the anchor.
    #[reflect(@1.0..=200.0_f64)]
    pub count: u32,
    /// The angle over which the copies are spread, in degrees; 360 is a full circle.
    #[reflect(@0.0..=360.0_f64)]
    pub arc: f64,
    /// The distance from the anchor forward to each copy, in blocks.
    #[reflect(@0.0..=1000.0_f64)]
    pub offset: f64,
    /// The number of times that the strike appears.
    #[reflect(@1.0..=200.0_f64)]
    pub repeat: u32,
    /// Seconds between repetitions.
    #[reflect(@0.0..=600.0_f64)]
    pub every: f64,
    /// Blocks that each repetition moves further forward.
    #[reflect(@0.0..=100.0_f64)]
    pub walk: f64,
    /// Degrees that each repetition rotates further.
    #[reflect(@-360.0..=360.0_f64)]
    pub turn: f64,
    /// The maximum random offset of each repetition along `x` and `y`, in blocks.
    #[reflect(@0.0..=1000.0_f64)]
    pub scatter: f64,
    /// Whether each repetition aims at the target's current position.
    pub tracks: bool,
}

impl Default for Strike {
    fn default() -> Self {
        Self {
            shape: Shape::Target,
            at: Anchor::User,
            damage: Harm::Hit(1.0),
            kind: None,
            element: None,
            hits: 1,
            max_targets: None,
            falloff: false,
            inflicts: Vec::new(),
            knockback: 0.0,
            leech: 0.0,
            after: 0.0,
            delay: 0.0,
            lasts: 0.0,
            pulse: 0.5,
            spin: 0.0,
            count: 1,
            arc: 360.0,
            offset: 0.0,
            repeat: 1,
            every: 0.25,
            walk: 0.0,
            turn: 0.0,
            scatter: 0.0,
            tracks: false,
        }
    }
}

/// Where a strike's shape is placed. The shape always points in the user's aim direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub enum Anchor {
    /// On the user, or at the end of the user's leap.
    #[default]
    User,
    /// On the target, or at the player's aim point.
    Target,
}

/// Which enemies a strike hits. Lengths are in blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
pub enum Shape {
    /// Only the target, if it is still in range.
    #[default]
    Target,
    /// Every enemy within this radius.
    Circle(#[reflect(@0.0..=1000.0_f64)] f64),
    /// Every enemy in a square of this half-width.
    Square(#[reflect(@0.0..=1000.0_f64)] f64),
    /// Every enemy between two radii.
    Ring {
        /// The radius of the safe centre, in blocks.
        #[reflect(@0.0..=1000.0_f64)]
        inner: f64,
        /// The outer radius, in blocks.
        #[reflect(@0.0..=1000.0_f64)]
        outer: f64,
    },
    /// Every enemy in a circular sector.
    Cone {
        /// The cone's radius, in blocks.
        #[reflect(@0.0..=1000.0_f64)]
        length: f64,
        /// The cone's full angle, in degrees.
        #[reflect(@0.0..=360.0_f64)]
        degrees: f64,
    },
    /// Every enemy in a rectangle that extends forward.
    Line {
        /// The line's length, in blocks.
        #[reflect(@0.0..=1000.0_f64)]
        length: f64,
        /// The line's full width, in blocks.
        #[reflect(@0.0..=1000.0_f64)]
        width: f64,
    },
    /// The target, then repeatedly the nearest enemy not yet hit.
    Chain {
        /// The number of enemies after the first.
        #[reflect(@0.0..=100.0_f64)]
        jumps: u32,
        /// The maximum length of a jump, in blocks.
        reach: f64,
    },
    /// The enemies that a projectile collides with, within the ability's range.
    Projectile(Missile),
}

/// The flight of a [`Shape::Projectile`], which keeps the stats and rolls of its launch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct Missile {
    /// The flight speed, in blocks per second.
    #[reflect(@0.5..=500.0_f64)]
    pub speed: f64,
    /// The collision radius, in blocks.
    #[reflect(@0.0..=10.0_f64)]
    pub radius: f64,
    /// The turn rate toward the target, in degrees per second.
    #[reflect(@0.0..=3600.0_f64)]
    pub homing: f64,
    /// The number of enemies that the projectile passes through.
    #[reflect(@0.0..=1000.0_f64)]
    pub pierce: u32,
    /// The radius, in blocks, of an explosion with falloff where the flight ends. 0 is none.
    #[reflect(@0.0..=100.0_f64)]
    pub blast: f64,
}

impl Default for Missile {
    fn default() -> Self {
        Self {
            speed: 14.0,
            radius: 0.2,
            homing: 0.0,
            pierce: 0,
            blast: 0.0,
        }
    }
}

/// The damage formula of a strike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[allow(
    clippy::large_enum_variant,
    reason = "`Box` cannot be reflected, and strikes are few"
)]
pub enum Harm {
    /// No damage, for a strike that only pushes or inflicts statuses.
    None,
    /// This multiple of an Elite hit: a mob's hit, or a swing that sweeps the other targets.
    Hit(f64),
    /// A player's arrow or thrown weapon with this launch speed; 3 is a full draw.
    Shot(f64),
    /// A staff or wand attack with this base power.
    Spell(f64),
    /// MU's plain physical attack.
    Plain,
    /// An MU skill.
    Skill(SkillDamage),
    /// This many points of damage, bypassing both formulas, blocks and the one-shot cap.
    Raw(Amount),
}

/// The parameters of a [`Harm::Skill`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(default)]
pub struct SkillDamage {
    /// Selects the user's damage range.
    pub damage_type: DamageType,
    /// The skill's listed damage, in MU points.
    pub damage: Amount,
    /// Above 0, replaces the user's skill multiplier.
    pub multiplier: Amount,
    /// Damage added before defense.
    pub flat_bonus: Amount,
    /// Damage added before defense, against players.
    pub flat_bonus_on_players: f64,
    /// An additional factor on the skill multiplier against monsters.
    pub on_monsters: f64,
    /// A pet's offense, which replaces its owner's.
    pub offense: Option<Offense>,
    /// A pet's hit quality chances, used together with `offense`.
    pub chances: Chances,
}

impl Default for SkillDamage {
    fn default() -> Self {
        Self {
            damage_type: DamageType::Physical,
            damage: Amount::default(),
            multiplier: Amount::default(),
            flat_bonus: Amount::default(),
            flat_bonus_on_players: 0.0,
            on_monsters: 1.0,
            offense: None,
            chances: Chances::default(),
        }
    }
}
